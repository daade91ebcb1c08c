"""Running and grading a folder of submissions."""
