"""loopy's exceptions and warnings. Most are other names for Polyloom's."""

import sys
import warnings
from functools import cache
from typing import Any, NoReturn

from .. import errors

LoopyError = errors.Error
LoopyIndexError = errors.BoundsError
LoopyTypeError = TypeInferenceFailure = DependencyTypeInferenceFailure = errors.DtypeError
MissingDefinitionError = errors.NamingError
StaticValueFindingError = errors.ShapeError
MissingBarrierError = VariableAccessNotOrdered = DependencyCycleFound = errors.DependenceError
UnscheduledInstructionError = errors.DependenceError


class AutomaticTestFailure(errors.Error):
    """`auto_test_vs_ref` found a difference."""


class CallError(errors.ArgumentError, TypeError, ValueError):
    """A call's arguments do not fit. loopy raises one of the two built-in types for that."""


class LoopyWarning(UserWarning):
    """The kernel runs, but not quite as loopy would run it, or on trust."""


class LoopyAdvisory(UserWarning):
    """For warning filters."""


DirectCallUncachedWarning = ParameterFinderWarning = WriteRaceConditionWarning = LoopyWarning


def warn(message: str) -> None:
    """The warning points at the script's own line."""
    level = 1
    while sys._getframe(level - 1).f_globals.get("__package__") == __package__:
        level += 1
    warnings.warn(message, LoopyWarning, stacklevel=level)


SEE_MANUAL = "see the table of differences in the manual's page docs/loopy.md"


def unsupported(what: str) -> errors.UnsupportedError:
    return errors.UnsupportedError(f"Polyloom does not support {what}; {SEE_MANUAL}")


# Names that a script may import, or use with isinstance, as long as it does not call them.
REFUSED_NAMES = frozenset(
    """
    ISPCTarget ImageArg LinearSubscript add_padding c_preprocess change_arg_to_image
    collect_common_factors_on_increment concatenate_arrays diff_kernel find_padding_multiple
    gather_access_footprints generate_body generate_loop_schedules get_dot_dependency_graph
    get_global_barrier_order get_kennedy_unweighted_fusion_candidates get_synchronization_map
    parse_fortran parse_transformed_fortran register_reduction_parser remove_inames_from_insn
    remove_predicates_from_insn rename_inames_in_batch show_dependency_graph t_unit_to_python
    unprivatize_temporaries_with_inames
    """.split()  # noqa: SIM905
)


@cache
def refusing_class(name: str) -> type:
    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        raise unsupported(f"loopy's {name}")

    return type(name, (), {"__new__": refuse})
