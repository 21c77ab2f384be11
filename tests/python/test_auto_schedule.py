"""auto_schedule keeps the answer, and says what it did."""

import numpy as np
import pytest
from reference.harness import compare, reporting, seeds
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


@pytest.mark.parametrize(
    ("name", "dtype"), [(name, np.float64) for name in PRODUCTS] + [("plain", np.float32)]
)
def test_a_product_is_tiled_and_right_at_any_size(name, dtype, capsys):
    scheduled, script = scheduled_with_steps(typed(BOX, PRODUCTS[name][0], dtype), capsys)
    assert script.count("plm.compute(") == 2
    run = plm.compile(scheduled)
    check_product(
        run,
        name,
        dtype,
        [(1, 1, 1), (9, 50, 3), (1031, 7, 5), (3, 1100, 2), (17, 25, 1100), (4, 4, 0)],
    )


@pytest.mark.parametrize("update", ["{0} = sum(k{1}, {2})", "{0} += {2}"])
def test_each_product_of_a_chain_is_tiled(update, capsys):
    domains = [f"{{ [i{q}, j{q}, k{q}] : 0 <= i{q}, j{q}, k{q} < n }}" for q in range(3)]
    lines = [
        update.format(f"C{q + 1}[i{q}, j{q}]", q, f"C{q}[i{q}, k{q}] * A[k{q}, j{q}]")
        for q in range(3)
    ]
    scheduled, script = scheduled_with_steps(typed(domains, lines), capsys)
    assert script.count("plm.compute(") == 6
    a, first = small_integers(6, np.float64, (31, 31), (31, 31))
    results = {f"C{q}": np.zeros((31, 31)) for q in (1, 2, 3)}
    plm.compile(scheduled)(A=a, C0=first, **results)
    np.testing.assert_array_equal(results["C3"], first @ a @ a @ a)


def test_nests_that_share_inames_get_schedules_of_their_own(capsys):
    blocks = [
        "for i, j\nC[i,j] = 1\nend",
        "for i, j, k\nC[i,j] += A[i,k] * A[k,j]\nend",
        "for i, j\nD[i,j] = sum(k, C[i,k] * A[k,j])\nend",
        "for i, j\nE[j,i] = 2*D[j,i]\nend",
    ]
    kernel = typed("{ [i,j,k] : 0 <= i, j, k < n }", blocks, seq_dependencies=True)
    scheduled, script = scheduled_with_steps(kernel, capsys)
    assert script.count("plm.compute(") == 4
    assert '"j, i"' in script
    (a,) = small_integers(7, np.float64, (31, 31))
    np.testing.assert_array_equal(plm.compile(scheduled)(A=a)["E"], 2 * (1 + a @ a) @ a)


def test_a_huge_kernel_has_its_first_nests_scheduled():
    domains = [f"{{ [i{q}] : 0 <= i{q} < n }}" for q in range(2000)]
    kernel = typed(domains, [f"b{q}[i{q}] = a{q}[i{q}]" for q in range(2000)])
    tags = [iname["tag"] for iname in plm.auto_schedule(kernel).describe()["inames"]]
    assert 0 < tags.count("vec") < 100


def test_a_product_of_an_array_with_itself(capsys):
    kernel = typed("{ [i,j,k] : 1 <= i, j < n and 0 <= k < p }", "C[i,j] = max(k, A[i,k] + A[j,k])")
    (a,) = small_integers(0, np.float64, (37, 300))
    expected = np.zeros((37, 37))
    expected[1:, 1:] = (a[1:, None] + a[1:]).max(2)
    scheduled, script = scheduled_with_steps(kernel, capsys)
    assert "plm.compute(" in script
    np.testing.assert_array_equal(plm.compile(scheduled)(A=a)["C"], expected)


