"""Agents in R's other sessions: workspaces, caches, workers, forks and Python chunks."""

import os
import sys

import pytest

pytestmark = pytest.mark.r

TRAIN = """
library(noughts)
keras <- reticulate::import("keras")
net <- nt_train_evaluator(n_games = 100, epochs = 1, seed = 1)
layers <- keras$Sequential(list(
  keras$Input(list(9L)), keras$layers$Dense(256L), keras$layers$LayerNormalization(),
  keras$layers$Dense(9L)
))
other <- nt_agent(layers, convention = list(symbols = c(1, -1, 0), answer = "scores"))
last_free <- function(board) max(which(board == 0))
agents <- list(net = net, own = nt_agent(last_free), other = other)
rates <- function(agent) nt_evaluate(agent)$win

# Before the parent has tabulated them, so that the forks must run the networks.
forked <- parallel::mclapply(agents, rates, mc.cores = 2)
expected <- lapply(agents, rates)
stopifnot(all.equal(forked, expected))

train <- function(seed) tryCatch(nt_train_evaluator(n_games = 9), noughts_error = conditionMessage)
stopifnot(grepl("forking", parallel::mclapply(1:2, train, mc.cores = 2)))
save(agents, expected, rates, file = "workspace.RData")
"""

RESTORE = """
library(noughts)
load("workspace.RData")
stopifnot(all.equal(rates(agents$net), expected$net))
stopifnot(!"tensorflow" %in% names(reticulate::import("sys")$modules))
stopifnot(all.equal(lapply(agents, rates), expected))

cluster <- parallel::makeCluster(1)
judge <- function(agent) noughts::nt_evaluate(agent)$win
stopifnot(all.equal(parallel::parLapply(cluster, agents[1:2], judge), expected[1:2]))
future::plan(future::cluster, workers = cluster)
there <- future::future(nt_agent(agents$net, name = "back"), seed = TRUE)
stopifnot(all.equal(rates(future::value(there)), expected$net))
parallel::stopCluster(cluster)
"""

DOCUMENT = """
```{r}
bot <- function(board) if (board[5] == 0) 5 else which(board == 0)
```
```{python}
import noughts as nt
first = nt.evaluate(r.bot)  # before the R package is loaded
def own(board):
    return list(board).index(0)
made = nt.agent(own)
```
```{r}
library(noughts)
```
```{r, cache=TRUE}
cat("trained\\n", file = "log.txt", append = TRUE)
learner <- nt_train_q(episodes = 300, seed = 1)
```
```{r}
fit <- glm(winner == 1 ~ factor(X5), binomial, nt_positions(nt_simulate(200, seed = 1)))
agents <- list(nt_agent(fit), learner, bot)
games <- nt_simulate(3, game = nt_game(4, 4, 3, gravity = TRUE), seed = 1)
```
```{python}
import pytest
wins = [float(nt.evaluate(one)["win"][0]) for one in r.agents]
name, win = first["agent"][0], float(first["win"][0])
assert nt.read_games(r.games).game == nt.Game(4, 4, 3, gravity=True)
with pytest.raises(nt.NoughtsError, match="nt_agent"):
    nt.evaluate(r.fit)
```
```{r}
py <- reticulate::py
as_x <- function(agent) nt_evaluate(agent)$win[[1]]
stopifnot(all.equal(unlist(py$wins), vapply(agents, as_x, 0)))
stopifnot(py$name == "bot", all.equal(py$win, 97 / 140))
stopifnot(as_x(py$own) == 0.78125, as_x(py$made) == 0.78125)
cat(as_x(learner), "\\n", file = "log.txt", append = TRUE)
```
"""


@pytest.fixture
def r(run, tmp_path):
    def r(code):
        (tmp_path / "script.R").write_text(code)
        environment = os.environ | {"RETICULATE_PYTHON": sys.executable}
        return run("Rscript", "script.R", cwd=tmp_path, env=environment)

    return r


@pytest.mark.posix
def test_networks_play_in_forks_workers_and_a_restored_workspace(r):
    r(TRAIN)
    r(RESTORE)


def test_agents_cross_between_chunks_and_come_out_of_the_cache(r, tmp_path):
    (tmp_path / "mixed.Rmd").write_text(DOCUMENT)

    for _ in range(2):
        r('knitr::opts_chunk$set(error = FALSE); knitr::knit("mixed.Rmd")')

    trained, fresh, cached = (tmp_path / "log.txt").read_text().splitlines()
    assert (trained, cached) == ("trained", fresh)
