/* Barriers and launches, held against a simulation of the loop trees: no race and no divergent
 * barrier is left, and without any one of the barriers there would be a race. */
#include "lower/device.h"
#include "simulator.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 11, ANY = -1, REFUSED = -2, RANDOM_KERNELS = 600 };

typedef struct Case {
    const char *domain, *statements, *tags;
    int barriers, launches; /* in the text, and in one call */
} Case;

#define TILED "{ [g, i, j, k, t] : 0 <= i, j, k < 4 and 0 <= g and 4*g < n and 0 <= t < n }"
#define RAGGED "{ [g, i, t] : 0 <= i < 4 and 0 <= g and 4*g + i < n and 0 <= t < 3 }"
#define USUAL "g:g.0, i:l.0, j:l.0"

static const Case cases[] = {
    /* What stays with its work item needs nothing. */
    {RAGGED, "<> x = a[4*g + i]\n b[4*g + i] = x", "g:g.0, i:l.0", 0, 1},
    {TILED, "for g\n for i\n b[g, i] = 1\n end\n for j\n a[g, j] = b[g, j]\n end\n end", USUAL, 0,
     1},
    {TILED, "for g\n <> x = a[g]\n for i\n b[g, i] = x\n end\n end", USUAL, 0, 1},
    /* A read after a write, and a write after a read. */
    {TILED, "for g\n for i\n <> x[i] = a[g, i]\n end\n for j\n b[g, j] = x[3 - j]\n end\n end",
     USUAL, 1, 1},
    {TILED, "for g\n for i\n b[g, i] = a[g, 3 - i]\n end\n for j\n a[g, j] = 0 {dep=*}\n end\n end",
     USUAL, 1, 1},
    /* One barrier serves two tiles, and a loop needs a second before they are filled again. */
    {TILED,
     "for g, t\n for i\n <> x[i] = a[g, t, i]\n <> y[i] = 2\n end\n"
     "for j\n b[g, t, j] = x[3 - j] + y[0]\n end\n end",
     USUAL, 2, 1},
    /* Two buffers that take turns need only one. */
    {TILED,
     "for g, t\n for i\n <> x[t % 2, i] = a[g, t, i]\n end\n"
     "for j\n b[g, t, j] = x[t % 2, 3 - j]\n end\n end",
     USUAL, 1, 1},
    /* Inside the loop over work items, also where the last group is partial. */
    {RAGGED, "for g, i\n b[4*g + i] = 1 {id=w}\n a[4*g + i] = b[4*g] {dep=w}\n end", "g:g.0, i:l.0",
     1, 1},
    {RAGGED, "for g, i, t\n a[g, t + 1, i + 1] = a[g, t, i]\n end", "g:g.0, i:l.0", 1, 1},
    {TILED,
     "for g\n for i\n if a[g, i] > 0\n b[g, i] = 1 {id=w}\n c[g, i] = b[g, 0] {dep=w}\n end\n "
     "end\n end",
     USUAL, 1, 1},
    /* What runs once is the first work item's. */
    {TILED, "for g\n b[g] = 2\n for i\n a[g, i] = b[g]\n end\n end", USUAL, 1, 1},
    {TILED, "for g\n b[g] = 2\n c[g] = b[g]\n for i\n a[g, i] = 0\n end\n end", USUAL, 0, 1},
    /* A barrier in a loop that may be empty does not serve what comes after the loop. */
    {"{ [i, j, t] : 0 <= i, j < 4 and 0 <= t < n - 11 }",
     "for i\n b[i] = 1\n end\n for t, j\n a[t + 1, j] = a[t, 3 - j]\n end\n for j\n c[j] = b[3 - "
     "j]\n end",
     "i:l.0, j:l.0", ANY, 1},
    /* The tile is shared before it is complete, as loopy's users write it. */
    {TILED, "<> x[i] = a[4*g + i]\n b[4*g + i] = sum(k, x[k])", "g:g.0, i:l.0", 1, 1},
    {TILED,
     "<> x[i] = a[g, i] {id=w}\n ... lbarrier {id=wait, dep=w}\n b[g, i] = x[3 - i] {dep=wait}",
     "g:g.0, i:l.0", 1, 1},
    /* Reductions. */
    {TILED, "b[g] = sum(i, a[g, i])", "g:g.0, i:l.0", 2, 1},
    {TILED, "b[g] = sum([i, j], a[g, i, j])", "g:g.0, i:l.0, j:l.1", 4, 1},
    {RAGGED, "b[0] = sum([g, i], a[4*g + i])", "g:g.0, i:l.0", 2, 3},
    {"{ [g, i] : 0 <= g < 3 and 0 <= i < 30*n }", "b[g] = max(i, a[g, i])", "g:g.0, i:l.0", 7, 1},
    /* Launches. */
    {TILED, "for g, i\n b[g, i] = 1\n end\n for g, j\n a[g, j] = b[g, j]\n end", USUAL, 0, 1},
    {TILED, "for g, i\n b[g, i] = 1\n end\n for g, j\n a[g, j] = b[0, j]\n end", USUAL, 0, 2},
    {TILED, "<> x = a[0, 0] {id=r, dep=*}\n a[g, i] = x {dep=r}", USUAL, 0, 2},
    {TILED, "for t, g, i\n b[g, i] = b[g, i] + a[t]\n end", USUAL, 0, 1},
    {RAGGED,
     "for t\n for g, i\n b[4*g + i] = a[4*g + i + 1] {dep=*}\n end\n for g, i\n a[4*g + i] = b[4*g "
     "+ i]\n end\n end",
     "g:g.0, i:l.0", 0, 6},
    {RAGGED, "for t, g, i\n a[t + 1, 4*g + i] = a[t, 4*g + i + 1]\n ... gbarrier\n end",
     "g:g.0, i:l.0", 0, 3},
    {RAGGED, "for g, i\n <> x = a[4*g + i] {dep=*}\n ... gbarrier\n a[4*g + i + 1] = x\n end",
     "g:g.0, i:l.0", 0, 2},
    {TILED, "for g\n b[g] = 1\n for k\n a[g, k] = b[g]\n end\n end", "g:g.0, k:g.1", 0, 2},
    /* No barrier can help. */
    {RAGGED, "for t, g, i\n a[t + 1, 4*g + i] = a[t, 4*g + i + 1]\n end", "g:g.0, i:l.0", REFUSED,
     0},
    {TILED, "a[i + 1, j + 1] = a[i, j]", "i:l.0, j:l.1", REFUSED, 0},
};

