# Pkg runs this when it adds the package. It builds libpolyloom in build/julia.

const ROOT = dirname(@__DIR__)
const FOLDER = joinpath(ROOT, "build", "julia")

const ADVICE = """
    Polyloom needs a C compiler, CMake, make, pkg-config, and the headers of isl, libffi, Jansson and xxHash:
      apt install gcc cmake make pkg-config libisl-dev libgmp-dev libffi-dev libjansson-dev libxxhash-dev    (Debian, Ubuntu)
      dnf install gcc cmake make pkgconf-pkg-config isl-devel gmp-devel libffi-devel jansson-devel xxhash-devel    (Fedora)
    Then run `import Pkg; Pkg.build("Polyloom")`. For libraries in another prefix, set CMAKE_PREFIX_PATH.
    To use a libpolyloom.so that is built already, name it in POLYLOOM_LIBRARY."""

function refuse(problem::String)
    println(stderr, problem, "\n\n", ADVICE)
    exit(1)
end

cmake(arguments::Cmd) = success(pipeline(`cmake $arguments`; stdout, stderr))

function build()
    Sys.islinux() || error("Polyloom runs on Linux only.")
    isnothing(Sys.which("cmake")) && refuse("There is no cmake on the PATH.")
    generator = isnothing(Sys.which("ninja")) ? "Unix Makefiles" : "Ninja"
    # What an earlier attempt found, or failed to find, may have changed since.
    rm(joinpath(FOLDER, "CMakeCache.txt"); force=true)
    cmake(`-S $ROOT -B $FOLDER -G $generator --log-level=WARNING -DCMAKE_BUILD_TYPE=Release`) ||
        refuse("CMake could not configure the library; its message is above.")
    cmake(`--build $FOLDER --target polyloom --parallel $(Sys.CPU_THREADS)`) ||
        refuse("The library did not compile; the compiler's message is above.")
end

isempty(get(ENV, "POLYLOOM_LIBRARY", "")) && build()
