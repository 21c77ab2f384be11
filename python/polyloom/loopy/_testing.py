"""Holding a transformed kernel against its original, on random data."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..counts import Count
from ..devices import measure_span
from ..errors import ArgumentError, DtypeError, ShapeError
from ._codegen import generate_code_v2
from ._diagnostics import AutomaticTestFailure
from ._linking import to_polyloom
from ._targets import language_of
from ._unit import Subject, TranslationUnit, as_unit

_TOLERANCE = 1e-3  # loopy's
_TIMING_SECONDS = 0.05


def _empty_array(item: Mapping[str, Any], sizes: Mapping[str, int]) -> NDArray[Any]:
    if item["dtype"] is None:
        raise DtypeError(f"'{item['name']}' needs a type for auto_test_vs_ref")
    if None in item["shape"]:
        raise ShapeError(f"'{item['name']}' needs a shape for auto_test_vs_ref")
    dtype = np.dtype(item["dtype"])
    shape = tuple(max(Count(extent)(sizes), 0) for extent in item["shape"])
    strides = tuple(Count(stride)(sizes) * dtype.itemsize for stride in item["strides"])
    span, offset = measure_span(shape, strides, dtype.itemsize)
    return np.ndarray(shape, dtype, np.zeros(span, np.uint8), offset, strides)


def _arguments(
    unit: TranslationUnit, name: str | None, parameters: Mapping[str, Any]
) -> dict[str, Any]:
    sizes = {
        key: int(value) for key, value in parameters.items() if isinstance(value, int | np.integer)
    }
    arguments: dict[str, Any] = {}
    unseparated = unit.with_kernel(unit.entry(name).copy(separate_arrays={}))
    variables = to_polyloom(unseparated, name).describe()["variables"]
    offsets = {item["offset"]: 0 for item in variables if item["offset"]}
    for item in variables:
        if item["role"] == "array":
            arguments[item["name"]] = _empty_array(item, sizes)
        elif item["role"] == "value" and item["name"] in parameters:
            arguments[item["name"]] = parameters[item["name"]]
        elif item["role"] == "value" and item["name"] not in offsets:
            raise ArgumentError(f"'parameters' needs a value for '{item['name']}'")
    return arguments


def _fill(array: NDArray[Any], random: np.random.Generator) -> None:
    if array.dtype.kind in "biu":
        array[...] = random.integers(0, 2 if array.dtype.kind == "b" else 100, array.shape)
    else:
        array[...] = random.random(array.shape)
    if array.dtype.kind == "c":
        array += 1j * random.random(array.shape)


def _in_memory_order(array: NDArray[Any]) -> NDArray[Any]:
    return array.transpose(np.argsort([-stride for stride in array.strides], kind="stable"))


def _copy(target: NDArray[Any], source: NDArray[Any]) -> None:
    """Arrays of different shapes, as after `split_array_axis`, correspond in memory."""
    if target.shape == source.shape:
        target[...] = source
    else:
        common = min(target.size, source.size)
        _in_memory_order(target).flat[:common] = _in_memory_order(source).flat[:common]


def _is_close(result: NDArray[Any], expected: NDArray[Any]) -> tuple[bool, str]:
    if np.allclose(expected, result, rtol=_TOLERANCE, atol=_TOLERANCE, equal_nan=True):
        return True, ""
    return False, f"it differs by up to {np.max(np.abs(result * 1.0 - expected))}"


def _seconds_per_call(run: Callable[[], Any], queue: Any) -> tuple[float, int]:
    rounds, start = 0, time.perf_counter()
    while not rounds or time.perf_counter() - start < _TIMING_SECONDS:
        run()
        if queue is not None:
            queue.finish()
        rounds += 1
    return (time.perf_counter() - start) / rounds, rounds


def _on_device(queue: Any, arguments: Mapping[str, Any]) -> dict[str, Any]:
    import pyopencl.array

    return {
        name: pyopencl.array.to_device(queue, value)
        if isinstance(value, np.ndarray) and value.flags.forc
        else value
        for name, value in arguments.items()
    }


def auto_test_vs_ref(
    ref_prog: Subject,
    ctx: Any = None,
    test_prog: Subject | None = None,
    op_count: Sequence[float] = (),
    op_label: Sequence[str] = (),
    parameters: Mapping[str, Any] | None = None,
    print_ref_code: bool = False,
    print_code: bool = True,
    *,
    do_check: bool = True,
    check_result: Callable[[Any, Any], tuple[bool, Any]] | None = None,
    quiet: bool = False,
    ref_entrypoint: str | None = None,
    test_entrypoint: str | None = None,
    **timing_options: Any,
) -> dict[str, float]:
    """Runs the reference on the CPU and the other on `ctx`, compares their outputs, and times both.

    Without a context, both run on the CPU.
    """
    reference, candidate = as_unit(ref_prog), as_unit(test_prog or ref_prog)
    queue = None
    if ctx is not None and language_of(candidate.target) == "opencl":
        import pyopencl

        queue = pyopencl.CommandQueue(ctx)
    expected = _arguments(reference, ref_entrypoint, parameters or {})
    actual = _arguments(candidate, test_entrypoint, parameters or {})
    random = np.random.default_rng(0)
    for name, array in expected.items():
        if isinstance(array, np.ndarray):
            _fill(array, random)
            if name in actual:
                _copy(actual[name], array)
    for unit, is_printed in ((reference, print_ref_code), (candidate, print_code)):
        if is_printed and not quiet:
            print(generate_code_v2(unit).device_code())

    candidate(queue, entrypoint=test_entrypoint, **actual)
    results = {}
    if do_check and test_prog is not None:
        reference(entrypoint=ref_entrypoint, **expected)
        for output in reference.entry(ref_entrypoint).kernel.args:
            if output.is_output:
                _check(output.name, actual, expected[output.name], check_result or _is_close)
        seconds, _ = _seconds_per_call(
            lambda: reference(entrypoint=ref_entrypoint, **expected), None
        )
        results = {"ref_elapsed_event": seconds, "ref_elapsed_wall": seconds}

    resident = actual if queue is None else _on_device(queue, actual)
    seconds, rounds = _seconds_per_call(
        lambda: candidate(queue, entrypoint=test_entrypoint, **resident), queue
    )
    if not quiet:
        rates = (
            f", {count / seconds:g} {label}/s"
            for count, label in zip(op_count, op_label, strict=False)
        )
        print(f"{seconds:g} s for a call, over {rounds} calls{''.join(rates)}")
    elapsed = dict.fromkeys(["elapsed_event", "elapsed_event_marker", "elapsed_wall"], seconds)
    return {**results, **elapsed, "timing_rounds": rounds}


def _check(
    name: str,
    actual: Mapping[str, Any],
    expected: NDArray[Any],
    check_result: Callable[[Any, Any], tuple[bool, Any]],
) -> None:
    if name not in actual:
        raise AutomaticTestFailure(f"the tested kernel has no output '{name}'")
    result = np.zeros_like(expected, actual[name].dtype)
    _copy(result, actual[name])
    is_right, reason = check_result(result.ravel(), expected.ravel())
    if not is_right:
        raise AutomaticTestFailure(f"the output '{name}' is wrong: {reason}")
