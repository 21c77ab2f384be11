"""What the tests of OpenCL and CUDA code share."""

import ctypes
import os

import numpy as np
import pytest

import polyloom as plm

ARCHITECTURE = "sm_80"
TARGET = os.environ.get("POLYLOOM_TEST_DEVICE", "opencl")
VALUES = np.arange(100.0)


def loads(library):
    try:
        return bool(ctypes.CDLL(library))
    except OSError:
        return False


HAS_NVRTC = any(loads(f"libnvrtc.so{version}") for version in (".13", ".12", ".11.2", ""))
needs_nvrtc = pytest.mark.skipif(not HAS_NVRTC, reason="NVRTC is missing")


def spread(kernel, iname="i", size=4, axis=0):
    return plm.split_iname(kernel, iname, size, outer_tag=f"g.{axis}", inner_tag=f"l.{axis}")


def compile_for_devices(kernel, **options):
    """The program for TARGET. Where the toolkit is present, the CUDA source must compile too."""
    if TARGET != "cuda" and HAS_NVRTC:
        plm.compile(kernel, "cuda", device=ARCHITECTURE, **options)
    return plm.compile(kernel, TARGET, **options)


def check_everywhere(kernel, expected, **arguments):
    """The device and C both give the expected arrays."""
    for program in (compile_for_devices(kernel), plm.compile(kernel)):
        copies = {name: np.copy(value)[()] for name, value in arguments.items()}
        outputs = program(**copies)
        for name, array in expected.items():
            np.testing.assert_array_equal(outputs[name], array, err_msg=f"{name} in\n{kernel}")


def source_of(kernel, target="opencl"):
    """The functions, without what goes before them."""
    source = plm.generate_code(kernel, target).source
    return source[source.index("__kernel" if target == "opencl" else 'extern "C"') :]


def guarded_scaling():
    data = [plm.GlobalArg("a,out", np.float64, shape="n", strides="auto"), ...]
    kernel = plm.make_kernel("{ [i] : 0 <= i < n }", "out[i] = c * a[i] {if=i != 3}", data)
    return spread(plm.add_dtypes(kernel, {"c": np.float64}), size=16)


def scaled(a, c=2.0, start=0.0):
    expected = c * np.asarray(a)
    expected[3:4] = start
    return expected


class Packed:
    """An array of another package, which has only DLPack."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__
