"""Transformations that store the values of a rule in a buffer."""

from numpy.typing import DTypeLike

from . import _core
from ._values import Names, as_address_space, as_isl_text, as_names, as_strings, wrong_value
from .kernel import Kernel


def compute(
    kernel: Kernel,
    substitution: str,
    compute_map: object,
    storage_indices: Names,
    placement_inames: Names = (),
    inames_to_advance: Names = (),
    temporary_name: str | None = None,
    temporary_address_space: str | None = None,
    temporary_dtype: DTypeLike | None = None,
    compute_insn_id: str | None = None,
    within: str | None = None,
) -> Kernel:
    """Fills a buffer with the values of a rule, and reads the uses that the map covers from it.

    The map relates the rule's arguments to the storage indices and to the loops in which the
    buffer is filled. Along `inames_to_advance`, it keeps its values and computes only new ones.
    """
    return _core.compute(
        kernel,
        substitution,
        as_isl_text(compute_map, "compute_map"),
        as_names(storage_indices, "storage_indices"),
        as_names(placement_inames, "placement_inames"),
        as_names(inames_to_advance, "inames_to_advance"),
        temporary_name,
        as_address_space(temporary_address_space, "temporary_address_space"),
        temporary_dtype,
        compute_insn_id,
        within,
    )


def _as_one_use(subst_use: Names) -> str:
    """Several invocations of a rule stand for the rule."""
    uses = as_strings(subst_use, "subst_use")
    rules = {use.partition("(")[0].strip() for use in uses}
    if len(rules) != 1:
        raise wrong_value("subst_use", "one rule, or invocations of one rule", subst_use)
    return uses[0] if len(uses) == 1 else rules.pop()


def precompute(
    kernel: Kernel,
    subst_use: Names,
    sweep_inames: Names | None = None,
    within: str | None = None,
    *,
    storage_axes: Names | None = None,
    temporary_name: str | None = None,
    precompute_inames: Names | None = None,
    precompute_outer_inames: Names | None = None,
    default_tag: str | None = None,
    dtype: DTypeLike | None = None,
    fetch_bounding_box: bool = False,
    temporary_address_space: str | None = None,
    compute_insn_id: str | None = None,
) -> Kernel:
    """As compute, for all the values of a rule that the sweep inames need.

    `fetch_bounding_box` changes nothing, since a footprint of any shape is filled exactly.
    """
    del fetch_bounding_box
    return _core.precompute(
        kernel,
        _as_one_use(subst_use),
        as_names(sweep_inames, "sweep_inames"),
        as_names(precompute_outer_inames, "precompute_outer_inames"),
        as_names(storage_axes, "storage_axes"),
        as_names(precompute_inames, "precompute_inames"),
        default_tag,
        temporary_name,
        as_address_space(temporary_address_space, "temporary_address_space"),
        dtype,
        compute_insn_id,
        within,
    )


def add_prefetch(
    kernel: Kernel,
    var_name: str,
    sweep_inames: Names | None = None,
    dim_arg_names: Names | None = None,
    default_tag: str | None = None,
    rule_name: str | None = None,
    temporary_name: str | None = None,
    temporary_address_space: str | None = None,
    temporary_scope: str | None = None,
    *,
    fetch_bounding_box: bool = False,
    fetch_outer_inames: Names | None = None,
    prefetch_insn_id: str | None = None,
    within: str | None = None,
) -> Kernel:
    """As precompute, for the reads of an array. `var_name` may give a footprint, as "A[:, l]".

    `temporary_scope` is loopy's older name for `temporary_address_space`.
    """
    del fetch_bounding_box
    return _core.add_prefetch(
        kernel,
        var_name,
        as_names(sweep_inames, "sweep_inames"),
        as_names(fetch_outer_inames, "fetch_outer_inames"),
        rule_name,
        as_names(dim_arg_names, "dim_arg_names"),
        default_tag,
        temporary_name,
        as_address_space(temporary_address_space or temporary_scope, "temporary_address_space"),
        prefetch_insn_id,
        within,
    )
