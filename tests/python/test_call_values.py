"""How Python values become a compiled kernel's arguments, and its outputs Python values."""

import array
import ctypes
import sys

import numpy as np
import pytest

import polyloom as plm

LINE = "{ [i] : 0 <= i < n }"
PLANE = "{ [i, j] : 0 <= i < m and 0 <= j < n }"


def compiled(domain, instructions, *data):
    return plm.compile(plm.make_kernel(domain, instructions, [*data, ...], name="example"))


@pytest.fixture(scope="module")
def scale():
    data = [plm.ValueArg("alpha", np.float64), plm.GlobalArg("x,out", np.float64)]
    return compiled(LINE, "out[i] = alpha * x[i]", *data)


@pytest.fixture(scope="module")
def total():
    return compiled(LINE, "s = s + sum(i, x[i])", plm.GlobalArg("s,x", np.int32))


@pytest.fixture(scope="module")
def echo():
    names = {"b": bool, "k": np.int8, "u": np.uint64, "r": np.float32, "z": np.complex128}
    text = [f"{name}_out = {name}" for name in names]
    program = compiled([], text, *(plm.ValueArg(*item) for item in names.items()))
    return lambda name, value: program(**{**dict.fromkeys(names, False), name: value})[
        name + "_out"
    ]


def test_missing_outputs_are_allocated(scale):
    outputs = scale(alpha=2, x=np.arange(3.0))
    assert list(outputs) == ["out"]
    assert outputs["out"].tolist() == [0, 2, 4]
    assert scale(alpha=2, x=np.empty(0), out=None)["out"].shape == (0,)


def test_a_passed_output_is_returned_itself(scale):
    out = np.empty(3)
    assert scale(alpha=3, x=np.ones(3), out=out)["out"] is out
    assert out.tolist() == [3, 3, 3]


def test_arguments_by_position(scale):
    assert [argument.name for argument in scale.args] == ["alpha", "x", "out", "n"]
    assert scale(2.0, np.ones(2))["out"].tolist() == [2, 2]
    assert scale(2.0, np.ones(2), None, n=2)["out"].tolist() == [2, 2]


def test_a_call_forgets_the_one_before(scale):
    scale(alpha=1, x=np.ones(3))
    with pytest.raises(plm.ArgumentError, match="alpha"):
        scale(x=np.ones(3))
    assert scale(alpha=1, x=np.ones(5))["out"].shape == (5,)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda values: array.array("d", values),
        lambda values: (ctypes.c_double * len(values))(*values),
        lambda values: memoryview(bytearray(np.array(values).tobytes())).cast("d"),
    ],
)
def test_any_buffer_is_an_array(scale, wrap):
    out = wrap([0.0, 0.0])
    assert scale(alpha=2, x=wrap([1.0, 2.0]), out=out)["out"] is out
    assert list(out) == [2, 4]


def test_a_buffer_is_released_after_the_call(scale):
    x = array.array("d", [1.0])
    scale(alpha=1, x=x)
    x.append(2.0)
    assert scale(alpha=1, x=x)["out"].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"x": [1.0, 2.0]}, "'x'.*list"),
        ({"x": 1.0}, "'x'.*float"),
        ({"x": None}, "'x'"),
        ({"x": np.ones(2, np.float32)}, "'x'.*float32"),
        ({"x": np.ones(2, np.float16)}, "'x'.*float16"),
        ({"x": np.ones(2, np.dtype(float).newbyteorder())}, "'x'.*f8"),
        ({"x": np.ones(2, object)}, "'x'.*object"),
        ({"x": np.ones((2, 1))}, "'x'"),
        ({"x": np.ones((1,) * 32)}, "'x'"),
        ({"x": np.ones(4)[::2]}, "'x'"),
        ({"x": np.frombuffer(bytearray(17), float, 2, 1)}, "'x'"),
        ({"out": np.ones(3)}, "'out'|'x'"),
        ({"out": np.frombuffer(bytes(16))}, "'out'"),
        ({"out": memoryview(bytes(16)).cast("d")}, "'out'"),
        ({"alpha": "2"}, "'alpha'.*str"),
        ({"alpha": np.ones(1)}, "'alpha'.*ndarray"),
        ({"alpha": np.timedelta64(1)}, "'alpha'.*timedelta"),
        ({"alpha": 1j}, "'alpha'"),
        ({"alpha": 10**400}, "'alpha'.*range"),
        ({"n": 2.0}, "'n'"),
        ({"beta": 1}, "'beta'"),
    ],
)
def test_arguments_that_do_not_fit_are_refused(scale, change, named):
    with pytest.raises(plm.ArgumentError, match=named):
        scale(**{"alpha": 2.0, "x": np.ones(2), **change})


