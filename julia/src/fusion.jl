# Stencil kernels in sequence, over steps of time, and fused into one sweep.

export chain_kernels, repeat_kernel, fuse_stencils

"Runs the kernels one after the other, each in loops of its own."
chain_kernels(kernels) = with_pointers(collect(Kernel, kernels)) do count, pointers
    new_kernel(plm_chain_kernels, count, pointers)
end

"""
    repeat_kernel(kernel, count; swaps, varying, counter, iname)

Runs the kernel `count` times, a number or a name, in a new loop called `iname` or else `t`. A swap
such as `:a => :b` or `"a:b"` means `a, b = b, a` after each step. The `varying` arguments get a first
axis over the steps. The scalar argument `counter` becomes the number of the step, from 0.
"""
repeat_kernel(kernel::Kernel, count::Union{Integer,Name}; swaps=nothing, varying=nothing,
              counter=nothing, iname=nothing) =
    new_kernel(plm_repeat_kernel, kernel, text(count), text(swaps), text(varying), text(counter),
               text(iname))

"""
    fuse_stencils(kernel; scratch, time_iname, steps, tiles, tile_tag="g.0", row_tag="vec", within)

Runs consecutive loop nests as one sweep, each shifted as its dependences need. The `scratch` arrays
stop being arguments, and shrink to ring buffers. With `time_iname`, a sweep takes `steps` iterations
of that loop. `tiles` are lengths on the nests' axes, outermost first, with 0 for none. Steps and
tiles that are left out are chosen. Either tag may be `"for"`.
"""
fuse_stencils(kernel::Kernel; scratch=nothing, time_iname=nothing, steps::Integer=0, tiles=(),
              tile_tag="g.0", row_tag="vec", within=nothing) =
    new_kernel(plm_fuse_stencils, kernel, text(scratch), text(time_iname), steps, length(tiles),
               collect(Int64, tiles), text(tile_tag), text(row_tag), text(within))
