#include "perf/core/predict.h"

#include "base/job.h"

#include <math.h>

enum { LINE_BYTES = 64 };

/* ---- Throughput ---- */

static bool reads_result_of(const Instruction *reader, const Instruction *writer) {
    for (int read = 0; read < reader->reads.count; read++)
        if (registers_have(&writer->writes, reader->reads.items[read]))
            return true;
    return false;
}

static bool fuses_with_next(const Prediction *prediction, int index) {
    const InstructionList instructions = prediction->body.instructions;
    const Instruction *first = &instructions.items[index];
    return prediction->model->traits.fuses_branches != 0 && index + 1 < instructions.count &&
           first->is_fusible && first[1].flow == FLOW_BRANCH && reads_result_of(&first[1], first);
}

/* A vector that lies across two cache lines is loaded or stored twice. */
static void add_line_crossings(Demand *demand, const Traits *traits, int bytes) {
    const int piece = bytes == LINE_BYTES && traits->splits_zmm != 0 ? bytes / 2 : bytes;
    const double crossings = (double)piece / LINE_BYTES;
    demand->uses = LIST_COPY(scratch(), demand->uses);
    FOR_EACH (use, demand->memory_uses)
        port_uses_add(&demand->uses, (PortUse){use.ports, use.cycles * crossings});
}

static void find_demands(Prediction *prediction, const Trace *traces) {
    const InstructionList instructions = prediction->body.instructions;
    prediction->demands = NEW_ARRAY(scratch(), Demand, instructions.count);
    for (int index = 0; index < instructions.count; index++) {
        Demand *demand = &prediction->demands[index];
        *demand = model_demand(prediction->model, &instructions.items[index]);
        if (traces[index].is_misaligned)
            add_line_crossings(demand, &prediction->model->traits,
                               instructions.items[index].access_bytes);
        if (demand->is_known && fuses_with_next(prediction, index)) {
            demand->slots = 0;
            demand->uses = demand->memory_uses;
        }
        prediction->slots += demand->slots;
    }
}

static void spread_over_ports(Prediction *prediction) {
    const int count = prediction->body.instructions.count;
    const int ports = prediction->model->ports.count;
    PortUseList total = {0};
    for (int index = 0; index < count; index++)
        FOR_EACH (use, prediction->demands[index].uses)
            port_uses_add(&total, use);
    double *shares = NEW_ARRAY(scratch(), double, total.count *LIMIT_PORTS);
    prediction->limits[BY_PORTS] = ports_balance(shares, total);
    prediction->pressure = NEW_ARRAY(scratch(), double, count *ports);
    prediction->port_loads = NEW_ARRAY(scratch(), double, ports);
    for (int index = 0; index < count; index++)
        FOR_EACH (use, prediction->demands[index].uses)
            FOR_EACH (group, total)
                for (int port = 0; group.ports == use.ports && port < ports; port++) {
                    const double load = use.cycles * shares[group_index * LIMIT_PORTS + port];
                    prediction->pressure[index * ports + port] += load;
                    prediction->port_loads[port] += load;
                }
}

/* ---- Dependences. An arc weighs the cycles from its source's result to its sink's. ---- */

typedef struct Wiring {
    const Prediction *prediction;
    ArcList arcs;
    int writers[REGISTER_COUNT]; /* the last node to write each, or -1 */
} Wiring;

static void note_writes(Wiring *wiring, int index) {
    const Instruction *instruction = &wiring->prediction->body.instructions.items[index];
    for (int write = 0; write < instruction->writes.count; write++)
        wiring->writers[instruction->writes.items[write]] = NODES_PER_INSTRUCTION * index;
    if (instruction->stepped && instruction->address_reads.count)
        wiring->writers[instruction->stepped] = NODES_PER_INSTRUCTION * index + 1;
}

static void connect(Wiring *wiring, int number, int node, double weight) {
    const int writer = wiring->writers[number];
    const bool is_carried = writer / NODES_PER_INSTRUCTION >= node / NODES_PER_INSTRUCTION;
    if (writer >= 0)
        PUSH(scratch(), &wiring->arcs, {writer, node, weight, is_carried, number});
}

static double operand_latency(const Wiring *wiring, int index, int number) {
    const Prediction *prediction = wiring->prediction;
    const Instruction *instructions = prediction->body.instructions.items;
    const double latency = prediction->demands[index].operation_latency;
    const double shortcut = prediction->model->traits.accumulation;
    const int writer = wiring->writers[number];
    if (shortcut == 0 || number != instructions[index].accumulator || writer < 0 ||
        !instructions[writer / NODES_PER_INSTRUCTION].accumulator)
        return latency;
    return fmin(latency, instructions[index].mnemonic[0] == 'f' ? shortcut : 1);
}

