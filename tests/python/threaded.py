"""What the tests of loops on threads share."""

import numpy as np
from reference.harness import compile_quickly, threads

import polyloom as plm

LINE = "{ [i] : 0 <= i < n }"
A = np.random.default_rng(1).integers(-9, 10, (37, 23)).astype(float)


def make(domains, instructions, tags="i:g.0", data=(), **dtypes):
    kernel = plm.make_kernel(domains, instructions, [*data, ...], seq_dependencies=True)
    return plm.tag_inames(plm.add_dtypes(kernel, dtypes or {"a": np.float64}), tags)


def run(kernel, count=3, **arguments):
    with threads(count):
        return compile_quickly(kernel)(**arguments)


def owners(domain=LINE):
    """Records the thread of each iteration."""
    text = "extern pure uint64 pthread_self()\nout[i] = pthread_self() + a[i]"
    return make(domain, text, a=np.uint64)


def count_owners(program, n):
    return len(set(program(a=np.zeros(n, np.uint64))["out"]))
