"""An order that changes the answer is refused, and one that does not is accepted."""

import itertools
import re

import numpy as np
import pytest
from reference.harness import compile_quickly

import polyloom as plm

LINE = "{ [i] : 0 <= i < 6 }"
SQUARE = "{ [i, j] : 0 <= i < 4 and 0 <= j < 4 }"
GRID = np.arange(16).reshape(4, 4) ** 2 % 11


def make(domains, instructions, *data):
    kernel = plm.make_kernel(domains, instructions, [*data, ...], seq_dependencies=True)
    untyped = [argument.name for argument in kernel.args if argument.dtype is None]
    return plm.add_dtypes(kernel, dict.fromkeys(untyped, np.int64))


def run(kernel, **arguments):
    return compile_quickly(kernel)(**{name: np.copy(value) for name, value in arguments.items()})


def refusal(transform, kernel, *arguments, **keywords):
    with pytest.raises(plm.DependenceError) as caught:
        plm.generate_code(transform(kernel, *arguments, **keywords))
    return str(caught.value)


def is_accepted(transform, *arguments):
    try:
        plm.generate_code(transform(*arguments))
    except plm.DependenceError:
        return False
    return True


def iterations(message):
    """The points that a message names, each as a dict."""
    points = re.findall(r" at ((?:\w+ = -?\d+(?:, )?)+)", message)
    return [{k: int(v) for k, v in re.findall(r"(\w+) = (-?\d+)", point)} for point in points]


def stencil(down, right):
    return make(SQUARE, f"w[i + 1, j + 1] = 2*w[i + {1 + down}, j + {1 + right}] + 1")


OFFSETS = list(itertools.product([-1, 0, 1], repeat=2))


@pytest.mark.parametrize(("down", "right"), OFFSETS)
def test_interchange_is_refused_exactly_where_a_dependence_turns_round(down, right):
    assert is_accepted(plm.prioritize_loops, stencil(down, right), "j,i") == (down * right >= 0)


@pytest.mark.parametrize(("down", "right"), OFFSETS)
@pytest.mark.parametrize("tag", ["g.0", "l.0"])
def test_a_loop_is_parallel_exactly_where_it_carries_no_dependence(down, right, tag):
    is_carried = down == 0 and right != 0
    assert is_accepted(plm.tag_inames, stencil(down, right), {"j": tag}) != is_carried


def test_a_refused_interchange_names_the_array_the_loop_and_two_iterations():
    message = refusal(plm.prioritize_loops, stencil(-1, 1), "j,i")
    assert "'w'" in message and "loop 'j'" in message
    first, second = iterations(message)
    assert (second["i"] - first["i"], second["j"] - first["j"]) == (1, -1)


def test_a_refused_parallel_tag_names_the_array_the_loop_and_two_iterations():
    message = refusal(plm.tag_inames, make(LINE, "run[i + 2] = run[i] + 1"), "i:g.0")
    assert "'run'" in message and "loop 'i'" in message
    first, second = iterations(message)
    assert second["i"] - first["i"] == 2


def test_skewing_makes_an_interchange_legal():
    start = np.arange(30).reshape(5, 6)
    skewed = plm.map_domain(stencil(-1, 1), "{ [i, j] -> [wave, row] : wave = i + j and row = i }")
    expected = start.copy()
    for i, j in itertools.product(range(4), repeat=2):
        expected[i + 1, j + 1] = 2 * expected[i, j + 2] + 1
    assert np.array_equal(run(skewed, w=start)["w"], expected)


def test_a_recurrence_cannot_be_reversed():
    kernel = make(LINE, "run[i + 1] = 2*run[i]")
    assert "'run'" in refusal(plm.map_domain, kernel, "{ [i] -> [back] : back = -i }")


@pytest.mark.parametrize("offset", [-1, 0, 1])
@pytest.mark.parametrize("first", ["x[i + 1] = i", "y[i] = x[i + 1]"])
def test_fusion_is_refused_where_the_second_loop_runs_ahead(first, offset):
    kernel = make([LINE, "{ [j] : 0 <= j < 6 }"], [first, f"x[j + {1 + offset}] = 3*j"])
    assert is_accepted(plm.rename_iname, kernel, "j", "i", True) == (offset <= 0)


def test_fission_is_refused_where_a_value_flows_back():
    kernel = make(LINE, ["x[i + 1] = y[i] + 1 {id=a}", "y[i + 1] = 2*x[i + 1] {id=b}"])
    message = refusal(plm.duplicate_inames, kernel, "i", "id:b", "other")
    assert "'y'" in message and "'other'" in message
    written, read = iterations(message)
    assert read["i"] == written["other"] + 1


def test_fission_widens_the_temporary_between_the_loops():
    kernel = make(LINE, ["<> t = 3*a[i]", "out[i] = t + 1 {id=use}"])
    kernel = plm.duplicate_inames(kernel, "i", "id:use")
    assert run(kernel, a=np.arange(6))["out"].tolist() == [1, 4, 7, 10, 13, 16]


@pytest.mark.parametrize("reduction", ["sum", "product", "min", "max"])
def test_a_reduction_may_go_outside_the_loop_of_its_statement(reduction):
    kernel = plm.prioritize_loops(make(SQUARE, f"out[i] = {reduction}(j, a[i, j] + 1)"), "j,i")
    expected = getattr(np, reduction.replace("product", "prod"))(GRID + 1, axis=1)
    assert np.array_equal(run(kernel, a=GRID)["out"], expected)
    source = plm.generate_code(kernel).source
    assert re.search(r"for \(\w+ j [^\n]*\n\s*for \(\w+ i ", source)


