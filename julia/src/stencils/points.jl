# A kernel is a method that does the work of one point. Its hidden first argument is that point.

abstract type Position end

"The indices at which a kernel runs."
struct Point{N} <: Position
    indices::NTuple{N,Int}
end

"Asks a kernel how many indices it has."
struct Rank <: Position end

"The names under which the difference macros find a kernel's indices."
const INDICES = (Symbol("#ix"), Symbol("#iy"), Symbol("#iz"))

unit_range(range::AbstractUnitRange{<:Integer}) = UnitRange{Int}(range)
unit_range(index::Integer) = Int(index):Int(index)
unit_range(other) =
    throw(ArgumentError("the ranges of a launch must have steps of 1, and $(repr(other)) does not"))

"The ranges of a launch in their one form, a tuple of `UnitRange{Int}`."
ranges_from(ranges::Tuple) = map(unit_range, ranges)
ranges_from(ranges::CartesianIndices) = ranges_from(ranges.indices)
ranges_from(range) = (unit_range(range),)

ranges_from_blocks(blocks, threads) = map(count -> 1:Int(count), Tuple(blocks .* threads))

"Adds code and a rank for each array in a value of this type, also within tuples."
function list_arrays!(arrays::Vector{Pair{Any,Int}}, code, @nospecialize(type))
    type <: AbstractArray && push!(arrays, code => ndims(type))
    type <: Union{Tuple,NamedTuple} && isconcretetype(type) || return arrays
    for k in 1:fieldcount(type)
        list_arrays!(arrays, :(getfield($code, $k)), fieldtype(type, k))
    end
    return arrays
end

function covering_code(@nospecialize(type))
    arrays = list_arrays!(Pair{Any,Int}[], :arguments, type)
    isempty(arrays) && return isbitstype(type) ? :(()) :
        :(throw(ArgumentError("a launch needs ranges if there is no array among its arguments and their tuples")))
    longest(axis) = foldl((a, b) -> :(max($a, $b)), Any[:(size($code, $axis)) for (code, _) in arrays])
    return Expr(:tuple, Any[:(1:$(longest(axis))) for axis in 1:maximum(last, arrays)]...)
end

"The ranges that cover every array among the arguments."
@generated covering_ranges(arguments::Tuple) = covering_code(arguments)

# Splatting is slow past 32 arguments.
@generated function call_at(f, position::Position, arguments::Tuple)
    return :(@inline f(position, $((:(arguments[$k]) for k in 1:fieldcount(arguments))...)))
end

"Runs a launch as ordinary Julia, one point after the other with the first index fastest."
function run_in_julia((f, ranges, arguments)::Tuple)
    rank = call_at(f, Rank(), arguments)
    return run_points(f, CartesianIndices(ntuple(axis -> get(ranges, axis, 1:1), rank)), arguments)
end

function run_points(f::F, points::CartesianIndices, arguments::Tuple) where {F}
    for point in points
        call_at(f, Point(Tuple(point)), arguments)
    end
    return nothing
end
