"""Errors, argument checks, seeds, progress and workers: what every layer needs."""
