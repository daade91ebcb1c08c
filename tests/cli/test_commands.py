import io
import json
import os
import sys

import pandas as pd
import pytest
from typer.testing import CliRunner

import noughts as nt
from noughts.cli.main import app


def printed(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_simulate_gives_pythons_games_in_every_form(tmp_path):
    expected = nt.simulate(30, x="corner", seed=1).to_frame()["moves"].tolist()
    words = ("simulate", 30, "--x", "corner", "--seed", 1)
    printed(*words, "--out", tmp_path / "games.noughts")

    assert (
        pd.read_csv(io.StringIO(printed(*words, "--format", "csv")))["moves"].tolist() == expected
    )
    assert [row["moves"] for row in json.loads(printed(*words, "--format", "json"))] == expected
    assert nt.load(tmp_path / "games.noughts").to_frame()["moves"].tolist() == expected
    assert "30 games on 3x3" in printed(*words)


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("evaluate perfect", "0.9678"),
        ("evaluate random --board 3x4 --k 3", "0.5871"),
        ("evaluate one_step corner --n-games 50 --seed 1", "win_low"),
        ("audit combined", "losing_line"),
        ("audit combined --table mistakes --format csv", "seat,board,move,better"),
        ("quiz combined --game connect_four", "0.2291"),
        ("quiz random perfect --n-positions 9 --table pairs", "p_value"),
        ("tournament random perfect --table matches", "x_win"),
        ("compare corner centre", "difference"),
        ("games-needed one_step combined", "156"),
        ("agents", "iterations=1000"),
        ("sweep q --seeds 1,2 --set episodes=100 --set episodes=200", "200"),
        ("sweep q --seeds 1,2 --set episodes=100 --summary", "n_seeds"),
    ],
)
def test_each_command_prints_its_result(words, text):
    assert text in printed(*words.split())


def test_training_is_quiet_and_never_overwrites_unasked(command, tmp_path):
    (tmp_path / "evaluator.noughts").write_text("an earlier training")
    printed("simulate", 100, "--out", tmp_path / "games.csv")

    done = command("train", "--data", "games.csv", "--epochs", 1, "--set", "hidden=4", cwd=tmp_path)

    assert done.stderr == "Saved evaluator-2.noughts\n"
    assert "best_accuracy" in done.stdout
    assert nt.load(tmp_path / "evaluator-2.noughts").settings["n_games"] == 100


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("simulate -5", "not -5"),
        ("evaluate randm", "Did you mean 'random'?"),
        ("evaluate damaged.noughts", "is damaged"),
        ("solve --board 9x9 --k 4", "up to 64 cells"),
        ("simulate 1 --board 3by3", "such as 4x4"),
        ("train q --recipe tuned", "recipe"),
        ("report random", "Quarto was not found"),
    ],
)
def test_bad_input_is_one_line_and_status_2(words, cause, command, tmp_path):
    (tmp_path / "damaged.noughts").write_bytes(b"PK\x03\x04 and no more")

    done = command(*words.split(), status=2, cwd=tmp_path, env=os.environ | {"PATH": ""})

    assert cause in done.stderr
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)


def test_importing_loads_no_heavy_library(run):
    heavy = {"tensorflow", "keras", "rpy2", "plotnine", "sklearn", "matplotlib", "scipy.stats"}
    heavy.add("gymnasium")
    code = f"import sys, noughts.cli.main; print(sorted({heavy} & set(sys.modules)))"

    assert run(sys.executable, "-c", code).stdout == "[]\n"


@pytest.mark.parametrize("words", [(), ("evaluate",), ("mark",), ("train",)])
def test_the_help_shows_no_value_for_a_flag(words):
    said = printed(*words, "--help")

    assert "--help" in said
    assert "bool" not in said.lower()
