"""What a kernel's statements touch, and which of their instances depend on each other."""

from typing import NamedTuple

from . import _abi, _core
from .maps import Map, Set

_KINDS = {
    _abi.FACT_READ: "read",
    _abi.FACT_WRITE: "write",
    _abi.FACT_FLOW: "flow",
    _abi.FACT_ANTI: "anti",
    _abi.FACT_OUTPUT: "output",
}


class Access(NamedTuple):
    """The elements of a variable that a statement reads, or those that it writes."""

    kind: str  # "read" or "write"
    variable: str
    statement: str
    map: Map  # from the statement's inames to axis0, axis1, ...
    is_exact: bool  # if not, the map may hold more


class Dependence(NamedTuple):
    """The instances of two statements that touch one element in turn, at least one writing it."""

    kind: str  # "flow", "anti" or "output"
    variable: str
    source: str
    sink: str
    map: Map  # from the source's inames to the sink's
    is_exact: bool  # if not, the map may hold more


def each_fact(facts: _core.Handle) -> list[_core.Handle]:
    return [_core.facts_at(facts, index) for index in range(_core.facts_count(facts))]


def domain_from(fact: _core.Handle) -> Set:
    return Set._holding(_core.fact_relation(fact))


def access_from(fact: _core.Handle) -> Access:
    return Access(
        _KINDS[_core.fact_kind_of(fact)],
        _core.fact_variable(fact),
        _core.fact_statement(fact),
        Map._holding(_core.fact_relation(fact)),
        _core.fact_is_exact(fact),
    )


def dependence_from(fact: _core.Handle) -> Dependence:
    kind, variable, source, relation, is_exact = access_from(fact)
    return Dependence(kind, variable, source, _core.fact_sink(fact), relation, is_exact)
