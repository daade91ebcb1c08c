"""How sentences and tables write names, lists and rates."""

from collections.abc import Iterable, Mapping
from typing import Any

from noughts.analysis.statistics import Estimate
from noughts.game.rules import NAMED_GAMES, VARIANTS, Game
from noughts.reporting.look import percent

Row = Mapping[Any, Any]
MOST_NAMED = 7
MOST_CHOICES = 6
_GAME_NAMES = {
    NAMED_GAMES["tic_tac_toe"]: "tic-tac-toe",
    NAMED_GAMES["connect_four"]: "Connect Four",
    NAMED_GAMES["gomoku"]: "Gomoku",
}


def quoted(name: object) -> str:
    """Set an agent's name apart in a sentence. A document shows it in bold instead."""
    return f"“{name}”"


def joined(items: Iterable[str]) -> str:
    """Write `a, b and c`."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def either(words: list[str]) -> str:
    """Write `a, b or c`. Of a long list, only the first few are named."""
    if len(words) > MOST_CHOICES + 1:
        words = [*words[:MOST_CHOICES], f"{len(words) - MOST_CHOICES} others"]
    *others, last = words
    return f"{', '.join(others)} or {last}" if others else last


def names(agents: Iterable[object], most: int = MOST_NAMED) -> str:
    """List agents by name. Of a long list, only the first few are named."""
    written = [quoted(name) for name in agents]
    if len(written) > most + 1:
        written[most:] = [f"{len(written) - most} others"]
    return joined(written)


def game_name(game: Game) -> str:
    """Give the name that people know a game by, or else its settings."""
    return _GAME_NAMES.get(game, str(game))


def game_title(game: Game) -> str:
    """Name a game in words, for a title."""
    variants = f" ({', '.join(game.variants)})" if game.variants else ""
    return _GAME_NAMES.get(game, f"{game.k} in a row on {game.rows} by {game.cols}{variants}")


def variant_rules(game: Game) -> str:
    """Say how a game's rules differ from the usual ones, if they do."""
    return " ".join(VARIANTS[name] for name in game.variants)


def bracketed(value: str, low: str, high: str) -> str:
    """Write a figure with the ends of its interval, unless they read alike."""
    return value if low == high else f"{value} ({low} to {high})"


def with_interval(value: float, low: float, high: float) -> str:
    """Write a share with its interval."""
    return f"{percent(value)} ({percent(low).rstrip('%')} to {percent(high).rstrip('%')})"


def points(value: float, low: float, high: float) -> str:
    """Write a grade or a mark, with its interval if it has one."""
    return bracketed(f"{value:.1f}", f"{low:.1f}", f"{high:.1f}")


def rate(row: Row, column: str) -> str:
    """Write one of a row's shares, with its interval unless it is exact."""
    if row["method"] == "exact":
        return percent(row[column])
    return with_interval(row[column], row[f"{column}_low"], row[f"{column}_high"])


def in_games(share: float) -> str:
    """Write an exact share of games, in words if it is none or all."""
    return {percent(0): "never", percent(1): "every game"}.get(percent(share), percent(share))


def how_often(row: Row, column: str) -> str:
    """Write one of a row's shares of games. Only an exact one can be never, or every game."""
    return in_games(row[column]) if row["method"] == "exact" else rate(row, column)


def estimated(score: Estimate) -> str:
    """Write a score, with its interval if it has one."""
    if score.low == score.high:
        return percent(score.value)
    return with_interval(score.value, max(0, score.low), min(1, score.high))


def elo(row: Row) -> str:
    """Write a rating, with its interval if it has one."""
    value, low, high = (
        f"{round(row[key]):d}".replace("-", "−") for key in ("elo", "elo_low", "elo_high")
    )
    return bracketed(value, low, high)


def method(row: Row) -> str:
    """Say how a row was found."""
    sampled = row["method"] == "sampled"
    return f"sampled, {int(row['n_games']):,} games" if sampled else str(row["method"])
