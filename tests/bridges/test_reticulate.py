"""R as the host, beside Python and rpy2. The R package's own tests are in r/tests."""

import os
import re
import sys
import tomllib

import pandas as pd
import pytest

import noughts as nt

pytestmark = pytest.mark.r

SCRIPT = """
library(noughts)
first <- function(board) which(board == 0)[1]
games <- nt_simulate(200, x = first, o = "mcts:iterations=9", seed = 3000000000)
tables <- list(
  games = games,
  positions = nt_positions(games),
  rates = nt_evaluate("one_step", n_games = 50, seed = 2),
  mistakes = nt_audit(first)$mistakes,
  standings = nt_tournament(list("é" = "mcts:iterations=9", first), seed = 4)$standings
)
for (name in names(tables)) {
  exact <- lapply(tables[[name]], function(x) if (is.double(x)) sprintf("%.17g", x) else x)
  write.csv(exact, paste0(name, ".csv"), row.names = FALSE, fileEncoding = "UTF-8")
}
"""


def first(board):
    return list(board).index(0)


@pytest.fixture
def environment(tmp_path):
    return os.environ | {"RETICULATE_PYTHON": sys.executable, "PYTHONPATH": str(tmp_path)}


@pytest.mark.parametrize("pyarrow", [True, False], ids=["with pyarrow", "without pyarrow"])
@pytest.mark.parametrize("host", ["R", "Python"])
def test_one_seed_gives_the_same_tables_everywhere(host, pyarrow, run, environment, tmp_path):
    (tmp_path / "script.R").write_text(SCRIPT, encoding="utf-8")
    if not pyarrow:
        (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['pyarrow'] = None")
    in_python = (sys.executable, "-c", "import noughts; noughts.run_r('script.R')")
    run(*(("Rscript", "script.R") if host == "R" else in_python), cwd=tmp_path, env=environment)

    games = nt.simulate(200, x=first, o="mcts:iterations=9", seed=3_000_000_000)
    expected = {
        "games": games.to_frame(),
        "positions": games.positions(),
        "rates": nt.evaluate("one_step", n_games=50, seed=2),
        "mistakes": nt.audit(first).mistakes,
        "standings": nt.tournament({"é": "mcts:iterations=9", "first": first}, seed=4).standings,
    }
    for name, table in expected.items():
        written = pd.read_csv(tmp_path / f"{name}.csv", dtype=table.dtypes.to_dict())
        pd.testing.assert_frame_equal(table, written, check_exact=True)


def test_python_starts_late_and_loads_only_what_it_needs(run, environment):
    code = """
    library(noughts)
    cat(reticulate::py_available(), "")
    games <- nt_simulate(300, x = "mcts:iterations=5", n_jobs = 2)
    cat(c("tensorflow", "rpy2") %in% names(reticulate::import("sys")$modules))
    """

    assert run("Rscript", "-e", code, env=environment).stdout == "FALSE FALSE FALSE"


def test_a_table_is_a_tibble_at_once_and_ggplot2_waits_for_a_figure(run, environment):
    code = """
    library(noughts)
    rates <- nt_evaluate("random")
    stopifnot(inherits(rates[, "win"], "tbl_df"), !isNamespaceLoaded("ggplot2"))
    stopifnot(inherits(autoplot(rates), "ggplot"), identical(autoplot, ggplot2::autoplot))
    library(ggplot2)
    stopifnot(inherits(autoplot(nt_board("X../.../...")), "ggplot"))
    """

    assert "masked" not in run("Rscript", "-e", code, env=environment).stderr


def test_a_keras_model_built_in_r_is_the_model(run, environment):
    code = """
    library(keras)
    library(noughts)
    model <- keras_model_sequential()
    model$add(layer_input(shape = 18))
    model$add(layer_dense(units = 3, activation = "softmax"))
    board <- c(1, 2, rep(0, 7))
    direct <- model$predict_on_batch(nt_encode(board))
    cat(isTRUE(all.equal(evaluate_board_position(board, NULL, model), c(direct))), "")
    cat(AI_move(board, 1) == which.max(nt_policy(nt_agent(model, style = "aggressive"), board)))
    """

    assert run("Rscript", "-e", code, env=environment).stdout == "TRUE TRUE"


def test_a_missing_python_is_explained(run, environment):
    code = "library(noughts); cat(nt_available(), nt_setup()$advice[1]); nt_simulate(1)"

    done = run("Rscript", "-e", code, env=environment | {"RETICULATE_PYTHON": "/none"}, status=1)

    assert done.stdout.startswith("FALSE Unset RETICULATE_PYTHON")
    assert "nt_setup()" in done.stderr


def test_nt_play_reads_a_game_and_leaves_at_the_end_of_input(run, environment):
    code = 'library(noughts); cat("winner:", nt_play("human"))'

    won = run("Rscript", "-e", code, env=environment, input="a1\na1\na2\nb1\nb2\n3\n").stdout
    left = run("Rscript", "-e", code, env=environment, input="a1\n").stdout

    assert "a1 is taken" in won
    assert won.endswith("X wins.\nwinner: 1")
    assert "unfinished" in left


def test_r_asks_for_the_same_libraries_as_pip(root):
    wanted = tomllib.loads((root / "pyproject.toml").read_text())["project"]["dependencies"]
    asked = re.findall(r'"([\w-]+>=[\d.]+)"', (root / "r/R/python.R").read_text())
    floors = {one.partition(";")[0] for one in wanted if ">=" in one.partition(";")[0]}

    assert set(asked) - {"distributed>=2025.1"} == floors


def test_every_public_function_is_in_r(root):
    exported = set(re.findall(r"export\(nt_(\w+)\)", (root / "r/NAMESPACE").read_text()))
    python_only = {"run_r", "to_openspiel", "to_pettingzoo", "from_pettingzoo"}

    assert {name for name in nt.__all__ if name.islower()} - exported == python_only
