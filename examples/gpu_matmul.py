"""A matrix product for a GPU, with tiles in shared memory and in registers.

A group makes one tile of C. For each step along k, its work items together fetch a slice of each
factor into shared memory. Each then copies a column and a row of those into registers, and adds
their outer product to its own 8 x 8 results.
"""

import sys

import numpy as np

import polyloom as plm

DOMAIN = "{ [i, j, k] : 0 <= i < m and 0 <= j < n and 0 <= k < p }"
STATEMENTS = """
    a_global(x, y) := A[x, y]
    b_global(x, y) := B[x, y]
    a_shared(x, y) := a_global(x, y)
    b_shared(x, y) := b_global(x, y)
    C[i, j] = sum(k, a_shared(i, k) * b_shared(k, j))
"""
LANES = 4  # neighbouring elements, which a work item moves as one vector
RUNS = 2  # vectors of results that it has along each axis
DEPTH = 8  # of a slice


def split(kernel: plm.Kernel, iname: str, parts: dict[str, int]) -> plm.Kernel:
    """Splits off the inner parts, innermost first, and leaves the rest as INAME_rest."""
    whole = iname
    for number, (part, length) in enumerate(parts.items(), 1):
        rest = f"{iname}_rest" if number == len(parts) else f"{iname}_{number}"
        kernel = plm.split_iname(
            kernel, whole, length, outer_iname=rest, inner_iname=f"{iname}_{part}"
        )
        whole = rest
    return kernel


def stage(
    kernel: plm.Kernel, rule: str, points: str, context: str, axes: list[str], name: str, space: str
) -> plm.Kernel:
    return plm.compute(
        kernel,
        rule,
        f"{{ [x, y] -> [{context}, {', '.join(axes)}] : {points} }}",
        storage_indices=axes,
        temporary_name=name,
        temporary_address_space=space,
    )


def fetch_together(kernel: plm.Kernel, axes: list[str], name: str, items: int) -> plm.Kernel:
    """Deals a slice out to the work items, in the order in which it lies in memory."""
    kernel = plm.join_inames(kernel, axes, name)
    kernel = split(kernel, name, {"lane": LANES, "x": items, "y": items})
    return plm.tag_inames(kernel, f"{name}_rest:unr, {name}_y:l.1, {name}_x:l.0, {name}_lane:vec")


def tiled_product(dtype: type = np.float32, items: int = 16, whole: bool = False) -> plm.Kernel:
    """For groups of items x items. With `whole`, tiles must divide the sizes."""
    row = items * LANES
    tile = RUNS * row
    kernel = plm.make_kernel(DOMAIN, STATEMENTS, name="tiled_product")
    kernel = plm.add_and_infer_dtypes(kernel, {"A,B": dtype})
    kernel = plm.split_iname(kernel, "k", DEPTH, outer_iname="ko", inner_iname="ki")
    for iname in "ij":
        kernel = split(kernel, iname, {"lane": LANES, "item": items, "run": RUNS})
    kernel = plm.prioritize_loops(
        kernel, "i_rest,j_rest,ko,i_item,j_item,ki,i_run,i_lane,j_run,j_lane"
    )

    step = "i_rest, j_rest, ko"
    points = f"x = {tile}*i_rest + ai and y = {DEPTH}*ko + ak"
    kernel = stage(kernel, "a_global", points, step, ["ai", "ak"], "a_tile", "local")
    kernel = plm.tag_array_axes(kernel, "a_tile", "N0,N1")
    points = f"x = {DEPTH}*ko + bk and y = {tile}*j_rest + bj"
    kernel = stage(kernel, "b_global", points, step, ["bk", "bj"], "b_tile", "local")

    step += ", i_item, j_item, ki"
    own = f"{tile}*i_rest + {row}*ar + {LANES}*i_item + al and 0 <= al < {LANES}"
    points = f"y = {DEPTH}*ko + ki and x = {own}"
    kernel = stage(kernel, "a_shared", points, step, ["ar", "al"], "a_column", "private")
    own = f"{tile}*j_rest + {row}*br + {LANES}*j_item + bl and 0 <= bl < {LANES}"
    points = f"x = {DEPTH}*ko + ki and y = {own}"
    kernel = stage(kernel, "b_shared", points, step, ["br", "bl"], "b_row", "private")

    kernel = fetch_together(kernel, ["ai", "ak"], "a", items)
    kernel = fetch_together(kernel, ["bk", "bj"], "b", items)
    kernel = plm.tag_inames(kernel, "i_rest:g.1, j_rest:g.0, i_item:l.1, j_item:l.0")
    kernel = plm.tag_inames(
        kernel, "ki:unr, ?_run:unr, i_lane:unr, j_lane:unr, ar:unr, br:unr, al:vec, bl:vec"
    )
    if whole:
        sizes = f"m mod {tile} = 0 and n mod {tile} = 0 and p mod {DEPTH} = 0"
        kernel = plm.assume(kernel, f"{sizes} and 0 < m, n, p <= 32768")
    return kernel


def main() -> None:
    target = sys.argv[1] if len(sys.argv) > 1 else "opencl"
    kernel = tiled_product(items=4)
    print(plm.generate_code(kernel, target).source)
    random = np.random.default_rng(0)
    a, b = random.random((37, 50), np.float32), random.random((50, 71), np.float32)
    np.testing.assert_allclose(plm.compile(kernel, target)(A=a, B=b)["C"], a @ b, rtol=1e-5)
    print("The product agrees with NumPy's.")


if __name__ == "__main__":
    main()
