"""Text to C for 100,000 statements in 10,000 loop nests, against a tenth of that."""

from ._measure import best_seconds, conclude

# isort: split
import numpy as np

import polyloom

TARGET = 12
STATEMENTS_IN_NEST = 10


def nest_text(nest):
    """Two loops of their own, a chain of temporaries, and an update of the output."""
    i, j, t = f"i{nest}", f"j{nest}", f"t{nest}_"
    chain = [
        f"<> {t}{step} = {t}{step - 1} * {step}.5 + a[{j}, {i}]"
        for step in range(1, STATEMENTS_IN_NEST - 1)
    ]
    update = f"out[{i}, {j}] = out[{i}, {j}] + {t}{len(chain)}"
    domain = f"{{ [{i}, {j}] : 0 <= {i} < {2 + nest % 7} and 0 <= {j} < {2 + nest % 5} }}"
    return domain, "\n".join([f"for {i}, {j}", f"<> {t}0 = a[{i}, {j}]", *chain, update, "end"])


def generate(domains, instructions):
    data = [polyloom.GlobalArg("a,out", np.float64, shape=(8, 8))]
    kernel = polyloom.make_kernel(domains, instructions, data, seq_dependencies=True)
    return polyloom.generate_code(kernel).source


def measure(nests):
    domains, blocks = zip(*map(nest_text, range(nests)), strict=True)
    time = best_seconds(7, generate, domains, "\n".join(blocks))
    statements = nests * STATEMENTS_IN_NEST
    print(
        f"{statements:7,} statements in {nests:6,} nests: {time * 1e3:7.1f} ms, "
        f"{time / statements * 1e6:.2f} us each"
    )
    return time


def main():
    tenth = measure(1_000)
    growth = measure(10_000) / tenth
    conclude(f"ten times the kernel costs {growth:.1f} times (target {TARGET})", growth <= TARGET)


if __name__ == "__main__":
    main()
