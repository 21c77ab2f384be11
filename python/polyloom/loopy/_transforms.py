"""The transformations, for loopy's kernels and with its spellings of their arguments."""

import re
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from functools import wraps
from typing import Any

from .. import buffers, combine, loops, parameters, rules, statements, storage
from .._values import as_names, as_pairs, split_names
from ..errors import NamingError, TransformError
from ..kernel import Kernel
from ._data import axis_tags
from ._diagnostics import unsupported
from ._instructions import InstructionBase, plain_id
from ._kernel import LoopKernel
from ._match import Match
from ._text import as_text, is_expression, without_tags
from ._types import is_auto, numpy_type, space_name
from ._unit import Subject, TranslationUnit, as_unit, for_each_kernel, make_program

_TAG_KEYWORDS = ("inner_tag", "outer_tag", "default_tag", "tag", "tags", "iname_to_tag")
_OTHER_TAGS = re.compile(r"\b(?:(ilp)\.(?:seq|unr)|unr_hint(?:\.\d+)?|ord|forceseq)(?=\s*(,|$))")


def _plain(value: Any) -> Any:
    """What Polyloom's own functions take for one of loopy's objects."""
    if isinstance(value, str):
        return without_tags(value)
    if isinstance(value, Enum):
        return space_name(value)
    if is_expression(value):
        return as_text(value)
    if isinstance(value, Match):
        return str(value)
    if type(value) in (list, tuple):
        return type(value)(map(_plain, value))
    return None if is_auto(value) else getattr(value, "numpy_dtype", value)


def _plain_tags(tags: Any) -> Any:
    """The kinds of ilp are one, and hints to loopy's scheduler give plain loops."""
    if isinstance(tags, str):
        return _OTHER_TAGS.sub(lambda found: found[1] or "for", tags)
    if isinstance(tags, Mapping):
        return {inames: _plain_tags(tag) for inames, tag in tags.items()}
    if not isinstance(tags, list | tuple):
        return tags
    return [
        (each[0], _plain_tags(each[1])) if isinstance(each, tuple | list) else _plain_tags(each)
        for each in tags
    ]


def _lift(function: Callable[..., Kernel]) -> Callable[..., Any]:
    @wraps(function)
    def transform(kernel: LoopKernel, *args: Any, **kwargs: Any) -> LoopKernel:
        keywords = {
            name: _plain_tags(value) if name in _TAG_KEYWORDS else _plain(value)
            for name, value in kwargs.items()
        }
        return kernel.apply(function, *map(_plain, args), **keywords)

    return for_each_kernel(transform)


add_prefetch = _lift(buffers.add_prefetch)
assignment_to_subst = _lift(rules.assignment_to_subst)
assume = _lift(parameters.assume)
chunk_iname = _lift(loops.chunk_iname)
duplicate_inames = _lift(loops.duplicate_inames)
expand_subst = _lift(rules.expand_subst)
extract_subst = _lift(rules.extract_subst)
join_inames = _lift(loops.join_inames)
map_domain = _lift(loops.map_domain)
precompute = _lift(buffers.precompute)
privatize_temporaries_with_inames = _lift(storage.privatize_temporaries_with_inames)
remove_instructions = _lift(statements.remove_instructions)
remove_unused_arguments = _lift(parameters.remove_unused_arguments)
rename_argument = _lift(storage.rename_argument)
rename_iname = _lift(loops.rename_iname)
set_argument_order = _lift(parameters.set_argument_order)
set_temporary_address_space = set_temporary_scope = _lift(storage.set_temporary_address_space)
split_array_axis = _lift(storage.split_array_axis)
split_iname = _lift(loops.split_iname)
split_reduction_inward = _lift(loops.split_reduction_inward)
split_reduction_outward = _lift(loops.split_reduction_outward)
tag_instructions = _lift(statements.tag_instructions)
to_batched = _lift(combine.to_batched)

# ---- Types, parameters and options ----


def add_dtypes(kernel: Subject, dtype_dict: Mapping[Any, Any]) -> Subject:
    dtypes = {names: numpy_type(dtype) for names, dtype in as_pairs(dtype_dict, "dtype_dict")}
    known = {names: dtype for names, dtype in dtypes.items() if dtype is not None}
    if isinstance(kernel, LoopKernel):
        return kernel.apply(parameters.add_dtypes, known)
    unit = as_unit(kernel)
    return unit.with_kernel(unit.entry().apply(parameters.add_dtypes, known))


