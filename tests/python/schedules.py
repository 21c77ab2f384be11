"""What the tests of auto_schedule share."""

import numpy as np

import polyloom as plm

BOX = "{ [i,j,k] : 0 <= i < m and 0 <= j < n and 0 <= k < p }"
PLANE = "{ [i,j] : 0 <= i < m and 0 <= j < n }"
PRODUCTS = {
    "plain": ("C[i,j] = sum(k, A[i,k] * B[k,j])", False, False, lambda a, b, c: a @ b),
    "transposed": ("C[i,j] = sum(k, A[k,i] * B[j,k])", True, True, lambda a, b, c: a @ b),
    "scaled": (
        "C[i,j] = 2*sum(k, A[i,k] * B[k,j]) - 3*C[i,j]",
        False,
        False,
        lambda a, b, c: 2 * a @ b - 3 * c,
    ),
    "accumulated": ("C[i,j] = C[i,j] - A[i,k] * B[j,k]", False, True, lambda a, b, c: c - a @ b),
    "spelled_out": (
        "for i, j\n<float64> t = 1\nfor k\nt = t + A[i,k]*B[k,j]\nend\nC[i,j] = 2*t\nend",
        False,
        False,
        lambda a, b, c: 2 * (1 + a @ b),
    ),
    "distances": (
        "C[i,j] = sum(k, (A[i,k] + 1 - B[k,j])**2)",
        False,
        False,
        lambda a, b, c: ((a[:, :, None] + 1 - b) ** 2).sum(1),
    ),
}


def typed(domains, text, dtype=np.float64, **options):
    kernel = plm.make_kernel(domains, text, **options)
    names = [arg.name for arg in kernel.args if arg.name not in ("m", "n", "p", "count")]
    return plm.add_and_infer_dtypes(kernel, {",".join(names): dtype})


def scheduled_with_steps(kernel, capsys, **options):
    scheduled = plm.auto_schedule(kernel, print_steps=True, **options)
    script = capsys.readouterr().out
    replayed = {"plm": plm, "kernel": kernel}
    exec(script, replayed)
    assert replayed["kernel"] == scheduled
    return scheduled, script


def small_integers(seed, dtype, *shapes):
    """Their sums are exact in any order."""
    random = np.random.default_rng(seed)
    return [random.integers(-4, 5, shape).astype(dtype) for shape in shapes]


def check_product(run, name, dtype, sizes):
    _, turns_a, turns_b, answer = PRODUCTS[name]
    for m, n, p in sizes:
        a, b, c = small_integers(m, dtype, (m, p), (p, n), (m, n))
        expected = answer(a, b, c)
        run(A=a.T.copy() if turns_a else a, B=b.T.copy() if turns_b else b, C=c)
        np.testing.assert_array_equal(c, expected)
