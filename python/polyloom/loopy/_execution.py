"""Calls that give (event, outputs)."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .._values import split_names
from ..codegen import generate_code
from ..devices import Device, open_device
from ..errors import ArgumentError, DependenceError
from ..kernel import Kernel
from ..parameters import assume
from ..program import Program, compile
from ..variables import ArrayArg, auto
from ._concessions import realize
from ._diagnostics import CallError, unsupported
from ._kernel import LoopKernel, with_index_type
from ._separate_arrays import SeparateArray
from ._targets import language_of
from ._unit import TranslationUnit


class Compiled(NamedTuple):
    program: Program
    outputs: tuple[str, ...]  # in the order of the arguments
    flat: tuple[str, ...]  # the arrays without a shape, which take an array of any rank


def _type_of(value: Any) -> Any:
    return value.dtype if hasattr(value, "dtype") else np.asarray(value).dtype


def _sizes_of(entry: LoopKernel, given: Mapping[str, Any]) -> str:
    """An assumption that fixes the parameters which are passed, or are the extent of an array."""
    values: dict[int | str, Any] = {}
    for name, argument in entry.kernel.arg_dict.items():
        if argument.role == "array":
            values |= dict(zip(argument.shape, getattr(given.get(name), "shape", ()), strict=False))
        elif isinstance(given.get(name), int | np.integer):
            values[name] = given[name]
    parameters = entry.all_params() & entry.kernel.arg_dict.keys()
    return " and ".join(f"{name} = {values[name]}" for name in sorted(parameters) if name in values)


class Executor:
    """Compiles once for each set of types: for the queue's device, or without one for the CPU."""

    def __init__(self, unit: TranslationUnit, entry: LoopKernel) -> None:
        self.t_unit = unit
        self._entry = entry
        self._language = language_of(entry.target)
        arguments = with_index_type(entry.kernel, entry.index_dtype).args
        self._untyped = [argument.name for argument in arguments if argument.dtype is None]
        for name in self._declared(lambda array: array.offset not in (None, auto)):
            raise unsupported(f"a call with a given offset for '{name}'; pass a view, or use auto")
        self._separate = [SeparateArray(entry, name) for name in entry.separate_arrays]
        self._compiled: dict[tuple[Any, ...], Compiled] = {}
        self._needs_sizes = False
        self._last_queue: tuple[Any, Device] | None = None

    def __call__(
        self,
        queue: Any = None,
        *,
        allocator: Any = None,
        wait_for: Sequence[Any] | None = None,
        out_host: bool | None = None,
        **arguments: Any,
    ) -> tuple[Any, Any]:
        given = {name: value for name, value in arguments.items() if value is not None}
        samples = self._split_arrays(given) if self._separate else given
        try:
            if queue is None or self._language == "c":
                target = "cuda" if self._language == "cuda" else "c"
                compiled = self._compiled_for(samples, target, None)
                event, outputs = None, compiled.program(**_flattened(given, compiled))
            else:
                compiled = self._compiled_for(samples, "opencl", queue)
                event, outputs = self._enqueue(compiled, queue, given, wait_for, out_host)
        except ArgumentError as error:
            raise CallError(*error.args) from None
        for name in compiled.flat:
            if name in outputs and name in given and given[name].ndim != 1:
                outputs[name] = outputs[name].reshape(given[name].shape, order=_order(given[name]))
        if self._entry.options.return_dict:
            return event, {name: outputs[name] for name in compiled.outputs}
        return event, tuple([outputs[name] for name in compiled.outputs])

    def _split_arrays(self, given: dict[str, Any]) -> dict[str, Any]:
        """Puts the parts in `given`. In the result, a number of their type stands for the whole."""
        samples = dict(given)
        for array in self._separate:
            if array.name in given:
                parts = array.split(given.pop(array.name))
                given |= parts
                samples[array.name] = np.zeros((), _type_of(next(iter(parts.values()))))
        return samples

    def _compiled_for(self, given: Mapping[str, Any], target: str, queue: Any) -> Compiled:
        types = [_type_of(given[name]) if name in given else None for name in self._untyped]
        sizes = _sizes_of(self._entry, given) if self._needs_sizes else ""
        key = (None if queue is None else (queue.context, queue.device), sizes, *types)
        compiled = self._compiled.get(key)
        if compiled is not None:
            return compiled
        dtypes = {name: _type_of(given[name]) for name in self._untyped if name in given}
        entry = self._entry.apply(assume, sizes) if sizes else self._entry
        device = None if queue is None else self._device_of(queue)
        try:
            finish = partial(self._compile, target=target, device=device)
            compiled = realize(self.t_unit, entry, dtypes, finish, is_called=True)
        except DependenceError:
            # Many of loopy's kernels are right only for some sizes, such as whole tiles.
            if self._needs_sizes:
                raise
            self._needs_sizes = True
            return self._compiled_for(given, target, queue)
        self._compiled[key] = compiled
        return compiled

    def _compile(self, kernel: Kernel, target: str, device: Device | None) -> Compiled:
        options = self._entry.options
        if options.write_code:
            print(generate_code(kernel, target, fast_math=options.fast_math).source)
        program = compile(kernel, target, fast_math=options.fast_math, device=device)
        unreturned = self._declared(lambda array: array.is_output is False)
        shapeless = self._declared(lambda array: array.any_extent and array.shape is None)
        arrays = [each for each in kernel.args if each.role == "array"]
        return Compiled(
            program,
            tuple(each.name for each in arrays if each.is_output and each.name not in unreturned),
            tuple(each.name for each in arrays if each.name in shapeless and len(each.shape) == 1),
        )

    def _declared(self, is_wanted: Callable[[Any], bool]) -> set[str]:
        data = self._entry.source.kernel_data if self._entry.source else ()
        arrays = (item for item in data if isinstance(item, ArrayArg) and is_wanted(item))
        return {name for array in arrays for name in split_names(array.name)}

    def _device_of(self, queue: Any) -> Device:
        last = self._last_queue
        if last is None or last[0] is not queue:
            last = self._last_queue = queue, open_device("opencl", stream=queue)
        return last[1]

    def _enqueue(
        self,
        compiled: Compiled,
        queue: Any,
        given: Mapping[str, Any],
        wait_for: Sequence[Any] | None,
        out_host: bool | None,
    ) -> tuple[Any, dict[str, Any]]:
        import pyopencl
        import pyopencl.array

        if wait_for:
            pyopencl.enqueue_barrier(queue, list(wait_for))
        outputs = compiled.program.run_on(self._device_of(queue), **_flattened(given, compiled))
        event = pyopencl.enqueue_marker(queue)
        if out_host is None:
            kinds = {isinstance(value, np.ndarray) for value in given.values() if _is_array(value)}
            out_host = kinds == {True}
        for name, output in outputs.items():
            if isinstance(output, np.ndarray):
                if not out_host and name not in given:
                    outputs[name] = pyopencl.array.to_device(queue, output)
            elif out_host:
                outputs[name] = output.get(queue)
        return event, outputs


ExecutorBase = Executor


def _is_array(value: Any) -> bool:
    return hasattr(value, "strides") and not isinstance(value, np.generic)


def _order(array: Any) -> Any:
    return "C" if array.flags.c_contiguous else "F"


def _flattened(given: Mapping[str, Any], compiled: Compiled) -> Mapping[str, Any]:
    """Views in the order of memory. An array with gaps stays as it is, and is refused."""
    views = {
        name: array.reshape(-1, order=_order(array))
        for name in compiled.flat
        if name in given
        and _is_array(array := given[name])
        and array.ndim != 1
        and array.flags.forc
    }
    return {**given, **views} if views else given
