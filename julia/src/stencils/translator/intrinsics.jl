# Julia's machine operations. Promotion and conversion have been done by Julia's own code before
# one of these is reached, so each works on one type, which the kernel language then keeps.

const FLOAT_OPERATORS = Dict(:add_float => "+", :sub_float => "-", :mul_float => "*", :div_float => "/")
const FLOAT_TESTS = Dict(:eq_float => "==", :ne_float => "!=", :lt_float => "<", :le_float => "<=")
const FLOAT_FUNCTIONS = Dict(:abs_float => "abs", :copysign_float => "copysign", :sqrt_llvm => "sqrt",
    :floor_llvm => "floor", :ceil_llvm => "ceil", :trunc_llvm => "trunc", :rint_llvm => "rint",
    :fma_float => "fma", :neg_float => "-")
const INTEGER_OPERATORS = Dict(:add_int => "+", :sub_int => "-", :mul_int => "*", :and_int => "&",
                               :or_int => "|", :xor_int => "^")
const CONVERSIONS = (:bitcast, :trunc_int, :sext_int, :zext_int, :sitofp, :uitofp,
                     :fptosi, :fptoui, :fpext, :fptrunc)
const SHIFTS = (:shl_int, :lshr_int, :ashr_int)
const DIVISIONS = (:sdiv_int, :srem_int, :udiv_int, :urem_int)
const WITH_EFFECTS = r"pointer|atomic|llvmcall|cglobal"

"Whether Julia's `muladd` rounds once on this processor."
@noinline fuses_multiply_add() = Core.Intrinsics.have_fma(Float64)

infix(tracer::Tracer, left, operator::String, right, type::DataType=type_of(left)) =
    record!(tracer, type, :infix, Any[left, right], operator)

math(tracer::Tracer, name::String, operands::Vector{Any}, type::DataType=type_of(operands[1])) =
    record!(tracer, type, :call, operands, name)

function call_intrinsic(tracer::Tracer, f, operands::Vector{Any})
    spelling = String(nameof(f))
    occursin(WITH_EFFECTS, spelling) && refuse("an access through a pointer")
    name = Symbol(chopsuffix(spelling, "_fast"))
    name === :have_fma && return true
    if name === :muladd_float
        return call(tracer, fuses_multiply_add() ? Core.Intrinsics.fma_float : multiply_then_add, operands)
    end
    all_known(operands) && return call_natively(tracer, f, operands)
    name in CONVERSIONS && return conversion(tracer, f, name, operands[1], operands[2])
    haskey(FLOAT_OPERATORS, name) && return infix(tracer, operands[1], FLOAT_OPERATORS[name], operands[2])
    haskey(FLOAT_TESTS, name) && return infix(tracer, operands[1], FLOAT_TESTS[name], operands[2], Bool)
    haskey(FLOAT_FUNCTIONS, name) && return math(tracer, FLOAT_FUNCTIONS[name], operands)
    name in (:min_float, :max_float) && return float_extreme(tracer, name === :min_float, operands[1], operands[2])
    name === :fpiseq && return call(tracer, same_bits, operands)
    type_of(operands[1]) === Bool && return logic(tracer, name, operands)
    return integer_operation(tracer, f, name, operands)
end

multiply_then_add(x, y, z) = x * y + z

"The kernel language's `min` and `max` give their second operand for zeros of both signs."
function float_extreme(tracer::Tracer, is_min::Bool, x, y)
    is_known(x) && ((x, y) = (y, x))
    plain = math(tracer, is_min ? "min" : "max", Any[x, y])
    is_known(y) && (!iszero(y) || signbit(y) == is_min) && return plain
    return call(tracer, is_min ? min_of_zeros : max_of_zeros, Any[x, y, plain])
end

min_of_zeros(x, y, otherwise) = ifelse((x == zero(x)) & (y == zero(y)), -(-x - y), otherwise)
max_of_zeros(x, y, otherwise) = ifelse((x == zero(x)) & (y == zero(y)), x + y, otherwise)

function cast(tracer::Tracer, type::DataType, value)
    type_of(value) === type && return value
    is_known(value) && return reinterpret(machine_type(typeof(value)), value) % type
    if value.op === :cast && type_of(value.operands[1]) === type && type <: Integer && value.type <: Integer &&
       sizeof(value.type) >= sizeof(type)
        return value.operands[1]
    end
    return record!(tracer, type, :cast, Any[value])
end

with_sign(tracer::Tracer, value, signed::Bool) =
    type_of(value) === Bool ? value : cast(tracer, integer_type(type_of(value), signed), value)

function conversion(tracer::Tracer, f, name::Symbol, type::DataType, value::Term)
    if name === :bitcast && (type <: AbstractFloat) != (value.type <: AbstractFloat)
        return reinterpreted(tracer, type, value)
    end
    name === :sext_int && type === Int && is_invariant(value) && return hoist!(tracer, f, Any[type, value])
    name in (:sext_int, :sitofp) && return cast(tracer, type, with_sign(tracer, value, true))
    name in (:zext_int, :uitofp) && return cast(tracer, type, with_sign(tracer, value, false))
    return cast(tracer, type, value)
