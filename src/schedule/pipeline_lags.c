/* The distances of a pipeline's dependences, and the least lags that keep them all. */
#include "base/text.h"
#include "check/types.h"
#include "ir/affine.h"
#include "ir/nest.h"
#include "ir/print.h"
#include "poly/formula.h"
#include "schedule/pipeline.h"

typedef struct Use {
    Stage *stage;
    const Statement *statement;
    const Expr *access;
    bool is_write;
} Use;
typedef LIST(Use) UseList;

/* Where the sink lies from the source, if they touch one element. */
typedef struct Dependence {
    Use source, sink;
    bool is_known[FUSION_MAX_AXES];
    int64_t distance[FUSION_MAX_AXES];
} Dependence;

/* ---- Distances ---- */

/* Whether it has one value throughout a sweep or, unless `spans_steps`, throughout a step. */
static bool is_steady(const Pipeline *pipeline, const Expr *subscript, bool spans_steps) {
    const SymbolList names = expr_symbols(subscript);
    FOR_EACH (name, names) {
        const int depth = statement_loop_depth(pipeline->statements.items[0], name);
        if (!expr_is_of_arguments(name->expr) &&
            (depth < 0 || depth >= pipeline->depth - spans_steps))
            return false;
    }
    return expr_is_affine(subscript);
}

/* As u[0, i] and u[1, i] do not, nor u[t % 2, i] and u[(t + 1) % 2, i] within one step. */
static bool may_meet(const Pipeline *pipeline, const Expr *one, const Expr *other,
                     bool spans_steps) {
    Kernel *kernel = pipeline->kernel;
    for (int axis = 0; axis < one->count; axis++) {
        const Expr *left = one->args[axis];
        const Expr *right = other->args[axis];
        int64_t difference;
        if (left == right || !is_steady(pipeline, left, spans_steps) ||
            !is_steady(pipeline, right, spans_steps))
            continue;
        if (index_difference(&difference, left, right)
                ? difference != 0
                : expr_has_iname(left) &&
                      !formula_is_satisfiable(kernel, expr_binary(kernel, EXPR_EQUAL, left, right)))
            return false;
    }
    return true;
}

static bool measure(int64_t *distance, Use source, Use sink, int axis) {
    const Track *from = &source.stage->tracks[axis];
    const Track *to = &sink.stage->tracks[axis];
    if (source.stage == sink.stage && !from->iname) {
        *distance = 0;
        return true;
    }
    for (int index = 0; index < source.access->count; index++) {
        int64_t first;
        int64_t second;
        if (track_offset(&first, from, source.access->args[index]) &&
            track_offset(&second, to, sink.access->args[index])) {
            *distance = first - second;
            return true;
        }
    }
    return !from->iname && !to->iname && track_offset(distance, from, to->position);
}

static Dependence dependence_of(const Pipeline *pipeline, Use source, Use sink) {
    Dependence dependence = {.source = source, .sink = sink};
    for (int axis = 0; axis < pipeline->rank; axis++)
        dependence.is_known[axis] = measure(&dependence.distance[axis], source, sink, axis);
    return dependence;
}

static const char *use_string(Use use) {
    return format_string("'%s' %s %s", use.statement->id, use.is_write ? "writes" : "reads",
                         expr_string(use.access));
}

static const char *explain(const Dependence *dependence, const char *problem) {
    if (dependence->source.access == dependence->sink.access &&
        dependence->source.statement == dependence->sink.statement)
        return format_string("%s at many points", use_string(dependence->source));
    return format_string("%s and %s, %s", use_string(dependence->source),
                         use_string(dependence->sink), problem);
}

/* ---- What each kind of dependence asks for ---- */

/* A front keeps the order of a stage's own instances, provided that its loops keep theirs. */
static void keep_own_order(Pipeline *pipeline, const Dependence *dependence) {
    Stage *stage = dependence->source.stage;
    bool is_between_rows = false;
    int previous = -1;
    for (int axis = 0; axis < pipeline->rank; axis++) {
        if (dependence->is_known[axis] && !dependence->distance[axis])
            continue;
        const int depth =
            statement_loop_depth(dependence->source.statement, stage->tracks[axis].iname);
        if (depth < previous)
            pipeline_refuse(
                dependence->sink.statement,
                explain(dependence, "in loops that nest in another order than the rest"));
        previous = depth;
        if (!pipeline->axes[axis].no_tiles)
            pipeline->axes[axis].no_tiles = explain(dependence, "at different points of one nest");
        if (axis == pipeline->rank - 1 && !is_between_rows)
            stage->is_row_serial = true;
        is_between_rows |= dependence->is_known[axis];
    }
}

