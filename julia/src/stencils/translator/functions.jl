# Functions of Base that are not run from their own code, because that works on bits or pointers, or
# hides what is affine. A rule takes the tracer and the arguments, and may give `DECLINED`.

const RULES = IdDict{Any,Function}()

"Those that the C library computes. Julia's own may differ from them in the last places."
const MATH_FUNCTIONS = IdDict{Any,String}(
    f => String(nameof(f)) for f in (sqrt, cbrt, exp, exp2, expm1, log, log2, log10, log1p, sin, cos, tan,
                                     asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh))

is_float(value) = type_of(value) === Float64 || type_of(value) === Float32

"Whether there are `count` arguments, all of one type that `accepts` takes."
are_alike(accepts, arguments::Vector{Any}, count::Int) = length(arguments) == count &&
    accepts(arguments[1]) && all(value -> type_of(value) === type_of(arguments[1]), arguments)

is_int(value) = type_of(value) === Int
is_signed(value) = type_of(value) <: Signed && is_number(value)

const LIST_READERS = Any[getindex, iterate, length, size]

function apply_rule(tracer::Tracer, f, arguments::Vector{Any})
    f isa Type && f <: Exception && return exception(f, arguments)
    if haskey(MATH_FUNCTIONS, f) && are_alike(is_float, arguments, 1)
        return math_or_native(tracer, f, MATH_FUNCTIONS[f], arguments)
    end
    if !isempty(arguments) && is_list(arguments[1]) && any(reader -> reader === f, LIST_READERS)
        items = items_of(tracer, arguments[1])
        stand_in = f === size ? Base.OneTo(fieldcount(type_of(items))) : items
        return call(tracer, f, setindex!(copy(arguments), stand_in, 1))
    end
    rule = get(RULES, f, nothing)
    return rule === nothing ? DECLINED : rule(tracer, arguments)
end

math_or_native(tracer::Tracer, f, name::String, arguments::Vector{Any}) =
    all_known(arguments) ? call_natively(tracer, f, arguments) : math(tracer, name, arguments)

"Where `applies(arguments)` holds, interprets `replacement` in place of `f`."
replace_with!(applies, f, replacement) =
    RULES[f] = (tracer, arguments) -> applies(arguments) ? call(tracer, replacement, arguments) : DECLINED

are_floats(count::Int) = arguments -> are_alike(is_float, arguments, count) && !all_known(arguments)

# ---- Exceptions ------------------------------------------------------------------------------------

function exception(type, arguments::Vector{Any})
    type === BoundsError && return BoundsError()
    return Core._apply_iterate(iterate, type, Any[with_unknowns(value) for value in arguments])
end

function message(tracer::Tracer, arguments::Vector{Any})
    text = join(String[string(with_unknowns(value)) for value in arguments])
    return all_known(arguments) ? text : Message(text)
end

RULES[string] = RULES[Base.print_to_string] = RULES[LazyString] = message
RULES[print] = RULES[println] = RULES[show] = (_, _) -> refuse("output")

# ---- Types and tuples ------------------------------------------------------------------------------

RULES[Core._typeof_captured_variable] =
    (_, arguments) -> is_known(arguments[1]) ? Core._typeof_captured_variable(arguments[1]) : type_of(arguments[1])

# These are pure, but too involved for Julia's compiler to prove it.
for f in (Base.diff_names, Base.merge_names, Base.diff_types, Base.merge_types, typejoin, Base.promote_typejoin,
          Base._return_type)
    RULES[f] = (tracer, arguments) -> all_known(arguments) ? call_natively(tracer, f, arguments) : DECLINED
end

RULES[ntuple] = function (tracer, arguments)
    count = arguments[2] isa Val ? typeof(arguments[2]).parameters[1] : pin!(tracer, arguments[2])
    count isa Symbolic && refuse("a tuple whose length depends on data")
    count isa Int && count >= 0 || return DECLINED
    items = Any[]
    for k in 1:count
        last(push!(items, call(tracer, arguments[1], Any[k]))) === DEAD && return DEAD
    end
    return call(tracer, tuple, items)
end

# ---- Floating-point numbers ------------------------------------------------------------------------

for (f, name) in (atan => "atan2", hypot => "hypot", rem => "fmod")
    RULES[f] = (tracer, arguments) ->
        are_alike(is_float, arguments, 2) ? math_or_native(tracer, f, name, arguments) : DECLINED
end

RULES[signbit] = (tracer, arguments) ->
    are_floats(1)(arguments) ? math(tracer, "signbit", arguments, Bool) : DECLINED

sine_and_cosine(x) = (sin(x), cos(x))
power_of_ten(x) = oftype(x, 10)^x
sorts_before(x, y) = (x < y) | (!isnan(x) & isnan(y)) | ((x == y) & signbit(x) & !signbit(y))
with_flipped_sign(x, y) = ifelse(signbit(y), -x, x)

