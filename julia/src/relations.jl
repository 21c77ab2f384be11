export Relation, @isl_str, is_map, parameter_names, input_names, output_names, domain, image,
       intersect_domain, intersect_range, project_out, rename, is_injective, bounds,
       constant_bounds, Fact, domains, accesses, dependences

"""
    Relation(text)
    isl"..."

A set or a map of integer points, in isl's syntax, whose dimensions are matched by name. It has
`union`, `intersect`, `setdiff`, `issubset`, `isempty`, `==`, `inv` and `∘`, and a map applies to a
set as a function does. Whatever takes a domain, an assumption or a map as text also takes one.
"""
struct Relation <: Wrapper{plm_relation}
    handle::Handle{plm_relation}
end

new_relation(f, arguments...) =
    Relation(new_handle(plm_relation, plm_relation_free, f, arguments...))

Relation(code::AbstractString) = new_relation(plm_relation_parse, code)

"A [`Relation`](@ref), read when the code runs."
macro isl_str(code::String)
    return :(Relation($code))
end

Base.print(io::IO, r::Relation) = print(io, GC.@preserve r unsafe_string(plm_relation_text(r)))
Base.show(io::IO, r::Relation) = print(io, "isl\"", r, '"')

"Whether the relation is a map rather than a set."
is_map(r::Relation) = plm_relation_is_map(r) != 0

"The names in the relation that are not dimensions."
parameter_names(r::Relation) = names_result(plm_relation_names, r, PLM_NAMES_PARAMETERS)

"The dimensions on the left of a map."
input_names(r::Relation) = names_result(plm_relation_names, r, PLM_NAMES_INPUTS)

"The dimensions of a set, or those on the right of a map."
output_names(r::Relation) = names_result(plm_relation_names, r, PLM_NAMES_OUTPUTS)

combine(f, relations) = foldl((left, right) -> new_relation(f, left, right), relations)
Base.union(r::Relation, others::Relation...) = combine(plm_relation_union, (r, others...))
Base.intersect(r::Relation, others::Relation...) = combine(plm_relation_intersect, (r, others...))
Base.setdiff(r::Relation, others::Relation...) = combine(plm_relation_subtract, (r, others...))
Base.inv(map::Relation) = new_relation(plm_relation_reverse, map)
Base.:∘(outer::Relation, inner::Relation) = new_relation(plm_relation_compose, inner, outer)
(map::Relation)(set::Relation) = map ∘ set

"The points that a map takes, or the values that the listed inames of a kernel take together."
domain(map::Relation) = new_relation(plm_relation_domain, map)
domain(kernel::Kernel, inames) = new_relation(plm_kernel_domain, kernel, text(inames))

"The points that a map gives; isl calls them its range."
image(map::Relation) = new_relation(plm_relation_range, map)

"The part of the map whose inputs are in the set."
intersect_domain(map::Relation, set::Relation) =
    new_relation(plm_relation_intersect_domain, map, set)

"The part of the map whose outputs are in the set."
intersect_range(map::Relation, set::Relation) = new_relation(plm_relation_intersect_range, map, set)

"Removes dimensions or parameters, and keeps the points for which they had some value."
project_out(r::Relation, names...) = new_relation(plm_relation_project_out, r, text(names))

"Renames dimensions or parameters all at once, as in `rename(r, :i => :j, :j => :i)`."
rename(r::Relation, changes::Pair...) =
    new_relation(plm_relation_rename, r, text(first.(changes)), text(last.(changes)))

holds(f, relations::Relation...) = result(Cint, f, relations...) != 0
Base.isempty(r::Relation) = holds(plm_relation_is_empty, r)
Base.issubset(left::Relation, right::Relation) = holds(plm_relation_is_subset, left, right)
Base.:(==)(left::Relation, right::Relation) = holds(plm_relation_is_equal, left, right)

# Equal relations may be spelled in many ways, but they have the same dimensions.
Base.hash(r::Relation, seed::UInt) = hash((sort(input_names(r)), sort(output_names(r))), seed)

"Whether no two inputs of the map share an output, for all values of the parameters."
is_injective(map::Relation) = holds(plm_relation_is_injective, map)

"A dimension's least and greatest values, as text in the parameters; `nothing` where it has none."
bounds(r::Relation, name::Name) =
    map(is_upper -> text_result(plm_relation_bound, r, name, is_upper), (false, true))

"As [`bounds`](@ref), but as numbers that hold for all values of the parameters."
constant_bounds(r::Relation, name::Name) = map((false, true)) do is_upper
    bound = result(Int64, plm_relation_constant_bound, r, name, is_upper)
    bound in (typemin(Int64), typemax(Int64)) ? nothing : bound
end

"""
    Fact

A `relation` that describes a kernel. Its `kind` is `:read`, `:write`, `:flow`, `:anti` or
`:output`, and it is about a `variable` and a `statement`; a dependence leads from there to its
`sink`. Unless it `is_exact`, the relation may hold more points than occur.
"""
struct Fact
    kind::Symbol
    relation::Relation
    variable::Union{Nothing,Symbol}
    statement::Union{Nothing,Symbol}
    sink::Union{Nothing,Symbol}
    is_exact::Bool
end

const FACT_KINDS = enumerators("PLM_FACT_")

function Fact(fact::Ptr{plm_fact})
    names = map((plm_fact_variable, plm_fact_statement, plm_fact_sink)) do field
        name = optional_string(field(fact))
        isnothing(name) ? nothing : Symbol(name)
    end
    return Fact(findfirst(==(plm_fact_kind_of(fact)), FACT_KINDS),
                Relation(unsafe_string(plm_relation_text(plm_fact_relation(fact)))), names...,
                plm_fact_is_exact(fact) != 0)
end

function Base.show(io::IO, fact::Fact)
    place = isnothing(fact.sink) ? "in $(fact.statement)" : "from $(fact.statement) to $(fact.sink)"
    print(io, fact.kind, " of ", fact.variable, ' ', place, fact.is_exact ? ": " : ", at most: ",
          fact.relation)
end

function facts(f, arguments...)
    list = new_handle(plm_facts, plm_facts_free, f, arguments...)
    return GC.@preserve list Fact[Fact(plm_facts_at(list, k - 1)) for k in 1:plm_facts_count(list)]
end

"A set for each group of the kernel's inames that constraints tie together."
domains(kernel::Kernel) = Relation[fact.relation for fact in facts(plm_kernel_domains, kernel)]

"The [`Fact`](@ref)s that map each statement's inames to the elements that it reads and writes."
accesses(kernel::Kernel, variable=nothing) = facts(plm_kernel_accesses, kernel, text(variable))

"The kernel's dependences in its original order, as [`Fact`](@ref)s."
dependences(kernel::Kernel, variable=nothing) =
    facts(plm_kernel_dependences, kernel, text(variable))
