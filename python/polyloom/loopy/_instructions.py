"""Instructions as objects. Each prints itself in the kernel language."""

import re
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from .._values import split_names
from ._data import Record
from ._diagnostics import unsupported
from ._text import as_text, listed, parse
from ._types import Optional, numpy_type


def plain_id(name: str) -> str:
    """An id as an identifier. Wildcards stay."""
    return re.sub(r"[^\w*?]|^(?=\d)", "_", name, flags=re.ASCII)


def _as_set(names: Any) -> frozenset[Any]:
    return frozenset(split_names(names) if isinstance(names, str) else names or ())


def _declared(assignee: Any, kind: Any) -> str:
    if kind is None or not getattr(kind, "has_value", True):
        return as_text(assignee)
    return f"<{numpy_type(getattr(kind, 'value', kind)) or ''}> {as_text(assignee)}"


def _name_of(assignee: Any) -> str:
    return as_text(assignee).rpartition(":")[2].partition("[")[0].strip()


@dataclass
class InstructionBase(Record):
    _: KW_ONLY
    id: str | None = None
    depends_on: Any = None
    happens_after: Any = None
    depends_on_is_final: bool | None = None
    groups: Any = None
    conflicts_with_groups: Any = None
    no_sync_with: Any = None
    within_inames: Any = None
    within_inames_is_final: bool | None = None
    priority: int | None = None
    predicates: Any = None
    tags: Any = None
    reads: frozenset[str] = field(default=frozenset(), repr=False)  # known once it is in a kernel

    def __post_init__(self) -> None:
        if isinstance(self.depends_on, str) and self.depends_on.startswith("*"):
            self.depends_on, self.depends_on_is_final = self.depends_on[1:], True
        self.depends_on = _as_set(self.depends_on) | _as_set(self.happens_after)
        self.happens_after = None
        self.within_inames = _as_set(self.within_inames)
        self.predicates = frozenset(self.predicates or ())
        self.tags = _as_set(self.tags)
        if self.conflicts_with_groups:
            raise unsupported("instruction groups")

    def assignee_var_names(self) -> tuple[str, ...]:
        return tuple(map(_name_of, getattr(self, "assignees", ())))

    def write_dependency_names(self) -> frozenset[str]:
        return frozenset(self.assignee_var_names())

    def read_dependency_names(self) -> frozenset[str]:
        return self.reads

    def _body(self) -> str:
        raise NotImplementedError

    def _options(self) -> list[str]:
        options = [f"id={plain_id(self.id)}"] if self.id else []
        if self.depends_on or self.depends_on_is_final:
            waits = ":".join(sorted(map(plain_id, self.depends_on)))
            options.append(f"dep={'*' * bool(self.depends_on_is_final)}{waits}")
        if self.within_inames or self.within_inames_is_final:
            inames = ":".join(sorted(self.within_inames))
            options.append(f"inames={'' if self.within_inames_is_final else '+'}{inames}")
        if self.predicates:
            options.append("if=" + ":".join(sorted(map(as_text, self.predicates))))
        if labels := sorted(tag for tag in self.tags if isinstance(tag, str)):
            options.append("tags=" + ":".join(labels))
        return options

    def __str__(self) -> str:
        options = self._options()
        return f"{self._body()}  {{{', '.join(options)}}}" if options else self._body()


class MultiAssignmentBase(InstructionBase):
    """An `Assignment` or a `CallInstruction`."""


@dataclass
class Assignment(MultiAssignmentBase):
    assignee: Any
    expression: Any
    _: KW_ONLY
    temp_var_type: Any = field(default_factory=Optional)
    atomicity: Any = ()

    @property
    def assignees(self) -> tuple[Any]:
        return (self.assignee,)

    def _body(self) -> str:
        kind = Optional(None) if self.temp_var_type is None else self.temp_var_type
        return f"{_declared(self.assignee, kind)} = {as_text(self.expression)}"

    def _options(self) -> list[str]:
        return super()._options() + ["atomic"] * bool(self.atomicity)


@dataclass
class CallInstruction(MultiAssignmentBase):
    assignees: Any
    expression: Any
    _: KW_ONLY
    temp_var_types: Any = None

    def _body(self) -> str:
        assignees = [self.assignees] if isinstance(self.assignees, str) else self.assignees
        kinds = self.temp_var_types or [None] * len(assignees)
        targets = ", ".join(map(_declared, assignees, kinds))
        return f"{targets} = {as_text(self.expression)}" if targets else as_text(self.expression)


@dataclass
class CInstruction(InstructionBase):
    iname_exprs: Any
    code: str
    read_variables: Any = frozenset()
    assignees: Any = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.assignees, str):
            self.assignees = tuple(filter(str.strip, self.assignees.split(";")))

    def _inames(self) -> list[str]:
        if isinstance(self.iname_exprs, str):
            return list(split_names(self.iname_exprs))
        pairs = [(each, each) if isinstance(each, str) else each for each in self.iname_exprs]
        for name, value in pairs:
            if as_text(value) != name:
                raise unsupported(f"an expression for the iname '{name}' of a CInstruction")
        return [name for name, _ in pairs]

    def _body(self) -> str:
        reads = sorted({*self._inames(), *_as_set(self.read_variables), *self.within_inames})
        writes = listed(self.assignee_var_names())
        return f"{writes}{' = pure ' * bool(writes)}`{self.code}\n`({listed(reads)})"


@dataclass(init=False)
class NoOpInstruction(InstructionBase):
    def __init__(self, id: str | None = None, **options: Any) -> None:
        super().__init__(id=id, **options)

    def _body(self) -> str:
        return "... nop"


@dataclass(init=False)
class BarrierInstruction(NoOpInstruction):
    synchronization_kind: str = "global"

    def __init__(
        self, id: str, *, synchronization_kind: str = "global", mem_kind: str = "", **options: Any
    ) -> None:
        super().__init__(id, **options)
        self.synchronization_kind = synchronization_kind

    def _body(self) -> str:
        return "... gbarrier" if self.synchronization_kind == "global" else "... lbarrier"


@dataclass
class AtomicUpdate:
    var_name: str


AtomicInit = AtomicUpdate


@dataclass
class SubstitutionRule(Record):
    name: str
    arguments: Any
    expression: Any

    def __str__(self) -> str:
        return f"{self.name}({listed(self.arguments)}) := {as_text(self.expression)}"


def instruction_from(item: dict[str, Any], previous: str | None) -> InstructionBase:
    """From an entry of `Kernel.describe`. Statements run in order, so each waits for the last."""
    options = {
        "id": item["id"],
        "depends_on": frozenset([previous] if previous else []),
        "depends_on_is_final": True,
        "within_inames": frozenset(item["inames"]),
        "within_inames_is_final": True,
        "predicates": [parse(item["guard"])] if item["guard"] else [],
        "tags": frozenset(item["tags"]),
        "reads": frozenset([*item["reads"], *item["all_inames"]]),
    }
    if item["target"] is None:
        assignees, _, call = item["value"].rpartition(" = ")
        return CallInstruction(assignees or (), call, **options)
    return Assignment(parse(item["target"]), parse(item["value"]), **options)
