"""The words in a table of grades: its first marks, and how a submission fared."""

import pandas as pd

#: The marks whose columns come before the others.
FIRST_MARKS = ("validity", "soundness", "strength", "speed")

NOTHING = "nothing to mark"
FAILED_BUILD = "failed build"


def verdict(unbeatable: object, status: str) -> str:
    """Put soundness in a word or two."""
    if status != "ok":
        return "not run" if status.endswith(("on loading", NOTHING, FAILED_BUILD)) else "forfeits"
    if unbeatable is None or unbeatable is pd.NA:
        return "no loss found"
    return "unbeatable" if unbeatable else "beatable"
