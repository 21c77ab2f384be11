"""The plain source and its header. Run with UPDATE_GOLDEN=1 to rewrite the files in golden/."""

import itertools
import os
import subprocess
from pathlib import Path

import numpy as np
import plain_c
import pytest

import polyloom as plm

RANGE = "{ [i] : 0 <= i < n }"
COMPILERS = ["gcc", "clang", "tcc"]


def typed(domains, text, dtypes, *data, **options):
    kernel = plm.make_kernel(domains, text, [*data, ...], **options)
    return plm.add_and_infer_dtypes(kernel, dtypes)


def assert_golden(name, text):
    path = Path(__file__).parent / "golden" / name
    if os.environ.get("UPDATE_GOLDEN"):
        path.write_text(text)
    assert text == path.read_text()


def test_golden_stencil():
    weights = plm.TemporaryVariable("weights", initializer=np.array([0.25, 0.5, 0.25], np.float32))
    kernel = typed(
        "{ [i, j, k] : 0 <= i < m and 0 <= j < n and 0 <= k < 3 }",
        "out[i, j] = sqrt(sum(k, weights[k] * a[i + k, j // 2]**2))",
        {"a": np.float32, "m,n": np.int32},
        weights,
        name="smooth",
    )
    code = plm.generate_code(kernel)
    assert_golden("smooth.c.txt", code.source)
    assert_golden("smooth.h.txt", code.header)


def test_golden_unrolled():
    kernel = typed(RANGE, "out[i] = a[i + 3] - i", {"a": np.float64}, name="shift")
    kernel = plm.split_iname(kernel, "i", 4, inner_tag="unr")
    assert_golden("shift.c.txt", plm.generate_code(kernel).source)


@pytest.mark.parametrize("compiler", COMPILERS)
def test_names_that_c_has_other_uses_for(compiler):
    names = ["double", "double_", "linux", "sin", "cosf", "int64_t", "INT64_MAX", "__x", "_Bool"]
    names += ["plm_min_float64", "free", "malloc", "class", "restrict", "y1", "kernel"]
    total = " + ".join(f"{name}[0]" for name in names)
    kernel = typed(
        "{ [while, int] : 0 <= while, int < n }",
        f"""<> unix[while] = min(sin({total}), 2) + cos(float32(while))
            register[int] = unix[n - 1 - int]""",
        {",".join(names): np.float64},
        name="kernel",
    )
    values = {name: np.full(1, 0.125) for name in names}
    out = np.zeros(3)
    assert plain_c.run(kernel, values | {"n": np.int64(3), "register": out}, compiler) == 0
    np.testing.assert_allclose(out, np.sin(0.125 * len(names)) + np.cos([2, 1, 0]), rtol=1e-6)


@pytest.mark.parametrize(
    ("name", "value", "is_kept"),
    [
        ("exp", "a[i]", True),
        ("index", "a[i]", True),
        ("exp", "exp(a[i])", False),
        ("sqrt", "a[i] ** 0.5", False),
        ("main", "a[i]", False),
        ("memcpy", "a[i]", False),
        ("static", "a[i]", False),
    ],
)
def test_the_function_keeps_its_name_if_it_can(name, value, is_kept):
    kernel = typed(RANGE, f"out[i] = {value}", {"a": np.float64}, name=name)
    assert (plm.generate_code(kernel).function == name) == is_kept
    a, out = np.arange(4.0), np.zeros(4)
    plain_c.run(kernel, {"a": a, "out": out, "n": np.int64(4)}, options=["-O2"])
    np.testing.assert_allclose(out, eval(value, {"a": a, "i": ..., "exp": np.exp}))


@pytest.mark.parametrize("language", ["c", "c++"])
def test_the_header_declares_the_function(language):
    dtypes = {"new": np.bool_, "this": np.complex128}
    code = plm.generate_code(typed(RANGE, "out[i] = this[i] if new else 0", dtypes))
    text = code.header * 2 + (code.source if language == "c" else "")
    command = ["gcc", "-x", language, "-fsyntax-only", "-Wall", "-Werror", "-"]
    result = subprocess.run(command, input=text, text=True, capture_output=True, check=False)
    if "cc1plus" in result.stderr:
        pytest.skip("g++ is not installed")
    assert result.returncode == 0, result.stderr


def test_a_host_can_rename_and_join_sources():
    kernels = [
        typed(RANGE, f"out[i] = max(sqrt(a[i]), {least})", {"a": np.float64}, name="cell")
        for least in (1, 2)
    ]
    library = plain_c.build(
        "#include <math.h>\n#include <complex.h>\n#include <stdlib.h>\n"
        + "".join(
            f"#define cell cell{index}\n{plm.generate_code(kernel).source}#undef cell\n"
            for index, kernel in enumerate(kernels)
        )
    )
    for index, kernel in enumerate(kernels):
        out = np.zeros(2)
        values = {"a": np.array([0.0, 9.0]), "out": out, "n": np.int64(2)}
        plain_c.call(library[f"cell{index}"], kernel, values)
        assert out.tolist() == [index + 1, 3]


