"""A loop near the greatest int64 runs in full, or the call is refused."""

import numpy as np
import pytest
from devices import TARGET

import polyloom as plm

GREATEST = 2**63 - 1


@pytest.mark.parametrize("target", ["c", TARGET])
@pytest.mark.parametrize(
    ("domain", "refused"),
    [
        ("{ [i] : n - 3 <= i <= n }", GREATEST),
        ("{ [i] : n - 3 <= i <= n + 5 }", GREATEST - 5),
        ("{ [i] : n - 6 <= i < n and i % 4 = 0 }", GREATEST - 2),
        ("{ [j, i] : n - 1 <= j < n and j - 2 <= i <= j + 1 }", GREATEST),
    ],
)
def test_a_counter_must_fit_past_its_last_value(domain, refused, target):
    loops = "[j, i]" if "j" in domain else "i"
    program = plm.compile(plm.make_kernel(domain, f"out[0] = sum({loops}, n - i + 1)"), target)
    last = refused - 1
    np.testing.assert_array_equal(program(n=last)["out"], program(n=last % 64)["out"])
    with pytest.raises(plm.ArgumentError, match="the loop 'i' counts in 64 bits"):
        program(n=refused)


def test_a_constant_bound_is_refused_at_once():
    kernel = plm.make_kernel(f"{{ [i] : {GREATEST - 3} <= i <= {GREATEST} }}", "b[0] = sum(i, 1)")
    with pytest.raises(plm.LimitError, match=f"cannot run to {GREATEST}"):
        plm.generate_code(kernel)
