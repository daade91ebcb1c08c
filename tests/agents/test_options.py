"""Every option of `agent()` is honoured or refused, for every kind of source."""

import json

import numpy as np
import pytest

import noughts as nt
from noughts.intake.seating import seated
from noughts.learning.keras.networks import load_keras

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

MISERE = nt.Game(misere=True)
CONNECT_FOUR = nt.Game(6, 7, 4, gravity=True)


def first_free(board):
    return int((board == 0).argmax())


def always_centre(board):
    return 4


class Anywhere:
    def policy(self, boards):
        return (boards == 0) / (boards == 0).sum(axis=1, keepdims=True)


class Subclass(Anywhere, nt.Agent):
    pass


def network(outputs):
    keras = load_keras()
    weights = keras.initializers.RandomNormal(seed=1)
    return keras.Sequential([keras.Input((18,)), keras.layers.Dense(outputs, None, True, weights)])


@pytest.fixture(scope="module")
def sources(tmp_path_factory, root, bundled):
    import pyspiel
    from open_spiel.python.policy import UniformRandomPolicy

    folder = tmp_path_factory.mktemp("sources")
    table = {".../.../...": "a1", "X../.../...": "b1"}
    (folder / "table.json").write_text(json.dumps(table))
    (folder / "bot.py").write_text("def move(board): return int((board == 0).argmax())")
    nt.save(nt.agent("one_step"), folder / "saved.noughts")
    return {
        "name": "one_step",
        "name with options": "minimax:depth=2",
        "built-in agent": nt.agent("centre"),
        "noisy agent": nt.agent("centre", mistake_rate=0.5),
        "saved agent": folder / "saved.noughts",
        "function": first_free,
        "function's agent": nt.agent(first_free),
        "program": folder / "bot.py",
        "table": table,
        "table file": folder / "table.json",
        "policy": Anywhere(),
        "subclass": Subclass(),
        "forecasting model": network(3),
        "policy model": network(9),
        "model file": root / "tests" / "fixtures" / "agents" / "mine_theirs.keras",
        "evaluator": bundled,
        "chooser": nt.agent("aggressive"),
        "best reply": nt.best_reply("random"),
        "frozen agent": nt.tabulate("one_step", seed=1),
        "OpenSpiel policy": UniformRandomPolicy(pyspiel.load_game("tic_tac_toe")),
    }


MADE_FOR_3X3 = ["evaluator", "chooser", "best reply", "frozen agent", "OpenSpiel policy"]


def test_the_game_is_honoured_or_refused(sources):
    for kind, source in sources.items():
        if kind in MADE_FOR_3X3:
            with pytest.raises(nt.NoughtsError, match="plays only on 3x3, k=3, not on"):
                nt.agent(source, game=MISERE)
            continue
        bot = nt.agent(source, game=MISERE)
        assert seated([bot, "random"], None)[1] == MISERE, kind
        with pytest.raises(nt.NoughtsError, match="plays only on 3x3, k=3, misere"):
            nt.evaluate(bot, game=nt.Game())


def test_an_audit_is_of_the_game_that_a_built_in_agent_was_given():
    bot = nt.agent("minimax", depth=2, game="connect_four")

    assert nt.audit(bot, budget=200).game == CONNECT_FOUR
    assert nt.agent(bot, mistake_rate=0.1).game == CONNECT_FOUR
    assert nt.agent("minimax:depth=2,game=connect_four").game == CONNECT_FOUR
    assert nt.simulate(1, game="connect_four").game == CONNECT_FOUR
    assert bot.policy(CONNECT_FOUR.board()).shape == (42,)


def test_giving_a_game_leaves_the_source_as_it_was():
    nt.agent("random", game=MISERE)

    assert nt.agent("random").game is None


def test_a_name_and_random_moves_are_honoured_by_every_source(sources):
    for kind, source in sources.items():
        bot = nt.agent(source, name="mine", mistake_rate=1)
        opener = nt.agent(source, random_opening=True)

        assert bot.name == "mine", kind
        assert bot.policy("X../.../...") == pytest.approx([0] + [1 / 8] * 8), kind
        assert opener.policy(".../.../...") == pytest.approx([1 / 9] * 9), kind


OWN_CODE = ["function", "program", "table", "table file", "policy", "subclass", "OpenSpiel policy"]
OWN_CODE += ["forecasting model", "policy model", "model file"]
FORECASTS = ["forecasting model", "evaluator", "chooser"]


@pytest.mark.parametrize(
    ("option", "value", "takers"),
    [
        ("style", "defensive", FORECASTS),
        ("depth", 3, [*FORECASTS, "name with options"]),
        ("exact", False, OWN_CODE),
        ("forks", True, ["name with options"]),
        ("iterations", 5, []),
        ("exploration", 1, []),
        ("fork_first", True, []),
        ("entry", "missing", []),
        ("on_error", "ignore", []),
    ],
)
def test_any_other_option_is_honoured_or_refused(sources, option, value, takers):
    for kind, source in sources.items():
        if kind in takers:
            assert getattr(nt.agent(source, **{option: value}), option) == value, kind
        else:
            with pytest.raises(nt.NoughtsError):
                nt.agent(source, **{option: value})


def test_every_source_takes_the_default_way_of_failing(sources):
    for kind, source in sources.items():
        policy = nt.agent(source, on_error="raise").policy(".../.../...")

        assert np.array_equal(policy, nt.agent(source).policy(".../.../...")), kind


def test_on_error_reaches_a_function_inside_another_agent():
    noisy = nt.agent(always_centre, mistake_rate=0.5)
    forgiving = nt.agent(noisy, on_error="random")

    assert forgiving.policy(".../.X./...").sum() == pytest.approx(1)
    for bot in (noisy, nt.agent(forgiving, on_error="raise")):
        with pytest.raises(nt.NoughtsError, match="already taken b2"):
            bot.policy(".../.X./...")


def test_on_error_is_refused_where_the_forfeits_are_stored():
    frozen = nt.tabulate(nt.agent(always_centre, on_error="forfeit"), seed=1)

    with pytest.raises(nt.NoughtsError, match="stored forfeits"):
        nt.agent(frozen, on_error="random")


def test_a_keyword_overrides_the_same_option_in_a_text():
    bot = nt.agent("minimax:depth=2,name=written", depth=3, name="given")

    assert (bot.depth, bot.name) == (3, "given")
