"""Kernels that call kernels, held against NumPy."""

import itertools
import pickle

import numpy as np
import pytest
from answers import run_typed

import polyloom as plm

RANDOM = np.random.default_rng(5)
ROWS = "{ [e, i] : 0 <= e < n and 0 <= i < 4 }"


def box(names, shape):
    limits = " and ".join(f"0 <= {name} < {end}" for name, end in zip(names, shape, strict=True))
    return f"{{ [{', '.join(names)}] : {limits} }}"


def doubling(length=4):
    return plm.make_function(box("k", [length]), "b[k] = 2 * a[k]", "a, b", name="double")


@pytest.mark.parametrize(
    ("outer", "inner"), list(itertools.permutations([(12,), (3, 4), (4, 3), (2, 3, 2)], 2))
)
def test_shapes_match_by_the_flattened_index(outer, inner):
    mine, theirs = "ijk"[: len(outer)], "pqr"[: len(inner)]
    at = ", ".join(theirs)
    weight = " + ".join(f"{10**axis} * {name}" for axis, name in enumerate(theirs))
    callee = plm.make_function(box(theirs, inner), f"b[{at}] = a[{at}] + {weight}", name="f")
    swept = ", ".join(mine)
    caller = plm.make_kernel(
        [box("e", ["n"]), box(mine, outer)],
        f"[{swept}]: y[e, {swept}] = f([{swept}]: x[{swept}, e])",
    )
    x = RANDOM.random((*outer, 2))
    weights = sum(10**axis * index for axis, index in enumerate(np.indices(inner)))
    expected = np.moveaxis(x, -1, 0) + weights.reshape(outer)
    np.testing.assert_allclose(run_typed(plm.merge([callee, caller]), x=x)["y"], expected)


def test_a_flat_callee_gets_no_divisions_in_its_code():
    caller = plm.make_kernel(box("ijk", [2, 3, 2]), "[i,j,k]: y[i,j,k] = double([i,j,k]: x[i,j,k])")
    kernel = plm.add_dtypes(plm.merge([caller, doubling(12)]), {"x": np.float64})
    source = plm.generate_code(kernel).source
    assert "%" not in source
    assert "y[k_" in source


def test_sub_arrays_may_be_offset_strided_and_indirect():
    caller = plm.make_kernel(
        "{ [e, i] : 0 <= e < n and 3 <= i < 7 }",
        "[i]: y[e, 2 * i] = double([i]: x[rows[e], 6 - i])",
    )
    x, rows = RANDOM.random((5, 4)), np.array([4, 0, 2])
    y = run_typed(plm.merge([caller, doubling()]), x=x, rows=rows)["y"]
    np.testing.assert_array_equal(y[:, 6::2], 2 * x[rows, ::-1])


@pytest.mark.parametrize("part", [":", "1:", ":3", "1:4:2", "::-1", "4:0:-3", "::2"])
def test_a_slice_passes_what_it_does_in_numpy(part):
    a = RANDOM.random((4, 5))
    expected = eval(f"a[:, {part}]")
    size = expected.shape[1]
    callee = plm.make_function(f"{{ [k] : 0 <= k < {size} }}", "y[k] = x[k]", name="take")
    data = [plm.ArrayArg("a", shape="n, 5"), plm.ArrayArg("b", shape=("n", size))]
    caller = plm.make_kernel("{ [e] : 0 <= e < n }", f"b[e, :] = take(a[e, {part}])", data)
    assert (run_typed(plm.merge([caller, callee]), a=a)["b"] == expected).all()


def test_a_sub_array_sweeps_the_iname_that_a_rule_uses():
    caller = plm.make_kernel(ROWS, "back := 3 - i\n[i]: y[e, i] = double([i]: x[e, back])")
    x = RANDOM.random((3, 4))
    y = run_typed(plm.merge([caller, doubling()]), x=x)["y"]
    np.testing.assert_array_equal(y, 2 * x[:, ::-1])


