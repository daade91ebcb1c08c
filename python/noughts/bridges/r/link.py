"""The two directions of the protocol: answering R's requests, and asking R."""

import warnings
from collections.abc import Callable
from typing import Any

from noughts.base.errors import Note, NoughtsError
from noughts.bridges.r import references
from noughts.bridges.r.from_r import as_argument
from noughts.bridges.r.to_r import to_r
from noughts.bridges.r.wire import Vector, dumps, loads

Transport = Callable[[bytes], bytes]
Handler = Callable[[str, list[Any], dict[str, Any]], object]


class RError(NoughtsError):
    """R raised an error."""


def answer(request: bytes, handle: Handler) -> bytes:
    """Run one request from R. Errors and warnings go back as values."""
    reply: dict[str, object] = {}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            name, arguments, options, finished = as_argument(loads(request))
            references.take_back(finished)
            reply["value"] = handle(name, arguments, options or {})
        except (NoughtsError, ModuleNotFoundError) as error:
            cause = error if isinstance(error, ModuleNotFoundError) else error.__cause__
            needs = cause.name if isinstance(cause, ModuleNotFoundError) else None
            reply |= {"error": str(error), "needs": needs}
        except KeyboardInterrupt:
            reply["interrupted"] = True
    ours = [one for one in caught if issubclass(one.category, UserWarning)]
    reply["notes"] = [str(one.message) for one in ours if issubclass(one.category, Note)]
    reply["warnings"] = [str(one.message) for one in ours if not issubclass(one.category, Note)]
    return dumps(to_r(reply | {"released": references.released()}))


class Link:
    """Calls the services in the R package's serve.R."""

    def __init__(self, transport: Transport) -> None:
        self.transport = transport

    def raw(self, name: str, *arguments: object) -> Vector | None:
        """Call a service and give its value unconverted."""
        request = {"name": name, "arguments": arguments, "released": references.released()}
        reply = loads(self.transport(dumps(to_r(request))))
        (outcome,), (value,) = reply.attribute("names"), reply.values
        if outcome == "interrupted":
            raise KeyboardInterrupt
        if outcome == "error":
            raise RError(" ".join(as_argument(value).split()))
        return value  # type: ignore[no-any-return]

    def __call__(self, name: str, *arguments: object) -> Any:
        """Call a service."""
        return as_argument(self.raw(name, *arguments))
