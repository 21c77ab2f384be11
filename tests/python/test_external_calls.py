"""Calls of C functions, and verbatim C."""

import itertools
import pickle
import subprocess

import numpy as np
import pytest
from answers import values

import polyloom as plm

RUNS = itertools.count()
GRID = "{ [e, i] : 0 <= e < n and 0 <= i < 3 }"
PREAMBLE = """
typedef double *Log;
enum { BONUS = 7 };
int calls;
static int note(Log log, double value) { log[calls] = value; return calls++; }
static double cube(double x) { return x * x * x; }
static double total(int n, double *x) { double s = 0; while (n--) s += x[n]; return s; }
static void reverse(double *out, double *in) { for (int k = 0; k < 3; k++) out[k] = in[2 - k]; }
static void bump(double *x) { *x += 1; }
"""
EXTERNS = """
extern int32 BONUS
extern int32 note(pointer, float64)
extern pure float64 cube(float64)
extern pure float64 total(int32, in float64*)
extern pure void reverse(out float64*, in float64*)
extern pure void bump(inout float64*)
"""
LOG = plm.ValueArg("log", c_type="Log")


def make(text, *data, domain=GRID, **options):
    return plm.make_kernel(domain, EXTERNS + text, [*data, ...], preambles=[PREAMBLE], **options)


def logged(kernel, count, **arguments):
    """What the kernel notes. A flag of its own gives each kernel a new count of calls."""
    log = np.full(count + 1, np.nan)
    kernel = plm.add_build_flags(kernel, cflags=f"-DRUN={next(RUNS)}")
    out = plm.compile(kernel)(log=log.ctypes.data, **arguments)
    assert np.isnan(log[count])
    return list(log[:count]), out


@pytest.mark.parametrize("tiered", [False, True])
def test_pure_functions_and_constants_stand_in_expressions(tiered):
    kernel = make("y[e] = cube(e) / 2 + total(3, [i]: x[e, i]) + BONUS + sum(i, cube(x[e, i]))")
    x = values(4, 3)
    y = plm.compile(kernel, tiered=tiered)(x=x)["y"]
    np.testing.assert_allclose(y, np.arange(4) ** 3 / 2 + x.sum(1) + 7 + (x**3).sum(1))


def test_pointers_are_read_written_or_both():
    kernel = make(
        """
        for e
            reverse([i]: t[i], [i]: x[e, i])
            bump(t[0])
            <> s = t[1]
            bump(s)
            y[e, i] = t[i] * s
        end
        """,
        plm.TemporaryVariable("t"),
        seq_dependencies=True,
    )
    x = values(4, 3)
    expected = (x[:, ::-1] + [1, 0, 0]) * (x[:, 1:2] + 1)
    np.testing.assert_allclose(plm.compile(kernel)(x=x)["y"], expected)
    assert pickle.loads(pickle.dumps(kernel)) == kernel


@pytest.mark.parametrize(
    "change",
    [
        lambda kernel: kernel,
        lambda kernel: plm.tag_inames(kernel, "i:unr"),
        lambda kernel: plm.split_iname(kernel, "i", 2, slabs=(0, 1)),
        lambda kernel: plm.join_inames(kernel, "e,i"),
    ],
)
def test_hidden_effects_happen_once_and_in_order(change):
    kernel = make(
        "for e, i\n note(log, 10 * e + i)\n at[e, i] = note(log, -1) {if=i > 0}\nend", LOG
    )
    log, out = logged(change(kernel), 10, n=2)
    assert log == [0, 1, -1, 2, -1, 10, 11, -1, 12, -1]
    assert out["at"].tolist() == [[0, 2, 4], [0, 7, 9]]


@pytest.mark.parametrize(
    "change",
    [
        lambda kernel: plm.prioritize_loops(kernel, "i,e"),
        lambda kernel: plm.tag_inames(kernel, "e:g.0"),
        lambda kernel: plm.tag_inames(kernel, "i:l.0"),
        lambda kernel: plm.duplicate_inames(kernel, "i", "id:second"),
        lambda kernel: plm.fuse_kernels([kernel, kernel]),
    ],
)
def test_hidden_effects_cannot_be_reordered(change):
    kernel = make("for e, i\n note(log, e)\n note(log, i) {id=second}\nend", LOG)
    with pytest.raises(plm.DependenceError, match="hidden effects"):
        plm.generate_code(change(kernel))


