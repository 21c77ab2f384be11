/* Starts from the usual choices, varies one at a time, and keeps each change that gains. */
#include "perf/auto/tune.h"

#include "base/text.h"
#include "ir/serialize.h"
#include "perf/auto/auto.h"
#include "perf/auto/rehearsal.h"
#include "perf/estimate.h"
#include "runtime/recipe.h"
#include "runtime/records.h"
#include "runtime/threads.h"

#include <math.h>

typedef enum Variation {
    FEWER_VECTORS,
    MORE_VECTORS,
    SMALLER_INNER_BLOCK,
    LARGER_INNER_BLOCK,
    SMALLER_OUTER_BLOCK,
    LARGER_OUTER_BLOCK,
    NO_THREADS,
    NO_FUSION,
    NO_TILES,
    NO_VECTORS,
    NO_SCHEDULE,
    VARIATION_COUNT
} Variation;

/* Less than this is noise. */
static const double least_gain = 1.02;

typedef struct Search {
    Call *call;
    Choices usual;
    Rehearsal rehearsal;
    LIST(Digest) tried;
    unsigned best; /* a bit for each variation */
    const Kernel *best_kernel;
    double best_seconds;
} Search;

static bool has(unsigned variations, Variation variation) {
    return variations >> variation & 1;
}

static Steps schedule_with(const Search *search, unsigned variations) {
    Kernel *kernel = search->call->program->kernel;
    if (has(variations, NO_SCHEDULE))
        return (Steps){.kernel = kernel};
    Choices choices = search->usual;
    choices.tile_vectors += has(variations, MORE_VECTORS) - has(variations, FEWER_VECTORS);
    choices.inner_bytes = (choices.inner_bytes << has(variations, LARGER_INNER_BLOCK)) >>
                          has(variations, SMALLER_INNER_BLOCK);
    choices.outer_bytes = (choices.outer_bytes << has(variations, LARGER_OUTER_BLOCK)) >>
                          has(variations, SMALLER_OUTER_BLOCK);
    choices.uses_threads = !has(variations, NO_THREADS);
    choices.uses_fusion = !has(variations, NO_FUSION);
    choices.uses_tiles = !has(variations, NO_TILES);
    if (has(variations, NO_VECTORS))
        choices.vector_bytes = 0;
    return schedule_for_cpu(kernel, &choices);
}

static bool is_new(Search *search, const Kernel *candidate) {
    const Digest digest = kernel_digest(candidate);
    FOR_EACH (tried, search->tried)
        if (digest_equal(tried, digest))
            return false;
    PUSH(scratch(), &search->tried, digest);
    return true;
}

static void show_progress(int done) {
    char bar[VARIATION_COUNT + 2] = {0};
    for (int cell = 0; cell <= VARIATION_COUNT; cell++)
        bar[cell] = cell < done ? '#' : '.';
    job_set_task(format_string("tuning [%s]", bar));
}

static Sizes sizes_of(const Call *call) {
    StringList names = {0};
    LIST(int64_t) values = {0};
    FOR_EACH (parameter, call->interface->parameters) {
        const Value value = call->arguments[parameter_index].value;
        if (parameter.is_array || (parameter.dtype != PLM_INT32 && parameter.dtype != PLM_INT64))
            continue;
        PUSH(scratch(), &names, parameter.variable->symbol->name);
        PUSH(scratch(), &values,
             parameter.dtype == PLM_INT32 ? (int32_t)value.bits32 : (int64_t)value.bits64);
    }
    return (Sizes){names.count, names.items, values.items};
}

/* The model is believed only if the best schedule so far keeps to its own bound. */
static bool is_hopeless(const Search *search, const Kernel *candidate) {
    const unsigned flags = search->call->program->flags;
    const Sizes sizes = sizes_of(search->call);
    return search->best_kernel &&
           kernel_least_seconds(candidate, flags, sizes) > search->best_seconds &&
           kernel_least_seconds(search->best_kernel, flags, sizes) < search->best_seconds;
}

static void consider(Search *search, unsigned variations) {
    const Kernel *candidate = schedule_with(search, variations).kernel;
    if (!is_new(search, candidate) || is_hopeless(search, candidate))
        return;
    const double seconds = rehearsal_seconds(&search->rehearsal, candidate, search->best_seconds);
    if (seconds * least_gain < search->best_seconds) {
        search->best = variations;
        search->best_kernel = candidate;
        search->best_seconds = seconds;
    }
}

static void run_search(Search *search) {
    search->rehearsal = rehearsal_new(search->call);
    show_progress(0);
    consider(search, 0);
    for (Variation variation = 0; variation < VARIATION_COUNT; variation++) {
        show_progress(1 + (int)variation);
        consider(search, search->best | 1U << variation);
    }
    job_set_task(NULL);
}

static Digest choice_key(const Search *search, unsigned flags) {
    const Program *program = search->call->program;
    const Recipe recipe = recipe_for(program->kernel, program->flags, settings_now());
    const Digest code = recipe_key(&recipe);
    Text *text = text_new();
    put_string(text, "autotune");
    text_append(text, &code, sizeof code);
    put_number(text, flags);
    put_signed(text, threads_count());
    FOR_EACH (parameter, search->call->interface->parameters) {
        const Argument *argument = &search->call->arguments[parameter_index];
        put_signed(text, parameter.is_size && argument->is_set ? argument->integer : 0);
        for (int axis = 0; parameter.is_array && axis < parameter.rank; axis++) {
            put_signed(text, argument->view.shape[axis]);
            put_signed(text, argument->view.strides[axis]);
        }
    }
    return bytes_digest(text_bytes(text));
}

Steps autotune(Call *call, unsigned flags) {
    job_name_kernel(call->program->kernel->name);
    Search search = {call, usual_choices(flags), .best_seconds = INFINITY};
    if (call->program->device)
        fail(PLM_ERROR_USAGE, "autotune takes only programs for the target 'c'");
    job_pass_on(call_check(call));
    const Digest key = choice_key(&search, flags);
    Bytes record;
    if (record_find(&record, key) && record.length == sizeof search.best) {
        memcpy(&search.best, record.start, sizeof search.best);
    } else {
        run_search(&search);
        record_keep(key, (Bytes){(const char *)&search.best, sizeof search.best});
    }
    return schedule_with(&search, search.best);
}
