"""Kernels that call kernels and C."""

import os
from collections.abc import Iterable
from typing import TypeAlias

from . import _core
from ._values import Names, as_list, as_strings, wrong_value
from .kernel import Kernel

Folder: TypeAlias = str | os.PathLike[str]


def merge(kernels: Iterable[Kernel]) -> Kernel:
    """The one kernel that none of the others calls, with their statements in place of its calls."""
    return _core.merge(as_list(kernels, "kernels"))


def inline_callable_kernel(kernel: Kernel, function_name: str) -> Kernel:
    """Checks that `merge` has been given this callee, and so has inlined it."""
    return _core.inline_callable_kernel(kernel, function_name)


def add_preamble(kernel: Kernel, text: str) -> Kernel:
    """Puts C before the kernel's function, unless the same text is already there."""
    return _core.add_preamble(kernel, text)


def _absolute(folders: Folder | Iterable[Folder], parameter: str) -> list[str]:
    items = [folders] if isinstance(folders, str | os.PathLike) else as_list(folders, parameter)
    for item in items:
        if not isinstance(item, str | os.PathLike):
            raise wrong_value(parameter, "paths", item)
    return [os.path.abspath(item) for item in items]


def add_build_flags(
    kernel: Kernel,
    *,
    include_dirs: Folder | Iterable[Folder] = (),
    library_dirs: Folder | Iterable[Folder] = (),
    libraries: Names = (),
    cflags: Names = (),
    ldflags: Names = (),
) -> Kernel:
    """Says how to compile and link the kernel. Each flag is one word; no shell reads them.

    The library folders are also searched when the compiled code is loaded.
    """
    compiling = [f"-I{folder}" for folder in _absolute(include_dirs, "include_dirs")]
    linking = []
    for folder in _absolute(library_dirs, "library_dirs"):
        linking += [f"-L{folder}", "-Xlinker", "-rpath", "-Xlinker", folder]
    linking += [f"-l{name}" for name in as_strings(libraries, "libraries")]
    kernel = _core.add_compile_flags(kernel, compiling + as_strings(cflags, "cflags"))
    return _core.add_link_flags(kernel, linking + as_strings(ldflags, "ldflags"))
