/* A guard in each copy of an unrolled loop makes every load wait for the copy before it. Most
 * groups lie wholly inside the domain, so one test sends them to a version without those guards. */
#include "ir/affine.h"
#include "ir/domain.h"
#include "lower/device/passes.h"
#include "lower/passes.h"
#include "poly/formula.h"

enum { MOST_DOUBLED_STATEMENTS = 1024, MOST_TESTS = 16 };

typedef struct Versioner {
    Kernel *kernel;
    SymbolList items;  /* the work item's coordinates */
    const Expr *group; /* their ranges */
    ExprList tests;    /* that the guards dropped so far hold throughout the group */
} Versioner;

/* How many assignments are printed for the node; too many if it has a barrier. */
static double printed_size(const Node *node) {
    double size = node->fences ? MOST_DOUBLED_STATEMENTS + 1 : node->kind == NODE_ASSIGN;
    FOR_EACH (child, node->body)
        size += printed_size(child);
    FOR_EACH (child, node->otherwise)
        size += printed_size(child);
    return node->is_unrolled && unrolled_span(node) ? size * (double)unrolled_span(node) : size;
}

static bool loads(NodeList nodes) {
    FOR_EACH (node, nodes) {
        AccessList reads = {0};
        if (node->value)
            expr_add_reads(&reads, NULL, node->value, NULL, VIEW_BUFFERS);
        FOR_EACH (read, reads)
            if (!access_is_in(read.expr, PLM_SPACE_PRIVATE))
                return true;
        if (loads(node->body))
            return true;
    }
    return false;
}

/* The loops between the test and a guard. */
typedef struct Between {
    SymbolList inames;
    const Expr *ranges;
} Between;

/* Whether it mentions both some of the names and others. */
static bool mixes(const Expr *expr, SymbolList names) {
    const SymbolList own = expr_symbols(expr);
    int among = 0;
    FOR_EACH (name, own)
        among += symbols_find(names, name) >= 0;
    return 0 < among && among < own.count;
}

/* Whether it bounds the hidden names, as the edge of a domain does. Guards such as `i != m` or
 * `(i + m) % 7 > 2` seldom hold throughout a group, and isl would pay for each of their cases. */
static bool is_edge(const Expr *guard, SymbolList hidden) {
    Affine form;
    if (guard->kind == EXPR_EQUAL || !condition_is_steady(guard) || !comparison_form(&form, guard))
        return false;
    for (int term = 0; term < form.count; term++)
        if (mixes(form.terms[term].atom, hidden))
            return false;
    return true;
}

static bool try_dropping(Versioner *versioner, const Expr *guard, Between between) {
    Kernel *kernel = versioner->kernel;
    SymbolList hidden = LIST_COPY(scratch(), between.inames);
    FOR_EACH (item, versioner->items)
        PUSH(scratch(), &hidden, item);
    if (!expr_mentions_any(guard, between.inames) || !is_edge(guard, hidden))
        return false;
    const Expr *fails = expr_and(kernel, expr_and(kernel, versioner->group, between.ranges),
                                 expr_not(kernel, guard));
    const Expr *holds = expr_not(kernel, formula_project(kernel, fails, hidden, NULL));
    if (exprs_find(versioner->tests, holds) >= 0)
        return true;
    if (versioner->tests.count == MOST_TESTS ||
        !formula_is_satisfiable(kernel,
                                expr_and(kernel, expr_all(kernel, versioner->tests), holds)))
        return false;
    PUSH(scratch(), &versioner->tests, holds);
    return true;
}

/* Other loops keep their guards, which may mention their inames or need their bounds. */
static NodeList drop_guards(Versioner *versioner, NodeList nodes, Between between) {
    Kernel *kernel = versioner->kernel;
    NodeList result = {0};
    FOR_EACH (node, nodes) {
        if (node->kind == NODE_IF && !node->otherwise.count) {
            const ExprList guards = expr_conjuncts(node->condition);
            ExprList kept = {0};
            FOR_EACH (guard, guards)
                if (!try_dropping(versioner, guard, between))
                    PUSH(scratch(), &kept, guard);
            add_guarded(&result, kernel, expr_all(kernel, kept),
                        drop_guards(versioner, node->body, between), (NodeList){0});
            continue;
        }
        if (node->is_unrolled && unrolled_span(node)) {
            Between inside = {LIST_COPY(scratch(), between.inames),
                              expr_and(kernel, between.ranges, loop_bounds_hold(kernel, node))};
            PUSH(scratch(), &inside.inames, node->iname);
            node->body = drop_guards(versioner, node->body, inside);
        }
        PUSH(scratch(), &result, node);
    }
    return result;
}

static NodeList add_versions(Versioner *versioner, NodeList nodes) {
    Kernel *kernel = versioner->kernel;
    NodeList result = {0};
    FOR_EACH (node, nodes) {
        NodeList guarded = {0};
        PUSH(scratch(), &guarded, node);
        if (!node->is_unrolled || printed_size(node) > MOST_DOUBLED_STATEMENTS ||
            !loads(node->body)) {
            node->body = add_versions(versioner, node->body);
            node->otherwise = add_versions(versioner, node->otherwise);
            PUSH(scratch(), &result, node);
            continue;
        }
        versioner->tests = (ExprList){0};
        const NodeList whole = drop_guards(versioner, nodes_copy(guarded), (Between){0});
        const Expr *test = expr_all(kernel, versioner->tests);
        if (versioner->tests.count)
            test = formula_project(kernel, test, (SymbolList){0}, NULL);
        add_guarded(&result, kernel, test, whole, guarded);
    }
    return result;
}

NodeList separate_whole_tiles(Kernel *kernel, const Launch *launch, NodeList nodes) {
    Versioner versioner = {.kernel = kernel};
    for (int axis = AXIS_COUNT; axis < HARDWARE_AXES; axis++) {
        const Node range = launch_axis(kernel, launch, axis);
        if (!range.iname)
            continue;
        PUSH(scratch(), &versioner.items, range.iname);
        versioner.group = expr_and(kernel, versioner.group, loop_bounds_hold(kernel, &range));
    }
    return add_versions(&versioner, nodes);
}
