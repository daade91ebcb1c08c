"""Marking a class's submissions, and checking one before it is handed in.

The stages are imported when they are needed, as they would add a twentieth to every start.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from noughts.api.agents import AgentsLike
from noughts.base.checks import flag
from noughts.base.errors import NoughtsError
from noughts.base.paths import PathLike
from noughts.base.workers import Workers
from noughts.game.openings import OpeningsLike
from noughts.game.rules import GameLike
from noughts.marking.results import Feedback, Marks


def mark(
    folder: PathLike,
    *,
    out: PathLike | None = None,
    gradebook: PathLike | None = None,
    league: bool = False,
    settings: PathLike | None = None,
    entry: str | None = None,
    convention: str | Mapping[str, Any] | None = None,
    adapter: PathLike | None = None,
    command: str | Sequence[str] | None = None,
    build: str | Sequence[str] | None = None,
    protocol: str | None = None,
    exact: bool | None = None,
    files: PathLike | Sequence[PathLike] | None = None,
    python: PathLike | None = None,
    opponents: AgentsLike | None = None,
    openings: OpeningsLike = None,
    n_positions: int | None = None,
    weights: Mapping[str, float] | None = None,
    limits: Mapping[str, float] | None = None,
    game: GameLike | None = None,
    budget: int | None = None,
    n_games: int | None = None,
    seed: int | None = None,
    n_jobs: int = -1,
) -> Marks:
    """Grade a class's submissions, and write each student's feedback.

    A submission is a file, or a student's folder or zip. It may be `.py`, `.R`, a notebook, `.qmd`,
    `.Rmd`, or a saved model or table. Each runs in a process of its own, with your rights: this is
    no security sandbox. Whatever is skipped is named in a warning.

    Args:
        folder: A folder of submissions, or a zip such as Moodle's or Canvas's download.
        out: A folder for `grades.csv`, `report.html` and a page for each student in `feedback/`.
            Pages from an earlier class are removed, and a run that was stopped is resumed. By
            default nothing is written. A course site's download also gets `upload_feedback.zip`.
        gradebook: Moodle's grading worksheet or Canvas's gradebook export, of which a filled-in
            copy is written to `out` as `upload_grades.csv`. If it has several assignments, name
            one after a colon, as in `"export.csv:Connect Four"`.
        league: Also play the submissions against each other, and rate them. It changes no grade.
        settings: A course's TOML file, whose keys are the arguments from `entry` to `seed`. An
            argument that is given takes the place of the file's.
        entry: The function to call, `"move"` by default. It may follow the name of its file in
            each student's folder, as in `"tictactoe.py:minimax"`.
        convention: How a board goes in and what comes out, as in `agent()`: `"cs50"`,
            `"connectx"`, a mapping, or `"detect"` to find each student's own. By default the
            function is `move(board)` or `move(board, player)`, and returns a cell.
        adapter: A `.py` or `.R` file that defines `start(program, player)`, as for `agent()`.
            `entry` then names only the student's file.
        command: What runs a submission in its own folder, such as `"java Bot"`, as in `program()`.
        build: What is run there first, such as `"javac *.java"`. There is no shell, but `*` stands
            for files and `&&` joins steps.
        protocol: How a command is asked: `"lines"`, which is the default, or `"gomocup"`.
        exact: Whether answers are taken to depend on the board alone, which lets a program be
            proved on a small board. `False` samples everyone.
        files: The course's starter files, or a folder of them, which are laid over each submission.
            The file that plays is never replaced.
        python: The interpreter for Python submissions. It needs NumPy, and no noughts.
        opponents: Agents for the matches, as in `tournament()`. By default, a ladder that starts
            with random play.
        openings: Where matches begin: a number of moves, 2 by default, or a list of openings.
        n_positions: Positions in the quiz for tactics, 1,000 by default.
        weights: Changes to `validity=20`, `soundness=50`, `strength=25` and `speed=5`. On a
            large board, `tactics=35` and `matches=40` take the place of soundness and strength. All
            are then scaled to sum to 100.
        limits: Changes to `build=120`, `load=10`, `move=5` and `total=600`, in seconds, and to
            `memory=2000` and `size=100`, in megabytes. With tactics or matches, `total` is 15,000.
            A game's first three moves get 24, 6 and 2 times `move`.
        game: The rules, if they are not those of 3x3.
        budget: The most positions that a submission is asked about in one seat, 200,000 by default.
        n_games: Games against each opponent in each seat. By default it is 16 in matches, and 500
            where a proof fails.
        seed: Repeats any games that are played.
        n_jobs: How many submissions run at once. The default, -1, is one for each core.

    Returns:
        The tables `grades`, with one row for each student; `seats`, with each one's rates as X and
        as O; `feedback`, with the text for each; `matches`; and `league`.

    Examples:
        >>> from pathlib import Path
        >>> Path("class").mkdir()
        >>> _ = Path("class/ann.py").write_text("def move(board): return list(board).index(0)")
        >>> _ = Path("class/bob.py").write_text("def move(board)")
        >>> nt.mark("class").grades["status"].tolist()
        ['ok', 'error on loading']
    """
    from noughts.marking.stages import course_of, mark_class

    given, scheme = course_of(locals())
    jobs = Workers(n_jobs).n_jobs
    if flag(league, "league"):
        assert scheme.opening_lines
    if gradebook is not None and out is None:
        raise NoughtsError("gradebook needs out, the folder for its filled-in copy.")
    return mark_class(folder, given, scheme, out=out, gradebook=gradebook, league=league, jobs=jobs)


def check(
    file: PathLike,
    *,
    out: PathLike | None = None,
    gradescope: PathLike | None = None,
    settings: PathLike | None = None,
    entry: str | None = None,
    convention: str | Mapping[str, Any] | None = None,
    adapter: PathLike | None = None,
    command: str | Sequence[str] | None = None,
    build: str | Sequence[str] | None = None,
    protocol: str | None = None,
    exact: bool | None = None,
    files: PathLike | Sequence[PathLike] | None = None,
    python: PathLike | None = None,
    opponents: AgentsLike | None = None,
    openings: OpeningsLike = None,
    n_positions: int | None = None,
    weights: Mapping[str, float] | None = None,
    limits: Mapping[str, float] | None = None,
    game: GameLike | None = None,
    budget: int | None = None,
    n_games: int | None = None,
    seed: int | None = None,
) -> Feedback:
    """Give one submission the grade and the feedback that `mark()` would.

    Args:
        file: One student's file, folder or zip. A file brings along those beside it that it names.
        out: An `.html` file for the feedback page. By default none is written.
        gradescope: A `.json` file for the results in Gradescope's format. The limits are then
            `total=200` and `memory=400` by default, which fit Gradescope's own.
        settings: A course's TOML file, whose keys are the arguments from `entry` to `seed`. An
            argument that is given takes the place of the file's.
        entry: The function to call, `"move"` by default. It may follow the name of its file in a
            folder, as in `"tictactoe.py:minimax"`.
        convention: How a board goes in and what comes out, as in `agent()`. By default the
            function is `move(board)` or `move(board, player)`, and returns a cell.
        adapter: A `.py` or `.R` file that defines `start(program, player)`, as for `agent()`.
            `entry` then names only the student's file.
        command: What runs a submission in its own folder, such as `"java Bot"`, as in `program()`.
        build: What is run there first, such as `"javac *.java"`. There is no shell, but `*` stands
            for files and `&&` joins steps.
        protocol: How a command is asked: `"lines"`, which is the default, or `"gomocup"`.
        exact: Whether answers are taken to depend on the board alone, which lets a program be
            proved on a small board. `False` samples everyone.
        files: The course's starter files, or a folder of them, which are laid over each submission.
            The file that plays is never replaced.
        python: The interpreter for Python submissions. It needs NumPy, and no noughts.
        opponents: Agents for the matches, as in `tournament()`. By default, a ladder that starts
            with random play.
        openings: Where matches begin: a number of moves, 2 by default, or a list of openings.
        n_positions: Positions in the quiz for tactics, 1,000 by default.
        weights: Changes to `validity=20`, `soundness=50`, `strength=25` and `speed=5`. On a
            large board, `tactics=35` and `matches=40` take the place of soundness and strength.
        limits: Changes to `build=120`, `load=10`, `move=5` and `total=600`, in seconds, and to
            `memory=2000` and `size=100`, in megabytes. With tactics or matches, `total` is 15,000.
        game: The rules, if they are not those of 3x3.
        budget: The most positions that it is asked about in one seat, 200,000 by default.
        n_games: Games against each opponent in each seat. By default it is 16 in matches, and 500
            where a proof fails.
        seed: Repeats any games that are played.

    Returns:
        The tables of `mark()`, for one submission. Print the result to read the feedback.

    Examples:
        >>> from pathlib import Path
        >>> _ = Path("bot.py").write_text("def move(board): return 9")
        >>> print(nt.check("bot.py").grades["status"][0])
        illegal move
    """
    from noughts.marking.stages import check_one

    return check_one(file, dict(locals()), out=out, gradescope=gradescope)
