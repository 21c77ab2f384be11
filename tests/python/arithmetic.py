"""Operands of every type, and what NumPy makes of an expression over them."""

import itertools

import numpy as np

import polyloom as plm

INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
REALS = ["bool", *INTEGERS, "float32", "float64"]
DTYPES = [*REALS, "complex64", "complex128"]
COUNT = 12


def samples(dtype):
    kind = np.dtype(dtype).kind
    if kind in "iu":
        least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
        values = [0, 1, 2, 3, 7, 100, most, most - 1, most // 2 + 1]
        return np.array(values + ([-1, -7, least] if least else [8, 32, 64]), dtype)
    if kind == "c":
        parts = np.random.default_rng(1).uniform(-2, 2, (2, COUNT))
        return (parts[0] + 1j * parts[1]).astype(dtype)
    values = [0, -0.0, 1, -1, 0.1, 2, -2.5, 7, 1e10, np.inf, -np.inf, np.nan]
    return np.array(values).astype(dtype)


def operands(dtypes):
    """Every sample of the left operand meets every sample of the right."""
    left = {f"x_{dtype}": np.repeat(samples(dtype), COUNT) for dtype in dtypes}
    return left | {f"y_{dtype}": np.tile(samples(dtype), COUNT) for dtype in dtypes}


def as_floating(function):
    """There is no float16, so float32 stands in."""
    return lambda *values: function(
        *[np.asarray(value, np.result_type(value, np.float32)) for value in values]
    )


NUMPY_NAMES = {
    "min": np.minimum,
    "max": np.maximum,
    "real": np.real,
    "imag": np.imag,
    "conj": lambda value: np.conj(value).astype(value.dtype),
    **{name: getattr(np, name) for name in ("isnan", "isinf", "isfinite", "signbit")},
    **{name: as_floating(getattr(np, name)) for name in ("sqrt", "exp", "floor", "hypot", "fmod")},
    **{dtype: lambda value, to=dtype: np.asarray(value).astype(to) for dtype in DTYPES},
}


def numpy_value(text, inputs):
    """None where NumPy refuses."""
    with np.errstate(all="ignore"):
        try:
            return eval(text, NUMPY_NAMES | inputs)
        except (TypeError, OverflowError):
            return None


def kernel_of(texts, inputs):
    def subscripted(text):
        for name in inputs:
            text = text.replace(name, name + "[i]")
        return text

    lines = [f"out{index}[i] = {subscripted(text)}" for index, text in enumerate(texts)]
    data = [plm.GlobalArg(name, array.dtype, shape=array.shape) for name, array in inputs.items()]
    kernel = plm.make_kernel(f"{{ [i] : 0 <= i < {COUNT**2} }}", lines, [*data, ...])
    return plm.add_and_infer_dtypes(kernel, {})


def assert_same(actual, expected, text):
    assert actual.dtype == expected.dtype, text
    if actual.dtype.kind == "c":
        is_finite = np.isfinite(expected) & np.isfinite(actual)
        actual, expected = actual[is_finite], expected[is_finite]
    if actual.dtype.kind in "fc":
        tolerance = 8 * np.finfo(actual.dtype).eps
        np.testing.assert_allclose(actual, expected, rtol=tolerance, err_msg=text)
    else:
        np.testing.assert_array_equal(actual, expected, err_msg=text)


def for_pairs(pattern, dtypes):
    return [
        pattern.format(f"x_{left}", f"y_{right}")
        for left, right in itertools.product(dtypes, dtypes)
    ]
