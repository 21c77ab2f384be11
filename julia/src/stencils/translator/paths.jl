# Conditions, and how values merge where branches meet. `and`, `or` and selections are lazy, so
# their later operands may be valid only where the earlier ones say.

extend(path::Path, condition::Term) = push!(copy(path), condition)

function negate(tracer::Tracer, condition)
    condition isa Bool && return !condition
    term = condition::Term
    if term.negation === nothing
        opposite = term.op === :nonnegative ?
                   test_term(tracer, :nonnegative, shifted(scaled(term.data::Affine, -1), -1)) :
                   free_term(tracer, Bool, :not, Any[term], nothing)
        term.negation, opposite.negation = opposite, term
    end
    return term.negation::Term
end

function connect(tracer::Tracer, op::Symbol, left, right)
    neutral = op === :and
    (left === neutral || right === !neutral || left === right) && return right
    (right === neutral || left === !neutral) && return left
    # `conjuncts` takes a negated `or` apart, which needs the negations of its operands.
    negate(tracer, left), negate(tracer, right)
    return record!(tracer, Bool, op, Any[left, right])
end

both(tracer::Tracer, left, right) = connect(tracer, :and, left, right)
either(tracer::Tracer, left, right) = connect(tracer, :or, left, right)

"Adds to `parts` the conditions that together are `condition`."
function conjuncts!(parts::Path, condition::Term)
    if condition.op === :and
        foreach(part -> conjuncts!(parts, part::Term), condition.operands)
    elseif condition.op === :not && is_op(condition.operands[1], :or)
        foreach(part -> conjuncts!(parts, (part::Term).negation::Term), condition.operands[1].operands)
    else
        push!(parts, condition)
    end
    return parts
end

conjuncts(path::Path) = foldl(conjuncts!, path; init=Path())

"What one fact says of `condition`: `true`, `false` or `nothing`."
function consequence(fact::Term, condition::Term)
    fact === condition && return true
    fact === condition.negation && return false
    (fact.op === :nonnegative && condition.data isa Affine) || return nothing
    known, form = fact.data::Affine, condition.data::Affine
    known.symbols == form.symbols || return nothing
    if known.factors == form.factors
        least = form.constant - known.constant
        return condition.op === :zero ? (least > 0 ? false : nothing) : (least >= 0 ? true : nothing)
    end
    return known.factors == -form.factors && form.constant + known.constant < 0 ? false : nothing
end

"`true` or `false` if `path` plainly settles the condition, and otherwise the condition."
function decide(path::Path, condition)
    (condition isa Term && !isempty(path)) || return condition
    return something(outcome(vcat(path, conjuncts(path)), condition, 6), condition)
end

function outcome(facts::Path, condition::Term, depth::Int)::Union{Bool,Nothing}
    for fact in facts
        result = consequence(fact, condition)
        result === nothing || return result
    end
    (depth > 0 && condition.op in (:not, :and, :or)) || return nothing
    first = outcome(facts, condition.operands[1]::Term, depth - 1)
    condition.op === :not && return first === nothing ? nothing : !first
    second = outcome(facts, condition.operands[2]::Term, depth - 1)
    decisive = condition.op === :or
    return first === decisive || second === decisive ? decisive : first === second ? first : nothing
end

"The value, without the alternatives that `path` rules out."
function refine(path::Path, value)
    while value isa Choice || is_op(value, :select)
        condition, yes, no = value isa Choice ? (value.condition, value.yes, value.no) : value.operands
        holds = decide(path, condition)
        holds isa Bool || break
        value = holds ? yes : no
    end
    return value
end

same(a, b) = a === b || (is_op(a, :affine) && is_op(b, :affine) && is_tame(a.data::Affine) &&
                         same_form(a.data::Affine, b.data::Affine))

"Whether the value is the sum of its fields, with no identity of its own."
is_record(value) = !(value isa Choice || value isa Field) && isstructtype(type_of(value)) &&
                   !ismutabletype(type_of(value)) && !(value isa Type)

is_number(value) = !(value isa Choice || value isa Absence) && machine_type(type_of(value)) !== nothing

"`yes` where the condition holds, and `no` elsewhere."
function choose(tracer::Tracer, condition, yes, no)
    condition isa Bool && return condition ? yes : no
    same(yes, no) && return yes
    (yes isa Choice || no isa Choice || type_of(yes) !== type_of(no)) && return Choice(condition, yes, no)
    type = type_of(yes)::DataType
    if type === Bool && (yes isa Bool || no isa Bool)
        yes === true && return either(tracer, condition, no)
        no === false && return both(tracer, condition, yes)
        opposite = negate(tracer, condition)
        return yes === false ? both(tracer, opposite, no) : either(tracer, opposite, yes)
    end
    is_number(yes) && return record!(tracer, type, :select, Any[condition, yes, no])
    (is_record(yes) && isbitstype(type)) || return Choice(condition, yes, no)
    pairs = zip(fields_of(tracer, yes), fields_of(tracer, no))
    return instance(tracer, type, Any[choose(tracer, condition, a, b) for (a, b) in pairs])
