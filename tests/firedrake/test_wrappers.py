"""from_loopy takes the loops that PyOP2 wraps around kernels."""

import inspect

import firedrake as fd
import pytest
from comparison import assert_close, enabled, values
from forms import FORMS, mass, space, variable_layers
from pyop2 import global_kernel
from pyop2.codegen.rep2loopy import generate

import polyloom as plm

CASES = {
    "matrix": FORMS["helmholtz-triangle-CG2"],
    "mixed": FORMS["mixed_poisson-triangle-RT1"],
    "facets": FORMS["upwind-triangle-DG1"],
    "subsets": FORMS["functional-triangle-CG2"],
    "extruded": FORMS["extruded_facets-prism-DG1"],
    "variable_layers": variable_layers,
    "slate": lambda: fd.Tensor(mass(space("triangle", "DG", 1))).inv,
}


@pytest.mark.parametrize("name", CASES)
def test_wrapper(name, monkeypatch):
    form = CASES[name]()
    expected, converted = values(fd.assemble(form)), []

    def wrapper_source(kernel, comm):
        converted.append(kernel.name)
        return plm.generate_code(plm.from_loopy(generate(kernel.builder))).source

    uncached = inspect.unwrap(global_kernel.compile_global_kernel)
    monkeypatch.setattr(global_kernel, "_generate_code_from_global_kernel", wrapper_source)
    monkeypatch.setattr(global_kernel, "compile_global_kernel", uncached)
    assert_close(values(fd.assemble(form)), expected)
    around_loopy_kernels = len(converted)
    with enabled():
        assert_close(values(fd.assemble(form)), expected)
    assert len(converted) == 2 * around_loopy_kernels > 0
