"""Stage 2: finding the header, and the columns that hold boards or moves."""
