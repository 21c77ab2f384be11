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


def _flow_order(count: int, data_flow: Iterable[tuple[str, int, int]]) -> list[int]:
    """The kernels as listed, but each after those that it takes values from."""
    sources: dict[int, set[int]] = {index: set() for index in range(count)}
    for flow in as_list(data_flow, "data_flow"):
        match flow:
            case (str(), int(source), int(target)) if source in sources and target in sources:
                sources[target].add(source)
            case _:
                raise wrong_value("data_flow", "(name, from kernel, to kernel)", flow)
    order = []
    while sources:
        ready = next((index for index in sources if not sources.keys() & sources[index]), None)
        if ready is None:
            raise wrong_value("data_flow", "flows that form no cycle", data_flow)
        order.append(ready)
        del sources[ready]
    return order


def fuse_kernels(
    kernels: Iterable[Kernel],
    suffixes: Iterable[str] | None = None,
    data_flow: Iterable[tuple[str, int, int]] | None = None,
) -> Kernel:
    """Runs the kernels one after the other, with loops of the same name and range fused.

    `suffixes` are added to the names of each kernel's temporaries. The kernels run as listed,
    except that each (name, from, to) in `data_flow` puts one kernel before another.
    """
    parts = as_list(kernels, "kernels")
    endings = [""] * len(parts) if suffixes is None else as_list(suffixes, "suffixes")
    if len(endings) != len(parts):
        raise wrong_value("suffixes", "one for each kernel", suffixes)
    order = _flow_order(len(parts), data_flow or ())
    return _core.fuse_kernels([parts[at] for at in order], [endings[at] for at in order])
