"""A kernel that cannot be read or has no meaning is refused, with the cause and its place."""

import numpy as np
import pytest

import polyloom as plm

BOX = "{ [i, j] : 0 <= i, j < n }"


def refusal(error, *arguments, **options):
    with pytest.raises(error) as raised:
        plm.make_kernel(*arguments, **options)
    return str(raised.value)


def test_a_syntax_error_quotes_its_line():
    assert refusal(plm.ParseError, BOX, "x = 1\r\n\tout[i] = a[i] + * 2\r\n", name="k") == (
        "kernel 'k': line 2, column 18: expected an expression, but found '*'\n"
        "     out[i] = a[i] + * 2\n"
        "                     ^"
    )


def test_a_long_line_is_quoted_around_the_error():
    message = refusal(plm.ParseError, [], "x = " + "y + " * 500 + "\u00e9" + " + y" * 500)
    _, quote, caret = message.splitlines()
    assert "column 2005" in message
    assert len(quote) < 140
    assert quote[caret.index("^")] == "\u00e9"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x = (1 + 2\ny = 3", "line 1, column 5: this '(' is not closed"),
        ("x = a[i)", "column 8: expected ']', but found ')'"),
        ("x = 1 2", "column 7: expected the end of the line"),
        ("x = 1.2.3", "not a valid number"),
        ("x = \u03b1", "found '\u03b1'; only comments may go beyond ASCII"),
        ("x = 1\x1b", "the control character 0x1B"),
        ("x = 0x", "not a valid number"),
        ("x = 2i", "not a valid number"),
        ("x = 18446744073709551616", "does not fit in 64 bits"),
        ("x = 1 if y", "expected 'else', but found the end of the text"),
        ("x = 1 + not y", "found 'not'"),
        ("x = if(1, 2)", "takes 3 arguments"),
        ("x + 1 = 2", "expected '=', but found '+'"),
        ("x(i) = 2", "':='"),
        ("<half> t = 1", "expected a type such as float64, but found 'half'"),
        ("x = 1 {volatile}", "unknown option 'volatile'"),
        ("x = 1 {id=}", "expected an id"),
        ("... barrier", "expected 'nop', 'gbarrier' or 'lbarrier'"),
        ("x = 1\nfor i\nx = 2", "line 2, column 1: this block has no 'end'"),
        ("x = 1\n end", "line 2, column 2: 'end' has no block"),
        ("for i\nelse\nend", "'else' needs an 'if'"),
        ("if x\nelse\nelif y\nend", "'elif' cannot follow 'else'"),
        ("with {id=a}\nend", "cannot have an id"),
    ],
)
def test_bad_syntax(text, expected):
    assert expected in refusal(plm.ParseError, BOX, text)


@pytest.mark.parametrize(
    ("domain", "error", "expected"),
    [
        ("0 <= i < n", plm.ParseError, "column 1: expected a domain"),
        ("{ [i] : 0 <= i < n", plm.ParseError, "this '{' is not closed"),
        ("{ [i] : 0 <= i and }", plm.ParseError, "column 20: expected a constraint"),
        ("{ [i] :\n 0 <= i and\n i < < n }", plm.ParseError, "line 3"),
        ("{ [i] -> [j] : i = j }", plm.ParseError, "found a map"),
        ("{ [i, 3] : 0 <= i < n }", plm.ParseError, "dimension 2 of the domain has no name"),
        ("{ [i] : 0 <= i < n*m }", plm.BoundsError, "the domain of 'i' is not affine"),
        ("{ [i] : 0 <= i < 3 } { [i] : 0 <= i < 4 }", plm.NamingError, "'i' is taken"),
        ("{ [i] : 0 <= i < x }", plm.NamingError, "'x' bounds a domain"),
    ],
)
def test_bad_domains(domain, error, expected):
    assert expected in refusal(error, domain, "x[i] = 1")


