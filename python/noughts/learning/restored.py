"""Models from a saved file. They play from plain arrays, and become the library's when asked."""

from abc import ABC, abstractmethod
from typing import Any


class Restored(ABC):
    """Stands in for a library's model, with the few methods that playing calls."""

    _made: Any = None

    @abstractmethod
    def make(self) -> Any:
        """Build the library's own object."""

    def real(self) -> Any:
        """Give the library's own object, the same one each time."""
        if self._made is None:
            self._made = self.make()
        return self._made


def real(model: Any) -> Any:
    """Give the library's object for a model, or for each of a list."""
    if isinstance(model, list) and any(isinstance(one, Restored) for one in model):
        return [real(one) for one in model]
    return model.real() if isinstance(model, Restored) else model


def held(owner: object, name: str = "model") -> Any:
    """Give an attribute as it is held, without importing the library of a restored model."""
    return vars(owner)[name] if name in getattr(owner, "__dict__", ()) else getattr(owner, name)


class RealModel:
    """An attribute that always shows the library's own model, however it is held."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, owner: object, cls: type | None = None) -> Any:
        if owner is None:  # so that a dataclass finds no default
            raise AttributeError(self.name)
        # From now on the user may change the model, so it is the one that plays.
        model = vars(owner)[self.name] = real(vars(owner)[self.name])
        return model

    def __set__(self, owner: object, model: Any) -> None:
        vars(owner)[self.name] = model
