"""Types, operators and names mean on a device what they mean in NumPy."""

import numpy as np
import pytest
from answers import kernel, refused
from arithmetic import COUNT, DTYPES, assert_same, for_pairs, kernel_of, numpy_value, operands
from devices import TARGET, check_everywhere, compile_for_devices, source_of

import polyloom as plm

MIXED = ["bool", "int8", "uint16", "int32", "uint32", "int64", "uint64", "float32"]
COMPLEX = ["complex64", "complex128"]
CIRCULAR = [f"{a}{name}{h}" for name in ("sin", "cos", "tan") for a in ("", "a") for h in ("", "h")]
ANALYTIC = ["sqrt", "exp", "log", *CIRCULAR]


def results(texts, inputs):
    knl = plm.tag_inames(kernel_of(texts, inputs), "i:g.0")
    used = {argument.name for argument in knl.args}
    outputs = compile_for_devices(knl)(**{name: inputs[name] for name in inputs.keys() & used})
    return [outputs[f"out{index}"] for index in range(len(texts))]


def check(texts, dtypes, batch=40):
    inputs = operands(dtypes)
    texts = [text for text in texts if numpy_value(text, inputs) is not None]
    for start in range(0, len(texts), batch):
        some = texts[start : start + batch]
        for text, actual in zip(some, results(some, inputs), strict=True):
            assert_same(actual, numpy_value(text, inputs), text)


def test_operators_on_each_type():
    patterns = ["{} + {}", "{} * {}", "{} // {}", "{} % {}", "{} >> {}", "{} << {}", "min({}, {})"]
    check([text.format(f"x_{t}", f"y_{t}") for text in patterns for t in MIXED], MIXED, batch=60)


def test_operands_of_unlike_types():
    dtypes = ["int8", "uint64", "int32", "float32"]
    check(
        [text for sign in ["-", "<", "/"] for text in for_pairs(f"{{}} {sign} {{}}", dtypes)],
        dtypes,
        48,
    )


def test_signed_integers_wrap_even_where_a_compiler_would_gain():
    texts = ["int64(x_int32 * y_int32 + 1)", "x_int32 + x_int32 > x_int32", "-x_int64 < 0"]
    texts += ["x_int64 * 2 // 2", "int64(-x_int32)", "int32(x_uint16 * y_uint16 * x_uint16)"]
    check(texts, ["int32", "int64", "uint16"])


def test_special_values():
    names = ["isnan", "isinf", "isfinite", "signbit", "abs", "bool", "floor"]
    check([f"{name}(x_{t})" for name in names for t in ["float32", "float64"]], DTYPES)


def test_complex_arithmetic():
    dtypes = ["float32", "int32", *COMPLEX]
    texts = [
        text for sign in ["+", "*", "/", "!="] for text in for_pairs(f"{{}} {sign} {{}}", COMPLEX)
    ]
    for z in ["x_complex64", "x_complex128"]:
        texts += [f"{name}({z})" for name in ["abs", "conj", "real", "imag", "bool", "-"]]
        texts += [f"y_int32 - y_float32 - {z} + 2j", f"(1 - 2j) * {z}", f"{z} ** 2", f"{z} ** 5"]
    check([*texts, "complex64(x_complex128)", "complex128(x_int32)"], dtypes)


@pytest.mark.parametrize("dtype", COMPLEX)
def test_complex_functions(dtype):
    inputs = operands([dtype])
    x, y = inputs[f"x_{dtype}"], inputs[f"y_{dtype}"]
    x[:4] = [2, complex(-2, -0.0), 3j, 1e-9 + 1e-9j]  # on the cuts, and near zero
    texts = [f"{name}(x_{dtype})" for name in ANALYTIC] + [f"x_{dtype} ** y_{dtype}"]
    expected = [getattr(np, name.replace("a", "arc", name[0] == "a"))(x) for name in ANALYTIC]
    for text, actual, wanted in zip(texts, results(texts, inputs), [*expected, x**y], strict=True):
        assert actual.shape == (COUNT**2,)
        np.testing.assert_allclose(actual, wanted, rtol=100 * np.finfo(dtype).eps, err_msg=text)


