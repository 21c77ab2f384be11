"""Transformations of arrays and temporaries keep the answer, or are refused."""

import numpy as np
import pytest
from answers import check, kernel, loop_order, refused, values

import polyloom as plm

LINE = "{ [i] : 0 <= i < n }"
GRID = "{ [i, j] : 0 <= i < n and 0 <= j < m }"


def temporary(knl, name):
    return next(variable for variable in knl.temporaries if variable.name == name)


# ---- buffer_array ----


def product(dtype=np.float64):
    domain = "{ [i, j, k] : 0 <= i < n and 0 <= j < m and 0 <= k < p }"
    knl = kernel(domain, "f(x, y) := a[x, y]\nc[i, j] = c[i, j] + f(i, k)*b[k, j]")
    return plm.add_dtypes(knl, {"a,b,c": dtype})


def check_product(knl, dtype=np.float64, inner=4):
    a, b, c = (values(*shape).astype(dtype) for shape in [(5, inner), (inner, 7), (5, 7)])
    check([knl], {"c": c + a @ b}, a=a, b=b, c=c)


@pytest.mark.parametrize("dtype", [np.float64, np.int32])
@pytest.mark.parametrize("expressions", [(), ("0", "base + buffer")])
def test_one_element_is_buffered_around_the_inner_loop(expressions, dtype):
    knl = plm.buffer_array(product(dtype), "c", [], *expressions)
    assert temporary(knl, "c_buf").shape == ()
    assert loop_order(knl) == ["i", "j", "k"]
    check_product(knl, dtype)
    check_product(knl, dtype, inner=0)


@pytest.mark.parametrize("priority", ["", "i_outer,j_outer,k,i_inner,j_inner"])
def test_a_tile_is_buffered(priority):
    knl = plm.split_iname(plm.split_iname(product(), "i", 2), "j", 3)
    knl = plm.buffer_array(plm.prioritize_loops(knl, priority), "c", "i_inner,j_inner")
    assert "c_buf[6]" in plm.generate_code(knl).source
    assert "f(" in str(knl).partition(":=")[2]
    check_product(knl)


def test_an_array_that_is_only_read_is_not_stored():
    knl = plm.buffer_array(product(), "a", "j,k", default_tag="for")
    assert not knl.arg_dict["a"].is_output
    assert loop_order(knl) == ["i", "a_init_dim_1", "j", "k"]
    check_product(knl)


def test_a_buffer_carries_a_recurrence_with_a_halo():
    knl = kernel(LINE, "run[i + 1] = 2*run[i] + run[i + 2]", floats="run")
    run = values(12)
    for i in range(10):
        run[i + 1] = 2 * run[i] + run[i + 2]
    buffered = plm.buffer_array(plm.split_iname(knl, "i", 4), "run", "i_inner")
    check([buffered], {"run": run}, run=values(12))


def test_elements_that_are_not_written_keep_their_values():
    text = "out[2*i] = a[i] {if=a[i] > 0}"
    knl = kernel(LINE, text, plm.GlobalArg("out", np.float64, shape=13), floats="a")
    a, out = np.array([1.0, -1, 2, -1, 3, -1, -1]), values(13)
    expected = out.copy()
    expected[[0, 4, 8]] = 1, 2, 3
    buffered = plm.buffer_array(plm.split_iname(knl, "i", 4), "out", "i_inner")
    check([knl, buffered], {"out": expected}, a=a, out=out)


def test_buffers_that_would_change_the_answer_are_refused():
    with refused(plm.TransformError, "c"):
        plm.buffer_array(product(), "c", [], "0")
    with refused(plm.DependenceError, "c"):
        plm.buffer_array(product(), "c", [], "1", "base*buffer")
    halves = kernel(LINE, "c[0] = c[0] + a[i]/2", plm.GlobalArg("c", np.int32), floats="a")
    with refused(plm.DependenceError, "c"):
        plm.buffer_array(halves, "c", [], "0", "base + buffer")
    watched = kernel(LINE, "for i\nc[0] += a[i] {id=add}\nout[i] = c[0]\nend", floats="a,c")
    with refused(plm.DependenceError, "c", "i"):
        plm.buffer_array(watched, "c", [], within="id:add")
    with refused(plm.TransformError, "c"):
        plm.buffer_array(kernel(LINE, "c[where[i]] = 1"), "c", "i")
    wave = kernel(GRID, "w[i + 1, j] = w[i, j + 1] + w[i + 1, j]", floats="w")
    with refused(plm.DependenceError, "w"):
        plm.buffer_array(wave, "w", "i")


