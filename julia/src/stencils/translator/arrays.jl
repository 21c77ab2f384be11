# Elements of arrays. An affine subscript is checked once for each launch, and any other where the
# kernel uses it.

"The indices as Int64 values, with Cartesian ones spread out, or `nothing` if any is not a scalar."
function scalar_indices(tracer::Tracer, indices::Vector{Any})
    scalars = Any[]
    for index in indices
        type = type_of(index)
        if type <: CartesianIndex
            append!(scalars, fields_of(tracer, field_of(tracer, index, 1)))
        elseif type <: Integer && type !== Bool
            push!(scalars, type === Int ? index : call(tracer, Int, Any[index]))
        else
            return nothing
        end
    end
    return any(index -> index === DEAD || index isa Choice, scalars) ? nothing : scalars
end

"Forms without counters, none of which is negative if `margin` never is, or `nothing`."
function without_counters(margin::Affine, path::Path)
    at = findlast(symbol -> symbol.op === :counter, margin.symbols)
    at === nothing && return Affine[margin]
    counter, factor = margin.symbols[at], margin.factors[at]
    ends = Affine[Affine(0)]
    if factor < 0
        guards = filter(c -> c.op === :nonnegative && last_counter(c.data) === counter &&
                             factor_of(c.data, counter) == -1, conjuncts(path))
        last = (counter.data::Iname).last
        isempty(guards) && last === nothing && return nothing
        isempty(guards) ? push!(ends, last) : (ends[1] = without(guards[1].data, counter))
    end
    margins = Affine[]
    for value in ends
        inner = without_counters(combine(without(margin, counter), factor, value), path)
        inner === nothing && return nothing
        append!(margins, inner)
    end
    return margins
end

function last_counter(form::Affine)
    at = findlast(symbol -> symbol.op === :counter, form.symbols)
    return at === nothing ? nothing : form.symbols[at]
end

const MAX_CASES = 16

is_tame_test(condition::Term) = (condition.op === :not ? condition.operands[1] : condition).data isa Affine

"The values between which a clamped or wrapped index lies, each with its condition, or `nothing`."
function alternatives(tracer::Tracer, term::Term)
    if term.op === :infix && term.data == "%" && is_positive_period(term.operands[2])
        return Pair{Any,Any}[0 => true, add(tracer, term.operands[2], -1, 1) => true]
    elseif term.op === :select
        condition, yes, no = term.operands
    elseif term.op in (:min, :max) && all(is_free, term.operands)
        yes, no = term.operands
        condition = term.op === :min ? at_most(tracer, yes, 0, no) : at_most(tracer, no, 0, yes)
    else
        return nothing
    end
    condition isa Bool || is_tame_test(condition) || return nothing
    return Pair{Any,Any}[yes => condition, no => negate(tracer, condition)]
end

is_positive_period(value) = value isa Int ? value > 0 : is_op(value, :size)

"Adds forms that a launch can check in place of `margin`, each on its path. Tells if there are such."
function add_cases!(tracer::Tracer, cases::Vector{Pair{Affine,Path}}, margin::Affine, path::Path)
    at = findfirst(!is_tame_symbol, margin.symbols)
    if at === nothing
        forms = is_tame(margin) ? without_counters(margin, path) : nothing
        forms === nothing || foreach(form -> push!(cases, form => path), forms)
        return forms !== nothing && length(cases) <= MAX_CASES
    end
    symbol, factor = margin.symbols[at], margin.factors[at]
    choices = alternatives(tracer, symbol)
    choices === nothing && return false
    for (value, condition) in choices
        condition === false && continue
        replaced = combine(without(margin, symbol), factor, form_of(value))
        add_cases!(tracer, cases, replaced, condition === true ? path : extend(path, condition)) || return false
    end
    return true
end

"Makes sure that `low <= high` wherever this access happens. Tells if that can be so."
function require_order!(tracer::Tracer, low, high, field::Field, indices::Vector{Any})
    cases = Pair{Affine,Path}[]
    if tracer.checked || !add_cases!(tracer, cases, difference(high, low), tracer.path)
        return require!(tracer, at_most(tracer, low, 0, high), :(BoundsError($(field.code))))
    end
    for (margin, path) in cases
        push!(tracer.steps, Requirement(margin, field, indices, path))
    end
    return true
end

