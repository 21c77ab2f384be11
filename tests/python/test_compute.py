"""compute, precompute and add_prefetch: right answers, and each value computed once."""

import ctypes
import pickle
import re
import runpy
from pathlib import Path

import numpy as np
import plain_c
import pytest
from answers import check, values

import polyloom as plm

LINE = "{ [i] : 0 <= i < n }"
TILE = "{ [x] -> [io, s] : x = 4*io + s }"
WINDOW = "{ [x] -> [i, s] : x = i + s }"

# Rules call cbrt so that their evaluations can be counted. This one changes no value.
COUNTER = """
long evaluations;
static double counted(double x) { evaluations++; return x; }
#define cbrt counted
"""


def make(statements, domains=LINE, **options):
    kernel = plm.make_kernel(domains, statements, **options)
    arrays = [argument.name for argument in kernel.args if argument.shape]
    return plm.add_dtypes(kernel, dict.fromkeys(arrays, np.float64))


def tiled(kernel, iname="i", length=4):
    return plm.split_iname(kernel, iname, length, outer_iname=iname + "o", inner_iname=iname + "i")


def evaluations(kernel, **arguments):
    """Runs the kernel in place, and gives how often it called cbrt."""
    code = plm.generate_code(kernel)
    library = plain_c.build(COUNTER + code.source)
    arguments = {k: np.int64(v) if isinstance(v, int) else v for k, v in arguments.items()}
    plain_c.call(library[code.function], kernel, arguments)
    return ctypes.c_long.in_dll(library, "evaluations").value


def declared_size(kernel, name):
    return int(re.search(rf"double {name}\[(\d+)\]", plm.generate_code(kernel).source)[1])


