"""What kernel text means, held against Python and NumPy."""

import itertools
import random
import textwrap

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import polyloom as plm

RANGE = "{ [i] : 0 <= i < n }"
BOX = "{ [i, j] : 0 <= i < 3 and 0 <= j < 4 }"
A = np.array([3.0, -1.0, 4.0, -1.5, 5.0])
M = np.arange(12.0).reshape(3, 4)


def run(domains, text, data=(...,), options=None, **arrays):
    kernel = plm.make_kernel(domains, text, data, **(options or {}))
    types = {name: value.dtype for name, value in arrays.items() if isinstance(value, np.ndarray)}
    copies = {name: value.copy() if name in types else value for name, value in arrays.items()}
    return plm.compile(plm.add_dtypes(kernel, types))(**copies)


def listing(domains, text, **options):
    """The kernel's statements as it prints them."""
    return textwrap.dedent(str(plm.make_kernel(domains, text, **options)).split("statements\n")[1])


def outline(domains, text, **options):
    """The blocks and the ids of the statements, on one line."""
    lines = listing(domains, text, **options).splitlines()
    return " ".join(line.split("{id=")[-1].strip("} ") for line in lines)


def printed(expression):
    return listing([], f"out = {expression}").removeprefix("out = ").split("  {")[0]


def random_expression(rng, depth):
    if depth == 0:
        return rng.choice("xyz")
    left, right, third = (random_expression(rng, rng.randrange(depth)) for _ in range(3))
    return rng.choice(
        [f"{left} {operator} {right}" for operator in ["+", "-", "*", "&", "|", "^"]]
        + [f"{left} // 3", f"{left} % 5", f"-{left}", f"~{left}", f"({left})", f"({left} >> 1)"]
        + [f"({left} if {right} < {third} <= x or not {left} == y and z > 0 else {third})"]
    )


def test_precedence_is_pythons():
    rng = random.Random(1)
    texts = [random_expression(rng, 4) for _ in range(60)]
    values = {"x": 7, "y": -3, "z": 4}
    lines = [f"out[{index}] = {text}" for index, text in enumerate(texts)]
    out = run([], lines, [plm.ValueArg("x,y,z", np.int64), ...], **values)["out"]
    assert list(out) == [eval(text, values) for text in texts]


def test_printed_expressions_read_back():
    rng = random.Random(2)
    for _ in range(300):
        text = random_expression(rng, 5)
        assert plm.make_kernel([], f"out = {printed(text)}") == plm.make_kernel([], f"out = {text}")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("((x)) + (y*z)", "x + y*z"),
        ("x - (y - z)", "x - (y - z)"),
        ("x*(y*z)", "x*(y*z)"),
        ("x / (y*z)", "x / (y*z)"),
        ("-2**x", "-2**x"),
        ("(-2)**x", "(-2)**x"),
        ("x**y**-z", "x**y**-z"),
        ("(x**y)**z", "(x**y)**z"),
        ("(x < y) == z", "(x < y) == z"),
        ("x < y < z", "x < y and y < z"),
        ("if(x, y, z)", "y if x else z"),
        ("+x[]", "x"),
        ("0x1F + 0b11 + 0o7", "41"),
        ("1e-3*x + .5 + 2. + 1E+2", "0.001*x + 0.5 + 2.0 + 100.0"),
        ("1.5f*x + 0.5j", "float32(1.5)*x + 0.5j"),
        ("-9223372036854775808", "-9223372036854775808"),
        ("18446744073709551615", "18446744073709551615"),
    ],
)
def test_expressions_print_with_the_fewest_parentheses(text, expected):
    assert printed(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "sum([i, j], m[i, j])",
        "sum((i, j), m[i, j])",
        "sum(i, sum(j, m[i, j]))",
        "reduce(sum, [i, j], m[i, j])",
        "simul_reduce(sum, i, reduce(sum, j, m[i, j]))",
    ],
)
def test_spellings_of_reductions(text):
    assert run(BOX, f"out = {text}", m=M)["out"] == M.sum()


