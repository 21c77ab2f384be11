"""All work items read before any writes."""

import loopy as lp
import numpy as np
import pyopencl as cl
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

ctx = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(ctx)

knl = lp.make_kernel(
    "{[i]: 0<=i<n}",
    """
    for i
        kept[i] = ring[i]  {id=read, dep=*}
        ... gbarrier  {id=wait, dep=read}
        ring[(i + 3) % n] = kept[i]  {dep=wait}
    end
    """,
    [
        lp.GlobalArg("ring", np.int32, shape="n"),
        lp.GlobalArg("kept", shape="n", is_input=False),
        ...,
    ],
    assumptions="n mod 8 = 0 and n > 0",
)
knl = lp.split_iname(knl, "i", 8, outer_tag="g.0", inner_tag="l.0")
knl = lp.set_options(knl, return_dict=True)
_, results = knl(queue, ring=np.arange(32, dtype=np.int32))