@pytest.mark.parametrize("size", [8, 18])
@pytest.mark.parametrize("spec", ["il,eljk", "kl,eijl"])
def test_batched_small_contractions(size, spec, capsys):
    matrix, tensor = (",".join(indices) for indices in spec.split(","))
    kernel = typed(
        f"{{ [e,i,j,k,l] : 0 <= e < count and 0 <= i,j,k,l < {size} }}",
        f"out[e,i,j,k] = sum(l, D[{matrix}] * u[{tensor}])",
    )
    d, u = small_integers(size, np.float64, (size, size), (19, size, size, size))
    out = plm.compile(scheduled_with_steps(kernel, capsys)[0])(D=d, u=u)["out"]
    np.testing.assert_array_equal(out, np.einsum(f"{spec}->eijk", d, u))


BANDS = {
    "columns_first": ("out[j,i] = 2*a[j,i]", "prioritize_loops", lambda a: 2 * a),
    "transposition": ("out[i,j] = a[j,i]", "split_iname", lambda a: a.T),
    "row_sums": ("out[i] = sum(j, a[i,j])", "j:vec", lambda a: a.sum(1)),
    "column_sums": ("out[i] = sum(j, a[j,i])", "prioritize_loops", lambda a: a.sum(0)),
    "total": ("out[0] = sum([i,j], a[i,j])", "i:g.0", lambda a: [a.sum()]),
}


@pytest.mark.parametrize("name", BANDS)
def test_loops_follow_their_strides(name, capsys):
    text, step, answer = BANDS[name]
    scheduled, script = scheduled_with_steps(typed(PLANE, text), capsys)
    assert step in script
    (a,) = small_integers(1, np.float64, (70, 2100))
    np.testing.assert_array_equal(plm.compile(scheduled)(a=a)["out"], answer(a))


def test_a_recurrence_keeps_its_order(capsys):
    kernel = typed(
        "{ [i,j] : 1 <= i < m and 1 <= j < n }", "a[i,j] = 0.25*a[i-1,j] + 0.5*a[i,j-1] + a[i,j]"
    )
    scheduled, script = scheduled_with_steps(kernel, capsys)
    assert scheduled == kernel
    assert script.startswith("#")


def test_keep_rounding_keeps_every_bit():
    a, b = np.random.default_rng(2).random((2, 300, 300))
    for kernel, arguments, expected in [
        (typed(BOX, PRODUCTS["plain"][0]), {"A": a, "B": b}, sum(map(np.outer, a.T, b))),
        (typed(PLANE, BANDS["row_sums"][0]), {"a": a}, a.cumsum(1)[:, -1]),
        (typed(PLANE, BANDS["total"][0]), {"a": a}, a.cumsum()[-1:]),
    ]:
        (got,) = plm.compile(plm.auto_schedule(kernel, keep_rounding=True))(**arguments).values()
        np.testing.assert_array_equal(got, expected)


@pytest.mark.parametrize(
    "text",
    [
        "out[j,i] += a[j,i]\nout[j,i+1] += 3*a[j,i]",
        "out[j,i+1] += a[j,i]\nout[j+1,i] += 3*a[j,i]",
        "out[j//2,i//2] += a[j,i]",
    ],
)
@pytest.mark.parametrize("inames", ["i,j", "j,i"])
def test_keep_rounding_keeps_the_order_of_updates_that_meet(text, inames):
    arguments = [plm.GlobalArg("out", np.float64, shape="n+1, m+1"), ...]
    kernel = plm.make_kernel(PLANE.replace("i,j", inames), text, arguments, seq_dependencies=True)
    kernel = plm.add_dtypes(kernel, {"a": np.float64})
    a, out = np.random.default_rng(4).random((2, 41, 41))
    expected = out.copy()
    for point in np.ndindex(40, 40):
        exec(
            text,
            {"a": a[1:, 1:], "out": expected},
            dict(zip(inames.split(","), point, strict=True)),
        )
    plm.compile(plm.auto_schedule(kernel, keep_rounding=True))(a=a[1:, 1:].copy(), out=out)
    np.testing.assert_array_equal(out, expected)


