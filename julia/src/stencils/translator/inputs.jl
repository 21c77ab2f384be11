# The way from a launch's arguments, and from globals, to the kernel's arguments. Only what the
# kernel looks at is fetched. Whatever the translation relies on and types do not fix is guarded.

"Puts a value in code so that two pieces of code are equal only if they hold the same object."
struct Held
    value::Any
end

held(value) = :(getfield($(Held(value)), 1))

guard!(tracer::Tracer, condition) = push!(tracer.fetches, :($condition || return false))

function fetch!(tracer::Tracer, code)
    name = Symbol("v", length(tracer.fetches))
    push!(tracer.fetches, :($name = $code))
    return name
end

function scalar!(tracer::Tracer, op::Symbol, name::String, code, sample)
    argument = Argument(name, typeof(sample), code, sample)
    push!(tracer.scalars, argument)
    return free_term(tracer, typeof(sample), op, Any[], argument)
end

"Whether the value can never change, and the interpreter can use it as it is."
is_constant(value) =
    value isa Union{Type,Symbol,String,Module,TypeVar,Core.TypeName,Core.SimpleVector,Core.TypeofVararg} ||
    isbits(value) ||
    (!ismutable(value) && all(k -> isdefined(value, k) && is_constant(getfield(value, k)), 1:nfields(value)))

"The interpreter's view of a value that `code` gives in a launch. `declared` is its static type."
function input!(tracer::Tracer, code, sample, declared=Any)
    name, type = fetch!(tracer, code), typeof(sample)
    if sample isa Union{Type,Symbol,String,Module,Core.IntrinsicFunction}
        guard!(tracer, :($name === $(held(sample))))
        return sample
    end
    declared === type || guard!(tracer, :($name isa $type))
    Base.issingletontype(type) && return sample
    if machine_type(type) !== nothing
        is_integer = sample isa Int && is_small(sample)
        is_integer && guard!(tracer, :($is_small($name)))
        return scalar!(tracer, is_integer ? :integer : :scalar, "s$(length(tracer.scalars))", name, sample)
    end
    return is_field(sample) ? field!(tracer, name, sample) : Input(sample, name, Dict{Int,Any}())
end

constant!(tracer::Tracer, value) = is_constant(value) ? value : input!(tracer, held(value), value)

function global!(tracer::Tracer, owner::Module, name::Symbol)
    isdefinedglobal(owner, name) || refuse("the undefined name `$name`")
    value = getglobal(owner, name)
    isconst(owner, name) && is_constant(value) && return value
    return get!(tracer.derived, GlobalRef(owner, name)) do
        isconst(owner, name) ? constant!(tracer, value) :
        input!(tracer, :(getglobal($owner, $(QuoteNode(name)))), value)
    end
end

"The field at a valid position of any value, or `UNDEFINED`."
function field_of(tracer::Tracer, object, index::Int)
    object isa Composite && return object.fields[index]
    object isa Field && refuse("a look inside of a $(type_of(object))")
    object isa Input || return isdefined(object, index) ? getfield(object, index) : UNDEFINED
    return get!(object.fields, index) do
        sample = object.sample
        isdefined(sample, index) || refuse("an undefined field of a $(typeof(sample))")
        input!(tracer, :(getfield($(object.code), $index)), getfield(sample, index),
               fieldtype(typeof(sample), index))
    end
end

fields_of(tracer::Tracer, object) =
    Any[field_of(tracer, object, index) for index in 1:fieldcount(type_of(object))]

"The types of the numbers that make up a `type`, with `Nothing` for anything else."
function scalar_types!(types::Vector{Any}, type)
    machine_type(type) === nothing || return push!(types, type)
    (isbitstype(type) && fieldcount(type) > 0) || return push!(types, Nothing)
    foreach(index -> scalar_types!(types, fieldtype(type, index)), 1:fieldcount(type))
    return types
end

"Whether the kernel can take this array by address. Others are structs like any other."
function is_field(value)
    value isa Union{Array,Memory,Polyloom.OnDevice} ||
        (value isa SubArray && value isa StridedArray && parent(value) isa Array) || return false
    types = scalar_types!(Any[], eltype(value))
    return types[1] !== Nothing && all(type -> type === types[1], types)
