"""What can be checked of the CUDA run time without a GPU, and both vendors' declarations."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from devices import loads, needs_nvrtc
from sandbox import scaling

import polyloom as plm

ROOT = Path(__file__).parents[2]
TOOLKIT = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))


DECLARATION_CHECK = """
#include <stdint.h>
#include <string.h>
#include <{header}>
#define SAME(a, b, name) _Static_assert(__builtin_types_compatible_p(a, b), #name);
#define SPELLING(expanded) #expanded
#define TYPE(name, definition) SAME(name, definition, name)
#define CONSTANT(name, value) _Static_assert(name == (value), #name);
#define FUNCTION(result, name, suffix, ...) SAME(__typeof__(name), result(__VA_ARGS__), name) \\
    if (strcmp(SPELLING(name), #name suffix)) return 1;
int main(void) {{
#include "runtime/device/{name}.def"
}}
"""


@pytest.mark.parametrize(
    ("name", "folder", "header"),
    [
        ("cuda", TOOLKIT / "include", "cuda.h"),
        ("nvrtc", TOOLKIT / "include", "nvrtc.h"),
        ("opencl", Path("/usr/include"), "CL/cl.h"),
    ],
)
def test_declarations_agree_with_the_vendors_header(name, folder, header, tmp_path):
    if not (folder / header).exists():
        pytest.skip(f"{header} is missing")
    options = ["-DCL_TARGET_OPENCL_VERSION=120", f"-I{ROOT / 'src'}", f"-I{folder}"]
    source = DECLARATION_CHECK.format(name=name, header=header).encode()
    subprocess.run(["cc", *options, "-xc", "-", "-o", tmp_path / "check"], input=source, check=True)
    assert subprocess.run([tmp_path / "check"]).returncode == 0, "a symbol has another version"


@needs_nvrtc
def test_the_driver_is_called_by_its_rules(tmp_path):
    build = ["cc", "-shared", "-fPIC", f"-I{ROOT / 'src'}", ROOT / "tests/c/mock/cuda.c"]
    subprocess.run([*build, "-o", tmp_path / "libcuda.so.1"], check=True)
    folders = filter(None, [str(tmp_path), os.environ.get("LD_LIBRARY_PATH")])
    scenarios = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", Path(__file__).with_name("cuda_scenarios.py")],
        env=os.environ | {"LD_LIBRARY_PATH": ":".join(folders)},
        capture_output=True,
        text=True,
    )
    assert scenarios.returncode == 0, scenarios.stdout + scenarios.stderr


@needs_nvrtc
def test_an_architecture_compiles_without_a_driver():
    program = plm.compile(scaling(3), "cuda", device="sm_80")
    assert b"\x7fELF" in program.to_bytes()
    with pytest.raises(plm.DeviceError, match="'sm_80' is only an architecture"):
        program(a=np.zeros(3))
    assert b".target sm_" in plm.compile(scaling(3), "cuda", device="sm_990").to_bytes()
    with pytest.raises(plm.CompilerError, match="no longer compiles for sm_20"):
        plm.compile(scaling(3), "cuda", device="sm_20")


@pytest.mark.skipif(loads("libcuda.so.1"), reason="a driver is installed")
def test_a_missing_driver_is_named():
    with pytest.raises(plm.DeviceError, match="CUDA driver is not installed.*libcuda.so.1"):
        plm.compile(scaling(3), "cuda")
