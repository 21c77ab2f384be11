"""Transformations of loops keep the answer, or are refused."""

import numpy as np
import pytest
from answers import check, kernel, loop_order, refused, values

import polyloom as plm

LINE = "{ [i] : 0 <= i < n }"
GRID = "{ [i, j] : 0 <= i < n and 0 <= j < 4 }"
TRIANGLE = "{ [i, j] : 0 <= i < n and 0 <= j <= i }"
NESTED_TRIANGLE = ["{ [i] : 0 <= i < n }", "{ [j] : 0 <= j <= i }"]


def recurrence(domain=LINE):
    return kernel(domain, "run[i + 1] = 2*run[i] + 1", plm.GlobalArg("run", np.float64, shape=20))


def recurred(steps):
    run = np.zeros(20)
    for i in steps:
        run[i + 1] = 2 * run[i] + 1
    return {"run": run}


def wave():
    domain = "{ [t, x] : 1 <= t < 5 and 0 <= x < 4 }"
    knl = kernel(domain, "w[t, x] = w[t-1, x+1] + w[t, x]", floats="w")
    w = values(5, 5)
    for t in range(1, 5):
        w[t, :4] += w[t - 1, 1:]
    return knl, {"w": w}


def two_outputs(domains):
    text = "p[i, j] = a[i, j] {id=first}\nq[i, j] = 2*a[i, j] {id=second}"
    return kernel(domains, text, floats="a")


# ---- split_iname and chunk_iname ----


@pytest.mark.parametrize("cut", [plm.split_iname, plm.chunk_iname])
@pytest.mark.parametrize(
    ("domain", "steps"),
    [
        ("0 <= i < n", range(10)),
        ("3 <= i < n", range(3, 10)),
        ("0 <= i < 12 and n > 0", range(12)),
        ("1 <= i < n and i mod 3 = 1", range(1, 10, 3)),
        ("n <= i < 4", []),
    ],
)
def test_cutting_keeps_the_order(cut, domain, steps):
    knl = recurrence(f"{{ [i] : {domain} }}")
    check([cut(knl, "i", 4), cut(knl, "i", 3, slabs=(1, 1))], recurred(steps), n=10)


@pytest.mark.parametrize("size", [0, 1, 2, 7, 9])
def test_chunks_of_a_run_time_length(size):
    check([plm.chunk_iname(recurrence(), "i", 3)], recurred(range(size)), n=size)


def test_the_most_chunks_of_a_run_time_length():
    check([plm.chunk_iname(recurrence(), "i", 64)], recurred(range(19)), n=19)


def test_chunks_fix_the_outer_loop():
    knl = plm.chunk_iname(recurrence("{ [i] : 0 <= i < 12 }"), "i", 3, outer_tag="unr")
    assert loop_order(knl) == ["i_inner"] * 3
    check([knl], recurred(range(12)))


def test_negative_iterations_are_split():
    knl = kernel("{ [i] : -8 <= i < 4 }", "out[i + 8] = i")
    check([plm.split_iname(knl, "i", 4), plm.split_iname(knl, "i", 5)], {"out": np.arange(-8, 4)})


@pytest.mark.parametrize("domains", [TRIANGLE, NESTED_TRIANGLE])
def test_splitting_reaches_rules_reductions_and_other_domains(domains):
    knl = kernel(domains, "entry := a[i, j]\nout[i] = sum(j, entry)", floats="a")
    both = plm.split_iname(plm.split_iname(knl, "i", 2), "j", 3)
    a = values(7, 7)
    check([knl, both, plm.chunk_iname(knl, "j", 2)], {"out": np.tril(a).sum(axis=1)}, a=a)


@pytest.mark.parametrize("domains", [TRIANGLE, NESTED_TRIANGLE])
@pytest.mark.parametrize("iname", ["i", "j"])
def test_splitting_within_leaves_the_other_statements(domains, iname):
    knl = plm.split_iname(two_outputs(domains), iname, 2, within="id:second")
    assert {iname, f"{iname}_outer", f"{iname}_inner"} <= set(loop_order(knl))
    a = values(5, 5)
    check([knl], {"p": np.tril(a), "q": 2 * np.tril(a)}, a=a)


def test_parts_inherit_priorities():
    knl = plm.prioritize_loops(two_outputs(GRID), "j,i")
    assert loop_order(plm.split_iname(knl, "j", 2)) == ["j_outer", "j_inner", "i"]


