"""dup= gives the first and the last statement loops of their own."""

import loopy as lp
import numpy as np
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

rng = np.random.default_rng(0)

knl = lp.make_kernel(
    "{[row, k, term]: 0<=row<n and 0<=k<4 and 0<=term<3}",
    """
    for row
        <> moments[k] = 0  {id=clear, dup=k}
        for term, k
            moments[k] = moments[k] + k*x[row, term]  {id=gather, dep=clear}
        end
        out[row, k] = moments[3 - k]  {dep=gather, dup=k->back}
    end
    """,
    target=lp.ExecutableCTarget(),
)
knl = lp.tag_inames(knl, {"back": "unr"})
_, (out,) = knl(x=rng.random((5, 3)))
results = [out, sorted(knl.default_entrypoint.all_inames())]
