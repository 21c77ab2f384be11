"""
A polyhedral kernel compiler: describe a loop computation with [`make_kernel`](@ref) or a
[`Builder`](@ref), transform it, and [`compile`](@ref) it to checked, cached machine code.
"""
module Polyloom

include("LibPolyloom.jl")
using .LibPolyloom

include("library.jl")
include("errors.jl")
include("values.jl")
include("handles.jl")
include("settings.jl")
include("threads.jl")
include("progress.jl")
include("kernel.jl")
include("declarations.jl")
include("builder.jl")
include("expressions.jl")
include("transformations.jl")
include("fusion.jl")
include("relations.jl")
include("devices.jl")
include("program.jl")
include("calls.jl")
include("device_arrays.jl")
include("analysis.jl")
include("statements.jl")
include("scheduling.jl")

function __init__()
    load_library()
    set_thread_count(Threads.nthreads())
end

# Precompilation runs workloads, and `__init__` does not run before them.
load_library()

include("stencils/Stencils.jl")
include("stencils/finite_differences.jl")
include("precompile.jl")
Base.generating_output() && include("stencils/precompile.jl")

end # module
