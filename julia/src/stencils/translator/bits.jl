# Operations on bits that the kernel language lacks, in terms of those that it has. Base builds
# `eps`, `nextfloat`, `exponent` and complex functions from them.

"The exponent of a finite float, as a float."
binary_exponent(x) = oftype(x, iszero(x) ? -Inf : exponent(x))
RULES[binary_exponent] = (tracer, arguments) -> math_or_native(tracer, binary_exponent, "logb", arguments)

RULES[ldexp] = function (tracer, arguments)
    (is_float(arguments[1]) && type_of(arguments[2]) === Int32) || return DECLINED
    return math_or_native(tracer, ldexp, "ldexp", arguments)
end

"`reinterpret(Base.uinttype(T), x)`, except that a NaN loses its payload."
function bits_of_float(x::T) where {T}
    U, digits, bias = Base.uinttype(T), Base.significand_bits(T), Base.exponent_bias(T)
    magnitude = if isfinite(x)
        # The leading 1 of a normal number carries into the exponent's field.
        power = unsafe_trunc(Int32, max(binary_exponent(x), T(1 - bias)))
        ((power + bias - 1) % U) << digits + unsafe_trunc(U, ldexp(abs(x), (digits - power) % Int32))
    else
        isnan(x) ? reinterpret(U, T(NaN)) : Base.exponent_mask(T)
    end
    return signbit(x) ? magnitude | Base.sign_mask(T) : magnitude
end

"The inverse of `bits_of_float`."
function float_of_bits(::Type{T}, bits::Unsigned) where {T}
    digits, bias = Base.significand_bits(T), Base.exponent_bias(T)
    field, fraction = bits & Base.exponent_mask(T), bits & Base.significand_mask(T)
    magnitude = if field == Base.exponent_mask(T)
        iszero(fraction) ? T(Inf) : T(NaN)
    else
        significand = iszero(field) ? 2fraction : fraction + one(bits) << digits
        ldexp(T(significand), (field >> digits - bias - digits) % Int32)
    end
    return iszero(bits & Base.sign_mask(T)) ? magnitude : -magnitude
end

function ones_in(x)
    bits = unsigned(x) % UInt64
    pairs = bits - (bits >> 1) & 0x5555555555555555
    nibbles = pairs & 0x3333333333333333 + (pairs >> 2) & 0x3333333333333333
    bytes = (nibbles + nibbles >> 4) & 0x0f0f0f0f0f0f0f0f
    return ((bytes * 0x0101010101010101) >> 56) % typeof(x)
end

trailing_zeros_in(x) = ones_in(~x & (x - one(x)))
leading_zeros_in(x) = ones_in(~foldl((bits, by) -> bits | bits >>> by, (1, 2, 4, 8, 16, 32); init=x))

const BIT_COUNTS = Dict{Symbol,Function}(:ctpop_int => ones_in, :cttz_int => trailing_zeros_in,
                                         :ctlz_int => leading_zeros_in)

"A float's bits as an integer `type`, or the reverse."
function reinterpreted(tracer::Tracer, type::DataType, value::Term)
    machine_type(type) === nothing && refuse("arithmetic on $type")
    type <: AbstractFloat && return call(tracer, float_of_bits, Any[type, with_sign(tracer, value, false)])
    return cast(tracer, type, call(tracer, bits_of_float, Any[value]))
end
