"""A call on a device: where each array lies, and which stream the work goes on."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from .devices import (
    DEFAULT_CUDA_STREAM,
    DLPACK_DEVICE_TYPES,
    DLPACK_TYPE_CODES,
    Device,
    DeviceArray,
    Shape,
    dense_strides,
    measure_span,
    open_device,
)
from .errors import ArgumentError

_HOST_VALUES = (np.ndarray, np.generic, int, float, complex, type(None))
_DLPACK_HOST = 1
_DLPACK_TARGETS = {13: "cuda"} | {code: name for name, code in DLPACK_DEVICE_TYPES.items()}
_DLPACK_KINDS = {code: kind for kind, code in DLPACK_TYPE_CODES.items()}


@dataclass
class Resident:
    """An argument that is in a device's memory."""

    placement: _core.Placement
    target: str
    device: Device | None = None  # whose stream orders the work on it, if that is known
    keeper: object = None  # keeps the memory valid


def _is_pyopencl(value: object) -> bool:
    module = sys.modules.get("pyopencl.array")
    return module is not None and isinstance(value, module.Array)


def _from_pyopencl(array: Any) -> Resident:
    memory = array.base_data
    if memory is not None and not hasattr(memory, "int_ptr"):
        raise ArgumentError("is in shared virtual memory, but must be in an OpenCL buffer")
    address = 0 if memory is None else memory.int_ptr
    where = (address, array.offset, tuple(array.shape), tuple(array.strides))
    device = None if array.queue is None else open_device("opencl", stream=array.queue)
    return Resident(_core.Placement((array, array.dtype, *where, True)), "opencl", device)


def _from_interface(array: object, interface: dict[str, Any], home: Device) -> Resident:
    if interface.get("mask") is not None:
        raise ArgumentError("has a mask, which a kernel cannot heed")
    stream = interface.get("stream")
    if stream == 0:
        raise ArgumentError("names the stream 0, which __cuda_array_interface__ forbids")
    dtype, shape = np.dtype(interface["typestr"]), tuple(interface["shape"])
    strides = tuple(interface.get("strides") or dense_strides(shape, dtype.itemsize))
    pointer, is_read_only = interface["data"]
    placement = _core.Placement((array, dtype, pointer or 0, 0, shape, strides, not is_read_only))
    if stream is None or home.target != "cuda":
        return Resident(placement, "cuda")
    address = 0 if stream == DEFAULT_CUDA_STREAM else stream
    return Resident(placement, "cuda", open_device("cuda", home.index, stream=address))


def _from_dlpack(array: Any, target: str) -> Resident:
    """The producer orders its work before CUDA's default stream, so that is the array's."""
    is_cuda = target == "cuda"
    capsule = array.__dlpack__(stream=DEFAULT_CUDA_STREAM) if is_cuda else array.__dlpack__()
    memory, offset, (code, bits, lanes), shape, steps = _core.dlpack_read(capsule)
    if code not in _DLPACK_KINDS or lanes != 1 or bits % 8:
        raise ArgumentError(
            f"has DLPack's type {code} of {lanes} x {bits} bits, which no kernel has"
        )
    dtype = np.dtype(f"{_DLPACK_KINDS[code]}{bits // 8}")
    strides = tuple(step * dtype.itemsize for step in steps or dense_strides(shape, 1))
    placement = _core.Placement((array, dtype, memory, offset, shape, strides, True))
    device = open_device(target, int(array.__dlpack_device__()[1])) if is_cuda else None
    return Resident(placement, target, device, capsule)