def test_bad_splits_are_refused():
    knl = two_outputs(GRID)
    with refused(plm.TransformError, "i"):
        plm.split_iname(knl, "i", 0)
    with refused(plm.NamingError, "k"):
        plm.split_iname(knl, "k", 2)
    with refused(plm.NamingError, "a"):
        plm.split_iname(knl, "i", 2, inner_iname="a")
    with refused(plm.NamingError, "x"):
        plm.split_iname(knl, "i", 2, outer_iname="x", inner_iname="x")
    with refused(plm.TransformError, "i"):
        plm.split_iname(plm.tag_inames(knl, "i:g.0"), "i", 2)
    with refused(plm.LimitError, "i"):
        plm.chunk_iname(knl, "i", 65)


# ---- Tags and priorities ----


def test_tags_take_wildcards_and_can_be_replaced():
    knl = plm.split_iname(two_outputs(GRID), "j", 2)
    unrolled = plm.tag_inames(knl, "j_*:unr")
    assert loop_order(unrolled) == ["i"]
    assert plm.tag_inames(unrolled, {"j_outer,j_inner": None}) == knl
    assert plm.tag_inames(knl, "k:unr, j_*:unr", ignore_nonexistent=True) == unrolled
    with refused(plm.NamingError, "k"):
        plm.tag_inames(knl, "k*:unr")
    with refused(plm.ParseError, "i"):
        plm.tag_inames(knl, "i")


def test_priorities_interchange_loops():
    knl = plm.prioritize_loops(two_outputs(TRIANGLE), ["j", "i"])
    assert loop_order(knl) == ["j", "i"]
    a = values(5, 5)
    check([knl], {"p": np.tril(a)}, a=a)


def test_a_sum_that_is_added_to_its_target_is_interchanged():
    knl = kernel(GRID, "out[i] += sum(j, a[i, j])", floats="a,out")
    a, out = values(3, 4), values(3)
    check([plm.prioritize_loops(knl, "j,i")], {"out": out + a.sum(axis=1)}, a=a, out=out)


def test_a_split_name_stands_for_its_parts():
    knl = plm.split_iname(two_outputs(GRID), "j", 2)
    assert loop_order(plm.prioritize_loops(knl, "j,i")) == ["j_outer", "j_inner", "i"]


def test_impossible_priorities_are_refused():
    with refused(plm.DependenceError, "i", "j"):
        plm.prioritize_loops(plm.prioritize_loops(two_outputs(GRID), "i,j"), "j,i")
    with refused(plm.DependenceError, "w"):
        plm.generate_code(plm.prioritize_loops(wave()[0], "x,t"))


# ---- join_inames ----


@pytest.mark.parametrize("inames", ["i,j", "j,i"])
@pytest.mark.parametrize(
    ("domain", "mask"),
    [
        ("{ [i, j] : 1 <= i < 5 and 2 <= j < 5 }", np.outer(np.arange(5) >= 1, np.arange(5) >= 2)),
        ("{ [i, j] : 0 <= i < 5 and 0 <= j <= i }", np.tri(5)),
    ],
)
def test_joined_loops_visit_the_same_points(inames, domain, mask):
    knl = plm.join_inames(kernel(domain, "out[i, j] += a[i, j]", floats="a,out"), inames, "k")
    assert loop_order(knl) == ["k"]
    a = values(5, 5)
    check([knl], {"out": a * mask}, a=a, out=np.zeros((5, 5)))


def test_joining_a_reduction():
    knl = plm.join_inames(kernel(GRID, "out[0] = sum([i, j], a[i, j])", floats="a"), "i,j")
    assert loop_order(knl) == ["i_and_j"]
    check([knl], {"out": [values(3, 4).sum()]}, a=values(3, 4))


def test_joining_leaves_outer_statements_in_their_own_loop():
    knl = kernel(GRID, "<> t = 2*b[i]\nout[i, j] = t*a[i, j]", floats="a,b")
    a, b = values(3, 4), values(3)
    check([knl, plm.join_inames(knl, "i,j")], {"out": 2 * b[:, None] * a}, a=a, b=b)