def table_values(dtype, count):
    """Random bits reach subnormals and the ends of each range."""
    random = np.random.default_rng(count)
    if dtype == "bool":
        return random.random(count) < 0.5
    values = random.integers(256, size=count * np.dtype(dtype).itemsize, dtype=np.uint8).view(dtype)
    if values.dtype.kind in "iu":
        values[:2] = np.iinfo(dtype).min, np.iinfo(dtype).max
    else:
        values[:5] = np.inf, -np.inf, np.nan, -0.0, np.finfo(dtype).smallest_subnormal
    return values


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("count", [8, 200])
def test_tables_keep_every_value(compiler, count):
    dtypes = ["bool", "int8", "uint16", "int32", "uint32", "int64", "uint64", "float32", "float64"]
    dtypes += [] if compiler == "tcc" else ["complex64", "complex128"]
    tables = {dtype: table_values(dtype, count) for dtype in dtypes}
    data = [plm.TemporaryVariable(f"t_{dtype}", initializer=tables[dtype]) for dtype in dtypes]
    text = [f"out_{dtype}[i] = t_{dtype}[i]" for dtype in dtypes]
    outputs = {f"out_{dtype}": np.zeros(count, dtype) for dtype in dtypes}
    plain_c.run(typed(f"{{ [i] : 0 <= i < {count} }}", text, {}, *data), outputs, compiler)
    for dtype in dtypes:
        np.testing.assert_array_equal(outputs[f"out_{dtype}"], tables[dtype])
    assert np.signbit(outputs["out_float64"][3])


def test_a_written_table_starts_afresh_at_each_call():
    first = np.arange(6.0).reshape(2, 3)
    data = [
        plm.TemporaryVariable("t", initializer=first, order="F"),
        plm.TemporaryVariable("z", initializer=np.array(1 + 2j)),
    ]
    text = "for i, j\n t[i, j] = 2 * t[i, j]\n out[i, j] = t[i, j] + z\nend"
    domain = "{ [i, j] : 0 <= i < 2 and 0 <= j < 3 }"
    program = plm.compile(typed(domain, text, {}, *data, seq_dependencies=True))
    for _ in range(2):
        np.testing.assert_array_equal(program()["out"], 2 * first + 1 + 2j)


def test_large_temporaries_are_on_the_heap():
    size = 3_000_000
    domain = f"{{ [i, j] : 0 <= i, j < {size} }}"
    kernel = typed(domain, f"<> t[i] = i\nout[j] = t[{size - 1} - j]", {})
    np.testing.assert_array_equal(plm.compile(kernel)()["out"], np.arange(size)[::-1])


def test_the_size_of_a_temporary_cannot_overflow():
    kernel = typed("{ [i, j] : 0 <= i, j < n }", "<> t[i, j] = 1.0\nout[0] = t[0, 0]", {})
    assert plain_c.run(kernel, {"n": np.int64(2**32), "out": np.zeros(1)}) == 1


def test_subscripts_are_computed_in_64_bits():
    text = "out[i] = a[(m * k + i) // k - m] + a[b[i] + b[i]]"
    dtypes = {"a": np.float64, "m,k": np.int32, "b": np.uint8}
    kernel = typed(RANGE, text, dtypes, plm.GlobalArg("a", shape=4))
    a, b = np.array([1.0, 2, 4, 8]), np.array([129], np.uint8)
    assert plm.compile(kernel)(a=a, b=b, m=2**30, k=2**30)["out"].tolist() == [1 + 4]


def test_division_is_plain_only_where_signs_are_known():
    text = "out[i] = i // 4 + i % 3\nother[i] = (i - 5) // 4 + (i * 6364136223846793005) % 7"
    kernel = typed(RANGE, text, {})
    assert "i / 4 + i % 3" in plm.generate_code(kernel).source
    i = np.arange(20)
    result = plm.compile(kernel)(n=20)
    np.testing.assert_array_equal(result["out"], i // 4 + i % 3)
    np.testing.assert_array_equal(result["other"], (i - 5) // 4 + (i * 6364136223846793005) % 7)


@pytest.mark.parametrize("compiler", COMPILERS)
def test_unrolled_copies_compute_as_the_loops_do(compiler):
    value = "(i - j) * 2000000000 * w + -i * j + (j // 2 if i > 0 else ~j) + (1 << 30 + j) / 2"
    text = f"""
        if (i + j) % 2 == 0 and k != 1
            out[i + 2, j, k] = {value}
        else
            out[i + 2, j, k] = a[5 - j - i, k]
        end"""
    domain = "{ [i, j, k] : -2 <= i < 3 and 0 <= j <= i + 1 and 0 <= k < n }"
    kernel = typed(domain, text, {"a": np.float64, "w": np.int32})
    kernel = plm.tag_inames(kernel, "i:unr, j:unr")
    a, w = np.random.default_rng(0).random((7, 3)), 3
    out, expected = np.zeros((2, 5, 4, 3))
    for i, j, k in itertools.product(range(-2, 3), range(4), range(3)):
        if j <= i + 1:
            is_even = (i + j) % 2 == 0 and k != 1
            expected[i + 2, j, k] = eval(value) if is_even else a[5 - j - i, k]
    assert "int64_t j" not in plm.generate_code(kernel).source
    plain_c.run(kernel, {"a": a, "w": np.int32(w), "n": np.int64(3), "out": out}, compiler)
    np.testing.assert_array_equal(out, expected)


@pytest.mark.parametrize("bounds", ["0 <= i, j < 100000", "0 <= j <= i < 100000"])
def test_unrolling_past_the_limit_is_refused(bounds):
    kernel = typed(f"{{ [i, j] : {bounds} }}", "out[i, j] = 1", {})
    with pytest.raises(plm.LimitError, match="unrolling"):
        plm.generate_code(plm.tag_inames(kernel, "i:unr, j:unr"))


def test_an_unknown_target_is_refused():
    with pytest.raises(plm.Error, match="no target 'fortran'"):
        plm.generate_code(typed(RANGE, "out[i] = 1", {}), target="fortran")
