"""Sum factorisation: a tensor-product basis at quadrature points, one direction at a time.

As written, the nested rules cost O(p^6) for each cell. Storing the two inner ones makes it O(p^4).
"""

import numpy as np

import polyloom as plm

NODES, POINTS = 4, 5


def interpolation() -> plm.Kernel:
    kernel = plm.make_kernel(
        [
            "{ [cell] : 0 <= cell < cells }",
            f"{{ [q0, q1, q2] : 0 <= q0, q1, q2 < {POINTS} }}",
            f"{{ [i0, i1, i2] : 0 <= i0, i1, i2 < {NODES} }}",
        ],
        """
        once(e, a, b, z) := sum(i2, basis[z, i2] * dofs[e, a, b, i2])
        twice(e, a, y, z) := sum(i1, basis[y, i1] * once(e, a, i1, z))
        values[cell, q0, q1, q2] = sum(i0, basis[q0, i0] * twice(cell, i0, q1, q2))
        """,
        name="interpolate",
    )
    kernel = plm.add_and_infer_dtypes(kernel, {"basis,dofs": np.float64})
    kernel = plm.compute(
        kernel,
        "twice",
        "{ [e, a, y, z] -> [cell, t0, t1, t2] : e = cell and t0 = a and t1 = y and t2 = z }",
        storage_indices=["t0", "t1", "t2"],
        temporary_name="second",
    )
    return plm.compute(
        kernel,
        "once",
        "{ [e, a, b, z] -> [cell, s0, s1, s2] : e = cell and s0 = a and s1 = b and s2 = z }",
        storage_indices=["s0", "s1", "s2"],
        temporary_name="first",
    )


def main() -> None:
    kernel = interpolation()
    print(plm.generate_code(kernel).source)
    random = np.random.default_rng(0)
    basis, dofs = random.random((POINTS, NODES)), random.random((10, NODES, NODES, NODES))
    expected = np.einsum("xa,yb,zc,eabc->exyz", basis, basis, basis, dofs)
    np.testing.assert_allclose(plm.compile(kernel)(basis=basis, dofs=dofs)["values"], expected)
    print("The values agree with NumPy's.")


if __name__ == "__main__":
    main()
