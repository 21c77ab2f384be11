"""Early loads, versions for whole tiles and padded rows change the code, and not the answer."""

import functools
import re

import numpy as np
import pytest
from answers import kernel
from devices import check_everywhere, compile_for_devices, source_of

import polyloom as plm


def blocked_product(text="y[i] = sum(k, a[i, k] * x[k])", domain="0 <= k < n", slabs=(0, 0)):
    knl = kernel(f"{{ [i, k] : 0 <= i < m and {domain} }}", text, floats="a,x")
    knl = plm.split_iname(knl, "i", 4, outer_tag="g.0", inner_tag="l.0")
    knl = plm.split_iname(knl, "k", 8, slabs=slabs)
    knl = plm.add_prefetch(knl, "x", "k_inner", dim_arg_names="s", default_tag=None)
    return plm.split_iname(knl, "s", 4, outer_tag="unr", inner_tag="l.0")


@pytest.mark.parametrize(("first", "slabs"), [(0, (0, 0)), (11, (0, 0)), (0, (1, 1))])
def test_the_next_block_is_loaded_early(first, slabs):
    knl = blocked_product(domain=f"{first} <= k < n", slabs=slabs)
    assert "_ahead[1] = x[" in source_of(knl)
    program = compile_for_devices(knl)
    for n in (11, 12, 16, 17, 24, 45):
        a, x = np.arange(7.0 * n).reshape(7, n), np.arange(n) - 3.0
        np.testing.assert_array_equal(program(a=a, x=x)["y"], a[:, first:] @ x[first:])


def test_what_the_launch_writes_is_not_loaded_early():
    knl = kernel(
        "{ [t, i, j, r, s] : 0 <= t < 3 and 0 <= i, j, r, s < 8 }",
        "<> x[i] = u[i]\nfor t\n <> row[r] = x[r]\n x[s] = row[7 - s] + t\nend\nu[j] = x[j]",
        floats="u",
        seq_dependencies=True,
    )
    knl = plm.tag_inames(knl, "i:l.0, j:l.0, r:l.0, s:l.0")
    assert "_ahead" not in source_of(knl)
    check_everywhere(knl, {"u": np.arange(10, 2, -1)}, u=np.arange(8.0))


def test_whole_groups_skip_the_guards_of_unrolled_copies():
    knl = kernel("{ [i] : 3 <= i < n }", "b[i] = a[i - 3] if a[i] > 0 else 7", floats="a")
    knl = plm.split_iname(knl, "i", 4, inner_tag="l.0")
    knl = plm.split_iname(knl, "i_outer", 3, outer_tag="g.0", inner_tag="unr")
    source = source_of(knl)
    assert source.count("b[") == 6 and source.count("} else {") == 1
    program = compile_for_devices(knl)
    for n in (4, 12, 23, 24, 25, 40):
        a = np.arange(n) % 5 - 1.0
        expected = np.append([0] * 3, np.where(a[3:] > 0, a[:-3], 7))
        np.testing.assert_array_equal(program(a=a)["b"], expected)


@pytest.mark.parametrize(
    ("read", "elements"), [("tile[j, i]", 32 * 34), ("tile[i, 31 - j]", 32 * 32)]
)
def test_rows_are_padded_where_work_items_go_down_a_column(read, elements):
    knl = kernel(
        "{ [i, j, r, s] : 0 <= j, r, s < 32 and 0 <= i < 8 }",
        f"<> tile[r, s] = a[r, s]\nb[i, j] = {read}",
    )
    knl = plm.tag_inames(plm.add_dtypes(knl, {"a": np.float32}), "s:l.0, j:l.0")
    assert f"tile[{elements}]" in source_of(knl)
    a = np.arange(1024, dtype=np.float32).reshape(32, 32)
    check_everywhere(knl, {"b": a.T[:8] if read == "tile[j, i]" else a[:8, ::-1]}, a=a)


