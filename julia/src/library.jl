# Finding libpolyloom. Its path is looked up in each process, and precompiled code holds nothing
# that came from it, so neither moving nor rebuilding the library leaves stale code behind.

const PACKAGE_ROOT = dirname(dirname(@__DIR__))

"`POLYLOOM_LIBRARY`, or else the newer of what `Pkg.build` and `./dev build` have made."
function library_path()
    chosen = get(ENV, "POLYLOOM_LIBRARY", "")
    isempty(chosen) || return abspath(chosen)
    packaged = joinpath(PACKAGE_ROOT, "build", "julia", "libpolyloom.so")
    developed = joinpath(PACKAGE_ROOT, "build", "libpolyloom.so")
    return mtime(developed) > mtime(packaged) ? developed : packaged
end

function load_library()
    path = library_path()
    isfile(path) || error("Polyloom's library $path does not exist. Build it with ",
                          "`import Pkg; Pkg.build(\"Polyloom\")`, or name it in POLYLOOM_LIBRARY.")
    Libc.Libdl.dlopen(path)
    LibPolyloom.library = path
    return nothing
end

"The version of the C library."
library_version() = VersionNumber(unsafe_string(plm_version()))
