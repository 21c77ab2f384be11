/* Which operand of a call goes to which argument of the callee. */
#include "transform/inline.h"

#include "base/text.h"
#include "ir/access.h"
#include "ir/callee.h"
#include "ir/print.h"
#include "ir/rules.h"
#include "transform/passing.h"

/* Which outputs a call lists among its arguments too. */
typedef enum Repeats { REPEATS_DECLARED, REPEATS_READ, REPEATS_ALL } Repeats;

static bool is_output(const Symbol *argument) {
    return argument->variable->flags & PLM_OUTPUT;
}

/* By symbol id. */
static const bool *find_reads(const Kernel *callee) {
    Kernel *copy = kernel_clone(callee);
    kernel_expand_rules(copy);
    bool *is_read = NEW_ARRAY(scratch(), bool, callee->symbols.count);
    AccessList accesses = {0};
    FOR_EACH (statement, copy->statements) {
        accesses.count = 0;
        statement_add_accesses(&accesses, statement, VIEW_MEANING);
        FOR_EACH (access, accesses)
            if (!access.is_write && access.expr->symbol->variable->role == PLM_ARRAY)
                is_read[symbol_find(callee, access.expr->symbol->name)->id] = true;
    }
    return is_read;
}

static SymbolList inputs_of(const Kernel *callee, Repeats repeats) {
    const bool *is_read = repeats == REPEATS_READ ? find_reads(callee) : NULL;
    SymbolList inputs = {0};
    FOR_EACH (argument, callee->arguments)
        if (!is_output(argument) || (argument->variable->flags & PLM_INPUT) ||
            repeats == REPEATS_ALL || (is_read && is_read[argument->id]))
            PUSH(scratch(), &inputs, argument);
    return inputs;
}

static SymbolList match_inputs(Kernel *kernel, const Kernel *callee, int count) {
    static const Repeats cheapest_first[] = {REPEATS_DECLARED, REPEATS_ALL, REPEATS_READ};
    for (int index = 0; index < COUNT_OF(cheapest_first); index++) {
        SymbolList inputs = inputs_of(callee, cheapest_first[index]);
        job_name_kernel(kernel->name);
        if (inputs.count == count)
            return inputs;
    }
    fail(PLM_ERROR_TYPE, "'%s' takes the arguments (%s), but is given %d", callee->name,
         symbols_string(inputs_of(callee, REPEATS_DECLARED)), count);
}

static bool is_same_place(Kernel *kernel, const Expr *output, const Expr *input) {
    return (input->kind == EXPR_REGION || expr_is_access(input)) &&
           subarrays_equal(kernel, subarray_of(kernel, output), subarray_of(kernel, input));
}

ExprList match_arguments(Kernel *kernel, const Expr *call, const Kernel *callee) {
    const int assignees = call_assignee_count(call);
    SymbolList outputs = {0};
    FOR_EACH (argument, callee->arguments)
        if (is_output(argument))
            PUSH(scratch(), &outputs, argument);
    if (outputs.count != assignees)
        fail(PLM_ERROR_TYPE, "'%s' has the outputs (%s), but is given %d assignee%s", callee->name,
             symbols_string(outputs), assignees, assignees == 1 ? "" : "s");
    const SymbolList inputs = match_inputs(kernel, callee, call->count - assignees);

    ExprList given = {0};
    int next_output = 0, next_input = 0;
    FOR_EACH (argument, callee->arguments) {
        const bool is_input = next_input < inputs.count && inputs.items[next_input] == argument;
        const Expr *input = is_input ? call->args[assignees + next_input++] : NULL;
        const Expr *operand = is_output(argument) ? call->args[next_output++] : input;
        if (input && operand != input && !is_same_place(kernel, operand, input))
            fail(PLM_ERROR_TRANSFORM, "'%s' of '%s' is one array, but is given both '%s' and '%s'",
                 argument->name, callee->name, expr_string(operand), expr_string(input));
        PUSH(scratch(), &given, operand);
    }
    return given;
}
