"""The version of loopy that this layer follows, and its switch for the cache."""

from collections.abc import Iterator
from contextlib import contextmanager

from .. import _core
from ..settings import set_setting

VERSION = (2025, 2)
VERSION_TEXT = "2025.2"
LOOPY_USE_LANGUAGE_VERSION_2018_2 = MOST_RECENT_LANGUAGE_VERSION = (2018, 2)


def is_caching_enabled() -> bool:
    return not _core.setting_is_on("POLYLOOM_NO_CACHE")


def set_caching_enabled(flag: bool) -> None:
    set_setting("POLYLOOM_NO_CACHE", "0" if flag else "1")


@contextmanager
def CacheMode(new_flag: bool) -> Iterator[None]:
    was_enabled = is_caching_enabled()
    set_caching_enabled(new_flag)
    try:
        yield
    finally:
        set_caching_enabled(was_enabled)
