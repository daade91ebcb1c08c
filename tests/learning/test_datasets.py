import re
import runpy
import sys

import numpy as np
import pandas as pd
import pytest

import noughts as nt
from noughts.learning.datasets import DATASETS


def test_positions_hold_the_known_values():
    table = nt.dataset("positions").set_index("board")
    empty = table.loc[".../.../..."]

    assert (len(table), table["symmetry_class"].nunique()) == (5478, 765)
    assert table["mover"].count() == table["best_moves"].count() == 4520
    assert (empty["value"], empty["random_x_win"]) == (0, pytest.approx(737 / 1260))
    assert table.loc["XX./.O./...", "best_moves"] == "c1"
    assert table.loc[".X./.O./OXX", ["value", "best_moves"]].tolist() == [-1, "a1 c1 a2 c2"]


def test_finished_boards_hold_the_known_counts():
    table = nt.dataset("finished")

    assert table["winner"].value_counts().to_dict() == {1: 626, 2: 316, 0: 16}
    assert (table["symmetry_class"].nunique(), table["x_won"].sum()) == (138, 626)
    assert len(nt.dataset("finished", game=nt.Game(3, 4, 3))) == 32_410


def test_scores_are_for_the_last_mover_and_come_again_with_the_marks_swapped():
    table = nt.dataset("scores")
    rows = {tuple(row[:-1]): row[-1] for row in table.to_numpy().tolist()}
    edge_reply = np.zeros(19, int)
    edge_reply[[4, 9 + 1, 18]] = 1

    assert len(rows) == 10_954
    assert rows[tuple(edge_reply)] == -100
    assert all(rows[(*row[9:18], *row[:9], 1 - row[18])] == score for row, score in rows.items())


@pytest.mark.shared
def test_the_finished_boards_are_ucis(root):
    theirs = nt.read_positions(root.parent / "shared/input/public/uci-endgames.csv")

    assert set(nt.Game().text(theirs)) == set(nt.dataset("finished")["board"])


def test_the_script_remakes_what_is_in_data(root, tmp_path, monkeypatch, bundled):
    monkeypatch.setattr(sys, "argv", ["make_data.py", "--out", str(tmp_path)])
    runpy.run_path(str(root / "scripts" / "make_data.py"))

    for name in DATASETS:
        made, kept = (pd.read_csv(folder / f"{name}.csv") for folder in (tmp_path, root / "data"))
        pd.testing.assert_frame_equal(made, kept, rtol=1e-9)
    assert nt.load(tmp_path / "evaluator.noughts").settings == bundled.settings


@pytest.mark.parametrize("name", DATASETS)
def test_every_column_is_described(name, root):
    described = set(re.findall(r"`(\w+)`", (root / "data" / "README.md").read_text()))

    assert {column for column in nt.dataset(name) if not column[1:].isdigit()} <= described


def test_bad_requests_are_refused():
    with pytest.raises(nt.NoughtsError, match="Did you mean 'scores'"):
        nt.dataset("score")
    with pytest.raises(nt.NoughtsError, match="up to 12 cells"):
        nt.dataset("positions", game=nt.Game(4, 4, 4))
