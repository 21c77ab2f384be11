"""A translation unit: its kernels, their loops, and their preambles."""

from typing import Any

import islpy
import loopy
from loopy.kernel import data

from .._values import wrong_value
from ..builder import Builder
from ..calls import add_preamble, merge
from ..errors import NamingError, UnsupportedError, UsageError
from ..kernel import Kernel
from ..loops import tag_inames
from .expressions import Expressions
from .functions import Functions, Needs
from .statements import Statements
from .variables import declaration

# Polyloom leaves these loops to the C compiler.
_PLAIN_TAGS = (data.ForceSequentialTag, data.InOrderSequentialSequentialTag, data.UnrollHintTag)
# Each runs its iterations in step, which Polyloom checks as it does for ilp.
_LOCKSTEP_TAGS = (data.IlpBaseTag, data.VectorizeTag)
_SAME_TAGS = (data.UnrollTag, data.GroupInameTag, data.LocalInameTagBase)


def convert_unit(unit: Any, entrypoint: str | None, *, keep_lapack: bool = False) -> Kernel:
    if isinstance(unit, loopy.LoopKernel):
        unit = loopy.make_program(unit)
    if not isinstance(unit, loopy.TranslationUnit):
        raise wrong_value("translation_unit", "a TranslationUnit or LoopKernel of loopy", unit)
    name = _choose_entrypoint(unit, entrypoint)
    unit = _with_inferred_types(unit.with_entrypoints(name))
    needs = Needs(kernels=[name], preambles={}, keeps_lapack=keep_lapack)
    # Converting a kernel appends those that it calls.
    kernels = [_convert_kernel(unit, name, needs) for name in needs.kernels]
    kernel = merge(kernels) if len(kernels) > 1 else kernels[0]
    if needs.preambles:
        texts = (text for _, text in sorted(needs.preambles.items()))
        kernel = add_preamble(kernel, "\n".join(texts))
    return kernel


def _subkernels(unit: Any) -> dict[str, Any]:
    table = unit.callables_table.items()
    return {name: entry.subkernel for name, entry in table if hasattr(entry, "subkernel")}


def _choose_entrypoint(unit: Any, entrypoint: str | None) -> str:
    kernels = _subkernels(unit)
    if entrypoint is None:
        candidates: list[str] = sorted(unit.entrypoints or kernels)
        if len(candidates) != 1:
            raise UsageError(f"'entrypoint' must choose one of the kernels {', '.join(candidates)}")
        return candidates[0]
    if entrypoint not in kernels:
        raise NamingError(f"there is no kernel '{entrypoint}' among {', '.join(sorted(kernels))}")
    return entrypoint


def _with_inferred_types(unit: Any) -> Any:
    """loopy's inference, since Polyloom's gives wider integers. It is slow, so only at need."""
    variables = (
        variable
        for kernel in _subkernels(unit).values()
        for variable in (*kernel.args, *kernel.temporary_variables.values())
    )
    if all(variable.dtype not in (None, loopy.auto) for variable in variables):
        return unit
    return loopy.infer_unknown_types(unit, expect_completion=False)


def _convert_kernel(unit: Any, name: str, needs: Needs) -> Kernel:
    kernel = unit[name]
    if kernel.state != loopy.KernelState.INITIAL and kernel.state.name != "CALLS_RESOLVED":
        raise UnsupportedError(f"loopy has already preprocessed the kernel '{name}'")
    builder = Builder(name)
    functions = Functions(builder, kernel, unit.callables_table, needs)
    expressions = Expressions(builder, kernel, functions)
    for variable in (*kernel.args, *kernel.temporary_variables.values()):
        builder.declare(declaration(variable, expressions))
    _add_loops(builder, kernel)
    for rule in kernel.substitutions.values():
        builder.add_rule(rule.name, rule.arguments, expressions.value(rule.expression))
    Statements(builder, kernel, expressions, functions).add_all()
    functions.add_kernel_preambles()
    result = builder.finish()
    tags = {iname: tag for iname in result.inames if (tag := _tag(kernel, iname))}
    return tag_inames(result, tags) if tags else result


def _add_loops(builder: Builder, kernel: Any) -> None:
    for domain in kernel.domains:
        if domain.dim(islpy.dim_type.set):
            builder.add_domain(domain)
    for priority in sorted(kernel.loop_priority):
        inames = [iname for iname in priority if iname in kernel.inames]
        if len(inames) > 1:
            builder.add_loop_priority(inames)
    # A call can check only what is assumed of the arguments, and not of temporaries.
    assumptions = kernel.assumptions.project_out_except(kernel.arg_dict, [islpy.dim_type.param])
    if not assumptions.is_universe():
        builder.assume(assumptions)


def _tag(kernel: Any, iname: str) -> str | None:
    if iname not in kernel.inames:
        return None
    for tag in kernel.iname_tags_of_type(iname, data.InameImplementationTag):
        if isinstance(tag, _LOCKSTEP_TAGS):
            return "ilp"
        if isinstance(tag, _SAME_TAGS):
            return str(tag)
        if not isinstance(tag, _PLAIN_TAGS):
            raise UnsupportedError(f"the tag {type(tag).__name__} of '{iname}' is not supported")
    return None
