"""Work items collide in atomic updates."""

import loopy as lp
import numpy as np
import pyopencl as cl
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

ctx = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(ctx)
rng = np.random.default_rng(0)

knl = lp.make_kernel(
    "{[i]: 0<=i<n}",
    "bins[keys[i]] = bins[keys[i]] + 1  {atomic}",
    [lp.GlobalArg("bins", np.int32, shape=(5,), for_atomic=True), ...],
)
knl = lp.split_iname(knl, "i", 32, outer_tag="g.0", inner_tag="l.0")
_, results = knl(queue, keys=rng.integers(0, 5, 300, np.int32), bins=np.zeros(5, np.int32))
