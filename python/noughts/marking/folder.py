"""Finding the submissions in a folder, and examining several at once."""

import threading
import unicodedata
from collections import Counter
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from pathlib import Path

from noughts.base.errors import NoughtsError
from noughts.base.progress import progress
from noughts.base.signals import tidy_termination
from noughts.marking.examination import examine
from noughts.marking.grades import Graded, graded
from noughts.marking.runner import LANGUAGES, rscript
from noughts.marking.settings import Scheme


def printable(text: str) -> str:
    """Replace what a terminal would obey, or a file could not hold. Lines and tabs stay."""
    unsafe = ("Cc", "Cs")
    return "".join(
        "\ufffd" if unicodedata.category(one) in unsafe and one not in "\n\t" else one
        for one in text.replace("\r\n", "\n")
    )


def submissions_in(folder: Path) -> tuple[list[Path], list[str]]:
    """List a folder's submissions, and the names of whatever else it visibly holds."""
    if not folder.is_dir():
        problem = "is a file, not a folder" if folder.exists() else "does not exist"
        raise NoughtsError(f"{folder} {problem}. Give a folder of submissions, or check one file.")
    try:
        entries = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise NoughtsError(f"Cannot read {folder}: {error.strerror}.") from error
    files = [path for path in entries if path.suffix.lower() in LANGUAGES and not path.is_dir()]
    if not files:
        raise NoughtsError(f"{folder} holds no .py or .R file. Folders inside it are not searched.")
    others = [path for path in entries if path not in files and path.name != "__pycache__"]
    return files, [_one_line(path.name) for path in others]


def named(files: list[Path]) -> dict[str, Path]:
    """Name each file without its ending, unless another would get that name, in any case."""
    stems = Counter(_one_line(file.stem).casefold() for file in files)
    names: dict[str, Path] = {}
    for file in files:
        name = _one_line(file.stem)
        name = wanted = name if stems[name.casefold()] == 1 else _one_line(file.name)
        copies = 1
        while name.casefold() in map(str.casefold, names):
            copies += 1
            name = f"{wanted} ({copies})"
        names[name] = file
    return names


def _one_line(name: str) -> str:
    return printable(name).replace("\n", " ").replace("\t", " ")


@tidy_termination()
def mark_files(files: list[Path], scheme: Scheme, n_jobs: int) -> list[Graded]:
    """Examine and grade each file. A thread minds each child, so Ctrl-C can end them all."""
    import joblib

    if any(LANGUAGES[file.suffix.lower()] == "R" for file in files):
        rscript()
    cancel = threading.Event()
    pool = ThreadPoolExecutor(joblib.cpu_count() if n_jobs == -1 else n_jobs)
    try:
        futures = [pool.submit(examine, *item, scheme, cancel) for item in named(files).items()]
        with progress("Marking", len(futures)) as advance:
            waiting = set(futures)
            while waiting:
                done, waiting = wait(waiting, 0.1, FIRST_EXCEPTION)
                advance(len([future.result() for future in done]))
    finally:
        cancel.set()
        pool.shutdown(cancel_futures=True)
    return [graded(future.result(), scheme) for future in futures]
