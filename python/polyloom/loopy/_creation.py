"""Kernels from text, from instructions, and from Einstein's notation."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from .._values import as_list, split_names
from ..kernel import Kernel
from ..parameters import fix_parameters
from ._data import ArrayArg, TemporaryVariable, as_declarations, separate_arrays_in
from ._diagnostics import unsupported
from ._instructions import as_lines
from ._kernel import LoopKernel
from ._source import Source, as_domains
from ._targets import Options, PyOpenCLTarget
from ._text import without_tags
from ._types import auto, is_auto, to_loopy_type
from ._unit import TranslationUnit, make_program


def _as_items(kernel_data: Iterable[Any] | str) -> list[Any]:
    return [kernel_data] if isinstance(kernel_data, str) else as_list(kernel_data, "kernel_data")


def _check_base_storage(kernel: Kernel, kernel_data: list[Any]) -> None:
    """Each temporary gets storage of its own. That is the same if they are used one by one."""
    storages = {
        item.name: item.base_storage
        for item in kernel_data
        if isinstance(item, TemporaryVariable) and item.base_storage is not None
    }
    holders: dict[str, str] = {}
    for item in kernel.describe()["statements"] if storages else ():
        for name in storages.keys() & item["reads"]:
            if (holder := holders.get(storages[name], name)) != name:
                raise unsupported(f"'{name}' reading '{holder}' through their base_storage")
        holders |= {storages[name]: name for name in storages.keys() & item["writes"]}


def make_kernel(
    domains: Any,
    instructions: Any,
    kernel_data: Iterable[Any] | str = (...,),
    *,
    name: str | None = None,
    target: Any = None,
    options: Any = "",
    assumptions: Any = "",
    seq_dependencies: bool = False,
    loop_priority: Any = None,
    fixed_parameters: Mapping[str, Any] | None = None,
    temporary_variables: Mapping[str, Any] | None = None,
    substitutions: Mapping[str, Any] | None = None,
    default_order: Any = "C",
    default_offset: Any = None,
    index_dtype: Any = None,
    preambles: Iterable[tuple[str, str]] = (),
    preamble_generators: Iterable[Any] = (),
    symbol_manglers: Iterable[Any] = (),
    silenced_warnings: Any = (),
    lang_version: Any = None,
    tags: Any = None,
) -> TranslationUnit:
    """As `polyloom.make_kernel`. Instructions may also be objects with pymbolic's expressions."""
    keywords = {
        "name": name,
        "assumptions": assumptions,
        "seq_dependencies": seq_dependencies,
        "loop_priority": loop_priority or None,
        "default_order": "auto" if is_auto(default_order) else default_order,
        "default_offset": "auto" if is_auto(default_offset) else default_offset,
    }
    text = without_tags(as_lines(instructions))
    if "make_tuple(" in text:
        raise unsupported("make_tuple")
    if substitutions:
        text = as_lines([text, *substitutions.values()])
    data = [*_as_items(kernel_data), *(temporary_variables or {}).values()]
    source, kernel = Source(as_domains(domains), text, as_declarations(data), keywords).build()
    _check_base_storage(kernel, data)
    result = LoopKernel(
        kernel,
        source,
        target=target or PyOpenCLTarget(),
        options=Options().updated(options) if options else Options(),
        index_dtype=to_loopy_type(index_dtype or np.int32),
        preambles=tuple(preambles or ()),
        preamble_generators=tuple(preamble_generators or ()),
        symbol_manglers=tuple(symbol_manglers or ()),
        silenced_warnings=silenced_warnings,
        tags=tags or frozenset(),
        separate_arrays=separate_arrays_in(data),
    )
    if fixed_parameters:
        used = {name: fixed_parameters[name] for name in kernel.arg_dict.keys() & fixed_parameters}
        result = result.apply(fix_parameters, used)
    return make_program(result)


def make_function(
    domains: Any, instructions: Any, kernel_data: Iterable[Any] | str = (...,), **keywords: Any
) -> TranslationUnit:
    """As `make_kernel`, for a kernel that others call. It is inlined, so it needs no offsets."""
    keywords.pop("default_offset", None)
    data = [
        item.copy(offset=0) if isinstance(item, ArrayArg) and is_auto(item.offset) else item
        for item in _as_items(kernel_data)
    ]
    return make_kernel(domains, instructions, data, **keywords).with_entrypoints(())


def make_einsum(spec: str, arg_names: Sequence[str], **keywords: Any) -> TranslationUnit:
    """The kernel for a spec such as "ij,jk->ik". It writes `out`, and `i` runs up to `Ni`."""
    inputs, arrow, output = spec.replace(" ", "").partition("->")
    operands = inputs.split(",")
    if not arrow or not all(map(str.isalpha, "".join([*operands, output]))):
        raise ValueError(f"'spec' needs letters, commas and '->', not {spec!r}")
    if len(operands) != len(arg_names):
        raise ValueError(f"{spec!r} has {len(operands)} operands, but {len(arg_names)} are named")
    if len(set(output)) != len(output):
        raise ValueError(f"the output of {spec!r} repeats an index")
    summed = sorted(set("".join(operands)) - set(output))
    value = " * ".join(
        f"{name}[{','.join(axes)}]" for name, axes in zip(arg_names, operands, strict=True)
    )
    if summed:
        value = f"sum([{','.join(summed)}], {value})"
    inames = [*output, *summed]
    keywords.setdefault("name", f"einsum{len(inames)}to{len(output)}_kernel")
    domains = [f"{{ [{iname}] : 0 <= {iname} < N{iname} }}" for iname in inames]
    return make_kernel(domains, f"out[{','.join(output)}] = {value}", **keywords)


def make_copy_kernel(new_dim_tags: Any, old_dim_tags: Any = None) -> TranslationUnit:
    """Copies `input` to an `output` of another layout."""
    rank = len(split_names(new_dim_tags) if isinstance(new_dim_tags, str) else new_dim_tags)
    indices = ", ".join(f"i{axis}" for axis in range(rank))
    return make_kernel(
        [f"{{ [i{axis}] : 0 <= i{axis} < n{axis} }}" for axis in range(rank)],
        f"output[{indices}] = input[{indices}]",
        [
            ArrayArg("input", shape=auto, dim_tags=old_dim_tags),
            ArrayArg("output", shape=auto, dim_tags=new_dim_tags),
            ...,
        ],
    )
