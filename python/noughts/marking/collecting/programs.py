"""Telling, without running anything, which of a student's files plays and which it needs."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path

from noughts.base.paths import in_order
from noughts.files.keras_files import ENDINGS as KERAS_ENDINGS
from noughts.files.pickles import ENDINGS as PICKLES
from noughts.files.pytorch_files import ENDINGS as PYTORCH_ENDINGS
from noughts.marking.collecting.documents import markdown_code, notebook_code
from noughts.marking.settings import Scheme

SAVED = "saved"  # in place of a language, for a model or a table
SCRIPTS = {".py": "Python", ".r": "R"}
DOCUMENTS = {".ipynb": notebook_code, ".qmd": markdown_code, ".rmd": markdown_code}
MODELS = (".noughts", *KERAS_ENDINGS)
ENDINGS = (*SCRIPTS, *DOCUMENTS, *MODELS, *PICKLES, *PYTORCH_ENDINGS, ".json")
KINDS = "a .py or .R file, a notebook, a .qmd or .Rmd document, or a saved model or table"
#: These play only by a course's own command.
OTHER_LANGUAGES = {
    **dict.fromkeys((".java", ".jar", ".class"), "Java"),
    **dict.fromkeys((".cpp", ".cc", ".cxx"), "C++"),
    ".c": "C",
    ".cs": "C#",
    ".go": "Go",
    ".hs": "Haskell",
    ".jl": "Julia",
    ".js": "JavaScript",
    ".kt": "Kotlin",
    ".lua": "Lua",
    ".m": "MATLAB",
    ".ml": "OCaml",
    ".rb": "Ruby",
    ".pl": "Prolog or Perl",
    ".rkt": "Racket",
    ".rs": "Rust",
    ".scala": "Scala",
    ".lisp": "Lisp",
    ".swift": "Swift",
    ".ts": "TypeScript",
}
SOURCE_READ = 1_000_000
# A table's first key is a board, so it has no words but those for marks and empty cells.
_TABLE = re.compile(r'\s*\{\s*"(?:none|null|np\.[a-z]+|\\"|[xo]|[^a-z"]){4,}+"', re.IGNORECASE)
_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., ]+))", re.MULTILINE)
_QUOTED = re.compile(r"""["']([^"'\n]+)(?=["'])""")


class Claim(IntEnum):
    """How clearly a file is the one that plays."""

    WEIGHTS = -1
    NONE = 0
    PICKLED = 1  # a pickle is as often a record of training as a table
    SAVED = 2
    BINDS = 3  # it assigns or imports the function's name
    DEFINES = 4


@dataclass(frozen=True)
class Program:
    """A file that might play. For a document, `source` is its code alone."""

    file: Path
    language: str | None
    source: str = ""
    claim: Claim = Claim.NONE
    problem: str = ""  # why it cannot be run
    other_language: str = ""  # that of its files, if none of them can play
    writes: Mapping[str, str] = field(default_factory=dict)  # a document's files, by path

    def is_named(self, path: str) -> bool:
        """Tell whether its path ends like this one, in any letter case."""
        return self.file.as_posix().casefold().endswith(f"/{path.casefold()}")

    @property
    def mentions(self) -> set[str]:
        """The names of the files and folders that its code imports or quotes."""
        code = "\n".join([self.source, *self.writes.values()])
        imported = " ".join(map(" ".join, _IMPORT.findall(code)))
        modules = set(re.findall(r"\w+", imported)) - sys.stdlib_module_names
        quoted = re.split(r"[/\\]", "/".join(_QUOTED.findall(code)))
        others = set(quoted) - self.writes.keys()  # on Kaggle, a notebook tries out what it wrote
        return {*modules, *(f"{name}.py" for name in modules), *others} - {self.file.name}


def program_in(file: Path, scheme: Scheme) -> Program | None:
    """Read a file that is of a kind that can play."""
    ending = file.suffix.lower()
    if ending not in ENDINGS or file.is_dir():
        return None
    if ending in MODELS:
        return Program(file, SAVED, claim=Claim.SAVED)
    if ending in PICKLES:
        return Program(file, SAVED, claim=Claim.PICKLED)
    if ending in PYTORCH_ENDINGS:
        return Program(file, None, claim=Claim.WEIGHTS, problem=_only_weights(file, scheme))
    most = int(scheme.limits.size * 1e6) if ending in DOCUMENTS else SOURCE_READ
    content = _start_of(file, most)
    if ending in DOCUMENTS:
        try:
            scripts, writes = DOCUMENTS[ending](content)
        except ValueError as error:
            return Program(file, None, problem=str(error))
    else:
        text = content.decode("utf-8-sig", "replace")
        if ending == ".json":
            return Program(file, SAVED, claim=Claim.SAVED) if _TABLE.match(text) else None
        scripts = {SCRIPTS[ending]: text}
        writes = {}
    found = [
        Program(file, language, code, _claim_in(file, code, language, scheme), writes=writes)
        for language, code in scripts.items()
    ]
    return max(found, key=lambda one: one.claim)


def _only_weights(file: Path, scheme: Scheme) -> str:
    entry = scheme.entry("Python") or "agent"
    return (
        f"{file.name} holds a network's weights, and not its code. Hand it in with a .py file that "
        f"has the network's class, loads the weights into it, and defines {entry}."
    )


def _start_of(file: Path, most: int) -> bytes:
    """Copying is what reports a file that cannot be read."""
    try:
        if not file.is_file():
            return b""
        with file.open("rb") as stream:
            return stream.read(min(most, file.stat().st_size))
    except OSError:
        return b""


def _claim_in(file: Path, code: str, language: str, scheme: Scheme) -> Claim:
    """With an adapter, a file has a claim if it defines what the adapter takes from a program."""
    adapter = scheme.interface.adapter
    if adapter is None:
        return _claim(code, scheme.entry(language))
    if language != adapter.language:
        return Claim.NONE
    if scheme.file and Program(file, language).is_named(scheme.file):
        return Claim.DEFINES
    return max((_claim(code, name) for name in adapter.names), default=Claim.NONE)


def _claim(code: str, entry: str) -> Claim:
    names = f"(?:{re.escape(entry)}|{re.escape(entry.partition('.')[0])})"
    name = names if entry else r"\w+(?=\(\s*obs)"  # on Kaggle, it takes an observation
    if re.search(rf"^(?:(?:def|class) +{name}\b|{name}\s*(?:<-|=)\s*(?:function|\\))", code, re.M):
        return Claim.DEFINES
    binds = re.search(rf"^(?:{name} *(?:<-|=)|from .* import .*\b{name}\b)", code, re.M)
    return Claim.BINDS if binds else Claim.NONE


def programs_in(folder: Path, scheme: Scheme) -> list[Program]:
    """List what might play in a folder of our own making."""
    return [one for file in in_order(folder.rglob("*")) if (one := program_in(file, scheme))]


def likeliest(programs: list[Program], scheme: Scheme) -> list[Program]:
    """Keep the files with the best claim to be the one that plays, the first choice first."""
    needed = set().union(*(one.mentions for one in programs if one.claim == Claim.DEFINES))
    starters = {Path(place).name for place in scheme.interface.files}

    def standing(one: Program) -> tuple[bool, Claim, bool, bool]:
        is_own = one.file.name not in starters
        return one.is_named(scheme.file), one.claim, one.file.name not in needed, is_own

    def plainness(one: Program) -> tuple[int, bool, int]:
        return len(one.file.parts), one.file.suffix.lower() in DOCUMENTS, len(one.file.name)

    best = max(map(standing, programs), default=None)
    return sorted((one for one in programs if standing(one) == best), key=plainness)


def companions(program: Program, beside: dict[str, Path], scheme: Scheme) -> list[Path]:
    """Find which of the files beside a program it needs, and which those need in turn."""
    found = {program.file.name: program.file}
    waiting = [program]
    for one in waiting:
        for name in sorted(one.mentions & beside.keys() - found.keys()):
            found[name] = beside[name]
            waiting += filter(None, [program_in(beside[name], scheme)])
    return list(found.values())[1:]
