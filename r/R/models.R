# Other packages' models as evaluators of boards: what each was fitted on, and how it predicts.

# Gives NULL for what is no model. Otherwise `data` has the columns, and the game, of the table that
# it was fitted on, where that can be told, and `variables` names its predictors.
describe_model <- function(model) {
  has_method <- function(class) !is.null(utils::getS3method("predict", class, optional = TRUE))
  for (package in model_packages[intersect(class(model), names(model_packages))]) {
    loadNamespace(package) # a model may have been read from a file
  }
  if (!isS4(model) && !any(vapply(class(model), has_method, logical(1)))) {
    return(NULL)
  }
  list(data = training_table(model), variables = as.list(model_variables(model)))
}

model_packages <- c(
  ranger = "ranger", glmnet = "glmnet", cv.glmnet = "glmnet", xgb.Booster = "xgboost",
  model_fit = "parsnip", workflow = "workflows"
)

part <- function(model, ...) {
  for (name in c(...)) model <- if (is.list(model) && name %in% names(model)) model[[name]]
  model
}

model_terms <- function(model) part(model, "terms") %||% part(model, "preproc", "terms")

training_table <- function(model) {
  data <- part(model, "data")
  name <- if (is.call(part(model, "call"))) model$call$data
  if (!is.data.frame(data) && is.symbol(name) && !is.null(model_terms(model))) {
    data <- get0(as.character(name), environment(model_terms(model)))
    # The variable may have been given to another table since.
    if (!identical(NROW(data), NROW(part(model, "fitted.values")))) data <- NULL
  }
  if (is.data.frame(data)) {
    columns <- rlang::rep_named(names(data), list(numeric()))
    structure(list2DF(columns), nt_game = attr(data, "nt_game"))
  }
}

model_variables <- function(model) {
  if (inherits(model, "workflow")) {
    return(names(workflow_columns(model)))
  }
  if (inherits(model, c("glmnet", "cv.glmnet"))) {
    beta <- (part(model, "glmnet.fit") %||% model)$beta
    return(rownames(if (is.list(beta)) beta[[1]] else beta))
  }
  if (inherits(model, "xgb.Booster")) {
    return(stats::variable.names(model))
  }
  part(model, "forest", "independent.variable.names") %||% part(model, "preproc", "x_names") %||%
    if (!is.null(model_terms(model))) all.vars(stats::delete.response(model_terms(model)))
}

workflow_columns <- function(model) part(model, "pre", "mold", "blueprint", "ptypes", "predictors")

# Gives `outputs`, a matrix with a row for each position, and their `classes` if the model tells.
predict_outcomes <- function(model, positions, encode, predict) {
  positions <- as.data.frame(positions)
  newdata <- if (is.null(encode)) positions else encoded(positions, encode)
  outputs <- with_borrowed_generator(0, if (is.null(predict)) {
    model_outputs(model, newdata, own_features = !is.null(encode))
  } else {
    predict(model, newdata)
  })
  if (is.data.frame(outputs)) outputs <- as.matrix(outputs)
  if (!is.numeric(outputs) || NROW(outputs) != nrow(positions)) {
    stop("it does not give a row of numbers for each position.")
  }
  outputs <- matrix(outputs, nrow(positions), dimnames = list(NULL, colnames(outputs)))
  named_outcomes(outputs, if (is.null(predict)) model_response(model))
}

# A user's `encode` takes the table of positions or, if it cannot, one board at a time.
encoded <- function(positions, encode) {
  whole <- tryCatch(encode(positions), error = identity)
  if (!is.null(dim(whole)) && nrow(whole) == nrow(positions)) {
    return(whole)
  }
  boards <- asplit(as.matrix(positions[grepl("^X[0-9]+$", names(positions))]), 1)
  rows <- tryCatch(lapply(boards, function(board) encode(as.vector(board))), error = identity)
  if (inherits(rows, "error")) stop(if (inherits(whole, "error")) whole else rows)
  do.call(rbind, rows)
}

model_outputs <- function(model, newdata, own_features) {
  if (inherits(model, c("glmnet", "cv.glmnet", "xgb.Booster"))) {
    features <- if (own_features) newdata else feature_matrix(model, newdata)
    return(matrix_outputs(model, as.matrix(features)))
  }
  newdata <- with_levels(as.data.frame(newdata), model_levels(model))
  if (inherits(model, "ranger")) {
    return(forest_outputs(model, newdata))
  }
  if (inherits(model, "glm")) {
    return(glm_outputs(model, stats::predict(model, newdata, type = "response")))
  }
  # Each package has its own word for probabilities. A plain regression needs none.
  tidy <- inherits(model, c("model_fit", "workflow"))
  for (type in if (tidy) list("prob", "numeric") else list("prob", "probs", "raw", NULL)) {
    arguments <- c(list(model, newdata), type = type)
    outputs <- tryCatch(do.call(stats::predict, arguments), error = identity)
    if (is.data.frame(outputs) || is.numeric(outputs)) {
      return(two_classes(outputs, part(model, "lev")))
    }
  }
  stop(if (inherits(outputs, "error")) outputs else "its predict() method gives no probabilities.")
}

