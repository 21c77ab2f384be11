export auto_schedule, autotune

"Calls an ABI function that gives a kernel and its steps."
function scheduled(f, print_steps::Bool, arguments...)
    steps = Ref{Cstring}()
    kernel = new_kernel(f, steps, arguments...)
    lines = split(unsafe_string(steps[]), '\n'; keepempty=false)
    plm_free(pointer(steps[]))
    print_steps && println(isempty(lines) ? "# The kernel stays as it is." : join("kernel = " .* lines, '\n'))
    return kernel
end

"""
    auto_schedule(kernel; target=:c, keep_rounding=false, print_steps=false)

Chooses the order of the loops, tiles, buffers, vectors and threads. With `keep_rounding`, no sum is
reordered. `print_steps` prints the transformations as a script to edit.
"""
auto_schedule(kernel::Kernel; target::Name=:c, keep_rounding::Bool=false, print_steps::Bool=false) =
    scheduled(plm_auto_schedule, print_steps, kernel, text(target), flag(keep_rounding, PLM_KEEP_ROUNDING))

"""
    autotune(kernel; fast_math=false, keep_rounding=false, print_steps=false, arguments...)

Times variations of [`auto_schedule`](@ref) on the arguments of a call, which stay as they are, and
gives the fastest kernel. The cache keeps the choice for their sizes.
"""
function autotune(kernel::Kernel; fast_math::Bool=false, keep_rounding::Bool=false,
                  print_steps::Bool=false, arguments...)
    best = Ref(kernel)
    call_program(compile(kernel; fast_math), values(arguments),
                 call -> best[] = scheduled(plm_autotune, print_steps, call, flag(keep_rounding, PLM_KEEP_ROUNDING)))
    return best[]
end
