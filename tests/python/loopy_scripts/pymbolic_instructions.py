"""A form compiler's way: objects instead of text."""

import islpy as isl
import loopy as lp
import numpy as np
import pymbolic.primitives as p
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

rng = np.random.default_rng(0)

i, j, a, weight, total = p.variables("i j a weight total")
clipped = p.If(p.Comparison(a[i, j], ">", 0.5), a[i, j] - 1, p.Variable("fmin")(a[i, j], 0.25))
instructions = [
    lp.Assignment(weight, p.Variable("exp")(-a[i, 0]) / 2, id="w", temp_var_type=lp.Optional(None)),
    lp.Assignment(
        total[i],
        weight * lp.Reduction("sum", ("j",), clipped**2),
        id="sum",
        depends_on=frozenset({"w"}),
        within_inames=frozenset({"i"}),
    ),
    lp.Assignment(
        "total[i]",
        "-total[i]",
        depends_on=frozenset({"sum"}),
        predicates=[p.Comparison(i % 2, "==", 1)],
    ),
]
knl = lp.make_kernel(
    [isl.BasicSet("[n] -> {[i, j]: 0 <= i < n and 0 <= j < 3}")],
    instructions,
    [
        lp.GlobalArg("total", np.float64, shape=(p.Variable("n"),), is_input=False),
        lp.GlobalArg("a", np.float64, shape=(p.Variable("n"), 3)),
        lp.ValueArg("n", np.int32),
    ],
    target=lp.ExecutableCTarget(),
)
_, results = knl(a=rng.random((5, 3)))
