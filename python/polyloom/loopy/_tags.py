"""Tags as objects. Each of loopy's own is also the text that Polyloom takes for it."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple


class InameImplementationTag(str):
    """Says how a loop runs."""

    spelling = ""

    def __new__(cls) -> Any:
        return super().__new__(cls, cls.spelling)

    def __reduce__(self) -> tuple[Any, ...]:
        return iname_tag, (str(self),)


class UnrollTag(InameImplementationTag):
    spelling = "unr"


class ForceSequentialTag(InameImplementationTag):
    spelling = "for"


class ConcurrentTag(InameImplementationTag):
    pass


class IlpBaseTag(ConcurrentTag):
    spelling = "ilp"


class VectorizeTag(ConcurrentTag):
    spelling = "vec"


class HardwareConcurrentTag(ConcurrentTag):
    pass


class AutoFitLocalInameTag(HardwareConcurrentTag):
    spelling = "l.auto"


class AxisTag(HardwareConcurrentTag):
    def __new__(cls, axis: int) -> Any:
        return str.__new__(cls, f"{cls.spelling}.{axis}")

    @property
    def axis(self) -> int:
        return int(self.partition(".")[2])


class GroupInameTag(AxisTag):
    spelling = "g"


class LocalInameTag(AxisTag):
    spelling = "l"


UnrolledIlpTag = LoopedIlpTag = IlpBaseTag

_KINDS = (UnrollTag, ForceSequentialTag, IlpBaseTag, VectorizeTag, AutoFitLocalInameTag)
_BY_SPELLING = {kind.spelling: kind() for kind in _KINDS}


def iname_tag(text: str) -> Any:
    """From Polyloom's spelling."""
    if text in _BY_SPELLING:
        return _BY_SPELLING[text]
    return (GroupInameTag if text[0] == "g" else LocalInameTag)(int(text[2:]))


def of_type(tags: Iterable[Any], kinds: Any) -> frozenset[Any]:
    return frozenset(tag for tag in tags if isinstance(tag, kinds))


class Iname(NamedTuple):
    name: str
    tags: frozenset[Any]

    def tags_of_type(self, tag_t: Any) -> frozenset[Any]:
        return of_type(self.tags, tag_t)


class LegacyStringInstructionTag(str):
    @property
    def value(self) -> str:
        return str(self)


def label_of(tag: Any) -> str:
    """What stands for an instruction's tag in `{tags=}`. A script's own tags are named by value."""
    return str(tag) if isinstance(tag, str) else re.sub(r"\W", "_", repr(tag), flags=re.ASCII)
