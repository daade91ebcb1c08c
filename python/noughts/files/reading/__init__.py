"""Reading games and positions as people save them: opening, then layout, then meaning."""