def test_a_long_sum_is_not_deep():
    kernel = plm.make_kernel([], "out = " + " + ".join(f"a[{k}]" for k in range(20_000)))
    assert kernel.arg_dict["a"].shape == (20_000,)


@pytest.mark.parametrize(
    "text",
    [
        "\ufefffor i\r\n\t<> t = a[i]\r\n\r\n\tout[i] = t + 1\r\nend\r\n",
        "for\u00a0i\r<> t = a[i]\rout[i] = t + 1\rend",
        "# twice\nfor i:  # a loop\n<>t=a[ # the index\n i]\nout[i] = t \\\n + 1 {}\nend # done",
    ],
)
def test_text_as_people_type_it(text):
    clean = "for i\n<> t = a[i]\nout[i] = t + 1\nend"
    assert listing(RANGE, text) == listing(RANGE, clean)


def test_a_comment_in_a_domain_ends_at_a_carriage_return():
    domain = "{ [i] : 0 <= i < 8 and exists e : i = 2e # even\r and i > 3\n}"
    assert run(domain, "out[i] = 1")["out"].tolist() == [0, 0, 0, 0, 1, 0, 1]


def test_updates_keep_their_right_side_together():
    text = "x[i] += a[i] - 1\ny[i] -= a[i] - 1\nz[i] *= a[i] - 1\nw[i] /= a[i] * 2"
    out = run(RANGE, text, a=A, x=A, y=A, z=A, w=A)
    assert_allclose([out[name] for name in "xyzw"], [2 * A - 1, A * 0 + 1, A * (A - 1), A / A / 2])


def test_block_words_can_be_names():
    assert_array_equal(
        run(
            RANGE,
            "for i\n<> end = a[i]\nend += 1\nwith[i] = end\nend",
            options={"seq_dependencies": True},
            a=A,
        )["with"],
        A + 1,
    )


