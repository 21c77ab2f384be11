"""OpenCL and CUDA devices, and arrays in their memory."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._values import wrong_value
from .errors import DtypeError, ShapeError, UsageError

Shape = tuple[int, ...]

# In both of CUDA's protocols, 1 names the stream that the driver knows as NULL.
DEFAULT_CUDA_STREAM = 1
DLPACK_DEVICE_TYPES = {"cuda": 2, "opencl": 4}
DLPACK_TYPE_CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}


def dense_strides(shape: Shape, item_size: int, order: str = "C") -> Shape:
    strides = []
    for extent in shape if order == "F" else reversed(shape):
        strides.append(item_size)
        item_size *= max(extent, 1)
    return tuple(strides if order == "F" else reversed(strides))


def measure_span(shape: Shape, strides: Shape, item_size: int) -> tuple[int, int]:
    """The bytes that an array spans, and how many of those lie before its first element."""
    if 0 in shape:
        return 0, 0
    reaches = [(extent - 1) * stride for extent, stride in zip(shape, strides, strict=True)]
    return item_size + sum(map(abs, reaches)), -sum(min(reach, 0) for reach in reaches)


class Device(_core.Handle):
    """One device, with the stream or queue on which its work runs in order."""

    __slots__ = ()

    @property
    def target(self) -> str:
        return _core.device_target(self)

    @property
    def name(self) -> str:
        return _core.device_name(self)

    @property
    def index(self) -> int:
        """Its place in `device_names`, or -1."""
        return _core.device_index(self)

    @property
    def stream(self) -> int:
        """The address of its CUstream or cl_command_queue. CUDA's default stream is 0."""
        return _core.device_stream(self)

    def with_new_stream(self) -> Device:
        """The same device and memory, with a stream of its own."""
        return _core.device_with_new_stream(self)

    def synchronize(self) -> None:
        """Waits for the work on its stream."""
        _core.device_synchronize(self)

    def zeros(
        self,
        shape: SupportsIndex | Iterable[SupportsIndex],
        dtype: DTypeLike = np.float64,
        order: Literal["C", "F"] = "C",
    ) -> DeviceArray:
        extents = tuple(map(operator.index, shape if isinstance(shape, Iterable) else [shape]))
        if min(extents, default=0) < 0:
            raise wrong_value("shape", "extents of at least 0", shape)
        if order not in ("C", "F"):
            raise wrong_value("order", "'C' or 'F'", order)
        dtype = np.dtype(dtype)
        return DeviceArray(self, dtype, extents, dense_strides(extents, dtype.itemsize, order))

    def array(self, values: ArrayLike, dtype: DTypeLike | None = None) -> DeviceArray:
        """A copy of a host array, which keeps Fortran order if it has that."""
        host = np.asarray(values, dtype)
        is_fortran = host.flags.f_contiguous and not host.flags.c_contiguous
        array = self.zeros(host.shape, host.dtype, "F" if is_fortran else "C")
        array.set(host)
        return array

    def __repr__(self) -> str:
        return f"<Device {self.target} {self.name!r}>"


