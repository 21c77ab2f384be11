#include "trials.h"

#include "allocator.h"
#include "base/hash.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

static const char *const source_names[SOURCE_COUNT] = {"heap", "arena", "isl", "libc"};

typedef struct Outcome {
    plm_status status;
    uint64_t hash; /* of the result, or of the message */
    Tally tally;
} Outcome;

static int lowest_free_descriptor(void) {
    const int descriptor = dup(STDERR_FILENO);
    close(descriptor);
    return descriptor;
}

static Outcome run_step(const Step *step, Failure failure) {
    Outcome outcome = {0};
    allocator_arm(failure);
    outcome.status = step->run(&outcome.hash);
    outcome.tally = allocator_disarm();
    if (outcome.status != PLM_OK)
        outcome.hash = hash_bytes(plm_error_message(), strlen(plm_error_message()));
    return outcome;
}

static bool are_alike(Outcome first, Outcome second) {
    return first.status == second.status && first.hash == second.hash;
}

/* ---- The first allocation from each site ---- */

enum { MOST_SITES = 4096 };

static struct {
    uint64_t sites[MOST_SITES];
    long numbers[MOST_SITES];
    int count;
} firsts;

static void note_site(long number, uint64_t site) {
    for (int index = 0; index < firsts.count; index++)
        if (firsts.sites[index] == site)
            return;
    assert_true(firsts.count < MOST_SITES);
    firsts.sites[firsts.count] = site;
    firsts.numbers[firsts.count++] = number;
}

/* ---- Trials ---- */

typedef struct Trials {
    const Step *step;
    Outcome expected;
    long errors, crashes;
} Trials;

/* A step may do without what it could not allocate, if its result stays the same. */
static void try_failure(Trials *trials, Failure failure) {
    const Outcome outcome = run_step(trials->step, failure);
    const char *problem = NULL;
    trials->errors += outcome.status == PLM_ERROR_MEMORY;
    trials->crashes += outcome.tally.has_isl_crashed;
    if (outcome.status != PLM_ERROR_MEMORY && !are_alike(outcome, trials->expected))
        problem = outcome.status == PLM_OK ? "the result is another" : plm_error_message();
    else if (outcome.tally.isl_objects && !outcome.tally.has_isl_crashed)
        problem = "isl's objects leak";
    if (problem)
        fail_msg("%s allocation %ld%s: %s", source_names[failure.source], failure.victim,
                 failure.is_lasting ? " and all later ones" : "", problem);
}

static void fail_in_turn(const Step *step, Outcome expected, Source source) {
    const bool takes_all = getenv("POLYLOOM_TEST_EXHAUSTIVE") != NULL;
    firsts.count = 0;
    const long count = run_step(step, (Failure){source, .on_allocation = note_site}).tally.count;
    Trials trials = {step, expected, 0, 0};
    long victims = 0;
    for (long victim = 1, site = 0; victim <= count; victim++) {
        const bool is_first = site < firsts.count && firsts.numbers[site] == victim;
        site += is_first;
        if (!is_first && !takes_all && !step->is_exhaustive)
            continue;
        victims++;
        try_failure(&trials, (Failure){source, victim, .is_lasting = false});
        /* A real shortage reaches an arena through the heap. */
        if (takes_all || (is_first && source != FROM_ARENA))
            try_failure(&trials, (Failure){source, victim, .is_lasting = true});
    }
    if (count)
        print_message("%s: failed %ld of %ld allocations, with %ld crashes in isl\n",
                      source_names[source], victims, count, trials.crashes);
    /* Every step allocates from the heap and from arenas, so this shows that failures arrive. */
    assert_true(trials.errors > 0 || source == FROM_ISL || source == FROM_LIBC);
}

void step_survives(void **state) {
    const Step *step = *state;
    const int descriptor = lowest_free_descriptor();
    const Outcome expected = run_step(step, (Failure){0});
    if (expected.status != step->status)
        fail_msg("status %d: %s", expected.status, plm_error_message());
    for (Source source = 0; source < SOURCE_COUNT; source++) {
        fail_in_turn(step, expected, source);
        /* No failure has left a wrong answer behind. */
        assert_true(are_alike(run_step(step, (Failure){0}), expected));
    }
    assert_int_equal(lowest_free_descriptor(), descriptor);
}
