"""polyloom.loopy where no script can be held against loopy: refusals, and what goes beyond it."""

import pickle
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pymbolic.primitives as p
import pyopencl as cl
import pytest

import polyloom as plm
import polyloom.loopy as lp
from polyloom.loopy._diagnostics import REFUSED_NAMES

LINE = "{ [i] : 0 <= i < n }"


def test_unsupported_names_point_to_the_manual():
    from polyloom.loopy.target.ispc import ISPCTarget

    with pytest.raises(plm.UnsupportedError, match="ISPCTarget.*docs/loopy.md"):
        ISPCTarget()
    with pytest.raises(AttributeError, match="no_such_name.*docs/loopy.md"):
        _ = lp.no_such_name
    with pytest.raises(plm.UnsupportedError, match="'vec'"):
        lp.tag_array_axes(lp.make_kernel(LINE, "b[i] = a[i]"), "a", "vec, c")
    with pytest.raises(lp.MissingDefinitionError, match="'sinn'"):
        lp.make_kernel(LINE, "b[i] = sinn(a[i])")(a=np.ones(2))


@pytest.mark.parametrize(
    "text", ["b[i] = 1 {groups=g}", "b[i] = 1 {dep_query=id:a}", "a[i], b[i] = make_tuple(i, i)"]
)
def test_unsupported_text_points_to_the_manual(text):
    with pytest.raises(plm.UnsupportedError, match="docs/loopy.md"):
        lp.make_kernel(LINE, text)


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
    assert tagged.default_entrypoint.loop_tags == {"i": "ilp", "ord": None}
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


# ---- Where the numbers could differ from loopy's ----


@pytest.mark.parametrize(
    ("value", "dtype", "stored", "warning"),
    [
        ("a[i] / 2 * 2", np.int32, np.int32, "truncated"),
        ("half(a[i]) + 1", np.int32, np.int32, "truncated"),
        ("1.5 * a[i]", np.int32, np.int32, "truncated"),
        ("(a[i] > 0) + (a[i] > 1)", np.int32, np.int32, "in bool"),
        ("a[i] * a[i]", np.int8, np.int32, "8 or 16 bits"),
        ("a[i] / 2", np.int32, np.int32, None),
        ("a[i] // 2 * 2.0", np.int32, np.int32, None),
        ("floor(a[i] / 0.3) + 1", np.float64, np.int32, None),
        ("2.0 * (a[i] - 3)", np.uint32, np.float64, "subtracts unsigned"),
        ("-a[i]", np.uint64, np.float32, "subtracts unsigned"),
        ("a[i] - 3.0", np.uint32, np.float64, None),
        ("a[i] - 3", np.uint32, np.uint32, None),
        ("a[i] - 3", np.int32, np.float64, None),
    ],
)
def test_other_arithmetic_than_loopys_is_never_silent(value, dtype, stored, warning):
    knl = lp.make_kernel(LINE, f"half(x) := x / 2\nout[i] = {value}")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        lp.generate_code_v2(lp.add_dtypes(knl, {"a": dtype, "out": stored}))
    found = [(each.filename, warning in str(each.message)) for each in caught]
    assert found == [(__file__, True)] * bool(warning)


def test_a_scatter_runs_on_trust(monkeypatch):
    data = [lp.GlobalArg("out", np.int32, "n"), lp.GlobalArg("to", np.int32, "n"), ...]
    knl = lp.tag_inames(lp.make_kernel(LINE, "out[to[i]] = i", data), "i:g.0")
    with pytest.warns(lp.LoopyWarning, match="no element of 'out' twice"):
        lp.generate_code_v2(knl)
    monkeypatch.setenv("POLYLOOM_STRICT", "1")
    with pytest.raises(plm.DependenceError):
        lp.generate_code_v2(knl)
    _, (out,) = lp.assume_collision_free(knl, "out")(to=np.array([1, 2, 0], np.int32))
    assert out.tolist() == [2, 0, 1]


