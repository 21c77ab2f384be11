/* Walks a plan's loop trees for every work item, and notes which elements each one touches between
 * which barriers. It knows nothing of dependences, and hides no race as a CPU's driver would. */
#ifndef PLM_TESTS_SIMULATOR_H
#define PLM_TESTS_SIMULATOR_H

#include "base/hash.h"
#include "base/text.h"
#include "ir/plan.h"
#include "ir/rewrite.h"

typedef struct Touch {
    int64_t group, item;
    int epoch; /* how many barriers for its memory came before */
    bool is_write, is_atomic;
} Touch;
typedef LIST(Touch) TouchList;

typedef struct Simulation {
    const DevicePlan *plan;
    int64_t *values;     /* by symbol id */
    const Node *ignored; /* a barrier that counts as absent */
    const char *fault;
    int launches;

    Table elements; /* of the current launch, to their TouchList */
    int64_t group, item;
    int epochs[2];  /* of local and of global memory */
    uint64_t route; /* a digest of the barriers that the item has met */
} Simulation;

static uint64_t mix(uint64_t digest, uint64_t value) {
    return XXH3_64bits_withSeed(&value, sizeof value, digest) | 1;
}

static bool is_known(const Simulation *simulation, int64_t *out, const Expr *expr) {
    const SymbolList names = expr_symbols(expr);
    FOR_EACH (name, names)
        if (name->kind == SYMBOL_VARIABLE && name->variable->role != PLM_VALUE)
            return false;
    return expr_evaluate(out, expr, simulation->values);
}

static void touch(Simulation *simulation, const Expr *access, int lane, bool is_write,
                  bool is_atomic) {
    const Variable *variable = access->symbol->variable;
    const bool is_temporary = variable->role == PLM_TEMPORARY;
    const bool is_local = is_temporary && variable->space == PLM_SPACE_LOCAL;
    if (variable->role == PLM_VALUE || (is_temporary && variable->space == PLM_SPACE_PRIVATE))
        return;
    uint64_t key = mix((uint64_t)access->symbol->id, is_local ? (uint64_t)simulation->group : 0);
    for (int axis = 0; axis < access->count; axis++) {
        int64_t index;
        if (!is_known(simulation, &index, access->args[axis]))
            return;
        key = mix(
            key,
            (uint64_t)(index + (axis == variable_axis_at(variable, access->count - 1) ? lane : 0)));
    }
    TouchList *touches = table_get_number(&simulation->elements, key);
    if (!touches)
        table_set_number(&simulation->elements, key, touches = NEW(scratch(), TouchList));
    const Touch own = {simulation->group, simulation->item, simulation->epochs[!is_local], is_write,
                       is_atomic};
    FOR_EACH (other, *touches)
        if ((own.is_write || other.is_write) && !(own.is_atomic && other.is_atomic) &&
            (own.group != other.group || (own.item != other.item && own.epoch == other.epoch)))
            simulation->fault = format_string("a race on '%s'", access->symbol->name);
    PUSH(scratch(), touches, own);
}

/* False if the expression is surely false. Where data decide, everything counts as read. */
static bool read_all(Simulation *simulation, const Expr *expr, const Node *node) {
    int64_t value;
    if (is_known(simulation, &value, expr))
        return value;
    if (expr->kind == EXPR_SELECT && is_known(simulation, &value, expr->args[0]))
        return read_all(simulation, expr->args[value ? 1 : 2], node);
    for (int arg = 0; arg < expr->count; arg++) {
        if (expr->kind == EXPR_OR && is_known(simulation, &value, expr->args[arg]) && value)
            return true;
        if (!read_all(simulation, expr->args[arg], node) && expr->kind == EXPR_AND)
            return false;
    }
    for (int lane = 0; expr_is_access(expr) && (!lane || lane < node->copied); lane++)
        touch(simulation, expr, lane, false, node->is_atomic && expr == node->target);
    return true;
}

static void run_nodes(Simulation *simulation, NodeList nodes, bool is_doubtful);

static void meet_barrier(Simulation *simulation, const Node *node, bool is_doubtful) {
    if (is_doubtful)
        simulation->fault = "a barrier under a condition on data";
    simulation->route = mix(simulation->route, (uintptr_t)node);
    simulation->epochs[0] += node != simulation->ignored && node->fences & FENCE_LOCAL;
    simulation->epochs[1] += node != simulation->ignored && node->fences & FENCE_GLOBAL;
}

