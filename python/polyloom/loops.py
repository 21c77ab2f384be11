"""Transformations of loops."""

from __future__ import annotations

import fnmatch
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from . import _core
from ._values import (
    Names,
    as_isl_text,
    as_list,
    as_names,
    as_pairs,
    as_strings,
    split_names,
    wrong_value,
)
from .kernel import Kernel

Tags: TypeAlias = str | Mapping[Any, str | None] | Iterable[str | tuple[Any, str | None]]


def _as_tags(tags: Tags, parameter: str) -> str:
    if isinstance(tags, str):
        return tags
    entries: list[Any] = as_list(tags.items() if isinstance(tags, Mapping) else tags, parameter)
    if all(isinstance(entry, str) for entry in entries):
        return ",".join(entries)
    return ",".join(
        f"{iname}:{tag}"
        for inames, given in as_pairs(entries, parameter)
        for iname in split_names(inames)
        for tag in as_strings("for" if given is None else given, parameter)
    )


def _as_slabs(slabs: Iterable[int]) -> list[int]:
    counts = as_list(slabs, "slabs")
    if len(counts) != 2:
        raise wrong_value("slabs", "two counts", slabs)
    return counts


def split_iname(
    kernel: Kernel,
    split_iname: str,
    inner_length: int,
    *,
    outer_iname: str | None = None,
    inner_iname: str | None = None,
    outer_tag: str | None = None,
    inner_tag: str | None = None,
    slabs: Iterable[int] = (0, 0),
    do_tagged_check: bool = True,
    within: str | None = None,
) -> Kernel:
    """Sets split_iname = inner_length * outer_iname + inner_iname, in the same order.

    `slabs` are how many first and last iterations of the outer loop get code of their own.
    `within` selects statements with a match expression such as "id:a or writes:b".
    `do_tagged_check` changes nothing.
    """
    first_slab, last_slab = _as_slabs(slabs)
    return _core.split_iname(
        kernel,
        split_iname,
        inner_length,
        outer_iname,
        inner_iname,
        outer_tag,
        inner_tag,
        first_slab,
        last_slab,
        within,
    )


def chunk_iname(
    kernel: Kernel,
    split_iname: str,
    num_chunks: int,
    outer_iname: str | None = None,
    inner_iname: str | None = None,
    outer_tag: str | None = None,
    inner_tag: str | None = None,
    slabs: Iterable[int] = (0, 0),
    do_tagged_check: bool = True,
    within: str | None = None,
) -> Kernel:
    """As `split_iname`, but it is the outer loop whose length is given."""
    first_slab, last_slab = _as_slabs(slabs)
    return _core.chunk_iname(
        kernel,
        split_iname,
        num_chunks,
        outer_iname,
        inner_iname,
        outer_tag,
        inner_tag,
        first_slab,
        last_slab,
        within,
    )


def tag_inames(
    kernel: Kernel, iname_to_tag: Tags, force: bool = False, ignore_nonexistent: bool = False
) -> Kernel:
    """Says how loops run: "i:unr, j:g.0", a dict, or pairs. A name may hold the wildcards * and ?.

    The tag None is the plain loop, "for". A new tag always replaces the old one, so `force` changes
    nothing. `ignore_nonexistent` skips the names that match no iname.
    """
    tags = _as_tags(iname_to_tag, "iname_to_tag")
    if ignore_nonexistent:
        inames = split_names(_core.kernel_inames(kernel))
        tags = ",".join(
            entry
            for entry in split_names(tags)
            if fnmatch.filter(inames, entry.partition(":")[0].strip())
        )
    return _core.tag_inames(kernel, tags)


def prioritize_loops(kernel: Kernel, loop_priority: Names) -> Kernel:
    """Nests the listed loops outermost first. A name that was split stands for its parts."""
    return _core.prioritize_loops(kernel, as_names(loop_priority, "loop_priority"))


def join_inames(
    kernel: Kernel,
    inames: Names,
    new_iname: str | None = None,
    tag: str | None = None,
    within: str | None = None,
) -> Kernel:
    """Makes one loop of several, the last one fastest. Only the first may vary in length."""
    return _core.join_inames(kernel, as_names(inames, "inames"), new_iname, tag, within)


def rename_iname(
    kernel: Kernel,
    old_iname: str,
    new_iname: str,
    existing_ok: bool = False,
    within: str | None = None,
    preserve_tags: bool = True,
    raise_on_domain_mismatch: bool | None = None,
) -> Kernel:
    """Renames a loop. With `existing_ok`, this fuses it with a loop of the same range.

    Another range is always refused, so `raise_on_domain_mismatch` changes nothing.
    """
    return _core.rename_iname(kernel, old_iname, new_iname, existing_ok, preserve_tags, within)


def duplicate_inames(
    kernel: Kernel,
    inames: Names,
    within: str | None,
    new_inames: Names | None = None,
    suffix: str | None = None,
    tags: Tags | None = None,
) -> Kernel:
    """Gives the selected statements loops of their own. `tags` may use the old or new names."""
    return _core.duplicate_inames(
        kernel,
        as_names(inames, "inames"),
        within,
        as_names(new_inames, "new_inames"),
        suffix,
        None if tags is None else _as_tags(tags, "tags"),
    )


def map_domain(kernel: Kernel, transform_map: object) -> Kernel:
    """Replaces inames through a one-to-one map. The new loops nest as the map lists them."""
    return _core.map_domain(kernel, as_isl_text(transform_map, "transform_map"))


def split_reduction_inward(kernel: Kernel, inames: Names, within: str | None = None) -> Kernel:
    """Turns sum([i, j], e) into sum(i, sum(j, e)) for the iname j."""
    return _core.split_reduction_inward(kernel, as_names(inames, "inames"), within)


def split_reduction_outward(kernel: Kernel, inames: Names, within: str | None = None) -> Kernel:
    """Turns sum([i, j], e) into sum(j, sum(i, e)) for the iname j."""
    return _core.split_reduction_outward(kernel, as_names(inames, "inames"), within)


def accumulation_to_reduction(kernel: Kernel, inames: Names, within: str | None = None) -> Kernel:
    """Turns x = x + e, in the loop k, into x = x + sum(k, e). Also for *, min and max."""
    return _core.accumulation_to_reduction(kernel, as_names(inames, "inames"), within)


def pad_inames(kernel: Kernel, multiples: str | Mapping[str, int]) -> Kernel:
    """Lets the reductions inside loops run on to whole tiles: "i:8, j:24", or a dict."""
    if not isinstance(multiples, str):
        pairs = as_pairs(multiples, "multiples")
        multiples = ",".join(f"{iname}:{multiple}" for iname, multiple in pairs)
    return _core.pad_inames(kernel, multiples)
