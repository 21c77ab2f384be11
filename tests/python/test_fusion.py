"""Chains, repetitions and fusions of stencil kernels, against NumPy."""

import pickle
import re

import numpy as np
import pytest

import polyloom as plm


@pytest.fixture(autouse=True)
def two_threads(monkeypatch):
    monkeypatch.setenv("POLYLOOM_CFLAGS", "-O1 -DPLM_LEAST_WORK=0")
    plm.set_thread_count(2)
    yield
    plm.set_thread_count(0)


def kernel(domains, text, **shapes):
    arrays = [plm.GlobalArg(name, np.float64, shape=shape) for name, shape in shapes.items()]
    return plm.make_kernel(domains, text, [*arrays, ...], seq_dependencies=True)


def line_kernel(text, domains="{ [i, j] : 1 <= i, j < n - 1 }"):
    return kernel(domains, text, a="n", b="n")


def diffusion():
    """In place, through fluxes of other shapes."""
    shapes = {"u": "m, n", "qx": "m - 2, n - 1", "qy": "m - 1, n - 2"}
    flux = kernel(
        "{ [j, i] : 0 <= j < m - 1 and 0 <= i < n - 1 }",
        """
        qx[j, i] = u[j + 1, i] - u[j + 1, i + 1]  {id=x, if=j < m - 2}
        qy[j, i] = u[j, i + 1] - u[j + 1, i + 1]  {id=y, if=i < n - 2}
        """,
        **shapes,
    )
    update = kernel(
        "{ [j, i] : 0 <= j < m - 2 and 0 <= i < n - 2 }",
        "u[j + 1, i + 1] -= 0.2*((qx[j, i + 1] - qx[j, i]) + (qy[j + 1, i] - qy[j, i]))  {id=u}",
        **shapes,
    )
    return plm.chain_kernels([flux, update])


def diffused(u, steps):
    u = u.copy()
    for _ in range(steps):
        qx, qy = u[1:-1, :-1] - u[1:-1, 1:], u[:-1, 1:-1] - u[1:, 1:-1]
        u[1:-1, 1:-1] -= 0.2 * (np.diff(qx, axis=1) + np.diff(qy, axis=0))
    return u


def field(*shape):
    return np.random.default_rng(1).random(shape)


def test_scratch_arrays_leave_the_arguments_and_shrink():
    fused = plm.fuse_stencils(diffusion(), scratch="qx, qy", tiles=[8])
    run = plm.compile(fused)
    for shape in [(2, 2), (3, 3), (9, 4), (50, 37)]:
        u = field(*shape)
        assert np.array_equal(run(u=u.copy())["u"], diffused(u, 1))
    source = plm.generate_code(fused).source
    assert "qx_ring" in source
    assert not re.search(r"\bq[xy]\b", source)


def test_rows_have_no_guards():
    fused = plm.fuse_stencils(diffusion(), tile_tag="for", row_tag="for")
    rows = re.findall(r"for \(int64_t i\w* = .*\n(.*)\n", plm.generate_code(fused).source)
    assert [row.split("[")[0].strip() for row in rows] == ["qx", "qy", "u"]


@pytest.mark.parametrize("options", [{}, {"steps": 3, "tiles": [9, 16]}])
def test_steps_in_place(options):
    repeated = plm.repeat_kernel(diffusion(), "nt")
    run = plm.compile(plm.fuse_stencils(repeated, ["qx", "qy"], "t", **options))
    u = field(150, 41)
    for steps in (0, 1, 8, 13):
        assert np.array_equal(run(u=u.copy(), nt=steps)["u"], diffused(u, steps))


def test_three_arrays_rotate_and_the_counter_counts():
    wave = kernel(
        "{ [i] : 1 <= i < n - 1 }",
        "new[i] = 0.5*(now[i - 1] + now[i + 1]) - old[i] + it*force",
        **dict.fromkeys(["old", "now", "new"], "n"),
    )
    repeated = plm.repeat_kernel(wave, "nt", "old:now:new", "force", "it", iname="period")
    repeated = plm.add_dtypes(repeated, {"force": np.float64})
    fused = plm.fuse_stencils(repeated, time_iname="period", steps=2, tiles=[12])
    for program in map(plm.compile, (repeated, fused)):
        arrays = dict(zip(["old", "now", "new"], field(3, 70), strict=True))
        old, now, new = expected = field(3, 70)
        for step in range(8):
            new[1:-1] = 0.5 * (now[:-2] + now[2:]) - old[1:-1] + step * field(8)[step]
            old, now, new = now, new, old
        program(force=field(8), **arrays)
        assert np.array_equal(list(arrays.values()), expected)


def test_levels_of_one_array_alternate_in_a_written_time_loop():
    jacobi = kernel(
        "{ [t, j, i] : 0 <= t < nt and 1 <= j < m - 1 and 0 <= i < n }",
        "u[(t + 1) % 2, j, i] = 0.5*(u[t % 2, j - 1, i] + u[t % 2, j + 1, i])",
        u="2, m, n",
    )
    u, expected = field(2, 40, 9), field(2, 40, 9)
    for step in range(11):
        expected[(step + 1) % 2, 1:-1] = 0.5 * (expected[step % 2, :-2] + expected[step % 2, 2:])
    plm.compile(plm.fuse_stencils(jacobi, time_iname="t", steps=4, tiles=[8]))(u=u, nt=11)
    assert np.array_equal(u, expected)


