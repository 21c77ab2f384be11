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

@testset "cycles of assembly and of kernels" begin
    mktemp() do model, file
        write(file, "llvm = off\nports = A\nwidth = 4\nimulq %rax, %rbx ; latency=3 A=1\n")
        close(file)
        loop = analyze_assembly("imulq %rcx, %rax"; cpu="toy", model)
        @test (loop.cycles, loop.bottleneck, loop.pressure.A) == (3, "recurrence", 1)
    end
    analysis = analyze(make_kernel("{ [i] : 1 <= i <= n }", "a[i] = 0.5*i {id=ramp}"); n=100)
    @test (analysis.roofline.flops, analysis.roofline.traffic_bytes) == (100, 800)
    @test analysis.loops[1].statements == ["ramp"]
    @test analysis.machine.peak == measure_machine().peak
end