replace_with!(are_floats(1), sincos, sine_and_cosine)
replace_with!(are_floats(1), exp10, power_of_ten)
replace_with!(are_floats(2), isless, sorts_before)
replace_with!(are_floats(2), flipsign, with_flipped_sign)
for name in (:^, :exp, :exp2, :exp10, :sincos)
    fast = getglobal(Base.FastMath, Base.FastMath.fast_op[name])
    replace_with!(arguments -> all(is_number, arguments), fast, getglobal(Base, name))
end

"Whether the value is one of several invariants, as a material's parameter is."
is_among_invariants(value) =
    is_invariant(value) || (is_op(value, :select) && all(is_among_invariants, value.operands[2:3]))

of_angle(f, angle) = isinf(angle) ? oftype(angle, NaN) : f(angle)

function hoist_angles!(tracer::Tracer, f, angle)
    is_known(angle) && return of_angle(f, angle)
    is_invariant(angle) && return hoist!(tracer, of_angle, Any[f, angle])
    condition, yes, no = angle.operands
    return choose(tracer, condition, hoist_angles!(tracer, f, yes), hoist_angles!(tracer, f, no))
end

# These are long, and their arguments are mostly parameters.
for f in (sind, cosd, tand, sinpi, cospi)
    RULES[f] = (tracer, arguments) -> are_floats(1)(arguments) && is_among_invariants(arguments[1]) ?
                                      hoist_angles!(tracer, f, arguments[1]) : DECLINED
end

"Up to this exponent, powers are Julia's own chains of products."
const LARGEST_UNROLLED_POWER = 64

RULES[^] = function (tracer, arguments)
    x, y = arguments
    (is_number(x) && is_number(y)) || return DECLINED
    all_known(arguments) && return call_natively(tracer, ^, arguments)
    is_short = y isa Real && isinteger(y) && -LARGEST_UNROLLED_POWER <= y <= LARGEST_UNROLLED_POWER
    if is_float(x) && (type_of(y) === type_of(x) || type_of(y) <: Integer)
        is_short && return y isa Integer ? DECLINED : call(tracer, ^, Any[x, Int(y)])
        wide = math(tracer, "pow", Any[call(tracer, Float64, Any[value]) for value in arguments])
        return cast(tracer, type_of(x), wide)
    end
    (are_alike(is_signed, arguments, 2) && y isa Term) || return DECLINED
    error = DomainError(Unknown(), "negative power of an integer")
    is_integer = require!(tracer, call(tracer, has_integer_power, arguments), held(error))
    return is_integer ? infix(tracer, x, "**", y) : DEAD
end

has_integer_power(x, y) = (y >= 0) | (x == 1) | (x == -1)

# ---- Integers and ranges ---------------------------------------------------------------------------

for (f, op) in (min => :min, max => :max)
    RULES[f] = (tracer, arguments) ->
        are_alike(is_int, arguments, 2) ? extreme(tracer, op, arguments[1], arguments[2]) : DECLINED
end

RULES[fld] = function (tracer, arguments)
    (are_alike(is_signed, arguments, 2) && !all_known(arguments)) || return DECLINED
    x, y = arguments
    return y isa Int && y > 0 && is_invariant(x) ? hoist!(tracer, fld, arguments) : floored(tracer, x, "//", y)
end

RULES[mod] = function (tracer, arguments)
    (are_alike(is_signed, arguments, 2) && !all_known(arguments)) || return DECLINED
    x, y = arguments
    unwrapped = is_int(x) ? without_wrapping(tracer, x, y) : nothing
    return unwrapped === nothing ? floored(tracer, x, "%", y) : unwrapped
end

wrapped_from_one(x, period) = mod(x - 1, period) + 1
replace_with!(mod1, wrapped_from_one) do arguments
    are_alike(is_int, arguments, 2) && is_tame(form_of(arguments[1])) && is_positive_period(arguments[2])
end

"`mod(x, period)` as an affine form where it does not wrap around, as inside of a periodic grid."
function without_wrapping(tracer::Tracer, x, period)
    form, whole = form_of(x), form_of(period)
    (period isa Term && is_invariant(period) && is_tame(whole) && is_tame(form)) || return nothing
    sole_index(form) === nothing && return nothing
    rest = add(tracer, x, -(factor_of(form, whole.symbols[1]) ÷ whole.factors[1]), period)
    is_inside = both(tracer, at_most(tracer, 0, 0, rest), at_most(tracer, rest, 1, period))
    return decide(tracer.path, is_inside) === true ? rest : nothing
end

"`a + gap <= b` for two values of one range."
precedes(a, gap, b) = a + gap <= b
RULES[precedes] = (tracer, arguments) -> at_most(tracer, arguments[1], arguments[2], arguments[3], true)

"Whether the value is far from the ends of Int64."
cannot_wrap(value) = is_tame(form_of(value)) || (is_clamp(value) && all(cannot_wrap, value.operands))

