/* Sets and maps, and those that describe a kernel. */
#include "boundary.h"

#include "base/text.h"
#include "schedule/relations.h"

struct plm_facts {
    Arena memory; /* holds all this */
    FactList list;
};

static void release_arena(void *arena) {
    arena_free(arena);
}

/* An arena that the job frees, unless take_arena comes first. */
static Arena *pending_arena(void) {
    Arena *arena = NEW(scratch(), Arena);
    job_defer(release_arena, arena);
    return arena;
}

static Arena take_arena(Arena *pending) {
    Arena arena = *pending;
    *pending = (Arena){0};
    return arena;
}

/* Takes a copy, since the object lies within its own arena. */
static void free_own_arena(Arena arena) {
    arena_free(&arena);
}

static Relation *keep_relation(Relation relation) {
    Arena *arena = pending_arena();
    Relation *kept = NEW(arena, Relation);
    *kept = relation_copy(arena, &relation);
    kept->memory = take_arena(arena);
    return kept;
}

/* The bodies of functions that set `*out` to `result`, from one or two pointers. */
#define GIVE(result, operand)                                                                      \
    JOB_BEGIN();                                                                                   \
    REQUIRE(out);                                                                                  \
    REQUIRE(operand);                                                                              \
    *out = (result);                                                                               \
    JOB_END()
#define GIVE_FROM_TWO(result, first, second) GIVE((REQUIRE(second), (result)), first)

plm_status plm_relation_parse(plm_relation **out, const char *text) {
    GIVE(keep_relation(relation_read(text)), text);
}

void plm_relation_free(plm_relation *relation) {
    if (relation)
        free_own_arena(relation->memory);
}

const char *plm_relation_text(const plm_relation *relation) {
    return relation ? relation->text : NULL;
}

int plm_relation_is_map(const plm_relation *relation) {
    return relation && relation->is_map;
}

plm_status plm_relation_names(char **out, const plm_relation *relation, plm_name_kind kind) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(relation);
    if ((unsigned)kind >= NAME_KIND_COUNT)
        fail(PLM_ERROR_USAGE, "%d is not a plm_name_kind", (int)kind);
    *out = keep_text(join_list(relation->names[kind], ","));
    JOB_END();
}

plm_status plm_relation_union(plm_relation **out, const plm_relation *first,
                              const plm_relation *second) {
    GIVE_FROM_TWO(keep_relation(relation_union(first, second)), first, second);
}

plm_status plm_relation_intersect(plm_relation **out, const plm_relation *first,
                                  const plm_relation *second) {
    GIVE_FROM_TWO(keep_relation(relation_intersect(first, second)), first, second);
}

plm_status plm_relation_subtract(plm_relation **out, const plm_relation *first,
                                 const plm_relation *second) {
    GIVE_FROM_TWO(keep_relation(relation_subtract(first, second)), first, second);
}

plm_status plm_relation_compose(plm_relation **out, const plm_relation *first,
                                const plm_relation *second) {
    GIVE_FROM_TWO(keep_relation(relation_compose(first, second)), first, second);
}

plm_status plm_relation_intersect_domain(plm_relation **out, const plm_relation *map,
                                         const plm_relation *set) {
    GIVE_FROM_TWO(keep_relation(relation_intersect_domain(map, set)), map, set);
}

plm_status plm_relation_intersect_range(plm_relation **out, const plm_relation *map,
                                        const plm_relation *set) {
    GIVE_FROM_TWO(keep_relation(relation_intersect_range(map, set)), map, set);
}

plm_status plm_relation_reverse(plm_relation **out, const plm_relation *map) {
    GIVE(keep_relation(relation_reverse(map)), map);
}

plm_status plm_relation_domain(plm_relation **out, const plm_relation *map) {
    GIVE(keep_relation(relation_domain(map)), map);
}

plm_status plm_relation_range(plm_relation **out, const plm_relation *map) {
    GIVE(keep_relation(relation_range(map)), map);
}

plm_status plm_relation_is_empty(int *out, const plm_relation *relation) {
    GIVE(relation_is_empty(relation), relation);
}

plm_status plm_relation_is_subset(int *out, const plm_relation *first, const plm_relation *second) {
    GIVE_FROM_TWO(relation_is_subset(first, second), first, second);
}

