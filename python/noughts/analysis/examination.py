"""The one examination: it decides how an agent is judged in a seat, does it, and gives the record.

It tries for a proof, which proof.py finds on the graph, by a walk or by every game in order.
Failing that it plays games, and the record says why.
"""

import copy
import dataclasses
import math
from collections.abc import Callable, Sequence

import numpy as np

from noughts.agents.base import Agent, NotExactError, TooManyError
from noughts.agents.inspection import Inspection
from noughts.agents.rules import Combined, Perfect
from noughts.agents.tables import Table, TableAgent
from noughts.agents.wrappers import Noisy
from noughts.analysis.duels import duels
from noughts.analysis.losing_lines import Line
from noughts.analysis.pace import games_in_time
from noughts.analysis.play import Tree
from noughts.analysis.proof import ASKED_FOR_GAMES, Case, every_reply, prove
from noughts.analysis.record import Examination
from noughts.analysis.statistics import ByOpening, Result, wilson
from noughts.analysis.trial import DEFAULT_GAMES, Trial
from noughts.base import limits
from noughts.base.seeds import child_seed
from noughts.base.workers import HERE, Workers
from noughts.game.codes import has_cheap_graph, has_graph
from noughts.game.marks import DRAW, SEATS, O, X
from noughts.game.rules import Game
from noughts.simulation.games import Games, joined, lengths, move_type
from noughts.simulation.simulate import Pairing, pair, pair_over, simulate
from noughts.simulation.tally import tally

#: Plays the games of a seat that has no proof. It is told why.
Sampler = Callable[[NotExactError], Games]

# Strong enough to punish a mistake, and loose enough to reach odd positions.
_SPARRING = Noisy(Perfect(), mistake_rate=0.3)
_LARGE_SPARRING = Noisy(Combined(), mistake_rate=0.1)
# With fewer calls to spend than this, no function could be shown to be exact.
_FEWEST_CALLS = 400
# Finding out that a game repeats takes a few games' worth of calls.
_FEWEST_WORTH_SPARING = 20


def examine(
    agent: Agent,
    seat: int,
    trial: Trial,
    opponent: Agent | None = None,
    *,
    labels: Sequence[str] = (),
    workers: Workers = HERE,
    sampler: Sampler | None = None,
    then_games: bool = False,
) -> Examination:
    """Judge an agent in one seat, against an opponent or else against every reply.

    Args:
        labels: They say what is played against an opponent, and so choose its games.
        sampler: Plays the games in place of the sparring partner. It is for a reader that needs
            whole games, so a search that does not finish counts as none.
        then_games: Look in games for a loss that lies too deep for the budget.
    """
    case = Case(agent, seat, trial, opponent)
    for player in case.players.values():
        player.check(trial.game)
    if opponent is not None:
        return _against_an_opponent(case, labels, workers)
    if sampler is None and not has_graph(trial.game):
        return _beginning_with_duels(case, then_games)
    try:
        found = _tried(case)
    except NotExactError as doubt:
        return _sampled_play(case, doubt, sampler(doubt) if sampler else _sparred(case, doubt))
    if sampler is not None and not found.complete:
        unfinished = _unfinished()
        return _sampled_play(case, unfinished, sampler(unfinished), found.losing_line)
    return _or_a_loss_in_games(case, found) if then_games else found


def table_of(agent: Agent, seat: int, trial: Trial) -> Table:
    """Give a table that is the whole truth about a seat, or raise NotExactError with the reason."""
    if trial.opening or trial.budget or trial.openings:
        trial = dataclasses.replace(trial, opening=(), budget=None, openings=None)
    found = prove(Case(agent, seat, trial))
    if found.table is None:
        raise NotExactError("its answer depends on the order of the moves, not on the board alone")
    return found.table


def is_exact(agent: Agent) -> bool:
    """Tell whether nothing stands against an agent's answers being the whole truth."""
    trial = Trial(agent.game or agent.usual_game or Game(), None, 0)
    try:
        found = [prove(Case(agent, seat, trial)) for seat in SEATS]
    except NotExactError:
        return False
    return all(not isinstance(one.play, Tree) or one.play.goes_by_the_board for one in found)


def needs_whole_games(agent: Agent, trial: Trial) -> bool:
    """Tell whether it keeps state and cannot be told that a game begins from an opening."""
    if not agent.unproven or agent.takes_moves:
        return False
    try:
        Inspection(agent, trial.game, X).begin(trial.opening)
    except NotExactError as doubt:
        return doubt.keeps_state
    return False


