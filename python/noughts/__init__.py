"""Simulate tic-tac-toe, train agents on the games, and learn exactly how good they are.

The names in `__all__` are the public interface. Every module below is private.
"""

from inspect import isfunction as _isfunction

from noughts.agents.base import Agent
from noughts.agents.programs.lifetime import ends_its_programs as _ends_its_programs
from noughts.analysis.audit import Audit
from noughts.analysis.examination import is_exact as _is_exact
from noughts.analysis.quiz import Quiz
from noughts.analysis.study import Study
from noughts.analysis.tournament import Tournament
from noughts.api.adapters import from_pettingzoo, to_openspiel, to_pettingzoo
from noughts.api.agents import AgentLike, agent, list_agents
from noughts.api.datasets import dataset
from noughts.api.dispatch import offer_to_r as _offer_to_r
from noughts.api.environments import judge_callback, make_env
from noughts.api.evaluators import encode, split, train_evaluator
from noughts.api.judging import audit, best_reply, compare, evaluate, games_needed, tournament
from noughts.api.marking import check, mark
from noughts.api.playing import play
from noughts.api.plots import plot
from noughts.api.programs import program
from noughts.api.quizzing import quiz
from noughts.api.reading import read_games, read_positions, review
from noughts.api.reinforcement import train_q, train_search, train_self_play
from noughts.api.reports import playable, report, show, study
from noughts.api.scripts import run_r
from noughts.api.simulating import simulate
from noughts.api.solving import solve
from noughts.api.summaries import summary
from noughts.api.supervised import (
    train_classifier,
    train_imitation,
    train_predict_win,
    train_score_model,
)
from noughts.api.sweeps import sweep
from noughts.api.tabulating import tabulate
from noughts.api.teaching import train_from_solver
from noughts.base.errors import NoughtsError
from noughts.files.saving import load, save
from noughts.game.parsing import BoardLike
from noughts.game.rules import Game, GameLike
from noughts.learning.keras.evaluator import Evaluator
from noughts.simulation.games import Games

__version__ = "0.3.0"

__all__ = [
    "Agent",
    "AgentLike",
    "Audit",
    "BoardLike",
    "Evaluator",
    "Game",
    "GameLike",
    "Games",
    "NoughtsError",
    "Quiz",
    "Study",
    "Tournament",
    "agent",
    "audit",
    "best_reply",
    "check",
    "compare",
    "dataset",
    "encode",
    "evaluate",
    "from_pettingzoo",
    "games_needed",
    "judge_callback",
    "list_agents",
    "load",
    "make_env",
    "mark",
    "play",
    "playable",
    "plot",
    "program",
    "quiz",
    "read_games",
    "read_positions",
    "report",
    "review",
    "run_r",
    "save",
    "show",
    "simulate",
    "solve",
    "split",
    "study",
    "summary",
    "sweep",
    "tabulate",
    "to_openspiel",
    "to_pettingzoo",
    "tournament",
    "train_classifier",
    "train_evaluator",
    "train_from_solver",
    "train_imitation",
    "train_predict_win",
    "train_q",
    "train_score_model",
    "train_search",
    "train_self_play",
]

Agent._examiner = staticmethod(_is_exact)
Agent.policy = _ends_its_programs(Agent.policy)  # type: ignore[method-assign]
for _name in __all__:
    if _isfunction(globals()[_name]):
        globals()[_name] = _ends_its_programs(globals()[_name])
_offer_to_r({name: globals()[name] for name in __all__})
