#include "perf/roofline.h"

#include <math.h>

static bool are_exact(const Report *list) {
    FOR_EACH (item, list->items)
        if (!report_field(item, "is_exact")->integer)
            return false;
    return true;
}

static bool is_single(const Report *operations) {
    FOR_EACH (operation, operations->items) {
        const char *dtype = report_field(operation, "dtype")->text;
        if (dtype && (dtype_find(dtype) == PLM_FLOAT64 || dtype_find(dtype) == PLM_COMPLEX128))
            return false;
    }
    return true;
}

static bool has_threads(const Kernel *kernel) {
    FOR_EACH (domain, kernel->domains)
        FOR_EACH (iname, domain->inames)
            if (iname->iname->tag == TAG_GROUP)
                return true;
    return false;
}

Work work_of(Report *record, const Kernel *kernel) {
    count_operations(record, kernel, NULL);
    count_footprints(record, kernel, NULL);
    const Report *operations = report_field(record, "operations");
    return (Work){report_field(record, "flops")->text,
                  report_field(record, "traffic_bytes")->text,
                  report_field(record, "footprint_bytes")->text,
                  are_exact(operations) && are_exact(report_field(record, "footprints")),
                  is_single(operations),
                  has_threads(kernel)};
}

StringList work_missing(Work work, Sizes sizes) {
    return count_missing(
        format_string("(%s) + (%s) + (%s)", work.flops, work.traffic_bytes, work.footprint_bytes),
        sizes);
}

Sizes work_complete(Work work, const Machine *machine, Sizes sizes) {
    enum { LEAST_SIZE = 4, GREATEST_SIZE = 1 << 26 };
    const int64_t many_flops = (int64_t)1 << 36;
    const StringList missing = work_missing(work, sizes);
    const char **names = NEW_ARRAY(scratch(), const char *, sizes.count + missing.count);
    int64_t *values = NEW_ARRAY(scratch(), int64_t, sizes.count + missing.count);
    const Sizes complete = {sizes.count + missing.count, names, values};
    for (int64_t size = LEAST_SIZE; size <= GREATEST_SIZE; size *= 2) {
        for (int index = 0; index < complete.count; index++) {
            const bool is_given = index < sizes.count;
            names[index] = is_given ? sizes.names[index] : missing.items[index - sizes.count];
            values[index] = is_given ? sizes.values[index] : size;
        }
        if (!missing.count || count_evaluate(work.flops, complete) > many_flops ||
            count_evaluate(work.footprint_bytes, complete) > machine->capacities[MEMORY_LEVEL - 1])
            break;
    }
    return complete;
}

Roofline roofline_at(Work work, const Machine *machine, Sizes sizes) {
    Roofline roofline = {.flops = count_evaluate(work.flops, sizes),
                         .traffic_bytes = count_evaluate(work.traffic_bytes, sizes),
                         .footprint_bytes = count_evaluate(work.footprint_bytes, sizes),
                         .threads = work.is_threaded ? machine->threads : 1,
                         .level = MEMORY_LEVEL};
    const double gain = work.is_threaded ? fmax(machine->threaded_peak / machine->peak, 1) : 1;
    roofline.peak = machine->peak * gain * (work.is_single ? 2 : 1);
    roofline.bandwidths[MEMORY_LEVEL] =
        fmax(machine->bandwidths[MEMORY_LEVEL], work.is_threaded ? machine->threaded_bandwidth : 0);
    for (int level = MEMORY_LEVEL - 1; level >= 0; level--) {
        /* Each core has all but the last cache to itself. */
        const double copies = level + 1 < MEMORY_LEVEL ? (double)roofline.threads : 1;
        roofline.bandwidths[level] = machine->bandwidths[level] * gain;
        if ((double)roofline.footprint_bytes <= (double)machine->capacities[level] * copies)
            roofline.level = level;
    }
    roofline.compute_seconds = (double)roofline.flops / roofline.peak;
    roofline.memory_seconds = (double)roofline.traffic_bytes / roofline.bandwidths[roofline.level];
    return roofline;
}

static const char *duration_string(double seconds) {
    static const char *const units[] = {"s", "ms", "us", "ns"};
    int unit = 0;
    for (; seconds < 1 && unit + 1 < COUNT_OF(units); unit++)
        seconds *= 1000;
    return format_string("%s %s", decimal_string(seconds, 1), units[unit]);
}

static bool is_compute_bound(const Roofline *roofline) {
    return roofline->compute_seconds > roofline->memory_seconds;
}

static double intensity_of(const Roofline *roofline) {
    return (double)roofline->flops / fmax((double)roofline->traffic_bytes, 1);
}

const char *roofline_verdict(const Roofline *roofline) {
    const double giga = 1e9;
    const char *roof =
        is_compute_bound(roofline)
            ? format_string("the peak of %s GFLOP/s", decimal_string(roofline->peak / giga, 1))
            : format_string("the bandwidth of %s, %s GB/s", level_names[roofline->level],
                            decimal_string(roofline->bandwidths[roofline->level] / giga, 1));
    return format_string(
        "With %s flops a byte on %d thread%s, its roof is %s: at least %s.",
        decimal_string(intensity_of(roofline), 3), (int)roofline->threads,
        roofline->threads == 1 ? "" : "s", roof,
        duration_string(fmax(roofline->compute_seconds, roofline->memory_seconds)));
}

void report_roofline(Report *record, const Roofline *roofline) {
    report_add_integer(record, "flops", roofline->flops);
    report_add_integer(record, "traffic_bytes", roofline->traffic_bytes);
    report_add_integer(record, "footprint_bytes", roofline->footprint_bytes);
    report_add_real(record, "intensity", intensity_of(roofline));
    report_add_integer(record, "threads", roofline->threads);
    report_add_real(record, "peak", roofline->peak);
    Report *bandwidths = report_add_record(record, "bandwidths");
    for (int level = 0; level < LEVEL_COUNT; level++)
        report_add_real(bandwidths, level_names[level], roofline->bandwidths[level]);
    report_add_text(record, "level", level_names[roofline->level]);
    report_add_text(record, "bottleneck", is_compute_bound(roofline) ? "compute" : "bandwidth");
    report_add_real(record, "seconds", fmax(roofline->compute_seconds, roofline->memory_seconds));
    report_add_text(record, "verdict", roofline_verdict(roofline));
}
