"""Agents as OpenSpiel policies and bots, and OpenSpiel policies as move functions.

OpenSpiel numbers cells row by row, as we do. In its `mnk`, m is the number of columns.
"""

from typing import Any

import numpy as np
from numpy.random import Generator

from noughts.agents.base import Agent, draw_moves
from noughts.base.compiled import Array
from noughts.base.errors import NoughtsError, optional_module
from noughts.base.seeds import generator
from noughts.game.lines import O, X
from noughts.game.rules import Game


def _library(name: str) -> Any:
    return optional_module(name, extra="gym", purpose="The OpenSpiel adapter")


def their_game(game: Game) -> Any:
    """Load OpenSpiel's version of a game."""
    if game == Game():
        return _library("pyspiel").load_game("tic_tac_toe")
    return _library("pyspiel").load_game("mnk", {"m": game.cols, "n": game.rows, "k": game.k})


def our_game(spiel_game: Any) -> Game:
    """Read one of OpenSpiel's games as ours."""
    name, size = spiel_game.get_type().short_name, spiel_game.get_parameters()
    if name not in ("tic_tac_toe", "mnk"):
        raise NoughtsError(f"OpenSpiel's {name} is another game. Use tic_tac_toe or mnk.")
    return Game(size["n"], size["m"], size["k"]) if name == "mnk" else Game()


def _policy_at(agent: Agent, game: Game, state: Any, rng: Generator) -> Array:
    if (theirs := our_game(state.get_game())) != game:
        raise NoughtsError(f"This adapter is for {game}, not {theirs}. Pass game= when making it.")
    board, history = game.board(), state.history()
    board[history[0::2]], board[history[1::2]] = X, O
    return np.asarray(agent.choose(board[None], game, rng)[0])


def as_policy(agent: Agent, game: Game, rng: Generator) -> Any:
    """Make an `open_spiel.python.policy.Policy`."""
    base = _library("open_spiel.python.policy").Policy

    def action_probabilities(_: Any, state: Any, player_id: int | None = None) -> dict[int, float]:
        policy = _policy_at(agent, game, state, rng)
        return {action: float(policy[action]) for action in state.legal_actions()}

    cls = type("NoughtsPolicy", (base,), {"action_probabilities": action_probabilities})
    return cls(their_game(game), [0, 1])


def as_bot(agent: Agent, game: Game, rng: Generator) -> Any:
    """Make a `pyspiel.Bot`, which can take either seat."""

    def step(_: Any, state: Any) -> int:
        return int(draw_moves(_policy_at(agent, game, state, rng)[None], rng)[0])

    methods = {"step": step, "restart": lambda _: None, "restart_at": lambda _, state: None}
    return type("NoughtsBot", (_library("pyspiel").Bot,), methods)()


class PolicyFunction:
    """An OpenSpiel policy as a function of the board.

    Its states are move orders, and it may treat two orders of one board differently. So in a real
    game it is given the real order, and otherwise a changing one, which shows such a policy to be
    inexact.
    """

    def __init__(self, policy: Any, game: Game) -> None:
        self.policy, self.spiel_game = policy, their_game(game)
        self.history: list[int] = []
        self.rng = generator(0)

    def __call__(self, board: Array) -> Array:
        self.history = self._order(board)
        state = self.spiel_game.new_initial_state()
        for action in self.history:
            state.apply_action(action)
        shares = np.zeros(len(board))
        for action, share in self.policy.action_probabilities(state).items():
            shares[action] = share
        return shares

    def _order(self, board: Array) -> list[int]:
        known, marks = self.history, int(np.count_nonzero(board))
        continues = all(board[cell] == X + ply % 2 for ply, cell in enumerate(known))
        order = list(known) if continues and 0 < marks - len(known) <= 2 else []
        left = [
            [
                cell
                for cell in self.rng.permutation(np.flatnonzero(board == mark))
                if cell not in order
            ]
            for mark in (X, O)
        ]
        return order + [int(left[ply % 2].pop()) for ply in range(len(order), marks)]
