"""A 2.5D finite difference: each tile sweeps along i, with a plane and a ring buffer.

The plane holds the neighbours along j and k. The ring holds those along i, and takes in one new
value for each point at each step.
"""

import numpy as np

import polyloom as plm

TILE = 16
DOMAIN = "{ [i, j, k, d] : 2 <= i, j, k < n - 2 and -2 <= d <= 2 }"
STATEMENTS = """
    across(x, y, z) := u[x, y, z]
    along(p, q, r) := u[p, q, r]
    out[i - 2, j - 2, k - 2] = sum(d, c[d + 2] * (
        along(i + d, j, k) + across(i, j + d, k) + across(i, j, k + d)))
"""


def laplacian() -> plm.Kernel:
    kernel = plm.make_kernel(DOMAIN, STATEMENTS, name="laplacian")
    kernel = plm.add_and_infer_dtypes(kernel, {"u,c": np.float64})
    for iname in "jk":
        kernel = plm.split_iname(
            kernel, iname, TILE, outer_iname=f"{iname}o", inner_iname=f"{iname}i"
        )
    kernel = plm.prioritize_loops(kernel, "jo,ko,i,ji,ki")
    kernel = plm.compute(
        kernel,
        "across",
        f"{{ [x, y, z] -> [jo, ko, i, s, t] : x = i and y = {TILE}*jo + s and z = {TILE}*ko + t }}",
        storage_indices=["s", "t"],
        temporary_name="plane",
    )
    return plm.compute(
        kernel,
        "along",
        f"{{ [x, y, z] -> [jo, ko, i, ji, ki, r] : "
        f"x = i + r and y = {TILE}*jo + ji and z = {TILE}*ko + ki }}",
        storage_indices=["r"],
        inames_to_advance=["i"],
        temporary_name="ring",
    )


def main() -> None:
    kernel = laplacian()
    print(plm.generate_code(kernel).source)
    u = np.random.default_rng(0).random((39, 39, 39))
    weights = np.array([-1, 16, -30, 16, -1]) / 12
    expected = sum(
        weight * np.roll(u, 2 - position, axis)[2:-2, 2:-2, 2:-2]
        for position, weight in enumerate(weights)
        for axis in range(3)
    )
    np.testing.assert_allclose(plm.compile(kernel)(u=u, c=weights)["out"], expected, atol=1e-12)
    print("The Laplacian agrees with NumPy's.")


if __name__ == "__main__":
    main()
