"""An array with `sep` axes is one input of a call, and several arguments of the compiled kernel."""

from functools import reduce
from operator import getitem
from typing import Any

import numpy as np

from ._diagnostics import CallError
from ._kernel import LoopKernel


class SeparateArray:
    def __init__(self, kernel: LoopKernel, name: str) -> None:
        axes = zip(kernel.separate_arrays[name], kernel.kernel.arg_dict[name].shape, strict=False)
        self.name = name
        self._extents = {
            axis: extent
            for axis, (tag, extent) in enumerate(axes)
            if tag == "sep" and isinstance(extent, int)  # linking refuses any other
        }
        self._shape = tuple(self._extents.values())
        self._parts = {
            f"{name}_s{'_'.join(map(str, index))}": index for index in np.ndindex(self._shape)
        }

    def split(self, value: Any) -> dict[str, Any]:
        """Takes nested lists, an array of objects, or one array with all the axes."""
        is_whole = hasattr(value, "dtype") and value.dtype.kind != "O"
        if is_whole:
            lengths = tuple(size for axis, size in enumerate(value.shape) if axis in self._extents)
        else:
            lengths = (len(value), *self._shape[1:])
        if lengths != self._shape:
            raise CallError(f"argument '{self.name}' needs parts in the shape {self._shape}")
        return {
            name: self._slice(value, index) if is_whole else reduce(getitem, index, value)
            for name, index in self._parts.items()
        }

    def _slice(self, array: Any, index: tuple[int, ...]) -> Any:
        fixed = dict(zip(self._extents, index, strict=True))
        return array[(*(fixed.get(axis, slice(None)) for axis in range(array.ndim)), ...)]
