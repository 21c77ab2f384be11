"""Scripts in loopy's style give the same numbers and types under both imports."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
import run_loopy_scripts

PACKAGES = ["loopy", "polyloom.loopy"]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scripts")
    settings = {**os.environ, "XDG_CACHE_HOME": str(folder), "LOOPY_NO_CACHE": "1"}
    runs = [
        subprocess.Popen(
            [sys.executable, run_loopy_scripts.__file__, package, folder / package], env=settings
        )
        for package in PACKAGES
    ]
    assert [run.wait() for run in runs] == [0, 0]
    return [pickle.loads((folder / package).read_bytes()) for package in PACKAGES]


def assert_same(ours, theirs):
    assert type(ours) is type(theirs)
    if isinstance(theirs, dict):
        assert_same(sorted(ours.items()), sorted(theirs.items()))
    elif isinstance(theirs, list | tuple):
        for our_item, their_item in zip(ours, theirs, strict=True):
            assert_same(our_item, their_item)
    elif isinstance(theirs, np.ndarray):
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
        tolerance = 100 * np.finfo(theirs.dtype).eps if theirs.dtype.kind == "f" else 0
        np.testing.assert_allclose(ours, theirs, rtol=tolerance)
    else:
        assert ours == theirs


@pytest.mark.parametrize("name", [script.stem for script in run_loopy_scripts.SCRIPTS])
def test_script(results, name):
    theirs, ours = (each[name] for each in results)
    for outcome in (theirs, ours):
        if isinstance(outcome, Exception):
            raise outcome
    assert len(theirs) > 0
    assert_same(ours, theirs)
