"""Inferred shapes, and accesses that leave them."""

import numpy as np
import pytest
from reference.harness import compile_quickly

import polyloom as plm

UP_TO_N = "{ [i] : 0 <= i < n }"
UP_TO_6 = "{ [i] : 0 <= i < 6 }"


def make(domains, instructions, **shapes):
    data = [plm.GlobalArg(name, shape=shape) for name, shape in shapes.items()]
    kernel = plm.make_kernel(domains, instructions, [*data, ...], seq_dependencies=True)
    return plm.add_dtypes(kernel, {argument.name: np.int64 for argument in kernel.args})


@pytest.mark.parametrize(
    ("domain", "value", "shape"),
    [
        (UP_TO_N, "a[i + 2] + a[i]", ("n + 2",)),
        (UP_TO_N, "a[2*i, n - 1 - i]", ("2*n - 1", "n")),
        (UP_TO_N, "a[i + 1] if i < n - 1 else 0", ("n",)),
        (UP_TO_N, "i + 1 < n and a[i + 1] > 0", ("n",)),
        (UP_TO_6, "a[i // 2, i % 4]", (3, 4)),
        (UP_TO_6, "a[min(i + 1, 4)]", (5,)),
        ("{ [i] : 0 <= i < 9 and i mod 3 = 1 }", "a[i]", (8,)),
        ("{ [i] : 0 <= i < 2 or 7 <= i < 9 }", "a[i]", (9,)),
        ("{ [i, j] : 0 <= i < 6 and 0 <= j < i }", "sum(j, a[i - j, j])", (6, 5)),
    ],
)
def test_an_extent_is_one_more_than_the_highest_subscript(domain, value, shape):
    inferred = make(domain, f"out[i] = {value}").arg_dict["a"].shape
    assert [str(e).replace(" ", "") for e in inferred] == [str(e).replace(" ", "") for e in shape]


def test_an_indirect_extent_is_read_from_the_array():
    gather = compile_quickly(make(UP_TO_N, "out[i] = a[order[i]]"))
    assert gather(a=np.arange(9) * 2, order=np.array([8, 1]))["out"].tolist() == [16, 2]


@pytest.mark.parametrize("index", ["i - 40", "-i", "3*i + 1000", "i + n"])
def test_a_temporary_may_have_any_base(index):
    mirrored = index.replace("i", "(n - 1 - i)")
    text = f"for i\n<> t[{index}] = a[i]\nend\nfor i\nout[i] = t[{mirrored}]\nend"
    reverse = compile_quickly(make(UP_TO_N, text))
    for size in (0, 1, 100_000):
        assert np.array_equal(reverse(a=np.arange(size))["out"], np.arange(size)[::-1])


@pytest.mark.parametrize(
    ("domain", "access", "extent"),
    [
        (UP_TO_6, "a[i + 1]", 6),
        (UP_TO_6, "a[i - 1]", 6),
        (UP_TO_N, "a[i + 1]", "n"),
        (UP_TO_N, "a[n - i]", "n"),
        ("{ [i] : 0 <= i < 7 and i mod 2 = 0 }", "a[i]", 6),
    ],
)
def test_an_access_that_always_leaves_its_array_is_refused(domain, access, extent):
    with pytest.raises(plm.BoundsError, match=r"is out of the bounds of 'a'.* i = \d"):
        plm.generate_code(make(domain, f"out[i] = {access}", a=extent))


def test_a_read_past_a_temporary_is_refused():
    with pytest.raises(plm.BoundsError, match="'t'"):
        plm.generate_code(make(UP_TO_6, "for i\n<> t[i] = i\nend\nfor i\nout[i] = t[i + 1]\nend"))


def test_a_guard_keeps_an_access_inside():
    shift = compile_quickly(make(UP_TO_N, "out[i] = a[i - 1] if i > 0 else -1", a="n"))
    assert shift(a=np.arange(3))["out"].tolist() == [-1, 0, 1]


def test_an_access_that_leaves_for_some_sizes_is_checked_at_each_call():
    copy = compile_quickly(make(UP_TO_N, "out[i] = a[i]", a=4))
    assert copy(a=np.arange(4), n=4)["out"].tolist() == [0, 1, 2, 3]
    with pytest.raises(plm.ArgumentError, match="out of the bounds of 'a'"):
        copy(a=np.arange(4), n=5)


def test_a_size_that_empties_the_furthest_access_is_checked_against_the_others():
    program = compile_quickly(make(UP_TO_N, ["out[i] = 2", "out[0] = 1"]))
    assert program(n=2)["out"].tolist() == [1, 2]
    with pytest.raises(plm.ArgumentError, match="out of the bounds of 'out'"):
        program(n=0)


def test_a_loop_needs_an_end():
    with pytest.raises(plm.BoundsError, match="'i'"):
        plm.generate_code(make("{ [i] : i >= 0 }", "out[0] = i"))


