"""Arguments and temporaries, with loopy's keywords and defaults."""

import dataclasses
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeVar

from .. import variables
from .._values import as_names, split_names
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


def axis_tags(tags: Any) -> list[str]:
    """A last axis that is a vector lies in memory as in C order."""
    names = list(split_names(as_names(tags, "dim_tags")))
    if names[-1:] == ["vec"] and all(name.lower() == "c" for name in names[:-1]):
        names[-1] = "c"
    for tag in {"sep", "vec"}.intersection(names):
        raise unsupported(f"the axis tag '{tag}' in '{', '.join(names)}'")
    return names


def _layout(array: "ArrayArg | TemporaryVariable") -> dict[str, Any]:
    strides = array.strides
    if is_auto(array.order) or (isinstance(strides, tuple | list) and any(map(is_auto, strides))):
        strides = variables.auto
    elif is_auto(strides):
        strides = None  # in loopy, those that follow from the shape
    return {
        "dtype": numpy_type(array.dtype),
        "shape": _axes(array.shape),
        "strides": _axes(strides),
        "dim_tags": array.dim_tags and axis_tags(array.dim_tags),
        "offset": variables.auto if is_auto(array.offset) else _entry(array.offset) or None,
        "order": _entry(array.order),
    }


@dataclass
class ArrayArg(KernelArgument):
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
            any_extent=first is None and self.strides is None and self.dim_tags is None,
            is_input=self.is_input,
            is_output=self.is_output,
            **_layout(self),
        )


GlobalArg = ConstantArg = ArrayArg


@dataclass
class TemporaryVariable(KernelArgument):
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
        if self.base_storage is not None:
            raise unsupported(f"the base_storage of '{self.name}'")
        return variables.TemporaryVariable(
            self.name,
            address_space=space_name(self.address_space),
            base_indices=_axes(self.base_indices),
            initializer=self.initializer,
            read_only=self.read_only,
            **_layout(self),
        )


def _parsed(texts: list[str | None]) -> tuple[Any, ...]:
    return tuple(None if text is None else parse(text) for text in texts)


def variable_from(item: dict[str, Any]) -> KernelArgument:
    """From an entry of `Kernel.describe`."""
    name, dtype, shape = item["name"], item["dtype"], _parsed(item["shape"])
    if item["role"] == "value":
        return ValueArg(name, dtype)
    if item["role"] == "temporary":
        space = AddressSpace[item["space"].upper()] if item["space"] else auto
        return TemporaryVariable(name, dtype, auto if None in shape else shape, space)
    strides = None if None in item["strides"] else _parsed(item["strides"])
    offset = parse(item["offset"] or "0")
    is_output = item["is_output"]
    return ArrayArg(
        name,
        dtype,
        shape,
        offset=offset,
        strides=strides or None,
        is_input=not is_output,
        is_output=is_output,
    )
