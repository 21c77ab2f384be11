"""extract_subst, assignment_to_subst and expand_subst."""

import re

import numpy as np
import pytest
from answers import check, kernel, refused, values

import polyloom as plm

LINE = "{ [i] : 0 <= i < n }"
TWO_LINES = "{ [i, k] : 0 <= i, k < n }"


def uses(knl, rule):
    """How often the printed kernel invokes the rule."""
    lines = [line.rpartition(":=")[2] for line in str(knl).splitlines()]
    return len(re.findall(rf"\b{rule}\b", "\n".join(lines)))


def temporaries(knl):
    return [variable.name for variable in knl.temporaries]


@pytest.mark.parametrize(
    ("template", "parameters", "count"),
    [
        ("alpha*a[i]**2", "alpha", 2),
        ("a[x]", "x", 4),
        ("a[x + 1]", "x", 4),
        ("a[x]*b[y]", "x,y", 1),
        ("a[i + 1]", "", 1),
    ],
)
def test_templates_match(template, parameters, count):
    knl = kernel(LINE, "out[i] = 23*a[i]**2 + 2*b[i]*a[i]**2 + a[i]*b[i]*a[i + 1]", floats="a,b")
    extracted = plm.extract_subst(knl, "part", template, parameters)
    assert uses(extracted, "part") == count
    a, b = values(6), values(5)
    expected = (23 + 2 * b) * a[:5] ** 2 + a[:5] * b * a[1:]
    check([extracted], {"out": expected}, a=a, b=b)


def test_extraction_leaves_writes_and_unselected_statements():
    text = "f(x) := 2*a[x]\nout[i] = f(i) {id=first}\na[i] = f(i) + 1 {id=second}"
    knl = kernel(LINE, text, floats="a", seq_dependencies=True)
    extracted = plm.extract_subst(knl, "read", "a[x]", "x", within="id:second")
    assert uses(extracted, "read") == 1
    check([extracted], {"out": 2 * values(4), "a": 2 * values(4) + 1}, a=values(4))


def test_bad_templates_are_refused():
    knl = kernel(TWO_LINES, "out[i] = sum(k, a[i, k])")
    with refused(plm.TransformError, "matches"):
        plm.extract_subst(knl, "f", "sum(k, x)", "x")
    with refused(plm.NamingError, "y"):
        plm.extract_subst(knl, "f", "a[x, x]", "x,y")
    with refused(plm.NamingError, "y"):
        plm.extract_subst(knl, "f", "a[x, y]", "x")
    with refused(plm.NamingError, "out"):
        plm.extract_subst(knl, "out", "a[x, y]", "x,y")


@pytest.mark.parametrize(
    ("within", "left"),
    [
        (None, {"inner": 0, "outer": 0}),
        ("id:first", {"inner": 1, "outer": 1}),
        ("... > outer $", {"inner": 3, "outer": 0}),
        ("inner < outer < ...", {"inner": 1, "outer": 2}),
    ],
)
def test_rules_are_expanded(within, left):
    knl = kernel(
        LINE,
        """
        inner(x) := a[x] + 1
        outer(x) := 2*inner(x)
        p[i] = outer(i) + inner(i) {id=first}
        q[i] = outer(i) {id=second}
        """,
        floats="a",
    )
    expanded = plm.expand_subst(knl, within)
    assert {rule: uses(expanded, rule) for rule in left} == left
    check([expanded], {"p": 3 * (values(4) + 1), "q": 2 * (values(4) + 1)}, a=values(4))


def test_a_reduction_does_not_capture_the_iname_of_a_rule_that_is_passed_to_it():
    knl = kernel(TWO_LINES, "own := a[k]\nf(x) := sum(k, x*a[k])\nout[k] = f(own)", floats="a")
    a = values(4)
    check([knl, plm.expand_subst(knl, "... > f $")], {"out": a * a.sum()}, a=a)


def test_a_reduction_does_not_capture_what_bounds_one_that_is_passed_to_it():
    text = "f(x) := sum(i, x*a[i])\nout[i] = f(sum(j, 1))"
    knl = kernel([LINE, "{ [j] : 0 <= j <= i }"], text, floats="a")
    check([knl], {"out": np.arange(1, 5) * values(4).sum()}, a=values(4))


