"""Writes Julia's ccall layer from polyloom.h."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADER = ROOT / "capi/include/polyloom.h"
LAYER = ROOT / "julia/src/LibPolyloom.jl"

OPENING = '''\
# Generated from capi/include/polyloom.h by `./dev generate`. Do not edit.

"The C ABI, name for name. polyloom.h gives the contracts."
module LibPolyloom

# Polyloom sets this to the library's path before the first call.
library::String = ""

"""
    @shielded library.f(x::T)::R

A `@ccall` that may take long, so other threads collect garbage without waiting for it. isl shares
GMP with Julia, whose allocator there can start a collection or deliver Ctrl-C. Finalizers must not
run on a thread that others do not wait for, and no exception may cross the library's frames, so
both are put off until the call returns.
"""
macro shielded(call)
    return esc(quote
        GC.enable_finalizers(false)
        Base.sigatomic_begin()
        try
            @ccall gc_safe=true $call
        finally
            GC.enable_finalizers(true)
            Base.sigatomic_end()
        end
    end)
end
'''

CLOSING = """\
for name in names(@__MODULE__; all=true)
    startswith(String(name), r"plm_"i) && @eval export $name
end

end # module
"""

SCALARS = {
    "void": "Cvoid",
    "char": "Cchar",
    "unsigned char": "Cuchar",
    "_Bool": "Bool",
    "bool": "Bool",
    "int": "Cint",
    "unsigned": "Cuint",
    "unsigned int": "Cuint",
    "long": "Clong",
    "float": "Cfloat",
    "double": "Cdouble",
    "size_t": "Csize_t",
    "ptrdiff_t": "Cptrdiff_t",
    "intptr_t": "Int",
    "uintptr_t": "UInt",
    **{f"int{bits}_t": f"Int{bits}" for bits in (8, 16, 32, 64)},
    **{f"uint{bits}_t": f"UInt{bits}" for bits in (8, 16, 32, 64)},
}

# C allows these as the names of parameters.
RESERVED = re.compile(
    "baremodule|begin|catch|elseif|end|export|false|finally|function|global|import|let|library"
    "|local|macro|module|quote|true|try|using"
)

# These run for every call of a kernel, and neither use isl nor report progress.
QUICK = re.compile("plm_call_(set_|prepare)")


class UnreadableError(Exception):
    """The header holds C that has no translation here."""


def julia_type(c_type: str) -> str:
    depth = c_type.count("*")
    base = " ".join(word for word in re.findall(r"\w+", c_type) if word not in ("const", "struct"))
    if base == "char" and depth:
        name, depth = "Cstring", depth - 1
    elif base.startswith("plm_"):
        name = base
    elif base in SCALARS:
        name = SCALARS[base]
    else:
        raise UnreadableError(f"the type '{c_type.strip()}'")
    return "Ptr{" * depth + name + "}" * depth


def parameter(declaration: str) -> tuple[str, str]:
    """Its name and its type in Julia."""
    found = re.fullmatch(r"(.*[\s*])(\w+) ?(\[\w*\])?", declaration.strip())
    if not found:
        raise UnreadableError(f"'{declaration.strip()}'")
    c_type, name, brackets = found.groups()
    return name + "_" * bool(RESERVED.fullmatch(name)), julia_type(c_type + "*" * bool(brackets))


def function(result: str, name: str, parameters: str) -> str:
    types = dict(parameter(each) for each in parameters.split(",") if each != "void")
    names = ", ".join(types)
    typed = ", ".join(f"{each}::{kind}" for each, kind in types.items())
    returned = julia_type(result)
    # What can fail can also take long, and use isl.
    may_be_slow = returned == "plm_status" and not QUICK.match(name)
    macro = "@shielded" if may_be_slow else "@ccall"
    return f"{name}({names}) =\n    {macro} library.{name}({typed})::{returned}"


def enumeration(name: str | None, body: str) -> str:
    lines = [f"const {name} = Cuint"] if name else []
    for member in filter(str.strip, body.split(",")):
        label, _, value = (part.strip() for part in member.partition("="))
        if not value:
            raise UnreadableError(f"{label}, which needs an explicit value")
        lines.append(f"const {label} = {name}({value})" if name else f"const {label} = {value}")
    return "\n".join(lines)


def translate(declaration: str) -> str:
    if found := re.fullmatch(r"PLM_API (.*?)(plm_\w+) ?\( ?([^()]*)\)", declaration):
        return function(*found.groups())
    if found := re.fullmatch(r"(?:typedef )?enum(?: \w+)? \{(.*)\} ?(\w+)?", declaration):
        return enumeration(found[2], found[1])
    if found := re.fullmatch(r"typedef struct \w+ (\w+)", declaration):
        return f"abstract type {found[1]} end"
    if found := re.fullmatch(r"typedef [^(]*\(\*(\w+)\) ?\(.*\)", declaration):
        return f"const {found[1]} = Ptr{{Cvoid}}"
    if found := re.fullmatch(r"typedef ([\w *]*[ *])(\w+)", declaration):
        return f"const {found[2]} = {julia_type(found[1])}"
    raise UnreadableError(f"'{declaration}'")


def translations(header: str) -> Iterator[str]:
    code = re.sub(r"/\*.*?\*/|//[^\n]*|#ifdef __cplusplus.*?#endif", " ", header, flags=re.DOTALL)
    for name, value in re.findall(r'^#define (PLM_\w+) +(\d+|"[^"$]*") *$', code, re.MULTILINE):
        yield f"const {name} = {value}"
    code = re.sub(r"^#(?:.*\\\n)*.*", "", code, flags=re.MULTILINE)
    for declaration in re.findall(r"((?:[^;{]|\{[^}]*\})+);", code):
        yield translate(" ".join(declaration.split()))


def layer(header: str) -> str:
    return "\n\n".join([OPENING.rstrip(), *translations(header), CLOSING])


def main() -> str | None:
    try:
        text = layer(HEADER.read_text())
    except UnreadableError as error:
        return f"{HEADER.name}: bindings/julia/generate.py cannot translate {error}"
    LAYER.write_text(text)
    return None


if __name__ == "__main__":
    sys.exit(main())
