# Rewrites a kernel's definition into a method for one point.

function is_definition(code)
    Meta.isexpr(code, :macrocall) && return is_definition(code.args[end])
    return Meta.isexpr(code, :function, 2) ||
           (Meta.isexpr(code, :(=)) && Meta.isexpr(code.args[1], (:call, :where)))
end

"The call within a signature."
call_of(signature::Expr) = signature.head === :call ? signature : call_of(signature.args[1])

"The signature with the hidden argument, and without a type for the result."
function with_position(signature::Expr, position::Symbol)
    signature.head === :(::) && return with_position(signature.args[1], position)
    signature.head === :where &&
        return Expr(:where, with_position(signature.args[1], position), signature.args[2:end]...)
    any(parameter -> Meta.isexpr(parameter, :parameters), signature.args) &&
        throw(ArgumentError("the kernel $(signature.args[1]) cannot have keyword arguments"))
    return Expr(:call, signature.args[1], :($position::$Position), signature.args[2:end]...)
end

"Adds the names that a parameter, or the left of an assignment, binds."
function bound_names!(names::Set{Symbol}, code)
    code isa Symbol && push!(names, code)
    Meta.isexpr(code, (:(::), :kw), 2) && bound_names!(names, code.args[1])
    Meta.isexpr(code, (:tuple, :parameters, :(...))) && foreach(part -> bound_names!(names, part), code.args)
    return names
end

"A field that is computed wherever it is read."
struct OnTheFly{F}
    at::F
end

Base.getindex(field::OnTheFly, indices::Integer...) = field.at(indices...)

const UPDATES = (:(=), :(+=), :(-=), :(*=), :(/=))

"Guards each assignment to a macro such as `@inn(A)`. `names` are the arguments and local variables."
function with_guards(code, names::Set{Symbol}, rank::Int)
    code isa Expr || return code
    target = code.head in UPDATES ? code.args[1] : nothing
    if !Meta.isexpr(target, :macrocall, 3)
        code.head === :(=) && bound_names!(names, target)
        return Expr(code.head, Any[with_guards(part, names, rank) for part in code.args]...)
    end
    selection, line, array = target.args
    selection = String(Meta.isexpr(selection, :.) ? selection.args[end].value : selection)
    if array isa Symbol && !(array in names)
        selection == "@all" && code.head === :(=) ||
            throw(ArgumentError("$array is no argument of the kernel, so only `@all($array) = ...` can define it"))
        return :($array = $OnTheFly(($(INDICES[1:rank]...),) -> $(code.args[2])))
    end
    return Expr(:if, Expr(:macrocall, Symbol("@within"), line, selection, array), code)
end

"The method for one point. `indices` is what the user's indices are assigned to, or `nothing`."
function point_method(definition::Expr, indices, rank::Int)
    if definition.head === :macrocall
        return Expr(:macrocall, definition.args[1:end-1]..., point_method(definition.args[end], indices, rank))
    end
    position, (signature, body) = Symbol("#position"), definition.args
    if indices === nothing
        body = with_guards(body, foldl(bound_names!, call_of(signature).args[2:end]; init=Set{Symbol}()), rank)
    end
    lines = Meta.isexpr(body, :block) ? body.args : Any[body]
    place = !isempty(lines) && lines[1] isa LineNumberNode ? lines[1:1] : Any[]
    point = :($getfield($position, 1))
    # `local`, because a kernel within a function must not assign that function's variables.
    prologue = Any[:(local $name = $getfield($point, $axis)) for (axis, name) in zip(1:rank, INDICES)]
    if indices isa Symbol
        push!(prologue, :(local $indices = $point))
    elseif indices !== nothing
        append!(prologue, Any[:(local $name = $getfield($point, $axis)) for (axis, name) in pairs(indices)])
    end
    return Expr(:function, with_position(signature, position),
                Expr(:block, place..., :($isa($position, $Rank) && return $rank), prologue..., lines...))
end

"The names of the indices, or the one name of their tuple."
function parse_indices(code)
    code isa Symbol && return Any[code]
    Meta.isexpr(code, :tuple, 1) && Meta.isexpr(code.args[1], :(...)) && return parse_indices(code.args[1])
    Meta.isexpr(code, :(...)) && code.args[1] isa Symbol && return code.args[1]
    Meta.isexpr(code, :tuple) && !isempty(code.args) && all(name -> name isa Symbol, code.args) && return code.args
    throw(ArgumentError("@parallel_indices needs indices such as `ix`, `(ix, iy)` or `(I...)`, not `$code`"))
end

substituted(code, name::Symbol, value) = code === name ? value :
    code isa Expr ? Expr(code.head, Any[substituted(part, name, value) for part in code.args]...) : code

"The definition with `value` for the type parameter `N` in its signature."
with_parameter(definition::Expr, value) = definition.head === :macrocall ?
    Expr(:macrocall, definition.args[1:end-1]..., with_parameter(definition.args[end], value)) :
    Expr(definition.head, substituted(definition.args[1], :N, value), definition.args[2])

"A method for each number of dimensions that the options or the module's settings ask for."
function define_kernel(caller::Module, definition::Expr, indices, options::Dict{Symbol,Any})
    indices isa Vector && !haskey(options, :N) && return point_method(definition, indices, length(indices))
    ndims = haskey(options, :ndims) ? Core.eval(caller, options[:ndims]) : settings_of(caller).ndims
    ndims === nothing && throw(ArgumentError("give `ndims` to this kernel or to @init_parallel_stencil"))
    haskey(options, :N) || ndims isa Integer ||
        throw(ArgumentError("a kernel for several `ndims` needs the option `N`"))
    haskey(options, :N) || return point_method(definition, indices, Int(ndims))
    parameters = Core.eval(caller, substituted(options[:N], :ndims, ndims))
    methods = Any[point_method(with_parameter(definition, value), indices,
                               indices isa Vector ? length(indices) : Int(rank))
                  for (rank, value) in zip(ndims, parameters)]
    return Expr(:block, :(Base.@__doc__ $(methods[1])), methods[2:end]...)
end
