/* Neighbouring statements that share a loop or a condition become the body of one node. */
#include "base/limits.h"
#include "ir/affine.h"
#include "ir/callee.h"
#include "ir/nest.h"
#include "ir/rewrite.h"
#include "lower/passes.h"
#include "poly/formula.h"

#include <string.h>

/* Past this many, a statement's remaining conditions are tested together, for it alone. */
enum { MOST_SHARED_CONDITIONS = 64 };

typedef struct Item {
    const Statement *statement;
    ExprList conditions;
    int shared; /* loops, with the item before */
} Item;

typedef struct Builder {
    Kernel *kernel;
    Item *items;
    int64_t built;
} Builder;

/* The items [first, end), inside `depth` of their loops and `tested` of their conditions. */
typedef struct Span {
    Builder *builder;
    int first, end, depth, tested;
} Span;

static NodeList build_span(Span span, const Frame *frame);

/* The statement or the whole loop that starts at item `first`. */
static Span unit_at(Span span, int first) {
    int end = first + 1;
    while (end < span.end && span.builder->items[end].shared > span.depth)
        end++;
    return (Span){span.builder, first, end, span.depth, span.tested};
}

static bool changes(Span span, const Expr *condition) {
    for (int index = span.first; index < span.end; index++) {
        ExprList writes = statement_writes(span.builder->items[index].statement);
        FOR_EACH (write, writes)
            if (expr_mentions(condition, write->symbol))
                return true;
    }
    return false;
}

/* The next condition of a unit, if it can be tested before the unit starts. Reading an array
 * outside a loop is not safe, since the loop may be empty. */
static const Expr *condition_before(Span unit) {
    const Item *items = unit.builder->items;
    if (unit.tested >= items[unit.first].conditions.count || unit.tested >= MOST_SHARED_CONDITIONS)
        return NULL;
    const Expr *condition = items[unit.first].conditions.items[unit.tested];
    if (items[unit.first].statement->loops.count == unit.depth)
        return condition;
    if (condition->holds & (HAS_INDEX | HAS_EXTERNAL))
        return NULL;
    for (int index = unit.first; index < unit.end; index++) {
        ExprList own = items[index].conditions;
        if (unit.tested >= own.count || own.items[unit.tested] != condition)
            return NULL;
        LoopList loops = items[index].statement->loops;
        for (int depth = unit.depth; depth < loops.count; depth++)
            if (expr_mentions(condition, loops.items[depth].iname))
                return NULL;
    }
    return changes(unit, condition) ? NULL : condition;
}

/* The units from `first` that share the condition, up to one that changes what it reads. */
static Span branch_at(bool *is_changed, Span span, int first, const Expr *condition) {
    Span branch = {span.builder, first, first, span.depth, span.tested + 1};
    while (branch.end < span.end && !*is_changed) {
        Span unit = unit_at(span, branch.end);
        if (condition_before(unit) != condition)
            break;
        *is_changed = changes(unit, condition);
        branch.end = unit.end;
    }
    return branch;
}

void add_guarded(NodeList *out, Kernel *kernel, const Expr *condition, NodeList body,
                 NodeList otherwise) {
    if (condition->kind == EXPR_BOOL || (!body.count && !otherwise.count)) {
        NodeList taken = expr_is_bool(condition, true) ? body : otherwise;
        FOR_EACH (node, taken)
            PUSH(scratch(), out, node);
        return;
    }
    Node *node = NEW(scratch(), Node);
    *node = (Node){.kind = NODE_IF, .condition = condition, .body = body, .otherwise = otherwise};
    const Node *only = body.count == 1 ? body.items[0] : NULL;
    if (only && only->kind == NODE_IF && !only->otherwise.count && !otherwise.count) {
        node->condition = expr_and(kernel, condition, only->condition);
        node->body = only->body;
    }
    PUSH(scratch(), out, node);
}

/* Slabs exist so that the bulk can do without tests at the boundary. */
static const Expr *simplify_in(Kernel *kernel, const Frame *frame, const Expr *condition) {
    if (!frame || !frame->is_slab || !condition_is_affine(condition))
        return condition;
    return formula_project(kernel, condition, (SymbolList){0},
                           frame_context(kernel, frame, condition));
}

static int add_branches(NodeList *out, Span span, int first, const Expr *condition,
                        const Frame *frame) {
    Kernel *kernel = span.builder->kernel;
    bool is_changed = false;
    Span then = branch_at(&is_changed, span, first, condition);
    Span otherwise = branch_at(&is_changed, span, then.end, expr_not(kernel, condition));
    add_guarded(out, kernel, simplify_in(kernel, frame, condition), build_span(then, frame),
                build_span(otherwise, frame));
    return otherwise.end;
}