def test_several_assignees_and_outputs_that_are_read():
    callee = plm.make_function(
        box("k", [4]), "total[k] += s * a[k]\nleast = min(k, a[k])", "total, a, s, least", name="f"
    )
    x, y = RANDOM.random((3, 4)), RANDOM.random(4)
    for repeated in ["[i]: y[i], ", "", "[j]: y[j], "]:
        caller = plm.make_kernel(
            [ROWS, box("j", [4])], f"[i]: y[i], low[e] = f({repeated}[i]: x[e, i], x[e, 0])"
        )
        out = run_typed(plm.merge([caller, callee]), x=x, y=y.copy())
        np.testing.assert_allclose(out["y"], y + x[:, 0] @ x)
        np.testing.assert_array_equal(out["low"], x.min(axis=1))


@pytest.mark.parametrize(
    ("size", "lengths"),
    [("3", [3] * 4), ("m", [2] * 4), ("e + 1", [1, 2, 3, 4]), ("c[e]", [0, 4, 1, 2])],
)
def test_sizes_are_numbers_arguments_loops_or_data(size, lengths):
    callee = plm.make_function(
        box("k", ["count"]), "s = sum(k, a[k] ** 2)", "s, a, count", name="f"
    )
    caller = plm.make_kernel(
        box("ei", [4, 4]),
        f"y[e], = f([i]: x[e, i], {size})",
        [plm.ValueArg("m", np.int64), plm.ArrayArg("c", np.int32, 4), ...],
    )
    x = RANDOM.random((4, 4))
    y = run_typed(plm.merge([caller, callee]), x=x, m=2, c=np.array(lengths, np.int32))["y"]
    np.testing.assert_allclose(
        y, [(row[:end] ** 2).sum() for row, end in zip(x, lengths, strict=True)]
    )


def test_passing_a_size_leaves_the_callers_types_alone():
    callee = plm.make_function(box("k", ["count"]), "s = sum(k, 1)", "s, count", name="f")
    caller = plm.make_kernel([], "y, = f(small)\nz = small + small\nw, = f(int32(2 * real))")
    out = run_typed(
        plm.merge([plm.add_dtypes(caller, {"small": np.int8}), callee]),
        small=100,
        real=np.float64(1.5),
    )
    assert (out["y"], out["z"], out["w"]) == (100, -56, 3)


def test_sizes_that_depend_on_arguments_are_checked_at_each_call():
    caller = plm.make_kernel(box("i", ["n"]), "[i]: y[i] = double([i]: x[i])")
    kernel = plm.merge([caller, doubling()])
    assert list(run_typed(kernel, x=np.ones(5))["y"]) == [2, 2, 2, 2, 0]
    with pytest.raises(plm.ArgumentError, match="of 'double' has the shape"):
        run_typed(kernel, x=np.ones(3))


def test_whole_arrays_and_unknown_extents():
    callee = plm.make_function(
        box("pq", [2, 3]),
        "b[p, q] = a[pick[p], q]",
        [plm.ArrayArg("a", shape=(None, 3), any_extent=True), "pick, b"],
        name="f",
    )
    data = [plm.ArrayArg("x", shape=12), plm.ArrayArg("pick", shape=2), plm.ArrayArg("y", shape=6)]
    x, pick = RANDOM.random(12), np.array([3, 1], np.int8)
    y = run_typed(
        plm.merge([plm.make_kernel([], "y, = f(x, pick)", data), callee]), x=x, pick=pick
    )["y"]
    np.testing.assert_array_equal(y, x.reshape(4, 3)[pick].ravel())


def test_an_open_extent_adds_no_argument():
    data = [plm.ArrayArg("a", shape=(None, 3), any_extent=True), ...]
    kernel = plm.make_kernel(box("i", [3]), "y[i] = a[1, i]", data)
    assert [argument.name for argument in kernel.args] == ["a", "y"]
    assert list(run_typed(kernel, a=np.arange(15).reshape(5, 3))["y"]) == [3, 4, 5]
    with pytest.raises(plm.ArgumentError):
        run_typed(kernel, a=np.ones((1, 3)))


