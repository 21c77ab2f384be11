export PolyloomError

"""
    PolyloomError(kind, message)

A refusal by the library. `kind` is the C status in lower case: `:syntax`, `:name`, `:type`,
`:shape`, `:bounds`, `:dependence`, `:transform`, `:limit`, `:compiler`, `:argument`, `:format`,
`:cancelled`, `:cache`, `:device`, `:usage`, `:memory` or `:internal`.
"""
struct PolyloomError <: Exception
    kind::Symbol
    message::String
end

Base.showerror(io::IO, e::PolyloomError) = print(io, "PolyloomError(:", e.kind, "): ", e.message)

"The constants of the header that start with `prefix`, by the rest of their names in lower case."
enumerators(prefix::String) = Dict{Symbol,Cuint}(
    Symbol(lowercase(chopprefix(String(name), prefix))) => getglobal(LibPolyloom, name)
    for name in names(LibPolyloom) if startswith(String(name), prefix))

const ERROR_KINDS = enumerators("PLM_ERROR_")

# The message belongs to the thread, so nothing may yield between the failure and this call.
@noinline function raise(status::plm_status)
    message = unsafe_string(plm_error_message())
    throw(PolyloomError(something(findfirst(==(status), ERROR_KINDS), :internal), message))
end

"Throws the library's error unless `status` is `PLM_OK`."
check(status::plm_status) = status == PLM_OK ? nothing : raise(status)

"Calls an ABI function whose first parameter receives a `T`, and gives that."
function result(::Type{T}, f::F, arguments::Vararg{Any,N}) where {T,F,N}
    out = Ref{T}()
    check(f(out, arguments...))
    return out[]
end
