"""Kernels that loopy runs unchecked and that Polyloom's checker refuses as they stand.

Each concession takes the refusal, and gives another kernel to try or None.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from .. import _core
from .._from_loopy.arithmetic import arithmetic_warnings
from ..errors import DependenceError
from ..kernel import Kernel
from ..loops import chunk_iname, split_iname, tag_inames
from ..storage import assume_collision_free
from ._diagnostics import warn
from ._kernel import LoopKernel
from ._linking import link
from ._source import prioritize
from ._unit import TranslationUnit

Result = TypeVar("Result")

_SIDES = ("outer", "inner")
_RACE = re.compile(r"the loop '(\w+)' cannot run in parallel .*? element of '(\w+)' (may be)?")


class Concession(NamedTuple):
    kernel: LoopKernel
    warning: str | None = None


def _unsplit(entry: LoopKernel, iname: str) -> str:
    """The iname of the source that this one is a part of."""
    for step in reversed(entry.steps):
        if step.function in (split_iname, chunk_iname):
            whole = step.args[0] if step.args else step.kwargs["split_iname"]
            parts = (step.kwargs.get(f"{side}_iname") or f"{whole}_{side}" for side in _SIDES)
            iname = whole if iname in parts else iname
    return iname


def _priorities_as_meaning(entry: LoopKernel, refusal: str) -> Concession | None:
    """In loopy the domain does not order loops; `prioritize_loops` does."""
    chains = [step.args[0] for step in entry.steps if step.function is prioritize]
    if not chains or entry.source is None:
        return None
    inames = entry.source.build()[1].inames
    roots = ([_unsplit(entry, name) for name in chain] for chain in chains)
    orders = [[name for name in dict.fromkeys(chain) if name in inames] for chain in roots]
    priority = [order for order in orders if len(order) > 1]
    return Concession(entry.rebuilt(lambda source: source.with_keywords(loop_priority=priority)))


def _trust_scatter(entry: LoopKernel, refusal: str) -> Concession | None:
    """Nothing reads the array, so a collision could only decide which of two stores stays."""
    race = _RACE.search(refusal)
    if not race or not race[3] or race[2] not in entry.arg_dict.keys() - entry.get_read_variables():
        return None
    warning = (
        f"the parallel loop '{race[1]}' is taken to write no element of '{race[2]}' twice; "
        "assume_collision_free says so"
    )
    is_silenced = "write_race" in str(entry.silenced_warnings)
    return Concession(entry.apply(assume_collision_free, race[2]), None if is_silenced else warning)


def _run_in_order(entry: LoopKernel, refusal: str) -> Concession | None:
    """For argmin and argmax, and for races that only the data could rule out."""
    race = _RACE.search(refusal)
    if not race or race[1] not in entry.kernel.inames:
        return None
    if re.match(r"arg(min|max)_position", race[2]):
        cause = "argmin and argmax have no parallel form"
    elif race[3] or entry.all_params() != entry.outer_params():
        cause = f"only the data could show that its iterations do not collide in '{race[2]}'"
    else:
        return None
    warning = f"the loop '{race[1]}' runs sequentially, since {cause}"
    return Concession(entry.apply(tag_inames, {race[1]: None}), warning)


def _concede(entry: LoopKernel, refusal: str, is_called: bool) -> Concession | None:
    """A script that launches the code itself counts on the tags, so only a call drops one."""
    for attempt in (_trust_scatter, *[_run_in_order] * is_called, _priorities_as_meaning):
        concession = attempt(entry, refusal)
        if concession is None or concession.kernel.kernel == entry.kernel:
            continue
        if concession.warning is None or not _core.setting_is_on("POLYLOOM_STRICT"):
            return concession
    return None


def realize(
    unit: TranslationUnit,
    entry: LoopKernel,
    dtypes: Mapping[str, Any],
    finish: Callable[[Kernel], Result],
    *,
    is_called: bool = False,
) -> Result:
    """`finish` generates or compiles the linked kernel."""
    warnings = []
    while True:
        kernel = link(unit, entry, dtypes)
        try:
            result = finish(kernel)
            break
        except DependenceError as refusal:
            concession = _concede(entry, str(refusal), is_called)
            if concession is None:
                raise
        entry = concession.kernel
        if concession.warning:
            warnings.append(f"kernel '{entry.name}': {concession.warning}")
    for warning in (*warnings, *arithmetic_warnings(kernel)):
        warn(warning)
    return result
