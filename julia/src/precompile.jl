# What a first script does. No C compiler runs here, and no object of the library outlives it.
if ccall(:jl_generating_output, Cint, ()) == 1
    let kernel = make_kernel("{ [i] : 1 <= i <= n }", "out[i] = a[i]")
        kernel = split_iname(add_dtypes(kernel; a=Float64), :i, 4)
        generate_code(kernel)
        repr("text/plain", kernel)
        arguments(kernel)
    end
    precompile(compile, (Kernel,))
    precompile(Program, (Executable, Recipe))
end
