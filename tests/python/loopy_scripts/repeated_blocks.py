"""Two `for` blocks over one iname are one loop, and a counter takes the type of its literals."""

import loopy as lp
import numpy as np
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

knl = lp.make_kernel(
    "{[i]: 0<=i<n}",
    """
    calls[0] = 0  {id=reset}
    for i
        <> half = a[i] / 2
    end
    for i
        out[i] = half
        calls[0] = calls[0] + 1  {dep=reset}
    end
    """,
    [lp.GlobalArg("calls", shape=(1,), is_input=False), ...],
    target=lp.ExecutableCTarget(),
)
_, results = knl(a=np.arange(4.0))
