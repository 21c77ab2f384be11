/* Gathers statements that differ only in their temporaries into runs, each of which is printed as
 * one statement in a loop over a table. Where it can, a short loop around a run moves inside it,
 * so that one look-up in the table serves a whole nest. */
#include "emit/shape.h"

#include "base/hash.h"
#include "emit/frame.h"

enum {
    MOST_NEST_ITERATIONS = 1024, /* so that what a nest works on stays in the cache */
    UNKNOWN_ITERATIONS = 100,
    SLOWED_WORK_DIVISOR = 4 /* look-ups for single statements may slow this share of the work */
};

typedef struct Group {
    NodeList members;
    LIST(SymbolList) operands;
    const char *shape; /* NULL for a node that cannot be in a run */
    size_t shape_length;
    int position; /* rises through each list, and from one list to the next */
} Group;

/* What is known of a variable while one list is looked at. */
typedef struct Trace {
    int last_read, last_write; /* positions of groups */
    int loop_stamp;            /* the rest is of the loop with this stamp */
    const Node *first_user;
    uint32_t varying_axes; /* where every subscript so far is the loop's iname */
    bool is_shared, is_written;
} Trace;

typedef struct Reroller {
    const Shaper *shaper;
    Trace *traces; /* by symbol id */
    Text *shape;
    int positions, loop_stamps;
    double slowable_work;
} Reroller;

static double iterations_of(const Node *node) {
    if (node->kind != NODE_LOOP)
        return 1;
    if (node->lower->kind != EXPR_INT || node->upper->kind != EXPR_INT)
        return UNKNOWN_ITERATIONS;
    double span = (double)node->upper->integer - (double)node->lower->integer;
    return span < 0 ? 0 : span / (double)node->step + 1;
}

/* A guess at the operands that the nodes evaluate when they run. */
static double work_of(const Shaper *shaper, NodeList nodes) {
    double work = 0;
    FOR_EACH (node, nodes) {
        if (node->kind == NODE_ASSIGN || (node->kind == NODE_LOOP && node->is_unrolled))
            work += (double)node_weight(shaper, node);
        else
            work += iterations_of(node) *
                    (work_of(shaper, node->body) + work_of(shaper, node->otherwise));
    }
    return work;
}

/* ---- Shapes ---- */

/* Whether the address alone tells the temporary from others of its type and extents. */
static bool is_interchangeable(Kernel *kernel, const Symbol *symbol) {
    const Variable *variable = symbol_variable(symbol);
    if (!variable || !fits_frame(kernel, variable) || variable->is_size || variable->strides ||
        variable->nesting || variable->offset)
        return false;
    for (int axis = 0; variable->base && axis < variable->rank; axis++)
        if (variable->base[axis] && variable->base[axis]->holds)
            return false;
    return true;
}

static void add_word(Text *shape, int64_t word) {
    text_append(shape, &word, sizeof word);
}

static void add_operand(Text *shape, SymbolList *operands, Symbol *symbol) {
    const Variable *variable = symbol->variable;
    symbols_add(operands, symbol);
    add_word(shape, -1 - symbols_find(*operands, symbol));
    add_word(shape, variable->dtype);
    add_word(shape, variable->flags & PLM_FORTRAN_ORDER);
    for (int axis = 0; axis < variable->rank; axis++) {
        add_word(shape, variable->shape[axis]->id);
        add_word(shape,
                 variable->base && variable->base[axis] ? (int64_t)variable->base[axis]->id : -1);
    }
}

static void add_shape(Reroller *reroller, SymbolList *operands, const Expr *expr) {
    add_word(reroller->shape, (int64_t)expr->count * EXPR_KIND_COUNT + expr->kind);
    if (!expr_has_symbol(expr))
        add_word(reroller->shape, expr->integer);
    else if (is_interchangeable(reroller->shaper->kernel, expr->symbol))
        add_operand(reroller->shape, operands, expr->symbol);
    else
        add_word(reroller->shape, expr->symbol->id);
    for (int index = 0; index < expr->count; index++)
        add_shape(reroller, operands, expr->args[index]);
}

/* Leaves the shape in reroller->shape. No operands means that the node cannot be in a run. */
static SymbolList find_shape(Reroller *reroller, const Node *node) {
    enum { LARGEST_STATEMENT = 256 };
    SymbolList operands = {0};
    reroller->shape->length = 0;
    if (node->kind == NODE_ASSIGN && node->value->size <= LARGEST_STATEMENT &&
        !((node->value->holds | node->target->holds) & HAS_EXTERNAL)) {
        add_word(reroller->shape, (intptr_t)node->vector);
        add_shape(reroller, &operands, node->target);
        add_shape(reroller, &operands, node->value);
    }
    return operands;
}

