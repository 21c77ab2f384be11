/* A use of a buffer must find the value that evaluating the rule right there would give.
 *
 * A tile is filled for all its uses just before them, so it can only go stale. A ring buffer keeps
 * values from earlier steps, which must also have been computed and not overwritten since. */
#include "base/text.h"
#include "ir/affine.h"
#include "ir/domain.h"
#include "ir/nest.h"
#include "poly/formula.h"
#include "schedule/dependence.h"
#include "schedule/passes.h"

typedef struct Checker {
    Kernel *kernel;
    Timeline timeline;
    Table times; /* from a statement to its ExprList */
    const Placement *placement;
    Statement *user;
} Checker;

/* One use, with the instances of the fill whose value it may find. */
typedef struct Use {
    Side *reader;
    ExprList key;
} Use;

static ExprList time_of(const Checker *checker, const Statement *statement) {
    return *(ExprList *)table_get(&checker->times, statement);
}

static Side *fill_side(const Checker *checker, Access access, int primes) {
    ExprList time = time_of(checker, checker->placement->last);
    return side_of(checker->kernel, (Event){access, time, time, 0}, primes);
}

static Side *filler_of(const Checker *checker, int primes) {
    Statement *fill = checker->placement->whole;
    return fill_side(checker, (Access){fill, fill->target, statement_context(fill), true}, primes);
}

static const Expr *has_key(const Checker *checker, Side *filler, Use use) {
    ExprList key = side_exprs(filler, checker->placement->whole->key);
    return times_agree(checker->kernel, key, use.key, key.count);
}

/* That this instance of the fill writes the use's slot before the use, within one lifetime. */
static const Expr *fills_slot(const Checker *checker, Side *filler, Use use) {
    Kernel *kernel = checker->kernel;
    const Statement *fill = checker->placement->whole;
    const Expr *slot = use.reader->event.access.expr;
    ExprList written =
        side_exprs(filler, (ExprList){(const Expr **)fill->target->args, slot->count, 0});
    const Expr *parts[] = {
        filler->condition,
        times_agree(kernel, written, (ExprList){(const Expr **)slot->args, slot->count, 0},
                    slot->count),
        times_agree(kernel, filler->actual, use.reader->actual, 2 * checker->placement->lifetime),
        time_precedes(kernel, filler->actual, use.reader->actual)};
    return expr_all(kernel, (ExprList){parts, COUNT_OF(parts), 0});
}

static const Expr *supplies(const Checker *checker, Side *filler, Use use) {
    return expr_and(checker->kernel, fills_slot(checker, filler, use),
                    has_key(checker, filler, use));
}

static const Expr *reads(const Checker *checker, Use use) {
    return expr_and(checker->kernel, use.reader->condition, checker->kernel->assumptions);
}

static const Expr *lies_between(Kernel *kernel, const Side *first, const Side *middle,
                                const Side *last) {
    return expr_and(kernel, time_precedes(kernel, first->actual, middle->actual),
                    time_precedes(kernel, middle->actual, last->actual));
}

static _Noreturn void refuse_stale(const Checker *checker, const Expr *formula, Side *writer,
                                   Use use) {
    const Placement *placement = checker->placement;
    Witness witness = witness_of(checker->kernel, formula, 2, (Side *[]){writer, use.reader});
    LoopList loops = writer->event.access.statement->loops;
    statement_focus(checker->user);
    fail(PLM_ERROR_DEPENDENCE,
         "the buffer '%s' of the rule '%s' would be stale: after it is filled, its input '%s' is "
         "%s%s, and then the buffer is %s",
         placement->whole->target->symbol->name, placement->whole->rule->name,
         writer->event.access.expr->symbol->name, witness.descriptions[0],
         loops.count > placement->lifetime
             ? format_string(" in the loop '%s'", loops.items[placement->lifetime].iname->name)
             : "",
         witness.descriptions[1]);
}

