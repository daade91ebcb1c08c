"""No function is called exact unless it is, and dice in plain sight are summed."""

# ruff: noqa: NPY002

import io
import itertools
import random
import secrets
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.random import choice as bare_choice

import noughts as nt

PERFECT = [75257 / 77760, 2645 / 3402]
RANDOM = [737 / 1260, 121 / 420]


def free(board):
    return np.flatnonzero(board == 0).tolist()


def wins(agent, **options):
    rates = nt.evaluate(agent, **options)
    assert rates["method"].tolist() == ["exact", "exact"]
    return pytest.approx(rates["win"].tolist(), abs=1e-12)


@pytest.mark.parametrize(
    "pick",
    [
        random.choice,
        lambda cells: cells[random.randint(0, len(cells) - 1)],
        lambda cells: random.sample(cells, 1)[0],
        lambda cells: np.random.choice(cells),
        lambda cells: np.random.choice(cells, 1, p=np.ones(len(cells)) / len(cells))[0],
        lambda cells: cells[np.random.randint(len(cells))],
    ],
)
def test_a_perfect_player_with_random_ties_is_proved_unbeatable(pick, best_cells):
    bot = nt.agent(lambda board: pick(best_cells(board)))

    assert wins(bot) == PERFECT
    assert nt.audit(bot).summary["unbeatable"].tolist() == [True, True]


def test_a_draw_that_was_imported_by_name_is_followed_and_put_back():
    assert wins(lambda board: bare_choice(free(board))) == RANDOM
    assert bare_choice is np.random.choice


def test_several_dice_in_one_call_are_summed(best_cells):
    def slips(board):
        return random.choice(free(board) if random.randrange(2) else best_cells(board))

    assert wins(slips) == nt.evaluate("perfect:mistake_rate=0.5")["win"].tolist()


def test_mistakes_are_mixed_with_every_outcome_of_the_dice(best_cells):
    bot = nt.agent(lambda board: random.choice(best_cells(board)), mistake_rate=0.25)

    assert wins(bot) == nt.evaluate("perfect:mistake_rate=0.25")["win"].tolist()


def test_a_slow_random_opening_is_not_proved_unbeatable(best_cells):
    slept = []

    def bot(board):
        if not slept:
            slept.append(time.sleep(2))
        return best_cells(board)[0] if np.count_nonzero(board) > 1 else random.choice(free(board))

    summary = nt.audit(bot).summary

    assert summary["method"].tolist() == ["exact", "exact"]
    assert summary["unbeatable"].tolist() == [True, False]


def on_one_board(draw):
    """Draw only on one late board that a first-free player reaches, and ignore the result."""

    def bot(board):
        if board.tolist() == [1, 2, 1, 2, 0, 0, 0, 0, 0]:
            draw()
        return free(board)[0]

    return bot


def restoring_reseed():
    state = random.getstate()
    random.seed(time.time())
    random.setstate(state)


@pytest.mark.parametrize(
    "draw",
    [
        random.Random(1).random,
        np.random.default_rng(1).random,
        np.random.RandomState(1).rand,
        lambda: random.Random(int(time.time())).random(),
        lambda: np.random.default_rng(int(time.time())),
        lambda: np.random.RandomState(3),
        lambda: secrets.randbelow(10),
        random.random,
        np.random.rand,
        lambda: np.random.seed(1),
        restoring_reseed,
        lambda: random.shuffle(list(range(9))),
        lambda: nt.agent("mcts").policy("X../.../..."),
    ],
)
def test_any_other_draw_rules_out_a_table_however_rare(draw):
    assert nt.evaluate(on_one_board(draw))["method"][0] == "sampled"


def test_consulting_an_exact_agent_is_no_draw():
    assert nt.agent(on_one_board(lambda: nt.agent("one_step").policy("X../.../..."))).exact


def test_a_loop_that_waits_for_a_free_cell_is_sampled():
    def retries(board):
        while board[cell := random.randint(0, 8)]:
            pass
        return cell

    assert not nt.agent(retries).exact


def test_dice_that_are_remembered_or_a_list_that_stays_shuffled_are_state():
    memory, corners = {}, [0, 2, 6, 8]

    def remembers(board):
        if board.tobytes() not in memory:
            memory[board.tobytes()] = random.choice(free(board))
        return memory[board.tobytes()]

    def shuffles(board):
        random.shuffle(corners)
        return next(cell for cell in [*corners, *range(9)] if not board[cell])

    assert not nt.agent(remembers).exact
    assert not nt.agent(shuffles).exact


def test_what_is_asked_does_not_depend_on_the_clock():
    def questions(seconds):
        asked = io.BytesIO()  # a list would be state that it keeps

        def bot(board):
            asked.write(board.tobytes())
            time.sleep(seconds * (not board.any()))
            return free(board)[0]

        nt.evaluate(bot)
        return asked.getvalue()

    assert questions(0) == questions(0.6)


