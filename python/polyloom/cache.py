"""The cache of compiled kernels, which `compile` fills and uses by itself."""

from pathlib import Path
from typing import NamedTuple

from . import _core


class CacheStats(NamedTuple):
    """The folder's state, and what this process has done since it started."""

    # In the order of plm_cache_figure.
    disk_entries: int
    disk_bytes: int
    disk_limit: int
    memory_entries: int
    memory_hits: int
    disk_hits: int
    builds: int
    damaged: int


def cache_folder() -> Path | None:
    """Where the settings put the cache, whether or not that exists yet."""
    path = _core.cache_folder()
    return Path(path) if path else None


def cache_stats() -> CacheStats:
    return CacheStats(*map(_core.cache_statistic, range(len(CacheStats._fields))))


def clear_cache() -> None:
    """Empties the cache in memory and on disk. Programs that exist keep working."""
    _core.cache_clear()
