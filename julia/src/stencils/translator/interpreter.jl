# Runs lowered code. At a branch that data decide, both sides run, each under its own path. The
# strand that is furthest behind always runs first, so strands merge where their branches meet.

const MAX_CALL_DEPTH = 200

"One way through a function: its next statement, how it got there, and its variables."
struct Strand
    pc::Int
    path::Path
    slots::Vector{Any}
end

"A call in progress. A strand that has returned waits behind the last statement."
mutable struct Frame
    const method::Method
    const source::Core.CodeInfo
    const parameters::Core.SimpleVector
    const results::Vector{Any}
    "For the first statement of each loop, its last."
    const loops::Dict{Int,Int}
    pc::Int
end

is_julias(owner::Module) = Base.moduleroot(owner) in (Base, Core, Base.Compiler)

"The value of `callee(arguments...)`, or `DEAD`. Leaves the path on which the call returns."
function call(tracer::Tracer, callee, arguments::Vector{Any})
    return for_each_choice(tracer, pushfirst!(copy(arguments), callee)) do operands
        f = operands[1]
        f isa Core.IntrinsicFunction && return call_intrinsic(tracer, f, operands[2:end])
        f isa Core.Builtin && return call_builtin(tracer, f, operands[2:end])
        call_generic(tracer, operands)
    end
end

signature_of(operands::Vector{Any}) =
    Tuple{Any[value isa Type ? Core.Typeof(value) : type_of(value) for value in operands]...}

function call_generic(tracer::Tracer, operands::Vector{Any})
    match = Base._which(signature_of(operands); world=tracer.world, raise=false)
    match === nothing && refuse("a call that matches no method: $(describe_call(operands))")
    method = match.method::Method
    if is_julias(method.module) || method.module === Translator || method.module === Polyloom
        value = apply_rule(tracer, operands[1], operands[2:end])
        value === DECLINED || return value
    end
    all_known(operands) || return interpret(tracer, match, operands)
    checkpoint = Checkpoint(tracer)
    try
        return interpret(tracer, match, operands)
    catch error
        error isa Untranslatable && is_foldable(tracer, operands) || rethrow()
        rewind!(tracer, checkpoint)
        return call_natively(tracer, operands[1], operands[2:end])
    end
end

is_foldable(tracer::Tracer, operands::Vector{Any}) = Base.Compiler.is_foldable(
    Base.infer_effects(operands[1], signature_of(operands[2:end]); world=tracer.world))

"Calls a pure function on known values."
function call_natively(tracer::Tracer, f, arguments::Vector{Any})
    value = try
        Core._apply_iterate(iterate, f, arguments)
    catch error
        error isa InterruptException && rethrow()
        return fault!(tracer, held(error))
    end
    return constant!(tracer, value)
end

function describe_call(operands::Vector{Any})
    name = is_known(operands[1]) ? operands[1] : nameof(type_of(operands[1]))
    return string(name, "(", join(String[string("::", type_of(value)) for value in operands[2:end]], ", "), ")")
end

function source_of(tracer::Tracer, match::Core.MethodMatch)
    method = match.method
    key = isdefined(method, :generator) ? Base.specialize_method(match) : method
    return get!(tracer.sources, key) do
        key isa Method && return Base.uncompressed_ir(key)
        source = Base.Compiler.retrieve_code_info(key, tracer.world)
        source === nothing ? refuse("the generated function `$(method.name)`") : source
    end
end

function loops_of(source::Core.CodeInfo)
    loops = Dict{Int,Int}()
    for (pc, statement) in pairs(source.code)
        target = statement isa Core.GotoNode ? statement.label :
                 statement isa Core.GotoIfNot ? statement.dest : pc + 1
        target <= pc && (loops[target] = pc)
    end
    return loops
end

