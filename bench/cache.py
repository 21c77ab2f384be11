"""A hit in the disk cache from a new process, beside loopy's own warm cache.

Polyloom's time runs from a kernel to a loaded program; loopy's, from a kernel to C source.
Takes the .json files of forms, and otherwise runs those in examples/forms.
"""

import os
import sys
import tempfile
from pathlib import Path

from examples.form import FORMS, Form

from ._measure import conclude, in_new_process, seconds

TARGET_SECONDS = 5e-3

del os.environ["LOOPY_NO_CACHE"], os.environ["POLYLOOM_NO_CACHE"]


def our_seconds(path, is_warm):
    import polyloom

    elapsed = seconds(polyloom.compile, Form(path).make_kernel(polyloom))
    assert polyloom.cache_stats().disk_hits == is_warm
    return elapsed


def loopy_seconds(path, is_warm):
    import loopy

    space = {"address_space": loopy.AddressSpace.LOCAL}
    kernel = Form(path).make_kernel(loopy, space, target=loopy.CTarget(), lang_version=(2018, 2))
    return seconds(lambda: loopy.generate_code_v2(kernel).device_code())


def warm_seconds(function, path, repeats):
    in_new_process(function, path, False, method="spawn")
    return min(in_new_process(function, path, True, method="spawn") for _ in range(repeats))


def main():
    slowest = 0.0
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = os.environ["POLYLOOM_CACHE_DIR"] = folder
        for path in map(Path, sys.argv[1:] or sorted(FORMS.glob("*.json"))):
            ours = warm_seconds(our_seconds, path, 5)
            theirs = warm_seconds(loopy_seconds, path, 1)
            slowest = max(slowest, ours)
            print(f"{path.stem:28} {ours * 1e3:6.2f} ms   loopy {theirs * 1e3:8.0f} ms")
    conclude(
        f"the slowest hit takes {slowest * 1e3:.2f} ms (target {TARGET_SECONDS * 1e3:.0f})",
        slowest < TARGET_SECONDS,
    )


if __name__ == "__main__":
    main()
