"""Finding Quarto, and rendering one self-contained page with it."""

import html
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from noughts.base.errors import NoughtsError
from noughts.base.paths import BUNDLED, PathLike, atomic, writable_file
from noughts.base.progress import progress

SOURCES = BUNDLED / "reports"
# Quarto reads a title as Markdown twice, which undoes any escape, so a user's goes in afterwards.
TITLE = "NoughtsTitle7f3a9c"


def find_quarto() -> str:
    """Give the Quarto program: `QUARTO_PATH` if that is set, and otherwise the one on PATH."""
    program = shutil.which(os.environ.get("QUARTO_PATH") or "quarto")
    if program is None:
        raise NoughtsError(
            "Quarto was not found. Install it from quarto.org, or set QUARTO_PATH to the program."
        )
    return program


def page_file(out: PathLike) -> Path:
    """Check, before any long work, that a page can be rendered and written there."""
    find_quarto()
    file = writable_file(out)
    if file.suffix.lower() not in (".html", ".htm"):
        raise NoughtsError(f"A report is a web page, so {file.name} must end in .html.")
    return file


@contextmanager
def workshop() -> Iterator[Path]:
    """Yield a scratch folder with the reports' assets, as Quarto writes beside what it renders."""
    with tempfile.TemporaryDirectory(prefix="noughts-") as folder:
        for source in SOURCES.iterdir():
            if source.is_file() and source.suffix != ".qmd":
                shutil.copyfile(source, Path(folder, source.name))
        yield Path(folder)


def render(
    source: Path, out: Path, environment: dict[str, str] | None = None, *, title: str = ""
) -> Path:
    """Render a `.qmd` file in a workshop, and put the page at `out`, with `title` for TITLE."""
    settings = {"QUARTO_PYTHON": sys.executable, "RETICULATE_PYTHON": sys.executable}
    with progress("Rendering with Quarto", 1):
        done = subprocess.run(
            [find_quarto(), "render", source.name, "--to", "html"],
            cwd=source.parent,
            env={**os.environ, **settings, "NO_COLOR": "1", **(environment or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
    if done.returncode:
        raise NoughtsError(_explain(done.stderr))
    page = source.with_suffix(".html").read_bytes()
    with atomic(out) as scratch:
        scratch.write_bytes(page.replace(TITLE.encode(), html.escape(title).encode()))
    return out


def _explain(log: str) -> str:
    if re.search(r"deno.*No such file", log):
        return (
            "This Quarto comes from conda and runs only in its activated environment. "
            "Activate that first, or start with 'micromamba run'."
        )
    cause = re.split("stack trace", log, flags=re.IGNORECASE)[0]
    return f"Quarto failed: {' '.join(cause.split())[-400:]}"
