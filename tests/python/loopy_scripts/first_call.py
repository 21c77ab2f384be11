"""Types come from the call, and outputs come back in the memory of the inputs."""

import loopy as lp
import numpy as np
import pyopencl as cl
import pyopencl.array
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

ctx = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(ctx)

knl = lp.make_kernel("{ [i]: 0<=i<n }", ["twice[i] = 2*a[i]", "ramp[i] = i*a[i]", "index[i] = i"])
a = np.linspace(0, 1, 50, dtype=np.float32)
evt, on_device = knl(queue, a=cl.array.to_device(queue, a))
evt.wait()
_, on_host = knl(queue, a=a)
_, fetched = knl.executor(ctx)(queue, a=cl.array.to_device(queue, a), out_host=True)
results = [[each.get() for each in on_device], on_host, fetched]
assert all(isinstance(each, np.ndarray) for each in (*on_host, *fetched))