@pytest.mark.parametrize("n", [0, 1, 4, 9, 16])
def test_tile_computes_each_value_once_for_each_tile(n):
    kernel = tiled(make("f(x) := cbrt(a[x])\nout[i] = f(i) + 2*f(i+1) - f(i+2)"))
    kernel = plm.compute(kernel, "f", TILE, ["s"], temporary_name="tile")
    a, out = values(n + 2), np.zeros(n)
    assert evaluations(kernel, a=a, out=out, n=n) == n + 2 * -(-n // 4)
    assert np.array_equal(out, a[:-2] + 2 * a[1:-1] - a[2:])
    assert declared_size(kernel, "tile") == 6


@pytest.mark.parametrize("n", [0, 1, 2, 11])
@pytest.mark.parametrize(
    "ring", [WINDOW, "{ [x] -> [i, s] : x = i + 2 - s }", "{ [x] -> [i, s] : s = x mod 3 }"]
)
def test_ring_computes_each_value_once(ring, n):
    kernel = make("f(x) := cbrt(a[x])\nout[i] = f(i) + 2*f(i+1) - f(i+2)")
    kernel = plm.compute(kernel, "f", ring, "s", inames_to_advance="i", temporary_name="ring")
    a, out = values(n + 2), np.zeros(n)
    assert evaluations(kernel, a=a, out=out, n=n) == (n + 2 if n else 0)
    assert np.array_equal(out, a[:-2] + 2 * a[1:-1] - a[2:])
    assert declared_size(kernel, "ring") == 3


def test_ring_keeps_values_across_a_gap_in_its_window():
    kernel = make("f(x) := cbrt(a[x])\nout[i] = f(i) - f(i+3)")
    kernel = plm.compute(kernel, "f", WINDOW, "s", inames_to_advance="i")
    a, out = values(13), np.zeros(10)
    assert evaluations(kernel, a=a, out=out, n=10) == 13
    assert np.array_equal(out, a[:-3] - a[3:])


@pytest.mark.parametrize("splits_first", [True, False])
def test_ring_advances_along_a_split_loop(splits_first):
    kernel = make("f(x) := cbrt(a[x])\nout[i] = f(i) - f(i+1)")
    kernel = tiled(kernel) if splits_first else kernel
    kernel = plm.compute(kernel, "f", WINDOW, "s", inames_to_advance="i")
    kernel = kernel if splits_first else tiled(kernel)
    a, out = values(11), np.zeros(10)
    assert evaluations(kernel, a=a, out=out, n=10) == 11
    assert np.array_equal(out, a[:-1] - a[1:])


def test_ring_that_is_run_backwards_is_refused():
    kernel = make("f(x) := a[x]\nout[i] = f(i) - f(i+1)", "{ [i] : 0 <= i < 8 }")
    kernel = plm.compute(kernel, "f", WINDOW, "s", inames_to_advance="i")
    with pytest.raises(plm.DependenceError, match=r"'f'.*'back'"):
        plm.generate_code(plm.map_domain(kernel, "{ [i] -> [back] : back = 7 - i }"))


@pytest.mark.parametrize("priority", ["i,j", "j,i"])
def test_ring_is_primed_once_for_each_sweep(priority):
    kernel = make(
        "f(x, y) := cbrt(a[x, y])\nout[i, j] = f(i, j) - f(i+2, j) + f(i+1, j)",
        "{ [i, j] : 0 <= i < n and 0 <= j < m }",
    )
    ring = "{ [x, y] -> [i, j, s] : x = i + s and y = j }"
    kernel = plm.prioritize_loops(
        plm.compute(kernel, "f", ring, "s", inames_to_advance="i"), priority
    )
    a, out = values(9, 5), np.zeros((7, 5))
    assert evaluations(kernel, a=a, out=out, n=7, m=5) == a.size
    assert np.array_equal(out, a[:-2] - a[2:] + a[1:-1])


def test_ring_is_primed_where_an_outer_loop_starts_it():
    triangle = "{ [d, i] : 0 <= d < 3 and d <= i < n }"
    kernel = make("f(x) := cbrt(a[x])\nout[d, i] = f(i) - f(i+1)", triangle)
    kernel = plm.compute(kernel, "f", WINDOW, "s", inames_to_advance="i")
    a, out = values(7), np.zeros((3, 6))
    assert evaluations(plm.prioritize_loops(kernel, "d,i"), a=a, out=out, n=6) == 7 + 6 + 5
    assert np.array_equal(out, np.triu([a[:-1] - a[1:]] * 3))


def test_ring_whose_start_a_later_order_moves_is_refused():
    kernel = make("f(x) := a[x]\nout[i, j] = f(i) - f(i+1)", "{ [i, j] : 0 <= j <= i < n }")
    kernel = plm.compute(kernel, "f", WINDOW, "s", inames_to_advance="i")
    with pytest.raises(plm.DependenceError, match=r"'f'.*'i'.*not been computed"):
        plm.generate_code(plm.prioritize_loops(kernel, "j,i"))


def test_fills_follow_bounds_that_are_read_from_data():
    kernel = plm.make_kernel(
        ["{ [r] : 0 <= r < 3 }", "{ [i] : first <= i < last }"],
        """
        f(x) := cbrt(a[x])
        <> first = starts[r]
        <> last = starts[r + 1]
        out[r] = sum(i, f(i) * f(i+1))
        """,
        [plm.GlobalArg("a", float, 10), plm.GlobalArg("starts", np.int32), ...],
    )
    a, starts = values(10), np.array([0, 3, 3, 9], np.int32)
    expected = [a[:3] @ a[1:4], 0, a[3:9] @ a[4:]]
    for staged, count in [
        (plm.compute(kernel, "f", WINDOW, "s", inames_to_advance="i"), 4 + 7),
        (plm.compute(tiled(kernel), "f", TILE, "s"), 4 + 2 + 5 + 2),
    ]:
        out = np.zeros(3)
        assert evaluations(staged, a=a, starts=starts, out=out) == count
        assert out.tolist() == expected


def test_ring_of_a_cross_advances_along_a_loop_that_is_split_later():
    kernel = make(
        "f(x, y, z) := a[x, y, z]\n"
        "out[i, j, k] = f(i, j+1, k+1) + f(i+2, j+1, k+1) + f(i+1, j, k+1) + f(i+1, j+1, k+2)",
        "{ [i, j, k] : 0 <= i < n and 0 <= j < m and 0 <= k < l }",
    )
    ring = "{ [x, y, z] -> [jo, ko, i, s, t, u] : x = i + s and y = 4jo + t and z = 4ko + u }"
    kernel = plm.compute(tiled(tiled(kernel, "j"), "k"), "f", ring, "s,t,u", inames_to_advance="i")
    kernel = tiled(plm.prioritize_loops(kernel, "jo,ko,i"), length=3)
    a = values(9, 7, 8)
    expected = a[:-2, 1:, 1:-1] + a[2:, 1:, 1:-1] + a[1:-1, :-1, 1:-1] + a[1:-1, 1:, 2:]
    assert np.array_equal(plm.compile(kernel)(a=a)["out"], expected)


@pytest.mark.parametrize("compute_map", [TILE, "{ [x] -> [s] : s = x }"])
def test_fill_for_a_use_that_data_guard_stays_within_the_array(compute_map):
    kernel = make(
        "f(x) := cbrt(a[x])\nout[i] = f(i + 1) if keep[i] > 0 else 0",
        kernel_data=[plm.GlobalArg("a", shape="n"), ...],
    )
    kernel = plm.compute(tiled(kernel), "f", compute_map, "s")
    a, keep, out = values(6), np.array([1.0, 0, 1, 1, 1, 0]), np.zeros(6)
    assert evaluations(kernel, a=a, keep=keep, out=out, n=6) == 5
    assert np.array_equal(out, np.roll(a, -1) * keep)


@pytest.mark.parametrize(("literal", "dtype"), [(0.1, np.float32), (200, np.uint8)])
def test_stored_literal_stays_weak(literal, dtype):
    kernel = plm.make_kernel(LINE, f"c := {literal}\nout[i] = a[i] + c")
    kernel = plm.add_and_infer_dtypes(plm.compute(kernel, "c", "{ [] -> [] }", []), {"a": dtype})
    a = np.arange(98, 103, dtype=dtype)
    np.testing.assert_array_equal(plm.compile(kernel)(a=a)["out"], a + literal, strict=True)


def test_buffer_keeps_the_type_that_a_literal_argument_gives():
    a = np.array([90, 91, 92, 93], np.int8)
    kernel = plm.make_kernel("{ [i] : 0 <= i < 4 }", "f(x) := a[x]*x\nout[i] = f(3) + f(i)")
    kernel = plm.precompute(plm.add_dtypes(kernel, {"a": np.int8}), "f", "i")
    check([kernel], {"out": (a * 3)[3] + a * np.arange(4)}, a=a)


def test_fill_computes_in_int64_where_the_map_fixes_an_argument():
    kernel = plm.make_kernel([LINE, "{ [j] : j = 3 }"], "f(x, y) := a[x]*y\nout[i] = f(i, j)")
    kernel = plm.add_dtypes(kernel, {"a": np.int8})
    kernel = plm.compute(kernel, "f", "{ [x, y] -> [s] : s = x and y = 3 }", "s")
    check([kernel], {"out": [270, 273]}, a=np.array([90, 91], np.int8))


def test_cross_is_filled_without_its_corners():
    kernel = make(
        "f(x, y) := cbrt(a[x, y])\n"
        "out[i, j] = f(i, j+1) + f(i+2, j+1) + f(i+1, j) + f(i+1, j+2) - 4*f(i+1, j+1)",
        "{ [i, j] : 0 <= i < n and 0 <= j < m }",
    )
    kernel = plm.compute(
        tiled(tiled(kernel), "j"),
        "f",
        "{ [x, y] -> [io, jo, s, t] : x = 4*io + s and y = 4*jo + t }",
        "s,t",
    )
    a, out = values(11, 8), np.zeros((9, 6))
    crosses = sum(h * w + 2 * h + 2 * w for h in (4, 4, 1) for w in (4, 2))
    assert evaluations(kernel, a=a, out=out, n=9, m=6) == crosses
    centre = a[1:-1, 1:-1]
    assert np.array_equal(out, a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:] - 4 * centre)


