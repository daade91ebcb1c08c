skip_without_engine()
skip_if_not_installed("dplyr")
skip_if_not_installed("tidyr")

wide <- nt_simulate(40, game = nt_game(4, 4, 3), seed = 1)
misere <- nt_simulate(40, game = nt_game(misere = TRUE), seed = 1)

verbs <- list(
  ungrouped = \(x) dplyr::ungroup(dplyr::group_by(x, winner)),
  grouped = \(x) dplyr::group_by(x, winner),
  filtered = \(x) dplyr::filter(dplyr::group_by(x, winner), dplyr::n() > 0),
  mutated = \(x) dplyr::ungroup(dplyr::mutate(dplyr::group_by(x, winner), n = dplyr::n())),
  arranged = \(x) dplyr::arrange(dplyr::group_by(x, winner), game),
  selected = \(x) dplyr::select(dplyr::group_by(x, winner), dplyr::everything()),
  renamed = \(x) dplyr::rename(dplyr::group_by(dplyr::mutate(x, a = 1), winner), b = "a"),
  by_row = \(x) dplyr::ungroup(dplyr::mutate(dplyr::rowwise(x), n = nchar(moves))),
  distinct = \(x) dplyr::distinct(dplyr::group_by(x, winner)),
  counted = \(x) dplyr::add_count(x, winner),
  joined = \(x) dplyr::left_join(dplyr::group_by(x, winner), data.frame(winner = 0:2), "winner"),
  bound = \(x) dplyr::bind_rows(x[1:9, ], dplyr::group_by(x[-(1:9), ], winner)),
  split = \(x) dplyr::bind_rows(dplyr::group_split(x, winner)),
  modified = \(x) dplyr::group_modify(dplyr::group_by(x, winner), \(rows, key) rows),
  complete = \(x) tidyr::drop_na(dplyr::group_by(x, winner)),
  nested = \(x) tidyr::unnest(tidyr::nest(dplyr::group_by(x, winner)), "data"),
  assigned = \(x) `$<-`(dplyr::group_by(x, winner), "note", "a"),
  stacked = \(x) do.call(rbind, split(x, x$winner))
)
plain_verbs <- list(
  tibble = \(x) tibble::as_tibble(dplyr::group_by(x, winner)),
  frame = \(x) as.data.frame(dplyr::group_by(x, winner)),
  merged = \(x) merge(x, data.frame(winner = 0:2)),
  transformed = \(x) transform(x, n = nchar(moves)),
  widened = \(x) cbind(x, n = 1)
)

test_that("games keep their class, their ids and their game through every verb", {
  in_order <- function(positions) positions[order(positions$game, positions$ply), ]
  for (games in list(wide, misere)) {
    expected <- nt_positions(games)
    for (name in names(c(verbs, plain_verbs))) {
      table <- c(verbs, plain_verbs)[[name]](games)
      expect_identical(inherits(table, "nt_games"), name %in% names(verbs), info = name)
      expect_equal(in_order(nt_positions(table))[names(expected)], expected, info = name)
    }
  }
})

test_that("groups still work, and print", {
  grouped <- dplyr::group_by(wide, winner)
  expect_identical(dplyr::summarise(grouped, n = dplyr::n())$n, as.vector(table(wide$winner)))
  expect_identical(dplyr::group_vars(grouped[1:5, ]), "winner")
  expect_output(print(grouped), "Groups: +winner")
  expect_s3_class(autoplot(verbs$mutated(wide)), "ggplot")
  rates <- dplyr::ungroup(dplyr::group_by(nt_evaluate("corner"), seat))
  expect_s3_class(autoplot(rates), "ggplot")
})

test_that("rows of different games do not pass for the first one's", {
  plain <- nt_simulate(40, seed = 2)
  for (both in list(dplyr::bind_rows(plain, misere), rbind(plain, misere))) {
    later <- dplyr::ungroup(dplyr::slice(dplyr::group_by(both, x), 41:80))
    expect_error(nt_positions(later), "different games", class = "noughts_error")
    expect_equal(nt_positions(later, game = nt_game(misere = TRUE)), nt_positions(misere))
  }
})

test_that("filtered games join back on their own ids", {
  games <- nt_simulate(300, seed = 1)
  drawn <- dplyr::filter(games, winner == 0)
  parts <- nt_split(drawn, seed = 1)
  for (table in list(nt_positions(drawn), nt_review(drawn)$games, rbind(parts$train, parts$test))) {
    expect_setequal(table$game, drawn$game)
  }
})
