"""From a translation unit to the one Polyloom kernel that stands for it."""

import dataclasses
from collections.abc import Iterable, Mapping
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from .. import calls, combine
from ..errors import DtypeError, NamingError
from ..kernel import Kernel
from ..parameters import add_dtypes
from ..storage import tag_array_axes
from ._callables import Signature, signature_of
from ._diagnostics import SEE_MANUAL
from ._kernel import LoopKernel, with_index_type
from ._output_types import with_literal_outputs, with_narrow_outputs
from ._source import Source
from ._targets import CCompiler
from ._types import NumpyType, numpy_type
from ._unit import Subject, TranslationUnit, as_unit, make_program

_MOST_TYPING_ROUNDS = 16  # one for each level of calls within calls


def _declare(source: Source, name: str, target_name: str, line: str) -> Source:
    return source.renaming(name, target_name).declaring(name, line)


def _resolve_name(kernel: LoopKernel, name: str, unit: TranslationUnit) -> LoopKernel:
    if name in unit.kernels:
        return kernel.rebuilt(lambda source: source.calling_kernel(name))
    for mangler in kernel.symbol_manglers:
        if (found := mangler(kernel, name)) is not None:
            line = f"extern {numpy_type(found[0])} {found[1]}"
            return kernel.rebuilt(partial(_declare, name=name, target_name=found[1], line=line))
    raise NamingError(
        f"kernel '{kernel.name}': '{name}' is not declared, and is neither a function, a rule nor "
        f"a kernel; for loopy's own functions, {SEE_MANUAL}"
    )


def _unknown_names(kernel: LoopKernel) -> frozenset[str]:
    return kernel.source.unknown if kernel.source else frozenset()


def _called_names(kernel: LoopKernel) -> set[str]:
    return {call["name"] for call in kernel.description["calls"]}


def _without_built_ins(kernel: LoopKernel, unit: TranslationUnit) -> LoopKernel:
    """A script's own function takes the place of one that is built in, such as j0 or clamp."""
    source, names = kernel.source, unit.callables_table.keys() - {kernel.name}
    for name in sorted(names - _called_names(kernel)) if names else ():
        if source and source.calls(name) and not source.defines_rule(name):
            kernel = kernel.rebuilt(partial(Source.with_stand_in, name=name))
    return kernel


def _reachable(unit: TranslationUnit, entry: LoopKernel) -> list[LoopKernel]:
    """The entry first. Only the names of callables are still unknown in them."""
    found = [entry]
    for position, kernel in enumerate(found):
        found[position] = _without_built_ins(kernel, unit)
        for name in sorted(_unknown_names(found[position]) - unit.callables.keys()):
            found[position] = _resolve_name(found[position], name, unit)
        if len(unit.kernels) > 1:
            called = _called_names(found[position])
            new = (called & unit.kernels.keys()) - {each.name for each in found}
            found += [unit[name] for name in sorted(new)]
    return found


def _merged(kernels: list[LoopKernel]) -> Kernel:
    return calls.merge(each.kernel for each in kernels) if kernels[1:] else kernels[0].kernel


def _with_signatures(kernel: LoopKernel, signatures: Mapping[str, Signature]) -> LoopKernel:
    def declare_all(source: Source) -> Source:
        for name, signature in signatures.items():
            source = _declare(source, name, signature.name, signature.declaration)
        return source

    return kernel.rebuilt(declare_all) if signatures else kernel


def _calls_in(kernel: Kernel, index_dtype: NumpyType) -> list[dict[str, Any]]:
    """Where no input is int64, that type comes from inames, which loopy gives `index_dtype`."""
    made: list[dict[str, Any]] = kernel.describe()["calls"]
    if all(argument.dtype != np.int64 or argument.is_output for argument in kernel.args):
        for operand in (operand for call in made for operand in call["operands"]):
            if operand["dtype"] == "int64":
                operand["dtype"] = index_dtype.numpy_dtype
    return made


