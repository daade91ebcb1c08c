"""Exact outcomes, best replies, audits, tournaments and statistics."""