def test_a_sequential_nest_keeps_its_order_and_takes_no_tiles():
    seidel = kernel(
        "{ [t, j, i] : 0 <= t < 5 and 1 <= j < m - 1 and 1 <= i < n - 1 }",
        "for t, j, i\n u[j, i] = 0.3*(u[j - 1, i + 1] + u[j + 1, i] + u[j, i - 1])\n end",
        u="m, n",
    )
    u, expected = field(12, 11), field(12, 11)
    for _, j, i in np.ndindex(5, 10, 9):
        expected[j + 1, i + 1] = 0.3 * (
            expected[j, i + 2] + expected[j + 2, i + 1] + expected[j + 1, i]
        )
    assert np.array_equal(
        plm.compile(plm.fuse_stencils(seidel, time_iname="t"))(u=u)["u"], expected
    )
    with pytest.raises(
        plm.DependenceError, match=r"axis 0 .* cannot have tiles: .*u\[j - 1, i \+ 1\]"
    ):
        plm.fuse_stencils(seidel, time_iname="t", tiles=[64])


def test_branches_and_shared_scalars_leave_no_guard_in_the_rows():
    branching = kernel(
        "{ [j, i, l, k] : 0 <= j, l < m and 0 <= i, k < n }",
        """
        for j, i
            <> half = 0.5*u[j, i]
            p[j, i] = u[j, i + 1] - half  {if=i < n - 1}
            q[j, i] = u[j + 1, i] - half  {if=j < m - 1}
        end
        for l, k
            <> inside = 0 < l < m - 1 and 0 < k < n - 1
            if inside
                u[l, k] = p[l, k - 1] + q[l - 1, k]
            else
                u[l, k] = 7
            end
        end
        """,
        **dict.fromkeys("upq", "m, n"),
    )
    fused = plm.fuse_stencils(branching, "p, q", tiles=[4], row_tag="for")
    assert not re.search(r"for \(int64_t [ik]\w* = .*\n *if", plm.generate_code(fused).source)
    u, expected = field(14, 9), np.full((14, 9), 7.0)
    expected[1:-1, 1:-1] = (u[1:-1, 1:-1] - 0.5 * u[1:-1, :-2]) + (
        u[1:-1, 1:-1] - 0.5 * u[:-2, 1:-1]
    )
    assert np.array_equal(plm.compile(fused)(u=u)["u"], expected)


def test_atomic_counts_are_no_dependence():
    counting = plm.make_kernel(
        "{ [j, i] : 0 <= j < m and 0 <= i < n }",
        "hot[0] = hot[0] + 1  {atomic, if=u[j, i] > 0.5}",
        [
            plm.GlobalArg("u", np.float64, shape="m, n"),
            plm.GlobalArg("hot", np.int64, shape=1),
            ...,
        ],
    )
    repeated = plm.repeat_kernel(plm.chain_kernels([diffusion(), counting]), 5)
    run = plm.compile(plm.fuse_stencils(repeated, "qx, qy", "t", steps=2, tiles=[8]))
    u = field(60, 21)
    assert run(u=u.copy())["hot"] == sum(np.sum(diffused(u, 1 + step) > 0.5) for step in range(5))


def test_within_leaves_the_other_nests_alone():
    total = kernel(
        "{ [j, i] : 0 <= j < m and 0 <= i < n }", "top[0] = max([j, i], u[j, i])", u="m, n"
    )
    both = plm.chain_kernels([diffusion(), total])
    with pytest.raises(plm.TransformError, match="no place in their grid"):
        plm.fuse_stencils(both)
    fused = plm.fuse_stencils(both, "qx, qy", within="not writes:top")
    u = field(20, 9)
    assert plm.compile(fused)(u=u.copy())["top"] == diffused(u, 1).max()


def test_a_fusion_survives_pickling_batching_and_chaining():
    fused = plm.fuse_stencils(diffusion(), "qx, qy", tiles=[4])
    assert pickle.loads(pickle.dumps(fused)) == fused
    assert fused != plm.fuse_stencils(diffusion(), "qx, qy", tiles=[5])
    assert "x y u: one sweep, tiles of 4 on axis 0, threads, vectors" in str(fused)
    twice = plm.to_batched(plm.chain_kernels([fused, fused]), 3, "u")
    u = field(3, 17, 12)
    assert np.array_equal(plm.compile(twice)(u=u.copy())["u"], [diffused(one, 2) for one in u])


def test_the_loop_over_time_can_be_renamed():
    fused = plm.fuse_stencils(plm.repeat_kernel(diffusion(), 3), time_iname="t")
    u = field(17, 12)
    run = plm.compile(plm.rename_iname(fused, "t", "moment"))
    assert np.array_equal(run(u=u.copy())["u"], diffused(u, 3))