function interpret(tracer::Tracer, match::Core.MethodMatch, operands::Vector{Any})
    tracer.depth < MAX_CALL_DEPTH || refuse("a recursion whose depth depends on data")
    source = source_of(tracer, match)
    frame = Frame(match.method, source, match.sparams, Vector{Any}(undef, length(source.code)),
                  loops_of(source), 1)
    # The last slot is for the result.
    slots = fill!(Vector{Any}(undef, length(source.slotnames) + 1), UNDEFINED)
    fixed = Int(source.nargs) - source.isva
    copyto!(slots, 1, operands, 1, fixed)
    source.isva && (slots[fixed+1] = tuple_of(tracer, operands[fixed+1:end]))
    tracer.depth += 1
    try
        returned = run_span(tracer, frame, Strand(1, tracer.path, slots), length(source.code), false)
        isempty(returned) && return DEAD
        return pick(tracer, meet!(tracer, Path[s.path for s in returned]), Any[s.slots[end] for s in returned])
    catch error
        error isa Untranslatable && locate!(error, frame)
        rethrow()
    finally
        tracer.depth -= 1
    end
end

"Gives the error the place of the innermost call that is in the user's own code."
function locate!(error::Untranslatable, frame::Frame)
    isempty(error.place) || return nothing
    lines = Base.IRShow.buildLineInfoNode(frame.source.debuginfo, frame.method, frame.pc)
    file, line = isempty(lines) ? (frame.method.file, frame.method.line) : (lines[1].file, lines[1].line)
    root = Base.moduleroot(frame.method.module)
    (is_julias(root) || root === Polyloom || occursin("/stdlib/", String(file))) && return nothing
    error.place = "$file:$line"
    statement = frame.source.code[frame.pc]
    Meta.isexpr(statement, :(=)) && (statement = statement.args[2])
    Meta.isexpr(statement, :call) || return nothing
    callee = statement.args[1]
    callee isa Core.SSAValue && (callee = frame.results[callee.id])
    callee isa GlobalRef && (callee = getglobal(callee.mod, callee.name))
    callee isa Union{Function,Type} && !(callee isa Core.Builtin) && (error.place *= " in the call of `$callee`")
    return nothing
end

"One strand for all of these, which wait at the same statement."
function merge_strands(tracer::Tracer, strands::Vector{Strand})
    length(strands) == 1 && return strands[1]
    conditions = meet!(tracer, Path[strand.path for strand in strands])
    slots = Any[pick(tracer, conditions, Any[strand.slots[k] for strand in strands])
                for k in eachindex(strands[1].slots)]
    return Strand(strands[1].pc, tracer.path, slots)
end

"Takes the strands that are furthest behind out of the list, as one."
function take_earliest!(tracer::Tracer, strands::Vector{Strand})
    pc = minimum(strand -> strand.pc, strands)
    earliest = filter(strand -> strand.pc == pc, strands)
    filter!(strand -> strand.pc != pc, strands)
    return merge_strands(tracer, earliest)
end

"""
Runs from `start` until each strand has passed the statement `last` or jumped back out, and gives
those strands. With `is_body`, this is one iteration of the loop that begins at `start`.
"""
function run_span(tracer::Tracer, frame::Frame, start::Strand, last::Int, is_body::Bool)
    waiting, done = Strand[Strand(start.pc, start.path, copy(start.slots))], Strand[]
    while !isempty(waiting)
        strand = take_earliest!(tracer, waiting)
        enters_loop = haskey(frame.loops, strand.pc) && !(is_body && strand.pc == start.pc)
        for next in (enters_loop ? run_loop(tracer, frame, strand) : run_statement(tracer, frame, strand))
            if start.pc < next.pc <= strand.pc
                refuse("a jump into a loop")
            end
            push!(start.pc < next.pc <= last ? waiting : done, next)
        end
    end
    return done
end

"Runs one statement, and gives the strands that go on from it."
function run_statement(tracer::Tracer, frame::Frame, strand::Strand)
    (tracer.fuel -= 1) > 0 || refuse("a computation this long")
    pc, slots = strand.pc, strand.slots
    tracer.path, frame.pc = strand.path, pc
    statement = frame.source.code[pc]
    if statement isa Core.GotoNode
        return Strand[Strand(statement.label, strand.path, slots)]
    elseif statement isa Core.GotoIfNot
        return run_branch(tracer, frame, strand, statement)
    elseif statement isa Core.ReturnNode
        (slots[end] = evaluate(tracer, frame, slots, statement.val)) === DEAD && return Strand[]
        return Strand[Strand(length(frame.source.code) + 1, tracer.path, slots)]
    end
    (frame.results[pc] = evaluate(tracer, frame, slots, statement)) === DEAD && return Strand[]
    return Strand[Strand(pc + 1, tracer.path, slots)]
