"""Fused pipelines against their unfused runs. POLYLOOM_TEST_SCALE multiplies the seeds."""

import random
import re

import numpy as np
import pytest
from pipelines import FIELDS, random_case
from reference.harness import CFLAGS, SCALE

import polyloom as plm

SEEDS_PER_TEST = max(1, round(8 * SCALE))


@pytest.fixture(autouse=True)
def three_threads(monkeypatch):
    monkeypatch.setenv("POLYLOOM_CFLAGS", f"{CFLAGS or '-O0'} -DPLM_LEAST_WORK=0")
    plm.set_thread_count(3)
    yield
    plm.set_thread_count(0)


def fuse_tightly(case):
    """Changes the tiles as the refusals ask, so that many are as short as they may be."""
    while True:
        try:
            return plm.fuse_stencils(case.kernel, **case.options)
        except plm.DependenceError as error:
            if short := re.search(r"on axis (\d) .* a length of (\d+)", str(error)):
                case.options["tiles"][int(short[1])] = int(short[2])
            elif tied := re.search(r"axis (\d) of the fused nests cannot have tiles", str(error)):
                case.options["tiles"][int(tied[1])] = 0
            else:
                raise


def agrees(seed):
    """False if the pipeline is refused."""
    case = random_case(seed)
    try:
        fused = fuse_tightly(case)
    except (plm.TransformError, plm.DependenceError) as error:
        assert "the nests cannot be fused" in str(error), (seed, case.text)
        return False
    programs = plm.compile(case.kernel), plm.compile(fused)
    rng = random.Random(seed)
    for _ in range(4):
        given = case.arguments(rng)
        results = [
            {name: np.copy(value) if name in FIELDS else value for name, value in given.items()}
            for _ in programs
        ]
        for program, arguments in zip(programs, results, strict=True):
            program(**arguments)
        for name in FIELDS:
            same = results[0][name].tobytes() == results[1][name].tobytes()
            assert same, (seed, name, given["a"].shape, given.get("count"), case.options, case.text)
    return True


@pytest.mark.parametrize("batch", range(4))
def test_fused_pipelines_give_the_same_bits(batch):
    seeds = range(batch * SEEDS_PER_TEST, (batch + 1) * SEEDS_PER_TEST)
    assert sum(map(agrees, seeds)) >= len(seeds) / 2
