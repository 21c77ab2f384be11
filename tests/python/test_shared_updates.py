"""Updates that parallel iterations share: reductions and atomic statements."""

import pickle

import numpy as np
import pytest
from answers import check, values
from reference.harness import compile_quickly, fenced, threads
from threaded import LINE, A, make, run

import polyloom as plm

GRID = "{ [i, j] : 0 <= i < n and 0 <= j < m }"
FOLDS = {"sum": np.add, "product": np.multiply, "min": np.minimum, "max": np.maximum}
UPDATES = {
    "sum": "{x} + {e}",
    "product": "{e} * {x}",
    "min": "min({x}, {e})",
    "max": "max({e}, {x})",
}
DTYPES = [np.bool_, np.int8, np.uint16, np.int32, np.uint64, np.float32, np.float64]
COMPLEX = [np.complex64, np.complex128]


def refusal(kernel):
    with pytest.raises(plm.DependenceError) as caught:
        plm.generate_code(kernel)
    return str(caught.value)


def operands(dtype, fold, count):
    """Values whose sums and products are exact in any order."""
    random = np.random.default_rng(2)
    kind = np.dtype(dtype).kind
    if kind == "b":
        return random.random(count) < (0.001 if fold in ("sum", "max") else 0.999)
    if fold == "product":
        return random.choice({"c": [1, -1, 1j], "f": [1, -1]}.get(kind, [1, 3, 5]), count).astype(
            dtype
        )
    return (random.integers(-50, 50, count) * (1 + 2j if kind == "c" else 1)).astype(dtype)


@pytest.mark.parametrize("dtype", DTYPES + COMPLEX)
def test_every_fold_as_a_reduction_and_as_an_atomic_update(dtype):
    folds = ["sum", "product"] if dtype in COMPLEX else list(FOLDS)
    lines, arguments = [], {"bin": np.random.default_rng(3).integers(0, 3, 30_000)}
    for fold in folds:
        term, single, binned = f"{fold}_of[i]", f"{fold}_all[0]", f"{fold}_by[bin[i]]"
        lines += [f"{single} = {UPDATES[fold].format(x=single, e=term)}"]
        lines += [f"{binned} = {UPDATES[fold].format(x=binned, e=term)} {{atomic}}"]
        arguments[f"{fold}_of"] = operands(dtype, fold, 30_000)
        arguments |= {
            f"{fold}_{x}": arguments[f"{fold}_of"][:n].copy() for x, n in [("all", 1), ("by", 3)]
        }
    expected = {name: value.copy() for name, value in arguments.items()}
    kernel = make(LINE, "\n".join(lines), **{name: a.dtype for name, a in arguments.items()})
    run(kernel, **arguments)
    for fold in folds:
        FOLDS[fold].at(expected[f"{fold}_all"], 0 * arguments["bin"], arguments[f"{fold}_of"])
        FOLDS[fold].at(expected[f"{fold}_by"], arguments["bin"], arguments[f"{fold}_of"])
    np.testing.assert_equal(arguments, expected)


def test_reductions_of_the_language_after_a_split():
    text = "total = sum(i, a[i])\nleast = min(i, a[i])\nmost = max(i, a[i])"
    kernel = plm.split_iname(make(LINE, text, "i:for"), "i", 16, outer_tag="g.0")
    got = run(kernel, a=A.ravel() - 20)
    assert [got[name] for name in ("total", "least", "most")] == [(A - 20).sum(), -29, -11]


def test_a_nan_is_passed_on():
    text = "top[0] = max(top[0], a[i])\nlow[i % 2] = min(low[i % 2], a[i]) {atomic}"
    a = np.where(np.arange(A.size) == 401, np.nan, A.ravel())
    got = run(make(LINE, text, **{"a,top,low": float}), a=a, top=np.zeros(1), low=np.zeros(2))
    np.testing.assert_equal([*got["top"], *got["low"]], [np.nan, -9, np.nan])


