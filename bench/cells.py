"""Forms over many cells as auto_schedule leaves them, beside loopy's C in a loop, on one thread.

Takes the .json files of forms, and otherwise runs those in examples/forms.
"""

import ctypes
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

from ._measure import best_in_turns, conclude

# isort: split
import numpy as np
from numpy.typing import NDArray

import polyloom as plm
from examples.form import FORMS, Form

from .forms import loopy_source

Arrays = dict[str, NDArray[np.generic]]
CELLS, REPEATS = 1003, 15
TARGET, LEAST_SPEED = 2, 0.95
FIREDRAKE_FLAGS = ["-std=gnu11", "-march=native", "-O3", "-ffast-math"]


def distinct_cells(form: Form) -> Arrays:
    noise = np.random.default_rng(0)
    arrays = {name: np.stack([array] * CELLS) for name, array in form.inputs().items()}
    for array in arrays.values():
        if array.dtype.kind == "f":
            array *= 1 + 1e-3 * noise.random(array.shape)
    return arrays


def loopy_loop(form: Form, arrays: Arrays) -> Callable[[], object]:
    """loopy's function for one cell, inlined into a loop as PyOP2 has it."""
    cells = ", ".join(f"(void *)({name} + cell * {a[0].nbytes}L)" for name, a in arrays.items())
    source = (
        f"{loopy_source(form)}\n"
        f"void all_cells({', '.join(f'char *{name}' for name in arrays)})\n"
        f"{{ for (int cell = 0; cell < {CELLS}; ++cell) {form.spec['function']}({cells}); }}\n"
    )
    linking = ["-fPIC", "-fno-semantic-interposition", "-shared", "-lm"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "cells.c").write_text(source)
        command = ["gcc", *FIREDRAKE_FLAGS, "cells.c", "-o", "cells.so", *linking]
        subprocess.run(command, cwd=folder, check=True)
        function = ctypes.CDLL(f"{folder}/cells.so").all_cells
    pointers = [ctypes.c_void_p(array.ctypes.data) for array in arrays.values()]
    return lambda: function(*pointers)


def compare(path: Path) -> tuple[float, float]:
    """Gives the scheduled kernel's speed over loopy's, and over the unscheduled kernel's."""
    form = Form(path)
    ours, plain, theirs = (distinct_cells(form) for _ in range(3))
    kernel = plm.to_batched(form.make_kernel(plm), "cells", list(ours))
    scheduled = plm.compile(plm.auto_schedule(kernel), fast_math=True)
    unscheduled = plm.compile(kernel, fast_math=True)
    runs = [lambda: scheduled(**ours), lambda: unscheduled(**plain), loopy_loop(form, theirs)]
    best, before, baseline = best_in_turns(REPEATS, *runs)
    assert np.linalg.norm(ours["A"] - theirs["A"]) < 1e-11 * np.linalg.norm(theirs["A"])
    print(
        f"{path.stem:28} {1e9 * best / CELLS:10.1f} ns a cell   {baseline / best:.2f}x loopy"
        f"   {before / best:.2f}x unscheduled"
    )
    return baseline / best, before / best


def main() -> None:
    plm.set_thread_count(1)
    ratios = [compare(Path(path)) for path in sys.argv[1:] or sorted(FORMS.glob("*.json"))]
    over_loopy, over_plain = zip(*ratios, strict=True)
    mean = geometric_mean(over_loopy)
    conclude(
        f"{mean:.2f} times loopy in the geometric mean (target {TARGET})",
        mean >= TARGET and min(over_plain) >= LEAST_SPEED,
    )


if __name__ == "__main__":
    main()