class DeviceArray:
    """An array that owns memory on a device. `Device.zeros` and `Device.array` make one."""

    memory = 0  # the address of its cl_mem, or its CUDA pointer

    def __init__(self, device: Device, dtype: np.dtype[Any], shape: Shape, strides: Shape) -> None:
        if dtype.kind not in DLPACK_TYPE_CODES or dtype.char in "egG" or not dtype.isnative:
            raise DtypeError(f"a device array cannot hold {dtype}, since no kernel can")
        self.device, self.dtype, self.shape, self.strides = device, dtype, shape, strides
        self._span, self.offset = measure_span(shape, strides, dtype.itemsize)
        self.memory = _core.device_allocate(device, self._span)

    def __del__(self, free: Any = _core.device_free) -> None:
        if self.memory:
            free(self.device, self.memory)

    def _staging(self) -> tuple[NDArray[np.uint8], NDArray[Any]]:
        """Host bytes for the whole span, and an array in them that is laid out as this one."""
        span = np.zeros(self._span, np.uint8)
        return span, np.ndarray(self.shape, self.dtype, span, self.offset, self.strides)

    def get(self) -> NDArray[Any]:
        """A copy on the host, once the work on the device's stream is done."""
        span, host = self._staging()
        _core.device_read(self.device, span.ctypes.data, self.memory, 0, self._span)
        return host

    def set(self, values: ArrayLike | DeviceArray) -> None:
        """Copies a number, or a host or device array of the same shape, into this one."""
        if isinstance(values, DeviceArray) and self._is_like(values):
            if values is not self:
                _core.device_copy(self.device, self.memory, 0, values.memory, 0, self._span)
            return
        given = np.asarray(values)
        if given.shape not in ((), self.shape):
            raise ShapeError(f"an array of shape {self.shape} cannot take one of {given.shape}")
        if not np.can_cast(given.dtype, self.dtype, "same_kind"):
            raise DtypeError(f"an array of {self.dtype} cannot take values of {given.dtype}")
        span, host = self._staging()
        host[...] = given
        _core.device_write(self.device, self.memory, 0, span.ctypes.data, self._span)

    def _is_like(self, other: DeviceArray) -> bool:
        mine, theirs = (
            (array.dtype, array.shape, array.strides, array.device.stream, array.device.index)
            for array in (self, other)
        )
        return mine == theirs

    def copy(self) -> DeviceArray:
        twin = DeviceArray(self.device, self.dtype, self.shape, self.strides)
        twin.set(self)
        return twin

    __copy__ = copy

    def __reduce__(self) -> str:
        raise UsageError("a device array cannot be pickled; take its get() instead")

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a device array reaches the host only as a copy")
        return np.asarray(self.get(), dtype)

    @property
    def placement(self) -> _core.Placement:
        where = (self.memory, self.offset, self.shape, self.strides)
        return _core.Placement((self, self.dtype, *where, True))

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self.device.target != "cuda":
            raise AttributeError("only an array on a CUDA device has __cuda_array_interface__")
        return {
            "version": 3,
            "shape": self.shape,
            "typestr": self.dtype.str,
            "data": (self.memory + self.offset if self._span else 0, False),
            "strides": self.strides,
            "stream": self.device.stream or DEFAULT_CUDA_STREAM,
        }

    def __dlpack_device__(self) -> tuple[int, int]:
        return DLPACK_DEVICE_TYPES[self.device.target], self.device.index

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        if dl_device not in (None, self.__dlpack_device__()):
            raise BufferError(f"the array is on {self.device!r}, and cannot be moved by DLPack")
        array = self.copy() if copy else self
        if stream not in (-1, self.device.stream or DEFAULT_CUDA_STREAM):
            self.device.synchronize()
        code = DLPACK_TYPE_CODES[self.dtype.kind]
        return _core.dlpack_write(array.placement, *self.__dlpack_device__(), code)

    def __repr__(self) -> str:
        return f"<DeviceArray {self.shape} of {self.dtype} on {self.device.name!r}>"


def device_names(target: str) -> list[str]:
    """The devices of "opencl" or "cuda", in the order of their indices."""
    return _core.device_names(target).split("\n")


def stream_address(stream: Any) -> int:
    if hasattr(stream, "__cuda_stream__"):
        return operator.index(stream.__cuda_stream__()[1])
    # These are the spellings of PyOpenCL, PyTorch and CuPy.
    for attribute in ("int_ptr", "cuda_stream", "ptr"):
        if hasattr(stream, attribute):
            return operator.index(getattr(stream, attribute))
    if not isinstance(stream, int):
        raise wrong_value("stream", "a queue, a stream, or the address of one", stream)
    return stream


def open_device(target: str, choice: int | str | None = None, *, stream: Any = None) -> Device:
    """The device with this index or with this in its name; by default, as the settings say.

    For CUDA, `choice` may be an architecture such as "sm_80", which compiles and runs nothing.
    `stream` is a CUDA stream, which must outlive the result, or a PyOpenCL queue, which decides
    the device; or the address of either.
    """
    if not isinstance(choice, int | str | None):
        raise wrong_value("choice", "an index or a name", choice)
    address = 0 if stream is None else stream_address(stream)
    return _core.device_open(target, None if choice is None else str(choice), address)


def as_device(target: str, device: Any) -> Device:
    """Takes a Device, what chooses one, or a queue or a stream."""
    if isinstance(device, Device):
        if device.target != target:
            raise UsageError(f"the target is '{target}', but the device is {device!r}")
        return device
    if isinstance(device, int | str):
        return open_device(target, device)
    return open_device(target, stream=device)


_core.register("device", Device)
