"""Which of a move function's parameters are told whose turn it is, and the moves so far."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from noughts.agents.foreign.guest import Parameter
from noughts.base.errors import NoughtsError

MOVER = 0
OTHER = 1
MOVES = 2
_ALWAYS = ("player", "mark", "me", "turn")
_SEARCH = re.compile("depth|alpha|beta|max", re.IGNORECASE)
_WORDS = {
    OTHER: "opponent opp other human hu enemy rival their theirs them foe",
    MOVER: (
        "player mark me turn side seat who whose symbol sym piece colour color letter token sign "
        "marker mover my mine own ai computer comp cpu bot current curr xo team stone p"
    ),
}


class Seating(NamedTuple):
    """What follows the board, in order, and what is passed by name: a side's symbol, or the moves.

    `unclear` names the parameters that were left alone, though their default looks like a mark.
    """

    in_order: tuple[int, ...]
    by_name: dict[str, int]
    unclear: tuple[str, ...]

    @property
    def takes_moves(self) -> bool:
        """Whether a parameter gets the moves so far."""
        return MOVES in (*self.in_order, *self.by_name.values())


def seating(parameters: Sequence[Parameter], marks: Collection[object], name: str) -> Seating:
    """A second and a third parameter get the mover's symbol and the other's.

    One with a default gets a symbol only if its name asks for it, as `depth=9` must not. One
    called `moves` gets the moves so far, unless it has a default, as a search's own list does.
    """
    moves = next((one for one in parameters[1:] if one.name == "moves" and one.required), None)
    rest = [one for one in parameters[1:] if one is not moves]
    placed = [one for one in rest if one.required and not one.keyword_only]
    optional = [one for one in rest if one not in placed and one.name != "..."]
    by_name: dict[str, int] = {}
    for one in optional:
        role = _role(one, marks)
        if role is not None and role >= len(placed) and role not in by_name.values():
            by_name[one.name] = role
    unfilled = any(one.required and one.name not in by_name for one in optional)
    searches = len(placed) == 2 and any(_SEARCH.search(one.name) for one in placed)
    if not parameters or parameters[0].keyword_only or len(placed) > 2 or unfilled or searches:
        written = ", ".join(one.name for one in parameters)
        raise NoughtsError(
            f"{name} takes ({written}). It must take (board) or (board, player), and may then "
            f"take the other player and moves. Anything else needs a convention with arguments, "
            f"or an adapter."
        )
    told = placed or MOVER in by_name.values()
    unclear = [one.name for one in optional[:1] if not told and _is_mark(one.default, marks)]
    in_order = list(range(len(placed)))
    if moves and parameters.index(moves) <= len(placed) + 1 and not moves.keyword_only:
        in_order.insert(parameters.index(moves) - 1, MOVES)
    elif moves:
        by_name[moves.name] = MOVES
    return Seating(tuple(in_order), by_name, tuple(set(unclear) - set(by_name)))


def _role(parameter: Parameter, marks: Collection[object]) -> int | None:
    if parameter.name in _ALWAYS:
        return MOVER
    default = parameter.default
    if not (default is None or default in ("X", "O", "x", "o") or _is_mark(default, marks)):
        return None
    words = {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", parameter.name)}
    return next((role for role, known in _WORDS.items() if words & set(known.split())), None)


def _is_mark(value: object, marks: Collection[object]) -> bool:
    return not isinstance(value, bool) and value in marks
