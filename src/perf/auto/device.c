/* Walks a kernel's nests from the outside in, and shares each among groups and work items. */
#include "perf/auto/device.h"

#include "base/text.h"
#include "lower/device.h"

/* Every try lowers the whole kernel, so a huge one has only its first nests scheduled. */
enum { MOST_LOWERED_STATEMENTS = 5000 };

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
        /* What a reduction reads is read many times for each write. */
        const int weight = access.context && access.context->reduction ? 4 : 1 + access.is_write;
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

/* The checker knows best which loops carry nothing, so each is tried as g.0 and let go again. */
static SymbolList parallel_loops(const Steps *steps, const Band *band) {
    SymbolList parallel = {0};
    FOR_EACH (iname, band->loops) {
        Steps trial = *steps;
        if (iname_length(band->nest.kernel, iname) > 1 && !nest_folds_along(band->nest, iname) &&
            try_tag(&trial, iname->name, "g.0"))
            PUSH(scratch(), &parallel, iname);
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
    if (parallel.count && (device_schedule_rows(steps, &band, parallel) ||
                           device_schedule_points(steps, &band, parallel)))
        return;
    if (is_perfect) {
        device_schedule_total(steps, &band);
        return;
    }
    const NestList parts = nest_parts(innermost);
    FOR_EACH (part, parts)
        schedule_nest(walk, part);
}

static void check_for_device(const Kernel *kernel) {
    lower_for_device(kernel);
}

static bool fits_any_device(DevicePlan plan) {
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
    const Nest whole = survey_kernel(kernel);
    /* Groups that the user has made larger are the user's to answer for. */
    Steps steps = {(Kernel *)kernel, .check = fits_any_device(lower_for_device(kernel))
                                                  ? check_for_any_device
                                                  : check_for_device};
    Walk walk = {&steps, choices, language,
                 1 + MOST_LOWERED_STATEMENTS / (1 + whole.statements.count)};
    const NestList parts = nest_parts(whole);
    FOR_EACH (part, parts)
        schedule_nest(&walk, part);
    return steps;
}
