# An acoustic wave on a staggered grid:  julia --project -t auto examples/acoustic_wave.jl
# The pressure is at the centres of the cells, and each velocity on the faces that it crosses.
using Polyloom.Stencils
using Polyloom.FiniteDifferences2D
@init_parallel_stencil(Threads, Float64, 2)

@parallel function accelerate!(Vx, Vy, P, density, dt, h)
    @inn_x(Vx) = @inn_x(Vx) - dt / density / h * @d_xa(P)
    @inn_y(Vy) = @inn_y(Vy) - dt / density / h * @d_ya(P)
    return
end

@parallel_indices (i, j) function compress!(P, V, modulus, dt, h)
    outflow(F, di, dj) = F[i+di, j+dj] - F[i, j]
    P[i, j] -= dt * modulus / h * (outflow(V.x, 1, 0) + outflow(V.y, 0, 1))
    return
end

"Lets a standing wave swing in a closed unit square, and gives its largest error at the end."
function acoustic_wave(n=256, steps=1000; density=1.0, modulus=4.0)
    h, speed = 1 / n, sqrt(modulus / density)
    dt = h / speed / 2
    wave = cospi.(((1:n) .- 0.5) .* h)
    P, V = wave * wave', (x=@zeros(n + 1, n), y=@zeros(n, n + 1))
    for step in 1:steps
        # The velocities are half a step ahead of the pressure.
        @parallel accelerate!(V.x, V.y, P, density, step == 1 ? dt / 2 : dt, h)
        @parallel (1:n, 1:n) compress!(P, V, modulus, dt, h)
    end
    return maximum(abs, P - wave * wave' * cospi(sqrt(2) * speed * steps * dt))
end

deviation = acoustic_wave()
println("largest error of the pressure $(round(deviation; sigdigits=2))")
