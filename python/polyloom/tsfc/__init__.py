"""Kernels from UFL, through the Two-Stage Form Compiler. TSFC is imported on first use."""

from contextlib import AbstractContextManager
from typing import Any

from ..kernel import Kernel

__all__ = ["compile_expression", "compile_form", "generating"]


def generating() -> AbstractContextManager[None]:
    """Within this block, the `ast` of each record that TSFC returns is a Polyloom kernel."""
    from .backend import GENERATOR, generate

    return GENERATOR.to(generate)


def compile_form(form: Any, **options: Any) -> list[Kernel]:
    """A kernel for each integral type and subdomain. The options are `tsfc.compile_form`'s."""
    import tsfc

    with generating():
        return [record.ast for record in tsfc.compile_form(form, **options)]


def compile_expression(expression: Any, element: Any, **options: Any) -> Kernel:
    """The kernel that interpolates into an element on one cell.

    The options are those of `tsfc.compile_expression_dual_evaluation`.
    """
    import tsfc

    with generating():
        record = tsfc.compile_expression_dual_evaluation(expression, element, **options)
    kernel: Kernel = record.ast
    return kernel
