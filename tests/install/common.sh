# What the tests of installation share. They run in a temporary folder, outside the checkout.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export POLYLOOM_CACHE_DIR=$work/cache
unset PYTHONPATH POLYLOOM_LIBRARY

expect() {
    [[ $2 == "$3" ]] && echo "ok: $1" && return
    printf 'FAILED: %s\nexpected: %s\ngot: %s\n' "$1" "$2" "$3" >&2
    exit 1
}

# samples LANGUAGE PAGE
samples() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$root/$2"; }

# commands PAGE PATTERN: the lines of the page's shell samples, or its quoted commands, that match.
commands() {
    { samples sh "$1" && grep -o '`[^`]*`' "$root/$1" | tr -d '`'; } | grep -e "$2" ||
        { echo "FAILED: $1 has no command like $2" >&2 && echo false; }
}

# The manual's `sudo apt install` may name only what these tests run with.
sudo() { expect "$1 $2" "" "$(printf '%s\n' "${@:3}" | grep -vxFf <(cat "$root"/deps/apt-*.txt))"; }

# Commits the checkout's files, as they are now, to a new repository, and prints its URL.
make_repository() {
    git init --quiet --initial-branch main "$work/repository"
    git -C "$work/repository" --work-tree "$root" add --all
    git -C "$work/repository" -c user.name=test -c user.email=test@localhost commit --quiet -m test
    echo "file://$work/repository"
}
