"""Going back to loopy."""

import warnings

from .. import _core
from ..errors import UnsupportedError

_reported: set[str] = set()


class FallbackWarning(UserWarning):
    """Polyloom could not generate a kernel, so loopy did."""


def report_fallback(reason: str) -> None:
    """Warns once for each reason, or raises under POLYLOOM_STRICT."""
    if _core.setting_is_on("POLYLOOM_STRICT"):
        raise UnsupportedError(f"POLYLOOM_STRICT allows no fallback to loopy: {reason}")
    if reason not in _reported:
        _reported.add(reason)
        warnings.warn(f"Polyloom leaves a kernel to loopy: {reason}", FallbackWarning, stacklevel=2)
