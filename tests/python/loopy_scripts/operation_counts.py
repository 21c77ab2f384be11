"""Operations by type, before and after the loops become parallel."""

import loopy as lp
import numpy as np
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

knl = lp.make_kernel(
    "{[i, j]: 0<=i<n and 0<=j<m}",
    ["b[i, j] = a[i, j]*a[i, j + 1] / 3 + sin(a[i, j])", "d[i] = c[i]**2 - c[i]"],
    name="counted",
)
knl = lp.add_and_infer_dtypes(knl, {"a": np.float32, "c": np.float64})
sizes = {"n": 200, "m": 7}
results = []
for variant in (knl, lp.split_iname(knl, "i", 64, outer_tag="g.0", inner_tag="l.0")):
    ops = lp.get_op_map(variant, subgroup_size=32, count_within_subscripts=False)
    by_name = ops.group_by("name")
    results.append({key.name: count.eval_with_dict(sizes) for key, count in by_name.items()})
    results.append(ops.filter_by(dtype=[np.float32]).eval_and_sum(sizes))
    key = lp.Op(np.float64, "pow", lp.CountGranularity.SUBGROUP, "counted")
    results.append(ops[key].eval_with_dict(sizes))
