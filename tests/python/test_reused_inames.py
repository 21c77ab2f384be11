"""A reduction over the iname of a loop around it, as in a[k] / sum(k, a[k]), is another loop."""

import numpy as np
import pytest
from answers import check, kernel, refused, values

import polyloom as plm

LINE = "{ [k] : 0 <= k < n }"
SQUARE = "{ [k, j] : 0 <= k, j < n }"
A, B = values(5), values(5, 5)
CENTRED = ["out[k] = a[k] - sum(k, a[k])", "total := sum(k, a[k])\nout[k] = a[k] - total"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("for k\nout[k] = sum(k, a[k]) {if=k < 2}\nend", [A.sum()] * 2),
        ("out[0] = sum(k, sum(k, a[k]) if k == 1 else 0)", [A.sum()]),
    ],
)
def test_a_guard_on_the_loop_does_not_shorten_what_the_reduction_reads(text, expected):
    knl = kernel(LINE, text, floats="a")
    assert knl.inames == ("k",)
    check([knl], {"out": expected}, a=A)


def test_an_inner_reduction_leaves_the_loop_of_its_name_alone():
    knl = kernel(SQUARE, "for k, j\nout[k, j] = sum(k, b[k, j] * sum(j, b[k, j]))\nend", floats="b")
    check([knl], {"out": [B.sum(1) @ B] * 5}, b=B)


@pytest.mark.parametrize("text", CENTRED)
def test_facts_and_counts_see_both_loops(text):
    knl = kernel(LINE, text, floats="a")
    (read,) = knl.accesses("a")
    assert read.map.is_equal("{ [k] -> [axis0] : 0 <= k < n and 0 <= axis0 < n }")
    assert plm.count(knl).flops(n=5) == 5 + 25


def test_the_reduction_carries_dependences():
    knl = kernel(LINE, "a[k] = sum(k, a[k])")
    assert {dependence.kind for dependence in knl.dependences()} == {"flow", "anti"}


@pytest.mark.parametrize("text", CENTRED)
def test_a_buffer_holds_what_the_reduction_reads(text):
    check([plm.buffer_array(kernel(LINE, text, floats="a"), "a", [])], {"out": A - A.sum()}, a=A)


def test_a_buffer_within_a_rule_that_is_passed_the_loop():
    knl = kernel(LINE, "row(x) := sum(k, k * b[x, k])\nout[k] = b[k, k] + row(k)", floats="b")
    check([plm.buffer_array(knl, "b", [])], {"out": B.diagonal() + B @ np.arange(5)}, b=B)


@pytest.mark.parametrize(
    "change",
    [
        lambda knl: plm.assignment_to_subst(knl, "t"),
        lambda knl: plm.privatize_temporaries_with_inames(knl, "k"),
    ],
)
def test_a_temporary_of_the_loop_keeps_its_value_throughout_the_reduction(change):
    knl = kernel(LINE, "for k\n<> t = a[k]\nout[k] = sum(k, t * a[k])\nend", floats="a")
    check([knl, change(knl)], {"out": A * A.sum()}, a=A)


@pytest.mark.parametrize(
    "change",
    [
        lambda knl: plm.assignment_to_subst(knl, "t"),
        lambda knl: plm.privatize_temporaries_with_inames(knl, "j"),
        lambda knl: plm.buffer_array(knl, "out", "k"),
    ],
)
def test_a_change_outside_the_reduction_leaves_its_rule_to_be_precomputed(change):
    text = "f(x) := sum(k, b[x, k])\n<> t = a[j]\nout[j, k] = t*b[j, k] - f(j)"
    knl = plm.precompute(change(kernel(SQUARE, text, floats="a,b")), "f", "j")
    check([knl], {"out": A[:, None] * B - B.sum(axis=1, keepdims=True)}, a=A, b=B)


def test_a_reduction_is_not_recomputed_after_any_of_its_terms_has_changed():
    text = "for k\n<> t = sum(k, a[k])\na[k + 1] = 0\nout[k] = t\nend"
    with refused(plm.DependenceError, "t", "a"):
        plm.assignment_to_subst(kernel(LINE, text, floats="a", seq_dependencies=True), "t")


@pytest.mark.parametrize("use", ["out[k] = t / sum(k, t)", "out = sum(k, t - max([k], t))"])
def test_a_reduction_cannot_gather_a_temporary_from_the_loop_that_it_is_in(use):
    with refused(plm.DependenceError, "t", "k"):
        kernel(LINE, f"<> t = a[k]\n{use}")


TWICE_INVOKED = "f(x) := k*a[x] + sum(k, k*a[k])\nout[k] = f(k) + f(0) {if=k < 3}"


@pytest.mark.parametrize(
    "change",
    [lambda knl: plm.buffer_array(knl, "a", []), lambda knl: plm.precompute(knl, "f", "k")],
)
def test_a_rule_that_uses_the_loop_and_reduces_over_its_iname(change):
    knl, k = kernel(LINE, TWICE_INVOKED, floats="a"), np.arange(5)
    check([knl, change(knl)], {"out": (k * (A + A[0]) + 2 * k @ A)[:3]}, a=A)


def test_a_sweep_of_the_loop_leaves_the_range_of_a_rules_reduction_alone():
    knl = kernel(LINE, "total := sum(k, a[k])\nout[k] = total {if=k < 2}", floats="a")
    check([plm.precompute(knl, "total", "k")], {"out": [A.sum()] * 2}, a=A)


def test_the_range_of_a_rules_reduction_is_not_padded():
    knl = kernel(LINE, "row(x) := sum(k, b[x, k])\nout[k] = row(k)", floats="b")
    with refused(plm.TransformError, "k", "reduces"):
        plm.pad_inames(knl, "k:4")


@pytest.mark.parametrize("total", ["sum(k, t[k])", "total"])
def test_a_reduction_cannot_read_what_the_loop_around_it_has_yet_to_write(total):
    start = "total := sum(k, t[k])\n<> t[k] = 2*a[k]\n"
    with refused(plm.DependenceError, "t", "before it is written"):
        plm.generate_code(kernel(LINE, f"{start}out[k] = t[k] - {total}", floats="a"))
    apart = kernel(LINE, f"{start}<> s = {total}\nout[k] = t[k] - s", floats="a")
    check([apart], {"out": 2 * (A - A.sum())}, a=A)
