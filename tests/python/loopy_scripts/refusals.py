"""Mistakes raise loopy's exceptions."""

import loopy as lp
import numpy as np
from loopy.diagnostic import LoopyError, LoopyIndexError
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

results = []
knl = lp.make_kernel(
    "{[i]: 0<=i<8}", "b[i] = a[i + 1]", [lp.GlobalArg("a, b", np.float32, shape=(8,))]
)
try:
    lp.generate_code_v2(knl)
except LoopyIndexError:
    results.append("bounds")
try:
    lp.generate_code_v2(lp.make_kernel("{[i]: 0<=i<8}", "b[i] = a[i]"))
except LoopyError:
    results.append("types")
try:
    lp.set_options(knl, colour=True)
except ValueError:
    results.append("option")
