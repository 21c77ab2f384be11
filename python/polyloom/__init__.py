"""Polyloom: describe a loop kernel, transform it, and get checked, compiled code."""

from . import _core
from .builder import Builder
from .codegen import Code, generate_code
from .creation import make_kernel
from .errors import (
    ArgumentError,
    BoundsError,
    CancelledError,
    CompilerError,
    DependenceError,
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
    UsageError,
)
from .expr import Array, Expr
from .kernel import Kernel, Variable
from .loops import split_iname, tag_inames
from .parameters import add_and_infer_dtypes, add_dtypes, assume, fix_parameters
from .program import Program, compile
from .settings import set_setting
from .variables import ArrayArg, GlobalArg, TemporaryVariable, ValueArg, auto

__version__ = _core.version()

__all__ = [
    "ArgumentError",
    "Array",
    "ArrayArg",
    "BoundsError",
    "Builder",
    "CancelledError",
    "Code",
    "CompilerError",
    "DependenceError",
    "DtypeError",
    "Error",
    "Expr",
    "FormatError",
    "GlobalArg",
    "InternalError",
    "Kernel",
    "LimitError",
    "NamingError",
    "OutOfMemoryError",
    "ParseError",
    "Program",
    "ShapeError",
    "TemporaryVariable",
    "TransformError",
    "UsageError",
    "ValueArg",
    "Variable",
    "add_and_infer_dtypes",
    "add_dtypes",
    "assume",
    "auto",
    "compile",
    "fix_parameters",
    "generate_code",
    "make_kernel",
    "set_setting",
    "split_iname",
    "tag_inames",
]