static void check_input(const Checker *checker, Use use, Access input) {
    Kernel *kernel = checker->kernel;
    EventList events = timeline_events(&checker->timeline, input.expr->symbol);
    FOR_EACH (event, events) {
        if (!event.access.is_write ||
            times_shared_depth(event.actual, use.reader->actual) < checker->placement->lifetime)
            continue;
        Side *filler = fill_side(checker, input, 1);
        Side *writer = side_of(kernel, event, 2);
        const Expr *parts[] = {lies_between(kernel, filler, writer, use.reader),
                               sides_conflict(kernel, filler, writer), use.reader->condition,
                               supplies(checker, filler, use)};
        const Expr *stale = expr_all(kernel, (ExprList){parts, COUNT_OF(parts), 0});
        if (formula_is_satisfiable(kernel, stale))
            refuse_stale(checker, stale, writer, use);
    }
}

static _Noreturn void refuse_ring(const Checker *checker, const Expr *formula, Use use,
                                  const char *fault) {
    const Statement *fill = checker->placement->whole;
    Witness witness = witness_of(checker->kernel, formula, 1, &use.reader);
    statement_focus(checker->user);
    fail(PLM_ERROR_DEPENDENCE,
         "the ring buffer '%s' of the rule '%s' cannot advance along the loop '%s' in this order: "
         "the value that is %s %s",
         fill->target->symbol->name, fill->rule->name,
         fill->loops.items[checker->placement->lifetime].iname->name, witness.descriptions[0],
         fault);
}

/* The check lets each instance see other data, so it would find a value where there is none. */
static void require_known_steps(const Checker *checker) {
    const Statement *fill = checker->placement->whole;
    SymbolList data = {0};
    inames_add_data_bounds(&data, checker->kernel, statement_inames(fill));
    statement_focus(checker->user);
    if (data.count)
        fail(PLM_ERROR_DEPENDENCE,
             "the ring buffer '%s' of the rule '%s' cannot advance along the loop '%s' in this "
             "order, because '%s' decides which steps run",
             fill->target->symbol->name, fill->rule->name,
             fill->loops.items[checker->placement->lifetime].iname->name, data.items[0]->name);
}

static void check_ring(const Checker *checker, Use use) {
    Kernel *kernel = checker->kernel;
    require_known_steps(checker);
    Side *filler = filler_of(checker, 1);
    const Expr *source = supplies(checker, filler, use);
    const Expr *supplied = formula_project(kernel, source, filler->names, NULL);
    const Expr *missing = expr_and(kernel, reads(checker, use), expr_not(kernel, supplied));
    if (formula_is_satisfiable(kernel, missing))
        refuse_ring(checker, missing, use, "has not been computed yet");
    Side *later = filler_of(checker, 2);
    const Expr *parts[] = {reads(checker, use), source, fills_slot(checker, later, use),
                           expr_not(kernel, has_key(checker, later, use)),
                           time_precedes(kernel, filler->actual, later->actual)};
    const Expr *overwritten = expr_all(kernel, (ExprList){parts, COUNT_OF(parts), 0});
    if (formula_is_satisfiable(kernel, overwritten))
        refuse_ring(checker, overwritten, use, "has lost its slot to another live value");
}

/* Whether the advancing loops, as they now nest, are the digits of `step`, so that it ascends. */
static bool counts_up(Kernel *kernel, const Placement *placement, const Expr *step) {
    SymbolList digits = expr_inames(step);
    const Expr *space = space_of(kernel, digits).condition;
    const Expr *zero = expr_int(kernel, 0);
    for (int depth = placement->lifetime; depth < placement->depth; depth++) {
        Symbol *iname = placement->whole->loops.items[depth].iname;
        if (symbols_find(digits, iname) < 0)
            continue;
        Affine form;
        affine_read(&form, step);
        const int64_t weight = affine_coefficient(&form, iname->expr);
        step = index_add(kernel, step, -weight, iname->expr);
        const Expr *is_lower_digits =
            expr_and(kernel, expr_binary(kernel, EXPR_LESS_EQUAL, zero, step),
                     expr_binary(kernel, EXPR_LESS, step, expr_int(kernel, weight)));
        if (weight < 1 || expr_mentions(step, iname) ||
            (step != zero && !formula_implies(kernel, space, is_lower_digits)))
            return false;
    }
    return step == zero;
}

