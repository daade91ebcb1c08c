"""Making the agents of one call, and settling their game and their names."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from noughts.agents.base import Agent
from noughts.base.checks import listed
from noughts.game.rules import Game, GameLike, checked_game
from noughts.intake.catalogue import BUILT_IN
from noughts.intake.folders import agent_files
from noughts.intake.making import check_game, make_agent
from noughts.intake.written import without_options

_USUAL = Game()


@dataclass(frozen=True)
class Named:
    """An agent's source with the name that it should have, if that is not empty."""

    name: str
    source: object


def seated(sources: list[Any], game: GameLike | None) -> tuple[list[Agent], Game]:
    """Make agents that remember no answer, and settle their game: given, else theirs, else 3x3."""
    game = checked_game(game)
    agents = [make_agent(source, {}, game).afresh() for source in sources]
    theirs = [one.game for one in agents] + [one.usual_game for one in agents]
    game = game or next(filter(None, theirs), _USUAL)
    for one in agents:
        check_game(one, game)
    return agents, game


def roster(sources: object, game: GameLike | None) -> tuple[list[Agent], Game]:
    """Make agents with different names from one source, a list, a mapping, or a folder."""
    if isinstance(sources, Mapping):
        sources = [Named(str(name), source) for name, source in sources.items()]
    entries = [one if isinstance(one, Named) else Named("", one) for one in listed(sources)]
    entries = [each for entry in entries for each in _unfolded(entry)]
    agents, game = seated([entry.source for entry in entries], game)
    names = [entry.name or one.name for entry, one in zip(entries, agents, strict=True)]
    taken: dict[str, Agent] = {}
    for one, wanted in zip(agents, names, strict=True):
        name = wanted
        copies = 1
        while name in taken or (copies > 1 and name in names):
            copies += 1
            name = f"{wanted} ({copies})"
        taken[name] = one if name == one.name else one.renamed(name)
    return list(taken.values()), game


def _unfolded(entry: Named) -> list[Named]:
    """A folder stands for each of its agents, with any options that follow its name."""
    if not isinstance(entry.source, str | os.PathLike):
        return [entry]
    written = os.fspath(entry.source)
    folder = without_options(written)
    is_built_in = isinstance(entry.source, str) and folder in BUILT_IN
    if is_built_in or not os.path.isdir(folder):
        return [entry]
    options = written.removeprefix(folder)
    return [Named(file.stem, f"{file}{options}") for file in agent_files(Path(folder))]
