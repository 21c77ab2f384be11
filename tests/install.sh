#!/usr/bin/env bash
# Uses Polyloom as it is installed: from C by pkg-config and by find_package, and from a wheel.
# usage: tests/install.sh BUILD_FOLDER PYTHON
set -euo pipefail
build=$1
python=$2
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export POLYLOOM_CACHE_DIR=$work/cache

expect() {
    [[ $2 == "$3" ]] && echo "ok: $1" && return
    printf 'FAILED: %s\nexpected: %s\ngot: %s\n' "$1" "$2" "$3" >&2
    exit 1
}

# The move shows that the package files name no absolute path.
cmake --install "$build" --prefix "$work/installed" >/dev/null
prefix=$work/moved
mv "$work/installed" "$prefix"
library=$(find "$prefix" -name libpolyloom.so.0)
libraries=$(dirname "$library")

expect "the library exports the header's functions and nothing else" \
    "$(sed -n 's/^PLM_API [^(]*\(plm_[a-z0-9_]*\)(.*/\1/p' "$prefix/include/polyloom.h" | sort)" \
    "$(nm -D --defined-only "$library" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort)"

product="y = 210 543 876 1209 1542 1875"
read -ra flags < <(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs polyloom)
cc -std=c99 -Wall -Wextra -pedantic -Werror "$root/examples/c/matvec.c" "${flags[@]}" -o "$work/matvec"
expect pkg-config "$product" "$(LD_LIBRARY_PATH=$libraries "$work/matvec" | tail -n 1)"

cmake -S "$root/examples/c" -B "$work/example" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build "$work/example" >/dev/null
expect find_package "$product" "$("$work/example/matvec" | tail -n 1)"
expect "MPI broadcast" "the squares below 4000 add up to 21325334000" \
    "$(mpirun -n 4 "$work/example/broadcast")"
expect "MPI halo exchange" "the centre is at 7.6345, and 0 values differ from those of one rank" \
    "$(OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive mpirun -n 3 "$work/example/halo")"

"$python" -m pip install --quiet --disable-pip-version-check --no-deps --no-build-isolation \
    --target "$work/site" "$root"
PYTHONPATH=$work/site "$python" "$root/examples/demo.py" >/dev/null
loaded='import polyloom; print(*{l.split()[-1] for l in open("/proc/self/maps") if "libpolyloom" in l})'
expect "pip install" "$(realpath "$work/site/polyloom/libpolyloom.so.0")" \
    "$(PYTHONPATH=$work/site "$python" -c "$loaded")"
expect "the polyloom command" "folder   $POLYLOOM_CACHE_DIR" \
    "$(PYTHONPATH=$work/site "$work/site/bin/polyloom" cache stats | grep ^folder)"
