"""Firedrake's cached compilers, each with a twin that has Polyloom as its last stage.

Firedrake's own stay as they are, with their caches. Code that reads loopy's object, such as patch
and multigrid, calls those, so that object is built only for code that reads it.
"""

import gc
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import tsfc
from firedrake import interpolation, tsfc_interface
from firedrake.slate.slac import compiler as slate_compiler
from pyop2.caching import default_get_comm, memory_and_disk_cache

from .. import _core
from .._from_loopy.unit import convert_unit
from .._reroute import Route
from ..errors import CancelledError, Error
from ..tsfc.backend import GENERATOR, generate
from .cells import generate_batched_source
from .fallback import report_fallback
from .source import Source, SourceKernel, generate_source

_Function = Callable[..., Any]

_CACHED_TSFC = Route(tsfc_interface, "tsfc_compile_form")


class Refusal(NamedTuple):
    """Cached in place of a kernel, so that a hit warns or raises just as a miss does."""

    reason: str


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Searching TSFC's growing trees for cycles takes a seventh of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _twin(stock: _Function, compiler: _Function, key: _Function, get_comm: _Function) -> _Function:
    """`compiler` behind caches of its own. What it refuses goes to `stock`."""

    def own_key(*args: Any, **kwargs: Any) -> tuple[object, ...]:
        return "polyloom", _core.version(), compiler.__name__, key(*args, **kwargs)

    def attempt(*args: Any, **kwargs: Any) -> Any:
        try:
            with _collector_paused():
                return compiler(*args, **kwargs)
        except (CancelledError, MemoryError):
            raise
        except Error as error:
            return Refusal(str(error))

    cache = memory_and_disk_cache(own_key, get_comm, cachedir=tsfc_interface._cachedir)
    cached_attempt = cache(attempt)

    def compile_or_fall_back(*args: Any, **kwargs: Any) -> Any:
        result = cached_attempt(*args, **kwargs)
        if not isinstance(result, Refusal):
            return result
        report_fallback(result.reason)
        return stock(*args, **kwargs)

    return compile_or_fall_back


def _generate_source(
    impero: Any, arguments: Sequence[Any], scalar_type: Any, name: str, index_names: Any, log: bool
) -> tuple[Source, str | None]:
    kernel, _ = generate(impero, arguments, scalar_type, name, index_names)
    event = f"Log_Event_{name}" if log else None
    return generate_source(kernel, arguments, event), event


def _generate_across_cells(
    impero: Any, arguments: Sequence[Any], scalar_type: Any, name: str, index_names: Any, log: bool
) -> tuple[Source, str | None]:
    if log:
        return _generate_source(impero, arguments, scalar_type, name, index_names, log)
    kernel, _ = generate(impero, arguments, scalar_type, name, index_names)
    return generate_batched_source(kernel, arguments) or generate_source(kernel, arguments), None


def _form_kernels(*args: Any, generator: _Function = _generate_source, **kwargs: Any) -> Any:
    with GENERATOR.to(generator), _CACHED_TSFC.to(tsfc.compile_form):
        return inspect.unwrap(tsfc_interface.compile_form)(*args, **kwargs)


def _batched_form_kernels(*args: Any, **kwargs: Any) -> Any:
    return _form_kernels(*args, generator=_generate_across_cells, **kwargs)


def _interpolation_kernel(comm: Any, *args: Any, **kwargs: Any) -> Any:
    with GENERATOR.to(_generate_source):
        return tsfc.compile_expression_dual_evaluation(*args, **kwargs)


def _slate_kernels(*args: Any, **kwargs: Any) -> Any:
    """Slate joins its parts as loopy kernels, and Polyloom takes over from there."""
    (split_kernel,) = inspect.unwrap(slate_compiler.compile_expression)(*args, **kwargs)
    stock = split_kernel.kinfo.kernel
    # LAPACK is faster on large matrices, and PyOP2 stops at a singular one.
    merged = convert_unit(stock.code, stock.name, keep_lapack=True)
    kernel = SourceKernel(
        generate_source(merged, stock._loopy_arguments),
        stock.name,
        accesses=stock.accesses,
        requires_zeroed_output_arguments=stock.requires_zeroed_output_arguments,
        events=stock.events,
        include_dirs=stock.include_dirs,
        ldargs=stock.ldargs,
    )
    return (split_kernel._replace(kinfo=split_kernel.kinfo._replace(kernel=kernel)),)


compile_form = _twin(
    tsfc_interface.compile_form,
    _form_kernels,
    tsfc_interface._compile_form_hashkey,
    tsfc_interface._compile_form_comm,
)
compile_batched_form = _twin(
    tsfc_interface.compile_form,
    _batched_form_kernels,
    tsfc_interface._compile_form_hashkey,
    tsfc_interface._compile_form_comm,
)
compile_interpolation = _twin(
    interpolation.compile_expression,
    _interpolation_kernel,
    interpolation._compile_expression_key,
    default_get_comm,
)
compile_slate = _twin(
    slate_compiler.compile_expression,
    _slate_kernels,
    slate_compiler._compile_expression_hashkey,
    slate_compiler._compile_expression_comm,
)