/* ---- Runs ---- */

typedef struct Placement {
    Trace *traces;
    int position;
} Placement;

/* Raises the position to that of the last group which the access must follow. */
static void follow_conflicts(void *data, const Expr *access, bool is_write) {
    Placement *placement = data;
    const Trace *trace = &placement->traces[access->symbol->id];
    int last =
        is_write && trace->last_read > trace->last_write ? trace->last_read : trace->last_write;
    if (last > placement->position)
        placement->position = last;
}

static void record_position(void *data, const Expr *access, bool is_write) {
    Placement *placement = data;
    Trace *trace = &placement->traces[access->symbol->id];
    int *last = is_write ? &trace->last_write : &trace->last_read;
    if (*last < placement->position)
        *last = placement->position;
}

typedef LIST(Group *) GroupList;

/* The latest group of the node's shape, unless the node cannot move up to the end of that. */
static Group *group_for(Reroller *reroller, GroupList *groups, Table *latest, const Node *node,
                        bool has_operands) {
    const Text *shape = reroller->shape;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const void *key = (const void *)(uintptr_t)(hash_bytes(shape->bytes, shape->length) | 1);
    Group *group = has_operands ? table_get(latest, key) : NULL;
    if (group && group->shape_length == shape->length &&
        memcmp(group->shape, shape->bytes, shape->length) == 0) {
        Placement earliest = {reroller->traces, 0};
        node_visit_uses(reroller->shaper->kernel, node, follow_conflicts, &earliest);
        if (earliest.position <= group->position)
            return group;
    }
    group = NEW(scratch(), Group);
    group->position = ++reroller->positions;
    PUSH(scratch(), groups, group);
    if (has_operands) {
        group->shape = arena_copy(scratch(), shape->bytes, shape->length, 1);
        group->shape_length = shape->length;
        table_set(latest, key, group);
    }
    return group;
}

/* The same list if it has no run. */
static NodeList gather_runs(Reroller *reroller, NodeList nodes, int shortest) {
    GroupList groups = {0};
    Table latest = {0};
    bool has_run = false;
    FOR_EACH (node, nodes) {
        SymbolList operands = find_shape(reroller, node);
        Group *group = group_for(reroller, &groups, &latest, node, operands.count > 0);
        PUSH(scratch(), &group->members, node);
        PUSH(scratch(), &group->operands, operands);
        has_run |= group->shape && group->members.count >= shortest;
        node_visit_uses(reroller->shaper->kernel, node, record_position,
                        &(Placement){reroller->traces, group->position});
    }
    if (!has_run)
        return nodes;
    NodeList result = {0};
    FOR_EACH (group, groups) {
        if (group->shape && group->members.count >= shortest)
            PUSH(scratch(), &result, part_new(group->members, group->operands.items));
        else
            FOR_EACH (member, group->members)
                PUSH(scratch(), &result, member);
    }
    return result;
}

/* ---- Moving a loop inside its runs ---- */

typedef struct Distribution {
    Trace *traces;
    int stamp;
    const Expr *iname;
    const Node *user;
    bool is_legal;
} Distribution;

/* Two nodes may share a written array only if each iteration has elements of its own. */
static void check_sharing(void *data, const Expr *access, bool is_write) {
    Distribution *distribution = data;
    Trace *trace = &distribution->traces[access->symbol->id];
    if (trace->loop_stamp != distribution->stamp) {
        trace->loop_stamp = distribution->stamp;
        trace->first_user = distribution->user;
        trace->varying_axes = UINT32_MAX;
        trace->is_shared = trace->is_written = false;
    }
    const Variable *variable = symbol_variable(access->symbol);
    uint32_t axes = 0;
    for (int axis = 0; axis < access->count && !variable->strides; axis++)
        if (access->args[axis] == distribution->iname &&
            !(variable->base && variable->base[axis] && variable->base[axis]->holds))
            axes |= UINT32_C(1) << axis;
    trace->varying_axes &= axes;
    trace->is_shared |= trace->first_user != distribution->user;
    trace->is_written |= is_write;
    if (trace->is_shared && trace->is_written && !trace->varying_axes)
        distribution->is_legal = false;
}

