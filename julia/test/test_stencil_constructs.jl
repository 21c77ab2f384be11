# Each kind of Julia that kernels are made of.
include("stencil_support.jl")
@init_parallel_stencil(Threads, Float64, 2)

const INNER = (2:18, 2:8)
const WHOLE = (1:19, 1:9)
field() = noise(19, 9)

@testset "calls" begin
    slope(F, i, j; scale=1, shift=0.0) = (F[i+1, j] - F[i-1, j]) * scale + shift
    weight(::Val{:left}) = 0.25
    weight(::Val{:right}) = 0.75
    power(x, n) = n == 0 ? one(x) : x * power(x, n - 1)
    @parallel_indices (i, j) function calls!(A, B, side, rule)
        A[i, j] = slope(B, i, j) + slope(B, i, j; shift=B[i, j], scale=3) * weight(side) + power(rule(B[i, j]), 3)
        return nothing
    end
    @test agrees(calls!, INNER, field(), field(), Val(:left), abs)
    @test agrees(calls!, INNER, field(), field(), Val(:right), x -> 2x)
end

@testset "types decide as they do in Julia" begin
    kind(::Float32) = 1
    kind(::Integer) = 2
    kind(_) = 3
    @parallel_indices (i, j) function types!(A::AbstractMatrix{T}, B, extra, S) where {T}
        x = B[i, j]
        A[i, j] = kind(x) + (x isa Float64 ? 10 : 20) + (typeof(i) === Int ? 100 : 200) + eps(T) + S(0.1)
        eltype(B) == Float32 && hasproperty(complex(x), :re) && (A[i, j] *= 2)
        extra === nothing || (A[i, j] += extra)
        x === 0.0 && (A[i, j] = -1)
        return nothing
    end
    @test agrees(types!, WHOLE, field(), noise([0.0, -0.0, 1.5], 19, 9), nothing, Float32)
    @test agrees(types!, WHOLE, field(), noise(Float32, 19, 9), 2, Float64)
    @test agrees(types!, WHOLE, field(), noise(Int8, 19, 9), 2, Float32)
end

@testset "branches" begin
    @parallel_indices (i, j) function branches!(A, B, C, limit)
        x = B[i, j]
        x > 1.5 && return nothing
        if i == 1 || i == size(A, 1)
            y = 0
        elseif j > 1 && x < limit
            y = B[i-1, j] + B[i+1, j-1]
        else
            y = ifelse(x > 0, x, -B[i+1, j])
        end
        source = x > 0 ? B : C
        isodd(i + j) || (y += source[i, j])
        A[i, j] = y / 3
        j in 3:5 && (C[i, j] = clamp(y, -0.5, 0.5))
        return nothing
    end
    @test agrees(branches!, WHOLE, field(), field(), field(), 0.3)
end

@testset "edges" begin
    @parallel_indices (i, j) function edges!(A, B, C)
        nx, ny = size(B)
        A[i, j] = B[max(i - 1, 1), j] + B[min(i + 1, nx), clamp(j + 1, 1, ny)] + B[mod1(i - 2, nx), j%ny+1]
        if i < nx && 1 < j <= ny ÷ 2
            C[i, j] = B[i+1, j-1]
        end
        return nothing
    end
    for (nx, ny) in ((19, 9), (1, 1), (2, 5), (40, 2))
        @test agrees(edges!, (1:nx, 1:ny), noise(nx, ny), noise(nx, ny), noise(nx, ny))
    end
end

@testset "kernels that only have edges, or only one index" begin
    @parallel_indices (i, j) function walls!(A)
        if i == 1
            A[i, j] = j
        elseif i == size(A, 1) || j == 1
            A[i, j] = -i
        end
        return nothing
    end
    @test agrees(walls!, WHOLE, field())
    @parallel_indices i ring!(A, B) = (A[i] = B[mod1(i + 1, length(B))] - B[max(i - 1, 1)]; nothing)
    @test agrees(ring!, (1:100_000,), noise(100_000), noise(100_000))
    @test_throws BoundsError strictly(() -> @parallel ring!(noise(9), noise(5)))
end

@testset "splatted indices" begin
    @parallel_indices (I...) function splats!(A, B)
        if all(I .< size(B))
            A[I...] = B[(I .+ 1)...] - B[CartesianIndex(I)+CartesianIndex(1, 0)] + sum(I) * prod(ntuple(d -> I[d] - d, Val(2)))
        end
        return nothing
    end
    @test agrees(splats!, WHOLE, field(), field())
end

struct Phase{T}
    density::T
    expansion::T
end

mutable struct Model
    heat::Data.Array
    step::Float64
    name::String
    options
end

@enum Wall free fixed

