"""Showing the adapter that someone's code needs, when no convention can describe it."""

import inspect
import re

import numpy as np

from noughts.agents.foreign.callers import Failure

FOR_A_METHOD = 'Name a method as in entry="Class.method", or give an adapter.'
FOR_ANYTHING_ELSE = "If no convention describes how it is called, give it an adapter."

# What goes wrong when code takes one of the boards that conventions make for an object of its own.
_NOT_ITS_BOARD = re.compile(
    r"'(numpy\.ndarray|list|tuple|str|dict)' object has no attribute '(\w+)'"
    r"|\$ operator is invalid for atomic vectors|no applicable method for|no slot of name"
    r"|trying to get slot"
)
_OWN_BOARD = {
    "Python": """It seems to want a board object of its own. Make that in an adapter, such as:
    def start(program, player):
        def move(board): return {call}(program.Board(board))  # as its own code makes one
        return move""",
    "R": """It seems to want a board object of its own. Make that in an adapter, such as:
    start <- function(program, player) {{
      function(board) {call}(program$new_board(board)) # as its own code makes one
    }}""",
}


def wants_its_own_board(failure: Failure) -> bool:
    """Tell whether a call failed by asking the board for something that no container has."""
    found = _NOT_ITS_BOARD.search(failure.message)
    if found is None or found[2] is None:
        return found is not None
    return not any(hasattr(kind, found[2]) for kind in (list, str, dict, np.ndarray))


def for_own_board(function_name: str, language: str) -> str:
    """Write the adapter for a function or a method that takes a board of its own class."""
    kind, dot, method = function_name.rpartition(".")
    if not method.isidentifier():
        dot = ""
        method = "choose"
    if language == "R":
        return _OWN_BOARD[language].format(call=f"program${method}")
    is_method = dot and kind.isidentifier()
    call = f"program.{kind}().{method}" if is_method else f"program.{method}"
    return _OWN_BOARD[language].format(call=call)


def for_class(kind: type, entry: str, cause: str) -> str:
    """Give a class's own error on being made with no arguments, and the adapter that makes it."""
    try:
        parameters = inspect.signature(kind).parameters.values()
    except ValueError:
        arguments = "..."
    else:
        named = [one for one in parameters if one.kind is one.POSITIONAL_OR_KEYWORD]
        required = [one for one in named if one.default is one.empty]
        arguments = ", ".join(f"{one.name}=..." for one in required or named)
    return f"""{kind.__name__}() failed with {cause.rstrip(".")}. Make it in an adapter, such as:
    def start(program, player):
        bot = program.{kind.__name__}({arguments})
        return lambda board: bot.{entry.rpartition(".")[2]}(board)"""