def _locate(value: Any, home: Device) -> Any:
    """A Resident, or else a value for the host's path."""
    if isinstance(value, _HOST_VALUES):
        return value
    if isinstance(value, DeviceArray):
        return Resident(value.placement, value.device.target, value.device)
    if _is_pyopencl(value):
        return _from_pyopencl(value)
    interface = getattr(value, "__cuda_array_interface__", None)
    has_dlpack = hasattr(value, "__dlpack__")
    # Before version 3 the interface names no stream, while DLPack orders the work.
    if interface is not None and ("stream" in interface or not has_dlpack):
        return _from_interface(value, interface, home)
    if not has_dlpack:
        return value
    device_type = value.__dlpack_device__()[0]
    if device_type == _DLPACK_HOST:
        return np.from_dlpack(value)
    if device_type not in _DLPACK_TARGETS:
        raise ArgumentError(f"is on a device of DLPack's type {int(device_type)}")
    return _from_dlpack(value, _DLPACK_TARGETS[device_type])


def _locate_argument(program: Any, key: int | str, value: object, home: Device) -> Any:
    try:
        found = _locate(value, home)
        if isinstance(found, Resident) and found.target != home.target:
            raise ArgumentError(f"is in {found.target} memory, but the target is {home.target}")
    except ArgumentError as error:
        names = dict(enumerate(argument.name for argument in program.args))
        name = names.get(key, key) if isinstance(key, int) else key
        raise ArgumentError(f"kernel '{program.name}': argument '{name}' {error}") from None
    return found


def _shares_stream(resident: Resident, device: Device) -> bool:
    own = resident.device
    return own is not None and (own.stream, own.index) == (device.stream, device.index)


def _new_pyopencl(
    device: Device, dtype: np.dtype[Any], shape: Shape, strides: Shape
) -> _core.Placement:
    cl = sys.modules["pyopencl"]
    span, offset = measure_span(shape, strides, dtype.itemsize)
    memory = _core.device_allocate(device, span)
    buffer = cl.Buffer.from_int_ptr(memory, retain=False)
    queue = cl.CommandQueue.from_int_ptr(device.stream)
    array = cl.array.Array(queue, shape, dtype, data=buffer, offset=offset, strides=strides)
    return _core.Placement((array, dtype, memory, offset, shape, strides, True))


def call_on_device(
    program: Any, device: Device | None, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> dict[str, Any]:
    values: list[tuple[int | str, Any]] = [*enumerate(args), *kwargs.items()]
    home = device or program.device
    found = {key: _locate_argument(program, key, value, home) for key, value in values}
    residents = [value for value in found.values() if isinstance(value, Resident)]
    chosen = device or next((each.device for each in residents if each.device), home)
    others = [each for each in residents if not _shares_stream(each, chosen)]
    for each in others:
        if each.device:
            each.device.synchronize()
    pyopencl_arrays = [each.placement[0] for each in residents if _is_pyopencl(each.placement[0])]
    events = [event for array in pyopencl_arrays for event in array.events]
    if events:
        cl = sys.modules["pyopencl"]
        cl.enqueue_barrier(cl.CommandQueue.from_int_ptr(chosen.stream), events)

    def allocate(dtype: np.dtype[Any], shape: Shape, strides: Shape) -> _core.Placement:
        if pyopencl_arrays:
            return _new_pyopencl(chosen, dtype, shape, strides)
        return DeviceArray(chosen, dtype, shape, strides).placement

    placed = {
        key: value.placement if isinstance(value, Resident) else value
        for key, value in found.items()
    }
    outputs: dict[str, Any] = program._run(
        chosen,
        allocate if residents else None,
        *(value for key, value in placed.items() if isinstance(key, int)),
        **{key: value for key, value in placed.items() if isinstance(key, str)},
    )
    # Only a stream that the array names keeps its owner's next use behind this one.
    if others or any(each.keeper for each in residents):
        chosen.synchronize()
    elif pyopencl_arrays:
        _note_event(chosen, outputs.values())
    return outputs


def _note_event(device: Device, outputs: Any) -> None:
    """PyOpenCL orders work across queues by the events that an array holds."""
    cl = sys.modules["pyopencl"]
    event = cl.enqueue_marker(cl.CommandQueue.from_int_ptr(device.stream))
    for array in filter(_is_pyopencl, outputs):
        array.add_event(event)