def test_interchange_widens_a_running_value():
    kernel = make(SQUARE, "for i\n<> t = 0\nfor j\nt = 2*t + a[i, j]\nend\nout[i] = t\nend")
    kernel = plm.prioritize_loops(kernel, "j,i")
    assert np.array_equal(run(kernel, a=GRID)["out"], GRID @ [8, 4, 2, 1])


def test_a_value_that_crosses_iterations_is_not_widened():
    kernel = make(SQUARE, "<int64> t = 0\nfor i, j\nt = 2*t + a[i, j]\nend\nout[0] = t")
    assert "'t'" in refusal(plm.prioritize_loops, kernel, "j,i")
    assert "'t'" in refusal(plm.tag_inames, kernel, "i:g.0")


def test_accumulations_may_be_reordered_unless_the_partial_sums_are_read():
    kernel = plm.prioritize_loops(make(SQUARE, "total[0] = total[0] + a[i, j]"), "j,i")
    assert run(kernel, a=GRID, total=[5])["total"] == GRID.sum() + 5
    kernel = make(SQUARE, "for i, j\ntotal[0] = total[0] + a[i, j]\nout[i, j] = total[0]\nend")
    assert "'total'" in refusal(plm.prioritize_loops, kernel, "j,i")


def test_an_accumulation_that_truncates_keeps_its_order():
    kernel = make(SQUARE, "total[0] = total[0] + a[i, j]", plm.GlobalArg("a", np.float64))
    assert "'total'" in refusal(plm.prioritize_loops, kernel, "j,i")


def test_an_accumulation_is_parallel_unless_the_loop_reads_it():
    assert is_accepted(plm.tag_inames, make(LINE, "total[0] += a[i]"), "i:g.0")
    running = make(LINE, "total[0] += a[i]\nout[i] = total[0]")
    assert "'total'" in refusal(plm.tag_inames, running, "i:g.0")


def test_guards_rule_dependences_out():
    kernel = make(LINE, "x[i + 1] = x[i] {if=i % 2 == 0}")
    assert run(plm.tag_inames(kernel, "i:g.0"), x=np.arange(6))["x"].tolist() == [0, 0, 2, 2, 4, 4]


def test_assumptions_rule_dependences_out():
    kernel = make(LINE, "x[i + gap] = x[i]", plm.GlobalArg("x", shape=20))
    assert not is_accepted(plm.tag_inames, kernel, "i:g.0")
    assert is_accepted(plm.tag_inames, plm.assume(kernel, "gap >= 6"), "i:g.0")


def test_indirect_writes_may_collide_unless_the_user_vouches_for_them():
    kernel = make(LINE, "out[order[i]] = a[i]", plm.GlobalArg("out", shape=6))
    message = refusal(plm.tag_inames, kernel, "i:g.0")
    assert "'out'" in message and "assume_collision_free" in message
    kernel = plm.tag_inames(plm.assume_collision_free(kernel, "out"), "i:g.0")
    out = run(kernel, order=[3, 0, 5, 1, 2, 4], a=np.arange(6))["out"]
    assert out.tolist() == [1, 3, 4, 0, 5, 2]


def test_vouching_does_not_cover_a_loop_that_the_subscript_ignores():
    kernel = make(SQUARE, "out[order[i]] = a[i, j]", plm.GlobalArg("out", shape=4))
    assert "'out'" in refusal(plm.tag_inames, plm.assume_collision_free(kernel, "out"), "j:g.0")


@pytest.mark.parametrize("subscript", ["order[i]", "order[0] + i"])
def test_vouching_does_not_cover_such_a_loop_after_a_join_or_a_skew(subscript):
    kernel = make(SQUARE, f"out[{subscript}] = a[i, j]", plm.GlobalArg("out", shape=4))
    kernel = plm.assume_collision_free(kernel, "out")
    assert "'out'" in refusal(plm.tag_inames, plm.join_inames(kernel, "i,j", "k"), "k:vec")
    skewed = plm.map_domain(kernel, "{ [i, j] -> [s, t] : s = i + j and t = j }")
    assert "'out'" in refusal(plm.tag_inames, skewed, "s:g.0")
    assert is_accepted(plm.tag_inames, skewed, "t:g.0")


def test_a_prefetched_subscript_is_vouched_for_as_it_was():
    kernel = make(SQUARE, "out[order[i]] = a[i, j]", plm.GlobalArg("out", shape=4))
    kernel = plm.add_prefetch(plm.assume_collision_free(kernel, "out"), "order", "i")
    assert "'out'" in refusal(plm.tag_inames, kernel, "j:vec")
    assert is_accepted(plm.tag_inames, kernel, "i:g.0")


def test_vouching_for_one_step_does_not_cover_several():
    kernel = make(LINE, "out[order[i]] = a[i]", plm.GlobalArg("out", shape=6))
    steps = plm.repeat_kernel(plm.assume_collision_free(kernel, "out"), 2, varying="order")
    assert "'out'" in refusal(plm.prioritize_loops, steps, "i,t")


def test_indirect_reads_and_indirect_accumulations_may_be_reordered():
    kernel = make(SQUARE, "bins[a[i, j]] += weights[a[j, i]]", plm.GlobalArg("bins", shape=11))
    bins = run(plm.prioritize_loops(kernel, "j,i"), a=GRID, weights=np.arange(11))["bins"]
    assert np.array_equal(bins, np.bincount(GRID.ravel(), GRID.T.ravel(), 11))
