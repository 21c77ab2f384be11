"""Loops tagged g.N: which threads run them, and what each thread has for itself."""

import pickle
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import plain_c
import pytest
from reference.harness import ALWAYS_THREADS, compile_quickly, threads
from threaded import LINE, A, count_owners, make, owners, run

import polyloom as plm

sys.path.append(str(Path(__file__).parents[2] / "examples"))
from form import FORMS, Form

ROWS = "{ [i, j, k] : 0 <= i < n and 0 <= j, k < m }"
REVERSE_ROWS = "for i\n<> row[j] = 2 * a[i, j]\nout[i, k] = row[m - 1 - k]\nend"


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_large_loop_gets_the_chosen_threads_and_a_small_one_none(sandbox, compiler):
    sandbox.set("POLYLOOM_CC", compiler)
    sandbox.set("POLYLOOM_STRICT", 1)
    program = plm.compile(owners())
    for count in (1, 2, 5):
        with threads(count):
            assert plm.thread_count() == count
            assert count_owners(program, 100_000) == count
            assert count_owners(program, 100) == 1


def test_the_default_is_that_of_openmp(sandbox):
    sandbox.set("OMP_NUM_THREADS", 7)
    script = """
        from threaded import *
        print(plm.thread_count(), count_owners(plm.compile(owners()), 100_000), plm.thread_count())
    """
    assert sandbox.run(script) == "7 7 7\n"


@pytest.mark.parametrize("count", [-1, 10**6])
def test_an_absurd_count_is_refused(count):
    with pytest.raises(plm.UsageError, match="number of threads"):
        plm.set_thread_count(count)


def test_cached_stored_and_tiered_programs_have_threads(sandbox):
    tiered = plm.compile(owners(), tiered=True)
    with threads(3):
        assert count_owners(tiered, 100_000) in (1, 3)
        tiered.wait()
        for program in (tiered, plm.compile(owners()), pickle.loads(pickle.dumps(tiered))):
            assert count_owners(program, 100_000) == 3


