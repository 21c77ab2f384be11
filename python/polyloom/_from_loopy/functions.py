"""The names that a kernel takes from outside: other kernels, and C's functions and constants."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import loopy
from loopy.codegen import PreambleInfo
from loopy.symbolic import SubArrayRef
from loopy.type_inference import TypeReader
from loopy.types import OpaqueType

from ..builder import Builder
from ..errors import UnsupportedError
from ..expr import Operand

_CONSTANTS = {"NAN": math.nan, "INFINITY": math.inf, "HUGE_VAL": math.inf}
_BESSEL = {"bessel_jn": "jn", "bessel_yn": "yn"}
_DENSE = {"inverse": "INVCallable", "solve": "SolveCallable"}  # as PyOP2 registers them
_LOOPYS_OWN = frozenset(["make_tuple", "indexof", "indexof_vec"])


class Needs(NamedTuple):
    """What the kernels of one translation unit have asked for so far."""

    kernels: list[str]
    preambles: dict[str, str]  # by the key that loopy sorts them by
    keeps_lapack: bool  # for PyOP2's inverse and solve, in place of Polyloom's


class Call(NamedTuple):
    callee: str
    assignees: Sequence[Any]
    arguments: Sequence[Any]


class Functions:
    """Declares each name in the builder when it is first used."""

    def __init__(
        self, builder: Builder, kernel: Any, callables: Mapping[str, Any], needs: Needs
    ) -> None:
        self._builder = builder
        self._kernel = kernel
        self._callables = callables
        self._needs = needs
        self._variables = kernel.all_variable_names()
        self._declarations: set[str] = set()

    def add_kernel_preambles(self) -> None:
        self._add_preambles(self._kernel.preambles)
        nothing_seen = PreambleInfo(self._kernel, set(), set(), set(), None)
        for generator in self._kernel.preamble_generators:
            self._add_preambles(generator(nothing_seen))

    def symbol(self, name: str) -> Operand:
        if name not in self._variables:
            if name in _CONSTANTS:
                return _CONSTANTS[name]
            for mangler in self._kernel.symbol_manglers:
                if (found := mangler(self._kernel, name)) is not None:
                    dtype, name = found
                    self._declare(f"{dtype.numpy_dtype} {name}")
                    break
        return self._builder.name(name)

    def in_expression(self, call: Any) -> str:
        """The name by which Polyloom knows the function."""
        name: str = call.function.name
        function = self._callables.get(name)
        if function is not None:
            if not type(function).__module__.startswith("loopy."):
                return self._foreign_in_expression(function, call)
            name = function.name
        if name in _LOOPYS_OWN:
            raise UnsupportedError(f"the function '{name}' is not supported")
        if name in _BESSEL:
            self._add_preambles([("00_math", "#include <math.h>")])
            self._declare(f"pure float64 {_BESSEL[name]}(int32, float64)")
        return _BESSEL.get(name, name)

    def as_statement(self, instruction: Any) -> Call | None:
        """None for a call that is no more than the right side of an assignment."""
        name = instruction.expression.function.name
        assignees, arguments = instruction.assignees, instruction.expression.parameters
        function = self._callables.get(name)
        if isinstance(function, loopy.CallableKernel):
            if name not in self._needs.kernels:
                self._needs.kernels.append(name)
            return Call(name, assignees, arguments)
        if function is None or type(function).__module__.startswith("loopy."):
            return None
        if _DENSE.get(function.name) == type(function).__name__:
            return self._dense(function, assignees, arguments)
        if type(function).__name__ == "PyOP2KernelCallable":
            return self._procedure(function, function.parameters, assignees)
        if assignees:
            return None
        _require_plain(function)
        return self._procedure(function, arguments, ())

    def _dense(self, function: Any, assignees: Sequence[Any], operands: Sequence[Any]) -> Call:
        if not self._needs.keeps_lapack:
            return Call(function.name, assignees, operands)
        alias = f"lapack_{function.name}"  # since the language has functions of PyOP2's names
        self._add_preambles([(alias, f"#define {alias} {function.name}")])
        size = self._kernel.get_constant_iname_length(operands[0].swept_inames[0].name)
        arguments = (*assignees, *operands, size)
        return self._procedure(function.copy(name_in_target=alias), arguments, assignees)

    def _procedure(self, function: Any, arguments: Sequence[Any], written: Sequence[Any]) -> Call:
        types = (self._parameter_type(argument, argument in written) for argument in arguments)
        return Call(self._declare_function(function, "void", types), (), arguments)

    def _foreign_in_expression(self, function: Any, call: Any) -> str:
        _require_plain(function)
        given = dict(enumerate(map(self._type_of, call.parameters)))
        typed, _ = function.with_types(given, self._callables)
        *parameters, result = (typed.arg_id_to_dtype[key].numpy_dtype for key in (*given, -1))
        return self._declare_function(typed, f"pure {result}", map(str, parameters))

    def _declare_function(self, function: Any, result: str, parameters: Iterable[str]) -> str:
        name: str = function.name_in_target or function.name
        self._declare(f"{result} {name}({', '.join(parameters)})")
        self._add_preambles(function.generate_preambles(self._kernel.target))
        return name

    def _parameter_type(self, argument: Any, is_written: bool) -> str:
        is_array = isinstance(argument, SubArrayRef)
        dtype = self._type_of(argument.subscript if is_array else argument)
        if isinstance(dtype, OpaqueType):
            return "pointer"
        if is_array:
            return f"{'inout' if is_written else 'in'} {dtype.numpy_dtype}*"
        return str(dtype.numpy_dtype)

    def _type_of(self, expression: Any) -> Any:
        return TypeReader(self._kernel, self._callables)(expression)

    def _declare(self, declaration: str) -> None:
        if declaration not in self._declarations:
            self._declarations.add(declaration)
            self._builder.add_text(f"extern {declaration}")

    def _add_preambles(self, preambles: Iterable[tuple[str, str]]) -> None:
        for key, text in preambles:
            self._needs.preambles.setdefault(key, text)


def _require_plain(function: Any) -> None:
    """A callable that prints its own calls can give them any meaning."""
    for method in ("emit_call", "emit_call_insn"):
        if getattr(type(function), method) is not getattr(loopy.ScalarCallable, method):
            raise UnsupportedError(f"the function '{function.name}' has its own {method}")
