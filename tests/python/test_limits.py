"""Input at the limits of docs/language.md and past them, and the size of what is within them."""

import itertools
import mmap
import subprocess
import threading

import numpy as np
import pytest
from reference import properties
from reference.harness import SCALE, compare, compile_quickly

import polyloom as plm

LINE = "{ [i] : 0 <= i < n }"


def make(text, domains=LINE):
    kernel = plm.make_kernel(domains, text)
    types = {"a": np.float64, "k": np.int32}
    names = [argument.name for argument in kernel.args]
    return plm.add_dtypes(kernel, {name: types[name] for name in names if name in types})


# ---- Depth ----

NESTED = {
    "parentheses": lambda depth: "(a[i] + " * depth + "1" + ")" * depth,
    "calls": lambda depth: "sin(" * depth + "a[i]" + ")" * depth,
    "subscripts": lambda depth: "a[" + "k[" * depth + "i" + "]" * (depth + 1),
    "conditionals": lambda depth: "2.5 if a[i] > 1 else " * depth + "0",
    "quotients": lambda depth: "a[i]" + " / 3" * depth,
    "rules": lambda depth: (
        "f0\n"
        + "".join(f"f{k} := f{k + 1} / 3\n" for k in range(depth - 10))
        + f"f{depth - 10} := a[i]"
    ),
}

PASSES = [
    str,
    hash,
    lambda kernel: plm.Kernel.from_bytes(kernel.to_bytes()),
    plm.generate_code,
    lambda kernel: plm.generate_code(kernel, shaped=True),
    lambda kernel: plm.generate_code(plm.tag_inames(kernel, "i:vec")),
    lambda kernel: plm.generate_code(plm.tag_inames(kernel, "i:g.0")),
    lambda kernel: plm.generate_code(plm.tag_inames(kernel, "i:g.0"), "cuda"),
    lambda kernel: plm.generate_code(
        plm.fuse_stencils(plm.repeat_kernel(kernel, "m"), time_iname="t")
    ),
    plm.count,
    plm.auto_schedule,
    lambda kernel: plm.auto_schedule(kernel, "opencl"),
]


def is_refused(kibibytes, function, *arguments):
    """Runs it on a thread with such a stack. A LimitError is the only error that may come."""
    outcomes = []

    def run():
        try:
            function(*arguments)
            outcomes.append(False)
        except plm.LimitError:
            outcomes.append(True)

    previous = threading.stack_size(kibibytes << 10)
    thread = threading.Thread(target=run)
    thread.start()
    thread.join()
    threading.stack_size(previous)
    return outcomes[0]


def through_every_pass(text):
    kernel = make(text)
    for function in PASSES:
        function(kernel)


def check_stacks(name):
    def text(depth):
        return "out[i] = " + NESTED[name](depth)

    deepest = make(text(990))
    stored = deepest.to_bytes()
    # In rising order, since the C library may give a new thread the larger stack of an old one.
    for kibibytes, depth in [(128, 15), (512, 200)]:
        assert not is_refused(kibibytes, through_every_pass, text(depth))
        assert is_refused(kibibytes, make, text(990))
        assert is_refused(kibibytes, make, text(5000))
        assert is_refused(kibibytes, plm.generate_code, deepest)
        is_refused(kibibytes, plm.Kernel.from_bytes, stored)
        for function in PASSES:
            is_refused(kibibytes, function, deepest)
    assert not is_refused(2560, through_every_pass, text(990))
    assert is_refused(2560, make, text(5000))


@pytest.mark.parametrize("name", NESTED)
def test_no_nesting_overflows_a_stack(sandbox, name):
    sandbox.run(f"import test_limits; test_limits.check_stacks({name!r})")


def check_readers_on_a_small_stack():
    kernel = make("out[i] = a[i]")
    assert is_refused(128, plm.make_atomic, kernel, "not " * 900 + "id:insn")
    assert is_refused(128, plm.Set, "{ [i] : " + "(" * 150 + "i" + ")" * 150 + " > 0 }")
    assert is_refused(128, plm.Set, "{ [i] : " + "not " * 8000 + "i > 0 }")
    assert is_refused(
        128, make, "out[i] = 1", "{ [i] : 0 <= i < " + "(" * 150 + "n" + ")" * 150 + " }"
    )
    assert is_refused(8192, plm.Set, "{ [i] : " + "(" * 30000 + " }")


