"""Loops tagged vec must give the bits of the plain loop, and touch only what that touches."""

import platform
import re
import runpy
import shutil
import subprocess
from pathlib import Path

import numpy as np
import plain_c
import pytest
from reference.harness import fenced

import polyloom as plm

LENGTHS = [0, 1, 2, 3, 7, 8, 9, 16, 31, 64, 65, 150, 601]
IS_X86 = platform.machine() == "x86_64"
# The width, the compiler, and flags that hide the instructions of wider vectors.
MACHINES = {
    "64": (64, "gcc", ""),
    "64-clang": (64, "clang", ""),
    "32": (32, "gcc", "-mno-avx512f" * IS_X86),
    "16": (16, "gcc", "-mno-avx" * IS_X86),
}


@pytest.fixture(params=MACHINES)
def machine(request, monkeypatch):
    width, compiler, flags = MACHINES[request.param]
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    monkeypatch.setenv("POLYLOOM_VECTOR_BYTES", str(width))
    monkeypatch.setenv("POLYLOOM_CC", compiler)
    monkeypatch.setenv("POLYLOOM_CFLAGS", flags)


def inputs(n):
    rng = np.random.default_rng(n)
    return {
        "a": rng.normal(size=n),
        "b": rng.normal(size=n),
        "f": rng.normal(size=n).astype(np.float32),
        "g": rng.normal(size=n).astype(np.float32),
        "p": rng.integers(-50, 50, n).astype(np.int32),
        "q": rng.integers(-9, 9, n),
        "u": rng.integers(0, 256, n).astype(np.uint8),
        "h": rng.integers(-300, 300, n).astype(np.int16),
        "on": rng.random(n) < 0.5,
        "z": rng.normal(size=n) + 1j * rng.normal(size=n),
        "to": rng.permutation(n),
        "wild": np.where(rng.random(n) < 0.5, rng.permutation(n), 1 << 40),
        "m": rng.normal(size=(5, n)),
        "cells": rng.normal(size=(n, 11)),
        "pairs": rng.normal(size=(n, 2)).astype(np.float32),
    }


def kernel_of(text, domain="{ [i] : 0 <= i < n }", data=()):
    shapes = {"m": (5, "n"), "cells": ("n", 11), "pairs": ("n", 2)}
    known = [
        plm.GlobalArg(name, array.dtype, shape=shapes.get(name, ("n",)))
        for name, array in inputs(1).items()
    ]
    domains = [domain, "{ [k] : 0 <= k < 5 }", "{ [j] : 0 <= j < 11 }"]
    return plm.make_kernel(domains, text, [*known, *data, ...], seq_dependencies=True)


def output(name, dtype=np.float64):
    return plm.GlobalArg(name, dtype, shape=("n",))


def compare(kernel, vectorized=None, lengths=LENGTHS, tolerance=0, **options):
    vectorized = vectorized or plm.tag_inames(kernel, {"i": "vec"})
    assert "vector_size" in plm.generate_code(vectorized).source
    program = plm.compile(vectorized, **options)
    with pytest.MonkeyPatch.context() as patch:
        for name in ("POLYLOOM_VECTOR_BYTES", "POLYLOOM_CC", "POLYLOOM_CFLAGS"):
            patch.delenv(name, raising=False)
        plain = plm.compile(kernel)
    for n in lengths:
        expected = plain(**inputs(n))
        for at_end in (False, True):
            arrays = {name: np.zeros_like(array) for name, array in expected.items()} | inputs(n)
            results = program(**{name: fenced(x, "C", at_end) for name, x in arrays.items()})
            for name, array in expected.items():
                np.testing.assert_allclose(
                    results[name], array, tolerance, tolerance, err_msg=f"{name} at n = {n}"
                )


def assignments(*values):
    return "\n".join(f"out{index}[i] = {value}" for index, value in enumerate(values))


def test_access_patterns(machine):
    text = """
        same[i] = 2*a[i] + b[i] + a[0]
        back[n - 1 - i] = a[i] - b[n - 1 - i]
        wide[3*i + 1] = a[i // 2] * cells[i, 3]
        gathered[i] = a[to[i]] + m[2, to[to[i]]]
        scattered[to[i]] = a[i] + i
        constant[i] = 1.5
        """
    kernel = kernel_of(text, data=[output("scattered")])
    compare(plm.assume_collision_free(kernel, "scattered"))


