"""The sizes that a call deduces, and the arguments that it refuses."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided

import polyloom as plm

LINE = "{ [i] : 0 <= i < n }"
PLANE = "{ [i, j] : 0 <= i < m and 0 <= j < n }"


def compiled(domain, instructions, *data, **options):
    return plm.compile(plm.make_kernel(domain, instructions, [*data, ...], name="k", **options))


def size_finder(*shapes, dtype=np.int64):
    """A function from the arrays' lengths to the `n` that the kernel gets."""
    arrays = [plm.GlobalArg(f"a{index}", float, shape=(s,)) for index, s in enumerate(shapes)]
    program = compiled([], "out = n", *arrays, plm.ValueArg("n", dtype))
    return lambda *lengths, **given: program(*map(np.empty, lengths), **given)["out"].item()


@pytest.fixture(scope="module")
def copy():
    data = plm.GlobalArg("a,out", np.int16, shape="m, n", strides=plm.auto)
    return compiled(PLANE, "out[i, j] = a[i, j]", data)


@pytest.mark.parametrize(
    ("shapes", "lengths", "n"),
    [
        (["2*n + 3"], [11], 4),
        (["10 - n"], [3], 7),
        (["n + 2"], [1], -1),
        (["n - 2", "n"], [0, 1], 1),
        (["n - 2", "n"], [0, 0], 0),
        (["2*n - 1"], [0], 0),
        (["n*n"], [49], 7),
        (["(n + 1) // 2", "n // 2"], [4, 3], 7),
        (["(n + 1) // 2", "n"], [4, 8], 8),
        (["n*(n + 1) // 2"], [5050], 100),
        (["min(n, 16)"], [9], 9),
        (["max(n, 5)"], [6], 6),
    ],
)
def test_sizes_are_deduced(shapes, lengths, n):
    assert size_finder(*shapes)(*lengths) == n


@pytest.mark.parametrize(
    ("shape", "length", "n"), [("(n + 1) // 2", 4, 8), ("min(n, 16)", 16, 99), ("n % 4", 3, 7)]
)
def test_an_open_size_must_be_passed(shape, length, n):
    find = size_finder(shape)
    with pytest.raises(plm.ArgumentError, match="kernel 'k': argument 'n' .* pass it by name"):
        find(length)
    assert find(length, n=n) == n
    with pytest.raises(plm.ArgumentError, match="'a0' must have shape"):
        find(length, n=2)


@pytest.mark.parametrize(
    ("shapes", "lengths", "message"),
    [
        (["n", "n + 1"], [3, 3], r"'a1' must have shape \(4,\), but .* \(3,\).*n = 3 from 'a0'"),
        (["2*n"], [7], r"'a0' must have shape \(6,\), but has shape \(7,\)"),
        (["n*n"], [8], "'a0'.*no value of 'n'"),
    ],
)
def test_shapes_that_do_not_agree(shapes, lengths, message):
    with pytest.raises(plm.ArgumentError, match=message):
        size_finder(*shapes)(*lengths)


def test_sizes_must_fit_their_type():
    find = size_finder("n", dtype=np.int8)
    assert find(127) == 127
    with pytest.raises(plm.ArgumentError, match="'n' must fit int8.*128"):
        find(128)
    with pytest.raises(plm.ArgumentError, match="'n' must fit int64, as a size"):
        size_finder("n", dtype=np.uint64)(0, n=2**63)
    with pytest.raises(plm.ArgumentError, match="overflows"):
        size_finder("4*n")(0, n=2**62)


def test_one_size_leads_to_the_next():
    data = plm.GlobalArg("a", float, shape="m*n + 1"), plm.GlobalArg("b", float, shape="m")
    assert compiled([], "out = n", *data)(np.empty(13), np.empty(3))["out"] == 4


def test_a_negative_extent_is_empty():
    program = compiled("{ [i] : 0 <= i < n - 2 }", "out[i] = i")
    assert [program(n=n)["out"].tolist() for n in (-5, 1, 4)] == [[], [], [0, 1]]


def test_extents_that_only_data_index():
    data = plm.GlobalArg("table", float), plm.GlobalArg("rows", np.int32)
    program = compiled(LINE, "out[i] = table[rows[i], 1]", *data)
    table = np.arange(10.0).reshape(5, 2)
    assert program(table=table, rows=np.array([4, 0], np.int32))["out"].tolist() == [9, 1]
    scatter = compiled(LINE, "table[rows[i]] = 1", *data)
    with pytest.raises(plm.ArgumentError, match="'table' is missing.*pass the array"):
        scatter(rows=np.zeros(1, np.int32))