@testset "structs" begin
    density(phase::Phase, (; heat)) = phase.density * (1 - phase.expansion * heat) * cosd(phase.density)
    @parallel_indices (i, j) function structs!(A, model, phases, which, wall)
        phase = phases[which[i, j]]
        A[i, j] = density(phase, (heat=model.heat[i, j], unused=j)) * model.step + model.options.offset
        wall == fixed && model.options.mode === :double && (A[i, j] *= Phase(2.0, A[i, j]).density)
        return nothing
    end
    phases = (Phase(2.0, 0.1), Phase(3.0, 0.2), Phase(1.0f0, 0.3f0))
    model = Model(field(), 0.1, "first", (offset=1, mode=:double))
    @test agrees(structs!, WHOLE, field(), model, phases, noise(1:3, 19, 9), fixed)
    model.step, model.options = 0.7, (offset=2.5, mode=:single)
    @test agrees(structs!, WHOLE, field(), model, phases, noise(1:3, 19, 9), fixed)
    @test_throws BoundsError strictly(() -> @parallel WHOLE structs!(field(), model, phases, fill(4, 19, 9), free))
end

@testset "closures" begin
    offset = 0.5
    @parallel_indices (i, j) function closures!(A, B)
        # Julia boxes both of these.
        i += 1
        total = 0.0
        gather(di, dj) = B[i+di, j+dj] > 0 && (total += B[i+di, j+dj])
        gather(0, 0)
        for dj in 1-j:size(B, 2)-j
            gather(-1, dj)
        end
        A[i, j] = (x -> x + offset)(total)
        return nothing
    end
    @test agrees(closures!, INNER, field(), field())
end

@testset "loops and ranges that reach the ends of Int" begin
    @parallel_indices (i, j) function halvings!(A, B, first, most)
        x, k = abs(B[i, j]), first
        while k < most && x > 1e-9
            x, k = x / 2, k + 1
        end
        A[i, j] = k - first
        return nothing
    end
    for (first, most) in ((0, 12), (0, 10^12), (0, typemax(Int)), (typemin(Int), typemax(Int)), (5, typemin(Int)))
        @test agrees(halvings!, WHOLE, field(), field(), first, most)
    end
    @parallel_indices (i, j) within!(A, B, low, high) = (A[i, j] = (B[i, j] in low:5) + 2(B[i, j] in high:-1:5); nothing)
    @test agrees(within!, WHOLE, field(), noise(1:9, 19, 9), typemin(Int), typemax(Int))
end

@testset "a sorting network of integers" begin
    @parallel_indices (i, j) function median!(A, B)
        v = ntuple(k -> B[i+(k-1)%3-1, j+(k-1)÷3-1], Val(9))
        exchange(v, k) = Base.setindex(Base.setindex(v, min(v[k], v[k+1]), k), max(v[k], v[k+1]), k + 1)
        for last in 8:-1:4, k in 1:last
            v = exchange(v, k)
        end
        A[i, j] = v[5]
        return nothing
    end
    @test agrees(median!, INNER, field(), noise(1:99, 19, 9))
end

@testset "a loop over a sparse row ends with that row" begin
    @parallel_indices i function rows!(y, starts, columns, values, x)
        for k in starts[i]:starts[i+1]-1
            y[i] += values[k] * x[columns[k]]
        end
        return nothing
    end
    @test agrees(rows!, (1:4,), noise(4), [1, 3, 3, 30, 31], noise(Int32(1):Int32(7), 30), noise(30), noise(7))
    # Were each row to go on idly to the end of the arrays, this would take hours.
    rows, starts = 10^6, cumsum([1; noise(0:3, 10^6)])
    @test agrees(rows!, (1:rows,), noise(rows), starts, noise(1:9, starts[end]), noise(starts[end]), noise(9))
end

