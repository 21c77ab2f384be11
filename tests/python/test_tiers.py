"""A quick build answers while the optimised one is made."""

import ctypes
import shutil

import numpy as np
import pytest
from sandbox import check_scaling, compile_and_check, wait_until

import polyloom as plm


def test_quick_code_answers_until_the_optimised_code_is_ready(sandbox):
    sandbox.set("POLYLOOM_STRICT", 1)
    sandbox.gate.touch()
    program = compile_and_check(2, tiered=True)
    quick = program.address
    assert not program.is_optimized
    sandbox.gate.unlink()
    wait_until(lambda: check_scaling(program, 2) or program.is_optimized)
    program.wait()
    assert program.address != quick
    plm.clear_cache()
    prototype = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * len(program.args))
    for address in quick, program.address:
        a, out = np.ones(3), np.zeros(3)
        values = {"a": a.ctypes.data, "out": out.ctypes.data, "n": 3}
        prototype(address)(*(values[argument.name] for argument in program.args))
        assert out.tolist() == [2, 2, 2]
    sandbox.assert_tidy()


def test_cached_optimised_code_needs_no_tier(sandbox):
    compile_and_check(2, tiered=True).wait()
    assert compile_and_check(2, tiered=True).is_optimized
    compile_and_check(2).wait()
    assert len(sandbox.runs()) == 1


def test_quick_code_leaves_the_stack_unexecutable(sandbox):
    """In a process of its own, since other tests load what tcc builds by themselves."""
    mappings = sandbox.run("""
        compile_and_check(2, tiered=True)
        print(open("/proc/self/maps").read())
    """)
    (stack,) = (line for line in mappings.splitlines() if line.endswith("[stack]"))
    assert stack.split()[1] == "rw-p"


def test_complex_kernels_start_without_tcc(sandbox):
    sandbox.set("POLYLOOM_STRICT", 1)
    kernel = plm.make_kernel("{ [i] : 0 <= i < n }", "out[i] = 1j * a[i]")
    program = plm.compile(plm.add_dtypes(kernel, {"a": complex}), tiered=True)
    assert program(a=np.array([1 + 2j]))["out"] == -2 + 1j


@pytest.mark.parametrize("tcc", [None, "#!/bin/sh\necho out of order; exit 1\n"])
def test_without_a_working_tcc_the_compiler_stands_in(sandbox, tcc):
    programs = sandbox.folder / "bin"
    programs.mkdir()
    for name in "gcc", "as", "ld", "dirname":
        (programs / name).symlink_to(shutil.which(name))
    if tcc:
        (programs / "tcc").write_text(tcc)
        (programs / "tcc").chmod(0o755)
    sandbox.set("PATH", programs)
    compile_and_check(2, tiered=True).wait()
    assert len(sandbox.runs()) == 2
    sandbox.set("POLYLOOM_STRICT", 1)
    with pytest.raises(plm.CompilerError, match="out of order" if tcc else "not installed"):
        compile_and_check(3, tiered=True)


def test_a_failed_build_shows_in_wait_and_the_quick_code_stays(sandbox):
    sandbox.set("POLYLOOM_CFLAGS", "-fno-such-option")
    program = compile_and_check(2, tiered=True)
    for _ in range(2):
        with pytest.raises(plm.CompilerError, match="(?s)kernel 'scale'.*-fno-such-option"):
            program.wait()
    assert not program.is_optimized
    check_scaling(program, 2)


def test_release_stops_the_build(sandbox):
    sandbox.gate.touch()
    program = compile_and_check(2, tiered=True)
    wait_until(sandbox.runs)
    del program
    sandbox.assert_tidy()


def test_exit_stops_the_build(sandbox):
    sandbox.gate.touch()
    sandbox.run("""
        import ctypes
        program = compile_and_check(2, tiered=True)
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(program))
        wait_until(plm.cache_folder().with_name("runs").exists)
        """)
    sandbox.assert_tidy()


@pytest.mark.parametrize(("no_cache", "runs"), [(0, 1), (1, 2)])
def test_fork_during_a_build(sandbox, no_cache, runs):
    sandbox.set("POLYLOOM_NO_CACHE", no_cache)
    sandbox.set("PYTHONWARNINGS", "ignore::DeprecationWarning")
    sandbox.gate.touch()
    sandbox.run("""
        program = compile_and_check(2, tiered=True)
        wait_until(plm.cache_folder().with_name("runs").exists)
        for waits in False, True:
            child = os.fork()
            if not child:
                check_scaling(program, 2)
                if waits:
                    plm.cache_folder().with_name("gate").unlink()
                    program.wait()
                    check_scaling(program, 2)
                sys.exit(program.is_optimized != waits)
            assert os.waitpid(child, 0)[1] == 0
        program.wait()
        check_scaling(program, 2)
        """)
    assert len(sandbox.runs()) == runs
    sandbox.assert_tidy()
