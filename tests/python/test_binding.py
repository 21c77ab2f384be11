"""The spellings that the package takes, the values that it refuses, and its objects' lifetimes."""

import ast
import gc
import pickle
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import islpy
import namedisl
import numpy as np
import pytest
from sandbox import wait_until

import polyloom as plm
from polyloom import _abi, _core, errors

LINE = "{ [i] : 0 <= i < n }"
DOUBLE = "out[i] = 2 * a[i]"
HEADER = (Path(__file__).parents[2] / "capi/include/polyloom.h").read_text()


def doubling(*data, **options):
    return plm.make_kernel(LINE, DOUBLE, [*data, ...], **options)


def typed_doubling():
    return plm.add_and_infer_dtypes(doubling(), {"a": np.float64})


def test_constants_agree_with_the_header():
    enumerators = {name: int(value) for name, value in re.findall(r"PLM_(\w+) = (\d+)", HEADER)}
    ours = {name: value for name, value in vars(_abi).items() if name.isupper()}
    assert ours.items() <= enumerators.items()
    statuses = [value for name, value in enumerators.items() if name.startswith("ERROR_")]
    classes = {errors.error_type(status) for status in statuses} - {plm.Error}
    assert len(classes) == len(statuses)
    assert all(getattr(plm, cls.__name__) is cls for cls in classes)


