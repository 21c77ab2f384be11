"""Runs the scripts of loopy_scripts/ with one package as loopy, and pickles their `results`.

Usage: run_loopy_scripts.py PACKAGE OUTPUT
"""

import pickle
import re
import sys
import traceback
import warnings
from pathlib import Path
from types import ModuleType

SCRIPTS = sorted(Path(__file__).with_name("loopy_scripts").glob("*.py"))
COMPANIONS = ["islpy", "pymbolic", "pyopencl"]


def run(script, package):
    text = re.sub(r"^(import|from) loopy\b", rf"\1 {package}", script.read_text(), flags=re.M)
    module = sys.modules[script.stem] = ModuleType(script.stem)  # loopy pickles what it defines
    try:
        exec(compile(text, script, "exec"), vars(module))
    except Exception:
        return RuntimeError(traceback.format_exc())
    return module.results


def needs_companion(script):
    return any(f"import {name}" in script.read_text() for name in COMPANIONS)


def mend_islpy():
    """loopy 2025.2 counts on conversions that later releases of islpy no longer make."""
    import islpy

    islpy.Aff.is_equal = lambda self, other: self.to_pw_aff().is_equal(other)
    islpy.BasicSet.__getattr__ = lambda self, name: getattr(self.to_set(), name)


def main(package, output):
    warnings.simplefilter("ignore")
    hidden = [] if package == "loopy" else COMPANIONS
    if hidden:
        sys.modules.update(dict.fromkeys(["loopy", *hidden]))  # as if they were not installed
    else:
        mend_islpy()
    results = {each.stem: run(each, package) for each in SCRIPTS if not needs_companion(each)}
    for name in hidden:
        del sys.modules[name]
    results |= {each.stem: run(each, package) for each in SCRIPTS if needs_companion(each)}
    Path(output).write_bytes(pickle.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
