"""loopy's LoopKernel, around a Polyloom kernel."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from .._names import UniqueNames
from ..kernel import Kernel
from ..maps import Set
from ..parameters import add_and_infer_dtypes, add_dtypes
from ._data import KernelArgument, TemporaryVariable, separate_arrays_in, variables_from
from ._diagnostics import unsupported
from ._editing import PARTS, with_parts
from ._instructions import InstructionBase, SubstitutionRule, instructions_from
from ._output_types import with_narrow_outputs
from ._source import Source, Step
from ._tags import Iname, iname_tag, of_type
from ._targets import Options, PyOpenCLTarget
from ._text import parse
from ._types import NumpyType, to_loopy_type

if TYPE_CHECKING:
    from ._unit import TranslationUnit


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
    # Pairs of an iname and a script's own tag, which only the script reads.
    own_iname_tags: frozenset[tuple[str, Any]] = field(default=frozenset(), compare=False)
    # The axis tags of the arguments that linking will separate.
    separate_arrays: Mapping[str, list[str]] = field(default_factory=dict, hash=False)

    # ---- Changing it ----

    def apply(self, function: Callable[..., Kernel], /, *args: Any, **kwargs: Any) -> LoopKernel:
        """With one of Polyloom's own transformations, as in `knl.apply(plm.auto_schedule)`."""
        kernel = function(self.kernel, *args, **kwargs)
        steps = (*self.steps, Step(function, args, kwargs))
        separate = {
            name: tags for name, tags in self.separate_arrays.items() if name in kernel.arg_dict
        }
        return dataclasses.replace(self, kernel=kernel, steps=steps, separate_arrays=separate)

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
        parts = {name: changes.pop(name) for name in PARTS & changes.keys()}
        if parts:
            result = with_parts(result, parts)
        if separate := separate_arrays_in(parts.get("args", ())):
            changes["separate_arrays"] = {**self.separate_arrays, **separate}
        for name in changes.keys() - {each.name for each in dataclasses.fields(self)}:
            raise unsupported(f"copy({name}=...)")
        if "index_dtype" in changes:
            changes["index_dtype"] = to_loopy_type(changes["index_dtype"])
        return dataclasses.replace(result, **changes)

    def tagged(self, tags: Any) -> LoopKernel:
        added = tags if isinstance(tags, Iterable) else [tags]
        return self.copy(tags=frozenset([*self.tags, *added]))

    # ---- Looking inside ----

    @cached_property
    def description(self) -> dict[str, Any]:
        return with_narrow_outputs(with_index_type(self.kernel, self.index_dtype)).describe()

    @property
    def name(self) -> str:
        return self.kernel.name

    @cached_property
    def _variables(self) -> dict[str, KernelArgument]:
        return {variable.name: variable for variable in variables_from(self.description)}

    @property
    def args(self) -> list[KernelArgument]:
        variables = self._variables.values()
        return [each for each in variables if not isinstance(each, TemporaryVariable)]

    @cached_property
    def arg_dict(self) -> dict[str, KernelArgument]:
        return {argument.name: argument for argument in self.args}

    @cached_property
    def temporary_variables(self) -> dict[str, KernelArgument]:
        return {name: each for name, each in self._variables.items() if name not in self.arg_dict}

    def get_var_descriptor(self, name: str) -> KernelArgument:
        return self._variables[name]

    @cached_property
    def instructions(self) -> list[InstructionBase]:
        return instructions_from(self.description["statements"])

    @cached_property
    def id_to_insn(self) -> dict[Any, InstructionBase]:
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
    def loop_priority(self) -> frozenset[tuple[str, ...]]:
        return frozenset(map(tuple, self.description["priorities"]))

    @cached_property
    def loop_tags(self) -> dict[str, str | None]:
        """Each iname's tag, in Polyloom's spelling."""
        return {item["name"]: item["tag"] for item in self.description["inames"]}

    @property
    def inames(self) -> dict[str, Iname]:
        return {name: Iname(name, self.iname_tags(name)) for name in self.loop_tags}

    def all_inames(self) -> frozenset[str]:
        return frozenset(self.kernel.inames)

    def iname_tags(self, iname: str) -> frozenset[Any]:
        tag = self.loop_tags[iname]
        own = (each for name, each in self.own_iname_tags if name == iname)
        return frozenset([*own, *([iname_tag(tag)] if tag else [])])

    def iname_tags_of_type(
        self, iname: str, tag_type_or_types: Any, **limits: Any
    ) -> frozenset[Any]:
        return of_type(self.iname_tags(iname), tag_type_or_types)

    def tags_of_type(self, tag_t: Any) -> frozenset[Any]:
        return of_type(self.tags, tag_t)

    def insn_inames(self, instruction: InstructionBase | str) -> frozenset[str]:
        found = self.id_to_insn[instruction] if isinstance(instruction, str) else instruction
        return frozenset(found.within_inames)

    def get_inames_domain(self, inames: Iterable[str] | str) -> Set:
        return self.kernel.domain(inames)

    def all_params(self) -> frozenset[str]:
        names = (name for domain in self.kernel.domains for name in domain.parameters)
        return frozenset(names) - self.all_inames()

    def outer_params(self) -> frozenset[str]:
        return self.all_params().difference(self.temporary_variables)

    def all_variable_names(self) -> frozenset[str]:
        items = self.description["variables"] + self.description["rules"]
        return self.all_inames() | {item["name"] for item in items}

    def get_read_variables(self) -> frozenset[str]:
        return frozenset(self.reader_map())

    def get_written_variables(self) -> frozenset[str]:
        return frozenset(self.writer_map())

    def _statements_by(self, names: str) -> dict[str, set[str]]:
        ids: dict[str, set[str]] = {}
        for item in self.description["statements"]:
            for name in item[names]:
                ids.setdefault(name, set()).add(item["id"])
        return ids

    def reader_map(self) -> dict[str, set[str]]:
        return self._statements_by("reads")

    def writer_map(self) -> dict[str, set[str]]:
        return self._statements_by("writes")

    def iname_to_insns(self) -> dict[str, set[str]]:
        return {name: set() for name in self.loop_tags} | self._statements_by("inames")

    def get_grid_size_upper_bounds_as_exprs(self, *args: Any, **kwargs: Any) -> tuple[Any, Any]:
        """The number of groups, and of work items in each, along each axis."""
        return self._axis_lengths("g."), self._axis_lengths("l.")

    get_grid_size_upper_bounds = get_grid_size_upper_bounds_as_exprs

    def _axis_lengths(self, kind: str) -> tuple[Any, ...]:
        lengths: dict[str, set[Any]] = {}
        for iname, tag in self.loop_tags.items():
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


def _longest(lengths: set[Any]) -> Any:
    if all(isinstance(length, int) for length in lengths):
        return max(lengths)
    texts = sorted(map(str, lengths))
    return parse(texts[0] if len(texts) == 1 else f"max({', '.join(texts)})")
