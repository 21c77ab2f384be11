# Which steps of a trace matter, and which terms need a temporary. All others are written out
# where they are used.

"A term is kept if it would be nested deeper than this."
const DEEPEST_EXPRESSION = 100

"Where a term is evaluated if it is written out: at which step, in which loop, how deeply nested."
struct Site
    position::Int
    loop::Union{Nothing,Loop}
    depth::Int
end

"The steps of one trace that have an effect, for the points at which `assumed` holds."
struct Body
    steps::Vector{Any}
    assumed::Path
    "The terms, writes, loops, variables and fields that an effect depends on."
    live::IdSet{Any}
    kept::IdSet{Term}
end

"Every step, with the loop that it is directly in. A loop comes before its own steps."
function flatten!(list::Vector{Pair{Any,Union{Nothing,Loop}}}, steps::Vector{Any}, loop)
    for step in steps
        push!(list, step => loop)
        step isa Loop && flatten!(list, step.steps, step)
    end
    return list
end

flatten(steps::Vector{Any}) = flatten!(Pair{Any,Union{Nothing,Loop}}[], steps, nothing)

is_effect(step) = step isa Write && !(step.target isa Variable)

operands_of(step::Term) = step.operands
operands_of(step::Write) = push!(copy(step.subscripts), step.value)
operands_of(step::Loop) = Any[step.count]

"The conditions of a step that neither its loop nor the bounds of the indices guarantee."
function guards_of(body::Body, step, loop::Union{Nothing,Loop})
    path = step.path::Path
    inherited = loop === nothing ? 0 : shared_length(Path[loop.path, path])
    return filter(condition -> decide(body.assumed, condition) !== true, path[inherited+1:end])
end

function find_live!(live::IdSet{Any}, list::Vector{Pair{Any,Union{Nothing,Loop}}})
    loops, writes = IdDict{Any,Union{Nothing,Loop}}(list), IdDict{Any,Vector{Any}}()
    for (step, _) in list
        step isa Write && push!(get!(() -> Any[], writes, step.target), step)
    end
    pending = Any[step for (step, _) in list if is_effect(step)]
    while !isempty(pending)
        item = pop!(pending)
        (item isa Union{Term,Write,Loop,Variable,Field} && !(item in live)) || continue
        push!(live, item)
        item isa Variable && append!(pending, writes[item])
        item isa Union{Term,Write,Loop} || continue
        append!(pending, operands_of(item), item.path)
        push!(pending, get(loops, item, nothing))
        push!(pending, item isa Term ? item.data : item isa Loop ? item.running : item.target)
    end
    return live
end

function Body(steps::Vector{Any}, assumed::Path)
    list = flatten(steps)
    body = Body(steps, assumed, find_live!(IdSet{Any}(), list), IdSet{Term}())
    uses, written = IdDict{Term,Vector{Site}}(), IdDict{Any,Vector{Int}}()
    function use!(value, site::Site)
        is_op(value, :not) && return use!(value.operands[1], site)
        value isa Term && push!(get!(() -> Site[], uses, value), site)
        return nothing
    end
    for (position, (step, _)) in pairs(list)
        step isa Write && step in body.live && push!(get!(() -> Int[], written, step.target), position)
    end
    for position in length(list):-1:1
        step, loop = list[position]
        step in body.live || continue
        sites = Site[Site(position, loop, 0)]
        if step isa Term
            haskey(uses, step) || continue
            needs_temporary(step, sites[1], uses[step], written) ? push!(body.kept, step) : (sites = uses[step])
        end
        is_statement = !(step isa Term) || step in body.kept
        is_statement && foreach(guard -> use!(guard, sites[1]), guards_of(body, step, loop))
        for site in sites, operand in operands_of(step)
            use!(operand, Site(site.position, site.loop, site.depth + 1))
        end
    end
    return body
end

is_free(value) = is_known(value) || is_tame_symbol(value) || (value.op === :affine && is_tame(value.data::Affine))

function needs_temporary(term::Term, own::Site, uses::Vector{Site}, written::IdDict{Any,Vector{Int}})
    any(use -> use.loop !== own.loop || use.depth > DEEPEST_EXPRESSION, uses) && return true
    term.op in (:load, :read) || return length(uses) > 1
    latest = maximum(use -> use.position, uses)
    any(position -> own.position < position < latest, get(written, term.data, Int[])) && return true
    # Reading again is free, and lets transformations see the access in each statement.
    return length(uses) > 1 && !all(is_free, term.operands)
end

"The live loads and writes of arrays, each as the array and its subscripts."
function accesses(body::Body)
    found = Pair{Field,Vector{Any}}[]
    for (step, _) in flatten(body.steps)
        step in body.live || continue
        is_op(step, :load) && push!(found, step.data => step.operands)
        step isa Write && step.target isa Field && push!(found, step.target => step.subscripts)
    end
    return found
end

writes(body::Body, target) = any(item -> item isa Write && item.target === target, body.live)
