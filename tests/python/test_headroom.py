"""With sizes near the ends of int64, a kernel gives the exact answer or the call is refused."""

import itertools

import numpy as np
import pytest
from devices import TARGET

import polyloom as plm

GREATEST = 2**63 - 1


@pytest.mark.parametrize("target", ["c", TARGET])
@pytest.mark.parametrize(
    ("domain", "refused"),
    [
        ("{ [i] : n - 3 <= i <= n }", GREATEST),
        ("{ [i] : n - 3 <= i <= n + 5 }", GREATEST - 5),
        ("{ [j, i] : n - 1 <= j < n and j - 2 <= i <= j + 1 }", GREATEST),
    ],
)
def test_a_counter_must_fit_past_its_last_value(domain, refused, target):
    loops = "[j, i]" if "j" in domain else "i"
    program = plm.compile(plm.make_kernel(domain, f"out[0] = sum({loops}, n - i + 1)"), target)
    last = refused - 1
    np.testing.assert_array_equal(program(n=last)["out"], program(n=last % 64)["out"])
    with pytest.raises(plm.ArgumentError, match="the loop 'i' counts in 64 bits"):
        program(n=refused)


@pytest.mark.parametrize("stride", [3, 4])
def test_the_ends_of_a_strided_loop_must_fit(stride):
    domain = f"{{ [i] : n - 6 <= i < n and i % {stride} = 0 }}"
    program = plm.compile(plm.make_kernel(domain, "out[0] = sum(i, n - i)"))
    n = 2**60 + 1
    assert program(n=n)["out"][0] == sum(n - i for i in range(n - 6, n) if i % stride == 0)
    with pytest.raises(plm.ArgumentError, match="the loop 'i' counts in 64 bits"):
        program(n=GREATEST - 2)


def test_a_constant_bound_is_refused_at_once():
    kernel = plm.make_kernel(f"{{ [i] : {GREATEST - 3} <= i <= {GREATEST} }}", "b[0] = sum(i, 1)")
    with pytest.raises(plm.LimitError, match=f"cannot run to {GREATEST}"):
        plm.generate_code(kernel)


LENGTH = 11
EXTREMES = [-GREATEST - 1, -GREATEST, 2 - GREATEST, GREATEST - 2, GREATEST]
ORDINARY = [-(2**60), -3, 2, 7, 2**60]

# Each has a domain, a statement, and the value of out[i] in Python's exact integers.
KERNELS = {
    "window": (
        "{ [i] : 0 <= i < n and p <= i <= q }",
        "out[i] = a[i]",
        lambda a, i, p, q: a[i] if p <= i <= q else 0,
    ),
    "band": (
        "{ [i, j] : 0 <= i, j < n and p <= j - i <= q }",
        "out[i] = sum(j, a[j])",
        lambda a, i, p, q: sum(a[j] for j in range(LENGTH) if p <= j - i <= q),
    ),
    "guard": (
        "{ [i] : 0 <= i < n }",
        "if 2*i - p < n or i + q < 0\n out[i] = a[i]\n end",
        lambda a, i, p, q: a[i] if 2 * i - p < LENGTH or i + q < 0 else 0,
    ),
    "conditional": (
        "{ [i] : 0 <= i < n }",
        "out[i] = a[i] if i + p < n and abs(q) > i else 0",
        lambda a, i, p, q: a[i] if i + p < LENGTH and abs(q) > i else 0,
    ),
    "clamp": (
        "{ [i] : 0 <= i < n }",
        "out[i] = a[max(0, min(i + p - q, n - 1))]",
        lambda a, i, p, q: a[max(0, min(i + p - q, LENGTH - 1))],
    ),
}
SCHEDULES = {
    "plain": ("c", lambda kernel: kernel),
    "slabs": ("c", lambda kernel: plm.split_iname(kernel, "i", 4, inner_tag="unr", slabs=(1, 1))),
    "threads": ("c", lambda kernel: plm.tag_inames(kernel, "i:g.0")),
    "lanes": ("c", lambda kernel: plm.split_iname(kernel, "i", 4, inner_tag="vec")),
    "device": (
        TARGET,
        lambda kernel: plm.split_iname(kernel, "i", 4, outer_tag="g.0", inner_tag="l.0"),
    ),
}


@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize("name", KERNELS)
def test_sizes_that_stand_for_no_limit(name, schedule):
    domain, statement, element = KERNELS[name]
    target, transform = SCHEDULES[schedule]
    data = [plm.GlobalArg("a, out", np.int64, shape="n"), plm.ValueArg("p, q", np.int64), ...]
    program = plm.compile(transform(plm.make_kernel(domain, statement, data)), target)
    a = np.arange(1, LENGTH + 1)
    for p, q in itertools.product(EXTREMES + ORDINARY, repeat=2):
        try:
            out = program(a=a, p=p, q=q)["out"]
        except plm.ArgumentError as error:
            assert "64 bits" in str(error)
            assert p in EXTREMES or q in EXTREMES
        else:
            assert out.tolist() == [element(a, i, p, q) for i in range(LENGTH)], (p, q)


def test_a_hash_may_wrap():
    data = [plm.GlobalArg("a", np.int64, shape=8), plm.ValueArg("seed", np.int64), ...]
    kernel = plm.make_kernel("{ [i] : 0 <= i < 9 }", "out[i] = a[(5*seed + i) % 8]", data)
    out = plm.compile(kernel)(a=np.arange(8), seed=GREATEST)["out"]
    assert out.tolist() == [(5 * GREATEST + i) % 8 for i in range(9)]


def test_an_extent_far_below_zero_is_refused():
    kernel = plm.make_kernel("{ [i] : 0 <= i < n }", "out[i] = i")
    program = plm.compile(plm.split_iname(kernel, "i", 4))
    assert program(n=-5)["out"].size == 0
    with pytest.raises(plm.ArgumentError, match="extent below"):
        program(n=-GREATEST - 1)
