"""What a g.0 tag costs a small launch, and what it gains large ones on all processors."""

import sys
from functools import partial

from ._measure import best_in_turns, conclude

# isort: split
import numpy as np

import polyloom

MOST_SMALL_RATIO = 1.1
REPEATS = 1000  # within the kernel, so that Python's own time does not count

STENCIL = (
    "{ [r, i, j] : 0 <= r < repeats and 1 <= i, j < n - 1 }",
    "for r, i, j\n"
    "out[i, j] = a[i - 1, j] + a[i + 1, j] + a[i, j - 1] + a[i, j + 1] - 4 * a[i, j]\nend",
)
SINES = ("{ [i] : 0 <= i < n }", "out[0] = sum(i, sin(a[i]))")
HISTOGRAM = ("{ [i] : 0 <= i < n }", "out[int64(a[i] * 1e6)] += sin(a[i]) {atomic}")


def compare(name, text, **arguments):
    """The time with the tag over the time without it."""
    kernel = polyloom.add_dtypes(polyloom.make_kernel(*text), {"a,out": np.float64})
    programs = [polyloom.compile(k) for k in (kernel, polyloom.tag_inames(kernel, "i:g.0"))]
    times = best_in_turns(15, *(partial(program, **arguments) for program in programs))
    plain, tagged = (time / arguments.get("repeats", 1) for time in times)
    print(f"{name:20} {plain * 1e6:10.3f} us   g.0 {tagged * 1e6:10.3f} us {plain / tagged:6.2f}x")
    return tagged / plain


def stencil(n, repeats):
    arrays = {"a": np.ones((n, n)), "out": np.ones((n - 1, n - 1))}
    return compare(f"stencil {n}x{n}", STENCIL, repeats=repeats, **arrays)


def main():
    print(f"{polyloom.thread_count()} threads")
    small = stencil(32, REPEATS)
    for n in map(int, sys.argv[1:] or (128, 192, 512, 2048)):
        stencil(n, max(1, REPEATS * 32**2 // n**2))
    a = np.random.default_rng(1).random(10**6)
    compare("sum of sines", SINES, a=a, out=np.zeros(1))
    compare("atomic histogram", HISTOGRAM, a=a, out=np.zeros(10**6))
    figure = f"a small launch takes {small:.2f} of the untagged time (target {MOST_SMALL_RATIO})"
    conclude(figure, small <= MOST_SMALL_RATIO)


if __name__ == "__main__":
    main()
