/* Only the build that wrote these bytes reads them, so the form is free to change. */
#include "runtime/device/plan_bytes.h"

#include "base/limits.h"
#include "base/stack.h"
#include "ir/function.h"

/* ---- Writing ---- */

static void put_expr(Text *text, const Expr *expr) {
    put_number(text, expr->kind);
    if (expr->kind == EXPR_NAME) {
        put_string(text, expr->symbol->name);
        return;
    }
    ENSURE(!expr_has_symbol(expr) && expr->kind != EXPR_REAL && expr->kind != EXPR_IMAGINARY);
    put_signed(text, expr->integer);
    put_number(text, (uint64_t)expr->count);
    for (int index = 0; index < expr->count; index++)
        put_expr(text, expr->args[index]);
}

static void put_temporary(Text *text, GlobalTemporary temporary) {
    const Variable *variable = temporary.symbol->variable;
    put_string(text, temporary.symbol->name);
    put_number(text, variable->dtype);
    put_block(text, variable->initializer
                        ? (Bytes){variable->initializer, variable->initializer_bytes}
                        : (Bytes){"", 0});
    put_expr(text, temporary.elements);
}

static void put_launch(Text *text, const Launch *launch) {
    put_string(text, launch->function);
    put_number(text, (uint64_t)launch->parameters.count);
    FOR_EACH (parameter, launch->parameters)
        put_string(text, parameter->name);
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        put_expr(text, launch->groups[axis]);
        put_number(text, (uint64_t)launch->items[axis]);
    }
}

static void put_steps(Text *text, StepList steps) {
    put_number(text, (uint64_t)steps.count);
    FOR_EACH (step, steps) {
        put_number(text, step->kind);
        if (step->kind == STEP_LAUNCH)
            put_number(text, (uint64_t)step->launch);
        if (step->kind == STEP_LOOP || step->kind == STEP_FETCH)
            put_string(text, step->symbol->name);
        if (step->kind == STEP_LOOP) {
            put_expr(text, step->lower);
            put_expr(text, step->upper);
            put_signed(text, step->stride);
        }
        if (step->kind == STEP_IF)
            put_expr(text, step->condition);
        put_steps(text, step->body);
    }
}

void plan_put(Text *text, const DevicePlan *plan) {
    put_number(text, (uint64_t)plan->temporaries.count);
    FOR_EACH (temporary, plan->temporaries)
        put_temporary(text, temporary);
    put_number(text, (uint64_t)plan->launches.count);
    FOR_EACH (launch, plan->launches)
        put_launch(text, launch);
    put_steps(text, plan->steps);
}

/* ---- Reading ---- */

static Symbol *take_symbol(Cursor *cursor, Kernel *kernel) {
    return symbol_named(kernel, take_string(cursor, scratch()));
}

static void require_depth(const Cursor *cursor, int depth) {
    format_expect(cursor, depth <= LIMIT_EXPR_DEPTH, "it is nested too deeply");
    stack_require(depth);
}

static bool is_for_the_host(ExprKind kind, int64_t integer, int count) {
    if (kind == EXPR_CALL)
        return integer >= 0 && integer < function_count && functions[integer].arity == count;
    if (kind == EXPR_CAST && (integer <= PLM_DTYPE_AUTO || integer >= DTYPE_COUNT))
        return false;
    return (kind == EXPR_INT || kind == EXPR_BOOL || kind == EXPR_CAST || kind >= EXPR_SELECT) &&
           count >= expr_kinds[kind].least_args && count <= expr_kinds[kind].most_args;
}

static const Expr *take_operand(Cursor *cursor, Kernel *kernel, int depth) {
    require_depth(cursor, depth);
    ExprKind kind = (ExprKind)take_below(cursor, EXPR_KIND_COUNT);
    if (kind == EXPR_NAME)
        return take_symbol(cursor, kernel)->expr;
    int64_t integer = take_signed(cursor);
    ExprList args = {0};
    for (int left = take_count(cursor); left > 0; left--)
        PUSH(scratch(), &args, take_operand(cursor, kernel, depth + 1));
    format_expect(cursor, is_for_the_host(kind, integer, args.count), "an operator is misused");
    if (kind == EXPR_INT || kind == EXPR_BOOL)
        return kind == EXPR_INT ? expr_int(kernel, integer) : expr_bool(kernel, integer);
    return expr_node(kernel, kind, integer, args.count, args.items);
}

static const Expr *take_expr(Cursor *cursor, Kernel *kernel) {
    return take_operand(cursor, kernel, 0);
}

static GlobalTemporary take_temporary(Cursor *cursor, Kernel *kernel) {
    Symbol *symbol = take_symbol(cursor, kernel);
    Variable *variable =
        variable_declare(kernel, symbol, PLM_TEMPORARY, (plm_dtype)take_below(cursor, DTYPE_COUNT));
    Bytes initializer = take_block(cursor);
    variable->initializer = arena_copy(&kernel->arena, initializer.start, initializer.length, 1);
    variable->initializer_bytes = initializer.length;
    return (GlobalTemporary){symbol, take_expr(cursor, kernel)};
}

static Launch *take_launch(Cursor *cursor, Kernel *kernel) {
    Launch *launch = NEW(&kernel->arena, Launch);
    launch->function = take_string(cursor, &kernel->arena);
    for (int left = take_count(cursor); left > 0; left--)
        PUSH(&kernel->arena, &launch->parameters, take_symbol(cursor, kernel));
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        launch->groups[axis] = take_expr(cursor, kernel);
        launch->items[axis] = take_below(cursor, INT32_MAX);
    }
    return launch;
}

static StepList take_steps(Cursor *cursor, const DevicePlan *plan, int depth) {
    require_depth(cursor, depth);
    Kernel *kernel = plan->kernel;
    StepList steps = {0};
    for (int left = take_count(cursor); left > 0; left--) {
        Step *step = NEW(&kernel->arena, Step);
        step->kind = (StepKind)take_below(cursor, STEP_FETCH + 1);
        if (step->kind == STEP_LAUNCH)
            step->launch = take_below(cursor, plan->launches.count);
        if (step->kind == STEP_LOOP || step->kind == STEP_FETCH)
            step->symbol = take_symbol(cursor, kernel);
        if (step->kind == STEP_LOOP) {
            step->lower = take_expr(cursor, kernel);
            step->upper = take_expr(cursor, kernel);
            step->stride = take_signed(cursor);
        }
        if (step->kind == STEP_IF)
            step->condition = take_expr(cursor, kernel);
        step->body = take_steps(cursor, plan, depth + 1);
        PUSH(&kernel->arena, &steps, step);
    }
    return steps;
}

DevicePlan plan_take(Cursor *cursor, Kernel *signature) {
    DevicePlan plan = {.kernel = signature};
    for (int left = take_count(cursor); left > 0; left--)
        PUSH(&signature->arena, &plan.temporaries, take_temporary(cursor, signature));
    for (int left = take_count(cursor); left > 0; left--)
        PUSH(&signature->arena, &plan.launches, take_launch(cursor, signature));
    plan.steps = take_steps(cursor, &plan, 0);
    return plan;
}
