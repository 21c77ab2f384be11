# What a launch checks, when it compiles again, and when it falls back to plain Julia.
include("stencil_support.jl")
@init_parallel_stencil(Threads, Float64, 2)

@parallel_indices (i, j) function difference!(A, B)
    A[i, j] = B[i+1, j] - B[i, j]
    return nothing
end

@parallel_indices (i, j) scale!(A, B, factor) = (A[i, j] = factor * B[i, j]; nothing)

builds() = cache_stats().builds

function allocations(A, B, factor)
    @parallel (1:3, 1:4) scale!(A, B, factor)
    return @allocated @parallel (1:3, 1:4) scale!(A, B, 2factor)
end

@testset "a launch is inferred and allocates nothing" begin
    @test allocations(zeros(4, 4), ones(4, 4), 0.5) == 0
    @test allocations(view(zeros(5, 5), 2:5, :), ones(Float32, 4, 4), 3) == 0
    @test isnothing(@inferred Stencils.launch(scale!, (zeros(4, 4), ones(4, 4), 0.5)))
end

@testset "sizes and scalars are not compiled in" begin
    @test agrees(difference!, (1:3, 1:4), noise(4, 4), noise(4, 4))
    before = builds()
    @test agrees(difference!, (2:30, 3:3), noise(30, 7), noise(31, 5))
    @test builds() == before
end

@testset "ranges" begin
    A = zeros(4, 4)
    @parallel (5:4, 1:100) difference!(A, noise(4, 4))
    @parallel scale!(zeros(0, 3), zeros(0, 3), 2.0)
    @test iszero(A)
    @parallel 2:3 scale!(A, ones(4, 4), 1.0)
    @parallel (Base.OneTo(2), 4, 1:1) scale!(A, ones(4, 4), 2.0)
    @test A == [0 0 0 2; 1 0 0 2; 1 0 0 0; 0 0 0 0]
    @parallel (2, 1, 1) (2, 3, 1) scale!(A, ones(4, 4), 3.0)
    @test all(==(3), A[:, 1:3]) && A[4, 4] == 0
    @test_throws "steps of 1" @parallel (1:2:3, 1:4) scale!(A, A, 1.0)
    @test_throws MethodError @parallel scale!(A)
    @parallel_indices (i, j) clear!(holder) = (holder[][i, j] = 0; nothing)
    @test_throws "needs ranges" @parallel clear!(Ref(A))
end

@testset "bounds" begin
    A, B = zeros(4, 4), noise(4, 4)
    @test_throws "at index [5, 1]" @parallel difference!(A, B)
    @test_throws BoundsError @parallel (0:3, 1:4) difference!(A, B)
    @test_throws BoundsError @parallel (1:3, 1:4) difference!(A, noise(4, 3))
    @test iszero(A)

    @parallel_indices i masked!(A, B, mask) = (mask[i] && (A[i] = B[i+1]); nothing)
    @test agrees(masked!, (1:3,), noise(3), noise(3), [true, true, false])
    @test_throws BoundsError @parallel masked!(noise(3), noise(3), [true, false, true])

    @parallel_indices i gather!(A, B, at) = (@inbounds A[i] = B[at[i]]; nothing)
    for wrong in (0, 4, typemax(Int), typemin(Int))
        @test_throws BoundsError @parallel gather!(zeros(3), noise(3), [1, wrong, 2])
    end

    @parallel_indices i function rows!(A, B, n)
        for k in i:n
            A[i] += B[i, k]
        end
    end
    @test agrees(rows!, (1:4,), noise(4), B, 4)
    @test_throws BoundsError @parallel (1:4) rows!(noise(4), B, 5)
end

@testset "shared memory" begin
    A = noise(6, 6)
    @test_throws "shares memory" @parallel (1:5, 1:6) difference!(A, A)
    @test_throws "shares memory" @parallel scale!(view(A, 1:5, :), view(A, 2:6, :), 2.0)
    @test_throws "shares memory" @parallel (1:4, 1:6) scale!(A, reshape(A, 4, 9), 2.0)
    @test agrees(scale!, (1:6, 1:6), A, A, 2.0)
    @test agrees(scale!, (1:3, 1:6), view(A, 1:2:5, :), view(A, 2:2:6, :), 2.0)
    @test agrees(scale!, (1:6, 1:6), A, noise(6, 6), 2.0)
end

