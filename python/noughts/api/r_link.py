"""Reaching R from the public functions."""

import importlib

from noughts.bridges.r import host
from noughts.bridges.r.link import Link


def r_link() -> Link:
    """Give the link to R, starting R if need be."""
    # The dispatcher calls every public function, so it is looked up late and not imported here.
    dispatch = importlib.import_module("noughts.api.dispatch").dispatch
    return host.link_to_r(lambda request: bytes(dispatch(request)))
