"""The two GPU examples on OpenCL, beside loopy's code for the same schedule."""

from ._measure import best_in_turns, conclude

# isort: split
import loopy
import numpy as np
import pyopencl
import pyopencl.array

import polyloom
from examples import gpu_matmul, gpu_stencil

from . import staging  # noqa: F401  (it mends loopy's use of islpy)

PRODUCT_SIZE, STENCIL_SIZE = 512, 196
ITEMS, ROWS, COLUMNS = 16, 8, 32
REPEATS = 15
TARGET = 1.0


def loopy_kernel(domain, statements, inputs, assumptions):
    kernel = loopy.make_kernel(domain, statements, assumptions=assumptions, lang_version=(2018, 2))
    return loopy.add_and_infer_dtypes(kernel, {inputs: np.float32})


def loopy_split(kernel, iname, parts):
    for part, length, tag in parts:
        kernel = loopy.split_iname(
            kernel, iname, length, outer_iname=f"{iname}_o", inner_iname=part, inner_tag=tag
        )
        iname += "_o"
    return kernel


def loopy_stage(kernel, rule, sweep, outer, inames, space):
    return loopy.precompute(
        kernel,
        rule,
        sweep,
        precompute_inames=inames,
        precompute_outer_inames=frozenset(outer.split(",")),
        temporary_address_space=space,
        fetch_bounding_box=True,
        default_tag=None,
    )


def loopy_product():
    """loopy's buffers are boxes, so the strided rows in registers are left to the compiler."""
    lanes, runs, depth = gpu_matmul.LANES, gpu_matmul.RUNS, gpu_matmul.DEPTH
    tile = ITEMS * lanes * runs
    kernel = loopy_kernel(
        gpu_matmul.DOMAIN,
        "a(x, y) := A[x, y]\nb(x, y) := B[x, y]\nC[i, j] = sum(k, a(i, k) * b(k, j))",
        "A,B",
        f"m mod {tile} = 0 and n mod {tile} = 0 and p mod {depth} = 0 and 0 < m, n, p <= 32768",
    )
    kernel = loopy_split(kernel, "k", [("ki", depth, "unr")])
    for name, axis in [("i", 1), ("j", 0)]:
        parts = [("lane", lanes, "ilp"), ("item", ITEMS, f"l.{axis}"), ("run", runs, "ilp")]
        kernel = loopy_split(kernel, name, [(f"{name}_{p}", size, tag) for p, size, tag in parts])
        kernel = loopy.tag_inames(kernel, {f"{name}_o_o_o": f"g.{axis}"})
    for rule, sweep in [("a", "i_run,i_item,i_lane,ki"), ("b", "ki,j_run,j_item,j_lane")]:
        inames = [f"{rule}0", f"{rule}1"]
        outer = "i_o_o_o,j_o_o_o,k_o"
        kernel = loopy_stage(kernel, rule, sweep, outer, inames, loopy.AddressSpace.LOCAL)
        kernel = loopy.join_inames(kernel, inames, f"{rule}f")
        parts = [("lane", lanes, "unr"), ("x", ITEMS, "l.0"), ("y", ITEMS, "l.1")]
        kernel = loopy_split(kernel, f"{rule}f", [(f"{rule}_{p}", n, tag) for p, n, tag in parts])
    return loopy.prioritize_loops(kernel, "k_o,ki")


def loopy_stencil():
    """loopy has no ring buffer, so it reads the whole window at each point."""
    kernel = loopy_kernel(
        "{ [i, j, k, d] : 0 <= i, j, k < n - 4 and 0 <= d <= 4 }",
        "across(x, y, z) := u[x, y, z]\n"
        "out[i, j, k] = sum(d, c[d] * "
        "(u[i + d, j + 2, k + 2] + across(i + 2, j + d, k + 2) + across(i + 2, j + 2, k + d)))",
        "u,c",
        f"5 <= n <= 1200 and (n - 4) mod {ROWS} = 0 and (n - 4) mod {COLUMNS} = 0",
    )
    kernel = loopy_split(kernel, "j", [("ji", ROWS, "l.1")])
    kernel = loopy_split(kernel, "k", [("ki", COLUMNS, "l.0")])
    kernel = loopy.tag_inames(kernel, "j_o:g.1, k_o:g.0, d:unr")
    kernel = loopy_stage(
        kernel, "across", "ji,ki,d", "j_o,k_o,i", ["r", "s", "t"], loopy.AddressSpace.LOCAL
    )
    kernel = loopy.split_iname(kernel, "s", ROWS, outer_tag="unr", inner_tag="l.1")
    return loopy.split_iname(kernel, "t", COLUMNS, outer_tag="unr", inner_tag="l.0")


def race(queue, ours, theirs, inputs, output, expected):
    """The best times of both, which take turns. loopy's code lets products be contracted."""
    arrays = {name: pyopencl.array.to_device(queue, value) for name, value in inputs.items()}
    arrays[output] = pyopencl.array.empty(queue, expected.shape, np.float32)
    program, executor = (
        polyloom.compile(ours, "opencl", device=queue, fast_math=True),
        theirs.executor(queue.context),
    )
    runs = [lambda: program(**arrays), lambda: executor(queue, **arrays)]
    for run in runs:
        arrays[output].fill(0)
        run()
        np.testing.assert_array_equal(arrays[output].get(), expected)
    return best_in_turns(REPEATS, *(lambda run=run: (run(), queue.finish()) for run in runs))


def main():
    queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
    print(queue.device.name)
    # Sums of small integers are exact in any order.
    random = np.random.default_rng(0)
    a, b = random.integers(-8, 9, (2, PRODUCT_SIZE, PRODUCT_SIZE)).astype(np.float32)
    u = random.integers(-8, 9, (STENCIL_SIZE,) * 3).astype(np.float32)
    c = np.array([-1, 16, -30, 16, -1], np.float32)
    terms = (
        c[d] * np.roll(u, 2 - d, axis)[2:-2, 2:-2, 2:-2] for d in range(5) for axis in range(3)
    )
    product = gpu_matmul.tiled_product(items=ITEMS, whole=True)
    stencil = gpu_stencil.laplacian(rows=ROWS, columns=COLUMNS, whole=True)
    ratios = []
    for name, *contest in [
        ("matrix product", product, loopy_product(), {"A": a, "B": b}, "C", a @ b),
        ("2.5D stencil", stencil, loopy_stencil(), {"u": u, "c": c}, "out", sum(terms)),
    ]:
        ours, theirs = race(queue, *contest)
        ratios.append(theirs / ours)
        print(f"{name:16} {ours * 1e3:6.1f} ms   loopy {theirs * 1e3:6.1f} ms {ratios[-1]:5.2f}x")
    conclude(
        f"at least {min(ratios):.2f} times loopy's speed (target {TARGET})", min(ratios) >= TARGET
    )


if __name__ == "__main__":
    main()
