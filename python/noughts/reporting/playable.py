"""The tables behind the report's playable board. The page only looks things up in them."""

import json

import numpy as np

from noughts.agents.answers import BadAnswerError
from noughts.agents.base import Agent
from noughts.agents.tables import Table, build_table, tabulate
from noughts.analysis.audit import Audit
from noughts.base.compiled import Array
from noughts.base.seeds import generator
from noughts.game.lines import SEATS, movers
from noughts.game.notation import board_texts
from noughts.game.rules import Game, cell_index, graph_of

ASKS = 10  # how often an agent that is not exact is asked about each position


def playable_tables(agents: list[Agent], audits: list[Audit], game: Game, seed: int) -> str:
    """Write the positions, and each agent's moves in them, as JSON that is safe in a script tag."""
    graph, boards = graph_of(game), game.positions()
    values = graph.move_values(boards)
    children = np.full(boards.shape, -1)
    parents, cells = np.nonzero(values > -2)
    after = boards[parents]
    after[np.arange(len(after)), cells] = movers(boards)[parents]
    children[parents, cells] = graph.nodes(after)
    players = [_player(*pair, game, seed) for pair in zip(agents, audits, strict=True)]
    tables = {
        "names": game.names,
        "boards": [text.replace("/", "") for text in board_texts(boards, game.cols)],
        "movers": "".join(SEATS[mover] for mover in movers(boards).tolist()),
        "winners": graph.links.winners.tolist(),
        "next": children.tolist(),
        "values": ["".join(row) for row in np.array(list(".LDW"))[values + 2]],
        "agents": [player for player in players if player is not None],
    }
    text = json.dumps(tables, separators=(",", ":"))
    return text.translate({ord(mark): f"\\u{ord(mark):04x}" for mark in "<>&`%"})


def _player(agent: Agent, check: Audit, game: Game, seed: int) -> dict[str, object] | None:
    try:
        tables = [_table(agent, game, seat, seed) for seat in SEATS]
    except BadAnswerError:  # it keeps state, and cannot be asked out of turn
        return None
    policy: dict[int, list[float]] = {}
    for table in tables:
        nodes = table.own_nodes()
        rows = [[float(f"{share:.4g}") or 0 for share in row] for row in table.rows(nodes).tolist()]
        policy |= dict(zip(nodes.tolist(), rows, strict=True))
    lines = check.summary.dropna(subset="losing_line")
    return {
        "name": agent.name,
        "asks": None if all(agent.exact_on(game, seat) for seat in SEATS) else ASKS,
        "policy": policy,
        "lines": {
            seat: [cell_index(game, name) for name in line.split()]
            for seat, line in zip(lines["seat"], lines["losing_line"], strict=True)
        },
    }


def _table(agent: Agent, game: Game, seat: int, seed: int) -> Table:
    if agent.exact_on(game, seat):
        return tabulate(agent, game, seat)
    rng = generator(seed, "playable", agent.name, seat)

    def averaged(boards: Array) -> Array:
        return np.asarray(np.mean([agent.choose(boards, game, rng) for _ in range(ASKS)], axis=0))

    return build_table(averaged, game, seat)
