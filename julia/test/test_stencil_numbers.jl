# Arithmetic in kernels has Julia's bits, and its errors.
include("stencil_support.jl")

@parallel_indices (i, j) function table!(results, operations, x, y)
    ntuple(k -> results[k][i, j] = operations[k](x[i], y[j]), Val(length(operations)))
    return nothing
end

"Whether each operation is right for all pairs of `x` and `y`."
function are_right(operations, x, y; by=isequal)
    @nospecialize
    list, results = collect(Any, operations), Any[]
    for f in list
        push!(results, Matrix{typeof(f(x[1], y[1]))}(undef, length(x), length(y)))
    end
    strictly(() -> @parallel (eachindex(x), eachindex(y)) table!((results...,), operations, x, y))
    wrong = Set{Int}()
    for (k, f) in pairs(list), i in 1:length(x)::Int, j in 1:length(y)::Int
        by(results[k][i, j], f(x[i], y[j])) || push!(wrong, k)
    end
    return isempty(wrong) || wrong
end

floats(T) = T[0, -0.0, 1, -1.5, 2.5, 0.1, 1e-40, 3e38, Inf, -Inf, NaN, noise(9)...]
integers(T) = T[[0, 1, -1, 2, 7, -7, 63, 64, 100] .% T; typemax(T); typemin(T); noise(T, 8)]

@testset "$T with $S" for (T, S) in ((Float64, Float64), (Float32, Float32), (Float32, Int), (Float64, Bool))
    y = S <: AbstractFloat ? floats(S) : S === Bool ? [true, false] : integers(S)
    operations = (+, -, *, /, min, max, <, <=, ==, !=, isless, isequal, ===, copysign, flipsign, rem, mod,
                  (x, y) -> x * 0.1 + y, (x, y) -> max(x, 0) + min(-0.0f0, y), (x, y) -> clamp(x, -1, y),
                  (x, y) -> x^2 + x^3 - x^-1 + x^-2, (x, y) -> sign(x) * abs(y), (x, y) -> fma(x, x, y),
                  (x, y) -> round(x) + floor(y) + ceil(x) + trunc(x), (x, y) -> sqrt(abs(x)),
                  (x, y) -> isnan(x) | isinf(y) ⊻ isfinite(x), (x, y) -> x > y ? Inf : x < y ? -Inf : NaN, (x, y) -> Float32(x * y))
    @test are_right(operations, floats(T), y)
end

@testset "$T with $S" for (T, S) in ((Int, Int), (Int8, Int), (UInt8, UInt8), (UInt, Int32))
    operations = (+, -, *, /, &, |, xor, min, <, ==, <<, >>, >>>, (x, y) -> -x + ~y, (x, y) -> abs(x) * 3 + 1,
                  (x, y) -> x % Int16, (x, y) -> x^2 + x^5, (x, y) -> x + 1 > x, (x, y) -> iseven(x) + (y > 0), (x, y) -> x ÷ 4 + x % 3)
    x, y = integers(T), integers(S)
    @test are_right(T === UInt ? (operations[1:7]..., operations[9:end]...) : operations, x, y)
    @test are_right((div, rem, fld, mod, cld), x, filter(!in((0, -1)), y))
end

@testset "the C library's functions are close to Julia's" begin
    unary = map(f -> (x, y) -> f(x), (exp, exp2, exp10, expm1, log, log2, log10, log1p, cbrt, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh))
    operations = (unary..., ^, atan, hypot, (x, y) -> x^7, (x, y) -> x^-4.0, (x, y) -> muladd(x, y, x), (x, y) -> @fastmath(x^2 / exp(y)),
                  (x, y) -> evalpoly(x, (1, 2, y)), (x, y) -> sum(sincos(x)), (x, y) -> sinpi(x) + cosd(y))
    for T in (Float64, Float32)
        @test are_right(operations, noise(T, 17), noise(T, 3); by=(a, b) -> isapprox(a, b; rtol=4eps(T)))
    end
end

@testset "bits" begin
    for T in (Float64, Float32)
        x, U = T[floats(T); floatmin(T); -prevfloat(floatmin(T)); nextfloat(T(0)); floatmax(T)], Base.uinttype(T)
        operations = ((x, y) -> reinterpret(U, x), (x, y) -> reinterpret(T, reinterpret(U, x) >> y), (x, y) -> eps(x),
                      (x, y) -> count_ones(y % U) + 10leading_zeros(y % Int8) + 1000trailing_zeros(y))
        @test are_right(operations, x, [0, 1, -2, 12, 63])
    end
end

struct Unphysical <: Exception
    value::Float64
end

@testset "checked operations" begin
    conversions = ((x, y) -> floor(Int, x / 2), (x, y) -> Int32(x), (x, y) -> UInt8(y), (x, y) -> round(Int, x) ÷ y, (x, y) -> y^(y % 5))
    @test are_right(conversions, [1.0, -7.0, 1e9], [3, 255])
    @test_throws InexactError are_right(conversions, [1.0, NaN], [3])
    @test_throws InexactError are_right(conversions, [1.0, 1.5], [3])
    @test_throws InexactError are_right(conversions, [1.0], [3, 256])
    @test_throws DivideError are_right(conversions, [1.0], [3, 0])
    @test_throws DivideError are_right((div,), [1, typemin(Int)], [1, -1])
    @test_throws "negative: ?" are_right(((x, y) -> x < 0 ? error("negative: $x") : x,), [1.0, -1.0], [1])
    @test_throws "Unphysical(?)" are_right(((x, y) -> x < 0 ? throw(Unphysical(x)) : x,), [1.0, -1.0], [1])
    @test_throws AssertionError are_right(((x, y) -> (@assert x > y; x),), [2.0, 1.0], [1])
end

@testset "huge integers are compared as Julia does" begin
    @parallel_indices i below!(A, n) = (i + n > 0 && (A[i] = 1); nothing)
    for n in (-3, typemax(Int) - 4, 2)
        @test agrees(below!, (1:9,), zeros(9), n)
    end
end
