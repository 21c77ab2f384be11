"""Transformations keep the meaning of a written barrier, or are refused."""

import numpy as np
import pytest
from answers import check, kernel, refused, values

import polyloom as plm

LINE = "{ [i] : 0 <= i < n }"


def with_barriers(*statements, tag="g.0"):
    text = "\n... gbarrier\n".join(statements)
    knl = kernel(
        LINE, f"for i\n{text}\nend", plm.GlobalArg("a", float, "n + 1"), seq_dependencies=True
    )
    return plm.tag_inames(knl, {"i": tag})


@pytest.mark.parametrize("tag", ["g.0", "for"])
def test_a_value_is_not_recomputed_after_another_iteration_has_changed_its_input(tag):
    knl = with_barriers("<> t = a[i]", "a[i + 1] = 0", "out[i] = t", tag=tag)
    with refused(plm.DependenceError, "t", "barrier", "a", "i"):
        plm.assignment_to_subst(knl, "t")


def test_a_value_is_recomputed_after_a_barrier_that_leaves_its_inputs():
    knl = with_barriers("<> u = a[i]\n<> t = 2*u", "a[i + 1] = 0", "out[i] = t")
    a = values(6)
    check([knl, plm.assignment_to_subst(knl, "t")], {"out": 2 * a[:-1]}, a=a)


def test_a_barrier_outlives_the_assignment_after_it():
    knl = with_barriers("a[i] = a[i] + 10", "<> t = a[i + 1]\nout[i] = t")
    a = values(6)
    expected = {"out": np.append(a[1:-1] + 10, a[-1])}
    check([knl, plm.assignment_to_subst(knl, "t")], expected, a=a)


@pytest.mark.parametrize("tag", ["g.0", "for"])
def test_a_buffer_does_not_hide_an_exchange_at_a_barrier(tag):
    knl = with_barriers("a[i] = a[i] + 10", "out[i] = a[i + 1]", tag=tag)
    with refused(plm.DependenceError, "a", "barrier", "i"):
        plm.buffer_array(knl, "a", [])


def test_a_buffer_of_one_iteration_spans_a_barrier():
    knl = with_barriers("a[i] = a[i] + 10", "out[i] = a[i]")
    check([plm.buffer_array(knl, "a", [])], {"out": values(6)[:-1] + 10}, a=values(6))


def test_a_buffer_is_loaded_after_the_barrier_before_its_uses():
    knl = with_barriers("a[i] = a[i] + 10", "out[i] = a[i + 1] {id=late}")
    a = values(6)
    expected = {"out": np.append(a[1:-1] + 10, a[-1])}
    check([plm.buffer_array(knl, "a", [], within="id:late")], expected, a=a)


def test_a_barrier_before_a_call_stays_before_the_callee():
    copy = plm.make_function("{ [k] : 0 <= k < 1 }", "y[k] = x[k]", "y, x", name="copy")
    knl = with_barriers("a[i] = a[i] + 10", "[]: out[i] = copy([]: a[i + 1])")
    a = values(6)
    check([plm.merge([knl, copy])], {"out": np.append(a[1:-1] + 10, a[-1])}, a=a)


def test_padding_makes_no_second_barrier():
    text = "for i\nb[i] = 1\n... gbarrier\nout[i] = sum(k, a[k, i]) * sum(k, b[k])\nend"
    knl = kernel("{ [i, k] : 0 <= i, k < n }", text, floats="a,b")
    assert str(plm.pad_inames(knl, "i:4")).count("gbarrier") == 1
