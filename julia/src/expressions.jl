# Quoted Julia as the builder's expressions.

export expression

"An expression that a [`Builder`](@ref) owns. It can be interpolated into quoted ones."
struct Expression
    builder::Builder
    pointer::Ptr{plm_expr}
end

const OPERATORS = Dict{Symbol,plm_op}(
    :+ => PLM_OP_ADD, :- => PLM_OP_SUBTRACT, :* => PLM_OP_MULTIPLY, :/ => PLM_OP_DIVIDE,
    :fld => PLM_OP_FLOOR_DIVIDE, :mod => PLM_OP_MODULO, :^ => PLM_OP_POWER,
    :(==) => PLM_OP_EQUAL, :!= => PLM_OP_NOT_EQUAL, :≠ => PLM_OP_NOT_EQUAL, :< => PLM_OP_LESS,
    :<= => PLM_OP_LESS_EQUAL, :≤ => PLM_OP_LESS_EQUAL, :> => PLM_OP_GREATER,
    :>= => PLM_OP_GREATER_EQUAL, :≥ => PLM_OP_GREATER_EQUAL, :& => PLM_OP_BIT_AND,
    :| => PLM_OP_BIT_OR, :xor => PLM_OP_BIT_XOR, :⊻ => PLM_OP_BIT_XOR, :<< => PLM_OP_SHIFT_LEFT,
    :>> => PLM_OP_SHIFT_RIGHT, :! => PLM_OP_NOT, :~ => PLM_OP_BIT_NOT, :ifelse => PLM_OP_SELECT)
const REDUCTIONS = Dict{Symbol,plm_reduction}(
    :sum => PLM_REDUCE_SUM, :prod => PLM_REDUCE_PRODUCT, :minimum => PLM_REDUCE_MIN,
    :maximum => PLM_REDUCE_MAX)
const CONSTANTS = Dict{Symbol,Float64}(:π => π, :Inf => Inf, :NaN => NaN)
const CASTS = Dict{Symbol,plm_dtype}(
    :Int => PLM_INT64, (Symbol(string(T)) => dtype_code(T) for T in ELEMENT_TYPES)...)

"""
    expression(builder, code)

Translates a number, a name, text in the kernel language, or quoted Julia: subscripts, arithmetic,
`fld`, `mod`, comparisons, `&&`, `||`, `?:`, conversions such as `Float32(x)`, calls of rules and
math functions, and `sum(i, x)`, `prod`, `minimum` and `maximum` over an iname or a tuple of them.
The kernel language decides the types; `Int` and `Float64` literals are weak.
"""
function expression(builder::Builder, code)
    pointer = node(builder, code)
    check(plm_builder_status(builder))
    return Expression(builder, pointer)
end

# A failure gives NULL and sticks to the builder, so the call that takes the result reports it.
node(b::Builder, name::Symbol) =
    haskey(CONSTANTS, name) ? node(b, CONSTANTS[name]) : plm_expr_name(b, name)
node(b::Builder, code::AbstractString) = plm_expr_parse(b, code)
node(b::Builder, value::Bool) = plm_expr_bool(b, value)
node(b::Builder, value::Int) = plm_expr_int(b, value)
node(b::Builder, value::Float64) = plm_expr_real(b, value)
node(b::Builder, value::Complex{<:Union{Bool,Int,Float64}}) = plm_expr_complex(b, reim(value)...)
node(b::Builder, value::ComplexF32) = plm_expr_cast(b, PLM_COMPLEX64, node(b, ComplexF64(value)))
node(b::Builder, value::Float32) = plm_expr_cast(b, PLM_FLOAT32, node(b, Float64(value)))
node(b::Builder, value::Base.BitInteger64) =
    plm_expr_cast(b, dtype_code(typeof(value)), node(b, string(value)))
node(b::Builder, value::AbstractIrrational) = node(b, Float64(value))
node(::Builder, code) = throw(PolyloomError(:syntax, "a kernel cannot hold $(repr(code))"))

function node(b::Builder, known::Expression)
    known.builder.handle === b.handle ||
        throw(PolyloomError(:usage, "another builder made this expression"))
    return known.pointer
end

function node(b::Builder, code::Expr)
    head, args = code.head, code.args
    if head === :ref && args[1] isa Symbol
        return plm_expr_index(b, args[1], length(args) - 1, nodes(b, args[2:end]))
    elseif head === :call && args[1] isa Symbol
        return call_node(b, args[1], args[2:end])
    elseif head === :&& || head === :||
        return apply(b, head === :&& ? PLM_OP_AND : PLM_OP_OR, args)
    elseif head === :if && length(args) == 3
        return apply(b, PLM_OP_SELECT, args)
    elseif head === :comparison
        links = [Expr(:call, args[k], args[k-1], args[k+1]) for k in 2:2:length(args)]
        return apply(b, PLM_OP_AND, links)
    end
    return invoke(node, Tuple{Builder,Any}, b, code)
end

nodes(b::Builder, codes) = Ptr{plm_expr}[node(b, code) for code in codes]

apply(b::Builder, op::plm_op, operands) =
    plm_expr_apply(b, op, length(operands), nodes(b, operands))

function call_node(b::Builder, name::Symbol, operands::Vector{Any})
    if name in (:÷, :div, :%, :rem)
        throw(PolyloomError(:syntax, "`$name` rounds toward zero; a kernel has `fld` and `mod`"))
    elseif length(operands) == 1 && name in (:+, :-)
        return name === :+ ? node(b, operands[1]) : apply(b, PLM_OP_NEGATE, operands)
    elseif haskey(OPERATORS, name)
        return apply(b, OPERATORS[name], operands)
    elseif length(operands) == 1 && haskey(CASTS, name)
        return plm_expr_cast(b, CASTS[name], node(b, operands[1]))
    elseif length(operands) == 2 && haskey(REDUCTIONS, name)
        over = Meta.isexpr(operands[1], (:tuple, :vect)) ? operands[1].args : operands[1]
        return plm_expr_reduce(b, REDUCTIONS[name], text(over), node(b, operands[2]))
    end
    # Julia rounds halves to even, and the kernel language's `round` away from zero.
    return plm_expr_call(b, name === :round ? :rint : name, length(operands), nodes(b, operands))
end