def add_and_infer_dtypes(
    prog: Subject,
    dtype_dict: Mapping[Any, Any],
    expect_completion: bool = False,
    kernel_name: str | None = None,
) -> Subject:
    """The other types are inferred whenever they are asked for."""
    if kernel_name is None:
        return add_dtypes(prog, dtype_dict)
    unit = as_unit(prog)
    return unit.with_kernel(as_unit(add_dtypes(unit[kernel_name], dtype_dict)).entry())


@for_each_kernel
def fix_parameters(kernel: LoopKernel, **value_dict: Any) -> LoopKernel:
    """As in loopy, a name that the kernel lacks is ignored."""
    arguments = kernel.kernel.arg_dict
    values = {name: value for name, value in value_dict.items() if name in arguments}
    return kernel.apply(parameters.fix_parameters, values)


@for_each_kernel
def set_options(kernel: LoopKernel, *args: Any, **kwargs: Any) -> LoopKernel:
    options = kernel.options
    for changes in (*args, kwargs):
        options = options.updated(changes)
    return kernel.copy(options=options)


# ---- Loops ----


@for_each_kernel
def tag_inames(
    kernel: LoopKernel, iname_to_tag: Any, force: bool = False, ignore_nonexistent: bool = False
) -> LoopKernel:
    return kernel.apply(loops.tag_inames, _plain_tags(iname_to_tag), force, ignore_nonexistent)


@for_each_kernel
def untag_inames(kernel: LoopKernel, iname_to_untag: str, tag_type: Any) -> LoopKernel:
    return kernel.apply(loops.tag_inames, {iname_to_untag: None})


def GroupInameTag(axis: int) -> str:
    return f"g.{axis}"


def LocalInameTag(axis: int) -> str:
    return f"l.{axis}"


def prioritize(kernel: Kernel, inames: list[str]) -> Kernel:
    """As in loopy, a name that is no loop is ignored."""
    try:
        return loops.prioritize_loops(kernel, inames)
    except NamingError:
        present = [name for name in inames if name in kernel.inames]
        return loops.prioritize_loops(kernel, present) if present else kernel


@for_each_kernel
def prioritize_loops(kernel: LoopKernel, loop_priority: Any) -> LoopKernel:
    return kernel.apply(prioritize, list(split_names(as_names(loop_priority, "loop_priority"))))


set_loop_priority = prioritize_loops


def rename_inames(
    kernel: Subject,
    old_inames: Iterable[str],
    new_iname: str,
    existing_ok: bool = False,
    **kwargs: Any,
) -> Subject:
    for position, old_iname in enumerate(sorted(old_inames)):
        kernel = rename_iname(kernel, old_iname, new_iname, existing_ok or position > 0, **kwargs)
    return kernel


@for_each_kernel
def affine_map_inames(kernel: LoopKernel, old_inames: Any, new_inames: Any, equations: Any) -> Any:
    """Other inames in the equations are mapped onto themselves."""
    entries = [equations] if isinstance(equations, str) else equations
    texts = [each if isinstance(each, str) else " = ".join(map(as_text, each)) for each in entries]
    old = split_names(as_names(old_inames, "old_inames"))
    mentioned = re.findall(r"\w+", " ".join(texts))
    fresh = kernel.get_var_name_generator()
    kept = {name: fresh(name) for name in kernel.inames if name in mentioned and name not in old}
    inputs = ", ".join([*kept, *old])
    outputs = ", ".join([*kept.values(), as_names(new_inames, "new_inames")])
    condition = " and ".join([*texts, *(f"{name} = {copy}" for name, copy in kept.items())])
    kernel = map_domain(kernel, f"{{ [{inputs}] -> [{outputs}] : {condition} }}")
    for name, copy in kept.items():
        kernel = rename_iname(kernel, copy, name)
    return kernel


# ---- Arrays ----


@for_each_kernel
def tag_array_axes(kernel: LoopKernel, ary_names: Any, dim_tags: Any) -> LoopKernel:
    return kernel.apply(storage.tag_array_axes, ary_names, axis_tags(dim_tags))


tag_data_axes = tag_array_axes


