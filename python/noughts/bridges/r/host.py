"""The process's one link to R."""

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
    if not _links:
        attach(start_r(_dispatchers[0]))
    return _links[0]
