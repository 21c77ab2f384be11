"""Counts by kind, which can be filtered, grouped and evaluated."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple

from ..counts import Count
from ._types import to_loopy_type


class Term(NamedTuple):
    factors: tuple[Count, ...]
    divisor: Count | None = None

    def value(self, sizes: Mapping[str, int]) -> Fraction:
        divisor = 1 if self.divisor is None else max(self.divisor(sizes), 1)
        return Fraction(prod(factor(sizes) for factor in self.factors), divisor)

    def __str__(self) -> str:
        if self.divisor is None and len(self.factors) == 1:
            return str(self.factors[0])
        text = " * ".join(f"({factor})" for factor in self.factors)
        return text if self.divisor is None else f"{text} / ({self.divisor})"


@dataclass(frozen=True)
class Polynomial:
    """A count in a kernel's parameters."""

    terms: tuple[Term, ...] = ()

    def eval_with_dict(self, value_dict: Mapping[str, int] | None = None) -> int:
        sizes = {name: int(value) for name, value in (value_dict or {}).items()}
        return round(sum(term.value(sizes) for term in self.terms))

    def __add__(self, other: Polynomial | int) -> Polynomial:
        if isinstance(other, int):
            other = Polynomial((Term((Count(str(other)),)),) if other else ())
        return Polynomial(self.terms + other.terms)

    def __mul__(self, factor: int) -> Polynomial:
        extra = Count(str(factor))
        return Polynomial(tuple(Term((extra, *term.factors), term.divisor) for term in self.terms))

    __radd__ = __add__
    __rmul__ = __mul__

    def __str__(self) -> str:
        return " + ".join(map(str, self.terms)) or "0"


class CountGranularity:
    WORKITEM = "workitem"
    SUBGROUP = "subgroup"
    WORKGROUP = "workgroup"
    ALL = (WORKITEM, SUBGROUP, WORKGROUP)


@dataclass(frozen=True)
class Op:
    dtype: Any = None
    name: str | None = None
    count_granularity: str | None = None
    kernel_name: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "dtype", to_loopy_type(self.dtype))


def _factors(strides: Mapping[int, Any] | None) -> Any:
    """A key that is the same for m*16 and 16*m."""
    if strides is None:
        return None
    return frozenset((axis, *sorted(str(stride).split("*"))) for axis, stride in strides.items())


@dataclass(frozen=True)
class MemAccess:
    mtype: str | None = None
    dtype: Any = None
    lid_strides: Mapping[int, Any] | None = dataclasses.field(default=None, compare=False)
    gid_strides: Mapping[int, Any] | None = dataclasses.field(default=None, compare=False)
    direction: str | None = None
    variable: str | None = None
    _: KW_ONLY
    variable_tags: Any = dataclasses.field(default=None, compare=False)
    count_granularity: str | None = None
    kernel_name: str | None = None
    _strides: Any = dataclasses.field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "dtype", to_loopy_type(self.dtype))
        object.__setattr__(
            self, "_strides", (_factors(self.lid_strides), _factors(self.gid_strides))
        )


class ToCountMap(Mapping[Any, Polynomial]):
    def __init__(self, entries: Iterable[tuple[Any, Polynomial]] = ()) -> None:
        self.count_map: dict[Any, Polynomial] = {}
        for key, count in entries:
            self.count_map[key] = self.count_map.get(key, Polynomial()) + count

    def __getitem__(self, key: Any) -> Polynomial:
        return self.count_map[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.count_map)

    def __len__(self) -> int:
        return len(self.count_map)

    def __add__(self, other: ToCountMap) -> ToCountMap:
        return ToCountMap([*self.items(), *other.items()])

    def __mul__(self, factor: int) -> ToCountMap:
        return ToCountMap((key, count * factor) for key, count in self.items())

    __rmul__ = __mul__

    def copy(self) -> ToCountMap:
        return ToCountMap(self.items())

    def filter_by_func(self, func: Callable[[Any], bool]) -> ToCountMap:
        return ToCountMap((key, count) for key, count in self.items() if func(key))

    def filter_by(self, **allowed: Any) -> ToCountMap:
        """Keeps the keys whose fields have one of the listed values, as in `name=["add"]`."""
        lists = {
            name: values if isinstance(values, list | tuple | set | frozenset) else [values]
            for name, values in allowed.items()
        }
        return self.filter_by_func(
            lambda key: all(
                any(getattr(key, name, None) == value for value in values)
                for name, values in lists.items()
            )
        )

    def group_by(self, *fields: str) -> ToCountMap:
        return ToCountMap(
            (type(key)(**{name: getattr(key, name) for name in fields}), count)
            for key, count in self.items()
        )

    def to_bytes(self) -> ToCountMap:
        return ToCountMap((key, count * key.dtype.itemsize) for key, count in self.items())

    def sum(self) -> Polynomial:
        return Polynomial(tuple(term for count in self.values() for term in count.terms))

    def eval_and_sum(self, params: Mapping[str, int] | None = None) -> int:
        return self.sum().eval_with_dict(params)

    def __str__(self) -> str:
        return "\n".join(sorted(f"{key}: {count}" for key, count in self.items()))


ToCountPolynomialMap = ToCountMap
