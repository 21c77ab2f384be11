"""Seeded random models. Every subscript is in range and every temporary is written before use."""

import ast
import itertools
from dataclasses import dataclass, field, replace

import numpy as np

from .interpreter import NoExactAnswer, Typer
from .model import (
    EXTENT,
    INDEX_ARRAY,
    LARGEST_SIZE,
    SIZES,
    Assign,
    Branch,
    For,
    If,
    Iname,
    Model,
    Rule,
    Variable,
    names_in,
    parse,
    pruned,
)

INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
REAL_DTYPES = ["bool", *INTEGERS, "float32", "float64"]
ALL_DTYPES = [*REAL_DTYPES, "complex64", "complex128"]
INPUTS = {"a": 1, "b": 2, "c": 1}
OUTPUTS = {"u": 1, "v": 2, "w": 2, "z": 0}
PARAMETER_RANGE = (0, 10)


@dataclass
class Scope:
    """What an expression may use."""

    ranges: dict = field(default_factory=dict)  # of inames and rule parameters, outermost first
    arrays: dict = field(default_factory=dict)  # a temporary's range on each axis
    elements: dict = field(default_factory=dict)  # from text such as "t[i + 1]" to its inames
    bounds: frozenset = frozenset()  # temporaries that hold loop bounds
    cursors: frozenset = frozenset()  # temporaries that hold subscripts, and may change
    is_rule: bool = False

    def inner(self, **ranges):
        return replace(
            self, ranges=self.ranges | ranges, arrays={**self.arrays}, elements={**self.elements}
        )

    def names(self):
        return {*self.ranges, *self.arrays, *self.elements, *self.bounds, *self.cursors}

    def open_elements(self):
        return [text for text, inames in self.elements.items() if inames <= self.ranges.keys()]


def affine_text(terms, constant):
    parts = [
        f"{'-' if scale < 0 else '+'} {f'{abs(scale)}*' * (abs(scale) != 1)}{name}"
        for name, scale in terms
    ]
    if constant or not parts:
        parts.append(f"{'-' if constant < 0 else '+'} {abs(constant)}")
    return " ".join(parts).removeprefix("+ ")


