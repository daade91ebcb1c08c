"""Stage 1: from a file or a data frame to rows of cells."""