def test_only_a_call_makes_a_doubtful_loop_sequential():
    data = [lp.GlobalArg("counts", np.int32, 2), lp.GlobalArg("bins", np.int32, "n"), ...]
    knl = lp.tag_inames(lp.make_kernel(LINE, "counts[bins[i]] += 1", data), "i:g.0")
    with pytest.warns(lp.LoopyWarning, match="'i' runs sequentially"):
        _, (counts,) = knl(bins=np.arange(100_000, dtype=np.int32) % 2)
    assert counts.tolist() == [50_000, 50_000]
    with pytest.raises(plm.DependenceError, match="atomic"):
        lp.generate_code_v2(knl)


def test_priorities_of_named_parts_become_the_meaning():
    knl = lp.make_kernel("{ [i, t] : 0 <= i, t < 4 }", "u[t + 1, i] = u[t, 3 - i] + 1")
    knl = lp.split_iname(knl, "i", 2, outer_iname="io", inner_iname="ii")
    _, (u,) = lp.prioritize_loops(knl, "t, io, ii")(u=np.zeros((5, 4)))
    assert (np.arange(5) == u.T).all()


class Sevenfold(lp.ScalarCallable):
    def with_types(self, arg_id_to_dtype, callables_table):
        types = {**arg_id_to_dtype, -1: arg_id_to_dtype[0]}
        return self.copy(name_in_target="sevenfold", arg_id_to_dtype=types), callables_table

    def generate_preambles(self, target):
        yield "seven", "#define sevenfold(x) (7*(x))"


@pytest.mark.parametrize("name", ["j0", "rsqrt", "clamp"])
def test_a_registered_function_replaces_a_built_in(name):
    knl = lp.register_callable(lp.make_kernel(LINE, f"b[i] = {name}(i)"), name, Sevenfold(name))
    _, (b,) = knl(n=3)
    assert (b.tolist(), b.dtype) == ([0, 7, 14], np.int32)


def test_a_given_offset_is_refused_in_a_call():
    knl = lp.make_kernel(LINE, "b[i] = a[i]", [lp.GlobalArg("a", np.float64, offset=2), ...])
    assert "2" in lp.generate_code_v2(knl).device_code()
    with pytest.raises(plm.UnsupportedError, match="offset for 'a'"):
        knl(a=np.ones(5), n=3)


def test_temporaries_take_turns_in_their_base_storage():
    data = [lp.TemporaryVariable(name, base_storage="pool") for name in "st"]
    lines = ["s = i", "a[i] = s", "t = 2*i", "b[i] = t"]
    _, (a, b) = lp.make_kernel(LINE, lines, [*data, ...], seq_dependencies=True)(n=2)
    assert (a.tolist(), b.tolist()) == ([0, 1], [0, 2])
    with pytest.raises(plm.UnsupportedError, match="'s' reading 't'"):
        lp.make_kernel(LINE, [*lines, "c[i] = s"], [*data, ...], seq_dependencies=True)


def test_an_argument_may_be_no_output():
    data = [lp.GlobalArg("t", np.float64, "n", is_output=False), ...]
    _, (b,) = lp.make_kernel(LINE, "t[i] = i\nb[i] = 2*t[i]", data)(t=np.zeros(2))
    assert b.tolist() == [0, 2]


# ---- Looking inside, and editing ----


@pytest.mark.parametrize(
    ("text", "keywords"),
    [
        ("out[i] = -a[i]**2*3//2 % 5 - (1 if not i == 3 and 0 < i < 3 else max(a[i], 0.5))", {}),
        ("for j, i\nout[0] = 2*out[0] + a[i]*j\nend", {}),
        ("out[i] = max(j, float32(a[j])) - sum(j, a[j] / (i + 1)) {if=i > 0}", {}),
        ("b[i] = a[i] {id=w}\n... nop {id=n, dep=w}\nout[i] = b[3 - i] {dep=n}", {}),
        ("b[i] = a[i]\n... gbarrier\nout[i] = b[3 - i]", {"seq_dependencies": True}),
        ("out[0] = out[0] + a[i] {atomic}", {"default_offset": lp.auto}),
        ("out[i, j] = w*a[j]", {"default_order": "F", "fixed_parameters": {"w": 2}}),
    ],
)
def test_a_copy_of_the_instructions_means_the_same(text, keywords):
    unit = lp.make_kernel("{ [i, j] : 0 <= i, j < 4 }", text, **keywords)
    unit = lp.add_dtypes(unit, {"a, out": np.float64})
    knl, a = unit.default_entrypoint, np.arange(4.0)
    twin = knl.copy(instructions=knl.instructions)
    np.testing.assert_array_equal(twin(a=a)[1], knl(a=a)[1])


