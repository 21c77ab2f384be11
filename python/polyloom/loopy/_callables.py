"""Functions of C that a script describes to its kernels."""

from __future__ import annotations

import copy
import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from .._names import UniqueNames
from ..errors import DtypeError, NamingError
from ._diagnostics import unsupported, warn
from ._kernel import LoopKernel
from ._types import NumpyType, numpy_type
from ._unit import CallableKernel, Subject, TranslationUnit, as_unit, for_each_kernel


class ScalarCallable:
    """A subclass gives types in `with_types`, and may define the function in a preamble."""

    def __init__(
        self,
        name: str,
        arg_id_to_dtype: Mapping[Any, Any] | None = None,
        arg_id_to_descr: Mapping[Any, Any] | None = None,
        name_in_target: str | None = None,
    ) -> None:
        self.name = name
        self.arg_id_to_dtype = arg_id_to_dtype
        self.arg_id_to_descr = arg_id_to_descr
        self.name_in_target = name_in_target

    def copy(self, **changes: Any) -> ScalarCallable:
        twin = copy.copy(self)
        vars(twin).update(changes)
        return twin

    def with_types(
        self, arg_id_to_dtype: Mapping[Any, Any], callables_table: Any
    ) -> tuple[ScalarCallable, Any]:
        """A copy whose `arg_id_to_dtype` also has the result's type, under -1."""
        raise DtypeError(f"the function '{self.name}' does not define with_types")

    def generate_preambles(self, target: Any) -> Iterator[tuple[str, str]]:
        return iter(())


InKernelCallable = ScalarCallable


class Signature(NamedTuple):
    """A callable for the types of its calls."""

    name: str  # in C
    declaration: str
    preambles: tuple[tuple[str, str], ...]


def signature_of(function: Any, calls: list[dict[str, Any]], unit: TranslationUnit) -> Signature:
    """`calls` are from `Kernel.describe`. Calls with different types share the widest."""
    for method in ("emit_call", "emit_call_insn"):
        owners = [kind for kind in type(function).__mro__ if method in vars(kind)]
        if owners and not owners[0].__module__.startswith("loopy."):
            raise unsupported(f"the function '{function.name}', which has its own {method}")
    first = calls[0]["assignee_count"]
    columns = list(zip(*(call["operands"][first:] for call in calls), strict=False))
    if first > 1 or any(operand["is_array"] for column in columns for operand in column):
        raise unsupported(f"arrays or several results for the function '{function.name}'")
    for column in columns:
        if len({np.dtype(each["dtype"]).kind in "fc" for each in column if each["dtype"]}) > 1:
            warn(
                f"the function '{function.name}' is called with integers and with other numbers, "
                "and gets the widest type in all its calls, where loopy types each call"
            )
    given = {
        position: NumpyType(np.result_type(*(operand["dtype"] or np.float64 for operand in column)))
        for position, column in enumerate(columns)
    }
    typed, _ = function.with_types(given, unit.callables_table)
    types = {**given, **(typed.arg_id_to_dtype or {})}
    name = typed.name_in_target or typed.name
    result = f"pure {numpy_type(types[-1])}" if -1 in types else "void"
    parameters = ", ".join(str(numpy_type(types[position])) for position in given)
    preambles = tuple(typed.generate_preambles(unit.target) or ())
    return Signature(name, f"extern {result} {name}({parameters})", preambles)


def register_callable(
    translation_unit: Subject,
    function_identifier: str,
    callable_: Any,
    redefining_not_ok: bool = True,
) -> TranslationUnit:
    unit = as_unit(translation_unit)
    if isinstance(callable_, LoopKernel | CallableKernel):
        kernel = callable_ if isinstance(callable_, LoopKernel) else callable_.subkernel
        return unit.with_kernel(kernel.copy(name=function_identifier))
    if redefining_not_ok and unit.callables.get(function_identifier, callable_) != callable_:
        raise NamingError(f"the function '{function_identifier}' is already registered")
    return dataclasses.replace(unit, callables={**unit.callables, function_identifier: callable_})


def rename_callable(
    t_unit: Subject, old_name: str, new_name: str | None = None, existing_ok: bool = False
) -> TranslationUnit:
    unit = as_unit(t_unit)
    unit.entry(old_name)
    name = new_name or UniqueNames(unit.callables_table).new(old_name)
    if name in unit.callables_table and not existing_ok:
        raise NamingError(f"there already is a function '{name}'")

    def renamed(kernel: LoopKernel) -> LoopKernel:
        if kernel.name == old_name:
            return kernel.copy(name=name)
        if kernel.source and kernel.source.calls(old_name):
            return kernel.rebuilt(
                lambda source: source.forgetting(old_name).renaming(old_name, name)
            )
        return kernel

    kernels = {kernel.name: kernel for kernel in map(renamed, unit.kernels.values())}
    entrypoints = frozenset(name if each == old_name else each for each in unit.entrypoints)
    return TranslationUnit(kernels, entrypoints, unit.callables)


@for_each_kernel
def register_preamble_generators(kernel: LoopKernel, preamble_generators: Any) -> LoopKernel:
    return kernel.copy(preamble_generators=(*kernel.preamble_generators, *preamble_generators))


@for_each_kernel
def register_symbol_manglers(kernel: LoopKernel, manglers: Any) -> LoopKernel:
    return kernel.copy(symbol_manglers=(*manglers, *kernel.symbol_manglers))
