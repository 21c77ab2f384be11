# Shared by the tests of stencils, which hold each launch against the same body in plain Julia.
using Polyloom, Polyloom.Stencils, Random, Test

strictly(f) = withenv(f, "POLYLOOM_STRICT" => "1")

"The arguments after plain Julia has run the kernel, and after Polyloom has."
function both_results(f, ranges, arguments)
    @nospecialize
    expected, actual = deepcopy(arguments), deepcopy(arguments)
    Stencils.run_in_julia((f, ranges, expected))
    strictly(() -> Stencils.launch(f, ranges, actual))
    return expected, actual
end

arrays_in(value::AbstractArray) = Any[parent(value)]
arrays_in(value) = reduce(vcat, (arrays_in(getfield(value, k)) for k in 1:nfields(value)); init=Any[])
arrays_in(::Union{Type,Symbol}) = Any[]

"Whether the kernel changes something, and gives plain Julia's results: by default, bit for bit."
function agrees(f, ranges, arguments...; by=isequal)
    @nospecialize
    expected, actual = map(arrays_in, both_results(f, ranges, arguments))
    return all(map(by, expected, actual)) && !isequal(expected, arrays_in(arguments))
end

const RANDOM = Xoshiro(1)
noise(dimensions::Int...) = randn(RANDOM, dimensions...)
noise(values, dimensions::Int...) = rand(RANDOM, values, dimensions...)