def test_an_edit_keeps_tags_and_infers_types_again():
    knl = lp.split_iname(lp.make_kernel(LINE, "b[i] = i {id=s}"), "i", 2, outer_tag="g.0")
    halved = lp.map_instructions(knl, "id:s", lambda s: s.copy(expression=s.expression / 2))
    assert halved(n=3)[1][0].tolist() == [0, 0.5, 1]
    assert halved.default_entrypoint.iname_tags("i_outer") == {lp.GroupInameTag(0)}
    buffered = lp.add_prefetch(lp.make_kernel(LINE, "b[i] = a[i]"), "a").default_entrypoint
    with pytest.raises(plm.UnsupportedError, match="has a buffer"):
        buffered.copy(args=buffered.args)


def test_a_statement_can_join_a_loop():
    knl = lp.make_kernel("{ [i, j] : 0 <= i < 2 and 0 <= j < 3 }", "b[i] += 1\nc[j] = 0")
    _, (b, _) = lp.add_inames_to_insn(knl, "j", "writes:b")(b=np.zeros(2))
    assert b.tolist() == [3, 3]


@dataclass(frozen=True)
class Marker:
    pass


def test_a_scripts_own_tags():
    store = lp.Assignment("b[i]", 1, "store", tags={Marker()})
    unit = lp.make_kernel(LINE, [store, "c[i] = 2"])
    assert [each.id for each in lp.find_instructions(unit, lp.ObjTagged(Marker()))] == ["store"]
    knl = lp.tag_inames(unit, {"i": [Marker(), lp.LocalInameTag(1)]}).default_entrypoint
    assert [tag.axis for tag in knl.iname_tags_of_type("i", lp.LocalInameTag)] == [1]
    assert lp.untag_inames(knl, "i", lp.LocalInameTag).inames["i"].tags == {Marker()}
    assert lp.untag_inames(knl, "i", Marker).inames["i"].tags == {"l.1"}


def test_the_body_of_a_reduction_becomes_a_rule():
    knl = lp.reduction_arg_to_subst_rule(lp.make_kernel(LINE, "s = sum(i, a[i]**2)"), "i")
    knl = lp.precompute(lp.fix_parameters(knl, n=3), "red_i_arg", "i")
    assert knl(a=np.arange(3.0))[1][0] == 5


def test_a_callee_can_be_renamed():
    callee = lp.make_function(LINE, "y[i] = 2*x[i]", name="f", default_offset=lp.auto)
    data = [lp.GlobalArg("a, b", np.float64, shape=2)]
    unit = lp.merge([lp.make_kernel("{:}", "b[:] = f(a[:])", data), lp.fix_parameters(callee, n=2)])
    unit = lp.rename_callable(unit, "f", "g")
    assert (unit["g"].name, unit(a=np.ones(2))[1][0].tolist()) == ("g", [2, 2])


def test_a_shared_prefetch_is_counted_for_each_work_item():
    knl = lp.make_kernel("{ [g, i] : 0 <= g < n and 0 <= i < 64 }", "b[g, i] = a[g, 63 - i]")
    knl = lp.tag_inames(lp.add_dtypes(knl, {"a": np.float32}), "g:g.0, i:l.0")
    knl = lp.add_prefetch(knl, "a", "i", default_tag="l.auto")
    loads = lp.get_mem_access_map(knl, subgroup_size=32).filter_by(variable=["a"])
    assert loads.to_bytes().eval_and_sum({"n": 3}) == 3 * 64 * 4


def test_options_add_up():
    knl = lp.set_options(lp.make_kernel(LINE, "b[i] = 1"), lp.Options(write_cl=True))
    options = lp.set_options(knl, lp.Options(return_dict=True)).default_entrypoint.options
    assert (options.write_code, options.return_dict) == (True, True)


def test_the_manual_lists_every_refused_name():
    manual = (Path(__file__).parents[2] / "docs" / "loopy.md").read_text()
    assert [name for name in REFUSED_NAMES if f"`{name}`" not in manual] == []
