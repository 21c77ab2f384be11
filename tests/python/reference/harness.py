"""Holds compiled kernels against the interpreter."""

import contextlib
import ctypes
import mmap
import os
import random
import re
import shutil
from dataclasses import dataclass, field

import numpy as np

import polyloom as plm

from . import render
from .generator import OUTPUTS
from .interpreter import Interpreter, NoExactAnswer
from .model import EXTENT, INDEX_ARRAY, LARGEST_SIZE, SIZES

# Read on import, because the tests then clear the environment.
SCALE = float(os.environ.get("POLYLOOM_TEST_SCALE", "1"))
CFLAGS = os.environ.get("POLYLOOM_CFLAGS")
if CFLAGS:
    os.environ.pop("LD_PRELOAD", None)  # a sanitizer's runtime would only slow the C compiler

BATCHES = 2
RUNS = 3
ALWAYS_THREADS = "-DPLM_LEAST_WORK=0"

_mprotect = ctypes.CDLL(None).mprotect
_mprotect.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int]


def seeds(count):
    return range(round(count * SCALE))


@dataclass
class Case:
    """The parts run one after the other. Each step is (function, arguments, keywords)."""

    seed: int
    parts: list
    steps: list = field(default_factory=list)

    def __str__(self):
        steps = [
            f"{name}{(*arguments,)} {keywords or ''}" for name, arguments, keywords in self.steps
        ]
        return "\n".join([f"seed {self.seed}", *map(render.listing, self.parts), *steps])

    @property
    def arguments(self):
        variables = (item for part in self.parts for item in part.variables.items())
        return {name: variable for name, variable in variables if variable.role != "temporary"}

    def arguments_of(self, function):
        return [arguments for name, arguments, _ in self.steps if name == function]

    def kernel(self):
        kernels = [render.kernel(part) for part in self.parts]
        kernel = plm.fuse_kernels(kernels) if len(kernels) > 1 else kernels[0]
        for step in self.steps:
            kernel = apply(kernel, step)
        return kernel


def apply(kernel, step):
    name, arguments, keywords = step
    return getattr(plm, name)(kernel, *arguments, **keywords)


@contextlib.contextmanager
def reporting(case):
    """Adds the case to any failure."""
    try:
        yield
    except Exception as error:
        raise AssertionError(f"{type(error).__name__}: {error}\n{case}") from error


@contextlib.contextmanager
def threads(count):
    plm.set_thread_count(count)
    try:
        yield
    finally:
        plm.set_thread_count(None)


def compile_quickly(kernel, *, optimize=False, vector_bytes=None):
    """tcc is much the quickest, but it has no complex numbers, threads, vectors or sanitizers."""
    source = plm.generate_code(kernel).source
    is_plain = not any(word in source for word in ("Complex", "PLM_OMP", "vector_size"))
    settings = {"POLYLOOM_NO_CACHE": 1, "POLYLOOM_CFLAGS": CFLAGS}
    settings["POLYLOOM_VECTOR_BYTES"] = vector_bytes
    if not (optimize or CFLAGS):
        use_tcc = is_plain and shutil.which("tcc")
        settings |= {"POLYLOOM_CC": "tcc"} if use_tcc else {"POLYLOOM_CFLAGS": "-O0"}
    if "PLM_OMP" in source:
        settings["POLYLOOM_CFLAGS"] = f"{settings['POLYLOOM_CFLAGS'] or ''} {ALWAYS_THREADS}"
    try:
        for name, value in settings.items():
            plm.set_setting(name, value)
        return plm.compile(kernel)
    finally:
        for name in settings:
            plm.set_setting(name, None)


