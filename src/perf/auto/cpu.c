/* Walks a kernel's nests from the outside in, and picks a schedule for each. */
#include "perf/auto/cpu.h"

#include "base/text.h"
#include "ir/rules.h"
#include "lower/lower.h"
#include "perf/auto/separate.h"

typedef struct Walk {
    Steps *steps;
    const Choices *choices;
} Walk;

typedef struct Tagging {
    const char *iname, *tag;
} Tagging;

static void apply_tag(Steps *steps, const void *data) {
    const Tagging *tagging = data;
    step_tag(steps, tagging->iname, tagging->tag);
}

bool is_untagged_iname(const Steps *steps, const char *name) {
    const Symbol *symbol = symbol_find(steps->kernel, name);
    return symbol && symbol->kind == SYMBOL_INAME && symbol->iname->tag == TAG_NONE;
}

bool try_tag(Steps *steps, const char *iname, const char *tag) {
    return is_untagged_iname(steps, iname) && steps_try(steps, apply_tag, &(Tagging){iname, tag});
}

int nest_lanes(Nest nest, const Choices *choices) {
    int widest = 1;
    const AccessList accesses = nest_accesses(nest);
    FOR_EACH (access, accesses) {
        const int size = dtypes[access.expr->symbol->variable->dtype].size;
        widest = size > widest ? size : widest;
    }
    return choices->vector_bytes > widest ? choices->vector_bytes / widest : 1;
}

static bool calls_out(Nest nest) {
    FOR_EACH (statement, nest.statements)
        if (statement_holds(statement) & HAS_EXTERNAL)
            return true;
    return false;
}

/* A long loop around loops that are all short: a batch of small problems. */
static bool is_batch(Nest nest) {
    enum { LEAST_COUNT = 64, MOST_WORK_EACH = 1 << 19 };
    const int64_t count = iname_length(nest.kernel, nest_iname(nest));
    return count >= LEAST_COUNT && nest_work(nest) / (double)count < MOST_WORK_EACH;
}

/* The same statements, in a survey of a later kernel. */
static Nest nest_again(Nest nest, const Kernel *kernel) {
    Nest again = survey_kernel(kernel);
    while (strcmp(again.statements.items[0]->id, nest.statements.items[0]->id) != 0)
        again.statements.items++;
    return (Nest){again.kernel, {again.statements.items, nest.statements.count, 0}, nest.depth};
}

static void reduce_inner_loops(Steps *steps, const void *data) {
    const Nest *nest = data;
    const int depth = nest->statements.items[0]->loops.count;
    if (depth < nest->depth)
        steps_decline();
    FOR_EACH (statement, nest->statements) {
        const SymbolList inames = statement_inames(statement);
        if (inames.count > depth)
            step_accumulation_to_reduction(
                steps, symbols_names((SymbolList){inames.items + depth, inames.count - depth, 0}),
                statement->id);
    }
}

/* A contraction with its accumulator written out, as in C. */
static bool schedule_spelled_out(Steps *steps, Band band) {
    enum { MOST_STATEMENTS = 8 };
    if (band.nest.statements.count > MOST_STATEMENTS || band.choices->keeps_rounding)
        return false;
    Steps trial = *steps;
    if (steps_try(&trial, reduce_inner_loops, &band.nest)) {
        band.nest = nest_again(band.nest, trial.kernel);
        if (nest_is_perfect(&band.loops, band.nest) && schedule_contraction(&trial, &band)) {
            *steps = trial;
            return true;
        }
    }
    steps->spent = trial.spent;
    return false;
}

static void schedule_nest(Walk *walk, Nest nest, bool wants_threads);

static void schedule_parts(Walk *walk, Nest nest, bool wants_threads) {
    const NestList parts = nest_parts(nest);
    FOR_EACH (part, parts)
        if (part.depth > nest.depth || !part.depth)
            schedule_nest(walk, part, wants_threads);
}

static void schedule_nest(Walk *walk, Nest nest, bool wants_threads) {
    if (walk->steps->spent >= MOST_SPENT || nest_work(nest) < LEAST_NEST_WORK ||
        nest_is_directed(nest))
        return;
    Band band = {nest, .choices = walk->choices, .wants_threads = wants_threads};
    if (nest_is_perfect(&band.loops, nest)) {
        if (calls_out(nest) || !schedule_contraction(walk->steps, &band))
            schedule_band(walk->steps, &band);
        return;
    }
    if (!calls_out(nest) && schedule_spelled_out(walk->steps, band))
        return;
    Symbol *iname = nest_iname(nest);
    const bool folds = nest_folds_along(nest, iname);
    if (is_batch(nest) && !(folds && walk->choices->keeps_rounding) &&
        schedule_cells(walk->steps, iname->name, walk->choices, wants_threads && !folds))
        return;
    if (wants_threads && !folds)
        wants_threads = !try_tag(walk->steps, iname->name, "g.0");
    if (!is_batch(nest))
        schedule_parts(walk, nest, wants_threads);
}

static void check_for_cpu(const Kernel *kernel) {
    lower_kernel(kernel);
}

Steps schedule_for_cpu(const Kernel *kernel, const Choices *choices) {
    Steps steps = {(Kernel *)kernel, .check = check_for_cpu};
    Nest whole = survey_kernel(kernel);
    if (choices->uses_fusion)
        schedule_fusions(&steps, whole, choices);
    if (steps.lines.count)
        whole = survey_kernel(steps.kernel);
    Steps apart = steps;
    whole = separate_nests(&apart, whole, LEAST_NEST_WORK);
    const int unscheduled = apart.lines.count;
    schedule_parts(&(Walk){&apart, choices}, whole, choices->uses_threads);
    return apart.lines.count > unscheduled ? apart : steps;
}
