"""Transformations that make one kernel of many runs."""

from collections.abc import Iterable
from numbers import Integral

from . import _core
from ._values import Names, as_list, as_names, wrong_value
from .kernel import Kernel


def to_batched(
    kernel: Kernel,
    nbatches: int | str,
    batch_varying_args: Names,
    batch_iname_prefix: str = "ibatch",
    sequential: bool = False,
) -> Kernel:
    """Runs the kernel `nbatches` times. The varying arguments get a first axis over the batches.

    `sequential` changes nothing: temporaries are widened only when a later transformation needs it.
    """
    if not isinstance(nbatches, str | Integral):
        raise wrong_value("nbatches", "a number or a name", nbatches)
    varying = as_names(batch_varying_args, "batch_varying_args")
    return _core.to_batched(kernel, str(nbatches), varying, batch_iname_prefix)


def fuse_kernels(
    kernels: Iterable[Kernel],
    suffixes: Iterable[str] | None = None,
    data_flow: Iterable[tuple[str, int, int]] | None = None,
) -> Kernel:
    """Runs the kernels one after the other, with loops of the same name and range fused.

    `suffixes` are added to the names of each kernel's temporaries. Values always flow from earlier
    kernels to later ones, so `data_flow`, a list of (name, from, to), only has to agree with that.
    """
    parts = as_list(kernels, "kernels")
    for flow in as_list(data_flow or (), "data_flow"):
        match flow:
            case (str(), int(source), int(target)) if 0 <= source < target < len(parts):
                continue
        raise wrong_value("data_flow", "(name, earlier kernel, later kernel)", flow)
    endings = [""] * len(parts) if suffixes is None else as_list(suffixes, "suffixes")
    return _core.fuse_kernels(parts, endings)
