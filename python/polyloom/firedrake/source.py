"""A kernel as C text that PyOP2 pastes above its wrapper."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from pyop2.local_kernel import LocalKernel, LoopyLocalKernel

from ..codegen import Code, generate_code
from ..errors import UnsupportedError
from ..kernel import Kernel

# Up to this many characters, shaping saves the C compiler too little to pay for slower code.
_LONGEST_PLAIN_SOURCE = 64 * 1024


class Signature(NamedTuple):
    args: tuple[Any, ...]  # the array arguments, as loopy describes them


class Source(str):
    """Takes the place of loopy's object, of which interpolation reads `code[name].args`."""

    signature: Signature

    def __getitem__(self, key: Any) -> Any:
        return self.signature if isinstance(key, str) else super().__getitem__(key)


class SourceKernel(LoopyLocalKernel):  # type: ignore[misc]
    """PyOP2 pastes any code that is text, but checks the data's types only for this base class."""

    def __init__(self, code: Source, name: str, **options: Any) -> None:
        LocalKernel.__init__(self, code, name, **options)

    @property
    def dtypes(self) -> tuple[Any, ...]:
        return tuple(argument.dtype.numpy_dtype for argument in self.code.signature.args)


def generate_source(
    kernel: Kernel, arrays: Sequence[Any], event: str | None = None, count: str | None = None
) -> Source:
    """`event` names a PETSc event that is to time each call. `count` is C for a batch's size."""
    code = generate_code(kernel, fast_math=True)
    if len(code.source) > _LONGEST_PLAIN_SOURCE:
        code = generate_code(kernel, fast_math=True, shaped=True)
    if code.function != kernel.name:
        raise UnsupportedError(f"C reserves the kernel's name '{kernel.name}'")
    declaration = _declaration(code)
    # In a shared library, a C compiler inlines only the functions that are not exported.
    lines = ["#include <stdint.h>", f"static {declaration}", code.source]
    call = f"{code.function}({f'{count}, ' if count else ''}__VA_ARGS__)"
    if not declaration.startswith("void"):
        # The kernel reports that memory ran out, and the wrapper has no way to pass that on.
        call = f"PetscCallAbort(PETSC_COMM_SELF, {call} ? PETSC_ERR_MEM : PETSC_SUCCESS)"
    if event is not None:
        # PyOP2 finds this variable by its name, and stores the event's number in it.
        lines.append(f"PetscLogEvent ID_{event} = -1;")
        operands = f"ID_{event}, 0, 0, 0, 0"
        call = f"PetscLogEventBegin({operands}); {call}; PetscLogEventEnd({operands})"
    lines.append(f"#define {code.function}(...) do {{ {call}; }} while (0)\n")
    source = Source("\n".join(lines))
    source.signature = Signature(tuple(arrays))
    return source


def _declaration(code: Code) -> str:
    return next(line for line in code.header.splitlines() if f" {code.function}(" in line)
