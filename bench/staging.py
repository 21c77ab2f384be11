"""Making, transforming, checking and generating two staged kernels, beside loopy's precompute."""

from ._measure import best_seconds, conclude
from .forms import warm_up

# isort: split
import islpy
import loopy
import numpy as np

import polyloom
from examples import stencil_plane_ring, tiled_matmul

TARGET = 10

# loopy 2025.2 calls this method, which islpy 2026 no longer has.
islpy.Aff.is_equal = lambda left, right: islpy.PwAff.from_aff(left).is_equal(
    islpy.PwAff.from_aff(right)
)


def loopy_tiles(example, inputs, inames, priority):
    # loopy takes a statement on one line, and merges rules whose bodies are equal.
    statements = example.STATEMENTS.replace("(\n", "(").replace("u[p,", "1.0 * u[p,")
    kernel = loopy.make_kernel(
        example.DOMAIN,
        statements,
        target=loopy.CTarget(),
        lang_version=(2018, 2),
    )
    kernel = loopy.add_and_infer_dtypes(kernel, {inputs: np.float64})
    for iname in inames:
        kernel = loopy.split_iname(
            kernel, iname, example.TILE, outer_iname=f"{iname}o", inner_iname=f"{iname}i"
        )
    return loopy.prioritize_loops(kernel, priority)


def loopy_precompute(kernel, rule, sweep, outer):
    return loopy.precompute(
        kernel,
        rule,
        sweep,
        precompute_outer_inames=frozenset(outer.split(",")),
        temporary_address_space=loopy.AddressSpace.PRIVATE,
        fetch_bounding_box=True,
        default_tag=None,
    )


def loopy_product():
    """loopy cannot widen the accumulator by itself, so it is given those steps."""
    kernel = loopy_tiles(tiled_matmul, "A,B", "ijk", "io,jo,ko")
    kernel = loopy_precompute(kernel, "left", "ii,ki", "io,jo,ko")
    kernel = loopy_precompute(kernel, "right", "ki,ji", "io,jo,ko")
    kernel = loopy.realize_reduction(kernel)
    kernel = loopy.privatize_temporaries_with_inames(kernel, "ii,ji", "acc_ko_ki")
    for within in ("id:*_init*", "writes:C"):
        kernel = loopy.duplicate_inames(kernel, "ii,ji", within)
    return loopy.generate_code_v2(kernel).device_code()


def loopy_stencil():
    """loopy has no ring buffer, so it fills the whole window at each point."""
    kernel = loopy_tiles(stencil_plane_ring, "u,c", "jk", "jo,ko,i,ji,ki")
    kernel = loopy_precompute(kernel, "across", "ji,ki,d", "jo,ko,i")
    kernel = loopy_precompute(kernel, "along", "d", "jo,ko,i,ji,ki")
    return loopy.generate_code_v2(kernel).device_code()


def our_product():
    return polyloom.generate_code(tiled_matmul.tiled_product()).source


def our_stencil():
    return polyloom.generate_code(stencil_plane_ring.laplacian()).source


def main():
    warm_up()
    ratios = []
    for name, ours, theirs in [
        ("tiled matrix product", our_product, loopy_product),
        ("2.5D stencil", our_stencil, loopy_stencil),
    ]:
        our_time, their_time = best_seconds(5, ours), best_seconds(3, theirs)
        ratios.append(their_time / our_time)
        print(
            f"{name:22} {our_time * 1e3:6.1f} ms   loopy {their_time * 1e3:5.0f} ms"
            f" {ratios[-1]:5.1f}x"
        )
    conclude(f"at least {min(ratios):.1f} times loopy (target {TARGET})", min(ratios) >= TARGET)


if __name__ == "__main__":
    main()
