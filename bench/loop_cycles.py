"""Predicted cycles of compiled loops against this machine's, with data in L1. x86-64 only."""

import ctypes
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import polyloom as plm

from ._measure import conclude, seconds

TARGET = 0.15
SHORT, LONG, CALLS, CYCLES, ROUNDS = 256, 768, 40, 90_000, 300
FLAGS = ["-O3", "-march=x86-64-v3", "-fno-math-errno", "-falign-loops=64", "-fPIC"]


def polynomial(degree):
    return (
        "a[i] = " + "(" * degree + "s" + "".join(f" * b[i] + {k}.5)" for k in range(degree)) + ";"
    )


CHAINS = "".join(f"v{k} = v{k} * s + v{(k + 1) % 8};" for k in range(8))
# Each is the body of a loop over i. a, b, c and d are double arrays, and k and m int64 arrays.
LOOPS = {
    "shift": "a[i] = b[i] + s;",
    "triad": "a[i] = b[i] + s * c[i];",
    "four streams": "a[i] = b[i] + d[i] * c[i];",
    "three-point stencil": "a[i] = s * (b[i - 1] + b[i] + b[i + 1]);",
    "five-point stencil": "a[i] = s * (b[i - 2] + b[i - 1] + b[i + 1] + b[i + 2]) + b[i];",
    "dot product": "v0 += b[i] * c[i];",
    "quotient": "a[i] = b[i] / c[i];",
    "norm": "a[i] = __builtin_sqrt(b[i] * b[i] + c[i] * c[i]);",
    **{f"degree {degree}": polynomial(degree) for degree in (4, 12, 24, 48)},
    "coupled chains": CHAINS,
    "separate chains": "".join(f"v{k} = v{k} * s + b[i];" for k in range(8)),
    "filter": "v0 = v0 * s + b[i]; a[i] = v0;",
    "continued fraction": "v0 = b[i] + s / (v0 + 2);",
    "compensated sum": "v2 = b[i] - v1; v3 = v0 + v2; v1 = (v3 - v0) - v2; v0 = v3;",
    "reload": "a[i] = ((volatile double *)a)[i - 1] * s + b[i];",
    "distant reload": "a[i] = ((volatile double *)a)[i - 3] * s + b[i];",
    "sum in memory": "*(volatile double *)a += b[i];",
    "integer sum in memory": "*(volatile long *)m += k[i];",
    "integer reload": "m[i] = ((volatile long *)m)[i - 1] * 3 + k[i];",
    "prefix sum": "h += k[i]; m[i] = h;",
    "hash": "h = (h ^ k[i]) * 0x100000001b3;",
    "shift register": "h ^= h << 13; h ^= h >> 7; h ^= h << 17; m[i] = h;",
    "pointer chase": "h = k[h & 63];",
    "lookup": "a[i] = ((volatile double *)b)[k[i]];",
    "gather": "a[i] = b[k[i]];",
    "choice": "a[i] = __builtin_fabs(b[i] - s) > 1 ? s : 2;",
    "mixed arithmetic": "a[i] = b[i] * (c[i] + d[i]) - s * (c[i] * d[i] + b[i]);",
    "remainder": "m[i] = (k[i] + 1000003) % (h + 7);",
    "narrow store": "*(volatile int *)(m + i) = h; h += ((volatile long *)m)[i];",
    "maximum": "v0 = b[i] > v0 ? b[i] : v0;",
    "conversion": "a[i] = k[i] * s;",
}
FUNCTION = """
void run(long n, double *restrict a, double *restrict b, double *restrict c, double *restrict d,
         long *restrict k, long *restrict m) {
    double s = d[-1], v0 = d[0], v1 = d[1], v2 = d[2], v3 = d[3], v4 = d[4], v5 = d[5], v6 = d[6],
           v7 = d[7];
    unsigned long h = k[-1];
    for (long i = 0; i < n; i++) { BODY }
    a[-8] = v0 + v1 + v2 + v3 + v4 + v5 + v6 + v7;
    m[-8] = h;
}
"""
DRIVER = """
void run(long, void *, void *, void *, void *, void *, void *);
void repeat(long calls, long n, char *p, long gap) {
    while (calls--) {
        run(n, p, p + gap, p + 2 * gap, p + 3 * gap, p + 4 * gap, p + 5 * gap);
        __builtin_ia32_lfence();
    }
}
void count_cycles(long cycles) {
    for (long x = 3; cycles > 0; cycles -= 3)
        __asm__ volatile("imulq %0, %0" : "+r"(x));
}
"""


def build(folder, number, body):
    source, listing, library = (Path(folder, f"{number}.{suffix}") for suffix in ("c", "s", "so"))
    source.write_text(FUNCTION.replace("BODY", body))
    subprocess.run(["cc", *FLAGS, "-S", source, "-o", listing], check=True)
    subprocess.run(["cc", "-shared", listing, Path(folder, "driver.o"), "-o", library], check=True)
    return listing.read_text(), ctypes.CDLL(str(library))


def cycles_per_element(library):
    gap = 8192 + 64  # so that no load has the low address bits of a recent store
    storage = np.zeros(7 * gap // 8 + 512)
    storage = storage[-storage.ctypes.data % 4096 // 8 :]
    storage[: 64 + 4 * gap // 8 - 8] = 0.5  # k and m stay 0
    start = ctypes.c_void_p(storage.ctypes.data + 512)

    runs = [(library.count_cycles, CYCLES)]
    runs += [(library.repeat, CALLS, n, start, gap) for n in (SHORT, LONG)]
    clock, short, long = np.min([[seconds(*run) for run in runs] for _ in range(ROUNDS)], axis=0)
    overhead = min(seconds(library.count_cycles, 0) for _ in range(ROUNDS))
    return (long - short) * CYCLES / (clock - overhead) / CALLS / (LONG - SHORT)


def main():
    plm.set_setting("POLYLOOM_NO_CACHE", "0")
    errors = []
    with tempfile.TemporaryDirectory() as folder:
        compile_driver = ["cc", "-O2", "-fPIC", "-xc", "-c", "-", "-o", Path(folder, "driver.o")]
        subprocess.run(compile_driver, input=DRIVER, text=True, check=True)
        for number, (name, body) in enumerate(LOOPS.items()):
            listing, library = build(folder, number, body)
            analysis = plm.analyze_assembly(listing)
            lanes = 4 if any("ymm" in each.text for each in analysis.instructions) else 1
            measured = lanes * cycles_per_element(library)
            errors.append(abs(analysis.cycles - measured) / measured)
            print(f"{name:22} {measured:6.2f} measured {analysis.cycles:6.2f}", analysis.bottleneck)
    mean = np.mean(errors)
    conclude(f"mean error on {analysis.cpu}: {mean:.1%} over {len(errors)} loops", mean < TARGET)


if __name__ == "__main__":
    main()
