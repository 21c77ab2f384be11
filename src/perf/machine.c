#include "perf/machine.h"

#include "check/define.h"
#include "runtime/clock.h"
#include "runtime/cpu.h"
#include "runtime/files.h"
#include "runtime/lock.h"
#include "runtime/program.h"
#include "runtime/recipe.h"
#include "runtime/records.h"
#include "runtime/threads.h"
#include "transform/transform.h"

#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

const char *const level_names[LEVEL_COUNT] = {"L1", "L2", "L3", "memory"};

enum {
    CHAINS = 12, /* of multiply-adds: enough to fill the pipelines, and they fit the registers */
    ALIGNMENT = 4096,
    LEAST_MEMORY_BYTES = 1 << 27,
    MOST_MEMORY_BYTES = 1 << 30
};

/* Every probe runs over `rows` rows of x and y, each of `n` steps. */
typedef void (*Probe)(int64_t n, int64_t rows, double *x, double *y);

typedef struct Trial {
    Probe probe;
    int64_t n, rows;
} Trial;

typedef struct Arrays {
    double *x, *y;
} Arrays;

static void release_draft(void *draft) {
    arena_free(&((Draft *)draft)->arena);
}

static Probe compile_probe(const char *domain, const char *statements, const char *tags,
                           unsigned flags) {
    Kernel *kernel = kernel_new("probe");
    Draft *draft = NEW(scratch(), Draft);
    draft_init(draft, kernel);
    job_defer(release_draft, draft);
    draft_infer_arguments(draft, NULL);
    draft->has_seq_dependencies = true;
    parse_domains(draft, format_string("{ [row, i] : 0 <= row < rows and 0 <= i < n } %s", domain));
    parse_statements(draft, statements);
    kernel_define(draft);
    add_dtypes(kernel, 1, (const char *[]){"x, y"}, (plm_dtype[]){PLM_FLOAT64});
    tag_inames(kernel, tags);
    return (Probe)program_module(program_compile(kernel, flags, NULL))->function;
}

/* The best of several batches, each long enough for the clock. */
static double best_seconds(Trial trial, Arrays arrays) {
    enum { BATCHES = 12 };
    const double least_batch_seconds = 0.002;
    double best = INFINITY;
    int64_t calls = 1;
    for (int batch = 0; batch < BATCHES;) {
        job_poll();
        const double start = clock_seconds();
        for (int64_t call = 0; call < calls; call++)
            trial.probe(trial.n, trial.rows, arrays.x, arrays.y);
        const double seconds = clock_seconds() - start;
        if (seconds < least_batch_seconds) {
            calls *= 2;
            continue;
        }
        best = fmin(best, seconds / (double)calls);
        batch++;
    }
    return best;
}

/* The first number in one of the system's files about a cache, or 0. */
static int64_t cache_property(int index, const char *name) {
    const char *path = format_string("/sys/devices/system/cpu/cpu0/cache/index%d/%s", index, name);
    char content[32] = "";
    const int file = close_with_job(open(path, O_RDONLY | O_CLOEXEC));
    return read(file, content, sizeof content - 1) > 0 ? strtoll(content, NULL, 10) : 0;
}

/* sysconf would add up the last caches of all core complexes. Data come before instructions. */
static void read_capacities(int64_t *capacities) {
    static const int64_t usual[MEMORY_LEVEL] = {32 << 10, 1 << 20, 16 << 20};
    memcpy(capacities, usual, sizeof usual);
    for (int index = MEMORY_LEVEL; index >= 0; index--) {
        const int64_t level = cache_property(index, "level");
        const int64_t kibibytes = cache_property(index, "size");
        if (level >= 1 && level <= MEMORY_LEVEL && kibibytes > 0)
            capacities[level - 1] = kibibytes << 10;
    }
}

static double *zeros(int64_t count) {
    double *array = aligned_alloc(ALIGNMENT, (size_t)count * sizeof *array);
    if (!array)
        fail_memory();
    job_defer(free, array);
    return memset(array, 0, (size_t)count * sizeof *array);
}

/* y += a*x loads two numbers and stores one, with no line fetched only to be overwritten. */
static void measure_bandwidths(Machine *machine, Arrays arrays, int64_t length) {
    static const char update[] = "y[row, i] = y[row, i] + 0.5*x[row, i]";
    const Probe stream = compile_probe("", update, "i:vec", PLM_FAST_MATH);
    const double bytes_per_step = 3 * sizeof(double);
    for (int level = 0; level < LEVEL_COUNT; level++) {
        /* The two arrays fill half of the cache, or less of one that other cores share. */
        const int64_t share = level + 1 == MEMORY_LEVEL ? 8 : 4;
        const int64_t n = level == MEMORY_LEVEL
                              ? length
                              : machine->capacities[level] / share / (int64_t)sizeof(double);
        const Trial trial = {stream, n < length ? n : length, 1};
        machine->bandwidths[level] = bytes_per_step * (double)trial.n / best_seconds(trial, arrays);
    }
    const Trial shared = {compile_probe("", update, "row:g.0, i:vec", PLM_FAST_MATH),
                          length / machine->threads, machine->threads};
    machine->threaded_bandwidth =
        bytes_per_step * (double)(shared.n * shared.rows) / best_seconds(shared, arrays);
}

