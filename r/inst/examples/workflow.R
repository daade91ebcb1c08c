# The evaluator article's workflow on noughts: learn from random games, then play.
library(noughts)
set.seed(1)

# Record 5,001 random games. Each one's first row is blank, so it is dropped.
boards_df <- do.call(rbind, lapply(1:5001, function(i) simulate_game()[-1, ]))
features <- oneHotEncoding(boards_df[, 1:9])

# One call does the splitting, encoding and fitting.
model <- nt_train_evaluator(boards_df)

# What does the network make of each first move?
empty <- rep(0, 9)
opening <- vapply(possible_moves(empty), function(move) {
  evaluate_board_position(make_move(empty, 1, move), boards_df, model)[2]
}, numeric(1))
print_board(make_move(empty, 1, AI_move(empty, player = 1)))

# Play 200 games with each kind of X against a random O.
winners <- data.frame(
  random = replicate(200, game(ai_on = FALSE)),
  aggressive = replicate(200, game(ai_mode = "aggressive")),
  defensive = replicate(200, game(ai_mode = "defensive"))
)
print(colMeans(winners == 1))

# The rates that those games only estimate.
rates <- nt_evaluate(nt_agent(model, style = "aggressive"))
print(rates)
