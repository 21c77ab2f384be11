"""Searches many seeds for failures, crashes included, and prints each kind once, shrunk."""

import argparse
import collections
import multiprocessing
import re
import signal
import time

import polyloom as plm

from . import properties
from .harness import compare
from .shrink import shrink

CASES = {
    "plain": properties.plain_case,
    "typed": properties.typed_case,
    "transformed": properties.untransformed_case,
    "threaded": properties.untransformed_case,
    "vectorized": properties.untransformed_case,
    "typed-vectorized": properties.typed_case,
    "opencl": properties.untransformed_case,
    "cuda": properties.untransformed_case,
}
SECONDS_FOR_A_CASE = 3
SECONDS_TO_SHRINK = 20


class Worker:
    """A child process that runs functions, and is replaced when one of them crashes it."""

    def __init__(self):
        self.start()

    def start(self):
        self.pipe, other_end = multiprocessing.Pipe()
        context = multiprocessing.get_context("fork")
        self.process = context.Process(target=self.serve, args=[other_end], daemon=True)
        self.process.start()
        other_end.close()

    def serve(self, pipe):
        self.pipe.close()
        while True:
            function, arguments = pipe.recv()
            signal.setitimer(signal.ITIMER_PROF, SECONDS_FOR_A_CASE)
            try:
                function(pipe.send, *arguments)
                pipe.send(None)
            except Exception as error:
                pipe.send(f"{type(error).__name__}: {error}")

    def run(self, function, *arguments):
        """Gives what `function(send, *arguments)` sent, and its failure or None."""
        self.pipe.send((function, arguments))
        sent = []
        try:
            while not isinstance(item := self.pipe.recv(), str | None):
                sent.append(item)
        except EOFError:
            self.process.join()
            item = f"the process was ended by {signal.strsignal(abs(self.process.exitcode))}"
            self.start()
        return sent, item


def kind_of(message):
    """The message without its names and numbers."""
    message = re.sub(r"kernel '\w+'(, statement '\w+')?( \(line.*?\))?|'.*?'|\S*\d\S*", "", message)
    return re.sub(
        r"(wrong answer|, but|an element|it runs from|cannot buffer).*",
        r"\1",
        message,
        flags=re.DOTALL,
    )[:100]


def target_of(options):
    return options.cases if options.cases in ("opencl", "cuda") else "c"


def compare_on_target(case, kernel, options):
    target = target_of(options)
    program = None if target == "c" else plm.compile(kernel, target)
    compare(case, kernel, optimize=options.optimize, program=program)


def replay(send, case, options):
    compare_on_target(case, case.kernel(), options)


def transform_and_compare(send, case, options):
    tally = properties.Tally(target_of(options))
    is_typed = options.cases == "typed-vectorized"
    kernel = case.kernel() if is_typed else properties.transform(case, tally, on_step=send)
    if options.cases == "threaded":
        kernel = properties.parallelize(case, kernel, tally, on_step=send)
    if options.cases.endswith("vectorized"):
        kernel = properties.vectorize(case, kernel, tally, on_step=send)
    if target_of(options) != "c":
        kernel = properties.spread(case, kernel, tally, on_step=send)
    send(tally)
    send(case)
    compare_on_target(case, kernel, options)


def try_seed(worker, options, seed, refusals):
    case = CASES[options.cases](seed)
    work = replay if options.cases in ("plain", "typed") else transform_and_compare
    sent, failure = worker.run(work, case, options)
    for item in sent:
        if isinstance(item, properties.Tally):
            refusals.update((name, "accepted") for name in item.accepted.elements())
            refusals.update((name, kind_of(message)) for name, message in item.messages)
        else:
            case = item
    return case, failure


def report(worker, options, case, kind):
    def failure_of(case):
        return worker.run(replay, case, options)[1] or ""

    def still_fails(case):
        return time.monotonic() < deadline and kind_of(failure_of(case)) == kind

    deadline = time.monotonic() + SECONDS_TO_SHRINK
    case = shrink(case, still_fails)
    print(failure_of(case), case, "", sep="\n", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", choices=CASES)
    parser.add_argument("first", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--examples", type=int, default=1, help="how many of each kind to shrink")
    parser.add_argument("--optimize", action="store_true", help="use the usual C compiler")
    parser.add_argument("--refusals", action="store_true", help="count them by their reason")
    options = parser.parse_args()
    worker = Worker()
    failures, refusals = collections.defaultdict(list), collections.Counter()
    for seed in range(options.first, options.first + options.count):
        case, failure = try_seed(worker, options, seed, refusals)
        if failure:
            print(f"seed {seed}: {kind_of(failure)}", flush=True)
            failures[kind_of(failure)].append(seed)
            is_slow = signal.strsignal(signal.SIGPROF) in failure
            if len(failures[kind_of(failure)]) <= options.examples and not is_slow:
                report(worker, options, case, kind_of(failure))
    for (name, reason), count in sorted(refusals.items()) if options.refusals else ():
        print(f"{count:5} {name}: {reason}")
    print(f"{sum(map(len, failures.values()))} of {options.count} cases failed")
    raise SystemExit(bool(failures))


main()
