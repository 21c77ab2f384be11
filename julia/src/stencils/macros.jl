"""
    @init_parallel_stencil(Threads, Float64, 3)
    @init_parallel_stencil(package=Threads, numbertype=Float64, ndims=3)

Chooses this module's number type and number of dimensions, and defines the module `Data` with
`Data.Number`, `Data.Array` and their tuples. Either may be left out. With the package `CUDA` or
`OpenCL`, `Data.Array` and the allocating macros give arrays on that device.
"""
macro init_parallel_stencil(arguments...)
    return initialize(__module__, collect(Any, arguments))
end

"Does nothing: `@init_parallel_stencil` may be called again with other settings."
macro reset_parallel_stencil() end

"""
    @parallel function f!(A, B) ... end

Defines a kernel out of statements such as `@inn(A) = @d2_xi(B)`. Each runs at the points where its
left side exists.

    @parallel f!(A, B)
    @parallel (1:nx, 1:ny) f!(A, B)

Runs a kernel at each point of the ranges, which by default cover all the arrays. The result is that
of plain loops with the first index innermost.
"""
macro parallel(arguments...)
    positional, options = split_options("@parallel", collect(Any, arguments), Symbol[:ndims, :N])
    length(positional) == 1 && is_definition(positional[1]) || return esc(launch_code(positional))
    return esc(define_kernel(__module__, positional[1], nothing, options))
end

"""
    @parallel_indices (ix, iy) function f!(A, B) ... end
    @parallel_indices (I...) function f!(A, B) ... end

Defines a kernel that names its indices. Its body is ordinary Julia. Launch it with [`@parallel`](@ref).
"""
macro parallel_indices(arguments...)
    positional, options = split_options("@parallel_indices", collect(Any, arguments), Symbol[:ndims, :N])
    length(positional) == 2 && is_definition(positional[2]) ||
        throw(ArgumentError("@parallel_indices needs indices and a function's definition"))
    return esc(define_kernel(__module__, positional[2], parse_indices(positional[1]), options))
end

"The function, the arguments and the ranges of a launch, as code. `nothing` stands for default ranges."
function parse_launch(positional::Vector{Any})
    !isempty(positional) && Meta.isexpr(positional[end], :call) && length(positional) <= 4 ||
        throw(ArgumentError("@parallel needs a function's definition, or a call after optional ranges"))
    f, arguments = positional[end].args[1], positional[end].args[2:end]
    any(argument -> Meta.isexpr(argument, (:parameters, :kw)), arguments) &&
        throw(ArgumentError("the kernel $f cannot take keyword arguments"))
    ranges = length(positional) == 1 ? nothing :
             length(positional) == 3 ? :($ranges_from_blocks($(positional[1]), $(positional[2]))) :
             :($ranges_from($(positional[1])))
    return f, Expr(:tuple, arguments...), ranges
end

function launch_code(positional::Vector{Any})
    f, arguments, ranges = parse_launch(positional)
    return ranges === nothing ? :($launch($f, $arguments)) : :($launch($f, $ranges, $arguments))
end

"The same as a launch by [`@parallel`](@ref), which has ended when it returns."
macro parallel_async(arguments...)
    return esc(launch_code(split_options("@parallel_async", collect(Any, arguments), Symbol[])[1]))
end

"Does nothing, because every launch has ended when it returns."
macro synchronize(_...) end

"`@hide_communication widths begin ... end` runs the block: first its launches, then its communication."
macro hide_communication(arguments...)
    return esc(arguments[end])
end

"`@show` for kernels. A kernel that prints runs as plain Julia."
macro ps_show(arguments...)
    return esc(:($Base.@show $(arguments...)))
end

"`println` for kernels. A kernel that prints runs as plain Julia."
macro ps_println(arguments...)
    return esc(:($println($(arguments...))))
end

"The positional arguments of an allocating macro, and the type of its elements."
function parse_allocation(caller::Module, name::String, arguments::Vector{Any})
    positional, options = split_options(name, arguments, Symbol[:eltype])
    type = haskey(options, :eltype) ? options[:eltype] : settings_of(caller).number
    type === nothing && throw(ArgumentError("give `eltype` to $name, or a number type to @init_parallel_stencil"))
    return positional, type
end

"Code that moves a new array to the module's device, if it has one."
function placed_code(caller::Module, array::Expr)
    settings = find_settings(caller)
    is_on_host = settings === nothing || settings.target === :c
    return esc(is_on_host ? array : :($DeviceArray($Device($(QuoteNode(settings.target))), $array)))
end

for f in (:zeros, :ones, :rand)
    @eval begin
        "`@$($(QuoteNode(f)))(dims...; eltype=Data.Number)` is `$($(QuoteNode(f)))(eltype, dims...)`."
        macro $f(arguments...)
            dimensions, type = parse_allocation(__module__, $("@$f"), collect(Any, arguments))
            return placed_code(__module__, Expr(:call, $f, type, dimensions...))
        end
    end
end

"`@fill(value, dims...; eltype=Data.Number)` is an array with that value everywhere."
macro fill(arguments...)
    positional, type = parse_allocation(__module__, "@fill", collect(Any, arguments))
    return placed_code(__module__, :($fill($convert($type, $(positional[1])), $(positional[2:end]...))))
end

"`@fill!(A, value)` is `fill!(A, value)`."
macro fill!(array, value)
    return esc(:($fill!($array, $value)))
end

"`@falses(dims...)` is an `Array{Bool}` that is false everywhere."
macro falses(dimensions...)
    return placed_code(__module__, :($fill(false, $(dimensions...))))
end

"`@trues(dims...)` is an `Array{Bool}` that is true everywhere."
macro trues(dimensions...)
    return placed_code(__module__, :($fill(true, $(dimensions...))))
end
