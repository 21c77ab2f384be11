"""Builds generated source as a host would, with warnings as errors, and calls it unchecked."""

import ctypes
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest

import polyloom as plm

STRICT = ["-Wall", "-Werror", "-fwrapv", "-ffp-contract=off"]


def build(source, compiler="gcc", options=("-O0",)):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernel.c").write_text(source)
        command = [compiler, *options, "-fPIC", "-shared", "kernel.c", "-o", "kernel.so", "-lm"]
        command += [] if compiler == "tcc" else STRICT
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stderr[:4000]
        return ctypes.CDLL(f"{folder}/kernel.so")


def call(function, kernel, values):
    """Arrays are changed in place. Scalars are NumPy's, of the argument's type."""
    arguments = [values[argument.name] for argument in kernel.args]
    return function(
        *[
            ctypes.c_void_p(value.ctypes.data)
            if isinstance(value, np.ndarray)
            else np.ctypeslib.as_ctypes_type(value.dtype)(value.item())
            for value in arguments
        ]
    )


def run(kernel, values, compiler="gcc", options=("-O0",), shaped=False):
    code = plm.generate_code(kernel, shaped=shaped)
    return call(build(code.source, compiler, options)[code.function], kernel, values)
