export Builder, make_kernel, add_domain!, add_range!, assume!, add_loop_priority!, declare!,
       infer_arguments!, add_text!, add_rule!, assign!, for_loop!, when!, subarray, add_call!,
       add_verbatim!, finish!

"""
    Builder([name]; base=1, seq_dependencies=false, join_blocks=false)

Gathers the parts of a kernel until [`finish!`](@ref). Its arrays are column-major, and their
subscripts start at `base`, which is 1 or 0. Wherever it takes an expression, it takes what
[`expression`](@ref) does. Its first failure sticks.
"""
struct Builder <: Wrapper{plm_builder}
    handle::Handle{plm_builder}
    base::Int

    function Builder(name::Union{Name,Nothing}=nothing; base::Integer=1,
                     seq_dependencies::Bool=false, join_blocks::Bool=false)
        base in (0, 1) || throw(ArgumentError("base must be 0 or 1, not $base"))
        builder = new(new_handle(plm_builder, plm_builder_free, plm_builder_new, text(name)), base)
        check(plm_builder_set_inferred_flags(builder, PLM_FORTRAN_ORDER | base_flag(builder)))
        join_blocks && build!(plm_builder_set_join_blocks, builder, true)
        return build!(plm_builder_set_seq_dependencies, builder, seq_dependencies)
    end
end

base_flag(b::Builder) = flag(b.base == 1, PLM_ONE_BASED)

build!(f, b::Builder, arguments...) = (check(f(b, arguments...)); b)

Base.show(io::IO, b::Builder) = print(io, "Builder(base=", b.base, ')')

"Adds domains, as text in isl's syntax or as a [`Relation`](@ref)."
add_domain!(b::Builder, domain) = build!(plm_builder_add_domain, b, text(domain))

"Adds the loop `iname` over `first:last`, both included."
add_range!(b::Builder, iname::Name, first, last) =
    build!(plm_builder_add_range, b, iname, node(b, first), node(b, :($last + 1)))

"Adds a condition on the scalar arguments, such as `\"n mod 4 = 0\"`. Each call checks it."
assume!(b::Builder, condition) = build!(plm_builder_assume, b, text(condition))

"Nests the listed loops outermost first, where `for` blocks leave their order open."
add_loop_priority!(b::Builder, inames) = build!(plm_builder_add_loop_priority, b, text(inames))

"Makes the names that are never declared arguments, sorted, at this point of the list."
infer_arguments!(b::Builder) = build!(plm_builder_infer_arguments, b)

"""
    declare!(builder, variable)

Declares an [`ArrayArg`](@ref), a [`ValueArg`](@ref) or a [`TemporaryVariable`](@ref). A bare name
is an argument whose uses say the rest, and `"..."` stands for [`infer_arguments!`](@ref).
"""
function declare!(b::Builder, variable::Declaration)
    (; name, role, initializer) = variable
    flags = variable.flags | flag(role == PLM_ARRAY, base_flag(b))
    build!(plm_builder_declare, b, name, role, variable.dtype, flags)
    declare_layout!(b, variable)
    isnothing(initializer) || initialize!(b, name, initializer)
    isnothing(variable.c_type) || build!(plm_builder_set_c_type, b, name, variable.c_type)
    role == PLM_TEMPORARY && build!(plm_builder_set_address_space, b, name, variable.space)
    return b
end

declare!(b::Builder, name::Name) =
    string(name) == "..." ? infer_arguments!(b) : build!(plm_builder_infer_argument, b, name)

"One entry for each axis. Text is split at the commas that are outside brackets."
per_axis(value) = as_list(value)
per_axis(code::AbstractString) =
    [strip(m.match) for m in eachmatch(r"(?:[^,()]|(\((?:[^()]|(?1))*\)))+", code)]

function set_axes!(f, b::Builder, name::Symbol, values)
    isnothing(values) && return b
    entries = Ptr{plm_expr}[is_auto(value) ? C_NULL : node(b, value) for value in per_axis(values)]
    return build!(f, b, name, length(entries), entries)
end

