"""Fortran order, a constant table, and an order of arguments that decides that of the outputs."""

import loopy as lp
import numpy as np
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

rng = np.random.default_rng(0)

weights = np.array([0.25, 0.5, 0.25])
knl = lp.make_kernel(
    "{[e, q]: 0<=e<n and 0<=q<3}",
    ["integral[e] = sum(q, weights[q] * f[e, q])", "first[e] = f[e, 0]"],
    [
        lp.TemporaryVariable(
            "weights",
            initializer=weights,
            shape=lp.auto,
            read_only=True,
            address_space=lp.AddressSpace.PRIVATE,
        ),
        ...,
    ],
    target=lp.ExecutableCTarget(),
)
knl = lp.tag_array_axes(knl, "f", "f,f")
knl = lp.set_argument_order(knl, "integral,first,f,n")
knl = lp.rename_argument(knl, "f", "samples")
_, results = knl(samples=np.asfortranarray(rng.random((5, 3))))
