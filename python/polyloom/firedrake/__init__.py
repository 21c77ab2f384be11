"""Polyloom as Firedrake's code generator. Firedrake is imported by `enable`."""

import warnings
from contextlib import ExitStack
from importlib import metadata

from ..errors import UnsupportedError, UsageError
from .fallback import FallbackWarning

__all__ = ["TESTED_RELEASE", "FallbackWarning", "disable", "enable", "is_enabled"]

TESTED_RELEASE = "2026.10"

_hooks: ExitStack | None = None


def enable(*, across_cells: bool = False, allow_untested: bool = False) -> None:
    """From now on Polyloom generates the kernels of assembly and interpolation.

    Call it on every MPI rank. It replaces private functions of Firedrake, so it refuses a release
    that it was not tested with, unless `allow_untested` is set. With `across_cells`, a form is
    assembled with one cell in each lane of a vector, where that is faster.
    """
    global _hooks
    if _hooks is None:
        _check_release(allow_untested)
    from .hooks import install

    disable()
    _hooks = install(across_cells)


def disable() -> None:
    """Goes back to loopy."""
    global _hooks
    if _hooks is not None:
        _hooks.close()
        _hooks = None


def is_enabled() -> bool:
    return _hooks is not None


def _check_release(allow_untested: bool) -> None:
    try:
        version = metadata.version("firedrake")
    except metadata.PackageNotFoundError:
        raise UsageError("Firedrake is not installed in this Python environment") from None
    if version.split(".")[:2] == TESTED_RELEASE.split("."):
        return
    message = f"Polyloom is tested with Firedrake {TESTED_RELEASE}, and this is {version}"
    if not allow_untested:
        raise UnsupportedError(f"{message}; enable(allow_untested=True) tries it anyway")
    warnings.warn(message, stacklevel=3)
