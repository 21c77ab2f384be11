# From a launch to its machine code. Each type of launch has a site, which holds the variants that
# were compiled for it. A variant checks whether it suits the launch, and then calls its kernel.

"`run` tells whether it has run the launch. `recipe` is all that decided its code."
struct Variant{L}
    run::Core.OpaqueClosure{Tuple{L},Bool}
    program::Polyloom.Executable
    recipe::Any
end

"The variants that are valid in one world of Julia's definitions, and why no more could be made."
mutable struct Variants{L}
    const world::UInt
    const list::Vector{Variant{L}}
    const obstacle::Union{Nothing,Exception}
    "Those of earlier worlds, which a translation may turn out to equal."
    const earlier::Vector{Variant{L}}
end

mutable struct Site{L}
    @atomic variants::Variants{L}
end

Site{L}() where {L} = Site{L}(Variants{L}(0, Variant{L}[], nothing, Variant{L}[]))

@generated site_for(launch::Tuple) = Site{launch}()

"Past this many variants for one type of launch, the rest run as plain Julia."
const MAX_VARIANTS = 32

"Runs `f` at each point of the ranges. `@parallel` calls this."
@inline launch(f::F, ranges::Tuple, arguments::Tuple) where {F} = launch((f, ranges, arguments))
@inline launch(f::F, arguments::Tuple) where {F} = launch((f, covering_ranges(arguments), arguments))

function launch(request::L) where {L<:Tuple}
    site = site_for(request)
    run_compiled(site, request) || Base.inferencebarrier(launch_slowly)(site, request)
    return nothing
end

"Whether one of the site's variants has run the launch."
@inline function run_compiled(site::Site{L}, request::L) where {L}
    variants = @atomic :acquire site.variants
    if variants.world == Base.tls_world_age()
        for variant in variants.list
            GC.@preserve variants variant.run(request) && return true
        end
    end
    return false
end

const TRANSLATION_LOCK = ReentrantLock()

Base.@nospecializeinfer function launch_slowly(@nospecialize(site::Site), @nospecialize(request::Tuple))
    # A package's image can hold neither machine code of ours nor its address.
    Base.generating_output() && return Base.inferencebarrier(run_in_julia)(request)
    outcome = @lock TRANSLATION_LOCK add_variant!(site, request)
    if outcome isa Exception
        report_fallback(getfield(request, 1), outcome)
        return Base.inferencebarrier(run_in_julia)(request)
    end
    # The launch can be refused now only if another task has changed a global or a field.
    return getfield(outcome, :run)(request)::Bool || launch_slowly(site, request)
end

"The variant for the request, which the site now holds, or the exception that prevents one."
Base.@nospecializeinfer function add_variant!(@nospecialize(site::Site), @nospecialize(request::Tuple))
    old, world = getfield(site, :variants, :acquire), Base.tls_world_age()
    is_current = getfield(old, :world) == world
    is_current && getfield(old, :obstacle) !== nothing && return getfield(old, :obstacle)
    list = is_current ? copy(old.list) : empty(old.list)
    earlier = is_current ? old.earlier : last(unique(objectid, vcat(old.earlier, old.list)), MAX_VARIANTS)
    outcome = try
        length(list) < MAX_VARIANTS || Translator.refuse("more than $MAX_VARIANTS combinations of symbols and types")
        variant_for(request, Any[list; earlier])
    catch error
        error isa NoKernelMethod && throw(MethodError(request[1], (Rank(), request[3]...)))
        error isa Untranslatable || (error isa PolyloomError && error.kind !== :cancelled) || rethrow()
        error
    end
    outcome isa Exception || any(variant -> variant === outcome, list) || push!(list, outcome)
    setfield!(site, :variants, typeof(old)(world, list, outcome isa Exception ? outcome : nothing, earlier), :release)
    return outcome
end

Base.@nospecializeinfer function variant_for(@nospecialize(request::Tuple), known::Vector{Any})
    translation = translate(request)
    is_on_host = translation.on_device === nothing
    call = is_on_host ? call_code(translation) : device_call_code(translation)
    code = Expr(:block, translation.preparation..., call, true)
    recipe = Any[translation.instructions, translation.domains, translation.arrays, code]
    at = findfirst(variant -> isequal(getfield(variant, :recipe), recipe), known)
    at === nothing || return known[at]
    program = is_on_host ? Polyloom.new_executable(Polyloom.plm_compile, schedule(translation), "c", 0) :
              device_program(translation)
    entry = is_on_host ? :(address = $(Ptr{Cvoid}(Polyloom.plm_program_address(program)))) :
            :(program = $program)
    type = typeof(request)
    run = Core.eval(Stencils, :(Base.Experimental.@opaque Tuple{$type} -> Bool launch -> ($entry; $code)))
    return Variant{type}(run, program, recipe)
end

"The kernel with threads and vectors wherever the checker finds that they keep the result."
schedule(translation::Translation) = Polyloom.auto_schedule(build_kernel(translation); keep_rounding=true)

const WARNED = Set{Tuple{Symbol,String}}()

function report_fallback(@nospecialize(f), obstacle::Exception)
    reason = obstacle isa PolyloomError ? obstacle.message : sprint(showerror, obstacle)
    Polyloom.setting_is_on("POLYLOOM_STRICT") && throw(PolyloomError(:transform, "$f: $reason"))
    is_new = @lock TRANSLATION_LOCK !in!((nameof(typeof(f)), reason), WARNED)
    is_new && @warn "$f runs as plain Julia: $reason" _module = nothing _file = nothing
    return nothing
end
