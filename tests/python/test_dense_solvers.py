"""inverse and solve."""

import numpy as np
import pytest

import polyloom as plm


def random_array(shape, dtype):
    real, imaginary = np.random.default_rng(shape).standard_normal((2, *shape))
    values = real + 1j * imaginary
    return (values if np.dtype(dtype).kind == "c" else values.real).astype(dtype)


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.complex64, np.complex128])
def test_inverse_and_solve(dtype):
    kernel = plm.make_kernel(
        "{ [e, i, j, k] : 0 <= e < 3 and 0 <= i, j < n and 0 <= k < 2 }",
        """
        [i, j]: Z[e, i, j] = inverse([i, j]: A[e, i, j])
        [i, k]: X[e, i, k] = solve([i, j]: A[e, i, j], [i, k]: B[e, i, k])
        [i]: b[e, i] = solve([i, j]: A[e, i, j], [i]: b[e, i])
        """,
    )
    solver = plm.compile(plm.add_dtypes(plm.tag_inames(kernel, "e:g.0"), {"A, B, b": dtype}))
    for order in [1, 2, 7]:
        A, B, b = (random_array((3, order, *rest), dtype) for rest in [(order,), (2,), ()])
        A[:, 0, 0] *= order == 1  # so that rows must be exchanged
        out = solver(A=A, B=B, b=b.copy())
        tolerance = 2000 * np.finfo(dtype).eps
        np.testing.assert_allclose(A @ out["Z"] - np.eye(order), 0, atol=tolerance)
        np.testing.assert_allclose(A @ out["X"], B, atol=tolerance)
        np.testing.assert_allclose(A @ out["b"][..., None], b[..., None], atol=tolerance)


def test_whole_matrices_are_solved_in_place_if_in_c_order():
    A = random_array((4, 4), np.float64)
    kernel = plm.make_kernel([], "A = inverse(A)", [plm.ArrayArg("A", np.float64, (4, 4))])
    np.testing.assert_allclose(plm.compile(kernel, tiered=True)(A=A.copy())["A"], np.linalg.inv(A))
    data = [plm.ArrayArg("A", np.float64, (4, 4), order="F"), plm.ArrayArg("b", np.float64, 4)]
    with pytest.raises(plm.ShapeError, match="not contiguous"):
        plm.generate_code(plm.make_kernel([], "b = solve(A, b)", data))


@pytest.mark.parametrize(
    ("shape", "dtype", "error"),
    [((3, 4), float, plm.ShapeError), ((4,), float, plm.ShapeError), ((3, 3), int, plm.DtypeError)],
)
def test_wrong_matrices_are_refused(shape, dtype, error):
    with pytest.raises(error, match="'inverse' needs"):
        plm.generate_code(plm.make_kernel([], "A = inverse(A)", [plm.ArrayArg("A", dtype, shape)]))
