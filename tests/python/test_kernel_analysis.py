"""`analyze`: machine loops tied to kernels, the roofline, and the pictures."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import polyloom as plm

sys.path.append(str(Path(__file__).parents[2] / "examples"))
from form import FORMS, Form

pytestmark = pytest.mark.skipif(
    not shutil.which("llvm-mca-16") or platform.machine() != "x86_64",
    reason="needs llvm-mca-16 on x86-64",
)


def typed(domains, statements):
    kernel = plm.make_kernel(domains, statements)
    return plm.add_dtypes(kernel, {x.name: np.float64 for x in kernel.args if x.name in set("abc")})


TRIAD = typed("{ [i] : 0 <= i < n }", "a[i] = b[i] + 2*c[i] {id=triad}")


@pytest.fixture(scope="module")
def two_nests():
    kernel = typed(
        ["{ [i,j] : 1 <= i, j < n }", "{ [k] : 0 <= k < n }"],
        """
        a[i,j] = 0.25*a[i,j-1] + a[i-1,j] {id=sweep}
        b[k] = 2*c[k] {id=scale}
        """,
    )
    return plm.analyze(kernel, n=100)


def test_loops_are_tied_to_inames_and_statements_busiest_first(two_nests):
    sweep, scale = (loop for loop in two_nests.loops if loop.is_main)
    assert (sweep.inames, sweep.statements, sweep.points(n=100)) == (["i", "j"], ["sweep"], 99**2)
    assert sweep.dependences == [("a", "sweep", "sweep", 1, True)]
    assert sweep.core.bottleneck == "recurrence"
    assert sweep.core.cycles >= 4
    assert (scale.inames, scale.statements, scale.dependences) == (["k"], ["scale"], [])
    assert "Loop over i > j: sweep" in str(two_nests)
    assert "bound by latency" in str(two_nests)


def test_a_recurrence_that_the_addresses_hide_comes_from_the_dependences():
    kernel = typed("{ [i] : m <= i < n }", "a[i] = sqrt(a[i - m])")
    (loop, *_) = plm.analyze(plm.assume(kernel, "1 <= m <= 2"), n=100, m=1).loops
    assert "memory" in loop.core.recurrences[0].through


def test_private_temporaries_carry_nothing():
    kernel = typed("{ [i] : 0 <= i < n }", "<> t = 2*b[i]\na[i] = a[i] + t*t")
    assert [loop.dependences for loop in plm.analyze(kernel).loops if loop.is_main] == [[]]


def test_a_loop_runs_through_the_functions_that_its_body_was_cut_into():
    form = Form(FORMS / "holzapfel_residual_p2_tet.json")
    kernel = form.make_kernel(plm)
    assert "PLM_PART" in plm.generate_code(kernel, shaped=True).source
    (loop,) = plm.analyze(kernel).loops
    assert loop.inames == ["ip"] and len(loop.statements) > 100
    assert not [text for text in loop.core.unknown if "plm_" in text]


def test_a_threaded_product_is_bound_by_its_register_tile():
    kernel = typed("{ [i,j,k] : 0 <= i, j, k < n }", "c[i,j] = sum(k, a[i,k]*b[k,j])")
    loops = plm.analyze(plm.auto_schedule(kernel), n=1000).loops
    assert loops[0].inames[-1] == "k_inner" and loops[0].vector_bytes
    assert not [text for loop in loops for text in loop.core.unknown if "plm_" in text]


def test_the_roofline_follows_the_sizes():
    small, large = plm.analyze(TRIAD, n=100), plm.analyze(TRIAD)
    assert (small.roofline.flops, small.roofline.traffic_bytes) == (200, 2400)
    assert (small.roofline.level, large.roofline.level) == ("L1", "memory")
    assert large.roofline.bottleneck == "bandwidth"
    assert large.roofline.seconds == 24 * large.sizes["n"] / large.machine.bandwidths["memory"]
    assert large.machine == plm.measure_machine()
    assert "(assumed)" in str(large)
    with pytest.raises(plm.NamingError, match="'m' is not a parameter"):
        plm.analyze(TRIAD, m=100)


def test_without_llvm_mca_the_rest_still_works(monkeypatch):
    monkeypatch.setenv("POLYLOOM_LLVM_MCA", "/no/such/llvm-mca")
    analysis = plm.analyze(TRIAD, n=100)
    assert analysis.roofline.flops == 200
    assert (analysis.loops[0].statements, analysis.loops[0].core) == (["triad"], None)
    assert "install LLVM 16" in str(analysis)


def test_the_pictures_show_the_figures(two_nests, tmp_path):
    pytest.importorskip("matplotlib")
    roofline = two_nests.plot_roofline(tmp_path / "roofline.png", seconds=1e-3)
    point = roofline.axes[0].lines[-1].get_xydata()[0]
    expected = [two_nests.roofline.intensity, two_nests.roofline.flops / 1e6]
    assert list(point) == pytest.approx(expected)
    assert (tmp_path / "roofline.png").read_bytes().startswith(b"\x89PNG")
    heights = [bar.get_height() for bar in two_nests.plot_ports().axes[0].patches]
    assert sum(heights) == pytest.approx(sum(two_nests.loops[0].core.pressure.values()))


def test_the_command_takes_a_stored_kernel(tmp_path):
    path = tmp_path / "triad.plm"
    path.write_bytes(TRIAD.to_bytes())

    def run(*words):
        command = [sys.executable, "-m", "polyloom", *words]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    assert run("count", path, "n=7").split()[:2] == ["flops", "14"]
    assert "Loop over i: triad" in run("analyze", path, "n=7")
