"""Agents: functions from a batch of boards to move probabilities."""