def test_types_and_functions(machine):
    compare(
        kernel_of(
            assignments(
                "f[i] * g[i] + a[i] * p[i] - float32(b[i]) / 3",
                "float64(float32(a[i])) + int32(7 * b[i]) + uint8(u[i] + 200)",
                "p[i] // 4 + p[i] % 8 + p[i] // q[i] + (q[i] << 3) + (p[i] >> 2) + abs(p[i]) ** 2",
                "min(a[i], b[i]) + max(p[i], q[i]) + sqrt(abs(a[i])) + floor(b[i]) - -a[i]",
                "sin(a[i]) + atan2(f[i], g[i]) + abs(b[i]) ** 1.5 + ldexp(a[i], q[i])",
                "z[i] * a[i] + conj(z[i])",
                "abs(z[i]) + on[i] + (a[i] < b[i]) + (u[i] ^ h[i]) + ~p[i]",
                "on[i] or h[i] > u[i] and not isnan(a[i])",
            )
        )
    )


@pytest.mark.parametrize(
    "value",
    [
        "f[i] * g[i] + 1 if i > 2 and f[i] > 0 else sqrt(abs(g[i])) + float32(i)",
        "u[i] * u[i] + 3 if on[i] else min(u[i], 7)",
        "h[i] - u[i] if i < n - 3 else h[i] >> 1",
    ],
)
def test_narrow_lanes(machine, value):
    compare(kernel_of(assignments(value)))


def test_inactive_lanes_touch_nothing(machine):
    text = """
        for i
            left[i] = a[i - 1] if i > 0 else -1
            right[i] = (a[i + 1] if b[i + 1] > 0 else b[i]) if i + 1 < n else 0
            either[i] = i == 0 or a[i - 1] > 0
            chosen[i] = a[wild[i]] if wild[i] < n else 0
            <> t = a[i]
            if wild[i] < n and b[wild[i]] > 0
                t = t * b[wild[i]]
                hit[wild[i]] = t
            elif i >= 2
                t = a[i - 2]
                if on[i]
                    seen[i] = m[1, n - i + 1]
                end
            end
            kept[i] = t
        end
        """
    compare(plm.assume_collision_free(kernel_of(text, data=[output("hit")]), "hit"))


def test_lanes_past_the_end_choose_no_side(machine):
    text = """
        <> x = a[i]
        <> t = b[n + to[0]] if x == 0 else 1
        out[i] = t
        """
    compare(kernel_of(text), lengths=[1, 3, 9])


def test_integers_are_divided_and_shifted_by_scalars(machine):
    values = [
        f"{name}[i] {operation}"
        for name in "pquh"
        for operation in ("// 3", "% 7", "<< u[0] % 80", ">> u[0] % 80", ">> 3")
    ]
    values += ["p[i] >> q[0]", "p[i] << p[0]", "uint8(20 * abs(a[i]))", "int16(900 * f[i])"]
    values += ["0.5 * u[i]", "f[i] * h[i]", "uint64(int8(u[i]))", "uint32(int8(u[i])) + u[i]"]
    compare(kernel_of(assignments(*values)))


def test_functions_skip_the_lanes_that_do_not_ask(machine):
    compare(kernel_of(assignments("log(a[i]) if a[i] > 1 else a[i] ** 3 if on[i] else 0")))


def test_inner_loops_and_private_temporaries(machine):
    text = """
        for i
            <> t[k] = m[k, i] * (k + 1)
            <> scale = a[0] * 2
            total[i] = sum(j, t[j % 5] * b[i]) * scale + t[u[i] % 5]
            <> last = u[i] % 4
            ragged[i] = sum(r, m[r, i])
        end
        """
    kernel = kernel_of(text, "{ [i] : 0 <= i < n }; { [r] : 0 <= r <= last }")
    compare(kernel, plm.tag_inames(kernel, {"i": "vec", "k": "unr"}))


def test_reductions(machine):
    text = """
        dot = sum(i, a[i] * b[i])
        least = min(i, a[i])
        whole = sum(i, p[i] * q[i])
        count = sum(i, 1 if on[i] else 0)
        sign = product(i, -1 if a[i] < 0 else 1)
        rows[k] = sum(i, m[k, i])
        for i
            bins[u[i] % 5] = bins[u[i] % 5] + 2 * a[i]
            if a[i] > 0
                some = some + b[i]
                calls = calls + 1
            end
        end
        """
    data = [plm.GlobalArg("bins", np.float64, shape=(5,)), plm.GlobalArg("calls", int, shape=())]
    compare(kernel_of(text, data=data), tolerance=1e-12)


