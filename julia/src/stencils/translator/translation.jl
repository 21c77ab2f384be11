# One launch, from Julia values to a kernel and the code that finds its arguments.

"An array of the kernel. `code` names it in a launch. Without `strides` it is in Fortran order."
struct ArrayArgument
    name::String
    type::DataType
    code::Symbol
    rank::Int
    shape::String
    strides::Union{Nothing,String}
    is_written::Bool
end

"""
A launch as a kernel, which takes `arrays`, then `scalars`, then a cell for the number of a fault if
there are `faults`. `preparation` is Julia code that is given the launch as `launch`. It defines the
names that the arguments' code uses, and returns `false` if the kernel does not suit that launch.
"""
struct Translation
    name::String
    domains::Vector{Domain}
    instructions::String
    "If the points are plainly independent, the iname of each index. A split row has its interior's."
    inames::Vector{String}
    arrays::Vector{ArrayArgument}
    scalars::Vector{Argument}
    faults::Vector{Any}
    preparation::Vector{Any}
    "The first array that is on a device."
    on_device::Union{Nothing,Field}
end

"A launch after the interpreter has run it."
struct Trace
    grid::Grid
    general::Body
    interior::Union{Nothing,Body}
    checks::Vector{BoundsCheck}
end

bodies(trace::Trace) = trace.interior === nothing ? Body[trace.general] : Body[trace.general, trace.interior]

"""
    translate(launch; splits=true) -> Translation

Translates `launch = (f, ranges, arguments)`, and any other of the same type that the result's
preparation accepts. Throws `Untranslatable` or `BadLaunch`. With
`splits`, the interior of the ranges gets a loop without the tests for their edges.
"""
function translate(launch::Tuple; splits::Bool=true, checked::Bool=false, merges::Bool=false)
    tracer = Tracer(; world=Base.tls_world_age(), checked, merges)
    trace = trace_launch(tracer, input!(tracer, :launch, launch, typeof(launch)), splits)
    written, read = used_fields(tracer, trace)
    if shares_memory(Any[field.sample for field in vcat(written, read)], length(written))
        merges && refuse_overlap(launch[1])
        return translate(launch; splits, checked, merges=true)
    end
    all(field -> !field.is_merged || is_pointwise(trace, field), written) || refuse_overlap(launch[1])
    samples = Dict{Symbol,Any}(Symbol(scalar.name) => scalar.sample for scalar in tracer.scalars)
    all(check -> passes(trace.grid, check, samples), trace.checks) ||
        return translate(launch; splits, checked=true, merges)
    return Translation(tracer, trace, kernel_name(launch[1]), written, read)
end

refuse_overlap(f) =
    throw(BadLaunch(ArgumentError("$f writes an array that shares memory with another of its arrays")))

kernel_name(f) =
    "stencil_" * filter(c -> isascii(c) && (isletter(c) || isdigit(c) || c == '_'), String(nameof(typeof(f))))

"Runs the interpreter on a launch: a tuple of a function, ranges and arguments."
function trace_launch(tracer::Tracer, launch, splits::Bool)
    f, ranges, packed = fields_of(tracer, launch)
    arguments = fields_of(tracer, packed)
    rank = rank_of(tracer, f, arguments)
    rank isa Int || throw(BadLaunch(MethodError(launch.sample[1], (Rank(), launch.sample[3]...))))
    grid = Grid(tracer, fields_of(tracer, ranges), rank)
    point = call(tracer, Point, Any[tuple_of(tracer, Vector{Any}(grid.indices))])
    pushfirst!(arguments, point)
    steps = trace_point(tracer, f, arguments, nothing)
    general = Body(steps, common_guards(steps))
    checks = add_checks!(Dict{Path,BoundsCheck}(), grid, steps, Path())
    interior = nothing
    if splits && any(edge -> decide(general.assumed, edge) isa Term, tracer.edges)
        assumed = copy(general.assumed)
        interior = Body(trace_point(tracer, f, arguments, assumed), assumed)
        # Subscripts that the general body checks by itself may have become affine.
        writes(general, nothing) && add_checks!(checks, grid, interior.steps, assumed)
    end
    ordered = sort!(collect(checks); by=pair -> Int[condition.time for condition in pair.first])
    return Trace(grid, general, interior, BoundsCheck[check for (_, check) in ordered])
