"""auto_schedule for devices keeps the answer, and says what it did."""

import contextlib

import numpy as np
import pytest
from devices import TARGET, needs_nvrtc
from reference.harness import RUNS, compare_run, reporting, seeds
from reference.interpreter import NoExactAnswer
from reference.properties import plain_case
from schedules import (
    BOX,
    PLANE,
    PRODUCTS,
    check_product,
    scheduled_with_steps,
    small_integers,
    typed,
)

import polyloom as plm


def on_device(kernel, capsys, **options):
    scheduled, script = scheduled_with_steps(kernel, capsys, **{"target": TARGET, **options})
    return plm.compile(scheduled, TARGET), script


@pytest.mark.parametrize(
    ("name", "dtype", "target"),
    [
        ("transposed", np.float64, "opencl"),
        ("scaled", np.float64, "cuda"),
        ("accumulated", np.complex128, "opencl"),
        ("plain", np.float32, "cuda"),
    ],
)
def test_a_product_is_tiled_and_right_at_any_size(name, dtype, target, capsys):
    run, script = on_device(typed(BOX, PRODUCTS[name][0], dtype), capsys, target=target)
    assert script.count('temporary_address_space="local"') == 2
    check_product(run, name, dtype, [(1, 1, 1), (131, 7, 35), (3, 300, 16), (4, 4, 0)])


def test_a_batch_of_contractions_with_fixed_sizes(capsys):
    kernel = typed(
        "{ [e,i,j,k,l] : 0 <= e < count and 0 <= i < 16 and 0 <= j < 70 and 0 <= k, l < 5 }",
        "out[e,i,j] = sum([k,l], x[e,k,i,l] * y[l,j,k])",
    )
    x, y = small_integers(0, np.float64, (3, 5, 16, 5), (5, 70, 5))
    run, script = on_device(kernel, capsys)
    assert script.count("plm.compute(") == 2
    np.testing.assert_array_equal(run(x=x, y=y)["out"], np.einsum("ekil,ljk->eij", x, y))


NESTS = {
    "columns_first": ("out[j,i] = 2*a[j,i]", '"i_item", inner_tag="l.0"', lambda a: 2 * a),
    "row_sums": ("out[i] = sum(j, a[i,j])", '"j_item", inner_tag="l.0"', lambda a: a.sum(1)),
    "column_sums": ("out[i] = sum(j, a[j,i])", '"i_item", inner_tag="l.0"', lambda a: a.sum(0)),
    "added_rows": ("out[i] = out[i] + a[i,j]", "i:g.0", lambda a: a.sum(1)),
    "total": ("out[0] = max([i,j], a[i,j]*j)", "g.0", lambda a: [(a * np.arange(300)).max()]),
    "added_total": ("out[0] = out[0] + a[i,j]", "g.0", lambda a: [a.sum()]),
}


@pytest.mark.parametrize("name", NESTS)
def test_neighbouring_work_items_take_neighbouring_elements(name, capsys):
    text, step, answer = NESTS[name]
    run, script = on_device(typed(PLANE, text), capsys)
    assert step in script
    (a,) = small_integers(1, np.float64, (270, 300))
    out = np.zeros_like(answer(a))
    np.testing.assert_array_equal(run(a=a, out=out)["out"], answer(a))


def test_a_group_takes_a_row_through_several_statements(capsys):
    kernel = typed(
        "{ [i,j,k] : 0 <= i < m and 0 <= j, k < n }",
        "<> top = max(k, a[i,k])\nout[i,j] = a[i,j] - top",
    )
    run, script = on_device(kernel, capsys)
    assert script.count('inner_tag="l.0"') == 2
    a = np.random.default_rng(0).random((5, 300))
    np.testing.assert_array_equal(run(a=a)["out"], a - a.max(1, keepdims=True))


STENCIL = (
    "{ [i,j,k] : 1 <= i, j, k < n }",
    "out[i-1,j-1,k-1] = u[i-1,j,k] - u[i+1,j,k] + u[i,j,k] * u[i,j+1,k] + u[i,j-1,k+1]",
)


