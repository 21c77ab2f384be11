"""Small kernels that once gave a wrong answer or crashed, each with its right value."""

import numpy as np
import pytest
from reference.harness import compile_quickly, fenced

import polyloom as plm

LINE = "{ [i] : 0 <= i < 4 }"


def make(domains, instructions, *data, **arrays):
    declared = [plm.GlobalArg(name, array.dtype, array.shape) for name, array in arrays.items()]
    return plm.make_kernel(domains, instructions, [*data, *declared, ...], seq_dependencies=True)


def test_a_negative_int8_converts_to_uint16():
    a = np.array([-1, -3, 0, 5], np.int8)
    out = compile_quickly(make(LINE, "out[i] = uint16(a[i]) + i", a=a))(a=a)["out"]
    assert out.tolist() == [65535, 65534, 2, 8]


def test_joining_keeps_a_third_iname_of_the_inner_domain():
    domains = [LINE, "{ [j, k] : i <= j < 2 and j <= k < 3 }"]
    kernel = plm.join_inames(make(domains, "out[i, j, k] = 1"), "i,j", "both")
    out = compile_quickly(kernel)()["out"]
    assert out.tolist() == [[[1, 1, 1], [0, 1, 1]], [[0, 0, 0], [0, 1, 1]]]


def test_a_buffer_may_need_an_extent_that_only_the_call_knows():
    count = np.array([2])
    kernel = make("{ [i] : 0 <= i < stop }", "<> stop = count[0]\nout[i] = i + 5", count=count)
    program = compile_quickly(plm.buffer_array(kernel, "out", "i"))
    assert program(count=count, out=np.arange(3))["out"].tolist() == [5, 6, 2]


def test_a_new_layout_drops_the_stride_between_batches():
    kernel = make(LINE, "out[i] = i", plm.GlobalArg("out", np.int64, 4, strides="auto"))
    kernel = plm.tag_array_axes(plm.to_batched(kernel, 2, "out"), "out", "c,c")
    assert compile_quickly(kernel)()["out"].tolist() == [[0, 1, 2, 3]] * 2


def test_one_known_write_does_not_size_a_temporary_that_data_extend():
    text = "<> stop = count[0]\n<> t[0] = 0\nt[i + 1] = t[i] + i\nout[0] = t[stop]"
    with pytest.raises(plm.ShapeError, match="'t'.*declare its shape"):
        plm.generate_code(make("{ [i] : 0 <= i < stop }", text, count=np.array([9])))


def test_a_buffer_keeps_the_type_that_a_literal_argument_gives():
    a = np.array([90, 91, 92, 93], np.int8)
    kernel = make(LINE, "f(x) := a[x]*x\nout[i] = f(3) + f(i)", a=a)
    out = compile_quickly(plm.precompute(kernel, "f", "i"))(a=a)["out"]
    assert np.array_equal(out, (a * 3)[3] + a * np.arange(4))


def test_a_fill_computes_in_int64_where_the_map_fixes_an_argument():
    a = np.array([90, 91, 92, 93], np.int8)
    kernel = make([LINE, "{ [j] : j = 3 }"], "f(x, y) := a[x]*y\nout[i] = f(i, j)", a=a)
    kernel = plm.compute(kernel, "f", "{ [x, y] -> [s] : s = x and y = 3 }", "s")
    assert compile_quickly(kernel)(a=a)["out"].tolist() == [270, 273, 276, 279]


@pytest.mark.parametrize("body", ["a[p + x]", "a[x*x*x]", "sum(j, a[j])"])
def test_a_fill_does_not_escape_the_guard_that_keeps_its_reads_in_bounds(body):
    a, b = fenced(np.arange(2) + 5, "C", at_end=True), np.array([0, 0, 9, 9])
    text = f"f(x) := {body}\nfor i\n<> p = b[i]\nout[i] = f(i) if b[i] < 2 else -1\nend"
    kernel = make([LINE, "{ [j] : 0 <= j < p }"], text, a=a, b=b)
    assert compile_quickly(kernel)(a=a, b=b)["out"][2:].tolist() == [-1, -1]
    with pytest.raises(plm.TransformError, match="'f'"):
        plm.precompute(kernel, "f", "", precompute_outer_inames="i")


def test_an_iname_that_is_summed_alone_is_not_emptied_by_one_it_is_also_summed_with():
    text = "out[0] = sum(i, i + 1)\nout[1] = sum([i, j], i + 1)"
    kernel = make("{ [i, j] : 0 <= i < 3 and 0 <= j < i }", text)
    assert compile_quickly(kernel)()["out"].tolist() == [6, 8]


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


def test_a_comment_in_a_domain_ends_at_a_carriage_return():
    kernel = make("{ [i] : 0 <= i < 8 and exists e : i = 2e # even\r and i > 3\n}", "out[i] = 1")
    assert compile_quickly(kernel)()["out"].tolist() == [0, 0, 0, 0, 1, 0, 1]


def test_a_statement_cannot_leave_the_loop_of_its_stored_condition():
    with pytest.raises(plm.DependenceError, match="dup= cannot leave"):
        make(LINE, "for i\nif x[i] > 0\nx[i] = 0\nout[i] = 1 {dup=i}\nend\nend")
