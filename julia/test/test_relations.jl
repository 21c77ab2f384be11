using Polyloom, Test

range = isl"{ [i] : 1 <= i <= n }"
shift = isl"{ [i] -> [j] : j = i + 2 }"

@testset "sets and maps" begin
    @test (is_map(shift), is_map(range)) == (true, false)
    @test (parameter_names(range), input_names(shift), output_names(shift)) == ([:n], [:i], [:j])
    @test shift(range) == image(intersect_domain(shift, range)) == isl"{ [j] : 3 <= j <= n + 2 }"
    @test domain(intersect_range(shift, shift(range))) == range
    @test (inv(shift) ∘ shift)(range) == range
    @test is_injective(shift) && !is_injective(isl"{ [i] -> [j] : j = 0 }")
    even = range ∩ isl"{ [i] : i mod 2 = 0 }"
    @test even ⊆ range && even ∪ setdiff(range, even) == range && isempty(setdiff(even, range))
    @test rename(range, :i => :k, :n => :m) == isl"{ [k] : 1 <= k <= m }"
    @test project_out(range, :n) == isl"{ [i] : i >= 1 }"
    @test bounds(range, :i) == ("1", "n")
    @test constant_bounds(range, :i) == (1, nothing)
    @test length(Set([range, isl"{ [i] : 0 < i < n + 1 }"])) == 1
    @test eval(Meta.parse(repr(shift))) == shift
    @test_throws PolyloomError isl"{ [i] : "
end

@testset "facts of a kernel" begin
    kernel = make_kernel(range, "a[i + 1] = a[i] {id=step}")
    @test only(domains(kernel)) == domain(kernel, :i) == range
    written = only(filter(fact -> fact.kind === :write, accesses(kernel, :a)))
    @test image(written.relation) == isl"{ [axis0] : 2 <= axis0 <= n + 1 }"
    flow = only(dependences(kernel))
    @test (flow.kind, flow.variable, flow.statement, flow.sink) == (:flow, :a, :step, :step)
    @test flow.is_exact
    @test startswith(repr(flow), "flow of a from step to step: ")
end
