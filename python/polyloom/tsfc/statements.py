"""Impero's loops and statements."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from gem import gem, impero

from .._names import UniqueNames
from ..builder import Builder
from ..expr import Expr, Operand
from ..variables import TemporaryVariable
from .expressions import Expressions, Temporary


class Statements:
    """Adds a tree to a builder, with an iname of its own for each loop."""

    def __init__(
        self, builder: Builder, program: Any, taken: Iterable[str], index_names: Mapping[Any, str]
    ) -> None:
        self._builder = builder
        self._names = UniqueNames(taken)
        self._index_names = index_names
        temporaries = {
            node: self._declare(f"t{number}", node, program.indices[node])
            for number, node in enumerate(program.temporaries)
        }
        self._expressions = Expressions(builder, temporaries)
        self._handlers: dict[type, Callable[[Any], None]] = {
            impero.Block: self._block,
            impero.For: self._for,
            impero.Evaluate: self._evaluate,
            impero.Initialise: self._initialise,
            impero.Accumulate: self._accumulate,
            impero.Return: self._return,
            impero.ReturnAccumulate: self._return_accumulate,
        }

    def add(self, node: Any) -> None:
        self._handlers[type(node)](node)

    def _declare(self, stem: str, node: Any, indices: tuple[Any, ...]) -> Temporary:
        name = self._names.new(stem)
        if isinstance(node, gem.Constant):
            table = np.zeros(node.shape, node.dtype) if isinstance(node, gem.Zero) else node.array
            self._builder.declare(TemporaryVariable(name, initializer=table, read_only=True))
        else:
            shape = (*(index.extent for index in indices), *node.shape)
            self._builder.declare(TemporaryVariable(name, shape=shape))
        return Temporary(name, indices)

    def _add_ranges(self, indices: Sequence[Any]) -> tuple[list[str], dict[Any, Expr]]:
        inames = [self._names.new(self._index_names.get(index, "i")) for index in indices]
        values = {
            index: self._builder.add_range(iname, 0, int(index.extent))
            for index, iname in zip(indices, inames, strict=True)
        }
        return inames, values

    @contextmanager
    def _loops(self, indices: Sequence[Any]) -> Iterator[None]:
        inames, values = self._add_ranges(indices)
        with self._builder.for_(inames), self._expressions.within(values):
            yield

    def _block(self, block: Any) -> None:
        for child in block.children:
            self.add(child)

    def _for(self, loop: Any) -> None:
        with self._loops([loop.index]):
            self._block(loop)

    def _evaluate(self, statement: Any) -> None:
        node, expressions = statement.expression, self._expressions
        if isinstance(node, gem.Constant):
            return
        if isinstance(node, gem.ListTensor):
            for position, entry in np.ndenumerate(node.array):
                self._assign(node, position, expressions.value(entry))
        elif isinstance(node, gem.ComponentTensor):
            with self._loops(node.multiindex):
                self._assign(node, node.multiindex, expressions.value(node.children[0]))
        elif isinstance(node, gem.Inverse | gem.Solve):
            result, *operands = map(self._whole, (node, *node.children))
            self._builder.add_call(type(node).__name__.lower(), [result], operands)
        else:
            self._assign(node, (), expressions.definition(node))

    def _whole(self, tensor: Any) -> Expr:
        """The sub-array that holds a tensor."""
        indices = [gem.Index(extent=extent) for extent in tensor.shape]
        inames, values = self._add_ranges(indices)
        with self._expressions.within(values):
            return self._builder.subarray(inames, self._expressions.entry(tensor, indices))

    def _assign(self, node: Any, position: tuple[Any, ...], value: Operand) -> None:
        self._builder.assign(self._expressions.entry(node, position), value)

    def _initialise(self, statement: Any) -> None:
        self._assign(statement.indexsum, (), 0.0)

    def _accumulate(self, statement: Any) -> None:
        self._increase(statement.indexsum, statement.indexsum.children[0])

    def _return(self, statement: Any) -> None:
        self._increase(statement.variable, statement.expression)

    def _return_accumulate(self, statement: Any) -> None:
        self._increase(statement.variable, statement.indexsum.children[0])

    def _increase(self, target: Any, term: Any) -> None:
        place = self._builder.expr(self._expressions.value(target))
        self._builder.assign(place, place + self._expressions.value(term))
