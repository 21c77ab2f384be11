# What makes a `DeviceArray` an ordinary array: views, slices, broadcasts and reductions. These go
# through the host. `Stencils` runs the broadcasts that it can on the device.

using Base.Broadcast: Broadcasted, ArrayStyle

const DeviceView{T,N} = SubArray{T,N,<:DeviceArray,<:Tuple{Vararg{Base.RangeIndex}}}
"An array that a kernel can use in place."
const OnDevice{T,N} = Union{DeviceArray{T,N},DeviceView{T,N}}

device_of(array::OnDevice) = parent(array).device

Base.strides(array::DeviceArray) = Base.size_to_strides(1, array.dims...)
Base.elsize(::Type{<:DeviceArray{T}}) where {T} = sizeof(T)
Base.dataids(array::DeviceArray) = (UInt(array.memory.pointer),)
is_strided(::DeviceArray) = true

byte_offset(::DeviceArray) = 0
byte_offset(array::DeviceView{T}) where {T} = sizeof(T) *
    sum((first.(parentindices(array)) .- 1) .* Base.size_to_strides(1, size_by_index(array)...); init=0)

"The parent's extent along each of a view's indices, of which there may be more than it has axes."
size_by_index(array::DeviceView) = ntuple(axis -> size(parent(array), axis), length(parentindices(array)))

"Gives the call an array with this layout, which starts where `array` does. Steps are in bytes."
function set_layout!(call::Call, index::Int, array::OnDevice, ::Type{T}, shape::Dims{N},
                     steps::Dims{N}) where {T,N}
    check(plm_call_set_device_array(call, index, dtype_code(T), parent(array).memory,
                                    byte_offset(array), N, Ref((shape..., 0)), Ref((steps..., 0)),
                                    true))
    return array
end

function set_layout!(call::Call, index::Int, array::AbstractArray, ::Type{T}, shape::Dims{N},
                     steps::Dims{N}) where {T,N}
    check(plm_call_set_array(call, index, dtype_code(T), pointer(array), N, Ref((shape..., 0)),
                             Ref((steps..., 0)), true))
    return array
end

set_argument!(call::Call, index::Int, ::Symbol, array::OnDevice{T,N}) where {T,N} =
    set_layout!(call, index, array, T, size(array), strides(array) .* sizeof(T))

# `Data.Array(host)`: a type that names its target copies to the device that the settings choose.
function (::Type{A})(array::AbstractArray) where {A<:DeviceArray}
    element, _, target = Base.unwrap_unionall(A).parameters
    target isa Symbol || throw(ArgumentError("give a device, as in DeviceArray(device, array)"))
    host = on_host(array)
    return DeviceArray(Device(target), element isa Type ? convert(Array{element}, host) : host)::A
end

Base.convert(::Type{A}, array::AbstractArray) where {A<:DeviceArray} = array isa A ? array : A(array)

Base.similar(array::DeviceArray, ::Type{T}, dims::Dims) where {T} =
    T <: Element && isconcretetype(T) ? DeviceArray{T}(array.device, dims...) : Array{T}(undef, dims)

Base.reshape(array::DeviceArray{T,M,Target}, dims::Dims{N}) where {T,M,N,Target} =
    prod(dims) == length(array) ? DeviceArray{T,N,Target}(array.device, array.memory, dims) :
    throw(DimensionMismatch("cannot reshape the size $(size(array)) to $dims"))

# ---- Through the host ----

on_host(value) = value
on_host(array::DeviceArray) = Array(array)
on_host(array::DeviceView) = view(Array(parent(array)), parentindices(array)...)
on_host(expression::Broadcasted) = Broadcast.broadcasted(expression.f, map(on_host, expression.args)...)

"Lets `change!` work on a copy of the array on the host, and copies that back."
function change_on_host!(change!, array::OnDevice)
    whole = Array(parent(array))
    change!(array isa DeviceArray ? whole : view(whole, parentindices(array)...))
    copyto!(parent(array), whole)
    return array
end

Base.Array(array::DeviceView) = collect(on_host(array))
Base.Array{T}(array::OnDevice) where {T} = convert(Array{T}, Array(array))
Base.Array{T,N}(array::OnDevice{S,N}) where {T,S,N} = convert(Array{T}, Array(array))
Base.collect(array::OnDevice) = Array(array)
Base.copy(array::DeviceView) = DeviceArray(device_of(array), Array(array))
Base.deepcopy_internal(array::DeviceArray, seen::IdDict) = get!(() -> copy(array), seen, array)

Base.copyto!(target::OnDevice, source::AbstractArray) =
    change_on_host!(host -> copyto!(host, on_host(source)), target)
Base.copyto!(target::Array, source::OnDevice) = copyto!(target, on_host(source))
Base.fill!(array::OnDevice, value) = change_on_host!(host -> fill!(host, value), array)

const Subscript = Union{Integer,AbstractArray,Colon}

function Base.getindex(array::DeviceArray{T}, indices::Subscript...) where {T}
    indices isa Tuple{Vararg{Integer}} && return array[LinearIndices(array)[indices...]]
    return DeviceArray(array.device, Array(array)[map(on_host, indices)...])
end

function Base.setindex!(array::DeviceArray{T}, value, indices::Subscript...) where {T}
    indices isa Tuple{Vararg{Integer}} && return setindex!(array, value, LinearIndices(array)[indices...])
    return change_on_host!(host -> host[map(on_host, indices)...] = on_host(value), array)
end

Base.mapreduce(f, op, array::OnDevice; options...) = mapreduce(f, op, on_host(array); options...)

for f in (:any, :all, :count)
    @eval Base.$f(array::OnDevice; options...) = $f(on_host(array); options...)
    @eval Base.$f(test::Function, array::OnDevice; options...) = $f(test, on_host(array); options...)
end

for f in (:(==), :isapprox), (Left, Right) in
    ((OnDevice, AbstractArray), (AbstractArray, OnDevice), (OnDevice, OnDevice))
    @eval Base.$f(a::$Left, b::$Right; options...) = $f(on_host(a), on_host(b); options...)
end

# ---- Broadcasts ----

const DeviceStyle = ArrayStyle{DeviceArray}

Broadcast.BroadcastStyle(::Type{<:OnDevice}) = DeviceStyle()

"The arrays and the scalars of a broadcast."
leaves(value) = (value,)
leaves(expression::Broadcasted) = foldl((all, part) -> (all..., leaves(part)...), expression.args; init=())

function Base.similar(expression::Broadcasted{DeviceStyle}, ::Type{T}, axes) where {T}
    model = first(filter(leaf -> leaf isa OnDevice, leaves(expression)))
    return similar(parent(model), T, map(length, axes))
end

function Base.copy(expression::Broadcasted{DeviceStyle})
    T = Broadcast.combine_eltypes(expression.f, expression.args)
    return T <: Element && isconcretetype(T) ? copyto!(similar(expression, T), expression) :
           Broadcast.materialize(on_host(expression))
end

Base.copyto!(target::AbstractArray, expression::Broadcasted{DeviceStyle}) =
    Broadcast.materialize!(target, on_host(expression))

function Base.copyto!(target::OnDevice, expression::Broadcasted{DeviceStyle})
    broadcast_on_device!(target, expression) && return target
    return change_on_host!(host -> Broadcast.materialize!(host, on_host(expression)), target)
end

"Whether it has run the broadcast as a kernel. `Stencils` gives it its method."
function broadcast_on_device! end
