# From a launch to its machine code. A launch is the tuple `(f, ranges, arguments)`. Each type of
# launch has a site, which holds the variants that were compiled for it.

"""
`run` is a `Runner`: it checks whether the variant suits a launch, and if so calls `program`.
`recipe` is all that decided the two.
"""
struct Variant
    run::Any
    program::Polyloom.Executable
    recipe::Vector{Any}
end

"Tells whether it has run the launch. Unlike other closures, it can be called without dispatch."
const Runner{L} = Core.OpaqueClosure{Tuple{L},Bool}

"The variants that are valid in one world of Julia's definitions."
mutable struct Variants
    const world::UInt
    const list::Vector{Variant}
    "Why a launch that none of them suits runs as plain Julia."
    const obstacle::Union{Nothing,String}
    "Those of earlier worlds. Most definitions change no kernel, so they are likely to serve again."
    const earlier::Vector{Variant}
end

mutable struct Site
    @atomic variants::Variants
end

@generated site_for(launch::Tuple) = Site(Variants(0, Variant[], nothing, Variant[]))

"Past this many variants for one type of launch, the rest run as plain Julia."
const MAX_VARIANTS = 32

"Runs `f` at each point of the ranges. `@parallel` calls this."
@inline launch(f::F, ranges::Tuple, arguments::Tuple) where {F} = launch((f, ranges, arguments))
@inline launch(f::F, arguments::Tuple) where {F} = launch((f, covering_ranges(arguments), arguments))

function launch(request::Tuple)
    site = site_for(request)
    run_compiled(site, request) || launch_slowly(site, request)
    return nothing
end

"Whether one of the site's variants has run the launch."
@inline function run_compiled(site::Site, request::L) where {L<:Tuple}
    variants = @atomic :acquire site.variants
    if variants.world == Base.tls_world_age()
        for variant in variants.list
            GC.@preserve variants (variant.run::Runner{L})(request) && return true
        end
    end
    return false
end

const TRANSLATION_LOCK = ReentrantLock()

Base.@nospecializeinfer @noinline function launch_slowly(site::Site, @nospecialize(request::Tuple))
    # A package's image can hold neither our machine code nor its address.
    if !Base.generating_output()
        outcome = @lock TRANSLATION_LOCK add_variant!(site, request)
        # The variant can refuse the launch only if another task has changed a global or a field.
        outcome isa Variant && outcome.run(request)::Bool && return nothing
        outcome isa String && report_fallback(getfield(request, 1), outcome)
    end
    Base.inferencebarrier(run_in_julia)(request)
    return nothing
end

"The variant for the request, which the site now holds, or the reason why there is none."
Base.@nospecializeinfer function add_variant!(site::Site, @nospecialize(request::Tuple))
    old, world = (@atomic :acquire site.variants), Base.tls_world_age()
    old.world == world && old.obstacle !== nothing && return old.obstacle
    list = old.world == world ? copy(old.list) : Variant[]
    known = last(vcat(filter(!in(old.list), old.earlier), old.list), 2MAX_VARIANTS)
    outcome = try
        length(list) < MAX_VARIANTS ? variant_for(request, known) :
        "it has been compiled for $MAX_VARIANTS other values or types"
    catch error
        obstacle_of(error)
    end
    outcome isa Variant && !(outcome in list) && push!(list, outcome)
    @atomic :release site.variants = Variants(world, list, outcome isa String ? outcome : nothing, known)
    return outcome
end

"Plain Julia gives the right result whatever went wrong, unless that is the launch itself."
Base.@nospecializeinfer function obstacle_of(@nospecialize(error))::String
    error isa BadLaunch && throw(error.exception)
    (error isa InterruptException || (error isa PolyloomError && error.kind === :cancelled)) && rethrow()
    return error isa PolyloomError ? error.message : sprint(showerror, error)
end

Base.@nospecializeinfer function variant_for(@nospecialize(request::Tuple), known::Vector{Variant})
    translation = translate(request)
    # Work items test the edges at little cost, and are best given plain boxes.
    translation.on_device === nothing || (translation = translate(request; splits=false))
    code = runner_code(translation)
    recipe = recipe_of(translation, code)
    at = findfirst(variant -> isequal(variant.recipe, recipe), known)
    at === nothing || return known[at]
    if translation.on_device === nothing
        program = Polyloom.new_executable(Polyloom.plm_compile, schedule(translation), "c", 0)
        entry = :(address = $(Polyloom.plm_program_address(program)))
    else
        program = device_program(translation)
        entry = :(program = $program)
    end
    return Variant(new_runner(typeof(request), Expr(:block, entry, code)), program, recipe)
end

function runner_code(translation::Translation)
    call = translation.on_device === nothing ? call_code(translation) : device_call_code(translation)
    return Expr(:block, translation.preparation..., call, true)
end

recipe_of(translation::Translation, code::Expr) =
    Any[translation.instructions, translation.domains, translation.arrays, code]

Base.@nospecializeinfer function new_runner(@nospecialize(type), body::Expr)
    return Core.eval(Stencils, :(Base.Experimental.@opaque Tuple{$type} -> Bool launch -> $body))
end

const WARNED = Set{Tuple{Symbol,String}}()

Base.@nospecializeinfer function report_fallback(@nospecialize(f), reason::String)
    Polyloom.setting_is_on("POLYLOOM_STRICT") && throw(PolyloomError(:transform, "$f: $reason"))
    is_new = @lock TRANSLATION_LOCK !in!((nameof(typeof(f)), reason), WARNED)
    is_new && @warn "$f runs as plain Julia: $reason" _module = nothing _file = nothing
    return nothing
end
