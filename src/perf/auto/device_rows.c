/* Schedules in which the work items of a group share a long loop, and fold what they find. */
#include "perf/auto/device.h"

#include "base/integers.h"
#include "base/text.h"
#include "ir/domain.h"
#include "ir/rewrite.h"
#include "ir/rules.h"

/* Enough groups to fill a large device, and few enough that folding their totals costs little. */
enum { ROW_ITEMS = 128, TOTAL_GROUPS = 1024 };

typedef struct Rows {
    const Band *band;
    SymbolList parallel;
    SymbolList shared; /* among the work items */
} Rows;

static bool is_long(const Band *band, Symbol *iname) {
    return iname_length(band->nest.kernel, iname) >= ROW_ITEMS / 2;
}

/* The nest's loops and reduced inames, other than the parallel ones. */
static SymbolList other_inames(const Band *band, SymbolList parallel) {
    SymbolList inames = {0};
    FOR_EACH (statement, band->nest.statements)
        for (int depth = band->nest.depth ? band->nest.depth - 1 : 0;
             depth < statement->loops.count; depth++)
            if (symbols_find(parallel, statement->loops.items[depth].iname) < 0)
                symbols_add(&inames, statement->loops.items[depth].iname);
    const SymbolList reduced = nest_reduced_inames(band->nest);
    FOR_EACH (iname, reduced)
        symbols_add(&inames, iname);
    return inames;
}

static bool is_reduced(const Band *band, const Symbol *iname) {
    return symbols_find(nest_reduced_inames(band->nest), iname) >= 0;
}

static void apply_rows(Steps *steps, const void *data) {
    const Rows *rows = data;
    step_tag_groups(steps, symbols_names(rows->parallel), 0);
    FOR_EACH (iname, rows->shared) {
        const int64_t length = iname_length(rows->band->nest.kernel, iname);
        const Halves halves = step_share(steps, iname->name, length, ROW_ITEMS, 0);
        const char *order[] = {halves.inner, halves.outer};
        if (halves.outer && is_reduced(rows->band, iname))
            step_split_reduction_outward(steps, (StringList){order, 1, 0}, NULL);
        else if (halves.outer)
            step_prioritize(steps, (StringList){order, 2, 0});
    }
}

bool device_schedule_rows(Steps *steps, const Band *band, SymbolList parallel) {
    double points = 1;
    bool coalesces = false;
    FOR_EACH (iname, parallel) {
        points *= (double)iname_length(band->nest.kernel, iname);
        coalesces |= nest_coalescing(band->nest, iname) > 0;
    }
    if (coalesces && points >= WARP_ITEMS)
        return false;
    Rows rows = {band, parallel, {0}};
    const SymbolList inames = other_inames(band, parallel);
    FOR_EACH (iname, inames) {
        if (!is_long(band, iname) || nest_coalescing(band->nest, iname) <= 0)
            continue;
        if (band->choices->keeps_rounding && nest_folds_along(band->nest, iname))
            return false;
        PUSH(scratch(), &rows.shared, iname);
    }
    return rows.shared.count && steps_try(steps, apply_rows, &rows);
}

/* One work item for each result would leave most of a GPU idle. So a group takes a few neighbouring
 * results, and its rows of work items share their terms. */
typedef struct Columns {
    const Band *band;
    Symbol *lanes, *terms;
} Columns;

static void apply_columns(Steps *steps, const void *data) {
    const Columns *columns = data;
    Kernel *survey = columns->band->nest.kernel;
    const int64_t length = iname_length(survey, columns->lanes);
    const int64_t width = integer_min(length, WARP_ITEMS);
    const char *groups = step_share(steps, columns->lanes->name, length, width, 0).outer;
    if (groups)
        step_tag(steps, groups, "g.0");
    const char *sharing = step_share(steps, columns->terms->name,
                                     iname_length(survey, columns->terms), GROUP_ITEMS / width, 1)
                              .inner;
    step_split_reduction_outward(steps, (StringList){&sharing, 1, 0}, NULL);
}

bool device_schedule_columns(Steps *steps, const Band *band, SymbolList parallel) {
    const SymbolList reduced = other_inames(band, parallel);
    if (band->choices->keeps_rounding || band->nest.statements.count > 1 || parallel.count > 1 ||
        reduced.count != 1 || !is_reduced(band, reduced.items[0]) ||
        iname_length(band->nest.kernel, reduced.items[0]) <= GROUP_ITEMS)
        return false;
    return steps_try(steps, apply_columns, &(Columns){band, parallel.items[0], reduced.items[0]});
}

typedef struct Total {
    const Band *band;
    Symbol *lanes, *groups; /* the second is NULL where the groups share the first too */
} Total;

static void apply_total(Steps *steps, const void *data) {
    const Total *total = data;
    Kernel *survey = total->band->nest.kernel;
    const Halves lanes =
        step_share(steps, total->lanes->name, iname_length(survey, total->lanes), GROUP_ITEMS, 0);
    const char *rest = total->groups ? total->groups->name : lanes.outer;
    StringList outward = {0};
    const char *turn = NULL;
    if (rest) {
        const Halves halves =
            step_split(steps, rest, TOTAL_GROUPS, (Halves){"turn", "group"}, (Halves){NULL, "g.0"});
        add_name(&outward, halves.inner);
        turn = halves.outer;
    }
    add_name(&outward, lanes.inner);
    if (!is_reduced(total->band, total->lanes)) {
        add_name(&outward, turn);
        if (turn)
            step_prioritize(steps, outward);
        return;
    }
    for (int count = outward.count; turn && count > 0; count--)
        step_split_reduction_outward(steps, (StringList){outward.items, count, 0}, NULL);
}

bool device_schedule_total(Steps *steps, const Band *band) {
    if (band->choices->keeps_rounding)
        return false;
    Total total = {.band = band};
    const SymbolList inames = other_inames(band, (SymbolList){0});
    FOR_EACH (iname, inames)
        if (is_long(band, iname) && nest_folds_along(band->nest, iname) &&
            (!total.lanes ||
             nest_coalescing(band->nest, iname) >= nest_coalescing(band->nest, total.lanes)))
            total.lanes = iname;
    /* Splitting anything but a box twice can keep the checker busy for seconds. */
    Box box;
    if (!total.lanes || !iname_box(&box, band->nest.kernel, total.lanes))
        return false;
    FOR_EACH (iname, inames)
        if (iname != total.lanes && is_long(band, iname) && !total.groups &&
            is_reduced(band, iname) == is_reduced(band, total.lanes))
            total.groups = iname;
    return steps_try(steps, apply_total, &total) ||
           (total.groups && steps_try(steps, apply_total, &(Total){band, total.lanes, NULL}));
}
