"""What bounds the speed of a kernel, or of a loop in assembly."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from . import _abi, _core
from ._values import as_flag
from .counts import Count, Counts
from .errors import UsageError
from .kernel import Kernel

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_Path: TypeAlias = str | os.PathLike[str]


class InstructionCost(NamedTuple):
    """One instruction of a loop. Its pressure is in cycles, by port."""

    text: str
    line: int
    latency: float
    slots: float
    pressure: dict[str, float]
    is_known: bool


class Recurrence(NamedTuple):
    """A chain of instructions that leads back to itself, `distance` iterations later."""

    cycles: float  # for each iteration
    lines: list[int]
    distance: int
    through: list[str]  # registers, "flags" or "memory"


@dataclass(frozen=True)
class AssemblyAnalysis:
    """The cycles of one iteration: the greatest of four bounds, which `bottleneck` names."""

    cycles: float
    bottleneck: str
    throughput: float
    front_end: float
    recurrence: float
    window: float
    critical_path: float
    cpu: str
    label: str | None
    unknown: list[str]  # instructions without data; with any, `cycles` is only a lower bound
    verdict: str = field(repr=False)
    pressure: dict[str, float] = field(repr=False)
    critical_lines: list[int] = field(repr=False)
    recurrences: list[Recurrence] = field(repr=False)
    instructions: list[InstructionCost] = field(repr=False)
    text: str = field(repr=False)
    loops: list[str] = field(default_factory=list, repr=False)

    def plot_ports(self, path: _Path | None = None) -> "Figure":
        """Draws the load of each port against the other bounds. Needs matplotlib."""
        from ._plots import plot_ports

        return plot_ports(self, f"Loop {self.label or ''}", path)

    def __str__(self) -> str:
        return self.text


class Machine(NamedTuple):
    """Measured rates, in float64 operations or bytes a second."""

    threads: int
    peak: float
    threaded_peak: float
    bandwidths: dict[str, float]  # of one thread, by level
    threaded_bandwidth: float  # of memory
    capacities: dict[str, int]
    add_seconds: float

    def __str__(self) -> str:
        shared = f"on {self.threads} threads"
        rows = [
            ("float64 peak", self.peak, "GFLOP/s"),
            (f"float64 peak {shared}", self.threaded_peak, "GFLOP/s"),
            *((f"bandwidth of {level}", rate, "GB/s") for level, rate in self.bandwidths.items()),
            (f"bandwidth of memory {shared}", self.threaded_bandwidth, "GB/s"),
        ]
        return "\n".join(f"{label:36}{rate / 1e9:8.1f} {unit}" for label, rate, unit in rows)


class Roofline(NamedTuple):
    """A kernel's counts at certain sizes, and the limits that hold for its threads and types."""

    flops: int
    traffic_bytes: int
    footprint_bytes: int
    intensity: float
    threads: int
    peak: float
    bandwidths: dict[str, float]
    level: str  # the nearest that holds the footprint
    bottleneck: str  # "compute" or "bandwidth"
    seconds: float
    verdict: str


class CarriedDependence(NamedTuple):
    """The sink reads what the source wrote at least `distance` values of the iname earlier."""

    variable: str
    source: str
    sink: str
    distance: int
    is_exact: bool


@dataclass(frozen=True)
class LoopAnalysis:
    """An innermost loop of the machine code."""

    inames: list[str]  # outermost first
    statements: list[str]
    points: Count  # how many values the inames take together
    vector_bytes: int
    is_main: bool  # False for a remainder or a fallback of another loop
    core: AssemblyAnalysis | None
    dependences: list[CarriedDependence]
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


class KernelAnalysis:
    """What `analyze` gives. Print it for the findings in words."""

    def __init__(self, kernel: Kernel, report: dict[str, Any]) -> None:
        self.kernel = kernel
        self.flops = Count(report["flops"])
        self.traffic_bytes = Count(report["traffic_bytes"])
        self.sizes: dict[str, int] = report["sizes"]
        self.machine = Machine(**report["machine"])
        self.roofline = Roofline(**report["roofline"])
        self.loops = [_loop_from(item) for item in report["loops"]]
        self.problem: str | None = report["problem"]
        self.text: str = report["text"]

    @cached_property
    def counts(self) -> Counts:
        return Counts(self.kernel, None)

    def plot_roofline(self, path: _Path | None = None, *, seconds: float | None = None) -> "Figure":
        """Draws the kernel under the roofs, also at its measured `seconds`. Needs matplotlib."""
        from ._plots import plot_roofline

        return plot_roofline(self.roofline, self.kernel.name, seconds, path)

    def plot_ports(self, path: _Path | None = None) -> "Figure":
        """Draws the port pressure of the busiest loop. Needs matplotlib."""
        from ._plots import plot_ports

        core = self.loops[0].core if self.loops else None
        if core is None:
            raise UsageError(self.problem or "no loop of the machine code holds a statement")
        return plot_ports(core, ", ".join([self.kernel.name, *self.loops[0].inames[-1:]]), path)

    def __str__(self) -> str:
        return self.text


def _assembly_from(report: dict[str, Any]) -> AssemblyAnalysis:
    report["recurrences"] = [Recurrence(**item) for item in report["recurrences"]]
    report["instructions"] = [InstructionCost(**item) for item in report["instructions"]]
    return AssemblyAnalysis(**report)


def _loop_from(report: dict[str, Any]) -> LoopAnalysis:
    report["points"] = Count(report["points"])
    report["core"] = report["core"] and _assembly_from(report["core"])
    report["dependences"] = [CarriedDependence(**item) for item in report["dependences"]]
    return LoopAnalysis(**report)


def _optional_path(path: _Path | None) -> str | None:
    return None if path is None else os.fspath(path)


def analyze_assembly(
    text: str, cpu: str | None = None, *, model: _Path | None = None, loop: str | None = None
) -> AssemblyAnalysis:
    """Predicts the cycles of a loop in x86-64 (AT&T) or AArch64 assembly, with data in L1.

    `cpu` is LLVM's name, such as "znver3", or None for this machine's. `model` is the path of a
    model file. `loop` is a label; by default the widest and then longest loop is taken.
    """
    if isinstance(text, str):
        text = text.replace("\0", " ")  # clang puts raw bytes in the comments of debugging data
    analysis = _assembly_from(_core.analyze_assembly(text, cpu, _optional_path(model), loop))
    if analysis.unknown:
        listed = "; ".join(dict.fromkeys(analysis.unknown))
        warnings.warn(f"the cycles are a lower bound, as these are unknown: {listed}", stacklevel=2)
    return analysis


def analyze(
    kernel: Kernel,
    sizes: Mapping[str, int] | None = None,
    /,
    *,
    cpu: str | None = None,
    model: _Path | None = None,
    fast_math: bool = False,
    **more_sizes: int,
) -> KernelAnalysis:
    """Says what bounds the kernel on a CPU. Sizes that are not given are taken to be large."""
    values = {**(sizes or {}), **more_sizes}
    flags = as_flag(fast_math, _abi.FAST_MATH, "fast_math")
    report = _core.analyze(
        kernel, cpu, _optional_path(model), flags, list(values), list(values.values())
    )
    return KernelAnalysis(kernel, report)


def measure_machine(*, again: bool = False) -> Machine:
    """This machine's peak and bandwidths. They come from the cache, unless `again` is set."""
    return Machine(**_core.measure_machine(again))
