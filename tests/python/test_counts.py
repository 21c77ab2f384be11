"""Counts against brute force."""

import itertools
import random

import numpy as np
import pytest

import polyloom as plm


def typed(domains, statements, *data, **options):
    kernel = plm.make_kernel(domains, statements, [*data, ...], **options)
    names = [argument.name for argument in kernel.args if argument.name in set("abcxy")]
    return plm.add_dtypes(kernel, dict.fromkeys(names, np.float64))


def operations(kernel, **sizes):
    return {
        (item.name, str(item.dtype)): item.times(sizes)
        for item in plm.count(kernel).operations
        if not item.in_subscript
    }


def points(condition, **sizes):
    holds = eval(f"lambda i, j, k: {condition}", sizes)
    return [point for point in itertools.product(range(-2, 15), repeat=3) if holds(*point)]


def kernel_over(condition, statement):
    domain = condition.replace("==", "=").replace("%", " mod ")
    return typed(f"{{ [i,j,k] : {domain} }}", f"for i, j, k\n{statement}\nend")


MATMUL = typed("{ [i,j,k] : 0<=i<n and 0<=j<m and 0<=k<l }", "c[i,j] = sum(k, a[i,k] * b[k,j])")


def test_a_matrix_product_has_the_textbook_counts():
    counts = plm.count(MATMUL)
    assert sorted(str(counts.flops).replace(" ", "").split("*")) == ["2", "l", "m", "n"]
    assert [
        (item.variable, item.direction, str(item.stride), item.times(n=2, m=3, l=5))
        for item in counts.accesses
    ] == [("a", "read", "1", 30), ("b", "read", "m", 30), ("c", "write", "1", 6)]
    assert counts.accesses[0].strides == {"i": plm.Count("l"), "k": plm.Count("1")}
    assert counts.footprint_bytes(n=2, m=3, l=5) == 8 * (10 + 15 + 6)
    assert counts.footprint_bytes(n=2, m=3, l=0) == 8 * 6
    assert "read b, stride m" in str(counts)


def test_a_split_leaves_a_footprint_with_gaps_alone():
    kernel = typed(
        "{ [i,j] : 0 <= i < n and 0 <= j < m and i - 2 <= j <= i + 2 }", "b[i,j] = a[2*i + 3*j]"
    )
    for iname, length in ("i", 16), ("j", 8), ("i_inner", 4):
        kernel = plm.split_iname(kernel, iname, length)
    touched = plm.count(kernel).footprints["a"].touched
    for n, m in (0, 3), (5, 1), (21, 19):
        elements = {2 * i + 3 * j for i in range(n) for j in range(m) if abs(i - j) <= 2}
        assert touched(n=n, m=m) == len(elements)


def test_splitting_and_prefetching_leave_the_flops_alone():
    kernel = MATMUL
    for iname, length in ("i", 16), ("j", 7), ("i_inner", 4):
        kernel = plm.split_iname(kernel, iname, length)
    kernel = plm.add_prefetch(kernel, "b", ["j_inner"], default_tag=None)
    assert plm.count(kernel).flops(n=1001, m=37, l=3) == 2 * 1001 * 37 * 3
    assert "if" not in str(plm.count(plm.split_iname(MATMUL, "i", 16)).flops)


@pytest.mark.parametrize(("priority", "rounds"), [("j_outer,k_outer", 3), ("k_outer,j_outer", 1)])
def test_a_fill_counts_for_each_iteration_of_the_loops_around_it(priority, rounds):
    kernel = MATMUL
    for iname in "ijk":
        kernel = plm.split_iname(kernel, iname, 4)
    kernel = plm.add_prefetch(kernel, "a", "i_inner,k_inner", default_tag=None)
    kernel = plm.prioritize_loops(kernel, f"i_outer,{priority}")
    (fetch,) = (item for item in plm.count(kernel).accesses if item.variable == "a")
    assert fetch.times(n=5, m=9, l=7) == rounds * 5 * 7


def test_a_fill_counts_at_each_of_its_places():
    kernel = typed(
        "{ [i] : 0 <= i < n }", "for i\nb[i] = x[i]\nend\nfor i\nc[i] = x[i] + b[0]\nend"
    )
    counts = plm.count(plm.add_prefetch(kernel, "x", []), "id:x_fetch_rule")
    assert [item.times(n=5) for item in counts.accesses] == [10]


def test_a_triangle_is_a_polynomial():
    kernel = typed("{ [i,j] : 0 <= j < i < n }", "y[i] = y[i] + x[j]")
    assert str(plm.count(kernel).flops).replace(" ", "") == "(n**2-n)//2"


CONDITIONS = [
    "0 <= k <= j <= i < n",
    "0 <= i < n and i <= j < m and 0 <= k < 3",
    "0 <= i < n and i % 3 == 1 and 0 <= j < i and k == 0",
    "0 <= i < n and 0 <= j < m and (i + j) % 2 == 0 and 0 <= k < 2",
    "0 <= i < n and 0 <= 2*j <= i and 0 <= 3*k <= i",
    "0 <= i and 0 <= j and 0 <= k and 2*i + 3*j + 5*k <= n + m",
    "0 <= i < n and 0 <= j < n and (i < 2 or j < 2 or i == j) and k == i",
    "0 <= i < n and i - 2 <= j <= i + 2 and 0 <= j < m and 0 <= k < n - m",
    "0 <= j < 4 and 0 <= 4*i + j < n and 0 <= k <= 4*i + j",
]


