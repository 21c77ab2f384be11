"""Statements whose value differs from loopy's by more than rounding.

loopy hands its expressions to C, with the literals in the type of the destination. Here they have
NumPy's types.
"""

import re

from ..kernel import Kernel

_EXPLANATIONS = {
    "fraction": "is truncated to an integer only at the end, where loopy truncates each literal "
    "and quotient in it; write // or a cast",
    "narrow": "has arithmetic in bool or in 8 or 16 bits, where loopy computes in 32; write a cast",
    "unsigned": "subtracts unsigned integers, which wraps around, where loopy subtracts in "
    "floating point; write a cast",
}


def _may_differ(kernel: Kernel) -> bool:
    """A description takes longer than generating the code, so most kernels are let off here."""
    for variable in (*kernel.args, *kernel.temporaries):
        dtype = variable.dtype
        if dtype is None or dtype.kind not in "biu":
            continue
        is_written = variable.is_output or variable.role == "temporary"
        if is_written or dtype.kind == "u" or dtype.itemsize < 4:
            return True
    computation = re.split(r"\n(?:rules|statements)\n", str(kernel), maxsplit=1)[-1]
    return any(mark in computation for mark in ("<", ">", "==", "!="))


def arithmetic_warnings(kernel: Kernel) -> list[str]:
    if not _may_differ(kernel):
        return []
    return [
        f"kernel '{kernel.name}', statement '{item['id']}': '{item['value']:.80}' "
        f"{_EXPLANATIONS[item['unlike_c']]} to say which is meant"
        for item in kernel.describe()["statements"]
        if item["unlike_c"]
    ]
