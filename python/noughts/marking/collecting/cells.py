"""Jupyter's cells as plain Python. IPython's own transformer finds the magics in them."""

import ast
import re
import shlex
import tokenize
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from noughts.base import limits

_RUN_THEIR_CODE = ("time", "capture", "prun")  # and keep what it defines
_WRITE_A_FILE = ("writefile", "file")
# What the transformer writes in place of IPython's own syntax.
_CALL = re.compile(
    r"^(?P<before>[ \t]*(?:[^'\"#\n]*= *)?)get_ipython\(\)\.(?P<method>\w+)\((?P<given>.*)\)$", re.M
)
_FUTURE = re.compile(r"^from[ \t]+__future__[ \t]+import[ \t]*(\([\w\s,]*\)|[\w \t,]+)", re.M)
# Jupyter takes this as a magic even without its %.
_INSTALL = re.compile(r"\s*(?:pip3?|conda) +install .*\s*")


@dataclass
class Cells:
    """Reads one document's cells in order. `files` holds the text that they write, by path."""

    files: dict[str, str] = field(default_factory=dict)

    def code(self, cell: str) -> str:
        """Give a cell's Python, on the lines where it stood."""
        if _INSTALL.fullmatch(cell):
            return ""
        blank = re.match(r"(?:[ \t]*\n)*", cell)
        assert blank is not None
        plain = _CALL.sub(self._plain, _transformed(cell[blank.end() :]))
        return blank[0] + plain.rstrip("\n")

    def _plain(self, call: re.Match[str]) -> str:
        before = call["before"]
        method = call["method"]
        match method, _arguments(call["given"]):
            case "run_cell_magic", [name, _, body] if name in _RUN_THEIR_CODE:
                return "\n" + self.code(body)
            case "run_cell_magic", [name, line, body] if name in _WRITE_A_FILE:
                self._write(line, body)
            case "run_line_magic", ["time", statement] if statement.strip():
                return before + self.code(statement)
            case "getoutput", _:
                return before + "[]"
        return before + "None"

    def _write(self, line: str, body: str) -> None:
        with suppress(ValueError):  # a quotation mark is never closed, or no file is named
            words = shlex.split(line.replace("\\", "/"), comments=True)
            path, *_ = (word for word in words if not word.startswith("-"))
            appends = not {"-a", "--append"}.isdisjoint(words)
            self.files[path] = self.files.get(path, "") * appends + body


def as_script(code: str) -> str:
    """Use the first line, which is blank, for what Jupyter gives every cell.

    A cell may import from `__future__`, where a script must do so before all else.
    """
    first = "display = print"
    if any("annotations" in names for names in _FUTURE.findall(code)):
        first = f"from __future__ import annotations; {first}"
    return first + _FUTURE.sub(lambda found: "pass" + "\n" * found[0].count("\n"), code)


@lru_cache(maxsize=1000)  # as a document is read several times while its class is sorted
def _transformed(cell: str) -> str:
    """A cell that IPython cannot read stays as it is, so that Python names its error."""
    from IPython.core.inputtransformer2 import TransformerManager

    if len(cell) > limits.CELL_CHARACTERS:
        return cell
    try:
        return TransformerManager().transform_cell(cell)  # type: ignore[no-untyped-call]
    except (SyntaxError, RuntimeError, ValueError, LookupError, tokenize.TokenError):
        return cell


def _arguments(written: str) -> list[str]:
    try:
        return list(map(str, ast.literal_eval(f"[{written}]")))
    except (SyntaxError, ValueError, TypeError):  # the student's own call
        return []