static int axis_of(const Pipeline *pipeline, const Stage *stage, const Symbol *iname) {
    int axis = 0;
    while (axis < pipeline->rank && stage->tracks[axis].iname != iname)
        axis++;
    ENSURE(axis < pipeline->rank);
    return axis;
}

/* Stages that were cut from one nest count as running one after the other, so no dependence may
 * have led from the later to the earlier. */
static bool leads_forward(const Pipeline *pipeline, const Dependence *dependence) {
    const Use source = dependence->source;
    const int shared = statements_shared_depth(source.statement, dependence->sink.statement);
    for (int depth = pipeline->depth; depth < shared; depth++) {
        const int axis =
            axis_of(pipeline, source.stage, source.statement->loops.items[depth].iname);
        const Track *to = &dependence->sink.stage->tracks[axis];
        int64_t offset = 0;
        const bool is_known =
            dependence->is_known[axis] &&
            index_difference(&offset, to->position, source.stage->tracks[axis].position);
        if (!is_known || dependence->distance[axis] < offset)
            return false;
        if (dependence->distance[axis] > offset)
            break;
    }
    return true;
}

static void raise_to(int64_t *value, int64_t least) {
    *value = least > *value ? least : *value;
}

/* Raises the sink's lags or, between steps, the rates. */
static void keep_order(Pipeline *pipeline, const Dependence *dependence, bool spans_steps) {
    for (int axis = 0; axis < pipeline->rank; axis++) {
        GridAxis *info = &pipeline->axes[axis];
        if (!dependence->is_known[axis]) {
            if (!info->no_front)
                info->no_tiles = info->no_front =
                    explain(dependence, "which lie no short, constant distance apart");
            continue;
        }
        const Lag from = dependence->source.stage->tracks[axis].lag;
        Lag *to = &dependence->sink.stage->tracks[axis].lag;
        const Lag least = {from.behind - dependence->distance[axis],
                           from.ahead + dependence->distance[axis]};
        raise_to(spans_steps ? &info->rate.behind : &to->behind,
                 least.behind - (spans_steps ? to->behind : 0));
        raise_to(spans_steps ? &info->rate.ahead : &to->ahead,
                 least.ahead - (spans_steps ? to->ahead : 0));
    }
}

static bool are_dependent(const Pipeline *pipeline, Use source, Use sink, bool spans_steps) {
    return (source.is_write || sink.is_write) &&
           may_meet(pipeline, source.access, sink.access, spans_steps);
}

static void add_dependence(Pipeline *pipeline, Use source, Use sink, bool spans_steps) {
    if (!are_dependent(pipeline, source, sink, spans_steps))
        return;
    const Dependence dependence = dependence_of(pipeline, source, sink);
    if (!spans_steps && source.stage == sink.stage) {
        keep_own_order(pipeline, &dependence);
        return;
    }
    if (!spans_steps && !leads_forward(pipeline, &dependence))
        PUSH(scratch(), &pipeline->bonds, {source.statement, sink.statement});
    keep_order(pipeline, &dependence, spans_steps);
}

/* ---- All pairs ---- */

/* False if the list has the like of it already. */
static bool add_use(UseList *uses, Use use) {
    for (int index = uses->count - 1; index >= 0 && uses->items[index].stage == use.stage; index--)
        if (uses->items[index].access == use.access && uses->items[index].is_write == use.is_write)
            return false;
    PUSH(scratch(), uses, use);
    return true;
}

/* Takes the stages in order, so each source's lags are final by the time a sink needs them. */
static void add_stage(Pipeline *pipeline, Stage *stage, Table *uses_by_variable, UseList *all) {
    job_poll();
    FOR_EACH (access, stage->accesses) {
        const Symbol *variable = access.expr->symbol;
        if (!timeline_events(&pipeline->timeline, variable).count ||
            table_get(&pipeline->locals, variable) || table_get(&pipeline->gathered, variable))
            continue;
        UseList *uses = table_get(uses_by_variable, variable);
        if (!uses)
            table_set(uses_by_variable, variable, uses = NEW(scratch(), UseList));
        const Use sink = {stage, access.statement, access.expr, access.is_write};
        if (!add_use(uses, sink))
            continue;
        PUSH(scratch(), all, sink);
        FOR_EACH (source, *uses)
            add_dependence(pipeline, source, sink, false);
    }
}

