export ArrayArg, GlobalArg, ValueArg, TemporaryVariable

"What [`declare!`](@ref) takes: see `ArrayArg`, `ValueArg` and `TemporaryVariable`."
Base.@kwdef struct Declaration
    name::Symbol
    role::plm_role
    dtype::plm_dtype
    flags::Cuint = 0
    shape::Any = nothing
    strides::Any = nothing
    offset::Any = nothing
    base::Any = nothing
    space::plm_address_space = PLM_SPACE_AUTO
    initializer::Union{Nothing,Array} = nothing
    c_type::Union{Nothing,String} = nothing
end

"""
    ArrayArg(name, [T], [shape]; strides, offset, is_input, is_output, read_only, any_extent)

A column-major array argument. `shape` is a tuple of numbers, names, quoted expressions or text,
with `:auto` for an extent to infer. `strides`, in elements, is such a tuple, or `:auto` for any.
"""
function ArrayArg(name::Name, T=nothing, shape=nothing; strides=nothing, offset=nothing,
                  is_input::Bool=false, is_output::Bool=false, read_only::Bool=false,
                  any_extent::Bool=false)
    flags = flag(is_auto(strides) || isnothing(strides), PLM_FORTRAN_ORDER) |
            flag(is_auto(strides), PLM_ANY_STRIDES) | flag(is_auto(offset), PLM_ANY_OFFSET) |
            flag(is_input, PLM_INPUT) | flag(is_output, PLM_OUTPUT) |
            flag(read_only, PLM_READ_ONLY) | flag(any_extent, PLM_ANY_EXTENT)
    return Declaration(; name=Symbol(name), role=PLM_ARRAY, dtype=dtype_code(T), flags, shape,
                       strides=unless_auto(strides), offset=unless_auto(offset))
end

"loopy's name for [`ArrayArg`](@ref)."
const GlobalArg = ArrayArg

"""
    ValueArg(name, [T]; c_type)

A scalar argument. With a `c_type` such as `"Mat"` it is an opaque pointer, and takes a `Ptr`.
"""
ValueArg(name::Name, T=nothing; c_type=nothing) =
    Declaration(; name=Symbol(name), role=PLM_VALUE, dtype=dtype_code(T), c_type)

"""
    TemporaryVariable(name, [T], [shape]; initializer, base_indices, address_space, read_only)

A variable of the kernel's own. One with a `shape` or an `initializer` starts where the arguments
do, unless `base_indices` says otherwise; any other spans what is written to it.
"""
TemporaryVariable(name::Name, T=nothing, shape=nothing; initializer=nothing, base_indices=nothing,
                  address_space::Name=:auto, read_only::Bool=false) =
    Declaration(; name=Symbol(name), role=PLM_TEMPORARY, dtype=dtype_code(T), shape,
                flags=PLM_FORTRAN_ORDER | flag(read_only, PLM_READ_ONLY), base=base_indices,
                space=space_code(address_space), initializer=as_table(T, initializer))

is_auto(value) = value === :auto || isequal(value, "auto")
unless_auto(value) = is_auto(value) ? nothing : value

as_table(_, ::Nothing) = nothing
as_table(T, values) = collect(something(T, eltype(values)), values)