@pytest.mark.parametrize(
    ("domain", "holds"),
    [
        ("[n] -> { S[i, j] : 0 <= i, j < n }", lambda i, j: True),
        ("{ [i, j] : 0 <= j <= 2i < n }", lambda i, j: j <= 2 * i < 6),
        ("{ [i, j] : n > i >= 0 && 0 <= j < n & i != j }", lambda i, j: i != j),
        ("{ [i, j] : 0 <= i, j < n and (i + j) mod 3 = 1 }", lambda i, j: (i + j) % 3 == 1),
        ("{ [i, j] : 0 <= i, j < n and 2*i mod 4 = j }", lambda i, j: 2 * (i % 4) == j),
        ("{ [i, j] : 0 <= i, j < n AND j < min(i, 3) }", lambda i, j: j < min(i, 3)),
        ("{ [i, j] : 0 <= i, j < n and j = floor(i/2) }", lambda i, j: j == i // 2),
        ("{ [i, j] : exists (e : i = 2e) and 0 <= i, j < n }", lambda i, j: i % 2 == 0),
        ("{ [i, j] : 0 <= j < n and exists e : i = 3e and 0 <= e < 2 }", lambda i, j: i % 3 == 0),
        ("{ [i, j] : 0 <= i, j < n and (i < 1 or j > 3) }", lambda i, j: i < 1 or j > 3),
        (
            "{ [i, j] : 0 <= i, j < 2 or 4 <= i, j < n }",
            lambda i, j: max(i, j) < 2 or min(i, j) > 3,
        ),
        ("{ [i, j] : i = j = 0; [i, j] : 0 <= i < j < n }", lambda i, j: i < j or i == j == 0),
        ("{ [i] : 0 <= i < n },\n{ [j] : i <= j < n }", lambda i, j: i <= j),
    ],
)
def test_a_domain_has_the_points_that_its_text_says(domain, holds):
    data = [plm.GlobalArg("out", np.int64, shape=(6, 6)), ...]
    out = run(domain, "out[i, j] += 1", data, n=6)["out"]
    assert_array_equal(out, [[holds(i, j) for j in range(6)] for i in range(6)])


def test_independent_inames_do_not_empty_each_other():
    domain = "{ [i, j] : 0 <= i < n and 0 <= j < min(m, 3) }"
    assert_array_equal(run(domain, "out[i] = a[i] + sum(j, 1)", a=A, m=0)["out"], A)


def test_reductions_do_not_empty_what_is_outside_them():
    triangle = "{ [i, j] : 0 <= i < n and 0 <= j < i }"
    expected = 1 + np.cumsum(A) - A
    assert_allclose(run(triangle, "out[i] = a[i]*0 + 1 + sum(j, a[j])", a=A)["out"], expected)
    total = run(triangle, "out = sum(i, a[i]*0 + 1 + sum(j, a[j]))", a=A)["out"]
    assert_allclose(total, expected.sum())


def test_an_iname_that_is_summed_alone_is_not_emptied_by_one_it_is_also_summed_with():
    text = "out[0] = sum(i, i + 1)\nout[1] = sum([i, j], i + 1)"
    assert run("{ [i, j] : 0 <= i < 3 and 0 <= j < i }", text)["out"].tolist() == [6, 8]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("out = min(i, a[i])", A.min()),
        ("out = max(i, a[i]) - min(i, a[i])", np.ptp(A)),
        ("out[i] = min(i, a[i])", np.minimum(range(5), A)),
        ("out[i] = a[min(i, 2)] + a[i]", A[[0, 1, 2, 2, 2]] + A),
        ("out = sum(i, max(i, a[i]))", np.maximum(range(5), A).sum()),
        ("f(i) := min(i, 2)\nout[i] = f(a[i])", np.minimum(A, 2)),
        ("f := min(i, a[i])\ng := f\nout[i] = g", np.minimum(range(5), A)),
        ("f := min(i, a[i])\nout = f", A.min()),
        ("out[i] = a[i] - min([i], a[i])", A - A.min()),
    ],
)
def test_min_and_max_reduce_only_outside_the_loop(text, expected):
    assert_allclose(run(RANGE, text, a=A)["out"], expected)


def test_a_reduction_shares_the_loop_of_a_writer():
    for sequential in [False, True]:
        text = "for i\n<> t = m[i, j] + 1\nout[i] = sum(j, t) / max(j, t)\nend"
        out = run(BOX, text, options={"seq_dependencies": sequential}, m=M)["out"]
        assert_allclose(out, (M + 1).sum(1) / (M + 1).max(1))
    text = "for i\nfor j\n<> t = m[i, j]\nend\nout[i] = sum(j, t*t)\nend"
    assert_allclose(run(BOX, text, m=M)["out"], (M * M).sum(1))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x[j, i] = 1 {id=a}", "for i for j a end end"),
        ("for j, i\nx[i, j] = 1 {id=a}\nend", "for j for i a end end"),
        ("x[i, j] = 1 {id=a}\ny[j] = 1 {id=b}", "for j for i a end b end"),
        ("y = t {id=b}\n<> t = x[i] {id=a}", "for i a b end"),
        ("<> t[i] = x[i, j] {id=a}\ny = t[0] {id=b}", "for j for i a end b end"),
        ("f := t\n<> t = x[i] {id=a}\ny = f {id=b}", "for i a b end"),
        ("<> t = x[i] {id=a}\ny = t {id=b, inames=}", "for i a end b"),
        ("for i, j\nx[i, j] = 1 {id=a}\ny[i] = 1 {id=b, inames=i}\nend", "for i for j a end b end"),
        ("for i\nx[i, j] = 1 {id=a, inames=j}\nend", "for i for j a end end"),
        ("with {inames=i}\nfor j\nx[i] = 1 {id=a}\nend\nend", "for j for i a end end"),
        ("y = 1 {id=a, inames=+j}", "for j a end"),
        ("<> t = 0 {id=a}\nt = t + x[i] {id=b, dep=a}\ny = t {id=c, dep=b}", "a for i b end c"),
        ("for i\nx[i] = 1 {id=a}\nend\nfor i\ny[i] = 1 {id=b}\nend", "for i a end for i b end"),
        ("z[i] = 1 {id=c}\nfor i\nx[i] = 1 {id=a}\nend", "for i c a end"),
        ("for i\nfor j\n<> t = j {id=a}\nend\ny[i] = t {id=b}\nend", "for i for j a end b end"),
        ("x[i] = 1 {id=a}\ns = 1 {id=b}\ny[i] = 1 {id=c}", "for i a c end b"),
        (
            "x[i] = 1 {id=a}\n... nop {id=n, dep=a}\ny[i] = x[2 - i] {id=b, dep=n}",
            "for i a end for i b end",
        ),
    ],
)
def test_loops_of_statements(text, expected):
    assert outline(BOX, text) == expected


