"""auto_test_vs_ref passes a right kernel, and catches a wrong one."""

import loopy as lp
import numpy as np
import pyopencl as cl
from loopy.diagnostic import AutomaticTestFailure
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

ctx = cl.create_some_context(interactive=False)


def transpose(factor):
    knl = lp.make_kernel("{[i, j]: 0<=i,j<n}", f"b[j, i] = {factor}*a[i, j]", assumptions="n>=1")
    return lp.add_and_infer_dtypes(knl, {"a": np.float32})


options = {"parameters": {"n": 6}, "quiet": True, "print_code": False}
timings = lp.auto_test_vs_ref(transpose(2), ctx, transpose(2), **options)
results = [timings["elapsed_wall"] > 0]
try:
    lp.auto_test_vs_ref(transpose(3), ctx, transpose(2), **options)
except AutomaticTestFailure:
    results.append("caught")
