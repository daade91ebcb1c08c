"""The code in a notebook, or in a Quarto or R Markdown document, as one script a language."""

import json
import re
from typing import NamedTuple

from noughts.marking.collecting.cells import Cells, as_script

LANGUAGES = {"python": "Python", "r": "R"}
_FENCE = re.compile(r"(\s*)(`{3,})\s*(?:\{(\w+)(.*)\}\s*$)?")
_NOT_RUN = re.compile(r"""\beval\s*[=:]\s*["']?(FALSE|False|false|F)\b""")


class Code(NamedTuple):
    """A document's scripts by language, and the text that its cells write to files, by path."""

    scripts: dict[str, str]
    files: dict[str, str]


def notebook_code(content: bytes) -> Code:
    """Join a notebook's code cells. Raises ValueError if it is not a notebook."""
    try:
        notebook = json.loads(content)
        about = notebook.get("metadata", {})
        kernel = about.get("kernelspec", {}).get("language")
        name = (kernel or about.get("language_info", {}).get("name", "python")).lower()
        cells = ["".join(one["source"]) for one in notebook["cells"] if one["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("It is not a notebook that Jupyter could open.") from None
    python = Cells()
    cells = [cell.replace("\r\n", "\n") for cell in cells]
    if name == "python":
        cells = list(map(python.code, cells))
    return Code(_scripts({name: "\n".join(["", *cells])}), python.files)


def markdown_code(content: bytes) -> Code:
    """Blank out all but the chunks that would be run, so that lines keep their numbers."""
    lines = re.split("\r?\n", content.decode("utf-8-sig", "replace"))
    kept: dict[str, list[str]] = {}
    opening = None
    start = 0
    python = Cells()
    for number, fence in enumerate(map(_FENCE.match, lines)):
        if fence and opening is None:
            opening = fence
            start = number + 1
        elif fence and opening and lines[number].strip().startswith(opening[2]) and not fence[3]:
            chunk = [line.removeprefix(opening[1]) for line in lines[start:number]]
            options = [opening[4] or "", *(line for line in chunk if line.startswith("#|"))]
            if opening[3] and not any(map(_NOT_RUN.search, options)):
                name = opening[3].lower()
                chunk = _python_lines(chunk, python) if name == "python" else chunk
                kept.setdefault(name, [""] * len(lines))[start : start + len(chunk)] = chunk
            opening = None
    return Code(_scripts({name: "\n".join(code) for name, code in kept.items()}), python.files)


def _python_lines(chunk: list[str], python: Cells) -> list[str]:
    """Quarto takes a chunk's options off before Jupyter sees it."""
    cell = "\n".join("" if line.startswith("#|") else line for line in chunk)
    return python.code(cell).split("\n")


def _scripts(codes: dict[str, str]) -> dict[str, str]:
    """Each code's first line is blank."""
    scripts = {LANGUAGES[name]: code + "\n" for name, code in codes.items() if name in LANGUAGES}
    if not scripts:
        raise ValueError("It holds no Python or R code to run.")
    if "Python" in scripts:
        scripts["Python"] = as_script(scripts["Python"])
    return scripts