def test_matches_and_sets_overflow_no_stack(sandbox):
    sandbox.run("import test_limits; test_limits.check_readers_on_a_small_stack()")


# ---- isl's work ----


@pytest.mark.parametrize("subscript", ["i" + " // 2" * 900, "min(9, " * 900 + "i" + ")" * 900])
def test_a_deep_affine_subscript_is_refused(subscript):
    with pytest.raises(plm.LimitError, match="100 levels"):
        make(f"out[i] = a[{subscript}]")


def test_a_huge_power_in_a_set_is_refused():
    assert plm.Set("{ [i] : i = 2^10 }") == plm.Set("{ [i] : i = 1024 }")
    with pytest.raises(plm.LimitError, match="64 bits"):
        plm.Set("{ [i] : i = 9^999999999 }")


@pytest.mark.parametrize(
    "value", ["5 // 0", "n/0", "n % 00", "n mod 0", "floord(n, 0)", "ceild((n), -0)", "floor(n/0)"]
)
def test_a_division_by_zero_in_a_set_is_refused(value):
    with pytest.raises(plm.ParseError):
        plm.Set(f"{{ [i] : i = {value} }}")
    assert plm.Set("{ [i] : i = floord(min(0, 0), 10) }") == plm.Set("{ [i] : i = 0 }")


def test_the_bounds_of_a_box_with_many_sizes_are_checked():
    axes = range(5)
    inames = ", ".join(f"i{axis}" for axis in axes)
    kernel = plm.make_kernel(
        [f"{{ [i{axis}] : first{axis} <= i{axis} <= last{axis} }}" for axis in axes],
        f"out[{inames}] = a[{inames}] + a[{inames} + 1]",
        [
            plm.GlobalArg(name, np.float64, shape=[f"{name}{axis}" for axis in axes])
            for name in ("a", "out")
        ]
        + [...],
    )
    program = compile_quickly(kernel)
    a = np.arange(3.0**5).reshape([3] * 5)
    box = {f"first{axis}": 0 for axis in axes} | {f"last{axis}": 1 for axis in axes}
    out = program(a=a, out=np.zeros([2] * 5), **box)["out"]
    np.testing.assert_array_equal(out, (a[..., :-1] + a[..., 1:])[:2, :2, :2, :2])
    for change in [{"first2": -1}, {"last0": 2}, {"last4": 2}]:
        with pytest.raises(plm.ArgumentError, match="out of the bounds"):
            program(a=a, out=out, **box | change)
    program(a=a, out=out, **box | {"first2": -1, "last3": -1})


def with_sizes(text, names, domains=LINE):
    arguments = [plm.ValueArg(name, np.int64) for name in names]
    kernel = plm.make_kernel(domains, text, [*arguments, ...])
    return plm.add_dtypes(kernel, {"a": np.float64}) if "a" in kernel.arg_dict else kernel


@pytest.mark.parametrize("subject", ["7", "i"])
def test_guards_with_thousands_of_combinations(subject):
    holes = {f"p{k}": 3 * k + 2 for k in range(16)}
    guard = " and ".join(f"{subject} != {name}" for name in holes)
    kernel = with_sizes(f"if {guard}\nout[i] = a[i] + a[2*i]\nend", holes)
    assert [str(kernel.arg_dict[name].shape[0]) for name in ("a", "out")] == ["2*n - 1", "n"]
    program = compile_quickly(plm.split_iname(kernel, "i", 4, inner_tag="unr", slabs=(0, 1)))
    for values in [holes, holes | {"p9": 7}]:
        out = program(a=np.arange(59.0), out=np.zeros(30), **values)["out"]
        runs = [(i if subject == "i" else 7) not in values.values() for i in range(30)]
        np.testing.assert_array_equal(out, 3 * np.arange(30) * runs)


def test_an_extent_that_is_hard_to_make_exact_is_an_upper_bound():
    kernel = with_sizes("out[i] = a[(2 * (2*i % 11) + m) % 24]", ["m"])
    assert kernel.arg_dict["a"].shape == (24,)
    out = compile_quickly(kernel)(a=np.arange(24.0), m=5, n=40)["out"]
    assert out.tolist() == [(2 * (2 * i % 11) + 5) % 24 for i in range(40)]


