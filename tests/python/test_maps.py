"""Sets and maps, against Python's sets of points, and against islpy and namedisl."""

import copy
import itertools
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import polyloom as plm
from polyloom import Map, Set

VALUES = range(-1, 3)


def tuple_text(names, values=None):
    entries = names if values is None else [f"{n} = {values[n]}" for n in names]
    return "[" + ", ".join(entries) + "]"


def head(sides, values=None):
    return " -> ".join(tuple_text(side, values) for side in sides)


def random_constraint(rng, names):
    form = " + ".join(f"{rng.randint(-2, 2)}*{name}" for name in names)
    return rng.choice([f"({form}) <= 1", f"({form}) >= 0", f"({form}) % 3 == 1", f"({form}) == 0"])


def random_relation(rng, *sides):
    """An object with each side in a random order, and its points as sets of (name, value)."""
    names = "".join(sides)
    a, b, c = (random_constraint(rng, names) for _ in range(3))
    box = " and ".join(f"{VALUES[0]} <= {name} <= {VALUES[-1]}" for name in names)
    condition = f"{box} and ({a} and {b} or {c})"
    shuffled = [rng.sample(side, len(side)) for side in sides]
    text = "{ " + head(shuffled) + " : " + condition.replace("==", "=") + " }"
    code = compile(condition, "condition", "eval")
    points = {frozenset(point.items()) for point in box_points(names) if eval(code, {}, point)}
    return (Map if len(sides) == 2 else Set)(text), points


def box_points(names):
    values = itertools.product(VALUES, repeat=len(names))
    return [dict(zip(names, point, strict=True)) for point in values]


def listing(points, *sides):
    pieces = "; ".join(head(sides, dict(point)) for point in sorted(points, key=sorted))
    return "{ " + (pieces or head(sides) + " : false") + " }"


def only(points, names):
    return {frozenset(item for item in point if item[0] in names) for point in points}


def join(first, second):
    merged = (one | other for one in first for other in second)
    return {point for point in merged if len(dict(point)) == len(point)}


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("sides", [("ij",), ("ij", "k")])
def test_set_algebra_agrees_with_points(seed, sides):
    rng = random.Random(seed)
    (a, in_a), (b, in_b) = random_relation(rng, *sides), random_relation(rng, *sides)
    assert (a | b).is_equal(listing(in_a | in_b, *sides))
    assert (a & b).is_equal(listing(in_a & in_b, *sides))
    assert (a - b).is_equal(listing(in_a - in_b, *sides))
    rest = [side.replace("i", "") for side in sides]
    assert a.project_out("i").is_equal(listing(only(in_a, "jk"), *rest))
    assert (a <= b, a == b, a > b) == (in_a <= in_b, in_a == in_b, in_a > in_b)
    assert (a & b < a, (a & b).is_empty()) == (in_a & in_b < in_a, not in_a & in_b)
    swapped = {frozenset(({"i": "j", "j": "i"}.get(n, n), v) for n, v in p) for p in in_a}
    assert a.rename(i="j", j="i").is_equal(listing(swapped, *sides))
    for name in "".join(sides) if in_a else "":
        values = [dict(point)[name] for point in in_a]
        assert a.bounds(name) == a.constant_bounds(name) == (min(values), max(values))


@pytest.mark.parametrize("seed", range(12))
def test_map_operations_agree_with_points(seed):
    rng = random.Random(seed)
    (f, in_f), (g, in_g) = random_relation(rng, "a", "ij"), random_relation(rng, "ij", "z")
    (s, in_s), (t, in_t) = random_relation(rng, "ij"), random_relation(rng, "jk")
    assert f.apply_range(g).is_equal(listing(only(join(in_f, in_g), "az"), "a", "z"))
    assert g @ f == f.apply_range(g)
    assert f.reverse().is_equal(listing(in_f, "ij", "a"))
    assert f.domain().is_equal(listing(only(in_f, "a"), "a"))
    assert f.range().is_equal(listing(only(in_f, "ij"), "ij"))
    assert g(s).is_equal(listing(only(join(in_s, in_g), "z"), "z"))
    assert g.intersect_domain(s).is_equal(listing(join(in_g, in_s), "ij", "z"))
    column = t.project_out("k")
    assert f.intersect_range(column).is_equal(listing(join(in_f, only(in_t, "j")), "a", "ij"))
    assert (s & t).is_equal(listing(join(in_s, in_t), "ijk"))
    assert f.is_injective() == (len(only(in_f, "ij")) == len(in_f))
    assert g.is_single_valued() == (len(only(in_g, "ij")) == len(in_g))