/* Of the innermost statement, if the node is a nest around one. */
static double nest_iterations(const Node *node) {
    return node->kind == NODE_LOOP && node->body.count
               ? iterations_of(node) * nest_iterations(node->body.items[0])
               : 1;
}

/* Whether each node of the body, and each member of its runs, can have a loop of its own. */
static bool can_distribute(Reroller *reroller, const Node *loop) {
    if (loop->kind != NODE_LOOP || loop->lower->holds || loop->upper->holds)
        return false;
    Distribution distribution = {reroller->traces, ++reroller->loop_stamps, loop->iname->expr, NULL,
                                 true};
    FOR_EACH (node, loop->body) {
        const NodeList users = node_is_run(node) ? node->body : (NodeList){&node, 1, 1};
        FOR_EACH (user, users) {
            if (iterations_of(loop) * nest_iterations(user) > MOST_NEST_ITERATIONS)
                return false;
            distribution.user = user;
            node_visit_uses(reroller->shaper->kernel, user, check_sharing, &distribution);
        }
    }
    return distribution.is_legal;
}

static Node *run_of_loops(const Node *run, const Node *loop) {
    NodeList members = LIST_COPY(scratch(), run->body);
    for (int index = 0; index < members.count; index++)
        members.items[index] = node_with_body(loop, (NodeList){&run->body.items[index], 1, 1});
    return node_with_body(run, members);
}

/* Neighbours that are in no run stay in one loop, as far as that fits in a part. */
static void distribute(const Shaper *shaper, NodeList *out, const Node *loop) {
    Node *open = NULL;
    int64_t open_weight = 0;
    FOR_EACH (node, loop->body) {
        if (node_is_run(node)) {
            PUSH(scratch(), out, run_of_loops(node, loop));
            open = NULL;
            continue;
        }
        const int64_t weight = node_weight(shaper, node);
        if (!open || open_weight + weight > shaper->thresholds->part_weight) {
            open = node_with_body(loop, (NodeList){0});
            open_weight = 0;
            PUSH(scratch(), out, open);
        }
        PUSH(scratch(), &open->body, node);
        open_weight += weight;
    }
}

/* ---- The pass ---- */

/* For a list whose runs would stay single statements. Their look-ups make those slower, so a run
 * must be longer to pay. */
static NodeList gather_if_cold(Reroller *reroller, NodeList nodes, double executions) {
    enum { LONGER_RUN_FACTOR = 4 };
    const Shaper *shaper = reroller->shaper;
    double work = 0;
    FOR_EACH (node, nodes)
        if (node->kind == NODE_ASSIGN)
            work += executions * (double)node_weight(shaper, node);
    if (work > reroller->slowable_work)
        return nodes;
    NodeList result =
        gather_runs(reroller, nodes, LONGER_RUN_FACTOR * shaper->thresholds->shortest_run);
    if (result.items != nodes.items)
        reroller->slowable_work -= work;
    return result;
}

static NodeList reroll_children(Reroller *reroller, NodeList nodes, double executions);

static void reroll_node(Reroller *reroller, NodeList *out, const Node *node, double executions) {
    executions *= iterations_of(node);
    Node *copy = node_with_body(node, reroll_children(reroller, node->body, executions));
    if (can_distribute(reroller, copy)) {
        copy->body = gather_runs(reroller, copy->body, reroller->shaper->thresholds->shortest_run);
        distribute(reroller->shaper, out, copy);
        return;
    }
    copy->body = gather_if_cold(reroller, copy->body, executions);
    copy->otherwise = gather_if_cold(
        reroller, reroll_children(reroller, node->otherwise, executions), executions);
    PUSH(scratch(), out, copy);
}

static NodeList reroll_children(Reroller *reroller, NodeList nodes, double executions) {
    NodeList result = {0};
    job_poll();
    FOR_EACH (node, nodes) {
        if (node->kind == NODE_ASSIGN || (node->kind == NODE_LOOP && node->is_unrolled))
            PUSH(scratch(), &result, node);
        else
            reroll_node(reroller, &result, node, executions);
    }
    return result;
}

NodeList reroll_runs(const Shaper *shaper, NodeList nodes) {
    Reroller reroller = {.shaper = shaper,
                         .traces = NEW_ARRAY(scratch(), Trace, shaper->kernel->symbols.count),
                         .shape = text_new(),
                         .slowable_work = work_of(shaper, nodes) / SLOWED_WORK_DIVISOR};
    return gather_if_cold(&reroller, reroll_children(&reroller, nodes, 1), 1);
}
