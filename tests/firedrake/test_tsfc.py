"""polyloom.tsfc on plain UFL, beside the C that loopy generates from the same tree."""

import ctypes
import re
import subprocess
from pathlib import Path

import gem
import loopy
import numpy as np
import pytest
import tsfc
import ufl
from comparison import assert_close
from finat.ufl import FiniteElement, VectorElement
from gem import impero, impero_utils
from ufl import dx, grad, inner

import polyloom as plm
from polyloom.tsfc.backend import generate

MESH = ufl.Mesh(VectorElement("P", ufl.triangle, 1))
V = ufl.FunctionSpace(MESH, FiniteElement("P", ufl.triangle, 2))
u, v, f = ufl.TrialFunction(V), ufl.TestFunction(V), ufl.Coefficient(V)
REAL, COMPLEX = np.dtype(np.float64), np.dtype(np.complex128)


def random_inputs(kernel, seed=0):
    generator, inputs = np.random.default_rng(seed), {}
    for argument in kernel.args[1:]:
        data = generator.uniform(0.2, 1, argument.shape).astype(argument.dtype)
        if argument.dtype.kind == "c" and argument.name.startswith("w"):
            data += 1j * generator.uniform(-1, 1, argument.shape)
        inputs[argument.name] = data
    return inputs


def assert_matches_loopy(kernel, unit, folder):
    source, library = folder / "kernel.c", folder / "kernel.so"
    source.write_text(loopy.generate_code_v2(unit).device_code())
    headers = ["-include", "math.h", "-include", "complex.h"]
    subprocess.run(["cc", *headers, "-shared", "-fPIC", source, "-o", library, "-lm"], check=True)
    inputs, expected = random_inputs(kernel), np.zeros(kernel.args[0].shape, kernel.args[0].dtype)
    pointers = (ctypes.c_void_p(array.ctypes.data) for array in (expected, *inputs.values()))
    ctypes.CDLL(library)[kernel.name](*pointers)
    assert_close(plm.compile(kernel)(**inputs)["A"], expected)


FORMS = {
    "helmholtz": (inner(grad(u), grad(v)) - f * inner(u, v)) * dx,
    "facets": inner(ufl.jump(f * u), ufl.avg(v)) * ufl.dS,
    "parts": inner(ufl.real(f) - ufl.imag(f) + ufl.conj(f) * abs(f), v) * dx,
    "functions": inner(ufl.sqrt(f) + ufl.exp(f) * ufl.ln(f) + f**1.5 + ufl.cos(f), v) * dx,
    "choices": inner(ufl.conditional(ufl.real(f) > 0.5, f, ufl.max_value(abs(f), 0.6)), v) * dx,
}


@pytest.mark.parametrize(
    ("name", "dtype"),
    [*((name, COMPLEX) for name in FORMS), ("helmholtz", REAL), ("facets", REAL)],
    ids=str,
)
def test_forms(name, dtype, tmp_path):
    form, parameters = FORMS[name], {"scalar_type": dtype}
    if dtype == COMPLEX:
        form = (2 + 1j) * form
    (kernel,) = plm.tsfc.compile_form(form, parameters=parameters)
    (stock,) = tsfc.compile_form(form, parameters=parameters)
    assert_matches_loopy(kernel, stock.ast, tmp_path)


@pytest.mark.parametrize("dtype", [REAL, COMPLEX], ids=str)
def test_interpolation(dtype, tmp_path):
    problem = f * grad(f), FiniteElement("N1curl", ufl.triangle, 2)
    options = {"domain": MESH, "parameters": {"scalar_type": dtype}}
    stock = tsfc.compile_expression_dual_evaluation(*problem, **options)
    assert_matches_loopy(plm.tsfc.compile_expression(*problem, **options), stock.ast, tmp_path)


def test_records_describe_the_kernels():
    with plm.tsfc.generating():
        records = tsfc.compile_form(f * dx + f * ufl.ds(3))
    assert [record.subdomain_id for record in records] == [("otherwise",), (3,)]
    assert [record.ast for record in records] == plm.tsfc.compile_form(f * dx + f * ufl.ds(3))


def test_a_kernel_can_be_batched_and_transformed():
    (kernel,) = plm.tsfc.compile_form(FORMS["helmholtz"])
    cells = [random_inputs(kernel, seed) for seed in range(7)]
    expected = [plm.compile(kernel)(**cell)["A"] for cell in cells]
    batched = plm.to_batched(kernel, "cells", list(kernel.arg_dict))
    batched = plm.split_iname(batched, "ibatch", 4, inner_tag="ilp")
    stacked = {name: np.array([cell[name] for cell in cells]) for name in cells[0]}
    assert_close(plm.compile(batched)(**stacked)["A"], np.array(expected))


def run_tree(program, shape, **inputs):
    arrays = {"A": np.zeros(shape), **inputs}
    arguments = [loopy.GlobalArg(name, a.dtype, shape=a.shape) for name, a in arrays.items()]
    kernel, _ = generate(program, arguments, REAL, "tree")
    return plm.compile(kernel)(**inputs)["A"]


def evaluate(tensor, **inputs):
    indices = gem.indices(len(tensor.shape))
    target = gem.Indexed(gem.Variable("A", tensor.shape), indices)
    program = impero_utils.compile_gem([(target, gem.Indexed(tensor, indices))], indices)
    return run_tree(program, tensor.shape, **inputs)


MATRIX = np.random.default_rng(0).uniform(-1, 1, (3, 3))
m = gem.Variable("m", (3, 3))


def test_dense_linear_algebra():
    assert_close(evaluate(gem.Inverse(m), m=MATRIX), np.linalg.inv(MATRIX))
    solution = gem.Solve(m + gem.Identity(3), m)
    assert_close(evaluate(solution, m=MATRIX), np.linalg.solve(MATRIX + np.eye(3), MATRIX))


def test_deltas_and_integer_arithmetic():
    i, j = gem.Index(extent=3), gem.Index(extent=3)
    code, three = gem.Variable("code", (1,), gem.uint_type)[0], gem.Literal(3, gem.uint_type)
    row, column = (gem.VariableIndex(op(code, three)) for op in (gem.FloorDiv, gem.Remainder))
    tensor = gem.ComponentTensor(gem.Delta(i, j) * gem.Indexed(m, (row, column)) + m[j, i], (i, j))
    actual = evaluate(tensor, m=MATRIX, code=np.array([7], gem.uint_type))
    assert_close(actual, np.eye(3) * MATRIX[2, 1] + MATRIX.T)


def test_a_sum_deeper_than_pythons_stack():
    total = term = gem.Variable("x", (1,))[0]
    for count in range(5000):
        total = gem.Sum(total, term) if count % 3 else gem.Sum(term, total)
        hash(total)  # GEM would otherwise recurse to find it
    tree = impero.Block([impero.Return(gem.Variable("A", (1,))[0], total)])
    assert run_tree(impero_utils.ImperoC(tree, [], {}, {}), (1,), x=np.ones(1)) == [5001]


def test_a_failure_node_raises_its_exception():
    with pytest.raises(ZeroDivisionError, match="no tabulation"):
        evaluate(gem.Failure((2,), ZeroDivisionError("no tabulation")))


def test_the_examples_of_the_manual_run():
    page = (Path(__file__).parents[2] / "docs/firedrake.md").read_text()
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    assert plm.firedrake.is_enabled()