def test_merging_pieces_adds_no_points():
    pieces = Set("{ [i] : -1 <= i <= 2 and (i <= 0 or (1 + i) mod 3 = 0); [i = 0] }")
    kernel = plm.make_kernel(
        "{ [i, j = i] : -1 <= i <= 2 and (i <= 0 or (1 + i) mod 3 = 0); [i = 0, j = 0] }",
        "out[i + 1] = j + 2",
    )
    assert pieces.bounds("i") == kernel.domain("i").bounds("i") == (-1, 2)
    assert plm.compile(kernel)()["out"].tolist() == [1, 2, 0, 4]


def test_bounds_in_terms_of_parameters():
    band = Set("{ [i, j] : 0 <= i < n and i <= 2*j <= i + m and j < 5 }")
    lower, upper = band.bounds("j")
    assert band.bounds("i")[0] == 0
    for n, m in itertools.product(range(1, 12), range(6)):
        values = [j for i in range(n) for j in range(5) if i <= 2 * j <= i + m]
        found = [eval(str(bound), {"n": n, "m": m}) for bound in (lower, upper)]
        assert found == [min(values), max(values)]
    assert band.constant_bounds("j") == (0, 4)
    line = Set("{ [i] : -3 <= i < n }")
    assert (line.bounds("i"), line.constant_bounds("i")) == ((-3, "n - 1"), (-3, None))
    assert line.project_out("n").bounds("i") == (-3, None)


def test_an_input_and_an_output_may_share_a_name():
    step = Map("{ [i] -> [i'] : i' = i + 1 and 0 <= i < n }")
    assert (step.parameters, step.inputs, step.outputs) == (("n",), ("i",), ("i",))
    assert (step.bounds("i"), step.bounds("i'")) == ((0, "n - 1"), (1, "n"))
    assert (step @ step).is_equal("{ [i] -> [i' = i + 2] : 0 <= i < n - 1 }")
    assert step.rename({"i'": "j", "n": "m"}).is_equal("{ [i] -> [j = i + 1] : 0 <= i < m }")
    assert step.is_bijective()


def test_parameters_are_matched_by_name():
    first = Set("[n, m] -> { [i] : n <= i < m }")
    assert first == Set("[m, unused, n] -> { [i] : n <= i < m }")
    assert first.rename(n="m", m="n") == Set("{ [i] : m <= i < n }") != first


def test_objects_are_values():
    first, second = Set("{ S[i, j] : 0 <= j < i }"), Set("{ [j, i] : i > j >= 0 }")
    assert (first.names, second.names) == (("i", "j"), ("j", "i"))
    assert len({first, second}) == 1
    assert first != Set("{ [i, k] : 0 <= k < i }")
    assert Set("{ [i] }") != Map("{ [] -> [i] }")
    for value in first, Map("{ [x] -> [e0, s] : exists k : x = 3*k + s and e0 = 2 }"):
        for again in pickle.loads(pickle.dumps(value)), copy.copy(value), eval(repr(value)):
            assert (again, type(again)) == (value, type(value))
    assert ("{ [i, j] : j >= 0 }" - first).is_equal("{ [i, j] : j >= i and j >= 0 }")
    assert first and not first - second


def test_text_as_people_type_it():
    typed = "\ufeff# a {triangle}\r\n{ [i,\tj] : 0 <= j < i  # below\r\n\r\n and i < n }\r\n"
    assert str(Set(typed)) == str(Set("{ [i, j] : 0 <= j < i and i < n }"))


def test_objects_cross_threads():
    with ThreadPoolExecutor(4) as pool:
        sets = list(pool.map(lambda n: Set(f"{{ [i] : 0 <= i <= {n} }}"), range(20)))
        assert list(pool.map(lambda _: sets.pop().bounds("i")[0], range(20))) == [0] * 20


