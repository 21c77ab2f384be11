"""Transformations and code generation where one feature meets another."""

import numpy as np
import pytest
from answers import check, kernel, refused, values
from reference.harness import compile_quickly, threads

import polyloom as plm

LINE = "{ [i] : 0 <= i < n }"


def array(name, shape, dtype=np.float64, **options):
    return plm.GlobalArg(name, dtype, shape=shape, **options)


# ---- Barriers ----


def with_barriers(*statements, tag="g.0"):
    text = "\n... gbarrier\n".join(statements)
    knl = kernel(LINE, f"for i\n{text}\nend", array("a", "n + 1"), seq_dependencies=True)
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


# ---- Threads ----


def test_a_constant_scalar_bounds_a_parallel_loop():
    count = plm.TemporaryVariable("m", initializer=np.array(5, np.int32), read_only=True)
    knl = kernel("{ [i] : 0 <= i < m }", "out[i] = 2*i", count, array("out", 5))
    check([plm.tag_inames(knl, "i:g.0")], {"out": 2 * np.arange(5)})


def test_a_prefetched_subscript_locates_a_parallel_reduction():
    at = array("at", "n", np.int32)
    knl = kernel("{ [i, j] : 0 <= i, j < n }", "h[at[i]] += a[i, j]", at, floats="a,h")
    knl = plm.add_prefetch(plm.tag_inames(knl, "j:g.0"), "at", [])
    a, at = values(4, 4), np.array([2, 0, 2, 1], np.int32)
    with threads(3):
        h = compile_quickly(knl)(a=a, at=at, h=np.zeros(3))["h"]
    np.testing.assert_array_equal(h, np.bincount(at, a.sum(axis=1)))


@pytest.mark.parametrize("rows", [2, "n"])
def test_a_long_parallel_loop_reduces_into_a_part_of_an_array(rows):
    count = 700
    text = "\n".join(f"<> t{k}[j] = a[i, j] + {k % 3}" for k in range(count))
    text += "".join(f"\ntotal[1, j] += t{k}[j]" for k in range(count))
    data = [array("a", "n, 2"), array("total", (rows, 2))]
    knl = kernel("{ [i, j] : 0 <= i < n and 0 <= j < 2 }", f"for i\n{text}\nend", *data)
    a = values(2, 2)
    expected = [[0, 0], count * a.sum(axis=0) + 2 * sum(k % 3 for k in range(count))]
    check([plm.tag_inames(knl, "i:g.0")], {"total": expected}, a=a, total=np.zeros((2, 2)))


def test_batches_are_not_vouched_for_with_the_iterations_of_one():
    knl = kernel(LINE, "y[at[i]] += a[i]", array("at", "n", np.int64), floats="a,y")
    knl = plm.assume_collision_free(knl, "y")
    with refused(plm.DependenceError, "y", "ibatch"):
        plm.compile(plm.tag_inames(plm.to_batched(knl, 2, "a, at"), "ibatch:g.0"))
    a, at = values(2, 3), np.array([2, 0, 1])
    same_places = plm.tag_inames(plm.to_batched(knl, 2, "a"), "i:g.0")
    check([same_places], {"y": np.bincount(at, a.sum(axis=0))}, a=a, at=at, y=np.zeros(3))
    own_arrays = plm.tag_inames(plm.to_batched(knl, 2, "a, at, y"), "i:g.0")
    both = np.array([at, at])
    check([own_arrays], {"y": a[:, np.argsort(at)]}, a=a, at=both, y=np.zeros((2, 3)))


# ---- Whole kernels ----


def test_a_step_that_is_left_out_fills_no_buffer():
    knl = plm.add_prefetch(kernel(LINE, "b[i] = a[i] + rise[i]", floats="a,b,rise"), "rise", "i")
    knl = plm.repeat_kernel(knl, "steps", swaps="a:b", varying="rise")
    rise = values(3, 2)
    check([knl], {"b": rise.sum(axis=0)}, a=np.zeros(2), b=np.zeros(2), rise=rise)


def test_a_fill_can_be_stored_if_its_rule_passes_a_loop_to_one_that_ignores_it():
    rules = "ignoring(x) := s\nf(x) := a[x] + ignoring(i)"
    knl = kernel("{ [i, j] : 0 <= i, j < n }", f"{rules}\nout[i, j] = f(j)", floats="a,s")
    loaded = plm.Kernel.from_bytes(plm.precompute(knl, "f", "j").to_bytes())
    check([loaded], {"out": [values(3) + 2] * 3}, a=values(3), s=2)


def test_a_renamed_array_has_an_extent_of_its_own():
    first = kernel(LINE, "out[i] = a[at[i]]", array("at", "n", np.int64), floats="a")
    second = plm.rename_argument(plm.rename_argument(first, "a", "b"), "out", "other")
    a, b, at = values(3), values(5), np.array([2, 0])
    expected = {"out": a[at], "other": b[at]}
    check([plm.chain_kernels([first, second])], expected, a=a, b=b, at=at)


def test_a_renamed_array_loses_its_stride_arguments_with_its_strides():
    knl = kernel(LINE, "out[i] = a[i]", array("a", "n", strides="auto"))
    knl = plm.tag_array_axes(plm.rename_argument(knl, "a", "b"), "b", "c")
    check([knl], {"out": values(3)}, b=values(3))


@pytest.mark.parametrize("join", [plm.chain_kernels, plm.fuse_kernels])
def test_a_narrow_value_keeps_its_type_beside_a_kernel_that_has_it_as_a_size(join):
    s = plm.ValueArg("s", np.int8)
    as_value = kernel(LINE, "y[i] = s * x[i]", s, array("x", "n", np.int8), array("y", "n"))
    as_size = kernel("{ [j] : 0 <= j < s }", "z[j] = 1.0", s)
    x = np.array([2], np.int8)
    check([as_value, join([as_value, as_size])], {"y": x * np.int8(100)}, s=100, x=x)


def test_thousands_of_temporaries_are_privatized_and_arguments_kept():
    count = 5000
    text = "\n".join(f"<> t{k} = a{k}[i]\ny[i, {k}] = t{k}" for k in range(count))
    knl = kernel(LINE, f"for i\n{text}\nend", plm.ValueArg("unused", np.int32))
    private = plm.remove_unused_arguments(plm.privatize_temporaries_with_inames(knl, "i"))
    assert len(private.args) == count + 2
    assert f"y[i, {count - 1}] = t{count - 1}[i]" in str(private)
