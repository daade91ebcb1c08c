"""The process's one link to R."""

from noughts.bridges.r.embedded import start_r
from noughts.bridges.r.link import Link, Transport

_links: list[Link] = []


def attach(transport: Transport) -> None:
    """Use the R that is hosting this process."""
    _links[:] = [Link(transport)]


def link_to_r(dispatch: Transport) -> Link:
    """Give the link. If R is not the host, start it and hand it the dispatcher."""
    if not _links:
        attach(start_r(dispatch))
    return _links[0]
