#include "emit/in_order.h"

#include "emit/team.h"
#include "ir/affine.h"
#include "ir/callee.h"
#include "ir/rewrite.h"

/* The barrier lets gcc still vectorise an outer loop, once it has unrolled the sum. The asm does
 * not, but gcc 11 has nothing else. */
const char in_order_macros[] =
    "#ifndef PLM_IN_ORDER /* for gcc's bug 110381 */\n"
    "#if __GNUC__ < 11 || __GNUC__ > 13 || defined(__FAST_MATH__)\n"
    "#define PLM_IN_ORDER_CALL() (void)0\n"
    "#define PLM_IN_ORDER(value) (value)\n"
    "#else\n"
    "#define PLM_IN_ORDER_CALL() __asm__(\"\")\n"
    "#if !__has_builtin(__builtin_assoc_barrier)\n"
    "#define PLM_IN_ORDER(value) __extension__({ PLM_IN_ORDER_CALL(); value; })\n"
    "#else\n"
    "#define PLM_IN_ORDER(value) __builtin_assoc_barrier(value)\n"
    "#endif\n"
    "#endif\n"
    "#endif\n\n";

/* gcc unrolls up to 16 iterations, which makes the loop around them the innermost. */
enum { MOST_UNROLLED = 32 };

typedef struct OpenLoop {
    const struct OpenLoop *outer;
    const Node *node;
    int entered_at;
    bool may_be_unrolled;
} OpenLoop;

/* The latest statements, by their numbers, that did so with a variable. */
typedef struct History {
    int folded_at, started_at;
    const Expr *started; /* the element that was given a value from elsewhere */
} History;

typedef struct Marker {
    History *histories; /* by symbol id */
    int now;
} Marker;

/* The compiler may find a temporary, or the iname of a loop around it, to be constant. */
static bool may_be_unrolled(const Node *loop) {
    int64_t span;
    if (loop->is_unrolled || index_difference(&span, loop->upper, loop->lower))
        return loop->is_unrolled || span / loop->step < MOST_UNROLLED;
    SymbolList names = expr_symbols(loop->lower);
    expr_add_symbols(&names, loop->upper);
    FOR_EACH (name, names)
        if (symbol_is_value_argument(name))
            return false;
    return true;
}

/* Notes the operands of a chain of one kind. Gives the operations between `variable` and the
 * chain's result, or -1 if it is no operand. */
static int note_operands(Marker *marker, const Expr *expr, int kind, const Symbol *variable) {
    if (expr_is_access(expr)) {
        marker->histories[expr->symbol->id].folded_at = marker->now;
        return expr->symbol == variable ? 0 : -1;
    }
    if (expr->kind != kind && expr->kind != EXPR_MINUS && expr->kind != EXPR_CAST)
        return -1;
    int most = -1;
    for (int arg = 0; arg < expr->count; arg++) {
        const int within = note_operands(marker, expr->args[arg], kind, variable);
        const int folds = within + expr->count - (arg ? arg : 1);
        most = within >= 0 && folds > most ? folds : most;
    }
    return most;
}

static bool is_a_subscript(const Expr *target, const Symbol *iname) {
    for (int axis = 0; axis < target->count; axis++)
        if (target->args[axis] == iname->expr)
            return true;
    return false;
}

static bool folds_repeatedly(Marker *marker, const Node *node, const OpenLoop *innermost) {
    const Expr *target = node->target;
    History *history = &marker->histories[target->symbol->id];
    const int folded_at = history->folded_at;
    const int started_at = history->started == target ? history->started_at : 0;
    const int kind = node->value->kind == EXPR_PRODUCT ? EXPR_PRODUCT : EXPR_SUM;
    const int folds = note_operands(marker, node->value, kind, target->symbol);
    bool repeats = folds > 1;
    for (const OpenLoop *loop = innermost; loop && loop->entered_at > started_at;
         loop = loop->may_be_unrolled ? loop->outer : NULL) {
        if ((repeats || folded_at > loop->entered_at) && !loop->node->is_unrolled &&
            !expr_mentions(target, loop->node->iname))
            return true;
        repeats |= folds > 0 && !is_a_subscript(target, loop->node->iname);
    }
    if (folds < 0)
        *history = (History){folded_at, marker->now, target};
    return false;
}

static bool needs_order(Marker *marker, const Node *node, const OpenLoop *innermost) {
    if (symbol_is_effects(node->target->symbol))
        return !callee_is_dense(node->value->symbol->callee);
    if (node->vector || node->is_atomic ||
        dtypes[node->target->symbol->variable->dtype].kind < KIND_REAL)
        return false;
    if (node->value->kind == EXPR_EXTERNAL && expr_mentions(node->value, node->target->symbol))
        return true;
    return folds_repeatedly(marker, node, innermost);
}

static void mark_nodes(Marker *marker, NodeList nodes, const OpenLoop *innermost) {
    FOR_EACH (node, nodes) {
        marker->now++;
        if (node->kind == NODE_LOOP) {
            mark_nodes(marker, node->body,
                       &(OpenLoop){innermost, node, marker->now, may_be_unrolled(node)});
            continue;
        }
        if (node->kind == NODE_ASSIGN && innermost)
            node->is_in_order |= needs_order(marker, node, innermost);
        if (node_is_team(node))
            mark_nodes(marker, node->part->team->body, NULL);
        mark_nodes(marker, node->body, innermost);
        mark_nodes(marker, node->otherwise, innermost);
    }
}

void mark_in_order(const Kernel *kernel, NodeList nodes) {
    mark_nodes(&(Marker){NEW_ARRAY(scratch(), History, kernel->symbols.count), 0}, nodes, NULL);
}