plm_status plm_relation_is_equal(int *out, const plm_relation *first, const plm_relation *second) {
    GIVE_FROM_TWO(relation_is_equal(first, second), first, second);
}

plm_status plm_relation_is_injective(int *out, const plm_relation *map) {
    GIVE(relation_is_injective(map), map);
}

plm_status plm_relation_project_out(plm_relation **out, const plm_relation *relation,
                                    const char *names) {
    GIVE_FROM_TWO(keep_relation(relation_project_out(relation, split_list(names))), relation,
                  names);
}

plm_status plm_relation_rename(plm_relation **out, const plm_relation *relation,
                               const char *old_names, const char *new_names) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(relation);
    REQUIRE(old_names);
    REQUIRE(new_names);
    *out = keep_relation(relation_rename(relation, split_list(old_names), split_list(new_names)));
    JOB_END();
}

plm_status plm_relation_bound(char **out, const plm_relation *relation, const char *name,
                              int upper) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(relation);
    REQUIRE(name);
    const char *bound = relation_bound(relation, name, upper ? EXTREME_MAX : EXTREME_MIN);
    *out = bound ? keep_text(bound) : NULL;
    JOB_END();
}

plm_status plm_relation_constant_bound(int64_t *out, const plm_relation *relation, const char *name,
                                       int upper) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(relation);
    REQUIRE(name);
    if (!relation_constant_bound(out, relation, name, upper ? EXTREME_MAX : EXTREME_MIN))
        *out = upper ? INT64_MAX : INT64_MIN;
    JOB_END();
}

/* ---- Facts about a kernel ---- */

static const char *keep_name(Arena *arena, const char *name) {
    return name ? arena_string(arena, name, strlen(name)) : NULL;
}

static plm_facts *keep_facts(FactList facts) {
    Arena *arena = pending_arena();
    plm_facts *kept = NEW(arena, plm_facts);
    kept->list = LIST_COPY(arena, facts);
    FOR_EACH (fact, facts)
        kept->list.items[fact_index] = (Fact){fact.kind,
                                              relation_copy(arena, &fact.relation),
                                              keep_name(arena, fact.variable),
                                              keep_name(arena, fact.statement),
                                              keep_name(arena, fact.sink),
                                              fact.is_exact};
    kept->memory = take_arena(arena);
    return kept;
}

plm_status plm_kernel_domain(plm_relation **out, const plm_kernel *kernel, const char *inames) {
    GIVE_FROM_TWO(keep_relation(kernel_domain_of(kernel_clone(kernel), split_list(inames))), kernel,
                  inames);
}

plm_status plm_kernel_domains(plm_facts **out, const plm_kernel *kernel) {
    GIVE(keep_facts(kernel_domain_facts(kernel_clone(kernel))), kernel);
}

plm_status plm_kernel_accesses(plm_facts **out, const plm_kernel *kernel, const char *variable) {
    GIVE(keep_facts(kernel_access_facts(kernel_clone(kernel), variable)), kernel);
}

plm_status plm_kernel_dependences(plm_facts **out, const plm_kernel *kernel, const char *variable) {
    GIVE(keep_facts(kernel_dependence_facts(kernel_clone(kernel), variable)), kernel);
}

void plm_facts_free(plm_facts *facts) {
    if (facts)
        free_own_arena(facts->memory);
}

int plm_facts_count(const plm_facts *facts) {
    return facts ? facts->list.count : 0;
}

const plm_fact *plm_facts_at(const plm_facts *facts, int index) {
    return index >= 0 && index < plm_facts_count(facts) ? &facts->list.items[index] : NULL;
}

plm_fact_kind plm_fact_kind_of(const plm_fact *fact) {
    return fact ? fact->kind : PLM_FACT_DOMAIN;
}

const plm_relation *plm_fact_relation(const plm_fact *fact) {
    return fact ? &fact->relation : NULL;
}

const char *plm_fact_variable(const plm_fact *fact) {
    return fact ? fact->variable : NULL;
}

const char *plm_fact_statement(const plm_fact *fact) {
    return fact ? fact->statement : NULL;
}

const char *plm_fact_sink(const plm_fact *fact) {
    return fact ? fact->sink : NULL;
}

int plm_fact_is_exact(const plm_fact *fact) {
    return fact && fact->is_exact;
}
