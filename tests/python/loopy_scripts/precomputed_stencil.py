"""A rule's values are kept for a tile."""

import loopy as lp
import numpy as np
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

rng = np.random.default_rng(0)

knl = lp.make_kernel(
    "{[i]: 0<=i<n}",
    """
    flux(x) := u[x]**2 / 2
    du[i] = (flux(i + 2) - flux(i)) / h
    """,
    target=lp.ExecutableCTarget(),
    assumptions="n >= 1",
)
knl = lp.split_iname(knl, "i", 4, slabs=(0, 1))
knl = lp.precompute(
    knl,
    "flux",
    "i_inner",
    precompute_outer_inames="i_outer",
    temporary_address_space=lp.AddressSpace.PRIVATE,
    fetch_bounding_box=True,
    default_tag="unr",
)
_, results = knl(u=rng.random(13), h=np.float64(0.1))