end

function shared_length(paths::Vector{Path})
    count = 0
    while all(path -> length(path) > count && path[count+1] === paths[1][count+1], paths)
        count += 1
    end
    return count
end

"The conditions of `path` after the first `skipped`, as one."
function condition_of(tracer::Tracer, path::Path, skipped::Int)
    outer, tracer.path = tracer.path, path[1:skipped]
    condition = true
    for part in path[skipped+1:end]
        condition = both(tracer, condition, part)
    end
    tracer.path = outer
    return condition
end

"Replaces two paths that differ only in the outcome of their last test. Tells if there were any."
function join_siblings!(paths::Vector{Path})
    for (a, left) in pairs(paths), b in a+1:length(paths)
        right = paths[b]
        length(left) == length(right) > 0 && left[end].negation === right[end] || continue
        shared_length(Path[left, right]) == length(left) - 1 || continue
        paths[a] = left[1:end-1]
        deleteat!(paths, b)
        return true
    end
    return false
end

"Undoes an earlier `join_paths`, whose parts may have siblings now. Tells if there was one."
function reopen!(paths::Vector{Path})
    at = findfirst(path -> !isempty(path) && path[end].data isa Vector{Path} &&
                           path[end].path == path[1:end-1], paths)
    at === nothing && return false
    append!(paths, popat!(paths, at)[end].data::Vector{Path})
    return true
end

"The path on which one of these disjoint paths is taken."
function join_paths(tracer::Tracer, paths::Vector{Path})
    paths = copy(paths)
    while length(paths) > 1 && (join_siblings!(paths) || reopen!(paths)) end
    length(paths) == 1 && return paths[1]
    shared = shared_length(paths)
    outer, tracer.path = tracer.path, paths[1][1:shared]
    conditions = Any[condition_of(tracer, path, shared) for path in paths]
    last = pop!(conditions)
    others = foldl((a, b) -> either(tracer, a, b), conditions)
    negate(tracer, others), negate(tracer, last)
    joined = extend(tracer.path, record!(tracer, Bool, :or, Any[others, last], paths))
    tracer.path = outer
    return joined
end

"Joins disjoint paths into the current one, and gives a condition for each but the last."
function meet!(tracer::Tracer, paths::Vector{Path})
    shared = shared_length(paths)
    conditions = Any[]
    for path in paths[1:end-1]
        # Each condition is tested only if the earlier ones fail, as in a chain of `elseif`.
        is_chained = all(part -> any(other -> other === part.negation, conditions), path[shared+1:end-1])
        push!(conditions, is_chained ? path[end] : condition_of(tracer, path, shared))
    end
    tracer.path = join_paths(tracer, paths)
    return conditions
end

"The one of `values` whose path, in the `meet!` that gave these conditions, was taken."
function pick(tracer::Tracer, conditions::Vector{Any}, values::Vector{Any})
    value, outer = values[end], tracer.path
    for k in length(conditions):-1:1
        same(values[k], value) && continue
        tracer.path = vcat(outer, Term[negate(tracer, condition) for condition in conditions[1:k-1]])
        value = choose(tracer, conditions[k], values[k], value)
    end
    tracer.path = outer
    return value
end

"Runs `action(true)` where the condition holds and `action(false)` elsewhere, and merges them."
function branch(action, tracer::Tracer, condition)
    condition = decide(tracer.path, condition)
    condition isa Bool && return action(condition)
    outer, paths, values = tracer.path, Path[], Any[]
    for holds in (true, false)
        tracer.path = extend(outer, holds ? condition : negate(tracer, condition))
        value = action(holds)
        value === DEAD && continue
        push!(paths, tracer.path)
        push!(values, value)
    end
    isempty(paths) && return DEAD
    tracer.path = join_paths(tracer, paths)
    return length(values) == 1 ? values[1] : choose(tracer, condition, values[1], values[2])
end

"Runs `action(arguments)` once for each way in which the choices among them can fall."
function for_each_choice(action, tracer::Tracer, arguments::Vector{Any})
    at = findfirst(value -> value isa Choice, arguments)
    at === nothing && return action(arguments)
    choice = arguments[at]::Choice
    return branch(tracer, choice.condition) do holds
        settled = setindex!(copy(arguments), holds ? choice.yes : choice.no, at)
        for_each_choice(action, tracer, settled)
    end
end