def random_condition(seed):
    draw = random.Random(seed)
    parts = ["0 <= i < n", "0 <= j < m", "0 <= k < 9"]
    for _ in range(draw.randint(1, 3)):
        form = " + ".join(f"{draw.choice([-2, -1, 0, 1, 1, 3])}*{name}" for name in "ijk")
        tail = draw.choice([">= 2", "<= n", "< m + 3", "% 2 == 0", "% 3 == 1"])
        parts.append(f"({form}) {tail}")
    return " and ".join(parts)


@pytest.mark.parametrize("condition", CONDITIONS + [random_condition(seed) for seed in range(10)])
def test_instances_and_footprints_match_enumeration(condition):
    kernel = kernel_over(condition, "y[0] = y[0] + a[i + 2*j + 4] + a[k + 30]")
    counts = plm.count(kernel)
    for n, m in (0, 0), (1, 5), (7, 2), (12, 11):
        expected = points(condition, n=n, m=m)
        assert counts.flops(n=n, m=m) == 2 * len(expected)
        elements = {index for i, j, k in expected for index in (i + 2 * j + 4, k + 30)}
        assert counts.footprints["a"].read(n=n, m=m) == len(elements)


def test_guards_and_conditionals_count_where_they_hold():
    kernel = typed(
        "{ [i] : 0 <= i < n }",
        """
        y[i] = sqrt(x[i]) if i % 4 == 0 else x[i] * x[i]
        a[i] = x[i] / 3 {if=i != 5 and i < 8}
        """,
    )
    found = operations(kernel, n=10)
    assert [found[name, "float64"] for name in ("sqrt", "mul", "div")] == [3, 7, 7]


def test_each_step_of_a_chain_has_its_own_type():
    kernel = plm.make_kernel("{ [i] : 0 <= i < n }", "z[i] = p[i] + q[i] - r[i] * r[i] + 2*3")
    kernel = plm.add_dtypes(kernel, {"p,q": np.float32, "r": np.complex128})
    assert operations(kernel, n=10) == {
        ("add", "float32"): 10,
        ("add", "complex128"): 20,
        ("mul", "complex128"): 10,
    }
    assert plm.count(kernel).flops(n=10) == 10 + 2 * 20 + 6 * 10


def test_a_stencil_does_not_touch_its_corners():
    kernel = typed(
        "{ [i,j] : 1 <= i <= n and 1 <= j <= m }",
        "b[i,j] = a[i-1,j] + a[i+1,j] + a[i,j-1] + a[i,j+1] + a[i,j]",
    )
    counts = plm.count(kernel)
    assert counts.footprints["a"].read(n=10, m=20) == 12 * 22 - 4
    assert counts.traffic_bytes(n=10, m=20) == 8 * (12 * 22 - 4 + 200)


def test_what_data_decide_is_marked():
    kernel = plm.make_kernel(
        ["{ [i] : 0 <= i < n }", "{ [j] : first <= j < last }"],
        """
        for i
            <> first = starts[i]
            <> last = starts[i + 1]
            y[i] = sum(j, x[columns[j]])
        end
        """,
    )
    counts = plm.count(plm.add_dtypes(kernel, {"x": np.float64, "starts,columns": np.int32}))
    (gather,) = (item for item in counts.accesses if item.variable == "x")
    assert gather.stride is None
    assert not gather.is_exact
    assert counts.flops(n=10, first=0, last=5) == 50
    assert not counts.footprints["x"].is_exact
    assert counts.footprints["starts"].read(n=10) == 11


def test_strides_follow_priorities_and_flat_subscripts():
    kernel = typed("{ [i,j] : 0 <= i, j < n }", "b[i,j] = a[i*n + 2*j]")
    assert [str(item.stride) for item in plm.count(kernel).accesses] == ["2", "1"]
    turned = plm.prioritize_loops(kernel, "j,i")
    assert [str(item.stride) for item in plm.count(turned).accesses] == ["n", "n"]


def test_within_selects_statements():
    kernel = typed("{ [i] : 0 <= i < n }", "a[i] = 2*x[i] {id=one}\nb[i] = x[i] + x[i] + 1")
    assert plm.count(kernel, "id:one").flops(n=4) == 4


def test_formulas_add_and_refuse_what_they_cannot_evaluate():
    total = sum([plm.Count("n if n > 2 else 0"), 3 * plm.Count("m + 1")])
    assert total(n=2, m=4) == 15
    with pytest.raises(plm.ArgumentError, match="needs a value for m"):
        total(n=1)
    with pytest.raises(plm.LimitError, match="64 bits"):
        plm.Count("n*n")(n=2**40)
    with pytest.raises(plm.LimitError, match="terms"):
        plm.Count("sum_over(k, 0, n, k)")(n=2**40)
