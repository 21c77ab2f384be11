"""pymbolic's expressions as text in the kernel language, and back.

Nodes are told apart by their `mapper_method`, so printing needs neither pymbolic nor loopy.
"""

import dataclasses
import importlib.util
import math
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from .._values import NUMPY_NUMBERS, as_constant_text
from ._diagnostics import unsupported
from ._types import numpy_type

_CHAINS = {
    "map_product": "*",
    "map_logical_and": " and ",
    "map_logical_or": " or ",
    "map_bitwise_and": " & ",
    "map_bitwise_or": " | ",
    "map_bitwise_xor": " ^ ",
}
# A form, and the fields that fill it.
_FORMS = {
    "map_quotient": ("({} / {})", "numerator", "denominator"),
    "map_floor_div": ("({} // {})", "numerator", "denominator"),
    "map_remainder": ("({} % {})", "numerator", "denominator"),
    "map_power": ("({}**{})", "base", "exponent"),
    "map_left_shift": ("({} << {})", "shiftee", "shift"),
    "map_right_shift": ("({} >> {})", "shiftee", "shift"),
    "map_bitwise_not": ("(~{})", "child"),
    "map_logical_not": ("(not {})", "child"),
    "map_if": ("({} if {} else {})", "then", "condition", "else_"),
    "map_common_subexpression": ("{}", "child"),
}


def is_expression(value: object) -> bool:
    return hasattr(value, "mapper_method")


def listed(nodes: Iterable[Any]) -> str:
    return ", ".join(map(as_text, nodes))


def _negated(node: Any) -> str | None:
    """The x of -1*x or of a negative integer, since an unsigned type holds no -1."""
    if type(node) is int and node < 0:
        return str(-node)
    if getattr(node, "mapper_method", None) == "map_product" and len(node.children) > 1:
        first, *others = node.children
        if type(first) is int and first == -1:
            return "*".join(map(as_text, others))
    return None


def _sum(node: Any) -> str:
    first, *others = node.children or (0,)
    terms = (f" - {text}" if (text := _negated(term)) else f" + {as_text(term)}" for term in others)
    return f"({as_text(first)}{''.join(terms)})"


def _fold(function: str, node: Any) -> str:
    first, *others = map(as_text, node.children)
    for other in others:
        # A bare iname in the first place would make it a reduction.
        first = f"{function}({first}{' * 1' * first.isidentifier()}, {other})"
    return first


def _subscript(node: Any) -> str:
    indices = node.index if isinstance(node.index, tuple) else (node.index,)
    plain = (int(index) if isinstance(index, np.integer) else index for index in indices)
    return f"{as_text(node.aggregate)}[{listed(plain)}]"


def _reduction(node: Any) -> str:
    operands = node.expr if isinstance(node.expr, tuple) else (node.expr,)
    return f"{node.operation}([{listed(node.inames)}], {listed(operands)})"


_PRINTERS: dict[str, Callable[[Any], str]] = {
    "map_variable": lambda node: str(node.name),
    "map_tagged_variable": lambda node: str(node.name),
    "map_subscript": _subscript,
    "map_sum": _sum,
    "map_min": lambda node: _fold("min", node),
    "map_max": lambda node: _fold("max", node),
    "map_comparison": lambda node: f"({as_text(node.left)} {node.operator} {as_text(node.right)})",
    "map_call": lambda node: f"{as_text(node.function)}({listed(node.parameters)})",
    "map_nan": lambda node: as_text((node.data_type or float)(math.nan)),
    "map_type_cast": lambda node: f"{numpy_type(node.type)}({as_text(node.child)})",
    "map_reduction": _reduction,
    "map_sub_array_ref": lambda node: f"[{listed(node.swept_inames)}]: {as_text(node.subscript)}",
}


def _number(value: Any) -> str:
    text = as_constant_text(value, "expression")
    if isinstance(value, NUMPY_NUMBERS):
        return f"{value.dtype}({text})"
    return text if text.replace(".", "").isalnum() else f"({text})"


def as_text(node: Any) -> str:
    """Text stays as it is. Anything else comes out as one operand."""
    if isinstance(node, str):
        return node
    if isinstance(node, (int, float, complex, *NUMPY_NUMBERS)):
        return _number(node)
    if isinstance(node, tuple | list):
        return f"[{listed(node)}]"
    method = getattr(node, "mapper_method", "")
    if method in _CHAINS:
        negated = _negated(node)
        return (
            f"(-{negated})" if negated else f"({_CHAINS[method].join(map(as_text, node.children))})"
        )
    if method in _FORMS:
        form, *fields = _FORMS[method]
        return form.format(*(as_text(getattr(node, field)) for field in fields))
    if method in _PRINTERS:
        return _PRINTERS[method](node)
    raise unsupported(f"the {type(node).__name__} '{node}' in an expression")


def without_tags(text: str) -> str:
    """loopy's `a$tag[i]` only marks some accesses to `a`."""
    return re.sub(r"(?<=\w)\$\w+", "", text) if "$" in text else text


def parse(text: str) -> Any:
    """A pymbolic expression. Without pymbolic, all but an integer stays text."""
    if text.isdecimal():
        return int(text)
    if importlib.util.find_spec("pymbolic") is None:
        return text
    from ._parsing import expression_from

    return expression_from(text)


def walk(node: Any) -> Iterator[Any]:
    """An expression and all those within it, parents first."""
    if is_expression(node):
        yield node
        node = tuple(getattr(node, field.name) for field in dataclasses.fields(node))
    if isinstance(node, tuple | list):
        for child in node:
            yield from walk(child)


def reductions_in(node: Any) -> list[Any]:
    return [each for each in walk(node) if each.mapper_method == "map_reduction"]


def get_dependencies(expr: Any) -> frozenset[str]:
    """The names in an expression, without functions and the inames that it reduces over."""
    nodes = list(walk(expr))
    names = {each.name for each in nodes if each.mapper_method == "map_variable"}
    names -= {as_text(each.function) for each in nodes if each.mapper_method == "map_call"}
    return frozenset(names.difference(*(each.inames for each in reductions_in(expr))))
