"""A kernel as plain data. Expressions and conditions are text that Python can parse."""

import ast
import re
from dataclasses import dataclass, field
from functools import cache

import numpy as np

EXTENT = 24  # of every axis of the data that the interpreter sees
SIZES = ("m", "n")
LARGEST_SIZE = 5
INDEX_ARRAY = "idx"  # never written; holds 0 to LARGEST_SIZE


@dataclass
class Iname:
    condition: str
    domain: int  # inames with the same number are written in one set


@dataclass
class Variable:
    role: str  # "array", "value" or "temporary"
    dtype: np.dtype
    rank: int = 0
    layout: str = "C"  # or "F", or "strided"
    is_inferred: bool = False  # an array's shape, or a temporary's type


@dataclass
class Rule:
    parameters: tuple[str, ...]
    body: str


@dataclass
class Assign:
    id: str
    target: str
    value: str
    operator: str = ""  # "+" for +=
    guard: str | None = None
    declares: bool = False


@dataclass
class For:
    iname: str
    body: list


@dataclass
class Branch:
    condition: str | None  # None for else
    body: list


@dataclass
class If:
    body: list[Branch]


@dataclass
class Model:
    inames: dict[str, Iname] = field(default_factory=dict)
    variables: dict[str, Variable] = field(default_factory=dict)
    rules: dict[str, Rule] = field(default_factory=dict)
    body: list = field(default_factory=list)
    style: str = "blocks"  # or "builder", or "implicit": no blocks, and shuffled statements


@cache
def parse(text):
    return ast.parse(text, mode="eval").body


@cache
def names_in(text):
    return frozenset(re.findall(r"\b[A-Za-z_]\w*", text))


def walk(body, loops=()):
    """Yields every node, parents first, with the inames of the loops around it."""
    for node in body:
        yield node, loops
        if not isinstance(node, Assign):
            yield from walk(node.body, (*loops, node.iname) if isinstance(node, For) else loops)


def statements(model):
    return [(node, loops) for node, loops in walk(model.body) if isinstance(node, Assign)]


def texts_of(node):
    fields = (getattr(node, name, None) for name in ("target", "value", "guard", "condition"))
    return [text for text in fields if text]


def used_names(model):
    """The names that the statements reach, also through rules and domains."""
    pending = [node.iname for node, _ in walk(model.body) if isinstance(node, For)]
    pending += [n for node, _ in walk(model.body) for t in texts_of(node) for n in names_in(t)]
    used = set()
    while pending:
        name = pending.pop()
        if name in used:
            continue
        used.add(name)
        if name in model.rules:
            pending += names_in(model.rules[name].body)
        elif name in model.inames:
            pending += names_in(model.inames[name].condition)
    return used


def pruned(model):
    """Without the inames, variables and rules that nothing uses."""
    used = used_names(model)
    tables = (model.inames, model.variables, model.rules)
    kept = ({name: entry for name, entry in table.items() if name in used} for table in tables)
    return Model(*kept, model.body, model.style)


def reduced_inames(node):
    """The inames of `sum(i, e)`, `max([i, j], e)` and so on. None for any other node."""
    match node:
        case ast.Call(ast.Name("sum" | "product" | "min" | "max"), [ast.List(inames), _]):
            return [iname.id for iname in inames]
        case ast.Call(ast.Name("sum" | "product"), [ast.Name(iname), _]):
            return [iname]
    return None
