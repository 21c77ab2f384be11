"""A product with tiles in local memory, at a size that they do not divide."""

import loopy as lp
import numpy as np
import pyopencl as cl
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

ctx = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(ctx)
rng = np.random.default_rng(0)

knl = lp.make_kernel(
    "{[i,j,k]: 0<=i<n and 0<=j<m and 0<=k<p}",
    "c[i, j] = sum(k, a[i, k]*b[k, j])",
    [lp.GlobalArg("a, b", np.float32, shape=lp.auto), "..."],
    name="matmul",
    assumptions="n, m, p >= 1",
)
knl = lp.split_iname(knl, "i", 4, outer_tag="g.0", inner_tag="l.1")
knl = lp.split_iname(knl, "j", 4, outer_tag="g.1", inner_tag="l.0")
knl = lp.split_iname(knl, "k", 4)
for name, sweep in [("a", "k_inner, i_inner"), ("b", "j_inner, k_inner")]:
    knl = lp.add_prefetch(
        knl, name, sweep, fetch_outer_inames="i_outer, j_outer, k_outer", default_tag="l.auto"
    )
a, b = rng.random((9, 7), np.float32), rng.random((7, 10), np.float32)
_, results = knl(queue, a=a, b=b)
