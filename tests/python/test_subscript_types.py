"""Transformations keep the value of a subscript that reads narrow integers."""

import pickle

import numpy as np
import pytest
from answers import check, kernel, refused

import polyloom as plm

LINE = "{ [i] : 0 <= i < n }"
FOUR = "{ [i] : 0 <= i < 4 }"
BYTES = np.array([90, 91, 254, 255], np.uint8)
WIDE = BYTES.astype(np.int64)
KEYS = np.array([90_000, 91_001, 92_002, 93_003], np.int32)
TABLE = np.arange(1100.0)


def lookup(domains, text, *data):
    return kernel(domains, text, plm.GlobalArg("p", np.uint8, 4), *data, floats="a")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("out[i] = a[p[i] + n]", WIDE + 4),
        ("out[i] = a[p[i]*n + i]", 4 * WIDE + np.arange(4)),
        ("row(x) := a[x*n]\nout[i] = row(p[i])", 4 * WIDE),
    ],
)
def test_a_fixed_size_still_widens_the_subscript(text, expected):
    check([plm.fix_parameters(lookup(LINE, text), n=4)], {"out": expected}, a=TABLE, p=BYTES)


@pytest.mark.parametrize("read", ["a[4*p[i] + 1]", "f(4*p[i] + 1)"])
@pytest.mark.parametrize("length", [4, 256])
def test_a_split_axis_keeps_a_subscript_that_wraps(read, length):
    knl = lookup(FOUR, f"f(x) := a[x]\nout[i] = {read}", plm.GlobalArg("a", shape=256))
    split = plm.split_array_axis(knl, "a", 0, length)
    check([split], {"out": 4 * BYTES + 1}, a=TABLE[:256].reshape(-1, length), p=BYTES)


@pytest.mark.parametrize(
    "text",
    [
        "out[i] = a[key[i]*key[i] % 17]",
        "out[i] = a[min(key[i]*key[i] % 17, 19)]",
        "f(x) := a[x]\nout[i] = f(key[i]*key[i] % 17)",
        "<> t = key[i]\nout[i] = a[t*t % 17]",
    ],
)
def test_a_split_axis_keeps_a_subscript_of_int32_exact(text):
    knl = kernel(LINE, text, plm.GlobalArg("a", shape=20), floats="a")
    split = plm.add_dtypes(plm.split_array_axis(knl, "a", 0, 4), {"key": np.int32})
    lanes = plm.split_iname(split, "i", 4, inner_tag="vec")
    kernels = [split, lanes, pickle.loads(pickle.dumps(split))]
    check(kernels, {"out": KEYS.astype(np.int64) ** 2 % 17}, a=TABLE[:20].reshape(5, 4), key=KEYS)


@pytest.mark.parametrize(
    "text", ["out[i] = a[int64(100000*m) % 7]", "f(x) := a[int64(100000*x) % 7]\nout[i] = f(m)"]
)
def test_arithmetic_within_a_written_cast_wraps(text):
    knl = kernel(FOUR, text, plm.ValueArg("m", np.int32), plm.GlobalArg("a", shape=7), floats="a")
    check([knl], {"out": 100_000 * KEYS[[2] * 4] % 7}, a=TABLE[:7], m=KEYS[2])


def test_the_bounds_of_a_split_axis_are_still_checked_through_a_rule():
    knl = lookup(FOUR, "f(x) := a[x]\nout[i] = f(i + 1)", plm.GlobalArg("a", shape=4))
    with refused(plm.BoundsError, "a"):
        plm.generate_code(plm.split_array_axis(knl, "a", 0, 2))


@pytest.mark.parametrize(
    ("own", "given", "expected"),
    [
        ("p[k]", "3*j", 3 * WIDE),
        ("p[k]", "j + 100", WIDE + 100),
        ("p[k]", "1099 - j", 1099 - WIDE),
        ("p[k] + count", "j", WIDE + 4),
        ("200", "p[3] + j", [455] * 4),
    ],
)
def test_a_callee_indexes_its_sub_array_in_64_bits(own, given, expected):
    data = ["b", plm.GlobalArg("a", shape=300), plm.GlobalArg("p", shape=4), "count"]
    callee = plm.make_function("{ [k] : 0 <= k < count }", f"b[k] = a[{own}]", data, name="f")
    text = f"[i]: out[i] = f([j]: a[{given}], [i]: p[i], 4)"
    caller = lookup([FOUR, "{ [j] : 0 <= j < 300 }"], text, plm.GlobalArg("a", shape=1100))
    check([plm.merge([caller, callee])], {"out": expected}, a=TABLE, p=BYTES)


