"""Expressions of a Builder, written with Python's operators."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NoReturn, TypeAlias

from . import _abi, _core
from ._values import NUMPY_NUMBERS, Number
from .errors import UsageError

if TYPE_CHECKING:
    from .builder import Builder

COMPARISONS = {
    "<": _abi.OP_LESS,
    "<=": _abi.OP_LESS_EQUAL,
    ">": _abi.OP_GREATER,
    ">=": _abi.OP_GREATER_EQUAL,
    "==": _abi.OP_EQUAL,
    "!=": _abi.OP_NOT_EQUAL,
}


def as_operand(builder: Builder, value: Operand) -> Operand:
    """A NumPy scalar keeps its type, where a Python number is weak."""
    if isinstance(value, NUMPY_NUMBERS):
        return _core.expr_cast(builder, value.dtype, value.item())
    return value


def as_operands(builder: Builder, values: Iterable[Operand]) -> list[Operand]:
    return [as_operand(builder, value) for value in values]


def apply(builder: Builder, op: int, *operands: Operand) -> Expr:
    return _core.expr_apply(builder, op, as_operands(builder, operands))


def _forward(op: int) -> Callable[[Expr, Operand], Expr]:
    def operator(left: Expr, right: Operand) -> Expr:
        builder = left._owner
        return _core.expr_apply(builder, op, (left, as_operand(builder, right)))

    return operator


def _reflected(op: int) -> Callable[[Expr, Operand], Expr]:
    def operator(right: Expr, left: Operand) -> Expr:
        builder = right._owner
        return _core.expr_apply(builder, op, (as_operand(builder, left), right))

    return operator


class Expr(_core.Handle):
    """An expression that belongs to one Builder.

    Arithmetic, comparison and bitwise operators build larger ones. Python does not let a class
    define `and`, `or` and `not`; see `Builder.all`, `Builder.any` and `Builder.not_`.
    """

    __slots__ = ()
    __array_ufunc__ = None  # makes NumPy's scalars defer to the reflected operators
    _owner: Builder

    __add__, __radd__ = _forward(_abi.OP_ADD), _reflected(_abi.OP_ADD)
    __sub__, __rsub__ = _forward(_abi.OP_SUBTRACT), _reflected(_abi.OP_SUBTRACT)
    __mul__, __rmul__ = _forward(_abi.OP_MULTIPLY), _reflected(_abi.OP_MULTIPLY)
    __truediv__, __rtruediv__ = _forward(_abi.OP_DIVIDE), _reflected(_abi.OP_DIVIDE)
    __floordiv__, __rfloordiv__ = _forward(_abi.OP_FLOOR_DIVIDE), _reflected(_abi.OP_FLOOR_DIVIDE)
    __mod__, __rmod__ = _forward(_abi.OP_MODULO), _reflected(_abi.OP_MODULO)
    __pow__, __rpow__ = _forward(_abi.OP_POWER), _reflected(_abi.OP_POWER)
    __and__, __rand__ = _forward(_abi.OP_BIT_AND), _reflected(_abi.OP_BIT_AND)
    __or__, __ror__ = _forward(_abi.OP_BIT_OR), _reflected(_abi.OP_BIT_OR)
    __xor__, __rxor__ = _forward(_abi.OP_BIT_XOR), _reflected(_abi.OP_BIT_XOR)
    __lshift__, __rlshift__ = _forward(_abi.OP_SHIFT_LEFT), _reflected(_abi.OP_SHIFT_LEFT)
    __rshift__, __rrshift__ = _forward(_abi.OP_SHIFT_RIGHT), _reflected(_abi.OP_SHIFT_RIGHT)
    __lt__, __le__ = _forward(_abi.OP_LESS), _forward(_abi.OP_LESS_EQUAL)
    __gt__, __ge__ = _forward(_abi.OP_GREATER), _forward(_abi.OP_GREATER_EQUAL)
    __eq__ = _forward(_abi.OP_EQUAL)  # type: ignore[assignment]
    __ne__ = _forward(_abi.OP_NOT_EQUAL)  # type: ignore[assignment]

    def __neg__(self) -> Expr:
        return apply(self._owner, _abi.OP_NEGATE, self)

    def __pos__(self) -> Expr:
        return self

    def __invert__(self) -> Expr:
        return apply(self._owner, _abi.OP_BIT_NOT, self)

    def __abs__(self) -> Expr:
        return _core.expr_call(self._owner, "abs", (self,))

    def __bool__(self) -> NoReturn:
        raise UsageError(
            "an Expr has no truth value until the kernel runs; use the Builder's if_, select, "
            "all, any or not_, and write 'a < b < c' as two comparisons"
        )


class Array:
    """A name that takes subscripts: `a[i, j]` is an Expr."""

    __slots__ = ("_builder", "name")
    __iter__ = None  # Python would otherwise count through __getitem__ without end

    def __init__(self, builder: Builder, name: str) -> None:
        self._builder = builder
        self.name = name

    def __getitem__(self, indices: Operand | tuple[Operand, ...]) -> Expr:
        axes = indices if isinstance(indices, tuple) else (indices,)
        return _core.expr_index(self._builder, self.name, axes)

    def __repr__(self) -> str:
        return f"<Array {self.name}>"


Operand: TypeAlias = Expr | Number | str

_core.register("expr", Expr)
