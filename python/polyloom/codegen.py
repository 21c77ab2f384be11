"""Kernels as source code."""

from . import _abi, _core
from ._values import as_flag
from .kernel import Kernel


class Code(_core.Handle):
    """What `generate_code` gives."""

    __slots__ = ()

    @property
    def source(self) -> str:
        """One self-contained file."""
        return _core.code_source(self)

    @property
    def header(self) -> str:
        """The function's declaration, for C and C++. For a device, a list of the launches."""
        return _core.code_header(self)

    @property
    def function(self) -> str:
        """The function's name: the kernel's, unless C reserves that."""
        return _core.code_function(self)

    def __str__(self) -> str:
        return self.source


def generate_code(
    kernel: Kernel, target: str = "c", *, fast_math: bool = False, shaped: bool = False
) -> Code:
    """Checks the kernel and gives its source.

    `target` is "c", "opencl" or "cuda". `fast_math` lets floating-point arithmetic be regrouped.
    `shaped` gives source that a C compiler gets through quickly, in place of the most readable.
    """
    flags = 0 if fast_math is False else as_flag(fast_math, _abi.FAST_MATH, "fast_math")
    if shaped is not False:
        flags |= as_flag(shaped, _abi.SHAPED, "shaped")
    return _core.generate_code(kernel, target, flags)


_core.register("code", Code)
