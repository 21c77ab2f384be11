"""Instructions as objects. Each prints itself in the kernel language."""

import re
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple

from .._values import as_list, split_names
from ._data import Record
from ._diagnostics import unsupported
from ._tags import LegacyStringInstructionTag, label_of, of_type
from ._text import as_text, listed, parse, reductions_in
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


class UniqueName(NamedTuple):
    """As an id, it gets a suffix where the name is taken."""

    name: str


@dataclass
class InstructionBase(Record):
    _: KW_ONLY
    id: str | UniqueName | None = None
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

    def dependency_names(self) -> frozenset[str]:
        return self.reads | self.write_dependency_names()

    def reduction_inames(self) -> frozenset[str]:
        reductions = reductions_in(getattr(self, "expression", None))
        return frozenset(iname for reduction in reductions for iname in reduction.inames)

    def tags_of_type(self, tag_t: Any) -> frozenset[Any]:
        return of_type(self.tags, tag_t)

    def _body(self) -> str:
        raise NotImplementedError

    def _options(self) -> list[str]:
        if isinstance(self.id, UniqueName):
            options = [f"id_prefix={plain_id(self.id.name)}"]
        else:
            options = [f"id={plain_id(self.id)}"] if self.id else []
        if self.depends_on or self.depends_on_is_final:
            waits = ":".join(sorted(map(plain_id, self.depends_on)))
            options.append(f"dep={'*' * bool(self.depends_on_is_final)}{waits}")
        if self.within_inames or self.within_inames_is_final:
            inames = ":".join(sorted(self.within_inames))
            options.append(f"inames={'' if self.within_inames_is_final else '+'}{inames}")
        if self.predicates:
            options.append("if=" + ":".join(sorted(map(as_text, self.predicates))))
        if self.tags:
            options.append("tags=" + ":".join(sorted(map(label_of, self.tags))))
        return options

    def __str__(self) -> str:
        options = self._options()
        return f"{self._body()}  {{{', '.join(options)}}}" if options else self._body()


class MultiAssignmentBase(InstructionBase):
    """An `Assignment` or a `CallInstruction`."""


@dataclass(init=False)
class Assignment(MultiAssignmentBase):
    assignee: Any
    expression: Any
    temp_var_type: Any
    atomicity: Any

    def __init__(
        self,
        assignee: Any,
        expression: Any,
        id: str | UniqueName | None = None,
        happens_after: Any = None,
        **options: Any,
    ) -> None:
        self.assignee, self.expression = assignee, expression
        self.temp_var_type = options.pop("temp_var_type", Optional())
        self.atomicity = options.pop("atomicity", ())
        super().__init__(id=id, happens_after=happens_after, **options)

    @property
    def assignees(self) -> tuple[Any]:
        return (self.assignee,)

    @property
    def assignee_name(self) -> str:
        return _name_of(self.assignee)

    def _body(self) -> str:
        kind = Optional(None) if self.temp_var_type is None else self.temp_var_type
        return f"{_declared(self.assignee, kind)} = {as_text(self.expression)}"

    def _options(self) -> list[str]:
        return super()._options() + ["atomic"] * bool(self.atomicity)


@dataclass(init=False)
class CallInstruction(MultiAssignmentBase):
    assignees: Any
    expression: Any
    temp_var_types: Any

    def __init__(
        self, assignees: Any, expression: Any, id: str | UniqueName | None = None, **options: Any
    ) -> None:
        self.assignees, self.expression = assignees, expression
        self.temp_var_types = options.pop("temp_var_types", None)
        super().__init__(id=id, **options)

    def _body(self) -> str:
        assignees = [self.assignees] if isinstance(self.assignees, str) else self.assignees
        kinds = self.temp_var_types or [None] * len(assignees)
        targets = ", ".join(map(_declared, assignees, kinds))
        return f"{targets} = {as_text(self.expression)}" if targets else as_text(self.expression)


def make_assignment(
    assignees: Any, expression: Any, temp_var_types: Any = None, **options: Any
) -> MultiAssignmentBase:
    if len(assignees) != 1 or "]: " in as_text(assignees[0]):
        return CallInstruction(assignees, expression, temp_var_types=temp_var_types, **options)
    (kind,) = temp_var_types or [Optional()]
    return Assignment(assignees[0], expression, temp_var_type=kind, **options)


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


def as_lines(instructions: Any) -> str:
    if isinstance(instructions, str | InstructionBase):
        return str(instructions)
    return "\n".join(map(str, as_list(instructions, "instructions")))


def _instruction_from(item: dict[str, Any], **options: Any) -> InstructionBase:
    options |= {
        "id": item["id"],
        "within_inames": frozenset(item["inames"]),
        "predicates": [parse(item["guard"])] if item["guard"] else [],
        "tags": frozenset(map(LegacyStringInstructionTag, item["tags"])),
        "reads": frozenset([*item["reads"], *item["inames"]]),
    }
    if item["target"] is None:
        assignees, _, call = item["value"].rpartition(" = ")
        return CallInstruction(assignees or (), call, **options)
    target = parse(item["target"])
    atomicity = (AtomicUpdate(_name_of(target)),) * item["is_atomic"]
    return Assignment(target, parse(item["value"]), atomicity=atomicity, **options)


def instructions_from(statements: list[dict[str, Any]]) -> list[InstructionBase]:
    """From `Kernel.describe`. Statements run in order, so each waits for the one before it."""
    instructions: list[InstructionBase] = []

    def following() -> dict[str, Any]:
        last = [each.id for each in instructions[-1:]]
        return {"depends_on": last, "depends_on_is_final": True, "within_inames_is_final": True}

    previous: list[str] = []
    for item in statements:
        shared, inames = item["shared_loops"], item["inames"]
        between = {"id": f"before_{item['id']}", "within_inames": inames[:shared], **following()}
        if item["barrier"]:
            instructions.append(BarrierInstruction(synchronization_kind=item["barrier"], **between))
        elif set(previous[shared:]) & set(inames[shared:]):  # two loops over one iname
            instructions.append(NoOpInstruction(**between))
        instructions.append(_instruction_from(item, **following()))
        previous = inames
    return instructions
