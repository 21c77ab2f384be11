#include "runtime/sizes.h"

#include "base/limits.h"
#include "base/text.h"
#include "ir/print.h"
#include "ir/rewrite.h"
#include "runtime/deduce.h"

#include <inttypes.h>
#include <stdlib.h>

/* ---- Messages ---- */

static const char *name_of(const Parameter *parameter) {
    return parameter->variable->symbol->name;
}

static const char *numbers_string(int count, const int64_t *numbers) {
    Text *text = text_new();
    for (int index = 0; index < count; index++)
        text_printf(text, "%s%" PRId64, index ? ", " : "", numbers[index]);
    return format_string("(%s%s)", text_string(text), count == 1 ? "," : "");
}

/* "n = 5 from 'a', m = 2": the sizes in the expressions, and where each came from. */
static const char *sizes_string(const Call *call, int count, const Expr *const *exprs) {
    SymbolList sizes = {0};
    for (int index = 0; index < count; index++)
        expr_add_symbols(&sizes, exprs[index]);
    Text *text = text_new();
    FOR_EACH (size, sizes) {
        text_printf(text, "%s%s = %" PRId64, size_index ? ", " : "", size->name,
                    call->sizes[size->id]);
        int source = call->sources[size->id];
        if (source >= 0)
            text_printf(text, " from '%s'", name_of(&call->interface->parameters.items[source]));
    }
    return text_string(text);
}

/* "; it is declared as (n + 1, 3), with n = 5", or nothing if it is constant. */
static const char *declaration_string(const Call *call, int count, const Expr *const *exprs) {
    const char *sizes = sizes_string(call, count, exprs);
    Text *text = text_new();
    for (int index = 0; index < count; index++)
        text_printf(text, "%s%s", index ? ", " : "", expr_string(exprs[index]));
    return *sizes ? format_string("; the kernel declares (%s), with %s", text_string(text), sizes)
                  : "";
}

static _Noreturn void fail_unknown_size(const Symbol *size) {
    fail(PLM_ERROR_ARGUMENT,
         "argument '%s' is missing, and the arrays do not determine it; pass it by name",
         size->name);
}

static _Noreturn void fail_too_large(const Parameter *parameter) {
    fail(PLM_ERROR_ARGUMENT, "argument '%s' would be larger than any memory", name_of(parameter));
}

/* ---- Layouts ---- */

/* A size in the expression that has no value, or NULL. */
static const Symbol *unknown_in(const Call *call, const Expr *expr) {
    if (expr->kind == EXPR_NAME)
        return call->sources[expr->symbol->id] == SOURCE_NONE ? expr->symbol : NULL;
    const Symbol *unknown = NULL;
    for (int index = 0; index < expr->count && !unknown; index++)
        unknown = unknown_in(call, expr->args[index]);
    return unknown;
}

static int64_t evaluate(const Call *call, const Parameter *parameter, const Expr *expr,
                        int64_t scale) {
    int64_t value;
    if (!expr_evaluate(&value, expr, call->sizes) || __builtin_mul_overflow(value, scale, &value))
        fail(PLM_ERROR_ARGUMENT, "the layout of argument '%s' overflows or divides by 0%s",
             name_of(parameter), declaration_string(call, 1, &expr));
    return value;
}

static void evaluate_shape(int64_t *shape, const Call *call, const Parameter *parameter) {
    for (int axis = 0; axis < parameter->rank; axis++) {
        int64_t extent = evaluate(call, parameter, parameter->variable->shape[axis], 1);
        if (extent > LIMIT_EXTENT)
            fail_too_large(parameter);
        if (extent < -LIMIT_EXTENT)
            fail(PLM_ERROR_ARGUMENT, "argument '%s' has an extent below -2**52%s",
                 name_of(parameter),
                 declaration_string(call, parameter->rank, parameter->variable->shape));
        shape[axis] = extent < 0 ? 0 : extent;
    }
}

