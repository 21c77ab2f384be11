/* Accumulations that several threads make at once. */
#include "emit/team.h"

#include "ir/access.h"
#include "ir/reduction.h"

static Helper atomic_helper(plm_reduction folding, plm_dtype dtype) {
    const bool is_sum = folding == PLM_REDUCE_SUM;
    if (folding >= PLM_REDUCE_MIN)
        return folding == PLM_REDUCE_MIN ? HELPER_ATOMIC_MIN : HELPER_ATOMIC_MAX;
    if (dtype == PLM_BOOL)
        return is_sum ? HELPER_ATOMIC_MAX : HELPER_ATOMIC_MIN;
    if (dtypes[dtype].kind == KIND_COMPLEX)
        return is_sum ? HELPER_ATOMIC_COMPLEX_SUM : HELPER_ATOMIC_COMPLEX_PRODUCT;
    return is_sum ? HELPER_ATOMIC_SUM : HELPER_ATOMIC_PRODUCT;
}

void print_atomic(Printer *printer, const Node *assignment) {
    const Expr *target = assignment->target;
    const plm_dtype dtype = target->symbol->variable->dtype;
    const plm_reduction folding = (plm_reduction)statement_accumulation(assignment->statement);
    text_printf(printer->text, "%s(&",
                helper_name(printer->prelude, atomic_helper(folding, dtype), dtype));
    print_access(printer, target);
    text_add(printer->text, ", ");
    print_as(printer, accumulation_term(printer->kernel, folding, target, assignment->value), dtype,
             LEVEL_ANY);
    text_add(printer->text, ");\n");
}
