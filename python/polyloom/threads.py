"""Loops that run on several threads."""

from . import _core
from .kernel import Kernel


def set_thread_count(count: int | None) -> None:
    """Sets how many threads run a `g.N` loop, for the whole process. None or 0 is the default."""
    _core.set_thread_count(0 if count is None else count)


def thread_count() -> int:
    """How many threads run a `g.N` loop that is large enough."""
    return _core.thread_count()


def make_atomic(kernel: Kernel, within: str | None = None) -> Kernel:
    """Lets parallel iterations collide in the selected updates, such as `y[row[i]] += a[i]`."""
    return _core.make_atomic(kernel, within)
