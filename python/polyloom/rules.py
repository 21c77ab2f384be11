"""Transformations that make and inline substitution rules."""

from . import _core
from ._values import Names, as_names
from .kernel import Kernel


def extract_subst(
    kernel: Kernel,
    subst_name: str,
    template: str,
    parameters: Names = (),
    within: str | None = None,
) -> Kernel:
    """Declares subst_name(parameters) := template, and invokes it wherever the template matches."""
    return _core.extract_subst(
        kernel, subst_name, template, as_names(parameters, "parameters"), within
    )


def assignment_to_subst(
    kernel: Kernel,
    lhs_name: str,
    extra_arguments: Names = (),
    within: str | None = None,
    force_retain_argument: bool = False,
) -> Kernel:
    """Recomputes a variable where it is read, by the rule `lhs_name`_subst.

    Once nothing reads the variable it is removed with its assignments. That goes for an argument
    too, unless `force_retain_argument` is set.
    """
    extras = as_names(extra_arguments, "extra_arguments")
    return _core.assignment_to_subst(kernel, lhs_name, extras, within, force_retain_argument)


def expand_subst(kernel: Kernel, within: str | None = None) -> Kernel:
    """Inlines rules. Here `within` may also name rules, as in "inner < outer < id:a"."""
    return _core.expand_subst(kernel, within)
