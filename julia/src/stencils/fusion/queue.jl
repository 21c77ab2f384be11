# The launches that wait while a block runs, and what makes them run.

"One use of the macro in a program."
mutable struct Block
    const place::String
    const plans::Dict{Outline,Plan}
    has_warned::Bool
end

"One run of a block."
struct Queue
    block::Block
    scratch::Vector{Any}
    "The last one is being recorded."
    steps::Vector{Step}
    written::IdSet{Any}
end

function Queue(block::Block, scratch)
    arrays = scratch isa Union{Tuple,NamedTuple} ? collect(Any, scratch) : Any[scratch]
    all(array -> array isa AbstractArray, arrays) ||
        throw(ArgumentError("@fuse: `scratch` must be an array or a tuple of arrays"))
    return Queue(block, arrays, Step[Step(Launch[], false)], IdSet{Any}())
end

"This many steps at most wait. It is a multiple of what sweeps and swaps take."
const MOST_STEPS = 960

function report(queue::Queue, problem::String)
    message = "the @fuse block at $(queue.block.place) $problem"
    Polyloom.setting_is_on("POLYLOOM_STRICT") && throw(PolyloomError(:transform, message))
    queue.block.has_warned || @warn message _module = nothing _file = nothing
    queue.block.has_warned = true
    return nothing
end

is_waiting(queue::Queue) = length(queue.steps) > 1 || !isempty(queue.steps[1].launches)

"Runs all that waits. With `cuts`, more launches of the same step may follow."
function flush!(queue::Queue, cuts::Bool)
    is_waiting(queue) || return nothing
    steps = filter(step -> !isempty(step.launches), queue.steps)
    queue.steps[end].is_cut = cuts
    push!(empty!(queue.steps), Step(Launch[], false))
    empty!(queue.written)
    first = 1
    while first <= length(steps)
        sweep = Sweep(steps, first)
        values = values_of(sweep)
        plan = plan_for!(queue.block.plans, sweep, values, queue.scratch)
        plan.problem === nothing || report(queue, plan.problem)
        run(sweep, plan.runner, values)
        first += length(sweep.steps)
    end
    return nothing
end

function begin_step!(queue::Queue)
    isempty(queue.steps[end].launches) && return nothing
    length(queue.steps) < MOST_STEPS ? push!(queue.steps, Step(Launch[], false)) : flush!(queue, false)
    return nothing
end

function enqueue!(queue::Queue, launch::Launch)
    push!(queue.steps[end].launches, launch)
    foreach(array -> is_written(launch, array) && push!(queue.written, array), launch.arrays)
    return nothing
end

function enqueue!(queue::Queue, request::Tuple)
    # A package's image can hold neither machine code of ours nor its address.
    Base.generating_output() && return Stencils.launch(request)
    launch = record(request)
    launch isa Launch && launch.piece.translation.on_device === nothing && return enqueue!(queue, launch)
    launch isa Launch && report(queue, "runs launch by launch: its arrays are on a device")
    launch isa Untranslatable && report(queue, "runs launch by launch: $(request[1]): $(sprint(showerror, launch))")
    flush!(queue, true)
    return Stencils.launch(request)
end

enqueue!(queue::Queue, f, ranges::Tuple, arguments::Tuple) = enqueue!(queue, (f, ranges, arguments))
enqueue!(queue::Queue, f, arguments::Tuple) = enqueue!(queue, f, Stencils.covering_ranges(arguments), arguments)

"Code in a block that is no launch."
struct Interruption
    code::String
    "More launches of the same step may follow it."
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

"Whether the call can neither see nor change what the waiting launches work on."
function is_harmless(queue::Queue, f, arguments::Tuple)
    isempty(arguments) && return false
    source, rest = arguments[1], Base.tail(arguments)
    any(known -> known === f, SHAPE_FUNCTIONS) && all(is_plain, rest) && return true
    f === identity && source isa Tuple && return true
    if f === getindex && all(is_plain, rest)
        source isa Union{Tuple,NamedTuple,Base.RefValue} && return true
        source isa Array && return !will_change(queue, source)
    end
    return f isa Union{Function,DataType} && Base.moduleroot(parentmodule(f)) in (Base, Core) &&
           all(is_plain, arguments)
end

@specialize

@inline function watched_call(queue::Queue, interruption::Interruption, f::F, arguments::Vararg{Any,N}) where {F,N}
    is_waiting(queue) && !is_harmless(queue, f, arguments) && interrupt!(queue, interruption)
    return f(arguments...)
end

@nospecialize
