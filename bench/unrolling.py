"""Time and peak memory of a fully unrolled matrix product, up to a million statements."""

import re
from pathlib import Path

from ._measure import best_seconds, conclude, in_new_process

# isort: split
import numpy as np

import polyloom

TARGET_MEGABYTES = 300
LOOPY_SIZE = 8  # loopy needs minutes for 20


def unrolled_product(library, size, **options):
    kernel = library.make_kernel(
        f"{{ [i, j, k] : 0 <= i, j, k < {size} }}",
        "C[i, j] = C[i, j] + A[i, k] * B[k, j]",
        **options,
    )
    kernel = library.add_and_infer_dtypes(kernel, {"A,B,C": np.float64})
    return library.tag_inames(kernel, "i:unr, j:unr, k:unr")


def our_source(size):
    return polyloom.generate_code(unrolled_product(polyloom, size)).source


def peak_megabytes(size):
    """Of the whole process, with Python, NumPy and the source as a string."""
    assert our_source(size).count(";") >= size**3
    kilobytes = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    return int(kilobytes) * 1024 / 1e6


def loopy_source(size):
    import loopy  # not at the top, where it would count towards the peak

    kernel = unrolled_product(loopy, size, target=loopy.CTarget())
    return loopy.generate_code_v2(kernel).device_code()


def main():
    for size in (LOOPY_SIZE, 50, 100):
        time = best_seconds(5, our_source, size)
        print(f"{size**3:9,} statements: {time * 1e3:8.2f} ms")
    loopy_source(1)
    print(
        f"{LOOPY_SIZE**3:9,} in loopy:   {best_seconds(1, loopy_source, LOOPY_SIZE) * 1e3:8.2f} ms"
    )
    peak = in_new_process(peak_megabytes, 100, method="spawn")
    conclude(
        f"a million statements take {peak:.0f} MB (target {TARGET_MEGABYTES})",
        peak < TARGET_MEGABYTES,
    )


if __name__ == "__main__":
    main()
