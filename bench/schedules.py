"""Everyday kernels with and without auto_schedule, on one thread. Names choose among them."""

import sys
from dataclasses import dataclass
from statistics import geometric_mean

import numpy as np

import polyloom as plm

from ._measure import best_in_turns, conclude

REPEATS, LEAST_SPEED = 7, 0.9


@dataclass
class Case:
    ranges: str
    text: str
    shapes: dict[str, tuple[int, ...]]


SQUARE = "[i,j] : 0 <= i < m and 0 <= j < n"
CUBE = "[i,j,k] : 0 <= i < m and 0 <= j < n and 0 <= k < p"
CASES = {
    "axpy": Case("[i] : 0 <= i < n", "y[i] = y[i] + 2*x[i]", {"x": (50_000,), "y": (50_000,)}),
    "exp": Case("[i] : 0 <= i < n", "y[i] = exp(-x[i]**2)", {"x": (200_000,)}),
    "dot": Case("[i] : 0 <= i < n", "s[0] = sum(i, x[i]*x[i])", {"x": (100_000,)}),
    "matvec": Case(SQUARE, "y[i] = sum(j, a[i,j]*x[j])", {"a": (600, 600), "x": (600,)}),
    "vecmat": Case(SQUARE, "y[i] = sum(j, a[j,i]*x[j])", {"a": (600, 600), "x": (600,)}),
    "transpose": Case(SQUARE, "b[i,j] = a[j,i]", {"a": (1024, 1024)}),
    "jacobi": Case(
        SQUARE, "b[i,j] = a[i,j+1] + a[i+2,j+1] + a[i+1,j] + a[i+1,j+2]", {"a": (500, 500)}
    ),
    "columns": Case(SQUARE, "b[j,i] = a[j+1,i] - a[j,i]", {"a": (700, 700)}),
    "convolution": Case(
        "[i,j,r,s] : 0 <= i < m and 0 <= j < n and 0 <= r,s < 5",
        "b[i,j] = sum([r,s], w[r,s]*a[i+r,j+s])",
        {"a": (400, 400), "w": (5, 5)},
    ),
    "filter": Case(
        SQUARE, "y[i] = sum(j, w[j]*x[i+j])", {"x": (20_099,), "w": (100,), "y": (20_000,)}
    ),
    "nbody": Case(
        "[i,j,d] : 0 <= i,j < n and 0 <= d < 3",
        "u[i] = sum(j, q[j] / sqrt(0.1 + sum(d, (x[i,d] - x[j,d])**2)))",
        {"x": (800, 3), "q": (800,)},
    ),
    "softmax": Case(
        "[i,j,k,l] : 0 <= i < m and 0 <= j,k,l < n",
        """
        for i
            <> top = max(j, a[i,j])
            <> total = sum(k, exp(a[i,k] - top))
            b[i,l] = exp(a[i,l] - top) / total
        end
        """,
        {"a": (200, 500)},
    ),
    "triangle": Case(
        "[i,j,k] : 0 <= j <= i < n and 0 <= k < p",
        "c[i,j] = sum(k, a[i,k]*a[j,k])",
        {"a": (300, 300)},
    ),
    "small_product": Case(CUBE, "c[i,j] = sum(k, a[i,k]*b[k,j])", {"a": (20, 20), "b": (20, 20)}),
    "thin_product": Case(CUBE, "c[i,j] = sum(k, a[i,k]*b[k,j])", {"a": (20_000, 4), "b": (4, 30)}),
    "spelled_out_product": Case(
        CUBE,
        """
        for i, j
            <float64> total = 0
            for k
                total = total + a[i,k]*b[k,j]
            end
            c[i,j] = total
        end
        """,
        {"a": (300, 300), "b": (300, 300)},
    ),
    "two_products": Case(
        "[i,j,k,r,s,t] : 0 <= i,j,k,r,s,t < n",
        "<> ab[i,j] = sum(k, a[i,k]*b[k,j])\nc[r,s] = sum(t, ab[r,t]*b[t,s])",
        {"a": (200, 200), "b": (200, 200)},
    ),
    "batched_product": Case(
        "[e,i,j,k] : 0 <= e < count and 0 <= i,j,k < 24",
        "c[e,i,j] = sum(k, a[e,i,k]*b[e,k,j])",
        {"a": (200, 24, 24), "b": (200, 24, 24)},
    ),
    "tensor": Case(
        "[e,i,j,k,l] : 0 <= e < count and 0 <= i,j,k,l < 20",
        "c[e,i,j,k] = sum(l, a[i,l]*b[e,l,j,k])",
        {"a": (20, 20), "b": (50, 20, 20, 20)},
    ),
}


def speed_up(name: str, case: Case) -> float:
    kernel = plm.make_kernel(f"{{ {case.ranges} }}", case.text)
    kernel = plm.add_and_infer_dtypes(kernel, {",".join(case.shapes): np.float64})
    random = np.random.default_rng(1)
    inputs = {array: random.random(shape) for array, shape in case.shapes.items()}
    plain, scheduled = (plm.compile(k, fast_math=True) for k in (kernel, plm.auto_schedule(kernel)))
    expected, got = (run(**{n: a.copy() for n, a in inputs.items()}) for run in (plain, scheduled))
    for array in expected:
        np.testing.assert_allclose(got[array], expected[array], rtol=1e-11, atol=1e-14)
    arrays = inputs | got
    before, after = best_in_turns(REPEATS, lambda: plain(**arrays), lambda: scheduled(**arrays))
    print(f"{name:20} {1e6 * before:8.0f} us to {1e6 * after:8.0f} us, {before / after:5.2f}x")
    return before / after


def main() -> None:
    plm.set_thread_count(1)
    ratios = [speed_up(name, CASES[name]) for name in sys.argv[1:] or CASES]
    mean = geometric_mean(ratios)
    conclude(f"{mean:.2f}x on average, at least {min(ratios):.2f}x", min(ratios) >= LEAST_SPEED)


if __name__ == "__main__":
    main()
