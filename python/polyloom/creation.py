"""Kernels from text."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from . import _abi, _core
from ._values import Names, Number, as_choice, as_isl_text, as_list, as_strings, is_isl, wrong_value
from .kernel import Kernel
from .parameters import fix_parameters
from .storage import tag_array_axes
from .variables import KernelDatum, auto

_ORDER_FLAGS = {"C": 0, "F": _abi.FORTRAN_ORDER, auto: _abi.ANY_STRIDES}


def _default_flags(order: str | None, offset: int | str | None) -> int:
    if offset is not None and not (isinstance(offset, (int, str)) and offset in (0, auto)):
        raise wrong_value("default_offset", "0 or auto", offset)
    order_flag = 0 if order is None else as_choice(order, _ORDER_FLAGS, "default_order")
    return order_flag | (_abi.ANY_OFFSET if offset else 0)


def _priority_chains(priority: Names | Iterable[Names]) -> list[Names]:
    """One list of inames, or loopy's set of several."""
    items: list[Any] = (
        [priority] if isinstance(priority, str) else as_list(priority, "loop_priority")
    )
    return items if any(isinstance(item, tuple | list) for item in items) else [items]


def _with_preambles(kernel: Kernel, preambles: Iterable[str | tuple[str, str]] | str) -> Kernel:
    for preamble in [preambles] if isinstance(preambles, str) else as_list(preambles, "preambles"):
        match preamble:
            case str(text) | (str(), str(text)):
                kernel = _core.add_preamble(kernel, text)
            case _:
                raise wrong_value("preambles", "text, or pairs of a tag and text", preamble)
    return kernel


def make_kernel(
    domains: Any,
    instructions: Names,
    kernel_data: Iterable[KernelDatum] | str = (...,),
    *,
    name: str | None = None,
    assumptions: object = None,
    seq_dependencies: bool = False,
    join_blocks: bool = False,
    loop_priority: Names | Iterable[Names] | None = None,
    fixed_parameters: Mapping[str, Number] | None = None,
    default_order: str | None = None,
    default_offset: int | str | None = None,
    lang_version: object = None,
    silenced_warnings: object = None,
    preambles: Iterable[str | tuple[str, str]] | str = (),
) -> Kernel:
    """A kernel from loop domains and statements in the kernel language.

    `domains` is text in isl's syntax, a Set, an islpy or namedisl set, or a list of those.
    `instructions` is text or a list of lines. `kernel_data` declares arguments and temporaries, and
    `...` in it stands for every argument that is not declared. The defaults are for the array
    arguments that give no order or offset of their own. loopy's `lang_version` and
    `silenced_warnings` change nothing. `preambles` are C text, or pairs of a tag and text. With
    `join_blocks`, all `for` blocks over one iname are one loop.
    """
    # For a small kernel, each Python call on the usual path is a measurable share of the time.
    builder = _core.builder_new(name)
    _core.builder_set_seq_dependencies(builder, seq_dependencies)
    if join_blocks:
        _core.builder_set_join_blocks(builder, join_blocks)
    if not isinstance(domains, list):
        domains = [domains] if is_isl(domains) else as_list(domains, "domains")
    for domain in domains:
        text = domain if isinstance(domain, str) else as_isl_text(domain, "domains")
        _core.builder_add_domain(builder, text)
    if assumptions is not None and str(assumptions).strip():
        builder.assume(assumptions)
    if loop_priority is not None:
        for chain in _priority_chains(loop_priority):
            builder.add_loop_priority(chain)
    flags = 0
    if default_order is not None or default_offset is not None:
        flags = _default_flags(default_order, default_offset)
        _core.builder_set_inferred_flags(builder, flags)
    if isinstance(kernel_data, str):
        kernel_data = [kernel_data]
    elif not isinstance(kernel_data, list):
        kernel_data = as_list(kernel_data, "kernel_data")
    tagged = _core.declare(builder, tuple(kernel_data), flags)
    if not isinstance(instructions, str):
        instructions = "\n".join(as_strings(instructions, "instructions"))
    _core.builder_add_text(builder, instructions)
    kernel = _core.builder_finish(builder)
    for array in tagged:
        kernel = tag_array_axes(kernel, array.name, array.dim_tags)
    if preambles:
        kernel = _with_preambles(kernel, preambles)
    return kernel if fixed_parameters is None else fix_parameters(kernel, fixed_parameters)


make_function = make_kernel
"""Any kernel can be called by another, so this is only loopy's other name for it."""
