# Blocks with @fuse, against the same blocks without it.
include("stencil_support.jl")
using Polyloom.FiniteDifferences2D
import Logging

@init_parallel_stencil(Threads, Float64, 2)

"A function that runs the block fused or not, on copies of the arrays, and gives `result`."
macro either(names, result, arguments...)
    fused = Expr(:macrocall, Symbol("@fuse"), __source__, arguments...)
    return esc(:((is_fused, arrays) -> let $names = deepcopy(arrays)
        is_fused ? $fused : $(arguments[end])
        $result
    end))
end

"How many sweeps the block is compiled to, if it gives the unfused results with no warning."
function sweeps(block, arrays...)
    logs, fused = Test.collect_test_logs(() -> strictly(() -> block(true, arrays)); min_level=Logging.Debug)
    @test isequal(fused, block(false, arrays))
    return count(log -> haskey(log.kwargs, :kernel), logs)
end

function test_fallback(block, reason, arrays...)
    expected = block(false, arrays)
    @test isequal(@test_logs((:warn, reason), match_mode = :any, block(true, arrays)), expected)
    @test isequal(@test_logs(block(true, arrays)), expected)
    @test_throws reason strictly(() -> block(true, arrays))
end

@parallel function flux!(qx, qy, T, λ)
    @all(qx) = -λ * @d_xi(T)
    @all(qy) = -λ * @d_yi(T)
    return
end

@parallel function update!(T2, T, qx, qy, dt)
    @inn(T2) = @inn(T) - dt * (@d_xa(qx) + @d_ya(qy))
    return
end

@parallel smooth!(A, B) = (@inn(A) = sqrt(abs(@av_xi(B) + @av_yi(B))); nothing)
@parallel_indices (i, j) pick!(A, table) = (A[i, j] = table[A[i, j] > 1 ? 3 : 1]; nothing)
@parallel_indices j walls!(A) = (A[1, j] = A[2, j]; A[end, j] = A[end-1, j]; nothing)
@parallel_indices i lids!(A) = (A[i, 1] = A[i, 2]; A[i, end] = A[i, end-1]; nothing)
@parallel_indices i wrap!(A) = (A[i, 1] = A[i, end-1]; nothing)
@parallel_indices (i, j) source!(A, amount) = (A[i, j] += amount; nothing)

const NX, NY = 21, 300
fields() = (noise(NX, NY), noise(NX, NY), zeros(NX - 1, NY - 2), zeros(NX - 2, NY - 1))

@testset "swaps, scratch, boundaries and a source that changes" begin
    wavelet, steps = noise(2000), Ref(0)
    block = @either (T, T2, qx, qy) (T, T2) scratch=(qx, qy) for it in 1:steps[]
        @parallel flux!(qx, qy, T, 0.2)
        @parallel update!(T2, T, qx, qy, 0.9)
        @parallel (1:size(T2, 2)) walls!(T2)
        @parallel (1:size(T2, 1)) lids!(T2)
        @parallel (5:5, 130:131) source!(T2, wavelet[it] * sin(0.1 * it))
        T, T2 = T2, T
    end
    counts = map((11, 0, 2, 1000)) do count
        steps[] = count
        sweeps(block, fields()...)
    end
    @test counts == (1, 0, 0, 0)
end

@testset "scratch arrays are not touched" begin
    T, _, qx, qy = fields()
    @fuse scratch=(qx, qy) begin
        @parallel flux!(qx, qy, T, 0.2)
        @parallel update!(T, T, qx, qy, 0.9)
    end
    @test iszero(qx) && iszero(qy)
end

mutable struct State
    now::Matrix{Float64}
    next::Matrix{Float64}
end

@parallel_indices (i, j) advance!(s) = (s.next[i, j] = s.now[i-1, j+1] - 0.5 * s.now[i, j-1]; nothing)

@testset "fields swap, and other code sees what came before it" begin
    block = @either (s, seen) (s.now, s.next, seen) for it in 1:13
        @parallel (2:NX, 2:NY-1) advance!(s)
        s.now, s.next = s.next, s.now
        it % 5 == 0 && push!(seen, sum(s.now))
    end
    @test sweeps(block, State(noise(NX, NY), noise(NX, NY)), Float64[]) == 1
end

@testset "a launch after the loop finds the last step's scratch" begin
    block = @either (T, T2, qx, qy) (T, T2) scratch=(qx, qy) begin
        for _ in 1:3
            @parallel flux!(qx, qy, T, 0.2)
            @parallel update!(T, T, qx, qy, 0.9)
        end
        @parallel update!(T2, T, qx, qy, 0.9)
    end
    @test sweeps(block, fields()...) == 2
end

