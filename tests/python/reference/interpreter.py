"""Runs a model one statement instance at a time, with NumPy's scalars, as docs/language.md says."""

import ast
import operator
from functools import cache

import numpy as np

from .model import Assign, For, If, names_in, parse, reduced_inames, walk

CANDIDATES = range(-4, 16)  # every domain lies within these
MOST_READS = 20_000

OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
FUNCTIONS = {
    "abs": np.abs,
    "min": np.minimum,
    "max": np.maximum,
    "conj": lambda value: np.conj(value) if np.iscomplexobj(value) else value,
    "real": np.real,
    "imag": np.imag,
}
FOLDS = {"sum": np.add, "product": np.multiply, "min": np.minimum, "max": np.maximum}


class NoExactAnswer(Exception):
    """With these data, rounding or an undefined conversion would show, or the run is too long."""


def exact(value):
    """Passes on a value that is coarse and small enough for sums in any order to agree."""
    if value.dtype.kind in "fc":
        limit = 2.0 ** (np.finfo(value.dtype).nmant - 9)
        for part in (float(value.real), float(value.imag)):
            if not (abs(part) < limit and part * 16 % 1 == 0) and abs(value) != np.inf:
                raise NoExactAnswer
        if value != value:
            raise NoExactAnswer
    return value


def convert(value, dtype):
    value = np.asarray(value)
    if value.dtype.kind == "c" and dtype.kind != "c":
        raise TypeError("a complex value does not convert to a real one")
    if value.dtype.kind == "f" and dtype.kind in "iu":
        limits = np.iinfo(dtype)
        if not limits.min <= float(value) < limits.max:
            raise NoExactAnswer
    return value.astype(dtype)[()]


def identity(reduction, dtype):
    if reduction in ("sum", "product"):
        return FOLDS[reduction].reduce(np.empty(0, dtype))
    if dtype.kind == "c":
        raise TypeError("complex values have no order")
    if dtype.kind in "iu":
        limits = np.iinfo(dtype).min, np.iinfo(dtype).max
    else:
        limits = (False, True) if dtype.kind == "b" else (-np.inf, np.inf)
    return dtype.type(limits[reduction == "min"])


class Evaluator:
    """Expressions. `names` holds the inames and the rule parameters that are in scope."""

    def __init__(self, model):
        self.model = model

    def evaluate(self, node, names):
        match node:
            case ast.Name(name):
                return names[name] if name in names else self.read(name, ())
            case ast.Constant(value):
                return value
            case ast.BinOp(left, op, right):
                return OPERATORS[type(op)](self.evaluate(left, names), self.evaluate(right, names))
            case ast.Subscript(ast.Name(name), indices):
                return self.read(name, self.indices(indices, names))
            case ast.Call():
                return self.call(node, names)
            case ast.Compare():
                return self.compare(node, names)
            case ast.BoolOp(op, operands):
                return self.connect(all if isinstance(op, ast.And) else any, operands, names)
            case ast.UnaryOp(ast.Not(), operand):
                return np.bool_(not self.evaluate(operand, names))
            case ast.UnaryOp(op, operand):
                return OPERATORS[type(op)](self.evaluate(operand, names))
            case ast.IfExp():
                return self.select(node, names)
        raise NotImplementedError(ast.dump(node))

    def indices(self, node, names):
        axes = node.elts if isinstance(node, ast.Tuple) else [node]
        return tuple(operator.index(self.evaluate(axis, names)) for axis in axes)

    def compare(self, node, names):
        values = [self.evaluate(operand, names) for operand in (node.left, *node.comparators)]
        if any(np.iscomplexobj(value) for value in values):
            raise TypeError("complex values have no order")
        pairs = zip(node.ops, values, values[1:], strict=False)
        return np.bool_(all(OPERATORS[type(op)](left, right) for op, left, right in pairs))

    def call(self, node, names):
        name = node.func.id
        if inames := reduced_inames(node):
            return self.reduce(name, inames, node.args[1], names)
        arguments = [self.evaluate(argument, names) for argument in node.args]
        if rule := self.model.rules.get(name):
            bound = dict(zip(rule.parameters, arguments, strict=True))
            return self.evaluate(parse(rule.body), names | bound)
        if name in ("min", "max", "abs") and any(map(np.iscomplexobj, arguments)):
            raise TypeError("the result would not be exact, or there is none")
        if name in FUNCTIONS:
            return FUNCTIONS[name](*arguments)
        return convert(arguments[0], np.dtype(name))


class Typer(Evaluator):
    """Evaluates every part of an expression once, on ones, to find its type."""

    def dtype(self, node, names):
        with np.errstate(all="ignore"):
            return np.result_type(self.evaluate(node, names))

    def read(self, name, indices):
        return self.model.variables[name].dtype.type(1)

    def evaluate(self, node, names):
        value = super().evaluate(node, names)
        return value.dtype.type(1) if isinstance(value, np.generic) else value

    def connect(self, quantifier, operands, names):
        return np.bool_(quantifier([self.evaluate(operand, names) for operand in operands]))

    def select(self, node, names):
        self.evaluate(node.test, names)
        sides = self.evaluate(node.body, names), self.evaluate(node.orelse, names)
        return np.result_type(*sides).type(1)

    def reduce(self, reduction, inames, body, names):
        return identity(reduction, self.dtype(body, names | dict.fromkeys(inames, np.int64(1))))


