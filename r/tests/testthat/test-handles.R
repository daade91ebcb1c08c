skip_without_engine()

# A copy by serialization is what saveRDS(), a cache and a worker all make.
copy_of <- function(value) unserialize(serialize(value, NULL))

test_that("every kind of agent survives being serialized, after the original has gone", {
  fit <- glm(winner == 1 ~ factor(X5), binomial, nt_positions(nt_simulate(200, seed = 1)))
  first_gap <- function(grid) which(is.na(grid), arr.ind = TRUE)[1, ]
  reading <- list(symbols = c("X", "O", NA), shape = "grid", answer = "row_col")
  agents <- list(
    nt_agent("one_step", mistake_rate = 0.25, name = "slips"),
    nt_agent(first_gap, convention = reading),
    nt_agent(nt_agent(fit), style = "defensive"),
    nt_agent(nt_agent("defensive")$evaluator, depth = 2),
    nt_agent("aggressive")$evaluator,
    nt_best_reply(first_free),
    nt_tabulate(first_free),
    nt_train_q(episodes = 500, seed = 1)
  )
  expected <- lapply(agents, nt_evaluate)
  bytes <- serialize(agents, NULL)
  rm(agents)
  gc()
  copies <- unserialize(bytes)
  expect_identical(lapply(copies, nt_evaluate), expected)
  expect_identical(lapply(copy_of(copies), nt_evaluate), expected)
})

test_that("a restored agent plays as its file was, though the file has changed or gone", {
  path <- withr::local_tempfile(fileext = ".py")
  writeLines("def pick(board): return list(board).index(0)", path)
  bot <- nt_agent(paste0(path, ":entry=pick"))
  expected <- nt_evaluate(bot)
  expect_identical(nt_evaluate(copy_of(bot)), expected)
  writeLines("def pick(board): return 4", path)
  expect_identical(nt_evaluate(copy_of(bot)), expected)
  unlink(path)
  expect_identical(nt_evaluate(copy_of(bot)), expected)
})

test_that("a copy that holds a Python function says what to do", {
  bot <- nt_agent(reticulate::py_eval("lambda board: list(board).index(0)"))
  expect_equal(nt_evaluate(bot)$win[[1]], 0.78125)
  expect_error(nt_evaluate(copy_of(bot)), "nt_tabulate", class = "noughts_error")
})

test_that("agents made in forks come back as themselves", {
  skip_on_os("windows")
  names <- c("corner", "perfect")
  made <- parallel::mclapply(names, nt_agent, mc.cores = 2)
  others <- lapply(c("random", "centre"), nt_agent) # these take the ids that the forks gave
  expect_identical(lapply(made, nt_evaluate), lapply(names, nt_evaluate))
  expect_length(others, 2)
})

test_that("a function or model is named after what the caller wrote", {
  name_of <- function(rates) rates$agent[[1]]
  bots <- list(ann = first_free, function(board) max(which(board == 0)))
  nth <- function(n) function(board) which(board == 0)[[n]]
  expect_identical(nt_agent(bots$ann)$name, "ann")
  expect_identical(nt_agent(nth(1))$name, "nth(1)")
  expect_identical(nt_agent(\(b) which(b == 0))$name, "which(b == 0)")
  expect_identical(
    vapply(lapply(bots, nt_evaluate), name_of, "", USE.NAMES = FALSE),
    c("ann", "max(which(board == 0))")
  )
  expect_setequal(nt_tournament(bots)$standings$agent, c("ann", "max(which(board == 0))"))

  skip_if_not_installed("parsnip")
  positions <- transform(nt_positions(nt_simulate(200, seed = 1)), won = factor(winner == 1))
  fits <- list(parsnip::fit(parsnip::logistic_reg(), won ~ factor(X5), positions))
  expect_identical(nt_agent(fits[[1]])$name, "glm")
})

test_that("sample() on one number gets its hint, and other illegal moves do not", {
  careless <- function(board) sample(which(board == 0), 1)
  expect_error(nt_evaluate(careless), "single number.*sample.int", class = "noughts_error")
  expect_warning(nt_evaluate(nt_agent(careless, on_error = "forfeit")), "single number")
  blind <- expect_error(nt_evaluate(function(board) sample(9, 1)), "already taken")
  expect_no_match(conditionMessage(blind), "single number")
  careful <- function(board) {
    count <- sum(board == 0)
    which(board == 0)[sample(count, 1)]
  }
  expect_equal(expect_silent(nt_evaluate(careful))$win[[1]], 737 / 1260)
  expect_identical(environment(base::sample), .BaseNamespaceEnv)
})
