"""The rarer forms of statements: dup=, argmin and argmax, any and all, and joined blocks."""

import numpy as np
import pytest
from answers import run_typed

import polyloom as plm

A = np.random.default_rng(0).random((4, 5))


def test_dup_ends_the_sharing_of_loops():
    text = "b[j, i] = a[i, j] {id=flip}\nb[i, j] = 2*b[i, j] {dep=flip, dup=i:j->column}"
    knl = plm.make_kernel("{ [i, j] : 0 <= i, j < 4 }", text)
    assert set(knl.inames) == {"i", "j", "i_0", "column"}
    assert (run_typed(knl, a=A[:, :4].copy())["b"] == 2 * A[:, :4].T).all()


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
        out = run_typed(plm.make_kernel(domains, text), a=A[:, :4].copy())
        assert np.allclose(out["t"], sums[::-1] + sums)


def test_dup_cannot_leave_the_loop_of_a_stored_condition():
    text = "for i\nif x[i] > 0\nx[i] = 0\nout[i] = 1 {dup=i}\nend\nend"
    with pytest.raises(plm.DependenceError, match="dup= cannot leave"):
        plm.make_kernel("{ [i] : 0 <= i < 4 }", text, seq_dependencies=True)


@pytest.mark.parametrize("name", ["argmin", "argmax"])
def test_searches_survive_transformations(name):
    knl = plm.make_kernel(
        "{ [i, j] : 0 <= i < n and 0 <= j < m }", f"v[i], p[i] = {name}(j, a[i, j], j)"
    )
    tiled = plm.split_iname(plm.split_iname(knl, "j", 2, inner_tag="unr"), "i", 3, outer_tag="g.0")
    for variant in (knl, tiled, plm.prioritize_loops(knl, "j, i")):
        out = run_typed(variant, a=A)
        assert (out["p"] == getattr(np, name)(A, axis=1)).all()
        assert (out["v"] == A[range(4), out["p"]]).all()


def test_search_with_ties_nans_and_no_points():
    knl = plm.make_kernel(
        "{ [i, j] : 0 <= i < 5 and 0 <= j < i }",
        "<> v, <int32> p[i] = argmax(j, a[j], 10*j) {id=find, dep=*}\nout[i] = p[i] {dep=*find}",
    )
    assert run_typed(knl, a=np.array([np.nan, 2, 2, 1]))["out"].tolist() == [-1, -1, 10, 20, 20]


def test_search_over_two_loops_of_integers():
    knl = plm.make_kernel(
        "{ [i, j] : 0 <= i < 4 and 0 <= j < 5 }", "v, p = argmin([i, j], a[i, j], 5*i + j)"
    )
    a = (1000 * A).astype(np.int16)
    out = run_typed(knl, a=a)
    assert (out["v"], out["v"].dtype, out["p"]) == (a.min(), np.int16, a.argmin())


def test_a_search_nests_as_its_blocks_are_written():
    text = "for k, i\nv[i, k], p[i, k] = argmax(j, a[i, j] * (1 - 2*k), j)\nend"
    knl = plm.make_kernel("{ [i, j, k] : 0 <= i < 4 and 0 <= j < 5 and 0 <= k < 2 }", text)
    np.testing.assert_array_equal(run_typed(knl, a=A)["p"].T, [A.argmax(axis=1), A.argmin(axis=1)])


@pytest.mark.parametrize("form", ["{0} {{if={1}}}", "with {{if={1}}}\n{0}\nend"])
@pytest.mark.parametrize("is_chained", [False, True])
def test_a_search_gives_both_results_if_the_first_changes_its_guard(form, is_chained):
    text = form.format("v[i], p[i] = argmax(j, a[i, j], j)", "i < 3 and v[i] < 0")
    domain = "{ [i, j] : 0 <= i < 4 and 0 <= j < 5 }"
    knl = plm.make_kernel(domain, text, seq_dependencies=is_chained)
    out = run_typed(knl, a=A[:3], v=np.array([-1.0, 7, -1]))
    assert out["v"].tolist() == [A[0].max(), 7, A[2].max()]
    assert out["p"].tolist() == [A[0].argmax(), 0, A[2].argmax()]


def test_any_and_all():
    text = "p[i] = any(j, a[i, j] > 0.9)\nq[i] = reduce(all, [j], a[i, j] > 0.02)"
    out = run_typed(plm.make_kernel("{ [i, j] : 0 <= i < 4 and 0 <= j < 5 }", text), a=A)
    assert (out["p"] == (A > 0.9).any(axis=1)).all()
    assert (out["q"] == (A > 0.02).all(axis=1)).all()


def test_doubled_and_empty_brackets_are_subscripts():
    knl = plm.make_kernel("{ [i] : 0 <= i < 5 }", "s[()] = sum(i, a[[i]])")
    assert np.isclose(run_typed(knl, a=A[0])["s"], A[0].sum())


def test_joined_blocks_are_one_loop():
    parts = "{ [i] : 0 <= i < 5 }", "for i\n<> t = a[i]\nend\nfor i\nb[i] = t\nend"
    assert (run_typed(plm.make_kernel(*parts), a=A[0])["b"] == A[0, -1]).all()
    assert (run_typed(plm.make_kernel(*parts, join_blocks=True), a=A[0])["b"] == A[0]).all()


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
def test_misused_forms_are_refused(text, message):
    with pytest.raises(plm.Error, match=message):
        plm.make_kernel("{ [i] : 0 <= i < n }", text)