static void check_shape(const Call *call, const Parameter *parameter, const View *view) {
    int64_t shape[PLM_MAX_RANK] = {0};
    evaluate_shape(shape, call, parameter);
    if (memcmp(shape, view->shape, (size_t)view->rank * sizeof *shape) != 0)
        fail(PLM_ERROR_ARGUMENT, "argument '%s' must have shape %s, but has shape %s%s",
             name_of(parameter), numbers_string(view->rank, shape),
             numbers_string(view->rank, view->shape),
             declaration_string(call, view->rank, parameter->variable->shape));
}

static const char *strides_advice(const Call *call, const Parameter *parameter) {
    const Variable *variable = parameter->variable;
    if (variable->flags & PLM_ANY_STRIDES)
        return format_string("; strides are multiples of the element's size, here with %s",
                             sizes_string(call, parameter->rank, parameter->strides));
    if (variable->strides || variable->nesting)
        return declaration_string(call, parameter->rank, parameter->strides);
    return format_string("; pass a contiguous array in %s order, or declare strides=\"auto\"",
                         variable->flags & PLM_FORTRAN_ORDER ? "Fortran" : "C");
}

static void check_strides(const Call *call, const Parameter *parameter, const View *view) {
    int64_t strides[PLM_MAX_RANK];
    bool all_fit = true;
    for (int axis = 0; axis < view->rank; axis++) {
        strides[axis] = evaluate(call, parameter, parameter->strides[axis], view->item_size);
        all_fit &= view->shape[axis] <= 1 || strides[axis] == view->strides[axis];
    }
    if (!all_fit)
        fail(PLM_ERROR_ARGUMENT, "argument '%s' must have byte strides %s, but has %s%s",
             name_of(parameter), numbers_string(view->rank, strides),
             numbers_string(view->rank, view->strides), strides_advice(call, parameter));
    if (parameter->is_written && parameter->variable->strides && view_overlaps_itself(view))
        fail(PLM_ERROR_ARGUMENT,
             "argument '%s' is written, so it must not overlap itself, but it has shape %s and "
             "byte strides %s",
             name_of(parameter), numbers_string(view->rank, view->shape),
             numbers_string(view->rank, view->strides));
}

static void check_layout(Call *call, int index) {
    const Parameter *parameter = &call->interface->parameters.items[index];
    Argument *argument = &call->arguments[index];
    const View *view = &argument->view;
    check_shape(call, parameter, view);
    if (view->first != view->end)
        check_strides(call, parameter, view);
    const Expr *offset = parameter->variable->offset;
    argument->offset_bytes = offset ? evaluate(call, parameter, offset, view->item_size) : 0;
}

/* ---- The whole call ---- */

static void measure_and_deduce(Call *call) {
    job_name_kernel(call->interface->kernel->name);
    FOR_EACH (index, call->interface->arrays)
        if (call->arguments[index].is_set && !view_measure(&call->arguments[index].view))
            fail_too_large(&call->interface->parameters.items[index]);
    deduce_sizes(call);
}

static void pass_deduced_size(Call *call, int index) {
    const Parameter *parameter = &call->interface->parameters.items[index];
    const Symbol *size = parameter->variable->symbol;
    if (call->sources[size->id] == SOURCE_NONE)
        fail_unknown_size(size);
    if (!dtype_holds(parameter->dtype, call->sizes[size->id]))
        fail(PLM_ERROR_ARGUMENT, "argument '%s' must fit %s, but the arrays give %s", size->name,
             dtypes[parameter->dtype].name, sizes_string(call, 1, &size->expr));
    Argument *argument = &call->arguments[index];
    argument->integer = call->sizes[size->id];
    value_set_integer(&argument->value, parameter->dtype, argument->integer);
}

