"""Early loads, versions for whole tiles and padded rows change the code, and not the answer."""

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
        "{ [t, i, j] : 0 <= t < m and 0 <= i, j < 8 }",
        "for t\n <> row[i] = u[t, i]\n u[t + 1, j] = row[7 - j] + t\nend",
        floats="u",
        seq_dependencies=True,
    )
    knl = plm.tag_inames(knl, "i:l.0, j:l.0")
    assert "_ahead" not in source_of(knl)
    u = np.zeros((4, 8))
    u[0] = range(8)
    expected = np.array([u[0], u[0, ::-1], u[0] + 1, u[0, ::-1] + 3])
    check_everywhere(knl, {"u": expected}, u=u)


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
