using Polyloom, Test

@testset "automatic schedules" begin
    product = add_dtypes(make_kernel("{ [i,j,k] : 1 <= i <= m and 1 <= j <= n and 1 <= k <= p }",
                                     "C[i,j] = C[i,j] + A[i,k] * B[k,j]"), (A=Float64, B=Float64, C=Float64))
    A, B = Float64.(reshape(1:(37 * 300), 37, 300) .% 7), Float64.(reshape(1:(300 * 29), 300, 29) .% 5)
    script = mktemp() do path, file
        redirect_stdout(() -> auto_schedule(product; print_steps=true), file)
        close(file)
        read(path, String)
    end
    @test occursin("pad_inames", script) && occursin("accumulation_to_reduction", script)
    replayed = Base.invokelatest(include_string(@__MODULE__, "function (kernel)\n$script end"), product)
    @test replayed == auto_schedule(product)
    @test compile(replayed)(; A, B).C == A * B

    double = add_dtypes(make_kernel("{ [i] : 1 <= i <= n }", "x[i] = 2*x[i]"), (x=Float64,))
    x = ones(100)
    tuned = autotune(double; x)
    @test x == ones(100)
    @test compile(tuned)(; x).x == fill(2.0, 100)
end