@pytest.mark.parametrize("chained", [False, True])
def test_an_update_inherits_the_loops_of_the_first_writer(chained):
    text = "<> t = a[i]\nt = t + 1\nt = 2*t\nout[i] = t"
    out = run(RANGE, text, options={"seq_dependencies": chained}, a=A)["out"]
    assert_array_equal(out, 2 * (A + 1))


def test_loop_priority_only_settles_ties():
    assert outline(BOX, "x[i, j] = 1", loop_priority="j,i") == "for j for i insn end end"
    for text in ["for i, j\nx[i, j] = 1\nend", "x[i, j] = 1\ny[i] = 1"]:
        assert outline(BOX, text, loop_priority="j,i").startswith("for i for j")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("y = x {id=b}\nx = 1 {id=a}", "a b"),
        ("y = x {id=b, dep=*}\nx = 1 {id=a}", "b a"),
        ("x = 1 {id=a, dep=c}\ny = x {id=b}\nz = 1 {id=c, dep=b}", "b c a"),
        ("y = 1 {id=b, dep=a*}\nx = 1 {id=a1}\nz = 1 {id=a2}", "a1 a2 b"),
        ("with {dep=z, id_prefix=p}\nx = 1\ny = 1\nend\nz = 1 {id=z}", "z p p_0"),
        ("x = 1\ny = 1 {id=insn_0}\nz = 1 {priority=3, nosync=insn}", "insn insn_0 insn_1"),
    ],
)
def test_order_of_statements(text, expected):
    assert outline([], text) == expected


def test_a_reader_waits_unless_the_writer_waits_for_it():
    rng = random.Random(3)
    for _ in range(200):
        names = rng.sample(range(8), 8)
        waits = {name: set() for name in names}
        for earlier, later in itertools.combinations(names, 2):
            if rng.random() < 0.25:
                waits[later] |= {earlier}
        reader, writer = rng.sample(names, 2)
        lines = [
            f"x{k} = {f'x{writer}' if k == reader else 1} "
            f"{{id=s{k}, dep={':'.join(f's{other}' for other in waits[k])}}}"
            for k in range(8)
        ]
        for name in names:
            waits[name] = waits[name].union(*(waits[other] for other in waits[name]))
        order = outline([], lines).split()
        assert (order.index(f"s{reader}") < order.index(f"s{writer}")) == (reader in waits[writer])


@pytest.mark.parametrize("sequential", [False, True])
@pytest.mark.parametrize("loop", ["for i\n{}\nend", "{}"])
def test_a_condition_is_evaluated_once(loop, sequential):
    text = """
        if a[i] > 3
            a[i] = -9
            out[i] = 1
        elif a[i] < 0
            a[i] = 9
            out[i] = 2
        else
            out[i] = 3
        end
    """
    out = run(RANGE, loop.format(text), options={"seq_dependencies": sequential}, a=A)
    assert_array_equal(out["out"], [3, 2, 1, 2, 1])
    assert_array_equal(out["a"], [3, 9, -9, 9, -9])


