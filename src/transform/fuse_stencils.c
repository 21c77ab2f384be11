/* Only records the fusion, which lowering applies to the final nests. The same analysis runs here
 * first, to refuse early and to choose the tiles. */
#include "transform/fuse_stencils.h"

#include "base/limits.h"
#include "base/text.h"
#include "check/types.h"
#include "ir/affine.h"
#include "ir/rules.h"
#include "parse/match.h"
#include "schedule/schedule.h"
#include "transform/layout.h"
#include "transform/names.h"
#include "transform/untangle.h"
#include "transform/variables.h"

#include <limits.h>

enum {
    WANTED_LAG = 8, /* on the outermost axis, over all the steps of a sweep */
    USUAL_TILE = 64,
    WIDE_TILE = 512, /* across the front of a single step, which keeps few planes live */
    ROW_TILE = 2048,
    SHORTEST_TILE = 16,
    USUAL_EXTENT = 256, /* of an axis that only a call can tell */
    TILES_PER_THREAD = 2
};

/* ---- Scratch arrays ---- */

static void add_layout_symbols(SymbolList *symbols, const Variable *array) {
    for (int axis = 0; axis < array->rank; axis++) {
        expr_add_symbols(symbols, array->shape[axis]);
        if (array->strides)
            expr_add_symbols(symbols, array->strides[axis]);
    }
    if (array->offset)
        expr_add_symbols(symbols, array->offset);
}

/* Sizes that only described the array go with it. */
static void make_temporary(Kernel *kernel, Variable *array) {
    SymbolList sizes = {0};
    add_layout_symbols(&sizes, array);
    symbols_remove(&kernel->arguments, array->symbol);
    PUSH(&kernel->arena, &kernel->temporaries, array->symbol);
    *array = (Variable){.symbol = array->symbol,
                        .role = PLM_TEMPORARY,
                        .dtype = array->dtype,
                        .flags = array->flags & PLM_FORTRAN_ORDER,
                        .rank = array->rank,
                        .nesting = array->nesting};
    variable_set_rank(kernel, array, array->rank);
    remove_unmentioned(kernel, sizes);
}

static void declare_scratch(Kernel *kernel, SymbolList arrays) {
    FOR_EACH (symbol, arrays) {
        Variable *array = symbol->variable;
        if (array->role == PLM_VALUE || !array->rank || !kernel_writes(kernel, symbol))
            fail(PLM_ERROR_TRANSFORM,
                 "'%s' cannot be scratch: it is no array that the kernel writes", symbol->name);
        if (array->role == PLM_ARRAY)
            make_temporary(kernel, array);
    }
}

static void check_scratch(const Pipeline *pipeline, SymbolList arrays) {
    FOR_EACH (array, arrays)
        if (!pipeline_renews(pipeline, symbol_find(pipeline->kernel, array->name)))
            fail(
                PLM_ERROR_DEPENDENCE,
                "'%s' cannot be scratch: only the fused nests may use it, and they must write each "
                "element before they read it%s",
                array->name, pipeline->time ? ", in every step" : "");
}

/* ---- Steps and tiles ---- */

static int choose_steps(const Pipeline *pipeline) {
    const int64_t rate = pipeline->axes[0].rate.behind;
    if (!pipeline->time)
        return 1;
    return rate > 1 ? (int)((WANTED_LAG + rate - 1) / rate) : WANTED_LAG;
}

static int64_t extent_or(int64_t unknown, const Pipeline *pipeline, int axis) {
    const Box hull = pipeline_hull(pipeline, axis);
    int64_t span;
    return index_difference(&span, hull.upper, hull.lower) && span < INT_MAX ? span + 1 : unknown;
}

/* Sets the tile unless its gaps would be most of it, or the axis can have none. */
static bool try_tile(Fusion *fusion, const Pipeline *pipeline, int axis, int64_t length) {
    if (pipeline->axes[axis].no_tiles || length > INT_MAX / 2 ||
        length < 2 * pipeline_least_tile(pipeline, axis, fusion->steps))
        return false;
    fusion->tiles[axis] = (int)length;
    return true;
}

static void set_tile(Fusion *fusion, const Pipeline *pipeline, int axis, int64_t usual) {
    const int64_t least = 2 * pipeline_least_tile(pipeline, axis, fusion->steps);
    const int64_t length = least > usual ? least : usual;
    if (extent_or(INT64_MAX, pipeline, axis) > length)
        try_tile(fusion, pipeline, axis, length);
}

