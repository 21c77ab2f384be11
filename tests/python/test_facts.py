"""A kernel's domains, accesses and dependences, against a trace of what it touches."""

import itertools
import random
from collections import defaultdict

import pytest

import polyloom as plm

DOMAINS = ["{ [i, j] : 0 <= j <= i < 3 }", "{ [k] : 0 <= k < 2 }"]
KINDS = {("write", "read"): "flow", ("read", "write"): "anti", ("write", "write"): "output"}


def random_statement(rng, name, inames):
    def element(names):
        terms = rng.sample(names, rng.randint(0, len(names)))
        index = " + ".join([*terms, str(rng.randint(0, 1))])
        return rng.choice("ab"), rng.choice([index, index, f"({index}) // 2", f"({index}) % 2"])

    guard = rng.choice(["True", *(f"{iname} != 1" for iname in inames)])
    return name, inames, guard, element(inames), element(inames), element([*inames, "k"])


def statement_text(statement):
    name, _, guard, target, read, summed = statement
    line = "{}[{}] = get_{}({}) + sum(k, {}[{}])".format(*target, *read, *summed)
    return f"if {guard}\n{line} {{id={name}}}\nend"


def trace_of(statement, at):
    """One instance: its statement, its point, and each (kind, variable, index) that it touches."""
    name, inames, guard, target, read, summed = statement
    if not eval(guard, {}, at):
        return []
    touched = {("write", target[0], eval(target[1], {}, at))}
    for (variable, index), k in itertools.product([read, summed], range(2)):
        touched.add(("read", variable, eval(index, {"k": k}, at)))
    return [(name, tuple((iname, at[iname]) for iname in inames), touched)]


def random_kernel(seed):
    rng = random.Random(seed)
    nests = {"first": [], "row": ["i"], "p": ["i", "j"], "q": ["i", "j"], "last": ["i"]}
    statements = [random_statement(rng, name, inames) for name, inames in nests.items()]
    text = "get_a(x) := a[x]\nget_b(x) := b[x]\n{}\nfor i\n{}\nfor j\n{}\n{}\nend\n{}\nend"
    kernel = plm.make_kernel(
        DOMAINS, text.format(*map(statement_text, statements)), seq_dependencies=True
    )
    first, row, p, q, last = statements
    trace = trace_of(first, {})
    for i in range(3):
        trace += trace_of(row, {"i": i})
        for j in range(i + 1):
            trace += trace_of(p, {"i": i, "j": j}) + trace_of(q, {"i": i, "j": j})
        trace += trace_of(last, {"i": i})
    return kernel, trace


def map_of(pairs):
    def side(point, prime):
        return "[" + ", ".join(f"{name}{prime} = {value}" for name, value in point) + "]"

    pieces = (side(source, "") + " -> " + side(sink, "'") for source, sink in sorted(pairs))
    return plm.Map("{ " + "; ".join(pieces) + " }")


def by_key(facts):
    assert all(fact.is_exact for fact in facts)
    return {fact[:-2]: fact.map for fact in facts}


@pytest.mark.parametrize("seed", range(10))
def test_accesses_agree_with_a_trace(seed):
    kernel, trace = random_kernel(seed)
    expected = defaultdict(set)
    for name, point, touched in trace:
        for kind, variable, index in touched:
            expected[kind, variable, name].add((point, (("axis0", index),)))
    assert by_key(kernel.accesses()) == {key: map_of(pairs) for key, pairs in expected.items()}


@pytest.mark.parametrize("seed", range(10))
def test_dependences_agree_with_a_trace(seed):
    kernel, trace = random_kernel(seed)
    expected = defaultdict(set)
    for (source, before, first), (sink, after, second) in itertools.combinations(trace, 2):
        for one, other in itertools.product(first, second):
            if one[1:] == other[1:] and (kind := KINDS.get((one[0], other[0]))):
                expected[kind, one[1], source, sink].add((before, after))
    assert by_key(kernel.dependences()) == {key: map_of(pairs) for key, pairs in expected.items()}


