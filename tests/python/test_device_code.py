"""Axes, address spaces, barriers and launches, by running them on OpenCL and on C.
tests/c/test_barriers.c checks where the barriers stand."""

import re
import sys
from pathlib import Path

import numpy as np
import pytest
from answers import kernel, refused, values
from devices import check_everywhere, compile_for_devices, source_of, spread

import polyloom as plm

sys.path.append(str(Path(__file__).parents[2] / "examples"))
import gpu_matmul
import gpu_stencil

LINE = "{ [i] : 0 <= i < n }"
SQUARE = "{ [i, j] : 0 <= i < n and 0 <= j < m }"


def launches_of(knl):
    return re.findall(r"groups of \((.*)\)", plm.generate_code(knl, "opencl").header)


# ---- Axes ----


def test_partial_groups_and_shifted_ranges():
    knl = kernel(
        "{ [i, j] : 3 <= i < n and i <= j < m and j mod 2 = 0 }",
        "b[i, j] = a[i, j] + 1",
        floats="a",
    )
    knl = spread(spread(knl, "i", 4, axis=1), "j", 8)
    a = values(10, 13)
    i, j = np.indices(a.shape)
    check_everywhere(
        knl, {"b": np.where((i >= 3) & (j >= i) & (j % 2 == 0), a + 1, 0)}, a=a, n=10, m=13
    )


def test_a_loop_longer_than_the_group():
    knl = plm.tag_inames(kernel(SQUARE, "b[i, j] = 2 * a[i, j]", floats="a"), "i:g.0, j:l.0")
    check_everywhere(knl, {"b": 2 * values(3, 300)}, a=values(3, 300))


