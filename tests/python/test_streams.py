"""Outputs that are far larger than the caches bypass them."""

import numpy as np
import pytest

import polyloom as plm


def differences(dtype):
    kernel = plm.make_kernel(
        "{ [i, j] : 0 <= i < m and 0 <= j < n }", "out[i, j] = a[i + 1, j + 1] - a[i, j]"
    )
    return plm.tag_inames(plm.add_dtypes(kernel, {"a": dtype}), "i:g.0, j:vec")


@pytest.mark.parametrize(
    ("dtype", "width", "compiler"),
    [(np.float64, 64, "gcc"), (np.float32, 32, "gcc"), (np.float32, 64, "clang")],
)
def test_every_row_is_right_at_any_alignment(dtype, width, compiler, monkeypatch):
    monkeypatch.setenv("POLYLOOM_VECTOR_BYTES", str(width))
    monkeypatch.setenv("POLYLOOM_CC", compiler)
    kernel = differences(dtype)
    assert "plm_stream_" in plm.generate_code(kernel).source
    run = plm.compile(kernel)
    elements = (64 << 20) // np.dtype(dtype).itemsize
    values = np.random.default_rng(0).random(2 * elements, dtype)
    for columns in (1001, 101):
        rows = elements // columns + 1
        a = values[: (rows + 1) * (columns + 1)].reshape(rows + 1, columns + 1)
        assert np.array_equal(run(a=a)["out"], a[1:, 1:] - a[:-1, :-1])


def test_an_output_that_is_read_stays_in_the_caches():
    kernel = plm.make_kernel("{ [i, j] : 0 <= i, j < n }", "x[i, j] = 2*x[i, j]")
    kernel = plm.tag_inames(plm.add_dtypes(kernel, {"x": np.float64}), "i:g.0, j:vec")
    assert "plm_stream_" not in plm.generate_code(kernel).source
