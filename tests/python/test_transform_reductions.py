"""pad_inames, accumulation_to_reduction and the splitting of reductions."""

import numpy as np
import pytest
from answers import check, kernel, loop_order, refused, values
from reference.harness import compare, reporting, seeds
from reference.properties import Tally, box_case

import polyloom as plm

ROWS = "{ [i,k] : first <= i < last and 0 <= k < p }"


def rows_kernel(text, domains=ROWS, dtype=np.float64):
    knl = plm.make_kernel(domains, text)
    arrays = [arg.name for arg in knl.args if arg.name in ("a", "out")]
    return plm.add_and_infer_dtypes(knl, {",".join(arrays): dtype})


@pytest.mark.parametrize(("first", "last"), [(0, 8), (3, 6), (1, 11), (3, 2)])
def test_padding_changes_no_element(first, last):
    knl = plm.pad_inames(rows_kernel("out[i] = 1 + product(k, 1 + a[i,k])"), {"i": 4})
    knl = plm.split_iname(knl, "i", 4, inner_tag="ilp")
    a = np.arange(last * 3.0).reshape(last, 3)
    out, expected = np.full((2, last), -1.0)
    expected[first:] = 1 + (1 + a[first:]).prod(1)
    plm.compile(knl)(a=a, out=out, first=first)
    np.testing.assert_array_equal(out, expected)


@pytest.mark.parametrize(
    ("domains", "multiples", "message"),
    [
        (ROWS, "k:4", "'k', which 'insn' reduces over"),
        ("{ [i,k] : 0 <= k <= i < n }", "i:4", "tied to another"),
        (ROWS, "i:0", "INAME:MULTIPLE"),
        (ROWS, "i", "INAME:MULTIPLE"),
        (ROWS, "i:2, i:4", "twice"),
    ],
)
def test_padding_is_refused(domains, multiples, message):
    with pytest.raises(plm.Error, match=message):
        plm.pad_inames(rows_kernel("out[i] = sum(k, a[i,k])", domains), multiples)


@pytest.mark.parametrize("total", ["sum(j, a[j])", "sum(k, sum(j, a[j]))"])
def test_padding_does_not_run_a_loop_whose_bound_it_leaves_unwritten(total):
    domains = [ROWS, "{ [j] : 0 <= j < stop }"]
    knl = rows_kernel(f"<> stop = i\nout[i] = {total} {{inames=i}}", domains)
    with refused(plm.TransformError, "stop"):
        plm.pad_inames(knl, "i:4")


def test_loops_without_a_buffer_can_change_after_compute():
    knl = plm.make_kernel(
        "{ [i,j,k,l] : 0 <= i,j,k,l < n }",
        "<> t[i] = sum(k, a[i,k])\nout[j] += t[l] * a[j,l]",
        [plm.GlobalArg("a,out", np.float64), ...],
    )
    knl = plm.add_prefetch(knl, "a", "k", within="writes:t")
    with pytest.raises(plm.TransformError, match="cannot pad 'i' after compute"):
        plm.pad_inames(knl, "i:4")
    knl = plm.pad_inames(plm.accumulation_to_reduction(knl, "l"), "j:4")
    a = np.arange(25.0).reshape(5, 5)
    np.testing.assert_array_equal(plm.compile(knl)(a=a, out=np.zeros(5))["out"], a @ a.sum(1))


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("out[i] = out[i] - a[i,k] + 2*a[i,k]**2", lambda a: 1 + (2 * a**2 - a).sum(1)),
        ("out[i] = a[i,k] * out[i]", lambda a: a.prod(1)),
        ("out[i] = max(out[i], a[i,k])", lambda a: a.max(1, initial=1)),
    ],
)
def test_an_accumulation_becomes_a_reduction(text, answer):
    knl = plm.accumulation_to_reduction(rows_kernel(text), "k")
    assert "for k" not in str(knl)
    for terms in (0, 3):
        a = np.arange(4.0 * terms).reshape(4, terms) - 2
        out = plm.compile(knl)(a=a, out=np.ones(4), first=0)["out"]
        np.testing.assert_array_equal(out, answer(a))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("out[i] = 2*out[i] + a[i,k]", "not of the form"),
        ("out[k] = out[k] + a[i,k]", "changes in those loops"),
        ("out[i] = out[i] + k", "differ in type"),
        ("out[i] = out[i] + a[i,k]\nb[i,k] = out[i]", "share those loops"),
    ],
)
def test_other_statements_do_not_become_reductions(text, message):
    with pytest.raises(plm.TransformError, match=message):
        plm.accumulation_to_reduction(rows_kernel(text), "k")


@pytest.mark.parametrize(
    ("name", "suffix", "count"), [("pad_inames", ":4", 15), ("accumulation_to_reduction", "", 200)]
)
def test_random_kernels_are_refused_or_keep_their_answer(name, suffix, count):
    tally, transform = Tally(), getattr(plm, name)
    for seed in seeds(count):
        with reporting(case := box_case(seed)):
            knl = case.kernel()
            for iname in knl.inames:
                if result := tally.attempt(name, lambda: transform(knl, iname + suffix)):  # noqa: B023
                    compare(case, result)
    assert tally.accepted[name]


@pytest.mark.parametrize(
    "domains", ["{ [i, j] : 0 <= j <= i < n }", "{ [i] : 0 <= i < n } { [j] : 0 <= j <= i }"]
)
@pytest.mark.parametrize(
    ("split", "order"),
    [(plm.split_reduction_inward, ["j", "i"]), (plm.split_reduction_outward, ["i", "j"])],
)
def test_reductions_are_nested(domains, split, order):
    knl = split(kernel(domains, "out[0] = sum([i, j], a[i, j])", floats="a"), "i")
    assert loop_order(knl) == order
    check([knl], {"out": [np.tril(values(5, 5)).sum()]}, a=values(5, 5))


def test_splitting_a_reduction_that_is_not_there_is_refused():
    with refused(plm.TransformError, "i"):
        plm.split_reduction_inward(kernel(ROWS, "out[i] = sum(k, a[i, k])"), "i")
