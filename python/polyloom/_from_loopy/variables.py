"""loopy's arguments and temporaries."""

from collections.abc import Sequence
from typing import Any

import loopy
from loopy.kernel.array import FixedStrideArrayDimTag
from loopy.types import NumpyType, OpaqueType
from pymbolic import flatten, var

from ..errors import UnsupportedError
from ..variables import ArrayArg, KernelDatum, TemporaryVariable, ValueArg, auto
from .expressions import Expressions

_ADDRESS_SPACES = {space: space.name.lower() for space in loopy.AddressSpace}


def declaration(variable: Any, expressions: Expressions) -> KernelDatum:
    name = variable.name
    if isinstance(variable, loopy.ValueArg):
        if isinstance(variable.dtype, OpaqueType):
            return ValueArg(name, c_type=variable.dtype.name)
        return ValueArg(name, _dtype(variable))
    if isinstance(variable, loopy.TemporaryVariable):
        return _temporary(variable, expressions)
    if isinstance(variable, loopy.ArrayArg | loopy.ConstantArg):
        return _array(variable, expressions)
    raise UnsupportedError(f"the {type(variable).__name__} '{name}' is not supported")


def _dtype(variable: Any) -> Any:
    if variable.dtype in (None, loopy.auto):
        return None
    if not isinstance(variable.dtype, NumpyType) or variable.dtype.numpy_dtype.kind not in "biufc":
        raise UnsupportedError(f"the type {variable.dtype} of '{variable.name}' is not supported")
    return variable.dtype.numpy_dtype


def _array(array: Any, expressions: Expressions) -> ArrayArg:
    layout = _layout(array, expressions)
    shape = layout["shape"]
    return ArrayArg(
        array.name,
        _dtype(array),
        is_input=array.is_input,
        is_output=array.is_output,
        any_extent=bool(shape) and shape[0] is None and "strides" not in layout,
        **layout,
    )


def _temporary(temporary: Any, expressions: Expressions) -> TemporaryVariable:
    if temporary.base_storage is not None:
        raise UnsupportedError(f"the base_storage of '{temporary.name}' is not supported")
    bases = _extents(temporary.base_indices, expressions)
    return TemporaryVariable(
        temporary.name,
        _dtype(temporary),
        address_space=_ADDRESS_SPACES.get(temporary.address_space),
        base_indices=bases,
        initializer=temporary.initializer,
        read_only=temporary.read_only,
        **_layout(temporary, expressions),
    )


def _extents(extents: Any, expressions: Expressions) -> list[Any] | None:
    if extents is None or extents is loopy.auto:
        return None
    return [None if e is None or e is loopy.auto else expressions.index(e) for e in extents]


def _layout(array: Any, expressions: Expressions) -> dict[str, Any]:
    layout: dict[str, Any] = {"shape": _extents(array.shape, expressions)}
    if array.offset is loopy.auto:
        layout["offset"] = auto
    elif array.offset not in (None, 0):
        offset = var(array.offset) if isinstance(array.offset, str) else array.offset
        layout["offset"] = expressions.index(offset)
    strides = [_stride(array, tag) for tag in array.dim_tags or ()]
    shape = array.shape if isinstance(array.shape, tuple) else [None] * len(strides)
    if any(stride is loopy.auto for stride in strides):
        layout["strides"] = auto
    elif _is_packed(shape[::-1], strides[::-1]):
        layout["order"] = "C"
    elif _is_packed(shape, strides):
        layout["order"] = "F"
    else:
        layout["strides"] = _extents(strides, expressions)
    return layout


def _stride(array: Any, tag: Any) -> Any:
    if not isinstance(tag, FixedStrideArrayDimTag):
        raise UnsupportedError(f"the axis tag '{tag}' of '{array.name}' is not supported")
    return tag.stride


def _is_packed(shape: Sequence[Any], strides: Sequence[Any]) -> bool:
    """Whether the elements have no gaps, with the first axis fastest."""
    expected: Any = 1
    for extent, stride in zip(shape, strides, strict=False):
        if expected is None or flatten(stride) != flatten(expected):
            return False
        expected = None if extent is None else expected * extent
    return True
