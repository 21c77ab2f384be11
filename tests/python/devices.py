"""What the tests of OpenCL and CUDA code share."""

import functools
import os

import numpy as np

import polyloom as plm

ARCHITECTURE = "sm_80"
TARGET = os.environ.get("POLYLOOM_TEST_DEVICE", "opencl")


@functools.cache
def has_nvrtc():
    try:
        plm.compile(
            plm.make_kernel("{ [i] : 0 <= i < 1 }", "a[i] = 1"), "cuda", device=ARCHITECTURE
        )
    except plm.DeviceError:
        return False
    return True


def compile_for_devices(kernel, **options):
    """The program for TARGET. Where the toolkit is present, the CUDA source must compile too."""
    if TARGET != "cuda" and has_nvrtc():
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
