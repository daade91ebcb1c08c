"""Counts and lists as a sentence has them."""


def counted(count: int, noun: str) -> str:
    """Write `1 move` or `7 moves`."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
