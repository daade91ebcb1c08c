"""Marking a folder of submissions, and checking one before it is handed in."""

from collections.abc import Mapping

from noughts.api.agents import checked_game
from noughts.base.errors import NoughtsError
from noughts.base.paths import PathLike, as_path, existing_file
from noughts.base.seeds import resolve_seed
from noughts.base.workers import Workers
from noughts.game.codes import require_small
from noughts.game.rules import Game
from noughts.marking import pages
from noughts.marking.folder import mark_files, submissions_in
from noughts.marking.results import Feedback, Marks, tables_of
from noughts.marking.runner import LANGUAGES
from noughts.marking.settings import Scheme, checked_limits, checked_weights


def mark(
    folder: PathLike,
    *,
    out: PathLike | None = None,
    weights: Mapping[str, float] | None = None,
    limits: Mapping[str, float] | None = None,
    game: Game | None = None,
    seed: int | None = None,
    n_jobs: int = -1,
) -> Marks:
    """Grade each `.py` and `.R` file in a folder. Each defines `move(board)` or `(board, player)`.

    Every file runs in a process of its own, with your rights: this is no security sandbox.

    Args:
        folder: Where the submissions are.
        out: A folder for `grades.csv`, `report.html` and a page for each file in `feedback/`.
        weights: Changes to `validity=20`, `soundness=50`, `strength=25` and `speed=5`. They are
            then scaled to sum to 100.
        limits: Changes to `load=10`, `move=5` and `total=600`, in seconds, and `memory=2000`, in
            megabytes. The first three moves of a game get 24, 6 and 2 times `move`.
        game: A board of up to 12 cells, if not 3x3.
        seed: Repeats the games of submissions that draw random numbers.
        n_jobs: How many submissions run at once; -1 is one for each core.
    """
    scheme, jobs = _scheme(game, weights, limits, seed), Workers(n_jobs).n_jobs
    files, others = submissions_in(as_path(folder))
    target = None if out is None else pages.class_folder(out)
    results = mark_files(files, scheme, jobs)
    if target is not None:
        pages.write_class(results, others, scheme, target)
    return Marks(*tables_of(results, scheme))


def check(
    file: PathLike,
    *,
    out: PathLike | None = None,
    weights: Mapping[str, float] | None = None,
    limits: Mapping[str, float] | None = None,
    game: Game | None = None,
    seed: int | None = None,
) -> Feedback:
    """Give one file the grade and the feedback that `mark` would. Print the result to read it.

    `out` is an `.html` file for the feedback page. The other options are those of `mark`.
    """
    scheme, path = _scheme(game, weights, limits, seed), existing_file(file)
    if path.suffix.lower() not in LANGUAGES:
        raise NoughtsError(f"{path.name} is not a submission. Give a .py or .R file.")
    target = None if out is None else pages.page_file(out)
    results = mark_files([path], scheme, 1)
    if target is not None:
        pages.write_feedback(results[0], scheme, target)
    return Feedback(*tables_of(results, scheme))


def _scheme(game: object, weights: object, limits: object, seed: object) -> Scheme:
    board = checked_game(game) or Game()
    require_small(board, "Marking", "Hold a tournament instead.")
    return Scheme(board, checked_weights(weights), checked_limits(limits), resolve_seed(seed))
