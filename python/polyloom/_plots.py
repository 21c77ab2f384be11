"""The pictures of an analysis. Only this module needs matplotlib."""

import os
from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

try:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
except ImportError as error:
    raise ImportError("Polyloom's plots need matplotlib: pip install matplotlib") from error

if TYPE_CHECKING:
    from .analysis import AssemblyAnalysis, Roofline

GIGA = 1e9
MOST_MNEMONICS = 9


def _new_axes(title: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(8.5, 4.8), layout="constrained")
    axes = figure.subplots()
    axes.set_title(title, loc="left", parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    return figure, axes


def _finish(figure: Figure, path: str | os.PathLike[str] | None) -> Figure:
    figure.legend(loc="outside right center", frameon=False)
    if path is not None:
        figure.savefig(path, dpi=150)
    return figure


def plot_roofline(
    roofline: "Roofline", name: str, seconds: float | None, path: str | os.PathLike[str] | None
) -> Figure:
    threads = f"{roofline.threads} thread{'s' * (roofline.threads > 1)}"
    figure, axes = _new_axes(f"Roofline of {name} on {threads}")
    ridges = {level: roofline.peak / rate for level, rate in roofline.bandwidths.items()}
    marked = [*ridges.values(), *([roofline.intensity] if roofline.flops else [])]
    left, right = min(marked) / 8, max(marked) * 8
    peak = roofline.peak / GIGA
    label = f"peak, {peak:.0f} GFLOP/s"
    axes.plot([min(ridges.values()), right], [peak, peak], "k", linewidth=2.5, label=label)
    for level, ridge in ridges.items():
        rate = roofline.bandwidths[level] / GIGA
        width = 2.5 if level == roofline.level else 1
        axes.plot([left, ridge], [left * rate, peak], lw=width, label=f"{level}, {rate:.0f} GB/s")
    points = [("at best", roofline.seconds, "white"), ("measured", seconds, "black")]
    for meaning, duration, fill in points:
        if duration and roofline.flops:
            rate = roofline.flops / duration / GIGA
            label = f"{meaning}, {rate:.3g} GFLOP/s"
            axes.plot(roofline.intensity, rate, "ko", markerfacecolor=fill, ms=8, label=label)
    axes.set(xscale="log", yscale="log", xlim=(left, right))
    axes.set(xlabel="flops per byte", ylabel="GFLOP/s")
    axes.grid(alpha=0.3)
    return _finish(figure, path)


def _pressure_by_mnemonic(analysis: "AssemblyAnalysis", ports: list[str]) -> dict[str, list[float]]:
    rows = defaultdict(list)
    for instruction in analysis.instructions:
        if instruction.pressure:
            row = [instruction.pressure.get(port, 0) for port in ports]
            rows[instruction.text.split()[0]].append(row)
    heaviest = sorted(rows, key=lambda mnemonic: -np.sum(rows[mnemonic]))
    for mnemonic in heaviest[MOST_MNEMONICS:]:
        rows["others"] += rows.pop(mnemonic)
    return {mnemonic: list(np.sum(group, axis=0)) for mnemonic, group in rows.items()}


def plot_ports(
    analysis: "AssemblyAnalysis", name: str, path: str | os.PathLike[str] | None
) -> Figure:
    figure, axes = _new_axes(f"{name.strip()} on {analysis.cpu}: {analysis.cycles:.2f} cycles")
    ports = [port for port, load in analysis.pressure.items() if load > 1e-6]
    stacked = np.zeros(len(ports))
    for mnemonic, loads in _pressure_by_mnemonic(analysis, ports).items():
        axes.bar(ports, loads, bottom=stacked, label=mnemonic)
        stacked += loads
    for bound, style in ("recurrence", "-"), ("front_end", "--"), ("window", ":"):
        cycles = getattr(analysis, bound)
        label = f"{bound.replace('_', ' ')}, {cycles:.2f}"
        axes.axhline(cycles, color="black", linestyle=style, linewidth=1.2, label=label)
    axes.set(ylabel="cycles per iteration", ylim=(0, 1.1 * analysis.cycles))
    axes.tick_params(axis="x", labelrotation=90)
    axes.grid(axis="y", alpha=0.3)
    return _finish(figure, path)
