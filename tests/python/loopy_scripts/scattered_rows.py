"""Parallel loops that only the data keep apart, and argmax across a work group."""

import loopy as lp
import numpy as np
import pyopencl as cl
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
values = np.random.default_rng(0).random(8)

scatter = lp.make_kernel(
    "{ [i] : 0 <= i < n }", "out[to[i]] = values[i]", [lp.GlobalArg("out", shape="n"), ...]
)
scatter = lp.split_iname(scatter, "i", 4, outer_tag="g.0", inner_tag="l.0")

rows = lp.make_kernel(
    ["{ [row] : 0 <= row < 2 }", "{ [k] : first <= k < last }"],
    """
    <> first = starts[row]
    <> last = starts[row + 1]
    out[k] = values[k] + first + last
    """,
    [lp.GlobalArg("out, values", np.float64, shape=8), ...],
    assumptions="first >= 0",
)
largest = lp.make_kernel("{ [i] : 0 <= i < 8 }", "top, at = argmax(i, values[i], i)")

results = [
    scatter(queue, values=values, to=np.arange(8, dtype=np.int32) * 3 % 8)[1],
    lp.tag_inames(rows, "row:g.0")(queue, values=values, starts=np.array([0, 3, 8], np.int32))[1],
    lp.tag_inames(largest, "i:l.0")(queue, values=values)[1],
]