static double reload_latency(const Prediction *prediction, int index, Reload reload) {
    const Traits *traits = &prediction->model->traits;
    const Instruction *instructions = prediction->body.instructions.items;
    const bool is_integer = instructions[index].is_integer && instructions[reload.store].is_integer;
    const double forwarding = reload.is_partial ? traits->failed_forwarding
                              : is_integer      ? traits->integer_forwarding
                                                : traits->forwarding;
    return forwarding + prediction->demands[index].operation_latency;
}

static void connect_instruction(Wiring *wiring, int index, const Trace *trace) {
    const Prediction *prediction = wiring->prediction;
    const Instruction *instruction = &prediction->body.instructions.items[index];
    const int node = NODES_PER_INSTRUCTION * index;
    for (int read = 0; read < instruction->reads.count; read++)
        connect(wiring, instruction->reads.items[read], node,
                operand_latency(wiring, index, instruction->reads.items[read]));
    for (int read = 0; read < instruction->address_reads.count; read++)
        connect(wiring, instruction->address_reads.items[read], node,
                instruction->loads ? prediction->demands[index].latency : 0);
    FOR_EACH (reload, trace->reloads)
        PUSH(scratch(), &wiring->arcs,
             {NODES_PER_INSTRUCTION * reload.store, node, reload_latency(prediction, index, reload),
              reload.distance, NO_REGISTER});
    if (instruction->stepped && instruction->address_reads.count)
        for (int part = 0; part < 2; part++)
            connect(wiring, instruction->step.registers[part], node + 1, 1);
}

/* Sorted by the node that they lead to. */
static ArcList find_dependences(const Prediction *prediction, const Trace *traces) {
    const int count = prediction->body.instructions.count;
    Wiring wiring = {.prediction = prediction};
    for (int number = 0; number < REGISTER_COUNT; number++)
        wiring.writers[number] = -1;
    for (int index = 0; index < count; index++)
        note_writes(&wiring, index);
    for (int index = 0; index < count; index++) {
        connect_instruction(&wiring, index, &traces[index]);
        note_writes(&wiring, index);
    }
    return wiring.arcs;
}

/* The longest chain within one iteration. */
static void find_critical_path(Prediction *prediction, ArcList arcs) {
    const int count = prediction->body.instructions.count;
    double *ready = NEW_ARRAY(scratch(), double, NODES_PER_INSTRUCTION *count);
    int *before = NEW_ARRAY(scratch(), int, NODES_PER_INSTRUCTION *count);
    for (int node = 0; node < NODES_PER_INSTRUCTION * count; node++) {
        const int index = node / NODES_PER_INSTRUCTION;
        before[node] = -1;
        ready[node] = node % NODES_PER_INSTRUCTION
                          ? prediction->body.instructions.items[index].stepped != NO_REGISTER
                          : prediction->demands[index].latency;
    }
    FOR_EACH (arc, arcs)
        if (!arc.distance && ready[arc.from] + arc.weight >= ready[arc.to]) {
            ready[arc.to] = ready[arc.from] + arc.weight;
            before[arc.to] = arc.from;
        }
    int last = 0;
    for (int node = 0; node < NODES_PER_INSTRUCTION * count; node++)
        last = ready[node] >= ready[last] && ready[node] > 0 ? node : last;
    prediction->path_cycles = ready[last];
    IntList backwards = {0};
    for (int node = last; node >= 0; node = before[node])
        PUSH(scratch(), &backwards, node / NODES_PER_INSTRUCTION);
    while (backwards.count)
        PUSH(scratch(), &prediction->path, backwards.items[--backwards.count]);
}

/* Only so many iterations are under way at once, and each lasts as long as its critical path. */
static double window_limit(const Prediction *prediction) {
    const double window = prediction->model->traits.window;
    return window == 0 ? 0
                       : prediction->path_cycles * prediction->slots / (window + prediction->slots);
}

Prediction predict(const Model *model, Body body, const Trace *traces) {
    const double margin = 1e-9;
    Prediction prediction = {.model = model, .body = body};
    double *limits = prediction.limits;
    find_demands(&prediction, traces);
    spread_over_ports(&prediction);
    /* No more than one jump back is taken in a cycle. */
    limits[BY_FRONT_END] = fmax(prediction.slots / model->traits.width, 1);
    const ArcList arcs = find_dependences(&prediction, traces);
    prediction.recurrences =
        graph_critical_cycles(NODES_PER_INSTRUCTION * body.instructions.count, arcs);
    limits[BY_RECURRENCE] =
        prediction.recurrences.count ? prediction.recurrences.items[0].ratio : 0;
    find_critical_path(&prediction, arcs);
    limits[BY_WINDOW] = window_limit(&prediction);
    for (Limit limit = 0; limit < LIMIT_KIND_COUNT; limit++)
        if (limits[limit] > limits[prediction.bottleneck] + margin)
            prediction.bottleneck = limit;
    return prediction;
}