def test_guards_narrow_the_footprint():
    kernel = tiled(make("f(x) := cbrt(a[x])\nout[i] = f(i) if i % 3 == 0 else 0"))
    kernel = plm.compute(kernel, "f", TILE, "s")
    a, out = values(10), np.zeros(10)
    assert evaluations(kernel, a=a, out=out, n=10) == 4
    assert np.array_equal(out, np.where(np.arange(10) % 3 == 0, a, 0))


def test_uncovered_and_unselected_uses_are_evaluated_directly():
    kernel = make("f(x) := cbrt(a[x])\np[i] = f(2*i) + f(2*i) + f(2*i+1) {id=p}\nq[i] = f(2*i)")
    evens = "{ [x] -> [io, s] : x = 8*io + 2*s }"
    kernel = plm.compute(tiled(kernel), "f", evens, "s", within="id:p")
    a, p, q = values(12), np.zeros(6), np.zeros(6)
    assert evaluations(kernel, a=a, p=p, q=q, n=6) == 18
    assert np.array_equal(p, 2 * a[::2] + a[1::2])
    assert np.array_equal(q, a[::2])


@pytest.mark.parametrize("order", [("f", "g"), ("g", "f")])
def test_nested_rules_in_either_order(order):
    kernel = tiled(make("f(x) := cbrt(a[x])\ng(x) := f(x+1) - f(x)\nout[i] = g(i+1) - g(i)"))
    for rule in order:
        tile = TILE.replace("s", f"{rule}s")
        kernel = plm.compute(kernel, rule, tile, f"{rule}s", temporary_name=f"{rule}_tile")
    a, out = values(12), np.zeros(10)
    assert evaluations(kernel, a=a, out=out, n=10) == 6 + 6 + 4
    assert np.array_equal(out, np.diff(a, 2))
    assert (declared_size(kernel, "f_tile"), declared_size(kernel, "g_tile")) == (6, 5)


