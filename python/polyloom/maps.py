"""Sets and maps of integer points, whose dimensions are matched by name."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar, TypeVar

from . import _abi, _core
from ._values import IslText, Names, as_isl_text, as_names, as_pairs, split_names, wrong_value

Same = TypeVar("Same", bound="_Relation")

_NO_CONSTANT_BOUND = (-(2**63), 2**63 - 1)


def _handle_of(value: object, parameter: str = "other") -> _core.Handle:
    if isinstance(value, _Relation):
        return value._handle
    return _core.relation_parse(as_isl_text(value, parameter))


class _Relation(IslText):
    """What sets and maps share. An operand may also be text, or an islpy or namedisl object."""

    __slots__ = ("_handle",)
    _is_map: ClassVar[bool]

    def __init__(self, source: object) -> None:
        self._handle = self._handle_like(source, "source")

    @classmethod
    def _handle_like(cls, value: object, parameter: str = "other") -> _core.Handle:
        handle = _handle_of(value, parameter)
        if _core.relation_is_map(handle) != cls._is_map:
            raise wrong_value(parameter, "a map" if cls._is_map else "a set", value)
        return handle

    @classmethod
    def _holding(cls: type[Same], handle: _core.Handle) -> Same:
        relation = object.__new__(cls)
        relation._handle = handle
        return relation

    def _names(self, kind: int) -> tuple[str, ...]:
        return split_names(_core.relation_names(self._handle, kind))

    @property
    def parameters(self) -> tuple[str, ...]:
        return self._names(_abi.NAMES_PARAMETERS)

    def union(self: Same, other: object) -> Same:
        return self._holding(_core.relation_union(self._handle, _handle_of(other)))

    def intersect(self: Same, other: object) -> Same:
        """Has the dimensions of both. An operand allows any value of one that it lacks."""
        return self._holding(_core.relation_intersect(self._handle, _handle_of(other)))

    def subtract(self: Same, other: object) -> Same:
        return self._holding(_core.relation_subtract(self._handle, _handle_of(other)))

    def project_out(self: Same, names: Names) -> Same:
        """Removes dimensions or parameters, and keeps the points for which they had some value."""
        return self._holding(_core.relation_project_out(self._handle, as_names(names, "names")))

    def rename(self: Same, names: Mapping[str, str] | None = None, /, **more: str) -> Same:
        """Renames dimensions or parameters all at once, given as a dict or as keywords."""
        pairs = [*([] if names is None else as_pairs(names, "names")), *more.items()]
        old_names = as_names([old for old, _ in pairs], "names")
        new_names = as_names([new for _, new in pairs], "names")
        return self._holding(_core.relation_rename(self._handle, old_names, new_names))

    def is_empty(self) -> bool:
        return _core.relation_is_empty(self._handle)

    def is_subset(self, other: object) -> bool:
        return _core.relation_is_subset(self._handle, _handle_of(other))

    def is_equal(self, other: object) -> bool:
        """Whether both have the same dimensions, in any order, and the same points."""
        return _core.relation_is_equal(self._handle, _handle_of(other))

    def _bound(self, name: str, upper: bool) -> int | str | None:
        text = _core.relation_bound(self._handle, name, upper)
        return int(text) if text and text.removeprefix("-").isdecimal() else text

    def _constant_bound(self, name: str, upper: bool) -> int | None:
        bound = _core.relation_constant_bound(self._handle, name, upper)
        return None if bound == _NO_CONSTANT_BOUND[upper] else bound

    def bounds(self, name: str) -> tuple[int | str | None, int | str | None]:
        """A dimension's least and greatest value: a number, text such as "n - 1", or None."""
        return self._bound(name, False), self._bound(name, True)

    def constant_bounds(self, name: str) -> tuple[int | None, int | None]:
        """As `bounds`, but over all values of the parameters."""
        return self._constant_bound(name, False), self._constant_bound(name, True)

    __or__ = union
    __and__ = intersect
    __sub__ = subtract
    __le__ = is_subset

    def __ror__(self: Same, other: object) -> Same:
        return self._holding(self._handle_like(other)) | self

    def __rand__(self: Same, other: object) -> Same:
        return self._holding(self._handle_like(other)) & self

    def __rsub__(self: Same, other: object) -> Same:
        return self._holding(self._handle_like(other)) - self

    def __ge__(self, other: object) -> bool:
        return _core.relation_is_subset(self._handle_like(other), self._handle)

    def __lt__(self, other: object) -> bool:
        return self <= other and not self >= other

    def __gt__(self, other: object) -> bool:
        return self >= other and not self <= other

    def __eq__(self, other: object) -> bool:
        return self.is_equal(other) if isinstance(other, _Relation) else NotImplemented

    def __hash__(self) -> int:
        """Equal objects may differ in their text, so only the dimensions count."""
        sides = (_abi.NAMES_INPUTS, _abi.NAMES_OUTPUTS)
        return hash(tuple(frozenset(self._names(side)) for side in sides))

    def __bool__(self) -> bool:
        return not self.is_empty()

    def __str__(self) -> str:
        return _core.relation_text(self._handle)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"

    def __reduce__(self) -> tuple[type[_Relation], tuple[str]]:
        return type(self), (str(self),)


