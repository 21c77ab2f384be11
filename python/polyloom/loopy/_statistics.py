"""Polyloom's counts under loopy's keys, and for each sub-group where loopy counts so."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from ..counts import AccessCount, Count, Counts, count
from ..creation import make_kernel
from ..errors import TransformError, UsageError
from ..kernel import Kernel
from ..variables import ArrayArg
from ._count_maps import CountGranularity, MemAccess, Op, Polynomial, Term, ToCountMap
from ._diagnostics import unsupported
from ._linking import to_polyloom
from ._text import parse
from ._unit import Subject, as_unit

_GUESSED_SUBGROUP_SIZE = 32
# None for what loopy takes to be free. Any other name is a function's.
_OPERATIONS = {
    **{name: name for name in ("add", "mul", "div", "pow", "shift")},
    "floordiv": "div",
    "mod": "div",
    "bitwise": "bw",
    **dict.fromkeys(["cast", "select", "logic", "compare", "neg"]),
}


def _points(kernel: Kernel, inames: list[str]) -> Count:
    if not inames:
        return Count("1")
    body = f"_x = _x * _x {{inames={':'.join(inames)}}}"
    return count(make_kernel(kernel.domain(inames), body, [ArrayArg("_x", np.float64), ...])).flops


class _Grid:
    """A kernel's parallel axes."""

    def __init__(self, kernel: Kernel, subgroup_size: int | str | None, is_redundant: bool) -> None:
        self.kernel = kernel
        self.description = kernel.describe()
        tags = {item["name"]: item["tag"] or "" for item in self.description["inames"]}
        self.tags = {name: tag for name, tag in tags.items() if tag.startswith(("g.", "l."))}
        if subgroup_size in (None, "guess"):
            subgroup_size = _GUESSED_SUBGROUP_SIZE
        if not isinstance(subgroup_size, int) or subgroup_size < 1:
            raise UsageError(f"'subgroup_size' needs a count or 'guess', not {subgroup_size!r}")
        self._is_redundant = is_redundant
        self._subgroup_size = subgroup_size

    @cached_property
    def _local_sizes(self) -> dict[str, int]:
        sizes: dict[str, int] = {}
        for iname, tag in self.tags.items():
            if tag.startswith("l.") and tag != "l.auto":
                sizes[tag] = max(sizes.get(tag, 1), self._length(iname))
        return sizes

    def _length(self, iname: str) -> int:
        lower, upper = self.kernel.domain(iname).constant_bounds(iname)
        if lower is None or upper is None:
            raise unsupported(f"counts for '{iname}', a local axis of no constant length")
        return upper - lower + 1

    def is_local(self, iname: str) -> bool:
        return self.tags.get(iname, "").startswith("l.")

    def parts(self, within: Any) -> Iterator[tuple[Counts, list[str]]]:
        """The counts of the statements that have the same loops, and those loops."""
        try:
            statements = self.kernel.describe(str(within) if within else None)["statements"]
        except TransformError:  # it selects none
            return
        ids = defaultdict(list)
        for item in statements:
            ids[tuple(item["inames"]) if self.tags else ()].append(f"id:{item['id']}")
        for inames, matches in ids.items():
            is_whole = len(matches) == len(self.description["statements"])
            yield count(self.kernel, None if is_whole else " or ".join(matches)), list(inames)

    def _idle_axes(self, inames: list[str], kinds: tuple[str, ...]) -> list[Count]:
        """The lengths of the axes along which loopy would repeat a statement."""
        used = {self.tags.get(iname) for iname in inames}
        if not self._is_redundant or "l.auto" in used:
            return []
        idle = {tag: iname for iname, tag in self.tags.items() if tag not in (*used, "l.auto")}
        return [
            Count(str(self._local_sizes[tag]))
            if self.is_local(iname)
            else _points(self.kernel, [iname])
            for tag, iname in idle.items()
            if tag.startswith(kinds)
        ]

    def scaled(self, times: Count, inames: list[str], granularity: str) -> Polynomial:
        if granularity == CountGranularity.WORKITEM:
            return Polynomial((Term((times, *self._idle_axes(inames, ("g.", "l.")))),))
        factors = (times, *self._idle_axes(inames, ("g.",)))
        subgroups = -(-prod(self._local_sizes.values()) // self._subgroup_size)
        factors += (Count(str(subgroups)),) if subgroups > 1 else ()
        outer = [iname for iname in inames if not self.is_local(iname)]
        if outer == inames:
            return Polynomial((Term(factors),))
        groups, items = _points(self.kernel, outer), _points(self.kernel, inames)
        return Polynomial((Term((*factors, groups), items),))

    def strides(self, access: AccessCount, kind: str) -> dict[int, Any]:
        axes = {
            int(tag[2:]): None if stride is None else _as_number(stride)
            for iname, stride in access.strides.items()
            if (tag := self.tags.get(iname, "")).startswith(kind) and tag != "l.auto"
        }
        return dict(sorted(axes.items()))


def _as_number(stride: Count) -> Any:
    text = str(stride)
    return int(text) if text.lstrip("-").isdecimal() else parse(text)


def get_op_map(
    program: Subject,
    count_redundant_work: bool = False,
    count_within_subscripts: bool = True,
    subgroup_size: int | str | None = None,
    entrypoint: str | None = None,
    within: Any = None,
) -> ToCountMap:
    """How often each operation runs in each type, once for each sub-group."""
    grid = _Grid(to_polyloom(program, entrypoint), subgroup_size, count_redundant_work)
    index_dtype = as_unit(program).entry(entrypoint).index_dtype
    stored = {item.dtype.name for item in grid.kernel.args if item.dtype is not None}
    entries = []
    for counts, inames in grid.parts(within):
        for item in counts.operations:
            name = _OPERATIONS.get(item.name, f"func:{item.name.removeprefix('call:')}")
            if name is None or (item.in_subscript and not count_within_subscripts):
                continue
            dtype: Any = item.dtype
            if dtype == np.int64 and (item.in_subscript or "int64" not in stored):
                dtype = index_dtype
            elif dtype == np.float64 and stored & {"float32", "float64"} == {"float32"}:
                dtype = np.float32  # as _output_types.py explains
            key = Op(dtype, name, CountGranularity.SUBGROUP, grid.kernel.name)
            entries.append((key, grid.scaled(item.times, inames, CountGranularity.SUBGROUP)))
    return ToCountMap(entries)


def _spaces(grid: _Grid) -> Mapping[str, str]:
    """A temporary without an address space is local if work items write their own parts of it."""
    open_ones = {item["name"] for item in grid.description["variables"] if not item["space"]}
    spaces: dict[str, str] = {}
    for access in count(grid.kernel).accesses:
        is_shared = access.direction == "write" and any(map(grid.is_local, access.strides))
        if access.space == "private" and is_shared and access.variable in open_ones:
            spaces[access.variable] = "local"
        spaces.setdefault(access.variable, access.space)
    return spaces


def get_mem_access_map(
    program: Subject,
    count_redundant_work: bool = False,
    subgroup_size: int | str | None = None,
    entrypoint: str | None = None,
    within: Any = None,
) -> ToCountMap:
    """How often global and local arrays are loaded and stored, by their strides."""
    grid = _Grid(to_polyloom(program, entrypoint), subgroup_size, count_redundant_work)
    spaces = _spaces(grid)
    entries = []
    for counts, inames in grid.parts(within):
        for access in counts.accesses:
            space = spaces[access.variable]
            if space == "private":
                continue
            lid_strides = grid.strides(access, "l.")
            is_shared_out = any(grid.tags.get(iname) == "l.auto" for iname in access.strides)
            is_own = space == "global" and (is_shared_out or lid_strides.get(0, 0) != 0)
            granularity = CountGranularity.WORKITEM if is_own else CountGranularity.SUBGROUP
            key = MemAccess(
                space,
                access.dtype,
                lid_strides,
                grid.strides(access, "g."),
                "load" if access.direction == "read" else "store",
                access.variable,
                count_granularity=granularity,
                kernel_name=grid.kernel.name,
            )
            entries.append((key, grid.scaled(access.times, inames, granularity)))
    return ToCountMap(entries)


def gather_access_footprint_bytes(
    program: Subject, ignore_uncountable: bool = False
) -> dict[tuple[str, str], Polynomial]:
    """The bytes of the distinct elements, under keys such as ("a", "read") and ("b", "write")."""
    return {
        (name, direction): Polynomial((Term((elements,)),)) * footprint.dtype.itemsize
        for name, footprint in count(to_polyloom(program)).footprints.items()
        for direction, elements in (("read", footprint.read), ("write", footprint.written))
        if str(elements) != "0"
    }
