"""Everything that a grade depends on, apart from the submission."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from noughts.agents.base import Agent
from noughts.agents.foreign.conventions import Convention, default_for
from noughts.base.checks import real
from noughts.base.errors import NoughtsError
from noughts.game.codes import has_graph
from noughts.game.histories import Opening
from noughts.game.rules import Game
from noughts.marking.interface import Interface
from noughts.marking.ladder import opening_lines

# A plain search spends nearly all its time on boards with 0, 1 or 2 marks.
OPENING_ALLOWANCE = (24, 6, 2)
#: Where nothing can be proved, and every agent beats random play, these replace the defaults.
LARGE_BOARD_WEIGHTS = {"soundness": 0, "strength": 0, "tactics": 35, "matches": 40}
#: With tactics or matches, the total limit lets an agent take nearly all of `move` on every move.
TOTAL_WITH_ROUNDS = 15_000
N_ROUNDS = 16
N_POSITIONS = 1000
OPENING_MOVES = 2


@dataclass(frozen=True)
class Weights:
    """What each mark is worth. By default, strength and speed cannot make up for soundness."""

    validity: float = 20
    soundness: float = 50
    strength: float = 25
    tactics: float = 0
    matches: float = 0
    speed: float = 5

    def __post_init__(self) -> None:
        if not sum(
            real(value, f"The {name} weight", most=1e6) for name, value in vars(self).items()
        ):
            raise NoughtsError("Every weight is 0. Give at least one mark a weight.")

    @property
    def points(self) -> dict[str, float]:
        """The weights, scaled to sum to 100."""
        total = math.fsum(vars(self).values())
        return {name: 100 * float(weight) / total for name, weight in asdict(self).items()}

    @property
    def counted(self) -> dict[str, float]:
        """The points of the marks that have any."""
        return {name: most for name, most in self.points.items() if most}


@dataclass(frozen=True)
class Limits:
    """Seconds to load, to build, for a move and in all; and megabytes of memory and of files."""

    load: float = 10
    move: float = 5
    total: float = 600
    memory: float = 2000
    size: float = 100
    build: float = 120

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            real(value, f"The {name} limit", least=0.01, most=1e6)

    def for_move(self, marks: int) -> float:
        """Give the seconds allowed on a board with this many marks."""
        return self.move * (OPENING_ALLOWANCE[marks] if marks < len(OPENING_ALLOWANCE) else 1)


@dataclass(frozen=True)
class Scheme:
    """The settings for a whole class. `file` and `function` are empty unless they were named."""

    game: Game
    weights: Weights
    limits: Limits
    seed: int
    budget: int
    n_games: int
    file: str
    function: str
    convention: Mapping[str, Any]  # how it differs from the default
    detects: bool  # each submission's convention is found by trying
    least_pace: float = 0  # the share of real time that counts against `total`, however busy we are
    interface: Interface = field(default_factory=Interface)
    opponents: tuple[Agent, ...] = ()
    openings: object = OPENING_MOVES
    n_rounds: int = N_ROUNDS  # games against each opponent in each seat
    n_positions: int = N_POSITIONS

    @property
    def examines(self) -> bool:
        """Whether a proof is looked for. On a large board, that is only for marks that need it."""
        return has_graph(self.game) or bool(self.weights.soundness or self.weights.strength)

    @property
    def has_rounds(self) -> bool:
        """Whether there are matches or a quiz, or games that stand in for an examination."""
        return bool(self.opponents or self.weights.tactics) or not self.examines

    @cached_property
    def opening_lines(self) -> list[Opening]:
        """Each round's opening."""
        return opening_lines(self.openings, self.game, self.n_rounds, self.seed)

    def entry(self, language: str) -> str:
        """Name the function to call. Empty is a file's last one, as on Kaggle."""
        on_kaggle = language == "Python" and self.convention.get("shape") == "connectx"
        return self.function or ("" if on_kaggle else "move")

    def convention_for(self, language: str) -> Convention:
        """Give the convention of a function in one language."""
        return default_for(language).changed(self.convention)
