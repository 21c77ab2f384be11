# Each transformation takes a kernel first and gives a new one. Names are symbols or text, and
# several of them are a tuple, a vector or text with commas. `within` is a match expression.

export add_dtypes, add_and_infer_dtypes, fix_parameters, assume, split_iname, chunk_iname,
       tag_inames, prioritize_loops, join_inames, rename_iname, duplicate_inames, map_domain,
       split_reduction_inward, split_reduction_outward, accumulation_to_reduction, pad_inames,
       extract_subst, assignment_to_subst,
       expand_subst, buffer_array, privatize_temporaries_with_inames, set_temporary_address_space,
       tag_array_axes, split_array_axis, rename_argument, assume_collision_free, make_atomic,
       to_batched, fuse_kernels, compute, precompute, add_prefetch, inline_callable_kernel,
       add_preamble, add_build_flags

"Pairs that are given as arguments, in dictionaries, in named tuples or as keywords."
gather_pairs(given::Tuple, keywords) =
    Pair{Any,Any}[pair for group in (given..., keywords)
                  for pair in (group isa Pair ? (group,) : group isa NamedTuple ? pairs(group) : group)]

with_table(f, kernel::Kernel, table::Vector{Pair{Any,Any}}, values::Vector) =
    new_kernel(f, kernel, length(table), String[text(name) for (name, _) in table], values)

with_types(f, kernel::Kernel, table) =
    with_table(f, kernel, table, plm_dtype[dtype_code(T) for (_, T) in table])

"Gives variables their types, as in `add_dtypes(kernel; a=Float64)` or with `(:a, :b) => Float32`."
add_dtypes(kernel::Kernel, types...; named...) =
    with_types(plm_add_dtypes, kernel, gather_pairs(types, named))

"As [`add_dtypes`](@ref), and then infers the types of the other variables."
add_and_infer_dtypes(kernel::Kernel, types...; named...) =
    with_types(plm_add_and_infer_dtypes, kernel, gather_pairs(types, named))

constant_text(value::Bool) = value ? "True" : "False"
constant_text(value::Integer) = string(value)
# The language has no names for infinity and NaN, but a literal may overflow.
constant_text(value::Real) =
    replace(string(Float64(value)), "Inf" => "1e999", "NaN" => "(1e999 - 1e999)")
constant_text(value::Complex) =
    "$(constant_text(float(real(value)))) + $(constant_text(float(imag(value))))j"

"Replaces scalar arguments by constants, as in `fix_parameters(kernel; n=16)`."
function fix_parameters(kernel::Kernel, values...; named...)
    table = gather_pairs(values, named)
    return with_table(plm_fix_parameters, kernel, table,
                      String[constant_text(v) for (_, v) in table])
end

"Adds a condition on the scalar arguments, such as `\"n mod 4 = 0\"`. Each call checks it."
assume(kernel::Kernel, condition) = new_kernel(plm_assume, kernel, text(condition))

divide_loop(f, kernel::Kernel, iname::Name, count::Integer; outer_iname=nothing,
            inner_iname=nothing, outer_tag=nothing, inner_tag=nothing,
            slabs::NTuple{2,Integer}=(0, 0), within=nothing) =
    new_kernel(f, kernel, iname, count, text(outer_iname), text(inner_iname), text(outer_tag),
               text(inner_tag), slabs..., text(within))

"""
    split_iname(kernel, iname, length; outer_iname, inner_iname, outer_tag, inner_tag, slabs,
                within)

Sets `iname = length * outer + inner`, with `inner` from 0. `slabs` are how many first and last
iterations of the outer loop get code of their own.
"""
split_iname(kernel::Kernel, iname::Name, length::Integer; options...) =
    divide_loop(plm_split_iname, kernel, iname, length; options...)

"As [`split_iname`](@ref), but it is the outer loop that has `count` iterations."
chunk_iname(kernel::Kernel, iname::Name, count::Integer; options...) =
    divide_loop(plm_chunk_iname, kernel, iname, count; options...)

"Says how loops run, as in `tag_inames(kernel; i=:vec, j=\"g.0\")`, with pairs, or with text."
tag_inames(kernel::Kernel, tags...; named...) =
    new_kernel(plm_tag_inames, kernel, text(Any[tags..., named...]))

"Nests the listed loops outermost first. A name that was split stands for its parts."
prioritize_loops(kernel::Kernel, inames...) = new_kernel(plm_prioritize_loops, kernel, text(inames))

"Makes one loop of several, the last varying fastest."
join_inames(kernel::Kernel, inames; new_iname=nothing, tag=nothing, within=nothing) =
    new_kernel(plm_join_inames, kernel, text(inames), text(new_iname), text(tag), text(within))

"Renames a loop. With `existing_ok`, this fuses it with a loop of the same range."
rename_iname(kernel::Kernel, old::Name, new::Name; existing_ok::Bool=false,
             preserve_tags::Bool=true, within=nothing) =
    new_kernel(plm_rename_iname, kernel, old, new, existing_ok, preserve_tags, text(within))