@pytest.mark.parametrize("n", [0, 1, 2, 3, 4, 20])
def test_shares_cover_a_strided_range_once(n):
    kernel = make("{ [i] : 2 <= i < n and i mod 3 = 2 }", "a[i] += i // 2 + 1")
    expected = [(i // 2 + 1) * (i % 3 == 2) for i in range(n)]
    assert run(kernel, a=np.zeros(n), n=n)["a"].tolist() == expected


def test_a_constant_scalar_bounds_a_parallel_loop():
    count = plm.TemporaryVariable("m", initializer=np.array(5, np.int32), read_only=True)
    data = [count, plm.GlobalArg("a", shape=5)]
    kernel = make("{ [i] : 0 <= i < m }", "a[i] = 2*i", data=data)
    assert run(kernel)["a"].tolist() == [0, 2, 4, 6, 8]


def test_two_nested_loops_are_dealt_out_as_one():
    domains = (
        "{ [i, j, k] : 0 <= i < n and i mod 2 = 1 and 1 <= j < m and j mod 3 = 1 and 0 <= k < 2 }"
    )
    text = """
        extern pure uint64 pthread_self()
        for i, j, k
            a[i, j] += 1
            who[i, j] = pthread_self()
        end
    """
    data = [plm.GlobalArg("a,who", np.uint64, "n, m")]
    program = compile_quickly(make(domains, text, "i:g.1, j:g.0", data, a=np.uint64))
    for n, m in [(1, 20), (2, 20), (2, 5), (4, 1), (6, 12), (9, 3)]:
        a, who = np.zeros((2, n, m), np.uint64)
        with threads(4):
            program(a=a, who=who)
        assert (a[1::2, 1::3] == 2).all() and a.sum() == a[1::2, 1::3].sum()
        assert len(set(who[a > 0])) == min(4, a.sum() // 2)


def test_an_inner_loop_that_needs_more_than_the_outer_one_stays_whole():
    domains = "{ [i, j, k] : 0 <= i < n and 0 <= j < m and 0 <= k < 4 }"
    kernel = make(domains, "for i, j, k\ny[i] += a[i, j]\nend", "i:g.1, j:g.0", **{"a,y": float})
    assert "plm_inner" not in plm.generate_code(kernel).source
    np.testing.assert_array_equal(run(kernel, a=A, y=np.zeros(37))["y"], 4 * A.sum(1))


def test_uneven_iterations_are_dealt_out_as_threads_come_free():
    kernel = make("{ [i, j] : 0 <= i < n and 0 <= j <= i }", "out[i] = sum(j, a[j])")
    assert "dynamic" in plm.generate_code(kernel).source
    np.testing.assert_array_equal(run(kernel, a=A.ravel())["out"], A.cumsum())


@pytest.mark.parametrize("fixed", [{}, {"m": 23}])
def test_each_thread_has_its_own_array(fixed):
    kernel = make(ROWS, REVERSE_ROWS)
    kernel = plm.fix_parameters(kernel, **fixed) if fixed else kernel
    a = np.tile(A, (200, 1))
    np.testing.assert_array_equal(run(kernel, a=a)["out"], 2 * a[:, ::-1])


@pytest.mark.parametrize("start", ["3*i", "-3*i + 3*n", "6*i + 3*j", "3*i + m"])
@pytest.mark.parametrize("offset", [2, 3])
def test_iterations_may_own_blocks_that_do_not_overlap(start, offset):
    text = f"for i, j\nout[{start}] = a[i]\nout[{start} + {offset}] = j\nend"
    kernel = make("{ [i, j] : 0 <= i < n and 0 <= j < 2 }", text)
    with nullcontext() if offset == 2 else pytest.raises(plm.DependenceError, match="'out'"):
        assert "PLM_OMP" in plm.generate_code(kernel).source


def test_two_loops_may_use_one_temporary():
    text = "for i\n<> t = a[i]\nb[i] = t\nend\nfor i\nt = b[n - 1 - i]\nout[i] = 3 * t\nend"
    np.testing.assert_array_equal(run(make(LINE, text), a=A.ravel())["out"], 3 * A.ravel()[::-1])


@pytest.mark.parametrize(
    ("writes", "is_private"),
    [
        ("t[0, j] = a[i]\nt[1, 0] = 1\nt[1, 1] = 2", True),
        ("t[j, 1 - k] = a[i]", True),
        ("t[0, j] = a[i]\nt[1, 0] = 1", False),
        ("t[j, j] = a[i]", False),
        ("t[j, k] = a[i] {if=a[i] > 0}", False),
        ("t[j, k] = a[i] {inames=i:j:k:r}", False),
        ("t[j, k] += a[i]", False),
    ],
)
def test_an_array_is_private_only_if_each_iteration_fills_all_that_it_reads(writes, is_private):
    domains = [LINE, "{ [j, k, p, q] : 0 <= j, k, p, q < 2 }", "{ [r] : 0 <= r < m }"]
    t = plm.TemporaryVariable("t", initializer=np.zeros((2, 2)))
    kernel = make(domains, f"for i\n{writes}\nout[i, p, q] = t[p, q] {{inames=p:q}}\nend", data=[t])
    with nullcontext() if is_private else pytest.raises(plm.DependenceError, match="'t'"):
        assert "PLM_OMP" in plm.generate_code(kernel).source


def histogram_of_rows(cleared, data=()):
    domains = [ROWS, f"{{ [b] : {cleared} }}", "{ [c] : 0 <= c < bins }"]
    target = "h[b]" if data else "<int32> h[b]"
    text = f"for i\n{target} = 0\nh[a[i, j]] += 1\nout[i] = max(c, h[c])\nend"
    return make(domains, text, data=data, a=np.int64)


DECLARED = [plm.TemporaryVariable("h", np.int32, shape="bins")]


@pytest.mark.parametrize("data", [(), DECLARED])
def test_an_array_that_is_filled_whole_may_take_subscripts_from_data(data):
    a = abs(A).astype(np.int64)
    out = run(histogram_of_rows("0 <= b < bins", data), a=a, bins=5000)["out"]
    assert out.tolist() == [np.bincount(row).max() for row in a]


@pytest.mark.parametrize("cleared", ["1 <= b < bins", "0 <= b < bins - 1", "0 <= b <= i"])
def test_an_array_that_is_filled_in_part_may_not(cleared):
    with pytest.raises(plm.DependenceError, match="'h'"):
        plm.generate_code(histogram_of_rows(cleared, DECLARED))


def test_temporaries_pass_into_and_out_of_a_parallel_loop():
    text = """
        <> scale = a[0]
        <> last = a[1]
        for i
            <> scaled[i] = scale * a[i] * weights[i % 2]
            if i == n - 1
                last = scaled[i]
            end
        end
        out[j] = scaled[n - 1 - j] + last
    """
    weights = plm.TemporaryVariable("weights", initializer=np.array([1.0, 5.0]))
    kernel = make("{ [i, j] : 0 <= i, j < n }", text, data=[weights])
    scaled = A[1, 0] * A[1] * np.resize([1, 5], 23)
    np.testing.assert_array_equal(run(kernel, a=A[1])["out"], scaled[::-1] + scaled[-1])


def test_a_parallel_loop_within_an_unrolled_one():
    domains = "{ [s, r, i] : 0 <= s < 3 and 0 <= r <= s and 0 <= i < n }"
    text = "for s, i, r\nout[s, i] += a[i] + r\nend"
    out = run(make(domains, text, "s:unr, r:unr, i:g.0"), a=A[0], out=np.zeros((3, 23)))["out"]
    np.testing.assert_array_equal(out, [A[0], 2 * A[0] + 1, 3 * A[0] + 3])


def smoothing():
    text = "f(x, y) := a[x, y] * a[x, y]\nout[i, j] = f(i, j) + f(i + 1, j) + f(i + 2, j)"
    kernel = make("{ [i, j] : 0 <= i < n and 0 <= j < m }", text, "j:for")
    return plm.split_iname(kernel, "j", 4, outer_iname="jo", inner_iname="ji")


def ring(kernel):
    return plm.compute(
        plm.prioritize_loops(kernel, "jo,i,ji"),
        "f",
        "{ [x, y] -> [jo, i, p, q] : x = i + p and y = 4*jo + q }",
        ["p", "q"],
        inames_to_advance=["i"],
    )


def tile(kernel):
    return plm.precompute(plm.prioritize_loops(kernel, "jo,i,ji"), "f", "i,ji", default_tag="for")


@pytest.mark.parametrize("stage", [ring, tile])
def test_each_thread_has_its_own_buffer(stage):
    a = np.tile(A, (9, 40))
    out = run(plm.tag_inames(stage(smoothing()), "jo:g.0"), a=a)["out"]
    np.testing.assert_array_equal(out, a[:-2] ** 2 + a[1:-1] ** 2 + a[2:] ** 2)


def test_a_ring_cannot_advance_in_parallel():
    with pytest.raises(plm.DependenceError, match="'i' cannot run in parallel"):
        plm.generate_code(plm.tag_inames(ring(smoothing()), "i:g.0"))


@pytest.mark.parametrize("count", [1, 3])
def test_a_thread_without_memory_is_reported(count):
    huge = plm.TemporaryVariable("row", np.float64, "size")
    text = "for i\nrow[0] = a[i]\nrow[place[i]] = row[0]\ntotal[0] += row[0]\nend"
    kernel = make(LINE, text, data=[huge], a=np.float64, place=np.int64, total=np.float64)
    arguments = {"a": A[0], "place": np.zeros(23, int), "total": np.zeros(1)}
    assert run(kernel, count, size=5, **arguments)["total"] == A[0].sum()
    with pytest.raises(MemoryError):
        run(kernel, count, size=2**61, **arguments)


def test_a_large_form_runs_over_cells(sandbox):
    form = Form(FORMS / "holzapfel_residual_p2_tet.json")
    cells = {name: np.stack([array] * 40) for name, array in form.inputs().items()}
    kernel = plm.to_batched(form.make_kernel(plm), "count", list(cells), batch_iname_prefix="cell")
    kernel = plm.tag_inames(kernel, "cell*:g.0")
    assert "plm_frame" in plm.generate_code(kernel, shaped=True).source
    with threads(3):
        plm.compile(kernel)(**cells)
    for cell in range(40):
        assert form.relative_error({name: array[cell] for name, array in cells.items()}) < 1e-12


def test_teams_between_the_parts_of_a_long_kernel():
    steps = [f"<> t{k} = t{k - 1} * a[{k % 23}] % 7 + {k}" for k in range(1, 700)]
    for k in (200, 600):
        steps.insert(k, f"for i\nout[i] += t{k - 5} * a[i]\nt{k - 6} += a[i]\nend")
    text = "\n".join(["<> t0 = a[0]", *steps, "last[0] = t699 + t194 + t594"])
    kernel = make(LINE, text, a=np.int64, out=np.int64)
    assert "plm_frame" in plm.generate_code(kernel, shaped=True).source
    a = A[0].astype(int)
    got = run(kernel, a=a, out=np.zeros(23, int))
    t = [a[0]]
    for k in range(1, 700):
        t.append(t[k - 1] * a[k % 23] % 7 + k)
    assert got["last"] == t[699] + t[194] + t[594] + 2 * a.sum()
    np.testing.assert_array_equal(got["out"], (t[195] + t[595]) * a)


@pytest.mark.parametrize("options", [["-O2"], ["-O2", "-fopenmp", ALWAYS_THREADS]])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_source_builds_with_and_without_openmp(compiler, options):
    text = REVERSE_ROWS.replace("end", "sums[j] += row[j]\nhits[i % 2] += 1 {atomic}\nend")
    kernel = make(ROWS, text, a=np.float64, sums=np.float64, hits=np.int64)
    values = {"a": A, "n": np.int64(37), "m": np.int64(23), "out": np.zeros_like(A)}
    values |= {"sums": np.zeros(23), "hits": np.zeros(2, int)}
    assert plain_c.run(kernel, values, compiler, options) == 0
    np.testing.assert_array_equal(values["out"], 2 * A[:, ::-1])
    np.testing.assert_array_equal(values["sums"], 2 * A.sum(0))
    assert values["hits"].tolist() == [19, 18]


def test_a_compiler_without_openmp_is_a_fallback(sandbox):
    refusal = 'case "$*" in *-fopenmp*) echo "no such option" >&2; exit 1;; esac\nexec gcc "$@"'
    sandbox.compiler.write_text(f"#!/bin/sh\n{refusal}\n")
    sandbox.set("POLYLOOM_STRICT", 1)
    with pytest.raises(plm.CompilerError, match=r"(?s)OpenMP.*no such option"):
        plm.compile(owners())
    sandbox.set("POLYLOOM_STRICT", 0)
    with threads(3):
        assert count_owners(plm.compile(owners()), 100_000) == 1
    sandbox.set("POLYLOOM_STRICT", 1)
    with pytest.raises(plm.CompilerError, match="built without OpenMP"):
        plm.compile(owners())


def test_host_threads_call_one_program_at_once():
    program = compile_quickly(make(ROWS, REVERSE_ROWS))

    def holds(factor):
        return all(
            (program(a=factor * A)["out"] == 2 * factor * A[:, ::-1]).all() for _ in range(20)
        )

    with threads(3), ThreadPoolExecutor(4) as pool:
        assert all(pool.map(holds, range(8)))


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_threads_outlast_their_program_and_survive_a_fork(sandbox, compiler):
    sandbox.set("POLYLOOM_CC", shutil.which(compiler))
    sandbox.set("POLYLOOM_NO_CACHE", 1)
    sandbox.set("OMP_WAIT_POLICY", "active")
    script = """
        import warnings
        from threaded import *
        warnings.simplefilter("ignore", DeprecationWarning)
        plm.set_thread_count(2)
        assert count_owners(plm.compile(owners()), 100_000) == 2
        assert "loopy_kernel" not in open("/proc/self/maps").read()
        program = plm.compile(owners())
        count_owners(program, 100_000)
        if os.fork() == 0:
            signal.alarm(60)
            os._exit(count_owners(program, 100_000))
        print(os.waitstatus_to_exitcode(os.wait()[1]), count_owners(program, 100_000))
    """
    assert sandbox.run(script) == "2 2\n"


def test_the_largest_arrays_on_a_stack_fit_that_of_a_worker(sandbox):
    """Threads get the least by default where the stack has no limit."""
    script = """
        from threaded import *
        names = "pqrstu"
        text = "".join(f"<> {name}[j] = a[i] + j\\n" for name in names)
        text += "out[i] = " + " + ".join(f"{name}[32767 - i]" for name in names)
        kernel = make("{ [i, j] : 0 <= i < 4 and 0 <= j < 32768 }", f"for i\\n{text}\\nend")
        print(set(run(kernel, a=np.arange(4.0))["out"].tolist()))
    """
    sandbox.set("OMP_STACKSIZE", "2M")
    assert sandbox.run(script) == f"{ {6 * 32767.0} }\n"
