"""argmin of a value that the loop computes, and argmax with ties."""

import loopy as lp
import numpy as np
import pyopencl as cl
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
rng = np.random.default_rng(0)

knl = lp.make_kernel(
    "{[p, c, d, q]: 0<=p,q<npoints and 0<=c<ncenters and 0<=d<2}",
    """
    for p
        for c
            <> distance = sum(d, (points[p, d] - centers[c, d])**2)
        end
        <> least, <> which = argmin(c, distance, c)
        owner[p] = which
        gap[p] = sqrt(least)
    end
    top, top_at = argmax(q, scores[q], q)
    """,
)
scores = np.array([1.0, 7, 3, 7, np.nan, 2])
_, results = knl(queue, points=rng.random((6, 2)), centers=rng.random((4, 2)), scores=scores)
