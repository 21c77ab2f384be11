"""polyloom.loopy where no script can be held against loopy: refusals, and what goes beyond it."""

import pickle

import numpy as np
import pymbolic.primitives as p
import pyopencl as cl
import pytest

import polyloom as plm
import polyloom.loopy as lp

LINE = "{ [i] : 0 <= i < n }"


def test_unsupported_names_point_to_the_manual():
    from polyloom.loopy.target.ispc import ISPCTarget

    with pytest.raises(plm.UnsupportedError, match="ISPCTarget.*docs/loopy.md"):
        ISPCTarget()
    with pytest.raises(AttributeError, match="no_such_name.*docs/loopy.md"):
        _ = lp.no_such_name
    with pytest.raises(plm.UnsupportedError, match="'sep'"):
        lp.tag_array_axes(lp.make_kernel(LINE, "b[i] = a[i]"), "a", "sep")
    with pytest.raises(lp.MissingDefinitionError, match="'sinn'"):
        lp.make_kernel(LINE, "b[i] = sinn(a[i])")(a=np.ones(2))


def test_a_unit_that_has_run_can_be_pickled():
    knl = lp.split_iname(lp.make_kernel(LINE, "b[i] = rsqrt(a[i])"), "i", 4)
    knl(a=np.ones(3))
    twin = pickle.loads(pickle.dumps(knl))
    assert (twin, hash(twin)) == (knl, hash(knl))
    assert twin(a=np.full(3, 4.0))[1][0].tolist() == [0.5] * 3


def test_arrays_without_a_shape_take_any_rank():
    knl = lp.make_kernel(LINE, "b[i] = a[i] + i", [lp.GlobalArg("a, b", np.float64), ...])
    b = np.zeros((2, 2), order="F")
    _, (out,) = knl(a=np.ones((2, 2)), b=b, n=4)
    assert out.tolist() == b.tolist() == [[1, 3], [2, 4]]
    with pytest.raises(TypeError, match="'a'"):
        knl(a=np.ones(4, np.float32), b=b, n=4)


@pytest.mark.parametrize(
    ("value", "dtype"),
    [
        ("x[i] * i", np.float32),
        ("x[i] * float64(i)", np.float64),
        ("x[i] * y[i]", np.float64),
        ("i / 3", np.float64),
        ("i + n", np.int32),
        ("i * 10000000000", np.int64),
    ],
)
def test_outputs_are_as_wide_as_their_sources(value, dtype):
    data = [lp.GlobalArg("x", np.float32, "n"), lp.GlobalArg("y", np.float64, "n"), ...]
    knl = lp.make_kernel(LINE, f"<> t = {value}\nout[i] = t", data)
    assert knl.default_entrypoint.arg_dict["out"].dtype == dtype
    assert knl(x=np.ones(2, np.float32), y=np.ones(2))[1][0].dtype == dtype


def test_a_kernel_that_gives_a_scalar():
    data = [lp.ValueArg("x"), lp.GlobalArg("y", shape=())]
    callee = lp.make_function("{:}", "y = 2*x", data, name="twice")
    knl = lp.merge([lp.make_kernel(LINE, "b[i] = twice(a[i])"), callee])
    assert lp.split_iname(knl, "i", 2)(a=np.arange(3.0))[1][0].tolist() == [0, 2, 4]


def test_expressions_keep_their_meaning():
    i, a = p.variables("i a")
    cases = {
        p.Min((i, 2)): [0, 1, 2, 2],
        a[i] - 1 - 2 * i: [9, 17, 25, 33],
        p.Power(-2, 2) * p.FloorDiv(a[i], p.Product((2, 2))): [8, 20, 28, 40],
        lp.TypeCast(np.uint8, p.Subscript(a, (np.int32(3),)) * 7): [24] * 4,
    }
    outputs = [p.Variable(f"out{number}")[i] for number in range(len(cases))]
    knl = lp.make_kernel("{ [i] : 0 <= i < 4 }", list(map(lp.Assignment, outputs, cases)))
    _, results = knl(a=np.array([10, 20, 30, 40], np.uint32))
    assert [each.tolist() for each in results] == list(cases.values())


def test_added_dependencies_must_agree():
    knl = lp.make_kernel(LINE, "b[i] = 1 {id=first}\nb[i] = 2 {id=second}")
    assert lp.add_dependency(knl, "id:second", "id:first") == knl
    with pytest.raises(plm.UnsupportedError, match="moves 'first' behind 'second'"):
        lp.add_dependency(knl, "id:first", "id:second")


def test_a_race_is_refused():
    knl = lp.tag_inames(lp.make_kernel(LINE, "a[i + 1] = a[i]"), "i:g.0")
    with pytest.raises(lp.LoopyError, match="parallel"):
        lp.prioritize_loops(knl, "i")(a=np.ones(4))


def test_loopys_spellings_of_tags_and_maps():
    knl = lp.make_kernel("{ [i, ord] : 0 <= i, ord < 3 }", "r[i + ord] = r[i + ord] + a[i, ord]")
    tagged = lp.tag_inames(knl, [("ord", "unr_hint"), ("i", "ilp.seq")])
    assert tagged.default_entrypoint.inames == {"i": "ilp", "ord": None}
    _, (r,) = lp.affine_map_inames(knl, "i", "s", "s = i + ord")(a=np.ones((3, 3)))
    assert r.tolist() == [1, 2, 3, 2, 1]


def test_split_arrays_are_compared_in_memory_order():
    knl = lp.add_dtypes(lp.make_kernel("{ [i] : 0 <= i < 8 }", "b[i] = i*a[i]"), {"a": np.float64})
    split = lp.tag_array_axes(lp.split_array_dim(knl, [("a", 0), ("b", 0)], 4), "a, b", "c, vec")
    assert split.default_entrypoint.all_inames() == {"i_outer", "i_inner"}
    assert lp.auto_test_vs_ref(knl, None, split, quiet=True)["timing_rounds"] > 0


def test_a_kernel_that_is_right_only_for_whole_tiles():
    knl = lp.make_kernel(
        "{ [g, i, k] : 0 <= 4*g + i < n and 0 <= i, k < 4 }",
        "<> tile[i] = a[4*g + i]\nout[4*g + i] = sum(k, tile[k])",
    )
    knl = lp.set_temporary_address_space(lp.tag_inames(knl, "g:g.0, i:l.0"), "tile", "local")
    for size in (8, 12, 8):
        a = np.arange(size)
        assert (knl(a=a)[1][0] == a.reshape(-1, 4).sum(axis=1).repeat(4)).all()
    with pytest.raises(plm.DependenceError):
        knl(a=np.arange(7))


def test_a_private_prefetch_beside_a_shared_one():
    knl = lp.make_kernel(
        "{ [i, j, k] : 0 <= i, j < n and 0 <= k < 3 }",
        "out[i] = sum(j, sum(k, (x[i, k] - x[j, k])**2))",
    )
    knl = lp.split_iname(knl, "i", 4, outer_tag="g.0", inner_tag="l.0")
    knl = lp.split_iname(knl, "j", 4)
    knl = lp.add_prefetch(
        knl, "x[j, k]", "j_inner, k", ["row", "column"], fetch_outer_inames="i_outer, j_outer"
    )
    knl = lp.add_prefetch(lp.tag_inames(knl, "row:l.0"), "x[i, k]", "k")
    x = np.random.default_rng(0).random((10, 3))
    _, (out,) = knl(cl.CommandQueue(cl.create_some_context(interactive=False)), x=x)
    assert np.allclose(out, ((x[:, None] - x) ** 2).sum(axis=(1, 2)))
