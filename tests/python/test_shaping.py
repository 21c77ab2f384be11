"""Kernels large enough to be shaped, against NumPy and against their plain source."""

import numpy as np
import plain_c
import pytest

import polyloom as plm

TERMS = 100


def form_like(extent=4):
    """Many like statements in short loops, after a long stretch of scalar ones."""
    lines = ["s0 = x[0]"]
    lines += [f"s{k} = 0.5*s{k - 1} + {k}*x[{k % 3}] - s{k // 2}/3" for k in range(1, 2 * TERMS)]
    lines += ["for j", *[f"v{k}[j] = s{k} * table[j] + x[1]" for k in range(TERMS)], "end"]
    lines += ["for q", "for i", "for l"]
    lines += [f"m{k}[i, l] = v{k}[i] * v{(k + 1) % TERMS}[l] * w[q]" for k in range(TERMS)]
    lines += ["end", "end", "for r", "for c"]
    lines += [f"out[{k}, r, c] = out[{k}, r, c] + m{k}[c, r]" for k in range(TERMS)]
    lines += ["end", "end", "end"]
    data = [
        plm.GlobalArg("out", np.float64, shape=(TERMS, extent, extent)),
        plm.GlobalArg("x", np.float64, shape=3),
        plm.GlobalArg("w", np.float64, shape="n"),
        plm.ValueArg("n", np.int32),
        plm.TemporaryVariable("table", initializer=np.arange(1.0, extent + 1)),
        *[plm.TemporaryVariable(f"s{k}", np.float64, shape=()) for k in range(2 * TERMS)],
        *[plm.TemporaryVariable(f"v{k}", np.float64, shape=extent) for k in range(TERMS)],
        *[plm.TemporaryVariable(f"m{k}", np.float64, shape=(extent, extent)) for k in range(TERMS)],
    ]
    domains = [f"{{ [i, j, l, r, c] : 0 <= i, j, l, r, c < {extent} }}", "{ [q] : 0 <= q < n }"]
    return plm.make_kernel(domains, lines, data, name="form", seq_dependencies=True)


def form_values(extent=4):
    inputs = {"x": np.array([0.3, -0.7, 1.1]), "w": np.array([0.25, 2.0]), "n": np.int32(2)}
    return inputs | {"out": np.zeros((TERMS, extent, extent))}


def form_answer(extent=4):
    x, w = form_values()["x"], form_values()["w"]
    s = [x[0]]
    for k in range(1, TERMS):
        s.append(0.5 * s[k - 1] + k * x[k % 3] - s[k // 2] / 3)
    v = np.outer(s, np.arange(1.0, extent + 1)) + x[1]
    products = v[:, None, :] * np.roll(v, -1, axis=0)[:, :, None]
    return products * w[0] + products * w[1]


@pytest.mark.parametrize(("compiler", "level"), [("gcc", "-O3"), ("clang", "-O2"), ("tcc", "-O0")])
def test_the_shaped_file_gives_the_same_bits(compiler, level):
    kernel, values = form_like(), form_values()
    source = plm.generate_code(kernel, shaped=True).source
    assert "plm_offsets" in source
    assert "PLM_STRAIGHT static" in source
    plain_c.run(kernel, values, compiler, [level], shaped=True)
    np.testing.assert_array_equal(values["out"], form_answer())


def test_a_program_of_several_units_gives_the_same_bits():
    np.testing.assert_array_equal(plm.compile(form_like())(**form_values())["out"], form_answer())


def test_a_large_frame_is_on_the_heap():
    kernel, values = form_like(40), form_values(40)
    assert plm.generate_code(kernel, shaped=True).header == plm.generate_code(kernel).header
    assert plain_c.run(kernel, values, shaped=True) == 0
    np.testing.assert_array_equal(values["out"], form_answer(40))


def test_a_host_can_rename_and_join_shaped_sources():
    kernel, values = form_like(), form_values()
    source = plm.generate_code(kernel, shaped=True).source
    library = plain_c.build("".join(f"#define form {name}\n{source}#undef form\n" for name in "fg"))
    plain_c.call(library.g, kernel, values)
    np.testing.assert_array_equal(values["out"], form_answer())


@pytest.mark.parametrize("bounds", ["0 <= i, j, l < 100", "0 <= l <= j <= i < 100"])
def test_a_long_unrolled_loop_stays_rolled(bounds):
    data = [plm.GlobalArg("a,b,c", np.float64, shape=(100, 100))]
    kernel = plm.make_kernel(f"{{ [i, j, l] : {bounds} }}", "c[i, j] += a[i, l] * b[l, j]", data)
    kernel = plm.tag_inames(kernel, "*:unr")
    assert plm.generate_code(kernel, shaped=True).source.count(";") < 1000
    a, b = np.random.default_rng(0).random((2, 100, 100))
    expected = np.tril(a @ np.triu(b)) if "<= j" in bounds else a @ b
    actual = plm.compile(kernel)(a=a, b=b, c=np.zeros((100, 100)))["c"]
    np.testing.assert_allclose(actual, expected, rtol=1e-13)
