# Julia's built-in functions, on symbolic values.

"Those that only look at their arguments, and so can run during translation if all are known."
const PURE_BUILTINS = Any[getfield, isdefined, fieldtype, nfields, <:, Core.apply_type, Core.sizeof,
                          Core.svec, Core._svec_ref, Core._typevar, Core._compute_sparams, typeassert]

function call_builtin(tracer::Tracer, f, arguments::Vector{Any})
    f === tuple && return tuple_of(tracer, arguments)
    f === typeof && return type_of(arguments[1])
    f === (===) && return identical(tracer, arguments[1], arguments[2])
    f === Core.ifelse && return choose(tracer, decide(tracer.path, arguments[1]), arguments[2], arguments[3])
    f === Core._apply_iterate && return call_splatted(tracer, arguments[2], arguments[3:end])
    f === invoke && arguments[2] isa Type && return call_invoked(tracer, arguments)
    f === Core.compilerbarrier && return arguments[2]
    f === throw && return fault!(tracer, held(thrown(arguments[1])))
    if (f === getglobal || f === getfield) && arguments[1] isa Module && arguments[2] isa Symbol
        return global!(tracer, arguments[1], arguments[2])
    end
    if f === isa && arguments[2] isa Type
        return is_known(arguments[1]) ? isa(arguments[1], arguments[2]) : type_of(arguments[1]) <: arguments[2]
    end
    f === Core.apply_type && (arguments = Any[pin!(tracer, value) for value in arguments])
    all_known(arguments) && any(pure -> pure === f, PURE_BUILTINS) && return call_natively(tracer, f, arguments)
    f === getfield && return get_field(tracer, arguments[1], arguments[2])
    f === nfields && return fieldcount(type_of(arguments[1]))
    f === Core.sizeof && isbitstype(type_of(arguments[1])) && return sizeof(type_of(arguments[1]))
    if f === typeassert && arguments[2] isa Type
        type_of(arguments[1]) <: arguments[2] && return arguments[1]
        return fault!(tracer, held(TypeError(:typeassert, arguments[2], with_unknowns(arguments[1]))))
    elseif f === isdefined && is_known(arguments[2])
        index = position_of(arguments[1], arguments[2])
        return index > 0 && is_defined(tracer, field_of(tracer, arguments[1], index))
    elseif f === setfield! && arguments[1] isa Composite && !is_record(arguments[1]) && is_known(arguments[2])
        index = position_of(arguments[1], arguments[2])
        index > 0 && return set_field!(tracer, arguments[1], index, arguments[3])
    end
    f === setfield! && refuse("an assignment to a field of a $(type_of(arguments[1]))")
    f === Core.apply_type && refuse("a type that depends on data")
    f === Core.memorynew && refuse("an allocation")
    refuse("the built-in function `$f`")
end

"The position of the field with this name or number, or 0."
function position_of(object, key)
    type = type_of(object)::DataType
    key isa Symbol && return Base.fieldindex(type, key, false)
    return key isa Int && 1 <= key <= fieldcount(type) ? key : 0
end

function get_field(tracer::Tracer, object, key)
    type_of(key) === Int && key isa Term && return get_any_field(tracer, object, key, 1)
    index = position_of(object, key)
    index > 0 && return defined(tracer, field_of(tracer, object, index), key isa Symbol ? key : :field)
    return fault!(tracer, held(key isa Symbol ? FieldError(type_of(object), key) : BoundsError()))
end

"The field whose position the kernel computes, as a choice among those from `first` on."
function get_any_field(tracer::Tracer, object, position::Term, first::Int)
    first > fieldcount(type_of(object)) && return fault!(tracer, BoundsError())
    return branch(tracer, equal(tracer, position, first)) do matches
        matches ? get_field(tracer, object, first) : get_any_field(tracer, object, position, first + 1)
    end
end

"All strands share the object, so the field keeps its old value off the current path."
function set_field!(tracer::Tracer, object::Composite, index::Int, value)
    path = tracer.path
    shared = shared_length(Path[object.path, path])
    condition = condition_of(tracer, path, shared)
    tracer.path = path[1:shared]
    mutate!(tracer, object, index, choose(tracer, condition, value, object.fields[index]))
    tracer.path = path
    return value
end

function identical(tracer::Tracer, left, right)
    is_known(left) && is_known(right) && return left === right
    type = type_of(left)
    type === type_of(right) || return false
    left === right && return true
    type <: AbstractFloat && return call(tracer, same_bits, Any[left, right])
    is_number(left) && return equal(tracer, left, right)
    if is_record(left) && is_record(right)
        parts = zip(fields_of(tracer, left), fields_of(tracer, right))
        return foldl((all, (a, b)) -> both(tracer, all, call(tracer, ===, Any[a, b])), parts; init=true)
    end
    (left isa Composite || right isa Composite) && return false
    (left isa Union{Input,Field} && right isa Union{Input,Field}) || refuse("a comparison of two of $type")
    are_one = left.sample === right.sample
    guard!(tracer, :(($(left.code) === $(right.code)) === $are_one))
    return are_one
end

same_bits(x, y) = (isnan(x) & isnan(y)) | ((x == y) & (signbit(x) == signbit(y)))

function call_invoked(tracer::Tracer, arguments::Vector{Any})
    operands = deleteat!(copy(arguments), 2)
    types = Base.unwrap_unionall(arguments[2]).parameters
    declared = Base.rewrap_unionall(Tuple{type_of(arguments[1]),types...}, arguments[2])
    method = Base._which(declared; world=tracer.world).method
    signature = signature_of(operands)
    _, parameters = ccall(:jl_type_intersection_with_env, Any, (Any, Any), signature, method.sig)
    return interpret(tracer, Core.MethodMatch(signature, parameters, method, true), operands)
end

const MAX_SPLATTED = 256

function call_splatted(tracer::Tracer, f, collections::Vector{Any})
    arguments = Any[]
    for collection in collections
        type = type_of(collection)
        if collection isa Core.SimpleVector
            append!(arguments, collection)
        elseif type <: Tuple || type <: NamedTuple
            append!(arguments, fields_of(tracer, collection))
        else
            append_items!(tracer, arguments, collection)
        end
    end
    return call(tracer, f, arguments)
end

function append_items!(tracer::Tracer, items::Vector{Any}, collection)
    next = call(tracer, iterate, Any[collection])
    while next !== nothing
        (type_of(next) <: Tuple && length(items) < MAX_SPLATTED) ||
            refuse("the splatting of a $(type_of(collection)), whose length is not fixed")
        push!(items, field_of(tracer, next, 1))
        next = call(tracer, iterate, Any[collection, field_of(tracer, next, 2)])
    end
    return items
end

"Stands in an exception for a value that only the kernel had."
struct Unknown end
Base.show(io::IO, ::Unknown) = print(io, "?")

with_unknowns(value) = value isa Message ? value.text : is_known(value) ? value : Unknown()

"What a launch throws for an exception. One with fields that only the kernel had keeps just its name."
thrown(value) = value isa Symbolic && !(value isa Message) ? ErrorException("$(type_of(value))(?)") : with_unknowns(value)
