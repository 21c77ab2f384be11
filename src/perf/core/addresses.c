#include "perf/core/addresses.h"

#include "base/hash.h"
#include "base/job.h"

enum {
    NEAR_BITS = 32, /* made-up values are multiples of 2 to this power */
    LEAST_ITERATIONS = 3,
    MOST_ITERATIONS = 33,
    USUAL_STEPS = 2048,
    LEAST_VECTOR_BYTES = 16,
    LINE_BYTES = 64
};

typedef struct Written {
    int store, iteration;
    uint64_t address, value;
} Written;

typedef struct Run {
    InstructionList instructions;
    Trace *traces;
    uint64_t values[REGISTER_COUNT + 1];
    Table memory; /* by granule: the last Written */
    int granule;  /* in bytes; no access is smaller */
    int iteration;
    bool is_last;
} Run;

static uint64_t made_up(uint64_t one, uint64_t other) {
    return hash_bytes((uint64_t[]){one, other}, 2 * sizeof one) << NEAR_BITS;
}

static uint64_t array_of(uint64_t address) {
    return ((address + ((uint64_t)1 << (NEAR_BITS - 1))) >> NEAR_BITS) + 1;
}

bool addresses_are_near(uint64_t one, uint64_t other) {
    return array_of(one) == array_of(other);
}

static uint64_t value_of(const Run *run, Combination linear) {
    return linear.constant + linear.scales[0] * run->values[linear.registers[0]] +
           linear.scales[1] * run->values[linear.registers[1]];
}

static uint64_t granule_key(const Run *run, uint64_t address) {
    return (address / (uint64_t)run->granule) << 1 | 1;
}

static void note_reload(const Run *run, int index, const Written *written) {
    Trace *trace = &run->traces[index];
    const int distance = run->iteration - written->iteration;
    FOR_EACH (known, trace->reloads)
        if (known.store == written->store && known.distance == distance)
            return;
    const int spare = run->instructions.items[written->store].access_bytes -
                      run->instructions.items[index].access_bytes;
    const bool is_covered = spare >= 0 && trace->address - written->address <= (uint64_t)spare;
    PUSH(scratch(), &trace->reloads, {written->store, distance, !is_covered});
}

static uint64_t load(const Run *run, int index) {
    const uint64_t address = run->traces[index].address;
    const int bytes = run->instructions.items[index].access_bytes;
    for (int offset = 0; run->is_last && offset < bytes; offset += run->granule) {
        const Written *written =
            table_get_number(&run->memory, granule_key(run, address + (uint64_t)offset));
        if (written)
            note_reload(run, index, written);
    }
    const Written *written = table_get_number(&run->memory, granule_key(run, address));
    if (!written)
        return made_up(address, 1);
    return written->address == address ? written->value : made_up(address, written->value);
}

static void store(Run *run, int index, uint64_t value) {
    const uint64_t address = run->traces[index].address;
    const Written *written = arena_copy(
        scratch(), &(Written){index, run->iteration, address, value}, 1, sizeof(Written));
    for (int offset = 0; offset < run->instructions.items[index].access_bytes;
         offset += run->granule)
        table_set_number(&run->memory, granule_key(run, address + (uint64_t)offset), written);
}

static void execute(Run *run, int index) {
    const Instruction *instruction = &run->instructions.items[index];
    Trace *trace = &run->traces[index];
    uint64_t *values = run->values;
    uint64_t address = value_of(run, instruction->address);
    if (instruction->scattered)
        address = made_up((uint64_t)index, (uint64_t)run->iteration + REGISTER_COUNT);
    trace->step = (int64_t)(address - trace->address);
    trace->address = address;
    values[LOADED_VALUE] = instruction->loads ? load(run, index) : 0;
    uint64_t mixed = made_up((uint64_t)index, values[LOADED_VALUE]);
    for (int read = 0; read < instruction->reads.count; read++)
        mixed = made_up(mixed, values[instruction->reads.items[read]]);
    const uint64_t result = instruction->is_linear ? value_of(run, instruction->value) : mixed;
    if (instruction->stepped)
        values[instruction->stepped] = value_of(run, instruction->step);
    if (instruction->stores)
        store(run, index, result);
    for (int write = 0; write < instruction->writes.count; write++)
        values[instruction->writes.items[write]] = write ? made_up(mixed, (uint64_t)write) : result;
}

typedef struct Alignments {
    int votes[LINE_BYTES];
    int usual;
} Alignments;

/* The text does not say where an array starts, so the commonest offset is taken to be aligned. */
static void find_misaligned(const Run *run) {
    Table arrays = {0};
    for (int pass = 0; pass < 2; pass++)
        for (int index = 0; index < run->instructions.count; index++) {
            const uint64_t bytes = (uint64_t)run->instructions.items[index].access_bytes;
            Trace *trace = &run->traces[index];
            if (bytes < LEAST_VECTOR_BYTES || bytes > LINE_BYTES)
                continue;
            const uint64_t key = array_of(trace->address) * 2 * LINE_BYTES + bytes;
            Alignments *array = table_get_number(&arrays, key);
            if (!array) {
                array = NEW(scratch(), Alignments);
                table_set_number(&arrays, key, array);
            }
            const int offset = (int)(trace->address % bytes);
            if (pass == 0 && ++array->votes[offset] > array->votes[array->usual])
                array->usual = offset;
            trace->is_misaligned = offset != array->usual;
        }
}

Trace *trace_addresses(InstructionList instructions) {
    Run run = {instructions, NEW_ARRAY(scratch(), Trace, instructions.count), .granule = 8};
    for (int number = NO_REGISTER + 1; number < REGISTER_COUNT; number++)
        run.values[number] = made_up((uint64_t)number, 2);
    for (int index = 0; index < instructions.count; index++)
        while (instructions.items[index].access_bytes % run.granule)
            run.granule /= 2;
    int iterations = USUAL_STEPS / instructions.count + LEAST_ITERATIONS;
    iterations = iterations < MOST_ITERATIONS ? iterations : MOST_ITERATIONS;
    for (; run.iteration < iterations; run.iteration++) {
        run.is_last = run.iteration == iterations - 1;
        for (int index = 0; index < instructions.count; index++)
            execute(&run, index);
    }
    find_misaligned(&run);
    return run.traces;
}
