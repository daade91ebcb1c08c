import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import noughts as nt
from noughts.agents.tables import tabulate
from noughts.analysis.exact import reach
from noughts.game.positions import graph_of
from noughts.simulation.direct import BatchPlay, RandomPlay
from noughts.simulation.games import replay
from noughts.simulation.referee import referee
from noughts.simulation.simulate import Pairing, pair, simulate

GAME, WIDE = nt.Game(), nt.Game(3, 4, 3)
RANDOM, SLIPPING = nt.agent("random"), nt.agent("combined", mistake_rate=0.3)


@pytest.mark.parametrize(
    ("game", "x", "play"),
    [
        (GAME, RANDOM, None),
        (GAME, SLIPPING, None),
        (GAME, nt.agent("perfect"), None),
        (WIDE, SLIPPING, None),
        (nt.Game(2, 4, 3), SLIPPING, None),
        (WIDE, RANDOM, RandomPlay(WIDE)),
        (GAME, SLIPPING, BatchPlay(GAME, SLIPPING, RANDOM)),
    ],
)
def test_every_way_of_playing_gives_legal_games_at_their_exact_frequencies(game, x, play):
    pairing = Pairing(game, "x", "o", play) if play else pair(x, RANDOM, game)
    games = simulate(pairing, 100_000, 1)
    winners, faults, _ = referee(games.moves, game)
    graph = graph_of(game)
    ends = graph.links.winners >= 0
    seen = np.bincount(graph.nodes(replay(games)[0]), minlength=graph.size)[ends]
    expected = len(games) * reach(tabulate(x, game, 1), tabulate(RANDOM, game, 2))[ends]
    # Rare endings are pooled, as the chi-squared test needs.
    bins = np.where(expected < 5, 0, np.arange(len(expected)) + 1)
    seen_in, expected_in = np.bincount(bins, seen), np.bincount(bins, expected)

    assert not faults.any()
    assert np.array_equal(winners, games.winners)
    assert not seen[expected == 0].any()
    assert stats.chisquare(seen_in[expected_in > 0], expected_in[expected_in > 0]).pvalue > 1e-4


@pytest.mark.parametrize(
    "options", [{}, {"x": "mcts:iterations=20"}, {"game": nt.Game(15, 15, 5)}], ids=str
)
def test_the_seed_fixes_the_games(options):
    first, again, other = (nt.simulate(300, seed=seed, **options).moves for seed in (1, 1, 2))

    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_tables_of_some_games():
    games = nt.simulate(50, x="centre", seed=1)
    frame, positions = games.to_frame(), games.positions()
    last = positions.groupby("game").last()

    assert list(frame) == ["game", "x", "o", "moves", "winner"]
    assert list(positions) == ["game", "ply", *(f"X{i}" for i in range(1, 10)), "winner"]
    assert frame["moves"].str.startswith("b2 ").all()
    assert last["ply"].tolist() == frame["moves"].str.split().map(len).tolist()
    assert GAME.winner(last).tolist() == games.winners.tolist() == last["winner"].tolist()
    assert games[3:5].to_frame()["moves"].tolist() == frame["moves"][3:5].tolist()


def test_no_games_are_an_empty_record():
    assert nt.simulate(0).to_frame().shape == (0, 5)
    assert nt.simulate(0, x="mcts").positions().shape == (0, 12)


def test_streaming_writes_the_same_games(tmp_path):
    path = nt.simulate(250_000, seed=1, out=tmp_path / "games.csv")

    written = pd.read_csv(path)
    assert written["game"].tolist() == list(range(1, 250_001))
    assert written["moves"].equals(nt.simulate(250_000, seed=1).to_frame()["moves"])


@pytest.mark.parametrize("count", [-1, 2.5, "10", None, True, 10**10])
def test_a_bad_count_is_refused(count):
    with pytest.raises(nt.NoughtsError, match=r"whole number|stream them to a file"):
        nt.simulate(count)


def test_ten_million_games_fit_in_500_mb(run):
    code = (
        "import noughts as nt, psutil; games = nt.simulate(10**7, seed=1);"
        "print(psutil.Process().memory_info().rss, (games.winners == 1).mean())"
    )
    memory, wins = map(float, run(sys.executable, "-c", code).stdout.split())

    assert memory < 500e6
    assert wins == pytest.approx(737 / 1260, abs=0.0007)
