# Fused stencils at 256^3 beside hand-written threaded Julia loops, on 1 and 2 threads.
#   julia --project bench/fusion.jl [EDGE]
if Threads.nthreads() == 1 && !haskey(ENV, "FUSION_BENCH_THREADS")
    codes = map(1:2) do count
        command = `$(Base.julia_cmd()) --project=$(Base.active_project()) -t $count $(@__FILE__) $ARGS`
        run(ignorestatus(addenv(command, "FUSION_BENCH_THREADS" => count))).exitcode
    end
    exit(maximum(codes))
end

ENV["POLYLOOM_STRICT"] = "1"
import Logging, Test
using Polyloom, Polyloom.Stencils, Polyloom.FiniteDifferences3D
@init_parallel_stencil(Threads, Float64, 3)

const EDGE = isempty(ARGS) ? 256 : parse(Int, ARGS[1])
const STEPS = 8
const ROUNDS = 5

# ---- Heat diffusion as a flux kernel and an update kernel ----

@parallel function flux!(qx, qy, qz, T, λ, _dx, _dy, _dz)
    @all(qx) = -λ * @d_xi(T) * _dx
    @all(qy) = -λ * @d_yi(T) * _dy
    @all(qz) = -λ * @d_zi(T) * _dz
    return
end

@parallel function update!(T, qx, qy, qz, dt, _dx, _dy, _dz)
    @inn(T) = @inn(T) - dt * (@d_xa(qx) * _dx + @d_ya(qy) * _dy + @d_za(qz) * _dz)
    return
end

function fused_diffusion!((T, qx, qy, qz), (λ, dt, _dx, _dy, _dz))
    @fuse scratch=(qx, qy, qz) begin
        @parallel flux!(qx, qy, qz, T, λ, _dx, _dy, _dz)
        @parallel update!(T, qx, qy, qz, dt, _dx, _dy, _dz)
    end
end

"Runs `row(j, k)` for each row of a grid, with the planes shared among the threads."
@inline function each_row(row::F, js, ks) where {F}
    Threads.@threads :static for k in ks
        for j in js
            @inline row(j, k)
        end
    end
end

function plain_diffusion!((T, qx, qy, qz), (λ, dt, _dx, _dy, _dz))
    nx, ny, nz = size(T)
    each_row(1:ny-1, 1:nz-1) do j, k
        j < ny - 1 && k < nz - 1 && @inbounds @simd for i in 1:nx-1
            qx[i, j, k] = -λ * (T[i+1, j+1, k+1] - T[i, j+1, k+1]) * _dx
        end
        k < nz - 1 && @inbounds @simd for i in 1:nx-2
            qy[i, j, k] = -λ * (T[i+1, j+1, k+1] - T[i+1, j, k+1]) * _dy
        end
        j < ny - 1 && @inbounds @simd for i in 1:nx-2
            qz[i, j, k] = -λ * (T[i+1, j+1, k+1] - T[i+1, j+1, k]) * _dz
        end
    end
    each_row(1:ny-2, 1:nz-2) do j, k
        @inbounds @simd for i in 1:nx-2
            x = (qx[i+1, j, k] - qx[i, j, k]) * _dx
            y = (qy[i, j+1, k] - qy[i, j, k]) * _dy
            z = (qz[i, j, k+1] - qz[i, j, k]) * _dz
            T[i+1, j+1, k+1] -= dt * (x + y + z)
        end
    end
end

# ---- The staggered acoustic wave ----

@parallel function velocity!(Vx, Vy, Vz, P, dt_ρ, _dx, _dy, _dz)
    @inn(Vx) = @inn(Vx) - dt_ρ * @d_xi(P) * _dx
    @inn(Vy) = @inn(Vy) - dt_ρ * @d_yi(P) * _dy
    @inn(Vz) = @inn(Vz) - dt_ρ * @d_zi(P) * _dz
    return
end

@parallel function pressure!(P, Vx, Vy, Vz, dt_k, _dx, _dy, _dz)
    @all(P) = @all(P) - dt_k * (@d_xa(Vx) * _dx + @d_ya(Vy) * _dy + @d_za(Vz) * _dz)
    return
end

function fused_wave!((P, Vx, Vy, Vz), (dt_ρ, dt_k, _dx, _dy, _dz))
    @fuse for _ in 1:STEPS
        @parallel velocity!(Vx, Vy, Vz, P, dt_ρ, _dx, _dy, _dz)
        @parallel pressure!(P, Vx, Vy, Vz, dt_k, _dx, _dy, _dz)
    end
