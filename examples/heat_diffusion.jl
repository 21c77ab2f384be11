# Heat diffusion in 3D, with explicit steps:  julia --project -t auto examples/heat_diffusion.jl
using Polyloom.Stencils
using Polyloom.FiniteDifferences3D
@init_parallel_stencil(Threads, Float64, 3)

@parallel function diffuse!(Next, T, diffusivity, dt, h)
    @inn(Next) = @inn(T) + dt * diffusivity / h^2 * (@d2_xi(T) + @d2_yi(T) + @d2_zi(T))
    return
end

"Lets the slowest mode of the unit cube cool, and gives its peak and the exact one."
function heat_diffusion(n=65, steps=200; diffusivity=1.0)
    h = 1 / (n - 1)
    dt = h^2 / diffusivity / 6.1
    wave = sinpi.(range(0, 1, n))
    T = Data.Array([x * y * z for x in wave, y in wave, z in wave])
    Next = copy(T)
    for _ in 1:steps
        @parallel diffuse!(Next, T, diffusivity, dt, h)
        T, Next = Next, T
    end
    return maximum(T), exp(-3π^2 * diffusivity * steps * dt)
end

peak, exact = heat_diffusion()
println("peak temperature $(round(peak; digits=5)), exact $(round(exact; digits=5))")
