/* A loop ends when its counter passes the upper bound, so that value must fit in 64 bits too. Most
 * bounds show that it does, and leave a call nothing to check. */
#include "base/text.h"
#include "ir/affine.h"
#include "ir/function.h"
#include "lower/passes.h"

typedef struct Ends {
    Kernel *kernel;
    Table uppers;  /* of the loops around the node in hand, by iname */
    Table settled; /* conditions */
    Table extents; /* of the arguments, without their constant terms; filled at the first need */
    bool has_extents;
} Ends;

/* NULL if it overflows. */
static const Expr *without_constant(Kernel *kernel, const Expr *expr) {
    Affine form;
    affine_read(&form, expr);
    form.constant = 0;
    return form.overflowed ? NULL : affine_expr(kernel, &form);
}

/* No array that fits in memory has an extent near the end of the range. */
static bool follows_an_extent(Ends *ends, const Expr *upper) {
    for (int index = 0; !ends->has_extents && index < ends->kernel->arguments.count; index++) {
        const Variable *array = ends->kernel->arguments.items[index]->variable;
        for (int axis = 0; axis < array->rank; axis++) {
            const Expr *extent =
                array->shape[axis] ? without_constant(ends->kernel, array->shape[axis]) : NULL;
            if (extent && extent->kind != EXPR_INT)
                table_set(&ends->extents, extent, extent);
        }
    }
    ends->has_extents = true;
    upper = without_constant(ends->kernel, upper);
    return upper && table_get(&ends->extents, upper);
}

/* Whether the form of the bound shows that `room` can be added to it. */
static bool has_room(const Expr *upper, int64_t room) {
    Affine form;
    affine_read(&form, upper);
    if (form.overflowed || form.count > 1 || __builtin_add_overflow(room, form.constant, &room))
        return false;
    if (!form.count)
        return true;
    const Expr *atom = form.terms[0].atom;
    if (form.terms[0].coefficient != 1)
        return false;
    if (atom->kind == EXPR_CALL && atom->integer == FUNCTION_MIN)
        return has_room(atom->args[0], room) || has_room(atom->args[1], room);
    return room <= 0 || (atom->kind == EXPR_FLOOR_DIVIDE && room <= INT32_MAX);
}

/* An outer iname plus a constant goes as far as that loop's bound plus the constant. */
static const Expr *furthest(const Ends *ends, const Expr *upper) {
    Affine form;
    affine_read(&form, upper);
    if (form.overflowed || form.count != 1 || form.terms[0].coefficient != 1)
        return upper;
    const Expr *outer = table_get(&ends->uppers, form.terms[0].atom);
    if (!outer)
        return upper;
    form.count = 0;
    affine_add(&form, outer, 1);
    return form.overflowed ? upper : affine_expr(ends->kernel, &form);
}

static void check_loop(Ends *ends, const Node *loop) {
    Kernel *kernel = ends->kernel;
    const Expr *upper = furthest(ends, loop->upper);
    table_set(&ends->uppers, loop->iname->expr, upper);
    if (loop->is_unrolled || has_room(upper, loop->step) || !expr_is_of_arguments(upper) ||
        follows_an_extent(ends, upper))
        return;
    if (upper->kind == EXPR_INT)
        fail(PLM_ERROR_LIMIT, "the loop '%s' counts in 64 bits, so it cannot run to %lld",
             loop->iname->name, (long long)upper->integer);
    const Expr *fits =
        expr_binary(kernel, EXPR_LESS_EQUAL, upper, expr_int(kernel, INT64_MAX - loop->step));
    if (table_get(&ends->settled, fits))
        return;
    table_set(&ends->settled, fits, fits);
    const char *message = format_string("the loop '%s' counts in 64 bits", loop->iname->name);
    PUSH(&kernel->arena, &kernel->requirements, {fits, kernel_string(kernel, message)});
}

static void check_loops(Ends *ends, NodeList nodes) {
    FOR_EACH (node, nodes) {
        if (node->kind == NODE_LOOP)
            check_loop(ends, node);
        check_loops(ends, node->body);
        check_loops(ends, node->otherwise);
    }
}

void require_loops_to_end(Kernel *kernel, NodeList nodes) {
    check_loops(&(Ends){.kernel = kernel}, nodes);
}