"Gives the statements that `within` selects loops of their own."
duplicate_inames(kernel::Kernel, inames; within=nothing, new_inames=nothing, suffix=nothing,
                 tags=nothing) =
    new_kernel(plm_duplicate_inames, kernel, text(inames), text(within), text(new_inames),
               text(suffix), text(tags))

"Replaces inames through a one-to-one map. The new loops nest as the map lists them."
map_domain(kernel::Kernel, map) = new_kernel(plm_map_domain, kernel, text(map))

"Turns `sum([i, j], e)` into `sum(i, sum(j, e))` for the iname `j`."
split_reduction_inward(kernel::Kernel, inames; within=nothing) =
    new_kernel(plm_split_reduction_inward, kernel, text(inames), text(within))

"Turns `sum([i, j], e)` into `sum(j, sum(i, e))` for the iname `j`."
split_reduction_outward(kernel::Kernel, inames; within=nothing) =
    new_kernel(plm_split_reduction_outward, kernel, text(inames), text(within))

"Turns `x = x + e`, in the loop `k`, into `x = x + sum(k, e)`. Also for `*`, `min` and `max`."
accumulation_to_reduction(kernel::Kernel, inames; within=nothing) =
    new_kernel(plm_accumulation_to_reduction, kernel, text(inames), text(within))

"Lets the reductions inside loops run on to whole tiles, as in `pad_inames(kernel, (i=8, j=24))`."
pad_inames(kernel::Kernel, multiples) = new_kernel(plm_pad_inames, kernel, text(multiples))

"Declares the rule `name(parameters) := template`, and invokes it wherever the template matches."
extract_subst(kernel::Kernel, name::Name, template::AbstractString; parameters=(), within=nothing) =
    new_kernel(plm_extract_subst, kernel, name, template, text(parameters), text(within))

"Recomputes a variable where it is read, by the rule `NAME_subst`."
assignment_to_subst(kernel::Kernel, name::Name; extra_arguments=(), within=nothing,
                    force_retain_argument::Bool=false) =
    new_kernel(plm_assignment_to_subst, kernel, name, text(extra_arguments), text(within),
               force_retain_argument)

"Inlines rules. Here `within` may also name rules, as in `\"inner < outer < id:a\"`."
expand_subst(kernel::Kernel; within=nothing) = new_kernel(plm_expand_subst, kernel, text(within))

"""
Works on a copy of the part of `array` that `inames` sweep. With the expressions `"0"` and
`"base + buffer"`, the copy gathers a sum.
"""
buffer_array(kernel::Kernel, array::Name, inames; init_expression=nothing, store_expression=nothing,
             within=nothing, default_tag=nothing, temporary_address_space::Name=:auto) =
    new_kernel(plm_buffer_array, kernel, array, text(inames), text(init_expression),
               text(store_expression), text(within), text(default_tag),
               space_code(temporary_address_space))

"Gives the temporaries that are written in these loops an entry for each iteration."
privatize_temporaries_with_inames(kernel::Kernel, inames; only_var_names=nothing) =
    new_kernel(plm_privatize_temporaries_with_inames, kernel, text(inames), text(only_var_names))

"Puts temporaries in `:private`, `:local` or `:global` memory."
set_temporary_address_space(kernel::Kernel, temporaries, space::Name) =
    new_kernel(plm_set_temporary_address_space, kernel, text(temporaries), space_code(space))

"Sets layouts with a tag for each axis: `\"f,f\"`, `\"N0,N2,N1\"` or `\"stride:1,stride:auto\"`."
tag_array_axes(kernel::Kernel, arrays, tags) =
    new_kernel(plm_tag_array_axes, kernel, text(arrays), text(tags))

"""
Turns an axis, counted from 1, into one of `length` and one over the groups, as `reshape` would.
With `inner_first=false`, the two change places.
"""
function split_array_axis(kernel::Kernel, arrays, axis::Integer, length::Integer;
                          inner_first::Bool=true)
    axis >= 1 || throw(ArgumentError("axes count from 1, so there is no axis $axis"))
    return new_kernel(plm_split_array_axis, kernel, text(arrays), axis - 1, length, inner_first)
end

"Renames an argument. With `existing_ok`, two that are alike and only read become one."
rename_argument(kernel::Kernel, old::Name, new::Name; existing_ok::Bool=false) =
    new_kernel(plm_rename_argument, kernel, old, new, existing_ok)

"Vouches that no two iterations reach one element of these arrays through an index array."
assume_collision_free(kernel::Kernel, arrays) =
    new_kernel(plm_assume_collision_free, kernel, text(arrays))

"Lets parallel iterations collide in the selected updates, such as `y[row[i]] += a[i]`."
make_atomic(kernel::Kernel; within=nothing) = new_kernel(plm_make_atomic, kernel, text(within))

