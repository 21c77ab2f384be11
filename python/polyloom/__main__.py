"""The `polyloom` command."""

import argparse
import sys

from . import Error, __version__, cache_folder, cache_stats, clear_cache
from ._analysis_commands import add_commands

MEBIBYTE = 1 << 20


def show_cache(_: argparse.Namespace) -> None:
    stats = cache_stats()
    print(f"folder   {cache_folder() or 'none'}")
    print(f"entries  {stats.disk_entries}")
    print(f"size     {stats.disk_bytes / MEBIBYTE:.2f} MiB")
    print(f"limit    {stats.disk_limit / MEBIBYTE:.2f} MiB")


def empty_cache(_: argparse.Namespace) -> None:
    count = cache_stats().disk_entries
    clear_cache()
    print(f"removed {count} {'entry' if count == 1 else 'entries'}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="polyloom", description="A polyhedral kernel compiler.")
    parser.add_argument("--version", action="version", version=f"polyloom {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    cache = commands.add_parser("cache", help="the cache of compiled kernels")
    actions = cache.add_subparsers(dest="action", required=True)
    actions.add_parser("stats", help="show its folder, size and limit").set_defaults(run=show_cache)
    actions.add_parser("clear", help="remove every entry").set_defaults(run=empty_cache)
    add_commands(commands)
    options = parser.parse_args()
    try:
        options.run(options)
    except (Error, OSError, ImportError) as error:
        sys.exit(f"polyloom: {error}")


if __name__ == "__main__":
    main()
