# Whether an array that a kernel writes shares memory with another. The written ones come first.

"The addresses of an array's first byte and of the one after its last. Both are 0 if it is empty."
const Extent = NTuple{2,UInt}

@inline function extent_of(array::DenseArray)
    start = UInt(pointer(array))
    return isempty(array) ? (UInt(0), UInt(0)) : (start, start + sizeof(array) % UInt)
end

@inline function extent_of(array::SubArray)
    isempty(array) && return (UInt(0), UInt(0))
    start, bytes = UInt(pointer(array)), Base.elsize(array)
    reaches = (size(array) .- 1) .* strides(array) .* bytes
    return (start + sum(min.(reaches, 0); init=0) % UInt, start + sum(max.(reaches, 0); init=bytes) % UInt)
end

intersects(a::Extent, b::Extent) = (a[1] < b[2]) & (b[1] < a[2])

"The quick test, which every launch makes."
@inline function extents_overlap(extents::NTuple{N,Extent}, written::Int) where {N}
    N == 2 && return intersects(extents[1], extents[2])
    list = Ref(extents)
    return GC.@preserve list extents_overlap(Ptr{Extent}(pointer_from_objref(list)), N, written)
end

@noinline function extents_overlap(extents::Ptr{Extent}, count::Int, written::Int)
    found = false
    for a in 1:written, b in a+1:count
        found |= intersects(unsafe_load(extents, a), unsafe_load(extents, b))
    end
    return found
end

"The closer test, which tells views of one array apart by their indices."
function shares_memory(arrays::Vector{Any}, written::Int)
    for a in 1:written, b in a+1:length(arrays)
        left, right = arrays[a], arrays[b]
        intersects(extent_of(left)::Extent, extent_of(right)::Extent) || continue
        are_siblings = left isa SubArray && right isa SubArray && parent(left) === parent(right) &&
                       length(parentindices(left)) == length(parentindices(right))
        are_siblings && any(map(isdisjoint, parentindices(left), parentindices(right))) || return true
    end
    return false
end
