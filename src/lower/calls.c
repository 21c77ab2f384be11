/* Calls of C: each region becomes the address of its first element, so it must be contiguous. */
#include "base/text.h"
#include "ir/callee.h"
#include "ir/print.h"
#include "ir/region.h"
#include "ir/rewrite.h"
#include "lower/passes.h"
#include "transform/layout.h"
#include "transform/passing.h"
#include "transform/variables.h"

void require_merged(const Kernel *kernel) {
    if (!kernel->callees.count)
        return;
    FOR_EACH (statement, kernel->statements) {
        if (!statement_is_call(statement) ||
            statement->value->symbol->callee->kind != CALLEE_KERNEL)
            continue;
        statement_focus(statement);
        fail(PLM_ERROR_NAME, "'%s' is not known; merge a kernel of that name, or declare it extern",
             statement->value->symbol->name);
    }
}

/* ---- Dense solvers ---- */

static ExprList dense_extents(Kernel *kernel, const Expr *call, int arg) {
    const ExprList extents = subarray_of(kernel, call->args[arg]).extents;
    FOR_EACH (extent, extents)
        if (!extent)
            fail(PLM_ERROR_SHAPE, "'%s' is passed whole to '%s', so its shape must be declared",
                 call->args[arg]->args[0]->symbol->name, call->symbol->name);
    const bool may_be_vector = arg != 1 && call->symbol->callee->kind == CALLEE_SOLVE;
    if (extents.count != 2 && !(may_be_vector && extents.count == 1))
        fail(PLM_ERROR_SHAPE, "'%s' needs a matrix%s, but is given '%s'", call->symbol->name,
             may_be_vector ? " or a vector" : "", expr_string(call->args[arg]));
    return extents;
}

static void require_equal(Kernel *kernel, const Expr *call, const Expr *left, const Expr *right) {
    if (!indices_equal(left, right))
        require_of_sizes(kernel, expr_binary(kernel, EXPR_EQUAL, left, right),
                         format_string("'%s' needs the extents %s and %s to be equal",
                                       call->symbol->name, expr_string(left), expr_string(right)));
}

/* The helper needs every extent, also one that the function would not otherwise take. */
static void require_passed(Kernel *kernel, const Expr *call, const Expr *extent) {
    if (expr_mentions_any(extent, kernel->hidden_sizes))
        fail(PLM_ERROR_SHAPE, "'%s' needs the extent %s, which is not an argument; declare a shape",
             call->symbol->name, expr_string(extent));
}

static const Expr *new_workspace(Kernel *kernel, plm_dtype dtype, const Expr *order) {
    Symbol *symbol = symbol_fresh(kernel, "factors");
    Variable *workspace = variable_declare(kernel, symbol, PLM_TEMPORARY, dtype);
    variable_set_rank(kernel, workspace, 2);
    workspace->shape[0] = workspace->shape[1] = order;
    const Expr *axis = expr_node(kernel, EXPR_WHOLE_AXIS, 0, 0, NULL);
    const Expr *whole = expr_named(kernel, EXPR_INDEX, symbol, 2, (const Expr *[]){axis, axis});
    return region_new(kernel, REGION_WRITE, whole, (SymbolList){0});
}

static const Expr *dense_call(Kernel *kernel, const Expr *call) {
    const bool is_solve = call->symbol->callee->kind == CALLEE_SOLVE;
    const ExprList result = dense_extents(kernel, call, 0), matrix = dense_extents(kernel, call, 1);
    const ExprList sides = is_solve ? dense_extents(kernel, call, 2) : matrix;
    const Expr *one = expr_int(kernel, 1), *order = matrix.items[1];
    const Expr *columns = sides.count == 2 ? sides.items[1] : one;
    require_equal(kernel, call, matrix.items[0], order);
    require_equal(kernel, call, sides.items[0], order);
    require_equal(kernel, call, result.items[0], order);
    require_equal(kernel, call, result.count == 2 ? result.items[1] : one, columns);
    require_passed(kernel, call, order);
    require_passed(kernel, call, columns);
    const plm_dtype dtype = call->args[1]->args[0]->symbol->variable->dtype;
    const Expr *args[] = {call->args[0],
                          call->args[1],
                          is_solve ? call->args[2] : expr_int(kernel, 0),
                          new_workspace(kernel, dtype, order),
                          order,
                          columns};
    return expr_named(kernel, EXPR_EXTERNAL, call->symbol, COUNT_OF(args), args);
}

void prepare_dense_calls(Kernel *kernel) {
    if (!kernel->callees.count)
        return;
    FOR_EACH (statement, kernel->statements)
        if (statement_is_call(statement) && callee_is_dense(statement->value->symbol->callee)) {
            statement_focus(statement);
            statement->value = dense_call(kernel, statement->value);
        }
    statement_focus(NULL);
}

