"""to_batched and fuse_kernels."""

import numpy as np
import pytest
from answers import check, kernel, loop_order, refused, values

import polyloom as plm

LINE = "{ [i] : 0 <= i < n }"


def scaled_product():
    domain = "{ [i, j] : 0 <= i < n and 0 <= j < m }"
    return kernel(domain, "<> t = sum(j, a[i, j]*x[j])\nout[i] = scale*t", floats="a,x,scale")


@pytest.mark.parametrize("nbatches", [4, "count"])
def test_batches_run_the_kernel_on_each_slice(nbatches):
    knl = plm.to_batched(scaled_product(), nbatches, "x,out,scale")
    assert loop_order(knl) == ["ibatch", "i", "j"]
    innermost = plm.prioritize_loops(knl, "i,j,ibatch")
    reordered = plm.to_batched(
        plm.map_domain(scaled_product(), "{ [i] -> [k] : k = -i }"), nbatches, "x,out,scale"
    )
    a, x, scale = values(2, 3), values(4, 3), values(4)
    check([knl, innermost, reordered], {"out": scale[:, None] * (x @ a.T)}, a=a, x=x, scale=scale)


def test_a_shared_output_gathers_all_batches():
    knl = plm.to_batched(kernel(LINE, "out[i] += a[i]", floats="a,out"), "count", ["a"])
    assert knl.args[0].name == "count"
    check([knl], {"out": values(4, 3).sum(axis=0)}, a=values(4, 3), out=np.zeros(3))


def test_the_batch_axis_is_the_slowest_in_any_layout():
    knl = kernel(
        "{ [i, j] : 0 <= i < 2 and 0 <= j < 3 }",
        "out[i, j] = a[i, j] + b[i, j]",
        plm.GlobalArg("a", np.float64, order="F"),
        plm.GlobalArg("b", np.float64, strides="auto"),
    )
    a, b = values(4, 3, 2).transpose(0, 2, 1), values(8, 2, 6)[::2, :, ::2]
    out = plm.compile(plm.to_batched(knl, 4, "a,b,out"))(a=a, b=b)["out"]
    np.testing.assert_array_equal(out, a + b)


@pytest.mark.parametrize("has_origins", [False, True])
def test_each_batch_starts_from_the_initializers(has_origins):
    knl = kernel(
        "{ [i] : 0 <= i < 3 }",
        "t[i] = t[i] + a[i]\nout[i] = t[i] {id=store}",
        plm.TemporaryVariable("t", initializer=np.arange(3.0)),
        floats="a",
    )
    if has_origins:
        knl = plm.duplicate_inames(knl, "i", "id:store")
    check([plm.to_batched(knl, 4, "a,out")], {"out": values(4, 3) + np.arange(3)}, a=values(4, 3))


def test_batches_are_not_vouched_for_with_the_iterations_of_one():
    knl = kernel(LINE, "y[at[i]] += a[i]", plm.GlobalArg("at", np.int64, "n"), floats="a,y")
    knl = plm.assume_collision_free(knl, "y")
    with refused(plm.DependenceError, "y", "ibatch"):
        plm.compile(plm.tag_inames(plm.to_batched(knl, 2, "a, at"), "ibatch:g.0"))
    a, at = values(2, 3), np.array([2, 0, 1])
    same_places = plm.tag_inames(plm.to_batched(knl, 2, "a"), "i:g.0")
    check([same_places], {"y": np.bincount(at, a.sum(axis=0))}, a=a, at=at, y=np.zeros(3))
    own_arrays = plm.tag_inames(plm.to_batched(knl, 2, "a, at, y"), "i:g.0")
    both = np.array([at, at])
    check([own_arrays], {"y": a[:, np.argsort(at)]}, a=a, at=both, y=np.zeros((2, 3)))


def test_a_new_layout_drops_the_stride_between_batches():
    out = plm.GlobalArg("out", np.int64, 4, strides="auto")
    knl = plm.to_batched(kernel("{ [i] : 0 <= i < 4 }", "out[i] = i", out), 2, "out")
    check([plm.tag_array_axes(knl, "out", "c,c")], {"out": [[0, 1, 2, 3]] * 2})


def test_bad_batches_are_refused():
    with refused(plm.TransformError, "n"):
        plm.to_batched(scaled_product(), 4, "n")
    with refused(plm.TransformError, "1"):
        plm.to_batched(scaled_product(), -1, "x")
    with refused(plm.NamingError, "a"):
        plm.to_batched(scaled_product(), "a", "x")


