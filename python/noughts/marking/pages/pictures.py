"""Boards as the pages and the terminal draw them."""

from collections.abc import Mapping
from dataclasses import dataclass

from noughts.base.compiled import Array
from noughts.game.notation import MARKS
from noughts.game.rules import Game

WIDTH = 80
_TERMINAL_CELLS = {"line": "*{}*", "wrong": "[{}]", "better": " + "}


@dataclass(frozen=True)
class Picture:
    """A board. A cell is its mark and a role: `line`, `wrong`, `better`, `label` or nothing.

    `letters` and `numbers` label its columns and rows, unless each cell has its own label.
    """

    rows: list[list[tuple[str, str]]]
    caption: str = ""
    letters: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()


def picture(board: Array, game: Game, roles: Mapping[str, str], caption: str = "") -> Picture:
    """Draw a board, with roles for some cells by name."""
    named = zip(board, game.names, strict=True)
    cells = [(MARKS[mark].strip("."), roles.get(name, "")) for mark, name in named]
    letters = tuple(name[0] for name in game.names[: game.cols])
    numbers = tuple(name[1:] for name in game.names[:: game.cols])
    return Picture(_in_rows(cells, game), caption, letters, numbers)


def labelled(labels: list[str], game: Game, caption: str) -> Picture:
    """Draw what each cell is called."""
    return Picture(_in_rows([(label, "label") for label in labels], game), caption)


def _in_rows(cells: list[tuple[str, str]], game: Game) -> list[list[tuple[str, str]]]:
    return [cells[at : at + game.cols] for at in range(0, game.cells, game.cols)]


def side_by_side(pictures: list[Picture]) -> str:
    """Draw boards for a terminal, as many on a line as fit."""
    blocks = []
    for picture in pictures:
        caption = [picture.caption] if picture.caption else []
        blocks.append(caption + _terminal_lines(picture))
    width = max(len(line) for block in blocks for line in block) + 4
    across = max(1, WIDTH // width)
    bands = (zip(*blocks[at : at + across], strict=True) for at in range(0, len(blocks), across))
    return "\n\n".join(
        "\n".join("  " + "".join(part.ljust(width) for part in line) for line in band)
        for band in bands
    )


def _terminal_lines(drawn: Picture) -> list[str]:
    lines = ["".join(map(_terminal_cell, row)) for row in drawn.rows]
    if not drawn.letters:
        return lines
    margin = len(drawn.numbers[-1]) + 1
    top = " " * margin + "".join(f" {letter} " for letter in drawn.letters)
    numbered = zip(drawn.numbers, lines, strict=True)
    return [top, *(number.ljust(margin) + line for number, line in numbered)]


def _terminal_cell(cell: tuple[str, str]) -> str:
    mark, role = cell
    return (
        f"{mark:<4}" if role == "label" else _TERMINAL_CELLS.get(role, " {} ").format(mark or ".")
    )
