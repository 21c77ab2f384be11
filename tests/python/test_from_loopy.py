"""Kernels of loopy keep their meaning, or are refused by name."""

import numpy as np
import pytest

import polyloom as plm

lp = pytest.importorskip("loopy")
pytestmark = pytest.mark.filterwarnings("ignore")

LINE = "{ [i] : 0 <= i < n }"
SQUARE = "{ [i, j] : 0 <= i, j < n }"
A = np.random.default_rng(0).uniform(-1, 1, 8)
M = np.random.default_rng(1).uniform(-1, 1, (8, 8))


def make(domains, instructions, data=(), make=lp.make_kernel, **options):
    options = {"target": lp.CTarget(), "lang_version": (2018, 2), **options}
    return make(domains, instructions, [*data, ...], **options)


def run(unit, **arguments):
    types = {name: value.dtype for name, value in arguments.items() if hasattr(value, "dtype")}
    untyped = {name for name, arg in unit.default_entrypoint.arg_dict.items() if not arg.dtype}
    unit = lp.add_dtypes(unit, {name: types[name] for name in untyped & set(types)})
    return plm.compile(plm.from_loopy(unit))(**arguments)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2*a[i] - a[i]/3 - 1", 2 * A - A / 3 - 1),
        ("-a[i]**2 + sqrt(abs(a[i]))", -(A**2) + np.sqrt(abs(A))),
        ("a[i] if i > 2 and not (i == 4) or i < 1 else 7", [A[0], 7, 7, A[3], 7, *A[5:]]),
        ("(i - 3) // 2 + (i - 3) % 2", (np.arange(8) - 3) // 2 + (np.arange(8) - 3) % 2),
        ("((i << 2) | 1) & ~(i >> 1) ^ 5", [((i << 2) | 1) & ~(i >> 1) ^ 5 for i in range(8)]),
        ("fmin(a[i], 0.0) + fmax(a[i], 0.5)", np.minimum(A, 0) + np.maximum(A, 0.5)),
        ("a[n - 1 - i] * 1j", A[::-1] * 1j),
    ],
)
def test_expressions(text, expected):
    unit = make(LINE, f"out[i] = {text}", [lp.GlobalArg("a", np.float64, "n")])
    np.testing.assert_allclose(run(unit, a=A)["out"], expected, rtol=1e-15)


def test_unsigned_subtraction():
    u = np.arange(3, 11, dtype=np.uint32)
    assert (run(make(LINE, "out[i] = 3*u[i] - u[i] - 2"), u=u)["out"] == 2 * u - 2).all()


def test_types_are_those_that_loopy_infers():
    assert run(make(LINE, "out[i] = i"), n=3)["out"].dtype == np.int32


@pytest.mark.parametrize("name", ["sum", "product", "min", "max", "any", "all"])
def test_reductions(name):
    matrix = np.triu(M) > 0.3 if name == "any" else M > -0.8 if name == "all" else M
    expected = getattr(np, name.replace("product", "prod"))(matrix, axis=1)
    unit = make(SQUARE, f"out[i] = reduce({name}, j, m[i, j])")
    np.testing.assert_allclose(run(unit, m=matrix)["out"], expected)


def test_dependencies_and_not_the_text_decide_the_order():
    text = """
        out[i] = t      {id=last, dep=gate}
        ... nop         {id=gate, dep=double, inames=i}
        t = 2*t         {id=double, dep=first, inames=i}
        <> t = a[i]     {id=first}
    """
    assert (run(make(LINE, text), a=A)["out"] == 2 * A).all()


def test_a_reader_may_come_before_the_only_writer():
    unit = make(LINE, "a[i] = 0 {dep=*read}\nout[i] = a[i] {id=read, dep=*}")
    assert (run(unit, a=A.copy())["out"] == A).all()


@pytest.mark.parametrize("priority", ["i,j", "j,i"])
def test_priorities_set_the_order_of_iterations(priority):
    text = """
        <> count = 0       {id=start}
        out[i, j] = count  {id=store, dep=start}
        count = count + 1  {dep=store, inames=i:j}
    """
    counts = np.arange(9).reshape(3, 3)
    out = run(lp.prioritize_loops(make(SQUARE, text), priority), n=3)["out"]
    assert (out == (counts if priority == "i,j" else counts.T)).all()


