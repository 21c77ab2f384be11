"""The Python examples in the manual run."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/python.md",
        "docs/maps.md",
        "docs/calls.md",
        "docs/compiling.md",
        "docs/transform-loops.md",
        "docs/transform-data.md",
        "docs/compute.md",
        "docs/threads.md",
        "docs/loopy.md",
    ],
)
def test_examples_run(page):
    if page == "docs/loopy.md":
        pytest.importorskip("loopy")
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert examples
    exec(compile("\n".join(examples), page, "exec"), {})
