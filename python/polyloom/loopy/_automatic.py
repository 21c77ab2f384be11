"""Steps that Polyloom takes by itself when it generates code."""

from typing import Any

from ._diagnostics import unsupported
from ._unit import Subject


def unchanged(kernel: Subject, *args: Any, **kwargs: Any) -> Subject:
    """Gives the kernel back, since Polyloom does this by itself wherever it is needed."""
    return kernel


AUTOMATIC_STEPS = frozenset(
    """
    add_inames_for_unused_hw_axes add_nosync add_padding_to_avoid_bank_conflicts fold_constants
    allocate_temporaries_for_base_storage apply_single_writer_dependency_heuristic
    get_one_linearized_kernel get_one_scheduled_kernel infer_arg_descr infer_unknown_types linearize
    make_reduction_inames_unique pack_and_unpack_args_for_call preprocess_kernel preprocess_program
    realize_reduction remove_unused_inames resolve_callables save_and_reload_temporaries
    set_array_axis_names set_array_dim_names set_instruction_priority simplify_indices
    uniquify_instruction_ids
    """.split()  # noqa: SIM905
)


def alias_temporaries(
    kernel: Subject,
    names: Any,
    base_name_prefix: str | None = None,
    synchronize_for_exclusive_use: bool = True,
) -> Subject:
    """Each temporary keeps its own storage, so none can be read through another."""
    if not synchronize_for_exclusive_use:
        raise unsupported("temporaries that share their values")
    return kernel


def has_schedulable_iname_nesting(kernel: Subject) -> bool:
    """Always: loops that overlap without nesting run in pieces."""
    return True


def get_iname_duplication_options(kernel: Subject) -> list[Any]:
    """None is ever needed."""
    return []