def test_predicates():
    text = """
        for i
            if a[i] < 0
                if i > 1
                    a[i] = -a[i]
                end
            end
        end
    """
    assert (run(make(LINE, text), a=A.copy())["a"] == [*A[:2], *abs(A[2:])]).all()


def test_rules_stay_rules():
    unit = make(SQUARE, "two := 2\nf(k) := two * sum(j, m[k, j])\nout[i] = f(i) + f(0)")
    np.testing.assert_allclose(run(unit, m=M)["out"], 2 * M.sum(1) + 2 * M[0].sum())
    assert "f(k) :=" in str(plm.from_loopy(unit))


def test_bounds_from_data():
    text = """
        for i
            <> first = starts[i]
            <> last = starts[i + 1]
            out[i] = sum(j, a[j])
        end
    """
    domains = [LINE, "{ [j] : first <= j < last }"]
    unit = make(domains, text, [lp.GlobalArg("a", np.float64, shape=None)])
    out = run(unit, a=A, starts=np.array([0, 3, 3, 8], np.int32))["out"]
    np.testing.assert_allclose(out, [A[:3].sum(), 0, A[3:].sum()])


@pytest.mark.parametrize("tag", ["unr", "ilp", "l.0", "g.0", "for"])
def test_transformed_kernels(tag):
    unit = make(LINE, "<> t = 2*a[i]\nout[i] = t + 1 {tags=store}")
    unit = lp.split_iname(unit, "i", 3, inner_tag=tag)
    assert (run(unit, a=A)["out"] == 2 * A + 1).all()
    kernel = plm.from_loopy(unit)
    assert tag in str(kernel)
    assert "store" in str(kernel)


def test_a_prefetch():
    unit = lp.split_iname(make(LINE, "out[i] = a[i + 1] - a[i]"), "i", 4)
    unit = lp.add_prefetch(unit, "a", "i_inner", fetch_outer_inames="i_outer", default_tag=None)
    assert (run(unit, a=A)["out"] == np.diff(A)).all()


def test_work_items_that_exchange_values_never_give_a_wrong_answer():
    unit = make("{ [i] : 0 <= i < 8 }", "<> t[i] = a[i]\nout[i] = t[7 - i]")
    values = np.arange(8.0)
    assert (run(lp.tag_inames(unit, "i:l.0"), a=values)["out"] == values[::-1]).all()
    with pytest.raises(plm.DependenceError, match="'t'"):
        run(lp.tag_inames(unit, "i:g.0"), a=values)


def test_layouts_tables_and_assumptions():
    data = [
        lp.GlobalArg("f", np.float64, "n, n", order="F"),
        lp.GlobalArg("s", np.float64, "n", strides="2,"),
        lp.TemporaryVariable(
            "w", initializer=A[:2], shape=(2,), read_only=True, address_space=lp.AddressSpace.GLOBAL
        ),
    ]
    unit = make(SQUARE, "out[i, j] = f[i, j] * s[j] + w[i % 2]", data, assumptions="n >= 4")
    f = np.asfortranarray(M[:4, :4])
    assert (run(unit, f=f, s=A[::2])["out"] == f * A[::2] + np.tile(A[:2], 2)[:, None]).all()
    with pytest.raises(plm.ArgumentError, match="assum"):
        run(unit, f=np.asfortranarray(M[:2, :2]), s=A[:4:2])


def test_kernels_that_call_kernels():
    def row(name):
        return lp.GlobalArg(name, np.float64, (8,))

    domain = "{ [k] : 0 <= k < 8 }"
    data = [row("y"), row("x"), lp.ValueArg("s", np.float64)]
    scale = make(domain, "y[k] = s * x[k]", data, lp.make_function, name="scale")
    caller = make(
        "{ [i, j] : 0 <= i, j < 8 }",
        "for i\n[j]: out[j, i] = scale([j]: m[i, j], a[i])\nend",
        [lp.GlobalArg("out,m", np.float64, (8, 8)), row("a")],
    )
    program = plm.compile(plm.from_loopy(lp.merge([caller, scale])))
    assert (program(m=M, a=A)["out"] == M.T * A).all()


