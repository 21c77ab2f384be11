"""Transformations that say more about a kernel's variables."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from . import _core
from ._values import Names, Number, as_constant_text, as_isl_text, as_names, as_pairs
from .kernel import Kernel

if TYPE_CHECKING:
    from numpy.typing import DTypeLike


def _names_and_dtypes(dtype_dict: Mapping[Any, DTypeLike]) -> tuple[list[str], list[DTypeLike]]:
    pairs = as_pairs(dtype_dict, "dtype_dict")
    return [names for names, _ in pairs], [dtype for _, dtype in pairs]


def add_dtypes(kernel: Kernel, dtype_dict: Mapping[Any, DTypeLike]) -> Kernel:
    """Gives variables their types. A key may list several names, as in {"a,b": np.float64}."""
    return _core.add_dtypes(kernel, *_names_and_dtypes(dtype_dict))


def add_and_infer_dtypes(
    kernel: Kernel, dtype_dict: Mapping[Any, DTypeLike], expect_completion: bool = False
) -> Kernel:
    """As `add_dtypes`, and then infers the types of the other variables.

    A type that stays unknown is refused when code is generated, whatever `expect_completion` says.
    """
    return _core.add_and_infer_dtypes(kernel, *_names_and_dtypes(dtype_dict))


def fix_parameters(
    kernel: Kernel, value_dict: Mapping[str, Number] | None = None, /, **values: Number
) -> Kernel:
    """Replaces scalar arguments by constants, given as a dict or as keywords."""
    pairs = [*([] if value_dict is None else as_pairs(value_dict, "value_dict")), *values.items()]
    constants = [as_constant_text(value, name) for name, value in pairs]
    return _core.fix_parameters(kernel, [name for name, _ in pairs], constants)


def assume(kernel: Kernel, assumptions: object) -> Kernel:
    """Adds a condition on the scalar arguments, such as "n mod 4 = 0". Each call checks it."""
    return _core.assume(kernel, as_isl_text(assumptions, "assumptions"))


def set_argument_order(kernel: Kernel, arg_names: Names) -> Kernel:
    """Puts the listed arguments first, in this order."""
    return _core.set_argument_order(kernel, as_names(arg_names, "arg_names"))


def remove_unused_arguments(kernel: Kernel) -> Kernel:
    """Removes the arguments that no statement, domain, layout or assumption mentions."""
    return _core.remove_unused_arguments(kernel)
