"""Transformations of whole statements."""

from collections.abc import Iterable

from . import _core
from ._values import Names, as_choice, as_names, as_strings
from .kernel import Kernel


def tag_instructions(kernel: Kernel, new_tag: Names, within: str | None = None) -> Kernel:
    """Adds labels to the selected statements, for `within="tag:x"`."""
    return _core.tag_instructions(kernel, as_names(new_tag, "new_tag"), within)


def remove_instructions(kernel: Kernel, insn_ids: str | Iterable[str]) -> Kernel:
    """Removes the statements with these ids, or those that a match such as "writes:a" selects."""
    if isinstance(insn_ids, str):
        return _core.remove_instructions(kernel, insn_ids)
    match = " or ".join(f"id:{name}" for name in as_strings(insn_ids, "insn_ids"))
    return _core.remove_instructions(kernel, match) if match else kernel


def add_barrier(
    kernel: Kernel, insn_before: str, insn_after: str, *, synchronization_kind: str = "global"
) -> Kernel:
    """Puts a "global" or a "local" barrier between the statements of two matches."""
    is_global = as_choice(
        synchronization_kind, {"global": True, "local": False}, "synchronization_kind"
    )
    return _core.add_barrier(kernel, insn_before, insn_after, is_global)
