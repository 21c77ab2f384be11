"""Makes a failing case smaller."""

import ast
import copy

from .model import Assign, Branch, If, Rule, pruned, walk


def smaller_texts(text):
    """The expression with one node replaced by one of its operands."""
    tree = ast.parse(text, mode="eval")
    for parent in list(ast.walk(tree)):
        for field, value in ast.iter_fields(parent):
            for position, node in enumerate(value if isinstance(value, list) else [value]):
                for operand in operands_of(node):
                    is_list = isinstance(value, list)
                    changed = is_list and [*value[:position], operand, *value[position + 1 :]]
                    setattr(parent, field, changed or operand)
                    yield ast.unparse(tree)
                    setattr(parent, field, value)


def operands_of(node):
    match node:
        case ast.BinOp(left, _, right) | ast.IfExp(_, left, right):
            return [left, right]
        case ast.BoolOp(_, operands):
            return operands
        case ast.UnaryOp(_, operand):
            return [operand]
        case ast.Call():
            return [ast.Constant(1)]
    return []


def removals(items):
    for position in reversed(range(len(items))):
        removed = items.pop(position)
        yield
        items.insert(position, removed)


def replacements(owner, field, values):
    original = getattr(owner, field)
    for value in values:
        setattr(owner, field, value)
        yield
    setattr(owner, field, original)


def model_edits(model):
    nodes = [model, *(node for node, _ in walk(model.body))]
    for node in nodes:
        if not isinstance(node, Assign) and len(node.body) > 1:
            yield from removals(node.body)
        for position, inner in enumerate(getattr(node, "body", ())):
            if isinstance(inner, If):
                before, after = node.body[:position], node.body[position + 1 :]
                yield from replacements(node, "body", [before + b.body + after for b in inner.body])
    for node in [*nodes, *model.rules.values()]:
        if isinstance(node, Assign):
            yield from replacements(node, "guard", [None] * bool(node.guard))
            yield from replacements(node, "operator", [""] * bool(node.operator))
        field = {Assign: "value", Branch: "condition", Rule: "body"}.get(type(node))
        if field and getattr(node, field):
            yield from replacements(node, field, list(smaller_texts(getattr(node, field))))


def is_well_formed(model):
    """Whether every temporary is still declared, and every `if` still starts with a condition."""
    nodes = [node for node, _ in walk(model.body)]
    declared = {node.target.partition("[")[0] for node in nodes if getattr(node, "declares", False)}
    temporaries = {name for name, v in model.variables.items() if v.role == "temporary"}
    return temporaries <= declared and all(n.body[0].condition for n in nodes if isinstance(n, If))


def edits(case):
    """Changes the case in place before each yield, and back after it."""
    yield from removals(case.steps)
    if len(case.parts) > 1:
        yield from removals(case.parts)
    for _, _, keywords in case.steps:
        for name in list(keywords):
            value = keywords.pop(name)
            yield
            keywords[name] = value
    for model in case.parts:
        yield from model_edits(model)


def shrink(case, still_fails):
    skipped = 0
    while True:
        working = copy.deepcopy(case)
        for number, _ in enumerate(edits(working)):
            if number < skipped:
                continue
            candidate = copy.deepcopy(working)
            candidate.parts = [pruned(part) for part in candidate.parts]
            if all(map(is_well_formed, candidate.parts)) and still_fails(candidate):
                case, skipped = candidate, number
                break
        else:
            if not skipped:
                return case
            skipped = 0
