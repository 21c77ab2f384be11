#include "runtime/deduce.h"

#include "base/text.h"
#include "ir/function.h"
#include "ir/print.h"
#include "ir/rewrite.h"

#include <inttypes.h>
#include <math.h>

enum { SEARCH_BITS = 48, SEARCH_STEPS = 4096 };

static const View *view_of(const Call *call, const Equation *equation) {
    return &call->arguments[equation->parameter].view;
}

/* The size that alone is missing from the equation of an array that is set, or NULL. */
static const Symbol *only_unknown(const Call *call, const Equation *equation) {
    const Symbol *unknown = NULL;
    if (!call->arguments[equation->parameter].is_set)
        return NULL;
    FOR_EACH (size, equation->sizes)
        if (call->sources[size->id] == SOURCE_NONE) {
            if (unknown)
                return NULL;
            unknown = size;
        }
    return unknown;
}

static int64_t observed(const Call *call, const Equation *equation) {
    const View *view = view_of(call, equation);
    return equation->is_stride ? view->strides[equation->axis] / view->item_size
                               : view->shape[equation->axis];
}

/* Whether the expression must equal what was observed. An empty axis stands for every extent up
 * to 0, and a stride that is never taken can be anything. */
static bool is_binding(const Call *call, const Equation *equation) {
    const View *view = view_of(call, equation);
    if (equation->is_stride)
        return view->first != view->end && view->shape[equation->axis] > 1;
    return view->shape[equation->axis] > 0;
}

static bool evaluate_at(int64_t *out, Call *call, const Expr *expr, const Symbol *size,
                        int64_t value) {
    call->sizes[size->id] = value;
    return expr_evaluate(out, expr, call->sizes);
}

/* ---- Linear equations ---- */

/* Of the expression as a polynomial in the size; 2 also for whatever is not one. */
static int degree(const Expr *expr, const Symbol *size) {
    if (expr->kind == EXPR_NAME)
        return expr->symbol == size;
    int total = 0;
    int highest = 0;
    for (int index = 0; index < expr->count; index++) {
        int operand = degree(expr->args[index], size);
        total += operand;
        highest = operand > highest ? operand : highest;
    }
    if (expr->kind == EXPR_SUM || expr->kind == EXPR_MINUS || expr->kind == EXPR_NEGATE)
        return highest;
    return total == 0 || (total == 1 && expr->kind == EXPR_PRODUCT) ? total : 2;
}

/* Rounds so that the expression does not pass what was observed. */
static bool solve_linear(Call *call, const Equation *equation, const Symbol *size) {
    int64_t at_zero;
    int64_t at_one;
    int64_t slope;
    int64_t rise;
    if (!evaluate_at(&at_zero, call, equation->expr, size, 0) ||
        !evaluate_at(&at_one, call, equation->expr, size, 1) ||
        __builtin_sub_overflow(at_one, at_zero, &slope) || slope == 0 ||
        __builtin_sub_overflow(observed(call, equation), at_zero, &rise) || rise == INT64_MIN)
        return false;
    int64_t value = rise / slope;
    if (value * slope > rise)
        value += slope > 0 ? -1 : 1;
    call->sizes[size->id] = value;
    return true;
}

/* ---- Other equations: bisect the size's range, and drop the parts that cannot hold ---- */

typedef struct Range {
    double low, high;
} Range;

static const Range everything = {-INFINITY, INFINITY};

static Range hull(double first, double second, double third, double fourth) {
    if (isnan(first) || isnan(second) || isnan(third) || isnan(fourth))
        return everything;
    return (Range){fmin(fmin(first, second), fmin(third, fourth)),
                   fmax(fmax(first, second), fmax(third, fourth))};
}

static Range combine(const Expr *expr, Range left, Range right) {
    if (expr->kind == EXPR_SUM)
        return (Range){left.low + right.low, left.high + right.high};
    if (expr->kind == EXPR_PRODUCT)
        return hull(left.low * right.low, left.low * right.high, left.high * right.low,
                    left.high * right.high);
    if (expr->kind == EXPR_FLOOR_DIVIDE && right.low > 0)
        return hull(floor(left.low / right.low), floor(left.low / right.high),
                    floor(left.high / right.low), floor(left.high / right.high));
    if (expr->kind == EXPR_MODULO && right.low > 0)
        return (Range){0, right.high - 1};
    if (expr->kind == EXPR_POWER && left.low >= 0 && right.low >= 1)
        return hull(pow(left.low, right.low), pow(left.low, right.high), pow(left.high, right.low),
                    pow(left.high, right.high));
    if (expr->kind == EXPR_CALL && expr->integer == FUNCTION_MIN)
        return (Range){fmin(left.low, right.low), fmin(left.high, right.high)};
    if (expr->kind == EXPR_CALL && expr->integer == FUNCTION_MAX)
        return (Range){fmax(left.low, right.low), fmax(left.high, right.high)};
    return everything;
}

typedef struct Search {
    Call *call;
    const Symbol *size;
    int budget;
    int solutions;
    int64_t solution;
} Search;

