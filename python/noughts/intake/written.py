"""Options that are written as text, as in `minimax:depth=2`."""

import ast
import contextlib
import json
import os
import re
from typing import Any

from noughts.base.checks import normal_name
from noughts.base.errors import NoughtsError, shown

_WITH_OPTIONS = re.compile(r"(.+?):(\s*[\w-]+\s*=.*)", re.DOTALL)


def with_options(text: str) -> tuple[str, dict[str, Any]]:
    """Split a text into a name or a path, and the options that follow it."""
    source = without_options(text)
    if source == text:
        return text, {}
    return source, read_options(split_options(text.removeprefix(f"{source}:")))


def split_options(text: str) -> list[str]:
    """Cut `a=1,b={"c": [2, 3]}` at the commas that come before a key."""
    return re.split(r",(?=\s*[\w-]+\s*=)|,(?=[^\[\]{}()]*$)", text)


def read_options(pairs: list[str]) -> dict[str, Any]:
    """Read `key=value` texts: numbers, true, false, none, lists such as [9,9], or words."""
    options = {}
    for pair in pairs:
        key, equals, text = (part.strip() for part in pair.partition("="))
        if not equals or not key:
            raise NoughtsError(f"Write an option as key=value, not {shown(pair)}.")
        options[normal_name(key)] = _read_value(text)
    return options


def _read_value(text: str) -> object:
    if text.startswith("{"):  # a convention, as an error message writes it
        with contextlib.suppress(ValueError, SyntaxError):
            return ast.literal_eval(text.replace("null", "None"))
    try:
        return json.loads("null" if text.lower() == "none" else text.lower())
    except ValueError:
        try:
            return float(text)
        except ValueError:
            return text


def without_options(text: str) -> str:
    """Give the name or the path in a text such as `bot.py:entry=best_move`."""
    match = _WITH_OPTIONS.fullmatch(text)
    return match[1] if match and not os.path.isfile(text) else text
