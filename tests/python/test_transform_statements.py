"""Tagging, removing and describing whole statements, and adding barriers between them."""

import numpy as np
import pytest
from answers import run_typed

import polyloom as plm


@pytest.fixture
def two():
    text = "b[i] = 2*a[i] {id=first}\nc[i] = b[(i + 1) % 4] + s {id=second}"
    return plm.make_kernel("{ [i] : 0 <= i < 4 }", text)


def test_a_tagged_statement_is_removed_and_then_its_arguments(two):
    late = plm.tag_instructions(two, "late", "writes:c")
    knl = plm.remove_unused_arguments(plm.remove_instructions(late, "tag:late"))
    knl = plm.set_argument_order(knl, "b")
    assert list(knl.arg_dict) == ["b", "a"]
    assert run_typed(knl, a=np.arange(4))["b"].tolist() == [0, 2, 4, 6]
    with pytest.raises(plm.NamingError, match="'i'"):
        plm.set_argument_order(two, "i")


def test_an_added_barrier_ends_a_parallel_loop(two):
    knl = plm.add_barrier(plm.tag_inames(two, "i:g.0"), "id:first", "id:second")
    assert run_typed(knl, a=np.arange(4), s=np.int64(1))["c"].tolist() == [3, 5, 7, 1]
    with pytest.raises(plm.TransformError, match="runs after"):
        plm.add_barrier(two, "id:second", "id:first")


def test_the_selected_statements_are_described(two):
    parts = plm.tag_inames(plm.add_dtypes(two, {"a": np.float32}), "i:unr").describe("id:second")
    (statement,) = parts["statements"]
    assert (statement["target"], statement["value"]) == ("c[i]", "b[(i + 1) % 4] + s")
    assert (statement["reads"], statement["writes"]) == (["b", "s"], ["c"])
    assert parts["inames"] == [{"name": "i", "tag": "unr"}]
    assert [item["dtype"] for item in parts["variables"]] == ["float32", "float32", None, None]