# ---- privatize_temporaries_with_inames ----


def test_an_accumulator_becomes_private():
    text = "for i\n<float64> acc = 0\nfor j\nacc = acc + a[i, j]\nend\nout[i] = acc\nend"
    knl = kernel(GRID, text, floats="a", seq_dependencies=True)
    private = plm.privatize_temporaries_with_inames(knl, "i")
    assert len(temporary(private, "acc").shape) == 1
    interchanged = plm.prioritize_loops(private, "j,i")
    check([knl, private, interchanged], {"out": values(3, 4).sum(axis=1)}, a=values(3, 4))
    with refused(plm.TransformError, "acc", "j"):
        plm.privatize_temporaries_with_inames(knl, "j")


def test_only_the_named_temporaries_become_private():
    text = "for i, j\n<> s = a[i, j]\n<> t[0] = 2*s\nout[i, j] = t[0]\nend"
    knl = kernel("{ [i, j] : 0 <= i < 3 and 1 <= j < 4 }", text, floats="a")
    private = plm.privatize_temporaries_with_inames(knl, "j", "t")
    assert [len(temporary(private, name).shape) for name in "st"] == [0, 2]
    both = plm.privatize_temporaries_with_inames(knl, "i,j")
    check([private, both], {"out": 2 * values(3, 4) * [0, 1, 1, 1]}, a=values(3, 4))


def test_a_temporary_within_a_branch_becomes_private():
    knl = kernel(LINE, "for i\nif a[i] > 0\n<> t = 2*a[i]\nout[i] = t\nend\nend", floats="a")
    private = plm.privatize_temporaries_with_inames(knl, "i", "t")
    check([private], {"out": 2 * np.maximum(values(6), 0)}, a=values(6))


@pytest.mark.parametrize(
    "text",
    [
        "for i\n<> t = 0.0 {if=i == 0}\nt = t + a[i]\nout[i] = t\nend",
        "for i\n<> t = a[i] {if=a[i] > 0}\nout[i] = t\nend",
        "for i\n<> t = a[i]\nend\nfor i\nout[i] = t\nend",
    ],
)
def test_a_value_that_crosses_iterations_is_not_private(text):
    knl = kernel(LINE, text, floats="a", seq_dependencies=True)
    with refused(plm.DependenceError, "t", "i"):
        plm.privatize_temporaries_with_inames(knl, "i")


def test_thousands_of_temporaries_are_privatized_and_arguments_kept():
    count = 5000
    text = "\n".join(f"<> t{k} = a{k}[i]\ny[i, {k}] = t{k}" for k in range(count))
    knl = kernel(LINE, f"for i\n{text}\nend", plm.ValueArg("unused", np.int32))
    private = plm.remove_unused_arguments(plm.privatize_temporaries_with_inames(knl, "i"))
    assert len(private.args) == count + 2
    assert f"y[i, {count - 1}] = t{count - 1}[i]" in str(private)


def test_address_spaces_are_for_temporaries():
    knl = kernel(LINE, "<> t = 2*a[i]\nout[i] = t", floats="a")
    moved = plm.set_temporary_address_space(knl, "t", "global")
    assert moved != knl
    check([moved], {"out": 2 * values(3)}, a=values(3))
    with refused(plm.NamingError, "a"):
        plm.set_temporary_address_space(knl, "a", "local")


# ---- Layouts ----


def doubling_cube():
    domain = "{ [i, j, k] : 0 <= i < n and 0 <= j < 3 and 0 <= k < m }"
    return kernel(domain, "out[i, j, k] = 2*a[i, j, k]", floats="a")


