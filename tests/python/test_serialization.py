"""Kernels and programs as bytes."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from sandbox import check_scaling, compile_and_check, scaling

import polyloom as plm

DATA = Path(__file__).parent / "data"


def sample():
    """The kernel in data/kernel-1.bin. That file never changes: every release must read it."""
    kernel = plm.make_kernel(
        "{ [i, j] : 0 <= i < n and 0 <= j <= i }",
        """
        term(k) := weights[k % 2] * A[i, k]
        for i
            <> row = sum(j, term(j))  {id=row, tags=sums}
            if i % 3 != 1 and not i > 6
                out[i] = sqrt(abs(row)) - float32(i // 2) ** 2
            else
                out[i] = -row / 4.5 if row >= 0 or i == 1 else max(row, -alpha)
            end
            bits[i] = ((i << 2 | 1) ^ (~i & 7)) >> 1
            z[i] = 2j * row
        end
        """,
        [
            plm.GlobalArg("A", np.float64, shape="n, n", order="F"),
            plm.GlobalArg("out", np.float64, strides=plm.auto, offset=plm.auto),
            plm.ValueArg("alpha", np.float32),
            plm.TemporaryVariable("weights", initializer=np.array([1.0, -3.0])),
            ...,
        ],
        name="sample",
        assumptions="n >= 2",
    )
    return plm.split_iname(kernel, "i", 2, inner_tag="unr", slabs=(0, 1))


def check_sample(program):
    A, i = np.random.default_rng(0).normal(size=(9, 9)).T, np.arange(9)
    row = np.tril(A) @ np.where(i % 2, -3.0, 1.0)
    otherwise = np.where((row >= 0) | (i == 1), -row / 4.5, np.maximum(row, -0.5))
    out = np.where((i % 3 != 1) & (i <= 6), np.sqrt(abs(row)) - (i // 2) ** 2, otherwise)
    outputs = program(A=A, alpha=0.5)
    np.testing.assert_allclose(outputs["out"], out)
    np.testing.assert_allclose(outputs["z"], 2j * row)
    np.testing.assert_array_equal(outputs["bits"], ((i << 2 | 1) ^ (~i & 7)) >> 1)
    with pytest.raises(plm.ArgumentError, match="n = 1"):
        program(A=np.ones((1, 1)), alpha=0.5)


def test_a_kernel_survives_the_round_trip():
    kernel = sample()
    for twin in pickle.loads(pickle.dumps(kernel)), copy.deepcopy(kernel):
        assert (twin, hash(twin), str(twin)) == (kernel, hash(kernel), str(kernel))
        assert twin.to_bytes() == kernel.to_bytes()
    assert plm.generate_code(twin).source == plm.generate_code(kernel).source
    check_sample(plm.compile(twin))


def test_a_base_that_is_yet_to_be_inferred_survives_the_round_trip():
    text = "t[j + 1] = a[i, j]\nout[i] = sum(k, t[k + 1])"
    row = plm.TemporaryVariable("t", float, shape=3, base_indices=(1,))
    kernel = plm.make_kernel("{ [i, j, k] : 0 <= i, j, k < 3 }", f"for i\n{text}\nend", [row, ...])
    kernel = plm.privatize_temporaries_with_inames(plm.add_dtypes(kernel, {"a": float}), "i")
    twin, a = plm.Kernel.from_bytes(kernel.to_bytes()), np.arange(9.0).reshape(3, 3)
    assert twin == kernel
    np.testing.assert_array_equal(plm.compile(twin)(a=a)["out"], a.sum(axis=1))


def test_fills_and_their_uses_survive_the_round_trip():
    text = "f(x) := a[x] * b[j]\nout[j, i] = f(i) + f(i + 1)"
    kernel = plm.make_kernel("{ [j, i] : 0 <= j < 2 and 0 <= i < n }", text)
    kernel = plm.split_iname(plm.add_dtypes(kernel, {"a,b": float}), "i", 4)
    kernel = plm.add_prefetch(plm.precompute(kernel, "f", "i_inner"), "b", "j")
    twin = plm.Kernel.from_bytes(kernel.to_bytes())
    assert (twin, str(twin)) == (kernel, str(kernel))
    a, b = np.arange(11.0), np.array([2.0, 3.0])
    np.testing.assert_array_equal(plm.compile(twin)(a=a, b=b)["out"], np.outer(b, a[1:] + a[:-1]))


def test_the_first_format_stays_readable():
    check_sample(plm.compile(plm.Kernel.from_bytes((DATA / "kernel-1.bin").read_bytes())))


def test_hashes_ignore_layout_and_history_but_not_meaning():
    line = "{ [i] : 0 <= i < n }"
    kernel = plm.make_kernel(line, "out[i] = 2 * a[i]")
    moved = plm.make_kernel(line, "\n\n   out[i]  =  2*a[i]  # doubled")
    assert (kernel, hash(kernel)) == (moved, hash(moved))
    builder = plm.Builder("loopy_kernel")
    builder.declare(...)
    builder.expr("unused[7] * 3.5 + a[i]")
    builder.add_domain(line)
    builder.add_text("out[i] = 2 * a[i]")
    assert builder.finish() == kernel
    texts = "2 * a[i]", "2.0 * a[i]", "a[i] * 2", "0.0 * a[i]", "-0.0 * a[i]", "2 * b[i]"
    others = [plm.make_kernel(line, f"out[i] = {text}") for text in texts]
    others += [plm.tag_inames(kernel, "i:unr"), plm.assume(kernel, "n > 3")]
    others += [plm.add_dtypes(kernel, {"a": dtype}) for dtype in (np.int8, np.uint8)]
    assert len(set(map(hash, others))) == len(others)


def test_another_process_hashes_alike(sandbox):
    assert int(sandbox.run("print(hash(scaling(2)))")) == hash(scaling(2))


def test_shared_expressions_are_stored_once():
    builder = plm.Builder("doubling")
    builder.declare(...)
    value = builder.name("x")
    for _ in range(16):
        value = builder.call("hypot", value, value)
    builder.assign("out", value)
    assert len(builder.finish().to_bytes()) < 500


def test_places_survive_for_messages():
    kernel = plm.make_kernel("{ [i] : 0 <= i < 3 }", "\n\nout[i] = 1j & i")
    with pytest.raises(plm.DtypeError, match="line 3"):
        plm.generate_code(plm.Kernel.from_bytes(kernel.to_bytes()))


def test_damaged_bytes_are_refused():
    kernel, program = sample().to_bytes(), compile_and_check(2).to_bytes()
    for load, good, step in (
        (plm.Kernel.from_bytes, kernel, 1),
        (plm.Program.from_bytes, program, 97),
    ):
        for at in range(0, len(good), step):
            for bad in good[:at], good[:at] + bytes([good[at] ^ 4]) + good[at + 1 :]:
                with pytest.raises(plm.FormatError):
                    load(bad)
    with pytest.raises(plm.FormatError, match="not a serialised kernel"):
        plm.Kernel.from_bytes(program)


def test_a_program_loads_without_a_compiler(sandbox):
    stored = sandbox.folder / "program.pickle"
    stored.write_bytes(pickle.dumps(compile_and_check(2, tiered=True)))
    sandbox.set("POLYLOOM_CC", "absent-cc")
    sandbox.set("POLYLOOM_STRICT", 1)
    sandbox.run("""
        import pickle
        program = pickle.loads(plm.cache_folder().with_name("program.pickle").read_bytes())
        assert program.is_optimized
        check_scaling(plm.Program.from_bytes(program.to_bytes()), 2)
        """)
    check_scaling(pickle.loads(stored.read_bytes()), 2)


def test_a_loaded_program_keeps_its_checks():
    check_sample(pickle.loads(pickle.dumps(plm.compile(sample()))))
