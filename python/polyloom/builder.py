"""Kernels from expressions, for form compilers that make no text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from . import _abi, _core
from ._values import Names, as_choice, as_isl_text, as_list, as_names
from .errors import UsageError
from .expr import Array, Expr, Operand, apply, as_operand, as_operands
from .variables import KernelDatum

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from .kernel import Kernel

_REDUCTIONS = {
    "sum": _abi.REDUCE_SUM,
    "product": _abi.REDUCE_PRODUCT,
    "min": _abi.REDUCE_MIN,
    "max": _abi.REDUCE_MAX,
}


class Builder(_core.Handle):
    """Gathers domains, variables and statements, as expressions or text, into one kernel.

    Wherever an expression is taken, so are a number and text in the kernel language. Once the
    library has refused one step, it refuses every later one in the same way.
    """

    __slots__ = ()

    def __new__(cls, name: str | None = None, *, seq_dependencies: bool = False) -> Builder:
        builder = _core.builder_new(name)
        _core.builder_set_seq_dependencies(builder, seq_dependencies)
        return builder

    def finish(self) -> Kernel:
        """Infers what was left out and gives the kernel. The builder is then used up."""
        return _core.builder_finish(self)

    # Domains and variables

    def add_domain(self, domain: object) -> None:
        """Adds domains in isl's syntax, as text, a Set, or an islpy or namedisl object."""
        _core.builder_add_domain(self, as_isl_text(domain, "domains"))

    def add_range(self, iname: str, start: Operand, stop: Operand) -> Expr:
        """Adds the domain start <= iname < stop, and gives the iname."""
        _core.builder_add_range(self, iname, start, stop)
        return self.name(iname)

    def assume(self, assumptions: object) -> None:
        """Adds a condition on the scalar arguments, such as "n mod 4 = 0"."""
        _core.builder_assume(self, as_isl_text(assumptions, "assumptions"))

    def add_loop_priority(self, inames: Names) -> None:
        """Nests these loops outermost first, where `for` blocks leave their order open."""
        _core.builder_add_loop_priority(self, as_names(inames, "loop_priority"))

    def declare(self, *kernel_data: KernelDatum) -> None:
        """Declares variables. A plain name, or "a,b", only fixes an argument's place.

        `...` stands for the arguments that are not declared.
        """
        if tagged := _core.declare(self, kernel_data, 0):
            raise UsageError(
                f"{tagged[0].name}: a Builder takes 'order' or 'strides', not 'dim_tags'"
            )

    # Expressions

    def expr(self, value: Operand) -> Expr:
        """A number, or text in the kernel language, as an expression."""
        return _core.literal(self, as_operand(self, value))

    def name(self, name: str) -> Expr:
        """An iname, a scalar variable, or a parameter of a rule."""
        return _core.expr_name(self, name)

    def array(self, name: str) -> Array:
        """A variable that takes subscripts."""
        return Array(self, name)

    def call(self, callee: str, *arguments: Operand) -> Expr:
        """Calls a substitution rule, a math function or a pure C function."""
        return _core.expr_call(self, callee, as_operands(self, arguments))

    def subarray(self, inames: Names, access: Expr | str) -> Expr:
        """The elements of `access` that the inames sweep, for a call to take."""
        return _core.expr_subarray(self, as_names(inames, "inames"), access)

    def cast(self, dtype: DTypeLike, value: Operand) -> Expr:
        return _core.expr_cast(self, dtype, as_operand(self, value))

    def reduce(self, reduction: str, inames: Names, body: Operand) -> Expr:
        """`reduction` is "sum", "product", "min" or "max"."""
        kind = as_choice(reduction, _REDUCTIONS, "reduction")
        return _core.expr_reduce(self, kind, as_names(inames, "inames"), as_operand(self, body))

    def select(self, condition: Operand, if_true: Operand, if_false: Operand) -> Expr:
        """Evaluates only the chosen side."""
        return apply(self, _abi.OP_SELECT, condition, if_true, if_false)

    def add(self, terms: Iterable[Operand]) -> Expr:
        """The sum of any number of terms, grouped from the left, in linear time."""
        return self._chain(_abi.OP_ADD, as_list(terms, "terms") or [0])

    def multiply(self, factors: Iterable[Operand]) -> Expr:
        """The product of any number of factors, grouped from the left, in linear time."""
        return self._chain(_abi.OP_MULTIPLY, as_list(factors, "factors") or [1])

    def all(self, *conditions: Operand) -> Expr:
        """The language's `and`."""
        return self._chain(_abi.OP_AND, [*conditions, *[True] * (2 - len(conditions))])

    def any(self, *conditions: Operand) -> Expr:
        """The language's `or`."""
        return self._chain(_abi.OP_OR, [*conditions, *[False] * (2 - len(conditions))])

    def not_(self, condition: Operand) -> Expr:
        return apply(self, _abi.OP_NOT, condition)

    def _chain(self, op: int, operands: list[Operand]) -> Expr:
        return apply(self, op, *operands) if len(operands) > 1 else self.expr(operands[0])

    # Statements

    def add_text(self, instructions: str) -> None:
        """Adds statements, blocks and rules in the kernel language."""
        _core.builder_add_text(self, instructions)

    def add_rule(self, name: str, parameters: Names, body: Operand) -> None:
        """Adds the substitution rule name(parameters) := body."""
        names = as_names(parameters, "parameters")
        _core.builder_add_rule(self, name, names, as_operand(self, body))

    def assign(self, target: Expr | str, value: Operand, options: str | None = None) -> None:
        """`options` are what the language allows between braces, such as "id=a, dep=b"."""
        _core.builder_assign(self, target, as_operand(self, value), options)

    def add_call(
        self,
        callee: str,
        assignees: Iterable[Expr | str],
        arguments: Iterable[Operand],
        options: str | None = None,
    ) -> None:
        """A statement that calls a kernel, a C function, "inverse" or "solve"."""
        values = as_operands(self, as_list(arguments, "arguments"))
        _core.builder_add_call(self, callee, as_list(assignees, "assignees"), values, options)

    def add_verbatim(
        self,
        code: str,
        reads: Names = (),
        writes: Names = (),
        options: str | None = None,
        *,
        pure: bool = False,
    ) -> None:
        """A statement in C that sees these names. Unless it is pure, it has hidden effects."""
        read, written = as_names(reads, "reads"), as_names(writes, "writes")
        _core.builder_add_verbatim(self, code, read, written, pure, options)

    @contextmanager
    def for_(self, inames: Names) -> Iterator[None]:
        """A `for` block around the statements of the `with` statement."""
        _core.builder_begin_for(self, as_names(inames, "inames"))
        yield
        _core.builder_end(self)

    @contextmanager
    def if_(self, condition: Operand) -> Iterator[None]:
        """An `if` block. Inside the `with` statement, `elif_` and `else_` start later branches."""
        _core.builder_begin_if(self, as_operand(self, condition))
        yield
        _core.builder_end(self)

    def elif_(self, condition: Operand) -> None:
        _core.builder_elif(self, as_operand(self, condition))

    def else_(self) -> None:
        _core.builder_else(self)


_core.register("builder", Builder)