@pytest.mark.parametrize("domain", ["3 <= i < n", "0 <= i < n and i mod 3 = 1", "n - 21 <= i < n"])
def test_bounds_and_steps(machine, domain):
    kernel = kernel_of("out[i] = a[i] * i", f"{{ [i] : {domain} }}", [output("out")])
    compare(kernel, lengths=[21, 22, 40, 150, 601])


@pytest.mark.parametrize("length", [2, 3, 12, 13, 48])
def test_split_with_slabs_and_unrolling(length):
    kernel = kernel_of("out[k, i] = m[k, i] + a[i]")
    split = plm.split_iname(kernel, "i", length, inner_tag="vec", slabs=(0, 1))
    compare(kernel, plm.tag_inames(split, {"k": "unr"}))


@pytest.mark.parametrize(("length", "guard"), [(3, "True"), (5, "cells[i, s] > -1"), (11, "True")])
def test_accumulators_are_padded_to_whole_vectors(length, guard, monkeypatch):
    monkeypatch.setenv("POLYLOOM_VECTOR_BYTES", "64")
    text = f"""
        for k, s
            <> acc[k, s] = k
        end
        for i, k, s
            acc[k, s] += m[k, i] * cells[i, s] {{if={guard}}}
        end
        for k, r
            out[k, r] = acc[k, r]
        end
        """
    kernel = kernel_of(text, f"{{ [i, s, r] : 0 <= i < n and 0 <= s, r < {length} }}")
    tagged = plm.tag_inames(kernel, "k:unr, s:vec")
    assert not re.search(r"plm_(load|store)_\w+\(&acc", plm.generate_code(tagged).source)
    compare(kernel, tagged, lengths=[0, 1, 9])


def test_cells_are_transposed(machine):
    text = """
        for i
            <> t = sum(j, cells[i, j] ** 2) + pairs[i, 0]
            for j
                cells[i, j] = cells[i, j] / t + m[u[i] % 5, 0]
            end
            if t > 10
                pairs[i, 1] = t
            end
        end
        """
    kernel = kernel_of(text)
    assert "plm_cells_out_f32" in plm.generate_code(plm.tag_inames(kernel, {"i": "vec"})).source
    compare(kernel)


def test_threads_around_vectors(monkeypatch):
    monkeypatch.setenv("POLYLOOM_CFLAGS", "-DPLM_LEAST_WORK=0")
    text = """
        for i
            <> t[j] = cells[i, j] * a[i]
            out[i, k] = t[10 - k]
            total = total + t[3]
        end
        """
    kernel = kernel_of(text, data=[plm.GlobalArg("total", np.float64, shape=())])
    split = plm.split_iname(kernel, "i", 40, outer_tag="g.0", inner_tag="vec")
    compare(kernel, split, tolerance=1e-12)


@pytest.mark.parametrize(("threaded", "is_staged"), [("i_outer", True), ("s", False)])
def test_cells_are_copied_back_only_by_their_owner(threaded, is_staged, monkeypatch):
    monkeypatch.setenv("POLYLOOM_CFLAGS", "-DPLM_LEAST_WORK=0")
    kernel = kernel_of("cells[i, s] += k * a[i]", "{ [i, s] : 0 <= i < n and 0 <= s < 9 }")
    split = plm.split_iname(kernel, "i", 16, inner_tag="vec")
    order = "i_outer, i_inner, s, k" if is_staged else "s, i_outer, i_inner, k"
    split = plm.tag_inames(plm.prioritize_loops(split, order), {threaded: "g.0"})
    assert ("plm_cells_out" in plm.generate_code(split).source) == is_staged
    compare(kernel, split)


def test_calls_run_lane_by_lane():
    text = """
        extern pure float64 significand(float64)
        for i
            <> square[x, y] = cells[i, 2*x + y] + 9 * (x == y)
            [v, w]: inverted[v, w] = inverse([v, w]: square[v, w])
            out[i] = significand(inverted[0, 1]) * a[i]
        end
        """
    domain = "{ [i, x, y, v, w] : 0 <= i < n and 0 <= x, y, v, w < 2 }"
    compare(kernel_of(text, domain, [plm.TemporaryVariable("inverted", np.float64, shape=(2, 2))]))


