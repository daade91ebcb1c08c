"""R's help pages name the columns of their results, which are the same as in Python."""

import dataclasses
import re

import pandas as pd
import pytest

import noughts as nt

RESULTS = {
    "nt_agent": lambda: [nt.list_agents()],
    "nt_audit": lambda: [nt.audit("corner")],
    "nt_compare": lambda: [nt.compare("corner", "random"), nt.games_needed("corner", "random")],
    "nt_dataset": lambda: map(nt.dataset, ["positions", "finished", "scores"]),
    "nt_evaluate": lambda: [nt.evaluate("corner")],
    "nt_positions": lambda: [nt.simulate(2).positions()],
    "nt_simulate": lambda: [nt.simulate(2).to_frame()],
    "nt_split": lambda: nt.split(nt.simulate(9)),
    "nt_tournament": lambda: [nt.tournament(["corner", "random"])],
    "nt_train_evaluator": lambda: [nt.agent("aggressive").evaluator],
    "nt_train_self_play": lambda: [nt.train_q(episodes=100).curve],
}


def tables_in(result):
    if isinstance(result, pd.DataFrame):
        return [result]
    parts = (vars(result)[field.name] for field in dataclasses.fields(result))
    return [part for part in parts if isinstance(part, pd.DataFrame)]


@pytest.mark.parametrize("page", RESULTS)
def test_the_page_lists_every_column(page, root):
    text = (root / "r" / "man" / f"{page}.Rd").read_text(encoding="utf-8")
    listed = set(re.findall(r"\\code\{(\w+)\}", text.partition("\\value{")[2].split("\n}")[0]))
    columns = {name for one in RESULTS[page]() for table in tables_in(one) for name in table}

    assert columns
    assert {name for name in columns - listed if not re.fullmatch(r"[XO]\d", name)} == set()
