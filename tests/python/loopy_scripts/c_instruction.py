"""Verbatim C, a preamble, and a constant that a mangler explains."""

import loopy as lp
import numpy as np
from loopy.types import to_loopy_type
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401


def mangle(kernel, name):
    return (to_loopy_type(np.float64), "SHIFT") if name == "shift" else None


knl = lp.make_kernel(
    "{[i]: 0<=i<6}",
    [lp.CInstruction("i", "bits = FLIP(i);", assignees="bits", id="flip"), "out[i] = bits + shift"],
    [lp.GlobalArg("out", np.float64, shape=(6,)), lp.TemporaryVariable("bits", np.int32)],
    preambles=[("10_flip", "#define FLIP(x) ((x) ^ 5)\n#define SHIFT 0.5")],
    target=lp.ExecutableCTarget(),
)
_, results = lp.register_symbol_manglers(knl, [mangle])()