def test_a_parameter_does_not_match_a_rule_that_uses_the_templates_own_iname():
    knl = kernel(TWO_LINES, "own := a[k]\nout[0] = sum(k, own*b[k])")
    with refused(plm.TransformError, "matches"):
        plm.extract_subst(knl, "f", "sum(k, x*b[k])", "x")


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("<> t = 2*a[i]\nout[i] = t*t", lambda a: 4 * a * a),
        ("<> t[i] = 2*a[i] + i\nout[k] = t[n - 1 - k]", lambda a: (2 * a + np.arange(5))[::-1]),
        ("f(x) := a[x] + i\n<> t[i] = f(i)\nout[k] = t[0]", lambda a: np.full(5, a[0])),
        ("<> t[i] = a[i]\nf(x) := t[x]\nout[k] = sum(i, f(i))", lambda a: np.full(5, a.sum())),
        ("for i\n<> t = a[i]\nt = t + 1\nout[i] = t\nend", lambda a: a + 1),
        ("<int32> t = a[i] / 2\nout[i] = t", lambda a: np.trunc(a / 2)),
        ("<> t = 0.1\nout[i] = t*float32(a[i])", lambda a: 0.1 * a),
        ("for i\nif a[i] > 0\n<> t = 2*a[i]\nout[i] = t\nend\nend", lambda a: 2 * a * (a > 0)),
    ],
)
def test_assignments_become_rules(text, answer):
    knl = kernel(TWO_LINES, text, floats="a", seq_dependencies=True)
    changed = plm.assignment_to_subst(knl, "t")
    assert "t" not in temporaries(changed)
    check([knl, changed], {"out": answer(values(5))}, a=values(5))


def test_an_assignment_stays_for_its_other_readers():
    knl = kernel(LINE, "<> t = 2*a[i]\np[i] = t {id=first}\nq[i] = t + 1", floats="a")
    changed = plm.assignment_to_subst(knl, "t", "i", within="id:first")
    assert temporaries(changed) == ["t"]
    assert "t_subst(i)" in str(changed)
    check([changed], {"p": 2 * values(4), "q": 2 * values(4) + 1}, a=values(4))


def test_an_argument_goes_unless_it_is_retained():
    knl = kernel(TWO_LINES, "mid[i] = 2*a[i]\nout[k] = mid[k] + 1", floats="a")
    assert "mid" not in plm.assignment_to_subst(knl, "mid").arg_dict
    retained = plm.assignment_to_subst(knl, "mid", force_retain_argument=True)
    check([retained], {"mid": 2 * values(4), "out": 2 * values(4) + 1}, a=values(4))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("<> t = a[i]\na[i] = 0\nout[i] = t", ["t", "a", "i"]),
        ("<> t[i] = a[i]\na[k] = t[n - 1 - k]", ["t", "a", "k"]),
        ("<> t = 0\nfor i\nt = t + a[i]\nend\nout[0] = t", ["t"]),
        ("for i\n<> t = a[i]\nend\nfor i\nout[i] = t\nend", ["t", "i"]),
        ("<> t[i] = a[i] {if=i > 0}\nout[k] = t[k]", ["t"]),
        ("<> t[i] = a[i] {if=a[i] > 0}\nout[k] = t[k]", ["t"]),
        ("<> t[i] = a[i]\nout[k] = t[where[k]]", ["t"]),
        ("<> t[i + 1] = a[i]\nout[k] = t[k + 1]", ["t"]),
    ],
)
def test_a_rule_that_would_give_other_values_is_refused(text, names):
    knl = kernel(TWO_LINES, text, floats="a", seq_dependencies=True)
    with refused((plm.TransformError, plm.DependenceError), *names):
        plm.assignment_to_subst(knl, "t")


def test_a_reduction_whose_range_would_change_is_refused():
    knl = kernel([TWO_LINES, "{ [j] : 0 <= j <= i }"], "<> t[i] = sum(j, a[j])\nout[k] = t[k]")
    with refused(plm.TransformError, "t", "i"):
        plm.assignment_to_subst(knl, "t")