def test_a_loop_whose_ends_are_hard_to_make_exact_visits_its_points():
    domain = "{ [i] : 0 <= i < n and (5 * ((3i + m) % 11) + m) % 24 < 3 }"
    text = "out[i] = out[i] + 1"
    arguments = [plm.GlobalArg("out", np.int64, "n"), ...]
    program = compile_quickly(plm.make_kernel(domain, text, arguments))
    for n, m in itertools.product([0, 1, 5, 40], range(-12, 13)):
        out = program(out=np.zeros(n, np.int64), m=m)["out"]
        assert out.tolist() == [(5 * ((3 * i + m) % 11) + m) % 24 < 3 for i in range(n)]


@pytest.mark.parametrize(("count", "step"), [(2000, 1), (300, 2)])
def test_a_buffer_for_many_offsets(count, step):
    text = "".join(f"a[i, {step * k}] = a[i, {step * k}] + {k}\n" for k in range(count))
    program = compile_quickly(plm.buffer_array(make(text), "a", []))
    expected = np.ones((2, step * (count - 1) + 1))
    a = expected.copy()
    expected[:, ::step] += np.arange(count)
    np.testing.assert_array_equal(program(a=a)["a"], expected)


@pytest.mark.parametrize("seed", [700207, 700332, 700471, 700702, 710424, 720325])
def test_unions_and_strides_under_many_transformations_stay_within_the_limit(seed):
    case, tally = properties.untransformed_case(seed), properties.Tally()
    compare(case, properties.transform(case, tally))
    assert not [message for _, message in tally.messages if "isl's limit" in message]


def all_different(count, values):
    names = [f"p{k}" for k in range(count)]
    facts = [f"0 <= {name} < {values}" for name in names]
    facts += [f"{first} != {second}" for first, second in itertools.combinations(names, 2)]
    return with_sizes("out[i] = 1", names), " and ".join(facts)


def test_running_out_of_operations_is_no_answer():
    plm.assume(*all_different(8, 8))
    with pytest.raises(plm.TransformError):
        plm.assume(*all_different(4, 3))
    with pytest.raises(plm.LimitError, match="2000000 operations"):
        plm.assume(*all_different(9, 8))


def knapsack(count):
    """A kernel that adds up the sizes of the subsets which weigh as much as every second item."""
    weights = np.random.default_rng(count).integers(10**11, 10**12, count).tolist()
    names = [f"x{k}" for k in range(count)]
    facts = [f"0 <= {name} < 2" for name in names]
    load = " + ".join(f"{weight}*{name}" for weight, name in zip(weights, names, strict=True))
    domain = f"{{[{', '.join(names)}]: {' and '.join(facts)} and {load} = {sum(weights[::2])}}}"
    return plm.make_kernel(domain, f"out[0] = out[0] + {' + '.join(names)}"), weights


def test_a_small_knapsack_is_solved():
    kernel, weights = knapsack(9)
    subsets = [
        s for s in itertools.product([0, 1], repeat=9) if np.dot(s, weights) == sum(weights[::2])
    ]
    assert plm.compile(kernel)(out=np.zeros(1, int))["out"][0] == np.sum(subsets)


@pytest.mark.parametrize(("count", "limit"), [(32, "2000000 operations"), (60, "32 factors")])
def test_a_large_knapsack_is_refused(count, limit):
    with pytest.raises(plm.LimitError, match=limit):
        plm.generate_code(plm.add_dtypes(knapsack(count)[0], {"out": np.float64}))


def test_alternatives_are_decided_beyond_64_bits():
    kernel = with_sizes("out[i] = 1", "pq")
    huge = f"p > {2**62} and q == 8*p and "
    plm.assume(kernel, huge + "(q < 7*p or q != 9*p)")
    with pytest.raises(plm.TransformError):
        plm.assume(kernel, huge + "(q < 7*p or q != 8*p)")


# ---- Size ----


CHAINS = {
    "conditionals": lambda branches: (
        "out[i] = " + "".join(f"{value} if {test} else " for test, value in branches) + "0"
    ),
    "blocks": lambda branches: (
        "el".join(f"if {test}\nout[i] = {value}\n" for test, value in branches) + "end"
    ),
}


@pytest.mark.parametrize("name", CHAINS)
def test_a_chain_of_990_tests_of_one_iname(name):
    text = CHAINS[name]([(f"i == {2 * k}", f"a[i - {k}]") for k in range(990)])
    kernel = make(text, "{ [i] : 0 <= i < 2000 }")
    assert kernel.arg_dict["a"].shape == (990,)
    assert compile_quickly(kernel)(a=np.arange(990.0))["out"][:1980:2].tolist() == [*range(990)]


