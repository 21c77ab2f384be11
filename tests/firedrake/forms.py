"""Forms of many kinds. Each function of FORMS builds one."""

import firedrake as fd
from comparison import distorted, random_function
from firedrake import avg, curl, div, dot, dS, ds, dx, grad, inner, jump

MESHES = {
    "interval": lambda: fd.UnitIntervalMesh(3),
    "triangle": lambda: fd.UnitSquareMesh(2, 2),
    "tetrahedron": lambda: fd.UnitCubeMesh(1, 1, 1),
    "quadrilateral": lambda: fd.UnitSquareMesh(2, 2, quadrilateral=True),
    "hexahedron": lambda: fd.UnitCubeMesh(2, 1, 2, hexahedral=True),
    "prism": lambda: fd.ExtrudedMesh(fd.UnitSquareMesh(1, 1), 2),
    "extruded": lambda: fd.ExtrudedMesh(fd.UnitSquareMesh(2, 1, quadrilateral=True), 2),
}
FORMS = {}


def space(cell, family, degree, make=fd.FunctionSpace):
    return make(distorted(MESHES[cell]()), family, degree)


def arguments(V):
    return fd.TrialFunction(V), fd.TestFunction(V)


def on(*spaces, make=fd.FunctionSpace):
    """Lists a function of a space once for each (cell, family, degree)."""

    def register(form):
        for cell, family, degree in spaces:
            name = f"{form.__name__}-{cell}-{family}{degree}"
            FORMS[name] = lambda key=(cell, family, degree): form(space(*key, make))
        return form

    return register


@on(("interval", "CG", 3), ("triangle", "CG", 1), ("tetrahedron", "CG", 3), ("triangle", "CR", 1))
def mass(V):
    return inner(*arguments(V)) * dx


@on(
    ("triangle", "CG", 2),
    ("tetrahedron", "CG", 2),
    ("quadrilateral", "Q", 3),
    ("hexahedron", "Q", 2),
    ("prism", "CG", 2),
    ("extruded", "Q", 2),
)
def helmholtz(V):
    u, v = arguments(V)
    return (random_function(V) * inner(grad(u), grad(v)) + fd.Constant(2.5) * inner(u, v)) * dx


@on(("extruded", "Q", 3))
def laplace_action(V):
    return inner(grad(random_function(V)), grad(fd.TestFunction(V))) * dx


@on(("triangle", "RT", 2), ("tetrahedron", "BDM", 1), ("quadrilateral", "RTCF", 2))
@on(("extruded", "NCF", 1))
def hdiv(V):
    u, v = arguments(V)
    return (inner(u, v) + inner(div(u), div(v))) * dx


@on(("triangle", "N2curl", 1), ("tetrahedron", "N1curl", 2), ("extruded", "NCE", 1))
def hcurl(V):
    u, v = arguments(V)
    return (inner(u, v) + inner(curl(u), curl(v))) * dx


@on(("triangle", "Argyris", 5), ("triangle", "Morley", 2))
def biharmonic(V):
    u, v = arguments(V)
    return inner(grad(grad(u)), grad(grad(v))) * dx


@on(("tetrahedron", "CG", 1), make=fd.VectorFunctionSpace)
def elasticity(V):
    u, v = arguments(V)
    return (inner(fd.sym(grad(u)), fd.sym(grad(v))) + 3 * inner(div(u), div(v))) * dx


@on(("triangle", "CG", 2))
def stokes(V):
    W = fd.VectorFunctionSpace(V.mesh(), "CG", 2) * fd.FunctionSpace(V.mesh(), "CG", 1)
    (u, p), (v, q) = fd.TrialFunctions(W), fd.TestFunctions(W)
    wind, _ = fd.split(random_function(W))
    momentum = inner(grad(u), grad(v)) + inner(dot(grad(u), wind), v) - inner(p, div(v))
    return (momentum + inner(div(u), q)) * dx


@on(("triangle", "RT", 1))
def mixed_poisson(V):
    W = V * fd.FunctionSpace(V.mesh(), "DG", 0)
    (flux, u), (tau, v) = fd.TrialFunctions(W), fd.TestFunctions(W)
    return (inner(flux, tau) + inner(u, div(tau)) + inner(div(flux), v)) * dx


