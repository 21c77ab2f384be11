"""Generated code against the reference interpreter. POLYLOOM_TEST_SCALE multiplies the seeds."""

import collections
import re

import pytest
from devices import compile_for_devices
from reference import render
from reference.harness import RUNS, SCALE, compare, extents, reporting, seeds
from reference.model import SIZES
from reference.properties import (
    Tally,
    box_case,
    parallelize,
    plain_case,
    spread,
    transform,
    typed_case,
    untransformed_case,
    vectorize,
)
from reference.steps import WEIGHTS

import polyloom as plm


@pytest.mark.parametrize(("draw", "count"), [(plain_case, 120), (typed_case, 80)])
def test_kernels_match_the_interpreter(draw, count):
    compared = 0
    for seed in seeds(count):
        with reporting(case := draw(seed)):
            compared += compare(case, case.kernel(), optimize=seed % 20 == 0)
    assert compared > 0.7 * RUNS * len(seeds(count))


def through_isl(name, condition):
    """The same range, with a constraint that always holds and that no box has."""
    return f"{condition} and {name} mod 2 <= 1"


def as_box(name, condition):
    return condition


def shapes_of(kernel, size):
    return {
        argument.name: extents(argument, dict.fromkeys(SIZES, size)) for argument in kernel.args
    }


def refusal_of(kernel):
    try:
        plm.generate_code(kernel)
    except plm.BoundsError as error:
        return re.search(r"statement '\w+'", str(error))[0]
    return None


def test_boxes_and_isl_agree():
    outcomes = collections.Counter()
    for seed in seeds(60):
        with reporting(case := box_case(seed)):
            (model,) = case.parts
            domains = [render.domains(model, spell) for spell in (as_box, through_isl)]
            fast, slow = (render.kernel(model, each) for each in domains)
            assert fast != slow or not model.inames
            assert shapes_of(fast, 5) == shapes_of(slow, 5)
            compare(case, fast)
            compare(case, slow)
            tight = [render.kernel(model, each, extent=4) for each in domains]
            assert refusal_of(tight[0]) == refusal_of(tight[1])
            outcomes[refusal_of(tight[0]) is None] += 1
    assert outcomes[True] and outcomes[False]


def test_transformed_kernels_are_refused_or_match_the_interpreter():
    tally, compared, count = Tally(), 0, 200
    for seed in seeds(count):
        with reporting(case := untransformed_case(seed)):
            compared += compare(case, transform(case, tally), optimize=seed % 20 == 0)
    assert compared > 0.7 * RUNS * len(seeds(count))
    assert tally.accepted.total() > tally.refused.total() > 0
    for name in [*WEIGHTS, "fuse_kernels"] if SCALE >= 1 else ():
        assert tally.accepted[name] > tally.refused[name] / 10, f"{name} is nearly always refused"


def test_kernels_on_threads_match_the_interpreter():
    tally, threaded = Tally(), 0
    for seed in seeds(40):
        with reporting(case := untransformed_case(seed + 1000)):
            kernel = parallelize(case, transform(case, tally), tally)
            if "PLM_OMP" in plm.generate_code(kernel).source:
                threaded += compare(case, kernel, optimize=seed % 20 == 0) > 0
    assert threaded >= len(seeds(40)) // 4


@pytest.mark.parametrize("draw", [typed_case, untransformed_case])
def test_kernels_in_vectors_match_the_interpreter(draw):
    tally, vectorized = Tally(), 0
    for seed in seeds(30):
        with reporting(case := draw(seed + 2000)):
            kernel = case.kernel() if draw is typed_case else transform(case, tally)
            kernel = vectorize(case, kernel, tally)
            if "vector_size" in plm.generate_code(kernel).source:
                vectorized += compare(case, kernel, optimize=seed % 10 == 0) > 0
    assert vectorized >= len(seeds(30)) // 4


def test_kernels_on_a_device_match_the_interpreter():
    """A driver compiles slowly, so only kernels whose work items cooperate are run."""
    tally, compared = Tally("opencl"), 0
    for seed in seeds(40):
        with reporting(case := untransformed_case(seed)):
            kernel = spread(case, transform(case, tally), tally)
            if "barrier(" in plm.generate_code(kernel, "opencl").source or seed % 10 == 0:
                compared += compare(case, kernel, program=compile_for_devices(kernel)) > 0
    assert compared >= len(seeds(40)) // 8
