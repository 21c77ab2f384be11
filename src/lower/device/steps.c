/* One loop tree is built for the whole kernel. Marks in it, which no loop or condition can reach
 * across, stand for the barriers, the moves of rings and the start of each section. */
#include "ir/affine.h"
#include "ir/domain.h"
#include "ir/function.h"
#include "lower/device/passes.h"
#include "lower/passes.h"

typedef struct Planner {
    Device *device;
    DevicePlan plan;
    RingList rings;
    Symbol *mark;
    Table sections, barriers, moves; /* by the statements that mark them */
} Planner;

static const Statement *add_mark(Planner *planner, const Statement *next, int depth) {
    Kernel *kernel = planner->device->kernel;
    Statement *mark = statement_new(kernel, next->id, planner->mark->expr, expr_int(kernel, 0));
    mark->loops = (LoopList){next->loops.items, depth, 0};
    PUSH(&kernel->arena, &kernel->statements, mark);
    return mark;
}

static void guard_single_runs(const Device *device, const Section *section, Statement *statement) {
    Kernel *kernel = device->kernel;
    const unsigned idle =
        section->axes & ~statement_axes(device, statement) & ~repeating_axes(statement);
    for (int axis = HARDWARE_AXES - 1; axis >= 0; axis--)
        if (idle & 1U << axis)
            statement->guard = expr_and(
                kernel,
                expr_binary(kernel, EXPR_EQUAL, device->ids[axis]->expr, expr_int(kernel, 0)),
                statement->guard);
}

/* Every group would meet the barriers of all slabs, since none stands under a condition. PoCL takes
 * minutes over such code, and may get it wrong. */
static void join_slabs_of_groups(const Device *device) {
    FOR_EACH (barrier, device->barriers) {
        const LoopList loops = device->kernel->statements.items[barrier.cut.before]->loops;
        for (int depth = 0; depth < barrier.cut.depth; depth++) {
            Symbol *iname = loops.items[depth].iname;
            if (mapping_of(device, iname))
                iname->iname->slabs[0] = iname->iname->slabs[1] = 0;
        }
    }
}

/* Of those before one statement, the outer come first. */
static void mark_barriers(Planner *planner, const Statement *statement, int position) {
    const Device *device = planner->device;
    for (int depth = 0; depth <= statement->loops.count; depth++)
        FOR_EACH (barrier, device->barriers)
            if (barrier.cut.before == position && barrier.cut.depth == depth)
                table_set(&planner->barriers, add_mark(planner, statement, depth),
                          &device->barriers.items[barrier_index]);
}

/* Of those after one statement, the inner come first. */
static void mark_moves(Planner *planner, const Statement *statement, int position) {
    for (int depth = statement->loops.count - 1; depth >= 0; depth--)
        FOR_EACH (ring, planner->rings)
            if (ring.last == position && ring.depth == depth)
                table_set(&planner->moves, add_mark(planner, statement, depth + 1),
                          &planner->rings.items[ring_index]);
}

static void add_marks(Planner *planner) {
    Device *device = planner->device;
    Kernel *kernel = device->kernel;
    const StatementList statements = kernel->statements;
    kernel->statements = (StatementList){0};
    FOR_EACH (statement, statements) {
        Section *section = &device->sections.items[device->section_of[statement_index]];
        if (statement_index == section->first)
            table_set(&planner->sections, add_mark(planner, statement, section->host_depth),
                      section);
        for (int depth = 0; depth < section->host_depth; depth++)
            statement->loops.items[depth].iname->iname->tag = TAG_NONE;
        mark_barriers(planner, statement, statement_index);
        guard_single_runs(device, section, statement);
        PUSH(&kernel->arena, &kernel->statements, statement);
        mark_moves(planner, statement, statement_index);
    }
}

/* ---- Launches ---- */

/* `rings` gathers those that move in the loop around the nodes, whatever its guard says. */
static NodeList replace_marks(const Planner *planner, NodeList nodes, RingList *rings) {
    NodeList result = {0};
    FOR_EACH (node, nodes) {
        RingList own = {0};
        node->body = replace_marks(planner, node->body, node->kind == NODE_LOOP ? &own : rings);
        node->otherwise = replace_marks(planner, node->otherwise, rings);
        FOR_EACH (ring, own)
            add_ring_moves(&node->body, planner->device, ring, node->step);
        const Ring *ring = node->statement ? table_get(&planner->moves, node->statement) : NULL;
        if (ring)
            PUSH(scratch(), rings, *ring);
        else
            PUSH(scratch(), &result, node);
        if (!node->statement)
            continue;
        const Barrier *barrier = table_get(&planner->barriers, node->statement);
        node->fences = barrier ? barrier->fences : 0;
        node->is_atomic = node->statement->flags & STATEMENT_ATOMIC &&
                          !access_is_in(node->target, PLM_SPACE_PRIVATE);
    }
    return result;
}