def test_joining_with_an_empty_loop_leaves_other_inames_alone():
    domains = ["{ [k] : 0 <= k < n }", "{ [i, j] : 0 <= i < 3 and 0 <= j <= i }"]
    knl = kernel(domains, "cube[k, i, j] = 1\nside[j] = 1")
    check([plm.join_inames(knl, "k,i")], {"side": np.ones(3)}, n=0)
    check([plm.join_inames(knl, "k,i")], {"cube": [np.tri(3)] * 2}, n=2)


def test_joining_keeps_a_third_iname_of_the_inner_domain():
    domains = ["{ [i] : 0 <= i < 4 }", "{ [j, k] : i <= j < 2 and j <= k < 3 }"]
    knl = plm.join_inames(kernel(domains, "out[i, j, k] = 1"), "i,j", "both")
    check([knl], {"out": [[[1, 1, 1], [0, 1, 1]], [[0, 0, 0], [0, 1, 1]]]})


def test_bad_joins_are_refused():
    with refused(plm.TransformError, "i"):
        plm.join_inames(two_outputs(GRID), "j,i")
    with refused(plm.TransformError, "i", "j"):
        plm.join_inames(kernel(GRID, "out[i] = sum(j, a[i, j])"), "i,j")
    with refused(plm.DependenceError, "w"):
        plm.generate_code(plm.join_inames(wave()[0], "x,t"))


# ---- rename_iname and duplicate_inames ----


def test_renaming_keeps_the_tag_and_frees_the_name():
    knl = plm.tag_inames(two_outputs(GRID), "j:unr")
    swapped = plm.rename_iname(plm.rename_iname(knl, "i", "row"), "j", "i")
    assert loop_order(swapped) == ["row"]
    assert loop_order(plm.rename_iname(knl, "j", "k", preserve_tags=False)) == ["i", "k"]
    check([swapped], {"q": 2 * values(3, 4)}, a=values(3, 4))


def two_loops(read, second="0 <= k < n"):
    text = f"for i\n mid[i] = 2*a[i]\nend\nfor k\n out[k] = {read}\nend"
    data = plm.GlobalArg("mid", np.float64, shape="n + 1")
    return kernel([LINE, f"{{ [k] : {second} }}"], text, data, floats="a")


def test_renaming_to_an_existing_iname_fuses():
    knl = plm.rename_iname(two_loops("mid[k] + 1"), "k", "i", existing_ok=True)
    assert loop_order(knl) == ["i"]
    check([knl], {"out": 2 * values(5) + 1}, a=values(5))


@pytest.mark.parametrize("order", [("k", "l"), ("l", "k")])
def test_triangular_nests_are_fused(order):
    knl = kernel(
        [TRIANGLE, "{ [k, l] : 0 <= l <= k < n }"],
        "p[i, j] = a[i, j]\nq[k, l] = 2*p[k, l]",
        floats="a",
    )
    for iname in order:
        knl = plm.rename_iname(knl, iname, {"k": "i", "l": "j"}[iname], existing_ok=True)
    assert loop_order(knl) == ["i", "j"]
    check([knl], {"q": 2 * np.tril(values(4, 4))}, a=values(4, 4))


def test_bad_fusions_are_refused():
    with refused(plm.NamingError, "i"):
        plm.rename_iname(two_loops("mid[k]"), "k", "i")
    with refused(plm.TransformError, "k", "i"):
        plm.rename_iname(two_loops("mid[k]", "1 <= k < n"), "k", "i", existing_ok=True)
    with refused(plm.TransformError, "j", "i"):
        plm.rename_iname(two_outputs("{ [i, j] : 0 <= i, j < n }"), "j", "i", existing_ok=True)
    with refused(plm.DependenceError, "mid"):
        plm.generate_code(plm.rename_iname(two_loops("mid[k + 1]"), "k", "i", existing_ok=True))


@pytest.mark.parametrize("domains", [TRIANGLE, NESTED_TRIANGLE])
@pytest.mark.parametrize("inames", ["i", "j", "i,j"])
def test_duplicates_keep_the_points(domains, inames):
    knl = plm.duplicate_inames(two_outputs(domains), inames, "id:second", suffix="_own")
    assert {f"{iname}_own" for iname in inames.split(",")} <= set(loop_order(knl))
    a = values(5, 5)
    check([knl], {"p": np.tril(a), "q": 2 * np.tril(a)}, a=a)


