#include "perf/count/evaluate.h"

#include "ir/function.h"
#include "ir/print.h"
#include "ir/rewrite.h"
#include "parse/parse.h"
#include "perf/count/points.h"

enum { MOST_TERMS = 100000000, TERMS_PER_POLL = 1 << 16 };

/* An expression in which each sum_over has become a name, to be given its value first. */
typedef struct Formula {
    Rewriter rewriter;
    const Expr *expr;
    LIST(struct Sum *) sums;
} Formula;

typedef struct Sum {
    const Symbol *result, *counter;
    const Expr *lower, *upper;
    Formula term;
} Sum;

static void prepare(Formula *formula, Kernel *kernel, const Expr *expr);

static const Expr *resolve(Rewriter *rewriter, const Expr *expr) {
    Kernel *kernel = rewriter->kernel;
    if (expr->kind != EXPR_INVOKE)
        return rewrite_args(rewriter, expr);
    const int function = function_find(expr->symbol->name);
    if (function >= 0 && function <= FUNCTION_ABS && expr->count == functions[function].arity)
        return expr_node(kernel, EXPR_CALL, function, expr->count,
                         rewrite_args(rewriter, expr)->args);
    if (strcmp(expr->symbol->name, SUM_OVER) != 0 || expr->count != 4 ||
        expr->args[0]->kind != EXPR_NAME)
        fail(PLM_ERROR_NAME,
             "a count may call min, max, abs and " SUM_OVER "(k, lower, upper, term), but not %s",
             expr_string(expr));
    Sum *sum = NEW(scratch(), Sum);
    sum->result = symbol_unknown(kernel);
    sum->counter = symbol_unknown(kernel);
    sum->lower = rewrite(rewriter, expr->args[1]);
    sum->upper = rewrite(rewriter, expr->args[2]);
    prepare(&sum->term, kernel,
            expr_substitute(kernel, expr->args[3], expr->args[0]->symbol, sum->counter->expr));
    PUSH(scratch(), &((Formula *)rewriter)->sums, sum);
    return sum->result->expr;
}

static void prepare(Formula *formula, Kernel *kernel, const Expr *expr) {
    formula->rewriter = (Rewriter){kernel, resolve, HAS_INVOKE, {0}};
    formula->expr = rewrite(&formula->rewriter, expr);
}

static void add_parameters(SymbolList *names, const Formula *formula) {
    expr_add_symbols(names, formula->expr);
    FOR_EACH (sum, formula->sums) {
        expr_add_symbols(names, sum->lower);
        expr_add_symbols(names, sum->upper);
        add_parameters(names, &sum->term);
    }
}

typedef struct Evaluation {
    Formula formula;
    int64_t *values; /* by symbol id */
    StringList missing;
    int64_t terms;
} Evaluation;

static void begin(Evaluation *evaluation, const char *text, Sizes sizes) {
    Kernel *kernel = kernel_new("count");
    prepare(&evaluation->formula, kernel, parse_expression(kernel, text));
    evaluation->values = NEW_ARRAY(scratch(), int64_t, kernel->symbols.count);
    SymbolList parameters = {0};
    add_parameters(&parameters, &evaluation->formula);
    FOR_EACH (parameter, parameters) {
        int position =
            strings_find((StringList){(const char **)sizes.names, sizes.count, 0}, parameter->name);
        if (position >= 0)
            evaluation->values[parameter->id] = sizes.values[position];
        else if (parameter->kind != SYMBOL_UNKNOWN)
            PUSH(scratch(), &evaluation->missing, parameter->name);
    }
}

static int64_t value_of(const Expr *expr, const int64_t *values) {
    int64_t value;
    if (!expr_evaluate(&value, expr, values))
        fail(PLM_ERROR_LIMIT, "%s is not an integer of 64 bits", expr_string(expr));
    return value;
}

static int64_t evaluate(Evaluation *evaluation, const Formula *formula) {
    int64_t *values = evaluation->values;
    FOR_EACH (sum, formula->sums) {
        const int64_t lower = value_of(sum->lower, values);
        const int64_t upper = value_of(sum->upper, values);
        const uint64_t length = upper < lower ? 0 : (uint64_t)upper - (uint64_t)lower;
        if (length >= (uint64_t)(MOST_TERMS - evaluation->terms))
            fail(PLM_ERROR_LIMIT, "a count's sums pass the limit of %d terms", MOST_TERMS);
        int64_t total = 0;
        for (int64_t step = 0; upper >= lower && step <= (int64_t)length; step++) {
            if (++evaluation->terms % TERMS_PER_POLL == 0)
                job_poll();
            values[sum->counter->id] = lower + step;
            if (__builtin_add_overflow(total, evaluate(evaluation, &sum->term), &total))
                fail(PLM_ERROR_LIMIT, "a count does not fit 64 bits");
        }
        values[sum->result->id] = total;
    }
    return value_of(formula->expr, values);
}

StringList count_missing(const char *formula, Sizes sizes) {
    Evaluation evaluation = {0};
    begin(&evaluation, formula, sizes);
    return evaluation.missing;
}

int64_t count_evaluate(const char *formula, Sizes sizes) {
    Evaluation evaluation = {0};
    begin(&evaluation, formula, sizes);
    if (evaluation.missing.count)
        fail(PLM_ERROR_ARGUMENT, "the count needs a value for %s",
             join_list(evaluation.missing, ", "));
    return evaluate(&evaluation, &evaluation.formula);
}