def test_thousands_of_columns_of_a_temporary_are_each_written_before_they_are_read():
    steps = "".join(f"t[i, {k + 1}] = t[i, {k}] + 1\n" for k in range(3000))
    text = f"for i\n<float64> t[i, 0] = 0\n{steps}out[i] = t[i, 3000]\nend"
    assert compile_quickly(make(text))(n=2)["out"].tolist() == [3000, 3000]


def test_a_sum_of_100000_terms():
    a = np.random.default_rng(0).normal(size=(2, 100_000))
    terms = " + ".join(f"a[i, {k}]" for k in range(a.shape[1]))
    out = plm.compile(make(f"out[i] = {terms}"))(a=a)["out"]
    np.testing.assert_array_equal(out, np.cumsum(a, axis=1)[:, -1])


@pytest.mark.parametrize("tags", ["", "i:g.0"])
def test_a_long_statement_keeps_its_grouping_and_its_types(tags):
    def chain(term, count):
        return "".join(f" {'+-'[k % 3 == 1]} {term.format(k % 7)}" for k in range(count))

    value = f"k[i, 0]{chain('k[i, {}] * 20000000', 500)}{chain('float32(a[i, {}])', 500)}"
    value = (
        f"{value} - (a[i, 0]{chain('a[i, {}] / 3', 800)}) * abs(0.5{chain('a[i, {}] * 1.5', 800)})"
    )
    kernel = plm.tag_inames(make(f"out[i] = {value}"), tags)
    assert "piece" in plm.generate_code(kernel, shaped=True).source
    generator = np.random.default_rng(1)
    a, k = generator.normal(size=(3, 7)), generator.integers(99, size=(3, 7), dtype=np.int32)
    names = {"a": a, "k": k, "i": slice(None), "float32": np.float32}
    expected = eval(value, names)
    np.testing.assert_array_equal(compile_quickly(kernel)(a=a, k=k)["out"], expected)


def test_a_sweep_of_too_many_statements_or_steps_is_refused():
    text = "".join(f"out[i, {k}] = a[i]\n" for k in range(2001))
    with pytest.raises(plm.LimitError, match="2000 statements"):
        plm.fuse_stencils(plm.repeat_kernel(make(text), "m"), time_iname="t")
    with pytest.raises(plm.LimitError, match="1024"):
        plm.fuse_stencils(
            plm.repeat_kernel(make("a[i] = 2 * a[i]"), "m"), time_iname="t", steps=1025
        )


def sparse(*shape):
    """Bytes that take memory only where they are touched."""
    no_reserve = 0x4000
    pages = mmap.mmap(-1, int(np.prod(shape)), mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | no_reserve)
    return np.frombuffer(pages, np.int8).reshape(shape)


@pytest.mark.parametrize("tags", ["", "j:vec", "i:g.0", "i:g.0, j:vec", "j:unr"])
@pytest.mark.parametrize("layout", ["C", "F", "flat"])
def test_more_than_2_to_the_32_elements(layout, tags):
    side = 70_000
    element = "a[k[i] * n + n - 40 + j]" if layout == "flat" else "a[k[i], n - 40 + j]"
    shape = "n * n" if layout == "flat" else "n, n"
    kernel = plm.make_kernel(
        "{ [i, j] : 0 <= i < m and 0 <= j < 40 }",
        f"{element} = {element} + int8(j)",
        [
            plm.GlobalArg("a", np.int8, shape=shape, order="F" if layout == "F" else "C"),
            plm.GlobalArg("k", np.int32, shape="m"),
            plm.ValueArg("n", np.int32),
            plm.ValueArg("m", np.int32),
        ],
    )
    kernel = plm.tag_inames(plm.assume_collision_free(kernel, "a"), tags)
    grid = sparse(side, side).T if layout == "F" else sparse(side, side)
    rows = np.array([0, 31_000, side - 1], np.int32)
    grid[rows, -40:] = 7
    compile_quickly(kernel)(a=grid.reshape(-1) if layout == "flat" else grid, k=rows, n=side)
    np.testing.assert_array_equal(grid[rows, -41:], [[0, *range(7, 47)]] * 3)


