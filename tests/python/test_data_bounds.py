"""Loops whose bounds are read from data."""

import numpy as np
import pytest
from answers import run_typed
from reference.harness import compile_quickly, fenced

import polyloom as plm

LINE = "{ [i] : 0 <= i < 4 }"


def make(domains, instructions, *data, **arrays):
    declared = [plm.GlobalArg(name, array.dtype, array.shape) for name, array in arrays.items()]
    return plm.make_kernel(domains, instructions, [*data, *declared, ...], seq_dependencies=True)


def test_a_sparse_row_may_be_empty():
    text = """
        entry(k) := 2*values[k]
        y[i] = sum(j, entry(j))
        <> first = starts[i]
        <> last = starts[i + 1]
    """
    kernel = plm.make_kernel(["{ [i] : 0 <= i < n }", "{ [j] : first <= j < last }"], text)
    y = run_typed(kernel, values=np.arange(5.0), starts=np.array([0, 2, 2, 5]))["y"]
    assert y.tolist() == [2, 0, 18]


def test_a_reduction_may_have_a_bound_from_the_loop_that_it_is_linked_to():
    domain = "{ [i, j] : 0 <= i < 3 and i <= j < i + count }"
    kernel = plm.make_kernel(domain, "<> count = counts[i]\nout[i] = sum(j, a[j])")
    out = run_typed(kernel, a=np.arange(5.0), counts=np.array([2, 0, 3]))["out"]
    assert out.tolist() == [1, 0, 9]


def test_a_buffer_may_need_an_extent_that_only_the_call_knows():
    count = np.array([2])
    kernel = make("{ [i] : 0 <= i < stop }", "<> stop = count[0]\nout[i] = i + 5", count=count)
    program = compile_quickly(plm.buffer_array(kernel, "out", "i"))
    assert program(count=count, out=np.arange(3))["out"].tolist() == [5, 6, 2]


def test_one_known_write_does_not_size_a_temporary_that_data_extend():
    text = "<> stop = count[0]\n<> t[0] = 0\nt[i + 1] = t[i] + i\nout[0] = t[stop]"
    with pytest.raises(plm.ShapeError, match="'t'.*declare its shape"):
        plm.generate_code(make("{ [i] : 0 <= i < stop }", text, count=np.array([9])))


@pytest.mark.parametrize("body", ["a[p + x]", "a[x*x*x]", "sum(j, a[j])"])
def test_a_fill_does_not_escape_the_guard_that_keeps_its_reads_in_bounds(body):
    a, b = fenced(np.arange(2) + 5, "C", at_end=True), np.array([0, 0, 9, 9])
    text = f"f(x) := {body}\nfor i\n<> p = b[i]\nout[i] = f(i) if b[i] < 2 else -1\nend"
    kernel = make([LINE, "{ [j] : 0 <= j < p }"], text, a=a, b=b)
    assert compile_quickly(kernel)(a=a, b=b)["out"][2:].tolist() == [-1, -1]
    with pytest.raises(plm.TransformError, match="'f'"):
        plm.precompute(kernel, "f", "", precompute_outer_inames="i")


def test_a_fill_may_need_an_extent_that_only_the_call_knows():
    count, text = np.array([2]), "<> stop = count[0]\nout[i] = 2*a[i]"
    kernel = make("{ [i] : 0 <= i < stop }", text, plm.GlobalArg("a", np.int64), count=count)
    program = compile_quickly(plm.add_prefetch(kernel, "a", "i"))
    assert program(count=count, a=np.arange(3) + 4, out=np.arange(3))["out"].tolist() == [8, 10, 2]


@pytest.mark.parametrize("text", ["out[j] = 1", "out[0] = sum(j, 1)"])
def test_a_bound_is_not_read_before_it_is_written(text):
    kernel = make("{ [j] : 0 <= j < stop }", f"{text}\n<> stop = 2", out=np.zeros(3))
    with pytest.raises(plm.DependenceError, match="'stop' is read before it is written"):
        plm.generate_code(kernel)


def test_a_bound_of_a_loop_that_is_left_out_still_orders_the_statement():
    domains = ["{ [i] : 0 <= i < stop }", "{ [j] : 0 <= j <= i }"]
    data = [plm.GlobalArg("out", np.int64, (4,))]
    kernel = plm.make_kernel(domains, "out[j] = 1 {inames=j}\n<> stop = 2", data)
    assert compile_quickly(kernel)()["out"].tolist() == [1, 1, 0, 0]
    with pytest.raises(plm.DependenceError, match="'stop' bounds the loop over 'j'"):
        make(domains, "<> stop = 3\nout[j] = 1 {inames=j}\nstop = 1 {inames=j}", *data)


def test_a_buffered_sum_keeps_its_order_with_the_writes_of_its_bound():
    domains = ["{ [i, q] : 0 <= i < 2 and 0 <= q < 3 }", "{ [j] : 0 <= j < stop }"]
    text = "f(x) := sum(j, x + 1)\nfor q\n<> stop = q\nfor i\nout[i, q] = f(i)\nend\nend"
    kernel = plm.precompute(make(domains, text), "f", "", precompute_outer_inames="q,i")
    assert compile_quickly(kernel)()["out"].tolist() == [[0, 1, 2], [0, 2, 4]]
    with pytest.raises(plm.DependenceError, match="'stop'"):
        plm.generate_code(plm.prioritize_loops(kernel, "i,q"))


def test_adding_a_sum_to_its_own_bound_is_no_accumulation():
    domains = ["{ [i, q] : 0 <= i < 2 and 0 <= q < 3 }", "{ [j] : 0 <= j < stop }"]
    text = (
        "f(x) := sum(j, x) % 5\n<> stop = 1\nfor i, q\nstop += f(3*i + q + 1)\nend\nout[0] = stop"
    )
    kernel = make(domains, text)
    buffered = plm.precompute(kernel, "f", "", precompute_outer_inames="i,q")
    assert compile_quickly(buffered)()["out"].tolist() == [10]
    with pytest.raises(plm.DependenceError, match="'stop'"):
        plm.generate_code(plm.prioritize_loops(buffered, "q,i"))
    doubling = make(domains, "<> stop = 1\nfor i\nstop += sum(j, 1)\nend\nout[0] = stop")
    with pytest.raises(plm.TransformError, match="cannot become a reduction"):
        plm.accumulation_to_reduction(doubling, "i")
