export Device, DeviceArray, device_names, device_of, with_new_stream, synchronize

"""
    Device(target, [choice]; stream=C_NULL)

An `:opencl` or `:cuda` device with one stream. `choice` is an index from 0, as in the settings, or
part of a name. `stream` is a `cl_command_queue` or a `CUstream`. It has the properties `target`,
`name`, `index` and `stream`.
"""
struct Device <: Wrapper{plm_device}
    handle::Handle{plm_device}
    target::Symbol
    name::String
    index::Int
    stream::Ptr{Cvoid}
end

function Device(handle::Handle{plm_device})
    return GC.@preserve handle Device(handle, Symbol(unsafe_string(plm_device_target(handle))),
                                      unsafe_string(plm_device_name(handle)),
                                      plm_device_index(handle), plm_device_stream(handle))
end

new_device(f, arguments...) = Device(new_handle(plm_device, plm_device_release, f, arguments...))

Device(target::Name, choice=nothing; stream::Ptr=C_NULL) =
    new_device(plm_device_open, target, text(choice), stream)

Base.show(io::IO, device::Device) =
    print(io, "Device(", repr(device.target), ", ", repr(device.name), ')')

"The names of the `:opencl` or `:cuda` devices."
device_names(target::Name) = split(text_result(plm_device_names, target), '\n'; keepempty=false)

"The same device and context, with a stream of its own."
with_new_stream(device::Device) = new_device(plm_device_with_new_stream, device)

"Waits for the work on the device's stream."
synchronize(device::Device) = check(plm_device_synchronize(device))

"The device that a program runs on, or `nothing` for the target `:c`."
function device_of(program::Wrapper{plm_program})
    found = plm_program_device(program)
    return found == C_NULL ? nothing : Device(Handle{plm_device}(found, plm_device_release))
end

"""
    DeviceArray(device, array)
    DeviceArray{T}(device, dims...)

A column-major array in a device's memory, copied from `array` or zeroed, which programs use in
place, as they do its strided views. `Array`, `copy` and `copyto!` move its values. Slices and
reductions go through the host, and each single subscript is a transfer of its own.
"""
struct DeviceArray{T<:Element,N,Target} <: AbstractArray{T,N}
    device::Device
    memory::Handle{Cvoid}
    dims::Dims{N}
end

"Julia's collector does not see the devices' memory, so it is run after every so many bytes."
const BYTES_BETWEEN_COLLECTIONS = 1 << 29
const UNCOLLECTED_BYTES = Threads.Atomic{Int}(0)

function note_allocation(bytes::Int)
    Threads.atomic_add!(UNCOLLECTED_BYTES, bytes) < BYTES_BETWEEN_COLLECTIONS && return
    UNCOLLECTED_BYTES[] = bytes
    GC.gc()
end

function DeviceArray{T}(device::Device, dims::Vararg{Integer,N}) where {T,N}
    bytes = foldl(Base.checked_mul, Dims(dims); init=sizeof(T))
    any(<(0), dims) && throw(ArgumentError("an array cannot have the size $dims"))
    note_allocation(bytes)
    memory = result(Ptr{Cvoid}, plm_device_allocate, device, max(bytes, 1))
    # Finalizers run in any order, so the memory needs a reference of its own.
    owner = plm_device_retain(device)
    release(memory) = (plm_device_free(owner, memory); plm_device_release(owner))
    return DeviceArray{T,N,device.target}(device, Handle{Cvoid}(memory, release), dims)
end

DeviceArray(device::Device, array::AbstractArray{T}) where {T} =
    copyto!(DeviceArray{T}(device, size(array)...), convert(Array{T}, array))

Base.size(array::DeviceArray) = array.dims
Base.IndexStyle(::Type{<:DeviceArray}) = IndexLinear()
Base.show(io::IO, ::MIME"text/plain", array::DeviceArray) = show(io, array)
Base.show(io::IO, array::DeviceArray{T}) where {T} =
    print(io, Base.dims2string(array.dims), " DeviceArray{", T, "} on ", array.device.name)

function Base.getindex(array::DeviceArray{T}, index::Int) where {T}
    checkbounds(array, index)
    value = Ref{T}()
    check(plm_device_read(array.device, value, array.memory, (index - 1) * sizeof(T), sizeof(T)))
    return value[]
end

function Base.setindex!(array::DeviceArray{T}, value, index::Int) where {T}
    checkbounds(array, index)
    offset = (index - 1) * sizeof(T)
    check(plm_device_write(array.device, array.memory, offset, Ref{T}(value), sizeof(T)))
    return array
end

function bytes_to_copy(target, source)
    size(target) == size(source) ||
        throw(DimensionMismatch("cannot copy the size $(size(source)) to $(size(target))"))
    return length(source) * sizeof(eltype(source))
end

function Base.copyto!(target::DeviceArray{T}, source::Array{T}) where {T}
    check(plm_device_write(target.device, target.memory, 0, source, bytes_to_copy(target, source)))
    return target
end

function Base.copyto!(target::Array{T}, source::DeviceArray{T}) where {T}
    check(plm_device_read(source.device, target, source.memory, 0, bytes_to_copy(target, source)))
    return target
end

function Base.copy(source::DeviceArray{T}) where {T}
    target = DeviceArray{T}(source.device, source.dims...)
    check(plm_device_copy(source.device, target.memory, 0, source.memory, 0,
                          bytes_to_copy(target, source)))
    return target
end

Base.Array(array::DeviceArray{T}) where {T} = copyto!(Array{T}(undef, array.dims), array)