@pytest.mark.parametrize(
    ("text", "error", "expected"),
    [
        ("x = 1\ny = sine(x)", plm.NamingError, "(line 2, column 1): 'sine' is not a function"),
        ("x = sum(k, 1)", plm.NamingError, "'sum' takes an iname"),
        ("x = sum([i, k], 1)", plm.NamingError, "'k' is reduced over, but it is in no domain"),
        ("x = sum([i, i], 1)", plm.NamingError, "lists 'i' twice"),
        ("x = sqrt(1, 2)", plm.DtypeError, "'sqrt' takes 1 argument, but is given 2"),
        ("f(u) := u\nx = f", plm.DtypeError, "'f' takes 1 argument, but is given 0"),
        ("f(u) := u\nx = f[1]", plm.NamingError, "go in parentheses"),
        ("f(u) := g(u)\ng(u) := f(u)", plm.NamingError, "'f' invokes itself"),
        ("f(u, u) := u", plm.NamingError, "two parameters named 'u'"),
        ("f(u) := u[0]", plm.NamingError, "cannot be subscripted"),
        ("f(i) := sum([i], 1)", plm.NamingError, "cannot be reduced over"),
        ("f := min(i, 2)\nx[i] = f\ny = f", plm.NamingError, "rule 'f': min(i, ...)"),
        ("f := 1\nf = 2", plm.NamingError, "'f' is a substitution rule, so it cannot be written"),
        ("i = 1", plm.NamingError, "'i' is an iname, so it cannot be written"),
        ("x = i[0]", plm.NamingError, "cannot be subscripted"),
        ("<> t = 1\n<> t = 2", plm.NamingError, "line 2, column 1: the name 't' is taken"),
        ("for k\nend", plm.NamingError, "'k' is looped over, but it is in no domain"),
        ("for i, i\nend", plm.NamingError, "already open"),
        ("x[i] = j {inames=i}", plm.NamingError, "inames= leaves it out"),
        ("x = 1 {id=a}\ny = 1 {id=a}", plm.NamingError, "has the id 'a' too"),
        ("x = 1 {dep=b*}", plm.NamingError, "dep=b* names no statement"),
        ("x = a[i] + a[i, j]", plm.ShapeError, "'a' has rank 1 elsewhere, but has 2 subscripts"),
        ("<> t = 1\nx = t[0]", plm.ShapeError, "'t' is a scalar"),
        ("x = 1 {id=a, dep=a}", plm.DependenceError, "waits for itself"),
        ("x = y {id=a}\ny = x {id=b}", plm.DependenceError, "cycle"),
        ("x = 1 {id=a, dep=b}\ny = x {id=b, dep=a}", plm.DependenceError, "cycle"),
        (
            "for i\nx[i] = 1\nend\nif a[i] > 0\nfor i\na[i] = 0\nend\nend",
            plm.DependenceError,
            "the condition of this branch depends on 'i'",
        ),
        ("for i\n<> n = 3\nend", plm.DependenceError, "'n' bounds the loop over 'i'"),
        (
            "<> t = a[i] {id=w}\ns = 1 {id=s, dep=w}\nx[i] = t {id=r, dep=s}",
            plm.DependenceError,
            "'w' and 'r' cannot stay in one loop over 'i', but they share 't'",
        ),
    ],
)
def test_bad_statements(text, error, expected):
    assert expected in refusal(error, BOX, text)


@pytest.mark.parametrize(
    ("data", "error", "expected"),
    [
        ([plm.GlobalArg("x")], plm.NamingError, "'a' is not declared"),
        ([plm.ValueArg("x"), ...], plm.NamingError, "'x' is a scalar argument"),
        ([plm.GlobalArg("x", read_only=True), ...], plm.NamingError, "'x' is read-only"),
        ([plm.GlobalArg("x,x"), ...], plm.NamingError, "'x' is taken"),
        ([plm.GlobalArg("i"), ...], plm.NamingError, "'i' is taken by an iname"),
        ([plm.GlobalArg("n"), ...], plm.NamingError, "the domain of 'i, j' uses 'n'"),
        ([plm.GlobalArg("a", shape=(3, 3)), ...], plm.ShapeError, "'a' has rank 2"),
        ([plm.GlobalArg("a", shape=-1), ...], plm.ShapeError, "negative extent"),
        ([plm.GlobalArg("a", shape="j"), ...], plm.ShapeError, "'j' is in the layout of 'a'"),
        ([plm.ValueArg("n", np.float64), ...], plm.DtypeError, "'n' is in a domain"),
        ([plm.ValueArg("k", np.float32), ...], plm.DtypeError, "'k' is in a subscript"),
        (
            [plm.TemporaryVariable("a", shape=2, initializer=np.ones(3)), ...],
            plm.ShapeError,
            "both the extents 2 and 3",
        ),
    ],
)
def test_bad_declarations(data, error, expected):
    assert expected in refusal(error, BOX, "x[i] = a[i + k]", data)


def test_bad_assumptions_and_priorities():
    assert "'m' is in an assumption" in refusal(plm.NamingError, BOX, "", assumptions="m > 0")
    assert "column" in refusal(plm.ParseError, BOX, "", assumptions="n >")
    assert "'k' is in the loop priority" in refusal(plm.NamingError, BOX, "", loop_priority="i,k")


LIMITS = {
    "parentheses": "x = " + "(" * 5000 + "1" + ")" * 5000,
    "signs": "x = " + "-" * 5000 + "y",
    "powers": "x = " + "y**" * 5000 + "y",
    "quotients": "x = " + "y/" * 5000 + "y",
    "conditionals": "x = " + "1 if y else " * 5000 + "0",
    "rank": "x = a[" + "0," * 33 + "]",
    "blocks": "if y\n" * 201,
    "branches": "if y\n" + "elif y\n" * 1000 + "end",
    "chain of rules": "".join(f"f{k} := f{k + 1} + 1\n" for k in range(5000)),
    "doubling rules": "".join(f"f{k} := f{k + 1}*f{k + 1}\n" for k in range(60))
    + "f60 := a[0]\nx = f0",
}


@pytest.mark.parametrize("name", LIMITS)
def test_input_past_a_limit(name):
    assert "limit" in refusal(plm.LimitError, [], LIMITS[name])


def test_too_many_loops():
    inames = ", ".join(f"i{k}" for k in range(65))
    domain = f"{{ [{inames}] : 0 <= {inames} < 2 }}"
    for text in [f"for {inames}\nend", "x = " + inames.replace(",", " +")]:
        assert "limit of 64" in refusal(plm.LimitError, domain, text)