/* Holds every value of the expression while the size is in `sizes`. */
static Range range_of(const Search *search, const Expr *expr, Range sizes) {
    if (expr->kind == EXPR_NAME && expr->symbol == search->size)
        return sizes;
    if (expr->kind == EXPR_NAME || expr->kind == EXPR_INT) {
        int64_t value =
            expr->kind == EXPR_INT ? expr->integer : search->call->sizes[expr->symbol->id];
        return (Range){(double)value, (double)value};
    }
    if (expr->kind == EXPR_SELECT) {
        Range then = range_of(search, expr->args[1], sizes);
        Range otherwise = range_of(search, expr->args[2], sizes);
        return hull(then.low, then.high, otherwise.low, otherwise.high);
    }
    if (expr->count == 0)
        return everything;
    Range range = range_of(search, expr->args[0], sizes);
    if (expr->kind == EXPR_MINUS || expr->kind == EXPR_NEGATE)
        return (Range){-range.high, -range.low};
    for (int index = 1; index < expr->count; index++)
        range = combine(expr, range, range_of(search, expr->args[index], sizes));
    return expr->count > 1 ? range : everything;
}

static bool may_hold(Search *search, const Equation *equation, int64_t low, int64_t high) {
    int64_t wanted = observed(search->call, equation);
    bool is_exact = is_binding(search->call, equation);
    if (!is_exact && equation->is_stride)
        return true;
    if (low < high) {
        Range range = range_of(search, equation->expr, (Range){(double)low, (double)high});
        return !(range.low > (double)wanted || (is_exact && range.high < (double)wanted));
    }
    int64_t value;
    return evaluate_at(&value, search->call, equation->expr, search->size, low) &&
           (is_exact ? value == wanted : value <= 0);
}

/* Counts up to two values that suit every equation which lacks only this size. */
static void search_between(Search *search, int64_t low, int64_t high) {
    if (search->solutions > 1 || --search->budget < 0)
        return;
    FOR_EACH (equation, search->call->interface->equations)
        if (only_unknown(search->call, &equation) == search->size &&
            !may_hold(search, &equation, low, high))
            return;
    if (low == high) {
        search->solutions++;
        search->solution = low;
        return;
    }
    int64_t middle = low + (high - low) / 2;
    search_between(search, low, middle);
    search_between(search, middle + 1, high);
}

/* A negative size is considered only where no other fits. */
static bool solve_by_search(Call *call, const Equation *equation, const Symbol *size) {
    const int64_t limit = (int64_t)1 << SEARCH_BITS;
    Search search = {.call = call, .size = size, .budget = SEARCH_STEPS};
    search_between(&search, 0, limit);
    if (search.solutions == 0)
        search_between(&search, -limit, -1);
    if (search.budget < 0)
        return false;
    if (search.solutions == 0)
        fail(PLM_ERROR_ARGUMENT,
             "argument '%s' must have the %s %s on axis %d, but has %" PRId64
             ", and no value of '%s' fits that and the other arguments",
             call->interface->kernel->arguments.items[equation->parameter]->name,
             equation->is_stride ? "stride" : "extent", expr_string(equation->expr), equation->axis,
             observed(call, equation), size->name);
    call->sizes[size->id] = search.solution;
    return search.solutions == 1;
}

/* ---- The order of the attempts ---- */

typedef enum Method { METHOD_LINEAR, METHOD_SEARCH, METHOD_GUESS, METHOD_COUNT } Method;

/* The value that just empties the axis, unless another empty axis needs more. */
static bool guess(Call *call, const Equation *equation, const Symbol *size) {
    if (!solve_linear(call, equation, size))
        return false;
    FOR_EACH (other, call->interface->equations) {
        int64_t extent;
        if (!other.is_stride && only_unknown(call, &other) == size &&
            degree(other.expr, size) == 1 && expr_evaluate(&extent, other.expr, call->sizes) &&
            extent > 0 && !solve_linear(call, &other, size))
            return false;
    }
    return true;
}

static bool solve(Call *call, const Equation *equation, const Symbol *size, Method method) {
    if (degree(equation->expr, size) > 1)
        return method == METHOD_SEARCH && solve_by_search(call, equation, size);
    if (is_binding(call, equation))
        return solve_linear(call, equation, size);
    return method == METHOD_GUESS && guess(call, equation, size);
}

/* Whether anything was learnt. Only the first method is cheap and sure enough to go on with. */
static bool apply(Call *call, Method method) {
    bool has_learnt = false;
    FOR_EACH (equation, call->interface->equations) {
        const Symbol *size = only_unknown(call, &equation);
        if (size && solve(call, &equation, size, method)) {
            call->sources[size->id] = equation.parameter;
            has_learnt = true;
            if (method != METHOD_LINEAR)
                break;
        }
    }
    return has_learnt;
}

static void start_from_scalars(Call *call) {
    const Interface *interface = call->interface;
    for (uint32_t id = 0; id < interface->kernel->symbols.count; id++)
        call->sources[id] = SOURCE_NONE;
    FOR_EACH (parameter, interface->parameters) {
        const Argument *argument = &call->arguments[parameter_index];
        if (parameter.is_size && argument->is_set) {
            call->sizes[parameter.variable->symbol->id] = argument->integer;
            call->sources[parameter.variable->symbol->id] = SOURCE_CALLER;
        }
    }
    FOR_EACH (parameter, interface->parameters) {
        const Expr *offset = parameter.variable->offset;
        if (parameter.variable->flags & PLM_ANY_OFFSET && offset && offset->kind == EXPR_NAME &&
            call->sources[offset->symbol->id] == SOURCE_NONE) {
            call->sizes[offset->symbol->id] = 0;
            call->sources[offset->symbol->id] = parameter_index;
        }
    }
}

void deduce_sizes(Call *call) {
    start_from_scalars(call);
    for (Method method = METHOD_LINEAR; method < METHOD_COUNT;)
        method = apply(call, method) ? METHOD_LINEAR : method + 1;
}
