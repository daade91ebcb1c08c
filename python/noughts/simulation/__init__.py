"""Playing games, and the record of them."""
