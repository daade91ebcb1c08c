"""The exact half of an examination: on the graph, by a walk, or by every game in order."""

import copy
import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from noughts.agents.base import Agent, NotExactError, Probe, TooManyError, is_known_exact
from noughts.agents.inspection import Inspection, KeepsStateError
from noughts.agents.rules import Random
from noughts.agents.tables import BATCH, Table, build_table, tabulate
from noughts.analysis.by_openings import walked_openings
from noughts.analysis.exact import exact_result
from noughts.analysis.frontier import ENDED
from noughts.analysis.in_order import every_game
from noughts.analysis.pace import OutOfTimeError, paced
from noughts.analysis.play import TablePlay, Tree, layers_of
from noughts.analysis.record import Examination
from noughts.analysis.statistics import Z, over_openings
from noughts.analysis.trial import DEFAULT_GAMES, Trial
from noughts.analysis.walk import Ask, Walk, walked_result
from noughts.base import limits
from noughts.base.seeds import generator
from noughts.game.boards import legal_cells, successors
from noughts.game.codes import has_cheap_graph, has_graph
from noughts.game.marks import SEATS, O, X
from noughts.game.openings import Openings
from noughts.game.positions import built_graph
from noughts.game.rules import Game

_WIDEST_SAMPLE = Z / DEFAULT_GAMES**0.5  # no interval from that many games is wider
ASKED_FOR_GAMES = "a sample was asked for, with n_games"
SAMPLE_OF_OPENINGS = "there are too many openings to play them all, so these are a sample"
_TOO_SLOW = "going deeper would have taken it too long; a budget sets the work, whatever the time"
_CALLS_AT_ONCE = 512  # to a function, between steps of the progress bar


@dataclass(frozen=True)
class Case:
    """An agent in a seat, on a trial's terms. With no opponent, it faces every reply.

    `known_loss` is the length of a game that it is already known to lose.
    """

    agent: Agent
    seat: int
    trial: Trial
    opponent: Agent | None = None
    known_loss: int | None = None

    @property
    def players(self) -> dict[int, Agent]:
        """Those who are to be asked, by seat, with X first."""
        seated = {self.seat: self.agent, 3 - self.seat: self.opponent}
        return {seat: one for seat in SEATS if (one := seated[seat]) is not None}

    def record(self, remarks: Mapping[int | None, list[str]], **found: object) -> Examination:
        """Make its record. A remark is about the agent in a seat, or under None about neither."""
        parts: list[str] = []
        for seat, player in self.players.items():
            about = [*remarks.get(seat, ()), *filter(None, [player.caveat])]
            parts += (
                about if seat == self.seat else [f"as for {player.name}, {one}" for one in about]
            )
        parts += remarks.get(None, ())
        game = self.trial.game
        opening = self.trial.opening
        reason = "; ".join(parts) or None
        return Examination(game, self.seat, opening, reason=reason, **found)  # type: ignore[arg-type]


def prove(case: Case, calls: float = math.inf) -> Examination:
    """Find the exact result, or certain bounds. Raises NotExactError, which says why it cannot.

    `calls` limits those to someone's code, when only games were asked for.
    """
    for seat, player in case.players.items():
        if player.inexact or player.opaque:
            doubt = NotExactError(player.inexact or player.opaque)
            doubt.seat = seat
            raise doubt
    return every_reply(case, calls) if case.opponent is None else _pairing(case)


def every_reply(case: Case, calls: float = math.inf) -> Examination:
    """Try every reply to an agent, whether or not what it shows can count as a proof."""
    if not case.agent.unproven:
        return _on_the_graph(case) if suits_the_graph(case) else _by_asking(case, calls)
    known = case.trial.findings.about(case.agent)
    terms = (case.seat, case.trial.opening, case.trial.budget, case.known_loss)
    if (terms, math.inf) in known:
        calls = math.inf
    if (terms, calls) not in known:
        try:
            known[terms, calls] = _by_asking(case, calls)
        except NotExactError as doubt:
            known[terms, calls] = copy.copy(doubt)  # without its traceback
    found: Examination | NotExactError = known[terms, calls]
    if isinstance(found, NotExactError):
        raise copy.copy(found)
    return found


def suits_the_graph(case: Case) -> bool:
    """Tell whether the graph is cheap, or the players open so freely that they reach most of it."""
    game = case.trial.game
    if not _may_use_the_graph(case.trial):
        return False
    if has_cheap_graph(game) or built_graph(game):
        return True
    return all(_opens_freely(one, seat, game) for seat, one in case.players.items())


