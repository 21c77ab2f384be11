"""The time of one checked call of a small kernel, beside numba's and loopy's."""

import timeit

from ._measure import conclude

# isort: split
import loopy
import numba
import numpy as np

import polyloom

TARGET = 1.5
DOMAIN = "{ [i] : 0 <= i < n }"
STATEMENT = "out[i] = alpha * x[i] + y[i]"
DTYPES = {"alpha,x,y": np.float64}


@numba.njit
def numba_into(alpha, out, x, y):
    for i in range(len(x)):
        out[i] = alpha * x[i] + y[i]


@numba.njit
def numba_new(alpha, x, y):
    out = np.zeros(len(x))
    for i in range(len(x)):
        out[i] = alpha * x[i] + y[i]
    return out


def make_kernel(library, **options):
    return library.add_and_infer_dtypes(library.make_kernel(DOMAIN, STATEMENT, **options), DTYPES)


def microseconds(statements, names, number):
    """The statements take turns, so that a busy moment costs them all alike."""
    timers = [timeit.Timer(statement, globals=names) for statement in statements]
    rounds = [[timer.timeit(number) for timer in timers] for _ in range(100)]
    return np.min(rounds, axis=0) / number * 1e6


def main():
    x, y, out = np.random.default_rng(0).random((3, 8))
    ours = polyloom.compile(make_kernel(polyloom))
    theirs = make_kernel(loopy, target=loopy.ExecutableCTarget()).executor()
    np.testing.assert_allclose(ours(alpha=2.0, x=x, y=y)["out"], numba_new(2.0, x, y))
    names = {**globals(), "ours": ours, "theirs": theirs, "x": x, "y": y, "out": out}

    ratios = []
    print(f"{'output':10} {'polyloom':>11} {'numba':>11} {'loopy':>11}")
    for label, keywords, numba_call in [
        ("passed", "alpha=2.0, x=x, y=y, out=out", "numba_into(2.0, out, x, y)"),
        ("allocated", "alpha=2.0, x=x, y=y", "numba_new(2.0, x, y)"),
    ]:
        our_time, numba_time = microseconds([f"ours({keywords})", numba_call], names, 2000)
        (loopy_time,) = microseconds([f"theirs({keywords})"], names, 50)
        print(f"{label:10} {our_time:8.3f} us {numba_time:8.3f} us {loopy_time:8.3f} us")
        ratios.append(our_time / numba_time)
    conclude(f"a call takes {max(ratios):.2f} of numba's (target {TARGET})", max(ratios) < TARGET)


if __name__ == "__main__":
    main()
