"""Kernels from loopy's. loopy is imported on first use."""

import warnings
from typing import Any

from ..kernel import Kernel
from .arithmetic import arithmetic_warnings


def from_loopy(translation_unit: Any, entrypoint: str | None = None) -> Kernel:
    """One kernel from a loopy kernel and those that it calls.

    `entrypoint` names the kernel if the unit has several. What Polyloom does not take is refused
    with an UnsupportedError that names it.
    """
    from .unit import convert_unit

    kernel = convert_unit(translation_unit, entrypoint)
    for warning in arithmetic_warnings(kernel):
        warnings.warn(warning, stacklevel=2)
    return kernel
