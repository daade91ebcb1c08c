skip_without_engine()

test_that("every figure builds in ggplot2 without a warning", {
  net <- nt_agent("aggressive")$evaluator
  figures <- list(
    list(nt_evaluate("one_step", n_games = 50, seed = 1), c("win_rates", "noise")),
    list(nt_simulate(100, seed = 1), c("lengths", "openings", "replay")),
    list(net, c("training", "calibration", "openings")),
    list(nt_audit("combined"), c("mistakes", "losing_line")),
    list(nt_tournament(c("random", "corner"), n_games = 20), c("standings", "head_to_head")),
    list(nt_compare("corner", "centre", n_games = 50), "difference"),
    list(nt_sweep("q", seeds = 1), "seeds"),
    list(nt_agent("corner"), c("openings", "mistake_rate")),
    list(nt_agent("aggressive"), "policy"),
    list("XO./.X./...", c("position", "values")),
    list(nt_study("aggressive", n_games = 30, seed = 1), c("lengths", "training", "calibration"))
  )
  withr::local_pdf(NULL)
  for (figure in figures) {
    for (kind in figure[[2]]) expect_no_warning(ggplot2::ggplotGrob(nt_plot(figure[[1]], kind)))
  }
})

test_that("a figure holds the result's numbers", {
  rates <- nt_evaluate("one_step")
  bars <- autoplot(rates)$data
  expect_equal(bars$share[bars$outcome == "loss"], rates$loss)
})

test_that("a policy is drawn on a board given as text or as a matrix", {
  board <- matrix(c(1, 1, 0, 0, 2, 0, 0, 0, 0), 3, byrow = TRUE)
  cells <- nt_plot("one_step", board = board)$data
  expect_equal(cells, nt_plot("one_step", "policy", board = "XX./.O./...")$data)
  expect_equal(cells$label[cells$column == "c" & cells$row == "1"], c("100%", "draw"))
})

test_that("a study of an R function is saved, and shown with its names as text", {
  study <- nt_study(list(`*a*` = function(board) which(board == 0)[1], "perfect"), seed = 1)
  file <- withr::local_tempfile(fileext = ".noughts")
  nt_save(study, file)
  expect_equal(nt_load(file)$rates$win, study$rates$win)
  expect_equal(study$rates$win[[1]], 25 / 32)
  expect_output(print(study), "can be beaten")
  expect_match(nt_show(nt_load(file), "rates"), "| &#42;a&#42; | X | 78.1% |", fixed = TRUE)
  expect_error(nt_show(study, "rate"), "Did you mean 'rates'", class = "noughts_error")
})

test_that("a playable board is an htmlwidget that carries the engine's script", {
  skip_if_not_installed("htmlwidgets")
  widget <- nt_playable("one_step")
  script <- widget$dependencies[[1]]
  expect_s3_class(widget, "htmlwidget")
  expect_true(file.exists(file.path(script$src$file, script$script)))
  expect_error(nt_playable("random", game = nt_game(5, 5, 4)), "up to 16 cells")
})
