"""Einstein's notation."""

import loopy as lp
import numpy as np
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

rng = np.random.default_rng(0)

contract = lp.make_einsum("eij,ej->ei", ("mats", "vecs"), target=lp.ExecutableCTarget())
contract = lp.fix_parameters(contract, Nj=3)
contract = lp.tag_inames(contract, "j:unr")
_, (out,) = contract(mats=rng.random((4, 2, 3)), vecs=rng.random((4, 3)))
results = [out, contract.default_entrypoint.name]