@pytest.mark.parametrize(
    ("tags", "slowest_first"),
    [("c,c,c", (0, 1, 2)), ("f", (2, 1, 0)), ("N2,N0,N1", (0, 2, 1)), ("N0,N2,N1", (1, 2, 0))],
)
def test_axis_tags_set_the_order(tags, slowest_first):
    run = plm.compile(plm.tag_array_axes(doubling_cube(), "a,out", tags))
    a = values(2, 3, 4).transpose(slowest_first).copy().transpose(np.argsort(slowest_first))
    out = run(a=a)["out"]
    np.testing.assert_array_equal(out, 2 * a)
    assert out.strides == a.strides


def test_axis_tags_set_strides():
    knl = doubling_cube()
    strided = plm.tag_array_axes(knl, "a", "stride:auto, stride:2*m, stride:2")
    a = values(4, 3, 8)[::2, :, ::2]
    np.testing.assert_array_equal(plm.compile(strided)(a=a)["out"], 2 * a)
    assert plm.tag_array_axes(strided, "a", "c") == knl


def test_an_extent_that_strides_come_to_need_is_passed():
    knl = kernel(LINE, "out[i] = a[rows[i], 1]", plm.GlobalArg("rows", np.int32), floats="a")
    a, rows = np.asfortranarray(values(5, 2)), np.array([4, 0, 2], np.int32)
    check([plm.tag_array_axes(knl, "a", "f,f")], {"out": a[rows, 1]}, a=a, rows=rows)


def table_copy():
    table = plm.TemporaryVariable("table", initializer=values(5, 3))
    return kernel("{ [i, j] : 0 <= i < 5 and 0 <= j < 3 }", "out[i, j] = table[i, j]", table)


def test_a_table_keeps_its_values_in_another_layout():
    knl = table_copy()
    kernels = [plm.tag_array_axes(knl, "table", "f,f")]
    kernels += [plm.split_array_axis(knl, "table", n, 2, order) for n in (0, 1) for order in "CF"]
    check(kernels, {"out": values(5, 3)})


@pytest.mark.parametrize("tags", ["c,c", "N0,N0,N1", "N0,N1,N3", "c,vec,c", "stride:1,c,c"])
def test_bad_axis_tags_are_refused(tags):
    with refused((plm.ShapeError, plm.ParseError), "a"):
        plm.tag_array_axes(doubling_cube(), "a", tags)


def test_an_argument_axis_is_split():
    knl = kernel(GRID, "out[i, j] = 2*a[i, j]", floats="a")
    a = values(3, 8)
    expected = {"out": 2 * a[:, :7]}
    check([plm.split_array_axis(knl, "a", 1, 4)], expected, a=a.reshape(3, 2, 4), m=7)
    swapped = a.reshape(3, 2, 4).transpose(0, 2, 1)
    check([plm.split_array_axis(knl, "a", 1, 4, "F")], expected, a=swapped, m=7)
    with refused(plm.ShapeError, "a", "2"):
        plm.split_array_axis(knl, "a", 2, 4)


def test_an_axis_split_like_its_loop_needs_no_division():
    knl = plm.split_iname(kernel(LINE, "out[i] = a[i]", floats="a"), "i", 4)
    assert "a[i_outer, i_inner]" in str(plm.split_array_axis(knl, "a", 0, 4))


@pytest.mark.parametrize(
    "declared", [{}, {"shape": 9, "base_indices": -3}], ids=["inferred", "declared"]
)
def test_a_temporary_axis_with_a_base_is_split(declared):
    knl = kernel(
        "{ [i, k] : -3 <= i, k < 6 }",
        "t[i] = a[i + 3]\nout[k + 3] = t[2 - k]",
        plm.TemporaryVariable("t", np.float64, **declared),
        floats="a",
    )
    check([plm.split_array_axis(knl, "t", 0, 4)], {"out": values(9)[::-1]}, a=values(9))


# ---- Arguments ----


def test_arguments_are_renamed_in_place():
    knl = kernel(LINE, "f(x) := a[x]\nout[i] = f(i) + n", floats="a", assumptions="n > 1")
    renamed = plm.rename_argument(plm.rename_argument(knl, "a", "z"), "n", "count")
    assert list(renamed.arg_dict) == ["z", "count", "out"]
    check([renamed], {"out": values(3) + 3}, z=values(3))
    with refused(plm.NamingError, "out"):
        plm.rename_argument(knl, "a", "out")


