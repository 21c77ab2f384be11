"""What the benchmarks share. Importing it turns the caches off, so import it first."""

import multiprocessing
import os
import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor

os.environ["LOOPY_NO_CACHE"] = os.environ["POLYLOOM_NO_CACHE"] = "1"
warnings.simplefilter("ignore")


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def best_in_turns(repeats, *runs):
    """The least seconds of each. They take turns, so that a busy moment costs them all alike."""
    rounds = [[seconds(run) for run in runs] for _ in range(repeats)]
    return [min(times) for times in zip(*rounds, strict=True)]


def in_new_process(function, *arguments, method="fork"):
    """Keeps what one measurement memoises or allocates from helping the next."""
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        return pool.submit(function, *arguments).result()


def best_seconds(repeats, function, *arguments):
    return min(in_new_process(seconds, function, *arguments) for _ in range(repeats))


def conclude(figure, holds):
    """Prints the figure last, and exits with 0 only if it meets its target."""
    print(figure if holds else f"{figure}: MISSED")
    sys.exit(0 if holds else 1)
