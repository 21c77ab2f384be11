/* Two perfectly nested g.N loops are dealt out as one range, since the outer one may be short. A
 * share then starts and ends in the middle of the inner loop, which keeps both loops as they are.
 */
#include "emit/team.h"

#include "ir/function.h"
#include "ir/rewrite.h"

static bool is_unchanged_by(const Node *loop, const Expr *expr) {
    SymbolList names = expr_symbols(expr);
    FOR_EACH (name, names)
        if (independence_sharing(loop_independence(loop), name) != SHARING_UNWRITTEN)
            return false;
    return true;
}

static bool has_loop(NodeList nodes) {
    FOR_EACH (node, nodes)
        if ((node->kind == NODE_LOOP && !node->is_unrolled) || has_loop(node->body) ||
            has_loop(node->otherwise))
            return true;
    return false;
}

/* Whether what a team does for the outer loop's variables serves the inner loop too. */
static bool shares_alike(const Independence *outer, const Independence *inner) {
    FOR_EACH (variable, inner->written) {
        const Sharing given = independence_sharing(outer, variable);
        const Sharing needed = independence_sharing(inner, variable);
        if (needed != given && needed != SHARING_DISJOINT && given != SHARING_REDUCED)
            return false;
    }
    return true;
}

const Node *collapsible_loop(const Node *loop) {
    const Node *inner = loop;
    do {
        if (inner->body.count != 1)
            return NULL;
        inner = inner->body.items[0];
    } while (inner->kind == NODE_IF && !inner->otherwise.count &&
             is_unchanged_by(loop, inner->condition));
    /* An innermost loop is quicker with its plain bounds. */
    if (!loop_independence(inner) || inner->iname->iname->tag != TAG_GROUP ||
        !has_loop(inner->body))
        return NULL;
    const Expr *bounds[] = {inner->lower, inner->upper};
    for (int end = 0; end < COUNT_OF(bounds); end++)
        if (expr_mentions(bounds[end], loop->iname) || !is_unchanged_by(loop, bounds[end]))
            return NULL;
    return shares_alike(loop_independence(loop), loop_independence(inner)) ? inner : NULL;
}

/* The extremum changes nothing, but tells the printer the range of the iname. */
static const Expr *bound_in_share(Kernel *kernel, const Team *team, int function, const Expr *whole,
                                  const Symbol *outer_end, const Symbol *inner_end) {
    const Expr *is_end = expr_binary(kernel, EXPR_EQUAL, team->loop->iname->expr, outer_end->expr);
    return expr_extremum(kernel, function, whole,
                         expr_select(kernel, is_end, inner_end->expr, whole));
}

NodeList with_inner_share(Kernel *kernel, const Team *team, NodeList body) {
    const Node *node = body.items[0];
    Node *copy = node_with_body(
        node, node == team->inner ? node->body : with_inner_share(kernel, team, node->body));
    if (node == team->inner) {
        copy->lower =
            bound_in_share(kernel, team, FUNCTION_MAX, node->lower, team->first, team->inner_first);
        copy->upper =
            bound_in_share(kernel, team, FUNCTION_MIN, node->upper, team->last, team->inner_last);
    }
    body = LIST_COPY(scratch(), body);
    body.items[0] = copy;
    return body;
}
