"""What only a real GPU can show: other packages' arrays and streams, and huge launches."""

import numpy as np
import pytest
from devices import TARGET, VALUES, guarded_scaling, scaled, spread

import polyloom as plm

pytestmark = pytest.mark.skipif(TARGET != "cuda", reason="POLYLOOM_TEST_DEVICE is not cuda")
LONG = 1 << 26


@pytest.fixture(scope="module")
def scale():
    return plm.compile(guarded_scaling(), "cuda")


def test_cupy_views_are_used_in_place(scale):
    cupy = pytest.importorskip("cupy")
    a = cupy.asarray(VALUES)
    out = scale(a=a[7:90:2], c=2)["out"]
    np.testing.assert_array_equal(cupy.asarray(out).get(), scaled(VALUES[7:90:2]))
    np.testing.assert_array_equal(cupy.from_dlpack(out).get(), scaled(VALUES[7:90:2]))
    scale(a=a[99:49:-1], out=a[:50], c=2)
    np.testing.assert_array_equal(a.get()[:50], scaled(VALUES[:49:-1], start=3))
    with pytest.raises(plm.ArgumentError, match="must not overlap"):
        scale(a=a[49:99], out=a[:50], c=2)


def test_a_call_keeps_its_place_on_a_cupy_stream(scale):
    cupy = pytest.importorskip("cupy")
    with cupy.cuda.Stream(non_blocking=True):
        a, out = cupy.zeros(LONG), cupy.zeros(LONG)
        for _ in range(20):
            a += 1
            scale(a=a, out=out, c=1)
            a += out
        assert float(a[4:].min()) == float(a[4:].max()) == 2**21 - 2


@pytest.mark.parametrize("has_own_stream", [False, True])
def test_a_call_keeps_its_place_among_torchs(scale, has_own_stream):
    torch = pytest.importorskip("torch")
    with torch.cuda.stream(torch.cuda.Stream() if has_own_stream else None):
        a, out = torch.zeros((2, LONG), dtype=torch.float64, device="cuda")
        for _ in range(20):
            a += 1
            scale(a=a, out=out, c=1)
            a += out
        assert a[4:].min() == a[4:].max() == 2**21 - 2
        assert torch.from_dlpack(scale(a=a, c=0.5)["out"])[-1] == 2**20 - 1


def test_jax_arrays_are_read(scale, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax = pytest.importorskip("jax")
    jax.config.update("jax_enable_x64", True)
    out = scale(a=jax.numpy.asarray(VALUES) + 1, c=2)["out"]
    np.testing.assert_array_equal(jax.numpy.from_dlpack(out), scaled(VALUES + 1))


@pytest.mark.parametrize("axis", ["g.1", "g.2"])
def test_a_long_grid_runs_in_slices(axis):
    kernel = plm.tag_inames(plm.make_kernel("{ [i] : 0 <= i < n }", "out[i] = i"), f"i:{axis}")
    np.testing.assert_array_equal(plm.compile(kernel, "cuda")(n=200_000)["out"], range(200_000))


def test_an_array_of_more_than_2_to_the_31_elements():
    kernel = plm.make_kernel("{ [i] : 0 <= i < n }", "out[i] = uint8(i // 2**24)")
    out = plm.compile(spread(kernel, size=256), "cuda")(n=2**31 + 2**24)["out"].reshape(129, -1)
    np.testing.assert_array_equal(out.min(1), range(129))
    np.testing.assert_array_equal(out.max(1), range(129))


def test_code_from_an_architecture_runs():
    older = plm.compile(guarded_scaling(), "cuda", device="sm_75")
    program = plm.Program.from_bytes(older.to_bytes())
    np.testing.assert_array_equal(program(a=VALUES, c=2)["out"], scaled(VALUES))
