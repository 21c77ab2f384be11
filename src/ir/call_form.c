/* The form that calls must have. Holding every new kernel to it spares each transformation from
 * knowing about them. */
#include "ir/callee.h"

#include "base/text.h"
#include "ir/print.h"
#include "ir/region.h"

static const char *expr_problem(Kernel *kernel, const Expr *expr);

static const char *region_problem(Kernel *kernel, const Expr *region, const Symbol *callee) {
    const Expr *access = region->args[0];
    if (!expr_is_access(access) || !symbol_is_data(access->symbol))
        return format_string("'%s' takes an array by its address, which '%s' does not have",
                             callee->name, expr_string(access));
    for (int arg = 1; arg < region->count; arg++) {
        Box box;
        if (!sweep_box(&box, kernel, region->args[arg]))
            return format_string("a sub-array of '%s' sweeps '%s', which is not an iname with a "
                                 "range of its own between constants or scalar arguments",
                                 access->symbol->name, expr_string(region->args[arg]));
    }
    const char *problem = NULL;
    for (int axis = 0; !problem && axis < access->count; axis++)
        if (access->args[axis]->kind != EXPR_WHOLE_AXIS)
            problem = expr_problem(kernel, access->args[axis]);
    return problem;
}

static const char *signature_problem(const Expr *call) {
    const Callee *callee = call->symbol->callee;
    const char *name = call->symbol->name;
    const int assignees = call_assignee_count(call);
    if (callee->kind == CALLEE_KERNEL)
        return NULL;
    if (callee_is_dense(callee)) {
        bool fits = assignees == 1 && call->count == 2 + (callee->kind == CALLEE_SOLVE);
        for (int arg = 0; arg < call->count; arg++)
            fits &= call->args[arg]->kind == EXPR_REGION;
        return fits ? NULL
                    : format_string("'%s' takes %s, and has one assignee", name,
                                    callee->kind == CALLEE_SOLVE ? "two arrays" : "one array");
    }
    const int results = callee->kind == CALLEE_VERBATIM ? 0 : assignees;
    if (results > (callee->result != PLM_DTYPE_AUTO))
        return format_string("'%s' has fewer results than assignees", name);
    if (results && region_rank(call->args[0]))
        return format_string("the result of '%s' is one value, so it cannot fill an array", name);
    if (callee->kind == CALLEE_INLINED || call->count - results != callee->formals.count)
        return format_string("the function '%s' takes %d argument%s, but is given %d", name,
                             callee->formals.count, callee->formals.count == 1 ? "" : "s",
                             call->count - results);
    FOR_EACH (formal, callee->formals)
        if (callee->kind != CALLEE_VERBATIM &&
            (call->args[results + formal_index]->kind == EXPR_REGION) != (formal.access != 0))
            return format_string("argument %d of '%s' must be %s", formal_index + 1, name,
                                 formal.access ? "an array or a part of one" : "a value");
    return NULL;
}

static const char *call_problem(Kernel *kernel, const Expr *call) {
    const char *problem = NULL;
    for (int arg = 0; !problem && arg < call->count; arg++)
        problem = call->args[arg]->kind == EXPR_REGION
                      ? region_problem(kernel, call->args[arg], call->symbol)
                      : expr_problem(kernel, call->args[arg]);
    return problem ? problem : signature_problem(call);
}

static const char *expr_problem(Kernel *kernel, const Expr *expr) {
    if (!expr || !(expr->holds & HAS_EXTERNAL))
        return NULL;
    if (expr->kind == EXPR_REGION || expr->kind == EXPR_WHOLE_AXIS)
        return "a sub-array or a whole array can only be passed, as it is, to a kernel or to C";
    if (expr->kind == EXPR_EXTERNAL)
        return callee_is_expression(expr->symbol->callee) && !call_assignee_count(expr)
                   ? call_problem(kernel, expr)
                   : format_string("'%s' does more than give a value, so a call of it must be a "
                                   "statement of its own",
                                   expr->symbol->name);
    const char *problem = NULL;
    for (int arg = 0; !problem && arg < expr->count; arg++)
        problem = expr_problem(kernel, expr->args[arg]);
    return problem;
}

static bool sweeps_own_loop(const Statement *statement, const Expr *expr) {
    for (int arg = 0; expr && (expr->holds & HAS_EXTERNAL) && arg < expr->count; arg++) {
        const Expr *operand = expr->args[arg];
        if (expr->kind == EXPR_REGION && arg && operand->kind == EXPR_NAME
                ? statement_loop_depth(statement, operand->symbol) >= 0
                : sweeps_own_loop(statement, operand))
            return true;
    }
    return false;
}

static const char *statement_problem(Kernel *kernel, const Statement *statement) {
    if (sweeps_own_loop(statement, statement->value) ||
        sweeps_own_loop(statement, statement->guard))
        return "a sub-array needs a range of its own, but sweeps a loop of the statement";
    const char *problem = expr_problem(kernel, statement->guard);
    if (!problem)
        problem = expr_problem(kernel, statement->target);
    if (problem || !statement_is_call(statement))
        return problem ? problem : expr_problem(kernel, statement->value);
    return statement->value->kind == EXPR_EXTERNAL ? call_problem(kernel, statement->value)
                                                   : "the statement no longer makes its call";
}

const char *kernel_call_problem(Kernel *kernel) {
    if (!kernel->effects && !kernel_may_have(kernel, EXPR_EXTERNAL) &&
        !kernel_may_have(kernel, EXPR_REGION) && !kernel_may_have(kernel, EXPR_WHOLE_AXIS))
        return NULL;
    FOR_EACH (statement, kernel->statements) {
        const char *problem = statement_problem(kernel, statement);
        if (problem) {
            statement_focus(statement);
            return problem;
        }
    }
    FOR_EACH (rule, kernel->rules) {
        const char *problem = expr_problem(kernel, rule->rule->body);
        if (problem)
            return problem;
    }
    return NULL;
}