function declare_layout!(b::Builder, variable::Declaration)
    (; name, shape, base, initializer) = variable
    extents = isnothing(initializer) ? shape : size(initializer)
    if variable.role == PLM_TEMPORARY && isnothing(base) && !isnothing(extents)
        base = fill(b.base, length(per_axis(extents)))
    end
    set_axes!(plm_builder_set_shape, b, name, shape)
    set_axes!(plm_builder_set_strides, b, name, variable.strides)
    set_axes!(plm_builder_set_base, b, name, base)
    isnothing(variable.offset) || build!(plm_builder_set_offset, b, name, node(b, variable.offset))
end

function initialize!(b::Builder, name::Symbol, values::Array{T,N}) where {T,N}
    row_major = N > 1 ? permutedims(values, N:-1:1) : values
    return build!(plm_builder_set_initializer, b, name, dtype_code(T), N, Int64[size(values)...],
                  row_major)
end

"Adds statements, blocks and rules in the kernel language."
add_text!(b::Builder, code::AbstractString) = build!(plm_builder_add_text, b, code)

"Adds the substitution rule `name(parameters...) := body`."
add_rule!(b::Builder, name::Name, parameters, body) =
    build!(plm_builder_add_rule, b, name, text(parameters), node(b, body))

options_text(options) =
    join(("$key=$(join(value isa Name ? (value,) : value, ':'))" for (key, value) in options), ", ")

"Adds `target = value`. The keywords are the language's options, as in `id=:b, dep=(:a, :c)`."
assign!(b::Builder, target, value; options...) =
    build!(plm_builder_assign, b, node(b, target), node(b, value), options_text(options))

"Puts the statements that `body()` adds in the loops `inames`, outermost first."
function for_loop!(body, b::Builder, inames)
    build!(plm_builder_begin_for, b, text(inames))
    body()
    return build!(plm_builder_end, b)
end

"""
    when!(body, builder, condition)
    when!(builder, condition => body, ...; otherwise)

Runs the statements that `body()` adds where the condition is the first that holds, and those that
`otherwise()` adds where none does.
"""
function when!(b::Builder, branch::Pair, others::Pair...; otherwise=nothing)
    for (position, (condition, body)) in enumerate((branch, others...))
        build!(position == 1 ? plm_builder_begin_if : plm_builder_elif, b, node(b, condition))
        body()
    end
    if !isnothing(otherwise)
        build!(plm_builder_else, b)
        otherwise()
    end
    return build!(plm_builder_end, b)
end

when!(body::Function, b::Builder, condition) = when!(b, condition => body)

"The elements of `access` that `inames` sweep, as an operand of [`add_call!`](@ref)."
subarray(b::Builder, inames, access) =
    expression(b, Expression(b, plm_expr_subarray(b, text(inames), node(b, access))))

"Adds a call of a kernel, a C function, `inverse` or `solve`. A bare name is a whole array."
add_call!(b::Builder, callee::Name, assignees, operands; options...) =
    build!(plm_builder_add_call, b, callee, length(assignees), nodes(b, assignees),
           length(operands), nodes(b, operands), options_text(options))

"Adds a statement in C that sees the listed names. Unless it is `pure`, it has hidden effects."
add_verbatim!(b::Builder, code::AbstractString; reads=(), writes=(), pure::Bool=false, options...) =
    build!(plm_builder_add_verbatim, b, code, text(reads), text(writes), pure,
           options_text(options))

"Infers what was left out, and gives the kernel. The builder is then spent."
finish!(b::Builder) = new_kernel(plm_builder_finish, b)

"""
    make_kernel(domains, instructions, variables=["..."]; name, base=1, assumptions, loop_priority,
                seq_dependencies=false, join_blocks=false)

A kernel from loop domains in isl's syntax and statements in the kernel language. `variables` lists
what [`declare!`](@ref) takes. Arrays are column-major, and their subscripts start at `base`.

```julia
make_kernel("{ [i] : 1 <= i <= n }", "out[i] = a[i + 1] - a[i]"; name=:difference)
```
"""
function make_kernel(domains, instructions, variables=("...",); name=nothing, assumptions=nothing,
                     loop_priority=nothing, options...)
    b = Builder(name; options...)
    foreach(domain -> add_domain!(b, domain), as_list(domains))
    isnothing(assumptions) || assume!(b, assumptions)
    isnothing(loop_priority) || add_loop_priority!(b, loop_priority)
    foreach(variable -> declare!(b, variable),
            variables isa AbstractString ? per_axis(variables) : as_list(variables))
    add_text!(b, join(as_list(instructions), '\n'))
    return finish!(b)
end
