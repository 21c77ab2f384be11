"""Hands a model to the library, as text or through the builder."""

import ast
import functools
import random

import polyloom as plm

from .interpreter import OPERATORS
from .model import EXTENT, Assign, For, If, names_in, parse, reduced_inames, statements


def domains(model, spell=lambda name, condition: condition):
    sets = {}
    for name, iname in model.inames.items():
        sets.setdefault(iname.domain, {})[name] = spell(name, iname.condition).replace("==", "=")
    return [
        f"{{ [{', '.join(conditions)}] : {' and '.join(map('({})'.format, conditions.values()))} }}"
        for _, conditions in sorted(sets.items())
    ]


def declarations(model, extent, one_based=False):
    for name, variable in model.variables.items():
        if variable.role == "value":
            yield plm.ValueArg(name, variable.dtype)
        elif variable.role == "array":
            yield plm.GlobalArg(
                name,
                variable.dtype,
                shape=None if variable.is_inferred else (extent,) * variable.rank,
                order="F" if variable.layout == "F" else "C",
                strides="auto" if variable.layout == "strided" else None,
                one_based=one_based,
            )


def options(statement, *more):
    guard = [f"if={statement.guard}"] if statement.guard else []
    return ", ".join([f"id={statement.id}", *more, *guard])


def statement_line(model, statement, *more_options):
    prefix = ""
    if statement.declares:
        variable = model.variables[statement.target.partition("[")[0]]
        prefix = "<> " if variable.is_inferred else f"<{variable.dtype}> "
    assignment = f"{statement.target} {statement.operator}= {statement.value}"
    return f"{prefix}{assignment} {{{options(statement, *more_options)}}}"


def block_lines(model, body):
    for node in body:
        if isinstance(node, Assign):
            yield statement_line(model, node)
            continue
        for position, block in enumerate(node.body if isinstance(node, If) else [node]):
            if isinstance(block, For):
                yield f"for {block.iname}"
            else:
                keyword = "elif" if position else "if"
                yield f"{keyword} {block.condition}" if block.condition else "else"
            yield from (f"    {line}" for line in block_lines(model, block.body))
        yield "end"


def implicit_lines(model):
    """Only dependencies give the order, and loops are listed only where no subscript has them."""
    lines, previous = [], []
    for statement, loops in statements(model):
        is_evident = set(loops) <= names_in(statement.target)
        listed = [] if is_evident else [f"inames={':'.join(loops)}"]
        lines.append(statement_line(model, statement, *previous, *listed))
        previous = [f"dep={statement.id}"]
    random.Random(len(lines)).shuffle(lines)
    return lines


def instructions(model):
    rules = [f"{name}({', '.join(r.parameters)}) := {r.body}" for name, r in model.rules.items()]
    body = implicit_lines(model) if model.style == "implicit" else block_lines(model, model.body)
    return "\n".join([*rules, *body])


class ModelBuilder:
    def __init__(self, model):
        self.model = model
        self.builder = plm.Builder(seq_dependencies=True)

    def build(self, sets, data):
        builder = self.builder
        for domain in sets:
            builder.add_domain(domain)
        builder.declare(*data)
        for name, variable in self.model.variables.items():
            if variable.role == "temporary":
                dtype = None if variable.is_inferred else variable.dtype
                builder.declare(plm.TemporaryVariable(name, dtype))
        for name, rule in self.model.rules.items():
            builder.add_rule(name, rule.parameters, self.expression(parse(rule.body)))
        self.add_block(self.model.body)
        return builder.finish()

    def add_block(self, body):
        for node in body:
            if isinstance(node, Assign):
                text = f"{node.target} {node.operator} ({node.value})"
                value = self.expression(parse(text if node.operator else node.value))
                self.builder.assign(self.expression(parse(node.target)), value, options(node))
            elif isinstance(node, For):
                with self.builder.for_(node.iname):
                    self.add_block(node.body)
            else:
                self.add_branches(*node.body)

    def add_branches(self, first, *others):
        with self.builder.if_(self.expression(parse(first.condition))):
            self.add_block(first.body)
            for branch in others:
                if branch.condition:
                    self.builder.elif_(self.expression(parse(branch.condition)))
                else:
                    self.builder.else_()
                self.add_block(branch.body)

    def expression(self, node):
        builder, each = self.builder, functools.partial(map, self.expression)
        if inames := reduced_inames(node):
            return builder.reduce(node.func.id, inames, self.expression(node.args[1]))
        match node:
            case ast.Constant(value):
                return builder.expr(value)
            case ast.Name(name):
                return builder.name(name)
            case ast.Subscript(ast.Name(name), indices):
                return builder.array(name)[tuple(each(getattr(indices, "elts", [indices])))]
            case ast.Call(ast.Name(name), arguments):
                return builder.call(name, *each(arguments))
            case ast.IfExp(condition, then, otherwise):
                return builder.select(*each([condition, then, otherwise]))
            case ast.BoolOp(op, operands):
                return (builder.all if isinstance(op, ast.And) else builder.any)(*each(operands))
            case ast.UnaryOp(ast.Not(), operand):
                return builder.not_(self.expression(operand))
            case ast.UnaryOp(op, operand):
                return OPERATORS[type(op)](self.expression(operand))
            case ast.BinOp(left, op, right):
                return OPERATORS[type(op)](*each([left, right]))
        values = list(each([node.left, *node.comparators]))
        pairs = zip(node.ops, values, values[1:], strict=False)
        return builder.all(*(OPERATORS[type(op)](left, right) for op, left, right in pairs))


def kernel(model, sets=None, extent=EXTENT, one_based=False):
    sets = domains(model) if sets is None else sets
    data = list(declarations(model, extent, one_based))
    if model.style == "builder":
        return ModelBuilder(model).build(sets, data)
    is_sequential = model.style == "blocks"
    return plm.make_kernel(sets, instructions(model), data, seq_dependencies=is_sequential)


def listing(model):
    """For a failure's report."""
    arguments = [
        f"{name}: {variable.dtype} {variable.layout}{' inferred' * variable.is_inferred}"
        for name, variable in model.variables.items()
        if variable.role != "temporary"
    ]
    return f"{model.style}; {', '.join(arguments)}\n{domains(model)}\n{instructions(model)}"