def test_scalar_without_storage_index_leaves_the_inner_loop():
    kernel = make(
        "f(x) := cbrt(a[x])\nout[j, i] = f(i) * b[j]", "{ [j, i] : 0 <= i < n and 0 <= j < m }"
    )
    kernel = plm.compute(kernel, "f", "{ [x] -> [i] : x = i }", [])
    a, b, out = values(5), values(3), np.zeros((3, 5))
    assert evaluations(kernel, a=a, b=b, out=out, n=5, m=3) == 5
    assert np.array_equal(out, np.outer(b, a))


def test_rule_that_uses_an_iname_is_filled_inside_its_loop():
    kernel = make(
        "f(x) := a[x] + t\nout[t, i] = f(i) - f(i+1)*2", "{ [t, i] : 0 <= t < 3 and 0 <= i < n }"
    )
    kernel = plm.compute(tiled(kernel), "f", TILE, "s")
    a = values(7)
    shifted = a + np.arange(3)[:, None]
    assert np.array_equal(plm.compile(kernel)(a=a)["out"], shifted[:, :-1] - 2 * shifted[:, 1:])


def test_fill_stays_inside_a_time_loop_that_changes_its_input():
    kernel = make(
        """
        f(x) := cbrt(u[x])
        for t
            for i
                new[i] = f(i) + f(i+2)
            end
            for j
                u[j+1] = new[j]
            end
        end
        """,
        "{ [t, i, j] : 0 <= t < 3 and 0 <= i, j < n }",
        seq_dependencies=True,
    )
    kernel = plm.compute(kernel, "f", "{ [x] -> [s] : s = x }", "s")
    u, expected = values(9), values(9)
    for _ in range(3):
        expected[1:-1] = expected[:-2] + expected[2:]
    assert evaluations(kernel, u=u, new=np.zeros(7), n=7) == 3 * 9
    assert np.array_equal(u, expected)


