"""
    Handle{T}(pointer, release)

Owns an object of the library, and gives it to `release` when it is collected. It can be passed
wherever the ABI takes a `Ptr{T}`.
"""
mutable struct Handle{T}
    pointer::Ptr{T}

    Handle{T}(pointer::Ptr{T}, release) where {T} =
        finalizer(handle -> release(take_pointer!(handle)), new{T}(pointer))
end

function take_pointer!(handle::Handle{T}) where {T}
    pointer, handle.pointer = handle.pointer, Ptr{T}(C_NULL)
    return pointer
end

# Precompilation writes every pointer as NULL.
function Base.unsafe_convert(::Type{Ptr{T}}, handle::Handle{T}) where {T}
    handle.pointer == C_NULL && throw(PolyloomError(:usage,
        "this object was made by another process; in a package, make it at run time"))
    return handle.pointer
end

# The library's objects are immutable, and each must be released once.
Base.deepcopy_internal(handle::Handle, ::IdDict) = handle

"Calls an ABI function that makes a `T`, and gives its owner."
new_handle(::Type{T}, release, f, arguments...) where {T} =
    Handle{T}(result(Ptr{T}, f, arguments...), release)

"A type whose field `handle` stands for it in calls of the ABI."
abstract type Wrapper{T} end

Base.cconvert(::Type{Ptr{T}}, wrapper::Wrapper{T}) where {T} = getfield(wrapper, :handle)
Base.broadcastable(wrapper::Wrapper) = Ref(wrapper)

"Calls `f(count, pointers)` while the wrappers are kept alive."
function with_pointers(f, wrappers::Vector{<:Wrapper{T}}) where {T}
    pointers = Ptr{T}[Base.unsafe_convert(Ptr{T}, each.handle) for each in wrappers]
    return GC.@preserve wrappers f(length(pointers), pointers)
end
