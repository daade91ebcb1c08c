"""One table of awkward agents, and their right verdicts through every door."""

import io
import shutil
import warnings
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pytest

import noughts as nt

FOLDER = Path(__file__).with_name("awkward")
N_GAMES = 20
BOOK_LINE = "a1 b2 c3 c1 a3 b3 a2"


class Verdict(NamedTuple):
    """An agent's audit as O. `reason` is part of the reason, or None if there is to be none."""

    method: str
    unbeatable: bool | None
    reason: str | None = None
    line: str | None = None


TABLE = {
    "rare_opening.py": Verdict("sampled", None, "it called `random.random()`"),
    "opening_book.py": Verdict("exact", False, "it changes `history` between calls", BOOK_LINE),
    "late_generator.py": Verdict("sampled", None, "generator"),
    "drawn_level.py": Verdict("exact", True, "about that one run"),
    "own_generator.py": Verdict("sampled", None, "it drew from the generator `rng`"),
    "asks_a_search.py": Verdict("sampled", None, "generator"),
    "remembered_choice.py": Verdict("sampled", None, "it remembers a random choice"),
    "takes_turns.py": Verdict("sampled", None, "between calls, and it answered"),
    "cached_player.py": Verdict("exact", False, "it changes `first`", "c3 b2 a1 c1 a3 b1 a2"),
    "timed.py": Verdict("exact", True, "it reads the clock with `time.monotonic()`"),
    "node_counter.py": Verdict("exact", True, "it changes `stats` between calls"),
    "tally.py": Verdict("exact", True),
    "memo_with_ties.py": Verdict("exact", True),
    "whole_array.py": Verdict("exact", True),
    "book_in_r.R": Verdict(
        "exact", False, "it changes `first` between calls", "a1 b2 c3 c1 a3 b1 a2"
    ),
    "rare_in_r.R": Verdict("sampled", None, "it called `runif()`"),
    "tally_in_r.R": Verdict("exact", True, "about that one run"),
}
FILES = [pytest.param(name, marks=[pytest.mark.r] * name.endswith(".R")) for name in TABLE]
# It is a Kaggle agent for Connect Four, whose first move of a game is slow and resets its state.
HEIGHTS = FOLDER / "column_heights.py"


def assert_right(name, row):
    method, unbeatable, reason, line = TABLE[name]
    seen = row[["method", "unbeatable", "reason", "losing_line"]].astype(object)
    seen = seen.where(seen.notna(), None)

    assert (seen["method"], seen["unbeatable"], seen["losing_line"]) == (
        method,
        unbeatable,
        line,
    ), name
    assert seen["reason"] is None if reason is None else reason in seen["reason"]


@pytest.mark.parametrize("name", FILES)
def test_from_python(name):
    check = nt.audit(FOLDER / name, seat="O", n_games=N_GAMES, seed=1)

    assert_right(name, check.summary.iloc[0])
    assert (TABLE[name].reason or "").lower() in " ".join(repr(check).lower().split())


@pytest.mark.parametrize("name", FILES)
def test_from_the_command(name, command):
    flags = "--seat", "O", "--n-games", N_GAMES, "--seed", 1, "--format", "csv"

    printed = command("audit", FOLDER / name, *flags).stdout

    assert_right(name, pd.read_csv(io.StringIO(printed)).iloc[0])


@pytest.mark.r
def test_from_r(run, tmp_path):
    script = f"""
        library(noughts)
        audit <- function(file) nt_audit(file, seat = "O", n_games = {N_GAMES}, seed = 1)
        audits <- lapply(commandArgs(TRUE), audit)
        write.csv(do.call(rbind, lapply(audits, `[[`, "summary")), "audits.csv")
        print(audits[[1]])
    """
    (tmp_path / "audits.R").write_text(script, encoding="utf-8")

    done = run("Rscript", "audits.R", *(FOLDER / name for name in TABLE), cwd=tmp_path)

    rows = pd.read_csv(tmp_path / "audits.csv")
    for number, name in enumerate(TABLE):
        assert_right(name, rows.iloc[number])
    assert "Sampled as O. It called `random.random()`; for an exact result" in done.stdout


@pytest.mark.r
def test_in_marking(tmp_path):
    for name in TABLE:
        home = tmp_path / name.replace(".", "_")
        home.mkdir()
        shutil.copy(FOLDER / name, home)
        shutil.copy((FOLDER / "solver").with_suffix(Path(name).suffix), home)

    marks = nt.mark(tmp_path, n_games=N_GAMES, seed=1)

    seats = marks.seats.query("seat == 'O'").set_index("submission")
    texts = marks.feedback.set_index("submission")["text"]
    for name, verdict in TABLE.items():
        student = name.replace(".", "_")
        assert_right(name, seats.loc[student])
        assert (verdict.reason or "").lower() in " ".join(texts[student].lower().split())
    assert marks.grades.set_index("submission").loc["opening_book_py", "grade"] < 75


@pytest.mark.parametrize("name", FILES)
def test_in_a_study(name):
    with warnings.catch_warnings(action="error"):
        study = nt.study(FOLDER / name, n_games=N_GAMES, seed=1)

    assert_right(name, study.audits[0].summary.iloc[1])
    assert (TABLE[name].reason or "").lower() in " ".join(study.findings).lower()


def test_the_books_one_lost_game_is_counted():
    book = FOLDER / "opening_book.py"

    rates, summary = nt.evaluate(book, seat="O"), nt.audit(book, seat="O").summary

    assert rates["loss"][0] == pytest.approx(1 / 9 * 1 / 7 * 1 / 5 * 1 / 3)  # X's four moves
    assert summary["worst_loss"][0] == 1
    with pytest.raises(nt.NoughtsError, match="depends on the order of the moves"):
        nt.best_reply(book)


def test_a_generator_that_is_made_late_is_seen_in_both_seats():
    assert nt.evaluate(FOLDER / "late_generator.py", seed=1)["method"].tolist() == ["sampled"] * 2


def test_a_counter_keeps_its_best_reply():
    reply = nt.best_reply(FOLDER / "node_counter.py")

    with pytest.warns(UserWarning, match="the same few games"):
        rates = nt.evaluate(reply, FOLDER / "node_counter.py")

    assert rates["draw"].tolist() == [1, 1]


@pytest.mark.parametrize("door", ["python", "command", "marking", "study"])
def test_a_slow_agent_that_keeps_state_has_no_answer_reused(door, command, tmp_path):
    options = {"n_games": 4, "seed": 1}
    reason = "it changes `heights` between calls"
    if door == "marking":
        reason = "the board is too large for a proof"  # so marking seeks none
        seats = nt.check(HEIGHTS, convention="connectx", **options).seats
        assert seats["failed_boards"].tolist() == [0, 0]
    elif door == "command":
        flags = "--n-games", 4, "--format", "csv"
        printed = command("audit", f"{HEIGHTS}:convention=connectx", *flags).stdout
        seats = pd.read_csv(io.StringIO(printed))
    else:
        agent = nt.agent(HEIGHTS, convention="connectx")
        check = (
            nt.study(agent, **options).audits[0] if door == "study" else nt.audit(agent, **options)
        )
        seats = check.summary

    assert seats["method"].tolist() == ["sampled", "sampled"]
    assert seats["reason"].str.startswith(reason).all()
