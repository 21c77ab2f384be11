"""A function of C, whose name depends on the type of its argument."""

import loopy as lp
import numpy as np
from constantdict import constantdict
from loopy.version import LOOPY_USE_LANGUAGE_VERSION_2018_2  # noqa: F401

rng = np.random.default_rng(0)


class Cube(lp.ScalarCallable):
    def with_types(self, arg_id_to_dtype, callables_table):
        dtype = arg_id_to_dtype.get(0)
        if dtype is None:
            return self, callables_table
        types = constantdict({0: dtype, -1: dtype})
        typed = self.copy(name_in_target=f"cube{dtype.itemsize}", arg_id_to_dtype=types)
        return typed, callables_table

    def generate_preambles(self, target):
        c_type = {"cube4": "float", "cube8": "double"}[self.name_in_target]
        yield "50_cube", f"static {c_type} {self.name_in_target}({c_type} x) {{ return x*x*x; }}"


knl = lp.make_kernel(
    "{[i]: 0<=i<n}", "y[i] = cube(x[i] + cube(x[0]))", target=lp.ExecutableCTarget()
)
knl = lp.register_callable(lp.split_iname(knl, "i", 2), "cube", Cube("cube"))
results = [knl(x=rng.random(5, dtype))[1] for dtype in (np.float32, np.float64)]
