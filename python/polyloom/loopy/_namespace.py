"""loopy's submodules, and the names that are made when they are first used."""

import sys
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from ._automatic import AUTOMATIC_STEPS, unchanged
from ._diagnostics import REFUSED_NAMES, SEE_MANUAL, refusing_class
from ._settings import is_caching_enabled

_PACKAGE = __name__.rpartition(".")[0]
_NODES = ("Reduction", "SubArrayRef", "TypeCast")
_SUBMODULES = """
    auto_test codegen diagnostic kernel kernel.array kernel.creation kernel.data
    kernel.function_interface kernel.instruction library library.reduction match options preprocess
    schedule statistics symbolic target target.c target.c.c_execution target.cuda target.execution
    target.ispc target.opencl target.pyopencl transform transform.add_barrier transform.batch
    transform.buffer transform.callable transform.data transform.fusion transform.iname
    transform.instruction transform.padding transform.parameter transform.precompute
    transform.privatize transform.save transform.subst translation_unit type_inference types version
""".split()  # noqa: SIM905


def late_name(name: str) -> Any:
    if name in _NODES:
        return getattr(import_module(f"{_PACKAGE}._nodes"), name)
    if name == "CACHING_ENABLED":
        return is_caching_enabled()
    if name in AUTOMATIC_STEPS:
        return unchanged
    if name in REFUSED_NAMES:
        return refusing_class(name)
    raise AttributeError(f"{_PACKAGE} has no '{name}'; {SEE_MANUAL}")


def _public_name(namespace: dict[str, Any], name: str) -> Any:
    return namespace[name] if name in namespace and not name.startswith("_") else late_name(name)


def add_submodules(namespace: dict[str, Any]) -> None:
    """Each has all the package's names, so `from ...target.c import CTarget` finds its own."""
    for path in _SUBMODULES:
        name = f"{_PACKAGE}.{path}"
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(
            __getattr__=partial(_public_name, namespace),
            __path__=[],
            __spec__=ModuleSpec(name, None, is_package=True),
        )
        parent, _, own = name.rpartition(".")
        setattr(sys.modules[parent], own, module)
