"""Random transformations of a case. They are plausible, but nothing here knows which are legal."""

import ast
import itertools
from dataclasses import dataclass

from .harness import BATCHES
from .model import LARGEST_SIZE, SIZES, names_in, parse, reduced_inames, texts_of, walk

WEIGHTS = {
    "split_iname": 5,
    "chunk_iname": 1,
    "tag_inames": 4,
    "prioritize_loops": 5,
    "join_inames": 1,
    "rename_iname": 2,
    "duplicate_inames": 2,
    "map_domain": 2,
    "split_reduction_inward": 1,
    "split_reduction_outward": 1,
    "extract_subst": 1,
    "assignment_to_subst": 1,
    "expand_subst": 1,
    "privatize_temporaries_with_inames": 1,
    "buffer_array": 2,
    "set_temporary_address_space": 1,
    "tag_array_axes": 1,
    "split_array_axis": 1,
    "fix_parameters": 1,
    "to_batched": 1,
    "compute": 7,
    "precompute": 3,
    "add_prefetch": 3,
}


class NothingToTransform(Exception):
    pass


@dataclass
class Use:
    """An invocation or an array's element, with the loops and reductions around it."""

    name: str
    arguments: list[str]
    inames: tuple[str, ...]


def uses_in(model, node, inames, bindings):
    """Looks through rules, whose parameters `bindings` replaces."""
    inames = (*inames, *(reduced_inames(node) or ()))
    for child in ast.iter_child_nodes(node):
        yield from uses_in(model, child, inames, bindings)
    match node:
        case ast.Subscript(ast.Name(name), indices):
            arguments = getattr(indices, "elts", [indices])
        case ast.Call(ast.Name(name), arguments) if name in model.rules:
            pass
        case _:
            return
    texts = [ast.unparse(argument) for argument in arguments]
    texts = [
        " ".join([text, *(bindings.get(n, "") for n in sorted(names_in(text)))]) for text in texts
    ]
    yield Use(name, texts, inames)
    if rule := model.rules.get(name):
        bound = dict(zip(rule.parameters, texts, strict=True))
        yield from uses_in(model, parse(rule.body), inames, bound)