def test_domains():
    kernel = plm.make_kernel(
        ["{ [i, k] : 0 <= i < n and 0 <= k < 4 }", "{ [j] : 0 <= j < i }"], "a[i, j, k] = 1"
    )
    assert set(kernel.domains) == {
        plm.Set(f"{{ [{name}] : 0 <= {name} < {stop} }}") for name, stop in ["in", "k4", "ji"]
    }
    assert kernel.domain(["j", "i"]).names == ("j", "i")
    assert kernel.domain("j,i").is_equal("{ [i, j] : 0 <= j < i < n }")
    assert kernel.domain("j").bounds("j") == (0, "n - 2")
    with pytest.raises(plm.NamingError, match="'z'"):
        kernel.domain("z")
    with pytest.raises(plm.NamingError, match="'z'"):
        kernel.dependences("z")


def test_dependences_keep_the_original_order():
    kernel = plm.make_kernel("{ [i, j] : 1 <= i < n and 0 <= j < n }", "a[i, j] = a[i - 1, j + 1]")
    (flow,) = kernel.dependences()
    assert flow.kind == "flow"
    assert flow.map.is_equal(
        "{ [i, j] -> [i' = i + 1, j' = j - 1] : 1 <= i < n - 1 and 1 <= j < n }"
    )
    assert plm.prioritize_loops(kernel, "j,i").dependences() == (flow,)
    for text in "{ [i, j] -> [x = j, y = i] }", "{ [i, j] -> [x = -i, y = i + j] }":
        change = plm.Map(text)
        (moved,) = plm.map_domain(kernel, change).dependences()
        assert (moved.kind, moved.map) == ("flow", change @ flow.map @ change.reverse())
    split = plm.Map("{ [i, j] -> [i', j_outer, j_inner] : i' = i and j = 4*j_outer + j_inner }")
    split = split.intersect_range("{ [j_inner] : 0 <= j_inner < 4 }")
    (tiled,) = plm.split_iname(kernel, "j", 4).dependences()
    assert tiled.map == split @ flow.map @ split.reverse()


def test_assumptions_rule_dependences_out():
    kernel = plm.make_kernel("{ [i] : 0 <= i < n }", "a[i + m] = a[i]")
    assert {dependence.kind for dependence in kernel.dependences()} == {"flow", "anti"}
    assert plm.assume(kernel, "m >= n").dependences() == ()


def test_data_makes_facts_approximate():
    kernel = plm.make_kernel(
        "{ [i] : 0 <= i < n }",
        "if i > 0 and w[i] > 0\n a[index[i], 1] = w[i] {id=s}\nend",
        [plm.GlobalArg("a", shape="m, 2"), ...],
    )
    (write,) = kernel.accesses("a")
    assert (write.kind, write.statement, write.is_exact) == ("write", "s", False)
    assert write.map.is_equal("{ [i] -> [axis0, axis1 = 1] : 0 < i < n and 0 <= axis0 < m }")
    (output,) = kernel.dependences()
    assert (output.kind, output.is_exact) == ("output", False)
    assert output.map.is_equal("{ [i] -> [i'] : 0 < i < i' < n }")
    assert plm.assume_collision_free(kernel, "a").dependences() == ()


def test_computed_bounds_are_read_and_hidden():
    kernel = plm.make_kernel(
        ["{ [i] : 0 <= i < n }", "{ [j] : 0 <= j < length }"],
        "for i\n<> length = lengths[i] {id=get}\nfor j\na[i, j] = 1 {id=set}\nend\nend",
        [plm.GlobalArg("a", shape="n, m"), ...],
    )
    (write,) = kernel.accesses("a")
    assert (write.map.parameters, write.is_exact) == (("n",), False)
    assert write.map.domain().is_equal("{ [i, j] : 0 <= i < n and j >= 0 }")
    found = {(fact.kind, fact.source, fact.sink) for fact in kernel.dependences("length")}
    assert found == {("flow", "get", "set"), ("anti", "set", "get"), ("output", "get", "get")}
