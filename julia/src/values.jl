# Julia's values as the ABI takes them, and back.

const Name = Union{Symbol,AbstractString}

"The element types, in the order of `plm_dtype`."
const ELEMENT_TYPES = (Bool, Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64,
                       Float32, Float64, ComplexF32, ComplexF64)
const Element = Union{ELEMENT_TYPES...}

for (code, T) in enumerate(ELEMENT_TYPES)
    @eval dtype_code(::Type{$T}) = $(plm_dtype(code))
end
dtype_code(::Nothing) = PLM_DTYPE_AUTO
dtype_code(T) = throw(PolyloomError(:type, "Polyloom has no element type $T"))

element_type(code::plm_dtype) = code == PLM_DTYPE_AUTO ? nothing : ELEMENT_TYPES[code]

"A name, a number or a list of them as the ABI's text. `nothing` is NULL."
text(value) = string(value)
text(::Nothing) = C_NULL
text(values::Union{Tuple,AbstractVector,AbstractSet}) = join((text(v) for v in values), ",")
text((name, value)::Pair) = string(text(name), ':', text(value))
text(table::Union{NamedTuple,AbstractDict}) = text(collect(pairs(table)))

"Calls an ABI function that gives text for the caller to free. NULL is `nothing`."
function text_result(f, arguments...)
    characters = result(Cstring, f, arguments...)
    copied = optional_string(characters)
    plm_free(pointer(characters))
    return copied
end

optional_string(characters::Cstring) = characters == C_NULL ? nothing : unsafe_string(characters)

names_result(f, arguments...) = Symbol.(split(text_result(f, arguments...), ','; keepempty=false))

"The enumerator that `choice` names in `table`."
function choose(table::Dict{Symbol,Cuint}, choice::Name, what::String)
    return get(table, Symbol(choice)) do
        known = join(repr.(sort!(collect(keys(table)))), ", ", " or ")
        throw(ArgumentError("$what must be $known, not $(repr(choice))"))
    end
end

const ADDRESS_SPACES = enumerators("PLM_SPACE_")
space_code(space::Name) = choose(ADDRESS_SPACES, space, "an address space")

flag(enabled::Bool, value::Cuint) = enabled ? value : Cuint(0)

as_list(item) = (item,)
as_list(items::Union{Tuple,AbstractVector}) = items
