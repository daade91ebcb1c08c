"""Conversion to and from R, OpenSpiel and PettingZoo."""
