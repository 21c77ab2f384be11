# Launches on OpenCL and CUDA. A launch runs on the device of its first array that is on one.

using ..Polyloom: Device, DeviceArray, OnDevice, Executable, device_of

# A buffer has no address to compare, so all of it counts as one byte and views are told by index.
function extent_of(array::OnDevice)
    start = UInt(parent(array).memory.pointer)
    return isempty(array) ? (UInt(0), UInt(0)) : (start, start + 1)
end

extent_of(array::Polyloom.DeviceView) = invoke(extent_of, Tuple{OnDevice}, array)

"An array as a kernel takes it: by its numbers of type `T`, and with `Rank` axes."
struct Numbers{T,Rank,A<:AbstractArray}
    array::A
end

Numbers{T,Rank}(array::AbstractArray) where {T,Rank} = Numbers{T,Rank,typeof(array)}(array)

numbers_for(declared::Translator.ArrayArgument) = Numbers{declared.type,declared.rank}

function layout_of((; array)::Numbers{T,Rank}) where {T,Rank}
    bytes = Base.elsize(array)
    width = sizeof(eltype(array)) == sizeof(T) ? () : (sizeof(eltype(array)) ÷ sizeof(T),)
    shape, steps = length(width) + ndims(array) == Rank ? (size(array), strides(array) .* bytes) :
                   ((length(array),), (bytes,))
    return (width..., shape...), (map(_ -> sizeof(T), width)..., steps...)
end

function Polyloom.set_argument!(call::Polyloom.Call, index::Int, ::Symbol, numbers::Numbers{T}) where {T}
    return Polyloom.set_layout!(call, index, numbers.array, T, layout_of(numbers)...)
end

"A checked call, which copies the arrays that are on the host. It has ended when it returns."
function run_on_device(program::Executable, device::Device, arguments::Tuple)
    call = Polyloom.take_call!(program)
    Polyloom.check(Polyloom.plm_call_set_device(call, device))
    GC.@preserve arguments begin
        map((index, value) -> Polyloom.set_argument!(call, index - 1, :launch, value),
            ntuple(identity, length(arguments)), arguments)
        Polyloom.check(Polyloom.plm_call_run(call))
        Polyloom.synchronize(device)
    end
    Polyloom.return_call!(program, call)
end

"As `call_code`, for the `program` of a translation that has a device."
function device_call_code(translation::Translation)
    values = Any[:($(numbers_for(array))($(array.code))) for array in translation.arrays]
    for scalar in translation.scalars
        push!(values, :(reinterpret($(Translator.machine_type(scalar.type)), $(scalar.code))))
    end
    isempty(translation.faults) || push!(values, :fault)
    run = :($run_on_device(program, $device_of($(translation.on_device.code)), ($(values...),)))
    return Translator.with_faults(translation, run, :([0]))
end

function device_program(translation::Translation)
    device = device_of(translation.on_device.sample)
    scheduled = Polyloom.auto_schedule(build_kernel(translation); target=device.target, keep_rounding=true)
    return Polyloom.new_executable(Polyloom.plm_compile_on, scheduled, device, 0)
end

# ---- Broadcasts ----

struct Applied{F,Operands<:Tuple}
    f::F
    operands::Operands
end

"A broadcast as plain data for a kernel."
unwrapped(value) = value
unwrapped(value::Ref) = value[]
unwrapped(expression::Broadcast.Broadcasted) = Applied(expression.f, map(unwrapped, expression.args))

value_at(value, _) = value
value_at(array::AbstractArray, indices::Tuple) = array[indices...]
value_at(applied::Applied, indices::Tuple) =
    applied.f(map(operand -> value_at(operand, indices), applied.operands)...)

broadcast_point!(::Rank, target::AbstractArray, ::Applied) = ndims(target)

function broadcast_point!(point::Point, target::AbstractArray, applied::Applied)
    target[point.indices...] = value_at(applied, point.indices)
    return nothing
end

is_pointwise(leaf, ::OnDevice) = leaf isa Number || (leaf isa Ref && !(leaf[] isa AbstractArray))
is_pointwise(leaf::OnDevice, target::OnDevice) =
    size(leaf) == size(target) && (leaf === target || Base.dataids(leaf) != Base.dataids(target))

function Polyloom.broadcast_on_device!(target::OnDevice, expression::Broadcast.Broadcasted)
    leaves = Polyloom.leaves(expression)
    # Compiling a kernel takes longer than filling an array does.
    (ndims(target) > 0 && any(leaf -> leaf isa OnDevice, leaves)) || return false
    (all(leaf -> is_pointwise(leaf, target), leaves) && !Base.generating_output()) || return false
    request = (broadcast_point!, ranges_from(axes(target)), (target, unwrapped(expression)))
    site = site_for(request)
    run_compiled(site, request) && return true
    outcome = @lock TRANSLATION_LOCK add_variant!(site, request)
    return outcome isa Variant && outcome.run(request)
end