@on(("triangle", "DG", 2), ("tetrahedron", "DG", 1))
def interior_penalty(V):
    (u, v), n = arguments(V), fd.FacetNormal(V.mesh())
    penalty = 4 / avg(fd.CellDiameter(V.mesh())) * inner(jump(u), jump(v))
    return (penalty - inner(avg(grad(u)), jump(v, n))) * dS + inner(u, v) * ds


@on(("hexahedron", "Q", 2))
def oriented_facets(V):
    f = random_function(V)
    return inner(f("+") * f("-"), fd.TestFunction(V)("+")) * dS


@on(("prism", "DG", 1))
def extruded_facets(V):
    u, v = arguments(V)
    return inner(jump(u), jump(v)) * (fd.dS_h + fd.dS_v) + inner(u, v) * (fd.ds_t + fd.ds_v)


@on(("triangle", "DG", 1))
def upwind(V):
    f, v = random_function(V), fd.TestFunction(V)
    speed = dot(fd.Constant((1.0, 0.3)), fd.FacetNormal(V.mesh()))("+")
    return inner(speed * fd.conditional(speed > 0, f("+"), f("-")), jump(v)) * dS


@on(("triangle", "CG", 2))
def conditionals(V):
    f, (x, y) = random_function(V), fd.SpatialCoordinate(V.mesh())
    inside = fd.Or(fd.And(x < 0.4, fd.Not(y >= 0.7)), fd.And(fd.ne(f, 1), f <= 0.9))
    value = fd.conditional(inside, fd.max_value(f, 1), fd.min_value(x, y)) + fd.sign(x - y)
    return inner(value + fd.conditional(fd.eq(f, 2), 1, 3), fd.TestFunction(V)) * dx


@on(("triangle", "CG", 1))
def functions(V):
    f = random_function(V, 0.2, 0.8)
    names = ["sqrt", "exp", "ln", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh"]
    total = sum(getattr(fd, name)(f) for name in [*names, "tanh", "erf"])
    total += fd.atan2(f, 1 - f) + abs(f - 0.5) + f**2.5 + 2**f + 1 / f
    return inner(total, fd.TestFunction(V)) * dx(degree=3)


@on(("triangle", "CG", 1))
def bessel(V):
    f = random_function(V)
    total = sum(fd.bessel_J(order, f) + fd.bessel_Y(order, f) for order in range(3))
    return inner(total, fd.TestFunction(V)) * dx(degree=3)


@on(("tetrahedron", "CG", 1), make=fd.VectorFunctionSpace)
def hyperelastic_residual(V):
    u = random_function(V, -0.05, 0.05)
    F = fd.Identity(V.value_size) + grad(u)
    J = fd.det(F)
    energy = (fd.tr(F.T * F) - V.value_size) / 2 - fd.ln(J) + 5 * fd.ln(J) ** 2
    return fd.derivative(energy * dx(degree=3), u)


@on(("tetrahedron", "CG", 1), ("triangle", "CG", 2), make=fd.VectorFunctionSpace)
def hyperelastic_jacobian(V):
    residual = hyperelastic_residual(V)
    return fd.derivative(residual, *residual.coefficients())


@on(("triangle", "CG", 2))
def functional(V):
    f = random_function(V)
    return f**2 * dx + f * ds(1) + 2 * f * ds((2, 3))


@on(("triangle", "CG", 1))
def real_space(V):
    scale = fd.Function(fd.FunctionSpace(V.mesh(), "R", 0)).assign(1.5)
    return inner(scale * random_function(V), fd.TestFunction(V)) * dx


def manifold():
    mesh = fd.UnitIcosahedralSphereMesh(0)
    mesh.init_cell_orientations(fd.SpatialCoordinate(mesh))
    return hdiv(fd.FunctionSpace(mesh, "RT", 1))


FORMS["manifold"] = manifold


def variable_layers():
    mesh = fd.ExtrudedMesh(fd.UnitIntervalMesh(2), [[0, 2], [1, 2]], layer_height=0.5)
    V = fd.FunctionSpace(mesh, "CG", 1)
    return mass(V) + inner(*arguments(V)) * fd.ds_t