static void check_requirement(const Call *call, Requirement requirement) {
    int64_t holds;
    bool is_defined = expr_evaluate(&holds, requirement.condition, call->sizes);
    if (!is_defined || !holds)
        fail(PLM_ERROR_ARGUMENT, "%s: the call needs %s, but has %s%s", requirement.message,
             expr_string(requirement.condition), sizes_string(call, 1, &requirement.condition),
             is_defined ? "" : ", for which that overflows or divides by 0");
}

void sizes_check(Call *call) {
    const Interface *interface = call->interface;
    job_name_kernel(interface->kernel->name);
    FOR_EACH (parameter, interface->parameters)
        if (!call->arguments[parameter_index].is_set && !parameter.is_size)
            fail(PLM_ERROR_ARGUMENT, "argument '%s' is missing", name_of(&parameter));
    measure_and_deduce(call);
    for (int index = 0; index < interface->parameters.count; index++)
        if (!call->arguments[index].is_set)
            pass_deduced_size(call, index);
    FOR_EACH (size, interface->kernel->hidden_sizes)
        if (call->sources[size->id] == SOURCE_NONE)
            fail(PLM_ERROR_FORMAT, "the stored program is damaged: no array has the extent '%s'",
                 size->name);
    FOR_EACH (parameter, interface->parameters)
        if (parameter.is_array)
            check_layout(call, parameter_index);
    FOR_EACH (requirement, interface->kernel->requirements)
        check_requirement(call, requirement);
}

/* An input that was left out is the likelier reason for a size to be unknown. */
static void require_input_arrays(const Call *call) {
    FOR_EACH (index, call->interface->arrays) {
        const Parameter *parameter = &call->interface->parameters.items[index];
        unsigned flags = parameter->variable->flags;
        if (!call->arguments[index].is_set && (flags & PLM_INPUT || !(flags & PLM_OUTPUT)))
            fail(PLM_ERROR_ARGUMENT, "argument '%s' is missing", name_of(parameter));
    }
}

static void require_known_shape(const Call *call, const Parameter *parameter) {
    for (int axis = 0; axis < parameter->rank; axis++) {
        const Symbol *size = unknown_in(call, parameter->variable->shape[axis]);
        if (!size)
            continue;
        require_input_arrays(call);
        fail(PLM_ERROR_ARGUMENT,
             "argument '%s' is missing, and its shape depends on '%s', which the other "
             "arguments do not determine; pass %s",
             name_of(parameter), size->name,
             symbols_find(call->interface->kernel->hidden_sizes, size) < 0 ? "one of the two"
                                                                           : "the array");
    }
}

/* Strides that the sizes fix come first. The free ones then continue from the largest. */
static void choose_strides(View *view, const Call *call, const Parameter *parameter) {
    int64_t next = view->item_size;
    for (int are_free = 0; are_free <= 1; are_free++)
        for (int position = view->rank - 1; position >= 0; position--) {
            int axis = variable_axis_at(parameter->variable, position);
            const Expr *stride = parameter->strides[axis];
            if ((!parameter->variable->strides || unknown_in(call, stride)) != are_free)
                continue;
            view->strides[axis] =
                are_free ? next : evaluate(call, parameter, stride, view->item_size);
            int64_t span;
            if (__builtin_mul_overflow(view->strides[axis], view->shape[axis], &span) ||
                span == INT64_MIN)
                fail_too_large(parameter);
            next = llabs(span) > next ? llabs(span) : next;
        }
}

void sizes_layout(int64_t *shape, int64_t *strides, Call *call, int index) {
    const Parameter *parameter = &call->interface->parameters.items[index];
    measure_and_deduce(call);
    require_known_shape(call, parameter);
    int64_t chosen[2][PLM_MAX_RANK];
    View view = call->arguments[index].view;
    view.shape = chosen[0];
    view.strides = chosen[1];
    evaluate_shape(view.shape, call, parameter);
    choose_strides(&view, call, parameter);
    if (!view_measure(&view))
        fail_too_large(parameter);
    for (int axis = 0; axis < view.rank; axis++) {
        shape[axis] = view.shape[axis];
        strides[axis] = view.strides[axis];
    }
}
