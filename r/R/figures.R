#' Draw a result with ggplot2
#'
#' `autoplot()` and `nt_plot()` draw the same figures as plotnine does in Python.
#'
#' | Result | Kinds, the default first |
#' |---|---|
#' | [nt_evaluate()] | `"win_rates"`, `"noise"` |
#' | [nt_simulate()] | `"lengths"`, `"openings"`, `"replay"` |
#' | [nt_train_evaluator()] | `"training"`, `"calibration"`, `"openings"` |
#' | [nt_audit()] | `"mistakes"`, `"losing_line"` |
#' | [nt_quiz()] | `"stages"`, `"mistakes"` |
#' | [nt_tournament()] | `"standings"`, `"head_to_head"`, `"ratings"` |
#' | [nt_compare()] | `"difference"` |
#' | [nt_sweep()] | `"seeds"`, or the name of a setting that varies |
#' | An agent | `"learning_curve"` if it has one, `"openings"`, `"mistake_rate"`, `"policy"` |
#' | A board, or up to 12 | `"position"`, `"values"` |
#' | [nt_study()] | `"win_rates"`, `"lengths"`, `"replay"`, and others above that it has |
#'
#' @param result,object A result of one of the `nt_` functions, an agent, or a board.
#' @param kind Which figure to draw.
#' @param ... For `autoplot()`, passed on to `nt_plot()`. Otherwise not used.
#' @param board The position on which to draw an agent's `"policy"`, beside the true values.
#' @param game The rules, for a position or for an agent that plays on any board.
#' @param seed Repeats the answers of an agent that is not exact. By default it follows from
#'   `set.seed()`, but a figure never advances R's generator.
#' @returns A ggplot, with a description that [ggplot2::get_alt_text()] gives.
#' @examplesIf nt_available()
#' autoplot(nt_evaluate("one_step"))
#' nt_plot("one_step", kind = "mistake_rate")
#' nt_plot("one_step", board = "XO./.X./...")
#' @export
nt_plot <- function(result, kind = NULL, ..., board = NULL, game = NULL, seed = NULL) {
  rlang::check_dots_empty()
  if (is.function(result)) result <- as_agent(result, substitute(result))
  seed <- if (is.null(seed)) undrawn_seed() else as_seed(seed)
  draw_figure(engine("figure", result, kind = kind, board = board, game = game, seed = seed))
}

# A seed that follows from the generator's state, and leaves it as it is.
undrawn_seed <- function() {
  state <- get0(".Random.seed", globalenv(), inherits = FALSE)
  if (!is.null(state)) strtoi(substr(rlang::hash(state), 1, 7), 16L)
}

# ggplot2's own generic. Importing it would load ggplot2 in every session, even one with no figure.
#' @name autoplot
#' @rdname nt_plot
#' @export
delayedAssign("autoplot", ggplot2::autoplot)

#' @rdname nt_plot
#' @exportS3Method ggplot2::autoplot
autoplot.nt_result <- function(object, ...) nt_plot(object, ...) # nolint: object_name_linter.

# The engine describes a figure as a table and a list of calls to ggplot2's functions.
draw_figure <- function(figure) {
  plot <- Reduce(`+`, lapply(figure$parts, build_part), ggplot2::ggplot(figure$data))
  # ggplot2 leaves no room for an axis's last label, which is centred on the panel's edge.
  plot <- plot + ggplot2::theme(plot.margin = ggplot2::margin(5.5, 13, 5.5, 5.5))
  # A board may be narrower than its title, which ggplot2 would clip.
  plot <- plot + ggplot2::theme(strip.clip = "off", plot.title.position = "plot")
  plot <- plot + ggplot2::labs(alt = figure$alt)
  plot$nt_size <- unlist(figure$size)
  plot
}

build_part <- function(part) {
  if (!inherits(part, "nt_call")) {
    return(if (rlang::is_bare_list(part)) unlist(part) else part)
  }
  arguments <- lapply(part$arguments, build_part)
  if (part$name == "aes") {
    return(ggplot2::aes(!!!rlang::syms(arguments)))
  }
  if (part$name == "facet_grid") {
    arguments <- lapply(arguments, function(column) ggplot2::vars(!!rlang::sym(column)))
  }
  make <- getExportedValue("ggplot2", part$name)
  do.call(make, in_ggplot2_terms(part$name, arguments, names(formals(make))))
}

# The few places where plotnine and ggplot2 spell an argument differently.
in_ggplot2_terms <- function(name, arguments, known) {
  spelled <- rlang::names2(arguments)
  spelled <- ifelse(spelled %in% known, spelled, gsub("_", ".", spelled))
  spelled[spelled == "ha"] <- "hjust"
  spelled[spelled == "va"] <- "vjust"
  if (!name %in% c("geom_point", "geom_jitter", "geom_text", "geom_label", "element_text")) {
    spelled[spelled == "size"] <- "linewidth"
  }
  names(arguments) <- spelled
  if (name %in% c("geom_text", "geom_label")) arguments$size.unit <- "pt"
  if (name == "geom_point" && !is.null(arguments$size)) arguments$size <- 0.8 * arguments$size
  if (name == "element_text" && !is.null(arguments$hjust)) {
    arguments$hjust <- c(left = 0, center = 0.5, right = 1)[[arguments$hjust]]
  }
  if (!is.null(arguments$margin)) {
    arguments$margin <- ggplot2::margin(b = as.numeric(arguments$margin[["b"]]))
  }
  if (name == "theme") {
    # plotnine gives spacing as a share of the figure's width.
    spacing <- startsWith(spelled, "panel.spacing")
    arguments[spacing] <- lapply(arguments[spacing], function(x) ggplot2::unit(5.5 * x, "in"))
  }
  if (name == "labs") arguments[vapply(arguments, identical, logical(1), "")] <- list(NULL)
  if (identical(arguments$labels, "percent")) {
    arguments$labels <- function(shares) paste0(signif(100 * shares, 6), "%")
  }
  arguments
}