/* ---- Judging one kernel ---- */

typedef struct Outcome {
    int barriers, launches;
    char fault[100];
} Outcome;

static void find_barriers(NodeList *found, NodeList nodes) {
    FOR_EACH (node, nodes) {
        if (node->fences)
            PUSH(scratch(), found, node);
        find_barriers(found, node->body);
        find_barriers(found, node->otherwise);
    }
}

static plm_status examine(Outcome *out, const plm_kernel *kernel, bool counts_each) {
    JOB_BEGIN();
    const DevicePlan plan = lower_for_device(kernel);
    NodeList barriers = {0};
    FOR_EACH (launch, plan.launches)
        find_barriers(&barriers, launch->body);
    const Simulation whole = simulate(&plan, SIZE, NULL);
    const char *fault = whole.fault;
    FOR_EACH (barrier, barriers)
        if (counts_each && !fault && !simulate(&plan, SIZE, barrier).fault)
            fault = "a barrier that nothing needs";
    *out = (Outcome){barriers.count, whole.launches, ""};
    (void)snprintf(out->fault, sizeof out->fault, "%s", fault ? fault : "");
    JOB_END();
}

static plm_kernel *kernel_of(const Case *example) {
    plm_kernel *kernel = NULL;
    if (plm_make_kernel(&kernel, "test", example->domain, example->statements) != PLM_OK)
        fail_msg("%s\n%s", plm_error_message(), example->statements);
    plm_kernel *next = NULL;
    for (const char *array = "abc"; *array; array++)
        if (plm_add_dtypes(&next, kernel, 1, (const char *[]){(char[]){*array, 0}},
                           (plm_dtype[]){PLM_FLOAT32}) == PLM_OK) {
            plm_kernel_release(kernel);
            kernel = next;
        }
    ASSERT_OK(plm_tag_inames(&next, kernel, example->tags));
    plm_kernel_release(kernel);
    return next;
}

