/* The values of a stencil along its slowest axis, which a work item can keep in a ring. */
#include "perf/auto/device.h"

#include "base/text.h"
#include "ir/affine.h"
#include "ir/print.h"
#include "ir/rewrite.h"

enum { MOST_RINGS = 4, LONGEST_RING = 16 };

/* The one subscript that follows the loop, with step 1; or -1. */
static int axis_along(const Expr *access, const Symbol *iname) {
    int found = -1;
    for (int axis = 0; axis < access->count; axis++) {
        int64_t offset;
        if (!expr_mentions(access->args[axis], iname))
            continue;
        if (found >= 0 || !index_difference(&offset, access->args[axis], iname->expr))
            return -1;
        found = axis;
    }
    return found;
}

static bool is_in_column(const Expr *read, const Expr *other, int along) {
    int64_t distance = 0;
    bool agrees = read->symbol == other->symbol;
    for (int axis = 0; agrees && axis < read->count; axis++)
        agrees = index_difference(&distance, read->args[axis], other->args[axis]) &&
                 (axis == along ? -LONGEST_RING < distance && distance < LONGEST_RING : !distance);
    return agrees;
}

ExprList column_reads(Nest nest, const Symbol *iname, int least) {
    const AccessList accesses = nest_accesses(nest);
    SymbolList taken = {0};
    FOR_EACH (access, accesses)
        if (access.is_write)
            symbols_add(&taken, access.expr->symbol);
    ExprList reads = {0};
    FOR_EACH (access, accesses) {
        const int along = axis_along(access.expr, iname);
        if (along < 0 || reads.count == MOST_RINGS || symbols_find(taken, access.expr->symbol) >= 0)
            continue;
        int depth = 0;
        FOR_EACH (other, accesses)
            depth += is_in_column(access.expr, other.expr, along);
        if (depth >= least) {
            PUSH(scratch(), &reads, access.expr);
            symbols_add(&taken, access.expr->symbol);
        }
    }
    return reads;
}

typedef struct Ring {
    const Expr *read;
    const Symbol *along;
    StringList context;
    const char *advancing;
} Ring;

static void add_ring(Steps *steps, const void *data) {
    const Ring *ring = data;
    const char *array = ring->read->symbol->name;
    const char *rule = steps_fresh_name(steps, format_string("%s_column", array));
    const char *slot = steps_fresh_name(steps, format_string("%s_slot", array));
    const int along = axis_along(ring->read, ring->along);
    StringList inputs = {0}, equations = {0};
    for (int axis = 0; axis < ring->read->count; axis++) {
        const char *input = steps_fresh_name(steps, format_string("x%d", axis));
        Text *equation = text_new();
        text_printf(equation, "%s = ", input);
        if (axis == along)
            text_printf(equation, "%s + %s", ring->along->name, slot);
        else
            expr_print(equation, ring->read->args[axis], NULL);
        add_name(&inputs, input);
        add_name(&equations, text_string(equation));
    }
    const char *list = join_list(inputs, ", ");
    step_extract_subst(steps, rule, format_string("%s[%s]", array, list), inputs, NULL);
    const char *map =
        format_string("{ [%s] -> [%s, %s] : %s }", list, join_list(ring->context, ", "), slot,
                      join_list(equations, " and "));
    step_compute(steps, rule, (Computation){map, slot, NULL, ring->advancing},
                 (BufferOptions){.name = steps_fresh_name(steps, format_string("%s_ring", array)),
                                 .space = PLM_SPACE_PRIVATE});
    step_tag(steps, slot, "unr");
}

void try_ring(Steps *steps, const Expr *read, const Symbol *along, StringList context,
              const char *advancing) {
    steps_try(steps, add_ring, &(Ring){read, along, context, advancing});
}
