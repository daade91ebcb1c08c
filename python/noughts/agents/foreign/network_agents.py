"""Settling the convention of someone's network, and making its agent."""

from typing import Any

import numpy as np

from noughts.agents.base import Agent
from noughts.agents.foreign.contests import Contest
from noughts.agents.foreign.conventions import Convention
from noughts.agents.foreign.functions import ONE_RUN
from noughts.agents.foreign.models import ModelAgent
from noughts.agents.foreign.network_conventions import common_conventions, default_convention
from noughts.agents.foreign.networks import Network, NetworkOutputs
from noughts.agents.foreign.notes import game_assumed, note, rule_of, written_in_full
from noughts.agents.foreign.requests import Request
from noughts.base.errors import NoughtsError
from noughts.game.rules import Game


def network_agent(network: Network, name: str, request: Request) -> Agent:
    """Make an agent of a network. With no convention, it is taken to read `encode()`."""
    game = request.game or Game()
    options = request.options

    def make(convention: Convention, **options: Any) -> Agent:
        outputs = NetworkOutputs(network, convention, game)
        if _is_plainly_exact(outputs):
            options = {"exact": True} | options
        made = ModelAgent(outputs, name, convention, game, **options)
        made.caveat = ONE_RUN if network.drew_as_it_loaded else ""
        return made

    contest = Contest(name, "Python", game, common_conventions(network, game), make)
    about_game = "" if request.game else game_assumed(name, game)
    if request.convention is not None and not request.detects:
        made = make(default_convention(network, game, request.changes), **options)
        note(about_game)
        return made
    if request.detects:
        convention = contest.winner()
        made = make(convention, **options)
        told = f"{name} is read with {written_in_full(convention, 'Python')}."
    else:
        convention = _assumed_convention(network, game, contest)
        is_exact = _is_plainly_exact(NetworkOutputs(network, convention, game))
        ours = network.as_ours(convention, game, options) if is_exact else None
        made = ours or make(convention, **options)
        told = (
            f"{name} has no convention, so it is read with {written_in_full(convention, 'Python')}:"
            f" its inputs are X and then O for each cell in turn, whoever is to move. If it "
            f'takes the side to move first, give convention={{"view": "mover"}}.'
        )
    note(told, rule_of(convention, options.get("style", "balanced")), about_game)
    if not request.detects:
        contest.warn_if_outplayed(make(convention))
    return made


def _assumed_convention(network: Network, game: Game, contest: Contest) -> Convention:
    """Give the convention of our own networks, or refuse a model that cannot have it."""
    try:
        convention = default_convention(network, game, {})
        outputs = NetworkOutputs(network, convention, game)
        heads = outputs.heads(game.board()[None], np.ones(1, np.int8))
        widths = [head.shape[1] for head in heads.values()]
        if len(widths) == 1:
            network.check_reads_encoding(game)
    except NoughtsError as error:
        raise NoughtsError(f"{error} {contest.advice()}") from None
    if widths not in ([1], [3], [game.cells]):
        raise NoughtsError(
            f"Without a convention, a model needs three outputs (draw, X, O), one (X wins) or one "
            f"for each cell. {contest.advice()}"
        )
    if widths == [game.cells]:
        return convention
    classes = ("X",) if widths == [1] else ("draw", "X", "O")
    return convention.changed({"answer": "outcome", "classes": classes})


def _is_plainly_exact(outputs: NetworkOutputs) -> bool:
    """Tell whether it runs no code of the user's own, and gives the same answers twice."""
    convention = outputs.convention
    if outputs.network.is_code or convention.encode or convention.predict:
        return False
    return outputs.repeats_itself()