def test_a_condition_is_not_tested_again_in_an_inner_loop():
    assert run(RANGE, "if s > 0\ns = s - a[i]\nend", a=A, s=np.array(1.0))["s"] == 1 - A.sum()


def test_a_lone_statement_keeps_its_condition():
    kernel = plm.make_kernel(RANGE, "if a[i] < 0\na[i] = 0\nend")
    assert not kernel.temporaries


def test_conditions_as_options():
    text = "with {if=i > 0}\nout[i] = a[i - 1] {if=a[i] > 0 : i < 4}\nend"
    data = [plm.GlobalArg("out", shape="n"), ...]
    assert_array_equal(run(RANGE, text, data, a=A)["out"], [0, 0, -1, 0, 0])


def test_inferred_arguments_are_sorted_into_their_place():
    data = [plm.ValueArg("z"), ..., plm.GlobalArg("b", strides="auto", offset="auto")]
    kernel = plm.make_kernel(RANGE, "y[i] = z*b[i] + c\ns = a[0, 1]", data)
    assert [(arg.name, arg.role, arg.shape, arg.is_output) for arg in kernel.args] == [
        ("z", "value", (), False),
        ("a", "array", (1, 2), False),
        ("c", "value", (), False),
        ("n", "value", (), False),
        ("s", "array", (), True),
        ("y", "array", ("n",), True),
        ("b", "array", ("n",), False),
        ("b_stride0", "value", (), False),
        ("b_offset", "value", (), False),
    ]


def test_a_term_of_a_subscript_is_a_size_through_rules():
    kernel = plm.make_kernel(RANGE, "f(x, y) := a[x]*y\nout[i] = f(i + shift, scale)")
    kernel = plm.add_and_infer_dtypes(kernel, {"a,scale": np.float64})
    out = plm.compile(kernel)(a=A, shift=2, scale=0.5, n=3)["out"]
    assert_array_equal(out, A[2:] / 2)


def test_a_kernel_prints_all_its_parts():
    text = """
        square(x) := a[x]*a[x]
        for i
            <float32> t = square(i) {tags=load}
            if i > 0
                out[i] = t
            end
        end
    """
    kernel = plm.make_kernel(RANGE, text, name="squares", assumptions="n >= 2")
    assert str(plm.tag_inames(kernel, "i:unr")) == textwrap.dedent("""\
        kernel squares
        arguments
            a: auto[n]
            n: auto
            out: auto[n], output
        domains
            { [i] : 0 <= i and i < n }
        assumptions
            n >= 2
        tags
            i: unr
        temporaries
            t: float32
        rules
            square(x) := a[x]*a[x]
        statements
            for i
                t = square(i)  {id=insn, tags=load}
                if i > 0
                    out[i] = t  {id=insn_0}
                end
            end
        """)


@pytest.mark.parametrize(
    ("within", "split"),
    [
        ("id:a*", "x"),
        ("tag:t or writes:z", "yz"),
        ("reads:p and not (id:b)", "x"),
        ("iname:i and in_kernel:loopy_*", "xyz"),
    ],
)
def test_matches_select_statements(within, split):
    text = "f := p[i]\nx[i] = f {id=a1}\ny[i] = p[i] {id=b, tags=t}\nz[i] = 1"
    kernel = plm.split_iname(plm.make_kernel(RANGE, text), "i", 2, within=within)
    assert "".join(name for name in "xyz" if f"{name}[i] =" not in str(kernel)) == split


def test_one_domain_may_hold_thousands_of_independent_inames():
    inames = [f"i{k}" for k in range(5000)]
    ranges = " and ".join(f"0 <= {iname} < n" for iname in inames)
    kernel = plm.make_kernel(f"{{ [{', '.join(inames)}] : {ranges} and i9 < i7 < i8 }}", "")
    assert str(kernel).count("{ [") == 4998
    assert "{ [i7, i8, i9] :" in str(kernel)
