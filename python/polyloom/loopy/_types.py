"""loopy's wrappers around types, and its markers."""

from dataclasses import dataclass
from enum import Enum, IntEnum
from functools import partial
from typing import Any

import numpy as np

from ._diagnostics import unsupported


class auto:
    """Leaves a type, shape or address space to inference, and strides or an offset to the call."""


def is_auto(value: object) -> bool:
    """By name, so that loopy's own marker counts too."""
    return isinstance(value, type) and value.__name__ == "auto"


class AddressSpace(IntEnum):
    PRIVATE = 0
    LOCAL = 1
    GLOBAL = 2

    @staticmethod
    def stringify(val: Any) -> str:
        return space_name(val) or "auto"


def space_name(space: Any) -> str | None:
    if space is None or is_auto(space):
        return None
    return (space.name if isinstance(space, Enum) else str(space)).lower()


class NumpyType:
    """Compares equal to the NumPy type that it holds."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = self.numpy_dtype = np.dtype(dtype)

    @property
    def itemsize(self) -> int:
        return int(self.dtype.itemsize)

    def is_integral(self) -> bool:
        return self.dtype.kind in "iu"

    def is_complex(self) -> bool:
        return bool(self.dtype.kind == "c")

    involves_complex = is_complex

    def __eq__(self, other: object) -> bool:
        try:
            return other is not None and bool(self.dtype == getattr(other, "numpy_dtype", other))
        except TypeError:
            return False

    def __hash__(self) -> int:
        return hash(self.dtype)

    def __repr__(self) -> str:
        return f"np:{self.dtype!r}"


LoopyType = NumpyType


@dataclass(frozen=True)
class OpaqueType:
    """A pointer that a kernel only passes on."""

    name: str


def to_loopy_type(dtype: Any, **allowances: Any) -> Any:
    if dtype is None or is_auto(dtype) or isinstance(dtype, OpaqueType):
        return dtype
    return NumpyType(getattr(dtype, "numpy_dtype", dtype))


def numpy_type(dtype: Any) -> np.dtype[Any] | None:
    """None for a type that is left open."""
    if dtype is None or is_auto(dtype):
        return None
    result: np.dtype[Any] = np.dtype(getattr(dtype, "numpy_dtype", dtype))
    if result.kind not in "biufc":
        raise unsupported(f"the type {result}")
    return result


# A reduction's operation is its name.
SumReductionOperation, ProductReductionOperation = partial(str, "sum"), partial(str, "product")
MinReductionOperation, MaxReductionOperation = partial(str, "min"), partial(str, "max")
parse_reduction_op = str


class Optional:
    """`temp_var_type=Optional(None)` declares a temporary, and `Optional()` does not."""

    def __init__(self, *value: Any) -> None:
        self.has_value = bool(value)
        self.value = value[0] if value else None
