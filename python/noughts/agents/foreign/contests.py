"""What a ranking of conventions allows: detecting one, recommending one, or warning of others."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from noughts.agents.base import Agent
from noughts.agents.foreign.conventions import Convention, undecided
from noughts.agents.foreign.notes import rule_of, sentences, written_in_full
from noughts.agents.foreign.ranking import STRONG, Ranking, accuracy, leads, ranked
from noughts.base import limits
from noughts.base.errors import NoughtsError, warn
from noughts.game.rules import Game

_ADVICE = "Give the convention that it was made for."


@dataclass
class Contest:
    """The conventions that a model or a table might have. They are tried when first needed.

    `least` is the share of best moves that a winner needs. It needs far fewer mistakes than any
    other too, or else a share that is larger by `margin`. `most` limits the boards.
    """

    name: str
    language: str
    game: Game
    conventions: Iterable[Convention]
    make: Callable[[Convention], Agent]
    least: float = STRONG
    margin: float = 1
    most: int = limits.RANKING_BOARDS

    @cached_property
    def ranking(self) -> Ranking:
        """Each convention that can play, with its share of best moves, the best first."""
        return ranked(self.conventions, self.make, self.game, self.most)

    @property
    def leaders(self) -> Ranking:
        """The conventions that no other clearly beats, if the best of them plays well."""
        top = self.ranking[0][0] if self.ranking else 0
        if top < self.least:
            return []
        return [one for one in self.ranking if not self._leads(top, one[0])]

    def winner(self) -> Convention:
        """Give the convention that is clearly best, or refuse."""
        if len(self.leaders) == 1:
            return self.leaders[0][1]
        if self.leaders:
            raise undecided(self.name, self._listed())
        if self.ranking:
            raise NoughtsError(
                f"No convention of {self.name} is clearly best. {self._weakness()} {_ADVICE}"
            )
        raise NoughtsError(f"{self.name} fits none of the common conventions. Describe its own.")

    def advice(self) -> str:
        """Ask for a convention, and recommend one only if detection would choose it."""
        if len(self.leaders) == 1:
            best = self.leaders[0][1]
            written = written_in_full(best, self.language)
            return sentences(
                f"Describe it with a convention: it plays best with {written}.", rule_of(best)
            )
        if self.leaders:
            return f"No convention is clearly best among {'; '.join(self._listed())}. {_ADVICE}"
        return sentences("Describe it with a convention.", self._weakness())

    def warn_if_outplayed(self, assumed: Agent) -> None:
        """Warn if another convention plays well, and clearly better than the one assumed."""
        own = accuracy(assumed, self.game, self.most)
        if own == 1 or not self.leaders or not self._leads(self.leaders[0][0], own):
            return
        share, best = self.leaders[0]
        start = f"{self.name} finds {own:.0%} of the best moves as it is read by default, but"
        if len(self.leaders) == 1:
            found = f"{start} {share:.0%} with {written_in_full(best, self.language)}."
            warn(sentences(found, rule_of(best), _ADVICE))
        else:
            warn(f"{start} up to {share:.0%} in other ways. {self.advice()}")

    def _leads(self, share: float, other: float) -> bool:
        return leads(share, other) or share - other > self.margin

    def _listed(self) -> list[str]:
        return [
            f"{written_in_full(convention, self.language)} ({share:.0%} best moves)"
            for share, convention in self.leaders[:4]
        ]

    def _weakness(self) -> str:
        if not self.ranking:
            return ""
        return f"Under the common ones it finds at most {self.ranking[0][0]:.0%} of the best moves."
