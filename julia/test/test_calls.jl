using Polyloom, Random, Test

Random.seed!(1)

typed(kernel; types...) = compile(add_dtypes(kernel; types...))
difference = typed(make_kernel("{ [i] : 1 <= i <= n }", "out[i] = a[i + 1] - a[i]"); a=Float64)
laplacian = typed(make_kernel("{ [j, i] : 2 <= i < n and 2 <= j < m }",
                              "L[i, j] = U[i-1, j] + U[i+1, j] + U[i, j-1] + 3 * U[i, j+1]",
                              [ArrayArg(:U, Float64, (:n, :m)), ArrayArg(:L, Float64, "n, m")]))

function plain_laplacian(U)
    L = zeros(size(U))
    for j in 2:size(U, 2)-1, i in 2:size(U, 1)-1
        L[i, j] = U[i-1, j] + U[i+1, j] + U[i, j-1] + 3 * U[i, j+1]
    end
    return L
end

@testset "arrays are column-major and start at 1" begin
    @test difference(a=[1.0, 4, 9]) == (out=[3, 5],)
    @test difference(a=[1.0]).out == []
    U = rand(5, 7)
    @test laplacian(; U).L == plain_laplacian(U)
    gather = typed(make_kernel("{ [i] : 1 <= i <= n }", "out[i] = a[at[i]]"); a=Float64, at=Int)
    @test gather(a=[10.0, 20, 30], at=[3, 1]).out == [30, 10]
    rotate = typed(make_kernel("{ [i] : 1 <= i <= n }", "out[i] = a[i % n + 1]"); a=Int)
    @test rotate(a=[1, 2, 3]).out == [2, 3, 1]
    from_zero = typed(make_kernel("{ [i] : 0 <= i < n }", "out[i] = i * a[i]"; base=0); a=Int)
    @test from_zero(a=[5, 5, 5]).out == [0, 5, 10]
    @test_throws "out of the bounds" typed(make_kernel("{ [i] : 0 <= i < n }", "b[i] = a[i]");
                                           a=Int)
end

@testset "views are not copied" begin
    whole = rand(12, 14)
    for U in (view(whole, 2:9, 3:8), view(whole, 1:2:11, 14:-2:1), view(whole, :, 2:5),
              PermutedDimsArray(whole, (2, 1)), reshape(view(whole, 1:24), 4, 6))
        target = zeros(30, 30)
        L = view(target, 2:2:2size(U, 1), 1:size(U, 2))
        @test laplacian(; U, L).L === L
        @test L == laplacian(; U).L == plain_laplacian(U)
        @test sum(target) ≈ sum(L)
    end
    @test difference(a=view(whole, 3, :)).out == diff(whole[3, :])
    @test difference(a=reinterpret(Float64, [1.0 + 3im, 6 + 10im])).out == [2, 3, 4]
    padded = typed(make_kernel("{ [i, j] : 1 <= i, j <= 2 }", "s = sum([i, j], A[i, j])",
                               [ArrayArg(:A, Float64, (2, 2); strides=(1, :ld)), "..."]))
    @test padded(A=view(whole, 1:2, 1:2)).s[] ≈ sum(whole[1:2, 1:2])
end

allocated(run::F, U, L) where {F} = (run(; U, L); @allocated run(; U, L))

@testset "calls are type-stable and allocate nothing" begin
    U, L = rand(8, 8), zeros(8, 8)
    @test @inferred(laplacian(; U)) isa @NamedTuple{L::Matrix{Float64}}
    @test allocated(laplacian, U, L) == 0
    @test allocated(laplacian, view(rand(9, 9), 1:8, 1:8), L) == 0
end

@testset "calls are checked" begin
    a = rand(4)
    @test_throws "must have dtype float64" difference(a=[1, 2])
    @test_throws "must have shape" difference(; a, out=zeros(4))
    @test_throws "must not overlap" difference(; a, out=view(a, 1:3))
    @test_throws "'a' is missing" difference(out=zeros(3))
    @test_throws "'b' is not one of" difference(; a, b=1)
    @test_throws "must be a strided array" difference(a=1.0:4.0)
    @test_throws "must be a strided array" difference(a=view(a, [1, 3]))
    @test_throws "must be a strided array" difference(a=["x"])
    @test_throws "must be a number or an array" difference(a="x")
    @test_throws "by name" difference(a)
    @test difference(; a).out == diff(a)
end

@testset "scalars of type $T" for T in (Bool, Int8, UInt64, Float32, ComplexF32, ComplexF64)
    run = typed(make_kernel("{ [i] : 1 <= i <= n }", "out[i] = s"); s=T)
    s = T <: Complex ? T(1.5, -2) : typemax(T)
    @test run(; s, n=2).out::Vector{T} == [s, s]
end

@testset "temporaries on the heap" begin
    run = typed(make_kernel("{ [i, j] : 1 <= i, j <= n }",
                            ["<> t[i] = a[i]", "b[j] = t[n + 1 - j]"]); a=Int)
    @test run(a=[1, 2, 3]).b == [3, 2, 1]
end

@testset "tasks share a program" begin
    inputs = [rand(n) for n in 2:200]
    @test fetch.([Threads.@spawn difference(; a).out for a in inputs]) == diff.(inputs)
end

@testset "the plain function" begin
    a, out = [1.0, 4, 9], zeros(2)
    @test [v.name for v in arguments(difference)] == [:a, :n, :out]
    GC.@preserve difference @ccall $(address(difference))(a::Ptr{Float64}, 2::Int,
                                                          out::Ptr{Float64})::Cvoid
    @test out == [3, 5]
end

@testset "tiers, bytes, the cache and progress" begin
    kernel =
        add_dtypes(make_kernel("{ [i] : 1 <= i <= n }", "b[i] = 7 * a[i]"; name=:sevenfold); a=Int)
    @test occursin("sevenfold(", generate_code(kernel).source)
    @test_throws InterruptException with_progress(() -> compile(kernel),
                                                  _ -> throw(InterruptException()))
    run = compile(kernel; tiered=true)
    @test run(a=[1]).b == [7]
    wait(run)
    @test is_optimized(run)
    @test from_bytes(Program, to_bytes(run))(a=[2]).b == [14]
    @test from_bytes(Kernel, to_bytes(kernel)) == kernel
    @test_throws "PolyloomError(:format)" from_bytes(Kernel, to_bytes(kernel)[1:end-1])
    builds = cache_stats().builds
    compile(kernel)
    @test cache_stats().builds == builds
    clear_cache()
    @test cache_stats().disk_entries == 0
    phases = String[]
    @test with_progress(() -> compile(kernel), phase -> push!(phases, phase)) isa Program
    @test !isempty(phases)
    @test repr(run) == "Program sevenfold(a::Int64[n], b::Int64[n], n::Int64)"
end
