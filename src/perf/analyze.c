#include "perf/analyze.h"

#include "perf/machine_loops.h"
#include "perf/roofline.h"
#include "runtime/fallback.h"

#include <stdlib.h>

static void require_parameters(const Kernel *kernel, Sizes sizes) {
    for (int index = 0; index < sizes.count; index++) {
        const Symbol *symbol = symbol_find(kernel, sizes.names[index]);
        const Variable *variable = symbol ? symbol_variable(symbol) : NULL;
        if (!variable || variable->rank > 0)
            fail(PLM_ERROR_NAME, "'%s' is not a parameter", sizes.names[index]);
    }
}

/* Gives the sizes that it was drawn for. */
static Sizes add_roofline(Report *record, Text *text, const Kernel *kernel, Sizes given) {
    const Work work = work_of(record, kernel);
    const Machine machine = machine_measure(false);
    const Sizes sizes = work_complete(work, &machine, given);
    const Roofline roofline = roofline_at(work, &machine, sizes);
    Report *values = report_add_record(record, "sizes");
    StringList settings = {0};
    for (int index = 0; index < sizes.count; index++) {
        report_add_integer(values, sizes.names[index], sizes.values[index]);
        PUSH(scratch(), &settings,
             format_string("%s = %lld%s", sizes.names[index], (long long)sizes.values[index],
                           index < given.count ? "" : " (assumed)"));
    }
    report_machine(report_add_record(record, "machine"), &machine);
    report_roofline(report_add_record(record, "roofline"), &roofline);
    text_printf(text, "Kernel %s%s\n  flops: %s\n  bytes: %s\n", kernel->name,
                work.is_exact ? "" : ", whose counts depend on data", work.flops,
                work.traffic_bytes);
    if (sizes.count)
        text_printf(text, "  at %s\n", join_list(settings, ", "));
    text_printf(text, "  %s", roofline_verdict(&roofline));
    return sizes;
}

static void add_carried(Report *list, Text *text, Carried carried) {
    Report *item = report_add_record(list, NULL);
    report_add_text(item, "variable", carried.variable->symbol->name);
    report_add_text(item, "source", carried.source);
    report_add_text(item, "sink", carried.sink);
    report_add_integer(item, "distance", carried.distance);
    report_add_flag(item, "is_exact", carried.is_exact);
    text_printf(text, "\n  '%s' %s the '%s' that '%s' wrote %lld iteration%s before.", carried.sink,
                carried.is_exact ? "reads" : "may read", carried.variable->symbol->name,
                carried.source, (long long)carried.distance, carried.distance == 1 ? "" : "s");
}

static const char *brief_list(StringList names) {
    enum { MOST_NAMED = 4 };
    if (names.count <= MOST_NAMED)
        return join_list(names, ", ");
    return format_string("%s and %d more",
                         join_list((StringList){names.items, MOST_NAMED, 0}, ", "),
                         names.count - MOST_NAMED);
}

/* `model` may be NULL. */
static void add_loop(Report *item, Text *whole, const MachineLoop *loop, const Model *model) {
    StringList inames = {0};
    FOR_EACH (iname, loop->inames)
        PUSH(scratch(), &inames, iname->name);
    const int vector_bytes = body_vector_bytes(loop->body);
    report_add_strings(item, "inames", inames);
    report_add_strings(item, "statements", loop->statements);
    report_add_text(item, "points", loop->points);
    report_add_integer(item, "vector_bytes", vector_bytes);
    report_add_flag(item, "is_main", loop->is_main);
    Text *text = text_new();
    text_printf(text, "Loop over %s: %s\n  %d instructions, %s.",
                inames.count ? join_list(inames, " > ") : "unrolled statements",
                brief_list(loop->statements), loop->body.instructions.count,
                vector_bytes ? format_string("on vectors of %d bytes", vector_bytes) : "scalar");
    if (model) {
        const Prediction prediction = machine_loop_predict(model, loop);
        report_prediction(report_add_record(item, "core"), &prediction);
        text_printf(text, "\n  %s", prediction_verdict(&prediction));
    } else {
        report_add_text(item, "core", NULL);
    }
    Report *dependences = report_add_list(item, "dependences");
    FOR_EACH (carried, loop->carried)
        add_carried(dependences, text, carried);
    report_add_text(item, "text", text_string(text));
    if (loop->is_main)
        text_printf(whole, "\n%s", text_string(text));
}

typedef struct Ranked {
    int64_t points;
    const MachineLoop *loop;
} Ranked;

static int compare_ranks(const void *left, const void *right) {
    const Ranked *one = left;
    const Ranked *other = right;
    if (one->loop->is_main != other->loop->is_main)
        return one->loop->is_main ? -1 : 1;
    if (one->points != other->points)
        return one->points > other->points ? -1 : 1;
    return (one->loop > other->loop) - (one->loop < other->loop);
}

/* Main loops come first, the busiest first. One whose length data decide counts as the busiest. */
static const Ranked *ranked(MachineLoopList loops, Sizes sizes) {
    Ranked *order = NEW_ARRAY(scratch(), Ranked, loops.count);
    FOR_EACH (loop, loops)
        order[loop_index] =
            (Ranked){count_missing(loop.points, sizes).count ? INT64_MAX
                                                             : count_evaluate(loop.points, sizes),
                     &loops.items[loop_index]};
    qsort(order, (size_t)loops.count, sizeof *order, compare_ranks);
    return order;
}

typedef struct Opening {
    Analysis request;
    const Model *model;
} Opening;

static void open_model(void *data) {
    Opening *opening = data;
    opening->model =
        model_open(architecture_here(), opening->request.cpu, opening->request.model_path);
}

/* A model that cannot be had for want of a tool leaves the rest standing. Gives why, or NULL. */
static const char *add_loops(Report *list, Text *text, const Kernel *kernel, Analysis request) {
    if (!architecture_here())
        return "loops are analysed only on x86-64 and AArch64";
    Opening opening = {request, NULL};
    const plm_status status = job_attempt(open_model, &opening);
    const char *problem = status == PLM_OK ? NULL : format_string("%s", job_message());
    if (problem && status != PLM_ERROR_COMPILER)
        fail_verbatim(status, problem);
    const MachineLoopList loops =
        machine_loops_of(kernel, request.flags, request.cpu, architecture_here());
    BodyList bodies = {0};
    FOR_EACH (loop, loops)
        PUSH(scratch(), &bodies, loop.body);
    if (opening.model)
        model_learn(opening.model, bodies);
    const Ranked *order = ranked(loops, request.sizes);
    for (int index = 0; index < loops.count; index++)
        add_loop(report_add_record(list, NULL), text, order[index].loop, opening.model);
    if (!loops.count)
        text_add(text, "\nNo loop of the machine code holds a statement.");
    return problem;
}

void analyze_kernel(Report *record, const Kernel *kernel, Analysis request) {
    job_name_kernel(kernel->name);
    require_parameters(kernel, request.sizes);
    Text *text = text_new();
    request.sizes = add_roofline(record, text, kernel, request.sizes);
    const char *problem = add_loops(report_add_list(record, "loops"), text, kernel, request);
    if (problem) {
        allow_fallback(settings_now(), PLM_ERROR_COMPILER, problem);
        text_printf(text, "\nThere are no cycles to give: %s.", problem);
    }
    report_add_text(record, "problem", problem);
    report_add_text(record, "text", text_string(text));
}
