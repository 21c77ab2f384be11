"""A kernel as it was written.

loopy lets a script say what a name means, and how loops nest, after `make_kernel`. The library
needs both at once. So the text is kept, and the kernel is made again when more is known.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..creation import make_kernel
from ..errors import DependenceError, NamingError
from ..kernel import Kernel

_UNKNOWN_NAME = re.compile(r"'(\w+)' is not (a function or a substitution rule|declared;)")

# The names of C and OpenCL that loopy knows and the kernel language lacks, as rules.
_BUILT_IN = {
    "rsqrt": "rsqrt(x) := 1 / sqrt(x)",
    "exp10": "exp10(x) := 10**x",
    "mad": "mad(x, y, z) := x*y + z",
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
            except NamingError as error:
                found = _UNKNOWN_NAME.search(str(error))
                if found is None or found[1] in source.declarations:
                    raise
                source = source._with_stand_in(found[1], is_function="function" in found[2])
            else:
                return source, kernel

    def _make(self) -> Kernel:
        """As in loopy, the blocks over an iname are one loop, unless no order allows that."""
        parts = self.domains, "\n".join([self.text, *self.declarations.values()]), self.kernel_data
        try:
            return make_kernel(*parts, join_blocks=True, **self.keywords)
        except DependenceError:
            return make_kernel(*parts, **self.keywords)

    def _with_stand_in(self, name: str, *, is_function: bool) -> "Source":
        if name in _BUILT_IN:
            return self.declaring(name, _BUILT_IN[name])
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

    def calling_kernel(self, name: str) -> "Source":
        """Turns `s = name(x)` into `s, = name(x)`, which calls a kernel."""
        text = re.sub(rf"(?<=[\w\]])\s*=\s*(?={_call_pattern(name)})", ", = ", self.text)
        return replace(self.declaring(name, ""), text=text)

    def with_keywords(self, **keywords: Any) -> "Source":
        return replace(self, keywords={**self.keywords, **keywords})
