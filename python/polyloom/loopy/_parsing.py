"""Text in the kernel language as pymbolic's expressions. Importing this module needs pymbolic.

The language has Python's precedence and pymbolic's parser has not, so Python's reads the text.
"""

import ast
from typing import Any

import numpy as np
import pymbolic.primitives as p

from ._nodes import Reduction, TypeCast

_PAIRS = {
    ast.Div: p.Quotient,
    ast.FloorDiv: p.FloorDiv,
    ast.Mod: p.Remainder,
    ast.Pow: p.Power,
    ast.LShift: p.LeftShift,
    ast.RShift: p.RightShift,
}
_CHAINS = {
    ast.Add: p.Sum,
    ast.Sub: p.Sum,
    ast.Mult: p.Product,
    ast.BitAnd: p.BitwiseAnd,
    ast.BitOr: p.BitwiseOr,
    ast.BitXor: p.BitwiseXor,
}
_COMPARISONS = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}
_CASTS = frozenset(np.dtype(code).name for code in "?bhiqBHIQfdFD")


def _negative(operand: Any) -> Any:
    return -operand if type(operand) in (int, float) else p.Product((-1, operand))


def _chain(node: ast.expr, kind: Any) -> Any:
    operands = []
    while isinstance(node, ast.BinOp) and _CHAINS.get(type(node.op)) is kind:
        operand = _convert(node.right)
        operands.append(_negative(operand) if isinstance(node.op, ast.Sub) else operand)
        node = node.left
    return kind((_convert(node), *reversed(operands)))


def _comparison(node: ast.Compare) -> Any:
    operands = [_convert(each) for each in (node.left, *node.comparators)]
    operators = [_COMPARISONS[type(operator)] for operator in node.ops]
    first, *others = map(p.Comparison, operands, operators, operands[1:])
    return p.LogicalAnd((first, *others)) if others else first


def _call(name: str, operands: tuple[Any, ...]) -> Any:
    if name in _CASTS:
        return TypeCast(np.dtype(name), *operands)
    if len(operands) == 2 and (name in ("sum", "product") or isinstance(operands[0], tuple)):
        return Reduction(name, *operands)
    return p.Call(p.Variable(name), operands)


def _convert(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value=int() | float() | complex() as value):
            return value
        case ast.Name(id=name):
            return p.Variable(name)
        case ast.Tuple(elts=items) | ast.List(elts=items):
            return tuple(map(_convert, items))
        case ast.Subscript(value=array, slice=indices):
            return p.Subscript(_convert(array), _convert(indices))
        case ast.Call(func=ast.Name(id=name), args=operands):
            return _call(name, tuple(map(_convert, operands)))
        case ast.BinOp(op=operator) if type(operator) in _CHAINS:
            return _chain(node, _CHAINS[type(operator)])
        case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _PAIRS:
            return _PAIRS[type(operator)](_convert(left), _convert(right))
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return _negative(_convert(operand))
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return p.LogicalNot(_convert(operand))
        case ast.UnaryOp(op=ast.Invert(), operand=operand):
            return p.BitwiseNot(_convert(operand))
        case ast.BoolOp(op=operator, values=operands):
            kind = p.LogicalAnd if isinstance(operator, ast.And) else p.LogicalOr
            return kind(tuple(map(_convert, operands)))
        case ast.Compare():
            return _comparison(node)
        case ast.IfExp(test=condition, body=then, orelse=otherwise):
            return p.If(_convert(condition), _convert(then), _convert(otherwise))
    raise SyntaxError


def expression_from(text: str) -> Any:
    """What Python cannot read, such as a variable named `lambda`, stays text."""
    try:
        return _convert(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, RecursionError):
        return text
