"""
Stencil kernels with ParallelStencil's spellings. Call [`@init_parallel_stencil`](@ref), define
kernels with [`@parallel`](@ref) or [`@parallel_indices`](@ref), and launch them with `@parallel`.
The functions that a kernel calls are compiled with it, so they cost nothing.
"""
module Stencils

using ..Polyloom: Polyloom, PolyloomError

export @init_parallel_stencil, @reset_parallel_stencil, @parallel, @parallel_indices, @parallel_async,
       @synchronize, @hide_communication, @zeros, @ones, @rand, @falses, @trues, @fill, @fill!,
       @ps_show, @ps_println

include("points.jl")
include("overlap.jl")
include("translator/Translator.jl")
using .Translator: Translation, BadLaunch, translate, build_kernel, call_code

include("schedule.jl")
include("launch.jl")
include("devices.jl")
include("settings.jl")
include("definitions.jl")
include("macros.jl")

include("fusion/Fusion.jl")
using .Fusion: @fuse
export @fuse

end # module
