"""loopy's LoopKernel, around a Polyloom kernel."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._names import UniqueNames
from .._values import as_isl_text, as_list, is_isl
from ..kernel import Kernel
from ..maps import Set
from ..parameters import add_and_infer_dtypes, add_dtypes
from ._data import KernelArgument, variable_from
from ._diagnostics import unsupported
from ._instructions import InstructionBase, SubstitutionRule, instruction_from
from ._output_types import with_narrow_outputs
from ._source import Source
from ._targets import Options, PyOpenCLTarget
from ._text import parse
from ._types import NumpyType, to_loopy_type

if TYPE_CHECKING:
    from ._unit import TranslationUnit


class Step(NamedTuple):
    """A transformation that has been applied."""

    function: Callable[..., Kernel]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]


def as_lines(instructions: Any) -> str:
    if isinstance(instructions, str | InstructionBase):
        return str(instructions)
    return "\n".join(map(str, as_list(instructions, "instructions")))


def as_declarations(kernel_data: Iterable[Any] | str) -> tuple[Any, ...]:
    items = [kernel_data] if isinstance(kernel_data, str) else as_list(kernel_data, "kernel_data")
    return tuple(item.declaration() if isinstance(item, KernelArgument) else item for item in items)


def as_domains(domains: Any) -> tuple[Any, ...]:
    """As text. isl, and so loopy, overlooks a brace too many at the end."""
    items = [domains] if is_isl(domains) else as_list(domains, "domains")
    texts = (as_isl_text(item, "domains").rstrip() for item in items)
    return tuple(text[:-1] if text.endswith("}}") else text for text in texts)


def with_index_type(kernel: Kernel, index_dtype: NumpyType) -> Kernel:
    """Gives this type to each size that has none."""
    untyped = {arg.name for arg in kernel.args if arg.role == "value" and arg.dtype is None}
    if not untyped:
        return kernel
    inferred = add_and_infer_dtypes(kernel, {}).args
    sizes = [arg.name for arg in inferred if arg.name in untyped and arg.dtype is not None]
    return add_dtypes(kernel, dict.fromkeys(sizes, index_dtype.numpy_dtype))


@dataclass(frozen=True)
class LoopKernel:
    """`kernel` is Polyloom's own. `source` and `steps` say how it came about, if that is known."""

    kernel: Kernel
    source: Source | None = field(default=None, compare=False)
    steps: tuple[Step, ...] = field(default=(), compare=False)
    target: Any = field(default_factory=PyOpenCLTarget)
    options: Options = field(default_factory=Options, hash=False)
    index_dtype: NumpyType = field(default=NumpyType(np.int32))
    preambles: tuple[tuple[str, str], ...] = ()
    preamble_generators: tuple[Callable[[Any], Iterable[tuple[str, str]]], ...] = ()
    symbol_manglers: tuple[Callable[[Any, str], Any], ...] = ()
    silenced_warnings: Any = field(default=(), compare=False)
    tags: Any = field(default=frozenset(), compare=False)

    # ---- Changing it ----

    def apply(self, function: Callable[..., Kernel], /, *args: Any, **kwargs: Any) -> LoopKernel:
        """With one of Polyloom's own transformations, as in `knl.apply(plm.auto_schedule)`."""
        kernel = function(self.kernel, *args, **kwargs)
        steps = (*self.steps, Step(function, args, kwargs))
        return dataclasses.replace(self, kernel=kernel, steps=steps)

    def rebuilt(self, change: Callable[[Source], Source]) -> LoopKernel:
        """As if `make_kernel` had been given the changed source."""
        if self.source is None:
            raise unsupported("this change to a kernel that was fused, inlined or converted")
        source, kernel = change(self.source).build()
        for step in self.steps:
            kernel = step.function(kernel, *step.args, **step.kwargs)
        return dataclasses.replace(self, kernel=kernel, source=source)

    def copy(self, **changes: Any) -> LoopKernel:
        result = self
        if "name" in changes:
            name = changes.pop("name")
            result = result.rebuilt(lambda source: source.with_keywords(name=name))
        parts = {name: changes.pop(name) for name in _PARTS & changes.keys()}
        if parts:
            result = result._with_parts(parts)
        for name in changes.keys() - {each.name for each in dataclasses.fields(self)}:
            raise unsupported(f"copy({name}=...)")
        if "index_dtype" in changes:
            changes["index_dtype"] = to_loopy_type(changes["index_dtype"])
        return dataclasses.replace(result, **changes)

    def _with_parts(self, parts: Mapping[str, Any]) -> LoopKernel:
        """Makes a new kernel of the parts, which must say all that there is to say."""
        if self.source is None or any(step.function is not add_dtypes for step in self.steps):
            raise unsupported(f"copy({min(parts)}=...) of a transformed kernel")
        temporaries = parts.get("temporary_variables", self.temporary_variables)
        rules = parts.get("substitutions", self.substitutions)
        instructions = parts.get("instructions", self.instructions)
        source, kernel = (
            dataclasses.replace(
                self.source,
                domains=as_domains(parts.get("domains", self.source.domains)),
                text=as_lines([*rules.values(), *instructions]),
                kernel_data=as_declarations(
                    [*parts.get("args", self.args), *self._declared(temporaries.values())]
                ),
                declarations={},
                unknown=frozenset(),
            )
            .with_keywords(seq_dependencies=False)
            .build()
        )
        return dataclasses.replace(self, kernel=kernel, source=source, steps=())

    def _declared(self, temporaries: Iterable[KernelArgument]) -> list[Any]:
        """A description lacks initializers and bases, so unchanged ones stay as declared."""
        data = self.source.kernel_data if self.source else ()
        declared = {item.name: item for item in data if hasattr(item, "initializer")}
        return [
            declared.get(each.name, each)
            if each is self.temporary_variables.get(each.name)
            else each
            for each in temporaries
        ]

    # ---- Looking inside ----

    @cached_property
    def description(self) -> dict[str, Any]:
        return with_narrow_outputs(with_index_type(self.kernel, self.index_dtype)).describe()

    @property
    def name(self) -> str:
        return self.kernel.name

    @cached_property
    def args(self) -> list[KernelArgument]:
        variables = self.description["variables"]
        return [variable_from(item) for item in variables if item["role"] != "temporary"]

    @property
    def arg_dict(self) -> dict[str, KernelArgument]:
        return {argument.name: argument for argument in self.args}

    @cached_property
    def temporary_variables(self) -> dict[str, KernelArgument]:
        variables = self.description["variables"]
        return {
            item["name"]: variable_from(item) for item in variables if item["role"] == "temporary"
        }

    def get_var_descriptor(self, name: str) -> KernelArgument:
        return {**self.arg_dict, **self.temporary_variables}[name]

    @cached_property
    def instructions(self) -> list[InstructionBase]:
        items = self.description["statements"]
        previous = [None, *(item["id"] for item in items)]
        return list(map(instruction_from, items, previous))

    @property
    def id_to_insn(self) -> dict[str | None, InstructionBase]:
        return {instruction.id: instruction for instruction in self.instructions}

    @property
    def substitutions(self) -> dict[str, SubstitutionRule]:
        return {
            item["name"]: SubstitutionRule(
                item["name"], tuple(item["parameters"]), parse(item["body"])
            )
            for item in self.description["rules"]
        }

    @property
    def domains(self) -> list[Set]:
        return list(self.kernel.domains)

    @property
    def assumptions(self) -> str:
        return str(self.description["assumptions"])

    @property
    def inames(self) -> dict[str, str | None]:
        """Each iname's tag."""
        return {item["name"]: item["tag"] for item in self.description["inames"]}

    def all_inames(self) -> frozenset[str]:
        return frozenset(self.kernel.inames)

    def iname_tags(self, iname: str) -> frozenset[str]:
        return frozenset(filter(None, [self.inames[iname]]))

    def insn_inames(self, instruction: InstructionBase | str) -> frozenset[str]:
        found = self.id_to_insn[instruction] if isinstance(instruction, str) else instruction
        return frozenset(found.within_inames)

    def get_inames_domain(self, inames: Iterable[str] | str) -> Set:
        return self.kernel.domain(inames)

    def all_params(self) -> frozenset[str]:
        names = (name for domain in self.kernel.domains for name in domain.parameters)
        return frozenset(names) - self.all_inames()

    def all_variable_names(self) -> frozenset[str]:
        items = self.description["variables"] + self.description["rules"]
        return self.all_inames() | {item["name"] for item in items}

    def get_read_variables(self) -> frozenset[str]:
        return frozenset(name for item in self.description["statements"] for name in item["reads"])

    def get_written_variables(self) -> frozenset[str]:
        return frozenset(name for item in self.description["statements"] for name in item["writes"])

    def get_grid_size_upper_bounds_as_exprs(self, *args: Any, **kwargs: Any) -> tuple[Any, Any]:
        """The number of groups, and of work items in each, along each axis."""
        return self._axis_lengths("g."), self._axis_lengths("l.")

    get_grid_size_upper_bounds = get_grid_size_upper_bounds_as_exprs

    def _axis_lengths(self, kind: str) -> tuple[Any, ...]:
        lengths: dict[str, set[Any]] = {}
        for iname, tag in self.inames.items():
            if tag and tag.startswith(kind) and tag != "l.auto":
                domain = self.kernel.domain(iname)
                lower, upper = domain.constant_bounds(iname)
                if lower is None or upper is None:
                    first, last = domain.bounds(iname)
                    length = f"({last}) + 1" if first == 0 else f"({last}) - ({first}) + 1"
                    lengths.setdefault(tag, set()).add(length)
                else:
                    lengths.setdefault(tag, set()).add(upper - lower + 1)
        return tuple(_longest(lengths[tag]) for tag in sorted(lengths))

    def get_var_name_generator(self) -> Callable[[str], str]:
        return UniqueNames(self.all_variable_names()).new

    def get_instruction_id_generator(self) -> Callable[[str], str]:
        return UniqueNames(item["id"] for item in self.description["statements"]).new

    def stringify(self, *args: Any, **kwargs: Any) -> str:
        return str(self.kernel)

    __str__ = stringify

    def __repr__(self) -> str:
        return f"<LoopKernel {self.name}>"

    # ---- Running it ----

    @cached_property
    def unit(self) -> TranslationUnit:
        from ._unit import make_program

        return make_program(self)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.unit(*args, **kwargs)

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in dataclasses.fields(self)}


_PARTS = frozenset(["args", "domains", "instructions", "substitutions", "temporary_variables"])


def _longest(lengths: set[Any]) -> Any:
    if all(isinstance(length, int) for length in lengths):
        return max(lengths)
    texts = sorted(map(str, lengths))
    return parse(texts[0] if len(texts) == 1 else f"max({', '.join(texts)})")
