using Polyloom, Random, Test

@testset "an atomic scatter on $count threads" for count in (1, 3)
    before = thread_count()
    set_thread_count(count)
    @test thread_count() == count
    kernel = add_dtypes(make_kernel("{ [i] : 1 <= i <= n }", "counts[bin[i]] += 1"),
                        (:bin, :counts) => Int)
    @test_throws PolyloomError compile(tag_inames(kernel; i="g.0"))
    bin, counts = rand(Xoshiro(1), 1:5, 200_000), zeros(Int, 5)
    compile(tag_inames(make_atomic(kernel); i="g.0"))(; bin, counts)
    @test counts == [sum(bin .== value) for value in 1:5]
    set_thread_count(before)
end

@test_throws PolyloomError set_thread_count(-1)
