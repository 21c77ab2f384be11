"""How much a kernel computes and touches, as formulas in its parameters."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from . import _core
from .kernel import Kernel


@dataclass(frozen=True)
class Count:
    """A formula in a kernel's parameters. Call it with their values for the exact number."""

    formula: str

    def __call__(self, values: Mapping[str, int] | None = None, /, **more: int) -> int:
        sizes = {**(values or {}), **more}
        return _core.count_evaluate(self.formula, list(sizes), list(sizes.values()))

    def __add__(self, other: "Count | int") -> "Count":
        if not isinstance(other, Count | int):
            return NotImplemented
        terms = [term for term in (str(self), str(other)) if term != "0"]
        if len(terms) < 2:
            return Count(terms[0] if terms else "0")
        return Count(" + ".join(f"({term})" if " if " in term else term for term in terms))

    def __mul__(self, other: "Count | int") -> "Count":
        if not isinstance(other, Count | int):
            return NotImplemented
        factors = (str(other), str(self))
        return Count("*".join(text if text.isalnum() else f"({text})" for text in factors))

    __radd__ = __add__
    __rmul__ = __mul__

    def __str__(self) -> str:
        return self.formula


class OperationCount(NamedTuple):
    """How often one operation runs in one type."""

    name: str  # "add", "mul", "div", ..., or a function's
    dtype: np.dtype[Any] | None  # None for a call of C
    in_subscript: bool
    times: Count
    is_exact: bool  # if not, data decide, and the operation may run less often


class AccessCount(NamedTuple):
    """How often a variable is read, or written, with certain strides."""

    variable: str
    direction: str  # "read" or "write"
    dtype: np.dtype[Any]
    space: str  # "global", "local" or "private"
    stride: Count | None  # in elements, along the innermost loop; None if it varies
    strides: dict[str, Count | None]  # along each iname that moves the access
    times: Count
    is_exact: bool


class Footprint(NamedTuple):
    """How many distinct elements of an argument are read, written, and either."""

    variable: str
    dtype: np.dtype[Any]
    read: Count
    written: Count
    touched: Count
    is_exact: bool


def _optional(formula: str | None) -> Count | None:
    return None if formula is None else Count(formula)


def _operation_from(item: dict[str, Any]) -> OperationCount:
    dtype = item["dtype"] and np.dtype(item["dtype"])
    return OperationCount(
        item["name"], dtype, item["in_subscript"], Count(item["times"]), item["is_exact"]
    )


def _access_from(item: dict[str, Any]) -> AccessCount:
    return AccessCount(
        item["variable"],
        item["direction"],
        np.dtype(item["dtype"]),
        item["space"],
        _optional(item["stride"]),
        {iname: _optional(stride) for iname, stride in item["strides"].items()},
        Count(item["times"]),
        item["is_exact"],
    )


def _footprint_from(item: dict[str, Any]) -> Footprint:
    read, written, touched = (Count(item[key]) for key in ("read", "written", "touched"))
    return Footprint(
        item["variable"], np.dtype(item["dtype"]), read, written, touched, item["is_exact"]
    )


class Counts:
    """What `count` gives. Accesses and footprints are worked out when they are first used."""

    def __init__(self, kernel: Kernel, within: str | None) -> None:
        self._subject = kernel, within
        report = _core.count_operations(kernel, within)
        self.operations = [_operation_from(item) for item in report["operations"]]
        self.flops = Count(report["flops"])

    @cached_property
    def _accesses(self) -> dict[str, Any]:
        return _core.count_accesses(*self._subject)

    @cached_property
    def _footprints(self) -> dict[str, Any]:
        return _core.count_footprints(*self._subject)

    @property
    def accesses(self) -> list[AccessCount]:
        return [_access_from(item) for item in self._accesses["accesses"]]

    @property
    def accessed_bytes(self) -> Count:
        """The bytes of every access, as if nothing stayed in a register."""
        return Count(self._accesses["accessed_bytes"])

    @property
    def footprints(self) -> dict[str, Footprint]:
        items = self._footprints["footprints"]
        return {item["variable"]: _footprint_from(item) for item in items}

    @property
    def footprint_bytes(self) -> Count:
        """The bytes of the arguments' elements that are touched."""
        return Count(self._footprints["footprint_bytes"])

    @property
    def traffic_bytes(self) -> Count:
        """The least traffic: each element is loaded once if read, and stored once if written."""
        return Count(self._footprints["traffic_bytes"])

    def table(self, sizes: Mapping[str, int] | None = None) -> str:
        """A line for each count, with its formula, or else its value at these sizes."""
        rows = [("flops", self.flops)]
        rows += [
            (f"{item.name} {item.dtype}{' in subscripts' * item.in_subscript}", item.times)
            for item in self.operations
        ]
        rows += [
            (f"{item.direction} {item.variable}, stride {item.stride or 'varies'}", item.times)
            for item in self.accesses
        ]
        rows += [(f"footprint of {name}", item.touched) for name, item in self.footprints.items()]
        width = max(len(label) for label, _ in rows)
        return "\n".join(
            f"{label:{width}}  {each if sizes is None else each(sizes)}" for label, each in rows
        )

    def __str__(self) -> str:
        return self.table()


def count(kernel: Kernel, within: str | None = None) -> Counts:
    """Counts the operations, accesses and footprints of the statements that match `within`."""
    return Counts(kernel, within)