@testset "a kernel that reads what it wrote means sequential loops" begin
    @parallel_indices (i, j) function relax!(A, B)
        A[i, j] = (A[i-1, j] + A[i+1, j] + A[i, j-1] + A[i, j+1]) / 4
        i > 3 && (B[i, j] = A[i+1, j] - A[i-1, j] + B[i-1, j])
        return nothing
    end
    @test agrees(relax!, (2:399, 2:399), noise(400, 400), noise(400, 400))
    @parallel_indices (i, j) total!(sum, A) = (sum[1] += A[i, j]; nothing)
    @test agrees(total!, (1:600, 1:600), [0.0], noise(600, 600))
    @parallel_indices (i, j) swap!(A) = ((A[i, j], A[j, i]) = (A[j, i] + 1, A[i, j]); nothing)
    @test agrees(swap!, (1:20, 1:20), noise(20, 20))
end

@testset "tasks may launch at once" begin
    @parallel_indices i count!(A, n) = (A[i] = n + i; nothing)
    results = fetch.([Threads.@spawn (A = zeros(9); @parallel count!(A, n); A) for n in 1:8])
    @test results == [n .+ (1:9) for n in 1:8]
end

conductivity(x) = 2x
@parallel_indices i conduct!(A) = (A[i] = conductivity(i); nothing)
conducted() = (A = zeros(2); strictly(() -> @parallel conduct!(A)); A)

@testset "a kernel uses the methods that there are" begin
    @test conducted() == [2, 4]
end

conductivity(x::Int) = 3x

@testset "a new method that it calls compiles it again" begin
    @test conducted() == [3, 6]
end

unrelated() = 1

@testset "another new method does not" begin
    before = builds()
    @test conducted() == [3, 6] && builds() == before
end

@testset "what cannot be translated runs as plain Julia" begin
    median_of(B, i) = sort([B[i-1], B[i], B[i+1]])[2]
    line = @__LINE__() - 1
    @parallel_indices i filter!(A, B) = (A[i] = median_of(B, i); nothing)
    A, B = zeros(4), [1.0, 5, 2, 3]
    @test_throws "cannot translate an allocation" strictly(() -> @parallel (2:3) filter!(A, B))
    withenv("POLYLOOM_STRICT" => nothing) do
        @test_logs (:warn, Regex("filter! runs as plain Julia.*allocation.*launches.jl:$line")) begin
            @parallel (2:3) filter!(A, B)
            @parallel (2:3) filter!(zeros(Float32, 4), B)
        end
    end
    @test A == [0, 2, 3, 0]

    @parallel_indices i random!(A) = (A[i] = rand(); nothing)
    @parallel_indices i halve!(A) = (while A[i] > 1; A[i] /= 2; end)
    @parallel_indices i add_up!(A, sum) = (sum[] += A[i]; nothing)
    @parallel_indices i talk!(A) = @ps_println "at " i
    @parallel_indices i spell!(A) = (A[i] = string(A[i]) == string(i); nothing)
    @test_throws "a comparison" strictly(() -> @parallel spell!(A))
    @test_throws "`rand`" strictly(() -> @parallel random!(A))
    @test_throws "a loop that no counter bounds" strictly(() -> @parallel halve!(A))
    @test_throws "an assignment to a field" strictly(() -> @parallel add_up!(A, Ref(0.0)))
    @test_throws "output" strictly(() -> @parallel talk!(A))
    @test_throws "in the call of `*`" strictly(() -> @parallel scale!(zeros(2, 2), ones(2, 2), big(2.0)))
end

@testset "a precompiled package" begin
    mktempdir() do folder
        write(joinpath(folder, "Smoothing.jl"), """
            module Smoothing
            using Polyloom.Stencils, Polyloom.FiniteDifferences1D
            @init_parallel_stencil(Threads, Float32, 1)
            @parallel function smooth!(A::Data.Array, B::Data.Array)
                @inn(A) = @d2(B)
                return
            end
            smoothed(B) = (A = @zeros(length(B)); @parallel smooth!(A, B); A)
            const EARLY = smoothed(Float32[1, 4, 9])
            end""")
        script = """
            using Polyloom, Smoothing
            print(Smoothing.EARLY, Smoothing.smoothed(Float32[1, 8, 27]), cache_stats().builds)"""
        environment = ("JULIA_LOAD_PATH" => "$folder:$(Polyloom.PACKAGE_ROOT):@stdlib", "POLYLOOM_STRICT" => "1",
                       "JULIA_DEPOT_PATH" => join([joinpath(folder, "depot"); DEPOT_PATH], ":"), "POLYLOOM_NO_CACHE" => "1")
        output = readchomp(addenv(`$(Base.julia_cmd()) --startup-file=no -e $script`, environment...))
        @test output == "Float32[0.0, 2.0, 0.0]Float32[0.0, 12.0, 0.0]1"
    end
end
