"""Settings of the whole process."""

import os

from . import _core


def set_setting(name: str, value: str | os.PathLike[str] | int | None) -> None:
    """Overrides an environment variable such as "POLYLOOM_CC". None removes the override."""
    if isinstance(value, int):
        value = str(int(value))
    elif isinstance(value, os.PathLike):
        value = os.fspath(value)
    _core.set_setting(name, value)