def test_every_change_is_checked_again():
    data = plm.GlobalArg("a", float, shape="n"), plm.ValueArg("k", np.int64)
    program = compiled([], "out = a[k]", *data, assumptions="n mod 2 = 0")
    a = np.arange(8.0)
    changes = [
        ({"k": 4}, "k = 4"),
        ({"k": -1}, "k = -1"),
        ({"k": None}, "'k'"),
        ({"a": a[:3]}, "n = 3"),
        ({"a": a[::2]}, r"strides \(8,\), but has \(16,\)"),
        ({"n": 6}, "shape"),
    ]
    for change, message in changes:
        assert program(a=a[:4], k=3)["out"] == 3
        for _ in range(2):
            with pytest.raises(plm.ArgumentError, match=message):
                program(**{"a": a[:4], "k": 3, **change})


def test_strides_matter_only_where_they_are_taken():
    program = compiled(PLANE, "out[i, j] = a[i, j]", plm.GlobalArg("a", float))
    a = np.arange(12.0).reshape(3, 4)
    for view in a[::3], a[:1, ::4], a[:0, ::2], a.T[:, :1]:
        np.testing.assert_array_equal(program(a=view)["out"], view)
    with pytest.raises(plm.ArgumentError, match="'a' must have byte strides.*C order"):
        program(a=a.T)


def test_a_leading_dimension_is_deduced():
    data = plm.GlobalArg("a,out", float, shape="m, n", strides="lda, 1")
    program = compiled(PLANE, "out[i, j] = a[i, j]", data)
    a = np.arange(12.0).reshape(3, 4)[:, :2]
    out = program(a=a)["out"]
    np.testing.assert_array_equal(out, a)
    assert out.strides == (32, 8)


def test_strides_must_be_whole_elements(copy):
    with pytest.raises(plm.ArgumentError, match="'a'.*multiples"):
        copy(a=as_strided(np.zeros(9, np.int16), (2, 2), (5, 2)))


@pytest.mark.parametrize(
    ("offset", "given"), [(3, {}), (plm.auto, {}), (plm.auto, {"a_offset": 5})]
)
def test_a_call_takes_the_array_itself_whatever_the_offset(offset, given):
    program = compiled(LINE, "out[i] = a[i]", plm.GlobalArg("a", float, shape="n", offset=offset))
    assert program(a=np.arange(20.0)[8:11], **given)["out"].tolist() == [8, 9, 10]


def test_disjoint_views_of_one_buffer_are_accepted(copy):
    whole = np.arange(2000 * 2000).astype(np.int16).reshape(2000, 2000)
    flat = whole.reshape(1, -1)
    pairs = [
        (flat[:, ::2], flat[:, 1::2]),
        (flat[:, ::4][:, :600000], flat[:, 1::6][:, :600000]),
        (whole[:, :1000], whole[:, 1000:]),
        (whole[::2, ::2], whole[1::2, 1::2].T[::-1]),
    ]
    for a, out in pairs:
        copy(a=a, out=out)
        np.testing.assert_array_equal(out, a)


def test_overlap_is_judged_exactly(copy):
    chance = np.random.default_rng(0)
    memory = np.zeros(400, np.int16)
    refusals = 0
    for _ in range(3000):
        shape = chance.integers(0, 5, 2)
        views, cells = [], []
        for _ in range(2):
            start, strides = chance.integers(190, 210), chance.integers(-9, 10, 2)
            views.append(as_strided(memory[start:], shape, 2 * strides))
            cells.append([start + strides @ index for index in np.ndindex(*shape)])
        if len(set(cells[1])) < len(cells[1]) or set(cells[0]) & set(cells[1]):
            refusals += 1
            with pytest.raises(plm.ArgumentError, match="'out' is written.*overlap"):
                copy(*views)
        else:
            copy(*views)
    assert 500 < refusals < 2500


def test_overlap_of_different_types_and_of_inputs():
    data = plm.GlobalArg("a,b", np.int8, strides=plm.auto), plm.GlobalArg("out", np.int64)
    program = compiled(LINE, "out[i] = a[i] + b[i]", *data)
    memory = np.ones(4, np.int64)
    small = memory.view(np.int8)
    assert program(a=small[16:18], b=small[16:18], out=memory[:2])["out"].tolist() == [2, 0]
    with pytest.raises(plm.ArgumentError, match="'out'.*overlap 'b'"):
        program(a=small[16:18], b=small[15:17], out=memory[:2])


def test_a_size_from_a_refused_call_does_not_replace_a_deduced_one():
    scale = plm.ValueArg("s", float)
    program = compiled(LINE, "out[i] = s * a[i]", plm.GlobalArg("a", float, shape="n"), scale)
    program(a=np.ones(3), n=3, s=1.0)
    program(a=np.ones(7), s=1.0)
    with pytest.raises(plm.ArgumentError, match="'s'"):
        program(a=np.ones(7), n=3, s=1j)
    assert program(a=np.ones(7), s=2.0)["out"].tolist() == [2] * 7
