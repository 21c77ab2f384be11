# A loop is unrolled if it is short, and otherwise becomes a loop of the kernel. For that, its body
# is traced until it is known how each number changes from one iteration to the next, and which
# test of a counter ends it. So `for`, `while` and folds over iterators are all alike here.

const SHORT_LOOP = 16
const LONGEST_UNROLLED_LOOP = 512
const MAX_PEELED = 2
const MAX_TRIALS = 64

"Runs the loop that `entry` stands at, and gives the strands that leave it."
function run_loop(tracer::Tracer, frame::Frame, entry::Strand)
    checkpoint = Checkpoint(tracer)
    exits, rest = unroll(tracer, frame, entry, SHORT_LOOP, true)
    rest === nothing && return exits
    reason = nothing
    # An iteration or two may be needed for the types to settle, as in `s = 0; s += 0.5`.
    for peeled in 0:MAX_PEELED
        rewind!(tracer, checkpoint)
        try
            exits, rest = unroll(tracer, frame, entry, peeled, false)
            return rest === nothing ? exits : append!(exits, roll(tracer, frame, rest))
        catch error
            error isa Untranslatable || rethrow()
            locate!(error, frame)
            reason = error
        end
    end
    rewind!(tracer, checkpoint)
    exits, rest = unroll(tracer, frame, entry, LONGEST_UNROLLED_LOOP, true)
    return rest === nothing ? exits : throw(reason)
end

"One iteration: the strands that leave the loop, and the one that goes round again, if any."
function iterate_once(tracer::Tracer, frame::Frame, entry::Strand)
    strands = run_span(tracer, frame, entry, frame.loops[entry.pc], true)
    again = filter(strand -> strand.pc == entry.pc, strands)
    filter!(strand -> strand.pc != entry.pc, strands)
    return strands, isempty(again) ? nothing : merge_strands(tracer, again)
end

"Runs up to `limit` iterations. With `gives_up`, none after one whose end depends on a size."
function unroll(tracer::Tracer, frame::Frame, entry::Strand, limit::Int, gives_up::Bool)
    exits, rest = Strand[], entry
    for _ in 1:limit
        left, rest = iterate_once(tracer, frame, rest)
        append!(exits, left)
        rest === nothing && break
        length(rest.path) > length(entry.path) + 4SHORT_LOOP && break
        gives_up && limit == SHORT_LOOP && length(rest.path) > length(entry.path) &&
            rest.path[end].op === :nonnegative && break
    end
    return exits, rest
end

"A slot or a field of a mutable object, and then the positions of a field within its value."
const Place = Vector{Int}

"What is known so far of a loop. A place changes by a fixed step, or is `:carried` or `:unstable`."
mutable struct Recurrence
    const counter::Term
    const changes::Dict{Place,Union{Int,Symbol}}
    "The fields of objects from before the loop that its body sets."
    const cells::Vector{Tuple{Composite,Int}}
    "How many places are slots. The cells come after them."
    const slots::Int
    "Whether it can end before the counter does."
    ends_early::Bool
    is_settled::Bool
end

function learn!(loop::Recurrence, place::Place, change)
    get(loop.changes, place, nothing) === change && return nothing
    loop.changes[place] = change
    loop.is_settled = false
    return nothing
end

changes_within(loop::Recurrence, place::Place) =
    any(other -> length(other) > length(place) && other[1:length(place)] == place, keys(loop.changes))

"A new variable. It is set on every path, which shows that it is private to a point."
function variable!(tracer::Tracer, type::DataType, initial)
    variable, outer = Variable("v$(tick!(tracer))", type), tracer.path
    tracer.path = Path()
    write!(tracer, variable, Any[], choose(tracer, condition_of(tracer, outer, 0), initial, zero_of(type)))
    tracer.path = outer
    return variable
end

zero_of(type::DataType) = reinterpret(type, zero(machine_type(type)))

read!(tracer::Tracer, variable::Variable) = record!(tracer, variable.type, :read, Any[], variable)

"Adds a variable to `variables` for each carried place in `value`."
function declare_carried!(tracer::Tracer, loop::Recurrence, variables::Dict{Place,Variable}, value, place::Place)
    if get(loop.changes, place, nothing) === :carried
        variables[place] = variable!(tracer, type_of(value), value)
    elseif !haskey(loop.changes, place) && changes_within(loop, place)
        for (k, field) in pairs(fields_of(tracer, value))
            declare_carried!(tracer, loop, variables, field, Int[place; k])
        end
    end
    return nothing
end

"What a place that starts as `value` holds at the start of any iteration."
function generalize(tracer::Tracer, loop::Recurrence, variables::Dict{Place,Variable}, value, place::Place)
    change = get(loop.changes, place, nothing)
    change isa Int && return add(tracer, value, change, loop.counter)
    change === :carried && return read!(tracer, variables[place])
    change === :unstable && return UNSTABLE
    changes_within(loop, place) || return value
    fields = Any[generalize(tracer, loop, variables, field, Int[place; k])
                 for (k, field) in pairs(fields_of(tracer, value))]
    return instance(tracer, type_of(value), fields)
end

"Learns from the values of a place before and after an iteration. Lists the writes that it needs."
function compare!(tracer::Tracer, loop::Recurrence, updates::Vector{Pair{Term,Any}}, before, after, place::Place)
    change = get(loop.changes, place, nothing)
    after = refine(tracer.path, after)
    (change === :unstable || (!(change isa Int) && same(before, after))) && return nothing
    if type_of(before) !== type_of(after) || !(is_number(before) || is_record(before))
        learn!(loop, place, :unstable)
    elseif is_record(before)
        for (k, (old, new)) in enumerate(zip(fields_of(tracer, before), fields_of(tracer, after)))
            compare!(tracer, loop, updates, old, new, Int[place; k])
        end
    elseif change === :carried
        push!(updates, Pair{Term,Any}(before, after))
    else
        step = type_of(before) === Int ? difference(after, before) : nothing
        is_steady = step isa Affine && isempty(step.symbols) && is_small(step.constant) &&
                    place[1] <= loop.slots && (change === nothing || change === step.constant)
        learn!(loop, place, is_steady ? step.constant : :carried)
    end
    return nothing
