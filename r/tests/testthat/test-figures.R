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
    list(nt_agent("corner"), c("openings", "mistake_rate"))
  )
  withr::local_pdf(NULL)
  for (figure in figures) {
    for (kind in figure[[2]]) expect_no_warning(ggplot2::ggplotGrob(autoplot(figure[[1]], kind)))
  }
})

test_that("a figure holds the result's numbers", {
  rates <- nt_evaluate("one_step")
  bars <- autoplot(rates)$data
  expect_equal(bars$share[bars$outcome == "loss"], rates$loss)
})