def sparring_partner(game: Game) -> Agent:
    """Give the opponent that looks for the losses of an agent that is sampled."""
    return _SPARRING if has_graph(game) else _LARGE_SPARRING


def pairing_of(x: Agent, o: Agent, trial: Trial, *, forfeits: bool = False) -> Pairing:
    """Prepare two agents to play a trial's games as quickly as the evidence allows."""
    x.check(trial.game)
    o.check(trial.game)
    players = ready_to_play(x, X, trial), ready_to_play(o, O, trial)
    if trial.openings:
        return pair_over(*players, trial.game, trial.openings.lines)
    return pair(*players, trial.game, forfeits=forfeits, opening=trial.opening)


def ready_to_play(agent: Agent, seat: int, trial: Trial) -> Agent:
    """Give what plays an agent's games: a table, a twin that plays many at once, or itself.

    Finding out costs no more calls than the trial's shortest games would.
    """
    if not agent.unproven:
        return agent
    if trial.n_games and trial.n_games * (trial.game.k - 1) < _calls_for_state(trial.game):
        return agent
    known = trial.findings.about(agent)
    terms = ("ready", seat, trial.opening, calls_for(trial, seat))
    if terms not in known:
        known[terms] = _quickest(agent, seat, trial)
    ready: Agent = known[terms]
    return ready


def calls_for(trial: Trial, seat: int) -> float:
    """Give the calls that a proof may take, if it only serves the games that were asked for."""
    n_games = trial.n_games or (DEFAULT_GAMES if trial.budget else math.inf)
    in_the_shortest_games = n_games * (trial.game.k - (seat != X))
    calls = in_the_shortest_games - _calls_for_state(trial.game)
    return calls if calls >= _FEWEST_CALLS else 0


def _calls_for_state(game: Game) -> int:
    return limits.STATE_GAMES * (game.cells + 1)


def side_by_side(agent: Agent, seat: int, trial: Trial) -> Agent:
    """Give a twin that plays many games at once, if some real games show that it can."""
    can = Inspection(agent, trial.game, seat).can_play_side_by_side(trial.opening)
    return _playing(agent, in_order=not can)


def _quickest(agent: Agent, seat: int, trial: Trial) -> Agent:
    if has_cheap_graph(trial.game) and not (trial.opening or trial.openings):
        calls = calls_for(trial, seat)
        try:
            table = prove(Case(agent, seat, dataclasses.replace(trial, budget=None)), calls).table
        except NotExactError as doubt:
            if doubt.keeps_state:
                return _playing(agent, in_order=True)
        else:
            if table is None:
                return _playing(agent, in_order=True)
            return TableAgent(agent.name, trial.game, table.weights, table.forfeits)
    return side_by_side(agent, seat, trial) if agent.plays_in_order else copy.copy(agent)


def _playing(agent: Agent, *, in_order: bool) -> Agent:
    twin = copy.copy(agent)
    twin.plays_in_order = in_order
    return twin


def _against_an_opponent(case: Case, labels: Sequence[str], workers: Workers) -> Examination:
    try:
        if (case.trial.n_games or math.inf) < _FEWEST_WORTH_SPARING:
            raise NotExactError(ASKED_FOR_GAMES)
        found = prove(case)
    except NotExactError as doubt:
        return _sampled_pairing(case, doubt, labels, workers)
    # No sample's interval is narrower than that of a result which it never saw.
    if found.method == "bounded" and found.outcome.unknown >= wilson(0, DEFAULT_GAMES)[1]:
        sampled = _sampled_pairing(case, _unfinished(), labels, workers)
        return min(found, sampled, key=_widest_interval)
    return found


def _tried(case: Case) -> Examination:
    """Try every reply. If its insides cannot be seen, that is only a sample of what it may do."""
    agent = case.agent
    if agent.inexact or not agent.opaque:
        return prove(case)
    found = every_reply(case)
    if found.play is None or not found.complete:
        return dataclasses.replace(found, reason=agent.opaque)
    n_games = round(found.play.count_games())
    return dataclasses.replace(found, complete=False, n_games=n_games, reason=agent.opaque)


