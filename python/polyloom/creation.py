"""Kernels from text."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from . import _abi, _core
from ._values import Names, Number, as_choice, as_list, as_strings, is_isl, wrong_value
from .builder import Builder, KernelDatum
from .kernel import Kernel
from .parameters import fix_parameters
from .variables import ORDER_FLAGS, ArrayArg, is_auto


def _default_flags(order: str, offset: int | str) -> int:
    if not (is_auto(offset) or (isinstance(offset, int) and offset == 0)):
        raise wrong_value("default_offset", "0 or auto", offset)
    return as_choice(order, ORDER_FLAGS, "default_order") | (_abi.ANY_OFFSET if offset else 0)


def _with_defaults(datum: KernelDatum, order: str, offset: int | str) -> KernelDatum:
    if not isinstance(datum, ArrayArg):
        return datum
    return replace(
        datum,
        order=order if datum.order is None else datum.order,
        offset=offset if datum.offset is None else datum.offset,
    )


def make_kernel(
    domains: Any,
    instructions: Names,
    kernel_data: Iterable[KernelDatum] | str = (...,),
    *,
    name: str | None = None,
    assumptions: object = None,
    seq_dependencies: bool = False,
    loop_priority: Names | None = None,
    fixed_parameters: Mapping[str, Number] | None = None,
    default_order: str = "C",
    default_offset: int | str = 0,
) -> Kernel:
    """A kernel from loop domains and statements in the kernel language.

    `domains` is text in isl's syntax, an islpy or namedisl set, or a list of those. `instructions`
    is text or a list of lines. `kernel_data` declares arguments and temporaries, and `...` in it
    stands for every argument that is not declared. The defaults are for the array arguments that
    give no order or offset of their own.
    """
    builder = Builder(name, seq_dependencies=seq_dependencies)
    for domain in [domains] if is_isl(domains) else as_list(domains, "domains"):
        builder.add_domain(domain)
    if assumptions is not None and str(assumptions).strip():
        builder.assume(assumptions)
    if loop_priority is not None:
        builder.add_loop_priority(loop_priority)
    data: list[KernelDatum]
    data = [kernel_data] if isinstance(kernel_data, str) else as_list(kernel_data, "kernel_data")
    if flags := _default_flags(default_order, default_offset):
        _core.builder_set_inferred_flags(builder, flags)
        data = [_with_defaults(datum, default_order, default_offset) for datum in data]
    builder.declare(*data)
    builder.add_text("\n".join(as_strings(instructions, "instructions")))
    kernel = builder.finish()
    return kernel if fixed_parameters is None else fix_parameters(kernel, fixed_parameters)
