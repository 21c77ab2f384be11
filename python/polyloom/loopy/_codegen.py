"""Kernels as source code."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from .. import codegen
from ._concessions import realize
from ._targets import language_of
from ._unit import Subject, as_unit


class GeneratedProgram(NamedTuple):
    name: str


@dataclass(frozen=True)
class CodeGenerationResult:
    codes: tuple[codegen.Code, ...]  # one for each entrypoint
    language: str

    def device_code(self) -> str:
        return "\n".join(code.source for code in self.codes)

    all_code = device_code

    def host_code(self) -> str:
        """For a device, a comment that lists the launches. C has no host code."""
        return "" if self.language == "c" else "\n".join(code.header for code in self.codes)

    def declarations(self) -> list[str]:
        if self.language == "c":
            functions = "|".join(code.function for code in self.codes)
            pattern = rf"^\w+ (?:{functions})\([^;]*\)"
            text = "\n".join(code.header for code in self.codes)
        else:
            pattern, text = r'^(?:__kernel|extern "C" __global__)[^{;]*\)', self.device_code()
        return [f"{found};" for found in re.findall(pattern, text, re.MULTILINE)]

    @property
    def device_programs(self) -> list[GeneratedProgram]:
        heads = (line[: line.rindex("(")] for line in self.declarations())
        return [GeneratedProgram(head.split()[-1]) for head in heads]


def generate_code_v2(t_unit: Subject) -> CodeGenerationResult:
    unit = as_unit(t_unit)
    language = language_of(unit.target)
    entries = [unit[name] for name in sorted(unit.entrypoints)] or [unit.entry()]
    codes = (
        realize(unit, entry, {}, lambda kernel: codegen.generate_code(kernel, language))
        for entry in entries
    )
    return CodeGenerationResult(tuple(codes), language)


def generate_code(kernel: Subject, device: Any = None) -> tuple[str, None]:
    return generate_code_v2(kernel).device_code(), None


def generate_header(
    kernel: Subject, codegen_result: CodeGenerationResult | None = None
) -> list[str]:
    """The declaration of each generated function."""
    return (codegen_result or generate_code_v2(kernel)).declarations()
