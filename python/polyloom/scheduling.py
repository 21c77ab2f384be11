"""Schedules that Polyloom chooses."""

from collections.abc import Mapping

from . import _abi, _core
from ._values import as_flag
from .kernel import Kernel
from .program import compile


def _report(scheduled: Kernel, steps: str, print_steps: bool) -> Kernel:
    if print_steps:
        lines = [f"kernel = plm.{step}" for step in steps.splitlines()]
        print("\n".join(lines) or "# The kernel stays as it is.")
    return scheduled


def auto_schedule(
    kernel: Kernel, target: str = "c", *, keep_rounding: bool = False, print_steps: bool = False
) -> Kernel:
    """Chooses the order of the loops, tiles, buffers, vectors and threads.

    Loops that already have a tag, a priority or a buffer stay as they are, as does a kernel with
    nothing to gain. With `keep_rounding`, no sum is reordered, so the results keep their bits.
    `print_steps` prints the transformations as a script to edit.
    """
    flags = as_flag(keep_rounding, _abi.KEEP_ROUNDING, "keep_rounding")
    return _report(*_core.auto_schedule(kernel, target, flags), print_steps)


def autotune(
    kernel: Kernel,
    arguments: Mapping[str, object] | None = None,
    /,
    *,
    fast_math: bool = False,
    keep_rounding: bool = False,
    print_steps: bool = False,
    **more_arguments: object,
) -> Kernel:
    """Times variations of `auto_schedule` on these arguments, and gives the fastest kernel.

    The arguments are those of a call, and stay as they are. The cache keeps the choice for their
    sizes. Pass the `fast_math` that the result will be compiled with.
    """
    flags = as_flag(keep_rounding, _abi.KEEP_ROUNDING, "keep_rounding")
    program = compile(kernel, fast_math=fast_math)
    return _report(*program._tune(flags, **(arguments or {}), **more_arguments), print_steps)
