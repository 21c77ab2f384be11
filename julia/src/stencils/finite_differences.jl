# The modules FiniteDifferences1D, 2D and 3D. Their macros follow from a few patterns. In a name,
# x, y and z are the axes that are worked along, and then `a` takes all of the other axes and `i`
# their inner points.

module FiniteDifferences

using ..Stencils: INDICES

"A macro: the operation, the axes that it works along, and the offset of its first element on each axis."
struct Pattern
    operation::Symbol
    along::Vector{Int}
    offsets::Vector{Int}
end

const AXES = "xyz"

function patterns(rank::Int)
    every, found = collect(1:rank), Pair{String,Pattern}[]
    define(name, operation, along, inner) =
        push!(found, name => Pattern(operation, along, Int[axis in inner for axis in every]))
    define("all", :select, Int[], Int[])
    define("inn", :select, Int[], every)
    foreach(name -> define(name, Symbol(name), every, Int[]), ("av", "harm"))
    foreach(name -> define(name, Symbol(name), every, every), ("maxloc", "minloc"))
    rank == 1 && (define("d", :d, every, Int[]); define("d2", :d2, every, every))
    for along in ([1], [2], [3], [1, 2], [1, 3], [2, 3])
        (length(along) < rank && along[end] <= rank) || continue
        letters, others = AXES[along], setdiff(every, along)
        define("inn_$letters", :select, Int[], along)
        for operation in (length(along) == 1 ? (:av, :harm, :d) : (:av, :harm))
            define("$(operation)_$(letters)a", operation, along, Int[])
            define("$(operation)_$(letters)i", operation, along, others)
        end
        length(along) == 1 || continue
        define("d2_$(letters)a", :d2, along, along)
        define("d2_$(letters)i", :d2, along, every)
    end
    return found
end

"The corners of a segment, a square and a cube, in the order in which they are summed."
const CORNERS = ([[0], [1]], [[0, 0], [1, 0], [0, 1], [1, 1]],
                 [[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1], [0, 1, 1], [0, 0, 1], [1, 0, 1], [0, 1, 0]])

function element(array, pattern::Pattern, along::Vector{Int}, steps::Vector{Int})
    offsets = copy(pattern.offsets)
    offsets[along] += steps
    return Expr(:ref, array, Any[offset == 0 ? index : :($index + $offset)
                                 for (index, offset) in zip(INDICES, offsets)]...)
end

function expand(pattern::Pattern, @nospecialize(array))
    operation, along = pattern.operation, pattern.along
    at(step::Int, axis::Int=along[1]) = element(array, pattern, [axis], [step])
    operation === :select && return at(0, 1)
    operation === :d && return :($(at(1)) - $(at(0)))
    operation === :d2 && return :(($(at(1)) - $(at(0))) - ($(at(0)) - $(at(-1))))
    if operation in (:maxloc, :minloc)
        f = operation === :maxloc ? max : min
        return foldl((best, axis) -> :($f($best, $f($(at(-1, axis)), $(at(1, axis))))), along; init=at(0))
    end
    # An integer count leaves the type of the elements alone.
    corners = Any[element(array, pattern, along, corner) for corner in CORNERS[length(along)]]
    operation === :av && return :(+($(corners...)) / $(length(corners)))
    return :($inv(+($(Any[:($inv($corner)) for corner in corners]...))) * $(length(corners)))
end

function within(selections::Dict{String,Pattern}, name::String, @nospecialize(array))
    haskey(selections, name) ||
        throw(ArgumentError("$name cannot be assigned to; $(join(sort!(collect(keys(selections))), ", ")) can"))
    tests = Any[:($index <= $size($array, $axis) - $(2offset))
                for (axis, (index, offset)) in enumerate(zip(INDICES, selections[name].offsets))]
    return foldr((a, b) -> :($a && $b), tests)
end

function describe(name::String, pattern::Pattern)
    formula = replace(string(expand(pattern, :A)), r"var\"#(i.)\"" => s"\1", r"\((inv|max|min)\)" => s"\1")
    return "    @$name(A)\n\nIn a kernel with the indices `ix`, `iy` and `iz`, this is\n\n    $formula\n"
end

"Code that defines and exports the macros for `rank` dimensions."
function definitions(rank::Int)
    code, selections = Expr(:toplevel), Dict{String,Pattern}()
    for (name, pattern) in patterns(rank)
        pattern.operation === :select && (selections["@$name"] = pattern)
        definition = :(macro $(Symbol(name))(array) esc($expand($pattern, array)) end)
        push!(code.args, :(@doc $(describe(name, pattern)) $definition), Expr(:export, Symbol("@", name)))
    end
    definition = :(macro within(name::String, array) esc($within($selections, name, array)) end)
    text = "`@within(\"@inn\", A)` tells whether `@inn(A)` exists at this point, and so for each selection."
    push!(code.args, :(@doc $text $definition), Expr(:export, Symbol("@within")))
    return code
end

end # module

for rank in 1:3
    name = Symbol("FiniteDifferences", rank, "D")
    Core.eval(Core.eval(Polyloom, :(module $name end)), FiniteDifferences.definitions(rank))
    text = "Macros for differences, averages and selections in $(rank)D kernels of [`Stencils`](@ref)."
    @eval @doc $text $name
end
