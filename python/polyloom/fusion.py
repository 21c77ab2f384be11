"""Stencil kernels in sequence, over steps of time, and fused into one sweep."""

from collections.abc import Iterable
from numbers import Integral

from . import _core
from ._values import Names, as_list, as_names, wrong_value
from .kernel import Kernel


def chain_kernels(kernels: Iterable[Kernel]) -> Kernel:
    """Runs the kernels one after the other, each in loops of its own."""
    return _core.chain_kernels(as_list(kernels, "kernels"))


def repeat_kernel(
    kernel: Kernel,
    count: int | str,
    swaps: Names = "",
    varying: Names = "",
    counter: str | None = None,
    iname: str | None = None,
) -> Kernel:
    """Runs the kernel `count` times in a new loop, called `iname` or else `t`.

    A swap such as "a:b" means `a, b = b, a` after each step, and "a:b:c" means `a, b, c = b, c, a`.
    The `varying` arguments get a first axis over the steps. The scalar argument `counter` becomes
    the number of the step, from 0.
    """
    if not isinstance(count, str | Integral):
        raise wrong_value("count", "a number or a name", count)
    cycles, tables = as_names(swaps, "swaps"), as_names(varying, "varying")
    return _core.repeat_kernel(kernel, str(count), cycles, tables, counter, iname)


def fuse_stencils(
    kernel: Kernel,
    scratch: Names = "",
    time_iname: str | None = None,
    steps: int = 0,
    tiles: Iterable[int] = (),
    tile_tag: str | None = "g.0",
    row_tag: str | None = "vec",
    within: str | None = None,
) -> Kernel:
    """Runs consecutive loop nests as one sweep, each shifted as its dependences need.

    The `scratch` arrays stop being arguments, and shrink to ring buffers. With `time_iname`, a
    sweep takes `steps` iterations of that loop. `tiles` are lengths on the nests' axes, outermost
    first, with 0 for none. Steps and tiles that are left out are chosen. Either tag may be "for".
    """
    arrays, lengths = as_names(scratch, "scratch"), as_list(tiles, "tiles")
    return _core.fuse_stencils(
        kernel, arrays, time_iname, steps, lengths, tile_tag, row_tag, within
    )
