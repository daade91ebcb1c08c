"""Models from a saved file. They play from plain arrays, and become the library's when asked."""

from abc import ABC, abstractmethod
from typing import Any


class Restored(ABC):
    """Stands in for a library's model, with the few methods that playing calls."""

    made: Any = None

    @abstractmethod
    def make(self) -> Any:
        """Build the library's own object."""

    def real(self) -> Any:
        """Give the library's own object, the same one each time."""
        if self.made is None:
            self.made = self.make()
        return self.made


def real(model: Any) -> Any:
    """Give the library's object for a model, or for each of a list."""
    if isinstance(model, list) and any(isinstance(one, Restored) for one in model):
        return [real(one) for one in model]
    return model.real() if isinstance(model, Restored) else model


def held(owner: object, name: str = "model") -> Any:
    """Give an attribute without importing the library of a restored model.

    Once the library's own object has been asked for, the user may change it, so that is given.
    """
    stored = getattr(owner, "__dict__", {})
    return _latest(stored[name]) if name in stored else getattr(owner, name)


def _latest(model: Any) -> Any:
    if isinstance(model, list):
        return [_latest(one) for one in model]
    return model.made if isinstance(model, Restored) and model.made is not None else model


class RealModel:
    """An attribute that always shows the library's own model, however it is held."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, owner: object, cls: type | None = None) -> Any:
        if owner is None:
            return self
        model = vars(owner)[self.name] = real(vars(owner)[self.name])
        return model

    def __set__(self, owner: object, model: Any) -> None:
        vars(owner)[self.name] = model