def test_the_stub_lists_what_the_extension_has():
    stub = ast.parse(Path(plm.__file__).with_name("_core.pyi").read_text())
    listed = {node.name for node in stub.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    assert listed == {name for name in vars(_core) if not name.startswith("__")}


@pytest.mark.parametrize(
    "domains",
    [LINE, [LINE], islpy.BasicSet("[n] -> " + LINE), [namedisl.make_set("[n] -> " + LINE)]],
)
def test_spellings_of_domains(domains):
    kernel = plm.make_kernel(domains, ["<> t = i", "out[i] = 2 * t"], "...")
    assert plm.compile(kernel)(n=3)["out"].tolist() == [0, 2, 4]


@pytest.mark.parametrize("shape", ["n", ("n",), ["n"], plm.auto, (plm.auto,), (None,), None])
def test_spellings_of_shapes(shape):
    assert doubling(plm.GlobalArg("a", plm.auto, shape)).arg_dict["a"].shape == ("n",)


def test_spellings_of_tags():
    kernel = plm.make_kernel("{ [i, j] : 0 <= i, j < 2 }", "out[i, j] = 1")
    tagged = plm.tag_inames(kernel, "i:unr, j:unr")
    assert tagged != kernel
    for tags in ({"i": "unr", "j": "unr"}, {"i,j": "unr"}, [("i", "unr"), ("j", "unr")]):
        assert plm.tag_inames(kernel, tags) == tagged
    assert plm.tag_inames(kernel, {"i": None}) == kernel


def test_plain_names_only_place_arguments():
    kernel = plm.make_kernel(LINE, "out[i] = c * a[i] + b[i]", ["out, c", "n", "b", ...])
    assert [(argument.name, argument.role) for argument in kernel.args] == [
        ("out", "array"),
        ("c", "value"),
        ("n", "value"),
        ("b", "array"),
        ("a", "array"),
    ]


def test_defaults_reach_declared_and_inferred_arrays():
    kernel = plm.make_kernel(
        "{ [i, j] : 0 <= i, j < 3 }",
        "out[i, j] = a[i, j] + b[i, j]",
        [plm.GlobalArg("a", float), plm.GlobalArg("b", float, order="C", offset=0), ...],
        default_order="F",
        default_offset=plm.auto,
    )
    assert {name for name in kernel.arg_dict if "offset" in name} == {"a_offset", "out_offset"}
    values = np.arange(9.0).reshape(3, 3)
    out = plm.compile(kernel)(a=np.asfortranarray(values), b=values)["out"]
    assert out.flags.f_contiguous
    np.testing.assert_array_equal(out, 2 * values)


@pytest.mark.parametrize("value", [-3, 0.1, 1e300, 2 - 1j, True, np.float32(0.5), -np.inf, np.nan])
def test_fixed_parameters_keep_their_value(value):
    kernel = plm.make_kernel(LINE, "out[i] = c", fixed_parameters={"n": np.int64(1), "c": value})
    np.testing.assert_array_equal(plm.compile(kernel)()["out"], [value])


@pytest.mark.parametrize(
    "table", [[[1, 2], [3, 4]], np.array([[1.0, 3], [2, 4]]).T, np.array([[1, 2], [3, 4]], ">f8")]
)
def test_spellings_of_tables(table):
    data = [plm.TemporaryVariable("t", float, initializer=table, read_only=True), ...]
    kernel = plm.make_kernel("{ [i] : 0 <= i < 2 }", "out[i] = t[0, i]", data)
    assert plm.compile(kernel)()["out"].tolist() == [1, 2]


def test_a_kernel_describes_itself():
    data = [
        plm.GlobalArg("a", np.float32, (4, "n + 1")),
        plm.TemporaryVariable("s,t", shape=()),
        ...,
    ]
    kernel = plm.make_kernel(LINE, ["s = a[0, i]", "t = s", "out[i] = t"], data, name="copy")
    a, out = kernel.arg_dict["a"], kernel.arg_dict["out"]
    assert (kernel.name, kernel.inames) == ("copy", ("i",))
    assert [temporary.name for temporary in kernel.temporaries] == ["s", "t"]
    assert "out[i] = t" in str(kernel)
    del kernel
    assert (a.dtype, a.shape, a.is_output) == (np.float32, (4, "n + 1"), False)
    assert (out.dtype, out.shape, out.is_output) == (None, ("n",), True)


def test_declarations_print_and_pickle():
    declaration = pickle.loads(pickle.dumps(plm.GlobalArg("a, b", "int8", order="F")))
    assert repr(declaration) == "polyloom.ArrayArg('a, b', dtype='int8', order='F')"
    assert (declaration.name, declaration.shape) == ("a, b", None)
    assert list(doubling(declaration).arg_dict)[:2] == ["a", "b"]


def test_equal_kernels_are_one_key():
    assert len({doubling(), doubling(), typed_doubling()}) == 2
    assert doubling() != "a kernel"


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        (lambda: plm.make_kernel(3, DOUBLE), "domains"),
        (lambda: plm.make_kernel([None], DOUBLE), "domains"),
        (lambda: plm.make_kernel(LINE, None), "instructions"),
        (lambda: plm.make_kernel(LINE, DOUBLE.encode()), "instructions"),
        (lambda: plm.make_kernel(LINE, DOUBLE + "\0 + 1"), "NUL.* 17"),
        (lambda: plm.make_kernel(LINE, DOUBLE + " # \udc80"), "surrogate"),
        (lambda: plm.make_kernel(LINE, DOUBLE, 3), "kernel_data"),
        (lambda: doubling(3), "kernel_data"),
        (lambda: doubling(name=3), "name"),
        (lambda: doubling(assumptions=np.ones(2)), "assumptions"),
        (lambda: doubling(default_order="K"), "default_order"),
        (lambda: doubling(default_offset=1.5), "default_offset"),
        (lambda: plm.GlobalArg(None), "name"),
        (lambda: plm.GlobalArg("a", target="c"), "target"),
        (lambda: plm.GlobalArg("a", float, dtype=float), "twice"),
        (lambda: plm.ValueArg("n", int, 1, False, True, None, 0), "at most 6"),
        (lambda: doubling(plm.GlobalArg("a", is_input="yes")), "is_input"),
        (lambda: doubling("a", "a"), "'a'"),
        (lambda: doubling("i"), "'i'"),
        (lambda: doubling(plm.GlobalArg("a", "nonsense")), "nonsense"),
        (lambda: doubling(plm.GlobalArg("a", np.float16)), "float16"),
        (lambda: doubling(plm.GlobalArg("a", shape=[{}])), "shape"),
        (lambda: doubling(plm.GlobalArg("a", shape=2**70)), "shape"),
        (lambda: doubling(plm.GlobalArg("a", order="K")), "order"),
        (lambda: doubling(plm.GlobalArg("a", address_space="local")), "address_space"),
        (lambda: doubling(plm.TemporaryVariable("t", address_space=[])), "address_space"),
        (lambda: doubling(plm.TemporaryVariable("t", int, initializer=[0.5])), "'t'"),
        (lambda: doubling(plm.TemporaryVariable("t", initializer=[[1], [2, 3]])), "'t'"),
        (lambda: plm.add_dtypes(doubling(), ["a"]), "dtype_dict"),
        (lambda: plm.fix_parameters(doubling(), n="3"), "'n'"),
        (lambda: plm.fix_parameters(doubling(), n=10**5000), "'n'"),
        (lambda: plm.split_iname("kernel", "i", 2), "Kernel"),
        (lambda: plm.split_iname(doubling(), "i", 2.0), "inner_length"),
        (lambda: plm.split_iname(doubling(), "i", 2, slabs=(1,)), "slabs"),
        (lambda: plm.split_iname(doubling(), "i", 2, slabs=(0, 2**40)), "last_slab"),
        (lambda: plm.tag_inames(doubling(), {"i": 3}), "iname_to_tag"),
        (lambda: plm.generate_code(typed_doubling(), target="cobol"), "cobol"),
        (lambda: plm.compile(typed_doubling(), fast_math="no"), "fast_math"),
        (lambda: plm.set_setting("POLYLOOM_CC", 1.5), "value"),
    ],
)
def test_bad_values_are_refused(mistake, named):
    with pytest.raises(plm.Error, match=named):
        mistake()


