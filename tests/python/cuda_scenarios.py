"""Uses of the CUDA driver, which test_cuda_driver.py runs in a process that finds a mock of it."""

import ctypes
import gc
import pickle

import numpy as np
import pytest
from devices import VALUES, Packed

import polyloom as plm

mock = ctypes.CDLL("libcuda.so.1")
mock.mock_log.restype = ctypes.c_char_p


def events():
    return mock.mock_log().decode().splitlines()


@pytest.fixture(autouse=True)
def nothing_is_left():
    events()
    yield
    gc.collect()
    assert (mock.mock_allocations(), mock.mock_depth()) == (0, 0)


def increment(group=32, tags=("g.0", "l.0")):
    data = [plm.GlobalArg("a,out", np.float64, shape="n"), plm.ValueArg("n", np.int32)]
    kernel = plm.make_kernel("{ [i] : 0 <= i < n }", "out[i] = a[i] + 1", data)
    return plm.split_iname(kernel, "i", group, outer_tag=tags[0], inner_tag=tags[1])


class Foreign:
    """An array of another package, which has only __cuda_array_interface__."""

    def __init__(self, array, **changes):
        self.array = array
        self.__cuda_array_interface__ = array.__cuda_array_interface__ | changes


def test_host_arrays_are_copied():
    program = plm.compile(increment(), "cuda")
    np.testing.assert_array_equal(program(a=VALUES)["out"], VALUES + 1)
    assert "launch 0 on 0: 4 1 1 of 32 1 1" in events()
    assert program(a=VALUES[:0])["out"].shape == (0,)
    assert not events()
    copy = pickle.loads(pickle.dumps(program))
    np.testing.assert_array_equal(copy(a=VALUES)["out"], VALUES + 1)


def test_the_setting_chooses_a_device(monkeypatch):
    assert plm.device_names("cuda") == ["Mock First", "Mock Second"]
    monkeypatch.setenv("POLYLOOM_CUDA_DEVICE", "second")
    plm.compile(increment(), "cuda")(a=VALUES)
    assert "launch 0 on 1: 4 1 1 of 32 1 1" in events()
    with pytest.raises(plm.DeviceError, match="no CUDA device '2'.*1: 'Mock Second'"):
        plm.open_device("cuda", 2)


def test_device_arrays_stay_on_their_device_and_stream():
    program = plm.compile(increment(), "cuda")
    device = plm.open_device("cuda", 1).with_new_stream()
    a = device.array(VALUES)
    events()
    out = program(a=a)["out"]
    stream = device.stream
    assert events() == [f"clear {stream}", f"launch {stream} on 1: 4 1 1 of 32 1 1"]
    np.testing.assert_array_equal(out.copy().get(), VALUES + 1)
    with pytest.raises(plm.ArgumentError, match="'a' is not in memory that this CUDA device"):
        program.run_on(0, a=a)


def test_the_streams_of_the_array_interface_are_heeded():
    program = plm.compile(increment(), "cuda")
    a, out = program.device.array(VALUES), program.device.zeros(100)
    assert a.__cuda_array_interface__["stream"] == 1
    launch = "launch {} on 0: 4 1 1 of 32 1 1".format
    for streams, expected in [
        ((1, 1), [launch(0)]),
        ((2, 2), [launch(2)]),
        ((70, 80), ["wait 80", launch(70), "wait 70"]),
        ((None, None), [launch(0), "wait 0"]),
    ]:
        events()
        target = Foreign(out, stream=streams[1], strides=None)
        assert program(a=Foreign(a, stream=streams[0]), out=target)["out"] is target
        assert events() == expected
    np.testing.assert_array_equal(out.get(), VALUES + 1)


def test_faulty_interfaces_are_refused():
    program = plm.compile(increment(), "cuda")
    a = program.device.array(VALUES)
    for changes, message in [
        ({"stream": 0}, "'out' names the stream 0"),
        ({"mask": a}, "'out' has a mask"),
        ({"data": (a.memory, True)}, "'out' must be writable"),
        ({"data": (VALUES.ctypes.data, False)}, "'out' is not in memory"),
        ({"data": (a.memory + 4, False)}, "'out' must be aligned"),
        ({"typestr": "<f2"}, "'out' must have dtype float64"),
        ({}, "'out' is written, so it must not overlap 'a'"),
    ]:
        with pytest.raises(plm.ArgumentError, match=message):
            program(a=a, out=Foreign(a, **changes))


def test_dlpack_arrays_are_used_in_place():
    program = plm.compile(increment(), "cuda")
    device = plm.open_device("cuda", 1)
    a, out = device.array(VALUES), device.zeros(100)
    events()
    program(a=Packed(a), out=Packed(out))
    assert events() == ["launch 0 on 1: 4 1 1 of 32 1 1", "wait 0"]
    np.testing.assert_array_equal(out.get(), VALUES + 1)


@pytest.mark.parametrize("axis, grid", [("g.1", "1 {} 1"), ("g.2", "1 1 {}")])
def test_a_long_grid_runs_in_slices(axis, grid):
    a = np.arange(70000.0)
    np.testing.assert_array_equal(
        plm.compile(increment(1, (axis, None)), "cuda")(a=a)["out"], a + 1
    )
    launches = [event for event in events() if event.startswith("launch")]
    assert launches == [f"launch 0 on 0: {grid.format(n)} of 1 1 1" for n in (65535, 4465)]


def test_limits_are_named():
    with pytest.raises(plm.LimitError, match="1024 x 1 x 1 work items.*512.*registers"):
        plm.compile(increment(1024), "cuda")
    with pytest.raises(plm.OutOfMemoryError, match="CUDA_ERROR_OUT_OF_MEMORY"):
        plm.open_device("cuda").zeros(1 << 30)
