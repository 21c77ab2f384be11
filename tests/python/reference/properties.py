"""The cases of the property tests, by seed."""

import collections
import functools

import polyloom as plm

from .generator import ALL_DTYPES, REAL_DTYPES, Generator
from .harness import Case, apply, random_for
from .steps import Stepper

PLAIN_DTYPES = [["int64"], ["int64"], ["int32", "int64"], ["float64"], ["int64", "float64"]]
# These say that the library, or the test, is at fault.
FAULTS = (plm.InternalError, plm.CompilerError, plm.FormatError, plm.ParseError, plm.UsageError)


def plain_case(seed):
    random = random_for("plain", seed)
    return Case(seed, [Generator(random, random.choice(PLAIN_DTYPES)).kernel()])


def typed_case(seed):
    random = random_for("typed", seed)
    return Case(seed, [Generator(random, REAL_DTYPES if seed % 8 else ALL_DTYPES).kernel()])


def box_case(seed):
    return Case(seed, [Generator(random_for("box", seed), ["int64"], only_boxes=True).kernel()])


class Tally:
    """How often each transformation was accepted and refused."""

    def __init__(self, target="c"):
        self.target = target
        self.accepted = collections.Counter()
        self.refused = collections.Counter()
        self.messages = []

    def attempt(self, name, transform):
        """The kernel, or None if the transformation or the legality checker refuses."""
        try:
            kernel = transform()
            assert plm.Kernel.from_bytes(kernel.to_bytes()) == kernel
            plm.generate_code(kernel, self.target)
        except FAULTS:
            raise
        except plm.Error as error:
            if isinstance(error, plm.BoundsError) and name != "fix_parameters":
                raise
            self.refused[name] += 1
            self.messages.append((name, str(error)))
            return None
        self.accepted[name] += 1
        return kernel


def untransformed_case(seed):
    random = random_for("transformed", seed)
    generator = Generator(random, REAL_DTYPES if seed % 10 == 0 else random.choice(PLAIN_DTYPES))
    if seed % 7:
        return Case(seed, [generator.kernel(most_inames=5)])
    for variable in generator.model.variables.values():
        variable.is_inferred = False  # fused kernels must agree in their shapes
    return Case(seed, [generator.kernel(most_inames=3) for _ in range(2)])


def keep_if_accepted(case, kernel, step, tally, on_step):
    case.steps.append(step)
    on_step(case)
    transformed = tally.attempt(step[0], functools.partial(apply, kernel, step))
    if transformed is None:
        case.steps.pop()
        return kernel
    return transformed


def transform(case, tally, on_step=lambda case: None):
    """Tries random steps, keeps in the case those that are accepted, and gives the kernel."""
    kernel = tally.attempt("fuse_kernels", case.kernel) if len(case.parts) > 1 else None
    if kernel is None:
        del case.parts[1:]
        kernel = case.kernel()
    random = random_for("steps", case.seed)
    stepper = Stepper(random, case)
    for _ in range(random.randint(2, 8)):
        kernel = keep_if_accepted(case, kernel, stepper.draw(kernel), tally, on_step)
    return kernel


def parallelize(case, kernel, tally, on_step=lambda case: None):
    """Goes on to mark the updates as atomic, at times, and to tag most loops that allow it."""
    random = random_for("threads", case.seed)
    steps = [("make_atomic", (), {})] * (random.random() < 0.5)
    steps += [("tag_inames", ({i: "g.0"},), {}) for i in kernel.inames if random.random() < 0.8]
    for step in steps:
        kernel = keep_if_accepted(case, kernel, step, tally, on_step)
    return kernel


def vectorize(case, kernel, tally, on_step=lambda case: None):
    """Goes on to tag loops as vec where that is allowed, at times with threads around them."""
    random = random_for("vectors", case.seed)
    for iname in kernel.inames:
        tag = random.choice(["vec"] * 6 + ["g.0", None, None])
        if tag:
            step = ("tag_inames", ({iname: tag},), {})
            kernel = keep_if_accepted(case, kernel, step, tally, on_step)
    return kernel


def spread(case, kernel, tally, on_step=lambda case: None):
    """Goes on to put loops on the axes of a device, where that is allowed."""
    random = random_for("axes", case.seed)
    steps = [("make_atomic", (), {})] * (random.random() < 0.3)
    for iname in kernel.inames:
        tag = random.choice(["g.0", "g.0", "g.1", "l.0", "l.0", "l.0", "l.1", "l.auto", "vec", ""])
        tags = {"outer_tag": random.choice(["g.0", None]), "inner_tag": tag}
        if random.random() < 0.3:
            steps.append(("split_iname", (iname, random.choice([2, 3, 4])), tags))
        elif tag:
            steps.append(("tag_inames", ({iname: tag},), {}))
    for step in steps:
        kernel = keep_if_accepted(case, kernel, step, tally, on_step)
    return kernel
