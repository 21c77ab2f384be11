"""Kernels, and what they tell about themselves."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from . import _abi, _core
from ._values import Names, as_names, split_names
from .facts import Access, Dependence, access_from, dependence_from, domain_from, each_fact
from .maps import Set

_ROLES = {_abi.ARRAY: "array", _abi.VALUE: "value", _abi.TEMPORARY: "temporary"}


class Variable(_core.Handle):
    """An argument or a temporary of a kernel."""

    __slots__ = ()

    @property
    def name(self) -> str:
        return _core.variable_name(self)

    @property
    def role(self) -> str:
        """One of "array", "value" and "temporary"."""
        return _ROLES[_core.variable_role(self)]

    @property
    def dtype(self) -> np.dtype[Any] | None:
        """None until it is given or inferred."""
        return _core.variable_dtype(self)

    @property
    def shape(self) -> tuple[int | str, ...]:
        """Each extent is a number, text such as "n + 2", or `auto` if it is not fixed."""
        extents = (_core.variable_extent(self, axis) for axis in range(_core.variable_rank(self)))
        return tuple(int(extent) if extent.isdecimal() else extent for extent in extents)

    @property
    def is_output(self) -> bool:
        """Whether a call returns it."""
        return bool(_core.variable_flags(self) & _abi.OUTPUT)

    def __repr__(self) -> str:
        return f"<{self.role} {self.name}: dtype={self.dtype}, shape={self.shape}>"


class Kernel(_core.Handle):
    """An immutable loop computation, from `make_kernel`, a `Builder` or a transformation."""

    __slots__ = ("__weakref__",)

    @property
    def name(self) -> str:
        return _core.kernel_name(self)

    @property
    def args(self) -> tuple[Variable, ...]:
        """The arguments, in the order in which the generated function takes them."""
        count = _core.kernel_argument_count(self)
        return tuple(_core.kernel_argument(self, index) for index in range(count))

    @property
    def arg_dict(self) -> dict[str, Variable]:
        return {argument.name: argument for argument in self.args}

    @property
    def temporaries(self) -> tuple[Variable, ...]:
        count = _core.kernel_temporary_count(self)
        return tuple(_core.kernel_temporary(self, index) for index in range(count))

    @property
    def inames(self) -> tuple[str, ...]:
        return split_names(_core.kernel_inames(self))

    def to_bytes(self) -> bytes:
        """A form that `Kernel.from_bytes` reads, in this release and every later one."""
        return _core.kernel_serialize(self)

    @staticmethod
    def from_bytes(data: bytes) -> Kernel:
        return _core.kernel_deserialize(data)

    def __reduce__(self) -> tuple[Callable[[bytes], Kernel], tuple[bytes]]:
        return Kernel.from_bytes, (self.to_bytes(),)

    @property
    def domains(self) -> tuple[Set, ...]:
        """A set for each group of inames that constraints tie together."""
        return tuple(map(domain_from, each_fact(_core.kernel_domains(self))))

    def domain(self, inames: Names) -> Set:
        """The values that these inames take together."""
        return Set._holding(_core.kernel_domain(self, as_names(inames, "inames")))

    def accesses(self, variable: str | None = None) -> tuple[Access, ...]:
        """What each statement reads and writes, of one variable or of all."""
        return tuple(map(access_from, each_fact(_core.kernel_accesses(self, variable))))

    def dependences(self, variable: str | None = None) -> tuple[Dependence, ...]:
        """The dependences in the original order, through one variable or through all."""
        return tuple(map(dependence_from, each_fact(_core.kernel_dependences(self, variable))))

    def describe(self, within: str | None = None) -> dict[str, Any]:
        """Its variables, inames, rules and assumptions, and the selected statements and calls."""
        return _core.kernel_describe(self, within)

    def __str__(self) -> str:
        return _core.kernel_print(self)

    def __repr__(self) -> str:
        return f"<Kernel {self.name}({', '.join(self.arg_dict)})>"

    def __hash__(self) -> int:
        return _core.kernel_hash(self)

    def __eq__(self, other: object) -> bool:
        return _core.kernel_equal(self, other) if isinstance(other, Kernel) else NotImplemented


_core.register("variable", Variable)
_core.register("kernel", Kernel)
