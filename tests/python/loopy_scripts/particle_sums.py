"""All pairs of particles: an array for each coordinate, and a sum that leaves its `for` block."""

import loopy as lp
import numpy as np

pair = lp.Assignment(
    "pair",
    "charges[s] / sqrt(d[0]**2 + d[1]**2)",
    id=lp.UniqueName("pair"),
    temp_var_type=lp.Optional(None),
)
knl = lp.make_kernel(
    "{ [t, s, axis] : 0 <= t < ntargets and 0 <= s < nsources and 0 <= axis < dim }",
    [
        "for t, s",
        "<> d[axis] = targets[axis, t] - sources[axis, s]",
        pair,
        "result[0, t] = simul_reduce(sum, s, pair) {inames=t}",
        "result[1, t] = simul_reduce(sum, s, pair*d[0]) {inames=t}",
        "end",
    ],
    [lp.GlobalArg("result", None, shape="2, ntargets", dim_tags="sep,C"), ...],
    assumptions="nsources >= 1",
    fixed_parameters={"dim": 2},
    target=lp.ExecutableCTarget(),
    lang_version=(2018, 2),
)
knl = lp.tag_array_axes(lp.tag_inames(knl, "axis:unr"), "sources, targets", "sep,C")
random = np.random.default_rng(0)
sources, targets = ([random.random(count) for _ in range(2)] for count in (5, 3))
results = knl(sources=sources, targets=targets, charges=random.random(5))[1]