/* ---- Addresses ---- */

static bool is_swept(const Expr *region, const Expr *subscript) {
    for (int arg = 1; arg < region->count; arg++)
        if (expr_mentions(subscript, region->args[arg]->symbol))
            return true;
    return subscript->kind == EXPR_WHOLE_AXIS;
}

/* A temporary's layout is free, and the axes that widening adds come last. */
static const Expr *lay_out_temporary(Rewriter *rewriter, const Expr *expr) {
    Variable *variable = expr->kind == EXPR_REGION ? expr->args[0]->symbol->variable : NULL;
    if (!variable || variable->role != PLM_TEMPORARY || variable->strides || variable->nesting ||
        (variable->flags & PLM_FORTRAN_ORDER) || table_get(&rewriter->done, variable))
        return rewrite_args(rewriter, expr);
    int nesting[PLM_MAX_RANK], count = 0;
    for (int pass = 0; pass < 2; pass++)
        for (int axis = 0; axis < variable->rank; axis++)
            if (is_swept(expr, expr->args[0]->args[axis]) == pass)
                nesting[count++] = axis;
    variable_set_nesting(rewriter->kernel, variable, nesting);
    if (region_rank(expr))
        table_set(&rewriter->done, variable, expr);
    return rewrite_args(rewriter, expr);
}

/* NULL unless the form is linear in the iname. */
static const Expr *step_in_form(Kernel *kernel, const Affine *form, const Expr *iname) {
    for (int index = 0; index < form->count; index++)
        if (form->terms[index].atom != iname &&
            expr_mentions(form->terms[index].atom, iname->symbol))
            return NULL;
    return form->overflowed ? NULL : expr_int(kernel, affine_coefficient(form, iname));
}

/* How many elements apart neighbours along the iname are; NULL if that varies. */
static const Expr *step_along(Kernel *kernel, const Expr *access, const Expr *iname) {
    Affine form;
    if (access_flatten(&form, kernel, access))
        return step_in_form(kernel, &form, iname);
    const Expr *total = expr_int(kernel, 0);
    for (int axis = 0; axis < access->count; axis++) {
        affine_init(&form, 0);
        affine_add(&form, access->args[axis], 1);
        const Expr *step = step_in_form(kernel, &form, iname);
        if (!step)
            return NULL;
        total = index_add(kernel, total, step->integer,
                          variable_stride(kernel, access->symbol->variable, axis));
    }
    return total;
}

static void require_contiguous(Kernel *kernel, const Expr *region) {
    const Variable *array = region->args[0]->symbol->variable;
    const char *message =
        format_string("'%s' is passed to C, but is not contiguous in C order", expr_string(region));
    const Subarray subarray = subarray_of(kernel, region_swept(kernel, region, array->shape));
    const Expr *wanted = expr_int(kernel, 1);
    for (int axis = subarray.swept.count - 1; axis >= 0; axis--) {
        const Expr *extent = subarray.extents.items[axis];
        const Expr *step = step_along(kernel, subarray.access, subarray.swept.items[axis]);
        if (!step || !indices_equal(step, wanted)) {
            const Expr *is_short =
                expr_binary(kernel, EXPR_LESS_EQUAL, extent, expr_int(kernel, 1));
            const Expr *agrees =
                step ? expr_binary(kernel, EXPR_EQUAL, step, wanted) : expr_bool(kernel, false);
            require_of_sizes(kernel, expr_or(kernel, is_short, agrees), message);
        }
        wanted = index_multiply(kernel, extent, wanted);
    }
}

static const Expr *take_address(Rewriter *rewriter, const Expr *expr) {
    Kernel *kernel = rewriter->kernel;
    expr = rewrite_args(rewriter, expr);
    if (expr->kind != EXPR_REGION)
        return expr;
    require_contiguous(kernel, expr);
    return region_new(kernel, expr->integer | (region_rank(expr) ? 0 : REGION_ELEMENT),
                      subarray_element(kernel, subarray_of(kernel, expr), NULL), (SymbolList){0});
}

void lower_regions(Kernel *kernel) {
    Rewriter passes[] = {{kernel, lay_out_temporary, HAS_EXTERNAL, {0}},
                         {kernel, take_address, HAS_EXTERNAL, {0}}};
    for (int pass = 0; kernel->callees.count && pass < COUNT_OF(passes); pass++)
        FOR_EACH (statement, kernel->statements) {
            statement_focus(statement);
            rewrite_statement(&passes[pass], statement);
        }
    statement_focus(NULL);
}