def test_later_transformations_are_held_to_the_same_check():
    fused = plm.fuse_stencils(diffusion(), tiles=[4])
    with pytest.raises(plm.Error, match="the nests cannot be fused"):
        plm.generate_code(plm.split_iname(fused, "j", 3))


def test_auto_schedule_fuses_and_prints_a_step_that_repeats_it(capsys):
    for plain in diffusion(), plm.repeat_kernel(diffusion(), "nt"):
        scheduled = plm.auto_schedule(plain, print_steps=True)
        script, names = capsys.readouterr().out, {"plm": plm, "kernel": plain}
        assert script.count("fuse_stencils(") == 1
        exec(script, names)
        assert names["kernel"] == scheduled
    u = field(70, 30)
    shapes = {"qx": np.zeros((68, 29)), "qy": np.zeros((69, 28))}
    assert np.array_equal(plm.compile(scheduled)(u=u.copy(), nt=9, **shapes)["u"], diffused(u, 9))


@pytest.mark.parametrize(
    "plain",
    [
        lambda: plm.fix_parameters(diffusion(), m=20, n=20),
        lambda: plm.repeat_kernel(plm.fix_parameters(diffusion(), m=20, n=20), "nt"),
        lambda: kernel("{ [i, j] : 0 <= i, j < n }", "a[i] = 1\n b[j] = 2", a="n", b="n"),
        lambda: kernel(
            "{ [i, j, k, l, m] : 0 <= i, j, k, l, m < n }",
            "c[i, j] = sum(k, a[i, k]*a[k, j])\n a[l, m] = 2*c[l, m]",
            a="n, n",
            c="n, n",
        ),
    ],
)
def test_auto_schedule_does_not_fuse_where_nothing_is_saved(plain):
    assert "sweep" not in str(plm.auto_schedule(plain()))


TWO_NESTS = "b[i] = a[i - 1] + a[i + 1]\n a[j] = b[j]"


@pytest.mark.parametrize(
    ("text", "options", "error", "message"),
    [
        (
            "b[i] = a[i]\n a[j] = b[n - 1 - j]",
            {},
            plm.DependenceError,
            r"b\[i\] and .*no short, constant distance",
        ),
        ("b[i] = a[i]", {}, plm.TransformError, "two nests in a row"),
        (TWO_NESTS, {"tiles": [1]}, plm.DependenceError, "need a length of 2 for 1 step"),
        (TWO_NESTS, {"tiles": [0, 4]}, plm.TransformError, "no axis 1"),
        (TWO_NESTS, {"tiles": [-1]}, plm.TransformError, "length -1"),
        (TWO_NESTS, {"tiles": [1] * 5}, plm.LimitError, "4 axes"),
        (TWO_NESTS, {"row_tag": "unr"}, plm.TransformError, "vec or for, not 'unr'"),
        (TWO_NESTS, {"steps": 2}, plm.TransformError, "loop over time is named"),
        (TWO_NESTS, {"time_iname": "i"}, plm.TransformError, "two nests in a row"),
        (TWO_NESTS, {"time_iname": "t"}, plm.NamingError, "'t'"),
        (TWO_NESTS, {"scratch": "a"}, plm.DependenceError, "'a' cannot be scratch"),
        (TWO_NESTS, {"scratch": "n"}, plm.TransformError, "'n' cannot be scratch"),
        (
            "b[i] = a[i]\n a[j] = b[j + 1]",
            {"scratch": "b"},
            plm.DependenceError,
            "before they read it",
        ),
    ],
)
def test_refused_fusions(text, options, error, message):
    with pytest.raises(error, match=message):
        plm.fuse_stencils(line_kernel(text), **options)


def test_a_triangle_is_refused():
    domains = ["{ [i, k] : 0 <= k <= i < n }", "{ [j] : 0 <= j < n }"]
    with pytest.raises(plm.TransformError, match="plain range"):
        plm.fuse_stencils(line_kernel("b[i] = b[i] + a[k]\n a[j] = b[j]", domains))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((-1,), plm.TransformError, "number of steps"),
        ((1.5,), plm.UsageError, "'count'"),
        ((2, "u"), plm.TransformError, "no swap"),
        ((2, "u:u"), plm.TransformError, "listed twice"),
        ((2, "u:qx"), plm.TransformError, "different shapes"),
        ((2, "u:absent"), plm.NamingError, "absent"),
        ((2, "", "", "m"), plm.TransformError, "'m' cannot count the steps"),
        ((2, "", "", None, "u"), plm.NamingError, "'u'"),
    ],
)
def test_refused_repetitions(arguments, error, message):
    with pytest.raises(error, match=message):
        plm.repeat_kernel(diffusion(), *arguments)


def test_a_fill_that_nothing_reads_is_no_statement_to_fuse():
    kernel = plm.make_kernel("{ [i] : 0 <= i < 8 }", "out[i] = a[i]  {id=copy}")
    kernel = plm.remove_instructions(plm.add_prefetch(kernel, "a", "i"), "id:copy")
    with pytest.raises(plm.TransformError, match="no statement to fuse"):
        plm.fuse_stencils(kernel)
