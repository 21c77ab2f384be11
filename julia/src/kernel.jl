export Kernel, Variable, arguments, temporaries, inames, to_bytes, from_bytes

"""
    Kernel

An immutable loop computation, from [`make_kernel`](@ref), a [`Builder`](@ref) or a transformation.
It has `nameof`, [`arguments`](@ref), [`temporaries`](@ref) and [`inames`](@ref), compares by value,
and displays its whole text.
"""
struct Kernel <: Wrapper{plm_kernel}
    handle::Handle{plm_kernel}
end

"Calls an ABI function that makes a kernel."
new_kernel(f, arguments...) = Kernel(new_handle(plm_kernel, plm_kernel_release, f, arguments...))

Base.nameof(kernel::Kernel) = GC.@preserve kernel Symbol(unsafe_string(plm_kernel_name(kernel)))
Base.:(==)(left::Kernel, right::Kernel) = result(Cint, plm_kernel_equal, left, right) != 0
Base.hash(kernel::Kernel, seed::UInt) = hash(result(UInt64, plm_kernel_hash, kernel), seed)

Base.show(io::IO, kernel::Kernel) = show_call(io, "Kernel", nameof(kernel), arguments(kernel))
Base.show(io::IO, ::MIME"text/plain", kernel::Kernel) =
    print(io, chomp(text_result(plm_kernel_print, kernel)))

"""
    Variable

An argument or temporary of a kernel: its `name`, its `role` (`:array`, `:value` or `:temporary`),
its `eltype` (`nothing` until known), its `shape` as text, and its `flags`, such as `:output`.
"""
struct Variable
    name::Symbol
    role::Symbol
    eltype::Union{Nothing,DataType}
    shape::Vector{String}
    flags::Vector{Symbol}
end

const ROLES = Dict(PLM_ARRAY => :array, PLM_VALUE => :value, PLM_TEMPORARY => :temporary)
const VARIABLE_FLAGS = (fortran_order=PLM_FORTRAN_ORDER, one_based=PLM_ONE_BASED,
                        any_strides=PLM_ANY_STRIDES, any_offset=PLM_ANY_OFFSET,
                        any_extent=PLM_ANY_EXTENT, in_bounds=PLM_IN_BOUNDS,
                        read_only=PLM_READ_ONLY, input=PLM_INPUT,
                        output=PLM_OUTPUT)

function Variable(variable::Ptr{plm_variable})
    flags = plm_variable_flags(variable)
    shape = [text_result(plm_variable_extent, variable, axis - 1)
             for axis in 1:plm_variable_rank(variable)]
    return Variable(Symbol(unsafe_string(plm_variable_name(variable))),
                    ROLES[plm_variable_role(variable)], element_type(plm_variable_dtype(variable)),
                    shape, [name for (name, bit) in pairs(VARIABLE_FLAGS) if flags & bit != 0])
end

function Base.show(io::IO, variable::Variable)
    print(io, variable.name)
    isnothing(variable.eltype) || print(io, "::", variable.eltype)
    if variable.role === :array || !isempty(variable.shape)
        print(io, '[', join(variable.shape, ", "), ']')
    end
end

show_call(io::IO, kind::String, name::Symbol, variables::Vector{Variable}) =
    print(io, kind, ' ', name, '(', join(variables, ", "), ')')

variables(kernel, count, at) =
    GC.@preserve kernel Variable[Variable(at(kernel, index - 1)) for index in 1:count(kernel)]

"The arguments of a kernel or a program, in the order of the C function, as [`Variable`](@ref)s."
arguments(kernel::Kernel) = variables(kernel, plm_kernel_argument_count, plm_kernel_argument)

"The kernel's temporaries, as [`Variable`](@ref)s."
temporaries(kernel::Kernel) = variables(kernel, plm_kernel_temporary_count, plm_kernel_temporary)

"The names of the kernel's loops."
inames(kernel::Kernel) = names_result(plm_kernel_inames, kernel)

function serialized(f, object)
    bytes, size = Ref{Ptr{Cvoid}}(), Ref{Csize_t}()
    check(f(bytes, size, object))
    copied = copy(unsafe_wrap(Array, Ptr{UInt8}(bytes[]), size[]))
    plm_free(bytes[])
    return copied
end

"A kernel, or a program with its machine code, as bytes for [`from_bytes`](@ref)."
to_bytes(kernel::Kernel) = serialized(plm_kernel_serialize, kernel)

"""
    from_bytes(Kernel, bytes)
    from_bytes(Program, bytes)

Reads what [`to_bytes`](@ref) wrote, in any language. A program's bytes hold code that will run.
"""
from_bytes(::Type{Kernel}, bytes::AbstractVector{UInt8}) =
    new_kernel(plm_kernel_deserialize, convert(Vector{UInt8}, bytes), length(bytes))