def test_buffer_of_run_time_size_goes_on_the_heap():
    kernel = make("f(x) := 2*a[x]\nout[i] = f(i) - f(n-1-i)")
    kernel = plm.compute(kernel, "f", "{ [x] -> [s] : s = x }", "s")
    a = values(3_000_000)
    assert np.array_equal(plm.compile(kernel)(a=a)["out"], 2 * (a - a[::-1]))


def test_use_under_a_guard_on_data_reads_no_index_that_the_guard_excludes():
    kernel = plm.make_kernel(LINE, "f(x) := a[index[x]]\nout[i] = f(i) if index[i] >= 0 else 0")
    with pytest.raises(plm.TransformError, match="no use of the rule 'f'"):
        plm.compute(tiled(kernel), "f", TILE, "s")


def test_buffer_takes_its_type_and_survives_pickling():
    kernel = tiled(make("f(x) := a[x] / 3\nout[i] = f(i)"))
    kernel = plm.compute(kernel, "f", plm.Map(TILE), "s", temporary_dtype=np.float32)
    copy = pickle.loads(pickle.dumps(kernel))
    assert copy == kernel
    a = values(6)
    assert np.array_equal(plm.compile(copy)(a=a)["out"], (a / 3).astype(np.float32))


def test_stale_value_is_refused():
    kernel = tiled(make("f(x) := 2*a[x]\na[i+1] = f(i)"))
    with pytest.raises(plm.DependenceError, match=r"rule 'f'.*stale.*input 'a'.*loop 'ii'"):
        plm.compute(kernel, "f", TILE, "s")


@pytest.mark.parametrize(
    "rules", ["f(x) := sum(k, a[x, k])", "g(x) := sum(k, a[x, k])\nf(x) := g(x)"]
)
def test_the_bound_of_a_rules_reduction_is_one_of_its_inputs(rules):
    kernel = plm.make_kernel(
        ["{ [i] : 0 <= i < 3 }", "{ [k] : 0 <= k < length }"],
        f"{rules}\nfor i\n<> length = lengths[i]\nout[i] = f(1)\nend",
        [plm.GlobalArg("a", np.int64, (2, 4)), plm.GlobalArg("lengths", np.int32, 3), ...],
    )
    kernel = plm.compute(kernel, "f", "{ [x] -> [s] : s = x }", "s")
    a, lengths = np.arange(8).reshape(2, 4), np.array([4, 0, 2], np.int32)
    assert plm.compile(kernel)(a=a, lengths=lengths)["out"].tolist() == [22, 0, 9]


def test_ring_of_an_array_that_is_updated_in_place_is_refused_only_if_stale():
    behind = make("f(x) := a[x]\na[i] = f(i) + f(i+1)")
    a = values(9)
    expected = np.append(a[:-1] + a[1:], a[-1])
    plm.compile(plm.compute(behind, "f", WINDOW, "s", inames_to_advance="i"))(a=a)
    assert np.array_equal(a, expected)
    ahead = make("f(x) := a[x]\na[i+1] = f(i) + f(i+1)")
    with pytest.raises(plm.DependenceError, match=r"'f'.*stale.*'a'"):
        plm.compute(ahead, "f", WINDOW, "s", inames_to_advance="i")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("f", "{ [x] -> [io, s] : s = x mod 2 }", "s"), "two values of the rule 'f'.*io"),
        (("f", "{ [x] -> [io, s] : s >= x }", "s"), "'f'.*'s' one value"),
        (("f", "{ [x] -> [io, ii] : x = 4*io + ii }", "ii"), "'f'.*'ii', which is taken"),
        (("f", TILE, "s", (), (), "out"), "'f'.*'out', which is taken"),
        (("f", TILE, "t"), "'t' is not an output"),
        (("f", "{ [x] -> [jo, s] : x = 4*jo + s }", "s"), "'jo'.*neither"),
        (("f", "{ [x, y] -> [s] : s = x }", "s"), "'f' needs a map with 1 inputs"),
        (("f", "{ [x] -> [s] : s = = x }", "s"), "column"),
        (("f", "{ [x] -> [s] : s = x + unknown }", "s"), "'unknown'"),
        (("f", "{ [x] -> [s] : s = x and x < 0 }", "s"), "no use of the rule 'f'"),
        (("g", TILE, "s"), "'g' is not a substitution rule.*f"),
        (("f", TILE, "s", "nowhere"), "'nowhere'"),
    ],
)
def test_refusals_name_their_cause(arguments, message):
    with pytest.raises(plm.Error, match=message):
        plm.compute(tiled(make("f(x) := a[x]\nout[i] = f(i)")), *arguments)