/* The loops from the outermost advancing one to the fill. */
static SymbolList sweep_of(const Placement *placement) {
    SymbolList inames = statement_inames(placement->whole);
    return (SymbolList){inames.items + placement->lifetime, placement->depth - placement->lifetime,
                        0};
}

/* Whether each sweep takes the steps that compute planned for, which knew only its own loops. */
static bool sweeps_as_planned(Kernel *kernel, const Placement *placement) {
    SymbolList sweep = sweep_of(placement), data = {0};
    inames_add_data_bounds(&data, kernel, (SymbolList){sweep.items, 1, 0});
    int steady_count = data.count;
    inames_add_data_bounds(&data, kernel, sweep);
    for (int depth = 0; depth < placement->depth; depth++) {
        Symbol *iname = placement->whole->loops.items[depth].iname;
        bool is_planned = false;
        FOR_EACH (part, placement->proven_for)
            is_planned |= expr_mentions(part, iname);
        if (!is_planned && (depth >= placement->lifetime || inames_are_tied(kernel, sweep, iname)))
            return false;
    }
    return data.count == steady_count;
}

/* Whether compute built the ring to be right, and its loops have at most been split since. */
static bool is_proven_ring(Kernel *kernel, const Placement *placement) {
    if (!placement->proven_for.count || !sweeps_as_planned(kernel, placement))
        return false;
    const Expr *step = placement->proven_for.items[1];
    for (int at = 3; at < placement->proven_for.count; at += 2)
        if (expr_mentions_any(placement->proven_for.items[at], expr_inames(step)))
            return false;
    return expr_mentions(step, sweep_of(placement).items[0]) &&
           (step->kind == EXPR_NAME || counts_up(kernel, placement, step));
}

/* A scalar that bounds one of the fill's reductions is an input too. */
static AccessList inputs_of(Kernel *kernel, Statement *fill) {
    const Context *context = statement_context(fill);
    AccessList inputs = {0};
    expr_add_reads(&inputs, fill, fill->value, context, VIEW_MEANING);
    statement_add_reduction_bound_reads(&inputs, kernel, fill, VIEW_MEANING);
    return inputs;
}

static bool check_use(void *data, const Expr *expr, const Context *context) {
    const Checker *checker = data;
    Statement *fill = checker->placement->whole;
    if (expr->kind != EXPR_STAGED || expr->args[0]->symbol != fill->target->symbol)
        return expr->holds & HAS_STAGED;
    ExprList time = time_of(checker, checker->user);
    Event event = {{checker->user, expr->args[0], context, false}, time, time, 0};
    Use use = {side_of(checker->kernel, event, 0),
               {(const Expr **)expr->args + 2, expr->count - 2, 0}};
    if (checker->placement->lifetime < checker->placement->depth &&
        !is_proven_ring(checker->kernel, checker->placement))
        check_ring(checker, use);
    const AccessList inputs = inputs_of(checker->kernel, fill);
    FOR_EACH (input, inputs)
        check_input(checker, use, input);
    return true;
}

void check_fills(Schedule *schedule, PlacementList placements) {
    if (!placements.count)
        return;
    Kernel *kernel = schedule->kernel;
    Checker checker = {.kernel = kernel,
                       .timeline = timeline_of(kernel, schedule->statements, VIEW_MEANING, false)};
    ExprList *times = statements_order(kernel, schedule->statements);
    FOR_EACH (statement, schedule->statements)
        table_set(&checker.times, statement, &times[statement_index]);
    FOR_EACH (placement, placements)
        FOR_EACH (user, placement->users) {
            checker.placement = placement;
            checker.user = user;
            statement_walk(user, VIEW_BUFFERS, check_use, &checker);
        }
}