def test_c_instructions_and_preambles():
    code = lp.CInstruction("i", "out[i] = TRIPLE(a[i]);", read_variables="a", assignees="out[i]")
    data = [lp.GlobalArg("a,out", np.float64, "n")]
    unit = make(LINE, [code], data, preambles=[("triple", "#define TRIPLE(x) (3 * (x))")])
    assert (run(unit, a=A)["out"] == 3 * A).all()


def test_bessel_functions():
    unit = make(LINE, "out[i] = bessel_jn(2, a[i])", target=lp.CWithGNULibcTarget())
    np.testing.assert_allclose(run(unit, a=np.ones(1))["out"], 0.1149034849319005)


def test_entrypoints():
    unit = lp.merge([make(LINE, f"out[i] = {n}", name=f"fill{n}") for n in (1, 2)])
    assert plm.compile(plm.from_loopy(unit, "fill2"))(n=1)["out"] == [2]
    with pytest.raises(plm.UsageError, match="fill1, fill2"):
        plm.from_loopy(unit)
    with pytest.raises(plm.NamingError, match="'fill3'"):
        plm.from_loopy(unit, "fill3")
    with pytest.raises(plm.UsageError, match="TranslationUnit"):
        plm.from_loopy("out[i] = 1")


VECTOR = lp.GlobalArg("a", np.float64, "n")


@pytest.mark.parametrize(
    ("text", "data", "name"),
    [
        ("v, k = argmax(i, a[i], i)", [VECTOR], "argmax"),
        ("out[i] = a[[i]]", [VECTOR], "LinearSubscript"),
        ("out[i] = indexof(a[i])", [VECTOR], "indexof"),
        ("out[i] = a[i] {groups=g}", [VECTOR], "group"),
        ("out[i] = h[i]", [lp.GlobalArg("h", np.float16, "n")], "float16"),
        ("out[i] = p[i, 0]", [lp.GlobalArg("p", np.int32, "n, 2", dim_tags="c,sep")], "sep"),
        ("t = i\nout[i] = t", [lp.TemporaryVariable("t", int, (), base_storage="b")], "base_st"),
    ],
)
def test_refusals_name_their_cause(text, data, name):
    with pytest.raises(plm.Error, match=name):
        plm.from_loopy(make(LINE, text, data))


def test_a_kernel_built_from_objects_as_array_packages_do():
    from pymbolic import primitives, var

    i, r, end, a, stored = map(var, ["_out_dim0", "_r0", "_r0_ubound", "a", "_temp"])
    total = lp.Reduction("sum", ("_r0",), lp.TypeCast(np.float32, a[r]) * np.float32(2))
    entry = primitives.If(i.eq(np.int64(2)), primitives.NaN(np.float64), stored[(i + 3) % 8])
    loop = frozenset([i.name])
    instructions = [
        lp.Assignment(end, i + 1, id="bound", within_inames=loop),
        lp.Assignment(stored[i], total, id="_temp.store", within_inames=loop),
        lp.Assignment("out[k]", lp.symbolic.SubstitutionMapper({i: var("k")}.get)(entry)),
    ]
    data = [
        lp.GlobalArg("a", np.float64, (8,), offset=lp.auto),
        lp.TemporaryVariable("_temp", np.float32, (8,), address_space=lp.AddressSpace.GLOBAL),
        lp.TemporaryVariable("_r0_ubound", np.int64, ()),
    ]
    domains = ["{ : }", "{ [_out_dim0] : 0 <= _out_dim0 < 8 }", "{ [_r0] : 0 <= _r0 < _r0_ubound }"]
    unit = make([*domains, "{ [k] : 0 <= k < 8 }"], instructions, data)
    expected = np.roll(np.cumsum(2 * A.astype(np.float32)), -3)
    expected[2] = np.nan
    np.testing.assert_array_equal(run(unit, a=A)["out"], expected)
