"""The names in Firedrake and PyOP2 that `enable` binds anew."""

from contextlib import ExitStack
from importlib import import_module
from types import ModuleType
from typing import Any

from firedrake import interpolation
from pyop2 import global_kernel, local_kernel, op2

from . import compilers
from .cells import batching
from .source import Source, SourceKernel

# The attribute firedrake.assemble is the function.
_assemble = import_module("firedrake.assemble")


class _ModuleView:
    """A module as one importer sees it, with some names replaced."""

    def __init__(self, module: ModuleType, **replacements: Any) -> None:
        self._module = module
        vars(self).update(replacements)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._module, name)


def _make_local_kernel(code: Any, name: str, **options: Any) -> Any:
    make = SourceKernel if isinstance(code, Source) else local_kernel.Kernel
    return make(code, name, **options)


def install(across_cells: bool) -> ExitStack:
    """Closing the result restores every name."""
    compile_form = compilers.compile_batched_form if across_cells else compilers.compile_form
    forms = _ModuleView(_assemble.tsfc_interface, compile_form=compile_form)
    slate = _ModuleView(_assemble.slac, compile_expression=compilers.compile_slate)
    replacements = [
        (_assemble, "tsfc_interface", forms),
        (_assemble, "slac", slate),
        # Each form keeps its assemblers, and so their kernels, under this key.
        (_assemble, "_FORM_CACHE_KEY", f"polyloom.FormAssembler{'.cells' * across_cells}"),
        (interpolation, "compile_expression", compilers.compile_interpolation),
        (op2, "Kernel", _make_local_kernel),
    ]
    if across_cells:
        generator = "_generate_code_from_global_kernel"
        replacements.append((global_kernel, generator, batching(getattr(global_kernel, generator))))
    with ExitStack() as undo:
        for module, name, replacement in replacements:
            undo.callback(setattr, module, name, getattr(module, name))
            setattr(module, name, replacement)
        return undo.pop_all()