def producer(domain=LINE):
    text = "f(x) := 2*a[x]\n<> t = f(i)\nmid[i] = t"
    return kernel(domain, text, plm.GlobalArg("a,mid", np.float64, shape="n"), name="produce")


def consumer(read="mid[x]", domain=LINE):
    text = f"f(x) := {read}\n<> t = f(i)\n<> a = t + 1\nout[i] = a"
    return kernel(domain, text, plm.GlobalArg("out,mid", np.float64, shape="n"), name="consume")


def test_loops_with_one_name_and_range_are_fused():
    knl = plm.fuse_kernels([producer(), consumer()], data_flow=[("mid", 0, 1)])
    assert knl.name == "produce_and_consume"
    assert list(knl.arg_dict) == ["a", "mid", "n", "out"]
    assert loop_order(knl) == ["i"]
    check([knl], {"mid": 2 * values(5), "out": 2 * values(5) + 1}, a=values(5))


def test_data_flow_orders_the_kernels():
    a = values(5)
    parts = [kernel(LINE, "out[i] = mid[i] + 1"), kernel(LINE, "mid[i] = 2*a[i]", floats="a")]
    check([plm.fuse_kernels(parts, data_flow=[("mid", 1, 0)])], {"out": 2 * a + 1}, a=a)


def test_suffixes_name_the_temporaries():
    knl = plm.fuse_kernels([producer(), consumer()], suffixes=["_p", "_c"])
    assert {variable.name for variable in knl.temporaries} == {"t_p", "t_c", "a_c"}


def test_loops_with_other_ranges_stay_apart():
    knl = plm.fuse_kernels([producer(), consumer("mid[x + 1]", "{ [i] : 0 <= i < n - 1 }")])
    assert len(loop_order(knl)) == 2
    check([knl], {"out": np.append(2 * values(5)[1:] + 1, 0)}, a=values(5))


def test_triangular_and_transformed_kernels_are_fused():
    triangle = "{ [i, j] : 0 <= j <= i < n }"
    step = plm.split_iname(kernel(triangle, "a[i, j] = 2*a[i, j] + 1", floats="a"), "i", 2)
    knl = plm.fuse_kernels([step] * 3)
    assert loop_order(knl) == ["i_outer", "i_inner", "j"]
    a = values(5, 5)
    check([knl], {"a": np.where(np.tri(5), 8 * a + 7, a)}, a=a)


def test_a_kernel_keeps_its_own_loops_apart():
    text = "for i\n<> t[i] = mid[i]\nend\nfor i\nout[i] = t[n - 1 - i]\nend"
    knl = plm.fuse_kernels([producer(), kernel(LINE, text)])
    assert loop_order(knl) == ["i", "i"]
    check([knl], {"out": 2 * values(5)[::-1]}, a=values(5))


@pytest.mark.parametrize("join", [plm.chain_kernels, plm.fuse_kernels])
def test_a_narrow_value_keeps_its_type_beside_a_kernel_that_has_it_as_a_size(join):
    s = plm.ValueArg("s", np.int8)
    as_value = kernel(
        LINE, "y[i] = s * x[i]", s, plm.GlobalArg("x", np.int8, "n"), plm.GlobalArg("y", float, "n")
    )
    as_size = kernel("{ [j] : 0 <= j < s }", "z[j] = 1.0", s)
    x = np.array([2], np.int8)
    check([as_value, join([as_value, as_size])], {"y": x * np.int8(100)}, s=100, x=x)


def test_bad_fusions_are_refused():
    with refused(plm.DependenceError, "mid"):
        plm.generate_code(plm.fuse_kernels([producer(), consumer("mid[n - 1 - x]")]))
    with refused(plm.TransformError, "mid", "types"):
        plm.fuse_kernels([producer(), kernel(LINE, "mid[i] = 1", plm.GlobalArg("mid", np.int32))])
    with refused(plm.TransformError, "mid", "shapes"):
        plm.fuse_kernels([producer(), kernel(LINE, "mid[i + 1] = 1")])
    with refused(plm.UsageError, "data_flow"):
        plm.fuse_kernels([producer(), consumer()], data_flow=[("mid", 1, 0), ("mid", 0, 1)])
    with refused(plm.UsageError):
        plm.fuse_kernels([])
