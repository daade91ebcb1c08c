"""Making agents and trainers of whatever a user gives: names, files, functions and models."""
