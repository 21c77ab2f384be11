# The state of a translation, and the straight-line program that it records.

"Something that has no translation. `place` is where the user's code asked for it."
mutable struct Untranslatable <: Exception
    const construct::String
    place::String
end

function Base.showerror(io::IO, e::Untranslatable)
    print(io, "cannot translate ", e.construct)
    isempty(e.place) || print(io, ", at ", e.place)
end

refuse(construct::String) = throw(Untranslatable(construct, ""))

"A launch that must not run at all, and the exception for its caller."
struct BadLaunch <: Exception
    exception::Exception
end

"An argument of the kernel. `code` computes it in a launch."
struct Argument
    name::String
    type::DataType
    code::Any
    sample::Any
end

"Writes an element of a `Field`, or a `Variable`. Without a target, reports the fault `value`."
mutable struct Write
    const target::Union{Field,Variable,Nothing}
    const subscripts::Vector{Any}
    const value::Any
    const path::Path
end

"An inner loop. Its counter runs from 0 to below `count`. One that can be left sooner has `running`."
mutable struct Loop
    const counter::Term
    const count::Any
    const running::Union{Nothing,Variable}
    const steps::Vector{Any}
    const path::Path
end

"Wherever `path` holds, `margin` must not be negative, or the access leaves `field`."
struct Requirement
    margin::Affine
    field::Field
    subscripts::Vector{Any}
    path::Path
end

"The value that a field of a mutable object had before it was set."
struct Mutation
    object::Composite
    index::Int
    old::Any
end

Base.@kwdef mutable struct Tracer
    const world::UInt
    "Whether the kernel checks every subscript itself."
    const checked::Bool = false
    "Whether arrays that are one object become one argument."
    const merges::Bool = false

    "Statements that name the inputs in a launch, and give up if they are not like the samples."
    const fetches::Vector{Any} = Any[]
    const scalars::Vector{Argument} = Argument[]
    const fields::Vector{Field} = Field[]
    "The inputs that are globals or are computed from others, by their code."
    const derived::Dict{Any,Any} = Dict{Any,Any}()
    "Code for the exception of each fault."
    const faults::Vector{Any} = Any[]

    "Terms, writes, loops and requirements, in the order in which they happen."
    steps::Vector{Any} = Any[]
    path::Path = Path()
    const mutations::Vector{Mutation} = Mutation[]
    const tests::Dict{Vector{Int},Term} = Dict{Vector{Int},Term}()

    "Tests that tell the edges of the ranges from their interior."
    const edges::Vector{Term} = Term[]
    "While the interior is traced, the outcomes of those tests that define it."
    interior::Union{Nothing,Path} = nothing

    const sources::IdDict{Any,Core.CodeInfo} = IdDict{Any,Core.CodeInfo}()
    time::Int = 0
    depth::Int = 0
    fuel::Int = 5_000_000
end

tick!(tracer::Tracer) = tracer.time += 1

"A term that is cheap and valid everywhere, so that it is written out at each use."
free_term(tracer::Tracer, type::DataType, op::Symbol, operands::Vector{Any}, data) =
    Term(type, op, operands, data, Path(), tick!(tracer), nothing)

function record!(tracer::Tracer, type::DataType, op::Symbol, operands::Vector{Any}, data=nothing)
    machine_type(type) === nothing && refuse("arithmetic on $type")
    term = Term(type, op, operands, data, tracer.path, tick!(tracer), nothing)
    push!(tracer.steps, term)
    return term
end

function write!(tracer::Tracer, target, subscripts::Vector{Any}, value)
    push!(tracer.steps, Write(target, subscripts, value, tracer.path))
    return nothing
end

"Makes the launch throw what `code` gives, if this point is reached."
function fault!(tracer::Tracer, code)
    push!(tracer.faults, code)
    write!(tracer, nothing, Any[], length(tracer.faults))
    return DEAD
end

"Goes on only where `condition` holds, and is a fault elsewhere. Tells if there is such a place."
function require!(tracer::Tracer, condition, code)
    condition = decide(tracer.path, condition)
    condition === false && fault!(tracer, code)
    condition isa Term || return condition::Bool
    outer = tracer.path
    tracer.path = extend(outer, negate(tracer, condition))
    fault!(tracer, code)
    tracer.path = extend(outer, condition)
    return true
end

"What `rewind!` needs to undo a trial."
struct Checkpoint
    steps::Int
    mutations::Int
    faults::Int
    interior::Int
    path::Path
end

Checkpoint(tracer::Tracer) = Checkpoint(length(tracer.steps), length(tracer.mutations),
    length(tracer.faults), length(something(tracer.interior, Path())), tracer.path)

function rewind!(tracer::Tracer, checkpoint::Checkpoint)
    while length(tracer.mutations) > checkpoint.mutations
        mutation = pop!(tracer.mutations)
        mutation.object.fields[mutation.index] = mutation.old
    end
    resize!(tracer.steps, checkpoint.steps)
    resize!(tracer.faults, checkpoint.faults)
    interior = tracer.interior
    interior === nothing || resize!(interior, checkpoint.interior)
    tracer.path = checkpoint.path
    return nothing
end

function mutate!(tracer::Tracer, object::Composite, index::Int, value)
    push!(tracer.mutations, Mutation(object, index, object.fields[index]))
    object.fields[index] = value
    return nothing
end
