"""Quarto sources: our own, made to stand alone, and the lines of any that take a value."""

import json
import os
import re
from pathlib import Path

from noughts.base.errors import NoughtsError
from noughts.base.paths import BUNDLED
from noughts.reporting.markdown import escaped

FOLDER = BUNDLED / "reports"
WIN_RATES = {"python": "win-rates.qmd", "r": "win-rates-r.qmd"}
_FRONT_MATTER = re.compile(r"\A\s*---\n(.*?\n)---\n", re.DOTALL)


def standalone(source: Path) -> str:
    """Read one of our sources, with its folder's shared settings moved into its front matter."""
    shared = source.with_name("_metadata.yml").read_text(encoding="utf-8")
    text = source.read_text(encoding="utf-8")
    return _FRONT_MATTER.sub(lambda front: f"---\n{front[1]}\n{shared}---\n", text)


def with_parameter(text: str, name: str, value: object) -> str:
    """Set a parameter's default: `name = ...` in a Python chunk, or `name: ...` under `params`.

    Quarto's own way needs papermill, and reads a value as YAML, which alters some.
    """
    line = re.search(rf"^(?:{name} *= *|(?P<yaml> +){name}: *)(?P<value>.*)$", text, re.MULTILINE)
    if line is None:
        raise NoughtsError(
            f"The template has no parameter {name}. Start from the source that "
            f'report("mine.qmd") writes, and keep its line for {name}.'
        )
    as_json = line["yaml"] or isinstance(value, str)
    written = json.dumps(value, ensure_ascii=False) if as_json else repr(value)
    return text[: line.start("value")] + written + text[line.end("value") :]


def with_title(text: str, title: str) -> str:
    """Give a source a title, which stays text."""
    line = f"title: {json.dumps(escaped(title), ensure_ascii=False)}\n"
    front = _FRONT_MATTER.match(text)
    if front is None:
        return f"---\n{line}---\n\n{text}"
    others = re.sub(r"^title:.*\n(?:[ \t].*\n)*", "", front[1], flags=re.MULTILINE)
    return f"---\n{line}{others}---\n{text[front.end() :]}"


def is_unedited(text: str) -> bool:
    """Tell whether a source is the win-rate report as we write it, whatever its title and study."""

    def bare(source: str) -> str:
        return re.sub(r"^(title:|study_file =| +study_file:).*\n", "", source, flags=re.MULTILINE)

    return bare(text) in [bare(standalone(FOLDER / name)) for name in WIN_RATES.values()]


def language_of(text: str) -> str | None:
    """Tell which engine Quarto will choose: any R chunk means knitr."""
    chunks = set(re.findall(r"^[ \t]*```+ *\{(r|python)\b", text, re.MULTILINE))
    return "r" if "r" in chunks else "python" if chunks else None


def files_named(text: str, folder: Path) -> set[Path]:
    """Find the files in or below a folder that a source names, such as images and includes."""
    found: set[Path] = set()
    texts = [text]
    while texts:
        source = texts.pop()
        words = re.findall(r"""[^\s"'()\[\]<>,=]+""", source)
        words += re.findall(r"""(?<=["'(<])[^\n"'()<>]+(?=["')>])""", source)
        for name in {Path(word.replace("%20", " ")) for word in words} - found:
            if not name.anchor and ".." not in name.parts and os.path.isfile(folder / name):
                found.add(name)
                if name.suffix in (".qmd", ".md"):
                    texts.append((folder / name).read_text("utf-8", "replace"))
    return found
