/* Walks a kernel's nests from the outside in, and shares each among groups and work items. */
#include "perf/auto/device.h"

#include "base/text.h"
#include "emit/device.h"
#include "ir/rewrite.h"
#include "lower/device.h"
#include "perf/auto/separate.h"

/* Every try lowers the whole kernel, so a huge one has only its first nests scheduled. */
enum { MOST_LOWERED_STATEMENTS = 5000 };

/* Each iteration of a sequential loop around a shared nest costs launches or barriers. */
enum { MOST_LOOPS_AROUND = 2 };

typedef struct Walk {
    Steps *steps;
    const Choices *choices;
    DeviceLanguage language;
    int nests_left;
} Walk;

int nest_coalescing(Nest nest, const Symbol *iname) {
    int score = 0;
    const AccessList accesses = nest_accesses(nest);
    FOR_EACH (access, accesses) {
        const Stride stride = access_stride(access.expr, iname);
        /* An access that moves with more loops touches more memory. */
        const int loops = expr_inames(access.expr).count;
        const int weight = (1 + access.is_write) << 2 * (loops < AXIS_COUNT ? loops : AXIS_COUNT);
        score += stride == STRIDE_UNIT ? weight : stride == STRIDE_WIDE ? -weight : 0;
    }
    return score;
}

void step_tag_groups(Steps *steps, StringList inames, int first) {
    for (int axis = first, at = inames.count - 1; axis < AXIS_COUNT && at >= 0; axis++, at--)
        step_tag(steps, inames.items[at], format_string("g.%d", axis));
}

Halves step_share(Steps *steps, const char *iname, int64_t length, int64_t items, int axis) {
    const char *tag = format_string("l.%d", axis);
    if (length > items)
        return step_split(steps, iname, items, (Halves){"outer", "item"}, (Halves){NULL, tag});
    step_tag(steps, iname, tag);
    return (Halves){NULL, iname};
}

/* Goes inwards while all statements share the next loop, which it adds to the list. */
static Nest shared_loops(SymbolList *loops, Nest nest) {
    if (nest.depth)
        PUSH(scratch(), loops, nest_iname(nest));
    const NestList parts = nest_parts(nest);
    return parts.count == 1 && parts.items[0].depth > nest.depth
               ? shared_loops(loops, parts.items[0])
               : nest;
}

static void prioritize(Steps *steps, const void *inames) {
    step_prioritize(steps, *(const StringList *)inames);
}

/* The checker knows best which loops carry nothing, so each is tried as g.0 and let go again. */
static bool is_parallel(Steps trial, const Symbol *iname) {
    return try_tag(&trial, iname->name, "g.0");
}

/* A priority asks for a launch in each iteration of the sequential loop around the other. */
static bool becomes_parallel(Steps *steps, const Symbol *sequential, const Symbol *iname) {
    const char *names[] = {sequential->name, iname->name};
    Steps trial = *steps;
    if (!steps_try(&trial, prioritize, &(StringList){names, 2, 0}) || !is_parallel(trial, iname))
        return false;
    *steps = trial;
    return true;
}

static SymbolList parallel_loops(Steps *steps, const Band *band) {
    SymbolList parallel = {0};
    const Nest nest = band->nest;
    const Symbol *sequential =
        nest.depth > 1 ? nest.statements.items[0]->loops.items[nest.depth - 2].iname : NULL;
    FOR_EACH (iname, band->loops) {
        const int64_t length = iname_length(nest.kernel, iname);
        if (length > 1 && !nest_folds_along(nest, iname) &&
            (is_parallel(*steps, iname) ||
             (sequential && length >= WARP_ITEMS && becomes_parallel(steps, sequential, iname))))
            PUSH(scratch(), &parallel, iname);
        else
            sequential = iname;
    }
    return parallel;
}

static void schedule_nest(Walk *walk, Nest nest) {
    if (nest_work(nest) < WARP_ITEMS || nest_is_directed(nest) || walk->nests_left-- <= 0)
        return;
    Steps *steps = walk->steps;
    Band band = {nest, .choices = walk->choices};
    const Nest innermost = shared_loops(&band.loops, nest);
    SymbolList unused;
    const bool is_perfect = nest_is_perfect(&unused, nest);
    if (is_perfect && device_schedule_contraction(steps, &band, walk->language))
        return;
    const SymbolList parallel = parallel_loops(steps, &band);
    if (parallel.count &&
        (device_schedule_rows(steps, &band, parallel) ||
         (walk->language == LANGUAGE_CUDA && device_schedule_columns(steps, &band, parallel)) ||
         device_schedule_points(steps, &band, parallel, walk->language)))
        return;
    if (is_perfect) {
        device_schedule_total(steps, &band);
        return;
    }
    const NestList parts = nest_parts(innermost);
    FOR_EACH (part, parts)
        if (innermost.depth <= MOST_LOOPS_AROUND)
            schedule_nest(walk, part);
}

static void check_for_device(const Kernel *kernel) {
    lower_for_device(kernel);
}

/* Local memory is counted as it is declared. */
static bool fits_any_device(DevicePlan plan) {
    emit_device(&plan, LANGUAGE_OPENCL, 0);
    FOR_EACH (launch, plan.launches)
        if ((int64_t)launch->items[0] * launch->items[1] * launch->items[2] > GROUP_ITEMS ||
            launch->local_bytes > GROUP_LOCAL_BYTES)
            return false;
    return true;
}

static void check_for_any_device(const Kernel *kernel) {
    if (!fits_any_device(lower_for_device(kernel)))
        steps_decline();
}

Steps schedule_for_device(const Kernel *kernel, const Choices *choices, DeviceLanguage language) {
    /* Groups that the user has made larger are the user's to answer for. */
    Steps steps = {(Kernel *)kernel, .check = fits_any_device(lower_for_device(kernel))
                                                  ? check_for_any_device
                                                  : check_for_device};
    const Nest whole = separate_nests(&steps, survey_kernel(kernel), WARP_ITEMS);
    const int unscheduled = steps.lines.count;
    Walk walk = {&steps, choices, language,
                 1 + MOST_LOWERED_STATEMENTS / (1 + whole.statements.count)};
    const NestList parts = nest_parts(whole);
    FOR_EACH (part, parts)
        schedule_nest(&walk, part);
    return steps.lines.count > unscheduled ? steps : (Steps){.kernel = (Kernel *)kernel};
}