/* Halves the longer of the two outer tiles until every thread has some. */
static void share_tiles(Fusion *fusion, const Pipeline *pipeline, int threads) {
    for (bool has_changed = true; has_changed;) {
        int64_t lengths[2] = {0};
        int64_t count = 1;
        for (int axis = 0; axis < 2 && axis < pipeline->front_rank; axis++) {
            const int64_t extent = extent_or(USUAL_EXTENT, pipeline, axis);
            const int tile = fusion->tiles[axis];
            lengths[axis] = tile && tile < extent ? tile : extent > 1 ? extent : 1;
            count *= (extent + lengths[axis] - 1) / lengths[axis];
        }
        has_changed = false;
        for (int turn = 0; count < (int64_t)TILES_PER_THREAD * threads && turn < 2 && !has_changed;
             turn++) {
            const int axis = turn ^ (lengths[1] > lengths[0]);
            has_changed = lengths[axis] >= 2 * SHORTEST_TILE &&
                          try_tile(fusion, pipeline, axis, (lengths[axis] + 1) / 2);
        }
    }
}

/* Tiles across the front keep the live planes in the cache. Those along it are only for threads. */
static void choose_tiles(Fusion *fusion, const Pipeline *pipeline, int threads) {
    if (!pipeline->front_rank) {
        set_tile(fusion, pipeline, 0, ROW_TILE);
        return;
    }
    if (pipeline->front_rank > 1)
        set_tile(fusion, pipeline, 1, pipeline->time ? USUAL_TILE : WIDE_TILE);
    if (!fusion->has_threads)
        return;
    if (!pipeline->time || !fusion->tiles[1])
        set_tile(fusion, pipeline, 0, pipeline->front_rank > 1 ? USUAL_TILE : 2 * USUAL_TILE);
    if (threads > 1)
        share_tiles(fusion, pipeline, threads);
}

static bool asks_for(const char *only, const char *tag, const char *loops) {
    if (tag && strcmp(tag, only) != 0 && strcmp(tag, "for") != 0)
        fail(PLM_ERROR_TRANSFORM, "the %s of a sweep take the tag %s or for, not '%s'", loops, only,
             tag);
    return tag && strcmp(tag, only) == 0;
}

static Fusion requested_fusion(const Kernel *kernel, StencilFusion request) {
    Fusion fusion = {.steps = request.steps,
                     .has_threads = asks_for("g.0", request.tile_tag, "tiles"),
                     .has_vectors = asks_for("vec", request.row_tag, "rows")};
    if (request.time_iname)
        fusion.time = symbol_require(kernel, request.time_iname, SYMBOL_INAME);
    if (request.steps < 0 || (request.steps > 1 && !fusion.time))
        fail(PLM_ERROR_TRANSFORM, "a sweep cannot take %d steps%s", request.steps,
             request.steps < 0 ? "" : " unless the loop over time is named");
    if (request.steps > LIMIT_FUSED_STEPS || request.tile_count > FUSION_MAX_AXES)
        fail(PLM_ERROR_LIMIT, "a sweep may take at most %d steps, and have tiles on %d axes",
             LIMIT_FUSED_STEPS, FUSION_MAX_AXES);
    for (int axis = 0; axis < request.tile_count; axis++) {
        if (request.tiles[axis] < 0 || request.tiles[axis] >= INT_MAX)
            fail(PLM_ERROR_TRANSFORM, "a tile cannot have the length %lld",
                 (long long)request.tiles[axis]);
        fusion.tiles[axis] = (int)request.tiles[axis];
    }
    return fusion;
}

/* ---- The fusion ---- */

static void select_statements(Kernel *kernel, const Fusion *fusion, const char *within) {
    const StatementList matched = match_statements(kernel, within);
    int count = 0;
    FOR_EACH (statement, matched) {
        if (!within && fusion->time && statement_loop_depth(statement, fusion->time) < 0)
            continue;
        if (statement->fusion)
            pipeline_refuse(statement, "it is part of a fusion already");
        statement->fusion = kernel->fusions.count;
        count++;
    }
    pipeline_limit_statements(count);
}

static const Pipeline *analyse(const Kernel *kernel) {
    Kernel *copy = kernel_clone(kernel);
    kernel_expand_rules(copy);
    infer_types(copy, false);
    schedule_kernel(copy, false);
    return pipeline_of(copy, copy->fusions.count);
}

const Pipeline *fuse_stencils(Kernel *kernel, StencilFusion request) {
    PUSH(&kernel->arena, &kernel->fusions, requested_fusion(kernel, request));
    Fusion *fusion = &kernel->fusions.items[kernel->fusions.count - 1];
    select_statements(kernel, fusion, request.within);
    const SymbolList scratch_arrays = optional_symbols(kernel, request.scratch, SYMBOL_VARIABLE);
    declare_scratch(kernel, scratch_arrays);
    untangle_statements(kernel, kernel->fusions.count);

    const Pipeline *pipeline = analyse(kernel);
    if (!pipeline)
        fail(PLM_ERROR_TRANSFORM, "there is no statement to fuse");
    check_scratch(pipeline, scratch_arrays);
    if (!fusion->steps)
        fusion->steps = choose_steps(pipeline);
    if (!request.tile_count)
        choose_tiles(fusion, pipeline, request.thread_count);
    pipeline_check_tiles(pipeline, fusion);
    return pipeline;
}
