/* A batch of small problems, such as the cells of a mesh, with one in each lane. That pays unless
 * the C compiler can vectorise each problem by itself, or the lanes must gather. So this weighs
 * the loop tree before and after the vectors are formed. */
#include "perf/auto/cpu.h"

#include "emit/shape.h"
#include "emit/vector/vector.h"
#include "lower/lower.h"

#include <math.h>

enum {
    UNKNOWN_ITERATIONS = 1024,
    CELLS_PER_SHARE = 16,    /* whole vectors on any CPU */
    SMALLEST_UNIT_BYTES = 32 /* a wider operation takes longer on many CPUs */
};

static const double least_gain = 1.25;
static const double gather_cost = 3;  /* for each lane */
static const double staging_cost = 3; /* for each lane and element */

typedef struct Scale {
    Kernel *kernel;
    Shaper shaper;
    int vector_bytes;
    int64_t cached_bytes;
} Scale;

/* The cost of an operation on a vector, where one on a scalar has 1. */
static double vector_cost(const Scale *scale) {
    return scale->vector_bytes > SMALLEST_UNIT_BYTES ? 2 : 1;
}

static int count_gathers(Kernel *kernel, const Expr *expr, const Symbol *lane) {
    int64_t stride;
    int count = expr->kind == EXPR_INDEX &&
                (!lane_stride(&stride, kernel, expr, lane) || stride < -1 || stride > 1);
    for (int arg = 0; (expr->holds & HAS_INDEX) && arg < expr->count; arg++)
        count += count_gathers(kernel, expr->args[arg], lane);
    return count;
}

static double assignment_cost(const Scale *scale, const Node *node) {
    const VectorForm *form = node->vector;
    const double weight = (double)node_weight(&scale->shaper, node);
    if (form && form->cell_elements) {
        const int64_t squares = (form->cell_elements + form->count - 1) / form->count;
        const int64_t moved = squares * form->count * form->count;
        const bool is_cached =
            moved * dtypes[node->target->symbol->variable->dtype].size <= scale->cached_bytes;
        return is_cached ? (double)moved * staging_cost : HUGE_VAL;
    }
    if (!form || !form->lane)
        return weight;
    const int gathers = count_gathers(scale->kernel, node->target, form->lane) +
                        count_gathers(scale->kernel, node->value, form->lane);
    return weight * vector_cost(scale) + gathers * gather_cost * form->count;
}

/* What the C compiler gains on an innermost loop that writes along rows. */
static double own_gain(const Scale *scale, const Node *loop, int64_t length) {
    int widest = 1;
    FOR_EACH (node, loop->body) {
        int64_t stride;
        if (node->kind != NODE_ASSIGN || node->vector ||
            node->target->symbol->variable->has_lanes ||
            !lane_stride(&stride, scale->kernel, node->target, loop->iname) || stride != 1)
            return 1;
        const int size = dtypes[node->target->symbol->variable->dtype].size;
        widest = size > widest ? size : widest;
    }
    const int lanes = scale->vector_bytes / widest;
    const double whole = lanes / vector_cost(scale);
    return length >= 2 * (int64_t)lanes ? whole : length >= lanes && whole > 2 ? whole / 2 : 1;
}

static double nodes_cost(const Scale *scale, NodeList nodes) {
    double cost = 0;
    FOR_EACH (node, nodes) {
        if (node->kind == NODE_ASSIGN) {
            cost += assignment_cost(scale, node);
        } else if (node->kind == NODE_IF) {
            cost += nodes_cost(scale, node->body) + nodes_cost(scale, node->otherwise);
        } else {
            const int64_t known = loop_length(node);
            const int64_t length = known < 0 ? 1 + UNKNOWN_ITERATIONS / node->step : known;
            if (length)
                cost +=
                    (double)length * nodes_cost(scale, node->body) / own_gain(scale, node, length);
        }
    }
    return cost;
}

static const Node *find_loop(NodeList nodes, const char *iname) {
    FOR_EACH (node, nodes) {
        if (node->kind == NODE_LOOP && strcmp(node->iname->name, iname) == 0)
            return node;
        const Node *inner = find_loop(node->body, iname);
        inner = inner ? inner : find_loop(node->otherwise, iname);
        if (inner)
            return inner;
    }
    return NULL;
}

/* For a kernel in which the loop is tagged. */
static bool lanes_pay(const Kernel *kernel, const char *iname, const Choices *choices) {
    const Lowered whole = lower_kernel(kernel);
    const Node *loop = find_loop(whole.body, iname);
    if (!loop)
        return false;
    Lowered nest = {whole.kernel, {(Node **)&loop, 1, 1}};
    const NodeList plain = nest.body;
    vectorize_loops(&nest, choices->vector_bytes);
    const Scale scale = {nest.kernel, shaper_new(nest.kernel, &usual_thresholds),
                         choices->vector_bytes, 4 * choices->outer_bytes};
    return nodes_cost(&scale, plain) >= least_gain * nodes_cost(&scale, nest.body);
}

typedef struct Batch {
    const char *iname;
    const Choices *choices;
} Batch;

static void tag_if_paying(Steps *steps, const void *data) {
    const Batch *batch = data;
    step_tag(steps, batch->iname, "vec");
    if (!lanes_pay(steps->kernel, batch->iname, batch->choices))
        steps_decline();
}

static void split_among_threads(Steps *steps, const void *iname) {
    step_split(steps, iname, CELLS_PER_SHARE, (Halves){"outer", "inner"}, (Halves){"g.0", "vec"});
}

/* lanes_pay has lowered the kernel already. */
static void skip_check(const Kernel *kernel) {
    (void)kernel;
}

bool schedule_cells(Steps *steps, const char *iname, const Choices *choices, bool wants_threads) {
    if (!choices->vector_bytes || !is_untagged_iname(steps, iname))
        return false;
    Steps tagged = {steps->kernel, steps->lines, skip_check, steps->spent};
    const bool pays = steps_try(&tagged, tag_if_paying, &(Batch){iname, choices});
    steps->spent = tagged.spent;
    if (pays && !(wants_threads && steps_try(steps, split_among_threads, iname)))
        *steps = (Steps){tagged.kernel, tagged.lines, steps->check, steps->spent};
    return pays;
}
