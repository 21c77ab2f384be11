# What a first block does, up to the C compiler. No object of the library outlives it.

Stencils.@parallel_indices (i, j) rehearsal!(A, B, rate) = (A[i, j] = rate * (B[i+1, j] - B[i, j]); nothing)

let A = zeros(4, 4), B = ones(4, 4), Q = ones(4, 4), ranges = (1:3, 1:4)
    @fuse scratch=Q for step in 1:2
        Stencils.@parallel ranges rehearsal!(Q, B, 0.5 * step)
        Stencils.@parallel (1:2, 1:4) rehearsal!(A, Q, 0.5)
        step > 2 && println(sum(A))
        A, B = B, A
    end
    queue = Queue(Block("", Dict{Outline,Plan}(), false), Q)
    for step in 1:2
        begin_step!(queue)
        enqueue!(queue, record((rehearsal!, ranges, (Q, B, 0.5 * step)))::Launch)
        enqueue!(queue, record((rehearsal!, (1:2, 1:4), (A, Q, 0.5)))::Launch)
        A, B = B, A
    end
    sweep = Sweep(queue.steps, 1)
    outline = Outline(sweep, values_of(sweep), queue.scratch)
    overlaps(sweep)
    isequal(outline, outline) && hash(outline)
    try_fusing(outline, outline.scratch)
    empty!(PIECES)
end

precompile(flush!, (Queue, Bool))
precompile(Plan, (Outline,))
for rank in 1:3
    precompile(Polyloom.set_argument!, (Polyloom.Call, Int, Symbol, Stencils.Numbers{Float64,rank,Array{Float64,rank}}))
end
for type in (Int, Float64, Vector{Int}, Vector{Float64})
    precompile(Polyloom.set_argument!, (Polyloom.Call, Int, Symbol, type))
end
