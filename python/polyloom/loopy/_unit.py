"""loopy's TranslationUnit: kernels, and the functions that they call."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, TypeAlias

from .._values import split_names, wrong_value
from ..errors import NamingError, TransformError, UsageError
from ..kernel import Kernel
from ._kernel import LoopKernel

if TYPE_CHECKING:
    from ._execution import Executor


@dataclass(frozen=True)
class TranslationUnit:
    kernels: Mapping[str, LoopKernel]
    entrypoints: frozenset[str] = frozenset()
    callables: Mapping[str, Any] = field(default_factory=dict)

    def __getitem__(self, name: str) -> LoopKernel:
        return self.kernels[name]

    def __hash__(self) -> int:
        return hash((frozenset(self.kernels.values()), self.entrypoints))

    def entry(self, entrypoint: str | None = None) -> LoopKernel:
        if entrypoint is not None:
            if entrypoint not in self.kernels:
                raise NamingError(f"there is no kernel '{entrypoint}'")
            return self.kernels[entrypoint]
        names = sorted(self.entrypoints or self.kernels)
        if len(names) != 1:
            raise UsageError(f"'entrypoint' must choose one of the kernels {', '.join(names)}")
        return self.kernels[names[0]]

    @property
    def default_entrypoint(self) -> LoopKernel:
        return self.entry()

    @property
    def target(self) -> Any:
        return self.kernels[min(self.entrypoints or self.kernels)].target

    @property
    def callables_table(self) -> dict[str, Any]:
        kernels = {name: CallableKernel(kernel) for name, kernel in self.kernels.items()}
        return {**kernels, **self.callables}

    def with_kernel(self, kernel: LoopKernel) -> TranslationUnit:
        return TranslationUnit(
            {**self.kernels, kernel.name: kernel}, self.entrypoints, self.callables
        )

    def with_entrypoints(self, entrypoints: Iterable[str] | str) -> TranslationUnit:
        names = split_names(entrypoints) if isinstance(entrypoints, str) else entrypoints
        return dataclasses.replace(self, entrypoints=frozenset(names))

    def copy(self, *, target: Any = None, **changes: Any) -> TranslationUnit:
        if target is not None:
            changes["kernels"] = {
                name: each.copy(target=target) for name, each in self.kernels.items()
            }
        return dataclasses.replace(self, **changes)

    @cached_property
    def _executors(self) -> dict[str | None, Executor]:
        return {}

    def executor(self, *context: Any, entrypoint: str | None = None, **kwargs: Any) -> Executor:
        """Each call names its queue, so the context is not needed."""
        from ._execution import Executor

        if entrypoint not in self._executors:
            self._executors[entrypoint] = Executor(self, self.entry(entrypoint))
        return self._executors[entrypoint]

    def __call__(self, /, *args: Any, entrypoint: str | None = None, **kwargs: Any) -> Any:
        executor = self._executors.get(entrypoint) or self.executor(entrypoint=entrypoint)
        return executor(*args, **kwargs)

    def __str__(self) -> str:
        return "\n".join(map(str, self.kernels.values()))

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in dataclasses.fields(self)}


@dataclass(frozen=True)
class CallableKernel:
    subkernel: LoopKernel

    @property
    def name(self) -> str:
        return self.subkernel.name


Subject: TypeAlias = TranslationUnit | LoopKernel


def make_program(kernel: LoopKernel | Kernel) -> TranslationUnit:
    """Also takes a kernel of Polyloom's own."""
    wrapped = LoopKernel(kernel) if isinstance(kernel, Kernel) else kernel
    return TranslationUnit({wrapped.name: wrapped}, frozenset([wrapped.name]))


def as_unit(subject: Subject) -> TranslationUnit:
    if isinstance(subject, TranslationUnit):
        return subject
    if isinstance(subject, LoopKernel):
        return subject.unit
    raise wrong_value("kernel", "a TranslationUnit or LoopKernel of polyloom.loopy", subject)


def for_each_kernel(transform: Callable[..., LoopKernel]) -> Callable[..., Any]:
    """Lets a transformation take a unit. It changes those of its kernels that it applies to."""

    @wraps(transform)
    def transform_all(kernel: Subject, *args: Any, **kwargs: Any) -> Subject:
        if isinstance(kernel, LoopKernel):
            return transform(kernel, *args, **kwargs)
        unit = as_unit(kernel)
        refusals = []
        for each in list(unit.kernels.values()):
            try:
                unit = unit.with_kernel(transform(each, *args, **kwargs))
            except (NamingError, TransformError) as error:
                if isinstance(error, TransformError) and "match" not in str(error):
                    raise
                refusals.append(error)
        if len(refusals) == len(unit.kernels):
            raise refusals[0]
        return unit

    return transform_all


def merge(translation_units: Iterable[Subject]) -> TranslationUnit:
    kernels: dict[str, LoopKernel] = {}
    callables: dict[str, Any] = {}
    entrypoints: set[str] = set()
    for subject in translation_units:
        unit = as_unit(subject)
        for name, kernel in unit.kernels.items():
            if kernels.setdefault(name, kernel).kernel != kernel.kernel:
                raise NamingError(f"two different kernels are named '{name}'")
        callables |= unit.callables
        entrypoints |= unit.entrypoints if unit is subject else set()
    return TranslationUnit(kernels, frozenset(entrypoints), callables)
