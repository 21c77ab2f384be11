# Stencils and arrays on OpenCL, against the same code on the host.
include("stencil_support.jl")
using Polyloom.FiniteDifferences3D

@init_parallel_stencil(OpenCL, Float64, 3)

@parallel function diffuse!(T2, T, Ci, dt)
    @inn(T2) = @inn(T) + dt * @inn(Ci) * (@d2_xi(T) + @d2_yi(T) + @d2_zi(T))
    return
end

@parallel_indices (ix, iy) function gather!(out, fields, at, weights)
    out[ix, iy] = ix > 1 ? weights[2] * fields.a[at[ix], iy] : fields.shift
    return
end

@testset "the allocating macros give device arrays" begin
    @test all(A -> A isa Data.Array{2}, (@zeros(2, 3), @ones(2, 3), @rand(2, 3), @fill(2, 2, 3)))
    @test Array(@fill(2, 2, 3)) == fill(2.0, 2, 3)
    @test Array(Data.Array([1 2; 3 4])) isa Matrix{Float64}
    @test count(@trues(5)) == 5 && !any(@falses(5))
end

@testset "a stencil keeps its bits" begin
    T, Ci = rand(Xoshiro(1), 70, 9, 40), rand(Xoshiro(2), 70, 9, 40)
    expected, result = copy(T), Data.Array(T)
    strictly() do
        @parallel diffuse!(expected, T, Ci, 0.1)
        @parallel diffuse!(result, Data.Array(T), Data.Array(Ci), 0.1)
    end
    @test Array(result) == expected
    @test_throws ArgumentError @parallel diffuse!(result, result, result, 0.1)
end

@testset "views, host arrays, complex numbers and faults" begin
    a, at = rand(Xoshiro(3), ComplexF64, 6, 8), [1, 6, 2, 2]
    device = Device(:opencl)
    expected, result = zeros(ComplexF64, 9, 5), @zeros(9, 5, eltype = ComplexF64)
    run!(out, a, at) = strictly() do
        @parallel (1:4, 1:3) gather!(view(out, 8:-2:2, 2:4), (; a, shift=2im + 0.0), at, [1.0, 3.0])
    end
    run!(expected, a, at)
    run!(result, DeviceArray(device, a), DeviceArray(device, at))
    @test Array(result) == expected
    @test_throws BoundsError run!(result, DeviceArray(device, a), DeviceArray(device, at .+ 1))
end

@testset "broadcasts, slices and reductions" begin
    function work!(A, B)
        A .= 1.5
        A .= A .* B .+ 2 .* abs.(B .- 0.5) .^ 2
        A[2:3, :] .= B[1:2, :] .+ (1:2)
        @views A[2:end, 1] .= A[1:end-1, 1]
        A[1, :] = B[2, :]
        copyto!(B, A .> 1)
        return maximum(abs, A), sum(A; dims=1), Array(A[:, 2]), Array(B), A[2, 3], vec(A)[7]
    end
    A, B = rand(Xoshiro(4), 5, 4), rand(Xoshiro(5), 5, 4)
    @test work!(Data.Array(A), Data.Array(B)) == work!(A, B)
    there = Data.Array(A)
    @test Polyloom.broadcast_on_device!(there, Broadcast.broadcasted(+, there, 1))
    @test there == A .+ 1 && there ≈ A .+ 1
    @test string.(there) == string.(A .+ 1)
end
