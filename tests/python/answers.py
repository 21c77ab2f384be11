"""What the tests of transformations share."""

import re
from contextlib import contextmanager

import numpy as np
import pytest

import polyloom as plm


def values(*shape):
    """Small whole numbers, so that sums are exact in any order."""
    return np.random.default_rng(shape).integers(-9, 10, shape).astype(np.float64)


def kernel(domains, instructions, *data, floats="", **options):
    knl = plm.make_kernel(domains, instructions, [*data, ...], **options)
    return plm.add_dtypes(knl, {floats: np.float64}) if floats else knl


def check(kernels, expected, **arguments):
    """Each kernel, run on its own copy of the arguments, gives the expected arrays."""
    for knl in kernels:
        copies = {
            name: value.copy(order="K") if isinstance(value, np.ndarray) else value
            for name, value in arguments.items()
        }
        outputs = plm.compile(knl)(**copies)
        for name, array in expected.items():
            assert np.shape(outputs[name]) == np.shape(array), f"{name} in\n{knl}"
            np.testing.assert_array_equal(outputs[name], array, err_msg=f"{name} in\n{knl}")


def run_typed(knl, **arguments):
    """Runs the kernel with the types of these arguments."""
    types = {name: value.dtype for name, value in arguments.items() if hasattr(value, "dtype")}
    return plm.compile(plm.add_dtypes(knl, types))(**arguments)


def loop_order(knl):
    """The inames of the generated loops, as they appear."""
    return re.findall(r"for \(\w+ (\w+) =", plm.generate_code(knl).source)


@contextmanager
def refused(error_type, *names):
    with pytest.raises(error_type) as caught:
        yield
    for name in names:
        assert re.search(rf"\b{name}\b", str(caught.value)), str(caught.value)
