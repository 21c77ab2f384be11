"""Every run starts with empty caches of its own, which the processes that it starts share."""

import os
import tempfile

import pytest

import polyloom as plm

CACHES = tempfile.TemporaryDirectory(prefix="polyloom-firedrake-")
for variable in ("PYOP2_CACHE_DIR", "FIREDRAKE_TSFC_KERNEL_CACHE_DIR", "XDG_CACHE_HOME"):
    os.environ[variable] = os.path.join(CACHES.name, variable.lower())
# PETSc takes pytest's command line for its own, and would list it as unused.
os.environ["PETSC_OPTIONS"] = "-options_left 0"
# From before MPI starts, which leaves variables that would confuse another job.
ENVIRONMENT = dict(os.environ)


def pytest_unconfigure():
    CACHES.cleanup()


@pytest.fixture(autouse=True)
def _start_from_stock():
    yield
    plm.firedrake.disable()
    plm.set_setting("POLYLOOM_STRICT", None)
