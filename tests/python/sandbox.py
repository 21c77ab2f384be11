"""An empty cache, an empty temporary folder and a C compiler that a test can watch and hold up."""

import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import numpy as np

import polyloom as plm

# It logs each run that makes a library, and waits while the file `gate` exists.
COMPILER = """#!/bin/sh
here=$(dirname "$0")
case "$*" in *-shared*) echo $$ >> "$here/runs";; esac
while [ -e "$here/gate" ]; do sleep 0.01; done
exec gcc "$@"
"""


def scaling(factor):
    kernel = plm.make_kernel("{ [i] : 0 <= i < n }", f"out[i] = {factor} * a[i]", name="scale")
    return plm.add_dtypes(kernel, {"a": np.float64})


def check_scaling(program, factor):
    a = np.arange(5.0)
    np.testing.assert_array_equal(program(a=a)["out"], factor * a)


def compile_and_check(factor, **options):
    program = plm.compile(scaling(factor), **options)
    check_scaling(program, factor)
    return program


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class Sandbox:
    def __init__(self, folder, monkeypatch):
        self.folder = folder / "with some 'blanks' $HOME"
        self.cache = self.folder / "cache"
        self.temporary = self.folder / "tmp"
        self.compiler = self.folder / "watched-gcc"
        self.gate = self.folder / "gate"
        self.temporary.mkdir(parents=True)
        self.compiler.write_text(COMPILER)
        self.compiler.chmod(0o755)
        self.set = lambda name, value: monkeypatch.setenv(name, str(value))
        self.set("POLYLOOM_CACHE_DIR", self.cache)
        self.set("POLYLOOM_CC", self.compiler)
        self.set("TMPDIR", self.temporary)
        monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
        monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")

    def runs(self):
        """The process of each run of the compiler so far."""
        log = self.folder / "runs"
        return [int(pid) for pid in log.read_text().split()] if log.exists() else []

    def entries(self):
        return sorted(self.cache.glob("*.plm"))

    def assert_tidy(self):
        assert list(self.temporary.iterdir()) == []
        assert not any(map(is_alive, self.runs()))

    def command(self, script):
        prelude = "import os, signal, sys\nfrom sandbox import *\n"
        return [sys.executable, "-c", prelude + textwrap.dedent(script)]

    def start(self, script, **options):
        return subprocess.Popen(self.command(script), **options)

    def run(self, script):
        done = subprocess.run(self.command(script), capture_output=True, text=True, timeout=240)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout
