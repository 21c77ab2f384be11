"""Callees take slices, and are inlined."""

import loopy as lp
import numpy as np
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

rng = np.random.default_rng(0)

target = lp.ExecutableCTarget()
running = lp.make_function(
    "{[k, m]: 0<=k<4 and 0<=m<=k}", "sums[k] = sum(m, terms[m])", name="running", target=target
)
square = lp.make_function("{[k]: 0<=k<2}", "b[k] = a[k]*a[k]", name="square", target=target)
knl = lp.make_kernel(
    "{[e]: 0<=e<3}",
    """
    y[e, :] = running(x[e, :])
    z[e, 1:3] = square(x[e, 3:0:-2])
    """,
    [lp.GlobalArg("x, y, z", np.float64, shape=(3, 4))],
    target=target,
)
knl = lp.merge([knl, running, square])
for name in ("running", "square"):
    knl = lp.inline_callable_kernel(knl, name)
_, results = knl(x=rng.random((3, 4)), z=np.zeros((3, 4)))