def test_a_shared_rule_is_copied_for_the_duplicate():
    knl = kernel(
        NESTED_TRIANGLE,
        "entry := a[i, j]\nrow := sum(j, entry)\np[i] = row {id=first}\nq[i] = 2*row {id=second}",
        floats="a",
    )
    rows = np.tril(values(4, 4)).sum(axis=1)
    kernels = [plm.duplicate_inames(knl, iname, "id:second", "k") for iname in "ij"]
    check(kernels, {"p": rows, "q": 2 * rows}, a=values(4, 4))


@pytest.mark.parametrize("total", ["sum(j, a[i, j])", "row(i)"])
def test_a_sum_over_its_statements_own_iname_stays_triangular(total):
    text = f"row(x) := sum(j, a[x, j])\np[i, j] = 1\nq[i, j] = a[i, j] + {total} {{id=second}}"
    knl = kernel(TRIANGLE, text, floats="a")
    apart = plm.duplicate_inames(knl, "i,j", "id:second", "k,l")
    kernels = [
        plm.duplicate_inames(knl, "i", "id:second"),
        plm.split_iname(knl, "i", 3, within="id:second"),
        plm.rename_iname(apart, "l", "j", existing_ok=True),
    ]
    a = values(4, 4)
    check(kernels, {"q": np.tril(a + np.tril(a).sum(axis=1, keepdims=True))}, a=a)


@pytest.mark.parametrize("tags", [{"j": "unr"}, "k:unr"])
def test_tags_go_to_the_duplicates(tags):
    knl = plm.duplicate_inames(two_outputs(GRID), "j", "id:second", "k", tags=tags)
    assert loop_order(knl) == ["i", "j"]


def test_fission_against_a_dependence_is_refused():
    text = "ping[i+1] = pong[i] + 1\npong[i+1] = 2*ping[i+1] {id=second}"
    knl = kernel(LINE, text, floats="ping,pong", seq_dependencies=True)
    with refused(plm.DependenceError, "pong"):
        plm.generate_code(plm.duplicate_inames(knl, "i", "id:second"))


# ---- map_domain ----


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("{ [t, x] -> [s, y] : s = t and y = x + t }", ["s", "y"]),
        ("{ [t, x] -> [y, s] : s = t and y = x + t }", ["y", "s"]),
        ("{ [t, x] -> [t, y] : y = x + 2*t }", ["t", "y"]),
        ("{ [x] -> [y] : y = 3*x + 1 }", ["t", "y"]),
        ("{ [x] -> [y] : y = -x }", ["t", "y"]),
        ("{ [x] -> [y, z] : x = 3*y + z and 0 <= z < 3 }", ["t", "y", "z"]),
        ("{ [t, x] -> [k] : k = 4*t + x }", ["k"]),
    ],
)
def test_mapped_loops_keep_the_answer(text, order):
    knl, expected = wave()
    mapped = plm.map_domain(knl, text)
    assert loop_order(mapped) == order
    check([mapped], expected, w=values(5, 5))


def test_a_map_may_use_sizes():
    knl = plm.map_domain(two_outputs(TRIANGLE), "{ [j] -> [k] : k = n - j }")
    check([knl], {"p": np.tril(values(4, 4))}, a=values(4, 4))


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("{ [t, x] -> [y] : y = t + x }", "several"),
        ("{ [x] -> [y] : x <= y <= x + 1 }", "several"),
        ("{ [x] -> [y] : x = 2*y }", "leaves"),
        ("{ [x] : x > 0 }", "map"),
    ],
)
def test_maps_that_are_not_one_to_one_are_refused(text, word):
    with refused(plm.TransformError, word):
        plm.map_domain(wave()[0], text)


def test_reversing_a_recurrence_is_refused():
    with refused(plm.DependenceError, "w"):
        plm.generate_code(plm.map_domain(wave()[0], "{ [t] -> [s] : s = -t }"))


def test_an_iname_that_a_map_makes_constant_stays_int64():
    knl = kernel("{ [i, j] : 0 <= i < 4 and j = 3 }", "out[i] = a[i] * j")
    knl = plm.map_domain(plm.add_dtypes(knl, {"a": np.int8}), "{ [i, j] -> [p] : p = i and j = 3 }")
    check([knl], {"out": np.full(4, 300)}, a=np.full(4, 100, np.int8))
