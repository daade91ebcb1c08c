"""Encodings, data splits and the learners."""
