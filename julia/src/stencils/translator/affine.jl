# Int64 arithmetic as affine forms. Sums and multiples are exact even where they wrap around.
# Comparisons are rearranged only for *tame* forms, whose parts are too small to wrap.

const TAME_VALUE = 1 << 40
const TAME_FACTOR = 1 << 16

is_small(value::Int) = -TAME_VALUE < value < TAME_VALUE

Affine(constant::Int) = Affine(Term[], Int[], constant)

function form_of(value)
    value isa Int && return Affine(value)
    term = value::Term
    return term.op === :affine ? term.data::Affine : Affine(Term[term], Int[1], 0)
end

"`left + factor * right`"
function combine(left::Affine, factor::Int, right::Affine)
    symbols, factors = copy(left.symbols), copy(left.factors)
    for (symbol, multiple) in zip(right.symbols, right.factors)
        at = 1 + count(other -> other.time < symbol.time, symbols)
        if at > length(symbols) || symbols[at] !== symbol
            insert!(symbols, at, symbol)
            insert!(factors, at, 0)
        end
        factors[at] += factor * multiple
        if factors[at] == 0
            deleteat!(symbols, at)
            deleteat!(factors, at)
        end
    end
    return Affine(symbols, factors, left.constant + factor * right.constant)
end

scaled(form::Affine, factor::Int) = combine(Affine(0), factor, form)
shifted(form::Affine, by::Int) = Affine(form.symbols, form.factors, form.constant + by)
difference(left, right) = combine(form_of(left), -1, form_of(right))
parallel(a::Affine, b::Affine) = a.symbols == b.symbols && a.factors == b.factors
same_form(a::Affine, b::Affine) = parallel(a, b) && a.constant == b.constant

function factor_of(form::Affine, symbol::Term)
    at = findfirst(==(symbol), form.symbols)
    return at === nothing ? 0 : form.factors[at]
end

without(form::Affine, symbol::Term) = combine(form, -factor_of(form, symbol), form_of(symbol))

is_loop_symbol(symbol::Term) = symbol.op === :index || symbol.op === :counter
is_unsigned_symbol(symbol::Term) = symbol.op === :size || symbol.op === :counter
is_tame_symbol(symbol::Term) = is_loop_symbol(symbol) || symbol.op === :size || symbol.op === :integer

is_tame(form::Affine) = is_small(form.constant) && all(is_tame_symbol, form.symbols) &&
                        all(factor -> -TAME_FACTOR < factor < TAME_FACTOR, form.factors)

function value_of(tracer::Tracer, form::Affine)
    isempty(form.symbols) && return form.constant
    form.constant == 0 && form.factors == [1] && return form.symbols[1]
    operands = Vector{Any}(form.symbols)
    return is_tame(form) ? free_term(tracer, Int, :affine, operands, form) :
           record!(tracer, Int, :affine, operands, form)
end

add(tracer::Tracer, left, factor::Int, right) =
    value_of(tracer, combine(form_of(left), factor, form_of(right)))

"The one index of the launch that `form` follows in steps of 1, if it follows no other loop."
function sole_index(form::Affine)
    loops = filter(is_loop_symbol, form.symbols)
    length(loops) == 1 && loops[1].op === :index || return nothing
    return abs(factor_of(form, loops[1])) == 1 ? loops[1] : nothing
end

"The test `op` of a tame form. Equal tests are one object."
function test_term(tracer::Tracer, op::Symbol, form::Affine)
    op === :zero && form.factors[1] < 0 && (form = scaled(form, -1))
    key = vcat(Int[op === :zero, form.constant], form.factors, Int[s.time for s in form.symbols])
    return get!(tracer.tests, key) do
        free_term(tracer, Bool, op, Vector{Any}(form.symbols), form)
    end
end

"Whether a tame form is at least 0 (`:nonnegative`) or is 0 (`:zero`)."
function test(tracer::Tracer, op::Symbol, form::Affine)
    if all(is_unsigned_symbol, form.symbols)
        rises, falls = all(>(0), form.factors), all(<(0), form.factors)
        falls && form.constant < 0 && return false
        rises && op === :nonnegative && form.constant >= 0 && return true
        rises && form.constant > 0 && return false
        isempty(form.symbols) && return true
    end
    term = test_term(tracer, op, form)
    sole_index(form) === nothing && return term
    push!(tracer.edges, term)
    return tracer.interior === nothing ? term : assume_interior!(tracer, term)
end

"""
The outcome of an edge test far from the ends of the ranges, which from now on is part of what the
interior means. Any outcome would be correct. A constant threshold is taken to be near the start
of the range, and any other near its end.
"""
function assume_interior!(tracer::Tracer, term::Term)
    interior = tracer.interior::Path
    outcome = decide(interior, term)
    outcome isa Bool && return outcome
    form = term.data::Affine
    rises = factor_of(form, sole_index(form)::Term) > 0
    is_positive = rises == (length(form.symbols) == 1)
    bound = is_positive ? shifted(form, -(term.op === :zero)) : shifted(scaled(form, -1), -1)
    push!(interior, test_term(tracer, :nonnegative, bound))
    return is_positive && term.op === :nonnegative
end

is_extreme(value) = is_op(value, :max) || is_op(value, :min)

nests_within(value, depth::Int) =
    !is_extreme(value) || (depth > 0 && all(part -> nests_within(part, depth - 1), value.operands))

"An extreme that comparisons see through. In a sorting network, that would take exponential time."
is_clamp(value) = is_extreme(value) && nests_within(value, 3)

"""
Whether `left + gap <= right`, for Int64 values and a gap of 0 or 1. With `in_range`, both belong
to one range, so their difference does not wrap around.
"""
function at_most(tracer::Tracer, left, gap::Int, right, in_range::Bool=false)
    if is_clamp(right)
        a, b = (at_most(tracer, left, gap, side, in_range) for side in right.operands)
        return right.op === :max ? either(tracer, a, b) : both(tracer, a, b)
    elseif is_clamp(left)
        a, b = (at_most(tracer, side, gap, right, in_range) for side in left.operands)
        return left.op === :max ? both(tracer, a, b) : either(tracer, a, b)
    end
    left isa Int && right isa Int && return gap == 0 ? left <= right : left < right
    margin = shifted(difference(right, left), -gap)
    if in_range ? is_tame(margin) : is_tame(form_of(left)) && is_tame(form_of(right))
        return test(tracer, :nonnegative, margin)
    end
    gap == 1 && return record!(tracer, Bool, :less, Any[left, right])
    return negate(tracer, record!(tracer, Bool, :less, Any[right, left]))
end

function equal(tracer::Tracer, left, right)
    if type_of(left) === Int && is_tame(form_of(left)) && is_tame(form_of(right))
        return test(tracer, :zero, difference(left, right))
    end
    return record!(tracer, Bool, :infix, Any[left, right], "==")
end

"The `:min` or `:max` of Int64 values."
function extreme(tracer::Tracer, op::Symbol, left, right, in_range::Bool=false)
    ascends = decide(tracer.path, at_most(tracer, left, 0, right, in_range))
    ascends isa Bool && return ascends == (op === :min) ? left : right
    is_invariant(left) && is_invariant(right) && return hoist!(tracer, op === :min ? min : max, Any[left, right])
    return record!(tracer, Int, op, Any[left, right])
end