def fenced(values, layout, at_end):
    """A copy that touches a protected page, so that an access just outside it crashes."""
    if layout == "F":
        return fenced(values.T, "C", at_end).T
    if layout == "batches of F":
        axes = (0, *range(values.ndim - 1, 0, -1))
        return fenced(values.transpose(axes), "C", at_end).transpose(axes)
    if layout == "strided":
        spread = fenced(np.repeat(values[::-1], 2, axis=-1), "C", at_end)
        return spread[::-1][..., int(at_end) :: 2]
    page = mmap.PAGESIZE
    span = (values.nbytes // page + 1) * page
    memory = np.frombuffer(mmap.mmap(-1, span + 2 * page), np.uint8)
    for fence in (0, page + span):
        assert _mprotect(memory.ctypes.data + fence, page, 0) == 0
    start = page + (span - values.nbytes if at_end else 0)
    placed = memory[start : start + values.nbytes].view(values.dtype).reshape(values.shape)
    placed[...] = values
    return placed


def batched_names(case):
    return [name for _, names in case.arguments_of("to_batched") for name in names]


def draw_arguments(case, run):
    """Each argument's values depend on its name alone, so that they survive shrinking."""
    values = {}
    for name, variable in case.arguments.items():
        generator = np.random.default_rng([case.seed, run, *name.encode()])
        shape = (BATCHES,) * (name in batched_names(case)) + (EXTENT,) * variable.rank
        if name in SIZES:
            drawn = generator.integers([3, 1, 0][run], [LARGEST_SIZE + 1, LARGEST_SIZE, 3][run])
        elif name == INDEX_ARRAY:
            drawn = generator.integers(0, LARGEST_SIZE + 1, shape)
        else:
            least = 0 if variable.dtype.kind in "bu" else -3
            drawn = generator.integers(least, 2 if variable.dtype.kind == "b" else 5, shape)
            if variable.dtype.kind == "c":
                drawn = drawn + 1j * generator.integers(-2, 3, shape)
        values[name] = np.array(drawn, variable.dtype)
    for (fixed,) in case.arguments_of("fix_parameters"):
        values |= {name: np.array(fixed[name], values[name].dtype) for name in fixed}
    return values


def interpret(case, inputs, backwards=None):
    """The arguments afterwards, and how far into each array the accesses reach."""
    results = {name: value.copy() for name, value in inputs.items()}
    batched, reaches = batched_names(case), []
    for batch in range(BATCHES if batched else 1):
        views = results | {name: results[name][batch, ...] for name in batched}
        for part in case.parts:
            reaches += Interpreter(part, views, backwards).run().reach.items()
    return results, reaches


def extents(argument, sizes):
    """The shape that the kernel asks for."""
    known = {name: int(sizes[name]) for name in SIZES if name in sizes}
    return tuple(
        EXTENT if "auto" in str(e) or "_shape" in str(e) else max(0, eval(str(e), {}, known))
        for e in argument.shape
    )


def as_passed(case, name, values):
    for array, axis, count in case.arguments_of("split_array_axis"):
        if array == name:
            values = values.reshape(*values.shape[:axis], -1, count, *values.shape[axis + 1 :])
    return values


def layout_of(case, name):
    tags = [tags for array, tags in case.arguments_of("tag_array_axes") if array == name]
    if tags:
        return tags[-1][0].upper()
    layout = case.arguments[name].layout
    return "batches of F" if layout == "F" and name in batched_names(case) else layout


def is_outreached(case, name, array, reach):
    if not reach or array is None or not case.arguments[name].is_inferred:
        return False
    return np.any(np.greater(reach, array.shape[-len(reach) :]))


def call_unless_too_small(case, program, arguments):
    """An inferred extent need not serve the sizes at which its furthest access does not happen."""
    try:
        program(**arguments)
    except plm.ArgumentError as error:
        found = re.search(r"out of the bounds of '(\w+)'", str(error))
        if not (found and found[1] in case.arguments and case.arguments[found[1]].is_inferred):
            raise
        return False
    return True


def compare_run(case, program, run):
    inputs = draw_arguments(case, run)
    expected, reaches = interpret(case, inputs)
    passed, windows = {}, {}
    for argument in program.args:
        name = argument.name
        if argument.role == "array":
            windows[name] = (*map(slice, extents(argument, inputs)), ...)
            values = as_passed(case, name, inputs[name])[windows[name]]
            passed[name] = fenced(values, layout_of(case, name), at_end=(run + case.seed) % 2 == 0)
        elif name in inputs:
            passed[name] = inputs[name][()]
    if not call_unless_too_small(case, program, passed):
        return False
    for name, reach in reaches:
        assert not is_outreached(case, name, passed.get(name), reach), f"{name} needs {reach}"
    sizes = {name: int(inputs[name]) for name in SIZES if name in inputs}
    for name, window in windows.items():
        wanted = as_passed(case, name, expected[name])[window]
        wrong = np.argwhere(np.atleast_1d(passed[name] != wanted))
        assert not len(wrong), (
            f"wrong answer: with {sizes}, {name}{wrong[0]} is "
            f"{passed[name][passed[name] != wanted][0]}, not {wanted[passed[name] != wanted][0]}"
        )
    for name in expected.keys() & OUTPUTS.keys() - windows.keys():
        assert np.array_equal(expected[name], inputs[name]), f"the output {name} is gone"
    return True


def compare(case, kernel, *, optimize=False, program=None):
    """Runs the kernel on large, middling and small sizes. Gives how many had an exact answer."""
    vector_bytes = [16, 32, 64][case.seed % 3]
    program = program or compile_quickly(kernel, optimize=optimize, vector_bytes=vector_bytes)
    compared = 0
    for run in range(RUNS):
        with contextlib.suppress(NoExactAnswer), threads([3, 2, 4][run]):
            compared += compare_run(case, program, run)
    return compared


def random_for(purpose, seed):
    return random.Random(f"{purpose} {seed}")
