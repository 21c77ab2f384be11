# Writes traces in the kernel language.

"A loop over `start <= iname < stop`, with both ends as text."
struct Domain
    iname::String
    start::String
    stop::String
end

Base.@kwdef struct Writer
    tracer::Tracer
    lines::Vector{String} = String[]
    domains::Vector{Domain} = Domain[]
    "The arrays that are declared with one axis, because every subscript of theirs is linear."
    flat::IdSet{Field} = IdSet{Field}()
    "The terms and variables that have a name at this point."
    names::IdDict{Any,String} = IdDict{Any,String}()
    "The scalar arguments that the text mentions."
    mentioned::Set{String} = Set{String}()
end

const FAULT = "fault"

type_name(type::DataType) = lowercase(String(nameof(machine_type(type))))

function literal(value)
    type = machine_type(typeof(value))
    type === nothing && refuse("arithmetic on $(typeof(value))")
    number = reinterpret(type, value)
    number isa Bool && return number ? "True" : "False"
    digits = number isa AbstractFloat ? float_digits(Float64(number)) :
             number === typemin(Int) ? "-$(typemax(Int)) - 1" : string(number)
    return number isa Int ? (number < 0 ? "($digits)" : digits) : "$(type_name(type))($digits)"
end

float_digits(x::Float64) = isfinite(x) ? string(x) : "float64($(isnan(x) ? 0.0 : sign(x))) / float64(0.0)"

function text(writer::Writer, form::Affine)
    parts = String[factor == 1 ? text(writer, symbol) : "$(literal(factor)) * $(text(writer, symbol))"
                   for (symbol, factor) in zip(form.symbols, form.factors)]
    (form.constant != 0 || isempty(parts)) && push!(parts, literal(form.constant))
    return length(parts) == 1 && form.factors in ([], [1]) ? parts[1] : "($(join(parts, " + ")))"
end

function text(writer::Writer, value)
    value isa Term || return literal(value)
    haskey(writer.names, value) && return writer.names[value]
    op, data = value.op, value.data
    data isa Argument && return (push!(writer.mentioned, data.name); data.name)
    data isa Iname && return data.name
    data isa Variable && return writer.names[data]
    data isa Field && return element(writer, data, value.operands)
    op === :affine && return text(writer, data)
    data isa Affine && return "($(text(writer, data)) $(op === :zero ? "==" : ">=") 0)"
    text_of = op === :less || (op === :infix && data == "==") ? opaque_text : text
    operands = String[text_of(writer, operand) for operand in value.operands]
    op === :select && return "($(operands[2]) if $(operands[1]) else $(operands[3]))"
    op === :cast && return "$(type_name(value.type))($(operands[1]))"
    op === :not && return "(not $(operands[1]))"
    spelling = data isa String ? data : op === :less ? "<" : String(op)
    op in (:and, :or, :less, :infix) && return "($(operands[1]) $spelling $(operands[2]))"
    return "($spelling($(join(operands, ", "))))"
end

"Polyloom solves affine guards for their inames, which is wrong for numbers that may wrap around."
opaque_text(writer::Writer, value) =
    type_of(value) === Int && !is_free(value) ? "int64(uint64($(text(writer, value))))" : text(writer, value)

is_linear(field::Field, subscripts::Vector{Any}) = length(subscripts) - (field.width > 1) < length(field.sizes)

function element(writer::Writer, field::Field, subscripts::Vector{Any})
    texts = String[text(writer, subscript) for subscript in subscripts]
    if is_linear(field, subscripts) && !(field in writer.flat)
        rest = pop!(texts)
        for extent in field.sizes[1:end-1]
            push!(texts, "$rest % $(text(writer, extent))")
            rest = "($rest // $(text(writer, extent)))"
        end
        push!(texts, rest)
    end
    return "$(field.name)[$(join(texts, ", "))]"
end

conjunction(writer::Writer, conditions::Path) = join(String[text(writer, c) for c in conditions], " and ")

"Assigns a new temporary, and gives its name."
function temporary!(writer::Writer, type::DataType, value::String)
    name = "t$(length(writer.lines))"
    push!(writer.lines, "<$(type_name(type))> $name = $value")
    return name
end

"The value where the guards hold, and 0 elsewhere. Temporaries that are always set are private."
guarded(writer::Writer, value, guards::Path) = isempty(guards) ? text(writer, value) :
    "$(text(writer, value)) if $(conjunction(writer, guards)) else $(literal(zero_of(type_of(value))))"

const CHEAP_CALLS = ("abs", "copysign", "-", "~", "min", "max", "fma", "floor", "ceil", "trunc", "rint", "signbit")

"What is at stake if a term is evaluated off its path."
@enum Stake HARMLESS NEEDS_RANGE NEEDS_PATH

function stake_of(writer::Writer, value)
    (value isa Term && !haskey(writer.names, value)) || return HARMLESS
    value.op === :call && !(value.data in CHEAP_CALLS) && return NEEDS_PATH
    # A launch checks affine subscripts for every point that the tests of indices let through.
    if value.op === :load
        is_checked(index) = is_free(index) && last_counter(form_of(index)) === nothing
        return all(is_checked, value.operands) ? NEEDS_RANGE : NEEDS_PATH
    end
    return foldl((stake, operand) -> max(stake, stake_of(writer, operand)), value.operands; init=HARMLESS)
end

"The guards that a temporary cannot do without. Fewer make shorter code, and fewer masks."
function needed_guards(writer::Writer, term::Term, guards::Path)
    stake = stake_of(writer, term)
    stake === NEEDS_RANGE && return filter(guard -> any(is_tame_test, conjuncts!(Path(), guard)), guards)
    return stake === NEEDS_PATH ? guards : Path()
