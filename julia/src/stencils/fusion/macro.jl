# Rewrites a block so that its launches wait in a queue, and all else that could tell runs them.

"Where some code stands in a block."
Base.@kwdef struct Context
    queue::Symbol
    "In the loop whose iterations are the steps."
    is_in_loop::Bool = false
    is_conditional::Bool = false
    "Whether launches of the same step may run before it, and after it."
    follows_launch::Bool = false
    precedes_launch::Bool = false
    "Whether launches come after the loop, which find the scratch arrays of its last step."
    has_sequel::Bool = false
end

function changed(context::Context; changes...)
    fields = (name => getfield(context, name) for name in fieldnames(Context))
    return Context(; fields..., changes...)
end

function macro_name(code)
    Meta.isexpr(code, :macrocall) || return nothing
    name = code.args[1]
    return Meta.isexpr(name, :.) ? name.args[end].value : name isa GlobalRef ? name.name : name
end

is_launch(code) = macro_name(code) in (Symbol("@parallel"), Symbol("@parallel_async")) && !Stencils.is_definition(code)
has_launch(code) = is_launch(code) || (code isa Expr && any(has_launch, code.args))

function Interruption(context::Context, code)
    cuts = context.follows_launch && context.precedes_launch
    text = code isa Expr ? replace(string(Base.remove_linenums!(copy(code))), r"#=.*?=# " => "") : string(code)
    separates = cuts || (context.is_in_loop && !context.is_conditional)
    return Interruption(first(first(eachsplit(text, '\n')), 80), cuts || context.has_sequel, separates)
end

"Code that the macro does not look into."
opaque(context::Context, code) = Expr(:block, :($interrupt!($(context.queue), $(Interruption(context, code)))), code)

is_property(code) = Meta.isexpr(code, :., 2) && code.args[2] isa QuoteNode
is_name(code) = code isa Symbol || (is_property(code) && is_name(code.args[1]))
is_target(code) = is_name(code) || (Meta.isexpr(code, :tuple) && all(is_target, code.args))
is_keyword(code) = Meta.isexpr(code, (:parameters, :kw))
is_broadcast(f) = f isa Symbol && Base.isoperator(f) && startswith(String(f), '.')
mentions_end(code) = code in (:begin, :end) || (code isa Expr && any(mentions_end, code.args))

const UPDATES = Dict{Symbol,Symbol}(:(+=) => :+, :(-=) => :-, :(*=) => :*, :(/=) => :/)

is_simple_declaration(code) = code isa Symbol || (Meta.isexpr(code, :(=)) && is_target(code.args[1])) ||
                              (code isa Expr && haskey(UPDATES, code.head) && is_name(code.args[1]))

function rewrite_call(context::Context, code::Expr, f, arguments::Vector{Any})
    operands = Any[rewrite(context, argument) for argument in arguments]
    return :($watched_call($(context.queue), $(Interruption(context, code)), $f, $(operands...)))
end

is_listed(code) = Meta.isexpr(code, :tuple) && !any(part -> Meta.isexpr(part, (:parameters, :(=), :...)), code.args)

"The right side of an assignment to `target`, which may take it apart."
function rewrite_value(context::Context, target, value)
    Meta.isexpr(target, :tuple) || return rewrite(context, value)
    if is_listed(value) && length(value.args) == length(target.args) && !has_launch(value)
        return Expr(:tuple, Any[rewrite_value(context, part, value.args[k]) for (k, part) in pairs(target.args)]...)
    end
    all(is_name, target.args) || return opaque(context, value)
    return rewrite_call(context, Expr(:(=), target, value), unpacked, Any[value])
end

function rewrite_launch(context::Context, code::Expr)
    positional, _ = Stencils.split_options("@parallel", code.args[3:end], Symbol[])
    Stencils.parse_launch(positional)
    context = changed(context; precedes_launch=true)
    call = positional[end]::Expr
    operands = Any[rewrite(context, part) for part in positional[1:end-1]]
    push!(operands, Expr(:call, Any[rewrite(context, part) for part in call.args]...))
    f, arguments, ranges = Stencils.parse_launch(operands)
    return Expr(:call, enqueue!, context.queue, f, (ranges === nothing ? Any[arguments] : Any[ranges, arguments])...)
end

"For parts that run in order."
function rewrite_parts(context::Context, code::Expr, branches::Bool)
    launches = Bool[has_launch(part) for part in code.args]
    place(k) = changed(context; is_conditional=context.is_conditional || (branches && k > 1),
                       follows_launch=context.follows_launch || any(launches[1:k-1]),
                       precedes_launch=context.precedes_launch || any(launches[k+1:end]))
    return Expr(code.head, Any[rewrite(place(k), part) for (k, part) in pairs(code.args)]...)
