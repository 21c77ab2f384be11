/* Fuses runs of stencil nests, and loops over time around them, where that saves passes over
 * memory. */
#include "perf/auto/cpu.h"

#include "base/text.h"
#include "ir/affine.h"
#include "runtime/threads.h"
#include "transform/fuse_stencils.h"

enum {
    LEAST_POINTS = 1 << 18, /* a smaller grid stays in the cache anyway */
    LONGEST_INNER_LOOP = 32,
    LONGEST_RUN = 32, /* of nests in one sweep */
    MOST_TRIES = 48
};

typedef struct Candidate {
    Nest nest;
    const char *time_iname; /* or NULL */
    bool is_whole;          /* it is all that the fusion would select by default */
    const Choices *choices;
} Candidate;

/* ---- Whether it pays ---- */

static bool streams_along_rows(const Pipeline *pipeline, const Stage *stage) {
    const Symbol *row = stage->tracks[pipeline->rank - 1].iname;
    if (stage->is_row_serial)
        return false;
    FOR_EACH (access, stage->accesses)
        if (row && access_stride(access.expr, row) == STRIDE_WIDE)
            return false;
    FOR_EACH (statement, stage->statements)
        for (int depth = stage->depth; depth < statement->loops.count; depth++)
            if (iname_length(pipeline->kernel, statement->loops.items[depth].iname) >
                LONGEST_INNER_LOOP)
                return false;
    return true;
}

/* Whether an array over the whole grid is used by two stages. */
static bool has_reuse(const Pipeline *pipeline) {
    Table users = {0};
    FOR_EACH (stage, pipeline->stages)
        FOR_EACH (access, stage->accesses) {
            const Stage *user = table_get(&users, access.expr->symbol);
            if (stage->depth < pipeline->depth + pipeline->rank ||
                access.expr->count < pipeline->rank)
                continue;
            if (user && user != stage)
                return true;
            table_set(&users, access.expr->symbol, stage);
        }
    return false;
}

/* Nests with dependences of their own, as sums and contractions have, are better served apart. */
static bool pays(const Pipeline *pipeline) {
    for (int axis = 0; axis < pipeline->rank; axis++)
        if (pipeline->axes[axis].no_tiles && !pipeline->axes[axis].no_front)
            return false;
    FOR_EACH (stage, pipeline->stages)
        if (!streams_along_rows(pipeline, stage))
            return false;
    return pipeline->time || has_reuse(pipeline);
}

/* ---- One try ---- */

static void record_fusion(Steps *steps, StencilFusion request, int rank) {
    const Fusion *fusion = &steps->kernel->fusions.items[steps->kernel->fusions.count - 1];
    Text *text = text_new();
    if (request.time_iname)
        text_printf(text, "time_iname=\"%s\", steps=%d, ", request.time_iname, fusion->steps);
    for (int axis = 0; axis < rank; axis++)
        text_printf(text, "%s%d", axis ? ", " : "tiles=[", fusion->tiles[axis]);
    text_printf(text, "]%s%s", fusion->has_threads ? "" : ", tile_tag=\"for\"",
                fusion->has_vectors ? "" : ", row_tag=\"for\"");
    if (request.within)
        text_printf(text, ", within=\"%s\"", request.within);
    steps_record(steps, "fuse_stencils", text_string(text));
}

static void apply_fusion(Steps *steps, const void *data) {
    const Candidate *candidate = data;
    const StencilFusion request = {.time_iname = candidate->time_iname,
                                   .within =
                                       candidate->is_whole ? NULL : nest_match(candidate->nest),
                                   .tile_tag = candidate->choices->uses_threads ? "g.0" : NULL,
                                   .row_tag = candidate->choices->vector_bytes ? "vec" : NULL,
                                   .thread_count = threads_count()};
    const Pipeline *pipeline = fuse_stencils(steps->kernel, request);
    if (!pays(pipeline))
        steps_decline();
    record_fusion(steps, request, pipeline->rank);
}

/* ---- Finding candidates ---- */

typedef struct Search {
    Steps *steps;
    const Choices *choices;
    int statement_count; /* of the kernel */
    int tries_left;
} Search;

static bool try_fusion(Search *search, Nest nest, const char *time_iname) {
    const bool is_whole = nest.statements.count == search->statement_count;
    return search->steps->spent < MOST_SPENT / 2 && !nest_is_directed(nest) &&
           search->tries_left-- > 0 &&
           steps_try(search->steps, apply_fusion,
                     &(Candidate){nest, time_iname, is_whole, search->choices});
}

/* A loop that comes back to the elements that it has written. */
static bool is_time_loop(Nest nest) {
    const Symbol *iname = nest_iname(nest);
    const AccessList accesses = nest_accesses(nest);
    FOR_EACH (access, accesses)
        for (int axis = 0; access.is_write && axis < access.expr->count; axis++) {
            Affine form;
            affine_init(&form, 0);
            affine_add(&form, access.expr->args[axis], 1);
            if (affine_coefficient(&form, iname->expr))
                return false;
        }
    FOR_EACH (statement, nest.statements)
        if (statement->target->count &&
            statement->target->count < statement->loops.count - nest.depth)
            return false;
    return true;
}

static bool is_large(Nest nest) {
    return nest_work(nest) >= (double)LEAST_POINTS * nest.statements.count;
}

/* A loop over many small problems has nothing to keep in the cache. */
static bool has_large_part(Nest nest) {
    const NestList parts = nest_parts(nest);
    FOR_EACH (part, parts)
        if (part.depth > nest.depth && is_large(part))
            return true;
    return false;
}

static Nest join_parts(Nest outer, NestList parts, int first, int end) {
    outer.statements = (StatementList){parts.items[first].statements.items, 0, 0};
    for (int index = first; index < end; index++)
        outer.statements.count += parts.items[index].statements.count;
    return outer;
}

/* Fuses the longest run from the part at `first`, and gives the index after it. */
static int fuse_run(Search *search, Nest outer, NestList parts, int first) {
    int end = parts.count - first > LONGEST_RUN ? first + LONGEST_RUN : parts.count;
    for (; end > first + 1; end--)
        if (try_fusion(search, join_parts(outer, parts, first, end), NULL))
            break;
    return end;
}

static void search_parts(Search *search, Nest outer) {
    const NestList parts = nest_parts(outer);
    for (int first = 0; first < parts.count;) {
        const Nest part = parts.items[first];
        if (part.depth == outer.depth || !is_large(part)) {
            first++;
        } else if (is_time_loop(part)) {
            if (has_large_part(part) && !try_fusion(search, part, nest_iname(part)->name))
                search_parts(search, part);
            first++;
        } else {
            first = fuse_run(search, outer, parts, first);
        }
    }
}

void schedule_fusions(Steps *steps, Nest whole, const Choices *choices) {
    search_parts(&(Search){steps, choices, whole.statements.count, MOST_TRIES}, whole);
}
