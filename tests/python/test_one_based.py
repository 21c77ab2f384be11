"""Arrays whose subscripts start at 1: random kernels, with 1 added to every such subscript."""

import ast
import copy
import itertools

import numpy as np
import pytest
from reference import render
from reference.harness import RUNS, apply, compare, reporting, seeds
from reference.model import Assign, Branch, Rule
from reference.properties import Tally, transform, untransformed_case

import polyloom as plm

TEXT_FIELDS = {Assign: ("target", "value", "guard"), Branch: ("condition",), Rule: ("body",)}


def shifted_text(text, arrays):
    tree = ast.parse(text, mode="eval")
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Subscript) and node.value.id in arrays:
            indices = getattr(node.slice, "elts", [node.slice])
            indices = [ast.BinOp(index, ast.Add(), ast.Constant(1)) for index in indices]
            node.slice = ast.Tuple(indices) if len(indices) > 1 else indices[0]
    return ast.unparse(tree)


def shift(nodes, arrays):
    for node in nodes:
        for field in TEXT_FIELDS.get(type(node), ()):
            if text := getattr(node, field):
                setattr(node, field, shifted_text(text, arrays))
        if isinstance(getattr(node, "body", None), list):
            shift(node.body, arrays)


def one_based_kernel(case):
    arrays = {name for name, variable in case.arguments.items() if variable.role == "array"}
    parts = [copy.deepcopy(part) for part in case.parts]
    for part in parts:
        shift([*part.rules.values(), *part.body], arrays)
    kernels = [render.kernel(part, one_based=True) for part in parts]
    kernel = plm.fuse_kernels(kernels) if len(kernels) > 1 else kernels[0]
    for name, arguments, keywords in case.steps:
        if name == "extract_subst":
            arguments = (arguments[0], shifted_text(arguments[1], arrays), *arguments[2:])
        kernel = apply(kernel, (name, arguments, keywords))
    return kernel


def test_transformed_kernels_match_the_interpreter():
    compared, count = 0, 60
    for seed in seeds(count):
        with reporting(case := untransformed_case(seed)):
            transform(case, Tally())
            # The harness puts the batches on the first axis.
            case.steps = list(itertools.takewhile(lambda step: step[0] != "to_batched", case.steps))
            compared += compare(case, one_based_kernel(case))
    assert compared > 0.7 * RUNS * len(seeds(count))


def doubling(domain):
    arrays = [plm.ArrayArg("a, b", np.int64, order="F", one_based=True), ...]
    return plm.make_kernel(domain, "b[i] = 2 * a[i]", arrays)


def test_batches_go_on_the_last_axis():
    run = plm.compile(plm.to_batched(doubling("{ [i] : 1 <= i <= n }"), "m", "a, b"))
    a = np.asfortranarray(np.arange(6).reshape(3, 2))
    assert (run(a=a, n=3)["b"] == 2 * a).all()


def test_subscript_zero_is_out_of_bounds():
    with pytest.raises(plm.BoundsError, match=r"spans \[1:"):
        plm.generate_code(doubling("{ [i] : 0 <= i < n }"))
