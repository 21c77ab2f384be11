"""A Poisson solve with and without Polyloom, to be run under mpiexec."""

import firedrake as fd
from comparison import assert_matches_stock
from firedrake import dx, grad, inner


def solve(V):
    u, v, result = fd.TrialFunction(V), fd.TestFunction(V), fd.Function(V)
    x, y = fd.SpatialCoordinate(V.mesh())
    source = fd.Function(V).interpolate(fd.sin(3 * x) + y)
    fd.solve(
        inner(grad(u), grad(v)) * dx == inner(source, v) * dx,
        result,
        bcs=fd.DirichletBC(V, 0, "on_boundary"),
        solver_parameters={"ksp_type": "cg", "pc_type": "jacobi", "ksp_rtol": 1e-15},
    )
    return result


if __name__ == "__main__":
    space = fd.FunctionSpace(fd.UnitSquareMesh(6, 6), "CG", 2)
    assert_matches_stock(lambda: solve(space))
    print(f"matched on {space.comm.size} ranks")