static bool is_gathered(const Pipeline *pipeline, const Symbol *variable) {
    const EventList events = timeline_events(&pipeline->timeline, variable);
    int folding = -1;
    FOR_EACH (event, events) {
        const Statement *statement = event.access.statement;
        if (!table_get(&pipeline->stage_of, statement))
            continue;
        const int own = statement_accumulation(statement);
        if (!(statement->flags & STATEMENT_ATOMIC) || event.access.expr != statement->target ||
            own < 0 || (folding >= 0 && own != folding) ||
            !dtype_is_integer(variable->variable->dtype) ||
            statement_folding(pipeline->kernel, statement) < 0)
            return false;
        folding = own;
    }
    return true;
}

static void lower_to(int64_t *value, int64_t most) {
    *value = most < *value ? most : *value;
}

/* Lowers the latest lags of the source's stage to what the sink allows. */
static void make_room(Lag *latest, const Pipeline *pipeline, Use source, Use sink,
                      bool spans_steps) {
    const Dependence dependence = dependence_of(pipeline, source, sink);
    for (int axis = 0; axis < pipeline->rank; axis++) {
        const Lag to = sink.stage->tracks[axis].lag;
        const Lag rate = spans_steps ? pipeline->axes[axis].rate : (Lag){0};
        const int64_t distance = dependence.distance[axis];
        if (!dependence.is_known[axis])
            continue;
        lower_to(&latest[axis].behind, to.behind + rate.behind + distance);
        lower_to(&latest[axis].ahead, to.ahead + rate.ahead - distance);
    }
}

/* Runs a stage as late as its sinks allow, so that its values are used while they are close by. */
static void delay_stage(const Pipeline *pipeline, Stage *stage, UseList all) {
    Lag latest[FUSION_MAX_AXES];
    for (int axis = 0; axis < FUSION_MAX_AXES; axis++)
        latest[axis] = (Lag){INT64_MAX, INT64_MAX};
    bool has_sink = false;
    job_poll();
    FOR_EACH (source, all)
        for (int index = 0; source.stage == stage && index < all.count; index++) {
            const Use sink = all.items[index];
            if (sink.stage == stage || sink.access->symbol != source.access->symbol)
                continue;
            if (index > source_index && are_dependent(pipeline, source, sink, false)) {
                make_room(latest, pipeline, source, sink, false);
                has_sink = true;
            }
            if (pipeline->time && are_dependent(pipeline, source, sink, true))
                make_room(latest, pipeline, source, sink, true);
        }
    for (int axis = 0; has_sink && axis < pipeline->rank; axis++)
        if (!pipeline->axes[axis].no_front)
            stage->tracks[axis].lag = latest[axis];
}

static void summarise_lags(Pipeline *pipeline, int axis) {
    GridAxis *info = &pipeline->axes[axis];
    int64_t widest = 0;
    info->least_gap = INT64_MAX;
    FOR_EACH (stage, pipeline->stages) {
        const Lag lag = stage->tracks[axis].lag;
        raise_to(&info->longest.behind, lag.behind);
        raise_to(&widest, lag.behind + lag.ahead);
        if (lag.behind + lag.ahead < info->least_gap)
            info->least_gap = lag.behind + lag.ahead;
    }
    info->longest.ahead = widest - info->longest.behind;
}

void pipeline_find_lags(Pipeline *pipeline) {
    Table uses_by_variable = {0};
    UseList all = {0};
    FOR_EACH (statement, pipeline->statements)
        if (statement->flags & STATEMENT_ATOMIC && is_gathered(pipeline, statement->target->symbol))
            table_set(&pipeline->gathered, statement->target->symbol, statement);
    FOR_EACH (stage, pipeline->stages)
        add_stage(pipeline, stage, &uses_by_variable, &all);
    for (int index = 0; pipeline->time && index < all.count; index++) {
        job_poll();
        const UseList *uses = table_get(&uses_by_variable, all.items[index].access->symbol);
        FOR_EACH (source, *uses)
            add_dependence(pipeline, source, all.items[index], true);
    }
    for (int index = pipeline->stages.count - 1; index >= 0; index--)
        delay_stage(pipeline, pipeline->stages.items[index], all);
    for (int axis = 0; axis < pipeline->rank; axis++)
        summarise_lags(pipeline, axis);
    while (pipeline->front_rank < pipeline->rank - 1 &&
           !pipeline->axes[pipeline->front_rank].no_front)
        pipeline->front_rank++;
}
