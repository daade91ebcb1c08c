"""Reading users' files; saving and loading."""