def test_a_sum_depends_only_on_the_number_of_threads(sandbox):
    kernel = make(LINE, "total = sum(i, a[i])")
    a = np.random.default_rng(4).normal(size=300_000)
    expected = sum(np.cumsum(share)[-1] for share in np.split(a, 4)) + 0.0
    for compiler in ("gcc", "clang", "tcc"):
        sandbox.set("POLYLOOM_CC", compiler)
        program = plm.compile(kernel)
        with threads(4):
            assert {float(program(a=a)["total"]) for _ in range(5)} == {expected}


def test_a_reduction_into_a_row_of_an_array():
    domains = "{ [s, i, j] : 0 <= s < 2 and 0 <= i < n and 1 <= j < m }"
    text = "for s, i, j\ny[s, j] -= (s + 1) * a[i, j]\ny[s, j - 1] += 1\nend"
    got = run(make(domains, text, **{"a,y": float}), a=A, y=np.ones((2, 23)))["y"]
    columns = np.append(0, A.sum(0)[1:])
    np.testing.assert_array_equal(got, 1 - np.outer([1, 2], columns) + 37 * (np.arange(23) < 22))


def test_vectors_within_a_parallel_reduction():
    text = "for i, j\n<> t = 2 * a[i, j]\ny[j] += t\ntotal[0] += t\nz[i % 2, j] += t {atomic}\nend"
    kernel = make(GRID, text, "i:g.0, j:vec", **{"a,y,z,total": float})
    a = np.tile(A, (500, 1))
    got = run(kernel, a=a, y=np.zeros(23), z=np.zeros((2, 23)), total=np.zeros(1))
    expected = {
        "y": 2 * a.sum(0),
        "z": [2 * a[::2].sum(0), 2 * a[1::2].sum(0)],
        "total": [2 * a.sum()],
    }
    np.testing.assert_equal(dict(got), expected)
    assert "plm_atomic_sum" in plm.generate_code(kernel).source


def test_a_reduction_that_was_moved_outside():
    kernel = plm.prioritize_loops(make(GRID, "y[j] = sum(i, a[i, j])"), "i,j")
    np.testing.assert_array_equal(run(kernel, a=A)["y"], A.sum(0))


def test_an_element_that_no_iteration_reaches_is_left_alone():
    total = plm.GlobalArg("total", np.float64, 1)
    kernel = make(LINE, "total[at[0]] += a[i] {if=a[i] > 100}", data=[total], a=float, at=int)
    total = fenced(np.ones(1), "C", at_end=True)
    assert run(kernel, a=A[0], at=np.ones(1, int), total=total)["total"] == 1


@pytest.mark.parametrize(
    "text",
    [
        "x[0] = 2 * x[0] + a[i]",
        "x[0] += a[i]\nx[0] *= a[i]",
        "x[0] += a[i] {if=x[0] < 5}",
        "x[0] += a[i] * x[1]",
        "x[0] += a[i]\nx[0] = 0 {if=i == 3}",
        "whole[0] += a[i]",
    ],
)
@pytest.mark.parametrize("target", ["0]", "bin[i]]"])
def test_updates_whose_order_matters_are_refused(text, target):
    data = [
        plm.GlobalArg("x", float, 4),
        plm.GlobalArg("whole", int, 4),
        plm.GlobalArg("bin", int, "n"),
    ]
    text = f"with {{atomic}}\nfor i\n{text.replace('0]', target)}\nend\nend"
    assert "'i' cannot run in parallel" in refusal(make(LINE, text, data=data))


def scatter(options=""):
    text = f"y[row[i, j]] = y[row[i, j]] + a[i, j] - sum(k, a[i, k]) {{id=scatter{options}}}"
    y = plm.GlobalArg("y", np.float64, 5, for_atomic=True)
    domains = "{ [i, j, k] : 0 <= i < n and 0 <= j, k < 23 }"
    return make(domains, text, "i:for", [y], a=float, row=np.int32)


def test_a_scatter_needs_the_option():
    assert "{atomic}" in refusal(plm.tag_inames(scatter(), "i:g.0"))
    assert plm.make_atomic(scatter(), "writes:y") == scatter(", atomic") != scatter()
    assert "{id=scatter, atomic}" in str(scatter(", atomic"))
    with pytest.raises(plm.TransformError, match="can be atomic"):
        plm.make_atomic(make(LINE, "out[i] = a[i]"))


