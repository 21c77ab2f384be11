"""Compiles and runs the element matrix of a Helmholtz problem, as Firedrake's TSFC wrote it."""

import sys
import time
import timeit

import numpy as np
from form import FORMS, Form

import polyloom as plm

TOLERANCE = 1e-12


def timed(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    return result, time.perf_counter() - start


def main():
    plm.set_setting("POLYLOOM_NO_CACHE", True)  # so that the timings are those of a first run
    form = Form(FORMS / "helmholtz_p2_tri.json")

    kernel, reading = timed(form.make_kernel, plm)
    code, generating = timed(plm.generate_code, kernel)
    program, compiling = timed(plm.compile, kernel)
    arguments = form.inputs()
    outputs = program(**arguments)
    error = form.relative_error(outputs)

    print(code.source)
    print(f"Form: {form.spec['form']}\n\nElement matrix:")
    print(np.array2string(outputs["A"], precision=4, suppress_small=True), end="\n\n")
    calling = min(timeit.repeat(lambda: program(**arguments), number=1000, repeat=20)) / 1000
    print(f"make_kernel     {reading * 1e3:8.3f} ms")
    print(f"generate_code   {generating * 1e3:8.3f} ms")
    print(f"compile         {compiling * 1e3:8.3f} ms, with the C compiler")
    print(f"a checked call  {calling * 1e6:8.3f} us")
    print(f"relative error  {error:8.1e} against the stored result")
    if not error <= TOLERANCE:
        sys.exit("The result is wrong.")


if __name__ == "__main__":
    main()