@pytest.mark.parametrize(("first", "dtype"), [("0", np.int8), ("m", np.int32), ("3", np.float32)])
def test_the_first_early_load_takes_the_iname_as_int64(first, dtype):
    knl = kernel(
        f"{{ [k, i, j, r, s] : {first} <= k < n and k >= 0 and 0 <= i, j, r, s < 8 }}",
        "<float64> total[i] = 0\nfor k\n <> t[r] = a[k, r] * (k + 1) * 99 + k*k*k*k*k*k*k\n"
        "total[s] = total[s] + t[7 - s]\nend\nb[j] = total[j]",
        seq_dependencies=True,
    )
    sizes = {"m": np.int32(50)} if first == "m" else {}
    knl = plm.add_dtypes(knl, {"a": dtype, **dict.fromkeys(sizes, np.int32)})
    knl = plm.tag_inames(knl, "i:l.0, j:l.0, r:l.0, s:l.0")
    assert "t_ahead" in source_of(knl)
    a, k = (np.arange(480).reshape(60, 8) % 97 + 0.1).astype(dtype), np.arange(60)[:, None]
    expected = np.where(k >= int(sizes.get(first, first)), a * (k + 1) * 99 + k**7, 0)
    check_everywhere(knl, {"b": functools.reduce(np.add, expected)[::-1]}, a=a, **sizes)


def test_a_loop_that_is_written_out_takes_the_iname_as_int64():
    knl = kernel("{ [i, k] : 0 <= i < 4 and k = 3 }", "b[i] = a[i] * k")
    knl = plm.tag_inames(plm.add_dtypes(knl, {"a": np.int8}), "i:l.0, k:unr")
    check_everywhere(knl, {"b": [300] * 4}, a=np.full(4, 100, np.int8))


@pytest.mark.parametrize("tag", ["l.0", "unr"])
def test_a_loop_that_starts_at_an_int32_size_counts_in_64_bits(tag):
    knl = kernel("{ [i] : 4*m <= i < 4*m + 4 }", "b[i - 4*m] = i")
    knl = plm.tag_inames(plm.add_dtypes(knl, {"m": np.int32}), {"i": tag})
    check_everywhere(knl, {"b": 2**32 + np.arange(4)}, m=np.int32(2**30))


@pytest.mark.parametrize("guard", ["i != m{0}", "(7*i + m0) % {1} > 2", "7*i % {1} > 2"])
def test_guards_that_are_no_edge_get_no_version(guard):
    guards = [guard.format(number, 1009 + 2 * number) for number in range(12)]
    text = "\n".join(f"b{number}[i] = a[i] {{if={own}}}" for number, own in enumerate(guards))
    knl = kernel("{ [i] : 0 <= i < n }", text, floats="a")
    knl = plm.add_dtypes(knl, dict.fromkeys(re.findall(r"m\d+", text), np.int64))
    knl = plm.split_iname(knl, "i", 32, inner_tag="l.0")
    knl = plm.split_iname(knl, "i_outer", 4, outer_tag="g.0", inner_tag="unr")
    whole, edge = source_of(knl).split("} else {")
    assert min(whole.count("if ("), edge.count("if (")) >= 4 * len(guards)


def test_each_nest_that_owns_a_temporary_pads_it_for_itself():
    knl = kernel(
        "{ [g, h, i, j, r, s, p, q, x, y] : 0 <= g, h < 2 and 0 <= i, j, r, s, p, q, x, y < 32 }",
        "for g\n <> t[r, s] = a[g, r, s]\n b[g, i, j] = t[j, i]\nend\n"
        "for h\n t[p, q] = a[h, p, q]\n c[h, x, y] = t[x, 31 - y]\nend",
        seq_dependencies=True,
    )
    knl = plm.add_dtypes(knl, {"a": np.float32})
    knl = plm.tag_inames(knl, "g:g.0, h:g.0, s:l.0, j:l.0, q:l.0, y:l.0")
    assert re.findall(r"float t_\d\[(\d+)\]", source_of(knl)) == [str(32 * 34), str(32 * 32)]
    a = np.arange(2048, dtype=np.float32).reshape(2, 32, 32)
    check_everywhere(knl, {"b": a.transpose(0, 2, 1), "c": a[:, :, ::-1]}, a=a)
