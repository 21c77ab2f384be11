"""The priorities say which loop is outside, and so what the kernel means."""

import loopy as lp
import numpy as np
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

rng = np.random.default_rng(0)

knl = lp.make_kernel(
    "{[x, t]: 1<=x<nx-1 and 0<=t<nt}",
    "u[t+1, x] = u[t, x] + 0.25*(u[t, x-1] - 2*u[t, x] + u[t, x+1])",
    [lp.GlobalArg("u", np.float64, shape=("nt+1", "nx")), ...],
    target=lp.ExecutableCTarget(),
)
knl = lp.split_iname(knl, "x", 4)
knl = lp.prioritize_loops(knl, "t, x_outer, x_inner")
_, results = knl(u=rng.random((5, 11)))
