"""Treating a request to terminate as Ctrl-C, so that nothing is left behind."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def tidy_termination() -> Iterator[None]:
    """Make SIGTERM interrupt the block, and end the program once the block has cleaned up.

    A handler that the program set itself is left alone.
    """
    fired = False

    def interrupt(*_: object) -> None:
        nonlocal fired
        if not fired:  # `timeout` signals twice, and the second must not cut the cleaning short
            fired = True
            raise KeyboardInterrupt

    if not _in_main_thread() or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    finally:
        if fired:
            raise SystemExit(128 + signal.SIGTERM)
        if _in_main_thread():  # an abandoned generator may be closed in any thread
            signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
