#!/usr/bin/env bash
# Uses the Python package as pip installs it: from a wheel that was built from the sdist, and from git.
# usage: tests/install/python.sh PYTHON DIST_FOLDER
python=$1
wheels=("$(realpath "$2")"/*.whl)
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install() {
    "$python" -m pip install --quiet --disable-pip-version-check --root-user-action ignore --no-deps \
        --target "$@"
}

install wheel "${wheels[@]}"
PYTHONPATH=$work/wheel "$python" "$root/examples/demo.py" >/dev/null
loaded='import polyloom, re
paths = {line.split()[-1] for line in open("/proc/self/maps")}
print(*sorted(p.split("/")[-2] for p in paths if re.search("/lib(polyloom|isl|gmp)", p)))'
expect "the wheel brings its libraries" "polyloom polyloom.libs polyloom.libs" \
    "$(PYTHONPATH=$work/wheel "$python" -c "$loaded")"
expect "the polyloom command" "folder   $POLYLOOM_CACHE_DIR" \
    "$(PYTHONPATH=$work/wheel wheel/bin/polyloom cache stats | grep ^folder)"
expect "the wheel beside islpy" "passed" "$(PYTHONPATH=$work/wheel "$python" -m pytest -q \
    -p no:cacheprovider "$root/tests/python/test_beside_islpy.py" | tail -n 1 | cut -d ' ' -f 2)"

# Without optimisation, to save time.
install git --config-settings cmake.build-type=Debug "git+$(make_repository)"
samples python README.md >readme.py
expect "pip install from git" "[0. 1. 2.]" "$(PYTHONPATH=$work/git "$python" readme.py | tail -n 1)"