static void add_assignment(NodeList *out, Span unit) {
    Builder *builder = unit.builder;
    const Item *item = &builder->items[unit.first];
    if (++builder->built > LIMIT_UNROLLED_STATEMENTS)
        fail(PLM_ERROR_LIMIT, "with its slabs, the kernel passes the limit of %d statements",
             LIMIT_UNROLLED_STATEMENTS);
    Node *node = NEW(scratch(), Node);
    node->kind = NODE_ASSIGN;
    node->statement = item->statement;
    node->target = item->statement->target;
    node->value = item->statement->value;
    if (unit.tested >= item->conditions.count) {
        PUSH(scratch(), out, node);
        return;
    }
    NodeList body = {0};
    PUSH(scratch(), &body, node);
    ExprList untested = {item->conditions.items + unit.tested, item->conditions.count - unit.tested,
                         0};
    add_guarded(out, builder->kernel, expr_all(builder->kernel, untested), body, (NodeList){0});
}

static bool can_limit(const Statement *statement, int depth, const Expr *condition) {
    if (!expr_is_comparison(condition) || !condition_is_affine(condition) ||
        !expr_mentions(condition, statement->loops.items[depth].iname))
        return false;
    SymbolList names = expr_symbols(condition);
    FOR_EACH (name, names)
        if (name->kind == SYMBOL_INAME ? statement_loop_depth(statement, name) > depth
                                       : name->variable->role != PLM_VALUE)
            return false;
    return true;
}

static bool has_condition(ExprList conditions, int first, const Expr *condition) {
    for (int index = first; index < conditions.count; index++)
        if (conditions.items[index] == condition)
            return true;
    return false;
}

/* The conditions that a plain loop can take into its bounds, since all its statements have them. */
static ExprList common_limits(Span unit) {
    const Item *items = unit.builder->items;
    const Item *leader = &items[unit.first];
    const Iname *iname = leader->statement->loops.items[unit.depth].iname->iname;
    ExprList limits = {0};
    if ((iname->tag != TAG_NONE && iname->tag != TAG_VECTOR) || iname->slabs[0] || iname->slabs[1])
        return limits;
    for (int index = unit.tested;
         index < leader->conditions.count && index < MOST_SHARED_CONDITIONS; index++) {
        const Expr *condition = leader->conditions.items[index];
        bool is_common = can_limit(leader->statement, unit.depth, condition);
        for (int other = unit.first + 1; is_common && other < unit.end; other++)
            is_common = has_condition(items[other].conditions, unit.tested, condition);
        if (is_common)
            PUSH(scratch(), &limits, condition);
    }
    return limits;
}

static NodeList build_loop_body(void *data, const Frame *frame) {
    Span inside = *(Span *)data;
    inside.depth++;
    return build_span(inside, frame);
}

static void add_unit_loop(NodeList *out, Span unit, const Frame *frame) {
    Item *items = unit.builder->items + unit.first;
    size_t count = (size_t)(unit.end - unit.first);
    ExprList limits = common_limits(unit);
    /* A slab around this loop builds it again, from the full conditions. */
    const Item *saved = limits.count ? arena_copy(scratch(), items, count, sizeof *items) : NULL;
    for (size_t index = 0; saved && index < count; index++) {
        items[index].conditions = (ExprList){0};
        FOR_EACH (condition, saved[index].conditions)
            if (condition_index < unit.tested || !has_condition(limits, 0, condition))
                PUSH(scratch(), &items[index].conditions, condition);
    }
    add_loop(out, unit.builder->kernel, frame, items->statement->loops.items[unit.depth].iname,
             limits, build_loop_body, &unit);
    if (saved)
        memcpy(items, saved, count * sizeof *items);
}

static NodeList build_span(Span span, const Frame *frame) {
    NodeList nodes = {0};
    for (int first = span.first; first < span.end;) {
        Span unit = unit_at(span, first);
        const Statement *statement = span.builder->items[first].statement;
        const Expr *condition = condition_before(unit);
        statement_focus(statement);
        if (condition) {
            first = add_branches(&nodes, span, first, condition, frame);
            continue;
        }
        if (statement->loops.count == span.depth)
            add_assignment(&nodes, unit);
        else
            add_unit_loop(&nodes, unit, frame);
        first = unit.end;
    }
    return nodes;
}

NodeList build_tree(Kernel *kernel) {
    StatementList statements = kernel->statements;
    Item *items = NEW_ARRAY(scratch(), Item, statements.count);
    FOR_EACH (statement, statements)
        items[statement_index] =
            (Item){statement, expr_conjuncts(statement->guard),
                   statement_index
                       ? statements_shared_depth(statements.items[statement_index - 1], statement)
                       : 0};
    Builder builder = {kernel, items, 0};
    NodeList tree = build_span((Span){&builder, 0, statements.count, 0, 0}, NULL);
    statement_focus(NULL);
    return tree;
}