def test_pure_calls_may_be_reordered_and_their_temporaries_widened():
    kernel = make(
        "for e\n reverse([i]: t[i], [i]: x[e, i]) {id=first}\n y[e] = total(2, [i]: t[i])\nend",
        plm.TemporaryVariable("t"),
    )
    x = values(5, 3)
    for changed in [plm.tag_inames(kernel, "e:g.0"), plm.duplicate_inames(kernel, "e", "id:first")]:
        np.testing.assert_allclose(plm.compile(changed)(x=x)["y"], x[:, 1:].sum(1))


def test_the_checker_sees_what_a_call_touches():
    kernel = make("reverse([i]: x[e + 1, i], [i]: x[e, i])")
    with pytest.raises(plm.DependenceError, match="an element of 'x'"):
        plm.generate_code(plm.tag_inames(kernel, "e:g.0"))
    with pytest.raises(plm.BoundsError, match="'x'"):
        plm.generate_code(make("y = total(3, [i]: x[i])", plm.ArrayArg("x", shape=2)))
    with pytest.raises(plm.DependenceError, match="'t' is read but never written"):
        plm.generate_code(make("y = total(3, t)", plm.TemporaryVariable("t", shape=3)))


def test_a_condition_is_tested_again_after_a_call_changes_it():
    kernel = make("bump(x) {if=x < 1}\nbump(x) {if=x < 1}", seq_dependencies=True, domain=[])
    assert plm.compile(kernel)(x=np.zeros(()))["x"] == 1


def test_large_kernels_keep_their_calls_in_order():
    count = 700
    lines = [
        f"<> t{k} = x[{k}] * 2 + x[{k}]\nbump(t{k})\nnote(log, t{k} + e)" for k in range(count)
    ]
    kernel = make(
        "\n".join(["for e", *lines, "end"]),
        LOG,
        plm.ArrayArg("x", np.float64),
        domain="{ [e] : 0 <= e < 2 }",
        seq_dependencies=True,
    )
    assert "PLM_PART" in plm.generate_code(kernel, shaped=True).source
    x = values(count)
    np.testing.assert_allclose(logged(kernel, 2 * count, x=x)[0], np.r_[3 * x + 1, 3 * x + 2])


def test_a_callee_brings_its_c_along():
    callee = make("note(log, total(3, a))", LOG, plm.ArrayArg("a", shape=3), domain=[], name="f")
    caller = plm.make_kernel(GRID, "f(log, [i]: x[e, i])", [LOG, ...])
    x = values(4, 3)
    np.testing.assert_allclose(logged(plm.merge([caller, callee]), 4, x=x)[0], x.sum(1))
    across = plm.make_kernel(GRID, "f(log, [i]: x[i, e])", [LOG, ...])
    with pytest.raises(plm.ArgumentError, match="not contiguous"):
        logged(plm.merge([across, callee]), 4, x=x.T.copy())


def test_verbatim_code_keeps_its_names_through_transformations():
    callee = plm.make_function(
        "{ [i] : 0 <= i < 3 }",
        """
        <float64> s = 1
        s, b = pure `s *= a[i]; // a running product
                     b[i] = s;`(a, i, s)
        """,
        [plm.ArrayArg("a,b", np.float64, 3)],
        name="f",
        seq_dependencies=True,
    )
    caller = plm.make_kernel(GRID, "<> s = 0\n[i]: a[e, i] = f([i]: b[e, i])")
    kernel = plm.merge([caller, plm.split_iname(callee, "i", 2, inner_tag="unr")])
    b = values(4, 3)
    np.testing.assert_allclose(plm.compile(kernel)(b=b)["a"], b.cumprod(1))
    assert pickle.loads(pickle.dumps(kernel)) == kernel


def test_verbatim_code_through_the_builder():
    builder = plm.Builder()
    builder.declare(LOG)
    builder.add_range("i", 0, 3)
    builder.add_verbatim("note(log, i * '`');", reads="log, i")
    assert logged(plm.add_preamble(builder.finish(), PREAMBLE), 3)[0] == [0, 96, 192]


