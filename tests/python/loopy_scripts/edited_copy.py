"""A kernel is copied with one more instruction and argument."""

import loopy as lp
import numpy as np
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

rng = np.random.default_rng(0)

unit = lp.make_kernel("{[i]: 0<=i<5}", "b[i] = 3*a[i]  {id=triple}", target=lp.ExecutableCTarget())
kernel = unit.default_entrypoint
extra = lp.Assignment(
    "c[i]", "b[i] + 1", id="more", depends_on=frozenset({"triple"}), within_inames=frozenset({"i"})
).copy(id="last")
output = lp.GlobalArg("c", np.float64, shape=(5,), order="C", is_input=False, is_output=True)
kernel = kernel.copy(instructions=[*kernel.instructions, extra], args=[*kernel.args, output])
_, results = unit.with_kernel(kernel)(a=rng.random(5))
