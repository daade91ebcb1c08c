"""The column names that are understood, as `key_of` spells them, but for underscores."""

import re
from collections.abc import Sequence

from noughts.files.reading.words import key_of


def _player(*words: str) -> tuple[str, ...]:
    forms = "{}", "{}name", "player{}", "{}player", "player{}name", "player{}id", "{}id", "{}agent"
    return tuple(form.format(word) for word in words for form in forms)


# Where a table has several names of one role, the first listed here is used.
ROLES = {
    "moves": ("moves", "movelist", "movesequence", "sequence", "history"),
    "move": ("move", "cell", "square", "action", "position"),
    "row": ("row", "moverow"),
    "col": ("col", "column", "movecol"),
    "game": ("game", "gameid", "gameno", "gamenumber", "match", "matchid", "episode"),
    "ply": ("ply", "moveid", "moveno", "movenumber", "movenum", "moveindex", "step", "turn"),
    "mover": ("mark", "symbol", "mover", "seat", "side", "player", "turn"),
    "first": ("first", "firstplayer", "starter", "starts", "startingplayer"),
    "x": (*_player("x"), "agentx", "crosses", "player1", "p1"),
    "o": (*_player("o"), "agento", "noughts", "player2", "p2"),
    "winner": ("winner", "result", "outcome"),
    "board": ("board", "state", "boardstate", "position", "poststate", "prestate"),
    "rows": ("rows",),
    "cols": ("cols",),
    "k": ("k",),
}
MOVE_NUMBER = re.compile(r"(?:move|ply|turn)_?(\d{1,4})(?:_(.*))?")
NUMBERED = re.compile(r"([a-z_]*?)_?(\d{1,4})")
ONE_HOT = re.compile(r"([a-z]*)_?(\d{1,3})_([012xob])")
SQUARES = (
    ("tl", "tm", "tr", "ml", "mm", "mr", "bl", "bm", "br"),
    *(
        tuple(
            f"{row}_{col}{ending}"
            for row in ("top", "middle", "bottom")
            for col in ("left", "middle", "right")
        )
        for ending in ("", "_square")
    ),
)
_KNOWN = frozenset(name for names in ROLES.values() for name in names)


def header_score(row: Sequence[str]) -> int:
    """Count a row's known column names, if they are enough for it to head a table."""
    keys = [key_of(cell) for cell in row if len(cell) < 80]
    names = {key.replace("_", "") for key in keys} & _KNOWN
    series = {key for key in keys if _in_series(key)}
    central = names & {*ROLES["moves"], *ROLES["move"], *ROLES["board"], *ROLES["row"]}
    return len(names) + len(series) if central or len(series) > 2 else 0


def _in_series(key: str) -> bool:
    """Names such as `a1` are left out: they are moves as often as they are columns."""
    return bool(
        MOVE_NUMBER.fullmatch(key)
        or re.fullmatch(r"(x|v|cell|square|pos)_?\d+|([a-z]+\d+|0\d)_[12xo]", key)
        or any(key in names for names in SQUARES)
    )