end

function trace_point(tracer::Tracer, f, arguments::Vector{Any}, interior::Union{Nothing,Path})
    tracer.steps, tracer.path, tracer.interior = Any[], Path(), interior
    call(tracer, f, arguments)
    return tracer.steps
end

function rank_of(tracer::Tracer, f, arguments::Vector{Any})
    operands = vcat(Any[f, Rank()], arguments)
    Base._which(signature_of(operands); world=tracer.world, raise=false) === nothing && return nothing
    return call_generic(tracer, operands)
end

"Indices that have no range run over `1:1`, and ranges that have no index are ignored."
function Grid(tracer::Tracer, ranges::Vector{Any}, rank::Int)
    indices = Term[free_term(tracer, Int, :index, Any[], Iname("i$axis", nothing)) for axis in 1:rank]
    ends(k) = Affine[form_of(axis <= length(ranges) ? field_of(tracer, ranges[axis], k) : 1) for axis in 1:rank]
    grid = Grid(indices, ends(1), ends(2))
    all(is_tame, vcat(grid.firsts, grid.lasts)) || refuse("a range beyond 2^40")
    return grid
end

"The bounds on single indices that guard every effect. They become bounds of the loops."
function common_guards(steps::Vector{Any})
    paths = Path[step.path for (step, _) in flatten(steps) if is_effect(step)]
    isempty(paths) && return Path()
    return filter(test -> is_box_test(test) && all(path -> decide(path, test) === true, paths),
                  unique(conjuncts(paths[1])))
end

"The arrays that the kernel writes, and those that it only reads."
function used_fields(tracer::Tracer, trace::Trace)
    used = filter(field -> any(body -> field in body.live, bodies(trace)), tracer.fields)
    written = filter(field -> any(body -> writes(body, field), bodies(trace)), used)
    return written, filter(field -> !(field in written), used)
end

"Whether no two points touch the same element of the array."
function is_pointwise(trace::Trace, field::Field)
    subscripts = Vector{Any}[list for (array, list) in accesses(trace.general) if array === field]
    follows(index::Term, axis::Int) =
        is_free(subscripts[1][axis]) && sole_index(form_of(subscripts[1][axis])) === index &&
        all(list -> length(list) == length(subscripts[1]) && same(list[axis], subscripts[1][axis]), subscripts)
    return all(index -> any(axis -> follows(index, axis), eachindex(subscripts[1])), trace.grid.indices)
end

function ArrayArgument(writer::Writer, field::Field, is_written::Bool)
    extents = field in writer.flat ? Any[field.length] : Vector{Any}(field.sizes)
    strides = String[text(writer, scaled(form_of(step), field.width)) for step in field.strides]
    field.width > 1 && (pushfirst!(extents, field.width); pushfirst!(strides, "1"))
    return ArrayArgument(field.name, machine_type(field.scalar), field.code, length(extents),
                         join(String[text(writer, e) for e in extents], ", "),
                         isempty(field.strides) ? nothing : join(strides, ", "), is_written)
end

