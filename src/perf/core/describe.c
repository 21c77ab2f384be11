/* A prediction as a report and in words. */
#include "perf/core/predict.h"
#include "runtime/fallback.h"

static const char *const limit_names[LIMIT_KIND_COUNT] = {[BY_RECURRENCE] = "recurrence",
                                                          [BY_PORTS] = "throughput",
                                                          [BY_FRONT_END] = "front_end",
                                                          [BY_WINDOW] = "window"};
static const double negligible = 1e-6;

static const char *cycles_string(double cycles) {
    return decimal_string(cycles, 2);
}

/* The registers, flags and memory that hand values on to later iterations. */
static StringList carriers_of(const Prediction *prediction, Cycle cycle) {
    StringList names = {0};
    FOR_EACH (arc, cycle.arcs) {
        if (!arc.distance && arc.label != NO_REGISTER)
            continue;
        const char *name = arc.label == NO_REGISTER
                               ? "memory"
                               : prediction->model->architecture->register_name(arc.label);
        if (strings_find(names, name) < 0)
            PUSH(scratch(), &names, name);
    }
    return names;
}

static StringList busiest_ports(const Prediction *prediction) {
    StringList names = {0};
    FOR_EACH (name, prediction->model->ports)
        if (prediction->port_loads[name_index] > prediction->limits[BY_PORTS] * (1 - negligible))
            PUSH(scratch(), &names, name);
    return names;
}

static const char *latency_reason(const Prediction *prediction, Cycle cycle) {
    return format_string("latency: a chain of %d instruction%s is carried through %s",
                         cycle.arcs.count, cycle.arcs.count == 1 ? "" : "s",
                         join_list(carriers_of(prediction, cycle), ", "));
}

static const char *reason_of(const Prediction *prediction) {
    switch (prediction->bottleneck) {
    case BY_RECURRENCE:
        return latency_reason(prediction, prediction->recurrences.items[0]);
    case BY_PORTS:
        return format_string("throughput: the busiest ports are %s",
                             join_list(busiest_ports(prediction), ", "));
    case BY_FRONT_END:
        if (prediction->slots < prediction->model->traits.width)
            return "the front end, which takes one jump in a cycle";
        return format_string("the front end: it issues %s slots, %s in a cycle",
                             decimal_string(prediction->slots, 0),
                             decimal_string(prediction->model->traits.width, 0));
    default:
        return format_string("the scheduler's window: too few iterations overlap to hide a "
                             "critical path of %s cycles",
                             cycles_string(prediction->path_cycles));
    }
}

static StringList unknown_instructions(const Prediction *prediction) {
    StringList texts = {0};
    for (int index = 0; index < prediction->body.instructions.count; index++)
        if (!prediction->demands[index].is_known)
            PUSH(scratch(), &texts, prediction->body.instructions.items[index].text);
    return texts;
}

const char *prediction_verdict(const Prediction *prediction) {
    const StringList unknown = unknown_instructions(prediction);
    Text *text = text_new();
    text_printf(text, "%s%s cycles an iteration, bound by %s.", unknown.count ? "At least " : "",
                cycles_string(prediction->limits[prediction->bottleneck]), reason_of(prediction));
    if (unknown.count)
        text_printf(text, " The cost of '%s'%s is unknown.", unknown.items[0],
                    unknown.count > 1 ? format_string(" and %d more", unknown.count - 1) : "");
    if (prediction->body.bypassed)
        text_printf(text, " Instructions on other paths through the loop are left out: %d.",
                    prediction->body.bypassed);
    return text_string(text);
}

/* ---- The table ---- */

enum { ON_PATH = 1, ON_RECURRENCE = 2, LEAST_COLUMN = 5 };

static void add_cell(Text *text, const char *heading, const char *content) {
    const size_t width = strlen(heading) > LEAST_COLUMN ? strlen(heading) : LEAST_COLUMN;
    for (size_t length = strlen(content); length < width; length++)
        text_char(text, ' ');
    text_add(text, content);
    text_char(text, ' ');
}

/* The ports' names if `loads` is NULL. Idle ports get no column. */
static void add_port_cells(Text *text, const Prediction *prediction, const double *loads) {
    FOR_EACH (name, prediction->model->ports)
        if (prediction->port_loads[name_index] > negligible)
            add_cell(text, name,
                     !loads                           ? name
                     : loads[name_index] > negligible ? cycles_string(loads[name_index])
                                                      : "");
}

static void add_table(Text *text, const Prediction *prediction) {
    const InstructionList instructions = prediction->body.instructions;
    uint8_t *marks = NEW_ARRAY(scratch(), uint8_t, instructions.count);
    FOR_EACH (index, prediction->path)
        marks[index] |= ON_PATH;
    if (prediction->recurrences.count)
        FOR_EACH (arc, prediction->recurrences.items[0].arcs)
            marks[arc.to / NODES_PER_INSTRUCTION] |= ON_RECURRENCE;
    add_port_cells(text, prediction, NULL);
    text_add(text, "latency     instruction\n");
    for (int index = 0; index < instructions.count; index++) {
        const Demand *demand = &prediction->demands[index];
        add_port_cells(text, prediction,
                       prediction->pressure + index * prediction->model->ports.count);
        add_cell(text, "latency", demand->is_known ? decimal_string(demand->latency, 1) : "?");
        text_add(text, marks[index] & ON_PATH ? "P " : "  ");
        text_add(text, marks[index] & ON_RECURRENCE ? "R " : "  ");
        text_add(text, instructions.items[index].text);
        text_char(text, '\n');
    }
    add_port_cells(text, prediction, prediction->port_loads);
    text_add(text, "            in all; P: on the critical path, R: on the longest recurrence\n");
}

