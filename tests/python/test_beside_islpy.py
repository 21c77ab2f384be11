"""islpy carries an isl of its own. Both must work in one process."""

import subprocess
import sys

import pytest

SCRIPT = """
import {}
import {}
import numpy

triangle = islpy.BasicSet("[n] -> {{ [i, j] : 0 <= j <= i < n and (i + j) mod 2 = 0 }}")
kernel = polyloom.make_kernel(triangle, "out[i] = sum(j, a[j])")
kernel = polyloom.add_dtypes(kernel, {{"a": numpy.int64}})
print(*polyloom.compile(kernel)(a=numpy.arange(5))["out"], end=" ")
print(islpy.Set("{{ [i, j] : 0 <= j <= i < 5 and (i + j) mod 2 = 0 }}").count_val())
"""


@pytest.mark.parametrize("order", [("islpy", "polyloom"), ("polyloom", "islpy")])
def test_either_may_be_imported_first(order):
    script = SCRIPT.format(*order)
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert output.stdout.split() == ["0", "1", "2", "4", "6", "9"], output.stderr