def test_precompute_finds_the_tile_from_the_sweep():
    kernel = tiled(make("f(x) := cbrt(a[x])\nout[i] = f(i+1) - f(i+2)"))
    kernel = plm.precompute(kernel, "f", "ii", temporary_name="tile", default_tag="unr")
    a, out = values(12), np.zeros(10)
    assert evaluations(kernel, a=a, out=out, n=10) == 13
    assert np.array_equal(out, a[1:-1] - a[2:])
    assert declared_size(kernel, "tile") == 5


def test_precompute_sweeps_an_iname_that_the_rule_uses():
    kernel = make("f := cbrt(a[i])\nout[j, i] = f * j", "{ [j, i] : 0 <= j < 3 and 0 <= i < n }")
    a, out = values(5), np.zeros((3, 5))
    assert evaluations(plm.precompute(kernel, "f", "i"), a=a, out=out, n=5) == 5
    assert np.array_equal(out, np.outer(range(3), a))


@pytest.mark.parametrize(
    "fetches",
    [
        [("A", "ii,ki"), ("B", "ki,ji")],
        [("A[:, k]", None), ("B[k, :]", None)],
        [("A[i, k]", "k")],
    ],
)
def test_prefetch_in_a_matrix_product(fetches):
    kernel = make(
        "C[i, j] = sum(k, A[i, k] * B[k, j])",
        "{ [i, j, k] : 0 <= i < m and 0 <= j < n and 0 <= k < p }",
    )
    kernel = tiled(tiled(tiled(kernel), "j"), "k")
    for footprint, sweep in fetches:
        kernel = plm.add_prefetch(kernel, footprint, sweep)
    assert "A_fetch[" in plm.generate_code(kernel).source
    a, b = values(5, 7), values(7, 6)
    assert np.array_equal(plm.compile(kernel)(A=a, B=b)["C"], a @ b)


def test_a_step_that_is_left_out_fills_no_buffer():
    kernel = plm.add_prefetch(make("b[i] = a[i] + rise[i]"), "rise", "i")
    kernel = plm.repeat_kernel(kernel, "steps", swaps="a:b", varying="rise")
    rise = values(3, 2)
    check([kernel], {"b": rise.sum(axis=0)}, a=np.zeros(2), b=np.zeros(2), rise=rise)


def test_a_fill_can_be_stored_if_its_rule_passes_a_loop_to_one_that_ignores_it():
    rules = "ignoring(x) := s\nf(x) := a[x] + ignoring(i)"
    kernel = make(f"{rules}\nout[i, j] = f(j)", "{ [i, j] : 0 <= i, j < n }")
    kernel = plm.add_dtypes(kernel, {"s": np.float64})
    loaded = plm.Kernel.from_bytes(plm.precompute(kernel, "f", "j").to_bytes())
    check([loaded], {"out": [values(3) + 2] * 3}, a=values(3), s=2)


@pytest.mark.parametrize("name", ["tiled_matmul", "stencil_plane_ring", "sum_factorization"])
def test_example_agrees_with_numpy(name, capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / f"{name}.py"), run_name="__main__")
    assert "with NumPy's" in capsys.readouterr().out
