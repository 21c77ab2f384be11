"""The generator of Julia's ccall layer."""

import runpy
from pathlib import Path

import pytest

generator = runpy.run_path(str(Path(__file__).parents[2] / "bindings/julia/generate.py"))


def test_the_layer_matches_the_header():
    expected = generator["layer"](generator["HEADER"].read_text())
    assert generator["LAYER"].read_text() == expected, "run ./dev generate"


@pytest.mark.parametrize(
    ("c", "julia"),
    [
        ("typedef void (*plm_f)(void *user, int n);", "const plm_f = Ptr{Cvoid}"),
        (
            "PLM_API int plm_f(const char *const *end, int64_t n[3]);",
            "end_::Ptr{Cstring}, n::Ptr{Int64}",
        ),
        ("typedef enum plm_e { PLM_A = 1 << 2, /* b; c */ } plm_e;", "PLM_A = plm_e(1 << 2)"),
    ],
)
def test_declarations_are_translated(c, julia):
    assert julia in generator["layer"](c)


@pytest.mark.parametrize(
    "c",
    [
        "PLM_API FILE *plm_f(void);",
        "enum { PLM_A };",
        "int plm_count;",
        "typedef struct { int n; } plm_a;",
    ],
)
def test_nothing_is_skipped_in_silence(c):
    with pytest.raises(generator["UnreadableError"]):
        generator["layer"](c)
