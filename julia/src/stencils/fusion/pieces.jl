# A launch as a kernel and the values of its arguments, so that it can run later.

"A compiled kernel, and the names of its arguments in order."
struct Runner
    executable::Executable
    names::Vector{Symbol}
end

function Runner(kernel::Kernel)
    executable = Polyloom.new_executable(plm_compile, kernel, "c", 0)
    return Runner(executable, Symbol[argument.name for argument in Polyloom.arguments(executable)])
end

function run(runner::Runner, values::Dict{Symbol,Any})
    call = Polyloom.take_call!(runner.executable)
    for (index, name) in pairs(runner.names)
        Polyloom.set_argument!(call, index - 1, name, values[name])
    end
    GC.@preserve values check(plm_call_run(call))
    return Polyloom.return_call!(runner.executable, call)
end

"""
A translation. `prepare(request, 0)` gives the arrays and the scalars of a request, or `false` if
the translation does not suit it. With the number of a fault in place of 0, it throws that.
"""
mutable struct Piece
    const translation::Translation
    const recipe::Vector{Any}
    const prepare::Any
    "For each scalar, whether it bounds a loop or an array. A sweep is compiled for their values."
    const is_size::Vector{Bool}
    world::UInt
    alone::Union{Nothing,Runner}
end

function preparation_code(translation::Translation)
    arrays = Any[array.code for array in translation.arrays]
    scalars = Any[:(reinterpret($(Translator.machine_type(s.type)), $(s.code))) for s in translation.scalars]
    throws = Any[:(fault == $k && throw($code)) for (k, code) in pairs(translation.faults)]
    return Expr(:block, translation.preparation..., throws..., :((Any[$(arrays...)], Any[$(scalars...)])))
end

function size_flags(translation::Translation)
    texts = String[]
    foreach(domain -> push!(texts, domain.start, domain.stop), translation.domains)
    foreach(array -> push!(texts, array.shape, something(array.strides, "")), translation.arrays)
    names = Set{String}(word.match for word in eachmatch(r"\w+", join(texts, ' ')))
    return Bool[scalar.name in names for scalar in translation.scalars]
end

"The pieces for each type of request."
const PIECES = IdDict{Any,Vector{Piece}}()

"A piece that is valid in this world. An earlier one serves again if nothing in it has changed."
function translated!(pieces::Vector{Piece}, request::Tuple)
    translation = Translator.translate(request; splits=false)
    code = preparation_code(translation)
    recipe = Stencils.recipe_of(translation, code)
    at = findfirst(piece -> isequal(piece.recipe, recipe), pieces)
    if at === nothing
        signature = Tuple{typeof(request),Int}
        prepare = Core.eval(Stencils, :(Base.Experimental.@opaque $signature -> Any (launch, fault) -> $code))
        length(pieces) < MAX_VARIANTS || popfirst!(pieces)
        at = length(push!(pieces, Piece(translation, recipe, prepare, size_flags(translation), 0, nothing)))
    end
    pieces[at].world = Base.tls_world_age()
    return pieces[at]
end

struct Launch
    piece::Piece
    request::Tuple
    arrays::Vector{Any}
    scalars::Vector{Any}
end

function prepared(piece::Piece, request::Tuple)
    found = piece.prepare(request, 0)
    return found === false ? nothing : Launch(piece, request, found[1], found[2])
end

"The request as a launch, or the reason why it has no translation. `nothing` if it must not run."
record(request::Tuple) = @lock TRANSLATION_LOCK begin
    pieces = get!(Vector{Piece}, PIECES, typeof(request))
    for piece in pieces
        launch = piece.world == Base.tls_world_age() ? prepared(piece, request) : nothing
        launch === nothing || return launch
    end
    try
        return prepared(translated!(pieces, request), request)
    catch error
        return error isa BadLaunch ? nothing : Stencils.obstacle_of(error)
    end
end

function throw_fault(launch::Launch, cell::Vector{Int})
    cell[1] == 0 && return nothing
    launch.piece.prepare(launch.request, cell[1])
    error("$(launch.request[1]) has failed")
end

function run_alone(launch::Launch)
    piece, translation = launch.piece, launch.piece.translation
    piece.alone === nothing && (piece.alone = Runner(Stencils.schedule(translation)))
    values = Dict{Symbol,Any}(Symbol(Translator.FAULT) => Int[0])
    for (declared, array) in zip(translation.arrays, launch.arrays)
        values[Symbol(declared.name)] = numbers_for(declared)(array)
    end
    for (declared, scalar) in zip(translation.scalars, launch.scalars)
        values[Symbol(declared.name)] = scalar
    end
    run(piece.alone::Runner, values)
    return throw_fault(launch, values[Symbol(Translator.FAULT)]::Vector{Int})
end
