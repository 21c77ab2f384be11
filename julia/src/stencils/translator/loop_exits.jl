# Ends the tracing of a loop: its variables get their next values, and what the strands that leave
# it hold is carried out in variables of its own.

"Whether the value owes nothing to the loop of this counter."
function is_older(counter::Term, value)
    value isa Choice && return all(part -> is_older(counter, part), Any[value.condition, value.yes, value.no])
    value isa Term && value.data isa Argument && return true
    return !(value isa Union{Term,Composite}) || value.time < counter.time
end

is_valid_on(path::Path, value) = is_op(value, :not) ? is_valid_on(path, value.operands[1]) :
    !(value isa Term) || shared_length(Path[value.path, path]) == length(value.path)

"Sets a variable at the end of an iteration: on `path`, or throughout if the value allows it."
function write_at_end!(tracer::Tracer, trial::Trial, path::Path, variable::Variable, value)
    tracer.path = is_valid_on(trial.path, value) ? trial.path : path
    write!(tracer, variable, Any[], value)
    tracer.path = path
    return nothing
end

"A value of a leaving strand, with a new variable of `outputs` in place of each term of the loop."
function carry_out!(tracer::Tracer, counter::Term, trial::Trial, outputs::Vector{Variable}, value)
    value = refine(tracer.path, value)
    is_older(counter, value) && return value
    if value isa Term
        variable = last(push!(outputs, Variable("v$(tick!(tracer))", value.type)))
        write_at_end!(tracer, trial, tracer.path, variable, value)
        return variable
    end
    is_record(value) || return UNSTABLE
    fields = Any[carry_out!(tracer, counter, trial, outputs, field) for field in value.fields]
    return Composite(value.type, fields, value.path, tick!(tracer))
end

"Replaces the variables that `carry_out!` left in a value by what they hold."
function read_back(tracer::Tracer, counter::Term, value)
    value isa Variable && return read!(tracer, value)
    (value isa Composite && !is_older(counter, value)) || return value
    fields = Any[read_back(tracer, counter, field) for field in value.fields]
    return any(field -> field === UNSTABLE, fields) ? UNSTABLE : instance(tracer, value.type, fields)
end

"More room than any loop has the time to use up."
const MOST_ROOM = UInt(1) << 60

limited_room(is_repeated, room) = ifelse(is_repeated, min(room % UInt, MOST_ROOM) % Int, -1)

"The room of a bound between numbers whose difference may wrap around, as in `k < typemax(Int)`."
function wide_room(tracer::Tracer, counter::Term, bound::Bound)
    is_strict = bound.condition.op === :less
    sides = is_strict ? bound.condition.operands : reverse(bound.condition.operands[1].operands)
    low, high = Any[value_of(tracer, without(form_of(side), counter)) for side in sides]
    return call(tracer, limited_room, Any[at_most(tracer, low, Int(is_strict), high), value_of(tracer, bound.room)])
end

function iteration_count(tracer::Tracer, counter::Term, bound::Bound)
    repeats = bound.condition.op === :nonnegative ? value_of(tracer, bound.room) : wide_room(tracer, counter, bound)
    bound.step == 1 || (repeats = record!(tracer, Int, :infix, Any[repeats, bound.step], "//"))
    return record!(tracer, Int, :max, Any[add(tracer, repeats, 1, 2), 1])
end

function write_updates!(tracer::Tracer, trial::Trial)
    again = trial.again::Strand
    for (before, after) in trial.updates
        write_at_end!(tracer, trial, again.path, before.data::Variable, after)
    end
    trial.running === nothing && return nothing
    tracer.path = trial.path
    return write!(tracer, trial.running, Any[], condition_of(tracer, again.path, length(trial.path)))
end

function read_cells!(tracer::Tracer, loop::Recurrence, trial::Trial)
    for (k, (object, index)) in pairs(loop.cells)
        initial = trial.initial[loop.slots+k]
        final = generalize(tracer, loop, trial.variables, refine(tracer.path, initial), Int[loop.slots+k])
        mutate!(tracer, object, index, initial)
        set_field!(tracer, object, index, final)
    end
    return nothing
end

"Records the loop, and gives the strands that go on after it."
function close_loop(tracer::Tracer, entry::Strand, loop::Recurrence, trial::Trial, bound::Bound)
    has_break = !all(strand -> has_left_at(strand, bound.condition), trial.exits)
    leaving = Strand[]
    while !isempty(trial.exits)
        push!(leaving, take_earliest!(tracer, trial.exits))
    end
    # Where there are several ways out, or a fault is one, a variable tells which was taken.
    has_one_way = length(leaving) == 1 && join_paths(tracer, Path[leaving[1].path, trial.again.path]) == trial.path
    way = Variable("v$(tick!(tracer))", Int)
    outputs = Variable[way]
    for (k, strand) in pairs(leaving)
        tracer.path = strand.path
        write!(tracer, way, Any[], k)
        map!(value -> carry_out!(tracer, loop.counter, trial, outputs, value), strand.slots, strand.slots)
    end
    write_updates!(tracer, trial)
    body = splice!(tracer.steps, trial.first_step:length(tracer.steps))

    tracer.path = Path()
    foreach(variable -> write!(tracer, variable, Any[], zero_of(variable.type)), outputs)
    tracer.path = entry.path
    count = iteration_count(tracer, loop.counter, bound)
    push!(tracer.steps, Loop(loop.counter, count, has_break ? trial.running : nothing, body, entry.path))
    read_cells!(tracer, loop, trial)
    return Strand[resume!(tracer, loop.counter, strand, has_one_way ? true : equal(tracer, read!(tracer, way), k))
                  for (k, strand) in pairs(leaving)]
end

"The strand after the loop, where `taken` holds. Leaves the path on which it does not."
function resume!(tracer::Tracer, counter::Term, strand::Strand, taken)
    outer = tracer.path
    taken isa Term && (tracer.path = extend(outer, taken))
    resumed = Strand(strand.pc, tracer.path, Any[read_back(tracer, counter, value) for value in strand.slots])
    taken isa Term && (tracer.path = extend(outer, negate(tracer, taken)))
    return resumed
end
