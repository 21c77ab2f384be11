"""Bytes in data/ that never change, since every release must read them."""

from pathlib import Path

import numpy as np
import pytest
from sandbox import check_scaling

import polyloom as plm

DATA = Path(__file__).parent / "data"


def stored_kernel(name, *features):
    kernel = plm.Kernel.from_bytes((DATA / name).read_bytes())
    assert [feature for feature in features if feature not in str(kernel)] == []
    return kernel


def test_a_fusion_in_the_second_format():
    kernel = stored_kernel(
        "kernel-2-fusion.bin", "2 steps of t", "tiles of 8", "threads", "vectors"
    )
    a, b = np.arange(30.0) ** 2, np.ones(30)
    first, second = a.copy(), b.copy()
    for _ in range(4):
        second[1:-1] = first[:-2] + first[2:]
        first, second = second, first
    plm.compile(kernel)(a=a, b=b)
    np.testing.assert_array_equal([a, b], [first, second])


def test_vectors_atomics_and_barriers_in_the_second_format():
    kernel = stored_kernel("kernel-2-parallel.bin", "v: vec", "atomic", "gbarrier", "lbarrier")
    bins = np.array([3, 0, 3, 1, 3], np.int32)
    outputs = plm.compile(kernel)(bins=bins, counts=np.zeros(4, np.int32))
    assert outputs["reversed"].tolist() == [6, 0, 2, 2]


def test_a_program_from_another_build_is_compiled_again(monkeypatch):
    stored = (DATA / "program-1.bin").read_bytes()
    check_scaling(plm.Program.from_bytes(stored), 3)
    monkeypatch.setenv("POLYLOOM_STRICT", "1")
    with pytest.raises(plm.FormatError, match="another build"):
        plm.Program.from_bytes(stored)
