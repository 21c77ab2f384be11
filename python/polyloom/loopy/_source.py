"""A kernel as it was written, and the steps that have transformed it.

loopy lets a script say what a name means, and how loops nest, after `make_kernel`. The library
needs both at once. So the text is kept, and the kernel is made again when more is known.
"""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from .._values import as_isl_text, as_list, is_isl
from ..creation import make_kernel
from ..errors import DependenceError, NamingError, ParseError
from ..kernel import Kernel
from ..loops import prioritize_loops
from ._diagnostics import unsupported

_UNKNOWN_NAME = re.compile(r"'(\w+)' is not (a function or a substitution rule|declared;)")
_REFUSED_OPTION = re.compile(r"unknown option '(conflicts|groups|dep_query)'")
_ASSUMED_TEMPORARY = re.compile(r"'(\w+)' is in an assumption, but it is not a scalar argument")

# The names of C and OpenCL that loopy knows and the kernel language lacks, as rules.
_BUILT_IN = {
    "rsqrt": "rsqrt(x) := 1 / sqrt(x)",
    "exp10": "exp10(x) := 10**x",
    "mad": "mad(x, y, z) := x*y + z",
    "clamp": "clamp(x, low, high) := min(max(x, low), high)",
    "cse": "cse(x) := x",
    "bessel_jn": "extern pure float64 jn(int32, float64)\nbessel_jn(n, x) := jn(n, x)",
    "bessel_yn": "extern pure float64 yn(int32, float64)\nbessel_yn(n, x) := yn(n, x)",
    "cospi": f"cospi(x) := cos({math.pi} * x)",
    "sinpi": f"sinpi(x) := sin({math.pi} * x)",
    "tanpi": f"tanpi(x) := tan({math.pi} * x)",
    "M_PI": f"M_PI := {math.pi}",
    "M_E": f"M_E := {math.e}",
    "INFINITY": "INFINITY := 1e999",
    "HUGE_VAL": "HUGE_VAL := 1e999",
    "NAN": "NAN := 1e999 - 1e999",
    "INT_MAX": f"INT_MAX := {2**31 - 1}",
    "INT_MIN": f"INT_MIN := {-(2**31)}",
}


class Step(NamedTuple):
    """A transformation that has been applied."""

    function: Callable[..., Kernel]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]


def prioritize(kernel: Kernel, inames: list[str]) -> Kernel:
    """The step of `prioritize_loops`. As in loopy, a name that is no loop is ignored."""
    try:
        return prioritize_loops(kernel, inames)
    except NamingError:
        present = [name for name in inames if name in kernel.inames]
        return prioritize_loops(kernel, present) if present else kernel


def as_domains(domains: Any) -> tuple[Any, ...]:
    """As text. isl, and so loopy, overlooks a brace too many at the end."""
    items = [domains] if is_isl(domains) else as_list(domains, "domains")
    texts = (as_isl_text(item, "domains").rstrip() for item in items)
    return tuple(text[:-1] if text.endswith("}}") else text for text in texts)


def _call_pattern(name: str) -> str:
    return rf"\b{name}(?=\s*\()"


def _arity(text: str, name: str) -> int:
    """How many arguments the first call of `name` has."""
    call = re.search(_call_pattern(name) + r"\s*\(\s*", text)
    if call is None or text.startswith(")", call.end()):
        return 0
    depth, commas = 0, 0
    for mark in re.finditer(r"[][(),]", text[call.end() :]):
        depth += (mark[0] in "([") - (mark[0] in ")]")
        commas += depth == 0 and mark[0] == ","
        if depth < 0:
            break
    return commas + 1


@dataclass(frozen=True)
class Source:
    domains: tuple[Any, ...]
    text: str
    kernel_data: tuple[Any, ...]
    keywords: Mapping[str, Any]  # of polyloom.make_kernel
    # A line for each name from outside. Those in `unknown` only hold the name's place.
    declarations: Mapping[str, str] = field(default_factory=dict)
    unknown: frozenset[str] = frozenset()

    def build(self) -> tuple["Source", Kernel]:
        """The kernel, and this source with whatever declarations that took."""
        source = self
        while True:
            try:
                kernel = source._make()
            except (NamingError, ParseError) as error:
                mended = source._mended(str(error))
                if mended is None:
                    raise
                source = mended
            else:
                return source, kernel

    def _mended(self, refusal: str) -> "Source | None":
        if found := _REFUSED_OPTION.search(refusal):
            raise unsupported(f"the instruction option {found[1]}=")
        if found := _ASSUMED_TEMPORARY.search(refusal):
            return self._assuming_nothing_of(found[1])
        found = _UNKNOWN_NAME.search(refusal)
        if found is None or found[1] in self.declarations:
            return None
        name = found[1]
        if name in _BUILT_IN and _arity(_BUILT_IN[name], name) == _arity(self.text, name):
            return self.declaring(name, _BUILT_IN[name])
        return self.with_stand_in(name, is_function="function" in found[2])

    def _assuming_nothing_of(self, name: str) -> "Source":
        """A call can check only what is assumed of arguments. To assume less is always safe."""
        text = str(self.keywords["assumptions"])
        conjuncts = [] if re.search(r"[({]|\bor\b", text) else re.split(r"\band\b", text)
        kept = [each for each in conjuncts if name not in re.findall(r"[A-Za-z_]\w*", each)]
        return self.with_keywords(assumptions="and".join(kept))

    def _make(self) -> Kernel:
        """As in loopy, the blocks over an iname are one loop, unless no order allows that."""
        parts = self.domains, "\n".join([self.text, *self.declarations.values()]), self.kernel_data
        try:
            return make_kernel(*parts, join_blocks=True, **self.keywords)
        except DependenceError:
            return make_kernel(*parts, **self.keywords)

    def calls(self, name: str) -> bool:
        return re.search(_call_pattern(name), self.text) is not None

    def defines_rule(self, name: str) -> bool:
        return re.search(rf"\b{name}\s*\([\w\s,]*\)\s*:=", self.text) is not None

    def with_stand_in(self, name: str, *, is_function: bool = True) -> "Source":
        # A narrow result, since types only widen while those of nested calls settle.
        parameters = ", ".join(["float64"] * _arity(self.text, name))
        line = (
            f"extern pure float32 {name}({parameters})" if is_function else f"extern float64 {name}"
        )
        return replace(self.declaring(name, line), unknown=self.unknown | {name})

    def declaring(self, name: str, line: str) -> "Source":
        declarations = {**self.declarations, name: line}
        return replace(self, declarations=declarations, unknown=self.unknown - {name})

    def renaming(self, name: str, new_name: str) -> "Source":
        return replace(self, text=re.sub(rf"\b{name}\b", new_name, self.text))

    def forgetting(self, name: str) -> "Source":
        declarations = {key: line for key, line in self.declarations.items() if key != name}
        return replace(self, declarations=declarations, unknown=self.unknown - {name})

    def calling_kernel(self, name: str) -> "Source":
        """Turns `s = name(x)` into `s, = name(x)`, which calls a kernel."""
        text = re.sub(rf"(?<=[\w\]])\s*=\s*(?={_call_pattern(name)})", ", = ", self.text)
        return replace(self.declaring(name, ""), text=text)

    def with_keywords(self, **keywords: Any) -> "Source":
        return replace(self, keywords={**self.keywords, **keywords})