@pytest.mark.parametrize(
    "transform",
    [
        lambda kernel: pickle.loads(pickle.dumps(kernel)),
        lambda kernel: plm.tag_inames(kernel, "j:unr"),
        lambda kernel: plm.tag_inames(kernel, "j:vec"),
        lambda kernel: plm.split_iname(kernel, "j", 4, inner_tag="ilp", slabs=(1, 1)),
        lambda kernel: plm.add_prefetch(kernel, "a", "j,k", default_tag="for"),
        lambda kernel: plm.rename_iname(plm.prioritize_loops(kernel, "j,i"), "j", "column"),
    ],
)
def test_transformations_keep_a_statement_atomic(transform):
    a = np.tile(A, (50, 1))
    row = np.random.default_rng(5).integers(0, 5, a.shape, np.int32)
    kernel = plm.tag_inames(transform(scatter(", atomic")), "i:g.0")
    expected = np.bincount(row.ravel(), (a - a.sum(1, keepdims=True)).ravel())
    np.testing.assert_array_equal(run(kernel, a=a, row=row, y=np.zeros(5))["y"], expected)


def test_the_sum_in_a_buffer_is_stored_atomically():
    text = "for i, j\ny[i // 8] += a[i, j] {atomic}\nend"
    kernel = make(GRID, text, "i:for", **{"a,y": float})
    kernel = plm.tag_inames(plm.buffer_array(kernel, "y", "j", "0", "base + buffer"), "i:g.0")
    expected = np.bincount(np.arange(37) // 8, A.sum(1))
    np.testing.assert_array_equal(run(kernel, a=A, y=np.zeros(5))["y"], expected)


def test_narrow_terms_are_added_in_the_type_of_the_target():
    kernel = make(LINE, "y[i % 2] = y[i % 2] + a[i] + a[i] {atomic}", a=np.int8, y=np.int64)
    assert run(kernel, a=np.full(10, 100, np.int8), y=np.zeros(2, int))["y"].tolist() == [1000] * 2


def test_loopys_atomics_are_taken_over():
    loopy = pytest.importorskip("loopy")
    data = [loopy.GlobalArg("y", np.int32, 4, for_atomic=True), ...]
    text = "y[i % 4] = y[i % 4] + i {atomic}"
    kernel = loopy.make_kernel(LINE, text, data, lang_version=(2018, 2))
    program = compile_quickly(plm.from_loopy(loopy.tag_inames(kernel, "i:g.0")))
    assert program(y=np.zeros(4, np.int32), n=8)["y"].tolist() == [4, 6, 8, 10]


def test_a_prefetched_subscript_locates_a_parallel_reduction():
    at = plm.GlobalArg("at", np.int32, "n")
    kernel = make(GRID, "h[at[i]] += a[i, j]", "j:g.0", [at], a=float, h=float)
    a, at = values(4, 4), np.array([2, 0, 2, 1], np.int32)
    h = run(plm.add_prefetch(kernel, "at", []), a=a, at=at, h=np.zeros(3))["h"]
    np.testing.assert_array_equal(h, np.bincount(at, a.sum(axis=1)))


@pytest.mark.parametrize("rows", [2, "n"])
def test_a_long_parallel_loop_reduces_into_a_part_of_an_array(rows):
    count = 700
    text = "\n".join(f"<> t{k}[j] = a[i, j] + {k % 3}" for k in range(count))
    text += "".join(f"\ntotal[1, j] += t{k}[j]" for k in range(count))
    data = [plm.GlobalArg("a", float, "n, 2"), plm.GlobalArg("total", float, (rows, 2))]
    domain = "{ [i, j] : 0 <= i < n and 0 <= j < 2 }"
    kernel = plm.make_kernel(domain, f"for i\n{text}\nend", [*data, ...])
    a = values(2, 2)
    expected = [[0, 0], count * a.sum(axis=0) + 2 * sum(k % 3 for k in range(count))]
    check([plm.tag_inames(kernel, "i:g.0")], {"total": expected}, a=a, total=np.zeros((2, 2)))
