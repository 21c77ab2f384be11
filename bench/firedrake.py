"""Firedrake's assemble with Polyloom and without: the first call, and later calls on a large mesh.

./dev bench firedrake [cold] [warm]. Stock Firedrake's cold side takes minutes.
"""

import functools
import os
import sys
import tempfile
import time

import numpy as np

import polyloom as plm

from ._measure import conclude, in_new_process, seconds

COLD_TARGETS = {"ncf3_div": 5, "ncf3_divT": 10}
WARM_FORMS = {  # cell, degree, cells along an edge
    "mass_p1_tri": ("triangle", 1, 256),
    "helmholtz_p2_tri": ("triangle", 2, 128),
    "helmholtz_p1_tet": ("tetrahedron", 1, 24),
    "helmholtz_action_p3_tet": ("tetrahedron", 3, 16),
    "helmholtz_action_q4_hex": ("hexahedron", 4, 16),
    "hyperelastic_p2_tet": ("tetrahedron", 2, 8),
    "hyperelastic_action_p2_tet": ("tetrahedron", 2, 16),
    "slate_solve_p2_tet": ("tetrahedron", 2, 12),
    "slate_solve_p5_tet": ("tetrahedron", 5, 5),
}
TIMING_NOISE = 1.05


def with_empty_caches(function, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        for variable in ("PYOP2_CACHE_DIR", "FIREDRAKE_TSFC_KERNEL_CACHE_DIR", "XDG_CACHE_HOME"):
            os.environ[variable] = os.path.join(folder, variable.lower())
        os.environ["POLYLOOM_STRICT"] = "1"
        return in_new_process(function, *arguments, method="spawn")


def first_assembly(name, use_polyloom):
    """The seconds that it takes, and the matrix."""
    import firedrake as fd

    if use_polyloom:
        plm.firedrake.enable()
    mesh = fd.ExtrudedMesh(fd.UnitSquareMesh(1, 1, quadrilateral=True), 1)
    V = fd.VectorFunctionSpace(mesh, "NCF", 3)
    u, v = fd.TrialFunction(V), fd.TestFunction(V)
    if name == "ncf3_divT":
        u, v = u.T, v.T
    matrices = []
    form = fd.inner(fd.div(u), fd.div(v)) * fd.dx
    elapsed = seconds(lambda: matrices.append(fd.assemble(form).petscmat))
    return elapsed, matrices[0].convert("dense").getDenseArray().copy()


def large_form(name):
    import firedrake as fd

    cell, degree, n = WARM_FORMS[name]
    meshes = {
        "triangle": lambda: fd.UnitSquareMesh(n, n),
        "tetrahedron": lambda: fd.UnitCubeMesh(n, n, n),
        "hexahedron": lambda: fd.ExtrudedMesh(fd.UnitSquareMesh(n, n, quadrilateral=True), n),
    }
    is_elastic = name.startswith("hyperelastic")
    V = (fd.VectorFunctionSpace if is_elastic else fd.FunctionSpace)(meshes[cell](), "CG", degree)
    u, v, w = fd.TrialFunction(V), fd.TestFunction(V), fd.Function(V).assign(0.1)
    if is_elastic:
        F = fd.Identity(3) + fd.grad(w)
        energy = fd.tr(F.T * F) / 2 - fd.ln(fd.det(F)) + 5 * fd.ln(fd.det(F)) ** 2
        residual = fd.derivative(energy * fd.dx(degree=4), w)
        return residual if "action" in name else fd.derivative(residual, w)
    form = fd.inner(u, v) * fd.dx
    if name.startswith("helmholtz"):
        form += fd.inner(fd.grad(u), fd.grad(v)) * fd.dx
    if name.startswith("slate"):
        return fd.Tensor(form).solve(fd.AssembledVector(w))
    return fd.action(form, w) if "action" in name else form


def later_assemblies(name):
    """The best CPU seconds of stock Firedrake, Polyloom, and Polyloom across cells, in turns."""
    import firedrake as fd

    form = large_form(name)
    tensor = fd.assemble(form)
    across_cells = functools.partial(plm.firedrake.enable, across_cells=True)
    times = {plm.firedrake.disable: [], plm.firedrake.enable: [], across_cells: []}
    for _ in range(50):
        for switch, taken in times.items():
            switch()
            start = time.process_time()
            fd.assemble(form, tensor=tensor)
            taken.append(time.process_time() - start)
    return [min(taken) for taken in times.values()]


def cold():
    """Whether each form meets its target."""
    for name, target in COLD_TARGETS.items():
        ours, matrix = with_empty_caches(first_assembly, name, True)
        stock, expected = with_empty_caches(first_assembly, name, False)
        np.testing.assert_allclose(matrix, expected, rtol=0, atol=1e-12 * abs(expected).max())
        print(f"cold {name:28} stock {stock:8.1f} s   polyloom {ours:8.1f} s   {stock / ours:.1f}x")
        yield stock / ours >= target


def warm():
    for name in WARM_FORMS:
        stock, ours, lanes = (1e3 * best for best in with_empty_caches(later_assemblies, name))
        print(
            f"warm {name:28} stock {stock:8.1f} ms  polyloom {ours:8.1f} ms  {stock / ours:.2f}x"
            f"  across cells {lanes:8.1f} ms  {stock / lanes:.2f}x"
        )
        yield max(ours, lanes) <= TIMING_NOISE * stock


if __name__ == "__main__":
    parts = [{"cold": cold, "warm": warm}[name] for name in sys.argv[1:] or ("cold", "warm")]
    sys.argv[1:] = []  # PETSc would read them
    met = [is_met for part in parts for is_met in part()]
    conclude(f"{sum(met)} of {len(met)} timings meet their targets", all(met))
