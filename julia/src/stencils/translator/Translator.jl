"""
Turns a launch of a Julia function into a Polyloom kernel. An interpreter runs the function's
lowered code on symbolic values that carry their real types, so dispatch, promotion and `isa` are
Julia's own. [`translate`](@ref) lists the steps.
"""
module Translator

using ...Polyloom: Polyloom, PolyloomError, check
using ...LibPolyloom
using ..Stencils: Point, Rank, extent_of, extents_overlap, shares_memory

# The interpreter handles values of every type. Were it specialised on them, no amount of
# precompilation would keep Julia's compiler out of the first launch.
Base.Experimental.@compiler_options optimize = 0 max_methods = 1
@nospecialize

include("values.jl")
include("tracer.jl")
include("affine.jl")
include("paths.jl")
include("inputs.jl")
include("interpreter.jl")
include("loops.jl")
include("loop_exits.jl")
include("builtins.jl")
include("intrinsics.jl")
include("arrays.jl")
include("functions.jl")
include("bits.jl")
include("regions.jl")
include("temporaries.jl")
include("text.jl")
include("translation.jl")

end # module
