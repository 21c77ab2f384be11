"""Declarations of a kernel's arguments and temporaries."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Final, SupportsIndex, TypeAlias

import numpy as np

from . import _abi, _core
from ._values import as_address_space, as_choice, as_flag, wrong_value
from .errors import DtypeError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike

    from .builder import Builder
    from .expr import Expr

    Extent: TypeAlias = SupportsIndex | str | Expr | None
    Extents: TypeAlias = Extent | Sequence[Extent]

auto: Final = "auto"
"""Leaves a type, shape or address space to inference, and strides or an offset to the caller."""

ORDER_FLAGS: Final = {None: 0, "C": 0, "F": _abi.FORTRAN_ORDER}


def is_auto(value: object) -> bool:
    return isinstance(value, str) and value == auto


def _as_axes(extents: Any) -> Sequence[Any]:
    return extents if isinstance(extents, (tuple, list)) else (extents,)


def _set_shape(builder: Builder, name: str, shape: Extents) -> None:
    if isinstance(shape, tuple):
        _core.builder_set_shape(builder, name, shape)
    elif not isinstance(shape, str):
        _core.builder_set_shape(builder, name, _as_axes(shape))
    elif shape != auto:
        _core.builder_parse_shape(builder, name, shape)


def _set_layout(builder: Builder, name: str, strides: Extents, offset: Extent) -> None:
    if isinstance(strides, str):
        if strides != auto:
            _core.builder_parse_strides(builder, name, strides)
    elif strides is not None:
        _core.builder_set_strides(builder, name, _as_axes(strides))
    if not (offset is None or is_auto(offset) or (isinstance(offset, int) and offset == 0)):
        _core.builder_set_offset(builder, name, offset)


def _as_table(name: str, initializer: ArrayLike, dtype: DTypeLike | None) -> np.ndarray[Any, Any]:
    """An array keeps its type, which the library holds against the declared one."""
    if isinstance(initializer, np.ndarray):
        native = (
            initializer.dtype if initializer.dtype.isnative else initializer.dtype.newbyteorder()
        )
        return np.asarray(initializer, native, order="C")
    try:
        values = np.asarray(initializer, order="C")
        table = values if dtype is None else np.asarray(initializer, dtype, order="C")
        if table.dtype.kind in "fc" or np.array_equal(table, values):
            return table
    except (TypeError, ValueError, OverflowError) as error:
        raise DtypeError(f"the initializer of '{name}' is not a table: {error}") from None
    raise DtypeError(f"the initializer of '{name}' has values that {table.dtype} cannot hold")


@dataclass(slots=True)
class ValueArg:
    """A scalar argument. `name` may list several, as in "m,n"."""

    name: str
    dtype: DTypeLike | None = None

    def _declare(self, builder: Builder, name: str) -> None:
        dtype = None if self.dtype is auto else self.dtype
        _core.builder_declare(builder, name, _abi.VALUE, dtype, 0)


@dataclass(slots=True)
class ArrayArg:
    """An array argument. `name` may list several, as in "a,b".

    A shape or strides are a tuple, one extent, or text such as "n, m + 1". Strides and the offset
    count elements; where they are `auto`, the kernel takes whatever each call passes. A call must
    pass an array with `is_input`, and returns one with `is_output`, written or not.
    """

    name: str
    dtype: DTypeLike | None = None
    shape: Extents = None
    order: str | None = None
    strides: Extents = None
    offset: Extent = None
    address_space: str | None = None
    read_only: bool = False
    is_input: bool | None = None
    is_output: bool | None = None

    def _flags(self) -> int:
        return (
            as_choice(self.order, ORDER_FLAGS, "order")
            | (_abi.ANY_STRIDES if is_auto(self.strides) else 0)
            | (_abi.ANY_OFFSET if is_auto(self.offset) else 0)
            | as_flag(self.read_only, _abi.READ_ONLY, "read_only")
            | as_flag(self.is_input, _abi.INPUT, "is_input")
            | as_flag(self.is_output, _abi.OUTPUT, "is_output")
        )

    def _declare(self, builder: Builder, name: str) -> None:
        if as_address_space(self.address_space) not in (_abi.SPACE_AUTO, _abi.SPACE_GLOBAL):
            raise wrong_value("address_space", "'global' for an argument", self.address_space)
        dtype = None if self.dtype is auto else self.dtype
        _core.builder_declare(builder, name, _abi.ARRAY, dtype, self._flags())
        if self.shape is not None:
            _set_shape(builder, name, self.shape)
        _set_layout(builder, name, self.strides, self.offset)


GlobalArg = ArrayArg


@dataclass(slots=True)
class TemporaryVariable:
    """Storage that lasts for one call. `name` may list several, as in "s,t".

    `base_indices` are the lowest index on each axis. With an `initializer` and no statement that
    writes it, it is a constant table. The rest is as for `ArrayArg`.
    """

    name: str
    dtype: DTypeLike | None = None
    shape: Extents = None
    address_space: str | None = None
    order: str | None = None
    strides: Extents = None
    offset: Extent = None
    base_indices: Extents = None
    initializer: ArrayLike | None = None
    read_only: bool = False

    def _declare(self, builder: Builder, name: str) -> None:
        # Forms have thousands of temporaries, so what is left at its default costs one test.
        dtype = None if self.dtype is auto else self.dtype
        flags = 0 if self.order is None else as_choice(self.order, ORDER_FLAGS, "order")
        if self.read_only is not False:
            flags |= as_flag(self.read_only, _abi.READ_ONLY, "read_only")
        _core.builder_declare(builder, name, _abi.TEMPORARY, dtype, flags)
        if self.shape is not None:
            _set_shape(builder, name, self.shape)
        if self.strides is not None or self.offset is not None:
            _set_layout(builder, name, self.strides, self.offset)
        if self.base_indices is not None and not is_auto(self.base_indices):
            _core.builder_set_base(builder, name, _as_axes(self.base_indices))
        if self.address_space is not None:
            _core.builder_set_address_space(builder, name, as_address_space(self.address_space))
        if self.initializer is not None:
            table = _as_table(name, self.initializer, dtype)
            _core.builder_set_initializer(builder, name, table.dtype, table.shape, table)


Declaration: TypeAlias = ValueArg | ArrayArg | TemporaryVariable
