"""The parts of a study that a document shows as Markdown: sentences, tables and its metadata."""

import dataclasses
import json
import re
from collections.abc import Callable

from noughts.agents.rules import Random
from noughts.analysis.study import Study
from noughts.base.checks import one_of
from noughts.base.words import counted
from noughts.game.rules import Game
from noughts.game.solver import searchable
from noughts.reporting.descriptions import STYLE_AIMS, describe
from noughts.reporting.markdown import PRINT_STYLE, Markdown, escaped
from noughts.reporting.rate_figures import sweep_names
from noughts.reporting.scoreboard import is_rated, key
from noughts.reporting.study_tables import TABLES, has_best_replies, has_losing_lines
from noughts.reporting.studying import OWN_OPENINGS
from noughts.reporting.widgets import unpacked
from noughts.reporting.wording import game_title, joined, names, quoted, variant_rules


def passage(study: Study, part: object) -> Markdown:
    """Give one part, which is empty if it does not apply to this study."""
    name = one_of(
        part, "part of a study", [*_SENTENCES, *TABLES, "headlines", "findings", "metadata"]
    )
    if name == "metadata":
        return _metadata(study)
    if name in ("headlines", "findings"):
        # An earlier release saved no headlines. Its findings also come in order of importance.
        texts = study.findings if name == "findings" else study.headlines or study.findings[:3]
        return Markdown("\n".join(f"- {_marked(text, study)}" for text in texts) + "\n")
    if name in TABLES:
        return TABLES[name](study) or Markdown("")
    return Markdown(_marked(_SENTENCES[name](study), study))


def _marked(sentence: str, study: Study) -> str:
    """Escape a sentence, and put the names in it in bold."""
    known = set(study.agents["agent"])
    if study.metrics is not None:
        known |= set(study.metrics["network"])
    if study.sweep is not None:
        known |= {*sweep_names(study.sweep), *study.sweep["agent"]}
    wanted = sorted((quoted(name) for name in known if name.strip()), key=len, reverse=True)
    pattern = "|".join(re.escape(escaped(name)) for name in wanted) or "(?!)"
    return re.sub(pattern, lambda name: f"**{name[0][1:-1].strip()}**", escaped(sentence))


def _metadata(study: Study) -> Markdown:
    """Tell Quarto the game and which parts there are, for `when-meta="has.tournament"`."""
    fields = {one.name: getattr(study, one.name) for one in dataclasses.fields(study)}
    has = {name: value is not None for name, value in fields.items()}
    has |= {name: TABLES[name](study) is not None for name in ("audits", "accuracy")}
    has["losing_lines"] = has_losing_lines(study)
    has["ratings"] = is_rated(study)
    has["quiz_mistakes"] = study.quiz is not None and len(study.quiz.mistakes) > 0
    has["best_replies"] = has_best_replies(study)
    has["mistakes"] = any(len(check.mistakes) for check in study.audits)
    has["networks"] = has["accuracy"] or has["history"] or has["calibration"]
    count = len(study.agents)
    subtitle = f"{counted(count, 'agent')} on {_board(study.game)}"
    values = {"game": game_title(study.game), "subtitle": subtitle, "has": has}
    block = "".join(f"{name}: {json.dumps(value)}\n" for name, value in values.items())
    return Markdown(f"\n---\n{block}---\n{PRINT_STYLE}")


def _board(game: Game) -> str:
    board = f"the {game.rows} by {game.cols} board"
    if game.variants:
        return f"{board}, with lines of {game.k}. {variant_rules(game)}"
    return f"{board}, with {game.k} in a row to win"


def _sampling(study: Study) -> str:
    methods, text = set(study.rates["method"]), ""
    if "exact" in methods:
        text += "An exact rate sums over all possible games, so it has no sampling error. "
    if "bounded" in methods:
        text += "A bounded rate sums over the likeliest games, with certain limits in brackets. "
    if "sampled" in methods:
        text += (
            f"A sampled rate comes from {int(study.rates['n_games'].max()):,} games, and has its "
            f"95% interval in brackets."
        )
    return text


def _quizzing(study: Study) -> str:
    if study.quiz is None:
        return ""
    summary = study.quiz.summary
    mistake = (
        "A mistake is a move with a worse result than another's, if both sides play their best."
        if searchable(study.game)
        else "This board is too large to solve, so only a missed win or block counts as a mistake."
    )
    text = (
        f"Each agent is shown the same {summary['positions'].max():,} positions, on all of which "
        f"the choice of move matters. {mistake}"
    )
    absent = [name for name in study.agents["agent"] if name not in set(summary["agent"])]
    return f"{text} The findings say why this leaves out {names(absent)}." if absent else text


def _pairings(study: Study) -> str:
    """Say why the tournament and the win rates may give two figures for one pairing."""
    if study.tournament is None:
        return ""
    agents = study.agents
    dice = agents.loc[agents["description"] == describe(Random(), study.game), "agent"]
    matches = study.tournament.matches
    as_x = study.rates[study.rates["seat"] == "X"]
    both = matches[matches["o"].isin(dice)].merge(as_x, left_on="x", right_on="agent")
    causes = []
    if (both[["method_x", "method_y"]] == "sampled").any(axis=None):
        causes.append("are a separate sample")
    if any(note.startswith(OWN_OPENINGS) for note in study.notes):
        causes.append("begin from the openings")
    if both.empty or not causes:
        return ""
    return (
        f"Each agent also meets random play under Win rates. The games against {names(dice)} here "
        f"{joined(causes)}, so the two figures for one pairing can differ."
    )


def _games(study: Study) -> str:
    games = "all its possible games"
    if (study.lengths["method"] != "exact").any():
        games = f"a separate run of {int(study.lengths['n_games'].iloc[0]):,} games"
    return f"This section follows {quoted(study.leader)}, and counts {games} as X."


def _playable(study: Study) -> str:
    if study.board is None:
        return ""
    on_board = {agent["name"] for agent in unpacked(study.board)["agents"]}
    absent = [name for name in study.agents["agent"] if name not in on_board]
    return f"An agent that keeps state is left out: {names(absent)}." if absent else ""


def _seeds(study: Study) -> str:
    if study.sweep is None:
        return ""
    styles = [name for name in STYLE_AIMS if name in set(study.sweep["agent"])]
    aims = [f"{quoted(style)} plays for {STYLE_AIMS[style]}" for style in styles]
    text = "These trainings are apart from the agents above."
    if len(styles) > 1:
        text += f" Each network is judged in {len(styles)} styles: {joined(aims)}."
    return text


_SENTENCES: dict[str, Callable[[Study], str]] = {
    "about_scoreboard": key,
    "about_ratings": lambda study: " ".join(study.notes),
    "about_quiz": _quizzing,
    "about_rates": _sampling,
    "about_pairings": _pairings,
    "about_games": _games,
    "about_board": _playable,
    "about_sweep": _seeds,
    "about_seed": lambda study: f"Seed {study.seed} repeats every sampled figure.",
}
