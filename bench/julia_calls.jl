# What a checked call from Julia costs, beside the unchecked call of the same function.
using Polyloom

const CALLS = 100_000

nanoseconds(f::F) where {F} =
    1e9 * minimum(@elapsed(for _ in 1:CALLS; f(); end) for _ in 1:10) / CALLS

function measure(program, a, out)
    plain = address(program)
    checked() = (program(; a, out); nothing)
    unchecked() = @ccall $plain(a::Ptr{Float64}, length(a)::Int, out::Ptr{Float64})::Cvoid
    times = round.((nanoseconds(checked), nanoseconds(unchecked)); digits=1)
    bytes = @allocated checked()
    println("a checked call: $(times[1]) ns and $bytes bytes; the plain function: $(times[2]) ns")
    return bytes == 0
end

kernel = add_dtypes(make_kernel("{ [i] : 1 <= i <= n }", "out[i] = 2 * a[i]"); a=Float64)
exit(measure(compile(kernel), rand(8), zeros(8)) ? 0 : 1)
