"""Reports and playable boards for R, which draws them and names its own Quarto engine."""

from collections.abc import Callable
from typing import Any

from noughts.api.reports import playable, show, write_report
from noughts.reporting.documents import workflow_report
from noughts.reporting.ggplot2 import for_r
from noughts.reporting.widgets import FOLDER


def playable_for_r(agents: Any, **options: Any) -> dict[str, object]:
    """Describe a board or a game viewer for the R package's widget."""
    board = playable(agents, **options)
    shown = {"kind": board.kind, "tables": board.tables, "gravity": board.game.gravity}
    return {"shown": shown, "folder": FOLDER, "pictures": list(map(for_r, board.pictures()))}


CALLS: dict[str, Callable[..., object]] = {
    "write_report": write_report,
    "workflow_report": workflow_report,
    "playable_for_r": playable_for_r,
    "markdown": lambda study, part: show(study, part).text,
}
