"""Stage 3: what the symbols mean, settled by the rules of the game."""
