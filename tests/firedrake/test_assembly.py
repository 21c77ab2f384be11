"""With Polyloom, Firedrake computes what it computes without."""

import subprocess
import sys
from pathlib import Path
from unittest import mock

import firedrake as fd
import pytest
from comparison import assert_close, assert_matches_stock, enabled, random_function, values
from conftest import ENVIRONMENT
from firedrake import dx, grad, inner
from forms import FORMS, arguments, helmholtz, space


@pytest.mark.parametrize("name", FORMS)
def test_form(name):
    form = FORMS[name]()
    assert_matches_stock(lambda: fd.assemble(form))


def test_a_form_whose_source_is_shaped():
    form = 2 * FORMS["hdiv-extruded-NCF1"]()
    with mock.patch("polyloom.firedrake.source._LONGEST_PLAIN_SOURCE", 0):
        assert_matches_stock(lambda: fd.assemble(form))


def test_diagonal():
    form = helmholtz(space("triangle", "CG", 2))
    assert_matches_stock(lambda: fd.assemble(form, diagonal=True))


@pytest.mark.parametrize("mode", ["vanilla", "coffee", "tensor"])
def test_modes_of_tsfc(mode):
    form = helmholtz(space("triangle", "CG", 1))
    assert_matches_stock(lambda: fd.assemble(form, form_compiler_parameters={"mode": mode}))


def test_petsc_events():
    form = helmholtz(space("triangle", "CG", 1))
    options = {"add_petsc_events": True}
    assert_matches_stock(lambda: fd.assemble(form, form_compiler_parameters=options))


@pytest.mark.parametrize(
    "key", [("triangle", "CG", 3), ("extruded", "Q", 2), ("tetrahedron", "N1curl", 2)], ids=str
)
def test_interpolation(key):
    V = space(*key)
    x = fd.SpatialCoordinate(V.mesh())
    expression = fd.sin(inner(x, x)) * random_function(fd.FunctionSpace(V.mesh(), "CG", 1))
    expression *= x if V.value_shape else fd.Constant(2)
    assert_matches_stock(lambda: fd.Function(V).interpolate(expression))


def test_interpolation_matrix():
    V = space("triangle", "CG", 2)
    operator = fd.interpolate(grad(fd.TrialFunction(V)), fd.FunctionSpace(V.mesh(), "N1curl", 2))
    assert_matches_stock(lambda: fd.assemble(operator))


def test_interpolation_at_points():
    f = random_function(space("triangle", "CG", 2))
    points = fd.FunctionSpace(fd.VertexOnlyMesh(f.ufl_domain(), [[0.3, 0.4], [0.7, 0.2]]), "DG", 0)
    assert_matches_stock(lambda: fd.assemble(fd.interpolate(f, points)))


def test_slate_solve():
    V = space("triangle", "DG", 2)
    right_side = fd.Tensor(inner(random_function(V), fd.TestFunction(V)) * (dx + fd.ds))
    assert_matches_stock(lambda: fd.assemble(fd.Tensor(helmholtz(V)).solve(right_side)))


def test_slate_schur_complement():
    blocks = fd.Tensor(FORMS["mixed_poisson-triangle-RT1"]()).blocks
    assert_matches_stock(lambda: fd.assemble(blocks[1, 0] * blocks[0, 0].inv * blocks[0, 1]))


def test_slate_on_layers():
    V = fd.FunctionSpace(fd.ExtrudedMesh(fd.UnitIntervalMesh(2), 3), "DG", 1)
    u, v = arguments(V)
    matrix = fd.Tensor(inner(u, v) * (dx + fd.ds_t + fd.ds_v) + inner(u("+"), v("+")) * fd.dS_h)
    vector = fd.AssembledVector(random_function(V))
    assert_matches_stock(lambda: fd.assemble(matrix.inv * vector))


PATCHES = {
    "pc_type": "python",
    "pc_python_type": "firedrake.PatchPC",
    "patch_pc_patch_construct_type": "star",
    "patch_pc_patch_construct_dim": 0,
}


@pytest.mark.parametrize("options", [{"pc_type": "mg"}, PATCHES], ids=["multigrid", "patch"])
def test_preconditioners_that_read_loopy_kernels(options):
    def solution():
        V = fd.FunctionSpace(fd.MeshHierarchy(fd.UnitSquareMesh(2, 2), 1)[-1], "CG", 1)
        (u, v), result = arguments(V), fd.Function(V)
        problem = (inner(grad(u), grad(v)) + inner(u, v)) * dx == inner(random_function(V), v) * dx
        fd.solve(problem, result, solver_parameters={"ksp_type": "preonly", **options})
        return values(result)

    with enabled():
        actual = solution()
    assert_close(actual, solution())


def test_poisson_on_two_ranks():
    script = Path(__file__).with_name("poisson.py")
    launcher = ["mpiexec", "--allow-run-as-root", "--oversubscribe", "-n", "2"]
    result = subprocess.run(
        [*launcher, sys.executable, "-m", "mpi4py", script],
        env=ENVIRONMENT,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("matched on 2 ranks") == 2
