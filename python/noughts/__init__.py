"""Simulate tic-tac-toe, train agents on the games, and learn exactly how good they are.

The names in `__all__` are the public interface. Every module below is private.
"""

from noughts.agents.base import Agent
from noughts.analysis.audit import Audit
from noughts.analysis.tournament import Tournament
from noughts.api.agents import agent
from noughts.api.catalogue import list_agents
from noughts.api.evaluators import encode, split, train_evaluator
from noughts.api.judging import audit, best_reply, compare, evaluate, games_needed, tournament
from noughts.api.simulating import simulate
from noughts.base.errors import NoughtsError
from noughts.files.saving import load, save
from noughts.game.rules import Game
from noughts.learning.evaluator import Evaluator
from noughts.simulation.games import Games

__version__ = "0.1.0"

__all__ = [
    "Agent",
    "Audit",
    "Evaluator",
    "Game",
    "Games",
    "NoughtsError",
    "Tournament",
    "agent",
    "audit",
    "best_reply",
    "compare",
    "encode",
    "evaluate",
    "games_needed",
    "list_agents",
    "load",
    "save",
    "simulate",
    "split",
    "tournament",
    "train_evaluator",
]