class Stepper:
    """Each method in WEIGHTS gives the arguments and keywords of the function of that name."""

    def __init__(self, random, case):
        self.random = random
        self.case = case
        self.kernel = None
        self.numbers = itertools.count()
        self.descendants = {}  # the inames that took an iname's place, outermost first
        self.tile_lengths = {}
        self.uses = [
            use
            for part in case.parts
            for node, loops in walk(part.body)
            for text in texts_of(node)
            for use in uses_in(part, parse(text), loops, {})
        ]
        self.ids = [n.id for part in case.parts for n, _ in walk(part.body) if hasattr(n, "id")]
        self.rules = {name for part in case.parts for name in part.rules}

    def draw(self, kernel):
        self.kernel = kernel
        while True:
            name = self.random.choices(list(WEIGHTS), list(WEIGHTS.values()))[0]
            try:
                arguments, keywords = getattr(self, name)()
            except NothingToTransform:
                continue
            return name, arguments, {k: v for k, v in keywords.items() if v is not None}

    def choice(self, options):
        if not options:
            raise NothingToTransform
        return self.random.choice(list(options))

    def sometimes(self, probability, value):
        return value if self.random.random() < probability else None

    def subset(self, options, probability=0.5):
        return [option for option in options if self.random.random() < probability]

    def successor(self, *inames):
        name = f"j{next(self.numbers)}"
        for iname in inames:
            self.descendants.setdefault(iname, []).append(name)
        return name

    def current(self, inames):
        """Today's names for these loops."""
        names = []
        for iname in inames:
            is_alive = iname in self.kernel.inames
            names += [iname] if is_alive else self.current(self.descendants.get(iname, ()))
        return list(dict.fromkeys(names))

    def nest(self, least):
        nests = (self.current(use.inames) for use in self.uses)
        return self.choice([nest for nest in nests if len(nest) >= least])

    def iname(self):
        return self.choice(self.kernel.inames)

    def match(self):
        first, second = self.choice(self.ids), self.choice(self.ids)
        return self.choice([f"id:{first}", f"id:{first} or id:{second}", f"not id:{first}"])

    def temporary(self, least_rank=0):
        return self.choice([t for t in self.kernel.temporaries if len(t.shape) >= least_rank])

    # Loops

    def split_iname(self):
        iname, length = self.iname(), self.choice([1, 2, 2, 3, 4])
        outer, inner = self.successor(iname), self.successor(iname)
        self.tile_lengths[outer] = length
        return (iname, length), {
            "outer_iname": outer,
            "inner_iname": inner,
            "inner_tag": self.sometimes(0.2, self.choice(["unr", "ilp"])),
            "slabs": self.sometimes(0.3, self.choice([(0, 1), (1, 1), (2, 0)])),
            "within": self.sometimes(0.1, self.match()),
        }

    chunk_iname = split_iname

    def tag_inames(self):
        return ({self.iname(): self.choice(["unr", "ilp", "ilp", "g.0", "l.0"])},), {}

    def prioritize_loops(self):
        nest = self.nest(2)
        return (self.random.sample(nest, self.random.randint(2, len(nest))),), {}

    def pair(self):
        nest = self.nest(2)
        first = self.random.randrange(len(nest) - 1)
        return self.sometimes(0.8, nest[first : first + 2]) or self.random.sample(nest, 2)

    def join_inames(self):
        inames = self.pair()
        return (inames, self.successor(*inames)), self.selection()

    def rename_iname(self):
        old = self.iname()
        within = self.sometimes(0.3, self.match())
        copies = [names[0] for names, *_ in self.case.arguments_of("duplicate_inames")]
        others = [name for name in self.kernel.inames if name != old]
        if others and self.sometimes(0.6, True):
            if alive := [name for name in copies if name in self.kernel.inames]:
                new = self.choice(alive)
                return (self.descendants[new][-1], new), {"existing_ok": True}
            return (old, self.choice(others)), {"existing_ok": True, "within": within}
        return (old, self.successor(old)), {"within": within}

    def duplicate_inames(self):
        nest = self.nest(1)
        inames = nest[self.random.randrange(len(nest)) :]
        return (inames, self.match(), [self.successor(iname) for iname in inames]), {}

    def map_domain(self):
        if self.sometimes(0.4, True):
            old, forms = [self.iname()], [["-{0}"], ["{0} + 3"], ["2*{0}"], ["{0} % 2", "{0} // 2"]]
        else:
            old, forms = self.pair(), [["{0}", "{0} + {1}"], ["{0} + {1}", "{1}"], ["{1}", "{0}"]]
        values = [form.format(*old) for form in self.choice(forms)]
        new = [self.successor(*old) for _ in values]
        equations = " and ".join(f"{name} = {v}" for name, v in zip(new, values, strict=True))
        return (f"{{ [{', '.join(old)}] -> [{', '.join(new)}] : {equations} }}",), {}

    def split_reduction_inward(self):
        inames = self.current(n for part in self.case.parts for n in part.inames if n[0] == "k")
        return ([self.choice(inames)],), {}

    split_reduction_outward = split_reduction_inward

    # Rules and storage

    def array_use(self):
        return self.choice([use for use in self.uses if use.name not in self.rules])

    def extract_subst(self):
        use, rule = self.array_use(), f"g{next(self.numbers)}"
        parameters = ["x", "y"][: len(use.arguments)]
        self.rules.add(rule)
        self.uses += [Use(rule, u.arguments, u.inames) for u in self.uses if u.name == use.name]
        template = f"{use.name}[{', '.join(['ibatch'] * self.is_batched(use.name) + parameters)}]"
        return (rule, template, parameters), {"within": self.sometimes(0.2, self.match())}

    def assignment_to_subst(self):
        return (self.temporary().name,), {"within": self.sometimes(0.2, self.match())}

    def expand_subst(self):
        return (), {"within": self.sometimes(0.7, self.match())}

    def privatize_temporaries_with_inames(self):
        return ([self.iname()], [self.temporary().name]), {}

    def set_temporary_address_space(self):
        return (self.temporary().name, self.choice(["private", "local", "global"])), {}

    def is_batched(self, name):
        return any(name in names for _, names in self.case.arguments_of("to_batched"))

    def array(self, fits):
        """An argument that `fits` and whose layout no step has changed yet, or a temporary."""
        steps = [*map(self.case.arguments_of, ["tag_array_axes", "split_array_axis"])]
        changed = {arguments[0] for arguments in itertools.chain(*steps)}
        declared = self.case.arguments
        arguments = [
            argument
            for argument in self.kernel.args
            if argument.shape and argument.name not in changed and fits(declared[argument.name])
        ]
        return self.choice(arguments) if self.sometimes(0.5, True) else self.temporary(1)

    def tag_array_axes(self):
        array = self.array(lambda variable: True)
        return (array.name, ",".join(self.choice("cf") * len(array.shape))), {}

    def split_array_axis(self):
        array = self.array(lambda variable: not variable.is_inferred and variable.layout == "C")
        if self.is_batched(array.name):
            raise NothingToTransform
        return (array.name, self.random.randrange(len(array.shape)), self.choice([2, 3])), {}

    def fix_parameters(self):
        size = self.choice([name for name in SIZES if name in self.kernel.arg_dict])
        return ({size: self.random.randint(0, LARGEST_SIZE)},), {}

    def to_batched(self):
        if any(map(self.case.arguments_of, ["to_batched", "tag_array_axes", "split_array_axis"])):
            raise NothingToTransform
        arrays = [
            name
            for name, variable in self.case.arguments.items()
            if name in self.kernel.arg_dict and name not in SIZES
        ]
        varying = self.subset(arrays, 0.8) or [self.choice(arrays)]
        for use in self.uses:
            use.inames = ("ibatch", *use.inames)
        return (BATCHES, varying), {}

    # Buffers

    def sweep(self, use):
        nest = self.current(use.inames)
        inner = nest[self.random.randint(0, len(nest)) :]
        return self.subset(nest) if self.sometimes(0.2, True) else inner

    def rule_use(self):
        text = str(self.kernel)
        return self.choice([u for u in self.uses if u.name in self.rules and f"{u.name}(" in text])

    def axis_equation(self, argument, storage, nest, use_text, context):
        """Ties one argument to a storage index, and perhaps to a loop that it moves with."""
        moving = [name for name in self.current(sorted(names_in(use_text))) if name in nest]
        if not moving or self.sometimes(0.25, True):
            forms = ["{0} = {1}", "{0} = {1}", "{0} = 2*{1}", "{0} = 3 - {1}", "{1} = {0} % 4"]
            return self.choice(forms).format(argument, storage)
        iname = self.sometimes(0.7, moving[0]) or self.choice(moving)
        context.append(iname)
        equation = f"{argument} = {self.tile_lengths.get(iname, 1)}*{iname} {self.choice('++-')} "
        limits = f" and {self.choice([-2, 0])} <= {storage} <= {self.choice([1, 3, 6])}"
        return equation + storage + (self.sometimes(0.25, limits) or "")

    def compute(self):
        use = self.rule_use()
        nest, context = self.current(use.inames), []
        arguments = ["x", "y"][: len(use.arguments)]
        storage = [self.successor() for _ in arguments]
        equations = [
            self.axis_equation(argument, index, nest, text, context)
            for argument, index, text in zip(arguments, storage, use.arguments, strict=True)
        ]
        if len(storage) == 2 and self.sometimes(0.1, True):
            equations[1] = f"y = {storage[0]} + {storage[1]}"
        if context and len(storage) == 1 and self.sometimes(0.1, True):
            storage, equations = [], [f"x = {context[0]} + {self.choice([0, 0, 1])}"]
        context = list(dict.fromkeys(context))
        outputs = ", ".join(context + storage)
        text = f"{{ [{', '.join(arguments)}] -> [{outputs}] : {' and '.join(equations)} }}"
        outer = [name for name in nest[: self.random.randint(0, len(nest))] if name not in context]
        return (use.name, text, self.random.sample(storage, len(storage))), {
            "placement_inames": self.sometimes(0.4, outer or None),
            "inames_to_advance": self.sometimes(0.35, context[-1:] or None),
            "within": self.sometimes(0.1, self.match()),
        }

    def precompute(self):
        use = self.rule_use()
        return (use.name, self.sweep(use)), self.selection()

    def add_prefetch(self):
        use = self.array_use()
        return (use.name, self.sweep(use)), self.selection()

    def buffer_array(self):
        use = self.choice([use for use in self.uses if use.name[0] in "tuvw"])
        folding = {"init_expression": "0", "store_expression": "base + buffer"}
        return (use.name, self.sweep(use)), self.sometimes(0.25, folding) or self.selection()

    def selection(self):
        return {"within": self.sometimes(0.1, self.match())}
