"""What fast_math may and may not change."""

import numpy as np
import pytest

import polyloom as plm


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("isnan(a[i])", [False, True, False]),
        ("isinf(a[i])", [False, False, True]),
        ("a[i] != a[i]", [False, True, False]),
        ("min(a[i], 2)", [1, np.nan, 2]),
        ("max(j, -a[2])", [-np.inf] * 3),
    ],
)
def test_fast_math_still_sees_what_the_kernel_looks_for(value, expected):
    kernel = plm.make_kernel("{ [i, j] : 0 <= i, j < 3 }", f"out[i] = {value}")
    program = plm.compile(plm.add_dtypes(kernel, {"a": np.float64}), fast_math=True)
    np.testing.assert_array_equal(program(a=np.array([1, np.nan, np.inf]))["out"], expected)


def test_fast_math_can_use_vector_functions():
    kernel = plm.make_kernel("{ [i] : 0 <= i < n }", "out[i] = sin(a[i]) + exp(float32(a[i]))")
    program = plm.compile(plm.add_dtypes(kernel, {"a": np.float64}), fast_math=True)
    a = np.linspace(0, 1, 101)
    np.testing.assert_allclose(program(a=a)["out"], np.sin(a) + np.exp(a), rtol=1e-6)