@pytest.mark.parametrize("tags", ["", "i:vec", "i:g.0"])
def test_a_loop_that_crosses_2_to_the_31(tags):
    kernel = plm.make_kernel("{ [i] : first <= i < n }", "a[i] = int8(i % 101)")
    a, first = sparse(2**31 + 150), 2**31 - 150
    compile_quickly(plm.tag_inames(kernel, tags))(a=a, first=first)
    np.testing.assert_array_equal(a[first - 1 :], [0, *np.arange(first, len(a)) % 101])


def test_the_front_of_a_sweep_passes_the_largest_int32():
    n, count = 2**31 - 1, 50
    data = [plm.GlobalArg(name, np.int8, "n, 2") for name in "bc"]
    data += [plm.ValueArg(name, np.int32) for name in ("first", "n")]
    parts = [
        plm.make_kernel("{ [j, i] : first <= j < n and 0 <= i < 2 }", "b[j, i] = 1", data),
        plm.make_kernel(
            "{ [j, i] : first <= j < n - 3 and 0 <= i < 2 }", "c[j, i] = b[j + 3, i]", data
        ),
    ]
    program = compile_quickly(plm.fuse_stencils(plm.chain_kernels(parts)))
    c = program(b=sparse(n, 2), c=sparse(n, 2), first=n - count)["c"]
    assert c[-count:, 0].tolist() == [1] * (count - 3) + [0] * 3


def test_a_size_that_its_type_cannot_hold_is_refused():
    kernel = plm.add_dtypes(plm.make_kernel(LINE, "a[i] = int8(1)"), {"n": np.int32})
    with pytest.raises(plm.ArgumentError, match="int32"):
        compile_quickly(kernel)(a=sparse(2**31 + 1))


# ---- The host ----

MODEL = "llvm = off\nwidth = 1.5\nports = P\naddsd %xmm0, %xmm1 ; latency=2.5 P=0.5"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_model_file_may_end_its_lines_in_any_way(tmp_path, line_end):
    path = tmp_path / "model"
    path.write_text(f"# A comment\n{MODEL}\n", newline=line_end)
    assert plm.analyze_assembly("addsd %xmm0, %xmm1", model=path).cycles == 2.5
    path.write_text(f"{MODEL}\n\nnonsense", newline=line_end)
    with pytest.raises(plm.ParseError, match="line 6"):
        plm.analyze_assembly("addsd %xmm0, %xmm1", model=path)


def everything_with_numbers(model):
    kernel = plm.make_kernel(
        LINE,
        "out[i] = 0.125 * a[i] + 1.5e-7 + 2.25f * s + table[i % 2]",
        [plm.TemporaryVariable("table", initializer=np.array([0.1, 1e21])), ...],
    )
    kernel = plm.add_dtypes(kernel, {"a, s": np.float64})
    kernel = plm.fix_parameters(kernel, s=0.3)
    return [
        str(kernel),
        kernel.to_bytes(),
        plm.generate_code(plm.tag_inames(kernel, "i:vec")).source,
        plm.generate_code(kernel, "opencl").source,
        compile_quickly(kernel)(a=np.array([0.5, 1.5]))["out"].tolist(),
        str(plm.count(kernel).flops),
        repr(vars(plm.analyze_assembly("addsd %xmm0, %xmm1", "k8", model=model))),
    ]


def test_a_decimal_comma_changes_nothing(sandbox, tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "comma"], check=True)
    (tmp_path / "model").write_text(MODEL)
    sandbox.set("LOCPATH", tmp_path)
    sandbox.run(f"""
        import locale
        from test_limits import everything_with_numbers
        before = everything_with_numbers({str(tmp_path / "model")!r})
        os.environ["LC_ALL"] = "comma"
        locale.setlocale(locale.LC_ALL, "")
        assert locale.localeconv()["decimal_point"] == ","
        assert everything_with_numbers({str(tmp_path / "model")!r}) == before
    """)


def test_cycles_of_compiling_and_freeing_leave_nothing_behind(sandbox):
    """POLYLOOM_TEST_SCALE=100 makes them 100,000."""
    sandbox.set("POLYLOOM_CFLAGS", "-O0")
    script = f"import cycles; print(*cycles.growth({round(1000 * SCALE)}))"
    growth = subprocess.check_output(sandbox.command(script))
    heap_bytes, resident_bytes, mappings, descriptors = map(int, growth.split())
    assert heap_bytes < 30_000  # less than the smallest block for each of 1,000 cycles
    assert resident_bytes < 4 << 20
    assert mappings <= 2
    assert descriptors == 0
    sandbox.assert_tidy()