def test_c_gets_the_address_where_a_sub_array_starts():
    text = "extern pure float64 first(in float64*)\nout[i] = first([j]: a[p[i] + j])"
    knl = lookup([FOUR, "{ [j] : 7 <= j < 9 }"], text, plm.GlobalArg("a", shape=1100))
    knl = plm.add_preamble(knl, "static double first(const double *x) { return *x; }")
    check([knl], {"out": WIDE + 7}, a=TABLE, p=BYTES)


@pytest.mark.parametrize("text", ["<> t[i] = a[p[i] + i]", "f := a[p[i] + i]\n<> t[i] = f"])
def test_an_assignment_that_becomes_a_rule_keeps_its_iname_wide(text):
    knl = plm.assignment_to_subst(lookup(FOUR, f"{text}\nout[0] = t[3]"), "t")
    check([knl], {"out": [258]}, a=TABLE, p=BYTES)


def test_a_temporary_of_int64_becomes_an_affine_subscript():
    knl = kernel(
        FOUR, "<int64> t = 3 - i\nout[t] = a[i]", plm.GlobalArg("out", shape=4), floats="a"
    )
    parallel = plm.tag_inames(plm.assignment_to_subst(knl, "t"), "i:g.0")
    check([parallel], {"out": [3, 2, 1, 0]}, a=TABLE[:4])


def test_a_buffer_does_not_widen_a_literal_argument():
    knl = lookup(FOUR, "f(x) := a[p[x] + x]\nout[i] = f(i) + f(3)")
    check([knl, plm.precompute(knl, "f", "i")], {"out": WIDE + range(4) + 2}, a=TABLE, p=BYTES)


def hashing():
    return kernel(LINE, "<> t = key[i]*key[i]\nout[i] = a[t % 17]", floats="a")


def test_a_temporary_that_becomes_a_rule_still_wraps_in_a_subscript():
    knl = plm.assignment_to_subst(plm.add_dtypes(hashing(), {"key": np.int32}), "t")
    check([knl], {"out": KEYS * KEYS % 17}, a=TABLE[:17], key=KEYS)
    with refused(plm.DtypeError, "t", "add_dtypes"):
        plm.assignment_to_subst(hashing(), "t")


def test_a_temporary_that_becomes_a_rule_still_wraps_in_a_test():
    knl = kernel(LINE, "<> t = 1000000000*n\nout[i] = t > 0", plm.ValueArg("n", np.int32))
    check([knl, plm.assignment_to_subst(knl, "t")], {"out": [False] * 3}, n=3)


@pytest.mark.parametrize(
    ("bounds", "mapping", "values"),
    [
        ("2*n - 3 <= i < 2*n", "j = 2n - 1 - i", lambda n: range(2 * n - 3, 2 * n)),
        ("n - 3 <= i < n", "j = n - 1 - i", lambda n: range(n - 3, n)),
        ("i = n", "j = i - n", lambda n: [n]),
    ],
)
def test_a_mapped_iname_keeps_64_bits_beside_a_size_of_32(bounds, mapping, values):
    n = 2**31 - 1
    text = "f := 3*i\nout[0] = sum(i, f + 2*i + (1 if 5*i % 7 > 2 else 0))"
    knl = kernel(f"{{ [i] : {bounds} }}", text, plm.ValueArg("n", np.int32))
    mapped = plm.map_domain(knl, f"[n] -> {{ [i] -> [j] : {mapping} }}")
    check([knl, mapped], {"out": [sum(5 * i + (i * 5 % 7 > 2) for i in values(n))]}, n=n)


@pytest.mark.parametrize("dtype", [None, np.int64])
def test_a_stored_rule_stays_exact_in_a_subscript_and_wraps_elsewhere(dtype):
    text = "square(x) := key[x]*key[x]\nout[i] = a[square(i) % 17]\nwrapped[i] = square(i)"
    knl = kernel(FOUR, text, plm.GlobalArg("key", np.int32, 4), floats="a")
    stored = plm.precompute(knl, "square", "i", dtype=dtype)
    expected = {"out": KEYS.astype(np.int64) ** 2 % 17, "wrapped": KEYS * KEYS}
    check([knl, stored], expected, a=TABLE[:17], key=KEYS)