class Generator:
    """`dtypes` are those to draw from. With more than three, it also draws unusual operators."""

    def __init__(self, random, dtypes, *, only_boxes=False):
        self.random = random
        self.dtypes = [np.dtype(dtype) for dtype in dtypes]
        self.only_boxes = only_boxes
        self.numbers = itertools.count()
        self.ranges = {}  # of every iname that may be used again
        self.rule_needs = {}
        self.feedback = random.choice([1, 3, 10])  # how much the outputs are read
        self.model = Model(style=random.choice(["blocks", "blocks", "builder", "implicit"]))
        self.typer = Typer(self.model)
        self.declare_arguments()

    def declare_arguments(self):
        variables, choice = self.model.variables, self.random.choice
        for name, rank in (INPUTS | OUTPUTS).items():
            layout = choice(["C", "C", "F", "strided"]) if rank else "C"
            variables[name] = Variable("array", choice(self.dtypes), rank, layout, self.chance(0.6))
        variables[INDEX_ARRAY] = Variable("array", np.dtype("int32"), 1)
        variables["alpha"] = Variable("value", choice(self.dtypes))
        for name in SIZES:
            variables[name] = Variable("value", np.dtype(choice(["int32", "int64"])))

    def kernel(self, most_inames=20):
        """Kernels of one generator agree in their arguments, and may have inames in common."""
        known = self.ranges
        while True:
            self.ranges, self.rule_needs = {**known}, {}
            self.model.body = self.block(Scope(), self.random.choice([1, 1, 2]), loop_chance=0.9)
            model = pruned(self.model)
            if 0 < len(model.inames) <= most_inames:
                return model

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, **weights):
        return self.random.choices(list(weights), list(weights.values()))[0]

    def fresh(self, stem):
        return f"{stem}{next(self.numbers)}"

    # Domains

    def condition_on(self, name, scope):
        """A condition, and the range within which its solutions lie."""
        choice = self.random.choice
        low = choice([0, 0, 0, 0, 1, 2, -2])
        count = self.random.randint(1, 5)
        stop, high = choice(
            [(low + count, low + count - 1)] * 4
            + [(size, LARGEST_SIZE - 1) for size in SIZES]
            + [("n + 2", LARGEST_SIZE + 1), ("m - 1", LARGEST_SIZE - 2)]
        )
        box = f"{low} <= {name} < {stop}"
        parents = [p for p, (_, top) in scope.ranges.items() if p in self.model.inames and top < 9]
        kind = self.pick(box=10, tied=5 * bool(parents), strided=1.5, union=1, clipped=1)
        if kind == "box" or self.only_boxes:
            return box, (low, high)
        if kind == "strided":
            step = choice([2, 3])
            return f"{box} and {name} % {step} == {choice([low, low + 1]) % step}", (low, high)
        if kind == "union":
            return f"({box}) or (6 <= {name} < {choice([8, 'n + 4'])})", (low, 8)
        if kind == "clipped":
            return f"{box} and {choice([f'{name} < m', f'2*{name} >= n - 2'])}", (low, high)
        parent = choice(parents)
        least, most = scope.ranges[parent]
        return choice(
            [
                (f"{low} <= {name} {choice(['<', '<='])} {parent}", (low, max(low, most))),
                (f"{parent} <= {name} < {stop}", (least, max(least, high))),
                (f"{parent} - 1 <= {name} <= {parent} + 1", (least - 1, most + 1)),
                (f"{box} and ({name} + {parent}) % 2 == 0", (low, high)),
                (f"{box} and {name} + {parent} < 5", (low, high)),
            ]
        )

    def add_iname(self, name, condition, values, scope, *, is_alone=False):
        """An iname may join the set of the loop just around it."""
        around = self.model.inames.get(next(reversed(scope.ranges), None))
        joins = around and not is_alone and not scope.is_rule and self.chance(0.5)
        self.model.inames[name] = Iname(condition, around.domain if joins else next(self.numbers))
        if not scope.is_rule:
            self.ranges[name] = values
        return name, scope.inner(**{name: values})

    def depends_on_data(self, iname):
        inputs = names_in(self.model.inames[iname].condition) - {iname, *SIZES, "and", "or"}
        return any(name not in self.model.inames or self.depends_on_data(name) for name in inputs)

    def may_grow(self, name):
        """Whether larger sizes take it further, and so would take a reversed subscript below 0."""
        iname = self.model.inames.get(name)
        inputs = names_in(iname.condition) - {name} if iname else ()
        return name in SIZES or any(map(self.may_grow, inputs))

    def iname(self, scope, stem):
        """An iname for a loop or a reduction, and the scope inside that."""
        known = {*scope.names(), *SIZES, "and", "or"}
        again = [
            name
            for name in self.ranges
            if name not in scope.ranges
            and names_in(self.model.inames[name].condition) - {name} <= known
        ]
        if again and not scope.is_rule and self.model.style != "implicit" and self.chance(0.5):
            name = self.random.choice(again)
            return name, scope.inner(**{name: self.ranges[name]})
        name = self.fresh(stem)
        if scope.bounds and self.chance(0.7):
            bounds = self.random.sample(sorted(scope.bounds), len(scope.bounds))
            condition = f"{[*bounds, 0][1]} <= {name} < {bounds[0]}"
            return self.add_iname(name, condition, (0, LARGEST_SIZE - 1), scope, is_alone=True)
        return self.add_iname(name, *self.condition_on(name, scope), scope)

    # Expressions

    def index(self, scope, low, high, leading=None):
        """A subscript that stays within low to high."""
        if not self.only_boxes and low <= 0 and high >= LARGEST_SIZE and self.chance(0.04):
            return f"{INDEX_ARRAY}[{self.index(scope, 0, EXTENT - 1, leading)}]"
        others = [name for name in scope.ranges if name != leading]
        extra = self.random.choices([0, 1, 2], [9, 1, 0] if leading else [1, 8, 1])[0]
        names = [leading] * bool(leading) + self.random.sample(others, min(extra, len(others)))
        terms = [(name, self.random.choices([1, -1, 2], [12, 1, 1])[0]) for name in names]
        terms = [(name, abs(scale) if self.may_grow(name) else scale) for name, scale in terms]
        held = sorted(scope.bounds | scope.cursors)
        if held and self.chance(0.3):
            terms = [*terms[: self.chance(0.5)], (self.random.choice(held), 1)]
        elif self.chance(0.03):
            terms.append((self.random.choice(SIZES), 1))
        ends = [[s * end for end in scope.ranges.get(name, (0, LARGEST_SIZE))] for name, s in terms]
        least, most = sum(map(min, ends)), sum(map(max, ends))
        room = high - low - (most - least)
        if room < 0:
            return affine_text([(f"({affine_text(terms, 0)}) % {high - low + 1}", 1)], low)
        text = affine_text(terms, low - least + min(room, self.random.choice([0, 0, 0, 1, 1, 2])))
        if low <= 0 <= high and terms and not self.only_boxes and self.chance(0.04):
            return f"({text}) {self.random.choice(['// 2', f'% {min(high + 1, 3)}'])}"
        return text

    def indices(self, scope, ranges):
        """Mostly a different one of the inner loops leads on each axis."""
        inner = list(scope.ranges)[-len(ranges) - self.chance(0.3) :]
        if self.chance(0.3):
            self.random.shuffle(inner)
        pairs = zip(ranges, inner + [None] * len(ranges), strict=False)
        return ", ".join(self.index(scope, *ends, leading) for ends, leading in pairs)

    def element(self, scope, name):
        ranges = scope.arrays.get(name) or [(0, EXTENT - 1)] * self.model.variables[name].rank
        return f"{name}[{self.indices(scope, ranges)}]" if ranges else name

    def guarded_element(self, scope):
        """An access that is in bounds only under its condition."""
        name = self.random.choice(list(scope.ranges))
        edge = scope.ranges[name][0] + 1
        return f"(a[{affine_text([(name, 1)], -edge)}] if {name} >= {edge} else 2)"

    def invocation(self, scope, depth):
        usable = [name for name, needs in self.rule_needs.items() if needs <= scope.names()]
        name = (
            self.random.choice(usable) if usable and self.chance(0.7) else self.rule(scope, depth)
        )
        ranges = [PARAMETER_RANGE] * len(self.model.rules[name].parameters)
        return f"{name}({self.indices(scope, ranges)})"

    def rule(self, scope, depth):
        parameters = ("x", "y")[: self.random.choice([1, 1, 2])]
        outer = scope if not scope.is_rule and self.chance(0.3) else Scope()
        inner = replace(outer.inner(**dict.fromkeys(parameters, PARAMETER_RANGE)), is_rule=True)
        body = self.value(inner, min(depth, 1))
        name = self.fresh("f")
        self.model.rules[name] = Rule(parameters, body)
        self.rule_needs[name] = outer.names()
        return name

    def leaf(self, scope):
        choice = self.random.choice
        elements = scope.open_elements()
        match self.pick(
            input=8,
            output=self.feedback,
            element=7 * bool(elements),
            array=7 * bool(scope.arrays),
            name=2,
            guarded=0.7 * bool(scope.ranges),
        ):
            case "input":
                return self.element(scope, choice(list(INPUTS)))
            case "output":
                return self.element(scope, choice(list(OUTPUTS)))
            case "element":
                return choice(elements)
            case "array":
                return self.element(scope, choice(list(scope.arrays)))
            case "guarded":
                return self.guarded_element(scope)
        name = choice([*scope.ranges, *scope.ranges, "alpha", *SIZES])
        return f"int64({name})" if name in ("x", "y") else name

    def reduction(self, scope, depth):
        inames = []
        for _ in range(self.random.choice([1, 1, 2])):
            name, scope = self.iname(scope, "k")
            inames.append(name)
        reduction = self.pick(sum=7, product=0.5, min=1, max=1)
        is_bare = reduction == "sum" and len(inames) == 1
        listed = inames[0] if is_bare else f"[{', '.join(inames)}]"
        return f"{reduction}({listed}, {self.expression(scope, depth)})"

    def condition(self, scope, depth=1):
        choice = self.random.choice
        comparison = choice(["<", "<=", ">", ">=", "==", "!="])
        match self.pick(affine=5 * bool(scope.ranges), size=1, data=3, logic=2 * depth):
            case "affine":
                index = self.index(scope, 0, EXTENT - 1, choice(list(scope.ranges)))
                other = choice([1, 2, 3, *SIZES, *scope.ranges])
                forms = [f"{index} {comparison} {other}", f"1 <= {index} < {other}"]
                return choice([*forms, f"({index}) % 2 == 0"])
            case "size":
                return f"{choice(SIZES)} {comparison} {choice([1, 3])}"
            case "data":
                return f"real({self.leaf(scope)}) {comparison} {choice([0, 1, 2])}"
        left, right = self.condition(scope, 0), self.condition(scope, 0)
        return choice([f"{left} and {right}", f"{left} or {right}", f"not ({left} or {right})"])

    def unusual(self, scope, depth):
        choice = self.random.choice
        left, right = self.expression(scope, depth), self.expression(scope, depth)
        return choice(
            [
                f"{left} {choice(['//', '%', '&', '|', '^'])} {right}",
                f"({left} {choice(['<', '==', '>='])} {right})",
                f"({left} {choice(['<<', '>>', '**', '//', '%'])} {choice([1, 2, 3])})",
                f"({left}) / {choice([2, 4, 0.5])}",
                f"{choice([0.5, 2.0, 100])} * {left}",
                f"{choice('-~')}{left}",
                f"{choice(['abs', 'conj', 'real', 'imag'])}({left})",
                f"{choice(self.dtypes)}({left})",
            ]
        )

    def expression(self, scope, depth):
        if depth < 0:
            return self.leaf(scope)
        choice = self.random.choice
        match self.pick(
            leaf=3,
            arithmetic=7,
            scaled=2,
            invocation=5,
            reduction=2.5 * (len(scope.ranges) < 4),
            select=0.7,
            extremum=0.4,
            unusual=8 * (len(self.dtypes) > 3),
        ):
            case "leaf":
                return self.leaf(scope)
            case "invocation":
                return self.invocation(scope, depth - 1)
            case "reduction":
                return self.reduction(scope, depth - 1)
            case "unusual":
                return self.unusual(scope, depth - 1)
            case "scaled":
                return f"{choice([2, 3])}*{self.expression(scope, depth - 1)}"
            case "arithmetic":
                form = choice(["{} + {}", "{} - {}", "{} - ({})", "{}*{}", "({} + {})"])
            case "select":
                form = f"({{}} if {self.condition(scope)} else {{}})"
            case "extremum":
                form = choice(["min({} + 0, {})", "max({} + 0, {})"])
        return form.format(self.expression(scope, depth - 1), self.expression(scope, depth - 1))

    def dtype(self, text, scope):
        """None if NumPy has no such operation."""
        try:
            return self.typer.dtype(parse(text), dict.fromkeys(scope.ranges, np.int64(1)))
        except (TypeError, OverflowError, NoExactAnswer):
            return None

    def value(self, scope, depth, fits=lambda dtype: True):
        for attempt in range(100):
            text = self.expression(scope, depth - attempt // 4)
            dtype = self.dtype(text, scope)
            if dtype is not None and fits(dtype):
                return ast.unparse(parse(text)) if self.chance(0.5) else text
        return "1"

    # Statements

    def assign(self, target, value, **options):
        return Assign(self.fresh("s"), target, value, **options)

    def update(self, scope):
        elements = scope.open_elements()
        match self.pick(output=6, element=3 * bool(elements), array=2 * bool(scope.arrays)):
            case "output":
                fitting = [name for name, rank in OUTPUTS.items() if rank == len(scope.ranges)]
                names = [*OUTPUTS, *fitting * 3, "v", "w"]
                target = self.element(scope, self.random.choice(names))
            case "element":
                target = self.random.choice(elements)
            case "array":
                target = self.element(scope, self.random.choice(list(scope.arrays)))
        variable = self.model.variables[target.partition("[")[0]]
        is_fixed = variable.role == "temporary" and variable.is_inferred
        operator = self.random.choice(["", "", "", "+", "+", "-"]) * (variable.dtype.kind != "b")

        def fits(dtype):
            if is_fixed:
                return np.result_type(dtype, variable.dtype) == variable.dtype
            return dtype.kind != "c" or variable.dtype.kind == "c"

        value = self.value(scope, self.random.randint(0, 2), fits)
        if is_fixed and value == "1":
            value = target
        guard = self.condition(scope) if self.chance(0.1) else None
        return self.assign(target, value, operator=operator, guard=guard)

    def declare(self, scope, indices=()):
        """The first write of a new temporary."""
        name = self.fresh("t")
        value = self.value(scope, self.random.randint(0, 1))
        dtype = self.dtype(value, scope)
        is_inferred = dtype.kind == "c" or self.chance(0.6)
        dtype = dtype if is_inferred else self.random.choice(self.dtypes)
        self.model.variables[name] = Variable("temporary", dtype, len(indices), "C", is_inferred)
        target = f"{name}[{', '.join(indices)}]" if indices else name
        return name, self.assign(target, value, declares=True)

    def scalar(self, scope):
        name, statement = self.declare(scope)
        scope.elements[name] = set()
        return statement

    def held_index(self, scope):
        name = self.fresh("e")
        self.model.variables[name] = Variable("temporary", np.dtype("int32"), is_inferred=True)
        return self.assign(name, self.element(scope, INDEX_ARRAY), declares=True)

    def bound(self, scope):
        statement = self.held_index(scope)
        scope.bounds |= {statement.target}
        return statement

    def cursor(self, scope):
        if scope.cursors and self.chance(0.7):
            name = self.random.choice(sorted(scope.cursors))
            return self.assign(name, f"({name} + 1) % {LARGEST_SIZE + 1}")
        statement = self.held_index(scope)
        scope.cursors |= {statement.target}
        return statement

    def table(self, scope):
        """A temporary that is filled over a box, and may then be used anywhere in that."""
        inner, inames, indices, ranges = scope, [], [], []
        for _ in range(self.random.choice([1, 1, 2])):
            name, last = self.fresh("p"), self.random.randint(1, 6)
            base = self.random.choice([0, 0, -3, 2])
            _, inner = self.add_iname(name, f"0 <= {name} <= {last}", (0, last), inner)
            del self.ranges[name]  # a later loop tied to it could leave holes in the table
            inames.append(name)
            indices.append(affine_text([(name, 1)], base))
            ranges.append((base, base + last))
        name, node = self.declare(inner, indices)
        scope.arrays[name] = ranges
        for iname in reversed(inames):
            node = For(iname, [node])
        return node

    def row(self, scope):
        """A temporary that is filled over any domain, and used in later loops over the same."""
        iname, inner = self.iname(scope, "i")
        if self.depends_on_data(iname):
            return For(iname, self.block(inner, 1, 0.2))
        index = affine_text([(iname, self.random.choice([1, 1, -1]))], self.random.randint(-1, 1))
        _, statement = self.declare(inner, [index])
        scope.elements[statement.target] = inner.elements[statement.target] = {iname}
        return For(iname, [statement, *self.block(inner, self.random.randint(0, 1), 0.2)])

    def loop(self, scope):
        iname, inner = self.iname(scope, "i")
        chance = [0.55, 0.2, 0, 0][len(scope.ranges)]
        return For(iname, self.block(inner, self.random.choice([1, 1, 2]), chance))

    def branches(self, scope):
        conditions = [self.condition(scope) for _ in range(self.random.choice([1, 1, 2]))]
        conditions += [None] * self.chance(0.6)
        return If([Branch(each, self.block(scope.inner(), 1, 0.2)) for each in conditions])

    def block(self, scope, count, loop_chance):
        """`count` nodes that use temporaries, each after the nodes that set up new ones."""
        nodes = []
        has_room = len(scope.ranges) < 3
        for _ in range(count):
            while self.chance(0.3):
                kind = self.pick(
                    scalar=6 if scope.ranges else 1,
                    table=1.5 * (len(scope.ranges) < 2),
                    row=2 * has_room,
                    bound=1.5 * (not self.only_boxes),
                    cursor=(6 if scope.cursors else 1.5) * (not self.only_boxes),
                )
                nodes.append(getattr(self, kind)(scope))
            if has_room and self.chance(loop_chance):
                nodes.append(self.loop(scope))
            elif self.model.style != "implicit" and self.chance(0.12):
                nodes.append(self.branches(scope))
            else:
                nodes.append(self.update(scope))
        return nodes
