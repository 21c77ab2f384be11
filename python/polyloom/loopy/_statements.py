"""Finding statements, and the transformations of their order and loops."""

from collections.abc import Callable, Mapping
from typing import Any

from .. import rules, statements
from .._values import as_names, split_names
from ..errors import TransformError
from ._diagnostics import unsupported
from ._instructions import InstructionBase, plain_id
from ._kernel import LoopKernel
from ._lifting import plain
from ._text import as_text, reductions_in
from ._unit import Subject, as_unit, for_each_kernel


def _statements(kernel: LoopKernel, match: Any) -> list[dict[str, Any]]:
    try:
        return list(kernel.kernel.describe(plain(match))["statements"])
    except TransformError:  # it selects none
        return []


def find_instructions(program: Subject, insn_match: Any) -> list[InstructionBase]:
    return [
        kernel.id_to_insn[item["id"]]
        for kernel in as_unit(program).kernels.values()
        for item in _statements(kernel, insn_match)
    ]


@for_each_kernel
def map_instructions(kernel: LoopKernel, insn_match: Any, f: Callable[[Any], Any]) -> LoopKernel:
    ids = {item["id"] for item in _statements(kernel, insn_match)}
    mapped = [f(each) if each.id in ids else each for each in kernel.instructions]
    return kernel.copy(instructions=mapped)


@for_each_kernel
def reduction_arg_to_subst_rule(
    kernel: LoopKernel, inames: Any, insn_match: Any = None, subst_rule_name: str | None = None
) -> LoopKernel:
    """Makes a rule of the body of each reduction over exactly these inames. Needs pymbolic."""
    names = split_names(as_names(inames, "inames"))
    found = [
        (instruction.id, reduction.expr)
        for instruction in find_instructions(kernel, insn_match)
        for reduction in reductions_in(getattr(instruction, "expression", None))
        if set(reduction.inames) == set(names)
    ]
    if not found:
        raise TransformError(f"no matching statement has a reduction over {', '.join(names)}")
    for statement, body in found:
        rule = subst_rule_name or kernel.get_var_name_generator()(f"red_{'_'.join(names)}_arg")
        kernel = kernel.apply(rules.extract_subst, rule, as_text(body), names, f"id:{statement}")
    return kernel


def _conflict(first: Mapping[str, Any], second: Mapping[str, Any]) -> bool:
    return any(
        set(one["writes"]) & {*other["reads"], *other["writes"]}
        for one, other in ((first, second), (second, first))
    )


@for_each_kernel
def add_dependency(kernel: LoopKernel, insn_match: Any, depends_on: Any) -> LoopKernel:
    """A kernel's statements already have an order, so this only checks that it agrees."""
    if isinstance(depends_on, str) and ":" not in depends_on:
        depends_on = f"id:{plain_id(depends_on)}"
    waiting, awaited = _statements(kernel, insn_match), _statements(kernel, depends_on)
    if not waiting or not awaited:
        raise TransformError(f"no statement matches '{depends_on if waiting else insn_match}'")
    positions = {item["id"]: at for at, item in enumerate(kernel.description["statements"])}
    for sink in waiting:
        for source in awaited:
            is_placed = sink["is_fill"] or source["is_fill"]
            is_late = positions[source["id"]] > positions[sink["id"]]
            if is_late and not is_placed and _conflict(source, sink):
                raise unsupported(
                    f"add_dependency that moves '{sink['id']}' behind '{source['id']}' (use dep=)"
                )
    return kernel


@for_each_kernel
def add_barrier(
    kernel: LoopKernel,
    insn_before: Any = "",
    insn_after: Any = "",
    id_based_on: str | None = None,
    tags: Any = None,
    synchronization_kind: str = "global",
    mem_kind: str | None = None,
    within_inames: Any = None,
) -> LoopKernel:
    before, after = plain(insn_before), plain(insn_after)
    return kernel.apply(
        statements.add_barrier, before, after, synchronization_kind=synchronization_kind
    )


@for_each_kernel
def add_inames_to_insn(kernel: LoopKernel, inames: Any, insn_match: Any) -> LoopKernel:
    """Fills find their own loops, and what is outside a parallel loop is shared."""
    sequential = {
        iname
        for iname in split_names(as_names(inames, "inames"))
        if not (kernel.loop_tags.get(iname) or "").startswith(("g.", "l."))
    }
    selected = _statements(kernel, insn_match)
    if all(item["is_fill"] or sequential.issubset(item["inames"]) for item in selected):
        return kernel
    result: LoopKernel = map_instructions(
        kernel, insn_match, lambda each: each.copy(within_inames=each.within_inames | sequential)
    )
    return result
