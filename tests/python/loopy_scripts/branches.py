"""Conditions, and reductions to a truth value."""

import loopy as lp
import numpy as np
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

rng = np.random.default_rng(0)

knl = lp.make_kernel(
    "{[i, j, k]: 0<=i<n and 0<=j,k<3}",
    """
    for i
        <> high = any(j, a[i, j] > 0.9)
        <> low = all(k, a[i, k] < 0.6)
        if high
            kind[i] = 2
        elif low
            kind[i] = 1
        else
            kind[i] = 0
        end
    end
    """,
    seq_dependencies=True,
    target=lp.ExecutableCTarget(),
)
_, results = knl(a=rng.random((12, 3)))