def test_scalars_and_conditions_are_evaluated_once():
    callee = plm.make_function(box("k", [4]), "b[k] = b[k] - s", "b, s", name="f")
    caller = plm.make_kernel(ROWS, "[i]: y[e, i] = f(y[e, 0])  {if=y[e, 0] > 0}")
    y = np.array([[1.0, 2, 3, 4], [-1, 2, 3, 4]])
    assert run_typed(plm.merge([caller, callee]), y=y)["y"].tolist() == [
        [0, 1, 2, 3],
        [-1, 2, 3, 4],
    ]


def test_calls_take_part_in_ordering_and_inherit_loops():
    caller = plm.make_kernel(
        ROWS,
        """
        y[e] = sum(i, u[i])
        [i]: u[i] = double([i]: t[i])
        <> t[i] = x[e, i] + 1
        """,
        [plm.TemporaryVariable("u"), ...],
    )
    x = RANDOM.random((3, 4))
    np.testing.assert_allclose(
        run_typed(plm.merge([caller, doubling()]), x=x)["y"], 2 * (x + 1).sum(1)
    )


def test_each_call_starts_from_the_callees_first_values():
    callee = plm.make_function(
        box("k", [4]),
        "t[k] += a[k]  {id=add}\nb[k] = t[k]",
        ["a, b", plm.TemporaryVariable("t", initializer=np.arange(4.0))],
        name="f",
    )
    caller = plm.make_kernel(ROWS, "[i]: y[e, i] = f([i]: t[e, i])")
    t = RANDOM.random((3, 4))
    np.testing.assert_array_equal(
        run_typed(plm.merge([caller, callee]), t=t)["y"], t + np.arange(4)
    )


def test_callees_call_callees_in_one_merge_or_several():
    middle = plm.make_function(
        box("k", [4]),
        "[k]: t[k] = double([k]: a[k])\n[k]: b[k] = double([k]: t[k])",
        ["a, b", plm.TemporaryVariable("t")],
        name="twice",
    )
    caller = plm.make_kernel(box("ij", [2, 2]), "[i, j]: y[j, i] = twice([i, j]: x[i, j])")
    x = RANDOM.random((2, 2))
    for kernel in [
        plm.merge([doubling(), caller, middle]),
        plm.merge([plm.merge([caller, middle]), doubling()]),
    ]:
        kernel = plm.inline_callable_kernel(plm.inline_callable_kernel(kernel, "twice"), "double")
        np.testing.assert_array_equal(run_typed(kernel, x=x)["y"], 4 * x.T)


def stencil():
    text = "square(q) := a[q] ** 2\nb[k] = square(k) + square(k + 1)"
    return plm.make_function(box("k", [4]), text, "a, b", name="f")


@pytest.mark.parametrize(
    "change_callee",
    [
        lambda kernel: kernel,
        lambda kernel: plm.split_iname(kernel, "k", 3, inner_tag="unr"),
        lambda kernel: plm.prioritize_loops(plm.split_iname(kernel, "k", 2), "k_inner,k_outer"),
        lambda kernel: plm.precompute(kernel, "square", "k"),
    ],
)
@pytest.mark.parametrize("split_first", [True, False])
def test_transformations_survive_on_both_sides(change_callee, split_first):
    caller = plm.make_kernel([ROWS, box("j", [5])], "[i]: y[e, i] = f([j]: x[e, j])")

    def split(kernel):
        return plm.prioritize_loops(plm.split_iname(kernel, "e", 2), "e_inner,e_outer")

    callee = change_callee(stencil())
    kernel = (
        plm.merge([split(caller), callee]) if split_first else split(plm.merge([caller, callee]))
    )
    x = RANDOM.random((5, 5))
    np.testing.assert_allclose(run_typed(kernel, x=x)["y"], x[:, :4] ** 2 + x[:, 1:] ** 2)


