"""Matches as objects. Each prints itself in the language of `within`."""

from dataclasses import dataclass
from functools import partial

from ._tags import label_of


@dataclass(frozen=True)
class Match:
    text: str

    def __and__(self, other: "Match") -> "Match":
        return And((self, other))

    def __or__(self, other: "Match") -> "Match":
        return Or((self, other))

    def __invert__(self) -> "Match":
        return Not(self)

    def __str__(self) -> str:
        return self.text


def _leaf(kind: str, pattern: str) -> Match:
    return Match(f"{kind}:{pattern}")


def _joined(operator: str, children: tuple[Match, ...]) -> Match:
    return Match(f" {operator} ".join(f"({child})" for child in children))


Id, Tagged, Iname = partial(_leaf, "id"), partial(_leaf, "tag"), partial(_leaf, "iname")
Reads, Writes = partial(_leaf, "reads"), partial(_leaf, "writes")
InKernel, All = partial(_leaf, "in_kernel"), partial(Match, "id:*")
And, Or = partial(_joined, "and"), partial(_joined, "or")


def Not(child: Match) -> Match:
    return Match(f"not ({child})")


def ObjTagged(tag: object) -> Match:
    return Tagged(label_of(tag))


def parse_match(match: Match | str | None) -> Match:
    return Match(str(match)) if match else All()
