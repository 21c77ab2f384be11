using Polyloom, Random, Test

@testset "an atomic scatter on $count threads" for count in (1, 3)
    before = thread_count()
    set_thread_count(count)
    @test thread_count() == count
    kernel = add_dtypes(make_kernel("{ [i] : 1 <= i <= n }", "counts[bin[i]] += 1"),
                        (:bin, :counts) => Int)
    @test_throws "cannot run in parallel" compile(tag_inames(kernel; i="g.0"))
    bin, counts = rand(Xoshiro(1), 1:5, 200_000), zeros(Int, 5)
    compile(tag_inames(make_atomic(kernel); i="g.0"))(; bin, counts)
    @test counts == [sum(bin .== value) for value in 1:5]
    set_thread_count(before)
end

@testset "a negative count is refused" begin
    @test_throws "number of threads" set_thread_count(-1)
end

const SHIFT = make_kernel("{ [i] : 1 <= i <= n }", "b[i] = a[i + 1]", [ArrayArg(:a, Float64), "..."])

@noinline abandon(on_collection) = (finalizer(_ -> on_collection(), Ref(0)); nothing)

"Calls `action` once from within the library."
function inside_library(action)
    pending = Function[action]
    return with_progress(() -> generate_code(SHIFT), _ -> isempty(pending) || pop!(pending)())
end

@testset "finalizers wait until the library has returned" begin
    events = Symbol[]
    inside_library() do
        abandon(() -> push!(events, :finalized))
        GC.gc()
        push!(events, :collected)
    end
    GC.gc(false)
    @test events == [:collected, :finalized]
end

@testset "isl allocates through Julia while other tasks make garbage" begin
    expected = generate_code(split_iname(SHIFT, :i, 4)).source
    work() = all(1:50) do _
        foreach(_ -> big(3)^100_000, 1:20)
        generate_code(split_iname(SHIFT, :i, 4)).source == expected
    end
    @test all(fetch, [Threads.@spawn work() for _ in 1:4])
end