def _beginning_with_duels(case: Case, then_games: bool) -> Examination:
    """On a large board the solver plays it first. After a loss, a search only seeks a shorter."""
    played = duels(_playing(case.agent, in_order=True), case.seat, case.trial)
    lost = played if played is not None and played.winners[-1] == 3 - case.seat else None
    length = None if lost is None else int(lengths(lost)[-1])
    try:
        found = _tried(dataclasses.replace(case, known_loss=length))
    except NotExactError as doubt:
        if lost is not None and case.trial.n_games is None:
            return _sampled_play(case, doubt, lost)
        sparred = _sparred(case, doubt)
        found = _sampled_play(case, doubt, sparred if lost is None else joined([sparred, lost]))
        return dataclasses.replace(found, n_games=len(sparred))
    if lost is None or found.losing_line:
        return _or_a_loss_in_games(case, found) if then_games else found
    tree = Tree.of_games(lost, case.seat, case.trial.opening, np.ones(len(lost)))
    shorter = f"it cannot lose within {found.depth} moves, but a shorter line than this may exist"
    reason = "; ".join(filter(None, [found.reason, shorter if found.depth else None]))
    return dataclasses.replace(found, play=tree, complete=False, reason=reason or None)


def _or_a_loss_in_games(case: Case, found: Examination) -> Examination:
    if found.method != "bounded":
        return found
    doubt = _unfinished()
    sampled = _sampled_play(case, doubt, _sparred(case, doubt))
    return sampled if sampled.losing_line else found


def _sampled_pairing(
    case: Case, doubt: NotExactError, labels: Sequence[str], workers: Workers
) -> Examination:
    trial = case.trial
    players = _after(doubt, case)
    n_games = trial.n_games or DEFAULT_GAMES
    count = len(trial.openings.lines) if trial.openings else 1
    if trial.openings:
        # From a whole set, each opening needs two games to show how far they vary.
        n_games = count * max(n_games // count, 1 if trial.openings.unplayed else 2)
    pairing = pairing_of(players[X], players[O], trial, forfeits=True)
    counts = tally(pairing, n_games, child_seed(trial.seed, *labels), count, workers)
    repeats = n_games // count
    result = Result(
        counts.wins.sum(axis=0) / n_games,
        n_games,
        forfeits=(counts.forfeits[0] / n_games, counts.forfeits[1] / n_games),
        distinct=counts.distinct,
        commonest=counts.commonest,
    )
    if trial.openings:
        by_opening = ByOpening(counts.wins / repeats, repeats, trial.openings.unplayed)
        result = dataclasses.replace(result, by_opening=by_opening)
    return case.record({doubt.seat: [str(doubt)]}, result=result)


def _sampled_play(
    case: Case, doubt: NotExactError, games: Games, lost: Line | None = None
) -> Examination:
    """`lost` is a game that a search has already found, and joins the sample."""
    game = case.trial.game
    n_games = len(games)
    if lost is not None:
        moves = np.full((1, game.cells), -1, move_type(game))
        moves[0, : len(lost)] = lost
        games = joined([games, Games(game, moves, np.array([3 - case.seat], np.int8), "", "")])
    tree = Tree.of_games(games, case.seat, case.trial.opening, np.ones(len(games)))
    return case.record({doubt.seat: [str(doubt)]}, play=tree, complete=False, n_games=n_games)


def _sparred(case: Case, doubt: NotExactError) -> Games:
    trial = case.trial
    players = {3 - case.seat: sparring_partner(trial.game)} | _after(doubt, case)
    seed = child_seed(trial.seed, "audit", case.seat)
    if trial.n_games is None and not has_graph(trial.game):
        one = pair(players[X], players[O], trial.game, forfeits=True, opening=trial.opening)
        trial = dataclasses.replace(trial, n_games=games_in_time(one, seed))
    pairing = pairing_of(players[X], players[O], trial, forfeits=True)
    return simulate(pairing, trial.n_games or DEFAULT_GAMES, seed)


def _after(doubt: NotExactError, case: Case) -> dict[int, Agent]:
    """Give the players. One that was seen to keep state is asked nothing more but its games."""
    players = case.players
    if doubt.keeps_state and doubt.seat is not None:
        players[doubt.seat] = twin = _playing(players[doubt.seat], in_order=True)
        twin.unproven = False
        twin.inexact = str(doubt)
    return players


def _unfinished() -> TooManyError:
    return TooManyError("there are too many positions to follow them all within the budget")


def _widest_interval(found: Examination) -> float:
    shares = map(found.outcome.share, (DRAW, X, O))
    return max(share.high - share.low for share in shares)