def test_surplus_arguments_are_refused(scale):
    with pytest.raises(plm.ArgumentError, match="'alpha' is passed twice"):
        scale(1.0, alpha=2.0, x=np.ones(2))
    with pytest.raises(plm.ArgumentError, match="4 arguments, but 5"):
        scale(1.0, np.ones(2), None, 2, 0)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("b", True),
        ("b", np.True_),
        ("k", -128),
        ("k", np.int64(7)),
        ("k", np.array(7)),
        ("u", 2**64 - 1),
        ("u", np.uint64(2**63)),
        ("r", np.float32(0.1)),
        ("r", np.float16(0.5)),
        ("r", 2.0**70),
        ("z", 2**70),
        ("z", 1 - 2j),
        ("z", np.complex64(3j)),
    ],
)
def test_scalars_keep_their_value(echo, name, value):
    assert echo(name, value).item() == value


@pytest.mark.parametrize(
    ("name", "value"), [("k", 128), ("k", 1.5), ("u", -1), ("u", 2**64), ("u", -(2**64)), ("r", 1j)]
)
def test_scalars_that_would_change_are_refused(echo, name, value):
    with pytest.raises(plm.ArgumentError, match=f"'{name}'"):
        echo(name, value)


def test_an_array_without_axes_may_be_a_number(total):
    x = np.array([1, 2], np.int32)
    held = np.array(10, np.int32)
    assert total(x=x)["s"].shape == ()
    assert total(x=x, s=held)["s"] is held
    assert held == 13
    assert total(x=x, s=20)["s"] == 23
    assert total(x=x, s=np.int64(30))["s"] == 33
    for value in (0.5, 2**40):
        with pytest.raises(plm.ArgumentError, match="'s'.*int32"):
            total(x=x, s=value)


@pytest.mark.parametrize(
    ("layout", "byte_strides"),
    [({}, (24, 8)), ({"order": "F"}, (8, 16)), ({"strides": "2 * n + 1, 2"}, (56, 16))],
)
def test_new_outputs_have_the_declared_layout(layout, byte_strides):
    program = compiled(PLANE, "out[i, j] += 10 * i + j", plm.GlobalArg("out", float, **layout))
    out = program(m=2, n=3)["out"]
    assert out.strides == byte_strides
    assert out.tolist() == [[0, 1, 2], [10, 11, 12]]


def test_any_strides_take_views():
    x = np.arange(24.0).reshape(4, 6)[::-2, 1::2]
    program = compiled(PLANE, "out[i, j] = x[i, j]", plm.GlobalArg("x", float, strides=plm.auto))
    np.testing.assert_array_equal(program(x=x)["out"], x)


def test_declared_inputs_and_outputs():
    data = plm.GlobalArg("a", float, is_input=True), plm.GlobalArg("b", float, is_output=True)
    program = compiled(LINE, "a[i] += b[i]", *data)
    assert sorted(program(a=np.ones(2), b=np.ones(2))) == ["a", "b"]
    with pytest.raises(plm.ArgumentError, match="'a'"):
        program(b=np.ones(2))


def test_an_output_too_large_for_memory_is_refused():
    with pytest.raises(plm.Error, match="'out'"):
        compiled(LINE, "out[i] = i")(n=2**58)


def test_the_address_is_the_plain_function(scale):
    types = ctypes.c_double, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64
    x, out = np.arange(3.0), np.zeros(3)
    ctypes.CFUNCTYPE(None, *types)(scale.address)(4.0, x.ctypes.data, out.ctypes.data, 3)
    assert out.tolist() == [0, 4, 8]


def test_calls_keep_no_references(scale):
    alpha, x, out = np.float32(2), array.array("d", [1.0]), np.ones(1)
    watched = alpha, x, out, out.dtype, scale

    def exercise():
        scale(alpha=alpha, x=x, out=out)
        scale(alpha, x)
        with pytest.raises(plm.ArgumentError):
            scale(alpha=alpha, x=x, out=out, n=5)

    exercise()
    before = [sys.getrefcount(value) for value in watched]
    for _ in range(50):
        exercise()
    assert [sys.getrefcount(value) for value in watched] == before
