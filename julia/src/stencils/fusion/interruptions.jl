# Whether the other code of a block can tell that launches wait. If so, they run first.

"Code in a block that is no launch."
struct Interruption
    code::String
    "Launches that follow it may read what earlier ones left in the scratch arrays."
    cuts::Bool
    "It keeps launches apart each time that the block gets there."
    separates::Bool
end

function interrupt!(queue::Queue, interruption::Interruption)
    is_waiting(queue) && interruption.separates &&
        report(queue, "is not fused across `$(interruption.code)`, which may use its arrays")
    return flush!(queue, interruption.cuts)
end

"Functions that look at no element of an array."
const SHAPE_FUNCTIONS = (size, length, axes, ndims, eltype, eachindex, view, tuple)

const Plain = Union{Base.BitInteger,Bool,Base.IEEEFloat,Complex,Rational,Irrational,AbstractRange,Colon,Symbol}

is_plain(value) = value isa Plain || (value isa Union{Tuple,NamedTuple} && all(is_plain, value))

will_change(queue::Queue, array::Array) =
    any(other -> intersects(extent_of(array), extent_of(other)), queue.written)

"Stands for going through the items of its argument, as a loop, a splat or `a, b = items` does."
unpacked(items) = items

"Whether the items are the same before and after the waiting launches."
function are_settled(queue::Queue, items)
    items isa Array && return !will_change(queue, items)
    items isa SubArray && return is_plain(parentindices(items)) && are_settled(queue, parent(items))
    items isa Iterators.Enumerate && return are_settled(queue, items.itr)
    items isa Iterators.Zip && return all(part -> are_settled(queue, part), items.is)
    return items isa Union{Plain,Tuple,NamedTuple,Pair,Dict,CartesianIndices}
end

"Stands for a use of the object's property, which is the user's own code unless it is a field."
owner_of(object, ::Symbol) = object

"One with fields, such as `Base.Fix1(getindex, A)` or `f ∘ g`, may hold anything."
is_of_base(f) = (f isa DataType || (f isa Function && nfields(f) == 0)) &&
                Base.moduleroot(parentmodule(f)) in (Base, Core)

"Whether the call can neither see nor change what the waiting launches work on."
function is_harmless(queue::Queue, f, arguments::Tuple)
    isempty(arguments) && return false
    source, rest = arguments[1], Base.tail(arguments)
    any(known -> known === f, SHAPE_FUNCTIONS) && all(is_plain, rest) && return true
    f === unpacked && return are_settled(queue, source)
    f === owner_of && return source isa Module || hasfield(typeof(source), rest[1]::Symbol)
    if f === getindex && all(is_plain, rest)
        source isa Union{Tuple,NamedTuple,Base.RefValue} && return true
        source isa Array && return !will_change(queue, source)
    end
    return is_of_base(f) && all(is_plain, arguments)
end

@specialize

@inline function watched_call(queue::Queue, interruption::Interruption, f::F, arguments::Vararg{Any,N}) where {F,N}
    is_waiting(queue) && !is_harmless(queue, f, arguments) && interrupt!(queue, interruption)
    return f(arguments...)
end

"The items of a loop with launches, which may change those that are yet to come."
struct Watched{Items}
    queue::Queue
    interruption::Interruption
    items::Items
end

Base.iterate(watched::Watched, state...) =
    iterate(watched_call(watched.queue, watched.interruption, unpacked, watched.items), state...)

@nospecialize
