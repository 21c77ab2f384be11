# What a first script does, up to the C compiler, so that Julia compiles little of it then.
module StencilWorkload

using ..Stencils, ..FiniteDifferences3D
using ..Stencils: Translator

# Keeps the methods of Base that are only reached by dynamic dispatch, too.
ccall(:jl_tag_newly_inferred_enable, Cvoid, ())

struct Material
    weights::NTuple{2,Float64}
    shift::Any
end

@init_parallel_stencil(Threads, Float64, 3)

@parallel function differences!(A::Data.Array, B::Data.Array, rate::Data.Number)
    @all(flux) = @d_xa(B) / rate
    @inn(A) = @inn(A) + rate * (@d2_xi(B) + @av_yi(flux)^2 + @maxloc(B) + @harm(B))
    @all(A) = max(@all(A), 0)
    return
end

@parallel_indices (I...) function constructs!(A, (B, C), material, n)
    i, j, k = I
    near(F; by=1) = F[min(i + by, size(F, 1)), clamp(j - 1, 1, size(F, 2)), mod1(k + 1, end)]
    (i == 1 || j % 2 == 0) && return nothing
    total = 0
    add(x) = total += x
    for q in 1:n, r in -1:1
        B[i, j, q] > 0.5 && break
        add(sqrt(abs(B[i, j, q])) * r)
    end
    if all(I .<= size(A))
        A[I...] = sum(map(near, (B, C))) + total + near(B; by=2) * material.weights[floor(Int, C[I...])] +
                  exp(material.shift)^1.5
    end
    return nothing
end

@parallel_indices (i, j) simple!(A, B) = (A[i, j] = B[i+1, j] - B[i, j]; nothing)
@parallel_indices i line!(A, B) = (A[i] = B[i+1] - B[i]; nothing)

function rehearse(f, ranges, arguments...)
    @nospecialize
    request = (f, ranges, arguments)
    translation = Translator.translate(request)
    Stencils.schedule(translation)
    code = Stencils.runner_code(translation)
    isequal(Stencils.recipe_of(translation, code), Stencils.recipe_of(translation, copy(code)))
    return Stencils.new_runner(typeof(request), Expr(:block, :(address = C_NULL), code))
end

let A = @zeros(4, 4, 4), B = @ones(4, 4, 4), cube = (1:4, 1:4, 1:4)
    @parallel differences!(A, B, 0.5)
    @parallel (1:3) line!(@rand(4), @fill(1, 4))
    rehearse(differences!, cube, A, B, 0.5)
    rehearse(constructs!, cube, A, (B, ones(Float32, 4, 4, 4)), Material((1.0, 2.0), 3.0), 2)
    rehearse(simple!, (1:3, 1:4), zeros(4, 4), ones(4, 4))
    rehearse(line!, (1:3,), zeros(4), ones(4))
end

foreach(rule -> precompile(rule, (Translator.Tracer, Vector{Any})), values(Translator.RULES))
ccall(:jl_tag_newly_inferred_disable, Cvoid, ())

end # module
