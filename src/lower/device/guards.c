/* At the edge of a domain, each element of a register tile has a guard of its own. A guard can go
 * if all that it holds back is arithmetic into registers that nothing ever reads otherwise. */
#include "ir/affine.h"
#include "lower/device/passes.h"
#include "lower/passes.h"
#include "poly/formula.h"

/* A read of a private temporary, with unknowns for the inames of the loops around it. */
typedef struct Read {
    const Expr *access, *condition;
} Read;

typedef struct Relaxer {
    Kernel *kernel;
    LIST(Read) reads;
    SymbolList open; /* the loops around the node in hand */
} Relaxer;

/* What is known in the node's body, as far as isl can take it. */
static const Expr *known_in(Kernel *kernel, const Node *node, const Expr *known) {
    const ExprList facts =
        expr_conjuncts(node->kind == NODE_LOOP ? loop_bounds_hold(kernel, node) : node->condition);
    FOR_EACH (fact, facts)
        if (condition_is_steady(fact))
            known = expr_and(kernel, known, fact);
    return known;
}

static void add_reads(Relaxer *relaxer, const Expr *expr, const Expr *known) {
    AccessList accesses = {0};
    if (expr)
        expr_add_reads(&accesses, NULL, expr, NULL, VIEW_BUFFERS);
    Rewriter hiding = substitution_new(relaxer->kernel);
    for (int index = 0; accesses.count && index < relaxer->open.count; index++)
        substitution_add(&hiding, relaxer->open.items[index],
                         symbol_unknown(relaxer->kernel)->expr);
    FOR_EACH (access, accesses)
        if (access_is_in(access.expr, PLM_SPACE_PRIVATE))
            PUSH(scratch(), &relaxer->reads,
                 {rewrite(&hiding,
                          expr->holds & HAS_EXTERNAL ? access.expr->symbol->expr : access.expr),
                  rewrite(&hiding, known)});
}

static void find_reads(Relaxer *relaxer, NodeList nodes, const Expr *known) {
    FOR_EACH (node, nodes) {
        const Expr *exprs[] = {node->value, node->lower, node->upper, node->condition};
        for (int index = 0; index < COUNT_OF(exprs); index++)
            add_reads(relaxer, exprs[index], known);
        for (int axis = 0; node->target && axis < node->target->count; axis++)
            add_reads(relaxer, node->target->args[axis], known);
        if (node->kind == NODE_LOOP)
            PUSH(scratch(), &relaxer->open, node->iname);
        if (node->kind != NODE_ASSIGN)
            find_reads(relaxer, node->body, known_in(relaxer->kernel, node, known));
        relaxer->open.count -= node->kind == NODE_LOOP;
        find_reads(relaxer, node->otherwise, known);
    }
}

static bool is_steady_index(Kernel *kernel, const Expr *index) {
    return expr_is_affine(index) &&
           condition_is_steady(expr_binary(kernel, EXPR_LESS, index, expr_int(kernel, 0)));
}

static bool stays_inside(Kernel *kernel, const Expr *access, const Expr *when) {
    const Variable *array = access->symbol->variable;
    const Expr *inside = NULL;
    for (int axis = 0; axis < access->count; axis++) {
        const Expr *index =
            index_add(kernel, access->args[axis], -1, variable_base(kernel, array, axis));
        if (!is_steady_index(kernel, index))
            return false;
        inside = expr_and(kernel, inside,
                          expr_binary(kernel, EXPR_GREATER_EQUAL, index, expr_int(kernel, 0)));
        inside =
            expr_and(kernel, inside, expr_binary(kernel, EXPR_LESS, index, array->shape[axis]));
    }
    return !inside || formula_implies(kernel, when, inside);
}

/* Whether any values will do as operands: it neither branches on them nor leaves the chip. */
static bool is_plain_arithmetic(Kernel *kernel, const Expr *expr, const Expr *when) {
    if (expr_is_access(expr) && symbol_variable(expr->symbol))
        return expr->symbol->variable->role == PLM_VALUE ||
               ((access_is_in(expr, PLM_SPACE_PRIVATE) || access_is_in(expr, PLM_SPACE_LOCAL)) &&
                stays_inside(kernel, expr, when));
    for (int arg = 0; arg < expr->count; arg++)
        if (!is_plain_arithmetic(kernel, expr->args[arg], when))
            return false;
    return !expr->count || expr->kind == EXPR_SUM || expr->kind == EXPR_PRODUCT ||
           expr->kind == EXPR_MINUS || expr->kind == EXPR_NEGATE;
}