/* The chains square their values, since a compiler can merge the steps of a linear one. */
static void measure_arithmetic(Machine *machine, Arrays arrays) {
    enum { STEPS = 1 << 17 };
    const int lanes = cpu_vector_bytes() / (int)sizeof(double);
    const Probe chains =
        compile_probe(format_string("{ [c, v] : 0 <= c < %d and 0 <= v < %d }", CHAINS, lanes),
                      "for row\n"
                      "  for c, v\n <> value[c, v] = x[row, c, v]\n end\n"
                      "  for i, c, v\n value[c, v] = value[c, v]*value[c, v] + 0.25\n end\n"
                      "  for c, v\n y[row, c, v] = value[c, v]\n end\n"
                      "end",
                      "row:g.0, c:unr, v:vec", PLM_FAST_MATH);
    const double flops = 2.0 * CHAINS * lanes * STEPS;
    machine->peak = flops / best_seconds((Trial){chains, STEPS, 1}, arrays);
    machine->threaded_peak = flops * (double)machine->threads /
                             best_seconds((Trial){chains, STEPS, machine->threads}, arrays);
    const Probe sum = compile_probe("", "y[row] = sum(i, x[row])", "row:for", 0);
    machine->add_seconds = best_seconds((Trial){sum, STEPS, 1}, arrays) / STEPS;
}

static void measure(Machine *machine) {
    job_phase("measuring the machine");
    read_capacities(machine->capacities);
    const double bytes =
        fmin(fmax(4 * (double)machine->capacities[2], LEAST_MEMORY_BYTES), MOST_MEMORY_BYTES);
    const int64_t length = (int64_t)bytes / 2 / ALIGNMENT * ALIGNMENT / (int64_t)sizeof(double);
    /* Loads wait for stores whose addresses agree within a page, so x starts a little later. */
    const int64_t stagger = ALIGNMENT / (int64_t)sizeof(double);
    const Arrays arrays = {zeros(length + stagger) + stagger / 8, zeros(length)};
    measure_bandwidths(machine, arrays, length);
    measure_arithmetic(machine, arrays);
}

/* A job of its own frees the arrays as soon as they are done with. */
static plm_status measure_apart(Machine *machine) {
    JOB_BEGIN();
    measure(machine);
    JOB_END();
}

static Digest machine_key(int64_t threads) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, HOST_NAME_MAX);
    Text *text = text_new();
    text_printf(text, "machine\n%s\n%s\n%lld\n", generator_identity(), host, (long long)threads);
    cpu_put(text, cpu_here());
    return bytes_digest(text_bytes(text));
}

Machine machine_measure(bool again) {
    static Machine latest; /* for when the cache is off */
    Machine machine = {.threads = threads_count()};
    const Digest key = machine_key(machine.threads);
    Bytes record;
    if (!again && record_find(&record, key) && record.length == sizeof machine)
        return *(Machine *)memcpy(&machine, record.start, sizeof machine);
    runtime_lock();
    const Machine known = latest;
    runtime_unlock();
    if (!again && known.threads == machine.threads)
        return known;
    job_pass_on(measure_apart(&machine));
    runtime_lock();
    latest = machine;
    runtime_unlock();
    record_keep(key, (Bytes){(const char *)&machine, sizeof machine});
    return machine;
}

void report_machine(Report *record, const Machine *machine) {
    report_add_integer(record, "threads", machine->threads);
    report_add_real(record, "peak", machine->peak);
    report_add_real(record, "threaded_peak", machine->threaded_peak);
    Report *bandwidths = report_add_record(record, "bandwidths");
    for (int level = 0; level < LEVEL_COUNT; level++)
        report_add_real(bandwidths, level_names[level], machine->bandwidths[level]);
    report_add_real(record, "threaded_bandwidth", machine->threaded_bandwidth);
    Report *capacities = report_add_record(record, "capacities");
    for (int level = 0; level < MEMORY_LEVEL; level++)
        report_add_integer(capacities, level_names[level], machine->capacities[level]);
    report_add_real(record, "add_seconds", machine->add_seconds);
}
