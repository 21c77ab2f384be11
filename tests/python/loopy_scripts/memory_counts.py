"""Loads and stores by their strides."""

import loopy as lp
import numpy as np
from loopy.statistics import CountGranularity
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

knl = lp.make_kernel("{[i, j]: 0<=i<n and 0<=j<8}", "t[j, i] = s[j] * a[i, j]", name="flip")
knl = lp.add_dtypes(knl, {"a, s": np.float64})
knl = lp.split_iname(knl, "i", 32, outer_tag="g.0", inner_tag="l.0")
accesses = lp.get_mem_access_map(knl, count_redundant_work=True, subgroup_size=32)
sizes = {"n": 128}
key = lp.MemAccess(
    "global",
    np.float64,
    {0: 8},
    {0: 256},
    "load",
    "a",
    count_granularity=CountGranularity.WORKITEM,
    kernel_name="flip",
)
traffic = accesses.to_bytes().group_by("direction")
results = [
    accesses[key].eval_with_dict(sizes),
    accesses.filter_by(variable=["s"]).eval_and_sum(sizes),
    [traffic[lp.MemAccess(direction=way)].eval_with_dict(sizes) for way in ("load", "store")],
]