end

"The form that a test keeps from being negative, or `nothing`."
function margin_of(condition::Term)
    condition.op === :nonnegative && return condition.data::Affine
    condition.op === :less && return shifted(difference(condition.operands[2], condition.operands[1]), -1)
    is_at_most = condition.op === :not && is_op(condition.operands[1], :less)
    return is_at_most ? difference(condition.operands[1].operands...) : nothing
end

"A condition for going round again that says `step * counter <= room`."
struct Bound
    condition::Term
    room::Affine
    step::Int
end

"Whether the strand has left its loop because this condition failed."
has_left_at(strand::Strand, condition::Term) = strand.path[end] === condition.negation

"The loop's own test comes before the checks of subscripts, which would let it run idly to an array's end."
function find_bound(counter::Term, conditions::Path, exits::Vector{Strand})
    is_own(condition) = any(strand -> has_left_at(strand, condition), exits)
    for condition in vcat(filter(is_own, conditions), filter(!is_own, conditions))
        margin = margin_of(condition)
        (margin !== nothing && factor_of(margin, counter) < 0) || continue
        room = without(margin, counter)
        is_fixed = all(symbol -> is_older(counter, symbol), room.symbols)
        is_fixed && return Bound(condition, room, -factor_of(margin, counter))
    end
    refuse("a loop that no counter bounds")
end

"One tracing of a loop's body, under what was known of the loop then."
struct Trial
    exits::Vector{Strand}
    again::Union{Nothing,Strand}
    "What the slots and the cells hold before the loop."
    initial::Vector{Any}
    variables::Dict{Place,Variable}
    updates::Vector{Pair{Term,Any}}
    running::Union{Nothing,Variable}
    "The path of the whole body, and the position of its first step."
    path::Path
    first_step::Int
end

function try_body(tracer::Tracer, frame::Frame, entry::Strand, loop::Recurrence)
    tracer.path = entry.path
    initial = vcat(entry.slots, Any[object.fields[k] for (object, k) in loop.cells])
    values = Any[refine(entry.path, value) for value in initial]
    variables = Dict{Place,Variable}()
    foreach(k -> declare_carried!(tracer, loop, variables, values[k], Int[k]), eachindex(values))
    running = loop.ends_early ? variable!(tracer, Bool, true) : nothing
    first_step, first_mutation = length(tracer.steps) + 1, length(tracer.mutations) + 1
    path = tracer.path = running === nothing ? entry.path : extend(entry.path, read!(tracer, running))
    before = Any[generalize(tracer, loop, variables, value, Int[k]) for (k, value) in pairs(values)]
    for (k, (object, index)) in pairs(loop.cells)
        mutate!(tracer, object, index, before[loop.slots+k])
    end
    exits, again = iterate_once(tracer, frame, Strand(entry.pc, path, before[1:loop.slots]))

    updates = Pair{Term,Any}[]
    if again !== nothing
        tracer.path = again.path
        foreach(k -> compare!(tracer, loop, updates, before[k], again.slots[k], Int[k]), 1:loop.slots)
    end
    tracer.path = path
    for (k, (object, index)) in pairs(loop.cells)
        compare!(tracer, loop, updates, before[loop.slots+k], object.fields[index], Int[loop.slots+k])
    end
    find_cells!(loop, tracer.mutations[first_mutation:end])
    return Trial(exits, again, initial, variables, updates, running, path, first_step)
end

function find_cells!(loop::Recurrence, mutations::Vector{Mutation})
    for mutation in mutations
        cell = (mutation.object, mutation.index)
        (mutation.object.time > loop.counter.time || cell in loop.cells) && continue
        push!(loop.cells, cell)
        loop.is_settled = false
    end
    return nothing
end

"Makes a loop of the kernel out of the loop that `entry` stands at."
function roll(tracer::Tracer, frame::Frame, entry::Strand)
    checkpoint = Checkpoint(tracer)
    iname = Iname("q$(tracer.time)", nothing)
    counter = free_term(tracer, Int, :counter, Any[], iname)
    loop = Recurrence(counter, Dict{Place,Union{Int,Symbol}}(), Tuple{Composite,Int}[],
                      length(entry.slots), false, false)
    # A check of a subscript can pass for the counter's bound, until assuming that bound removes it.
    may_have_last = true
    for _ in 1:MAX_TRIALS
        loop.is_settled = true
        trial = try_body(tracer, frame, entry, loop)
        frame.pc = entry.pc
        if loop.is_settled
            trial.again === nothing && refuse("a loop that never repeats")
            conditions = conjuncts(trial.again.path[length(trial.path)+1:end])
            bound = find_bound(counter, conditions, trial.exits)
            last = may_have_last && bound.step == 1 && is_tame(bound.room) ? shifted(bound.room, 1) : nothing
            last === nothing && iname.last !== nothing && (may_have_last = false)
            ends_early = length(conditions) > 1
            has_last = last isa Affine && iname.last isa Affine ? same_form(last, iname.last) : last === iname.last
            has_last && loop.ends_early >= ends_early && return close_loop(tracer, entry, loop, trial, bound)
            iname.last, loop.ends_early = last, ends_early
        end
        rewind!(tracer, checkpoint)
    end
    refuse("a loop whose variables never settle")
end
