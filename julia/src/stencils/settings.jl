# What `@init_parallel_stencil` chooses for a module. It is kept in that module's `Data`.

struct Settings
    target::Symbol
    number::Union{Nothing,DataType}
    ndims::Union{Nothing,Int}
end

"The target of each of ParallelStencil's packages, and of OpenCL."
const TARGETS = (Threads=:c, Polyester=:c, CUDA=:cuda, OpenCL=:opencl)

"Options that tune ParallelStencil's code and mean nothing here."
const IGNORED_OPTIONS = (:inbounds, :memopt, :nonconst_metadata, :optvars, :loopdim, :loopsize, :optranges,
                         :useshmemhalos, :optimize_halo_read, :stream, :shmem, :configcall)

"A macro's positional arguments, and its `name=value` options. Only `known` names are kept."
function split_options(name::String, arguments::Vector{Any}, known::Vector{Symbol})
    positional, options = Any[], Dict{Symbol,Any}()
    for argument in arguments
        if Meta.isexpr(argument, :parameters)
            merge!(options, split_options(name, argument.args, known)[2])
        elseif Meta.isexpr(argument, (:(=), :kw)) && argument.args[1] isa Symbol
            key = argument.args[1]::Symbol
            key in known && (options[key] = argument.args[2])
            key in known || key in IGNORED_OPTIONS || throw(ArgumentError("$name has no option `$key`"))
        else
            push!(positional, argument)
        end
    end
    return positional, options
end

function find_settings(caller::Module)
    invokelatest(isdefinedglobal, caller, :Data) || return nothing
    data = invokelatest(getglobal, caller, :Data)
    (data isa Module && invokelatest(isdefinedglobal, data, :SETTINGS)) || return nothing
    return invokelatest(getglobal, data, :SETTINGS)::Settings
end

function settings_of(caller::Module)
    settings = find_settings(caller)
    settings === nothing && throw(ArgumentError("call @init_parallel_stencil in $caller first"))
    return settings
end

"The types of `Data`. Without a number type, each takes one as its first parameter."
function data_types(target::Symbol, number::Union{Nothing,DataType})
    T, N, K, names = TypeVar(:T), TypeVar(:N), TypeVar(:K), TypeVar(:names)
    element = something(number, T)
    array = target === :c ? Array{element,N} : DeviceArray{element,N,target}
    over(type, variables...) =
        foldr(UnionAll, number === nothing ? Any[T, variables...] : Any[variables...]; init=type)
    tuples(item) = NTuple{K,item}
    named(item) = NamedTuple{names,tuples(item)}
    types = Pair{Symbol,Any}[:Index => Int, :Array => over(array, N), :DeviceArray => over(array, N)]
    number === nothing || push!(types, :Number => number)
    for (name, item, variables) in Any[(:Number, element, Any[K]), (:Array, array, Any[K, N]),
                                       (:DeviceArray, array, Any[K, N])]
        push!(types, Symbol(name, :Tuple) => over(tuples(item), variables...),
              Symbol(:Named, name, :Tuple) => over(named(item), variables..., names),
              Symbol(name, :Collection) => over(Union{tuples(item),UnionAll(names, named(item))}, variables...))
    end
    return types
end

function initialize(caller::Module, arguments::Vector{Any})
    keys = Symbol[:package, :numbertype, :ndims]
    positional, options = split_options("@init_parallel_stencil", arguments, push!(copy(keys), :padding))
    demand(holds, complaint) = holds || throw(ArgumentError("@init_parallel_stencil: $complaint"))
    demand(length(positional) <= 3, "give at most a package, a number type and a number of dimensions")
    for (key, value) in zip(keys, positional)
        options[key] = value
    end
    package = get(options, :package, :Threads)
    demand(package in propertynames(TARGETS), "the package must be Threads, Polyester, CUDA or OpenCL, not $package")
    number, ndims, padding =
        Any[Core.eval(caller, get(options, key, nothing)) for key in (:numbertype, :ndims, :padding)]
    demand(padding !== true, "padding is not supported")
    demand(number === nothing || (number isa DataType && number <: Number), "$number is not a number type")
    demand(ndims === nothing || (ndims isa Integer && ndims > 0), "$ndims is not a number of dimensions")
    settings = Settings(TARGETS[package], number, ndims)
    find_settings(caller) === settings && return nothing
    # The macros that follow need the settings as they expand, which may be before any code runs.
    constants = Any[:(const $name = $type) for (name, type) in data_types(settings.target, number)]
    Core.eval(caller, Expr(:module, false, :Data, Expr(:block, :(const SETTINGS = $settings), constants...)))
    return nothing
end
