"""Arguments and temporaries, with loopy's keywords and defaults."""

import dataclasses
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple, TypeVar

from .. import variables
from .._values import as_list, as_names, split_names
from ._diagnostics import unsupported
from ._text import as_text, is_expression, parse
from ._types import (
    AddressSpace,
    OpaqueType,
    auto,
    is_auto,
    numpy_type,
    space_name,
    to_loopy_type,
)

Self = TypeVar("Self", bound="Record")


@dataclass
class Record:
    def copy(self: Self, **changes: Any) -> Self:
        return dataclasses.replace(self, **changes)


def _entry(value: Any) -> Any:
    if is_auto(value):
        return None
    return as_text(value) if is_expression(value) else value


def _axes(value: Any) -> Any:
    return [_entry(item) for item in value] if isinstance(value, tuple | list) else _entry(value)


@dataclass
class KernelArgument(Record):
    name: str
    dtype: Any = None

    def __post_init__(self) -> None:
        self.dtype = to_loopy_type(self.dtype)

    def declaration(self) -> variables.KernelDatum:
        raise NotImplementedError


@dataclass
class ValueArg(KernelArgument):
    approximately: int = 1000
    is_output: bool = False
    is_input: bool = True
    tags: Any = None

    def declaration(self) -> variables.ValueArg:
        if isinstance(self.dtype, OpaqueType):
            return variables.ValueArg(self.name, c_type=self.dtype.name)
        return variables.ValueArg(self.name, numpy_type(self.dtype))


class FixedStrideArrayDimTag(NamedTuple):
    stride: Any

    def __str__(self) -> str:
        return f"stride:{'auto' if is_auto(self.stride) else as_text(self.stride)}"


class _TagsOfOrder(tuple[FixedStrideArrayDimTag, ...]):
    """Strides to look at. A declaration leaves them out, since the shape and order give them."""


def axis_tags(tags: Any) -> list[str]:
    """A last axis that is a vector lies in memory as in C order."""
    texts = tags if isinstance(tags, str) else map(str, as_list(tags, "dim_tags"))
    names = list(split_names(as_names(texts, "dim_tags")))
    if names[-1:] == ["vec"] and all(name.lower() == "c" for name in names[:-1]):
        names[-1] = "c"
    if "vec" in names:
        raise unsupported(f"the axis tag 'vec' in '{', '.join(names)}'")
    return names


@dataclass
class ArrayBase(KernelArgument):
    """What arrays and temporaries share. Each lists the fields in its own order."""

    def num_user_axes(self: Any) -> int:
        return len(self.shape)

    def _given_tags(self: Any) -> list[str]:
        is_given = self.dim_tags and not isinstance(self.dim_tags, _TagsOfOrder)
        return axis_tags(self.dim_tags) if is_given else []

    def _layout(self: Any) -> dict[str, Any]:
        strides, tags = self.strides, self._given_tags()
        if is_auto(self.order) or (
            isinstance(strides, tuple | list) and any(map(is_auto, strides))
        ):
            strides = variables.auto
        elif is_auto(strides):
            strides = None  # in loopy, those that follow from the shape
        return {
            "dtype": numpy_type(self.dtype),
            "shape": _axes(self.shape),
            "strides": _axes(strides),
            "dim_tags": None if "sep" in tags else tags or None,  # linking separates them
            "offset": variables.auto if is_auto(self.offset) else _entry(self.offset) or None,
            "order": self.order.upper() if isinstance(self.order, str) else None,
        }


@dataclass
class ArrayArg(ArrayBase):
    """Without a shape, or with None as its first extent, a call may pass any length."""

    shape: Any = None
    dim_tags: Any = None
    offset: Any = 0
    dim_names: Any = None
    strides: Any = None
    order: str | None = None
    for_atomic: bool = False
    alignment: int | None = None
    tags: Any = None
    _: KW_ONLY
    address_space: Any = AddressSpace.GLOBAL
    is_input: bool | None = None
    is_output: bool | None = None

    def declaration(self) -> variables.ArrayArg:
        first = self.shape[0] if isinstance(self.shape, tuple | list) and self.shape else self.shape
        return variables.ArrayArg(
            self.name,
            any_extent=first is None and self.strides is None and not self._given_tags(),
            is_input=self.is_input,
            is_output=self.is_output,
            **self._layout(),
        )


GlobalArg = ConstantArg = ArrayArg


@dataclass
class TemporaryVariable(ArrayBase):
    shape: Any = auto
    address_space: Any = None
    dim_tags: Any = None
    offset: Any = 0
    dim_names: Any = None
    strides: Any = None
    order: str | None = None
    base_indices: Any = None
    storage_shape: Any = None
    base_storage: str | None = None
    initializer: Any = None
    read_only: bool = False
    _: KW_ONLY
    for_atomic: bool = False
    alignment: int | None = None
    tags: Any = None

    def declaration(self) -> variables.TemporaryVariable:
        return variables.TemporaryVariable(
            self.name,
            address_space=space_name(self.address_space),
            base_indices=_axes(self.base_indices),
            initializer=self.initializer,
            read_only=self.read_only,
            **self._layout(),
        )


def as_declarations(kernel_data: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(
        item.declaration() if isinstance(item, KernelArgument) else item for item in kernel_data
    )


def separate_arrays_in(kernel_data: Iterable[Any]) -> dict[str, list[str]]:
    """The tags of each argument that has a `sep` axis."""
    arrays = (item for item in kernel_data if isinstance(item, ArrayArg))
    return {
        name: tags
        for array in arrays
        if "sep" in (tags := array._given_tags())
        for name in split_names(array.name)
    }


def _array_from(item: dict[str, Any], shape: tuple[Any, ...], is_read: bool) -> ArrayArg:
    name, order = item["name"], item["order"]
    tags = [FixedStrideArrayDimTag(parse(stride)) for stride in item["strides"] if stride]
    return ArrayArg(
        name,
        item["dtype"],
        shape,
        _TagsOfOrder(tags) if order else tuple(tags),
        offset=auto if item["offset"] == f"{name}_offset" else parse(item["offset"] or "0"),
        order=order,
        is_input=item["is_input"] or is_read or not item["is_output"],
        is_output=item["is_output"],
    )


def variables_from(description: dict[str, Any]) -> list[KernelArgument]:
    """From `Kernel.describe`. An extent that only a call knows is None."""
    names = {item["name"] for item in description["variables"]}
    read = {name for statement in description["statements"] for name in statement["reads"]}

    def extent(item: dict[str, Any], axis: int) -> Any:
        text = item["shape"][axis]
        is_hidden = text == f"{item['name']}_shape{axis}" and text not in names
        return None if text is None or is_hidden else parse(text)

    def variable(item: dict[str, Any]) -> KernelArgument:
        shape = tuple(extent(item, axis) for axis in range(len(item["shape"])))
        if item["role"] == "array":
            return _array_from(item, shape, item["name"] in read)
        if item["role"] == "value":
            return ValueArg(item["name"], item["dtype"])
        space = AddressSpace[item["space"].upper()] if item["space"] else auto
        shape_or_auto = auto if None in shape else shape
        return TemporaryVariable(item["name"], item["dtype"], shape_or_auto, space)

    return list(map(variable, description["variables"]))