"Runs the kernel `count` times, a number or a name. The `varying` arguments get a last axis."
to_batched(kernel::Kernel, count::Union{Integer,Name}, varying; batch_iname_prefix=nothing) =
    new_kernel(plm_to_batched, kernel, text(count), text(varying), text(batch_iname_prefix))

"""
Runs the kernels one after the other, with loops of the same name and range fused. `suffixes` are
added to the names of each one's temporaries.
"""
function fuse_kernels(kernels; suffixes=nothing)
    isnothing(suffixes) || length(suffixes) == length(kernels) ||
        throw(ArgumentError("$(length(kernels)) kernels cannot take $(length(suffixes)) suffixes"))
    endings = isnothing(suffixes) ? C_NULL : String[string(suffix) for suffix in suffixes]
    return with_pointers(collect(Kernel, kernels)) do count, pointers
        new_kernel(plm_fuse_kernels, count, pointers, endings)
    end
end

"""
    compute(kernel, rule; compute_map, storage_indices, placement_inames, inames_to_advance, ...)
    compute(kernel, rule, compute_map, storage_indices; ...)

Fills a buffer with the values of a rule, and reads the uses that the map covers from it. The map
relates the rule's arguments to the storage indices and to the loops in which the buffer is filled.
Along `inames_to_advance`, the buffer keeps its values and computes only new ones.
"""
compute(kernel::Kernel, rule::Name; compute_map, storage_indices, placement_inames=(),
        inames_to_advance=(), temporary_name=nothing, temporary_address_space::Name=:auto,
        temporary_dtype=nothing, compute_insn_id=nothing, within=nothing) =
    new_kernel(plm_compute, kernel, rule, text(compute_map), text(storage_indices),
               text(placement_inames), text(inames_to_advance), text(temporary_name),
               space_code(temporary_address_space), dtype_code(temporary_dtype),
               text(compute_insn_id), text(within))

compute(kernel::Kernel, rule::Name, compute_map, storage_indices; options...) =
    compute(kernel, rule; compute_map, storage_indices, options...)

"As [`compute`](@ref), for all the values of a rule or an invocation that `sweep_inames` need."
precompute(kernel::Kernel, use::Name, sweep_inames=(); precompute_outer_inames=(), storage_axes=(),
           precompute_inames=(), default_tag=nothing, temporary_name=nothing,
           temporary_address_space::Name=:auto, dtype=nothing, compute_insn_id=nothing,
           within=nothing) =
    new_kernel(plm_precompute, kernel, use, text(sweep_inames), text(precompute_outer_inames),
               text(storage_axes), text(precompute_inames), text(default_tag), text(temporary_name),
               space_code(temporary_address_space), dtype_code(dtype), text(compute_insn_id),
               text(within))

"As [`precompute`](@ref), for the reads of an array, or of a footprint such as `\"A[:, l]\"`."
add_prefetch(kernel::Kernel, array::Name, sweep_inames=(); fetch_outer_inames=(), rule_name=nothing,
             dim_arg_names=(), default_tag=nothing, temporary_name=nothing,
             temporary_address_space::Name=:auto, prefetch_insn_id=nothing, within=nothing) =
    new_kernel(plm_add_prefetch, kernel, array, text(sweep_inames), text(fetch_outer_inames),
               text(rule_name), text(dim_arg_names), text(default_tag), text(temporary_name),
               space_code(temporary_address_space), text(prefetch_insn_id), text(within))

"The one kernel that none of the others calls, with their statements in place of its calls."
Base.merge(kernel::Kernel, others::Kernel...) =
    with_pointers((count, pointers) -> new_kernel(plm_merge, count, pointers), [kernel, others...])

"Checks that `merge` has been given this callee, and so has inlined it."
inline_callable_kernel(kernel::Kernel, name::Name) =
    new_kernel(plm_inline_callable_kernel, kernel, name)

"Puts C before the kernel's function, unless the same text is already there."
add_preamble(kernel::Kernel, code::AbstractString) = new_kernel(plm_add_preamble, kernel, code)

"Says how to compile and link the kernel. Each flag is one word; no shell reads them."
function add_build_flags(kernel::Kernel; include_dirs=(), library_dirs=(), libraries=(), cflags=(),
                         ldflags=())
    compiling = String["-I" .* abspath.(as_list(include_dirs))..., as_list(cflags)...]
    linking = String[]
    for folder in abspath.(as_list(library_dirs))
        push!(linking, "-L$folder", "-Xlinker", "-rpath", "-Xlinker", folder)
    end
    append!(linking, "-l" .* as_list(libraries), as_list(ldflags))
    kernel = new_kernel(plm_add_compile_flags, kernel, length(compiling), compiling)
    return new_kernel(plm_add_link_flags, kernel, length(linking), linking)
end