def test_a_work_item_takes_several_points_of_a_stencil(capsys):
    run, script = on_device(typed(*STENCIL), capsys, target="cuda")
    assert script.count('inner_tag="unr"') == 2
    (u,) = small_integers(2, np.float64, (71, 71, 71))
    c = np.s_[1:-1]
    expected = u[:-2, c, c] - u[2:, c, c] + u[c, c, c] * u[c, 2:, c] + u[c, :-2, 2:]
    np.testing.assert_array_equal(run(u=u)["out"], expected)


def test_a_wide_stencil_marches_with_a_ring(capsys):
    terms = " + ".join(f"{d + 1}*u[i+{d},j,k]" for d in range(5))
    run, script = on_device(typed(BOX, f"out[i,j,k] = {terms}"), capsys, target="cuda")
    assert 'inames_to_advance="i_step"' in script
    (u,) = small_integers(2, np.float64, (74, 5, 130))
    expected = sum((d + 1) * u[d : d + 70] for d in range(5))
    np.testing.assert_array_equal(run(u=u)["out"], expected)


def test_a_work_item_takes_several_points_of_a_line(capsys):
    run, script = on_device(typed("{ [i] : 0 <= i < n }", "a[i] = i - a[i]"), capsys, target="cuda")
    assert 'inner_tag="unr"' in script
    for n in (1, 1024, 2500):
        np.testing.assert_array_equal(run(a=np.ones(n))["a"], np.arange(n) - 1)


def test_rows_of_work_items_share_the_sums_of_columns(capsys):
    run, script = on_device(typed(PLANE, NESTS["column_sums"][0]), capsys, target="cuda")
    assert '"j_item", inner_tag="l.1"' in script
    for shape in [(3, 70), (301, 33)]:
        (a,) = small_integers(1, np.float64, shape)
        np.testing.assert_array_equal(run(a=a)["out"], a.sum(0))


def test_a_time_loop_stays_outside(capsys):
    text = "for t\n b[i] = a[i-1] + a[i+1]\n a[j] = b[j] - a[j]\nend"
    kernel = typed("{ [t,i,j] : 0 <= t < m and 1 <= i, j < n }", text, seq_dependencies=True)
    run, script = on_device(kernel, capsys)
    assert script.count("g.0") == 2
    (a,) = small_integers(3, np.float64, (600,))
    expected = a.copy()
    for _ in range(5):
        expected[1:-1] = expected[:-2] + expected[2:] - expected[1:-1]
    np.testing.assert_array_equal(run(a=a, b=np.zeros(599), m=5)["a"], expected)


def test_a_recurrence_takes_a_launch_for_each_step(capsys):
    kernel = typed("{ [t,i] : 1 <= t < m and 1 <= i < n }", "a[t,i] = a[t-1,i-1] - a[t-1,i]")
    run, script = on_device(kernel, capsys)
    assert "g.0" in script
    (a,) = small_integers(4, np.float64, (9, 600))
    expected = a.copy()
    for t in range(1, 9):
        expected[t, 1:] = -np.diff(expected[t - 1])
    np.testing.assert_array_equal(run(a=a)["a"], expected)


def test_keep_rounding_keeps_every_bit(capsys):
    a = np.random.default_rng(2).random((40, 300))
    in_order = {"row_sums": a.cumsum(1)[:, -1], "added_total": a.cumsum()[-1:]}
    for name, expected in in_order.items():
        run, _ = on_device(typed(PLANE, NESTS[name][0]), capsys, keep_rounding=True)
        np.testing.assert_array_equal(run(a=a, out=np.zeros_like(expected))["out"], expected)


def test_random_kernels_keep_their_answer():
    changed = 0
    for seed in seeds(8):
        with reporting(case := plain_case(seed)):
            scheduled = plm.auto_schedule(kernel := case.kernel(), TARGET)
            if scheduled != kernel:
                changed += 1
                program = plm.compile(scheduled, TARGET)
                for run in range(RUNS):
                    with contextlib.suppress(NoExactAnswer):
                        compare_run(case, program, run)
    assert changed


@needs_nvrtc
def test_the_schedules_compile_for_cuda():
    sources = [(BOX, PRODUCTS["plain"][0]), STENCIL, *((PLANE, row[0]) for row in NESTS.values())]
    for source in sources:
        kernel = plm.auto_schedule(typed(*source, np.float32), "cuda")
        assert b"\x7fELF" in plm.compile(kernel, "cuda", device="sm_80").to_bytes()
