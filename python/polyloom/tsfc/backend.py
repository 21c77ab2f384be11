"""The last stage of TSFC, which makes a kernel from an Impero tree."""

from collections.abc import Sequence
from typing import Any

from tsfc.kernel_interface import firedrake_loopy

from .._reroute import Route
from ..builder import Builder
from ..kernel import Kernel
from ..variables import GlobalArg
from .statements import Statements

GENERATOR = Route(firedrake_loopy, "generate_loopy")


def generate(
    impero: Any,
    arguments: Sequence[Any],
    scalar_type: Any,
    name: str,
    index_names: Any = (),
    log: bool = False,
) -> tuple[Kernel, None]:
    """Takes what `tsfc.loopy.generate` takes. The kernel logs no PETSc event.

    The types of temporaries are inferred from the arguments', so `scalar_type` adds nothing.
    """
    builder = Builder(name, seq_dependencies=True)
    for argument in arguments:
        shape = tuple(map(int, argument.shape))
        builder.declare(GlobalArg(argument.name, argument.dtype.numpy_dtype, shape))
    taken = [argument.name for argument in arguments]
    Statements(builder, impero, taken, dict(index_names)).add(impero.tree)
    return builder.finish(), None