def test_products_are_not_contracted():
    knl = kernel("{ [i] : 0 <= i < 1 }", "out[i] = a[i] * a[i] - b[i]", floats="a,b")
    a = np.array([1 + 2.0**-30])
    check_everywhere(knl, {"out": [0]}, a=a, b=a * a)
    assert "FP_CONTRACT OFF" not in plm.generate_code(knl, "opencl", fast_math=True).source


def test_single_precision_needs_no_double():
    knl = kernel("{ [i] : 0 <= i < n }", "out[i] = 0.1 * sqrt(a[i]) * (1 + 2j)")
    knl = plm.add_dtypes(knl, {"a": np.float32})
    assert "double" not in plm.generate_code(knl, "opencl").source


def test_scalars_and_tables():
    waves = np.array([1 + 2j, np.inf, -3j], np.complex64)
    large = np.arange(9000.0).reshape(3, 3000)
    tables = [
        plm.TemporaryVariable("waves", initializer=waves),
        plm.TemporaryVariable("large", initializer=large, order="F"),
        plm.TemporaryVariable("counts", initializer=np.array([5, 6, 7])),
    ]
    knl = kernel(
        "{ [i] : 0 <= i < 3 }",
        "out[i] = waves[i] + z if flag else 0\ncounts[i] = counts[i] + 1\n"
        "total[i] = large[i, 7*i] + counts[i]",
        *tables,
    )
    knl = plm.tag_inames(plm.add_dtypes(knl, {"z": np.complex64, "flag": np.bool_}), "i:l.0")
    expected = {"out": waves + 1j, "total": [6, 3014, 6022]}
    check_everywhere(knl, expected, z=np.complex64(1j), flag=True)


@pytest.mark.parametrize("name", ["dot", "norm"])
def test_reserved_words_as_names(name):
    arrays = ["local", "global", "half", "float4", "FLT_MAX", "threadIdx", "new", "uint", "barrier"]
    knl = plm.make_kernel(
        "{ [private, this] : 0 <= private, this < constant }",
        f"<> get_local_id[private] = {' + '.join(f'{array}[private]' for array in arrays)}\n"
        "item0[private] = sum(this, sqrt(get_local_id[this]))",
        name=name,
        assumptions="constant <= 4",
    )
    knl = plm.tag_inames(plm.add_dtypes(knl, {",".join(arrays): np.float32}), "private:l.0")
    inputs = {array: np.full(3, 4 * (array == "new"), np.float32) for array in arrays}
    check_everywhere(knl, {"item0": [6, 6, 6]}, **inputs)


def test_indices_are_narrow_only_where_that_is_certain():
    knl = kernel("{ [i, j] : 0 <= i, j < n }", "out[i, j] = i * j")
    knl = plm.tag_inames(knl, "i:g.0")
    assert "out[n * i + j] = (int64_t)((uint64_t)i * j)" in source_of(knl)
    assert "out[(int)n * i + j] = (int64_t)i * (int64_t)j" in source_of(
        plm.assume(knl, "0 < n < 40000")
    )
    assert "out[n * (int64_t)i + (int64_t)j]" in source_of(plm.assume(knl, "0 < n < 50000"))


def test_a_function_of_the_users():
    knl = kernel(
        "{ [i] : 0 <= i < n }", "extern pure float64 twice(float64)\nb[i] = twice(a[i])", floats="a"
    )
    qualifier = "__device__ " if TARGET == "cuda" else ""
    knl = plm.add_preamble(knl, qualifier + "double twice(double x) { return 2 * x; }")
    program = plm.compile(plm.tag_inames(knl, "i:g.0"), TARGET)
    np.testing.assert_array_equal(program(a=np.arange(3.0))["b"], [0, 2, 4])


def test_a_function_that_opencl_lacks():
    knl = kernel("{ [i] : 0 <= i < n }", "b[i] = j0(a[i])", floats="a")
    assert "j0(" in source_of(knl, "cuda")
    with refused(plm.Error, "j0", "OpenCL"):
        source_of(knl)
