# Any R model with a predict() method, as an evaluator of boards.

can_predict <- function(model) {
  has_method <- function(class) !is.null(utils::getS3method("predict", class, optional = TRUE))
  isS4(model) || any(vapply(class(model), has_method, logical(1)))
}

# Gives P(X wins) for each row of `positions`, or a matrix of draw, X and O.
predict_outcomes <- function(model, positions) {
  positions <- as.data.frame(positions)
  levels <- if (is.list(model)) model[["xlevels"]] %||% attr(model, "xlevels")
  for (name in intersect(names(levels), names(positions))) {
    positions[[name]] <- factor(positions[[name]], levels[[name]])
  }
  # Each package has its own word for probabilities. A plain regression needs none.
  types <- if (inherits(model, "glm")) list("response") else list("prob", "probs", "raw", NULL)
  for (type in types) {
    arguments <- c(list(model, positions), type = type)
    outputs <- tryCatch(do.call(stats::predict, arguments), error = identity)
    if (is.data.frame(outputs)) outputs <- as.matrix(outputs)
    if (is.numeric(outputs)) {
      return(in_outcome_order(outputs))
    }
  }
  if (inherits(outputs, "error")) stop(outputs)
  stop("its predict() method gives no probabilities.")
}

# Classifiers sort their classes by name, and leave out any that they never saw.
in_outcome_order <- function(outputs) {
  if (NCOL(outputs) == 1) {
    return(as.vector(outputs))
  }
  classes <- tolower(sub("^\\.pred_", "", colnames(outputs)))
  if (setequal(classes, c("false", "true")) || setequal(classes, c("0", "1"))) {
    return(as.vector(outputs[, classes %in% c("true", "1")]))
  }
  if (!length(classes)) {
    return(unname(outputs))
  }
  places <- c("0" = 1, "1" = 2, "2" = 3, draw = 1, x = 2, o = 3)[classes]
  if (anyNA(places)) stop("its classes must be 0, 1 and 2, or draw, X and O.")
  ordered <- matrix(0, nrow(outputs), 3)
  ordered[, places] <- outputs
  ordered
}
