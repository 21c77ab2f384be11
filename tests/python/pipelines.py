"""Seeded random stencil pipelines, with a way to fuse each."""

import random
from dataclasses import dataclass

import numpy as np

import polyloom as plm

FIELDS = ("a", "b", "c")
MARGIN = 2  # the furthest that a stencil reaches
LEAST_SIZE = 2 * MARGIN + 1


@dataclass
class Case:
    kernel: plm.Kernel
    rank: int
    order: str
    options: dict
    text: str

    def arguments(self, rng):
        longest = {1: 200, 2: 60, 3: 30}[self.rank]
        shape = [
            rng.choice([LEAST_SIZE, rng.randint(LEAST_SIZE, longest), longest])
            for _ in range(self.rank)
        ]
        numbers = np.random.default_rng(rng.getrandbits(32))
        arrays = {name: np.asarray(numbers.random(shape), order=self.order) for name in FIELDS}
        timed = {"count": rng.choice([0, 1, 2, 3, 5, 8, 11])} if "count" in self.text else {}
        return arrays | timed


class Writer:
    """Axes count from the outermost loop."""

    def __init__(self, rng):
        self.rng = rng
        self.rank = rng.choice([1, 2, 2, 3, 3, 3])
        self.order = rng.choice("CF")
        self.domains, self.lines, self.scratch = [], [], []
        self.written_scratch = []
        self.nests = 0

    def element(self, array, subscripts):
        return f"{array}[{', '.join(subscripts if self.order == 'C' else subscripts[::-1])}]"

    def open_nest(self, margin, skipped=None):
        self.nests += 1
        names = [f"{'ijk'[axis]}{self.nests}" for axis in range(self.rank)]
        for axis, name in enumerate(names):
            if axis != skipped:
                low, high = (margin + (margin > 1 and self.rng.random() < 0.2) for _ in range(2))
                self.domains.append(f"{{ [{name}] : {low} <= {name} < n{axis} - {high} }}")
        loops = [name for axis, name in enumerate(names) if axis != skipped]
        self.lines += [f"for {', '.join(loops)}"] if loops else []
        return names, ["end"] if loops else []

    def neighbour(self, array, names, reach):
        moved = list(names)
        for axis in self.rng.sample(range(self.rank), self.rng.randint(0, min(2, self.rank))):
            moved[axis] = f"{names[axis]} + {self.rng.randint(-reach, reach)}"
        return self.element(array, moved)

    def value(self, names, reach, sources):
        terms = [
            f"{self.rng.uniform(0.1, 0.4):.3f}*{self.neighbour(array, names, reach[array])}"
            for array in self.rng.choices(sources, k=self.rng.randint(1, 3))
        ]
        if self.rng.random() < 0.15:
            terms.append(f"0.001*{self.rng.choice(names)}")
        if self.rng.random() < 0.1:
            terms.append("0.01*now")
        return " + ".join(terms)

    def guard(self, names):
        axis = self.rng.randrange(self.rank)
        name = names[axis]
        return self.rng.choice(
            [f"{name} > 3", f"{name} < n{axis} - 4", f"{name} % 3 != 0", f"2*{name} <= n{axis}",
             f"{name} == 4", f"{name} != 2", f"{name} < 4 or {names[-1]} > 6",
             f"{self.element('a', names)} > 0.3", f"{name} >= {names[0]}"]
        )  # fmt: skip

    def guarded(self, line, target, names):
        condition, lines = self.guard(names), []
        if self.rng.random() < 0.3:
            lines = [f"<> test{len(self.lines)} = {condition}"]
            condition = f"test{len(self.lines)}"
        otherwise = ["else", f"{target} = 0.25"] if self.rng.random() < 0.4 else []
        return [*lines, f"if {condition}", line, *otherwise, "end"]

    def update(self):
        rng = self.rng
        names, end = self.open_nest(MARGIN)
        targets = rng.sample(FIELDS, rng.choice([1, 1, 2]))
        in_place = rng.random() < 0.15
        others = [name for name in FIELDS if in_place or name not in targets]
        reach = dict.fromkeys(FIELDS, rng.choice([1, 1, MARGIN])) | dict.fromkeys(self.scratch, 1)
        sources = others + 3 * self.scratch
        shared = f"w{self.nests}" if rng.random() < 0.25 else None
        if shared:
            self.lines.append(f"<> {shared} = {self.value(names, reach, sources)}")
        for target in targets:
            own = self.element(target, names)
            line = f"{own} = 0.3*{own} + {self.value(names, reach, sources)}"
            line += f" - 0.1*{shared}" if shared else ""
            if rng.random() < 0.1:
                self.domains.append(f"{{ [r{len(self.lines)}] : 0 <= r{len(self.lines)} < 2 }}")
                moved = [*names[:-1], f"{names[-1]} + r{len(self.lines)}"]
                line += f" + 0.1*sum(r{len(self.lines)}, {self.element(others[0], moved)})"
            self.lines += self.guarded(line, own, names) if rng.random() < 0.4 else [line]
        self.lines += end

    def flux(self):
        names, end = self.open_nest(1)
        for target in self.rng.sample(["p", "q"], self.rng.randint(1, 2)):
            value = self.value(names, dict.fromkeys(FIELDS, 1), FIELDS)
            self.lines.append(f"{self.element(target, names)} = {value}")
            self.scratch += [] if target in self.scratch else [target]
        self.lines += end

    def boundary(self):
        axis = self.rng.randrange(self.rank)
        names, end = self.open_nest(0, skipped=axis)
        array = self.rng.choice([*FIELDS, *self.scratch])
        last = f"n{axis} - 1"
        periodic = axis > 0 and self.rng.random() < 0.3
        inner = [f"{last} - 1", "1"] if periodic else ["1", f"{last} - 1"]
        for face, source in zip(["0", last], inner, strict=True):
            at = [[*names[:axis], place, *names[axis + 1 :]] for place in (face, source)]
            read = array if array in FIELDS else "a"
            self.lines.append(f"{self.element(array, at[0])} = {self.element(read, at[1])}")
        self.lines += end

    def kernel(self):
        shape = [f"n{axis}" for axis in range(self.rank)][:: 1 if self.order == "C" else -1]
        arrays = [
            plm.GlobalArg(name, np.float64, shape=tuple(shape), order=self.order)
            for name in [*FIELDS, *self.scratch]
        ]
        return plm.make_kernel(
            self.domains,
            "\n".join(self.lines),
            [*arrays, plm.ValueArg("now", np.int64), ...],
            seq_dependencies=True,
            assumptions=" and ".join(f"{size} >= {LEAST_SIZE}" for size in shape),
        )


