"""Targets and options."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..calls import add_build_flags
from ..kernel import Kernel
from ._data import Record
from ._diagnostics import unsupported


class TargetBase:
    """Only a target's class matters, so it ignores loopy's keywords."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class CFamilyTarget(TargetBase):
    def __init__(self, fortran_abi: bool = False, **kwargs: Any) -> None:
        if fortran_abi:
            raise unsupported("fortran_abi")


class CTarget(CFamilyTarget):
    pass


@dataclass(kw_only=True)
class CCompiler:
    """Of these, only what finds headers and libraries counts. POLYLOOM_CC names the compiler."""

    toolchain: Any = None
    cc: str = "gcc"
    cflags: Sequence[str] = ()
    ldflags: Sequence[str] = ()
    libraries: Sequence[str] = ()
    include_dirs: Sequence[str] = ()
    library_dirs: Sequence[str] = ()
    defines: Sequence[str] = ()
    source_suffix: str = "c"

    def configure(self, kernel: Kernel) -> Kernel:
        cflags = [flag for flag in self.cflags or () if flag.startswith(("-I", "-D"))]
        return add_build_flags(
            kernel,
            include_dirs=self.include_dirs or (),
            library_dirs=self.library_dirs or (),
            libraries=self.libraries or (),
            cflags=cflags + [f"-D{define}" for define in self.defines or ()],
            ldflags=[flag for flag in self.ldflags or () if flag.startswith(("-L", "-l"))],
        )


class ExecutableCTarget(CTarget):
    def __init__(self, compiler: CCompiler | None = None, fortran_abi: bool = False) -> None:
        super().__init__(fortran_abi)
        self.compiler = compiler


CWithGNULibcTarget, ExecutableCWithGNULibcTarget = CTarget, ExecutableCTarget


class OpenCLTarget(CFamilyTarget):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()


class PyOpenCLTarget(OpenCLTarget):
    pass


class CudaTarget(CFamilyTarget):
    def __init__(self, extern_c: bool = True) -> None:
        super().__init__()


_LANGUAGES = {
    "OpenCLTarget": "opencl",
    "CudaTarget": "cuda",
    "ISPCTarget": None,
    "CFamilyTarget": "c",
}


def language_of(target: object) -> str:
    """By the names of its classes, so that loopy's own targets count too."""
    names = (kind.__name__ for kind in type(target).__mro__)
    language = next((_LANGUAGES[name] for name in names if name in _LANGUAGES), None)
    if language is None:
        raise unsupported(f"the target {target!r}")
    return language


_OLDER_OPTIONS = {
    "write_cl": "write_code",
    "edit_cl": "edit_code",
    "cl_build_options": "build_options",
}


@dataclass(init=False)
class Options(Record):
    """`return_dict`, `write_code` and `build_options` count. No option turns a check off."""

    return_dict: bool = False
    write_code: bool = False
    build_options: Any = ()
    allow_fp_reordering: bool = True
    allow_terminal_colors: bool = True
    annotate_inames: bool = False
    check_dep_resolution: bool = True
    cl_exec_manage_array_events: bool = True
    disable_global_barriers: bool = False
    edit_code: bool = False
    enforce_array_accesses_within_bounds: Any = True
    enforce_variable_access_ordered: Any = True
    insert_gbarriers: bool = False
    no_numpy: bool = False
    skip_arg_checks: bool = False
    trace_assignment_values: bool = False
    trace_assignments: bool = False
    write_wrapper: bool = False

    def __init__(self, **options: Any) -> None:
        for name, value in options.items():
            name = _OLDER_OPTIONS.get(name, name)
            if name in self.__dataclass_fields__:
                setattr(self, name, value)
            elif "highlight" not in name:
                raise ValueError(f"there is no option '{name}'")

    @property
    def fast_math(self) -> bool:
        return "-cl-fast-relaxed-math" in self.build_options

    def updated(self, changes: Any) -> "Options":
        """`changes` is an Options, a dict, or text such as "write_code, return_dict"."""
        if isinstance(changes, Options):
            given = vars(changes).items()
            changes = {name: value for name, value in given if value != getattr(Options, name)}
        if isinstance(changes, str):
            entries = (entry.partition("=") for entry in changes.split(",") if entry.strip())
            changes = {
                name.strip(): value.strip() not in ("0", "False") for name, _, value in entries
            }
        return Options(**{**vars(self), **vars(Options(**changes))})
