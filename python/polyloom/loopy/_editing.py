"""`copy` with other arguments, domains or instructions: a new kernel, made from the parts."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..errors import Error
from ..kernel import Kernel
from ..loops import tag_inames
from ._data import ArrayArg, as_declarations
from ._diagnostics import unsupported
from ._instructions import as_lines
from ._source import Source, Step, as_domains, prioritize
from ._types import is_auto

if TYPE_CHECKING:
    from ._kernel import LoopKernel

PARTS = frozenset(["args", "domains", "instructions", "substitutions", "temporary_variables"])


def _as_declared(kernel: LoopKernel, source: Source, variables: list[Any]) -> list[Any]:
    """What was inferred of the unchanged variables is inferred again, and tables stay tables."""
    data = source.kernel_data
    tables = {item.name: item for item in data if getattr(item, "initializer", None) is not None}
    dtypes = {each.name: each.dtype for each in (*kernel.kernel.args, *kernel.kernel.temporaries)}
    inputs = {item["name"] for item in kernel.description["variables"] if item["is_input"]}
    described = {id(each) for each in (*kernel.args, *kernel.temporary_variables.values())}
    arrays = (each for each in variables if isinstance(each, ArrayArg))
    offsets = {f"{array.name}_offset" for array in arrays if is_auto(array.offset)}

    def declared(variable: Any) -> Any:
        name = variable.name
        if isinstance(variable, ArrayArg):
            return variable.copy(dtype=dtypes[name], is_input=name in inputs)
        return tables.get(name) or variable.copy(dtype=dtypes[name])

    # An array with any offset declares that argument itself.
    kept = (each for each in variables if getattr(each, "name", None) not in offsets)
    return [declared(each) if id(each) in described else each for each in kept]


def _source_from(kernel: LoopKernel, source: Source, parts: Mapping[str, Any]) -> Source:
    def part(name: str) -> Any:
        return parts[name] if name in parts else getattr(kernel, name)

    variables = [*part("args"), *part("temporary_variables").values()]
    nests = dict.fromkeys(tuple(item["inames"]) for item in kernel.description["statements"])
    keywords = {
        **source.keywords,
        "assumptions": kernel.assumptions,
        "seq_dependencies": False,
        "loop_priority": [nest for nest in nests if len(nest) > 1] or None,
    }
    return Source(
        as_domains(part("domains")),
        as_lines([*part("substitutions").values(), *part("instructions")]),
        as_declarations(_as_declared(kernel, source, variables)),
        keywords,
    )


def _statement_listing(kernel: Kernel) -> str:
    return str(kernel).partition("\nstatements\n")[2]


def _parts_say_all(kernel: LoopKernel, source: Source) -> bool:
    """Instructions cannot express fills, nor every arrangement of loops."""
    if any(item["is_fill"] for item in kernel.description["statements"]):
        return False
    try:
        _, twin = _source_from(kernel, source, {}).build()
    except Error:
        return False
    return _statement_listing(twin) == _statement_listing(kernel.kernel)


def with_parts(kernel: LoopKernel, parts: Mapping[str, Any]) -> LoopKernel:
    """Tags and priorities carry over. Any other transformation becomes what the kernel means."""
    source = kernel.source
    if source is None or not _parts_say_all(kernel, source):
        raise unsupported(
            f"copy({min(parts)}=...) of the kernel '{kernel.name}', which was fused, inlined or "
            "converted, has a buffer, or has loops that instructions cannot express"
        )
    tags = {name: tag for name, tag in kernel.loop_tags.items() if tag}
    steps = (
        Step(tag_inames, (tags,), {"ignore_nonexistent": True}),
        *(Step(prioritize, (pair,), {}) for pair in kernel.description["priorities"]),
    )
    edited = _source_from(kernel, source, parts)
    return dataclasses.replace(kernel, steps=steps).rebuilt(lambda _: edited)