end

function logic(tracer::Tracer, name::Symbol, operands::Vector{Any})
    name === :not_int && return negate(tracer, operands[1])
    name === :and_int && return both(tracer, operands[1], operands[2])
    name === :or_int && return either(tracer, operands[1], operands[2])
    name === :eq_int && return equal(tracer, operands[1], operands[2])
    name in (:xor_int, :ne_int) && return negate(tracer, equal(tracer, operands[1], operands[2]))
    refuse("the operation `$name` on Bool")
end

function integer_operation(tracer::Tracer, f, name::Symbol, operands::Vector{Any})
    x, y = operands[1], operands[end]
    if type_of(x) === Int
        name === :add_int && return add(tracer, x, 1, y)
        name === :sub_int && return add(tracer, x, -1, y)
        name === :neg_int && return add(tracer, 0, -1, x)
        name === :mul_int && (x isa Int || y isa Int) &&
            return x isa Int ? add(tracer, 0, x, y) : add(tracer, 0, y, x)
        name in (:slt_int, :sle_int) && return at_most(tracer, x, Int(name === :slt_int), y)
        never_throws = haskey(INTEGER_OPERATORS, name) || name in SHIFTS ||
                       (name in (:checked_sdiv_int, :checked_srem_int) && y isa Int && y > 0)
        never_throws && all(is_invariant, operands) && return hoist!(tracer, f, operands)
    end
    haskey(INTEGER_OPERATORS, name) && return infix(tracer, x, INTEGER_OPERATORS[name], y)
    name === :neg_int && return math(tracer, "-", operands)
    name === :not_int && return math(tracer, "~", operands)
    name === :eq_int && return equal(tracer, x, y)
    name === :ne_int && return negate(tracer, equal(tracer, x, y))
    if name in (:slt_int, :sle_int, :ult_int, :ule_int)
        signed, operator = name in (:slt_int, :sle_int), name in (:slt_int, :ult_int) ? "<" : "<="
        return infix(tracer, with_sign(tracer, x, signed), operator, with_sign(tracer, y, signed), Bool)
    end
    name in SHIFTS && return shift(tracer, name, x, y)
    unchecked = Symbol(chopprefix(String(name), "checked_"))
    unchecked in DIVISIONS && return division(tracer, unchecked, x, y)
    haskey(BIT_COUNTS, name) && return call(tracer, BIT_COUNTS[name], operands)
    name === :flipsign_int && return call(tracer, flip_sign, operands)
    name === :checked_sadd_int && return call(tracer, sum_and_overflow, operands)
    name === :checked_ssub_int && return call(tracer, difference_and_overflow, operands)
    refuse("the operation `$name`")
end

flip_sign(x, y) = ifelse(y < zero(y), -x, x)
sum_and_overflow(x, y) = (x + y, (x ⊻ (x + y)) & (y ⊻ (x + y)) < zero(x))
difference_and_overflow(x, y) = (x - y, (x ⊻ y) & (x ⊻ (x - y)) < zero(x))

function shift(tracer::Tracer, name::Symbol, x, count)
    shifted = name === :shl_int ? x : with_sign(tracer, x, name === :ashr_int)
    # Any count from 64 on shifts everything out, and 64 fits every type.
    limited = call(tracer, min, Any[with_sign(tracer, count, false), UInt8(64)])
    result = infix(tracer, shifted, name === :shl_int ? "<<" : ">>", cast(tracer, type_of(shifted), limited))
    return cast(tracer, type_of(x), result)
end

"Division that rounds down, and its remainder. They are the kernel language's."
function floored(tracer::Tracer, x, operator::String, y)
    can_divide = call(tracer, operator == "//" ? has_quotient : !iszero, operator == "//" ? Any[x, y] : Any[y])
    return require!(tracer, can_divide, DivideError()) ? infix(tracer, x, operator, y) : DEAD
end

has_quotient(x, y) = !iszero(y) & (y isa Unsigned || (y != -one(y)) | (x != typemin(x)))

function division(tracer::Tracer, name::Symbol, x, y)
    is_quotient = name in (:sdiv_int, :udiv_int)
    name in (:udiv_int, :urem_int) && return floored(tracer, x, is_quotient ? "//" : "%", y)
    return call(tracer, is_quotient ? truncated_quotient : truncated_remainder, Any[x, y])
end

rounds_away(x, y) = ((x < zero(x)) != (y < zero(y))) && !iszero(mod(x, y))
truncated_quotient(x, y) = rounds_away(x, y) ? fld(x, y) + one(x) : fld(x, y)
truncated_remainder(x, y) = rounds_away(x, y) ? mod(x, y) - y : mod(x, y)
