"""Declarations of a kernel's arguments and temporaries."""

from types import EllipsisType
from typing import Final, TypeAlias

from ._core import ArrayArg, TemporaryVariable, ValueArg

__all__ = ["ArrayArg", "GlobalArg", "KernelDatum", "TemporaryVariable", "ValueArg", "auto"]

GlobalArg = ArrayArg
KernelDatum: TypeAlias = ValueArg | ArrayArg | TemporaryVariable | str | EllipsisType

auto: Final = "auto"
"""Leaves a type, shape or address space to inference, and strides or an offset to the caller."""