end

function plain_wave!((P, Vx, Vy, Vz), (dt_ρ, dt_k, _dx, _dy, _dz))
    nx, ny, nz = size(P)
    for _ in 1:STEPS
        each_row(2:ny, 2:nz) do j, k
            j < ny && k < nz && @inbounds @simd for i in 2:nx
                Vx[i, j, k] -= dt_ρ * (P[i, j, k] - P[i-1, j, k]) * _dx
            end
            k < nz && @inbounds @simd for i in 2:nx-1
                Vy[i, j, k] -= dt_ρ * (P[i, j, k] - P[i, j-1, k]) * _dy
            end
            j < ny && @inbounds @simd for i in 2:nx-1
                Vz[i, j, k] -= dt_ρ * (P[i, j, k] - P[i, j, k-1]) * _dz
            end
        end
        each_row(1:ny, 1:nz) do j, k
            @inbounds @simd for i in 1:nx
                x = (Vx[i+1, j, k] - Vx[i, j, k]) * _dx
                y = (Vy[i, j+1, k] - Vy[i, j, k]) * _dy
                z = (Vz[i, j, k+1] - Vz[i, j, k]) * _dz
                P[i, j, k] -= dt_k * (x + y + z)
            end
        end
    end
end

# ---- Heat diffusion in one kernel, between two arrays ----

@parallel function heat!(T2, T, rate)
    @inn(T2) = @inn(T) + rate * (@d2_xi(T) + @d2_yi(T) + @d2_zi(T))
    return
end

function fused_heat!((T, T2), (rate,))
    @fuse for _ in 1:STEPS
        @parallel heat!(T2, T, rate)
        T, T2 = T2, T
    end
end

@inline d2(before, here, after) = (after - here) - (here - before)

function plain_heat_step!(T2, T, rate)
    nx, ny, nz = size(T)
    each_row(2:ny-1, 2:nz-1) do j, k
        @inbounds @simd for i in 2:nx-1
            t = T[i, j, k]
            T2[i, j, k] = t + rate * (d2(T[i-1, j, k], t, T[i+1, j, k]) + d2(T[i, j-1, k], t, T[i, j+1, k]) +
                                      d2(T[i, j, k-1], t, T[i, j, k+1]))
        end
    end
end

function plain_heat!((T, T2), (rate,))
    for _ in 1:STEPS
        plain_heat_step!(T2, T, rate)
        T, T2 = T2, T
    end
end

# ---- Measuring ----

"Runs the block for the first time, and gives the seconds that chaining and fusing its kernels took."
function scheduling_seconds(fused!, arrays, scalars)
    logs, _ = Test.collect_test_logs(() -> fused!(arrays, scalars); min_level=Logging.Debug)
    return only(log.kwargs[:seconds] for log in logs if haskey(log.kwargs, :kernel))
end

"`margins` give the arrays' sizes. The first `kept` of them are no scratch."
function compare(name, target, fused!, plain!, margins, kept)
    scalars = (0.1, 0.09, 0.9, 0.8, 0.7)
    ours = map(margin -> rand((EDGE .+ margin)...), margins)
    theirs = map(copy, ours)
    scheduling = scheduling_seconds(fused!, ours, scalars)
    plain!(theirs, scalars)
    is_equal = ours[1:kept] == theirs[1:kept]
    times = [(@elapsed(fused!(ours, scalars)), @elapsed(plain!(theirs, scalars))) for _ in 1:ROUNDS]
    fused, plain = minimum(first, times), minimum(last, times)
    figure(x) = round(x; sigdigits=3)
    println("$name, $(Threads.nthreads()) thread(s): $(figure(1e3fused)) ms fused, $(figure(1e3plain)) ms in Julia; ",
            "scheduled in $(figure(1e3scheduling)) ms; equal bits: $is_equal; ",
            "$(figure(plain / fused)) times as fast (target $target)")
    return is_equal && scheduling < 0.2 && plain / fused >= target
end

holds = [
    compare("flux and update", 2.2, fused_diffusion!, plain_diffusion!,
            ((0, 0, 0), (-1, -2, -2), (-2, -1, -2), (-2, -2, -1)), 1),
    compare("acoustic wave, $STEPS steps", 2.0, fused_wave!, plain_wave!,
            ((0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)), 4),
    compare("heat, $STEPS steps", 1.3, fused_heat!, plain_heat!, ((0, 0, 0), (0, 0, 0)), 2),
]
exit(all(holds) ? 0 : 1)
