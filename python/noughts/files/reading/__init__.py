"""Reading the games and positions that people bring, in whatever form they saved them."""
