"""The types that loopy gives to outputs.

Its inames are int32, and int32 with float32 gives float32. Here both give 64 bits, so an output
without a type is stored as narrowly as the variables that it is computed from.
"""

import re
from collections import defaultdict
from typing import Any

import numpy as np

from ..kernel import Kernel
from ..parameters import add_and_infer_dtypes, add_dtypes

_NARROWER = {"int64": "int32", "uint64": "uint32", "float64": "float32", "complex128": "complex64"}
_WIDE_TEXT = re.compile(r"\b(u?int64|float64|complex128)\(|(?<![.\d])\d{10,}(?![.\d])")


def _sources(output: str, description: dict[str, Any]) -> set[str] | None:
    """The variables that flow into it. None if a cast, a literal or a call may make it wide."""
    writers = defaultdict(list)
    for statement in description["statements"]:
        for name in statement["writes"]:
            writers[name].append(statement)
    names = [output]
    seen = {output}
    for name in names:
        for statement in writers[name]:
            if statement["target"] is None or _WIDE_TEXT.search(statement["value"]):
                return None
            new = set(statement["reads"]) - seen
            seen |= new
            names += new
    return seen


def _stays_narrow(wide: np.dtype[Any], given: list[np.dtype[Any]]) -> bool:
    if wide.kind == "i":
        return all(np.can_cast(dtype, np.int32) or dtype.kind in "fc" for dtype in given)
    if wide.kind == "u":
        return all(np.can_cast(dtype, np.uint32) or dtype == np.int32 for dtype in given)
    floating = [dtype for dtype in given if dtype.kind in "fc"]
    fits = (np.can_cast(dtype, np.complex64) or dtype == np.int32 for dtype in given)
    return bool(floating) and all(fits)


def _literal_type(name: str, statements: list[dict[str, Any]]) -> str | None:
    """For an output that starts from literals. It is also read, so inference leaves it open."""
    writers = [statement for statement in statements if name in statement["writes"]]
    if all(statement["reads"] for statement in writers):
        return None
    text = " ".join(statement["value"] for statement in writers)
    if re.search(r"\dj", text):
        return "complex128"
    is_closed = all(set(statement["reads"]) <= {name} for statement in writers)
    return "int32" if is_closed and not re.search(r"[./]|\de|\w\(|\d{10}", text) else "float64"


def with_literal_outputs(kernel: Kernel) -> Kernel:
    """Gives a type to each such output, provided that every input has one."""
    while True:
        untyped = [each for each in add_and_infer_dtypes(kernel, {}).args if each.dtype is None]
        if not untyped or not all(each.is_output for each in untyped):
            return kernel
        statements = kernel.describe()["statements"]
        types = {each.name: _literal_type(each.name, statements) for each in untyped}
        if not any(types.values()):
            return kernel
        kernel = add_dtypes(kernel, {name: dtype for name, dtype in types.items() if dtype})


def with_narrow_outputs(kernel: Kernel) -> Kernel:
    given = {each.name: each.dtype for each in (*kernel.args, *kernel.temporaries)}
    inferred = add_and_infer_dtypes(kernel, {}).args
    wide = {
        each.name: each.dtype
        for each in inferred
        if each.is_output and given[each.name] is None and each.dtype is not None
        if each.dtype.name in _NARROWER
    }
    known = [dtype for dtype in given.values() if dtype is not None]
    if not any(
        dtype.kind in "iu" or np.float32 in known or np.complex64 in known
        for dtype in wide.values()
    ):
        return kernel
    description = kernel.describe()
    if description["calls"] or any(
        _WIDE_TEXT.search(rule["body"]) for rule in description["rules"]
    ):
        return kernel
    narrow = {}
    for name, dtype in wide.items():
        sources = _sources(name, description)
        types = [found for source in sources or () if (found := given.get(source)) is not None]
        if sources and _stays_narrow(dtype, types):
            narrow[name] = _NARROWER[dtype.name]
    return add_dtypes(kernel, narrow)