"The subscripts from 0 for these indices, once they are checked, or `DEAD`. One may stand for all."
function subscripts_of(tracer::Tracer, field::Field, indices::Vector{Any})
    rank = length(field.sizes)
    is_linear = length(indices) == 1 && rank > 1
    subscripts = Any[]
    for axis in 1:(is_linear ? 1 : max(rank, length(indices)))
        extent = is_linear ? length_of(tracer, field) : axis <= rank ? field.sizes[axis] : 1
        index = axis <= length(indices) ? indices[axis] : 1
        # An index may be left out only for an axis of length 1.
        fits = axis <= length(indices) ? require_order!(tracer, 1, index, field, indices) :
               require_order!(tracer, extent, 1, field, indices)
        fits && require_order!(tracer, index, extent, field, indices) || return DEAD
        axis <= rank && push!(subscripts, add(tracer, index, -1, 1))
    end
    return subscripts
end

with_component(field::Field, component::Int, subscripts::Vector{Any}) =
    field.width == 1 ? subscripts : pushfirst!(copy(subscripts), component)

"An element of the type `type`, made of what `next()` gives for each of its numbers."
assemble(next, tracer::Tracer, type::DataType) = isprimitivetype(type) ? next() :
    instance(tracer, type, Any[assemble(next, tracer, fieldtype(type, k)) for k in 1:fieldcount(type)])

function numbers_of!(tracer::Tracer, numbers::Vector{Any}, value)
    is_number(value) && return push!(numbers, value)
    foreach(field -> numbers_of!(tracer, numbers, field), fields_of(tracer, value))
    return numbers
end

"Whether the value is an array of the launch, or a view that the kernel has made."
is_indexed_here(value) = value isa Field || (value isa Composite && value.type <: SubArray)

function load(tracer::Tracer, arguments::Vector{Any})
    (!isempty(arguments) && is_indexed_here(arguments[1])) || return DECLINED
    array, indices = arguments[1], scalar_indices(tracer, arguments[2:end])
    indices === nothing && refuse("a slice of an array, which allocates")
    array isa Field || return through_view(tracer, load_through, Any[array], indices)
    subscripts = subscripts_of(tracer, array, indices)
    subscripts === DEAD && return DEAD
    component = Ref(-1)
    return assemble(tracer, eltype(array.sample)) do
        record!(tracer, array.scalar, :load, with_component(array, component[] += 1, subscripts), array)
    end
end

function store(tracer::Tracer, arguments::Vector{Any})
    is_indexed_here(arguments[1]) || return DECLINED
    array, indices = arguments[1], scalar_indices(tracer, arguments[3:end])
    indices === nothing && refuse("an assignment to a slice of an array")
    array isa Field || return through_view(tracer, store_through, arguments[1:2], indices)
    type = eltype(array.sample)
    value = type_of(arguments[2]) === type ? arguments[2] : call(tracer, convert, Any[type, arguments[2]])
    value === DEAD && return DEAD
    subscripts = subscripts_of(tracer, array, indices)
    subscripts === DEAD && return DEAD
    for (k, number) in pairs(numbers_of!(tracer, Any[], value))
        write!(tracer, array, with_component(array, k - 1, subscripts), number)
    end
    return array
end

# Base's views compute a linear index, which is not affine.
through_view(tracer::Tracer, access, arguments::Vector{Any}, indices::Vector{Any}) =
    length(indices) == ndims(type_of(arguments[1])) ? call(tracer, access, vcat(arguments, indices)) : DECLINED

in_parent(view, indices) = (checkbounds(view, indices...); Base.reindex(parentindices(view), indices))
load_through(view, indices...) = parent(view)[in_parent(view, indices)...]
store_through(view, value, indices...) = (parent(view)[in_parent(view, indices)...] = value; view)

function size_of(tracer::Tracer, arguments::Vector{Any})
    field, axis = arguments[1], arguments[end]
    field isa Field || return DECLINED
    length(arguments) == 1 && return tuple_of(tracer, Vector{Any}(field.sizes))
    axis isa Int && 1 <= axis <= length(field.sizes) && return field.sizes[axis]
    return call(tracer, size_along, arguments)
end

size_along(array, axis) = axis <= ndims(array) ? size(array)[axis] : 1
axes_from_size(array) = map(Base.OneTo, size(array))
next_element(array, k=1) = k <= length(array) ? (array[k], k + 1) : nothing