model_levels <- function(model) {
  if (inherits(model, "workflow")) {
    return(lapply(workflow_columns(model), levels))
  }
  part(model, "xlevels") %||% attr(model, "xlevels") %||% part(model, "preproc", "xlevels") %||%
    part(model, "forest", "covariate.levels") %||% part(model, "fit", "xlevels") %||%
    part(model, "fit", "forest", "covariate.levels")
}

with_levels <- function(table, levels) {
  for (name in intersect(names(Filter(length, levels)), names(table))) {
    unseen <- setdiff(as.character(table[[name]]), levels[[name]])
    if (length(unseen)) {
      stop(
        "its column ", name, " has the levels ", toString(levels[[name]]), ", and not ",
        unseen[[1]], ". Give the convention's symbols, or fit it on more games."
      )
    }
    table[[name]] <- factor(table[[name]], levels[[name]])
  }
  table
}

# The columns that the model names: our own, or those that model.matrix() makes of factors.
feature_matrix <- function(model, positions) {
  wanted <- model_variables(model)
  if (is.null(wanted) || all(wanted == paste0("V", seq_along(wanted)))) {
    stop("it was fitted on a matrix with no column names. Name them, or give an encode function.")
  }
  if (all(wanted %in% names(positions))) {
    return(positions[wanted])
  }
  pattern <- "^(factor\\()?(X[0-9]+)\\)?(_X?)?([012])$"
  dummies <- grepl(pattern, wanted) & sub(pattern, "\\2", wanted) %in% names(positions)
  plain <- wanted %in% c(names(positions), "(Intercept)")
  if (!all(dummies | plain)) {
    stop("it needs ", wanted[!dummies & !plain][[1]], ". Pass game=, or give an encode function.")
  }
  positions[["(Intercept)"]] <- 1
  columns <- Map(function(name, plain) {
    if (plain) {
      return(positions[[name]])
    }
    as.numeric(positions[[sub(pattern, "\\2", name)]] == sub(pattern, "\\4", name))
  }, wanted, plain)
  list2DF(columns)
}

matrix_outputs <- function(model, features) {
  storage.mode(features) <- "double"
  if (inherits(model, "xgb.Booster")) {
    if (identical(xgboost::xgb.config(model)$learner$objective$name, "multi:softmax")) {
      stop("multi:softmax gives no probabilities. Train it with multi:softprob.")
    }
    outputs <- stats::predict(model, features)
    return(two_classes(outputs, attr(model, "metadata")$y_levels))
  }
  # Of a path of penalties the smallest is used, unless cross-validation chose one.
  penalty <- part(model, "lambda.1se") %||% min(model$lambda)
  outputs <- stats::predict(model, features, s = penalty, type = "response")
  if (length(dim(outputs)) == 3) {
    return(outputs[, , 1])
  }
  two_classes(as.vector(outputs), (part(model, "glmnet.fit") %||% model)$classnames)
}

# Without `probability = TRUE`, the trees' votes stand in for probabilities.
forest_outputs <- function(model, newdata) {
  votes <- model$treetype == "Classification"
  outputs <- stats::predict(model, newdata, predict.all = votes, verbose = FALSE)$predictions
  if (!votes) {
    return(outputs)
  }
  codes <- model$forest$class.values
  shares <- vapply(codes, function(code) rowMeans(outputs == code), numeric(nrow(newdata)))
  `colnames<-`(shares, if (is.null(model$forest$levels)) codes else model$forest$levels[codes])
}

# For a factor, glm() gives the chance of any level but the first.
glm_outputs <- function(model, chances) {
  levels <- levels(stats::model.response(stats::model.frame(model)))
  if (length(levels) > 2) {
    stop(
      "its response has the levels ", toString(levels), ", so it gives the chance of anything but ",
      levels[[1]], ". Fit winner == 1, or use nnet::multinom()."
    )
  }
  two_classes(chances, levels)
}

two_classes <- function(outputs, levels) {
  if (NCOL(outputs) != 1 || length(levels) != 2 || is.data.frame(outputs)) {
    return(outputs)
  }
  `colnames<-`(cbind(1 - outputs, outputs), levels)
}
