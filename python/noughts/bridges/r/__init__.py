"""One protocol between R and the engine, whichever of the two is the host."""
