#!/usr/bin/env bash
# Uses the installed library from C, by pkg-config and by find_package.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

eval "$(commands docs/installing.md ^sudo)"
git clone --quiet "$(make_repository)" checkout
# Without optimisation, to save time.
(cd checkout && HOME=$work CMAKE_BUILD_TYPE=None bash -ec "$(commands docs/c.md ^cmake)" >/dev/null)

# The move shows that the package files name no absolute path.
prefix=$work/moved
mv .local "$prefix"
library=$(find "$prefix" -name libpolyloom.so.0)
libraries=$(dirname "$library")
export PKG_CONFIG_PATH=$libraries/pkgconfig

expect "the library exports the header's functions and nothing else" \
    "$(sed -n 's/^PLM_API [^(]*\(plm_[a-z0-9_]*\)(.*/\1/p' "$prefix/include/polyloom.h" | sort)" \
    "$(nm -D --defined-only "$library" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort)"

product="y = 210 543 876 1209 1542 1875"
read -ra flags < <(pkg-config --cflags --libs polyloom)
strict_cc() { cc -std=c99 -Wall -Wextra -pedantic -Werror "$@" "${flags[@]}"; }
strict_cc "$root/examples/c/matvec.c" -o "$work/matvec"
expect pkg-config "$product" "$(LD_LIBRARY_PATH=$libraries "$work/matvec" | tail -n 1)"

cmake -S "$root/examples/c" -B "$work/example" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build "$work/example" >/dev/null
expect find_package "$product" "$("$work/example/matvec" | tail -n 1)"
expect "MPI broadcast" "the squares below 4000 add up to 21325334000" \
    "$(mpirun -n 4 "$work/example/broadcast")"
expect "MPI halo exchange" "the centre is at 7.6345, and 0 values differ from those of one rank" \
    "$(OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive mpirun -n 3 "$work/example/halo")"

for page in $(cd "$root" && grep -l '^int main' docs/*.md); do
    samples c "$page" >sample.c
    strict_cc sample.c -o sample
    expect "the program in $page" 0 "$(LD_LIBRARY_PATH=$libraries ./sample >/dev/null && echo 0)"
done
samples c docs/generated-code.md | strict_cc -include stdint.h -fsyntax-only -xc -

samples c docs/c.md >manual.c
eval "$(commands docs/c.md '^cc ')"
expect "the manual's command" "2 4 6" "$(LD_LIBRARY_PATH=$libraries ./a.out)"
mkdir project
cp manual.c project
samples cmake docs/c.md >project/CMakeLists.txt
cmake -S project -B project/build -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build project/build >/dev/null
expect "the manual's CMake project" "2 4 6" "$(project/build/manual)"
