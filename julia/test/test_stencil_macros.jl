# ParallelStencil's spellings.
include("stencil_support.jl")

"What a macro's name says that it computes, by slices. This shares nothing with the macros."
function by_slices(name::String, A)
    operation, suffix = [split(name, "_"); ""]
    every = 1:ndims(A)
    along = isempty(suffix) ? every : [axis for axis in every if "xyz"[axis] in suffix]
    part(A, axis, from, less) = collect(selectdim(A, axis, from:size(A, axis)-less))
    inner(A, axes) = foldl((A, axis) -> part(A, axis, 2, 1), axes; init=A)
    average(A) = foldl((A, axis) -> (part(A, axis, 1, 1) + part(A, axis, 2, 0)) / 2, along; init=A)
    endswith(suffix, "i") && (A = inner(A, setdiff(every, along)))
    operation == "all" && return A
    operation == "inn" && return inner(A, along)
    operation == "d" && return diff(A; dims=along[1])
    operation == "d2" && return diff(diff(A; dims=along[1]); dims=along[1])
    operation == "av" && return average(A)
    operation == "harm" && return inv.(average(inv.(A)))
    neighbours = [inner(part(A, axis, from, 3 - from), setdiff(every, axis)) for axis in every for from in 1:3]
    return (operation == "maxloc" ? max : min).(neighbours...)
end

@testset "the macros of $(rank)D" for (rank, count) in ((1, 8), (2, 24), (3, 48))
    source = getglobal(Polyloom, Symbol("FiniteDifferences$(rank)D"))
    macros = [name for name in names(source) if startswith(String(name), "@") && name != Symbol("@within")]
    @test length(macros) == count
    @test isempty(Docs.undocumented_names(source))
    A = noise(0.5:0.01:2, (6, 5, 4)[1:rank]...)
    expected = Tuple(by_slices(String(name)[2:end], A) for name in macros)
    statements = [:(@all(results[$k]) = $(Expr(:macrocall, name, nothing, :A))) for (k, name) in pairs(macros)]
    script = Module()
    kernel = Core.eval(script, Expr(:toplevel, :(using Polyloom.Stencils, Polyloom.$(nameof(source))),
        :(@init_parallel_stencil(Threads, Float64, $rank)), :(@parallel function every!(results, A) $(statements...) end)))
    results = map(zero, expected)
    invokelatest(() -> strictly(() -> @parallel kernel(results, A)))
    @test [name for (name, a, b) in zip(macros, results, expected) if !(a ≈ b)] == []
end

module Script
using Polyloom.Stencils, Polyloom.FiniteDifferences2D, Test

const USE_GPU = false
@static if USE_GPU
    @init_parallel_stencil(CUDA, Float32, 2)
else
    @init_parallel_stencil(package=Threads, numbertype=Float32, ndims=2, inbounds=true)
end

"Takes one step."
@parallel function step!(Next::Data.Array, T::Data.Array{2}, rate::Data.Number)
    @all(qx) = -rate * @d_xi(T)
    @all(qy) = -rate * @d_yi(T)
    @inn(Next) = @inn(T) - (@d_xa(qx) + @d_ya(qy))
    return
end

@parallel inbounds = true memopt = false function step!(A::Data.Array{N}, B) where {N}
    twice = 2
    @inn_x(A) = @av_xa(B)
    @inn_y(A) += twice
    return
end

macro flux(ix, iy)
    return esc(:(T[$ix+1, $iy] - T[$ix, $iy]))
end

@parallel_indices (ix, iy) @inline function named!(A, T)::Nothing
    if @within("@inn", A)
        @inbounds @inn(A) = @flux(ix, iy)
    end
    return
end

@parallel_indices (I...) ndims = (1, 3) N = ndims function ranks!(A::Data.Array{N})
    A[I...] = sum(I)
    return
end

@views function run()
    T, Next = @rand(7, 6), @zeros(7, 6)
    @hide_communication (2, 2) begin
        @parallel step!(Next, T, 0.1f0)
    end
    qx, qy = -0.1f0 * diff(T[:, 2:end-1]; dims=1), -0.1f0 * diff(T[2:end-1, :]; dims=2)
    @test Next[2:end-1, 2:end-1] == T[2:end-1, 2:end-1] - (diff(qx; dims=1) + diff(qy; dims=2))
    A = @zeros(4, 3)
    @parallel_async step!(A, Float32[1 1 1; 3 3 3; 7 7 7])
    @synchronize
    @test A == [0 2 0; 2 2 2; 5 5 5; 0 2 0]
    @parallel named!(Next, T)
    @test Next[2:end-1, 2:end-1] == diff(T; dims=1)[1:end-1, 1:end-2]
    line, cube = @zeros(3), @zeros(2, 2, 2)
    @parallel ranks!(line)
    @parallel ranks!(cube)
    @test line == 1:3 && cube[2, 1, 2] == 5
end

@testset "a script" begin
    withenv(run, "POLYLOOM_STRICT" => "1")
    @test occursin("Takes one step.", string(@doc step!))
    @test Data.Number === Float32 && Data.Array{2} === Matrix{Float32} && (@ones(2), @ones(3)) isa Data.ArrayTuple
    @test (a=1.0f0,) isa Data.NamedNumberTuple && (1.0f0,) isa Data.NumberCollection
    @test @fill(3, 2) isa Vector{Float32} && @fill(3, 1, 2, eltype = Int) == [3 3] && @zeros((1, 2)) == [0 0]
    @test @falses(2) == [false, false] && @trues(1, 1) isa Matrix{Bool} && @fill!(@zeros(1), 2) == [2]
end
end # module

@testset "misuse is named" begin
    expand(code) = macroexpand(Script, code)
    @test_throws "call @init_parallel_stencil" macroexpand(@__MODULE__, :(@zeros(3)))
    @test_throws "not Abacus" expand(:(@init_parallel_stencil(Abacus, Float64, 2)))
    @test_throws "no option `speed`" expand(:(@parallel speed = 1 f(A)))
    @test_throws "needs indices such as" expand(:(@parallel_indices 1 f(A) = 1))
    @test_throws "keyword arguments" expand(:(@parallel f(A; x=1) = 1))
    @test_throws "@d_xa cannot be assigned to" expand(:(@parallel f(A) = @d_xa(A) = 1))
    @test isempty(Docs.undocumented_names(Stencils))
end

@testset "the examples find their exact solutions" begin
    function results(name, variables)
        script = Module()
        path = joinpath(Polyloom.PACKAGE_ROOT, "examples", name)
        redirect_stdout(() -> strictly(() -> Base.include(script, path)), devnull)
        return Core.eval(script, variables)
    end
    @test isapprox(results("heat_diffusion.jl", :(peak, exact))...; rtol=1e-4)
    @test results("acoustic_wave.jl", :deviation) < 1e-4
end
