"""loopy's instructions."""

import re
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import loopy
from pymbolic import primitives

from .._names import UniqueNames
from ..builder import Builder
from ..errors import UnsupportedError
from .expressions import Expressions
from .functions import Functions


class Statements:
    """Each gets exactly the loops and dependencies that loopy has worked out for it."""

    def __init__(
        self, builder: Builder, kernel: Any, expressions: Expressions, functions: Functions
    ) -> None:
        self._builder = builder
        self._instructions = kernel.instructions
        self._expressions = expressions
        self._functions = functions
        names = UniqueNames(())
        self._ids = {
            instruction.id: names.new(re.sub(r"\W|^(?=\d)", "_", instruction.id, flags=re.ASCII))
            for instruction in kernel.instructions
        }
        self._handlers: dict[type, Callable[[Any, str], None]] = {
            loopy.Assignment: self._assignment,
            loopy.CallInstruction: self._call,
            loopy.CInstruction: self._verbatim,
            loopy.NoOpInstruction: self._nothing,
            loopy.BarrierInstruction: self._barrier,
        }

    def add_all(self) -> None:
        for instruction in self._instructions:
            handler = self._handlers.get(type(instruction))
            if handler is None:
                raise _refusal(type(instruction).__name__, instruction)
            if instruction.groups or instruction.conflicts_with_groups:
                raise _refusal("group", instruction)
            conditions = [*map(self._expressions.value, sorted(instruction.predicates, key=str))]
            if len(conditions) > 1:
                conditions = [self._builder.all(*conditions)]
            with self._builder.if_(*conditions) if conditions else nullcontext():
                handler(instruction, self._options(instruction))

    def _options(self, instruction: Any) -> str:
        waits_for = ":".join(sorted(self._ids[other] for other in instruction.depends_on))
        inames = ":".join(sorted(instruction.within_inames))
        options = f"id={self._ids[instruction.id]}, dep=*{waits_for}, inames={inames}"
        legacy_tags = instruction.tags_of_type(loopy.LegacyStringInstructionTag)
        labels = ":".join(sorted(tag.value for tag in legacy_tags))
        return f"{options}, tags={labels}" if labels else options

    def _assignment(self, instruction: Any, options: str) -> None:
        if getattr(instruction, "atomicity", ()):
            options += ", atomic"
        (assignee,) = instruction.assignees
        target = self._builder.expr(self._expressions.value(assignee))
        self._builder.assign(target, self._expressions.value(instruction.expression), options)

    def _call(self, instruction: Any, options: str) -> None:
        is_call = isinstance(instruction.expression, primitives.Call)
        call = self._functions.as_statement(instruction) if is_call else None
        if call is not None:
            value = self._expressions.value
            assignees = [self._builder.expr(value(assignee)) for assignee in call.assignees]
            self._builder.add_call(call.callee, assignees, [*map(value, call.arguments)], options)
        elif len(instruction.assignees) == 1:
            self._assignment(instruction, options)
        else:
            raise _refusal(f"tuple that '{instruction.expression}' gives", instruction)

    def _verbatim(self, instruction: Any, options: str) -> None:
        if not instruction.code.strip():
            self._nothing(instruction, options)
            return
        for name, value in instruction.iname_exprs:
            if value != primitives.Variable(name):
                raise _refusal(f"substitution for the iname '{name}'", instruction)
        writes = set(instruction.assignee_var_names())
        reads = {*instruction.read_dependency_names(), *instruction.within_inames}
        self._builder.add_verbatim(instruction.code, sorted(reads), sorted(writes), options)

    def _barrier(self, instruction: Any, options: str) -> None:
        word = "gbarrier" if instruction.synchronization_kind == "global" else "lbarrier"
        self._builder.add_text(f"... {word} {{{options}}}")

    def _nothing(self, instruction: Any, options: str) -> None:
        self._builder.add_text(f"... nop {{{options}}}")


def _refusal(what: str, instruction: Any) -> UnsupportedError:
    return UnsupportedError(f"the {what} in the instruction '{instruction.id}' is not supported")