def _may_use_the_graph(trial: Trial) -> bool:
    """A table covers what its agent reaches from the empty board, however much that is."""
    return has_graph(trial.game) and trial.budget is None and not (trial.opening or trial.openings)


def _opens_freely(agent: Agent, seat: int, game: Game) -> bool:
    if not is_known_exact(agent):
        return False
    board = game.board()[None] if seat == X else successors(game.board()[None], game)[2][:1]
    policy = agent.attempt(board, game, generator(0)).policy
    return bool(2 * np.count_nonzero(policy) > legal_cells(board, game).sum())


def _on_the_graph(case: Case) -> Examination:
    """An agent that is known to be exact keeps its table, so nothing need be asked again."""
    trial = case.trial
    play = TablePlay(tabulate(case.agent, trial.game, case.seat))
    return Examination(trial.game, case.seat, (), play=play, reason=case.agent.caveat or None)


def _pairing(case: Case) -> Examination:
    """Each player's own examination serves all its pairings, where the graph can hold it."""
    against_random = isinstance(case.opponent, Random)
    if _only_if_narrow(case) and any(isinstance(one, Random) for one in case.players.values()):
        raise _too_wide(case)
    if case.trial.n_games or not suits_the_graph(case):
        return _by_asking(case, math.inf)
    try:
        alone = {seat: prove(Case(one, seat, case.trial)) for seat, one in case.players.items()}
    except TooManyError:
        if against_random:  # who reaches all that every reply does
            raise
        return _by_asking(case, math.inf)
    own = alone[case.seat]
    other = alone[3 - case.seat]
    x_table = alone[X].table
    o_table = alone[O].table
    if x_table and o_table:
        result = exact_result(x_table, o_table)
    elif against_random and isinstance(own.play, Tree):
        result = own.play.result()
    else:
        return _by_asking(case, math.inf)
    theirs = other.reason and f"as for {case.players[other.seat].name}, {other.reason}"
    reason = "; ".join(filter(None, [own.reason, theirs])) or None
    return Examination(own.game, case.seat, own.opening, result, reason=reason)


def _by_asking(case: Case, calls: float) -> Examination:
    """Ask board by board, unless someone's code turns out to keep state."""
    trial = case.trial
    inspections = {
        seat: Inspection(player, trial.game, seat, calls)
        for seat, player in case.players.items()
        if player.unproven
    }
    asks: dict[int, Ask] = dict.fromkeys(SEATS)
    for seat, player in case.players.items():
        asks[seat] = inspections[seat].ask if seat in inspections else _trusting(player, trial.game)
    try:
        _begin(inspections, trial)
        found = _board_by_board(case, asks)
        for inspection in inspections.values():
            inspection.finish()
    except KeepsStateError:
        found = _in_order(case, asks, inspections)
    remarks: dict[int | None, list[str]] = {seat: one.assumed for seat, one in inspections.items()}
    if found.method == "bounded" and case.known_loss is None:
        remarks[None] = [_TOO_SLOW if found.reason == _TOO_SLOW else _past_the_budget(case)]
    elif trial.openings and trial.openings.unplayed:
        remarks[None] = [SAMPLE_OF_OPENINGS]
    return dataclasses.replace(found, reason=case.record(remarks).reason)


def _begin(inspections: Mapping[int, Inspection], trial: Trial) -> None:
    """Have each play its first game, so that all is known of both before either is asked more."""
    changes = []
    for inspection in inspections.values():
        try:
            inspection.begin(_starts(trial).lines[0])
        except KeepsStateError as change:
            changes.append(change)
    if changes:
        raise changes[0]


def _trusting(agent: Agent, game: Game) -> Ask:
    if isinstance(agent, Random):
        return None
    return lambda boards: agent.attempt(boards, game, generator(0), Probe())


def _board_by_board(case: Case, asks: Mapping[int, Ask]) -> Examination:
    """A walk holds only what the players reach. If that is most of a graph, tables are smaller."""
    trial = case.trial
    if case.opponent is not None and (trial.openings or _only_if_narrow(case)):
        widest = _widest(case)
        result = walked_openings(trial.game, _starts(trial), asks, _budget(case), widest)
        if result is None:
            raise _too_wide(case)
        return case.record({}, result=result)
    if not suits_the_graph(case):
        found = _walked(case, asks)
        if found is not None and found.method == "exact" and found.complete:
            return found
        if not _may_use_the_graph(case.trial):
            if found is None:
                raise TooManyError(_past_the_budget(case))
            return found
        del found
    tables = {seat: _table(one, seat, asks[seat], case.trial) for seat, one in case.players.items()}
    if case.opponent is None:
        return case.record({}, play=TablePlay(tables[case.seat]))
    return case.record({}, result=exact_result(tables[X], tables[O]))


