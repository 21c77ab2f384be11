# From recorded steps to one kernel: their launches in a chain, repeated with swaps, and fused.

"The launches of one iteration of the block's loop, or those before or after that loop."
mutable struct Step
    const launches::Vector{Launch}
    "Launches that have yet to be recorded may read what this one leaves in the scratch arrays."
    is_cut::Bool
end

position_of(arrays::Vector{Any}, array) = findfirst(other -> other === array, arrays)

function arrays_of(step::Step)
    arrays = Any[]
    for launch in step.launches, array in launch.arrays
        position_of(arrays, array) === nothing && push!(arrays, array)
    end
    return arrays
end

have_equal_sizes(a::Launch, b::Launch) =
    all(k -> !a.piece.is_size[k] || a.scalars[k] === b.scalars[k], eachindex(a.scalars))

"For each of the arrays, the position of the one that `next` uses in its place; or `nothing`."
function successors(arrays::Vector{Any}, step::Step, next::Step)
    length(step.launches) == length(next.launches) && !next.is_cut || return nothing
    moves = zeros(Int, length(arrays))
    for (before, after) in zip(step.launches, next.launches)
        before.piece === after.piece && have_equal_sizes(before, after) || return nothing
        for (old, new) in zip(before.arrays, after.arrays)
            from, to = position_of(arrays, old)::Int, position_of(arrays, new)
            to !== nothing && moves[from] in (0, to) || return nothing
            moves[from] = to
        end
    end
    return isperm(moves) ? moves : nothing
end

"Steps that differ only in their scalars, and in arrays that trade places in one way."
struct Sweep
    steps::Vector{Step}
    arrays::Vector{Any}
    moves::Vector{Int}
end

"The longest sweep from the step at `first`."
function Sweep(steps::Vector{Step}, first::Int)
    arrays = arrays_of(steps[first])
    moves_after(k) = k < length(steps) ? successors(arrays, steps[k], steps[k+1]) : nothing
    moves, last = moves_after(first), first
    while moves !== nothing && moves_after(last) == moves
        last += 1
    end
    return Sweep(steps[first:last], arrays, something(moves, collect(eachindex(arrays))))
end

launches_of(sweep::Sweep) = sweep.steps[1].launches

# ---- Names ----

const COUNT = :step_count

array_name(position::Int) = Symbol("array", position)
array_name(sweep::Sweep, array) = array_name(position_of(sweep.arrays, array)::Int)
own_name(number::Int, name::String) = Symbol("launch", number, "_", name)

"The cycles of the moves, as `repeat_kernel` takes them."
function swaps_of(sweep::Sweep)
    cycles = String[]
    for start in eachindex(sweep.moves)
        cycle = Int[start]
        while sweep.moves[cycle[end]] > start
            push!(cycle, sweep.moves[cycle[end]])
        end
        length(cycle) > 1 && sweep.moves[cycle[end]] == start && push!(cycles, join(array_name.(cycle), ':'))
    end
    return cycles
end

"The value of each argument. A scalar that changes between the steps is a vector."
function values_of(sweep::Sweep)
    values = Dict{Symbol,Any}(COUNT => length(sweep.steps))
    for (number, launch) in pairs(launches_of(sweep))
        translation = launch.piece.translation
        for (declared, array) in zip(translation.arrays, launch.arrays)
            values[array_name(sweep, array)] = numbers_for(declared)(array)
        end
        for (k, first) in pairs(launch.scalars)
            history = typeof(first)[step.launches[number].scalars[k] for step in sweep.steps]
            values[own_name(number, translation.scalars[k].name)] = all(x -> x === first, history) ? first : history
        end
        values[own_name(number, Translator.FAULT)] = Int[0]
    end
    return values
end

# ---- The kernel ----

"All that decides the kernel of a sweep."
struct Outline
    pieces::Vector{Piece}
    "For each launch, the names of its arrays."
    arrays::Vector{Vector{Symbol}}
    "For each launch, the values of its sizes."
    sizes::Vector{Vector{Pair{String,Any}}}
    is_repeated::Bool
    swaps::Vector{String}
    varying::Vector{Symbol}
    scratch::Vector{Symbol}
end

parts(outline::Outline) = Any[getfield(outline, k) for k in 1:fieldcount(Outline)]
Base.hash(outline::Outline, seed::UInt) = hash(parts(outline), seed)
Base.isequal(a::Outline, b::Outline) = isequal(parts(a), parts(b))

sizes_of(launch::Launch) = Pair{String,Any}[scalar.name => launch.scalars[k]
    for (k, scalar) in pairs(launch.piece.translation.scalars) if launch.piece.is_size[k]]

