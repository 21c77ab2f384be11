"""Polyloom's transformations as functions of loopy's kernels and objects."""

import re
from collections.abc import Callable, Mapping
from enum import Enum
from functools import wraps
from typing import Any

from ..kernel import Kernel
from ._kernel import LoopKernel
from ._match import Match
from ._text import as_text, is_expression, without_tags
from ._types import is_auto, space_name
from ._unit import for_each_kernel

_TAG_KEYWORDS = ("inner_tag", "outer_tag", "default_tag", "tag", "tags", "iname_to_tag")
_OTHER_TAGS = re.compile(r"\b(?:(ilp)\.(?:seq|unr)|unr_hint(?:\.\d+)?|ord|forceseq)(?=\s*(,|$))")


def plain(value: Any) -> Any:
    """What Polyloom's own functions take for one of loopy's objects."""
    if isinstance(value, str):
        return without_tags(value)
    if isinstance(value, Enum):
        return space_name(value)
    if is_expression(value):
        return as_text(value)
    if isinstance(value, Match):
        return str(value)
    if type(value) in (list, tuple):
        return type(value)(map(plain, value))
    return None if is_auto(value) else getattr(value, "numpy_dtype", value)


def plain_tags(tags: Any) -> Any:
    """The kinds of ilp are one, and hints to loopy's scheduler give plain loops."""
    if isinstance(tags, str):
        return _OTHER_TAGS.sub(lambda found: found[1] or "for", tags)
    if isinstance(tags, Mapping):
        return {inames: plain_tags(tag) for inames, tag in tags.items()}
    if not isinstance(tags, list | tuple):
        return tags
    return [
        (each[0], plain_tags(each[1])) if isinstance(each, tuple | list) else plain_tags(each)
        for each in tags
    ]


def lift(function: Callable[..., Kernel]) -> Callable[..., Any]:
    @wraps(function)
    def transform(kernel: LoopKernel, *args: Any, **kwargs: Any) -> LoopKernel:
        keywords = {
            name: plain_tags(value) if name in _TAG_KEYWORDS else plain(value)
            for name, value in kwargs.items()
        }
        return kernel.apply(function, *map(plain, args), **keywords)

    return for_each_kernel(transform)