def random_case(seed):
    rng = random.Random(seed)
    writer = Writer(rng)
    for _ in range(rng.randint(1, 3)):
        rng.choice([writer.update, writer.flux, writer.flux, writer.boundary])()
    writer.update()
    if rng.random() < 0.3:
        writer.boundary()
    kernel = writer.kernel()
    options = {"scratch": [name for name in writer.scratch if rng.random() < 0.9]}
    text = "\n".join([*writer.domains, *writer.lines])
    if rng.random() < 0.7:
        swaps = rng.choice(["", "a:b", "a:b", "a:b:c"])
        kernel = plm.repeat_kernel(kernel, "count", swaps, counter="now")
        text += f"\nrepeated count times, swapping {swaps!r}"
        if rng.random() < 0.9:
            options |= {"time_iname": "t", "steps": rng.choice([0, 1, 2, 2, 3])}
    else:
        kernel = plm.fix_parameters(kernel, now=2)
    if rng.random() < 0.85:
        options["tiles"] = [rng.choice([0, 1, 1, 3, 9]) for _ in range(writer.rank)]
    options |= {
        "tile_tag": rng.choice(["g.0", "g.0", "for"]),
        "row_tag": rng.choice(["vec", "for"]),
    }
    return Case(kernel, writer.rank, writer.order, options, text)