@cache
def _compiled(condition):
    return compile(condition, "<domain>", "eval")


class Interpreter(Evaluator):
    """Changes the arrays in `arguments`. The loops over `backwards` descend."""

    def __init__(self, model, arguments, backwards=None):
        super().__init__(model)
        self.arguments = arguments
        self.backwards = backwards
        self.temporaries = {}
        self.reach = {}  # for each array, one more than its highest subscripts
        self.reads = 0
        self.typer = Typer(model)
        self.types = {}
        self.loops = {node.iname for node, _ in walk(model.body) if isinstance(node, For)}

    def run(self):
        with np.errstate(all="ignore"):
            self.execute(self.model.body, {})
        return self

    def execute(self, body, names):
        for node in body:
            match node:
                case Assign(guard=guard) if not guard or self.evaluate(parse(guard), names):
                    self.assign(node, names)
                case For(iname, inner):
                    for point in self.points([iname], names):
                        self.execute(inner, point)
                case If(branches):
                    for branch in branches:
                        if not branch.condition or self.holds(branch, names):
                            self.execute(branch.body, names)
                            break

    def holds(self, branch, names):
        """A condition is only sure to be read for the instances of the statements under it."""
        reach = dict(self.reach)
        holds = self.evaluate(parse(branch.condition), names)
        if not self.has_instance(branch.body, names):
            self.reach = reach
        return holds

    def has_instance(self, body, names):
        def has_one(node):
            match node:
                case For(iname, inner):
                    return any(self.has_instance(inner, at) for at in self.points([iname], names))
                case If(branches):
                    return any(self.has_instance(branch.body, names) for branch in branches)
            return True

        return any(map(has_one, body))

    def assign(self, statement, names):
        target, text = parse(statement.target), statement.value
        if statement.operator:
            text = f"{statement.target} {statement.operator} ({text})"
        value = self.evaluate(parse(text), names)
        is_scalar = isinstance(target, ast.Name)
        name = target.id if is_scalar else target.value.id
        indices = () if is_scalar else self.indices(target.slice, names)
        variable = self.model.variables[name]
        if variable.role == "temporary" and variable.is_inferred and statement.declares:
            assert value.dtype == variable.dtype, f"the model has the wrong type for {name}"
        value = exact(convert(value, variable.dtype))
        if variable.role == "temporary":
            self.temporaries[name, indices] = value
        else:
            self.touch(name, indices)
            self.arguments[name][indices] = value

    def touch(self, name, indices):
        assert min(indices, default=0) >= 0, f"the model reaches {name}{list(indices)}"
        known = self.reach.get(name, (0,) * len(indices))
        self.reach[name] = tuple(max(a, b + 1) for a, b in zip(known, indices, strict=True))

    def read(self, name, indices):
        self.reads += 1
        if self.reads > MOST_READS:
            raise NoExactAnswer
        if self.model.variables[name].role == "temporary":
            return self.temporaries[name, indices]
        self.touch(name, indices)
        return self.arguments[name][indices]

    def dtype(self, node, names):
        if node not in self.types:
            self.types[node] = self.typer.dtype(node, names)
        return self.types[node]

    def connect(self, quantifier, operands, names):
        return np.bool_(quantifier(self.evaluate(operand, names) for operand in operands))

    def select(self, node, names):
        chosen = node.body if self.evaluate(node.test, names) else node.orelse
        return convert(self.evaluate(chosen, names), self.dtype(node, names))

    def reduce(self, reduction, inames, body, names):
        result = identity(reduction, self.dtype(body, names | dict.fromkeys(inames, np.int64(1))))
        for point in self.points(inames, names):
            result = exact(FOLDS[reduction](result, self.evaluate(body, point)))
        return result

    def points(self, inames, names):
        if not inames:
            yield names
            return
        values = self.values(inames[0], names)
        for value in reversed(values) if inames[0] == self.backwards else values:
            yield from self.points(inames[1:], names | {inames[0]: np.int64(value)})

    def values(self, iname, names):
        """The iname's values, with the loops that its set ties to it projected out."""
        own = self.model.inames[iname]
        inputs = names_in(own.condition) - {iname, "and", "or"}
        known = {name: int(self.evaluate(parse(name), names)) for name in inputs}
        condition = _compiled(own.condition)
        tied = [
            name
            for name, other in self.model.inames.items()
            if name != iname and name in self.loops
            if other.domain == own.domain and iname in names_in(other.condition)
        ]
        return [
            value
            for value in CANDIDATES
            if eval(condition, known, {iname: value})
            and all(self.values(name, names | {iname: value}) for name in tied)
        ]