def test_a_renamed_array_has_an_extent_of_its_own():
    first = kernel(LINE, "out[i] = a[at[i]]", plm.GlobalArg("at", np.int64, "n"), floats="a")
    second = plm.rename_argument(plm.rename_argument(first, "a", "b"), "out", "other")
    a, b, at = values(3), values(5), np.array([2, 0])
    expected = {"out": a[at], "other": b[at]}
    check([plm.chain_kernels([first, second])], expected, a=a, b=b, at=at)


def test_a_renamed_array_loses_its_stride_arguments_with_its_strides():
    knl = kernel(LINE, "out[i] = a[i]", plm.GlobalArg("a", float, "n", strides="auto"))
    knl = plm.tag_array_axes(plm.rename_argument(knl, "a", "b"), "b", "c")
    check([knl], {"out": values(3)}, b=values(3))


def test_only_arguments_that_are_read_can_be_merged():
    knl = kernel(LINE, "out[i] = a[i]*b[i] + c[i + 1]", floats="a,b,c,out")
    a, c = values(3), values(4)
    check([plm.rename_argument(knl, "b", "a", existing_ok=True)], {"out": a * a + c[1:]}, a=a, c=c)
    with refused(plm.TransformError, "a", "c", "shapes"):
        plm.rename_argument(knl, "c", "a", existing_ok=True)
    with refused(plm.DependenceError, "out"):
        plm.rename_argument(knl, "a", "out", existing_ok=True)


def test_a_collision_free_scatter_can_be_reordered():
    knl = kernel(
        "{ [i, j] : 0 <= i < 2 and 0 <= j < 3 }",
        "out[where[i, j]] = a[i, j]",
        plm.GlobalArg("where", np.int64),
        plm.GlobalArg("out", np.float64, shape=6),
        floats="a",
    )
    knl = plm.prioritize_loops(knl, "j,i")
    with refused(plm.DependenceError, "out"):
        plm.generate_code(knl)
    vouched = plm.assume_collision_free(knl, "out")
    assert loop_order(vouched) == ["j", "i"]
    where = np.arange(6)[::-1].reshape(2, 3).copy()
    check([vouched], {"out": values(2, 3).ravel()[::-1]}, a=values(2, 3), where=where)


# ---- Separate axes ----

PARTS = "{ [i, d] : 0 <= i < n and 0 <= d < 3 }"


def separated(text, arrays, tags, **keywords):
    knl = plm.add_dtypes(plm.make_kernel(PARTS, text, **keywords), {"x": np.float64})
    return plm.tag_array_axes(knl, arrays, tags)


@pytest.mark.parametrize("tag", ["for", "unr", "g.0"])
def test_separate_axes_become_arguments(tag):
    text = "f(k) := x[i, k]\ny[i, d] = 2*f(d) + f(0)\ny[i, d] += sum(d, x[i, d])"
    knl = separated(text, "x, y", "c, sep", seq_dependencies=True, default_offset=plm.auto)
    arrays = [each.name for each in knl.args if each.role == "array"]
    assert arrays == ["x_s0", "x_s1", "x_s2", "y_s0", "y_s1", "y_s2"]
    x = np.random.default_rng(0).random((3, 4))
    out = plm.compile(plm.tag_inames(knl, {"d": tag}))(x_s0=x[0], x_s1=x[1], x_s2=x[2])
    np.testing.assert_allclose(list(out.values()), 2 * x + x[0] + x.sum(axis=0))


def test_every_axis_can_be_separate():
    knl = separated("y[d] = x[d, 1]", "x", "sep, sep", default_order=plm.auto)
    parts = {f"x_s{row}_{column}": 2.0 * row + column for row in range(3) for column in range(2)}
    assert plm.compile(knl)(**parts, n=0)["y"].tolist() == [1, 3, 5]


@pytest.mark.parametrize(
    ("text", "tags", "message"),
    [
        ("y[d] = x[i, d]", "sep, c", "constant extent"),
        ("y[i] = x[0, d] + x[1, k[i]]", "c, sep", "a constant or a loop"),
        ("y[i] = x[0, 3]", "c, sep", "leaves them"),
    ],
)
def test_separate_axes_need_known_subscripts(text, tags, message):
    with pytest.raises(plm.Error, match=message):
        separated(text, "x", tags, kernel_data=[plm.GlobalArg("x", shape="n, 3"), ...])
