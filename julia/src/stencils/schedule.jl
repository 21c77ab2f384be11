# Threads and vectors for a translated kernel. The checker holds each choice against the plain loops.

"Points in a thread's share of a single row."
const ROW_BLOCK = 2048

"Past this much text, vectors at the edges of a grid cost the C compiler more than they save."
const LARGEST_VECTOR_EDGE = 10_000

function schedule(translation::Translation)
    kernel, inames = build_kernel(translation), translation.inames
    is_plain_nest = isempty(translation.faults) && length(translation.domains) == length(inames)
    # `auto_schedule` takes faults for a reduction, and edges or columns for a batch of small problems.
    if !isempty(inames) && !is_plain_nest
        try
            tagged = along_rows(kernel, inames, sizeof(translation.instructions) <= LARGEST_VECTOR_EDGE)
            Polyloom.generate_code(tagged)
            return tagged
        catch error
            error isa PolyloomError && error.kind !== :cancelled || rethrow()
        end
    end
    return Polyloom.auto_schedule(kernel; keep_rounding=true)
end

"Threads for the last index and vectors for the first."
function along_rows(kernel::Polyloom.Kernel, inames::Vector{String}, with_edges::Bool)
    row = inames[1]
    kernel = length(inames) > 1 ? Polyloom.tag_inames(kernel, "$(inames[end]):g.0, $row:vec") :
             Polyloom.split_iname(kernel, row, ROW_BLOCK; outer_tag="g.0", inner_tag="vec")
    return with_edges && row == Translator.INTERIOR_INAME ? Polyloom.tag_inames(kernel, "i1:vec") : kernel
end
