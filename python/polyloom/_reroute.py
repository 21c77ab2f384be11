"""Calls of another package's function that reach one of ours, for the length of a block."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from types import ModuleType
from typing import Any


class Route:
    """Stands in for a module's function. Outside `to`, and on other threads, nothing changes."""

    def __init__(self, module: ModuleType, name: str) -> None:
        original = getattr(module, name)
        self._destination = ContextVar(name, default=original)

        @wraps(original)
        def dispatch(*args: Any, **kwargs: Any) -> Any:
            return self._destination.get()(*args, **kwargs)

        setattr(module, name, dispatch)

    @contextmanager
    def to(self, function: Callable[..., Any]) -> Iterator[None]:
        token = self._destination.set(function)
        try:
            yield
        finally:
            self._destination.reset(token)
