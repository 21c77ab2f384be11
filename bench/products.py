"""Products as auto_schedule leaves them, beside OpenBLAS through NumPy, on one thread."""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

from collections.abc import Callable
from statistics import geometric_mean

import numpy as np
from numpy.typing import DTypeLike, NDArray

import polyloom as plm

from ._measure import best_in_turns, conclude, seconds

Array = NDArray[np.floating]
REPEATS = 15
TARGET, MOST_SCHEDULING_SECONDS = 0.85, 0.2
BOX = "{ [i,j,k] : 0 <= i < m and 0 <= j < n and 0 <= k < p }"


def compare(
    title: str,
    kernel: plm.Kernel,
    arguments: dict[str, Array],
    peer: Callable[[], Array],
    flops: int,
) -> tuple[float, float]:
    """Gives our speed over the peer's, and the seconds that scheduling takes."""
    kernel = plm.add_and_infer_dtypes(kernel, {"A,B": arguments["A"].dtype})
    scheduling = seconds(plm.auto_schedule, kernel)
    run = plm.compile(plm.auto_schedule(kernel), fast_math=True)
    ours, theirs = best_in_turns(REPEATS, lambda: run(**arguments), peer)
    np.testing.assert_allclose(arguments["C"].ravel(), peer().ravel(), rtol=1e-4)
    print(
        f"{title:32} {flops / ours / 1e9:6.1f} GFLOP/s, {theirs / ours:.2f} of OpenBLAS; "
        f"scheduled in {1e3 * scheduling:.0f} ms"
    )
    return theirs / ours, scheduling


def product(size: int, dtype: DTypeLike, left: str, right: str) -> tuple[float, float]:
    a, b, c, expected = np.random.default_rng(1).random((4, size, size)).astype(dtype)
    first, second = a if left == "i,k" else a.T, b if right == "k,j" else b.T
    return compare(
        f"A[{left}] B[{right}] {np.dtype(dtype)} {size}",
        plm.make_kernel(BOX, f"C[i,j] = sum(k, A[{left}] * B[{right}])"),
        {"A": a, "B": b, "C": c},
        lambda: np.matmul(first, second, out=expected),
        2 * size**3,
    )


def contraction(size: int, count: int, is_last_axis: bool) -> tuple[float, float]:
    """A matrix applied along one axis of each of many small tensors."""
    random = np.random.default_rng(1)
    a = random.random((size, size))
    b, c, expected = random.random((3, count, size, size, size))
    term = "A[k,l] * B[e,i,j,l]" if is_last_axis else "A[i,l] * B[e,l,j,k]"
    shape = (-1, size) if is_last_axis else (count, size, -1)
    operands = (b.reshape(shape), a.T) if is_last_axis else (a, b.reshape(shape))
    return compare(
        f"{term} {size}",
        plm.make_kernel(
            f"{{ [e,i,j,k,l] : 0 <= e < count and 0 <= i,j,k,l < {size} }}",
            f"C[e,i,j,k] = sum(l, {term})",
        ),
        {"A": a, "B": b, "C": c},
        lambda: np.matmul(*operands, out=expected.reshape(shape)),
        2 * count * size**4,
    )


def main() -> None:
    plain = [
        product(size, dtype, "i,k", "k,j")
        for dtype in (np.float64, np.float32)
        for size in (1024, 1001)
    ]
    turned = [("k,i", "k,j"), ("i,k", "j,k"), ("k,i", "j,k")]
    others = [product(1024, np.float64, left, right) for left, right in turned]
    others += [contraction(size, 1000, is_last) for size in (5, 8) for is_last in (False, True)]
    mean = geometric_mean(ratio for ratio, _ in plain)
    slowest = max(scheduling for _, scheduling in plain + others)
    conclude(
        f"plain products: {mean:.2f} of OpenBLAS; scheduling takes up to {slowest:.2f} s",
        mean >= TARGET and slowest < MOST_SCHEDULING_SECONDS,
    )


if __name__ == "__main__":
    main()
