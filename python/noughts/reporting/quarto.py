"""Finding Quarto, and rendering a source with it as one self-contained file."""

import contextlib
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from noughts.base.errors import NoughtsError
from noughts.base.paths import PathLike, atomic, writable_file
from noughts.base.progress import waiting
from noughts.base.signals import tidy_termination
from noughts.reporting.sources import files_named, language_of

FORMATS = {".html": "html", ".htm": "html", ".pdf": "typst", ".docx": "docx"}
_JUPYTER = ("ipykernel", "nbclient", "nbformat", "yaml")
_R_ADVICE = "Install R with the packages noughts, knitr, rmarkdown and htmlwidgets"


def find_quarto() -> str:
    """Give the Quarto program: `QUARTO_PATH` if that is set, and otherwise the one on PATH."""
    program = shutil.which(os.environ.get("QUARTO_PATH") or "quarto")
    if program is None:
        raise NoughtsError(
            "Quarto was not found. Install it from quarto.org, or set QUARTO_PATH to the program."
        )
    return program


def document_file(out: PathLike, *, or_source: bool = False) -> Path:
    """Check, before any long work, that a document can be made and written there."""
    file = writable_file(out)
    if or_source and file.suffix.lower() == ".qmd":
        return file
    if file.suffix.lower() not in FORMATS:
        endings = ".html, .pdf, .docx or .qmd" if or_source else ".html, .pdf or .docx"
        raise NoughtsError(f"A report's name must end in {endings}, and {file.name} does not.")
    find_quarto()
    return file


def check_engine(source: str) -> None:
    """Refuse, before any long work, a Python source that Quarto could not run."""
    if language_of(source) == "python" and not all(map(importlib.util.find_spec, _JUPYTER)):
        raise NoughtsError(
            "Quarto runs a Python document with Jupyter. "
            'Run pip install ".[report]" in the noughts folder.'
        )


@contextlib.contextmanager
def workshop() -> Iterator[Path]:
    """Yield a scratch folder, as Quarto writes beside what it renders."""
    scratch = tempfile.TemporaryDirectory(prefix="noughts-", ignore_cleanup_errors=True)
    with tidy_termination(), scratch as folder:
        yield Path(folder).resolve()


def render_source(
    source: str, out: Path, home: Path | None = None, environment: Mapping[str, str] | None = None
) -> Path:
    """Have Quarto run a source. Its code runs in `home`, where the files that it names are."""
    check_engine(source)
    with workshop() as folder:
        for name in files_named(source, home) if home else ():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile((home or folder) / name, folder / name)
        file = folder / "noughts-report.qmd"
        file.write_text(source, encoding="utf-8")
        options = ["--no-execute-daemon", "--execute-dir", str((home or folder).resolve())]
        return _render(file, out, options, environment or {})


def render_notebook(notebook: str, out: Path) -> Path:
    """Have Quarto lay out a notebook that has already run."""
    with workshop() as folder:
        file = folder / "noughts-report.ipynb"
        file.write_text(notebook, encoding="utf-8")
        return _render(file, out, ["--no-execute"], {})


def _render(file: Path, out: Path, options: list[str], environment: Mapping[str, str]) -> Path:
    to = FORMATS[out.suffix.lower()]
    made = f"noughts-output.{'pdf' if to == 'typst' else to}"
    command = [find_quarto(), "render", file.name, "--to", to, "--output", made, *options]
    if to == "html":
        command.append("--embed-resources")
    settings = {"QUARTO_PYTHON": sys.executable, "RETICULATE_PYTHON": sys.executable}
    with workshop() as scratch, waiting("Rendering with Quarto"):
        # Quarto's own temporary files then go too, if it is interrupted.
        settings |= dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(scratch))
        failed, log = _run(command, file.parent, {**settings, "NO_COLOR": "1", **environment})
    if failed:
        raise NoughtsError(_explain(log))
    with atomic(out) as scratch:
        shutil.copyfile(file.with_name(made), scratch)
    return out


def _run(command: list[str], folder: Path, environment: Mapping[str, str]) -> tuple[int, str]:
    import psutil

    with subprocess.Popen(
        command,
        cwd=folder,
        env={**os.environ, **environment},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as quarto:
        try:
            log, _ = quarto.communicate()
        except BaseException:
            # Quarto is a script that starts Deno, which starts R or a kernel in its own group.
            with contextlib.suppress(psutil.Error):
                for process in psutil.Process(quarto.pid).children(recursive=True):
                    with contextlib.suppress(psutil.Error):
                        process.kill()
            quarto.kill()
            raise
    return quarto.returncode, log


def _explain(log: str) -> str:
    log = re.sub(r"\x1b\[[\d;]*m", "", log)
    if re.search(r"deno.*No such file", log):
        return (
            "This Quarto comes from conda and runs only in its activated environment. "
            "Activate that first, or start with 'micromamba run'."
        )
    if absent := re.search(r"no package called .*|Unable to locate an installed version of R", log):
        return f"Quarto could not run the R document ({absent[0].strip()}). {_R_ADVICE}."
    if chunk := re.findall(r"^\w+(?:Error|Exception): .*", log, re.MULTILINE):
        return f"Quarto failed: {chunk[-1][:400]}"
    cause = re.split("stack trace|backtrace", log, flags=re.IGNORECASE)[0]
    cause = cause[max(0, cause.rfind("\nError")) :]  # R's own report, without knitr's progress
    return f"Quarto failed: {' '.join(cause.split())[-400:]}"
