"""dup=, argmin and argmax, any and all, slices, and the transformations of whole statements."""

import numpy as np
import pytest

import polyloom as plm

A = np.random.default_rng(0).random((4, 5))


def run(knl, **arguments):
    types = {name: value.dtype for name, value in arguments.items() if hasattr(value, "dtype")}
    return plm.compile(plm.add_dtypes(knl, types))(**arguments)


def test_dup_ends_the_sharing_of_loops():
    text = "b[j, i] = a[i, j] {id=flip}\nb[i, j] = 2*b[i, j] {dep=flip, dup=i:j->column}"
    knl = plm.make_kernel("{ [i, j] : 0 <= i, j < 4 }", text)
    assert set(knl.inames) == {"i", "j", "i_0", "column"}
    assert (run(knl, a=A[:, :4].copy())["b"] == 2 * A[:, :4].T).all()


def test_dup_takes_along_blocks_rules_and_inner_bounds():
    text = """
        here := a[i, j]
        for i
            s[i] = sum(j, here)  {id=add, dup=i}
        end
        t[i] = s[3 - i] + sum(j, here)
        """
    for domains in ("{ [i, j] : 0 <= j <= i < 4 }", "{ [i] : 0 <= i < 4 } { [j] : 0 <= j <= i }"):
        sums = np.tril(A[:, :4]).sum(axis=1)
        out = run(plm.make_kernel(domains, text), a=A[:, :4].copy())
        assert np.allclose(out["t"], sums[::-1] + sums)


@pytest.mark.parametrize("name", ["argmin", "argmax"])
def test_searches_survive_transformations(name):
    knl = plm.make_kernel(
        "{ [i, j] : 0 <= i < n and 0 <= j < m }", f"v[i], p[i] = {name}(j, a[i, j], j)"
    )
    tiled = plm.split_iname(plm.split_iname(knl, "j", 2, inner_tag="unr"), "i", 3, outer_tag="g.0")
    for variant in (knl, tiled, plm.prioritize_loops(knl, "j, i")):
        out = run(variant, a=A)
        assert (out["p"] == getattr(np, name)(A, axis=1)).all()
        assert (out["v"] == A[range(4), out["p"]]).all()


def test_search_with_ties_nans_and_no_points():
    knl = plm.make_kernel(
        "{ [i, j] : 0 <= i < 5 and 0 <= j < i }",
        "<> v, <int32> p[i] = argmax(j, a[j], 10*j) {id=find, dep=*}\nout[i] = p[i] {dep=*find}",
    )
    assert run(knl, a=np.array([np.nan, 2, 2, 1]))["out"].tolist() == [-1, -1, 10, 20, 20]


def test_search_over_two_loops_of_integers():
    knl = plm.make_kernel(
        "{ [i, j] : 0 <= i < 4 and 0 <= j < 5 }", "v, p = argmin([i, j], a[i, j], 5*i + j)"
    )
    a = (1000 * A).astype(np.int16)
    out = run(knl, a=a)
    assert (out["v"], out["v"].dtype, out["p"]) == (a.min(), np.int16, a.argmin())


def test_any_and_all():
    text = "p[i] = any(j, a[i, j] > 0.9)\nq[i] = reduce(all, [j], a[i, j] > 0.02)"
    out = run(plm.make_kernel("{ [i, j] : 0 <= i < 4 and 0 <= j < 5 }", text), a=A)
    assert (out["p"] == (A > 0.9).any(axis=1)).all()
    assert (out["q"] == (A > 0.02).all(axis=1)).all()


@pytest.mark.parametrize("part", [":", "1:", ":3", "1:4:2", "::-1", "4:0:-3", "::2"])
def test_slices(part):
    expected = eval(f"A[:, {part}]")
    size = expected.shape[1]
    callee = plm.make_function(f"{{ [k] : 0 <= k < {size} }}", "y[k] = x[k]", name="take")
    data = [plm.ArrayArg("a", shape="n, 5"), plm.ArrayArg("b", shape=("n", size))]
    caller = plm.make_kernel("{ [e] : 0 <= e < n }", f"b[e, :] = take(a[e, {part}])", data)
    assert (run(plm.merge([caller, callee]), a=A)["b"] == expected).all()


def test_other_brackets():
    knl = plm.make_kernel("{ [i] : 0 <= i < 5 }", "s[()] = sum(i, a[[i]])")
    assert np.isclose(run(knl, a=A[0])["s"], A[0].sum())


def test_joined_blocks_are_one_loop():
    parts = "{ [i] : 0 <= i < 5 }", "for i\n<> t = a[i]\nend\nfor i\nb[i] = t\nend"
    assert (run(plm.make_kernel(*parts), a=A[0])["b"] == A[0, -1]).all()
    assert (run(plm.make_kernel(*parts, join_blocks=True), a=A[0])["b"] == A[0]).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("b[i] = 0 {dup=n}", "in no domain"),
        ("b[i] = 0 {dup=i:i}", "twice"),
        ("b[i] = 0 {dup=i->n}", "'n'"),
        ("with {dup=i}\nb[i] = 0\nend", "'with' block"),
        ("v = argmax(i, a[i], i)", "argmin and argmax are statements"),
        ("v, p = argmax(i, a[i])", "argmin and argmax are statements"),
        ("u, v, p = argmax(i, a[i], i)", "argmin and argmax are statements"),
        ("v, p = argmax(n, a[n], n)", "in no domain"),
        ("b[:] = f(a[0:2])", "declared shape"),
        ("b[0:2] = f(a[0:2:0])", "step of a slice"),
        ("b[i] = 1 + a[0:2]", "can only be passed"),
        ("b[0:2, , 1] = f()", "a subscript"),
    ],
)
def test_mistakes(text, message):
    with pytest.raises(plm.Error, match=message):
        plm.make_kernel("{ [i] : 0 <= i < n }", text)


@pytest.fixture
def two():
    text = "b[i] = 2*a[i] {id=first}\nc[i] = b[(i + 1) % 4] + s {id=second}"
    return plm.make_kernel("{ [i] : 0 <= i < 4 }", text)


def test_removing_and_reordering(two):
    late = plm.tag_instructions(two, "late", "writes:c")
    knl = plm.remove_unused_arguments(plm.remove_instructions(late, "tag:late"))
    knl = plm.set_argument_order(knl, "b")
    assert list(knl.arg_dict) == ["b", "a"]
    assert run(knl, a=np.arange(4))["b"].tolist() == [0, 2, 4, 6]
    with pytest.raises(plm.NamingError, match="'i'"):
        plm.set_argument_order(two, "i")


def test_added_barrier(two):
    knl = plm.add_barrier(plm.tag_inames(two, "i:g.0"), "id:first", "id:second")
    assert run(knl, a=np.arange(4), s=np.int64(1))["c"].tolist() == [3, 5, 7, 1]
    with pytest.raises(plm.TransformError, match="runs after"):
        plm.add_barrier(two, "id:second", "id:first")


def test_description(two):
    parts = plm.tag_inames(plm.add_dtypes(two, {"a": np.float32}), "i:unr").describe("id:second")
    (statement,) = parts["statements"]
    assert (statement["target"], statement["value"]) == ("c[i]", "b[(i + 1) % 4] + s")
    assert (statement["reads"], statement["writes"]) == (["b", "s"], ["c"])
    assert parts["inames"] == [{"name": "i", "tag": "unr"}]
    assert [item["dtype"] for item in parts["variables"]] == ["float32", "float32", None, None]
