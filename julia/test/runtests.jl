# Runs every test_NAME.jl here, or those whose NAME is an argument, each in its own module.
using Test

const NAMES = isempty(ARGS) ?
    [file[6:end-3] for file in readdir(@__DIR__) if occursin(r"^test_.*\.jl$", file)] :
    [chopsuffix(chopprefix(basename(argument), "test_"), ".jl") for argument in ARGS]

mktempdir() do cache
    withenv("POLYLOOM_CACHE_DIR" => cache) do
        @testset verbose = true "Polyloom" begin
            @testset "$name" for name in NAMES
                file = joinpath(@__DIR__, "test_$name.jl")
                @eval Main module $(Symbol("Test_", name))
                    include($file)
                end
            end
        end
    end
end
