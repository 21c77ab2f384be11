"""Kernels from expressions."""

import operator

import numpy as np
import pytest

import polyloom as plm

ARITHMETIC = ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow"]
BITWISE = ["and_", "or_", "xor", "lshift", "rshift"]
COMPARISONS = ["lt", "le", "gt", "ge", "eq", "ne"]


def line_builder(**dtypes):
    builder = plm.Builder("example")
    builder.declare(*(plm.GlobalArg(*item) for item in dtypes.items()), ...)
    return builder, builder.add_range("i", 0, builder.name("n"))


def run(builder, **arguments):
    return plm.compile(builder.finish())(**arguments)


def test_operators_mean_what_they_do_in_numpy():
    formulas = [operator.neg, operator.pos, operator.invert, abs]
    for function in (getattr(operator, name) for name in ARITHMETIC + BITWISE + COMPARISONS):
        formulas += [lambda x, f=function: f(x, 3), lambda x, f=function: f(3, x)]
    builder, i = line_builder(x=np.int64)
    for number, formula in enumerate(formulas):
        builder.assign(builder.array(f"out{number}")[i], formula(builder.array("x")[i]))
    x = np.arange(1, 6)
    outputs = run(builder, x=x)
    for number, formula in enumerate(formulas):
        assert outputs[f"out{number}"].tolist() == formula(x).tolist(), number


def test_python_numbers_are_weak_and_numpy_scalars_are_not():
    builder, i = line_builder(x=np.float32)
    x = builder.array("x")
    builder.assign("weak[i]", 0.1 * x[i])
    builder.assign("strong[i]", np.float64(0.1) * x[i])
    builder.assign("turned[i]", x[i] * 1j)
    builder.assign("cut[i]", builder.cast(np.int16, x[i]))
    values = np.array([1.5, 3.25], np.float32)
    outputs = run(builder, x=values)
    expected = {
        "weak": 0.1 * values,
        "strong": np.float64(0.1) * values,
        "turned": values * 1j,
        "cut": values.astype(np.int16),
    }
    for name, value in expected.items():
        np.testing.assert_array_equal(outputs[name], value, strict=True)


def test_expressions_and_text_give_the_same_kernel():
    builder, i = line_builder(A=float, x=float)
    j = builder.add_range("j", 0, "m")
    product = builder.array("A")[i, j] * builder.array("x")[j]
    builder.assign(builder.array("y")[i], builder.reduce("sum", "j", product))
    other, _ = line_builder(A=float, x=float)
    other.add_range("j", 0, "m")
    other.add_text("y[i] = sum(j, A[i, j] * x[j])")
    assert builder.finish() == other.finish()


def test_blocks_rules_and_conditions():
    builder, i = line_builder(x=float, out=float)
    x, out, k = builder.array("x"), builder.array("out"), builder.name("k")
    builder.add_rule("root", ["k"], builder.call("sqrt", x[k]))
    with builder.for_("i"), builder.if_(builder.all(x[i] > 0, builder.not_(x[i] > 5))):
        builder.assign(out[i], builder.call("root", i))
        builder.elif_(builder.any(x[i] == 0, x[i] == 9))
        builder.assign(out[i], builder.select(x[i] > 1, 100, 200))
        builder.else_()
        builder.assign(out[i], -1)
    assert run(builder, x=np.array([4.0, 0, 9, 7, -3]))["out"].tolist() == [2, 200, 100, -1, -1]


def test_long_and_short_chains():
    builder, i = line_builder(x=np.int64)
    x = builder.array("x")[i]
    builder.assign("long[i]", builder.add(x * k for k in range(1500)))
    builder.assign("short[i]", builder.add([]) + builder.multiply([x]) * builder.multiply([]))
    outputs = run(builder, x=np.array([2]))
    assert (outputs["long"][0], outputs["short"][0]) == (2 * sum(range(1500)), 2)


def test_an_expression_outlives_the_name_of_its_builder():
    expression = plm.Builder().name("x")
    assert isinstance(expression + 1, plm.Expr)


def test_misuse_of_expressions_is_refused():
    builder, i = line_builder()
    with pytest.raises(plm.UsageError, match="another Builder"):
        i + plm.Builder().name("x")
    with pytest.raises(plm.UsageError, match="truth value"):
        bool(0 < i < 3)
    with pytest.raises(plm.UsageError, match="64 bits"):
        i + 2**64
    with pytest.raises(plm.UsageError, match="slice"):
        builder.array("a")[:]
    with pytest.raises(plm.UsageError, match="'sum' or 'product'"):
        builder.reduce("mean", "i", i)


def test_the_first_failure_sticks():
    builder, i = line_builder()
    with pytest.raises(plm.ParseError) as first:
        builder.expr("1 +")
    for step in (lambda: i + 1, builder.finish):
        with pytest.raises(plm.ParseError) as later:
            step()
        assert str(later.value) == str(first.value)


def test_a_finished_builder_takes_nothing_more():
    builder, i = line_builder()
    builder.assign("out[i]", i)
    kernel = builder.finish()
    for step in (lambda: i + 1, builder.finish):
        with pytest.raises(plm.UsageError):
            step()
    assert plm.compile(kernel)(n=2)["out"].tolist() == [0, 1]


def test_a_literal_above_int64():
    builder, i = line_builder(out=np.uint64)
    builder.assign(builder.array("out")[i], np.uint64(2**64 - 1))
    assert plm.compile(builder.finish())(n=1)["out"].tolist() == [2**64 - 1]