def test_padded_rows_take_no_side_that_is_out_of_bounds():
    kernel = plm.make_kernel(
        "{ [i,j,k] : 0 <= i, j, k < n }",
        "C[i,j] = sum(k, A[i,k] * B[k+1,j] if k < i else 0)",
        [plm.GlobalArg("A, B, C", np.float64, shape="n, n")],
    )
    a, b = small_integers(5, np.float64, (31, 31), (31, 31))
    got = plm.compile(plm.auto_schedule(kernel))(A=a, B=b)["C"]
    np.testing.assert_array_equal(got, np.tril(a, -1)[:, :-1] @ b[1:])


def test_small_and_hand_scheduled_kernels_stay_as_they_are():
    small = typed("{ [i,j] : 0 <= i, j < 9 }", "out[j,i] = a[j,i]")
    assert plm.auto_schedule(small) == small
    by_hand = plm.tag_inames(typed(PLANE, "out[j,i] = a[j,i]"), "j:g.0")
    assert plm.auto_schedule(by_hand) == by_hand


def test_refusals_name_their_cause():
    with pytest.raises(plm.DtypeError, match="'a'"):
        plm.auto_schedule(plm.make_kernel(PLANE, "out[i,j] = a[i,j]"))
    with pytest.raises(plm.UsageError, match="'fortran'"):
        plm.auto_schedule(typed(PLANE, "out[i,j] = a[i,j]"), "fortran")


def test_autotune_leaves_its_data_alone_and_remembers_its_choice():
    kernel = typed(PLANE, "out[j,i] = out[j,i] + a[j,i]")
    a, out = small_integers(3, np.float64, (40, 50), (40, 50))
    expected = out + a
    tuned = plm.autotune(kernel, a=a, out=out)
    np.testing.assert_array_equal(plm.compile(tuned)(a=a, out=out)["out"], expected)
    before = plm.cache_stats()
    assert plm.autotune(kernel, {"a": a, "out": out}) == tuned
    after = plm.cache_stats()
    assert (after.builds, after.memory_hits) == (before.builds, before.memory_hits + 1)
    with pytest.raises(plm.ArgumentError, match="'a'"):
        plm.autotune(kernel, out=out)


def test_random_kernels_keep_their_answer():
    changed = 0
    for seed in seeds(25):
        with reporting(case := plain_case(seed)):
            scheduled = plm.auto_schedule(kernel := case.kernel())
            if scheduled != kernel:
                changed += 1
                compare(case, scheduled, optimize=seed % 8 == 0)
    assert changed


@pytest.mark.parametrize("seed", seeds(6))
def test_random_contractions(seed):
    random = np.random.default_rng(seed)
    lengths = {name: int(random.choice([2, 5, 8, 17, 30])) for name in "bijkl"}
    left, right, out = (
        "".join(random.permutation([*needed, *(n for n in extra if random.random() < 0.5)]))
        for needed, extra in [("ikl", "b"), ("jk", "bl"), ("bij", "")]
    )
    ranges = [f"0 <= {n} < {f'{n}_size' if random.random() < 0.5 else lengths[n]}" for n in lengths]
    kernel = plm.make_kernel(
        f"{{ [b,i,j,k,l] : {' and '.join(ranges)} }}",
        f"out[{','.join(out)}] = c[b] * sum([k,l], x[{','.join(left)}] * y[{','.join(right)}])",
    )
    dtype = random.choice([np.float32, np.float64, np.int32])
    shapes = ([lengths[name] for name in spec] for spec in (left, right, "b"))
    x, y, c = small_integers(seed, dtype, *shapes)
    scheduled = plm.auto_schedule(plm.add_and_infer_dtypes(kernel, {"x,y,c": dtype}))
    got = plm.compile(scheduled)(x=x, y=y, c=c)["out"]
    np.testing.assert_array_equal(got, np.einsum(f"{left},{right},b->{out}", x, y, c))
