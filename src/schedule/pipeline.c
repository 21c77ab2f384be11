#include "schedule/pipeline.h"

#include "base/limits.h"
#include "base/text.h"
#include "ir/callee.h"
#include "ir/function.h"
#include "ir/nest.h"
#include "poly/formula.h"

_Noreturn void pipeline_refuse(const Statement *statement, const char *reason) {
    statement_focus(statement);
    fail(PLM_ERROR_TRANSFORM, "the nests cannot be fused: %s", reason);
}

void pipeline_limit_statements(int count) {
    if (count > LIMIT_FUSED_STATEMENTS)
        fail(PLM_ERROR_LIMIT, "one sweep may fuse at most %d statements", LIMIT_FUSED_STATEMENTS);
}

static StatementList statements_of(const Kernel *kernel, int number) {
    StatementList found = {0};
    FOR_EACH (statement, kernel->statements) {
        if (statement->fusion != number)
            continue;
        if (!found.count)
            found.items = kernel->statements.items + statement_index;
        if (found.items[found.count] != statement)
            pipeline_refuse(found.items[found.count], "this statement runs between them");
        if (statement_is_call(statement))
            pipeline_refuse(statement, "a call has no place in a grid");
        pipeline_limit_statements(++found.count);
    }
    return found;
}

static int shared_depth(StatementList statements) {
    int depth = statements.items[0]->loops.count;
    FOR_EACH (statement, statements) {
        const int shared = statements_shared_depth(statements.items[0], statement);
        depth = shared < depth ? shared : depth;
    }
    return depth;
}

/* The statements next to the pipeline must be outside the loop at `depth`. */
static void require_whole_loop(const Pipeline *pipeline, int depth) {
    const StatementList all = pipeline->kernel->statements;
    const StatementList own = pipeline->statements;
    const int first = (int)(own.items - all.items);
    const int neighbours[] = {first - 1, first + own.count};
    for (int side = 0; side < 2; side++)
        if (neighbours[side] >= 0 && neighbours[side] < all.count &&
            statements_shared_depth(all.items[neighbours[side]],
                                    own.items[side ? own.count - 1 : 0]) > depth)
            pipeline_refuse(all.items[neighbours[side]],
                            "this statement shares a loop with them, but is not selected");
}

static void find_time_loop(Pipeline *pipeline) {
    const Statement *first = pipeline->statements.items[0];
    Symbol *time = pipeline->time;
    const int depth = statement_loop_depth(first, time);
    if (depth < 0 || depth >= pipeline->depth)
        pipeline_refuse(first, format_string("they are not all in one loop '%s'", time->name));
    Box *range = &pipeline->time_range;
    if (!iname_box(range, pipeline->kernel, time) || !expr_is_of_arguments(range->lower) ||
        !expr_is_of_arguments(range->upper))
        pipeline_refuse(first,
                        format_string("the loop '%s' is no plain range of steps", time->name));
    pipeline->depth = depth + 1;
}

static void find_outer_loops(Pipeline *pipeline) {
    pipeline->depth = shared_depth(pipeline->statements);
    if (pipeline->time)
        find_time_loop(pipeline);
    const int outer = pipeline->depth - (pipeline->time != NULL);
    require_whole_loop(pipeline, outer);
    const Statement *first = pipeline->statements.items[0];
    for (int depth = 0; depth < outer; depth++)
        if (iname_is_parallel(first->loops.items[depth].iname))
            pipeline_refuse(first, format_string("the loop '%s' around them is parallel",
                                                 first->loops.items[depth].iname->name));
}

Pipeline *pipeline_of(Kernel *kernel, int number) {
    const StatementList statements = statements_of(kernel, number);
    if (!statements.count)
        return NULL;
    Pipeline *pipeline = NEW(scratch(), Pipeline);
    *pipeline = (Pipeline){.kernel = kernel,
                           .timeline = timeline_of(kernel, kernel->statements, VIEW_BUFFERS, false),
                           .statements = statements,
                           .time = kernel->fusions.items[number - 1].time};
    find_outer_loops(pipeline);
    const Pipeline uncut = *pipeline;
    for (int known = -1; known < pipeline->bonds.count;) {
        const BondList bonds = pipeline->bonds;
        *pipeline = uncut;
        pipeline->bonds = bonds;
        known = bonds.count;
        pipeline_find_stages(pipeline);
        pipeline_place_stages(pipeline);
        pipeline_find_lags(pipeline);
    }
    if (pipeline->axes[0].no_front)
        fail(PLM_ERROR_DEPENDENCE, "the nests cannot be fused: %s on the outermost axis",
             pipeline->axes[0].no_front);
    return pipeline;
}

Box pipeline_hull(const Pipeline *pipeline, int axis) {
    Box hull = {0};
    FOR_EACH (stage, pipeline->stages) {
        const Box range = stage->tracks[axis].range;
        bound_extend(&hull.lower, pipeline->kernel, FUNCTION_MIN, range.lower);
        bound_extend(&hull.upper, pipeline->kernel, FUNCTION_MAX, range.upper);
    }
    return hull;
}

int64_t pipeline_least_tile(const Pipeline *pipeline, int axis, int steps) {
    const GridAxis *info = &pipeline->axes[axis];
    return info->longest.behind + info->longest.ahead +
           (steps - 1) * (info->rate.behind + info->rate.ahead);
}

void pipeline_check_tiles(const Pipeline *pipeline, const Fusion *fusion) {
    for (int axis = 0; axis < FUSION_MAX_AXES; axis++) {
        if (!fusion->tiles[axis])
            continue;
        if (axis >= pipeline->rank)
            fail(PLM_ERROR_TRANSFORM, "the fused nests have no axis %d to tile", axis);
        if (pipeline->axes[axis].no_tiles)
            fail(PLM_ERROR_DEPENDENCE, "axis %d of the fused nests cannot have tiles: %s", axis,
                 pipeline->axes[axis].no_tiles);
        const int64_t least = pipeline_least_tile(pipeline, axis, fusion->steps);
        if (fusion->tiles[axis] < least)
            fail(PLM_ERROR_DEPENDENCE,
                 "tiles of %d on axis %d of the fused nests would change the answer: their "
                 "dependences need a length of %lld for %d step%s",
                 fusion->tiles[axis], axis, (long long)least, fusion->steps,
                 fusion->steps == 1 ? "" : "s");
    }
}

bool pipeline_renews(const Pipeline *pipeline, const Symbol *temporary) {
    const EventList events = timeline_events(&pipeline->timeline, temporary);
    FOR_EACH (event, events)
        if (!table_get(&pipeline->stage_of, event.access.statement))
            return false;
    return events.count && reads_are_covered(&pipeline->timeline, events, pipeline->depth);
}