@testset "so it does where the loop was interrupted or left" begin
    interrupted = @either (T, T2, qx, qy, seen) (T, T2) scratch=(qx, qy) begin
        for it in 1:4
            @parallel flux!(qx, qy, T, 0.2)
            @parallel update!(T, T, qx, qy, 0.9)
            iseven(it) && push!(seen, it)
        end
        @parallel update!(T2, T, qx, qy, 0.9)
    end
    @test sweeps(interrupted, fields()..., Int[]) > 0
    left = @either (T, T2, qx, qy) (T, T2) scratch=(qx, qy) begin
        for it in 1:4
            it > 2 && break
            @parallel flux!(qx, qy, T, 0.2)
            @parallel update!(T, T, qx, qy, 0.9)
        end
        @parallel update!(T2, T, qx, qy, 0.9)
    end
    @test sweeps(left, fields()...) > 0
end

@parallel_indices i add!(A, amount) = (A[i] += amount; nothing)

struct Summed
    values::Vector{Float64}
end

Base.getproperty(summed::Summed, name::Symbol) = name === :total ? sum(summed.values) : getfield(summed, name)

@testset "arrays that are read without a subscript are up to date" begin
    destructured = @either (A, B) (A, B) begin
        @parallel add!(A, 1.0)
        x, _ = A
        @parallel add!(B, x)
    end
    splatted = @either (A, B) (A, B) begin
        @parallel add!(A, 1.0)
        @parallel add!(B, max(A...))
    end
    iterated = @either (A, B) (A, B) for (_, x) in enumerate(A)
        @parallel add!(A, x)
    end
    probed = @either (A, B) (A, B) begin
        probe = Base.Fix1(getindex, A)
        @parallel add!(A, 1.0)
        @parallel add!(B, probe(1))
    end
    computed = @either (A, B) (A, B) begin
        summed = Summed(A)
        @parallel add!(summed.values, 1.0)
        @parallel add!(B, summed.total)
    end
    for block in (destructured, splatted, iterated, probed, computed)
        test_fallback(block, r"is not fused across", noise(3), noise(3))
    end
    untouched = @either (A, B, C) (A, B) for (k, x) in enumerate(C)
        low, high = C
        @parallel add!(A, k * x + max(C...))
        @parallel add!(B, high - low)
    end
    @test sweeps(untouched, noise(3), noise(3), noise(4)) == 1
end

@testset "a block may hold a loop over arrays, and be left early" begin
    function pass!(A, B)
        for _ in 1:2
            @fuse begin
                for F in (A, B)
                    @parallel (1:NX, 1:NY) source!(F, 1.0)
                end
                @parallel (1:NX, 1:NY) source!(A, 1.0)
                NX > 0 && break
            end
        end
        return A, B
    end
    @test strictly(() -> pass!(zeros(NX, NY), zeros(NX, NY))) == (fill(2, NX, NY), fill(1, NX, NY))
end

@testset "what cannot be fused warns once, and is right" begin
    periodic = @either (A, B) (A, B) for _ in 1:3
        @parallel smooth!(A, B)
        @parallel (1:NX) wrap!(A)
        A, B = B, A
    end
    test_fallback(periodic, r"runs launch by launch.*constant distance", fields()[1:2]...)
    interrupted = @either (T, T2, qx, qy) T2 scratch=(qx, qy) begin
        @parallel flux!(qx, qy, T, 0.2)
        @parallel update!(T2, T, qx, qy, 1 / maximum(qx))
    end
    test_fallback(interrupted, r"not fused across `maximum\(qx\)`", fields()...)
    uncovered = @either (A, B) B scratch=A begin
        @parallel smooth!(A, B)
        @parallel smooth!(B, A)
    end
    test_fallback(uncovered, r"keeps a scratch array in full", fields()[1:2]...)
    aliased = @either (A, B) (A, B) begin
        @parallel smooth!(A, B)
        @parallel smooth!(B, view(A, :, :))
    end
    test_fallback(aliased, r"share memory", fields()[1:2]...)
end

@parallel_indices (i, j) sorted!(A, B) = (A[i, j] = sort([B[i, j], 0.0])[1]; nothing)

@testset "a launch in plain Julia keeps its place" begin
    block = @either (A, B) (A, B) begin
        @parallel smooth!(B, A)
        @parallel sorted!(A, B)
        @parallel smooth!(B, A)
    end
    arrays = fields()[1:2]
    @test (@test_logs (:warn, r"launch by launch") match_mode = :any block(true, arrays)) == block(false, arrays)
end

@testset "errors are those of the launches" begin
    (A, B), table = fields(), [1.0, 2.0]
    @test_throws BoundsError strictly() do
        @fuse begin
            @parallel smooth!(A, B)
            @parallel pick!(A, table)
        end
    end
    @test_throws BoundsError @fuse for _ in 1:2
        @parallel (0:1, 1:1) source!(A, 1.0)
    end
    @test_throws "array or a tuple" @fuse scratch=1 @parallel smooth!(A, B)
    @test_throws "launches by @parallel" macroexpand(@__MODULE__, :(@fuse A .= B))
end
