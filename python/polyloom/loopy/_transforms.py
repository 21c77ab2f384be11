"""The transformations, for loopy's kernels and with its spellings of their arguments."""

import fnmatch
import re
from collections.abc import Iterable, Mapping
from typing import Any

from .. import buffers, combine, loops, parameters, rules, statements, storage
from .._values import as_list, as_names, as_pairs, split_names
from ._data import axis_tags
from ._diagnostics import unsupported
from ._kernel import LoopKernel
from ._lifting import lift, plain_tags
from ._source import prioritize
from ._text import as_text
from ._types import numpy_type
from ._unit import Subject, as_unit, for_each_kernel

assignment_to_subst = lift(rules.assignment_to_subst)
assume = lift(parameters.assume)
assume_collision_free = lift(storage.assume_collision_free)
chunk_iname = lift(loops.chunk_iname)
duplicate_inames = lift(loops.duplicate_inames)
expand_subst = lift(rules.expand_subst)
extract_subst = lift(rules.extract_subst)
join_inames = lift(loops.join_inames)
map_domain = lift(loops.map_domain)
precompute = lift(buffers.precompute)
privatize_temporaries_with_inames = lift(storage.privatize_temporaries_with_inames)
remove_instructions = lift(statements.remove_instructions)
remove_unused_arguments = lift(parameters.remove_unused_arguments)
rename_argument = lift(storage.rename_argument)
rename_iname = lift(loops.rename_iname)
set_argument_order = lift(parameters.set_argument_order)
set_temporary_address_space = set_temporary_scope = lift(storage.set_temporary_address_space)
split_array_axis = lift(storage.split_array_axis)
split_iname = lift(loops.split_iname)
split_reduction_inward = lift(loops.split_reduction_inward)
split_reduction_outward = lift(loops.split_reduction_outward)
tag_instructions = lift(statements.tag_instructions)
to_batched = lift(combine.to_batched)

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


def _is_own_tag(tag: Any) -> bool:
    return not isinstance(tag, str | None)


def _tag_pairs(iname_to_tag: Any) -> list[tuple[str, Any]]:
    """One tag in each."""
    is_mapping = isinstance(iname_to_tag, Mapping)
    entries = as_list(iname_to_tag.items() if is_mapping else iname_to_tag, "iname_to_tag")
    pairs: list[Any] = [each.split(":") if isinstance(each, str) else each for each in entries]
    return [
        (inames, tag)
        for inames, tags in as_pairs(pairs, "iname_to_tag")
        for tag in (tags if isinstance(tags, list | tuple | set | frozenset) else [tags])
    ]


@for_each_kernel
def tag_inames(
    kernel: LoopKernel, iname_to_tag: Any, force: bool = False, ignore_nonexistent: bool = False
) -> LoopKernel:
    if not isinstance(iname_to_tag, str):
        pairs = _tag_pairs(iname_to_tag)
        iname_to_tag = [(inames, tag) for inames, tag in pairs if not _is_own_tag(tag)]
        own = {
            (iname, tag)
            for inames, tag in pairs
            if _is_own_tag(tag)
            for pattern in split_names(inames)
            for iname in fnmatch.filter(kernel.kernel.inames, pattern)
        }
        kernel = kernel.copy(own_iname_tags=kernel.own_iname_tags | own)
    return kernel.apply(loops.tag_inames, plain_tags(iname_to_tag), force, ignore_nonexistent)


@for_each_kernel
def untag_inames(kernel: LoopKernel, iname_to_untag: str, tag_type: Any) -> LoopKernel:
    removed = kernel.iname_tags_of_type(iname_to_untag, tag_type)
    if kernel.loop_tags[iname_to_untag] in removed:
        kernel = kernel.apply(loops.tag_inames, {iname_to_untag: None})
    return kernel.copy(
        own_iname_tags=kernel.own_iname_tags - {(iname_to_untag, tag) for tag in removed}
    )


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
    kept = {name: fresh(name) for name in kernel.loop_tags if name in mentioned and name not in old}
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
    """An argument stays whole until it is linked. No script sees a temporary's separate axes."""
    names, tags = split_names(as_names(ary_names, "ary_names")), axis_tags(dim_tags)
    separate = {name: old for name, old in kernel.separate_arrays.items() if name not in names}
    if "sep" in tags:
        separate |= {name: tags for name in names if name in kernel.kernel.arg_dict}
        tags = ["c"] * len(tags)
    return kernel.apply(storage.tag_array_axes, names, tags).copy(separate_arrays=separate)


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
        if auto_split_inames and iname in entry.loop_tags:
            kernel = split_iname(kernel, iname, count, **(split_kwargs or {}))
    return kernel


split_arg_axis = split_array_dim


def add_prefetch(
    kernel: Subject, *args: Any, footprint_subscripts: Any = None, **kwargs: Any
) -> Any:
    """As `polyloom.add_prefetch`."""
    if footprint_subscripts is not None:
        raise unsupported("footprint_subscripts; give the footprint in the name, as 'a[i, :]'")
    return lift(buffers.add_prefetch)(kernel, *args, **kwargs)


@for_each_kernel
def buffer_array(kernel: LoopKernel, *args: Any, **kwargs: Any) -> Any:
    """Where the kernel has work items, they share the copying unless `default_tag` is given."""
    if any((tag or "").startswith("l.") for tag in kernel.loop_tags.values()):
        kwargs.setdefault("default_tag", "l.auto")
    return lift(storage.buffer_array)(kernel, *args, **kwargs)
