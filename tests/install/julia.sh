#!/usr/bin/env bash
# Adds Polyloom.jl from a git URL to an empty depot, and runs an example.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# The colon keeps Julia's own precompiled libraries. The empty registry stands in for General,
# which the package does not need.
export JULIA_DEPOT_PATH=$work/depot: JULIA_PKG_OFFLINE=true
mkdir -p depot/registries/Empty
printf 'name = "Empty"\nuuid = "%s"\n[packages]\n' "$(</proc/sys/kernel/random/uuid)" \
    >depot/registries/Empty/Registry.toml
add=$(commands docs/installing.md ^Pkg.add | sed "s|URL|$(make_repository)|")
julia --startup-file=no -e "import Pkg; $add" 2>log || { cat log >&2 && exit 1; }
samples julia README.md >readme.jl
expect "Pkg.add from git" "[3.0, 5.0]" "$(julia --startup-file=no readme.jl | tail -n 1)"
