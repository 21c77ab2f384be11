export tag_instructions, remove_instructions, add_barrier, set_argument_order,
       remove_unused_arguments, describe_kernel

"Adds labels to the selected statements, for `within=\"tag:x\"`."
tag_instructions(kernel::Kernel, tags; within=nothing) =
    new_kernel(plm_tag_instructions, kernel, text(tags), text(within))

"Removes the statements that the match selects."
remove_instructions(kernel::Kernel, within) =
    new_kernel(plm_remove_instructions, kernel, text(within))

"Puts a global or a local barrier between the statements of two matches."
add_barrier(kernel::Kernel, before, after; is_global::Bool=true) =
    new_kernel(plm_add_barrier, kernel, text(before), text(after), is_global)

"Puts the listed arguments first, in this order."
set_argument_order(kernel::Kernel, names) = new_kernel(plm_set_argument_order, kernel, text(names))

"Removes the arguments that nothing mentions."
remove_unused_arguments(kernel::Kernel) = new_kernel(plm_remove_unused_arguments, kernel)

"The kernel's variables, inames, rules and assumptions, and the selected statements and calls."
describe_kernel(kernel::Kernel; within=nothing) = report(plm_kernel_describe, kernel, text(within))
