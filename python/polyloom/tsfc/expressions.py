"""GEM's scalar expressions."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from gem import gem

from .. import _abi, _core
from ..builder import Builder
from ..errors import UnsupportedError
from ..expr import COMPARISONS, Expr, Operand

_OPERATORS = {
    gem.Sum: _abi.OP_ADD,
    gem.Product: _abi.OP_MULTIPLY,
    gem.Division: _abi.OP_DIVIDE,
    gem.FloorDiv: _abi.OP_FLOOR_DIVIDE,
    gem.Remainder: _abi.OP_MODULO,
    gem.Power: _abi.OP_POWER,
    gem.LogicalNot: _abi.OP_NOT,
    gem.LogicalAnd: _abi.OP_AND,
    gem.LogicalOr: _abi.OP_OR,
    gem.Conditional: _abi.OP_SELECT,
}
_EXTREMES = {gem.MinValue: "min", gem.MaxValue: "max"}
_BESSEL = {"cyl_bessel_j": "jn", "cyl_bessel_y": "yn"}
_RENAMED = {"ln": "log", **_BESSEL}
_COMPOUNDS = frozenset([*_OPERATORS, *_EXTREMES, gem.Comparison, gem.MathFunction])


class Temporary(NamedTuple):
    name: str
    indices: tuple[Any, ...]  # the free indices that it is stored for, before its own shape


class Expressions:
    """Translates nodes within the loops that are open. A node with a temporary reads that."""

    def __init__(self, builder: Builder, temporaries: Mapping[Any, Temporary]) -> None:
        self._builder = builder
        self._temporaries = temporaries
        self._declared: set[str] = set()
        self._inames: dict[Any, Expr] = {}
        # By id, since GEM's hash is a call into Python. The tree keeps each node alive.
        self._known: dict[int, Operand] = {}
        self._leaves: dict[type, Callable[[Any], Operand]] = {
            gem.Literal: lambda node: node.array.item(),
            gem.Zero: lambda node: node.value,
            gem.Variable: lambda node: self.entry(node, ()),
            gem.Indexed: lambda node: self.entry(node.children[0], node.multiindex),
            gem.FlexiblyIndexed: self._strided_entry,
            gem.Delta: self._delta,
        }

    @contextmanager
    def within(self, inames: Mapping[Any, Expr]) -> Iterator[None]:
        """Gives these indices values for the length of the block."""
        outer = self._inames, self._known
        self._inames, self._known = {**self._inames, **inames}, {}
        yield
        self._inames, self._known = outer

    def value(self, root: Any) -> Operand:
        """Walks with a stack of its own, since a tree can be deeper than Python's."""
        known, temporaries = self._known, self._temporaries
        stack: list[tuple[Any, Sequence[Any]]] = [(root, ())]
        while stack:
            node, operands = stack.pop()
            key = id(node)
            if operands:
                known[key] = self._compound(node, [known[id(operand)] for operand in operands])
            elif key in known:
                continue
            elif node in temporaries:
                known[key] = self.entry(node, ())
            elif type(node) in _COMPOUNDS:
                operands = self._operands(node)
                stack.append((node, operands))
                stack += [(operand, ()) for operand in operands]
            else:
                known[key] = self._leaf(node)
        return known[id(root)]

    def definition(self, node: Any) -> Operand:
        """What a node's temporary is to hold."""
        if type(node) in _COMPOUNDS:
            return self._compound(node, [*map(self.value, self._operands(node))])
        return self._leaf(node)

    def _operands(self, node: Any) -> Sequence[Any]:
        """Nested sums or products as one chain from the left, which is built in linear time.

        Swapping two operands changes no value, so the chain may lead through either.
        """
        kind, chain = type(node), []
        first, *others = node.children
        while kind is gem.Sum or kind is gem.Product:
            (second,) = others
            if type(first) is not kind or first in self._temporaries:
                if type(second) is not kind or second in self._temporaries:
                    break
                first, second = second, first
            chain.append(second)
            first, *others = first.children
        return [first, *others, *reversed(chain)]

    def entry(self, tensor: Any, position: Iterable[Any]) -> Expr:
        return self._subscript(tensor, [self._index(index) for index in position])

    def _subscript(self, tensor: Any, subscripts: list[Operand]) -> Expr:
        if isinstance(tensor, gem.Variable):
            return _core.expr_index(self._builder, tensor.name, subscripts)
        temporary = self._temporaries.get(tensor)
        if temporary is None:
            raise _refusal(tensor)
        leading = [self._inames[index] for index in temporary.indices]
        return _core.expr_index(self._builder, temporary.name, [*leading, *subscripts])

    def _index(self, index: Any) -> Operand:
        """Also an offset or a stride, which may be a node."""
        if isinstance(index, gem.Index):
            return self._inames[index]
        if isinstance(index, gem.VariableIndex):
            return self.value(index.expression)
        return self.value(index) if isinstance(index, gem.Node) else int(index)

    def _strided_entry(self, node: Any) -> Expr:
        builder, subscripts = self._builder, list[Operand]()
        for offset, steps in node.dim2idxs:
            terms = [builder.multiply(map(self._index, step)) for step in steps]
            subscripts.append(builder.add([self._index(offset), *terms]))
        return self._subscript(node.children[0], subscripts)

    def _delta(self, node: Any) -> Expr:
        is_diagonal = self._builder.expr(self._index(node.i)) == self._index(node.j)
        return self._builder.select(is_diagonal, 1.0, 0.0)

    def _leaf(self, node: Any) -> Operand:
        translate = self._leaves.get(type(node))
        if translate is None:
            raise _refusal(node)
        return translate(node)

    def _compound(self, node: Any, operands: list[Operand]) -> Expr:
        kind = type(node)
        if kind in _OPERATORS:
            return _core.expr_apply(self._builder, _OPERATORS[kind], operands)
        if kind is gem.Comparison:
            return _core.expr_apply(self._builder, COMPARISONS[node.operator], operands)
        if kind in _EXTREMES:
            return _core.expr_call(self._builder, _EXTREMES[kind], operands)
        return self._function(node.name, operands)

    def _function(self, name: str, operands: list[Operand]) -> Expr:
        if name in _BESSEL and name not in self._declared:
            self._declared.add(name)
            self._builder.add_text(f"extern pure float64 {_BESSEL[name]}(int32, float64)")
        return _core.expr_call(self._builder, _RENAMED.get(name, name), operands)


def _refusal(node: Any) -> Exception:
    if isinstance(node, gem.Failure):
        failure: Exception = node.exception
        return failure
    return UnsupportedError(f"GEM's {type(node).__name__} has no place in a scheduled kernel")