@testset "inner loops" begin
    @parallel_indices (i, j) function window!(A, B)
        total = 0
        for dj in -1:1, k in i-1:i+1
            (k == i && dj == 0) && continue
            total += B[k, j+dj]
        end
        for I in CartesianIndices((-1:1, -1:1))
            total -= B[CartesianIndex(i, j)+I] / 8
        end
        A[i, j] = total + sum(B[i+di, j+dj] for di in -1:1, dj in 0:1)
        return nothing
    end
    @test agrees(window!, INNER, field(), field())

    @parallel_indices (i, j) function columns!(A, B, n)
        total, previous, current = 0, 1.0, 2.0
        for k in 1:n
            total += B[i, j, k]
            previous, current = current, previous + B[i, j, k]
            B[i, j, k] = total
        end
        for k in size(B, 3):-2:j
            total -= B[i, j, k]
        end
        A[i, j] = total / 3 + previous + sum(B[i, j, k]^2 for k in axes(B, 3))
        return nothing
    end
    for n in (0, 1, 2, 21)
        @test agrees(columns!, WHOLE, field(), noise(19, 9, 21), n)
    end

    @parallel_indices i function backwards!(A, starts, stride)
        for k in size(A, 2)-1:-1:1
            A[i, k] -= A[i, k+1]
        end
        for k in reverse(2:Int(starts[i]))
            A[i, k-1] += A[i, k]
        end
        for k in starts[i]:starts[i+1], l in 1:stride:k
            A[i, l] += k
        end
        for I in CartesianIndices((i:i, stride:size(A, 2)))
            A[I] *= I[2]
        end
        return nothing
    end
    @test agrees(backwards!, (1:19,), field(), noise(Int32(0):Int32(9), 20), 2)

    function first_above(B, i, j, limit)
        for k in axes(B, 3)
            B[i, j, k] > limit && return k
            B[i, j, k] < -limit && break
        end
        return 0
    end
    @parallel_indices (i, j) function searches!(A, B)
        root, steps = 1.0, 0
        while abs(root^2 - abs(A[i, j])) > 1e-9 && steps < 50
            root = (root + abs(A[i, j]) / root) / 2
            steps += 1
        end
        A[i, j] = root + steps + 100first_above(B, i, j, 1.5)
        return nothing
    end
    @test agrees(searches!, WHOLE, field(), noise(19, 9, 21))
end

@testset "tuples of arrays" begin
    @parallel_indices (i, j) function tuples!(outputs::NTuple{N}, inputs, steps) where {N}
        values = map(F -> F[i, j], inputs)
        for (k, F) in enumerate(outputs)
            F[i, j] = k * sum(values) + maximum(abs, values) + sum(steps .* (values.x, values.y))
        end
        ntuple(k -> outputs[k][i, j] += k, Val(N))
        return nothing
    end
    @test agrees(tuples!, WHOLE, (field(), field(), field()), (x=field(), y=field()), (0.5, 2))
end

@testset "many arguments" begin
    names = [Symbol(:F, k) for k in 1:33]
    @eval @parallel_indices (i, j) function many!(A, $(names...))
        A[i, j] = +($((:($k * $name[i, j]) for (k, name) in pairs(names))...))
        return nothing
    end
    @test invokelatest(() -> agrees(many!, WHOLE, (field() for _ in 1:34)...))
end

@testset "kinds of arrays" begin
    @parallel_indices (i, j) function arrays!(A, B, x, mask)
        A[i, j] = mask[i, j] ? B[i, j] * x[i] : B[end-i+1, begin] + A[i+(j-1)*size(A, 1)]
        return nothing
    end
    mask = noise(Bool, 19, 9)
    @test agrees(arrays!, WHOLE, view(noise(25, 12), 3:21, 2:10), view(noise(3, 19, 20), 2, :, 18:-2:2), LinRange(0, 1, 19), mask)
    @test agrees(arrays!, WHOLE, field(), noise(9, 19)', 0.1:0.1:2.0, BitArray(mask))
    @test agrees(arrays!, WHOLE, noise(ComplexF64, 19, 9), noise(ComplexF32, 19, 9), noise(ComplexF64, 19), mask)

    @parallel_indices k linear!(A, B) = (A[k] = 2B[k] + k; nothing)
    @test agrees(linear!, (1:171,), field(), view(noise(20, 9), 2:20, :))

    @views @parallel_indices (i, j) function slices!(A, B)
        column = B[:, j]
        A[i, j] = column[i+1] + sum(B[i-1:i+1, j])
        return nothing
    end
    @test agrees(slices!, INNER, field(), field())

    @views @parallel_indices (i, j) broadcasts!(A, B) = (A[i, j, :] .+= 2 .* B[i, j, :]; nothing)
    @test agrees(broadcasts!, WHOLE, noise(19, 9, 3), noise(19, 9, 3))

    @parallel_indices (i,) scatter!(totals, bins, values) = (totals[bins[i]] = totals[bins[i]] / 2 + values[i]; nothing)
    @test agrees(scatter!, (1:100,), zeros(5), noise(1:5, 100), noise(100))

    @parallel_indices (i, j, k, l) four!(A) = (A[i, j, k, l] = i + 2j + 3k + 4l; nothing)
    @test agrees(four!, (1:3, 1:2, 2:3, 1:4), zeros(3, 2, 3, 4))
end

const TABLE = [1.0, 2.0, 3.0]
const FACTOR = Ref(2.0)
step_size = 0.1

@testset "globals are read at each launch" begin
    @parallel_indices (i, j) globals!(A) = (A[i, j] = step_size * FACTOR[] + TABLE[mod1(j, 3)] * π; nothing)
    @test agrees(globals!, WHOLE, field())
    global step_size = 0.3
    FACTOR[], TABLE[2] = 5, 7
    @test agrees(globals!, WHOLE, field())
    global step_size = 2
    @test agrees(globals!, WHOLE, field())
end
