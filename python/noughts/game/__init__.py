"""Rules, notation, symmetry, the graph of positions and the solver."""
