#' A board on which a reader plays the agents
#'
#' `nt_playable()` makes an htmlwidget that needs no network and no running R. It shows in the
#' viewer, in R Markdown and Quarto documents, several to a page, and in Shiny. Print formats get a
#' picture of how each agent opens. It needs the package htmlwidgets.
#'
#' In Shiny, a board with the id `"game"` sets `input$game_state` to a list of `agent`, `seat` (the
#' reader's), `moves` (such as `"b2 a1"`) and `winner` (1, 2, 0 for a draw, or `NULL` during play).
#'
#' @param agents An agent, a list or character vector of them, or the result of [nt_study()].
#' @param game The board, if the agents do not tell. They may reach at most 200,000 positions.
#' @param seed Fixes the tables of agents that are not exact.
#' @param ... Not used.
#' @param id The output's id.
#' @param expr An expression that calls `nt_playable()`.
#' @param env,quoted As in `htmlwidgets::shinyRenderWidget()`.
#' @returns `nt_playable()` returns an htmlwidget. The other two return its Shiny bindings.
#' @examplesIf nt_available() && requireNamespace("htmlwidgets", quietly = TRUE)
#' board <- nt_playable(c("one_step", "perfect"))
#' @export
nt_playable <- function(agents, ..., game = NULL, seed = NULL) {
  rlang::check_dots_empty()
  rlang::check_installed("htmlwidgets", "to make a playable board.")
  if (!inherits(agents, "nt_study")) agents <- as_agents(agents, substitute(agents))
  board <- engine("playable_for_r", agents, game = game, seed = as_seed(seed))
  script <- htmltools::htmlDependency(
    "noughts-board", utils::packageVersion("noughts"),
    src = dirname(board$script), script = basename(board$script), all_files = FALSE
  )
  sizing <- htmlwidgets::sizingPolicy(
    defaultWidth = "100%", defaultHeight = "auto", viewer.fill = FALSE, knitr.figure = FALSE
  )
  widget <- htmlwidgets::createWidget(
    "nt_playable", list(tables = board$tables),
    width = "100%", height = "auto", sizingPolicy = sizing, package = "noughts",
    dependencies = list(script)
  )
  structure(widget, nt_picture = board$picture)
}

#' @rdname nt_playable
#' @export
nt_playable_output <- function(id) {
  rlang::check_installed("htmlwidgets", "to make a playable board.")
  htmlwidgets::shinyWidgetOutput(id, "nt_playable", "100%", "auto", "noughts", fill = FALSE)
}

#' @rdname nt_playable
#' @export
nt_render_playable <- function(expr, env = parent.frame(), quoted = FALSE) {
  if (!quoted) expr <- substitute(expr)
  htmlwidgets::shinyRenderWidget(expr, nt_playable_output, env, quoted = TRUE)
}

#' @exportS3Method knitr::knit_print
knit_print.nt_playable <- function(x, ...) {
  if (knitr::is_html_output(excludes = c("markdown", "epub", "gfm"))) {
    return(NextMethod())
  }
  knitr::knit_print(nt_show(draw_figure(attr(x, "nt_picture"))), ...)
}
