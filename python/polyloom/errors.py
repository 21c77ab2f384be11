"""One exception for each status of the C library."""


class Error(Exception):
    """Polyloom refused something. The message names the cause and its place."""


class OutOfMemoryError(Error, MemoryError):
    """An allocation failed."""


class UsageError(Error):
    """A function was given a value of the wrong kind, or outside its range."""


class ParseError(Error):
    """Text could not be read."""


class NamingError(Error):
    """A name is unknown, taken, or of the wrong kind."""


class DtypeError(Error):
    """A type is missing or does not fit."""


class ShapeError(Error):
    """A rank or extent is missing or does not fit."""


class BoundsError(Error):
    """An access leaves its array, or a loop has no end."""


class DependenceError(Error):
    """No order exists, or the one asked for changes the answer."""


class TransformError(Error):
    """A transformation does not apply."""


class LimitError(Error):
    """The input passes a stated limit."""


class CompilerError(Error):
    """The C compiler or the loader is missing or failed."""


class ArgumentError(Error):
    """A call's arguments do not fit the kernel."""


class FormatError(Error):
    """Serialised bytes are damaged or from a newer release."""


class CancelledError(Error):
    """The progress callback asked to stop."""


class InternalError(Error):
    """A fault in Polyloom itself."""


class CacheError(Error):
    """The cache's folder cannot be used."""


class DeviceError(Error):
    """A device or its driver is missing or failed."""


class UnsupportedError(Error):
    """Another package's kernel or release has something that Polyloom does not take."""


_BY_STATUS = {
    1: OutOfMemoryError,
    2: UsageError,
    3: ParseError,
    4: NamingError,
    5: DtypeError,
    6: ShapeError,
    7: BoundsError,
    8: DependenceError,
    9: TransformError,
    10: LimitError,
    11: CompilerError,
    12: ArgumentError,
    13: FormatError,
    14: CancelledError,
    15: InternalError,
    16: CacheError,
    17: DeviceError,
}


def error_type(status: int) -> type[Error]:
    """The exception for a value of plm_status."""
    return _BY_STATUS.get(status, Error)