LINE, SHIFT = "{ [i] : 0 <= i < n }", "{ [i] -> [j] : j = i + 1 }"


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (lambda: Set("{ [i] :\n 0 <= i <= * 3 }"), plm.ParseError, "line 2, column 1[23]"),
        (lambda: Set(""), plm.ParseError, "line 1, column 1"),
        (lambda: Set("{ [i] : i * i < 4 }"), plm.ParseError, "isl's syntax"),
        (lambda: Set("{ rat: [i] }"), plm.ParseError, "isl's syntax"),
        (lambda: Set(LINE + " " * 40000), plm.LimitError, "limit"),
        (lambda: Set(3), plm.UsageError, "'source' needs"),
        (lambda: Set(SHIFT), plm.UsageError, "needs a set"),
        (lambda: Map(LINE), plm.UsageError, "needs a map"),
        (lambda: Set("{ [i, i] }"), plm.NamingError, "dimension 2 has no name"),
        (lambda: Map("{ [i] -> [i + 1] }"), plm.NamingError, "output 1 has no name"),
        (lambda: Set("{ [i, i'] }"), plm.NamingError, "two dimensions are named 'i'"),
        (lambda: Set(LINE) | "{ [j] }", plm.NamingError, r"'i' is in \[i\], but not in \[j\]"),
        (lambda: Set(LINE) <= "{ [i, j] }", plm.NamingError, "'j' is in"),
        (lambda: Set(LINE) | SHIFT, plm.UsageError, "expected a set, but found the map"),
        (lambda: Set(LINE) & "{ [n] }", plm.NamingError, "'n' is both a parameter and a dim"),
        (lambda: Map(SHIFT) & Map(SHIFT).reverse(), plm.NamingError, "input of one map"),
        (lambda: Map(SHIFT) @ SHIFT, plm.NamingError, "outputs and the second map's inputs"),
        (lambda: Map(SHIFT).intersect_range(LINE), plm.NamingError, "the map's outputs"),
        (lambda: Set(LINE).project_out("k"), plm.NamingError, r"no name 'k'; it has \[n, i\]"),
        (lambda: Set(LINE).project_out("i,i"), plm.NamingError, "listed twice"),
        (lambda: Set(LINE).rename(i="n"), plm.NamingError, "'n' is both"),
        (lambda: Set(LINE).rename(i="mod"), plm.NamingError, "'mod' cannot be a name"),
        (lambda: Set(LINE).rename(n="a]"), plm.NamingError, "cannot be a name"),
        (lambda: Set(LINE).rename(i=""), plm.UsageError, "needs one new name"),
        (lambda: Set(LINE).bounds("n"), plm.NamingError, "'n' is a parameter"),
        (lambda: Set("{ [i] : false }").bounds("i"), plm.BoundsError, "the set is empty"),
    ],
)
def test_misuse_is_refused_and_isl_prints_nothing(action, error, message, capfd):
    with pytest.raises(error, match=message):
        action()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("seed", range(6))
def test_results_agree_with_namedisl(seed):
    namedisl = pytest.importorskip("namedisl")
    rng = random.Random(seed)
    f, g, h = (random_relation(rng, *sides)[0] for sides in [("a", "ij"), *[("ij", "z")] * 2])
    s, t = random_relation(rng, "ij")[0], random_relation(rng, "jk")[0]
    their_f, their_g, their_h = (namedisl.make_map(str(value)) for value in (f, g, h))
    their_s, their_t = (namedisl.make_set(str(value)) for value in (s, t))
    assert f.apply_range(their_g) == Map(their_f.apply_range(their_g))
    assert (g | their_h, g - their_h) == (Map(their_g | their_h), Map(their_g - their_h))
    assert s & their_t == Set(their_s & their_t)
    assert g.intersect_domain(their_s) == Map(their_g.intersect_domain(their_s))
    assert (f.reverse(), f.range()) == (Map(their_f.reverse()), Set(their_f.range()))


@pytest.mark.parametrize(
    "text",
    [
        "[n] -> { [z, a] -> [y, b] : y = z and b = a + 1 and 0 <= z < n }",
        "{ [x] -> [io, s] : x = 64*io + s }",
        "{ [x, c] -> [s, io] : s = 0 and io = x and c = 7 }",
        "{ [i] -> [k, j] : (j = i and k = 0) or (j = i + 5 and k > i) }",
        "[n, m] -> { [x] -> [y] : y = x mod 4 and exists q : m <= 3*q <= x + n }",
        "{ [j, i] -> [k] : false }",
    ],
)
def test_foreign_objects_keep_their_names_and_order(text):
    islpy, namedisl = pytest.importorskip("islpy"), pytest.importorskip("namedisl")
    theirs = islpy.Map(text)
    names = [tuple(theirs.get_var_names(side)) for side in (islpy.dim_type.in_, islpy.dim_type.out)]
    for source in text, theirs, namedisl.make_map(text):
        ours = Map(source)
        assert [ours.inputs, ours.outputs] == names
        assert islpy.Map(str(ours)).is_equal(theirs)
        assert islpy.Set(str(ours.range())).is_equal(theirs.range())
        assert ours.is_injective() == theirs.is_injective()
    assert Set(theirs.domain()).names == names[0]


def test_kernels_take_objects():
    domain = Set("{ [t, x] : 0 <= t < 3 and 0 <= x < n }")
    kernel = plm.make_kernel(domain, "out[t, x] = 10*t + x", assumptions=Set("{ : n >= 1 }"))
    kernel = plm.assume(kernel, Set("{ : n mod 2 = 0 }"))
    kernel = plm.map_domain(kernel, Map("{ [t, x] -> [s, y] : s = t and y = x + t }"))
    assert kernel.domain("s,y").is_equal("{ [s, y] : 0 <= s < 3 and s <= y < n + s }")
    run = plm.compile(kernel)
    assert np.array_equal(run(n=4)["out"], 10 * np.arange(3)[:, None] + np.arange(4))
    with pytest.raises(plm.ArgumentError):
        run(n=3)
