"""add_dtypes, fix_parameters and assume."""

import numpy as np
import pytest
from answers import check, kernel, refused, values

import polyloom as plm

LINE = "{ [i] : 0 <= i < n }"


def test_types_are_added_and_inferred():
    knl = plm.make_kernel(LINE, "out[i] = a[i] * b[i]")
    assert plm.add_dtypes(knl, {"a,b": np.float32}).arg_dict["out"].dtype is None
    typed = plm.add_and_infer_dtypes(knl, {"a": np.float32, "b": np.int64})
    assert typed.arg_dict["out"].dtype == np.float64
    assert knl.arg_dict["a"].dtype is None


def test_types_that_do_not_fit_are_refused():
    knl = kernel(LINE, "out[i] = a[i]", floats="a")
    assert plm.add_dtypes(knl, {"a": np.float64}) == knl
    with refused(plm.DtypeError, "a", "float64", "float32"):
        plm.add_dtypes(knl, {"a": np.float32})
    with refused(plm.DtypeError, "n"):
        plm.add_dtypes(knl, {"n": np.float64})
    with refused(plm.NamingError, "nothing"):
        plm.add_dtypes(knl, {"nothing": np.float64})


def test_fixed_sizes_leave_the_signature_and_reach_the_shapes():
    knl = kernel(
        "{ [i, j] : 0 <= i < n and 0 <= j <= i }",
        "out[i] = sum(j, a[i*n + j]) if i < n - 1 else n",
        plm.GlobalArg("a", np.float64, shape="n*n"),
    )
    fixed = plm.fix_parameters(knl, n=4)
    assert {name: arg.shape for name, arg in fixed.arg_dict.items()} == {"a": (16,), "out": (4,)}
    a = values(16)
    expected = np.tril(a.reshape(4, 4)).sum(axis=1)
    expected[3] = 4
    check([knl], {"out": expected}, a=a, n=4)
    check([fixed], {"out": expected}, a=a)


@pytest.mark.parametrize(
    ("dtype", "value"),
    [
        (np.float64, 0.1),
        (np.float32, -0.1),
        (np.float64, 3),
        (np.int32, 3),
        (np.uint64, 2**64 - 1),
        (np.complex128, 1 - 2j),
    ],
)
def test_a_fixed_value_keeps_its_type(dtype, value):
    knl = plm.add_dtypes(kernel(LINE, "out[i] = a[i] * x"), {"a": np.float32, "x": dtype})
    a = (values(5) / 7).astype(np.float32)
    check([knl], {"out": a * dtype(value)}, a=a, x=value)
    check([plm.fix_parameters(knl, x=value)], {"out": a * dtype(value)}, a=a)


def test_a_fixed_size_still_guards_a_rule():
    knl = kernel(LINE, "next(x) := a[x + 1] if x + 1 < n else 0\nout[i] = next(i)", floats="a")
    a = values(6)
    check([knl, plm.fix_parameters(knl, n=6)], {"out": np.append(a[1:], 0)}, a=a)


@pytest.mark.parametrize("size", [0, 8, 10])
def test_tiles_of_a_fixed_size(size):
    knl = plm.split_iname(kernel(LINE, "out[i] = 2*a[i]", floats="a"), "i", 4)
    knl = plm.split_iname(knl, "i_inner", 2, inner_tag="unr")
    a = values(size)
    check([knl, plm.fix_parameters(knl, n=size)], {"out": 2 * a}, a=a)


def test_an_empty_fixed_range_still_empties_the_inames_tied_to_it():
    knl = kernel(
        "{ [i, j] : 0 <= i < 3 and 0 <= j < 2 and 4*i + j < n }",
        "rows[i] = 1\ncolumns[j] = 1",
        plm.GlobalArg("rows,columns", np.float64, shape=3),
    )
    check([plm.fix_parameters(knl, n=0)], {"rows": np.zeros(3), "columns": np.zeros(3)})


def test_values_that_do_not_fit_are_refused():
    knl = kernel(LINE, "out[i] = k*a[i]", plm.ValueArg("k", np.int8), assumptions="n mod 4 = 0")
    with refused(plm.TransformError, "n", "assumption"):
        plm.fix_parameters(knl, n=6)
    with refused(plm.DtypeError, "n"):
        plm.fix_parameters(knl, n=4.5)
    with refused(plm.DtypeError, "k", "300"):
        plm.fix_parameters(knl, k=300)
    with refused(plm.NamingError, "a"):
        plm.fix_parameters(knl, a=1)


def test_a_value_that_leaves_no_room_for_another_is_refused():
    knl = kernel("{ [i] : m <= i < n }", "out[i] = 1", assumptions="0 <= m < n")
    with refused(plm.TransformError, "n"):
        plm.fix_parameters(knl, n=0)


def test_an_assumption_is_checked_at_each_call():
    knl = plm.assume(kernel(LINE, "out[i] = a[i]", floats="a"), "n mod 4 = 0")
    check([knl], {"out": values(8)}, a=values(8))
    with refused(plm.ArgumentError, "n"):
        plm.compile(knl)(a=values(6))
    with refused(plm.TransformError, "n"):
        plm.assume(knl, "n mod 2 = 1")
    with refused(plm.NamingError, "i"):
        plm.assume(knl, "i > 0")
