"""pymbolic's expressions, and those that loopy adds."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from loopy import symbolic
from pymbolic import primitives

from .. import _abi
from .._values import NUMPY_NUMBERS
from ..builder import Builder
from ..errors import UnsupportedError
from ..expr import COMPARISONS, Expr, Operand, apply
from .functions import Functions

# The operator, and the fields that hold its operands.
_FIXED = {
    primitives.Quotient: (_abi.OP_DIVIDE, ["numerator", "denominator"]),
    primitives.FloorDiv: (_abi.OP_FLOOR_DIVIDE, ["numerator", "denominator"]),
    primitives.Remainder: (_abi.OP_MODULO, ["numerator", "denominator"]),
    primitives.Power: (_abi.OP_POWER, ["base", "exponent"]),
    primitives.LeftShift: (_abi.OP_SHIFT_LEFT, ["shiftee", "shift"]),
    primitives.RightShift: (_abi.OP_SHIFT_RIGHT, ["shiftee", "shift"]),
    primitives.BitwiseNot: (_abi.OP_BIT_NOT, ["child"]),
    primitives.LogicalNot: (_abi.OP_NOT, ["child"]),
    primitives.If: (_abi.OP_SELECT, ["condition", "then", "else_"]),
}
_BITWISE = {
    primitives.BitwiseAnd: _abi.OP_BIT_AND,
    primitives.BitwiseOr: _abi.OP_BIT_OR,
    primitives.BitwiseXor: _abi.OP_BIT_XOR,
}


class Expressions:
    def __init__(self, builder: Builder, kernel: Any, functions: Functions) -> None:
        self._builder = builder
        self._kernel = kernel
        self._functions = functions
        self._is_in_index = False
        self._handlers: dict[type, Callable[[Any], Operand]] = {
            **dict.fromkeys(_FIXED, self._fixed),
            **dict.fromkeys([*_BITWISE, primitives.Min, primitives.Max], self._fold),
            primitives.Variable: self._variable,
            primitives.Subscript: self._subscript,
            primitives.Sum: self._sum,
            primitives.Product: self._product,
            primitives.Comparison: self._comparison,
            primitives.Call: self._call,
            primitives.LogicalAnd: lambda node: builder.all(*map(self.value, node.children)),
            primitives.LogicalOr: lambda node: builder.any(*map(self.value, node.children)),
            primitives.CommonSubexpression: lambda node: self.value(node.child),
            primitives.NaN: lambda node: (node.data_type or float)(math.nan),
            symbolic.TaggedVariable: self._variable,
            symbolic.TypeCast: self._cast,
            symbolic.Reduction: self._reduction,
            symbolic.SubArrayRef: self._subarray,
        }

    def value(self, node: Any) -> Operand:
        handler = self._handlers.get(type(node))
        if handler is not None:
            return handler(node)
        if self._is_in_index and isinstance(node, np.integer):
            return int(node)  # a cast would hide that the index is affine
        if isinstance(node, (int, float, complex, *NUMPY_NUMBERS)):
            return node
        raise UnsupportedError(f"the {type(node).__name__} '{node}' is not supported")

    def index(self, node: Any) -> Operand:
        """A subscript, an extent or a stride."""
        was_in_index, self._is_in_index = self._is_in_index, True
        result = self.value(node)
        self._is_in_index = was_in_index
        return result

    def _variable(self, node: Any) -> Operand:
        if node.name in self._kernel.substitutions:
            return self._builder.call(node.name)
        return self._functions.symbol(node.name)

    def _subscript(self, node: Any) -> Expr:
        if not isinstance(node.aggregate, primitives.Variable):
            raise UnsupportedError(f"the subscript of an expression in '{node}' is not supported")
        name, indices = node.aggregate.name, node.index_tuple
        # loopy lets a[0] stand for an array without axes, and Slate relies on that.
        if indices == (0,) and getattr(self._kernel.arg_dict.get(name), "shape", None) == ():
            indices = ()
        return self._builder.array(name)[tuple(map(self.index, indices))]

    def _subarray(self, node: Any) -> Expr:
        inames = [iname.name for iname in node.swept_inames]
        return self._builder.subarray(inames, self._subscript(node.subscript))

    def _fixed(self, node: Any) -> Expr:
        op, fields = _FIXED[type(node)]
        return apply(self._builder, op, *(self.value(getattr(node, field)) for field in fields))

    def _fold(self, node: Any) -> Operand:
        result, *others = map(self.value, node.children)
        for other in others:
            if type(node) in _BITWISE:
                result = apply(self._builder, _BITWISE[type(node)], result, other)
            else:
                result = self._builder.call(type(node).__name__.lower(), result, other)
        return result

    # pymbolic writes a - b as a + -1*b and a - 1 as a + -1, but an unsigned type holds no -1.

    def _sum(self, node: Any) -> Expr:
        terms: list[Operand] = []
        for child in node.children:
            if terms and type(child) is int and child < 0:
                terms = [self._builder.add(terms) - -child]
            else:
                terms.append(self.value(child))
        return self._builder.add(terms)

    def _product(self, node: Any) -> Expr:
        factors = [self.value(child) for child in node.children]
        if len(factors) > 1 and type(factors[0]) is int and factors[0] == -1:
            factors[:2] = [-self._builder.expr(factors[1])]
        return self._builder.multiply(factors)

    def _comparison(self, node: Any) -> Expr:
        operands = self.value(node.left), self.value(node.right)
        return apply(self._builder, COMPARISONS[node.operator], *operands)

    def _cast(self, node: Any) -> Expr:
        return self._builder.cast(node.type.numpy_dtype, self.value(node.child))

    def _call(self, node: Any) -> Expr:
        name = node.function.name
        if name not in self._kernel.substitutions:
            name = self._functions.in_expression(node)
        return self._builder.call(name, *map(self.value, node.parameters))

    def _reduction(self, node: Any) -> Expr:
        builder, operation = self._builder, str(node.operation)
        if operation not in ("sum", "product", "min", "max", "any", "all"):
            raise UnsupportedError(f"the reduction '{operation}' is not supported")
        body = self.value(node.expr)
        if operation == "any":
            return builder.reduce("sum", node.inames, builder.select(body, 1, 0)) != 0
        if operation == "all":
            return builder.reduce("sum", node.inames, builder.select(body, 0, 1)) == 0
        return builder.reduce(operation, node.inames, body)