/* Barriers are REFUSED if the kernel is. */
static Outcome outcome_of(const Case *example) {
    plm_kernel *kernel = kernel_of(example);
    Outcome outcome = {0};
    const plm_status status = examine(&outcome, kernel, example->barriers != ANY);
    plm_kernel_release(kernel);
    if (status == PLM_ERROR_DEPENDENCE)
        return (Outcome){.barriers = REFUSED};
    if (status != PLM_OK || *outcome.fault)
        fail_msg("%s\n%s", status ? plm_error_message() : outcome.fault, example->statements);
    return outcome;
}

static void known_kernels_get_just_the_barriers_they_need(void **state) {
    (void)state;
    for (const Case *example = cases; example < cases + COUNT_OF(cases); example++) {
        const Outcome outcome = outcome_of(example);
        if ((example->barriers != ANY && outcome.barriers != example->barriers) ||
            outcome.launches != example->launches)
            fail_msg("%d barriers and %d launches in\n%s\n%s", outcome.barriers, outcome.launches,
                     example->statements, outcome.barriers == REFUSED ? plm_error_message() : "");
    }
}

/* ---- Random kernels ---- */

typedef struct Generator {
    uint64_t state;
    Text *text;
    StringList open; /* loops */
    int statements;
} Generator;

static int pick(Generator *generator, int count) {
    generator->state = mix(generator->state, 1);
    return (int)(generator->state >> 33) % count;
}

static const char *index_along(Generator *generator, const char *iname, bool is_target) {
    static const char *const forms[] = {"%s", "%s", "%s", "%s + 1", "3 - %s"};
    if (strings_find(generator->open, iname) < 0 || (!is_target && !pick(generator, 12)))
        return format_string("%d", pick(generator, 3));
    return format_string(forms[pick(generator, *iname == 'g' && is_target ? 1 : 5)], iname);
}

static const char *element(Generator *generator, char array, bool is_target) {
    const char *group = index_along(generator, "g", is_target || pick(generator, 4));
    const char *row = index_along(generator, "j", is_target);
    return format_string("%c[%s, %s, %s]", array, group, row,
                         index_along(generator, "i", is_target));
}

static void add_block(Generator *generator) {
    static const char *const inames[] = {"g", "i", "i", "j", "t", "u"};
    for (int left = 1 + pick(generator, 3); left > 0; left--) {
        const char *iname = inames[pick(generator, generator->open.count ? COUNT_OF(inames) : 2)];
        if (generator->statements < 6 && strings_find(generator->open, iname) < 0 &&
            pick(generator, 4)) {
            text_printf(generator->text, "for %s\n", iname);
            PUSH(scratch(), &generator->open, iname);
            add_block(generator);
            generator->open.count--;
            text_add(generator->text, "end\n");
            continue;
        }
        const int written = pick(generator, 3);
        const char *target = element(generator, (char)('a' + written), true);
        const char *value =
            element(generator, (char)('a' + (written + 1 + pick(generator, 2)) % 3), false);
        const int number = generator->statements++;
        text_printf(generator->text, "%s = %s {id=s%d, dep=*%s}\n", target, value, number,
                    number ? format_string("s%d", number - 1) : "");
    }
}

static plm_status draw(char **out, int seed) {
    JOB_BEGIN();
    Generator generator = {(uint64_t)seed, .text = text_new()};
    add_block(&generator);
    *out = text_take(generator.text);
    JOB_END();
}

static void random_kernels_have_no_race_and_no_spare_barrier(void **state) {
    (void)state;
    int with_barriers = 0;
    int with_launches = 0;
    for (int seed = 0; seed < RANDOM_KERNELS; seed++) {
        char *statements = NULL;
        ASSERT_OK(draw(&statements, seed));
        const Outcome outcome = outcome_of(
            &(Case){"{ [g, i, j, t, u] : 0 <= g, j < 3 and 0 <= i < 4 and 0 <= t, u < 2 }",
                    statements, "g:g.0, i:l.0, j:l.1", 0, 0});
        free(statements);
        with_barriers += outcome.barriers > 0;
        with_launches += outcome.launches > 1;
    }
    assert_true(with_barriers > RANDOM_KERNELS / 20 && with_launches > RANDOM_KERNELS / 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_kernels_get_just_the_barriers_they_need),
        cmocka_unit_test(random_kernels_have_no_race_and_no_spare_barrier)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
