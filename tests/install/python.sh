#!/usr/bin/env bash
# Uses the Python package as pip installs it: from a wheel that was built from the sdist, from a
# checkout, and from git.
# usage: tests/install/python.sh PYTHON DIST_FOLDER
python=$1
dist=$(realpath "$2")
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

pip() {
    "$python" -m pip "$@" --quiet --disable-pip-version-check --root-user-action ignore --no-deps \
        --target "$target"
}

# install FOLDER TARGET COMMANDS: runs them in the folder, with pip installing into the target.
install() (cd "$1" && target=$work/$2 && eval "$3")

(cd "$root" && eval "$(commands README.md '^./dev demo')" >/dev/null)

install "$dist" wheel "$(commands docs/installing.md '^pip.*whl')"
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
export SKBUILD_CMAKE_BUILD_TYPE=None
url=$(make_repository)
git clone --quiet "$url" checkout
install checkout local "$(commands README.md '^sudo\|^pip')"
install . git "$(commands docs/installing.md '^pip.*URL' | sed "s|URL|$url|")"
samples python README.md >readme.py
for source in local git; do
    expect "pip install, $source" "[0. 1. 2.]" "$(PYTHONPATH=$work/$source "$python" readme.py | tail -n 1)"
done
