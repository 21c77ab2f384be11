#!/usr/bin/env bash
# Runs the commands that the manual gives to developers, in the checkout.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

cd "$root"
expect "the random search" "0 of 20 cases failed" \
    "$(eval "$(commands docs/development.md '^PYTHONPATH.*reference')" | tail -n 1)"
eval "$(commands docs/development.md '^./dev fuzz [a-z]')" 2>"$work/log" || { cat "$work/log" >&2 && exit 1; }
expect "the fuzzer" Done "$(tail -n 1 "$work/log" | cut -d ' ' -f 1)"
