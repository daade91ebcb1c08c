"""`plot()`: a figure of a result, an agent or a position."""

from typing import Any

import pandas as pd

from noughts.analysis.audit import Audit
from noughts.analysis.quiz import Quiz
from noughts.analysis.study import Study
from noughts.analysis.tournament import Tournament
from noughts.api.agents import AgentLike
from noughts.base.checks import one_of
from noughts.bridges.r.host import r_link
from noughts.game.parsing import BoardLike
from noughts.game.rules import GameLike
from noughts.reporting.figures import figure_of
from noughts.reporting.ggplot2 import RPlot
from noughts.reporting.spec import to_plotnine
from noughts.simulation.games import Games


def plot(
    result: pd.DataFrame | Games | Audit | Quiz | Tournament | Study | AgentLike | BoardLike,
    kind: str | None = None,
    *,
    board: BoardLike | None = None,
    engine: str = "plotnine",
    game: GameLike | None = None,
    seed: int | None = None,
) -> Any:
    """Draw a result, an agent or a position. The figure is returned, never shown or saved for you.

    A caption names any game but plain 3x3. These are the kinds of figure, with the default first:

    - `evaluate()`: win_rates, noise. `compare()`: difference.
    - `sweep()`: seeds, or the name of a setting that varies, for the win rate against it.
    - Games: lengths, openings, replay.
    - An evaluator: training, calibration, openings, policy.
    - An audit: mistakes, losing_line. A quiz: stages, mistakes.
    - A tournament: standings, head_to_head, ratings.
    - An agent: learning_curve (if it has one), openings, mistake_rate, policy.
    - The `.curve` of an agent or of `judge_callback()`: learning_curve.
    - A board, or up to 12: position, values.
    - A study: win_rates, lengths, replay and, if it has them, noise, standings, head_to_head,
      ratings, stages, mistake_rate, openings, training, calibration, seeds.

    Args:
        result: The thing to draw, from the list above.
        kind: Which of its figures to draw. By default, the first.
        board: The position on which `policy` shows an agent's moves beside their true values.
            Giving it makes `policy` the default kind.
        engine: `"plotnine"`, or `"ggplot2"` to draw it in R.
        game: The rules, for a position or for an agent that plays on any board, if not 3x3.
        seed: Repeats the answers of an agent that is not exact.

    Returns:
        A plotnine figure. From ggplot2, an object that a notebook shows. Both have `save(path)`,
        and `alt`, which describes the figure for a reader who cannot see it.

    Examples:
        >>> figure = nt.plot(nt.evaluate("one_step"))
        >>> figure.save("rates.png", verbose=False)
    """
    in_r = one_of(engine, "engine", ("plotnine", "ggplot2")) == "ggplot2"
    figure = figure_of(result, kind, board, game, seed)
    return RPlot(r_link(), figure) if in_r else to_plotnine(figure)
