"""Can an agent be beaten, how, and where does it go wrong?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from noughts.agents.base import Agent
from noughts.agents.rules import Perfect
from noughts.agents.tables import BATCH, Table, tabulate
from noughts.agents.wrappers import Noisy
from noughts.analysis.exact import reach_against_random
from noughts.analysis.matches import DEFAULT_GAMES, Trial
from noughts.analysis.mistakes import FORFEIT_WORD, describe_moves, move_costs
from noughts.analysis.reply import worst_loss, worst_score
from noughts.base import limits
from noughts.base.compiled import Array, kernel
from noughts.base.frames import TEXT
from noughts.base.records import Record
from noughts.base.seeds import child_seed
from noughts.game.boards import legal_cells
from noughts.game.codes import require_solvable
from noughts.game.lines import PLAYING, SEATS, X, distinct, movers
from noughts.game.notation import move_texts
from noughts.game.positions import Links, child_of, graph_of, next_move
from noughts.game.rules import Game
from noughts.simulation.direct import FORFEIT
from noughts.simulation.games import Games, boards_at, lengths, turns
from noughts.simulation.simulate import pair, simulate

# Strong enough to punish a mistake, and loose enough to reach odd positions.
SPARRING = Noisy(Perfect(), mistake_rate=0.3)
_NEVER = 99


@dataclass(frozen=True, eq=False, repr=False)
class Audit(Record):
    """An agent's weaknesses.

    Attributes:
        summary: A row a seat: agent, seat, unbeatable, worst_loss, worst_score, mistakes,
            losing_line, method, n_games.
        mistakes: A row a mistake, the most costly first: seat, board, move, better, before,
            after, cost, probability, frequency.
        game: The board that was audited.
    """

    summary: pd.DataFrame
    mistakes: pd.DataFrame
    game: Game


Findings = tuple[dict[str, object], pd.DataFrame]

_TYPES = {"unbeatable": "boolean", "losing_line": TEXT, "n_games": "Int64"}


def audit(agent: Agent, trial: Trial) -> Audit:
    """Audit both seats: from its table if the agent is exact, and otherwise from games."""
    require_solvable(trial.game, "An audit", "Evaluate the agent against mcts instead.")
    agent.check(trial.game)
    rows, mistakes = [], []
    for seat in SEATS:
        if agent.exact_on(trial.game, seat):
            row, found = _from_table(tabulate(agent, trial.game, seat))
        else:
            row, found = _from_games(agent, seat, trial)
        rows.append({"agent": agent.name, "seat": SEATS[seat], **row})
        mistakes.append(found)
    listed = pd.concat(mistakes, ignore_index=True)
    order = _worst_first(listed["cost"].to_numpy(), listed["frequency"].to_numpy())
    summary = pd.DataFrame(rows).astype(_TYPES)
    return Audit(summary, listed.iloc[order].reset_index(drop=True), trial.game)


def losing_line(table: Table) -> str | None:
    """Give a shortest game that the table can lose, or None. It may end in a forfeit."""
    graph = graph_of(table.game)
    target = table.weights, table.reached, table.forfeits, table.seat
    lengths_left = _moves_to_lose(graph.links, target)
    if lengths_left[0] >= _NEVER:
        return None
    node = 0
    moves: list[str] = []
    for ply in range(lengths_left[0]):
        nodes, player = np.array([node]), X + ply % 2
        if table.attempts(nodes).forfeits[0]:
            return " ".join([*moves, FORFEIT_WORD])
        allowed = (
            table.rows(nodes) > 0
            if player == table.seat
            else legal_cells(graph.boards(nodes), table.game)
        )
        cells = np.flatnonzero(allowed)
        children = graph.children(node, player, cells)
        pick = lengths_left[children].argmin()
        node = children[pick]
        moves.append(table.game.names[cells[pick]])
    return " ".join(moves)


def _from_table(table: Table) -> Findings:
    line = losing_line(table)
    count, mistakes = _table_mistakes(table)
    return {
        "unbeatable": line is None,
        "worst_loss": worst_loss(table),
        "worst_score": worst_score(table),
        "mistakes": count,
        "losing_line": line,
        "method": "exact",
        "n_games": None,
    }, mistakes


def _table_mistakes(table: Table) -> tuple[int, pd.DataFrame]:
    game, graph = table.game, graph_of(table.game)
    visits = reach_against_random(table)
    own, count = table.own_nodes(), 0
    kept = np.zeros((0, 5))
    for nodes in np.array_split(own, 1 + len(own) // (8 * BATCH)):
        policy = np.column_stack(table.attempts(nodes))
        costs = move_costs(graph.boards(nodes), game, forfeit=True)
        rows, cells = np.nonzero(policy * costs)
        chance = policy[rows, cells]
        found = [nodes[rows], cells, chance, costs[rows, cells], chance * visits[nodes[rows]]]
        kept = np.concatenate([kept, np.column_stack(found)])
        kept = kept[_worst_first(kept[:, 3], kept[:, 4])]
        count += len(rows)
    nodes, cells = kept[:, :2].T.astype(np.int64)
    listed = describe_moves(graph.boards(nodes), cells, game)
    return count, listed.assign(probability=kept[:, 2], frequency=kept[:, 4])


def _from_games(agent: Agent, seat: int, trial: Trial) -> Findings:
    game, n_games = trial.game, trial.n_games or DEFAULT_GAMES
    x, o = (agent, SPARRING) if seat == X else (SPARRING, agent)
    games = simulate(
        pair(x, o, game, forfeits=True), n_games, child_seed(trial.seed, "audit", seat)
    )
    mistakes = _seen_mistakes(games, seat)
    line = _shortest(games[np.isin(games.winners, [3 - seat, FORFEIT + 3 - seat])])
    # A move into a lost position proves that it can be beaten. No sample proves that it cannot.
    beaten = line is not None or (mistakes["after"] == "loss").any()
    return {
        "unbeatable": False if beaten else None,
        "worst_loss": np.nan,
        "worst_score": np.nan,
        "mistakes": len(mistakes),
        "losing_line": line,
        "method": "sampled",
        "n_games": n_games,
    }, mistakes


def _shortest(lost: Games) -> str | None:
    if not len(lost):
        return None
    game = lost[int(lengths(lost).argmin())]
    (moves,) = move_texts(game.moves, game.game.names)
    return f"{moves} {FORFEIT_WORD}".strip() if game.winners[0] > FORFEIT else moves


def _seen_mistakes(games: Games, seat: int) -> pd.DataFrame:
    boards, cells, _ = turns(games)
    given_up = games[games.winners > FORFEIT]
    boards = np.concatenate([boards, boards_at(given_up.moves, lengths(given_up))])
    cells = np.concatenate([cells, np.full(len(given_up), games.game.cells)])
    own = movers(boards) == seat
    different, inverse = distinct(boards[own])
    seen = np.zeros((len(different), games.game.cells + 1))
    np.add.at(seen, (inverse, cells[own]), 1)
    rows, cells = np.nonzero(seen * move_costs(different, games.game, forfeit=True))
    return describe_moves(different[rows], cells, games.game).assign(
        probability=seen[rows, cells] / seen[rows].sum(axis=1),
        frequency=seen[rows, cells] / len(games),
    )


def _worst_first(costs: Array, frequencies: Array) -> Array:
    # Rounding keeps symmetric positions, whose sums differ in the last bit, in a fixed order.
    return np.lexsort((-frequencies.astype(np.float32), -costs))[: limits.MISTAKES_LISTED]


@kernel
def _moves_to_lose(links: Links, target: tuple[Array, Array, Array, int]) -> Array:
    weights, reached, forfeits, seat = target
    free, edges, layers, winners = links.free, links.edges, links.layers, links.winners
    left = np.full(len(free), _NEVER, np.int8)
    for ply in range(len(layers) - 2, -1, -1):
        player = X + ply % 2
        for node in range(layers[ply], layers[ply + 1]):
            if winners[node] == 3 - seat:
                left[node] = 0
            elif len(forfeits) and forfeits[node] > 0:
                left[node] = 1
            elif winners[node] == PLAYING and reached[node]:
                moves = int(free[node])
                for edge in range(edges[node], edges[node + 1]):
                    cell, moves = next_move(moves)
                    if player != seat or weights[edge] > 0:
                        child = child_of(links, node, player, cell)
                        left[node] = min(left[node], left[child] + 1)
    return left
