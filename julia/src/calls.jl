# A checked call. The library deduces the sizes and checks everything; Julia then calls the address.

const Call = Handle{plm_call}

@inline (program::Program)(; given...) = call_program(program, values(given))
(program::Program)(first, rest...; given...) =
    throw(PolyloomError(:argument, "$program takes its arguments by name, as in program(; a, b)"))

# With `instead`, the call is handed to that function, and not run.
@generated function call_program(program::Program{Names,Types,Flags}, given::NamedTuple{Given},
                                 instead=nothing) where {Names,Types,Flags,Given}
    for name in Given
        name in Names || return :(refuse_name(program, $(QuoteNode(name))))
    end
    # An output that is left out can be made only after all that is given has been set.
    spacings, settings, outputs, kept = [], [], [], []
    for (index, name) in enumerate(Names)
        is_output, is_contiguous = Flags[index]
        value, place = gensym(name), (:call, index - 1, QuoteNode(name))
        if name in Given
            field = :(getfield(given, $(QuoteNode(name))))
            is_contiguous && push!(spacings, :(spacing_of($field)))
            pushfirst!(settings, :($value = set_argument!($(place...), $field)))
        elseif is_output
            push!(settings, :($value = new_output!($(place...), $(fieldtype(Types, index)))))
        else
            continue
        end
        push!(kept, value)
        is_output && push!(outputs, Expr(:kw, name, value))
    end
    return quote
        executable = executable_for(program, max(DENSE, DENSE, $(spacings...)))
        call = take_call!(executable)
        $(settings...)
        GC.@preserve call $(kept...) if !isnothing(instead)
            instead(call)
        elseif executable === program.dense
            run_directly(call, Types)
        else
            check(plm_call_run(call))
        end
        return_call!(executable, call)
        return (; $(outputs...))
    end
end

refuse_argument(name::Symbol, problem::String) =
    throw(PolyloomError(:argument, "argument '$name' $problem"))

refuse_name(program::Program, name::Symbol) = refuse_argument(name, "is not one of $program")

function take_call!(executable::Executable)
    idle, thread = executable.idle_calls, Threads.threadid()
    call = get(idle, thread, nothing)
    isnothing(call) && return new_handle(plm_call, plm_call_free, plm_call_new, executable)::Call
    idle[thread] = nothing
    plm_call_clear(call)
    return call
end

function return_call!(executable::Executable, call::Call)
    idle, thread = executable.idle_calls, Threads.threadid()
    thread <= length(idle) && (idle[thread] = call)
    return nothing
end

# ---- Arguments ----

"Whether `pointer` and `strides` describe the array. Other array types can add a method."
is_strided(::AbstractArray) = false
is_strided(::Union{DenseArray,Base.StridedReshapedArray,Base.StridedReinterpretArray}) = true
is_strided(array::SubArray) =
    parentindices(array) isa Tuple{Vararg{Base.RangeIndex}} && is_strided(parent(array))
is_strided(array::PermutedDimsArray) = is_strided(parent(array))

spacing_of(_) = DENSE
spacing_of(::Array) = DENSE
function spacing_of(array::AbstractArray)
    (is_strided(array) && !isempty(array)) || return DENSE
    dense = Base.size_to_strides(1, size(array)...)
    fits = (size(array) .== 1) .| (strides(array) .== dense)
    return all(fits) ? DENSE : first(fits) ? DENSE_COLUMNS : STRIDED
end

"Gives the call its argument at `index`, from 0, and returns what must stay alive while it runs."
function set_argument!(call::Call, index::Int, name::Symbol, array::AbstractArray{T,N}) where {T,N}
    is_passable = T <: Element && is_strided(array) && !Base.has_offset_axes(array)
    is_passable || refuse_array(name, typeof(array))
    shape = Ref((size(array)..., 0))
    steps = Ref(((strides(array) .* Base.elsize(array))..., 0))
    check(@inline plm_call_set_array(call, index, dtype_code(T), pointer(array), N, shape, steps,
                                     true))
    return array
end

@noinline refuse_array(name::Symbol, type::Type) = refuse_argument(
    name, "must be a strided array of numbers whose axes start at 1, but is a $type; `collect` it")

function set_argument!(call::Call, index::Int, name::Symbol, value)
    status = if value isa Union{Base.BitUnsigned64,Ptr}
        plm_call_set_uint(call, index, UInt64(value))
    elseif value isa Integer && typemin(Int64) <= value <= typemax(Int64)
        plm_call_set_int(call, index, Int64(value))
    elseif value isa Real
        plm_call_set_real(call, index, Float64(value))
    elseif value isa Complex
        plm_call_set_complex(call, index, Float64(real(value)), Float64(imag(value)))
    else
        refuse_argument(name, "must be a number or an array, but is a $(typeof(value))")
    end
    check(status)
    return value
end

function new_output!(call::Call, index::Int, name::Symbol, ::Type{Array{T,N}}) where {T,N}
    shape, steps = Ref{NTuple{N + 1,Int64}}(), Ref{NTuple{N + 1,Int64}}()
    check(plm_call_layout(shape, steps, call, index))
    return set_argument!(call, index, name, zeros(T, Base.front(shape[])))
end

# ---- Running ----

@generated function run_directly(call::Call, ::Type{Types}) where {Types}
    operands = map(enumerate(fieldtypes(Types))) do (index, type)
        passed = type <: Array ? Ptr{Cvoid} : type
        :(unsafe_load(Ptr{$passed}(unsafe_load(values[], $index)))::$passed)
    end
    return quote
        found, values, has_status = Ref{plm_function}(), Ref{Ptr{Ptr{Cvoid}}}(), Ref{Cint}()
        check(@inline plm_call_prepare(found, values, has_status, call))
        kernel = found[]
        if kernel == C_NULL
            check(plm_call_run(call))
        elseif has_status[] == 0
            @ccall gc_safe = true $(Expr(:$, :kernel))($(operands...))::Cvoid
        elseif (@ccall gc_safe = true $(Expr(:$, :kernel))($(operands...))::Cint) != 0
            throw(PolyloomError(:memory, "the kernel ran out of memory for its temporaries"))
        end
        return nothing
    end
end
