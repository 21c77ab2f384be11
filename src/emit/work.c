#include "emit/work.h"

#include "ir/function.h"
#include "ir/rewrite.h"

enum {
    FUNCTION_WORK = 40, /* of exp, pow or a call of C */
    DIVISION_WORK = 6,
    UNKNOWN_ITERATIONS = 32,
    LARGEST_GUESS = 200, /* in nodes */
    TRIVIAL_WORK = 1000  /* so little that the call of a function would show */
};

/* A loop around the nodes that are being weighed. */
typedef struct Enclosure {
    const struct Enclosure *outer;
    const Symbol *iname;
    const Expr *middle; /* NULL if it is not known before the parallel loop */
} Enclosure;

typedef struct Scale {
    Kernel *kernel;
    const Node *loop;
    const Independence *proof;
    bool is_uneven;
} Scale;

static double expr_work(const Expr *expr) {
    double work = expr->kind == EXPR_INDEX || !expr->count;
    if (expr->kind == EXPR_EXTERNAL || (expr->kind == EXPR_CALL && expr->integer > FUNCTION_ABS) ||
        (expr->kind == EXPR_POWER && expr->args[1]->kind != EXPR_INT))
        work += FUNCTION_WORK;
    else if (expr->kind == EXPR_DIVIDE)
        work += DIVISION_WORK;
    for (int arg = 0; arg < expr->count; arg++)
        if (expr->kind != EXPR_INDEX || expr->args[arg]->holds & HAS_INDEX)
            work += expr_work(expr->args[arg]);
    return work;
}

/* The value halfway through the loops around it, or NULL. */
static const Expr *typical_value(const Scale *scale, const Enclosure *enclosure, const Expr *expr) {
    SymbolList names = expr_symbols(expr);
    FOR_EACH (name, names)
        if (independence_sharing(scale->proof, name) != SHARING_UNWRITTEN)
            return NULL;
    for (; enclosure; enclosure = enclosure->outer) {
        if (symbols_find(names, enclosure->iname) < 0)
            continue;
        if (!enclosure->middle)
            return NULL;
        expr = expr_substitute(scale->kernel, expr, enclosure->iname, enclosure->middle);
    }
    return expr->size <= LARGEST_GUESS ? expr : NULL;
}

static const Expr *divide(Kernel *kernel, const Expr *expr, int64_t divisor) {
    return expr && divisor > 1
               ? expr_binary(kernel, EXPR_FLOOR_DIVIDE, expr, expr_int(kernel, divisor))
               : expr;
}

static Enclosure enclose(const Scale *scale, const Enclosure *outer, const Node *loop) {
    const Expr *ends = expr_binary(scale->kernel, EXPR_SUM, loop->lower, loop->upper);
    return (Enclosure){outer, loop->iname,
                       divide(scale->kernel, typical_value(scale, outer, ends), 2)};
}

static const Expr *typical_iterations(Scale *scale, const Enclosure *outer, const Node *loop) {
    Kernel *kernel = scale->kernel;
    Affine span;
    affine_init(&span, loop->step);
    affine_add(&span, loop->upper, 1);
    affine_add(&span, loop->lower, -1);
    const Expr *typical =
        span.overflowed ? NULL : typical_value(scale, outer, affine_expr(kernel, &span));
    scale->is_uneven |=
        !typical || (affine_coefficient(&span, scale->loop->iname->expr) &&
                     loop->lower->kind != EXPR_CALL && loop->upper->kind != EXPR_CALL);
    return typical ? divide(kernel, typical, loop->step) : expr_int(kernel, UNKNOWN_ITERATIONS);
}

static Work *work_repeated(Work *work, const Expr *iterations) {
    FOR_EACH (known, work->loops)
        if (known.iterations == iterations)
            return &work->loops.items[known_index].each;
    PUSH(scratch(), &work->loops, {.iterations = iterations});
    return &work->loops.items[work->loops.count - 1].each;
}

static void add_work(Work *work, double times, Scale *scale, const Enclosure *outer,
                     NodeList nodes);

static void add_loop_work(Work *work, double times, Scale *scale, const Enclosure *outer,
                          const Node *loop) {
    const Expr *iterations = typical_iterations(scale, outer, loop);
    const Enclosure inner = enclose(scale, outer, loop);
    int64_t count;
    if (iterations->holds || !expr_evaluate(&count, iterations, NULL))
        add_work(work_repeated(work, iterations), times, scale, &inner, loop->body);
    else
        add_work(work, times * (double)(count > 1 ? count : 1), scale, &inner, loop->body);
}

static void add_work(Work *work, double times, Scale *scale, const Enclosure *outer,
                     NodeList nodes) {
    FOR_EACH (node, nodes) {
        if (node->kind == NODE_ASSIGN) {
            work->constant += times * (1 + expr_work(node->value));
        } else if (node->kind == NODE_LOOP) {
            add_loop_work(work, times, scale, outer, node);
        } else {
            const double share = node->otherwise.count ? times / 2 : times;
            add_work(work, share, scale, outer, node->body);
            add_work(work, share, scale, outer, node->otherwise);
        }
    }
}

Work iteration_work(Kernel *kernel, const Node *loop) {
    loop = loop->unvectorized ? loop->unvectorized : loop;
    Scale scale = {kernel, loop, loop_independence(loop), false};
    const Enclosure enclosure = enclose(&scale, NULL, loop);
    Work work = {0};
    add_work(&work, 1, &scale, &enclosure, loop->body);
    work.is_uneven = scale.is_uneven;
    return work;
}

bool work_is_trivial(const Work *work, const Node *loop) {
    int64_t span;
    return index_difference(&span, loop->upper, loop->lower) &&
           (span < loop->step ||
            (!work->loops.count &&
             ((double)span / (double)loop->step + 1) * work->constant <= TRIVIAL_WORK));
}

void print_work(Printer *printer, const Work *work) {
    Text *text = printer->text;
    const char *separator = "";
    text_add(text, work->loops.count ? "(" : "");
    FOR_EACH (loop, work->loops) {
        text_add(text, separator);
        print_index(printer, loop.iterations, 0, LEVEL_UNARY);
        text_add(text, " * ");
        print_work(printer, &loop.each);
        separator = " + ";
    }
    if (work->constant > 0 || !work->loops.count) {
        text_add(text, separator);
        print_real(text, printer->prelude, work->constant, PLM_FLOAT64, false);
    }
    text_add(text, work->loops.count ? ")" : "");
}
