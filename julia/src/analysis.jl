export count_operations, count_accesses, count_footprints, evaluate_count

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
    result(Int64, plm_count_evaluate, formula, length(sizes), String[string.(keys(sizes))...],
           Int64[values(sizes)...])
