using Polyloom, Test

@testset "quoted Julia means what it does in Julia" begin
    a = [1.5, -2.0, 0.25, 7.0]
    for code in (:(2a[i]^2 - a[i] / 3 + -i), :(1 < i <= 3 && !(a[i] > 0) ? sqrt(abs(a[i])) : 2π),
                 :(fld(-i, 3) + mod(-i, 3) + (i << 2) ⊻ 1), :(Float32(a[i]) * 0.1f0),
                 :(round(a[i] + 1)), :(a[i] * $(2 + 3im)), :(ifelse(i == 2 || i ≥ 4, max(a[i], 1.0), -Inf)))
        b = Builder()
        declare!(b, ArrayArg(:a, Float64, :n))
        infer_arguments!(b)
        add_range!(b, :i, 1, :n)
        assign!(b, :(out[i]), code)
        @test compile(finish!(b))(; a).out == @eval let a = $a; [$code for i in 1:4] end
    end
    @test_throws "rounds toward zero" expression(Builder(), :(i ÷ 2))
    @test_throws "cannot hold" expression(Builder(), :(a.b))
    @test_throws "another builder" expression(Builder(), expression(Builder(), 1))
end

@testset "blocks, rules, tables and reductions" begin
    table = [1 2 3; 4 5 6]
    b = Builder(:mixed)
    declare!(b, TemporaryVariable(:table; initializer=table))
    declare!(b, "...")
    add_domain!(b, isl"{ [i, j] : 1 <= i <= 2 and 1 <= j <= 3 }")
    add_range!(b, :k, 1, 3)
    add_rule!(b, :weighted, (:x, :y), :(y * table[x, y]))
    total = expression(b, :(sum(j, weighted(i, j))))
    assign!(b, :(sums[i]), :($total + 1); id=:first)
    for_loop!(b, :k) do
        when!(b, :(k == 1) => () -> assign!(b, :(kind[k]), 10),
              :(k == 2) => () -> assign!(b, :(kind[k]), 20);
              otherwise=() -> add_text!(b, "kind[k] = 30"))
    end
    kernel = finish!(b)
    @test compile(kernel)() == (kind=[10, 20, 30], sums=table * (1:3) .+ 1)
    @test nameof(kernel) === :mixed
    @test sort(inames(kernel)) == [:i, :j, :k]
    @test only(temporaries(kernel)).shape == ["2", "3"]
    @test occursin("weighted", repr("text/plain", kernel))
    @test length(Set([kernel, from_bytes(Kernel, to_bytes(kernel)), deepcopy(kernel)])) == 1
end

@testset "calls" begin
    double = make_kernel("{ [k] : 1 <= k <= 3 }", "y[k] = k * x[k]", "y, x"; name=:double)
    b = Builder()
    infer_arguments!(b)
    add_domain!(b, "{ [e, i] : 1 <= e <= n and 1 <= i <= 3 }")
    add_call!(b, :double, [subarray(b, :i, :(B[i, e]))], [subarray(b, :i, :(A[i, e]))])
    kernel = inline_callable_kernel(merge(finish!(b), double), :double)
    A = rand(3, 4)
    @test compile(add_dtypes(kernel; A=Float64))(; A).B == (1:3) .* A

    b = Builder()
    foreach(v -> declare!(b, v), (ArrayArg(:a, Int, 2), ValueArg(:p; c_type="void *")))
    add_verbatim!(b, "a[1] = OFFSET + plus(*(long *)p);"; reads=:p, writes=:a)
    kernel = add_preamble(finish!(b), "static long plus(long x) { return x + 1; }")
    run, cell = compile(add_build_flags(kernel; cflags="-DOFFSET=10", libraries="m")), [5]
    @test GC.@preserve cell run(p=pointer(cell)).a == [0, 16]
    @test_throws "not contiguous" run(a=view(zeros(Int, 4), 1:2:3), p=pointer(cell))
end

@testset "errors name their kind and place" begin
    failure = try make_kernel("{ [i] : 1 <= i <= n }", "a[i] = 1\nb[i] = (") catch e; e end
    @test failure isa PolyloomError && failure.kind === :syntax
    @test occursin("line 2", failure.message)
    @test_throws "no element type" ArrayArg(:a, BigFloat)
    @test_throws "an address space must be" TemporaryVariable(:t; address_space=:shared)
end
