"""Keywords and forms of values that scripts written for loopy use."""

import numpy as np
import pytest
from answers import check, kernel, refused, values

import polyloom as plm

LINE = "{ [i] : 0 <= i < n }"
PLANE = "{ [i, j] : 0 <= i < n and 0 <= j < m }"


def test_hints_change_nothing():
    hinted = kernel(
        LINE,
        "out[i] = a[i]",
        plm.GlobalArg("a", float, dim_names="x", alignment=64),
        plm.ValueArg("n", np.int32, approximately=1000, is_output=False, is_input=True),
        lang_version=(2018, 2),
        silenced_warnings=["unused_inames"],
    )
    plain = kernel(LINE, "out[i] = a[i]", plm.GlobalArg("a", float), plm.ValueArg("n", np.int32))
    assert hinted == plain
    assert plm.split_iname(plain, "i", 2, do_tagged_check=False) == plm.split_iname(plain, "i", 2)


@pytest.mark.parametrize("tags", ["f,f", ["N0", "N1"], "stride:1,stride:n"])
def test_dim_tags_give_a_layout(tags):
    a = np.asfortranarray(values(3, 4))
    knl = kernel(PLANE, "out[i, j] = a[i, j]", plm.GlobalArg("a", float, "n, m", tags))
    check([knl], {"out": a}, a=a)
    with refused(plm.UsageError, "a", "dim_tags"):
        plm.Builder().declare(plm.GlobalArg("a", dim_tags=tags))


def test_lists_stand_for_text():
    text = "f(x) := 2*x\nout[i, j] = f(i) + f(i + 1)"
    knl = kernel(PLANE, text)
    assert plm.tag_inames(knl, ["i:ilp.seq", "j:unr_hint"]) == plm.tag_inames(knl, "i:ilp")
    assert plm.precompute(knl, ["f(i)", "f(i + 1)"], "i") == plm.precompute(knl, "f", "i")
    with refused(plm.UsageError, "subst_use"):
        plm.precompute(knl, ["f(i)", "g(i)"], "i")
    chains = frozenset({("j", "i")})
    assert kernel(PLANE, text, loop_priority=chains) == kernel(PLANE, text, loop_priority="j,i")


def test_two_buffers_may_ask_for_the_same_loop_name():
    a = values(6)
    knl = kernel(LINE, "f(x) := a[x]\ng(x) := x\nout[i] = f(i) * g(i)", floats="a")
    for rule in "fg":
        knl = plm.precompute(knl, rule, "i", precompute_inames="p")
    assert knl.inames == ("i", "p", "p_0")
    check([knl], {"out": a * np.arange(6)}, a=a)


@pytest.mark.parametrize(("iname", "size"), [("min", "max"), ("floor", "nan"), ("mod", "ceil")])
def test_a_domain_may_use_names_that_isl_reserves(iname, size):
    a = values(7)
    domain = f"{{ [{iname}] : 0 <= {iname} < {size} }}"
    knl = kernel(domain, f"out[{iname}] = a[{iname}]", floats="a")
    check([plm.split_iname(knl, iname, 4)], {"out": a}, a=a)


def test_nan_does_not_empty_a_domain():
    with refused(plm.ParseError):
        kernel("{ [i] : 0 <= i < nan or i = 9 }", "out[i] = 1")
