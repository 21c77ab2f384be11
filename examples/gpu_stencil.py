"""A 2.5D finite difference for a GPU: each group sweeps a tile along i.

A plane in shared memory holds the neighbours along j and k. Each work item keeps those along i in
a ring of registers, which takes in one new value at each step.
"""

import sys

import numpy as np

import polyloom as plm

DOMAIN = "{ [i, j, k, d] : 2 <= i, j, k < n - 2 and -2 <= d <= 2 }"
STATEMENTS = """
    across(x, y, z) := u[x, y, z]
    along(x, y, z) := u[x, y, z]
    out[i - 2, j - 2, k - 2] = sum(d, c[d + 2] * (
        along(i + d, j, k) + across(i, j + d, k) + across(i, j, k + d)))
"""


def laplacian(
    dtype: type = np.float32, rows: int = 8, columns: int = 32, whole: bool = False
) -> plm.Kernel:
    """With `whole`, tiles must divide the sizes, and need fewer guards."""
    kernel = plm.make_kernel(DOMAIN, STATEMENTS, name="laplacian", assumptions="5 <= n <= 1200")
    kernel = plm.add_and_infer_dtypes(kernel, {"u,c": dtype})
    if whole:
        kernel = plm.assume(kernel, f"(n - 4) mod {rows} = 0 and (n - 4) mod {columns} = 0")
    kernel = plm.map_domain(
        kernel,
        f"{{ [j, k] -> [jo, ko, ji, ki] : j = {rows}*jo + ji + 2 and 0 <= ji < {rows} "
        f"and k = {columns}*ko + ki + 2 and 0 <= ki < {columns} }}",
    )
    kernel = plm.prioritize_loops(kernel, "jo,ko,i,ji,ki")
    kernel = plm.compute(
        kernel,
        "across",
        f"{{ [x, y, z] -> [jo, ko, i, s, t] : "
        f"x = i and y = {rows}*jo + s and z = {columns}*ko + t }}",
        storage_indices=["s", "t"],
        temporary_name="plane",
        temporary_address_space="local",
    )
    kernel = plm.compute(
        kernel,
        "along",
        f"{{ [x, y, z] -> [jo, ko, i, ji, ki, r] : "
        f"x = i + r and y = {rows}*jo + ji + 2 and z = {columns}*ko + ki + 2 }}",
        storage_indices=["r"],
        inames_to_advance=["i"],
        temporary_name="ring",
        temporary_address_space="private",
    )
    kernel = plm.split_iname(kernel, "s", rows, outer_tag="unr", inner_tag="l.1")
    kernel = plm.split_iname(kernel, "t", columns, outer_tag="unr", inner_tag="l.0")
    return plm.tag_inames(kernel, "jo:g.1, ko:g.0, ji:l.1, ki:l.0, d:unr, r:unr")


def main() -> None:
    target = sys.argv[1] if len(sys.argv) > 1 else "opencl"
    kernel = laplacian()
    print(plm.generate_code(kernel, target).source)
    u = np.random.default_rng(0).random((39, 39, 39), np.float32)
    weights = np.array([-1, 16, -30, 16, -1], np.float32) / 12
    expected = sum(
        weight * np.roll(u, 2 - position, axis)[2:-2, 2:-2, 2:-2]
        for position, weight in enumerate(weights)
        for axis in range(3)
    )
    result = plm.compile(kernel, target)(u=u, c=weights)["out"]
    np.testing.assert_allclose(result, expected, atol=1e-5)
    print("The Laplacian agrees with NumPy's.")


if __name__ == "__main__":
    main()
