"""Stock Firedrake beside Firedrake with Polyloom."""

from contextlib import contextmanager
from unittest import mock

import firedrake as fd
import numpy as np
from pyop2.global_kernel import GlobalKernel

import polyloom as plm
from polyloom.firedrake.source import SourceKernel


@contextmanager
def enabled(strict=True, **options):
    plm.set_setting("POLYLOOM_STRICT", strict)
    plm.firedrake.enable(**options)
    try:
        yield
    finally:
        plm.firedrake.disable()
        plm.set_setting("POLYLOOM_STRICT", None)


@contextmanager
def generators():
    """Gathers who made each of TSFC's and Slate's kernels that run within the block."""
    seen = set()
    run = GlobalKernel.__call__

    def record(kernel, *arguments):
        local = kernel.local_kernel
        if local.name.startswith(("form", "expression_kernel", "slate_wrapper")):
            seen.add("polyloom" if isinstance(local, SourceKernel) else "loopy")
        run(kernel, *arguments)

    with mock.patch.object(GlobalKernel, "__call__", record):
        yield seen


def who_assembles(form):
    with generators() as seen:
        fd.assemble(form)
    (generator,) = seen
    return generator


def values(tensor):
    if isinstance(tensor, fd.Function | fd.Cofunction):
        return np.concatenate([part.data_ro.ravel() for part in tensor.dat])
    if isinstance(tensor, fd.MatrixBase):
        return tensor.petscmat.copy().convert("dense").getDenseArray().copy()
    return np.array(tensor)


def assert_close(actual, expected):
    scale = np.abs(expected).max()
    assert scale > 0
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-12 * scale, equal_nan=False)


def assert_matches_stock(compute):
    with generators() as seen:
        expected = values(compute())
    assert seen == {"loopy"}
    with enabled(), generators() as seen:
        actual = values(compute())
    assert seen == {"polyloom"}
    assert_close(actual, expected)


def distorted(mesh):
    """Moves the vertices, so that no Jacobian has a zero or repeats."""
    points = mesh.coordinates.dat.data.reshape(-1, mesh.geometric_dimension)
    points += 0.07 * np.sin(3 * points.sum(axis=-1, keepdims=True) + points**2)
    return mesh


def random_function(space, low=0.5, high=1.5):
    function, generator = fd.Function(space), np.random.default_rng(space.dim())
    for part in function.dat:
        part.data[...] = generator.uniform(low, high, part.data.shape)
    return function