static const char *prediction_text(const Prediction *prediction) {
    const double *limits = prediction->limits;
    Text *text = text_new();
    add_table(text, prediction);
    text_printf(text,
                "\nOn %s, from %s: throughput %s, front end %s, recurrence %s, window %s, "
                "critical path %s.\n%s",
                prediction->model->cpu, prediction->model->source, cycles_string(limits[BY_PORTS]),
                cycles_string(limits[BY_FRONT_END]), cycles_string(limits[BY_RECURRENCE]),
                cycles_string(limits[BY_WINDOW]), cycles_string(prediction->path_cycles),
                prediction_verdict(prediction));
    return text_string(text);
}

/* ---- The report ---- */

static void report_loads(Report *record, const Model *model, const double *loads, bool lists_idle) {
    Report *pressure = report_add_record(record, "pressure");
    FOR_EACH (name, model->ports)
        if (lists_idle || loads[name_index] > negligible)
            report_add_real(pressure, name, loads[name_index]);
}

static void report_instructions(Report *list, const Prediction *prediction) {
    const Model *model = prediction->model;
    for (int index = 0; index < prediction->body.instructions.count; index++) {
        const Instruction *instruction = &prediction->body.instructions.items[index];
        const Demand *demand = &prediction->demands[index];
        Report *item = report_add_record(list, NULL);
        report_add_text(item, "text", instruction->text);
        report_add_integer(item, "line", instruction->line);
        report_add_real(item, "latency", demand->latency);
        report_add_real(item, "slots", demand->slots);
        report_loads(item, model, prediction->pressure + index * model->ports.count, false);
        report_add_flag(item, "is_known", demand->is_known);
    }
}

static void report_recurrence(Report *item, const Prediction *prediction, Cycle cycle) {
    report_add_real(item, "cycles", cycle.ratio);
    int distance = 0;
    Report *lines = report_add_list(item, "lines");
    FOR_EACH (arc, cycle.arcs) {
        distance += arc.distance;
        report_add_integer(
            lines, NULL,
            prediction->body.instructions.items[arc.from / NODES_PER_INSTRUCTION].line);
    }
    report_add_integer(item, "distance", distance);
    report_add_strings(item, "through", carriers_of(prediction, cycle));
}

void report_prediction(Report *record, const Prediction *prediction) {
    const StringList unknown = unknown_instructions(prediction);
    if (unknown.count)
        allow_fallback(settings_now(), PLM_ERROR_NAME,
                       format_string("the cost of '%s' is unknown", unknown.items[0]));
    report_add_text(record, "cpu", prediction->model->cpu);
    report_add_text(record, "label", prediction->body.label);
    report_add_real(record, "cycles", prediction->limits[prediction->bottleneck]);
    report_add_text(record, "bottleneck", limit_names[prediction->bottleneck]);
    for (Limit limit = 0; limit < LIMIT_KIND_COUNT; limit++)
        report_add_real(record, limit_names[limit], prediction->limits[limit]);
    report_add_real(record, "critical_path", prediction->path_cycles);
    Report *lines = report_add_list(record, "critical_lines");
    FOR_EACH (index, prediction->path)
        report_add_integer(lines, NULL, prediction->body.instructions.items[index].line);
    Report *recurrences = report_add_list(record, "recurrences");
    FOR_EACH (cycle, prediction->recurrences)
        report_recurrence(report_add_record(recurrences, NULL), prediction, cycle);
    report_loads(record, prediction->model, prediction->port_loads, true);
    report_instructions(report_add_list(record, "instructions"), prediction);
    report_add_strings(record, "unknown", unknown);
    report_add_text(record, "verdict", prediction_verdict(prediction));
    report_add_text(record, "text", prediction_text(prediction));
}

/* ---- A whole listing ---- */

static Body main_body(BodyList bodies) {
    Body best = bodies.items[0];
    FOR_EACH (body, bodies)
        if (body_outranks(body, best))
            best = body;
    return best;
}

void analyze_assembly(Report *record, const char *text, const char *cpu, const char *model_path,
                      const char *label) {
    const Architecture *architecture = architecture_of(text);
    if (!architecture)
        architecture = architecture_here() ? architecture_here() : &x86_64;
    const Listing listing = listing_read(text, architecture);
    const BodyList bodies = listing_bodies(&listing);
    StringList labels = {0};
    FOR_EACH (body, bodies)
        PUSH(scratch(), &labels,
             body.label ? body.label : format_string("line %d", body.instructions.items[0].line));
    if (label && strings_find(labels, label) < 0)
        fail(PLM_ERROR_NAME, "there is no loop '%s'; the loops are %s", label,
             join_list(labels, ", "));
    Body body = label ? bodies.items[strings_find(labels, label)] : main_body(bodies);
    const Model *model = model_open(architecture, cpu, model_path);
    model_learn(model, (BodyList){&body, 1, 0});
    const Prediction prediction = predict(model, body, trace_addresses(body.instructions));
    report_prediction(record, &prediction);
    report_add_strings(record, "loops", labels);
}