def test_building_keeps_no_references():
    extent, table = "".join(["n + ", "0"]), np.ones(2)

    def exercise():
        data = [plm.GlobalArg("a", float, (extent,)), plm.TemporaryVariable("t", initializer=table)]
        kernel = plm.split_iname(doubling(*data), "i", 2)
        assert repr(kernel.args) and plm.generate_code(kernel).source
        with pytest.raises(plm.Error):
            doubling(plm.GlobalArg("a", float, (extent, {})))

    def counts():
        gc.collect()
        return [sys.getrefcount(value) for value in (extent, table, plm.Kernel, plm.Builder)]

    exercise()
    before = counts()
    for _ in range(50):
        exercise()
    assert counts() == before


def test_threads_share_kernels_and_programs():
    kernel = typed_doubling()
    program = plm.compile(kernel)
    source = plm.generate_code(plm.split_iname(kernel, "i", 4)).source

    def work(size):
        a = np.arange(float(size))
        assert plm.generate_code(plm.split_iname(kernel, "i", 4)).source == source
        return all(np.array_equal(program(a=a)["out"], 2 * a) for _ in range(50))

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(work, range(1000, 33000, 1000)))


def test_a_running_kernel_lets_other_threads_run():
    """The kernel raises a flag, waits a minute at most for Python's, and notes if it saw that."""
    code = """
        volatile int32_t *shared = flags;
        shared[0] = 1;
        for (int k = 0; k < 60000 && !shared[1]; k++) usleep(1000);
        shared[2] = shared[1];
        """
    kernel = plm.make_kernel(
        [],
        f"flags = `{code}`(flags)",
        [plm.GlobalArg("flags", np.int32, 3)],
        preambles=["int usleep(unsigned);"],
    )
    flags = np.zeros(3, np.int32)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(plm.compile(kernel), flags=flags)
        wait_until(lambda: flags[0] or running.done())
        flags[1] = 1
    assert running.result()["flags"].tolist() == [1, 1, 1]