def test_parentheses_in_a_domain_do_not_tie_its_inames_together():
    domains = [
        "{ [i] : 0 <= i < 3 }",
        "{ [j, k] : (0 <= j < 2) and (0 <= k < 1 and (k + i) mod 2 = 0) }",
    ]
    out = compile_quickly(make(domains, "out[i, j] = 1 + sum(k, 1)"))()["out"]
    assert out.tolist() == [[2, 2], [1, 1], [2, 2]]


def typed(domain, statements, **options):
    kernel = plm.make_kernel(domain, statements, **options)
    return plm.add_dtypes(kernel, {"a": np.float64})


@pytest.mark.parametrize("length", [None, 2])
def test_flattened_subscript_is_checked_at_the_call(length):
    kernel = typed("{ [i, j] : 0 <= i < m and 0 <= j < n }", "out[i, j] = a[i*n + j]")
    run = plm.compile(plm.split_iname(kernel, "j", length) if length else kernel)
    a = np.arange(6.0)
    assert np.array_equal(run(a=a, m=2, n=3)["out"], a.reshape(2, 3))
    assert run(a=a[:0], m=0, n=3)["out"].size == 0
    with pytest.raises(plm.ArgumentError, match="out of the bounds of 'a'"):
        run(a=a[:5], m=2, n=3)


def test_periodic_subscript_spans_its_period():
    a = np.arange(5.0)
    run = plm.compile(typed("{ [i] : 0 <= i < n }", "out[i] = a[(i + 1) % n]"))
    assert np.array_equal(run(a=a)["out"], np.roll(a, -1))


@pytest.mark.parametrize("n", [5, 6])
def test_stride_does_not_shorten_an_extent_of_run_time_size(n):
    a = np.arange(1.0, n + 1)
    run = plm.compile(typed("{ [i] : 0 <= i < n and i mod 2 = 0 }", "out[i] = a[i]"))
    assert np.array_equal(run(a=a)["out"], np.where(np.arange(n) % 2, 0, a))


def test_divisibility_does_not_enter_an_extent():
    kernel = typed("{ [i] : 0 <= i < n }", "out[i] = a[i] {if=i > 0}", assumptions="n mod 4 = 0")
    assert {argument.shape for argument in kernel.args if argument.shape} == {("n",)}


def test_an_element_that_a_later_iteration_writes_is_refused():
    kernel = typed(UP_TO_N, "<> t[i] = a[i]\nout[i] = t[n - 1 - i]")
    with pytest.raises(plm.DependenceError, match=r"'t' is read before it is written.*i = 0"):
        plm.generate_code(kernel)


def test_an_element_that_an_earlier_iteration_wrote_is_read():
    a = np.arange(5.0)
    run = plm.compile(typed(UP_TO_N, "<> t[i] = a[i]\nout[i] = t[i // 2]"))
    assert np.array_equal(run(a=a)["out"], a[np.arange(5) // 2])


@pytest.mark.parametrize(
    ("text", "n"),
    [
        ("out[i] = a[i % n]", -3),
        ("out[i] = a[i % (n - 3)]", 0),
        ("out[i] = a[a[i] % n]", -3),
        ("<> t[i % n] = a[i]\nout[i] = t[i % n]", -3),
        ("<> t[i % n] = a[i]\nout[i] = t[i % n]", 0),
    ],
)
def test_a_remainder_by_a_size_below_1_cannot_leave_its_array(text, n):
    run, a = compile_quickly(make(UP_TO_6, text, a=(6,))), np.arange(6)
    assert run(a=a, n=6)["out"][:3].tolist() == [0, 1, 2]
    with pytest.raises(plm.ArgumentError, match="out of the bounds"):
        run(a=a, n=n)


def test_a_remainder_by_0_is_the_first_element():
    run = compile_quickly(make(UP_TO_6, "out[i] = a[i % n]", a=(6,)))
    assert run(a=np.arange(6) + 7, n=0)["out"].tolist() == [7] * 6


def random_test(rng):
    subject = rng.choice(["i", "j", "-i", "i + j", "j - i", "2*i", "i % 3"])
    test = f"{subject} {rng.choice(['==', '==', '==', '<', '>=', '!='])} {rng.integers(-9, 19)}"
    return rng.choice([test, f"not {test}", f"({test} and j == {rng.integers(9)})"])


@pytest.mark.parametrize("seed", range(40))
def test_many_conditions_give_the_extent_of_the_points_that_pass_them(seed):
    rng = np.random.default_rng(seed)
    points = [{"i": i, "j": j} for i in range(9) for j in range(9)]
    tests = []
    while len(tests) < 20:
        test = random_test(rng)
        left = [point for point in points if not eval(test, {}, point)]
        if len(left) > len(points) // 2:
            tests.append(test)
            points = left
    value = "".join(f"0 if {test} else " for test in tests) + "a[i, j, 8 - i, 8 + i - j]"
    kernel = make("{ [i, j] : 0 <= i, j < 9 }", f"out[i, j] = {value}")
    reached = [(p["i"], p["j"], 8 - p["i"], 8 + p["i"] - p["j"]) for p in points]
    assert kernel.arg_dict["a"].shape == tuple(np.max(reached, axis=0) + 1)
