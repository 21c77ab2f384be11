"""A matrix product in tiles, with a tile of each factor staged by compute."""

import numpy as np

import polyloom as plm

TILE = 16
DOMAIN = "{ [i, j, k] : 0 <= i < m and 0 <= j < n and 0 <= k < p }"
STATEMENTS = """
    left(x, y) := A[x, y]
    right(x, y) := B[x, y]
    C[i, j] = sum(k, left(i, k) * right(k, j))
"""


def tiled_product() -> plm.Kernel:
    kernel = plm.make_kernel(DOMAIN, STATEMENTS, name="tiled_product")
    kernel = plm.add_and_infer_dtypes(kernel, {"A,B": np.float64})
    for iname in "ijk":
        kernel = plm.split_iname(
            kernel, iname, TILE, outer_iname=f"{iname}o", inner_iname=f"{iname}i"
        )
    kernel = plm.prioritize_loops(kernel, "io,jo,ko,ii,ki,ji")
    kernel = plm.compute(
        kernel,
        "left",
        f"{{ [x, y] -> [io, ko, ar, ac] : x = {TILE}*io + ar and y = {TILE}*ko + ac }}",
        storage_indices=["ar", "ac"],
        temporary_name="a_tile",
    )
    return plm.compute(
        kernel,
        "right",
        f"{{ [x, y] -> [ko, jo, br, bc] : x = {TILE}*ko + br and y = {TILE}*jo + bc }}",
        storage_indices=["br", "bc"],
        temporary_name="b_tile",
    )


def main() -> None:
    kernel = tiled_product()
    print(plm.generate_code(kernel).source)
    random = np.random.default_rng(0)
    a, b = random.random((37, 50)), random.random((50, 21))
    np.testing.assert_allclose(plm.compile(kernel)(A=a, B=b)["C"], a @ b)
    print("The product agrees with NumPy's.")


if __name__ == "__main__":
    main()
