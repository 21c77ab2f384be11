"""Loops that add several terms to one sum in each iteration, which gcc 11 to 13 can vectorise wrongly."""

import numpy as np
import pytest
from answers import check, kernel, loop_order, values

import polyloom as plm

ROWS = "{ [e, i, j] : 0 <= e < n and 0 <= i, j < 3 }"
X = values(41, 3)
TOTAL = [X.sum()]

SUMS = {
    "backwards": ("out[0] = sum([e, i], x[e, 2 - i])", TOTAL),
    "squares": ("out[0] = sum([e, i], x[e, 2 - i] * x[e, 2 - i])", [(X * X).sum()]),
    "updates": ("out[0] = out[0] + x[e, 2 - i]", TOTAL),
    "one_statement": ("out[0] = out[0] + x[e, 2] + x[e, 1] + x[e, 0]", TOTAL),
    "bracketed": ("out[0] = x[e, 0] + (x[e, 1] + (x[e, 2] + out[0]))", TOTAL),
    "three_statements": (
        "for e\nout[0] = out[0] + x[e, 2]\nout[0] = out[0] + x[e, 1]\nout[0] = out[0] + x[e, 0]\nend",
        TOTAL,
    ),
    "through_temporaries": (
        "for e\n<> u = out[0] + x[e, 2]\n<> v = u + x[e, 1]\nout[0] = v + x[e, 0]\nend",
        TOTAL,
    ),
    "through_a_row": (
        "for e\n<> t[j] = 2 * x[e, j]\nout[0] = out[0] + t[2 - i]\nend",
        [2 * X.sum()],
    ),
}


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", SUMS)
def test_each_term_counts_once(name, dtype):
    text, expected = SUMS[name]
    data = plm.GlobalArg("x", dtype, "n, 3"), plm.GlobalArg("out", dtype, 1)
    knl = kernel(ROWS, text, *data, seq_dependencies=True)
    unrolled = [plm.tag_inames(knl, "i:unr")] if "i" in loop_order(knl) else []
    check([knl, *unrolled], {"out": expected}, x=X.astype(dtype), out=np.zeros(1, dtype))


def test_each_term_counts_once_on_threads():
    x = values(50_001, 3).astype(np.float32)
    knl = kernel(ROWS, SUMS["backwards"][0], plm.GlobalArg("x", np.float32, "n, 3"))
    check([plm.tag_inames(knl, "e:g.0")], {"out": [x.sum()]}, x=x)


def test_each_term_counts_once_below_a_bound_in_a_temporary():
    domains = ["{ [e] : 0 <= e < n }", "{ [i] : 0 <= i < m }"]
    text = "<> m = 3\nout[0] = sum([e, i], x[e, 2 - i])"
    knl = kernel(domains, text, plm.GlobalArg("x", np.float32, "n, 3"))
    check([knl], {"out": TOTAL}, x=X.astype(np.float32))


def test_each_factor_counts_once():
    x = 2.0 ** (X % 3)
    knl = kernel(ROWS, "out[0] = product([e, i], x[e, 2 - i])", floats="x")
    check([knl], {"out": [x.prod()]}, x=x)


def test_each_term_counts_once_in_a_c_function():
    knl = kernel(
        "{ [e] : 0 <= e < n }",
        "extern pure float64 add(float64, float64, float64, float64)\n"
        "out[0] = add(out[0], x[e, 2], x[e, 1], x[e, 0])",
        floats="x,out",
        preambles=["static double add(double s, double a, double b, double c) { return s+a+b+c; }"],
    )
    check([knl], {"out": TOTAL}, x=X, out=np.zeros(1))


@pytest.mark.parametrize(
    "text", ["out[e] = sum(i, x[e, i])", "out[i] = out[i] + x[e, i]", "out[0] = sum(e, x[e, 0])"]
)
def test_one_term_in_each_iteration_is_left_to_the_compiler(text):
    assert "PLM_IN_ORDER" not in plm.generate_code(kernel(ROWS, text, floats="x")).source
