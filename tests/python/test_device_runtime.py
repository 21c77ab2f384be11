"""Calls, arrays, queues and the cache on a device."""

import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from devices import TARGET, VALUES, Packed, guarded_scaling, scaled, spread

import polyloom as plm


@pytest.fixture(scope="module")
def scale():
    return plm.compile(guarded_scaling(), TARGET)


@pytest.fixture
def cl():
    if TARGET != "opencl":
        pytest.skip("PyOpenCL needs OpenCL")
    pytest.importorskip("pyopencl.array")
    return sys.modules["pyopencl"]


def new_queue(cl, **options):
    return cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]), **options)


@pytest.mark.parametrize("view", [np.s_[:], np.s_[::3], np.s_[::-2], np.s_[5:6], np.s_[:0]])
def test_host_views_are_copied_and_the_rest_is_left(scale, view):
    out, expected = np.full(100, -1.0), np.full(100, -1.0)
    scale(a=VALUES[view], out=out[view], c=2)
    expected[view] = scaled(VALUES[view], start=-1)
    np.testing.assert_array_equal(out, expected)


def test_interleaved_outputs_do_not_undo_each_other():
    data = [plm.GlobalArg("x,y", np.int16, shape="n,3", strides="auto"), ...]
    domain = "{ [i, j] : 0 <= i < n and 0 <= j < 3 }"
    kernel = plm.make_kernel(domain, "x[i, j] = i + j\ny[i, j] = -i", data)
    both = np.zeros((20, 2, 3), np.int16)
    plm.compile(spread(kernel), TARGET)(x=both[:, 0], y=both[:, 1, ::-1])
    i, j = np.indices((20, 3))
    np.testing.assert_array_equal(both, np.stack([i + j, -i], 1))


def test_calls_are_checked(scale):
    a = scale.device.array(VALUES)
    for arguments, message in [
        ({"a": VALUES, "out": np.zeros(5)}, "must have shape"),
        ({"a": a, "out": scale.device.zeros(5)}, "must have shape"),
        ({"a": scale.device.zeros(5, np.float32)}, "'a' must have dtype float64"),
        ({"a": a, "out": a}, "must not overlap"),
        ({"a": VALUES, "out": VALUES}, "must not overlap"),
        ({"a": a, "n": a}, "'n' must be a scalar"),
        ({"a": a, "b": a}, "there is no argument 'b'"),
    ]:
        with pytest.raises(plm.ArgumentError, match=message):
            scale(c=1, **arguments)
    with pytest.raises(plm.ArgumentError, match="'a' needs an array"):
        plm.compile(guarded_scaling())(a=a, c=1)
    with pytest.raises(plm.UsageError, match="has no address"):
        scale.address  # noqa: B018


def test_device_arrays_are_used_in_place(scale):
    a, out = scale.device.array(VALUES), scale.device.zeros(100)
    assert scale(a=a, out=out, c=2)["out"] is out
    again = scale(a=out, c=3)["out"]
    assert isinstance(again, plm.DeviceArray)
    np.testing.assert_array_equal(again, scaled(VALUES, 6))
    np.testing.assert_array_equal(scale(a=a, out=np.zeros(100), c=2)["out"], scaled(VALUES))
    assert scale(a=scale.device.zeros(0), c=2)["out"].get().shape == (0,)


def test_device_arrays_hold_what_they_are_given(scale):
    device = scale.device.with_new_stream()
    for host in [VALUES.reshape(4, 25).T, VALUES[::-3].astype(np.complex64), np.True_, VALUES[:0]]:
        array = device.array(host)
        twin = array.copy()
        array.set(False)
        np.testing.assert_array_equal(twin.get(), host, strict=True)
        assert not array.get().any()
    with pytest.raises(plm.ShapeError):
        device.zeros(3).set(VALUES)
    with pytest.raises(plm.DtypeError):
        device.zeros(3, object)
    with pytest.raises(plm.OutOfMemoryError):
        device.zeros(1 << 55)


def test_dlpack_is_read_and_written(scale):
    out = scale.device.zeros(100)
    for a in (scale.device.array(VALUES), VALUES):
        out.set(0)
        scale(a=Packed(a), out=Packed(out), c=2)
        np.testing.assert_array_equal(out, scaled(VALUES))


