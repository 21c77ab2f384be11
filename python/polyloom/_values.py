"""The many spellings that loopy's functions accept, as the one that the ABI takes."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias, TypeVar

import numpy as np

from . import _abi
from .errors import DtypeError, UsageError

Names: TypeAlias = str | Iterable[str]
Number: TypeAlias = complex | np.number[Any] | np.bool_
Value = TypeVar("Value")

NUMPY_NUMBERS = (np.number, np.bool_)
_ISL_PACKAGES = ("islpy", "namedisl")
_ADDRESS_SPACES = {
    None: _abi.SPACE_AUTO,
    "auto": _abi.SPACE_AUTO,
    "private": _abi.SPACE_PRIVATE,
    "local": _abi.SPACE_LOCAL,
    "global": _abi.SPACE_GLOBAL,
}


def wrong_value(parameter: str, expected: str, value: object) -> UsageError:
    return UsageError(f"'{parameter}' needs {expected}, not {value!r:.80}")


def as_list(values: Iterable[Value], parameter: str) -> list[Value]:
    try:
        items = iter(values)
    except TypeError:
        raise wrong_value(parameter, "a list", values) from None
    return list(items)


def as_strings(strings: Names, parameter: str) -> list[str]:
    items = [strings] if isinstance(strings, str) else as_list(strings, parameter)
    for item in items:
        if not isinstance(item, str):
            raise wrong_value(parameter, "strings", item)
    return items


def as_names(names: Names | None, parameter: str) -> str:
    """A list of names as one string with commas. A set has no order, so it is sorted."""
    if names is None:
        return ""
    items = as_strings(names, parameter)
    return ",".join(sorted(items) if isinstance(names, (set, frozenset)) else items)


def split_names(names: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in names.split(",")) if names.strip() else ()


def as_pairs(
    pairs: Mapping[Any, Value] | Iterable[tuple[Any, Value]], parameter: str
) -> list[tuple[str, Value]]:
    """A mapping, or its items, whose keys are names or lists of names."""
    items = as_list(pairs.items() if isinstance(pairs, Mapping) else pairs, parameter)
    if not all(isinstance(item, tuple | list) and len(item) == 2 for item in items):
        raise wrong_value(parameter, "a dict or pairs", pairs)
    return [(as_names(names, parameter), value) for names, value in items]


class IslText:
    """A base for the package's own objects whose str() is in isl's syntax."""

    __slots__ = ()


def is_isl(value: object) -> bool:
    """Whether as_isl_text takes the value."""
    package = type(value).__module__.partition(".")[0]
    return isinstance(value, str | IslText) or package in _ISL_PACKAGES


def as_isl_text(value: object, parameter: str) -> str:
    """Text, a Set or Map, or an object of islpy or namedisl, which have their own copy of isl."""
    if not is_isl(value):
        raise wrong_value(
            parameter, "isl's text, or a set or map of polyloom, islpy or namedisl", value
        )
    return str(value)


def _floating_text(value: float, suffix: str) -> str:
    """The language has no names for infinity and NaN, but a literal may overflow."""
    text = (repr(float(value)) + suffix).replace("inf", "1e999")
    return f"(1e999{suffix} - 1e999{suffix})" if math.isnan(value) else text


def as_constant_text(value: Number, parameter: str) -> str:
    """A number in the kernel language."""
    number = value.item() if isinstance(value, NUMPY_NUMBERS) else value
    if isinstance(number, bool):
        return str(number)
    if isinstance(number, int):
        if number.bit_length() > 64:
            raise UsageError(f"'{parameter}' does not fit in 64 bits")
        return str(int(number))
    if isinstance(number, float):
        return _floating_text(number, "")
    if isinstance(number, complex):
        return f"{_floating_text(number.real, '')} + {_floating_text(number.imag, 'j')}"
    raise wrong_value(parameter, "a number", value)


def as_choice(value: object, choices: Mapping[Any, Value], parameter: str) -> Value:
    if (value is None or isinstance(value, str)) and value in choices:
        return choices[value]
    raise wrong_value(parameter, " or ".join(repr(name) for name in choices if name), value)


def as_flag(value: object, flag: int, parameter: str) -> int:
    """`flag` if the value is true, and otherwise 0."""
    if value is False or value is None:
        return 0
    if isinstance(value, (int, np.bool_)):
        return flag if value else 0
    raise wrong_value(parameter, "True or False", value)


def as_address_space(space: str | None, parameter: str = "address_space") -> int:
    return as_choice(space, _ADDRESS_SPACES, parameter)


def as_table(name: str, initializer: Any, dtype: Any) -> np.ndarray[Any, Any]:
    """An initializer as a contiguous array, for the extension. A list takes the declared type."""
    if isinstance(initializer, np.ndarray):
        return np.array(initializer, initializer.dtype.newbyteorder("="), order="C")
    try:
        values = np.array(initializer, order="C")
        table = values if dtype is None else np.array(initializer, dtype, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise DtypeError(f"the initializer of '{name}' is not a table: {error}") from None
    only_rounded = table.dtype.kind in "fc" and np.can_cast(values.dtype, table.dtype, "same_kind")
    if only_rounded or np.array_equal(table, values):
        return table
    raise DtypeError(f"the initializer of '{name}' has values that {table.dtype} cannot hold")