static void add_step(StepList *steps, Step step) {
    PUSH(scratch(), steps, (Step *)arena_copy(scratch(), &step, 1, sizeof step));
}

static void add_launch(StepList *steps, Planner *planner, Section *section, NodeList nodes) {
    Device *device = planner->device;
    Launch *launch = arena_copy(scratch(), &section->launch, 1, sizeof *launch);
    nodes = nodes_of_one_item(device, launch, section->axes,
                              replace_marks(planner, nodes, &(RingList){0}));
    nodes = drop_spare_guards(device->kernel, launch, tidy_launch(device->kernel, launch, nodes));
    nodes = fetch_ahead(device, nodes);
    nodes = free_barriers(device->kernel, nodes);
    nodes = separate_whole_tiles(device->kernel, launch, nodes);
    launch->body = move_vectors(device, nodes);
    if (!launch->body.count)
        return;
    add_step(steps, (Step){.kind = STEP_LAUNCH, .launch = planner->plan.launches.count});
    PUSH(scratch(), &planner->plan.launches, launch);
}

/* ---- The host ---- */

static bool is_for_host(const Planner *planner, const Node *node) {
    if (node->kind == NODE_ASSIGN)
        return table_get(&planner->sections, node->statement);
    FOR_EACH (child, node->body)
        if (is_for_host(planner, child))
            return true;
    return false;
}

static void add_fetches(StepList *steps, const Node *node) {
    SymbolList names = {0};
    const Expr *exprs[] = {node->lower, node->upper, node->condition};
    for (int index = 0; index < COUNT_OF(exprs); index++)
        if (exprs[index])
            expr_add_symbols(&names, exprs[index]);
    FOR_EACH (name, names)
        if (symbol_is_temporary(name)) {
            name->variable->space = PLM_SPACE_GLOBAL;
            add_step(steps, (Step){.kind = STEP_FETCH, .symbol = name});
        }
}

static StepList steps_of(Planner *planner, NodeList nodes) {
    StepList steps = {0};
    for (int first = 0, end = 1; first < nodes.count; first = end++) {
        const Node *node = nodes.items[first];
        if (node->kind != NODE_ASSIGN) {
            add_fetches(&steps, node);
            add_step(&steps, (Step){node->kind == NODE_LOOP ? STEP_LOOP : STEP_IF, 0, node->iname,
                                    node->lower, node->upper, node->step, node->condition,
                                    steps_of(planner, node->body)});
            continue;
        }
        while (end < nodes.count && !is_for_host(planner, nodes.items[end]))
            end++;
        add_launch(&steps, planner, table_get(&planner->sections, node->statement),
                   (NodeList){nodes.items + first + 1, end - first - 1, 0});
    }
    return steps;
}

/* The run time fills it in C order. A scalar that bounds a loop may be read before it is written.
 */
static GlobalTemporary global_temporary(Kernel *kernel, Variable *variable) {
    static const int64_t zero;
    if (variable->is_size && !variable->initializer) {
        variable->initializer = &zero;
        variable->initializer_bytes = (size_t)dtypes[variable->dtype].size;
    }
    if (variable->initializer) {
        variable->nesting = NULL;
        variable->flags &= ~(unsigned)PLM_FORTRAN_ORDER;
    }
    variable->strides = NULL;
    variable->offset = NULL;
    const Expr *elements = expr_int(kernel, 1);
    for (int axis = 0; axis < variable->rank; axis++) {
        if (!expr_is_of_arguments(variable->shape[axis]))
            fail(PLM_ERROR_SHAPE, "the size of the global temporary '%s' depends on data",
                 variable->symbol->name);
        elements = index_multiply(
            kernel, elements,
            expr_extremum(kernel, FUNCTION_MAX, variable->shape[axis], expr_int(kernel, 0)));
    }
    return (GlobalTemporary){variable->symbol, elements};
}

DevicePlan build_plan(Device *device, RingList rings) {
    Kernel *kernel = device->kernel;
    Planner planner = {device,
                       {.kernel = kernel},
                       rings,
                       .mark = add_temporary(device, "mark", PLM_BOOL, 0, NULL)};
    join_slabs_of_groups(device);
    add_marks(&planner);
    const StepList steps = steps_of(&planner, build_tree(kernel));
    planner.plan.steps = steps;
    pad_local_rows(&planner.plan);
    FOR_EACH (symbol, kernel->temporaries)
        if (symbol->variable->space == PLM_SPACE_GLOBAL)
            PUSH(scratch(), &planner.plan.temporaries, global_temporary(kernel, symbol->variable));
    return planner.plan;
}