def test_a_window_that_moves_with_the_group():
    domain = "{ [g, i] : 0 <= g < n and 5*g <= i < 5*g + 5 }"
    knl = plm.tag_inames(
        kernel(domain, "<> t[i] = a[i] {inames=g:i}\nb[i] = t[i] + g", floats="a"), "g:g.0, i:l.0"
    )
    assert launches_of(knl) == ["5, 1, 1"] and "double t[1]" in source_of(knl)
    check_everywhere(knl, {"b": values(15) + np.arange(15) // 5}, a=values(15))


def test_a_window_that_moves_with_an_unrolled_loop():
    knl = kernel(
        "{ [i, j] : n <= i < n + 2 and i <= j < i + 3 and n >= 0 }",
        "b[i] = sum(j, a[j])",
        floats="a",
    )
    knl = plm.tag_inames(plm.assume(knl, "n >= 0"), "i:unr, j:l.0")
    a = values(6)
    check_everywhere(knl, {"b": [0, 0, a[2:5].sum(), a[3:].sum()]}, a=a, n=2)


def test_statements_without_an_axis_run_once():
    text = "count[0] = count[0] + 1\nrows[i] = rows[i] + 1\n<> s = 2*a[i]\nb[i, j] = s"
    knl = plm.tag_inames(
        kernel("{ [i, j] : 0 <= i < n and 0 <= j < 5 }", text, floats="a,count,rows"),
        "i:g.0, j:l.0",
    )
    expected = {"count": [1], "rows": [1, 1, 1], "b": np.outer(2 * values(3), np.ones(5))}
    check_everywhere(knl, expected, a=values(3), count=np.zeros(1), rows=np.zeros(3))


def test_statements_without_an_axis_run_even_if_the_groups_have_nothing_to_do():
    knl = spread(kernel(LINE, "first[0] = 7\nb[i] = a[i]", floats="a"))
    check_everywhere(knl, {"first": [7]}, a=values(0))


def test_nests_of_other_shapes_get_launches_of_their_own():
    knl = kernel(["{ [i, j] : 0 <= i, j < n }", "{ [k] : 0 <= k < n }"], "b[i, j] = 1\nc[k] = 2")
    knl = spread(spread(spread(knl, "i", 4, axis=1), "j", 8), "k", 64)
    assert launches_of(knl) == ["8, 4, 1", "64, 1, 1"]


def test_automatic_axes_follow_the_layout():
    knl = kernel("{ [i, j] : 0 <= i, j < n }", "b[j, i] = a[i, j]", floats="a")
    knl = spread(spread(knl, "i", 4), "j", 4, axis=1)
    knl = plm.add_prefetch(knl, "a", "i_inner,j_inner", default_tag="l.auto")
    assert re.search(r"= a\[n \* \(.*item1\) \+ .*item0\]", source_of(knl))
    check_everywhere(knl, {"b": values(9, 9).T}, a=values(9, 9))


def test_loops_whose_bounds_are_data():
    knl = kernel(
        ["{ [i] : 0 <= i < rows }", "{ [j] : first <= j < last }"],
        "<> rows = count[0]\n"
        "for i\n<> first = starts[i]\n<> last = starts[i + 1]\ny[i] = sum(j, x[j])\nend",
        plm.GlobalArg("count,starts", np.int32, shape=plm.auto),
        floats="x",
    )
    starts, x = np.array([0, 3, 3, 400], np.int32), values(400)
    arguments = {"count": np.array([3], np.int32), "starts": starts, "x": x, "y": np.zeros(3)}
    expected = {"y": [x[:3].sum(), 0, x[3:].sum()]}
    check_everywhere(plm.tag_inames(knl, "i:g.0, j:l.0"), expected, **arguments)


@pytest.mark.parametrize(("tags", "names"), [("i:l.0, j:l.0", "i j"), ("j:g.3", "j")])
def test_impossible_axes(tags, names):
    with refused(plm.TransformError, *names.split()):
        source_of(plm.tag_inames(kernel(SQUARE, "b[i, j] = 1"), tags))


# ---- Temporaries ----

REVERSAL = """
for g
    for i
        t[i] = a[g, i]
    end
    for i
        b[g, i] = t[{last} - i]
    end
end
"""


def reversal(length, space=None):
    domain = f"{{ [g, i] : 0 <= g < n and 0 <= i < {length} }}"
    temporary = plm.TemporaryVariable("t", shape=plm.auto, address_space=space)
    knl = kernel(domain, REVERSAL.format(last=f"{length} - 1"), temporary, floats="a")
    return plm.tag_inames(knl, "g:g.0, i:l.0")


@pytest.mark.parametrize(
    ("length", "space", "declaration"),
    [
        (6, None, "__local double t[6]"),
        (6, "global", "__global double *t"),
        ("m", None, "__global double *t"),
    ],
)
def test_shared_temporaries(length, space, declaration):
    knl = reversal(length, space)
    assert declaration in source_of(knl)
    check_everywhere(knl, {"b": values(3, 6)[:, ::-1]}, a=values(3, 6))


def test_spaces_that_cannot_hold_the_values():
    with refused(plm.DependenceError, "t", "i", "private"):
        source_of(reversal(6, "private"))
    with refused(plm.ShapeError, "t", "local"):
        source_of(reversal("m", "local"))
    text = "for i\n<> t[i] = a[i]\nend\nfor i\nb[i] = t[7 - i]\nend"
    knl = plm.tag_inames(kernel("{ [i] : 0 <= i < 8 }", text, floats="a"), "i:g.0")
    with refused(plm.DependenceError, "t", "i", "groups"):
        source_of(plm.set_temporary_address_space(knl, "t", "local"))


def test_a_private_value_outlives_a_barrier_in_a_long_loop():
    text = "for i\n<> t = a[i] {id=r}\nb[i] = 1 {id=w}\nc[i] = t + b[0] {dep=w}\nend"
    knl = plm.tag_inames(kernel(LINE, text, floats="a,b"), "i:l.0")
    check_everywhere(knl, {"c": values(300) + 1}, a=values(300))


# ---- Barriers that are part of the meaning ----


def test_a_tile_that_is_read_in_the_loop_that_fills_it():
    domain = "{ [g, i, k] : 0 <= g < n and 0 <= i, k < 8 }"
    knl = kernel(domain, "<> t[i] = a[g, i]\nb[g, i] = sum(k, t[k])", floats="a")
    with refused(plm.DependenceError, "t"):
        plm.generate_code(knl)
    sums = np.repeat(values(3, 8).sum(1, keepdims=True), 8, 1)
    check_everywhere(plm.tag_inames(knl, "g:g.0, i:l.0"), {"b": sums}, a=values(3, 8))


def test_a_rotation_across_a_global_barrier():
    text = """
    for i
        <> t = a[i] {id=read, dep=*}
        ... gbarrier {id=wait, dep=read}
        a[(i + 1) % n] = t {dep=wait}
    end
    """
    knl = spread(kernel(LINE, text, plm.GlobalArg("a", np.float64, shape="n")))
    assert "... gbarrier" in str(knl) and plm.Kernel.from_bytes(knl.to_bytes()) == knl
    check_everywhere(knl, {"a": np.roll(values(11), 1)}, a=values(11))


def test_local_barriers_in_a_loop_inside_the_work_items():
    text = """
    for i, step
        <> t = a[(i + 1) % 6] {dep=*}
        ... lbarrier
        a[i] = t
        ... lbarrier
    end
    """
    knl = plm.tag_inames(
        kernel("{ [i, step] : 0 <= i < 6 and 0 <= step < n }", text, floats="a"), "i:l.0"
    )
    check_everywhere(knl, {"a": np.roll(values(6), -4)}, a=values(6), n=4)


def test_a_barrier_outside_the_loops_ends_them():
    knl = kernel(LINE, "b[i] = a[i]\n... gbarrier\nc[i] = b[n - 1 - i]", floats="a")
    check_everywhere(spread(knl), {"c": values(9)[::-1]}, a=values(9))


def test_a_barrier_that_not_everyone_would_meet():
    knl = kernel(
        ["{ [i] : 0 <= i < 4 }", "{ [t] : 0 <= t < steps }"],
        "for i\n<> steps = counts[i]\nfor t\na[t + 1, i + 1] = a[t, i]\nend\nend",
        plm.GlobalArg("a", np.float64, shape=(9, 5)),
        plm.GlobalArg("counts", np.int32, shape=4),
    )
    with refused(plm.DependenceError, "a", "i", "steps"):
        source_of(plm.tag_inames(knl, "i:l.0"))


# ---- Launches ----


def heat(text="u[t + 1, i + 1] = u[t, i] + u[t, i + 2]"):
    knl = kernel("{ [t, i] : 0 <= t < steps and 0 <= i < n }", text, floats="u")
    return spread(knl)


def test_a_launch_for_each_step_must_be_asked_for():
    with refused(plm.DependenceError, "u", "t", "i_outer", "gbarrier"):
        source_of(heat())
    start = values(4, 11)
    expected = start.copy()
    for t in range(3):
        expected[t + 1, 1:-1] = expected[t, :-2] + expected[t, 2:]
    written = heat("for t\nu[t + 1, i + 1] = u[t, i] + u[t, i + 2]\n... gbarrier\nend")
    for knl in (written, plm.prioritize_loops(heat(), "t,i_outer")):
        check_everywhere(knl, {"u": expected}, u=start)


def test_two_nests_in_a_loop_whose_length_is_data():
    knl = kernel(
        ["{ [t] : 0 <= t < steps }", "{ [i, j] : 0 <= i, j < n }"],
        "<> steps = count[0]\n<> h = 2*a[0] {dep=*}\n"
        "for t\n<> s[i] = h * a[n - 1 - i] {id=r, dep=*}\na[j] = s[j] {dep=r}\nend",
        plm.GlobalArg("count", np.int32, shape=1),
        floats="a",
        seq_dependencies=True,
    )
    a = np.arange(1.0, 10)
    check_everywhere(
        spread(spread(knl), "j"), {"a": 8 * a[::-1]}, a=a, count=np.array([3], np.int32)
    )


# ---- Reductions and atomics ----


@pytest.mark.parametrize(
    ("name", "dtype"), [("sum", "complex64"), ("max", "int8"), ("product", "float64")]
)
def test_reductions_over_groups_and_work_items(name, dtype):
    knl = kernel(SQUARE, f"b[i] = {name}(j, a[i, j])")
    knl = plm.tag_inames(spread(plm.add_dtypes(knl, {"a": dtype}), "j", 6), "i:g.1")
    a = np.sign(values(3, 20) + 0.5).astype(dtype) * 2
    check_everywhere(knl, {"b": getattr(np, name.removesuffix("uct"))(a, 1)}, a=a)


def test_a_reduction_gathers_in_registers_first():
    knl = kernel(SQUARE, "b[i] = sum(j, a[i, j])", floats="a")
    knl = plm.split_iname(spread(knl, "i", 2, axis=1), "j", 8, inner_tag="l.0")
    assert source_of(knl).count("barrier(") == 3 and "atomic" not in source_of(knl)
    check_everywhere(knl, {"b": values(5, 30).sum(1)}, a=values(5, 30))


def test_no_barrier_stands_under_a_condition():
    """PoCL gets wrong what follows one, even if the whole group agrees on the condition."""
    knl = kernel("{ [i, j] : 0 <= i < 3 and 1 <= j < m - 1 }", "b[i] = sum(j, i * j)")
    knl = plm.tag_inames(spread(knl, "j"), "i:g.1")
    assert set(re.findall(r"( *)barrier", source_of(knl))) == {"  "}
    check_everywhere(knl, {"b": [0, 1, 2]}, m=3)


def test_a_loop_over_groups_with_a_barrier_gets_no_slabs():
    """PoCL gets the slabs of this one wrong."""
    domain = "{ [i, j, k] : 0 <= i < n and 0 <= j < m and 0 <= k < 16 }"
    knl = kernel(domain, "c[i, j] += a[k, i] * b[j, k]", floats="a,b,c")
    knl = plm.split_iname(knl, "i", 8, outer_tag="g.0", inner_tag="l.0", slabs=(0, 1))
    knl = plm.add_prefetch(plm.split_iname(knl, "j", 4), "b", "j_inner,k", default_tag="l.auto")
    knl = plm.buffer_array(knl, "c", "i_inner,j_inner,k", default_tag=None)
    knl = plm.tag_inames(knl, "c_init_dim_0:l.1, c_init_dim_1:l.0")
    assert source_of(knl).count("* b_fetch[") == 1
    a, b, c = values(16, 16), values(9, 16), values(16, 9)
    check_everywhere(knl, {"c": c + a.T @ b.T}, a=a, b=b, c=c)


def test_a_row_of_sums_over_work_items():
    knl = kernel(
        "{ [i, j] : 0 <= i < n and 0 <= j < 3 }", "for i, j\nb[j] += a[i, j]\nend", floats="a,b"
    )
    check_everywhere(spread(knl), {"b": 1 + values(9, 3).sum(0)}, a=values(9, 3), b=np.ones(3))


def test_atomic_updates():
    dtypes = ["uint8", "int16", "int32", "int64", "float32", "float64", "complex128"]
    lines = [f"sum_{t}[bins[i]] += {t}(a[i]) {{atomic}}" for t in dtypes]
    lines.append("least[bins[i]] = min(least[bins[i]], a[i]) {atomic}")
    data = [plm.GlobalArg(f"sum_{t}", t, shape=5) for t in dtypes]
    data += [
        plm.GlobalArg("least", np.float64, shape=5),
        plm.GlobalArg("a,bins", np.int32, shape="n"),
    ]
    a, bins = np.arange(-20, 300, dtype=np.int32), np.arange(320, dtype=np.int32) % 5
    expected = {f"sum_{t}": a.reshape(-1, 5).sum(0).astype(t) for t in dtypes}
    check_everywhere(
        spread(kernel(LINE, lines, *data), size=16), expected | {"least": a[:5]}, a=a, bins=bins
    )


def test_a_histogram_in_local_memory():
    text = """
    for g
        for k
            counts[k] = 0
        end
        for i
            counts[a[g, i]] += 1 {atomic}
        end
        for k
            total[k] += counts[k]
        end
    end
    """
    data = [
        plm.TemporaryVariable("counts", np.float32, shape=4),
        plm.GlobalArg("total", np.float32, shape=4),
    ]
    knl = kernel(
        "{ [g, i, k] : 0 <= g < n and 0 <= i < 16 and 0 <= k < 4 }",
        text,
        *data,
        seq_dependencies=True,
    )
    knl = plm.tag_inames(plm.add_dtypes(knl, {"a": np.int64}), "g:g.0, i:l.0, k:l.0")
    a = values(5, 16).astype(np.int64) % 4
    assert "__local float counts[4]" in source_of(knl)
    check_everywhere(knl, {"total": np.bincount(a.ravel())}, a=a)


def tile_under_tests(filled_if, between, read_if):
    text = f"""
    for g
        <> c = a[g, 0]
        t[i] = -a[g, i] {{if={filled_if}}}
        {between}
        a[g, j] = t[7 - j] {{if={read_if}}}
    end
    """
    tile = plm.TemporaryVariable("t", np.float64, shape=8)
    domain = "{ [g, i, j] : 0 <= g < n and 0 <= i, j < 8 }"
    knl = kernel(domain, text, tile, floats="a", seq_dependencies=True)
    return plm.tag_inames(knl, "g:g.0, i:l.0, j:l.0")


def test_a_tile_that_is_filled_and_read_under_one_test_of_data():
    knl, a = tile_under_tests("c > 0", "", "c > 0"), values(6, 8)
    assert "\n  barrier(" in source_of(knl)
    check_everywhere(knl, {"a": np.where(a[:, :1] > 0, -a[:, ::-1], a)}, a=a)


@pytest.mark.parametrize(
    "tests", [("c > 0", "c = -c", "c > 0"), ("c > 1", "", "c > 0"), ("a[g, i] > 0", "", "c > 0")]
)
def test_a_tile_that_may_hold_what_another_group_left(tests):
    with pytest.raises(plm.DependenceError, match="'g' cannot run in parallel.*'t'"):
        plm.generate_code(tile_under_tests(*tests), "opencl")


# ---- Vectors, rings and the examples ----


def test_vectors_with_a_remainder():
    knl = kernel(LINE, "<> t = a[i + 1] * a[i]\nb[i] = b[i] + t", floats="a,b")
    knl = spread(plm.split_iname(knl, "i", 4, inner_tag="vec"), "i_outer")
    assert source_of(knl).count("plm_load4") == 3
    assert "vload4" in plm.generate_code(knl, "opencl").source
    a = values(24)
    check_everywhere(knl, {"b": 1 + a[1:] * a[:-1]}, a=a, b=np.ones(23))


@pytest.mark.parametrize(("stride", "slabs"), [(1, (0, 0)), (2, (1, 1))])
def test_a_private_ring_has_fixed_subscripts(stride, slabs):
    domain = "{ [g, i, d] : 0 <= g < m and 0 <= i < n and 0 <= d < 4 }"
    knl = kernel(
        domain, f"f(x) := a[g, x]\nb[g, i] = sum(d, (d + 1) * f({stride}*i + d))", floats="a"
    )
    ring = f"{{ [x] -> [g, i, s] : x = {stride}*i + s }}"
    knl = plm.compute(knl, "f", ring, ["s"], inames_to_advance=["i"], temporary_name="ring")
    knl = plm.split_iname(knl, "i", 1, inner_tag="unr", slabs=slabs) if any(slabs) else knl
    knl = plm.tag_inames(knl, "g:g.0, d:unr, s:unr")
    assert not re.search(r"ring\[\D", source_of(knl))
    a = values(2, 6 * stride + 4)
    expected = np.lib.stride_tricks.sliding_window_view(a, 4, 1)[:, ::stride] @ [1, 2, 3, 4]
    check_everywhere(knl, {"b": expected}, a=a, n=7)


def test_the_matrix_product():
    knl = plm.tag_inames(gpu_matmul.tiled_product(items=4), "ki:for, a_rest:for, b_rest:for")
    assert not re.search(r"if .*\n *acc.*\n *}", source_of(knl)), (
        "a register has a guard of its own"
    )
    a, b = values(37, 20).astype(np.float32), values(20, 41).astype(np.float32)
    np.testing.assert_array_equal(compile_for_devices(knl)(A=a, B=b)["C"], a @ b)


def test_the_stencil():
    knl = gpu_stencil.laplacian(np.float64, rows=4, columns=8)
    assert source_of(knl).count("barrier(") == 2 and "double ring[5]" in source_of(knl)
    u, c = values(13, 13, 13), values(5)
    terms = (
        c[d] * np.roll(u, 2 - d, axis)[2:-2, 2:-2, 2:-2] for d in range(5) for axis in range(3)
    )
    check_everywhere(knl, {"out": sum(terms)}, u=u, c=c)
