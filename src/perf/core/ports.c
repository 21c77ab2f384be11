#include "base/job.h"
#include "base/text.h"
#include "perf/core/cost.h"

#include <math.h>

static bool has_port(uint64_t ports, int port) {
    return ports >> port & 1;
}

void port_uses_add(PortUseList *uses, PortUse use) {
    for (int index = 0; index < uses->count; index++)
        if (uses->items[index].ports == use.ports) {
            uses->items[index].cycles += use.cycles;
            return;
        }
    if (uses->count == LIMIT_PORT_GROUPS)
        fail(PLM_ERROR_LIMIT, "the loop passes the limit of %d groups of ports", LIMIT_PORT_GROUPS);
    PUSH(scratch(), uses, use);
}

/* ---- Balancing ---- */

/* The ports in the set, from the least loaded on. Returns their number. */
static int sort_by_load(int *order, uint64_t ports, const double *loads) {
    int count = 0;
    for (; ports; ports &= ports - 1) {
        const int port = __builtin_ctzll(ports);
        int place = count++;
        for (; place > 0 && loads[order[place - 1]] > loads[port]; place--)
            order[place] = order[place - 1];
        order[place] = port;
    }
    return count;
}

/* Takes the use off its ports, and pours it back like water. Returns the largest change. */
static double pour(double *loads, double *given, PortUse use) {
    for (uint64_t rest = use.ports; rest; rest &= rest - 1)
        loads[__builtin_ctzll(rest)] -= given[__builtin_ctzll(rest)];
    int order[LIMIT_PORTS];
    const int count = sort_by_load(order, use.ports, loads);
    double volume = use.cycles;
    int wet = 0;
    while (wet < count && (!wet || volume / wet > loads[order[wet]]))
        volume += loads[order[wet++]];
    double change = 0;
    for (int place = 0; place < count; place++) {
        const int port = order[place];
        const double amount = place < wet ? volume / wet - loads[port] : 0;
        change = fmax(change, fabs(amount - given[port]));
        given[port] = amount;
        loads[port] += amount;
    }
    return change;
}

/* The optimum is the work that is confined to some set of ports, over the size of that set. In an
 * even load, that set is the busiest ports, so the quotient is exact though the load is iterated.
 */
static double densest_set(const double *loads, PortUseList uses) {
    uint64_t used = 0;
    FOR_EACH (use, uses)
        used |= use.ports;
    int order[LIMIT_PORTS];
    uint64_t busiest = 0;
    double densest = 0;
    for (int place = sort_by_load(order, used, loads) - 1; place >= 0; place--) {
        busiest |= (uint64_t)1 << order[place];
        double confined = 0;
        FOR_EACH (use, uses)
            confined += use.ports & ~busiest ? 0 : use.cycles;
        densest = fmax(densest, confined / __builtin_popcountll(busiest));
    }
    return densest;
}

double ports_balance(double *shares, PortUseList uses) {
    enum { MOST_SWEEPS = 100000 };
    const double precision = 1e-12;
    double loads[LIMIT_PORTS] = {0};
    double total = 0;
    FOR_EACH (use, uses)
        total += use.cycles;
    double change = INFINITY;
    for (int sweep = 0; sweep < MOST_SWEEPS && change > precision * total; sweep++) {
        job_poll();
        change = 0;
        FOR_EACH (use, uses)
            change = fmax(change, pour(loads, shares + use_index * LIMIT_PORTS, use));
    }
    FOR_EACH (use, uses)
        for (int port = 0; port < LIMIT_PORTS && use.cycles > 0; port++)
            shares[use_index * LIMIT_PORTS + port] /= use.cycles;
    return densest_set(loads, uses);
}

/* ---- From averages to groups ---- */

static const double rounding = 1e-6;

static bool is_whole(double cycles) {
    return fabs(cycles - round(cycles)) < rounding;
}

/* ALU0 and ALU1 are of a kind, and so are the units Load.0 and Load.1. */
static bool are_of_a_kind(const char *one, const char *other) {
    size_t length = strlen(one);
    while (length && (unsigned)(one[length - 1] - '0') < 10)
        length--;
    return strncmp(one, other, length) == 0 &&
           !other[length + strspn(other + length, "0123456789")];
}

/* Ports with the same load, and of one kind wherever that gives whole cycles. */
static PortUseList group_by_load(const double *loads, StringList names) {
    PortUseList uses = {0};
    uint64_t taken = 0;
    for (int port = 0; port < names.count; port++) {
        if (loads[port] < rounding || has_port(taken, port))
            continue;
        uint64_t level = 0;
        uint64_t kind = 0;
        for (int other = port; other < names.count; other++) {
            const uint64_t is_level =
                !has_port(taken, other) && fabs(loads[other] - loads[port]) < rounding;
            level |= is_level << other;
            kind |= (is_level & are_of_a_kind(names.items[port], names.items[other])) << other;
        }
        const uint64_t ports = is_whole(loads[port] * __builtin_popcountll(kind)) ? kind : level;
        taken |= ports;
        PUSH(scratch(), &uses, {ports, loads[port] * __builtin_popcountll(ports)});
    }
    return uses;
}

typedef struct Cover {
    double loads[LIMIT_PORTS]; /* that are not accounted for yet */
    PortUseList candidates, chosen;
    int steps;
} Cover;

static void shift_load(Cover *cover, uint64_t ports, double cycles) {
    for (int port = 0; port < LIMIT_PORTS; port++)
        cover->loads[port] += has_port(ports, port) ? cycles / __builtin_popcountll(ports) : 0;
}

/* Whether whole cycles on the candidates from `first` on make up the loads. */
static bool find_cover(Cover *cover, int first) {
    enum { MOST_STEPS = 20000 };
    uint64_t loaded = 0;
    for (int port = 0; port < LIMIT_PORTS; port++)
        loaded |= (uint64_t)(cover->loads[port] > rounding) << port;
    while (first < cover->candidates.count && (cover->candidates.items[first].ports & ~loaded))
        first++;
    if (!loaded || first == cover->candidates.count)
        return !loaded;
    const uint64_t ports = cover->candidates.items[first].ports;
    double least = INFINITY;
    for (int port = 0; port < LIMIT_PORTS; port++)
        least = has_port(ports, port) ? fmin(least, cover->loads[port]) : least;
    for (int cycles = (int)(least * __builtin_popcountll(ports) + rounding);
         cycles >= 0 && cover->steps++ < MOST_STEPS; cycles--) {
        shift_load(cover, ports, -cycles);
        if (find_cover(cover, first + 1)) {
            if (cycles)
                port_uses_add(&cover->chosen, (PortUse){ports, cycles});
            return true;
        }
        shift_load(cover, ports, cycles);
    }
    return false;
}

PortUseList ports_group(const double *loads, StringList names, PortUseList known) {
    const PortUseList levels = group_by_load(loads, names);
    Cover cover = {0};
    memcpy(cover.loads, loads, (size_t)names.count * sizeof *loads);
    /* Wide groups come first, so that a doubt never raises the bound. */
    for (int size = names.count; size > 0; size--)
        FOR_EACH (group, known)
            if (__builtin_popcountll(group.ports) == size)
                port_uses_add(&cover.candidates, group);
    FOR_EACH (level, levels)
        port_uses_add(&cover.candidates, level);
    for (int port = 0; port < names.count; port++)
        port_uses_add(&cover.candidates, (PortUse){(uint64_t)1 << port, 0});
    return find_cover(&cover, 0) ? cover.chosen : levels;
}