def split_array_dim(
    kernel: Subject,
    arrays_and_axes: Any,
    count: int,
    auto_split_inames: bool = True,
    split_kwargs: Mapping[str, Any] | None = None,
) -> Subject:
    """A spec is (array, axis) or (array, axis, order). Inames that subscript the axis split too."""
    specs = [arrays_and_axes] if isinstance(arrays_and_axes, tuple) else arrays_and_axes
    entry = as_unit(kernel).entry()
    inames: dict[str, None] = {}
    for name, axis, *order in specs:
        for item in entry.description["statements"]:
            for found in re.finditer(
                rf"\b{name}\[([^][()]*)\]", f"{item['target']} {item['value']}"
            ):
                inames[split_names(found[1])[axis]] = None
        kernel = split_array_axis(kernel, name, axis, count, *order)
    for iname in inames:
        if auto_split_inames and iname in entry.inames:
            kernel = split_iname(kernel, iname, count, **(split_kwargs or {}))
    return kernel


split_arg_axis = split_array_dim


@for_each_kernel
def buffer_array(kernel: LoopKernel, *args: Any, **kwargs: Any) -> Any:
    """Where the kernel has work items, they share the copying unless `default_tag` is given."""
    if any((tag or "").startswith("l.") for tag in kernel.inames.values()):
        kwargs.setdefault("default_tag", "l.auto")
    return _lift(storage.buffer_array)(kernel, *args, **kwargs)


# ---- Statements ----


def _statements(kernel: LoopKernel, match: Any) -> list[dict[str, Any]]:
    try:
        return list(kernel.kernel.describe(_plain(match))["statements"])
    except TransformError:  # it selects none
        return []


def find_instructions(program: Subject, insn_match: Any) -> list[InstructionBase]:
    return [
        kernel.id_to_insn[item["id"]]
        for kernel in as_unit(program).kernels.values()
        for item in _statements(kernel, insn_match)
    ]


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
    before, after = _plain(insn_before), _plain(insn_after)
    return kernel.apply(
        statements.add_barrier, before, after, synchronization_kind=synchronization_kind
    )


@for_each_kernel
def add_inames_to_insn(kernel: LoopKernel, inames: Any, insn_match: Any) -> LoopKernel:
    """Only checks. Fills find their own loops, and what is outside a parallel loop is shared."""
    for iname in split_names(as_names(inames, "inames")):
        is_parallel = (kernel.inames.get(iname) or "").startswith(("g.", "l."))
        placed = (
            item["is_fill"] or iname in item["inames"] for item in _statements(kernel, insn_match)
        )
        if not is_parallel and not all(placed):
            raise unsupported(f"add_inames_to_insn of the sequential '{iname}' (use inames=)")
    return kernel


def fuse_kernels(
    kernels: Iterable[Subject], suffixes: Any = None, data_flow: Any = None
) -> TranslationUnit:
    from ._linking import to_polyloom

    units = [as_unit(each) for each in kernels]
    parts = (
        to_polyloom(unit) if unit.callables or len(unit.kernels) > 1 else unit.entry().kernel
        for unit in units
    )
    fused = combine.fuse_kernels(parts, suffixes, data_flow)
    preambles = tuple(entry for unit in units for entry in unit.entry().preambles)
    return make_program(
        units[0].entry().copy(kernel=fused, source=None, steps=(), preambles=preambles)
    )


# ---- Steps that Polyloom takes by itself when it generates code ----


def unchanged(kernel: Subject, *args: Any, **kwargs: Any) -> Subject:
    """Gives the kernel back, since Polyloom does this by itself wherever it is needed."""
    return kernel


AUTOMATIC_STEPS = frozenset(
    """
    add_inames_for_unused_hw_axes add_nosync add_padding_to_avoid_bank_conflicts fold_constants
    allocate_temporaries_for_base_storage
    get_one_linearized_kernel get_one_scheduled_kernel infer_arg_descr infer_unknown_types linearize
    make_reduction_inames_unique pack_and_unpack_args_for_call preprocess_kernel preprocess_program
    realize_reduction remove_unused_inames resolve_callables save_and_reload_temporaries
    set_array_axis_names set_array_dim_names set_instruction_priority simplify_indices
    uniquify_instruction_ids
    """.split()  # noqa: SIM905
)


def alias_temporaries(
    kernel: Subject,
    names: Any,
    base_name_prefix: str | None = None,
    synchronize_for_exclusive_use: bool = True,
) -> Subject:
    """Each temporary keeps its own storage, so none can be read through another."""
    if not synchronize_for_exclusive_use:
        raise unsupported("temporaries that share their values")
    return kernel


def has_schedulable_iname_nesting(kernel: Subject) -> bool:
    """Always: loops that overlap without nesting run in pieces."""
    return True


def get_iname_duplication_options(kernel: Subject) -> list[Any]:
    """None is ever needed."""
    return []
