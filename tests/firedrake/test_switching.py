"""enable and disable, the caches, and going back to loopy."""

import subprocess
import sys
import warnings
from importlib import metadata
from pathlib import Path

import firedrake as fd
import gem
import numpy as np
import pytest
import tsfc.loopy
from comparison import assert_close, enabled, random_function, values, who_assembles
from conftest import ENVIRONMENT
from firedrake import dx, inner
from forms import mass, space
from pyop2 import global_kernel

import polyloom as plm


def load(V):
    return inner(random_function(V), fd.TestFunction(V)) * dx


@pytest.mark.parametrize("make_form", [mass, load])
def test_caches_in_memory_keep_the_generators_apart(make_form):
    form = make_form(space("interval", "CG", 1))
    for _ in range(2):
        plm.firedrake.enable()
        plm.firedrake.enable()
        assert plm.firedrake.is_enabled()
        assert who_assembles(form) == "polyloom"
        plm.firedrake.disable()
        plm.firedrake.disable()
        assert not plm.firedrake.is_enabled()
        assert who_assembles(form) == "loopy"


def test_caches_on_disk_keep_the_generators_apart():
    form = mass(space("interval", "CG", 2))
    who_assembles(form)
    with enabled():
        who_assembles(form)
    script = """if True:
        from comparison import enabled, who_assembles
        from forms import mass, space
        import tsfc
        tsfc.driver.compile_integral = None  # so that only a hit can succeed
        form = mass(space("interval", "CG", 2))
        with enabled():
            assert who_assembles(form) == "polyloom"
        assert who_assembles(form) == "loopy"
    """
    folder = Path(__file__).parent
    subprocess.run([sys.executable, "-c", script], cwd=folder, env=ENVIRONMENT, check=True)


def test_assembly_builds_no_loopy_kernel(monkeypatch):
    monkeypatch.setattr(tsfc.loopy, "LoopyContext", None)
    with enabled():
        assert who_assembles(mass(space("interval", "CG", 4))) == "polyloom"


def test_a_small_kernel_is_inlined_into_the_wrapper(monkeypatch):
    libraries, load = [], global_kernel.load

    def record(*args, **kwargs):
        libraries.append(load(*args, **kwargs))
        return libraries[-1]

    form = 3 * mass(space("triangle", "CG", 1))
    monkeypatch.setattr(global_kernel, "load", record)
    with enabled():
        fd.assemble(form)
    (library,) = libraries
    symbols = subprocess.check_output(["nm", library._name], text=True).split()
    assert [name for name in symbols if "cell_integral" in name] == ["wrap_form00_cell_integral"]


def test_a_refusal_warns_once_or_is_an_error(monkeypatch):
    from polyloom.tsfc import expressions

    V = space("interval", "CG", 1)
    form = inner(fd.tanh(random_function(V)) * fd.TrialFunction(V), fd.TestFunction(V)) * dx
    expected = values(fd.assemble(form))
    monkeypatch.setattr(expressions, "_COMPOUNDS", expressions._COMPOUNDS - {gem.MathFunction})
    with enabled(strict=False), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert who_assembles(form) == "loopy"
        assert_close(values(fd.assemble(form)), expected)
    (warning,) = (w for w in caught if w.category is plm.firedrake.FallbackWarning)
    assert "MathFunction" in str(warning.message)
    with enabled(), pytest.raises(plm.UnsupportedError, match="POLYLOOM_STRICT.*MathFunction"):
        fd.assemble(form)


def test_data_of_the_wrong_type_is_still_refused():
    V = space("interval", "CG", 1)
    integers = fd.Function(V, dtype=np.int32)
    with enabled(), pytest.raises(ValueError, match="dtypes"):
        fd.Function(V).interpolate(2 * integers)


def test_an_untested_release(monkeypatch):
    monkeypatch.setattr(metadata, "version", lambda name: "2031.4.0")
    with pytest.raises(plm.UnsupportedError, match=r"tested with Firedrake 2026\.10.*2031\.4\.0"):
        plm.firedrake.enable()
    assert not plm.firedrake.is_enabled()
    with pytest.warns(UserWarning, match=r"2031\.4\.0"):
        plm.firedrake.enable(allow_untested=True)
    assert plm.firedrake.is_enabled()
