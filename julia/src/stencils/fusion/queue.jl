# The launches that wait while a block runs.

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

"Runs all that waits. With `cuts`, a later launch may read the scratch arrays of the last step."
function flush!(queue::Queue, cuts::Bool)
    is_waiting(queue) || return nothing
    steps = filter(step -> !isempty(step.launches), queue.steps)
    isempty(steps) || (steps[end].is_cut = cuts)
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

function begin_step!(queue::Queue, cuts::Bool=false)
    isempty(queue.steps[end].launches) && return nothing
    length(queue.steps) < MOST_STEPS ? push!(queue.steps, Step(Launch[], false)) : flush!(queue, cuts)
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
    launch isa String && report(queue, "runs launch by launch: $(request[1]): $launch")
    flush!(queue, true)
    return Stencils.launch(request)
end

enqueue!(queue::Queue, f, ranges::Tuple, arguments::Tuple) = enqueue!(queue, (f, ranges, arguments))
enqueue!(queue::Queue, f, arguments::Tuple) = enqueue!(queue, f, Stencils.covering_ranges(arguments), arguments)