end

function write_loop!(write_inside, writer::Writer, domain::Domain)
    push!(writer.domains, domain)
    push!(writer.lines, "for $(domain.iname)")
    write_inside()
    return push!(writer.lines, "end")
end

"""
The kernel language has no `break`, so a loop that has been left goes on idly. This runs it in
stretches of 4, 8, 16, ... iterations, and skips those that start after it was left.
"""
function write_stretches!(write_inside, writer::Writer, iname::String, count::String, running::String)
    stretch = "$(iname)_stretch"
    stretches = temporary!(writer, Int, "int64(logb(float64($count // 4 + 1))) + 1")
    write_loop!(writer, Domain(stretch, "0", stretches)) do
        start = temporary!(writer, Int, "(4 << $stretch) - 4")
        stop = temporary!(writer, Int, "min($count, 2 * $start + 4)")
        push!(writer.lines, "if $running")
        write_loop!(write_inside, writer, Domain(iname, start, stop))
        push!(writer.lines, "end")
    end
end

function write_inner_loop!(writer::Writer, body::Body, loop::Loop, guards::Path)
    iname, count = loop.counter.data.name, temporary!(writer, Int, guarded(writer, loop.count, guards))
    write_inside = () -> write_steps!(writer, body, loop.steps, loop)
    loop.running === nothing && return write_loop!(write_inside, writer, Domain(iname, "0", count))
    return write_stretches!(write_inside, writer, iname, count, writer.names[loop.running])
end

function write_steps!(writer::Writer, body::Body, steps::Vector{Any}, loop::Union{Nothing,Loop})
    for step in steps
        (step isa Term ? step in body.kept : step in body.live) || continue
        guards = guards_of(body, step, loop)
        if step isa Term
            value = guarded(writer, step, needed_guards(writer, step, guards))
            writer.names[step] = temporary!(writer, step.type, value)
        elseif step isa Loop
            write_inner_loop!(writer, body, step, guards)
        elseif step.target isa Variable && !haskey(writer.names, step.target)
            writer.names[step.target] = temporary!(writer, step.target.type, text(writer, step.value))
        else
            isempty(guards) || push!(writer.lines, "if $(conjunction(writer, guards))")
            push!(writer.lines, assignment(writer, step))
            isempty(guards) || push!(writer.lines, "end")
        end
    end
    return nothing
end

function assignment(writer::Writer, write::Write)
    target, value = write.target, text(writer, write.value)
    target === nothing && return "$FAULT[0] = max($FAULT[0], $value) {atomic}"
    return "$(target isa Field ? element(writer, target, write.subscripts) : writer.names[target]) = $value"
end

write_body!(writer::Writer, body::Body) = write_steps!(writer, body, body.steps, nothing)

"The launch computes each bound. One size for it keeps the questions to isl small."
function bound_text(writer::Writer, f, forms::Vector{Affine})
    values = Any[value_of(writer.tracer, form) for form in forms]
    return text(writer, foldl((a, b) -> hoist!(writer.tracer, f, Any[a, b]), values))
end

function Domain(writer::Writer, grid::Grid, region::Region, axis::Int)
    stops = Affine[shifted(form, 1) for form in region.upper[axis]]
    return Domain(grid.indices[axis].data.name, bound_text(writer, max, region.lower[axis]),
                  bound_text(writer, min, stops))
end

"""
Writes the loops over the ranges, up to the index `axis`, with the first index innermost. `general`
holds for all points, and `interior`, if there is one, does the same without the tests for edges.
"""
function write_nest!(writer::Writer, grid::Grid, general::Body, interior::Union{Nothing,Body}, axis::Int)
    axis == 0 && return write_body!(writer, general)
    domain = Domain(writer, grid, Region(grid, general.assumed), axis)
    axis == 1 && interior !== nothing && return write_split_row!(writer, grid, general, interior, domain)
    return write_loop!(() -> write_nest!(writer, grid, general, interior, axis - 1), writer, domain)
end

const INTERIOR_INAME = "inner"

"""
A row runs in order: its first edge, its interior, and its last edge. Two parts share the loop over
an edge, so that the general body is compiled once. A row outside of the interior is all edge.
"""
function write_split_row!(writer::Writer, grid::Grid, general::Body, interior::Body, row::Domain)
    region = Region(grid, interior.assumed)
    inner, outer... = Domain[Domain(writer, grid, region, axis) for axis in eachindex(grid.indices)]
    tests = String["$(loop.start) <= $(loop.iname) < $(loop.stop)" for loop in outer]
    has_interior = join(push!(tests, "$(inner.start) < $(inner.stop)"), " and ")
    start = temporary!(writer, Int, "$(inner.start) if $has_interior else $(row.stop)")
    stop = temporary!(writer, Int, "$(inner.stop) if $has_interior else $(row.stop)")
    write_loop!(writer, Domain("part", "0", "2")) do
        edge = Domain(row.iname, temporary!(writer, Int, "$(row.start) if part == 0 else $stop"),
                      temporary!(writer, Int, "$start if part == 0 else $(row.stop)"))
        write_loop!(() -> write_body!(writer, general), writer, edge)
        writer.names[grid.indices[1]] = INTERIOR_INAME
        middle = Domain(INTERIOR_INAME, start, temporary!(writer, Int, "$stop if part == 0 else $start"))
        write_loop!(() -> write_body!(writer, interior), writer, middle)
        delete!(writer.names, grid.indices[1])
    end
end
