"""The script builds and launches the generated code itself."""

import loopy as lp
import numpy as np
import pyopencl as cl
import pyopencl.array
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

ctx = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(ctx)
rng = np.random.default_rng(0)

knl = lp.make_kernel(
    "{[i]: 0<=i<n}",
    "y[i] = y[i] + alpha*x[i]",
    [lp.GlobalArg("y, x", np.float32, shape="n"), lp.ValueArg("alpha", np.float32), ...],
    name="axpy",
    target=lp.OpenCLTarget(),
)
knl = lp.split_iname(knl, "i", 16, outer_tag="g.0", inner_tag="l.0")
code = lp.generate_code_v2(knl)
(function,) = code.device_programs
launch = cl.Kernel(cl.Program(ctx, code.device_code()).build(), function.name)
_, local = knl["axpy"].get_grid_size_upper_bounds_as_exprs(knl.callables_table)
x, y = (cl.array.to_device(queue, rng.random(40, np.float32)) for _ in range(2))
launch(queue, (48,), local, y.data, x.data, np.float32(3), np.int32(40))
results = [y.get(), local]
