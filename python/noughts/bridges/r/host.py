"""The process's one link to R."""

import sys

from noughts.base.errors import NoughtsError
from noughts.bridges.r.embedded import start_r
from noughts.bridges.r.link import Link, Transport

_links: list[Link] = []
_dispatchers: list[Transport] = []


def offer(dispatch: Transport) -> None:
    """Take the dispatcher that R will be given, should this process have to start R."""
    _dispatchers[:] = [dispatch]


def attach(transport: Transport) -> None:
    """Use the R that is hosting this process."""
    _links[:] = [Link(transport)]


def r_link() -> Link:
    """Give the link to R, starting R if it is not the host."""
    if not _links and "rpycall" in sys.modules:
        _join_host()
    if not _links:
        attach(start_r(_dispatchers[0]))
    return _links[0]


def _join_host() -> None:
    """Python runs inside R, where the R package has not yet called the engine."""
    helper = getattr(sys.modules["__main__"], "r", None)  # reticulate's, which evaluates R code
    if type(helper).__name__ == "R" and helper is not None:
        helper['requireNamespace("noughts", quietly = TRUE) && noughts::nt_available()']
    if not _links:
        raise NoughtsError(
            "To use R from Python inside R, install the R package noughts, and run "
            "noughts::nt_available() in R first."
        )