def test_an_illegal_order_in_a_callee_is_still_refused():
    callee = plm.make_function(box("pq", [3, 3]), "b[p + 1, q] = b[p, q + 1]", name="f")
    caller = plm.make_kernel([box("e", ["n"]), box("i", [16])], "[i]: y[e, i] = f()")
    with pytest.raises(plm.DependenceError, match="'y'"):
        run_typed(plm.merge([caller, plm.prioritize_loops(callee, "q,p")]), y=np.ones((2, 16)))


def test_the_builder_and_serialisation_agree_with_text():
    builder = plm.Builder()
    builder.declare(...)
    builder.add_domain(ROWS)
    builder.add_call(
        "double", [builder.subarray("i", "y[e, i]")], [builder.subarray("i", "x[e, i]")]
    )
    kernel = builder.finish()
    assert kernel == plm.make_kernel(ROWS, "[i]: y[e, i] = double([i]: x[e, i])")
    assert kernel == pickle.loads(pickle.dumps(kernel))
    assert "[i_0]: y[e, i_0] = double([i_1]: x[e, i_1])" in str(kernel)


def test_a_large_callee_is_inlined():
    count = 3000
    text = "\n".join(f"b[{k}] = a[{count - 1 - k}] + {k}" for k in range(count))
    caller = plm.make_kernel(box("ij", [count // 3, 3]), "[i, j]: y[i, j] = f([i, j]: x[i, j])")
    kernel = plm.add_dtypes(
        plm.merge([caller, plm.make_function([], text, name="f")]), {"x": float}
    )
    x = RANDOM.random((count // 3, 3))
    y = plm.compile(kernel, tiered=True)(x=x)["y"]
    np.testing.assert_array_equal(y.ravel(), x.ravel()[::-1] + np.arange(count))


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("[j]: y[j] = double([i]: x[i])", plm.ShapeError, r"'b' of 'double' has the shape \(4\)"),
        ("[i]: y[i] = double([i]: x[i], 1, 2)", plm.DtypeError, r"takes the arguments \(a\)"),
        ("double([i]: x[i])", plm.DtypeError, r"has the outputs \(b\)"),
        ("[i]: y[i] = double([i]: x[i], [i]: z[i])", plm.TransformError, "is one array"),
        ("[i]: y[i + y[0]] = double([i]: x[i])", plm.DependenceError, "which locates"),
        ("[i]: y[i] = triple([i]: x[i])", plm.NamingError, "nothing calls"),
        ("[q]: y[q] = double([i]: x[i])", plm.NamingError, "'q' is swept"),
        ("[i, i]: y[i] = double([i]: x[i])", plm.NamingError, "twice"),
        ("[t]: y[t] = double([i]: x[i])", plm.DtypeError, "range of its own"),
        ("[i]: y[i] = 1 + double([i]: x[i])", plm.ParseError, "kernel or a function"),
        ("y[0] = 1 + sqrt([i]: x[i])", plm.DtypeError, "can only be passed"),
        ("[i]: y[i] = sqrt([i]: x[i])", plm.DtypeError, "built in"),
    ],
)
def test_wrong_calls_are_refused(text, error, message):
    with pytest.raises(error, match=message):
        plm.merge([plm.make_kernel([box("ij", [4, 3]), "{ [t] : 0 <= t <= j }"], text), doubling()])


def test_missing_recursive_and_mistyped_callees_are_refused():
    caller = plm.make_kernel(ROWS, "[i]: y[e, i] = double([i]: x[e, i])", name="outer")
    with pytest.raises(plm.NamingError, match="'double' is not known"):
        run_typed(caller, x=np.ones((1, 4)))
    with pytest.raises(plm.NamingError, match="no kernel named 'double'"):
        plm.inline_callable_kernel(caller, "double")
    back = plm.make_function(box("k", [4]), "[k]: b[k] = outer([k]: a[k], 1)", name="double")
    with pytest.raises(plm.NamingError, match="calls itself"):
        plm.merge([caller, back])
    with pytest.raises(plm.DtypeError, match="'a' of 'double' is float32"):
        plm.merge([plm.add_dtypes(caller, {"x": float}), plm.add_dtypes(doubling(), {"a": "f4"})])
