"""The peak and the bandwidths that rooflines are drawn against."""

import polyloom as plm

from ._measure import conclude

machine = plm.measure_machine(again=True)
print(machine)
rates = list(machine.bandwidths.values())
conclude(
    f"{machine.peak / 1e9:.1f} GFLOP/s and {rates[-1] / 1e9:.1f} GB/s from memory on one thread",
    min(rates) == rates[-1],
)