def test_a_heavy_body_is_cut_into_parts():
    lines = ["<> t0 = a[i]"]
    lines += [f"<> t{s} = t{s - 1} * 0.5 + t{s // 2} * b[i] * 0.1 + {s}" for s in range(1, 500)]
    kernel = kernel_of("\n".join(["for i", *lines, "out[i] = t499 + t3", "end"]))
    assert "PLM_PART" in plm.generate_code(plm.tag_inames(kernel, {"i": "vec"}), shaped=True).source
    compare(kernel, lengths=[5, 31])


def test_fast_math_functions(machine):
    values = ["exp(a[i]) + sin(f[i]) + b[i] ** 3 + (2 + abs(a[i])) ** -2 + abs(a[i]) ** b[i]"]
    compare(kernel_of(assignments(*values)), tolerance=1e-6, fast_math=True)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_source_needs_no_flags_and_gives_no_warnings(compiler):
    kernel = kernel_of("out[i] = sqrt(a[i]) if a[i] > 0 else sum(j, cells[i, j]) + b[to[i]]")
    arrays = inputs(77)
    values = {**arrays, "out": np.zeros(77), "n": np.int64(77)}
    plain_c.run(plm.tag_inames(kernel, {"i": "vec"}), values, compiler)
    np.testing.assert_array_equal(values["out"], plm.compile(kernel)(**arrays)["out"])


@pytest.mark.skipif(not shutil.which("clang"), reason="clang is not installed")
def test_source_uses_neon(monkeypatch):
    monkeypatch.setenv("POLYLOOM_VECTOR_BYTES", "16")
    kernel = kernel_of("out[i] = sum(j, cells[i, j] * a[i]) if on[i] else sqrt(b[to[i]])")
    source = plm.generate_code(plm.tag_inames(kernel, {"i": "vec"})).source
    command = ["clang", "--target=aarch64-linux-gnu", "-ffreestanding", "-O1", "-S", "-o-", "-xc"]
    result = subprocess.run(
        [*command, "-"], input=source, capture_output=True, text=True, check=True
    )
    assert re.search(r"fm(ul|la)\s+v\d+\.2d", result.stdout)


def test_forms_across_cells():
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "form.py"))
    form = example["Form"](example["FORMS"] / "helmholtz_p2_tri.json")
    cells = {name: np.stack([array] * 37) for name, array in form.inputs().items()}
    kernel = plm.auto_schedule(plm.to_batched(form.make_kernel(plm), "cells", list(cells)))
    assert "plm_cells_in" in plm.generate_code(kernel).source
    results = plm.compile(kernel, fast_math=True)(**cells)["A"]
    assert max(form.relative_error({"A": result}) for result in results) < 1e-13


def test_long_rows_are_left_to_the_c_compiler():
    text = """
        for q
            <> scale = 2 * w[q]
            A[j, k] = A[j, k] + scale * basis[q, j] * basis[q, k]
        end
        """
    kernel = plm.make_kernel("{ [q, j, k] : 0 <= q < 20 and 0 <= j, k < 35 }", text)
    kernel = plm.to_batched(plm.add_dtypes(kernel, {"A,w,basis": np.float64}), "cells", "A, w")
    assert "plm_cells_in" not in plm.generate_code(plm.auto_schedule(kernel)).source


def test_dependent_lanes_are_refused():
    kernel = plm.tag_inames(kernel_of("a[i] = a[i - 1] + 1", "{ [i] : 1 <= i < n }"), {"i": "vec"})
    with pytest.raises(plm.DependenceError, match="'i' cannot run in parallel as vec.*'a'"):
        plm.generate_code(kernel)


def test_the_width_setting(monkeypatch):
    kernel = plm.tag_inames(kernel_of("out[i] = a[i]"), {"i": "vec"})
    monkeypatch.setenv("POLYLOOM_VECTOR_BYTES", "32")
    assert "vector_size(32)" in plm.generate_code(kernel).source
    monkeypatch.setenv("POLYLOOM_VECTOR_BYTES", "0")
    assert "vector_size" not in plm.generate_code(kernel).source
    monkeypatch.setenv("POLYLOOM_VECTOR_BYTES", "24")
    with pytest.raises(plm.UsageError, match="POLYLOOM_VECTOR_BYTES must be 0, 16, 32 or 64"):
        plm.compile(kernel)
