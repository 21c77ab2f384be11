# The time from starting Julia to a first stencil result, with an empty kernel cache, beside the
# same for a script of plain loops.
using Polyloom

const TARGET = 3

const PLAIN = """
function heat!(Next, T, rate)
    @inbounds for k in 2:size(T, 3)-1, j in 2:size(T, 2)-1
        @simd for i in 2:size(T, 1)-1
            t = T[i, j, k]
            x = (T[i+1, j, k] - t) - (t - T[i-1, j, k])
            y = (T[i, j+1, k] - t) - (t - T[i, j-1, k])
            z = (T[i, j, k+1] - t) - (t - T[i, j, k-1])
            Next[i, j, k] = t + rate * (x + y + z)
        end
    end
end
function main()
    T, Next = zeros(32, 32, 32), zeros(32, 32, 32)
    T[16, 16, 16] = 1
    heat!(Next, T, 0.1)
    println(maximum(Next))
end
main()
"""

const STENCIL = """
using Polyloom.Stencils, Polyloom.FiniteDifferences3D
@init_parallel_stencil(Threads, Float64, 3)
@parallel function heat!(Next, T, rate)
    @inn(Next) = @inn(T) + rate * (@d2_xi(T) + @d2_yi(T) + @d2_zi(T))
    return
end
function main()
    T, Next = @zeros(32, 32, 32), @zeros(32, 32, 32)
    T[16, 16, 16] = 1
    @parallel heat!(Next, T, 0.1)
    println(maximum(Next))
end
main()
"""

"The script's output and its seconds, in a new process."
function run_script(script::String)
    return mktempdir() do cache
        command = `$(Base.julia_cmd()) --startup-file=no --project=$(Polyloom.PACKAGE_ROOT) -e $script`
        timed = @timed read(addenv(command, "POLYLOOM_CACHE_DIR" => cache, "POLYLOOM_STRICT" => "1"), String)
        (output=timed.value, seconds=timed.time)
    end
end

runs = [(run_script(PLAIN), run_script(STENCIL)) for _ in 1:3]
plain, stencil = (minimum(pair[side].seconds for pair in runs) for side in 1:2)
println("first result: $(round(stencil; digits=2)) s, against $(round(plain; digits=2)) s for plain loops: ",
        "$(round(stencil / plain; digits=1)) times (target $TARGET)")
exit(all(a.output == b.output for (a, b) in runs) && stencil <= TARGET * plain ? 0 : 1)
