"""The time of analyze_assembly with warm data, against OSACA and llvm-mca.

Arguments are further files of assembly to time. `--without-osaca` leaves out the slowest peer.
"""

import argparse
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import polyloom as plm

from ._measure import conclude, seconds

CPU, OSACA_CPU = "znver3", "ZEN3"
TRIAD = [
    "vmovupd (%rcx,%rax), %ymm1",
    "vfmadd213pd (%rdx,%rax), %ymm2, %ymm1",
    "vmovupd %ymm1, (%rsi,%rax)",
    "addq $32, %rax",
    "cmpq %r8, %rax",
]
COUPLED = [f"vaddsd %xmm{(k + 1) % 8}, %xmm{k}, %xmm{k}" for k in range(8)]


def loop(instructions, copies):
    return "\n\t".join([".L1:", *instructions * copies, "jne .L1"]) + "\n"


def own_seconds(text):
    plm.analyze_assembly(text, CPU)
    return min(seconds(plm.analyze_assembly, text, CPU) for _ in range(20))


def processor_seconds(command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def mca_seconds(path):
    program = shutil.which("llvm-mca-16") or "llvm-mca"
    return min(processor_seconds([program, f"-mcpu={CPU}", path]) for _ in range(3))


def osaca_seconds(path):
    """After a run on a short loop, which fills its cache."""
    command = [sys.executable, "-m", "osaca", "--arch", OSACA_CPU]
    short = path.with_name("short.s")
    short.write_text(loop(TRIAD, 1))
    processor_seconds([*command, short])
    return processor_seconds([*command, path])


def growth(instructions):
    """Of the time for each instruction, from 500 of them to 5,000."""
    small, large = (own_seconds(loop(instructions, n // len(instructions))) for n in (500, 5000))
    print(f"500 instructions {small * 1e3:.2f} ms, 5,000 instructions {large * 1e3:.2f} ms")
    return large / small / 10


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--without-osaca", action="store_true")
    options = parser.parse_args()
    plm.set_setting("POLYLOOM_NO_CACHE", "0")
    for path in options.files:
        ours, theirs = own_seconds(path.read_text()), mca_seconds(path)
        print(f"{path.name}: {ours * 1e3:.2f} ms, llvm-mca {theirs * 1e3:.0f} ms")
    worst_growth = max(growth(TRIAD), growth(COUPLED))
    coupled, triad = own_seconds(loop(COUPLED, 14)), own_seconds(loop(TRIAD, 100))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "triad100.s")
        path.write_text(loop(TRIAD, 100))
        gains = {"llvm-mca": mca_seconds(path) / triad}
        if not options.without_osaca:
            gains["OSACA"] = osaca_seconds(path) / triad
    against = " and ".join(f"{gain:.0f} times faster than {peer}" for peer, gain in gains.items())
    conclude(
        f"100 triads in {triad * 1e3:.2f} ms, {against}; coupled chains in {coupled * 1e3:.2f} ms; "
        f"{worst_growth:.2f} times the time for each of 5,000 instructions",
        gains["llvm-mca"] > 1
        and gains.get("OSACA", 1000) >= 1000
        and coupled < 0.01
        and worst_growth < 2,
    )


if __name__ == "__main__":
    main()