end

function run_branch(tracer::Tracer, frame::Frame, strand::Strand, statement::Core.GotoIfNot)
    condition = evaluate(tracer, frame, strand.slots, statement.cond)
    condition === DEAD && return Strand[]
    condition = decide(tracer.path, condition)
    type_of(condition) === Bool || refuse("a condition that is not a Bool")
    condition isa Bool &&
        return Strand[Strand(condition ? strand.pc + 1 : statement.dest, tracer.path, strand.slots)]
    return Strand[Strand(strand.pc + 1, extend(tracer.path, condition), strand.slots),
                  Strand(statement.dest, extend(tracer.path, negate(tracer, condition)), copy(strand.slots))]
end

undefined_error(name::Symbol) = :(UndefVarError($(QuoteNode(name))))

"The value, where it has one. Elsewhere reading the variable or field `name` is a fault."
function defined(tracer::Tracer, value, name::Symbol)
    value = refine(tracer.path, value)
    value === UNSTABLE && refuse("a variable whose type changes in a loop")
    value === UNDEFINED && return fault!(tracer, undefined_error(name))
    may_be_absent(value) || return value
    return branch(holds -> defined(tracer, holds ? value.yes : value.no, name), tracer, value.condition)
end

may_be_absent(value) =
    value isa Absence || (value isa Choice && (may_be_absent(value.yes) || may_be_absent(value.no)))

is_defined(tracer::Tracer, value) = value isa Choice ?
    choose(tracer, value.condition, is_defined(tracer, value.yes), is_defined(tracer, value.no)) :
    value === UNSTABLE ? defined(tracer, value, :value) : value !== UNDEFINED

function evaluate(tracer::Tracer, frame::Frame, slots::Vector{Any}, node)
    node isa Core.SSAValue && return frame.results[node.id]
    node isa Core.SlotNumber && return defined(tracer, slots[node.id], frame.source.slotnames[node.id])
    node isa GlobalRef && return global!(tracer, node.mod, node.name)
    node isa Expr && return evaluate_expression(tracer, frame, slots, node)
    node isa Core.EnterNode && refuse("`try`")
    if node isa Core.NewvarNode
        slots[node.slot.id] = UNDEFINED
        return nothing
    end
    return constant!(tracer, node isa QuoteNode ? node.value : node)
end

const ANNOTATIONS = (:meta, :inbounds, :loopinfo, :code_coverage_effect, :inline, :noinline,
                     :aliasscope, :popaliasscope, :gc_preserve_begin, :gc_preserve_end)

function evaluate_expression(tracer::Tracer, frame::Frame, slots::Vector{Any}, node::Expr)
    head = node.head
    head in ANNOTATIONS && return nothing
    head === :boundscheck && return true
    head === :static_parameter && return frame.parameters[node.args[1]::Int]
    head === :(=) &&
        return slots[(node.args[1]::Core.SlotNumber).id] = evaluate(tracer, frame, slots, node.args[2])
    if head === :isdefined
        subject = node.args[1]
        subject isa Core.SlotNumber && return is_defined(tracer, slots[subject.id])
        return !(evaluate(tracer, frame, slots, subject) isa TypeVar)
    end
    head === :foreigncall && refuse("a call of C")
    head in (:call, :new, :splatnew, :throw_undef_if_not) || refuse("an expression of the kind `$head`")
    operands = Any[]
    for argument in node.args
        last(push!(operands, evaluate(tracer, frame, slots, argument))) === DEAD && return DEAD
    end
    first = popfirst!(operands)
    head === :call && return call(tracer, first, operands)
    head === :throw_undef_if_not && return require!(tracer, operands[1], undefined_error(first)) ? nothing : DEAD
    return for_each_choice(tracer, pushfirst!(operands, first)) do settled
        instance(tracer, settled[1], head === :new ? settled[2:end] : fields_of(tracer, settled[2]))
    end
end