static void run_node(Simulation *simulation, const Node *node, bool is_doubtful) {
    int64_t first;
    int64_t last;
    if (node->kind == NODE_IF) {
        const bool is_decided = is_known(simulation, &first, node->condition);
        const bool may_hold = read_all(simulation, node->condition, node);
        if (may_hold)
            run_nodes(simulation, node->body, is_doubtful || !is_decided);
        if (!may_hold || !is_decided)
            run_nodes(simulation, node->otherwise, is_doubtful || !is_decided);
    } else if (node->kind == NODE_LOOP) {
        read_all(simulation, node->lower, node);
        read_all(simulation, node->upper, node);
        if (!is_known(simulation, &first, node->lower) || !is_known(simulation, &last, node->upper))
            return;
        for (int64_t value = first; value <= last; value += node->step) {
            simulation->values[node->iname->id] = value;
            run_nodes(simulation, node->body, is_doubtful);
        }
    } else if (node->fences) {
        meet_barrier(simulation, node, is_doubtful);
    } else {
        read_all(simulation, node->value, node);
        for (int axis = 0; axis < node->target->count; axis++)
            read_all(simulation, node->target->args[axis], node);
        for (int lane = 0; !lane || lane < node->copied; lane++)
            touch(simulation, node->target, lane, true, node->is_atomic);
    }
}

static void run_nodes(Simulation *simulation, NodeList nodes, bool is_doubtful) {
    FOR_EACH (node, nodes)
        run_node(simulation, node, is_doubtful);
}

static void place_at(Simulation *simulation, Symbol *const *ids, const int64_t *lengths,
                     int64_t number) {
    for (int axis = 0; axis < AXIS_COUNT; number /= lengths[axis++])
        if (ids[axis])
            simulation->values[ids[axis]->id] = number % lengths[axis];
}

static void run_launch(Simulation *simulation, const Launch *launch) {
    int64_t groups[AXIS_COUNT];
    int64_t items[AXIS_COUNT];
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        items[axis] = launch->items[axis];
        if (!is_known(simulation, &groups[axis], launch->groups[axis]) || groups[axis] < 1)
            return;
    }
    simulation->launches++;
    simulation->elements = (Table){0};
    for (int64_t group = 0; group < groups[0] * groups[1] * groups[2]; group++) {
        uint64_t common_route = 0;
        for (int64_t item = 0; item < items[0] * items[1] * items[2]; item++) {
            place_at(simulation, launch->ids, groups, simulation->group = group);
            place_at(simulation, launch->ids + AXIS_COUNT, items, simulation->item = item);
            simulation->epochs[0] = simulation->epochs[1] = 0;
            simulation->route = 0;
            run_nodes(simulation, launch->body, false);
            if (item && simulation->route != common_route)
                simulation->fault = "a barrier that not all work items meet";
            common_route = simulation->route;
        }
    }
}

static void run_steps(Simulation *simulation, StepList steps) {
    FOR_EACH (step, steps) {
        int64_t value;
        int64_t last;
        if (step->kind == STEP_LAUNCH)
            run_launch(simulation, simulation->plan->launches.items[step->launch]);
        if (step->kind == STEP_IF && is_known(simulation, &value, step->condition) && value)
            run_steps(simulation, step->body);
        if (step->kind != STEP_LOOP || !is_known(simulation, &value, step->lower) ||
            !is_known(simulation, &last, step->upper))
            continue;
        for (; value <= last; value += step->stride) {
            simulation->values[step->symbol->id] = value;
            run_steps(simulation, step->body);
        }
    }
}

/* Every scalar argument is `size`. */
static Simulation simulate(const DevicePlan *plan, int64_t size, const Node *ignored) {
    Simulation simulation = {plan, NEW_ARRAY(scratch(), int64_t, plan->kernel->symbols.count),
                             .ignored = ignored};
    FOR_EACH (argument, plan->kernel->arguments)
        simulation.values[argument->id] = size;
    run_steps(&simulation, plan->steps);
    return simulation;
}

#endif