static bool is_ever_read(const Relaxer *relaxer, const Expr *target, const Expr *when) {
    Kernel *kernel = relaxer->kernel;
    FOR_EACH (read, relaxer->reads) {
        if (read.access->symbol != target->symbol)
            continue;
        const Expr *meeting = expr_and(kernel, when, read.condition);
        for (int axis = 0; axis < read.access->count; axis++)
            if (is_steady_index(kernel, read.access->args[axis]))
                meeting = expr_and(
                    kernel, meeting,
                    expr_binary(kernel, EXPR_EQUAL, read.access->args[axis], target->args[axis]));
        if (formula_is_satisfiable(kernel, meeting))
            return true;
    }
    return false;
}

/* Whether the nodes may also run `when`. */
static bool is_harmless(const Relaxer *relaxer, NodeList nodes, const Expr *when) {
    Kernel *kernel = relaxer->kernel;
    FOR_EACH (node, nodes) {
        if (node->kind == NODE_ASSIGN) {
            if (node->fences || !access_is_in(node->target, PLM_SPACE_PRIVATE) ||
                !is_plain_arithmetic(kernel, node->value, when) ||
                !stays_inside(kernel, node->target, when) ||
                is_ever_read(relaxer, node->target, when))
                return false;
            continue;
        }
        const bool is_decided =
            node->kind == NODE_LOOP
                ? node->lower->kind == EXPR_INT && greatest_constant(node->upper) &&
                      is_steady_index(kernel, node->upper)
                : condition_is_steady(node->condition) && !node->otherwise.count;
        if (!is_decided || !is_harmless(relaxer, node->body, known_in(kernel, node, when)))
            return false;
    }
    return true;
}

static void relax_condition(const Relaxer *relaxer, Node *node, const Expr *known) {
    Kernel *kernel = relaxer->kernel;
    const ExprList parts = expr_conjuncts(node->condition);
    FOR_EACH (part, parts) {
        if (!expr_mentions_any(part, relaxer->open))
            continue;
        parts.items[part_index] = expr_not(kernel, part);
        const bool is_spare =
            is_harmless(relaxer, node->body, expr_and(kernel, known, expr_all(kernel, parts)));
        parts.items[part_index] = is_spare ? expr_bool(kernel, true) : part;
    }
    node->condition = expr_all(kernel, parts);
}

static void relax_vector(const Relaxer *relaxer, Node *loop, const Expr *known) {
    Kernel *kernel = relaxer->kernel;
    const Range beyond = {.lower = index_offset(kernel, loop->upper, 1),
                          .upper = greatest_constant(loop->upper),
                          .step = 1};
    if (!beyond.upper || beyond.upper == loop->upper || loop->lower->kind != EXPR_INT ||
        !is_steady_index(kernel, loop->upper))
        return;
    known = expr_and(kernel, known,
                     expr_binary(kernel, EXPR_GREATER_EQUAL, loop->iname->expr, loop->lower));
    if (is_harmless(relaxer, loop->body,
                    expr_and(kernel, known, range_condition(kernel, &beyond, loop->iname))))
        loop->upper = beyond.upper;
}

/* Here `open` holds only the unrolled loops, since a guard on no such iname is tested once. */
static NodeList relax(Relaxer *relaxer, NodeList nodes, const Expr *known) {
    NodeList relaxed = {0};
    FOR_EACH (node, nodes) {
        if (node->kind == NODE_IF && !node->otherwise.count && condition_is_steady(node->condition))
            relax_condition(relaxer, node, known);
        if (node->kind == NODE_LOOP && node->iname->iname->tag == TAG_VECTOR)
            relax_vector(relaxer, node, known);
        if (node->is_unrolled)
            PUSH(scratch(), &relaxer->open, node->iname);
        if (node->kind != NODE_ASSIGN)
            node->body = relax(relaxer, node->body, known_in(relaxer->kernel, node, known));
        relaxer->open.count -= node->is_unrolled;
        if (node->kind == NODE_IF)
            add_guarded(&relaxed, relaxer->kernel, node->condition, node->body, node->otherwise);
        else
            PUSH(scratch(), &relaxed, node);
    }
    return relaxed;
}

NodeList drop_spare_guards(Kernel *kernel, const Launch *launch, NodeList nodes) {
    Relaxer relaxer = {.kernel = kernel};
    const Expr *known = kernel->assumptions;
    for (int axis = 0; axis < HARDWARE_AXES; axis++) {
        const Node range = launch_axis(kernel, launch, axis);
        if (range.iname)
            known = known_in(kernel, &range, known);
    }
    find_reads(&relaxer, nodes, NULL);
    return relax(&relaxer, nodes, known);
}
