"""Types and operators, held against NumPy."""

import itertools

import numpy as np
import plain_c
import pytest
from arithmetic import (
    COUNT,
    DTYPES,
    INTEGERS,
    REALS,
    assert_same,
    for_pairs,
    kernel_of,
    numpy_value,
    operands,
)

import polyloom as plm


def check(texts, dtypes=DTYPES, compiler="gcc", inputs=None):
    inputs = inputs or operands(dtypes)
    expected = {text: numpy_value(text, inputs) for text in texts}
    for text in [text for text in texts if expected[text] is None]:
        with pytest.raises(plm.DtypeError):
            plm.generate_code(kernel_of([text], inputs))
    valid = [text for text in texts if expected[text] is not None]
    kernel = kernel_of(valid, inputs)
    outputs = {
        argument.name: np.zeros(COUNT**2, argument.dtype)
        for argument in kernel.args
        if argument.name not in inputs
    }
    plain_c.run(kernel, inputs | outputs, compiler)
    for index, text in enumerate(valid):
        assert_same(outputs[f"out{index}"], expected[text], text)


@pytest.mark.parametrize(
    "operator", ["+", "-", "*", "/", "//", "%", "==", "&", "|", "^", "<<", ">>"]
)
def test_operator_on_every_pair_of_types(operator):
    check(for_pairs("{} " + operator + " {}", DTYPES))


@pytest.mark.parametrize(
    "pattern", ["{} < {}", "{} >= {}", "min({}, {})", "max({}, {})", "hypot({}, {})"]
)
def test_operation_on_every_pair_of_real_types(pattern):
    check(for_pairs(pattern, REALS))


@pytest.mark.parametrize("compiler", ["clang", "tcc"])
def test_other_compilers_agree(compiler):
    dtypes = ["bool", "int8", "uint16", "int32", "uint32", "int64", "uint64", "float32"]
    patterns = ["{} * {}", "{} // {}", "{} % {}", "{} <= {}", "{} >> {}", "{} & {}", "min({}, {})"]
    check([text for pattern in patterns for text in for_pairs(pattern, dtypes)], dtypes, compiler)


def test_tcc_converts_a_negative_int8_to_uint16():
    check(["uint16(x_int8) + y_int64"], ["int8", "int64"], "tcc")


def test_unary_operations():
    names = ["abs", "conj", "real", "imag", "sqrt", "bool", "complex64", "-", "~", "- -"]
    check([f"{name}(x_{dtype})" for name in names for dtype in DTYPES])
    names = ["isnan", "isinf", "isfinite", "signbit", "floor", "float32"]
    check([f"{name}(x_{dtype})" for name in names for dtype in REALS])
    check([f"{to}(x_{dtype})" for to in INTEGERS for dtype in INTEGERS])


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_literals_are_weak(compiler):
    patterns = ["{} + 3", "3 - {}", "{} * -2", "{} + 300", "{} * 0.1", "1 / 3 * {}", "{} + 2j"]
    patterns += ["{} // 3", "{} % 3", "{} / 300", "0.1 + 0.2 + {}", "{} + True", "{} == 0.1"]
    check([text.format(f"x_{dtype}") for text in patterns for dtype in DTYPES], compiler=compiler)
    patterns = ["{} < 300", "{} > -1", "-200 <= {}", "{} >= 0", "{} <= 1", "{} != 5000000000"]
    patterns += ["{} >> 1", "1 << {}", "{} & 5", "{0} == {0}", "max({}, 2)"]
    check([text.format(f"x_{dtype}") for text in patterns for dtype in REALS], compiler=compiler)


def test_each_step_of_a_chain_has_its_own_type():
    dtypes = ["bool", "int8", "uint8", "int32", "uint32", "float32"]
    triples = list(itertools.product(dtypes, repeat=3))
    check([f"x_{a} {sign} y_{b} {sign} y_{c}" for sign in "+*" for a, b, c in triples], dtypes)


