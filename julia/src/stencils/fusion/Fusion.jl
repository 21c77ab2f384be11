"""
[`@fuse`](@ref). The block runs as ordinary Julia, but its launches are only recorded. They run
together before anything could look at their arrays. The library decides how they are fused.
"""
module Fusion

using ...Polyloom: Polyloom, PolyloomError, Executable, Kernel, check
using ...LibPolyloom
using ..Stencils: Stencils, MAX_VARIANTS, TRANSLATION_LOCK, extent_of, intersects, numbers_for, shares_memory
using ..Translator: Translator, Translation, BadLaunch

# All of this runs once for each launch or less, on values of any type.
Base.Experimental.@compiler_options optimize = 1 max_methods = 1
@nospecialize

include("pieces.jl")
include("sweeps.jl")
include("queue.jl")
include("interruptions.jl")
include("macro.jl")
Base.generating_output() && include("precompile.jl")

end # module
