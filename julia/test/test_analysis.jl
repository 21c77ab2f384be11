using Polyloom, Test

kernel = add_dtypes(make_kernel("{ [i] : 1 <= i <= n }", "b[i] = a[i] * a[i + 1] + 1"); a=Float64)

@testset "counts" begin
    @test evaluate_count(count_operations(kernel).flops; n=10) == 20
    reads = filter(access -> access.direction == "read", count_accesses(kernel).accesses)
    @test sum(evaluate_count(access.times; n=10) for access in reads) == 20
    @test all(access -> access.is_exact === true, reads)
    @test evaluate_count(count_footprints(kernel).footprint_bytes; n=10) == 8 * (11 + 10)
    @test_throws PolyloomError evaluate_count("n + m"; n=1)
end
