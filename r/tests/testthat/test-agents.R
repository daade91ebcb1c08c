skip_without_engine()

test_that("a function is an exact agent, named after its variable", {
  rates <- nt_evaluate(first_free)
  expect_s3_class(rates, "tbl_df")
  expect_identical(rates$agent, c("first_free", "first_free"))
  expect_identical(rates$method, c("exact", "exact"))
  expect_equal(rates$win[[1]], 25 / 32)
})

test_that("several cells, a mask and probabilities all mean random play", {
  forms <- list(
    function(board) which(board == 0),
    function(board) matrix(board == 0, 3, byrow = TRUE),
    function(board, player) (board == 0) / sum(board == 0)
  )
  for (form in forms) expect_equal(nt_evaluate(form)$win, c(737 / 1260, 121 / 420))
})

test_that("a bad answer names the board", {
  expect_error(nt_evaluate(function(board) NA), "returned NA on .../.../...", fixed = TRUE)
  expect_error(nt_evaluate(function(board) NULL), "returned NULL on .../.../...", fixed = TRUE)
  expect_error(nt_evaluate(function(board) 0), "returned 0 on .../.../... In R, cells are 1 to 9")
  expect_error(nt_evaluate(function(board) 5), "on [XO./]{11}[.]? X has already taken b2")
  expect_error(nt_evaluate(function(board) stop("{oops}")), ".../... with {oops}", fixed = TRUE)
})

test_that("a function that reseeds is sampled, and affects nobody else", {
  cheat <- function(board) {
    set.seed(42)
    first_free(board)
  }
  withr::local_seed(1)
  before <- .Random.seed
  rates <- nt_evaluate(cheat, function(board) random_move(board), n_games = 200, seed = 1)
  expect_identical(.Random.seed, before)
  expect_lt(abs(rates$win[[1]] - 25 / 32), 0.1)
  expect_identical(nt_audit(cheat, n_games = 20, seed = 1)$summary$method, rep("sampled", 2))
})

test_that("a glm plays through the chooser, and O minimises its output", {
  positions <- nt_positions(nt_simulate(2000, seed = 1))
  fit <- glm(winner == 1 ~ factor(X5), binomial, positions)
  expect_equal(unname(nt_policy(fit, c(".../.../...", "X../.../..."))[, "b2"]), c(1, 1))
  expect_equal(nt_evaluate(fit)$win, nt_evaluate("centre")$win)

  positions$X5 <- factor(positions$X5)
  expect_equal(nt_evaluate(lm(winner == 1 ~ X5, positions))$win, nt_evaluate("centre")$win)
  expect_error(nt_evaluate(globalenv()), "predict", class = "noughts_error")
})

test_that("a tournament takes names from a list, its variables or the agents", {
  league <- nt_tournament(list(first_free, dice = "random", "perfect"))
  expect_identical(league$standings$agent, c("perfect", "first_free", "dice"))
  expect_output(print(league), "standings")
})

test_that("agents and results are saved and loaded", {
  path <- withr::local_tempfile(fileext = ".noughts")
  expect_equal(nt_evaluate(nt_load(nt_save(nt_best_reply("random"), path)))$win[[1]], 191 / 192)
  check <- nt_audit("combined")
  expect_equal(nt_load(nt_save(check, path)), check)
})

test_that("comparisons, splits and sweeps come back as tibbles", {
  expect_equal(nt_compare("one_step", "random", measure = "win")$other_value[[1]], 737 / 1260)
  expect_identical(nt_games_needed(0.85, 0.9)$games, 686)
  parts <- nt_split(nt_simulate(50, seed = 1), by = "game", seed = 1)
  expect_length(unique(parts$test$game), 10)
  expect_length(intersect(parts$train$game, parts$test$game), 0)
  expect_identical(nt_sweep("q", seeds = 3)$seed, c(3L, 3L))
  expect_identical(nrow(nt_positions(nt_game())), 5478L)
  parts <- nt_setup()
  expect_identical(parts$part[parts$needed_for == "everything" & !parts$found], character())
})
