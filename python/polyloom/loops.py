"""Transformations of loops."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from . import _core
from ._values import as_list, as_pairs, as_strings, split_names, wrong_value
from .kernel import Kernel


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
    within: str | None = None,
) -> Kernel:
    """Sets split_iname = inner_length * outer_iname + inner_iname, in the same order.

    `slabs` are how many first and last iterations of the outer loop get code of their own.
    `within` selects statements with a match expression such as "id:a or writes:b".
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


def tag_inames(
    kernel: Kernel, iname_to_tag: str | Mapping[Any, str | None] | Iterable[tuple[Any, str | None]]
) -> Kernel:
    """Says how loops run: "i:unr, j:g.0", a dict, or pairs. A name may hold the wildcards * and ?.

    The tag None is the plain loop, "for".
    """
    if isinstance(iname_to_tag, str):
        return _core.tag_inames(kernel, iname_to_tag)
    entries = [
        f"{iname}:{tag}"
        for inames, tags in as_pairs(iname_to_tag, "iname_to_tag")
        for iname in split_names(inames)
        for tag in as_strings("for" if tags is None else tags, "iname_to_tag")
    ]
    return _core.tag_inames(kernel, ",".join(entries))
