"""The nodes that loopy adds to pymbolic's. Importing this module needs pymbolic."""

from typing import Any

from pymbolic.primitives import ExpressionNode, Variable, expr_dataclass

from .._values import split_names
from ._text import as_text
from ._types import to_loopy_type


class _Node(ExpressionNode):  # type: ignore[misc]
    def __str__(self) -> str:
        return as_text(self)


@expr_dataclass()
class Reduction(_Node):
    operation: str
    inames: Any
    expr: Any
    allow_simultaneous: bool = False

    def __post_init__(self) -> None:
        inames = split_names(self.inames) if isinstance(self.inames, str) else self.inames
        inames = (inames,) if isinstance(inames, Variable) else inames
        object.__setattr__(self, "inames", tuple(map(as_text, inames)))


@expr_dataclass()
class TypeCast(_Node):
    type: Any
    child: Any

    def __post_init__(self) -> None:
        object.__setattr__(self, "type", to_loopy_type(self.type))


@expr_dataclass()
class SubArrayRef(_Node):
    swept_inames: Any
    subscript: Any
