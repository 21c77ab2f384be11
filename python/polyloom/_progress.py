"""The line on a terminal that says what long work is doing. The extension calls this."""

import contextlib
import sys


def show(phase: str | None, seconds: float) -> None:
    """Replaces the line, or wipes it if there is no phase."""
    line = f"polyloom: {phase} ({seconds:.0f} s)" if phase else ""
    # A stream that is missing, closed or broken is no reason to stop the work.
    with contextlib.suppress(AttributeError, OSError, ValueError):
        if sys.stderr.isatty():
            sys.stderr.write(f"\r{line}\x1b[K")
            sys.stderr.flush()
