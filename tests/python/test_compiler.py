"""Finding, running and stopping the C compiler."""

import os
import pty
import shlex
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from sandbox import compile_and_check, wait_until

import polyloom as plm


def compiled(instructions, **options):
    kernel = plm.make_kernel("{ [i] : 0 <= i < n }", instructions)
    return plm.compile(plm.add_dtypes(kernel, {"a": np.float64}), **options)


def test_odd_paths_stay_text_and_nothing_is_left(sandbox):
    compile_and_check(2)
    assert len(sandbox.runs()) == 1
    sandbox.assert_tidy()


@pytest.mark.parametrize("compiler", ["gcc", "clang", "tcc", "env 'gcc' -g", "env clang"])
@pytest.mark.parametrize("fast_math", [False, True])
def test_compilers(sandbox, compiler, fast_math):
    sandbox.set("POLYLOOM_CC", compiler)
    compile_and_check(3, fast_math=fast_math)


def test_a_compiler_with_quoted_arguments(sandbox):
    sandbox.set("POLYLOOM_CC", shlex.join([str(sandbox.compiler), "-DUNUSED=a b; false"]))
    compile_and_check(2)
    sandbox.set("POLYLOOM_CC", "gcc 'open")
    with pytest.raises(plm.UsageError, match="POLYLOOM_CC has a quote"):
        compile_and_check(2)


def test_a_missing_compiler_is_named(sandbox):
    sandbox.set("POLYLOOM_CC", "absent-cc -O2")
    with pytest.raises(plm.CompilerError, match="kernel 'scale'.*'absent-cc'.*missing"):
        compile_and_check(2)
    sandbox.set("POLYLOOM_CC", "")
    sandbox.set("PATH", sandbox.temporary)
    with pytest.raises(plm.CompilerError, match="no C compiler"):
        compile_and_check(2)


def test_a_failing_compiler_is_quoted(sandbox):
    sandbox.set("POLYLOOM_CFLAGS", "-fno-such-option")
    with pytest.raises(plm.CompilerError, match="(?s)exit status 1.*-fno-such-option"):
        compile_and_check(2)
    sandbox.assert_tidy()
    assert list(sandbox.cache.iterdir()) == []


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("exit 0", "failed to make its output"),
        ("kill -9 $$", "signal 9"),
        ("yes | head -c 1000000; exit 3", "exit status 3"),
        ('while [ "$1" != -o ]; do shift; done; echo junk > "$2"', "cannot load"),
    ],
)
def test_broken_compilers(sandbox, script, message):
    sandbox.compiler.write_text(f"#!/bin/sh\n{script}\n")
    with pytest.raises(plm.CompilerError, match=message):
        compile_and_check(2)
    sandbox.assert_tidy()


def test_a_missing_temporary_folder_is_named(sandbox):
    sandbox.temporary.rmdir()
    with pytest.raises(plm.CompilerError, match="temporary folder.*TMPDIR"):
        compile_and_check(2)


def test_overrides_come_before_the_environment(sandbox):
    plm.set_setting("POLYLOOM_CC", "gcc")
    try:
        compile_and_check(2)
    finally:
        plm.set_setting("POLYLOOM_CC", None)
    assert not sandbox.runs()
    compile_and_check(2)
    assert sandbox.runs()
    with pytest.raises(plm.NamingError, match="POLYLOOM_CXX.*POLYLOOM_CC"):
        plm.set_setting("POLYLOOM_CXX", "g++")


def test_a_host_that_ignores_its_children(sandbox):
    script = """
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        compile_and_check(2)
        plm.set_setting("POLYLOOM_CFLAGS", "-fno-such-option")
        try:
            compile_and_check(2)
        except plm.CompilerError as error:
            print(error)
        """
    assert "-fno-such-option" in sandbox.run(script)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_fast_math_keeps_infinities_and_the_hosts_denormals(sandbox, compiler):
    sandbox.set("POLYLOOM_CC", compiler)
    program = compiled("low = min(i, a[i])\nhigh = max(i, a[i])", fast_math=True)
    assert [*map(float, program(a=np.empty(0)).values())] == [-np.inf, np.inf]
    assert [*map(float, program(a=np.arange(3.0, 99.0)).values())] == [98, 3]
    assert (np.array([5e-324]) * 2).view(np.int64)[0] == 2


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_products_are_rounded_before_they_are_added(sandbox, compiler):
    sandbox.set("POLYLOOM_CC", compiler)
    a = 1 + np.random.default_rng(0).random(64) * 1e-8
    np.testing.assert_array_equal(compiled("out[i] = a[i] * a[i] - 1")(a=a)["out"], a * a - 1)


def test_ctrl_c_stops_the_compiler(sandbox):
    sandbox.gate.touch()
    with sandbox.start("compile_and_check(2)", stderr=subprocess.PIPE, text=True) as host:
        wait_until(sandbox.runs)
        host.send_signal(signal.SIGINT)
        assert host.communicate(timeout=120)[1].endswith("KeyboardInterrupt\n")
    sandbox.assert_tidy()
    assert list(sandbox.cache.iterdir()) == []


def test_a_signal_handlers_exception_comes_through(sandbox):
    def give_up(*_):
        raise TimeoutError

    sandbox.gate.touch()
    previous = signal.signal(signal.SIGALRM, give_up)
    try:
        with pytest.raises(TimeoutError):
            signal.setitimer(signal.ITIMER_REAL, 0.2)
            compile_and_check(2)
    finally:
        signal.signal(signal.SIGALRM, previous)
    sandbox.gate.unlink()
    compile_and_check(2)


def test_a_terminal_shows_progress_and_a_pipe_does_not(sandbox):
    sandbox.gate.touch()
    terminal, device = pty.openpty()
    with sandbox.start("compile_and_check(2)", stderr=subprocess.PIPE) as piped:
        wait_until(sandbox.runs)
        with sandbox.start("compile_and_check(3)", stderr=device) as watched:
            os.close(device)
            shown = os.read(terminal, 4096)
            sandbox.gate.unlink()
            while not shown.endswith(b"\r\x1b[K"):
                shown += os.read(terminal, 4096)
        assert piped.communicate()[1] == b""
    os.close(terminal)
    assert (piped.returncode, watched.returncode) == (0, 0)
    assert shown.startswith(b"\rpolyloom: compiling C (")


def test_only_old_workspaces_are_swept(sandbox):
    old, new, other = "polyloom-build-aaaaaa", "polyloom-build-bbbbbb", "polyloom-build-notes.txt"
    for name in old, new, other:
        Path(sandbox.temporary, name, "inner").mkdir(parents=True)
    for name in old, other:
        os.utime(sandbox.temporary / name, (0, 0))
    sandbox.run("compile_and_check(2)")
    assert sorted(os.listdir(sandbox.temporary)) == [new, other]