def _type_callables(
    unit: TranslationUnit, kernels: list[LoopKernel], dtypes: Mapping[str, Any]
) -> tuple[Kernel, dict[str, Signature]]:
    """One call's result may be another's argument, so this goes on until no type changes."""
    signatures: dict[str, Signature] = {}
    for _ in range(_MOST_TYPING_ROUNDS):
        kernel = _merged([_with_signatures(each, signatures) for each in kernels])
        kernel = with_index_type(add_dtypes(kernel, dtypes), kernels[0].index_dtype)
        made = _calls_in(kernel, kernels[0].index_dtype) if unit.callables else []
        found = {}
        for name, function in unit.callables.items():
            known_as = signatures[name].name if name in signatures else name
            if own := [call for call in made if call["name"] == known_as]:
                found[name] = signature_of(function, own, unit)
        if found == signatures:
            return kernel, signatures
        signatures = found
    raise DtypeError(f"kernel '{kernels[0].name}': the types of its functions do not settle")


def _preambles(kernel: LoopKernel) -> list[tuple[str, str]]:
    seen = SimpleNamespace(
        kernel=kernel, seen_dtypes=set(), seen_functions=set(), seen_atomic_dtypes=set()
    )
    generated = (entry for generate in kernel.preamble_generators for entry in generate(seen) or ())
    return [*kernel.preambles, *generated]


def link(unit: TranslationUnit, entry: LoopKernel, dtypes: Mapping[str, Any]) -> Kernel:
    """`dtypes` are for the arguments that have none."""
    kernels = _reachable(unit, entry)
    kernel, signatures = _type_callables(unit, kernels, dtypes)
    entries = [entry for each in kernels for entry in _preambles(each)]
    entries += [entry for signature in signatures.values() for entry in signature.preambles]
    if entries:
        texts = dict(reversed(entries))  # of those with one tag, the first counts
        kernel = calls.add_preamble(kernel, "\n".join(texts[tag] for tag in sorted(texts)))
    compiler = getattr(entry.target, "compiler", None)
    if isinstance(compiler, CCompiler):
        kernel = compiler.configure(kernel)
    kernel = with_narrow_outputs(with_literal_outputs(kernel))
    for name, tags in entry.separate_arrays.items():
        kernel = tag_array_axes(kernel, name, tags)
    return with_index_type(kernel, entry.index_dtype) if entry.separate_arrays else kernel


def inline_callable_kernel(translation_unit: Subject, function_name: str) -> TranslationUnit:
    """Makes the callee's loops those of its callers, so that they can be transformed together."""
    unit = as_unit(translation_unit)
    if function_name not in unit.kernels:
        raise NamingError(f"there is no kernel '{function_name}' to inline")
    if unit.callables or any(
        _unknown_names(each) - unit.kernels.keys() for each in unit.kernels.values()
    ):
        return unit  # linking inlines it, once the types of those are known
    inlined = {}
    for name in unit.entrypoints:
        kernels = _reachable(unit, unit[name])
        preambles = tuple(entry for each in kernels for entry in _preambles(each))
        inlined[name] = dataclasses.replace(
            kernels[0], kernel=_merged(kernels), source=None, steps=(), preambles=preambles
        )
    return dataclasses.replace(unit, kernels={**unit.kernels, **inlined})


def fuse_kernels(
    kernels: Iterable[Subject], suffixes: Any = None, data_flow: Any = None
) -> TranslationUnit:
    units = [as_unit(each) for each in kernels]
    parts = (
        to_polyloom(unit)
        if unit.callables or len(unit.kernels) > 1 or _unknown_names(unit.entry())
        else unit.entry().kernel
        for unit in units
    )
    fused = combine.fuse_kernels(parts, suffixes, data_flow)
    preambles = tuple(entry for unit in units for entry in _preambles(unit.entry()))
    first = units[0].entry()
    return make_program(first.copy(kernel=fused, source=None, steps=(), preambles=preambles))


def to_polyloom(subject: Subject, entrypoint: str | None = None) -> Kernel:
    """Polyloom's own kernel, for `polyloom.compile`, `polyloom.auto_schedule` and the rest."""
    unit = as_unit(subject)
    return link(unit, unit.entry(entrypoint), {})