@pytest.mark.parametrize("n_games", [1, 10, 150, 400, 2000])
@pytest.mark.parametrize("pick", [min, random.choice, lambda cells: cells[int(random.random())]])
def test_checking_never_costs_more_calls_than_the_games(n_games, pick):
    calls = itertools.count()

    def bot(board):
        next(calls)
        return pick(free(board))

    games = nt.simulate(n_games, x=bot, seed=1)
    moves = np.count_nonzero(games.moves[:, ::2] >= 0)

    assert next(calls) <= 2 * moves


def test_ten_games_are_played_with_no_checking():
    calls = []
    nt.evaluate(lambda board: calls.append(1) or free(board)[0], n_games=10, seed=1)

    assert len(calls) <= 10 * 5 + 10 * 4


@pytest.mark.parametrize(
    ("options", "n_games"),  # with 2,000 games a table is made; with 300 each is played in turn
    [({}, 2000), ({"exact": True}, 2000), ({"mistake_rate": 1e-12}, 300)],
)
def test_a_function_is_asked_afresh_in_every_call(options, n_games, best_cells):
    learned = []
    me = nt.agent(lambda board: best_cells(board) if learned else free(board)[0], **options)

    def judged():
        sampled = nt.evaluate(me, n_games=n_games, seed=1)["loss"].sum()
        return nt.evaluate(me)["win"][0], nt.audit(me).summary["mistakes"].sum(), sampled

    before = judged()
    learned.append(True)
    after = judged()

    assert (before[0], after[0]) == pytest.approx([25 / 32, PERFECT[0]])
    assert before[2] > 0.5
    assert after[2] == 0
    assert (after[1] == 0) == ("mistake_rate" not in options)


def test_a_policy_object_and_a_table_are_asked_afresh(unfinished):
    class Learner:
        name, exact, style = "learner", True, "random"

        def policy(self, boards, game, *, rng=None):
            return nt.agent(self.style).policy(boards)

    learner = Learner()
    table = {tuple(board.tolist()): free(board) for board in unfinished}
    agents = nt.agent(learner), nt.agent(table, convention={"answer": "cell"})
    assert [wins(one) for one in agents] == [RANDOM, RANDOM]

    learner.style = "perfect"
    for board, policy in zip(unfinished, nt.agent("perfect").policy(unfinished), strict=True):
        table[tuple(board.tolist())] = np.flatnonzero(policy).tolist()
    assert [wins(one) for one in agents] == [PERFECT, PERFECT]


def test_a_sweep_trains_again_when_its_opponent_is_edited(tmp_path):
    bot, helper = tmp_path / "bot.py", tmp_path / "helper.py"
    bot.write_text("import helper\ndef move(board): return helper.pick(board)")

    def swept(index, **options):
        helper.write_text(f"def pick(board): return [c for c in range(9) if not board[c]][{index}]")
        settings = {"opponent": str(bot), "episodes": 300, "curve": False}
        return nt.sweep("q", seeds=[1], settings=settings, **options)["win"].tolist()

    first, last = swept(0, checkpoint=tmp_path / "runs"), swept(-1, checkpoint=tmp_path / "runs")

    assert first != last == swept(-1)
    assert swept(0, checkpoint=tmp_path / "runs") == first
    assert len(list((tmp_path / "runs").iterdir())) == 2


def test_threads_keep_their_seeds():
    def dice(board):
        time.sleep(0)
        return free(board)[int(random.random() * len(free(board)))]

    def judged(seed):
        exact = nt.evaluate(lambda board: random.choice(free(board)[:2]))
        return nt.evaluate(dice, n_games=100, seed=seed)["win"].tolist(), exact["method"].tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(judged, range(4))) == list(map(judged, range(4)))


class FirstFree(nt.Agent):
    def policy(self, boards, game=None, *, rng=None):
        return np.eye(9)[(boards == 0).argmax(axis=1)]


def test_a_subclass_that_overrides_policy_is_an_agent():
    assert wins(FirstFree()) == [25 / 32, 416 / 945]
    assert nt.evaluate(FirstFree())["agent"][0] == "FirstFree"


@pytest.mark.parametrize("method", ["policy", "choose"])
@pytest.mark.parametrize("claim", [{}, {"exact": True}])
def test_a_subclass_is_checked(method, claim):
    def dice(self, boards, game=None, rng=None):
        return np.eye(9)[(rng.random(boards.shape) * (boards == 0)).argmax(axis=1)]

    def centre(self, boards, game=None, rng=None):
        return np.eye(9)[[4] * len(boards)]

    rates = nt.evaluate(type("Dice", (nt.Agent,), {method: dice, **claim})(), seed=1)

    assert rates["method"].tolist() == ["sampled", "sampled"]
    assert (rates["win_low"] < RANDOM).all()
    assert (rates["win_high"] > RANDOM).all()
    with pytest.raises(nt.NoughtsError, match="over the empty cells"):
        nt.evaluate(type("Centre", (nt.Agent,), {method: centre, **claim})())


def test_a_subclass_with_no_policy_says_so():
    with pytest.raises(nt.NoughtsError, match="must define policy"):
        nt.evaluate(type("Empty", (nt.Agent,), {})())


def test_a_declaration_that_dice_contradict_is_warned_of():
    with pytest.warns(UserWarning, match="declared exact"):
        nt.evaluate(nt.agent(on_one_board(random.random), exact=True))
