/* The types of what is passed to C and to the dense solvers. */
#include "check/typing.h"

#include "ir/callee.h"
#include "ir/print.h"

static Variable *region_variable(const Expr *region) {
    return region->args[0]->symbol->variable;
}

bool expr_is_opaque(const Expr *expr) {
    return expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_VARIABLE &&
           expr->symbol->variable->c_type;
}

void adopt_formal_types(const Expr *expr) {
    if (!expr || !(expr->holds & HAS_EXTERNAL))
        return;
    for (int arg = 0; arg < expr->count; arg++)
        adopt_formal_types(expr->args[arg]);
    if (expr->kind != EXPR_EXTERNAL || expr->symbol->callee->kind != CALLEE_FUNCTION)
        return;
    const Expr *const *arguments = expr->args + call_assignee_count(expr);
    FOR_EACH (formal, expr->symbol->callee->formals) {
        const Expr *argument = arguments[formal_index];
        Variable *variable = formal.access                 ? region_variable(argument)
                             : argument->kind == EXPR_NAME ? symbol_variable(argument->symbol)
                                                           : NULL;
        bool takes_type = formal.access || (variable && variable->role == PLM_VALUE);
        if (takes_type && variable->dtype == PLM_DTYPE_AUTO && !variable->is_size)
            variable->dtype = formal.dtype;
    }
}

static void check_argument(Kernel *kernel, const Expr *call, Formal formal, const Expr *argument) {
    const char *name = call->symbol->name;
    if (formal.dtype == PLM_DTYPE_AUTO) {
        if (!expr_is_opaque(argument) && !expr_is_int(argument, 0))
            fail(PLM_ERROR_TYPE, "'%s' takes an opaque pointer, but is given '%s'", name,
                 expr_string(argument));
        return;
    }
    plm_dtype given =
        formal.access ? region_variable(argument)->dtype : expr_type(kernel, argument).dtype;
    if (expr_is_opaque(argument))
        fail(PLM_ERROR_TYPE, "'%s' takes %s, but is given the opaque pointer '%s'", name,
             dtypes[formal.dtype].name, argument->symbol->name);
    if (formal.access ? given != formal.dtype
                      : dtype_is_complex(given) && !dtype_is_complex(formal.dtype))
        fail(PLM_ERROR_TYPE, "'%s' takes %s, but '%s' is %s", name, dtypes[formal.dtype].name,
             expr_string(argument), dtypes[given].name);
    if (!formal.access)
        check_literal_fits(kernel, argument, formal.dtype, call);
}

static void check_dense(const Expr *call) {
    const Variable *matrix = region_variable(call->args[1]);
    for (int arg = 0; arg < call->count; arg++) {
        const Variable *operand = region_variable(call->args[arg]);
        if (operand->dtype != matrix->dtype || dtypes[operand->dtype].kind < KIND_REAL)
            fail(PLM_ERROR_TYPE,
                 "'%s' needs one real or complex type, but '%s' is %s and '%s' is %s",
                 call->symbol->name, matrix->symbol->name, dtypes[matrix->dtype].name,
                 operand->symbol->name, dtypes[operand->dtype].name);
    }
}

void check_call_types(Kernel *kernel, const Expr *call) {
    const Callee *callee = call->symbol->callee;
    if (callee_is_dense(callee))
        check_dense(call);
    if (callee->kind != CALLEE_FUNCTION)
        return;
    const int results = call_assignee_count(call);
    FOR_EACH (formal, callee->formals)
        check_argument(kernel, call, formal, call->args[results + formal_index]);
    if (results && dtype_is_complex(callee->result) &&
        !dtype_is_complex(region_variable(call->args[0])->dtype))
        fail(PLM_ERROR_TYPE, "the complex result of '%s' cannot be stored in '%s'",
             call->symbol->name, expr_string(call->args[0]));
}
