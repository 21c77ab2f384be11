#include "perf/auto/steps.h"

#include "base/text.h"
#include "ir/nest.h"
#include "ir/print.h"

typedef struct Trial {
    Steps steps;
    Change change;
    const void *data;
} Trial;

static void run_trial(void *data) {
    Trial *trial = data;
    trial->steps.kernel = kernel_clone(trial->steps.kernel);
    trial->change(&trial->steps, trial->data);
    require_well_formed_calls(trial->steps.kernel);
    trial->steps.check(trial->steps.kernel);
}

/* Each fusion looks at all statements again, and each fill is a few questions to isl. */
static int64_t lowering_cost(const Kernel *kernel) {
    enum { FUSIONS_PER_LOWERING = 4, FILL_COST = 50 };
    const int64_t count = kernel->statements.count;
    return count + count * kernel->fusions.count / FUSIONS_PER_LOWERING +
           (count - kernel_ordered_statements(kernel).count) * FILL_COST;
}

bool steps_try(Steps *steps, Change change, const void *data) {
    steps->spent += lowering_cost(steps->kernel);
    Trial trial = {*steps, change, data};
    trial.steps.lines = LIST_COPY(scratch(), steps->lines);
    const plm_status status = job_attempt(run_trial, &trial);
    if (status == PLM_ERROR_MEMORY || status == PLM_ERROR_CANCELLED || status == PLM_ERROR_INTERNAL)
        job_pass_on(status);
    statement_focus(NULL);
    if (status == PLM_OK)
        *steps = trial.steps;
    return status == PLM_OK;
}

void steps_decline(void) {
    fail(PLM_ERROR_TRANSFORM, "the schedule does not apply");
}

void steps_record(Steps *steps, const char *function, const char *arguments) {
    PUSH(scratch(), &steps->lines, format_string("%s(kernel, %s)", function, arguments));
}

const char *steps_string(const Steps *steps) {
    return steps->lines.count ? format_string("%s\n", join_list(steps->lines, "\n")) : "";
}

const char *steps_fresh_name(const Steps *steps, const char *stem) {
    const char *name = stem;
    for (int number = 0; symbol_find(steps->kernel, name); number++)
        name = format_string("%s_%d", stem, number);
    return name;
}

void add_name(StringList *list, const char *name) {
    if (name)
        PUSH(scratch(), list, name);
}

void add_names(StringList *list, StringList names) {
    FOR_EACH (name, names)
        add_name(list, name);
}

static const char *keyword(const char *name, const char *value) {
    return value && *value ? format_string(", %s=\"%s\"", name, value) : "";
}

Halves step_split(Steps *steps, const char *iname, int64_t length, Halves suffixes, Halves tags) {
    const Halves names = {steps_fresh_name(steps, format_string("%s_%s", iname, suffixes.outer)),
                          steps_fresh_name(steps, format_string("%s_%s", iname, suffixes.inner))};
    split_iname(steps->kernel,
                (Split){.iname = iname,
                        .outer_iname = names.outer,
                        .inner_iname = names.inner,
                        .outer_tag = tags.outer,
                        .inner_tag = tags.inner},
                length);
    steps_record(steps, "split_iname",
                 format_string("\"%s\", %lld%s%s%s%s", iname, (long long)length,
                               keyword("outer_iname", names.outer),
                               keyword("inner_iname", names.inner),
                               keyword("outer_tag", tags.outer), keyword("inner_tag", tags.inner)));
    return names;
}

const char *step_join(Steps *steps, StringList inames, const char *stem) {
    const char *list = join_list(inames, ", "), *name = steps_fresh_name(steps, stem);
    join_inames(steps->kernel, list, name, NULL, NULL);
    steps_record(steps, "join_inames", format_string("\"%s\"%s", list, keyword("new_iname", name)));
    return name;
}

void step_tag(Steps *steps, const char *iname, const char *tag) {
    tag_inames(steps->kernel, format_string("%s:%s", iname, tag));
    steps_record(steps, "tag_inames", format_string("\"%s:%s\"", iname, tag));
}

void step_prioritize(Steps *steps, StringList inames) {
    const char *list = join_list(inames, ", ");
    prioritize_loops(steps->kernel, list);
    steps_record(steps, "prioritize_loops", format_string("\"%s\"", list));
}

void step_split_reduction_outward(Steps *steps, StringList inames, const char *within) {
    const char *list = join_list(inames, ", ");
    split_reduction(steps->kernel, list, false, within);
    steps_record(steps, "split_reduction_outward",
                 format_string("\"%s\"%s", list, keyword("within", within)));
}

void step_accumulation_to_reduction(Steps *steps, StringList inames, const char *statement_id) {
    const char *list = join_list(inames, ", "), *within = format_string("id:%s", statement_id);
    accumulation_to_reduction(steps->kernel, list, within);
    steps_record(steps, "accumulation_to_reduction",
                 format_string("\"%s\"%s", list, keyword("within", within)));
}

void step_extract_subst(Steps *steps, const char *rule, const char *template, StringList parameters,
                        const char *within) {
    const char *list = join_list(parameters, ", ");
    extract_subst(steps->kernel, rule, template, list, within);
    steps_record(steps, "extract_subst",
                 format_string("\"%s\", \"%s\"%s%s", rule, template, keyword("parameters", list),
                               keyword("within", within)));
}

void step_compute(Steps *steps, const char *rule, Computation computation, BufferOptions buffer) {
    compute(steps->kernel, rule, computation, buffer);
    steps_record(steps, "compute",
                 format_string("\"%s\", \"%s\", \"%s\"%s%s%s%s%s", rule, computation.map,
                               computation.storage ? computation.storage : "",
                               keyword("placement_inames", computation.placement),
                               keyword("inames_to_advance", computation.advancing),
                               keyword("temporary_name", buffer.name),
                               keyword("temporary_address_space", space_names[buffer.space]),
                               keyword("within", buffer.within)));
}