function Translation(tracer::Tracer, trace::Trace, name::String, written::Vector{Field}, read::Vector{Field})
    writer, fields = Writer(; tracer), vcat(written, read)
    all_accesses = reduce(vcat, map(accesses, bodies(trace)))
    for field in fields
        isempty(field.strides) && all(((array, list),) -> array !== field || is_linear(field, list), all_accesses) &&
            push!(writer.flat, field)
    end
    write_nest!(writer, trace.grid, trace.general, trace.interior, length(trace.grid.indices))
    arrays = ArrayArgument[ArrayArgument(writer, field, field in written) for field in fields]
    inames = String[index.data.name for index in trace.grid.indices]
    trace.interior === nothing || (inames[1] = INTERIOR_INAME)
    all(field -> is_pointwise(trace, field), written) && !isempty(written) || empty!(inames)

    preparation = vcat(tracer.fetches,
                       Any[:($(Symbol(scalar.name)) = $(scalar.code)) for scalar in tracer.scalars],
                       Any[check_code(trace.grid, check) for check in trace.checks],
                       overlap_code(fields, length(written)))
    scalars = Argument[Argument(s.name, s.type, Symbol(s.name), nothing)
                       for s in tracer.scalars if s.name in writer.mentioned]
    faults = any(body -> writes(body, nothing), bodies(trace)) ? tracer.faults : Any[]
    on_device = findfirst(field -> field.sample isa Polyloom.OnDevice, fields)
    return Translation(name, writer.domains, join(writer.lines, "\n"), inames, arrays, scalars, faults,
                       preparation, on_device === nothing ? nothing : fields[on_device])
end

function overlap_code(fields::Vector{Field}, written::Int)
    (written == 0 || length(fields) == 1) && return Any[]
    arrays = Symbol[field.code for field in fields]
    extents = Expr(:tuple, Any[:($extent_of($array)) for array in arrays]...)
    closer_test = :($shares_memory(Any[$(arrays...)], $written))
    return Any[:($extents_overlap($extents, $written) && $closer_test && return false)]
end

"The kernel of a translation, as sequential loops."
function build_kernel(translation::Translation)
    builder = Polyloom.new_handle(plm_builder, plm_builder_free, plm_builder_new, translation.name)
    for array in translation.arrays
        flags = PLM_IN_BOUNDS | (array.is_written ? PLM_INPUT : PLM_READ_ONLY) |
                (array.strides === nothing ? PLM_FORTRAN_ORDER : 0)
        plm_builder_declare(builder, array.name, PLM_ARRAY, Polyloom.dtype_code(array.type), flags)
        plm_builder_parse_shape(builder, array.name, array.shape)
        array.strides === nothing || plm_builder_parse_strides(builder, array.name, array.strides)
    end
    for scalar in translation.scalars
        plm_builder_declare(builder, scalar.name, PLM_VALUE, Polyloom.dtype_code(machine_type(scalar.type)), 0)
    end
    if !isempty(translation.faults)
        plm_builder_declare(builder, FAULT, PLM_ARRAY, PLM_INT64, PLM_INPUT)
        plm_builder_parse_shape(builder, FAULT, "1")
    end
    for domain in translation.domains
        plm_builder_add_range(builder, domain.iname, plm_expr_parse(builder, domain.start),
                              plm_expr_parse(builder, domain.stop))
    end
    plm_builder_set_seq_dependencies(builder, 1)
    plm_builder_add_text(builder, translation.instructions)
    return Polyloom.Kernel(Polyloom.new_handle(plm_kernel, plm_kernel_release, plm_builder_finish, builder))
end

"Code that calls the kernel's C function at `address`, after the preparation, and throws its fault."
function call_code(translation::Translation)
    types = Any[Ptr{Cvoid} for _ in translation.arrays]
    values = Any[:(pointer($(array.code))) for array in translation.arrays]
    for scalar in translation.scalars
        type = machine_type(scalar.type)
        push!(types, type)
        push!(values, type === scalar.type ? scalar.code : :(reinterpret($type, $(scalar.code))))
    end
    isempty(translation.faults) || (push!(types, Ref{Int}); push!(values, :fault))
    run = Expr(:gc_preserve, :(ccall(address, Cvoid, ($(types...),), $(values...))),
               Symbol[a.code for a in translation.arrays]...)
    return with_faults(translation, run, :(Ref(0)))
end

"Code that makes `fault` a new `cell`, runs the kernel, and throws what that has noted there."
function with_faults(translation::Translation, run::Expr, cell::Expr)
    isempty(translation.faults) && return run
    throws = Any[:(fault[] == $k && throw($code)) for (k, code) in pairs(translation.faults)]
    return Expr(:block, :(fault = $cell), run, Expr(:if, :(fault[] != 0), Expr(:block, throws...)))
end
