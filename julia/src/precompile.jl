# What a first script does. No C compiler runs here, and no object of the library outlives it.
if Base.generating_output()
    let kernel = make_kernel("{ [i] : 1 <= i <= n }", "out[i] = a[i]")
        kernel = split_iname(add_dtypes(kernel; a=Float64), :i, 4)
        generate_code(kernel)
        repr("text/plain", kernel)
        arguments(kernel)
    end
    precompile(compile, (Kernel,))
    precompile(Program, (Executable, Recipe))
    for T in (Float64, Float32), N in 1:3
        precompile(new_output!, (Call, Int, Symbol, Type{Array{T,N}}))
    end
    # Another signature shares no code with this one, but it does share the generators.
    let types = Tuple{Vector{Float64},Int,Float64,Vector{Float64}},
        flags = ((false, true), (false, false), (false, false), (true, true))

        precompile(call_program, (Program{(:a, :n, :s, :out),types,flags},
                                  @NamedTuple{a::Vector{Float64}, s::Float64}))
    end
end