end

function rewrite_header(context::Context, header)
    Meta.isexpr(header, :block) && return Expr(:block, Any[rewrite_header(context, part) for part in header.args]...)
    Meta.isexpr(header, :(=)) || return header
    items = Expr(:call, Watched, context.queue, Interruption(context, header), rewrite(context, header.args[2]))
    return Expr(:(=), header.args[1], items)
end

"The iterations of the outermost loop are the steps. An inner loop is part of one."
function rewrite_loop(context::Context, code::Expr)
    header, body = code.args
    queue = context.queue
    inside = context.is_in_loop ? changed(context; follows_launch=true, precedes_launch=true) :
             Context(; queue, is_in_loop=true, has_sequel=context.precedes_launch)
    header = code.head === :for ? rewrite_header(inside, header) : rewrite(inside, header)
    context.is_in_loop && return Expr(code.head, header, rewrite(inside, body))
    loop = Expr(code.head, header, Expr(:block, :($begin_step!($queue, $(inside.has_sequel))), rewrite(inside, body)))
    return Expr(:block, :($flush!($queue, true)), loop, :($flush!($queue, $(context.precedes_launch))))
end

function rewrite_macro(context::Context, code::Expr)
    is_launch(code) && return rewrite_launch(context, code)
    macro_name(code) === Symbol("@hide_communication") && return rewrite(context, code.args[end])
    return macro_name(code) === Symbol("@synchronize") ? nothing : opaque(context, code)
end

function rewrite(context::Context, code)
    code isa Expr || return code
    head, parts = code.head, code.args
    is_property(code) && return Expr(:., rewrite_call(context, code, owner_of, parts), parts[2])
    head === :macrocall && return rewrite_macro(context, code)
    head in (:for, :while) && has_launch(code) && return rewrite_loop(context, code)
    head in (:if, :elseif, :&&, :||) && return rewrite_parts(context, code, true)
    # Outside of its loops, these two would leave the block before its end.
    head in (:break, :continue) && context.is_in_loop && return code
    head === :block && return rewrite_parts(context, code, false)
    head === :... && return Expr(head, rewrite_call(context, code, unpacked, parts))
    head in (:global, :local) && all(is_simple_declaration, parts) && return rewrite_parts(context, code, false)
    head === :tuple && !any(is_keyword, parts) && return rewrite_parts(context, code, false)
    if head === :(=) && is_target(parts[1])
        return Expr(head, rewrite(context, parts[1]), rewrite_value(context, parts[1], parts[2]))
    elseif haskey(UPDATES, head) && is_name(parts[1])
        return Expr(:(=), parts[1], rewrite_call(context, code, UPDATES[head], parts))
    elseif head === :call && is_name(parts[1]) && !is_broadcast(parts[1]) && !any(is_keyword, parts)
        return rewrite_call(context, code, rewrite(context, parts[1]), parts[2:end])
    elseif head === :ref && !any(is_keyword, parts) && !mentions_end(code)
        return rewrite_call(context, code, getindex, parts)
    end
    return opaque(context, code)
end

"""
    @fuse begin ... end
    @fuse scratch=(qx, qy) for it in 1:nt ... end

Runs the `@parallel` launches in the block as one sweep over memory, and several iterations of its
loop at a time. The results are those of the block without the macro, bit for bit. The block may
swap arrays, as in `T, T2 = T2, T`, and compute with numbers. Any other code first runs the
launches that came before it.

Each iteration must write the `scratch` arrays before it reads them, and nothing else may read them.
They are then replaced by small buffers, and what they hold afterwards is undefined.

What cannot be fused runs launch by launch with one warning, or is an error under `POLYLOOM_STRICT`.
"""
macro fuse(arguments...)
    positional, options = Stencils.split_options("@fuse", collect(Any, arguments), Symbol[:scratch])
    length(positional) == 1 && has_launch(positional[1]) ||
        throw(ArgumentError("@fuse needs one block or loop with launches by @parallel in it"))
    block = Block("$(basename(string(__source__.file))):$(__source__.line)", Dict{Outline,Plan}(), false)
    queue = gensym("queue")
    return esc(quote
        local $queue = $Queue($block, $(get(options, :scratch, ())))
        $(rewrite(Context(; queue), positional[1]))
        $flush!($queue, false)
    end)
end
