#include "perf/estimate.h"

#include "check/types.h"
#include "ir/callee.h"
#include "ir/domain.h"
#include "ir/rewrite.h"
#include "perf/roofline.h"
#include "runtime/fallback.h"

#include <math.h>

/* Compilers drop repeated work, some CPUs add beside their multiply-adds, and loads alone are
 * faster than the measured mix. */
static const double allowance = 0.5;

typedef struct Estimate {
    const Kernel *kernel;
    unsigned flags;
    Sizes sizes;
    double seconds;
} Estimate;

/* The additions of the longest sum that must be done one after the other. */
typedef struct Chains {
    Census census;
    Sizes sizes;
    const Statement *statement;
    double longest;
} Chains;

static double points_of(Chains *chains, const Expr *condition, SymbolList inames,
                        SymbolList hidden) {
    const Polynomial count = count_points(&chains->census.counter, condition, inames, hidden);
    return (double)count_evaluate(formula_string(polynomial_expr(chains->census.kernel, count)),
                                  chains->sizes);
}

/* A sum is one chain if its loop is innermost, nothing is unrolled or vectorised around it, and it
 * is too long for the processor to overlap it with the next. */
static void note_sum(Chains *chains, const Context *context, const Expr *total, SymbolList summed) {
    enum { LEAST_LENGTH = 256 };
    Kernel *kernel = chains->census.kernel;
    const Instances instances = instances_of(kernel, chains->statement, context);
    Symbol *fastest = fastest_iname(kernel, instances.inames);
    Box box;
    if (dtypes[expr_type(kernel, total).dtype].kind != KIND_REAL ||
        symbols_find(summed, fastest) < 0 || !iname_box(&box, kernel, fastest))
        return;
    FOR_EACH (iname, instances.inames)
        if (iname->iname->tag != TAG_NONE && iname->iname->tag != TAG_GROUP)
            return;
    if (points_of(chains, fastest->iname->domain->condition, (SymbolList){&fastest, 1, 0},
                  (SymbolList){0}) >= LEAST_LENGTH)
        chains->longest = fmax(chains->longest, points_of(chains, instances.condition,
                                                          instances.inames, instances.hidden));
}

static bool find_sums(void *data, const Expr *expr, const Context *context) {
    if (expr->kind == EXPR_REDUCE && expr->integer == PLM_REDUCE_SUM) {
        SymbolList summed = {0};
        for (int arg = 1; arg < expr->count; arg++)
            PUSH(scratch(), &summed, expr->args[arg]->symbol);
        note_sum(data, &(Context){context, .reduction = expr}, expr, summed);
    }
    return expr->holds & HAS_REDUCE;
}

static double chained_additions(const Kernel *kernel, Sizes sizes) {
    Chains chains = {census_of(kernel, NULL), sizes, NULL, 0};
    FOR_EACH (statement, chains.census.statements) {
        chains.statement = statement;
        statement_walk(statement, VIEW_BUFFERS, find_sums, &chains);
        if (statement_is_call(statement) || statement_accumulation(statement) != PLM_REDUCE_SUM)
            continue;
        SymbolList summed = {0};
        FOR_EACH (loop, statement->loops)
            if (!expr_mentions(statement->target, loop.iname))
                PUSH(scratch(), &summed, loop.iname);
        note_sum(&chains, statement_context(statement), statement->target, summed);
    }
    return chains.longest;
}

static void estimate(void *data) {
    Estimate *order = data;
    const Work work = work_of(report_new(), order->kernel);
    if (!work.is_exact || work_missing(work, order->sizes).count)
        return;
    const Machine machine = machine_measure(false);
    const Roofline roofline = roofline_at(work, &machine, order->sizes);
    const double additions =
        order->flags & PLM_FAST_MATH ? 0 : chained_additions(order->kernel, order->sizes);
    order->seconds = allowance * fmax(fmax(roofline.compute_seconds, roofline.memory_seconds),
                                      additions * machine.add_seconds / (double)roofline.threads);
}

double kernel_least_seconds(const Kernel *kernel, unsigned flags, Sizes sizes) {
    Estimate order = {kernel, flags, sizes, 0};
    return succeeds(estimate, &order) ? order.seconds : 0;
}