class Set(_Relation):
    """An immutable set of integer points, such as Set("{ [i, j] : 0 <= j < i < n }")."""

    __slots__ = ()
    _is_map = False

    @property
    def names(self) -> tuple[str, ...]:
        return self._names(_abi.NAMES_OUTPUTS)

    def apply(self, map: object) -> Set:
        """The image under a map whose inputs are this set's dimensions."""
        return Set._holding(_core.relation_compose(self._handle, _handle_of(map, "map")))


class Map(_Relation):
    """An immutable relation between integer points, such as Map("{ [i] -> [j] : j = i + 1 }").

    Where an input and an output have the same name, methods take "i" for the input and "i'" for
    the output.
    """

    __slots__ = ()
    _is_map = True

    @property
    def inputs(self) -> tuple[str, ...]:
        return self._names(_abi.NAMES_INPUTS)

    @property
    def outputs(self) -> tuple[str, ...]:
        return self._names(_abi.NAMES_OUTPUTS)

    def apply_range(self, other: object) -> Map:
        """This map and then `other`, whose inputs are this map's outputs."""
        return Map._holding(_core.relation_compose(self._handle, _handle_of(other)))

    def compose(self, other: object) -> Map:
        """This map after `other`, as functions compose. Also written `self @ other`."""
        return Map._holding(_core.relation_compose(self._handle_like(other), self._handle))

    __matmul__ = compose
    __rmatmul__ = apply_range

    def __call__(self, points: object) -> Set:
        """The image of a set whose dimensions are this map's inputs."""
        return Set._holding(Set._handle_like(points, "points")).apply(self)

    def reverse(self) -> Map:
        return Map._holding(_core.relation_reverse(self._handle))

    def domain(self) -> Set:
        return Set._holding(_core.relation_domain(self._handle))

    def range(self) -> Set:
        return Set._holding(_core.relation_range(self._handle))

    def intersect_domain(self, points: object) -> Map:
        """Keeps the pairs whose inputs are in a set, which may have only some of them."""
        handle = _handle_of(points, "points")
        return Map._holding(_core.relation_intersect_domain(self._handle, handle))

    def intersect_range(self, points: object) -> Map:
        """Keeps the pairs whose outputs are in a set, which may have only some of them."""
        handle = _handle_of(points, "points")
        return Map._holding(_core.relation_intersect_range(self._handle, handle))

    def is_injective(self) -> bool:
        """Whether no two points lead to the same one."""
        return _core.relation_is_injective(self._handle)

    def is_single_valued(self) -> bool:
        """Whether no point leads to two."""
        return self.reverse().is_injective()

    def is_bijective(self) -> bool:
        """Whether the map is one to one between its domain and its range."""
        return self.is_injective() and self.is_single_valued()
