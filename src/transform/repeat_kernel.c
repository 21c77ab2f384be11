/* Arrays that swap between steps are back in their places after a period. The loop over time runs
 * over periods, and holds a copy of the kernel for each step of one. */
#include "transform/fuse_stencils.h"

#include "base/limits.h"
#include "base/text.h"
#include "ir/affine.h"
#include "ir/nest.h"
#include "transform/batches.h"
#include "transform/names.h"
#include "transform/transform.h"
#include "transform/variables.h"

/* After a step, the name at each index stands for the array that the next one stood for. */
typedef LIST(StringList) Cycles;

static void require_alike(Kernel *kernel, const Variable *one, const Variable *other) {
    const char *difference = one->dtype && other->dtype && one->dtype != other->dtype ? "types"
                             : one->rank != other->rank                               ? "ranks"
                                                                                      : NULL;
    for (int axis = 0; !difference && axis < one->rank; axis++)
        if (!indices_equal(one->shape[axis], other->shape[axis]) ||
            !indices_equal(variable_base(kernel, one, axis), variable_base(kernel, other, axis)))
            difference = "shapes";
    if (difference)
        fail(PLM_ERROR_TRANSFORM, "'%s' and '%s' cannot swap: they have different %s",
             one->symbol->name, other->symbol->name, difference);
}

/* `text` is such as "a:b". */
static StringList read_cycle(Kernel *kernel, const char *text, SymbolList *swapped) {
    char *list = arena_string(scratch(), text, strlen(text));
    for (char *colon = strchr(list, ':'); colon; colon = strchr(colon, ':'))
        *colon = ',';
    const StringList names = split_list(list);
    if (names.count < 2)
        fail(PLM_ERROR_TRANSFORM, "'%s' is no swap; that is two or more arrays, as in a:b", text);
    unsigned output = 0;
    FOR_EACH (name, names) {
        Variable *array = require_argument(kernel, name);
        if (array->role != PLM_ARRAY || symbols_find(*swapped, array->symbol) >= 0)
            fail(PLM_ERROR_TRANSFORM, "'%s' cannot swap: it is %s", name,
                 array->role == PLM_ARRAY ? "listed twice" : "no array");
        PUSH(scratch(), swapped, array->symbol);
        require_alike(kernel, require_argument(kernel, names.items[0]), array);
        output |= array->flags & PLM_OUTPUT;
    }
    for (int index = swapped->count - names.count; output && index < swapped->count; index++) {
        Variable *array = swapped->items[index]->variable;
        array->flags = (array->flags | output) & ~(unsigned)PLM_READ_ONLY;
    }
    return names;
}

static int period_of(Cycles cycles) {
    for (int period = 1; period <= LIMIT_SWAP_PERIOD; period++) {
        bool is_whole = true;
        FOR_EACH (cycle, cycles)
            is_whole &= period % cycle.count == 0;
        if (is_whole)
            return period;
    }
    fail(PLM_ERROR_LIMIT, "swapped arrays must be back in their places within %d steps",
         LIMIT_SWAP_PERIOD);
}

/* The kernel as step `number` of a period. `first`, a scalar, is the period's first step. */
static Kernel *step_of(const Kernel *kernel, Cycles cycles, int number, const char *first,
                       const char *count) {
    Kernel *step = kernel_clone(kernel);
    if (!number)
        return step;
    Table successors = {0};
    FOR_EACH (cycle, cycles)
        FOR_EACH (name, cycle)
            table_set(&successors, symbol_find(step, name),
                      symbol_find(step, cycle.items[(name_index + number) % cycle.count]));
    rename_symbols(step, successors);
    Symbol *counter = symbol_find(step, first);
    const Expr *own = index_offset(step, counter->expr, number);
    Rewriter counting = substitution_new(step);
    substitution_add(&counting, counter, own);
    rewrite_kernel(&counting);
    const Expr *is_taken =
        expr_binary(step, EXPR_LESS, own, read_repeat_count(step, count, "steps"));
    FOR_EACH (statement, step->statements)
        statement->guard = expr_and(step, is_taken, statement->guard);
    return step;
}

/* A scalar that only statements and rules use, so that it can become a loop's value. */
static Symbol *counter_of(Kernel *kernel, const char *name, const Expr *count) {
    if (!name)
        return declare_size(kernel, symbol_fresh(kernel, "step")->name)->symbol;
    Symbol *counter = require_size(kernel, name)->symbol;
    Kernel *bare = kernel_clone(kernel);
    bare->statements.count = bare->rules.count = 0;
    if (counter->expr == count || kernel_mentions(bare, symbol_find(bare, name)))
        fail(PLM_ERROR_TRANSFORM,
             "'%s' cannot count the steps: their number, a shape, a domain or an assumption "
             "depends on it",
             name);
    return counter;
}

static void enter_time_loop(Kernel *kernel, Repetition repetition, int period) {
    const Expr *padded =
        index_offset(kernel, read_repeat_count(kernel, repetition.count, "steps"), period - 1);
    const Expr *periods = index_simplify(
        kernel, expr_binary(kernel, EXPR_FLOOR_DIVIDE, padded, expr_int(kernel, period)));
    Symbol *counter = symbol_find(kernel, repetition.counter);
    Symbol *time = iname_new(kernel, repetition.iname, "t");
    enclose_kernel(kernel, time, periods);
    Rewriter counting = substitution_new(kernel);
    substitution_add(&counting, counter,
                     index_multiply(kernel, expr_int(kernel, period), time->expr));
    rewrite_kernel(&counting);
    variable_remove(kernel, counter->variable);
}

Kernel *repeat_kernel(const Kernel *kernel, Repetition repetition) {
    Kernel *body = kernel_clone(kernel);
    const Expr *count = read_repeat_count(body, repetition.count, "steps");
    const Symbol *counter = counter_of(body, repetition.counter, count);
    repetition.counter = counter->name;
    vary_arguments(body, repetition.varying, count, counter);

    Cycles cycles = {0};
    SymbolList swapped = {0};
    const StringList texts = split_list(repetition.swaps);
    FOR_EACH (text, texts)
        PUSH(scratch(), &cycles, read_cycle(body, text, &swapped));

    const int period = period_of(cycles);
    const Kernel *steps[LIMIT_SWAP_PERIOD];
    for (int number = 0; number < period; number++)
        steps[number] = step_of(body, cycles, number, repetition.counter, repetition.count);
    Kernel *repeated = chain_kernels(period, steps);
    repeated->name = kernel_string(repeated, kernel->name);
    job_name_kernel(repeated->name);
    enter_time_loop(repeated, repetition, period);
    require_well_formed_calls(repeated);
    return repeated;
}
