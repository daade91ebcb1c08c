"""What only R calls. The dispatcher offers it to R beside the public functions."""
