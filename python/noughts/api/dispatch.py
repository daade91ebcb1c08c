"""The dispatcher that R calls: a function's name and plain values in, plain values out."""

import importlib
import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from noughts.api.r_calls import CALLS, restored
from noughts.base.errors import NoughtsError
from noughts.bridges.r import host, link, references


def dispatch(request: bytes) -> bytearray:
    """Answer one request. reticulate turns a bytearray into a raw vector."""
    return bytearray(link.answer(bytes(request), _handle))


def r_is_host(serve: Callable[[bytearray], bytes]) -> None:
    """Take the R function that answers the engine's own requests."""
    host.attach(lambda request: bytes(serve(bytearray(request))))


def adopt(value: object) -> str:
    """Give an id to a Python object that R made through reticulate, such as a Keras model."""
    return _adopted.get(id(value)) or _adopted.setdefault(id(value), references.lend(value))


_adopted: dict[int, str] = {}


def _handle(name: str, arguments: list[Any], options: dict[str, Any]) -> object:
    function, signature = _function(name)
    try:
        signature.bind(*arguments, **options)
    except TypeError as error:
        raise NoughtsError(f"The arguments do not fit: {error}.") from None
    return function(*map(restored, arguments), **{k: restored(v) for k, v in options.items()})


@cache
def _function(name: str) -> tuple[Callable[..., object], inspect.Signature]:
    package = importlib.import_module("noughts")
    public = {key: getattr(package, key) for key in package.__all__}
    function = (public | CALLS)[name]
    return function, inspect.signature(function)
