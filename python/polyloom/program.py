"""Kernels as machine code."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from . import _abi, _core
from ._device_call import call_on_device
from ._values import as_flag
from .devices import Device, as_device
from .errors import UsageError
from .kernel import Kernel, Variable


class Program(_core.CallableHandle):
    """A compiled kernel, which any number of threads may call at once.

    A call takes the arguments by name or in order, checks them, and returns a dict of the outputs.
    Sizes come from the shapes of the arrays. Outputs that are not passed are allocated, zeroed.
    """

    __slots__ = ("__weakref__",)

    @property
    def name(self) -> str:
        return _core.program_signature(self).name

    @property
    def args(self) -> tuple[Variable, ...]:
        """The arguments of the plain C function, in order, with their types."""
        return _core.program_signature(self).args

    @property
    def address(self) -> int:
        """The plain C function, which checks nothing. It is valid as long as this object."""
        if self.device:
            raise UsageError(f"kernel '{self.name}': a program on a device has no address")
        return _core.program_address(self)

    @property
    def device(self) -> Device | None:
        """The device that it was compiled for; None for the target "c"."""
        return _core.program_device(self)

    def run_on(self, device: Any, /, *args: Any, **kwargs: Any) -> dict[str, Any]:
        """A call on another device, queue or stream of the same target, given as for `compile`."""
        if not self.device:
            raise UsageError(f"kernel '{self.name}': the target 'c' has no devices")
        return call_on_device(self, as_device(self.device.target, device), args, kwargs)

    def _call_on_device(self, /, *args: Any, **kwargs: Any) -> dict[str, Any]:
        return call_on_device(self, None, args, kwargs)

    @property
    def is_optimized(self) -> bool:
        """False while a tiered program still runs its quick build."""
        return _core.program_is_optimized(self)

    def wait(self) -> None:
        """Blocks until a tiered program runs its optimised build. Raises if that build failed."""
        _core.program_wait(self)

    def to_bytes(self) -> bytes:
        """The kernel and its optimised machine code, for `Program.from_bytes`."""
        return _core.program_serialize(self)

    @staticmethod
    def from_bytes(data: bytes) -> Program:
        """Loads the machine code, or compiles again if it does not suit this machine.

        As with pickle, the bytes hold code that will run, so trust their source.
        """
        return _core.program_deserialize(data)

    def __reduce__(self) -> tuple[Callable[[bytes], Program], tuple[bytes]]:
        return Program.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<Program {self.name}({', '.join(argument.name for argument in self.args)})>"


def compile(
    kernel: Kernel,
    target: str = "c",
    *,
    fast_math: bool = False,
    tiered: bool = False,
    device: Any = None,
) -> Program:
    """Generates the kernel's code, compiles it and loads it.

    `fast_math` lets floating-point arithmetic be regrouped. With `tiered`, a quick build answers
    until the optimised one is ready. For "opencl" and "cuda", `device` is a `Device`, what
    `open_device` takes to choose one, a PyOpenCL queue or a CUDA stream.
    """
    flags = as_flag(fast_math, _abi.FAST_MATH, "fast_math") | as_flag(tiered, _abi.TIERED, "tiered")
    if device is not None:
        return _core.compile_on(kernel, as_device(target, device), flags)
    return _core.compile(kernel, target, flags)


_core.register("program", Program)