is_written(launch::Launch, array) =
    any(k -> launch.arrays[k] === array && launch.piece.translation.arrays[k].is_written, eachindex(launch.arrays))
is_written(step::Step, array) = any(launch -> is_written(launch, array), step.launches)

function Outline(sweep::Sweep, values::Dict{Symbol,Any}, scratch::Vector{Any})
    launches, step = launches_of(sweep), sweep.steps[1]
    names = Symbol[own_name(number, scalar.name) for (number, launch) in pairs(launches)
                   for scalar in launch.piece.translation.scalars]
    is_scratch(array) = !step.is_cut && position_of(scratch, array) !== nothing && is_written(step, array)
    return Outline(Piece[launch.piece for launch in launches],
                   [Symbol[array_name(sweep, array) for array in launch.arrays] for launch in launches],
                   map(sizes_of, launches), length(sweep.steps) > 1, swaps_of(sweep),
                   filter(name -> values[name] isa Vector, names),
                   Symbol[array_name(sweep, array) for array in sweep.arrays if is_scratch(array)])
end

"The kernel of one launch, with its sizes fixed and the sweep's names for its arguments."
function part_kernel(outline::Outline, number::Int)
    translation = outline.pieces[number].translation
    kernel = Polyloom.fix_parameters(Translator.build_kernel(translation), outline.sizes[number])
    for argument in Polyloom.arguments(kernel)
        name = String(argument.name)
        at = findfirst(array -> array.name == name, translation.arrays)
        shared = at === nothing ? own_name(number, name) : outline.arrays[number][at]
        kernel = Polyloom.rename_argument(kernel, name, shared; existing_ok=true)
    end
    return kernel
end

function fused_kernel(outline::Outline, scratch::Vector{Symbol})
    kernel = Polyloom.chain_kernels(Kernel[part_kernel(outline, number) for number in eachindex(outline.pieces)])
    outline.is_repeated || return Polyloom.fuse_stencils(kernel; scratch)
    kernel = Polyloom.repeat_kernel(kernel, COUNT; outline.swaps, outline.varying, iname=:time)
    return Polyloom.fuse_stencils(kernel; scratch, time_iname=:time)
end

const REFUSALS = (:transform, :dependence, :limit, :bounds)

"The fused kernel, or the library's reason for refusing it."
function try_fusing(outline::Outline, scratch::Vector{Symbol})
    try
        return fused_kernel(outline, scratch)
    catch error
        error isa PolyloomError && error.kind in REFUSALS || rethrow()
        return error
    end
end

"How a sweep runs: fused, or launch by launch without a runner. `problem` says what was given up."
struct Plan
    runner::Union{Nothing,Runner}
    problem::Union{Nothing,String}
end

unfused(reason::String) = Plan(nothing, "runs launch by launch: $reason")

function Plan(outline::Outline)
    start = time()
    kernel = try_fusing(outline, Symbol[])
    kernel isa PolyloomError && return unfused(kernel.message)
    scratch, problem = Symbol[], nothing
    for name in outline.scratch
        outcome = try_fusing(outline, Symbol[scratch; name])
        outcome isa Kernel ? (kernel = outcome; push!(scratch, name)) :
        problem = "keeps a scratch array in full: $(outcome.message)"
    end
    @debug "@fuse has made a sweep" kernel seconds = time() - start
    return Plan(Runner(kernel), problem)
end

function overlaps(sweep::Sweep)
    is_changed(k) = sweep.moves[k] != k || is_written(sweep.steps[1], sweep.arrays[k])
    changed = Bool[is_changed(k) for k in eachindex(sweep.arrays)]
    return shares_memory(Any[sweep.arrays[changed]; sweep.arrays[.!changed]], count(changed))
end

function plan_for!(plans::Dict{Outline,Plan}, sweep::Sweep, values::Dict{Symbol,Any}, scratch::Vector{Any})
    length(sweep.steps) == length(launches_of(sweep)) == 1 && return Plan(nothing, nothing)
    overlaps(sweep) && return unfused("different arrays share memory")
    outline = Outline(sweep, values, scratch)
    return @lock TRANSLATION_LOCK begin
        haskey(plans, outline) ? plans[outline] :
        length(plans) < MAX_VARIANTS ? (plans[outline] = Plan(outline)) :
        unfused("it has met more than $MAX_VARIANTS combinations of kernels, sizes and ranges")
    end
end

function run(sweep::Sweep, runner::Union{Nothing,Runner}, values::Dict{Symbol,Any})
    runner === nothing && return foreach(step -> foreach(run_alone, step.launches), sweep.steps)
    run(runner, values)
    for (number, launch) in pairs(launches_of(sweep))
        throw_fault(launch, values[own_name(number, Translator.FAULT)]::Vector{Int})
    end
    return nothing
end