@pytest.mark.parametrize("properties", [0, 1], ids=["in order", "out of order"])
def test_pyopencl_arrays_bring_their_context(scale, cl, properties):
    queue = new_queue(cl, properties=properties)
    a = cl.array.to_device(queue, VALUES) + 1
    out = scale(a=a[7:90:2], c=2)["out"]
    assert isinstance(out, cl.array.Array) and out.context == queue.context and out.events
    np.testing.assert_array_equal((out + 1).get(), scaled(VALUES[7:90:2] + 1) + 1)
    scale(a=a[99:49:-1], out=a[:50], c=2)
    np.testing.assert_array_equal(a.get()[:50], scaled(VALUES[:49:-1] + 1, start=4))
    with pytest.raises(plm.ArgumentError, match="must not overlap"):
        scale(a=a[49:99], out=a[:50], c=2)
    with pytest.raises(plm.ArgumentError, match="'out' belongs to another OpenCL context"):
        scale(a=a, out=scale.device.zeros(100), c=2)
    with pytest.raises(plm.ArgumentError, match="'a' spans the bytes from 0 to 808 of a buffer"):
        scale(a=cl.array.Array(queue, 101, np.float64, data=a.data), c=2)


def test_memory_ends_with_a_whole_word_for_atomics_on_small_types(scale, cl):
    array = scale.device.zeros(3, np.int16)
    assert cl.Buffer.from_int_ptr(array.memory).size == 8


def test_a_queue_chooses_the_device(scale, cl):
    queue = new_queue(cl)
    program = plm.compile(guarded_scaling(), "opencl", device=queue)
    assert program.device.stream == queue.int_ptr
    np.testing.assert_array_equal(program(a=VALUES, c=2)["out"], scaled(VALUES))
    np.testing.assert_array_equal(scale.run_on(queue, a=VALUES, c=2)["out"], scaled(VALUES))


def test_binaries_are_cached_and_serialised(scale, tmp_path, monkeypatch):
    monkeypatch.setenv("POLYLOOM_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("POLYLOOM_STRICT", "1")
    before = plm.cache_stats()
    programs = [plm.compile(guarded_scaling(), TARGET) for _ in range(2)]
    monkeypatch.setenv("POLYLOOM_CACHE_DIR", f"{tmp_path}/.")
    programs += [plm.compile(guarded_scaling(), TARGET), pickle.loads(pickle.dumps(scale))]
    after = plm.cache_stats()
    for figure in ("builds", "memory_hits", "disk_hits"):
        assert getattr(after, figure) == getattr(before, figure) + 1
    for program in programs:
        np.testing.assert_array_equal(program(a=VALUES, c=2)["out"], scaled(VALUES))


def test_threads_share_a_program(scale):
    def work(c):
        return all((scale(a=VALUES, c=c)["out"] == scaled(VALUES, c)).all() for _ in range(50))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(8)))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_is_refused_and_can_let_go(scale):
    arrays = [scale.device.zeros(5)]
    if (child := os.fork()) == 0:
        try:
            arrays.clear()
            scale(a=VALUES, c=2)
        except plm.DeviceError as error:
            os._exit(0 if "after a fork" in str(error) else 1)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0


def test_limits_are_named():
    kernel = plm.make_kernel("{ [i] : 0 <= i < n }", "f(x) := 2.0 * x\nout[i] = f(i) + f(i + 1)")
    with pytest.raises(plm.LimitError, match="65536 work items along l.0"):
        plm.compile(spread(kernel, size=1 << 16), TARGET)
    kernel = plm.split_iname(kernel, "i", 1 << 24, outer_tag="g.0")
    kernel = plm.split_iname(kernel, "i_inner", 16, inner_tag="l.0")
    kernel = plm.precompute(
        kernel,
        "f",
        "i_inner_outer,i_inner_inner",
        temporary_name="tile",
        temporary_address_space="local",
    )
    with pytest.raises(plm.LimitError, match="bytes of local memory for tile"):
        plm.compile(kernel, TARGET)


def test_devices_are_chosen_by_index_name_or_setting(monkeypatch):
    name = plm.device_names(TARGET)[0]
    assert plm.open_device(TARGET, 0).name == plm.open_device(TARGET, name.upper()).name == name
    monkeypatch.setenv(f"POLYLOOM_{TARGET.upper()}_DEVICE", "no such thing")
    with pytest.raises(plm.DeviceError, match=r"no \w+ device 'no such thing'; the devices are"):
        plm.compile(guarded_scaling(), TARGET)
    with pytest.raises(plm.UsageError, match="no target 'metal'"):
        plm.compile(guarded_scaling(), "metal")


def test_a_missing_driver_is_named(tmp_path):
    script = "import polyloom; polyloom.open_device('opencl')"
    environment = os.environ | {"OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": ""}
    ended = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert b"DeviceError: OpenCL has no device; install a driver" in ended.stderr