def test_powers():
    inputs = operands(DTYPES) | {"e_small": np.tile(np.arange(COUNT, dtype=np.uint8), COUNT)}
    numbers = DTYPES[1:]
    texts = [f"x_{dtype} ** {exponent}" for dtype in numbers for exponent in (0, 2, 3, 2.0, 1.5)]
    check(texts + [f"x_{dtype} ** e_small" for dtype in REALS], inputs=inputs)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x_complex64 < y_float32", "'<' is not defined for complex64"),
        ("min(x_complex64, 1)", "'min' is not defined for complex64"),
        ("floor(x_complex128)", "'floor' is not defined for complex128"),
        ("float64(x_complex128)", "drops an imaginary part"),
        ("x_int32 ** -1", "negative power"),
        ("x_uint8 + -1", "the literal -1 does not fit uint8"),
        ("ldexp(x_float64, y_float64)", "exponent of 'ldexp' must be an integer"),
        ("x_bool - y_bool", r"'-' is not defined for bool values, in 'x_bool\[i\] - y_bool\[i\]'"),
    ],
)
def test_refusals_name_the_expression(text, message):
    with pytest.raises(plm.DtypeError, match=message):
        plm.generate_code(kernel_of([text], operands(DTYPES)))


@pytest.mark.parametrize(
    ("text", "dtypes", "message"),
    [
        ("out[i] = a[i]", {"a": np.complex64, "out": np.float64}, "cannot be stored in 'out'"),
        ("out[i] = a[b[i]]", {"a,b": np.float64}, r"subscript 'b\[i\]' of 'a' must be an integer"),
        ("out[i] = 300", {"out": np.int8}, "300 does not fit int8"),
        ("out[i] = a[i] + b[i]", {"a": np.float64}, "no type is known for 'b'"),
        ("a[i] = 2 * a[i]", {}, "no type is known for 'a'"),
        ("out[i] = 1", {"n": np.float32}, "'n' .* integer"),
    ],
)
def test_refusals_of_statements(text, dtypes, message):
    with pytest.raises(plm.DtypeError, match=message):
        plm.generate_code(plm.add_dtypes(plm.make_kernel("{ [i] : 0 <= i < n }", text), dtypes))


@pytest.mark.parametrize(
    ("text", "given", "expected"),
    [
        ("out[i] = 1", {}, "int64"),
        ("out[i] = 1 / 2", {}, "float64"),
        ("out[i] = out[i] + a[i]", {"a": "float32"}, "float32"),
        ("<> t = 0\nt = t + a[i]\nout[i] = t", {"a": "float32"}, "float32"),
        ("<> t = 0.5\nout[i] = t * a[i]", {"a": "float32"}, "float64"),
        ("f(x) := 2 * x\nout[i] = f(a[i])", {"a": "int16"}, "int16"),
        ("out[i] = sum(j, a[j])", {"a": "uint8"}, "uint64"),
        ("out[i] = sum(j, a[j] > 0)", {"a": "float32"}, "int64"),
        ("out[i] = max(j, a[j])", {"a": "int8"}, "int8"),
        ("out[i] = n * a[i]", {"a": "int32", "n": "uint8"}, "int64"),
        ("out[i] = n * a[i]", {"a": "int32", "n": "int32"}, "int32"),
        ("out[i] = i * a[i]", {"a": "float32"}, "float64"),
        ("out[i] = a[i] + b[i]", {"a": "float32"}, None),
    ],
)
def test_inference(text, given, expected):
    kernel = plm.make_kernel("{ [i, j] : 0 <= i, j < n }", text, seq_dependencies=True)
    arguments = {
        argument.name: argument for argument in plm.add_and_infer_dtypes(kernel, given).args
    }
    assert arguments["out"].dtype == expected


def test_a_type_travels_backwards_through_a_loop():
    length = 300
    lines = ["out[i] = t0", *[f"t{k} = t{k + 1}" for k in range(length)], f"t{length} = a[i]"]
    data = [plm.TemporaryVariable(f"t{k}", shape=()) for k in range(length + 1)]
    text = ["for i", *lines, "end"]
    kernel = plm.make_kernel("{ [i] : 0 <= i < n }", text, [*data, ...], seq_dependencies=True)
    kernel = plm.add_and_infer_dtypes(kernel, {"a": np.uint16})
    assert {argument.name: argument.dtype for argument in kernel.args}["out"] == np.uint16


@pytest.mark.parametrize(("wide", "narrow"), [("float64", "float32"), ("complex128", "complex64")])
def test_rounding_to_single_precision_is_not_optimised_away(wide, narrow):
    kernel = plm.make_kernel("{ [i] : 0 <= i < 2 }", f"out[i] = {wide}({narrow}(a[i]))")
    a = np.array([0.1, 0.7], wide)
    program = plm.compile(plm.add_dtypes(kernel, {"a": wide}))
    np.testing.assert_array_equal(program(a=a)["out"], a.astype(narrow))
