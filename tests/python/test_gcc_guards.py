"""Loops that gcc would get wrong: several terms for one sum, and accesses that overlap."""

import itertools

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
        "\n".join(["for e", *(f"out[0] = out[0] + x[e, {k}]" for k in [2, 1, 0]), "end"]),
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
    "text",
    [
        "out[e] = sum(i, x[e, i])",
        "out[i] = out[i] + x[e, i]",
        "out[3*i + j] = out[3*i + j] + x[e, i] * x[e, j]",
        "out[0] = sum(e, x[e, 0])",
    ],
)
def test_one_term_in_each_iteration_is_left_to_the_compiler(text):
    assert "PLM_IN_ORDER" not in plm.generate_code(kernel(ROWS, text, floats="x")).source


def in_plain_python(loops, sizes, statements, arrays):
    for point in itertools.product(*(range(sizes[iname]) for iname in loops)):
        exec(statements, arrays | dict(zip(loops, point, strict=True)))


CELL = "\n".join(f"o[4*i + {k}] = o[4*i + {k}] + max(x[{30 * k}], 1)" for k in [3, 1, 2, 4, 0])


@pytest.mark.parametrize("fast_math", [False, True])
@pytest.mark.parametrize("dtype", [np.int32, np.int64, np.float64])
@pytest.mark.parametrize(
    ("loops", "statements"),
    [
        ("ji", "o[i + j] = x[70 - i + j]"),
        ("ji", "o[2*i + j] = x[i + 1]"),
        ("ij", "o[i + 2*j] = x[i + 2*j + 1] + x[i + 30*j]"),
        ("ji", "o[3*i + j] = x[j - 3*i + 200] % 16"),
        ("ji", "o[i + j] = o[i + j] + x[i] * x[j]"),
        ("ji", "o[i + j % 8] = x[70 - i + j]"),
        ("i", CELL),
        ("i", "o[3*i + 4] = o[3*i] + x[1]\no[3*i + 5] = o[3*i + 1] + x[1]"),
        ("ij", "o[8*i - j + 9] = o[8*i - j + 7] + x[i + j]"),
    ],
)
def test_stores_and_reads_keep_their_order(loops, statements, dtype, fast_math):
    data = [plm.GlobalArg(name, dtype, 600) for name in "ox"]
    text = f"for {', '.join(loops)}\n{statements}\nend"
    knl = kernel("{ [i, j] : 0 <= i < 67 and 0 <= j < 8 }", text, *data, seq_dependencies=True)
    x, expected = values(600).astype(dtype), np.zeros(600, dtype)
    in_plain_python(loops, {"i": 67, "j": 8}, statements, {"x": x, "o": expected})
    np.testing.assert_array_equal(plm.compile(knl, fast_math=fast_math)(x=x)["o"], expected)


def test_a_window_that_moves_keeps_its_last_store():
    knl = kernel(
        "{ [j, i] : 0 <= j < 8 and j <= i < j + 67 }", "o[i] = x[70 - i + 2*j]", floats="x"
    )
    x, expected = values(78), np.zeros(74)
    for j in range(8):
        expected[j : j + 67] = x[70 + j : 3 + j : -1]
    check([knl], {"o": expected}, x=x)


@pytest.mark.parametrize(
    "text",
    [
        "o[3*e + i] = x[e, i]",
        "o[9*e + 3*j + i] = x[e, i]",
        "o[e + i, i] = x[e, i]",
        "o[e + i] = o[e + i] + x[e, i]",
        "o[e] = o[e + 1] + x[e, 0]",
        "o[2*e + 1] = o[2*e] + o[2*e + 2] + x[e, 0]",
        "o[2*e] = x[e, 0]\no[2*e + 1] = x[e, 1]",
    ],
)
def test_stores_that_gcc_gets_right_are_left_to_it(text):
    knl = kernel(ROWS, text, floats="x", seq_dependencies=True)
    assert "PLM_KEEP_LOOP" not in plm.generate_code(knl).source


def test_the_stores_of_tiles_are_left_to_gcc():
    knl = kernel(ROWS, "o[3*e + i] = x[e, i]", floats="x")
    tiled = plm.split_iname(knl, "e", 16, slabs=(0, 1))
    assert "PLM_KEEP_LOOP" not in plm.generate_code(tiled).source
