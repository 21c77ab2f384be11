/* The host's part of a plan, in words. */
#include "emit/device.h"

#include "ir/print.h"

static void describe_launch(Text *text, const Launch *launch) {
    text_printf(text, "%s(%s) on", launch->function, symbols_string(launch->parameters));
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        text_printf(text, "%s%s", axis ? ", " : " (", expr_string(launch->groups[axis]));
    text_printf(text, ") groups of (%d, %d, %d)\n", launch->items[0], launch->items[1],
                launch->items[2]);
}

static void describe_steps(Text *text, const DevicePlan *plan, StepList steps, int depth) {
    FOR_EACH (step, steps) {
        text_printf(text, "// %*s", 4 * depth, "");
        if (step->kind == STEP_LAUNCH)
            describe_launch(text, plan->launches.items[step->launch]);
        else if (step->kind == STEP_FETCH)
            text_printf(text, "read %s back\n", step->symbol->name);
        else if (step->kind == STEP_IF)
            text_printf(text, "if %s\n", expr_string(step->condition));
        else
            text_printf(text, "for %s from %s to %s by %lld\n", step->symbol->name,
                        expr_string(step->lower), expr_string(step->upper),
                        (long long)step->stride);
        describe_steps(text, plan, step->body, depth + 1);
    }
}

Text *describe_plan(const DevicePlan *plan) {
    Text *text = text_new();
    FOR_EACH (temporary, plan->temporaries) {
        const Variable *variable = temporary.symbol->variable;
        text_printf(text, "// allocate %s: %s of %s%s\n", temporary.symbol->name,
                    expr_string(temporary.elements), dtypes[variable->dtype].name,
                    variable->initializer ? ", with its first values" : "");
    }
    describe_steps(text, plan, plan->steps, 0);
    return text;
}