end

function field!(tracer::Tracer, code::Symbol, sample::AbstractArray)
    for other in tracer.fields
        tracer.merges && other.sample === sample || continue
        guard!(tracer, :($code === $(other.code)))
        other.is_merged = true
        return other
    end
    name, types = "a$(length(tracer.fields))", scalar_types!(Any[], eltype(sample))
    sizes = Term[scalar!(tracer, :size, "$(name)_size$axis", :(size($code, $axis)), size(sample, axis))
                 for axis in 1:ndims(sample)]
    steps = Any[stride!(tracer, name, code, sample, axis) for axis in 1:(sample isa SubArray ? ndims(sample) : 0)]
    push!(tracer.fields, Field(sample, code, name, types[1], length(types), sizes, steps, nothing, false))
    return tracer.fields[end]
end

function stride!(tracer::Tracer, name::String, code::Symbol, sample::AbstractArray, axis::Int)
    step = stride(sample, axis)
    axis == 1 && step == 1 || return scalar!(tracer, :integer, "$(name)_step$axis", :(stride($code, $axis)), step)
    guard!(tracer, :(stride($code, 1) == 1))
    return 1
end

function length_of(tracer::Tracer, field::Field)
    length(field.sizes) == 1 && return field.sizes[1]
    if field.length === nothing
        field.length =
            scalar!(tracer, :size, "$(field.name)_length", :(length($(field.code))), length(field.sample))
    end
    return field.length::Term
end

"Whether a launch can compute the number before the kernel starts."
is_invariant(value) = is_known(value) || (value isa Term && value.data isa Argument) ||
                      (is_op(value, :affine) && all(is_invariant, value.operands))

"Code for an invariant number. `name` gives the code for each of its symbols."
function code_of(name, value)
    value isa Union{Term,Affine} || return value
    is_op(value, :affine) && return code_of(name, value.data)
    value isa Term && return name(value)
    parts = Any[Expr(:call, *, factor, name(symbol)) for (symbol, factor) in zip(value.symbols, value.factors)]
    return foldl((sum, part) -> Expr(:call, +, sum, part), parts; init=value.constant)
end

"The value of code that only calls functions on numbers and on the names in `names`."
function value_of_code(code, names::Dict{Symbol,Any})
    code isa Symbol && return names[code]
    code isa Expr || return code
    return Core._apply_iterate(iterate, code.args[1], Any[value_of_code(part, names) for part in code.args[2:end]])
end

"""
Leaves a call on invariant numbers to the launch, so that a result such as `n ÷ 2` can bound a loop.
The call must not be able to throw.
"""
function hoist!(tracer::Tracer, f, operands::Vector{Any})
    code = Expr(:call, f, Any[code_of(symbol -> symbol.data.code, value) for value in operands]...)
    return get!(tracer.derived, code) do
        samples = Any[code_of(symbol -> symbol.data.sample, value) for value in operands]
        input!(tracer, code, value_of_code(Expr(:call, f, samples...), Dict{Symbol,Any}()))
    end
end

"The number that an invariant has in this launch. Other launches get a variant of their own."
function pin!(tracer::Tracer, value)
    (value isa Term && is_invariant(value) && !(value.type <: AbstractFloat)) || return value
    sample = value_of_code(code_of(symbol -> symbol.data.sample, value), Dict{Symbol,Any}())
    guard!(tracer, Expr(:call, ===, code_of(symbol -> symbol.data.code, value), sample))
    return sample
end

const LONGEST_LIST = 64

"Whether this is a short vector of arrays or of mixed structs, which the kernel cannot index."
is_list(value) = value isa Input && value.sample isa Vector && length(value.sample) <= LONGEST_LIST

"The items of a list as a tuple."
function items_of(tracer::Tracer, list::Input)
    return get!(list.fields, 0) do
        guard!(tracer, :(length($(list.code)) == $(length(list.sample))))
        type = eltype(list.sample)
        tuple_of(tracer, Any[input!(tracer, :($(list.code)[$k]), item, type) for (k, item) in pairs(list.sample)])
    end
end
