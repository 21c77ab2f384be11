"""Two kernels become one, which then runs for a batch."""

import loopy as lp
import numpy as np
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

rng = np.random.default_rng(0)

target = lp.ExecutableCTarget()
scale = lp.make_kernel("{[i]: 0<=i<4}", "b[i] = factor * a[i]", target=target)
shift = lp.make_kernel("{[i]: 0<=i<4}", "c[i] = a[i] + 1", target=target)
knl = lp.to_batched(lp.fuse_kernels([scale, shift]), "count", "a,b,c")
knl = lp.set_options(knl, return_dict=True)
_, results = knl(a=rng.random((3, 4)), factor=np.float64(2))
