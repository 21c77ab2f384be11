"""Polyloom: describe a loop kernel, transform it, and get checked, compiled code."""

from . import _core, firedrake, tsfc
from ._loopy import from_loopy
from .analysis import (
    AssemblyAnalysis,
    KernelAnalysis,
    LoopAnalysis,
    Machine,
    Roofline,
    analyze,
    analyze_assembly,
    measure_machine,
)
from .buffers import add_prefetch, compute, precompute
from .builder import Builder
from .cache import CacheStats, cache_folder, cache_stats, clear_cache
from .calls import add_build_flags, add_preamble, inline_callable_kernel, merge
from .codegen import Code, generate_code
from .combine import fuse_kernels, to_batched
from .counts import AccessCount, Count, Counts, Footprint, OperationCount, count
from .creation import make_function, make_kernel
from .devices import Device, DeviceArray, device_names, open_device
from .errors import (
    ArgumentError,
    BoundsError,
    CacheError,
    CancelledError,
    CompilerError,
    DependenceError,
    DeviceError,
    DtypeError,
    Error,
    FormatError,
    InternalError,
    LimitError,
    NamingError,
    OutOfMemoryError,
    ParseError,
    ShapeError,
    TransformError,
    UnsupportedError,
    UsageError,
)
from .expr import Array, Expr
from .facts import Access, Dependence
from .fusion import chain_kernels, fuse_stencils, repeat_kernel
from .kernel import Kernel, Variable
from .loops import (
    accumulation_to_reduction,
    chunk_iname,
    duplicate_inames,
    join_inames,
    map_domain,
    pad_inames,
    prioritize_loops,
    rename_iname,
    split_iname,
    split_reduction_inward,
    split_reduction_outward,
    tag_inames,
)
from .maps import Map, Set
from .parameters import add_and_infer_dtypes, add_dtypes, assume, fix_parameters
from .program import Program, compile
from .rules import assignment_to_subst, expand_subst, extract_subst
from .scheduling import auto_schedule, autotune
from .settings import set_setting
from .storage import (
    assume_collision_free,
    buffer_array,
    privatize_temporaries_with_inames,
    rename_argument,
    set_temporary_address_space,
    split_array_axis,
    tag_array_axes,
)
from .threads import make_atomic, set_thread_count, thread_count
from .variables import ArrayArg, GlobalArg, TemporaryVariable, ValueArg, auto

__version__ = _core.version()

__all__ = [
    "Access",
    "AccessCount",
    "ArgumentError",
    "Array",
    "ArrayArg",
    "AssemblyAnalysis",
    "BoundsError",
    "Builder",
    "CacheError",
    "CacheStats",
    "CancelledError",
    "Code",
    "CompilerError",
    "Count",
    "Counts",
    "Dependence",
    "DependenceError",
    "Device",
    "DeviceArray",
    "DeviceError",
    "DtypeError",
    "Error",
    "Expr",
    "Footprint",
    "FormatError",
    "GlobalArg",
    "InternalError",
    "Kernel",
    "KernelAnalysis",
    "LimitError",
    "LoopAnalysis",
    "Machine",
    "Map",
    "NamingError",
    "OperationCount",
    "OutOfMemoryError",
    "ParseError",
    "Program",
    "Roofline",
    "Set",
    "ShapeError",
    "TemporaryVariable",
    "TransformError",
    "UnsupportedError",
    "UsageError",
    "ValueArg",
    "Variable",
    "accumulation_to_reduction",
    "add_and_infer_dtypes",
    "add_build_flags",
    "add_dtypes",
    "add_preamble",
    "add_prefetch",
    "analyze",
    "analyze_assembly",
    "assignment_to_subst",
    "assume",
    "assume_collision_free",
    "auto",
    "auto_schedule",
    "autotune",
    "buffer_array",
    "cache_folder",
    "cache_stats",
    "chain_kernels",
    "chunk_iname",
    "clear_cache",
    "compile",
    "compute",
    "count",
    "device_names",
    "duplicate_inames",
    "expand_subst",
    "extract_subst",
    "firedrake",
    "fix_parameters",
    "from_loopy",
    "fuse_kernels",
    "fuse_stencils",
    "generate_code",
    "inline_callable_kernel",
    "join_inames",
    "make_atomic",
    "make_function",
    "make_kernel",
    "map_domain",
    "measure_machine",
    "merge",
    "open_device",
    "pad_inames",
    "precompute",
    "prioritize_loops",
    "privatize_temporaries_with_inames",
    "rename_argument",
    "rename_iname",
    "repeat_kernel",
    "set_setting",
    "set_temporary_address_space",
    "set_thread_count",
    "split_array_axis",
    "split_iname",
    "split_reduction_inward",
    "split_reduction_outward",
    "tag_array_axes",
    "tag_inames",
    "thread_count",
    "to_batched",
    "tsfc",
]
