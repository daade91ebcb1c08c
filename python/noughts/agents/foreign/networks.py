"""Other people's networks, in any library: feeding one, and picking the output that plays."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from noughts.agents.base import Agent
from noughts.agents.foreign.conventions import Convention
from noughts.agents.foreign.guest import parameters_of
from noughts.agents.foreign.showing import in_view, own_symbols, show
from noughts.agents.foreign.signatures import seating
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError, described
from noughts.game.rules import Game

#: Each output, (n, width), by its place in a list or its key in a dict.
Heads = dict[int | str, Array]
#: From boards, and the player whose view each is in, to a network's outputs.
Runner = Callable[[Array, Array], Heads]


class Network(ABC):
    """What differs from one library's models to another's."""

    #: Whether a model is its user's own code, which is examined even if it repeats itself.
    is_code = False

    @property
    def drew_as_it_loaded(self) -> bool:
        """Whether the file that made it drew random numbers, as a new layer does."""
        return False

    @abstractmethod
    def takes(self, convention: Convention, game: Game) -> bool:
        """Tell whether its input has room for exactly the numbers that a convention makes."""

    @abstractmethod
    def runner(self, convention: Convention, game: Game) -> Runner:
        """Give the function that runs it under a convention."""

    @abstractmethod
    def chances(self, outputs: Array, head: int | str, sample: Callable[[], Array]) -> Array:
        """Turn a head's outputs into probabilities. `sample` gives more of them."""

    @abstractmethod
    def check_reads_encoding(self, game: Game) -> None:
        """Refuse a model that cannot take the rows of `encode()`."""

    def as_ours(self, convention: Convention, game: Game, options: dict[str, Any]) -> Agent | None:
        """Make the agent that a trainer would, which can be saved, if there is such a one."""
        return None


class NetworkOutputs:
    """Runs a network on boards, and gives the head that the convention's answer needs."""

    def __init__(self, network: Network, convention: Convention, game: Game) -> None:
        self.network = network
        self.convention = convention
        self.game = game
        with _predicting():
            self._run = network.runner(convention, game)

    def __call__(self, boards: Array, players: Array) -> Array:
        answer = self.convention.answer
        heads = self.heads(boards, players)
        wanted = {"value": (1,), "outcome": (len(self.convention.outcomes),)}
        widths = wanted.get(answer, move_widths(self.game))
        fitting = [
            name
            for place, (name, head) in enumerate(heads.items())
            if head.shape[1] in widths and self.convention.pick in (None, place, name)
        ]
        if len(fitting) != 1:
            sizes = " and ".join(
                f"{head.shape[1]} {name!r}" if isinstance(name, str) else str(head.shape[1])
                for name, head in heads.items()
            )
            raise NoughtsError(
                f"The model has {sizes} outputs, and the answer {answer!r} needs one head of "
                f"{widths[0]}. Change the convention's answer, classes or pick."
            )
        head = heads[fitting[0]]
        if head.shape[1] == self.game.cells + 1:
            head = head[:, :-1]
        if answer in ("outcome", "probabilities") and not self.convention.predict:
            return self.network.chances(head, fitting[0], lambda: self._sample(fitting[0]))
        return head

    def heads(self, boards: Array, players: Array) -> Heads:
        """Give each of the model's outputs."""
        with _predicting():
            return self._run(boards, players)

    def repeats_itself(self) -> bool:
        """A layer may be set to draw random numbers even when it predicts."""
        asked = self._single_marks()
        return np.array_equal(self(*asked), self(*asked), equal_nan=True)

    def _sample(self, head: int | str) -> Array:
        outputs = self.heads(*self._single_marks())[head]
        return outputs[:, :-1] if outputs.shape[1] == self.game.cells + 1 else outputs

    def _single_marks(self) -> tuple[Array, Array]:
        return np.eye(self.game.cells, dtype=np.int8), np.ones(self.game.cells, np.int8)


def move_widths(game: Game) -> tuple[int, ...]:
    """Give the numbers of outputs that name a move: one for each cell or, under gravity, column.

    One more than the cells is a value beside them.
    """
    by_cell = (game.cells, game.cells + 1)
    return (*by_cell, game.cols) if game.gravity else by_cell


def encoded(boards: Array, players: Array, convention: Convention, game: Game) -> list[Any]:
    """Call the convention's own `encode` on each board."""
    seats = seating(parameters_of(convention.encode), convention.symbols, "encode").in_order
    seen = in_view(boards, players, convention)
    return [
        convention.encode(
            show(board, convention, game), *own_symbols(player, convention)[: len(seats)]
        )
        for board, player in zip(seen, players.tolist(), strict=True)
    ]


def several_inputs(count: int) -> NoughtsError:
    """Make the refusal of a model that a board alone cannot feed."""
    return NoughtsError(
        f"The model has {count} inputs. Give a convention whose encode makes them from a board."
    )


@contextmanager
def _predicting() -> Iterator[None]:
    try:
        yield
    except NoughtsError:
        raise
    except Exception as error:  # the libraries and the user's own functions raise many types
        raise NoughtsError(f"The model could not predict: {described(error)}") from error
