"""Assembly with one cell in each lane gives what stock Firedrake gives."""

from unittest import mock

import firedrake as fd
import pytest
from comparison import assert_close, distorted, enabled, random_function, values
from firedrake import dx, grad, inner
from forms import FORMS, helmholtz, variable_layers
from pyop2 import global_kernel

import polyloom as plm


def assemble_in_lanes(form, **options):
    """Checks the result, and tells whether a batched loop gave it."""
    expected = values(fd.assemble(form, **options))
    with (
        enabled(across_cells=True),
        mock.patch.object(global_kernel, "load", wraps=global_kernel.load) as load,
    ):
        assert_close(values(fd.assemble(form, **options)), expected)
    return any("plm_run_batch" in call.args[0] for call in load.call_args_list)


FIRST_OF_EACH_KIND = {name.split("-")[0]: name for name in reversed(FORMS)}
EVERY_KIND = {name: FORMS[name] for name in FIRST_OF_EACH_KIND.values()}
EVERY_KIND["variable_layers"] = variable_layers


@pytest.mark.parametrize("name", EVERY_KIND)
def test_every_kind_of_loop(name):
    with mock.patch("polyloom.firedrake.cells.lanes_pay", return_value=True):
        assert assemble_in_lanes(3 * EVERY_KIND[name]())


@pytest.mark.parametrize("layers", [0, 3, 18])
def test_several_batches_and_a_remainder(layers):
    mesh = fd.UnitSquareMesh(2, 2) if layers else fd.UnitSquareMesh(5, 7)
    V = fd.FunctionSpace(distorted(fd.ExtrudedMesh(mesh, layers) if layers else mesh), "CG", 2)
    u = random_function(V)
    residual = (1 + u**2) * inner(grad(u), grad(fd.TestFunction(V))) * dx(degree=3 + layers % 2)
    with mock.patch("polyloom.firedrake.cells.lanes_pay", return_value=True):
        assert assemble_in_lanes(residual)
        assemble_in_lanes(fd.derivative(residual, u), bcs=fd.DirichletBC(V, 0, 1))


def test_only_forms_that_gain_are_batched():
    mesh = distorted(fd.UnitCubeMesh(2, 1, 1))
    V = fd.FunctionSpace(mesh, "CG", 2)
    assert assemble_in_lanes(fd.action(5 * helmholtz(V), random_function(V)))
    assert not assemble_in_lanes(5 * helmholtz(fd.FunctionSpace(mesh, "CG", 4)))


def test_a_batched_kernel_outlives_its_loop():
    V = fd.FunctionSpace(distorted(fd.UnitCubeMesh(2, 1, 1)), "CG", 2)
    form = fd.action(7 * helmholtz(V), random_function(V))
    expected = values(fd.assemble(form))
    with mock.patch("polyloom.firedrake.hooks.batching", lambda generate: generate):
        plm.firedrake.enable(across_cells=True)
    assert_close(values(fd.assemble(form)), expected)