"The last value of `start:step:stop`, for a step of 1 or -1."
function last_in_range(tracer::Tracer, start, step::Int, stop)
    before = add(tracer, start, -1, step)
    # Comparisons see through an extreme, but it is wrong where `before` wraps around.
    if cannot_wrap(start) || is_tame(difference(stop, start))
        return extreme(tracer, step > 0 ? :max : :min, stop, before, true)
    end
    low, high = step > 0 ? (start, stop) : (stop, start)
    return choose(tracer, at_most(tracer, low, 0, high), stop, before)
end

RULES[Base.unitrange_last] = function (tracer, arguments)
    (are_alike(is_int, arguments, 2) && !all_known(arguments)) || return DECLINED
    return last_in_range(tracer, arguments[1], 1, arguments[2])
end

RULES[Base.steprange_last] = function (tracer, arguments)
    start, step, stop = arguments
    (are_alike(is_int, arguments, 3) && step isa Int && step != 0 && !all_known(arguments)) || return DECLINED
    abs(step) == 1 && return last_in_range(tracer, start, step, stop)
    return all(is_invariant, arguments) ? hoist!(tracer, Base.steprange_last, arguments) : DECLINED
end

# Base ends a range at a test for equality, which bounds no counter.
next_in_range(range) = precedes(first(range), 0, last(range)) ? (first(range), first(range)) : nothing
next_in_range(range, k) = precedes(k, 1, last(range)) ? (k + 1, k + 1) : nothing

function next_in_steps(range, k=first(range) - step(range))
    next = k + step(range)
    goes_on = step(range) > 0 ? precedes(next, 0, last(range)) : precedes(last(range), 0, next)
    return goes_on ? (next, next) : nothing
end

# The elements of other ranges are no counters: they are narrow, have an unknown step, or are points.
next_by_count(range) = next_by_count(range, (0, Int(length(range))))
next_by_count(range, (done, count)) = precedes(done, 1, count) ? (item_after(range, done), (done + 1, count)) : nothing

item_after(range::AbstractRange, done) = (first(range) + done * step(range)) % eltype(range)
item_after(points::CartesianIndices, done) = points[done+1]

"Whether `next_by_count` takes these arguments of `iterate`. A fixed box of points is better unrolled."
function is_counted(tracer::Tracer, arguments::Vector{Any})
    type = type_of(arguments[1])
    is_range = type <: Union{UnitRange,Base.OneTo,StepRange} && eltype(type) <: Base.BitInteger
    (is_range || type <: CartesianIndices) || return false
    length(arguments) == 2 && return type_of(arguments[2]) === Tuple{Int,Int}
    return is_range || !is_known(call(tracer, length, arguments))
end

RULES[iterate] = function (tracer, arguments)
    type = type_of(arguments[1])
    arguments[1] isa Field && return call(tracer, next_element, arguments)
    (type === UnitRange{Int} || type === Base.OneTo{Int}) && return call(tracer, next_in_range, arguments)
    has_known_step = type === StepRange{Int,Int} && is_known(get_field(tracer, arguments[1], :step))
    has_known_step && return call(tracer, next_in_steps, arguments)
    return is_counted(tracer, arguments) ? call(tracer, next_by_count, arguments) : DECLINED
end

is_in_axis(_, axis, index) = (first(axis) <= index) & (index <= last(axis))
replace_with!(checkindex, is_in_axis) do arguments
    length(arguments) == 3 && type_of(arguments[2]) <: AbstractUnitRange && is_int(arguments[3])
end

# Base folds long arrays in halves, and leaves the order within each to `@simd`.
function fold_in_order(f, op, array, first, last, _...)
    value = Base.mapreduce_first(f, op, array[first])
    for k in first+1:last
        value = op(value, f(array[k]))
    end
    return value
end

replace_with!(_ -> true, Base.mapreduce_impl, fold_in_order)

# ---- Arrays ----------------------------------------------------------------------------------------

RULES[getindex], RULES[setindex!], RULES[size] = load, store, size_of
RULES[length] = (tracer, arguments) -> arguments[1] isa Field ? length_of(tracer, arguments[1]) : DECLINED
replace_with!(arguments -> length(arguments) == 1 && arguments[1] isa Field, axes, axes_from_size)

"The array of the launch that a value is, or is a view of."
viewed_field(value) = value isa Field ? value :
    value isa Composite && value.type <: SubArray ? viewed_field(value.fields[1]) : nothing

are_one_view(a, b) = parent(a) === parent(b) && parentindices(a) === parentindices(b)

# A broadcast copies what may overlap its destination, and each launch checks that no other array does.
RULES[Base.unalias] = function (tracer, arguments)
    destination, source = viewed_field(arguments[1]), viewed_field(arguments[2])
    (destination isa Field && source isa Field) || return DECLINED
    return destination !== source || call(tracer, are_one_view, arguments) === true ? arguments[2] : DECLINED
end
