"""What the lecturer is told about the whole class."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

import numpy as np

from noughts.game.marks import SEATS
from noughts.game.rules import Game
from noughts.game.solver import LOSS, move_values
from noughts.marking.grading.changes import changes
from noughts.marking.grading.grades import Graded
from noughts.marking.grading.hints import hints
from noughts.marking.grading.tables import grade_table
from noughts.marking.pages.faults import faults
from noughts.marking.pages.pictures import Picture, picture
from noughts.marking.running.league import League
from noughts.marking.settings import Scheme
from noughts.marking.statuses import verdict

BOARDS_SHOWN = 6

Key = TypeVar("Key", bound=Hashable)


def overview(
    results: list[Graded], notes: list[str], scheme: Scheme, league: League
) -> dict[str, object]:
    """Gather the values for the class's page. `notes` are about what nobody was marked on."""
    grades = grade_table(results)
    game = scheme.game
    by_name = {result.evidence.submission.name: result for result in results}
    ranked = {name: by_name[name] for name in grades["submission"]}
    return {
        "ranked": list(zip(grades["rank"], ranked.items(), strict=True)),
        "alarm": grades.attrs.get("alarm"),
        "median": grades["grade"].median(),
        "verdicts": Counter(map(verdict, grades["unbeatable"], grades["status"])),
        "failed": [
            (name, one.evidence.load_fault, faults(one.evidence, game)[:1])
            for name, one in ranked.items()
            if one.evidence.status != "ok"
        ],
        "changes": _shared(by_name, lambda one: [c.title for c in changes(one, scheme)[:1]]),
        "traps": _traps(by_name, game),
        "slips": _shared(by_name, lambda one: hints(one.evidence, game)),
        "notes": notes,
        "own_notes": _shared(by_name, lambda one: one.evidence.notes),
        "scheme": scheme,
        "league": league,
    }


def _shared(
    results: dict[str, Graded], keys_of: Callable[[Graded], Iterable[Key]]
) -> list[tuple[Key, list[str]]]:
    """List the students under each thing that they have, the commonest first."""
    names = defaultdict(list)
    for name, result in results.items():
        for key in keys_of(result):
            names[key].append(name)
    return sorted(names.items(), key=lambda item: -len(item[1]))


def _traps(results: dict[str, Graded], game: Game) -> list[tuple[Picture, list[str]]]:
    """Draw the boards on which most students blunder, the earliest first, with the safe moves."""
    shared = _shared(
        results, lambda one: [bytes(b) for s in one.evidence.seats for b in s.blunder_boards]
    )
    shared.sort(key=lambda item: (-len(item[1]), -item[0].count(0)))
    drawn = []
    for key, names in shared[:BOARDS_SHOWN]:
        board = np.frombuffer(key, np.int8).copy()
        safe = np.array(game.names)[move_values(board[None], game)[0] > LOSS]
        caption = f"{SEATS[game.mover(board)]} to move"
        drawn.append((picture(board, game, dict.fromkeys(safe, "better"), caption), names))
    return drawn
