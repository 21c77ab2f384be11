"""Kernels from text."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ._values import Names, Number, as_list, as_strings, is_isl
from .builder import Builder, KernelDatum
from .kernel import Kernel
from .parameters import fix_parameters


def make_kernel(
    domains: object,
    instructions: Names,
    kernel_data: Iterable[KernelDatum] | str = (...,),
    *,
    name: str | None = None,
    assumptions: object = None,
    seq_dependencies: bool = False,
    loop_priority: Names | None = None,
    fixed_parameters: Mapping[str, Number] | None = None,
) -> Kernel:
    """A kernel from loop domains and statements in the kernel language.

    `domains` is text in isl's syntax, an islpy or namedisl set, or a list of those. `instructions`
    is text or a list of lines. `kernel_data` declares arguments and temporaries, and `...` in it
    stands for every argument that is not declared.
    """
    builder = Builder(name, seq_dependencies=seq_dependencies)
    for domain in [domains] if is_isl(domains) else as_list(domains, "domains"):  # type: ignore[arg-type]
        builder.add_domain(domain)
    if assumptions is not None and assumptions != "":
        builder.assume(assumptions)
    if loop_priority is not None:
        builder.add_loop_priority(loop_priority)
    builder.declare(
        *([kernel_data] if isinstance(kernel_data, str) else as_list(kernel_data, "kernel_data"))
    )
    builder.add_text("\n".join(as_strings(instructions, "instructions")))
    kernel = builder.finish()
    return kernel if fixed_parameters is None else fix_parameters(kernel, fixed_parameters)
