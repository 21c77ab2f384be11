"""loopy's spellings, so that its scripts run with `import polyloom.loopy as lp`.

docs/loopy.md lists what differs. All that is imported here is public.
"""

# ruff: noqa: F401

from . import _namespace
from ._automatic import (
    alias_temporaries,
    get_iname_duplication_options,
    has_schedulable_iname_nesting,
)
from ._callables import (
    InKernelCallable,
    ScalarCallable,
    register_callable,
    register_preamble_generators,
    register_symbol_manglers,
    rename_callable,
)
from ._codegen import (
    CodeGenerationResult,
    GeneratedProgram,
    generate_code,
    generate_code_v2,
    generate_header,
)
from ._count_maps import CountGranularity, MemAccess, Op, ToCountMap, ToCountPolynomialMap
from ._creation import make_copy_kernel, make_einsum, make_function, make_kernel
from ._data import (
    ArrayArg,
    ArrayBase,
    ConstantArg,
    FixedStrideArrayDimTag,
    GlobalArg,
    KernelArgument,
    TemporaryVariable,
    ValueArg,
)
from ._diagnostics import (
    AutomaticTestFailure,
    DependencyCycleFound,
    DependencyTypeInferenceFailure,
    DirectCallUncachedWarning,
    LoopyAdvisory,
    LoopyError,
    LoopyIndexError,
    LoopyTypeError,
    LoopyWarning,
    MissingBarrierError,
    MissingDefinitionError,
    ParameterFinderWarning,
    StaticValueFindingError,
    TypeInferenceFailure,
    UnscheduledInstructionError,
    VariableAccessNotOrdered,
    WriteRaceConditionWarning,
)
from ._execution import Executor, ExecutorBase
from ._instructions import (
    Assignment,
    AtomicInit,
    AtomicUpdate,
    BarrierInstruction,
    CallInstruction,
    CInstruction,
    InstructionBase,
    MultiAssignmentBase,
    NoOpInstruction,
    SubstitutionRule,
    UniqueName,
    make_assignment,
)
from ._kernel import LoopKernel
from ._linking import fuse_kernels, inline_callable_kernel, to_polyloom
from ._match import (
    All,
    And,
    Id,
    Iname,
    InKernel,
    Not,
    ObjTagged,
    Or,
    Reads,
    Tagged,
    Writes,
    parse_match,
)
from ._settings import (
    LOOPY_USE_LANGUAGE_VERSION_2018_2,
    MOST_RECENT_LANGUAGE_VERSION,
    VERSION,
    VERSION_TEXT,
    CacheMode,
    set_caching_enabled,
)
from ._statements import (
    add_barrier,
    add_dependency,
    add_inames_to_insn,
    find_instructions,
    map_instructions,
    reduction_arg_to_subst_rule,
)
from ._statistics import gather_access_footprint_bytes, get_mem_access_map, get_op_map
from ._tags import (
    AutoFitLocalInameTag,
    AxisTag,
    ConcurrentTag,
    ForceSequentialTag,
    GroupInameTag,
    HardwareConcurrentTag,
    IlpBaseTag,
    InameImplementationTag,
    LegacyStringInstructionTag,
    LocalInameTag,
    LoopedIlpTag,
    UnrolledIlpTag,
    UnrollTag,
    VectorizeTag,
)
from ._targets import (
    CCompiler,
    CFamilyTarget,
    CTarget,
    CudaTarget,
    CWithGNULibcTarget,
    ExecutableCTarget,
    ExecutableCWithGNULibcTarget,
    OpenCLTarget,
    Options,
    PyOpenCLTarget,
    TargetBase,
)
from ._testing import auto_test_vs_ref
from ._text import get_dependencies, parse
from ._transforms import (
    add_and_infer_dtypes,
    add_dtypes,
    add_prefetch,
    affine_map_inames,
    assignment_to_subst,
    assume,
    assume_collision_free,
    buffer_array,
    chunk_iname,
    duplicate_inames,
    expand_subst,
    extract_subst,
    fix_parameters,
    join_inames,
    map_domain,
    precompute,
    prioritize_loops,
    privatize_temporaries_with_inames,
    remove_instructions,
    remove_unused_arguments,
    rename_argument,
    rename_iname,
    rename_inames,
    set_argument_order,
    set_loop_priority,
    set_options,
    set_temporary_address_space,
    set_temporary_scope,
    split_arg_axis,
    split_array_axis,
    split_array_dim,
    split_iname,
    split_reduction_inward,
    split_reduction_outward,
    tag_array_axes,
    tag_data_axes,
    tag_inames,
    tag_instructions,
    to_batched,
    untag_inames,
)
from ._types import (
    AddressSpace,
    LoopyType,
    MaxReductionOperation,
    MinReductionOperation,
    NumpyType,
    OpaqueType,
    Optional,
    ProductReductionOperation,
    SumReductionOperation,
    auto,
    parse_reduction_op,
    to_loopy_type,
)
from ._unit import CallableKernel, TranslationUnit, for_each_kernel, make_program, merge

__getattr__ = _namespace.late_name
_namespace.add_submodules(globals())
