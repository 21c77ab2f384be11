"""Kernel text to C source for finite element kernels, beside loopy.

Takes the .json files of forms, and otherwise runs those in examples/forms.
"""

import sys
from pathlib import Path
from statistics import geometric_mean

from ._measure import best_seconds, conclude

# isort: split
import loopy

import polyloom
from examples.form import FORMS, Form

TARGET = 300


def our_source(form):
    return polyloom.generate_code(form.make_kernel(polyloom)).source


def loopy_source(form):
    space = {"address_space": loopy.AddressSpace.LOCAL}
    kernel = form.make_kernel(loopy, space, target=loopy.CTarget(), lang_version=(2018, 2))
    return loopy.generate_code_v2(kernel).device_code()


def warm_up():
    """Keeps imports on first use out of the timings."""
    text = ("{ [i] : 0 <= i < 2 }", "<> t = i")
    loopy.generate_code_v2(loopy.make_kernel(*text, target=loopy.CTarget()))
    polyloom.generate_code(polyloom.make_kernel(*text))


def main():
    warm_up()
    ratios = []
    for path in map(Path, sys.argv[1:] or sorted(FORMS.glob("*.json"))):
        form = Form(path)
        ours = best_seconds(5, our_source, form)
        theirs = best_seconds(1, loopy_source, form)
        ratios.append(theirs / ours)
        print(
            f"{path.stem:28} {ours * 1e3:8.2f} ms   loopy {theirs * 1e3:8.0f} ms {ratios[-1]:6.0f}x"
        )
    mean = geometric_mean(ratios)
    conclude(f"{mean:.0f} times loopy in the geometric mean (target {TARGET})", mean >= TARGET)


if __name__ == "__main__":
    main()
