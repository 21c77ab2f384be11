"""Names that differ from all those before them."""

from collections import Counter
from collections.abc import Iterable


class UniqueNames:
    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self._suffixes: Counter[str] = Counter()

    def new(self, stem: str) -> str:
        """The first of `stem`, `stem_0`, `stem_1`, ... that is free."""
        name = stem
        while name in self._taken:
            name = f"{stem}_{self._suffixes[stem]}"
            self._suffixes[stem] += 1
        self._taken.add(name)
        return name
