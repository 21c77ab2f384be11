"""Loop bounds from data, and arrays without a shape."""

import loopy as lp
import numpy as np
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

rng = np.random.default_rng(0)

knl = lp.make_kernel(
    ["{[row]: 0<=row<nrows}", "{[k]: begin<=k<stop}"],
    """
    for row
        <> begin = starts[row]
        <> stop = starts[row + 1]
        y[row] = sum(k, values[k] * x[columns[k]])
    end
    """,
    [lp.GlobalArg("values, x", np.float64, shape=None), lp.GlobalArg("columns", np.int32), ...],
    target=lp.ExecutableCTarget(),
)
_, results = knl(
    starts=np.array([0, 2, 2, 5], np.int32),
    columns=np.array([0, 3, 1, 2, 3], np.int32),
    values=rng.random(5),
    x=rng.random(4),
)
