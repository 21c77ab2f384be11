export count_operations, count_accesses, count_footprints, evaluate_count
export analyze, analyze_assembly, measure_machine

function report_value(item::Ptr{plm_report})
    kind = plm_report_kind_of(item)
    kind == PLM_REPORT_FLAG && return plm_report_integer(item) != 0
    kind == PLM_REPORT_INTEGER && return plm_report_integer(item)
    kind == PLM_REPORT_REAL && return plm_report_real(item)
    kind == PLM_REPORT_TEXT && return unsafe_string(plm_report_text(item))
    kind == PLM_REPORT_NONE && return nothing
    parts = [plm_report_item(item, index - 1) for index in 1:plm_report_length(item)]
    kind == PLM_REPORT_LIST && return map(report_value, parts)
    return (; (Symbol(unsafe_string(plm_report_key(p))) => report_value(p) for p in parts)...)
end

"Calls an ABI function that makes a report. Records become named tuples, and lists vectors."
function report(f, arguments...)
    handle = new_handle(plm_report, plm_report_free, f, arguments...)
    return GC.@preserve handle report_value(handle.pointer)
end

"The kernel's `operations` and `flops`. Each count is a formula for [`evaluate_count`](@ref)."
count_operations(kernel::Kernel; within=nothing) =
    report(plm_count_operations, kernel, text(within))

"How often each variable is read and written, and with which strides, as formulas."
count_accesses(kernel::Kernel; within=nothing) = report(plm_count_accesses, kernel, text(within))

"How many distinct elements of each argument are read and written, as formulas."
count_footprints(kernel::Kernel; within=nothing) =
    report(plm_count_footprints, kernel, text(within))

"The exact value of a count's formula, as in `evaluate_count(formula; n=100)`."
evaluate_count(formula::AbstractString; sizes...) =
    result(Int64, plm_count_evaluate, formula, size_arguments(sizes)...)

size_arguments(sizes) = length(sizes), String[string.(keys(sizes))...], Int64[values(sizes)...]

"""
    analyze_assembly(assembly; cpu=nothing, model=nothing, loop=nothing)

The `cycles` of one iteration of a loop in x86-64 (AT&T) or AArch64 assembly, and what bounds them.
`cpu` is LLVM's name, `model` the path of a model file, and `loop` a label. Print the result's `text`.
"""
function analyze_assembly(assembly::AbstractString; cpu=nothing, model=nothing, loop=nothing)
    analysis = report(plm_analyze_assembly, assembly, text(cpu), text(model), text(loop))
    isempty(analysis.unknown) || @warn "The cycles are a lower bound" analysis.unknown
    return analysis
end

"""
    analyze(kernel; cpu=nothing, model=nothing, fast_math=false, sizes...)

The kernel's counts, its `roofline` and its innermost `loops`. The result's `text` says in words what
bounds them. Sizes that are not given are taken to be large.
"""
analyze(kernel::Kernel; cpu=nothing, model=nothing, fast_math::Bool=false, sizes...) =
    report(plm_analyze, kernel, text(cpu), text(model), flag(fast_math, PLM_FAST_MATH),
           size_arguments(sizes)...)

"This machine's `peak` and `bandwidths`. They come from the cache, unless `again` is set."
measure_machine(; again::Bool=false) = report(plm_measure_machine, again)