def test_headers_and_libraries_are_found_and_enter_the_key(tmp_path):
    kernel = plm.make_kernel(
        [], "extern pure float64 answer()\ny = answer()", preambles=[("00", '#include "answer.h"')]
    )
    for value in [1, 2]:
        folder = tmp_path / f"with space, {value}"
        folder.mkdir()
        (folder / "answer.h").write_text(
            f"double base{value}(void);\n#define answer() (base{value}() + EXTRA)"
        )
        (folder / "base.c").write_text(f"double base{value}(void) {{ return {value}; }}")
        command = ["cc", "-shared", "-fPIC", "base.c", "-o", f"libbase{value}.so"]
        subprocess.run(command, cwd=folder, check=True)
        for extra in [10, 20]:
            flagged = plm.add_build_flags(
                kernel,
                include_dirs=folder,
                library_dirs=[folder],
                libraries=f"base{value}",
                cflags=[f"-DEXTRA={extra}"],
            )
            assert plm.compile(flagged, tiered=extra == 20)()["y"] == value + extra


def test_a_preamble_must_declare_each_function():
    kernel = plm.make_kernel([], "extern pure float64 jn(int32, float64)\ny = jn(0, 0)")
    assert plm.compile(kernel, tiered=True)()["y"] == 1
    with pytest.raises(plm.CompilerError, match="jn"):
        plm.compile(plm.add_preamble(kernel, "typedef int Unused;"))


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("y = 1 + note(log, 1)", plm.DtypeError, "a statement of its own"),
        ("y = cube(1, 2)", plm.DtypeError, "takes 1 argument,"),
        ("y = cube(1j)", plm.DtypeError, "complex128"),
        ("y = cube([i]: x[i])", plm.DtypeError, "must be a value"),
        ("y = cube", plm.NamingError, "can only be called"),
        ("y = BONUS()", plm.NamingError, "a constant"),
        ("BONUS = 1", plm.NamingError, "cannot be written"),
        ("y = log + 1", plm.DtypeError, "can only be passed on"),
        ("y = bump(z)", plm.DtypeError, "fewer results"),
        ("bump(1)", plm.DtypeError, "must be an array"),
        ("bump(n)", plm.NamingError, "'n'"),
        ("note(n, 1)", plm.DtypeError, "takes an opaque pointer"),
        ("<int32> t = 1\nbump(t)", plm.DtypeError, "'t' is int32"),
        ("y = total(3, [i]: x[2 * i])", plm.ShapeError, "not contiguous"),
        ("extern void f(float64*)", plm.ParseError, "a pointer is written as"),
        ("extern float64 cube(float64)", plm.NamingError, "two different ways"),
        ("y = `y = 1;", plm.ParseError, "never closed"),
        ("y = `y = 1;`(x[0])", plm.ParseError, "whole variables"),
    ],
)
def test_wrong_calls_are_refused(text, error, message):
    with pytest.raises(error, match=message):
        plm.generate_code(make(text, LOG))


@pytest.mark.parametrize(
    "change",
    [
        lambda kernel: plm.add_prefetch(kernel, "x"),
        lambda kernel: plm.extract_subst(kernel, "entry", "x[a, b]", "a, b"),
        lambda kernel: plm.buffer_array(kernel, "y", "e"),
        lambda kernel: plm.assignment_to_subst(kernel, "y"),
        lambda kernel: plm.split_iname(kernel, "i_0", 2),
        lambda kernel: plm.to_batched(kernel, 2, "log"),
    ],
)
def test_transformations_that_would_break_a_call_are_refused(change):
    kernel = make("reverse([i]: y[e, i], [i]: x[e, i])", LOG, plm.ArrayArg("x,y", np.float64))
    with pytest.raises(plm.TransformError):
        change(kernel)


def test_a_sweep_cannot_become_a_loop_of_its_statement():
    kernel = make("y[i] = total(3, [i]: x[i])", domain="{ [i] : 0 <= i < 3 }")
    assert list(plm.compile(kernel)(x=np.arange(3.0))["y"]) == [3, 3, 3]
    with pytest.raises(plm.TransformError):
        plm.rename_iname(kernel, "i_0", "i", existing_ok=True)
