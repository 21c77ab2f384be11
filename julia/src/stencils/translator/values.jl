# What the interpreter computes with. A value that is known during translation stands for itself,
# and every other one is a `Symbolic`.

abstract type Symbolic end

"""
A number that the kernel computes. It may be evaluated only where all the Bools of `path` hold.

| `op` | `operands` | `data` |
|:--|:--|:--|
| `:index`, `:counter` | | The loop's `Iname` |
| `:size`, `:integer`, `:scalar` | | An `Argument`. The first two are small integers |
| `:affine`, `:nonnegative`, `:zero` | The form's symbols | An `Affine`: its value, or a test of it |
| `:load` | Subscripts | A `Field` |
| `:read` | | A `Variable` |
| `:infix`, `:call` | | The operator or function, in the kernel language |
| `:cast`, `:select`, `:and`, `:or`, `:not`, `:less`, `:min`, `:max` | | |
"""
mutable struct Term <: Symbolic
    const type::DataType
    const op::Symbol
    const operands::Vector{Any}
    const data::Any
    const path::Vector{Term}
    const time::Int
    negation::Union{Nothing,Term}
end

"The conditions that led to a point of the program, in the order in which they were tested."
const Path = Vector{Term}

"A sum of multiples of Int64 symbols, in the order of their creation, and a constant."
struct Affine
    symbols::Vector{Term}
    factors::Vector{Int}
    constant::Int
end

"A loop variable. The counter of an inner loop runs from 0 to `last`, where that is affine."
mutable struct Iname
    const name::String
    last::Union{Nothing,Affine}
end

"A scalar that is assigned more than once."
mutable struct Variable
    const name::String
    const type::DataType
end

"A tuple or struct that the kernel has made."
mutable struct Composite <: Symbolic
    const type::DataType
    const fields::Vector{Any}
    const path::Path
    const time::Int
end

"An object that a launch is given. `code` names it in the launch, and `sample` is this launch's."
mutable struct Input <: Symbolic
    const sample::Any
    const code::Symbol
    const fields::Dict{Int,Any}
end

"""
An array that a launch is given. Each element is `width` numbers of the type `scalar`.
`strides` is empty if the array is dense.
"""
mutable struct Field <: Symbolic
    const sample::AbstractArray
    const code::Symbol
    const name::String
    const scalar::DataType
    const width::Int
    const sizes::Vector{Term}
    const strides::Vector{Any}
    length::Union{Nothing,Term}
    "Whether the launch passes it more than once."
    is_merged::Bool
end

"One of two values that no single expression can stand for, because of their types."
struct Choice <: Symbolic
    condition::Term
    yes::Any
    no::Any
end

"A string with parts that are not known. It can only become an exception's message."
mutable struct Message <: Symbolic
    const text::String
end

"The absence of a value."
@enum Absence::UInt8 begin
    UNDEFINED   # nothing was assigned
    UNSTABLE    # the type changes from one iteration of a loop to the next
    DEAD        # the call does not return
    DECLINED    # a rule leaves the call to the function's own code
end

type_of(value) = typeof(value)
type_of(value::Union{Term,Composite}) = value.type
type_of(value::Union{Input,Field}) = typeof(value.sample)
type_of(::Message) = String

is_known(value) = !(value isa Symbolic)
is_op(value, op::Symbol) = value isa Term && value.op === op

function all_known(values::Vector{Any})
    for value in values
        value isa Symbolic && return false
    end
    return true
end

const SIGNED = (Int8, Int16, Int32, Int64)
const UNSIGNED = (UInt8, UInt16, UInt32, UInt64)

"The machine type that holds a `type`, which may be an enum, or `nothing`."
function machine_type(type)
    (type === Float64 || type === Float32 || type === Bool) && return type
    (type isa DataType && isprimitivetype(type)) || return nothing
    (type <: AbstractFloat || type <: Ptr || !(sizeof(type) in (1, 2, 4, 8))) && return nothing
    return integer_type(type, type <: Signed)
end

integer_type(like::DataType, signed::Bool) =
    (signed ? SIGNED : UNSIGNED)[trailing_zeros(sizeof(like))+1]

"An instance of `type`, symbolic only if it has to be."
function instance(tracer, type::DataType, fields::Vector{Any})
    if all_known(fields) && !ismutabletype(type)
        return ccall(:jl_new_structv, Any, (Any, Ptr{Any}, UInt32), type, fields, length(fields))
    end
    while length(fields) < fieldcount(type)
        push!(fields, UNDEFINED)
    end
    return Composite(type, fields, tracer.path, tick!(tracer))
end

function tuple_of(tracer, values::Vector{Any})
    all_known(values) && return Core._apply_iterate(iterate, tuple, values)
    return instance(tracer, Tuple{Any[type_of(value) for value in values]...}, copy(values))
end