def _table(agent: Agent, seat: int, ask: Ask, trial: Trial) -> Table:
    if ask is None or not agent.unproven:
        return tabulate(agent, trial.game, seat)
    batch = _CALLS_AT_ONCE if agent.plays_in_order else BATCH
    return build_table(ask, trial.game, seat, batch=batch)


def _walked(case: Case, asks: Mapping[int, Ask]) -> Examination | None:
    trial = case.trial
    if case.opponent is None:
        return _searched(case, asks)
    walk = Walk(trial.game, trial.opening, asks, _budget(case))
    result = walked_result(walk, 0 if _may_use_the_graph(trial) else _WIDEST_SAMPLE)
    return None if result is None else case.record({}, result=result)


def _searched(case: Case, asks: Mapping[int, Ask]) -> Examination:
    """Try every reply. With no graph, stop at the first loss, or at the length of a known one."""
    trial = case.trial
    game = case.trial.game
    if (seconds := _seconds(case)) < math.inf:
        asks = {seat: paced(ask, seconds) for seat, ask in asks.items()}
    walk = Walk(game, trial.opening, asks, _budget(case))
    layers = []
    try:
        for layer in layers_of(walk):
            layers.append(layer)
            loses = (layer.edges.targets == ENDED - (3 - case.seat)).any()
            is_deep_enough = len(trial.opening) + len(layers) == case.known_loss
            if (loses or is_deep_enough) and not has_graph(game):
                break
    except OutOfTimeError:
        tree = Tree(game, case.seat, layers)
        return Examination(game, case.seat, trial.opening, None, tree, False, reason=_TOO_SLOW)
    complete = walk.complete and not (layers[-1].edges.targets > ENDED).any()
    return case.record({}, play=Tree(game, case.seat, layers), complete=complete)


def _in_order(
    case: Case, asks: Mapping[int, Ask], inspections: Mapping[int, Inspection]
) -> Examination:
    trial = case.trial
    starts = _starts(trial)
    budget = min(trial.budget or math.inf, limits.CALLS_IN_ORDER) / len(starts.lines)
    if case.opponent is not None:
        budget = min(budget, _widest(case) * trial.game.cells)
    budget = math.ceil(budget)
    seconds = _seconds(case)
    trees = []
    for opening in starts.lines:
        try:
            games, chances = every_game(trial.game, opening, asks, inspections, budget, seconds)
        except TooManyError as doubt:
            culprit = next(one for one in inspections.values() if one.state)
            culprit.blame_its_state(doubt)
            raise
        trees.append(Tree.of_games(games, case.seat, opening, chances))
    if case.opponent is None:
        return case.record({}, play=trees[0])
    return case.record({}, result=over_openings([one.result() for one in trees], starts.unplayed))


def _seconds(case: Case) -> float:
    """Only an audit of a large board, with no budget, goes by the clock."""
    if case.opponent is not None or case.trial.budget is not None or has_graph(case.trial.game):
        return math.inf
    return limits.SHORTENING_SECONDS if case.known_loss else limits.AUDIT_SECONDS


def _starts(trial: Trial) -> Openings:
    return trial.openings or Openings((trial.opening,))


def _only_if_narrow(case: Case) -> bool:
    """Where games were asked for or are the default, only a few that repeat are followed."""
    trial = case.trial
    is_large = trial.budget is None and not has_graph(trial.game)
    return case.opponent is not None and (bool(trial.n_games) or is_large)


def _widest(case: Case) -> float:
    """Give the most positions in one ply that a pairing may reach from each opening."""
    if not _only_if_narrow(case):
        return math.inf
    return 1 if case.trial.n_games else limits.NARROW_WALK


def _too_wide(case: Case) -> TooManyError:
    if case.trial.n_games:
        return TooManyError(ASKED_FOR_GAMES)
    if _only_if_narrow(case):
        return TooManyError("the board is too large to follow every game, unless given a budget")
    return TooManyError(_past_the_budget(case))


def _budget(case: Case) -> int:
    if case.trial.budget is not None:
        return case.trial.budget
    no_table_to_turn_to = has_graph(case.trial.game) and case.trial.opening
    return limits.GRAPH_POSITIONS if no_table_to_turn_to else limits.AUDIT_BUDGET


def _past_the_budget(case: Case) -> str:
    return (
        f"there are more positions to follow than the budget of {_budget(case):,}; a larger one "
        f"may give an exact result"
    )
