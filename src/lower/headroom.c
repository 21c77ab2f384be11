/* The analyses take bounds, conditions and subscripts for exact integers, while the code computes
 * them in 64 bits. So a call must refuse the sizes at which they would wrap, such as the greatest
 * int64 in the place of "no limit". A rough magnitude clears most of them here, at no cost to
 * calls.
 *
 * Only results that decide something have to fit: a sum may wrap on its way. */
#include "base/limits.h"
#include "base/text.h"
#include "ir/affine.h"
#include "ir/function.h"
#include "lower/passes.h"
#include "poly/formula.h"

#include <math.h>

/* Later passes add the width of a vector or a work group to the bounds of its loop. */
enum { PARALLEL_SLACK = 1 << 20 };
/* A reach with more nodes is cut off, since each loop of a nest can multiply them. */
enum { LARGEST_REACH = 500 };
/* Data is not known before the kernel runs, and is taken to fit 32 bits. */
static const int64_t largest_datum = INT64_C(1) << 31;
static const double safe_magnitude = 0x1p62;

typedef struct Counter {
    const Node *loop;
    double magnitude;
    const Expr *reach[2]; /* by Extreme; NULL until it is needed */
} Counter;

typedef struct Headroom {
    Kernel *kernel;
    Table inames;  /* the Counter of each loop around the node in hand */
    Table extents; /* the sizes that an array's extent gives away */
    Table required;
    const Node *loop; /* whose bounds are in hand, or NULL */
    bool has_unbounded_size;
} Headroom;

/* ---- Rough magnitudes ---- */

static double argument_magnitude(const Headroom *room, const Symbol *argument) {
    if (dtypes[argument->variable->dtype].size < 8)
        return 0x1p32;
    return table_get(&room->extents, argument) ? 2.0 * (double)LIMIT_EXTENT : 0x1p63;
}

/* No value of the affine expression is further from 0. */
static double magnitude(const Headroom *room, const Expr *expr) {
    int64_t constant;
    if (!expr->holds && expr_evaluate(&constant, expr, NULL))
        return fabs((double)constant);
    if (expr->kind == EXPR_NAME) {
        const Counter *counter = table_get(&room->inames, expr->symbol);
        return counter                                  ? counter->magnitude
               : symbol_is_value_argument(expr->symbol) ? argument_magnitude(room, expr->symbol)
                                                        : (double)largest_datum;
    }
    if (expr->kind == EXPR_MODULO)
        return magnitude(room, expr->args[1]);
    if (expr->kind == EXPR_FLOOR_DIVIDE)
        return magnitude(room, expr->args[0]) / fmax(1, magnitude(room, expr->args[1])) + 1;
    double result = expr->kind == EXPR_PRODUCT;
    for (int arg = expr->kind == EXPR_SELECT; arg < expr->count; arg++) {
        const double next = magnitude(room, expr->args[arg]);
        result = expr->kind == EXPR_SUM       ? result + next
                 : expr->kind == EXPR_PRODUCT ? result * next
                                              : fmax(result, next);
    }
    return result;
}

/* ---- Reaches: how far an affine expression goes, in terms of the arguments ---- */

static const Expr *reach(Headroom *room, const Expr *expr, Extreme side);

static Extreme opposite(Extreme side) {
    return side == EXTREME_MAX ? EXTREME_MIN : EXTREME_MAX;
}

static const Expr *signed_towards(Kernel *kernel, int64_t value, Extreme side) {
    return expr_int(kernel, side == EXTREME_MAX ? value : -value);
}

static void require_within(Headroom *room, const Expr *value, Extreme side, const Expr *limit) {
    Kernel *kernel = room->kernel;
    const Expr *fits = expr_binary(
        kernel, side == EXTREME_MAX ? EXPR_LESS_EQUAL : EXPR_GREATER_EQUAL, value, limit);
    if (expr_is_bool(fits, true) || table_get(&room->required, fits))
        return;
    table_set(&room->required, fits, fits);
    const char *message =
        room->loop ? format_string("the loop '%s' counts in 64 bits", room->loop->iname->name)
                   : "conditions and subscripts are computed in 64 bits";
    if (value->kind == EXPR_INT)
        fail(PLM_ERROR_LIMIT, "%s, so it cannot run to %lld", message, (long long)value->integer);
    PUSH(&kernel->arena, &kernel->requirements, {fits, kernel_string(kernel, message)});
}

static const Expr *name_reach(Headroom *room, const Expr *name, Extreme side) {
    Counter *counter = table_get(&room->inames, name->symbol);
    if (!counter)
        return symbol_is_value_argument(name->symbol)
                   ? name
                   : signed_towards(room->kernel, largest_datum, side);
    if (!counter->reach[side]) {
        const Node *loop = counter->loop;
        const Expr *end = reach(room, side == EXTREME_MAX ? loop->upper : loop->lower, side);
        if (end->size > LARGEST_REACH) {
            const Expr *limit = signed_towards(room->kernel, INT64_C(1) << 40, side);
            require_within(room, end, side, limit);
            end = limit;
        }
        counter->reach[side] = end;
    }
    return counter->reach[side];
}

static bool is_modest(const Expr *expr) {
    return expr->kind == EXPR_INT && -largest_datum <= expr->integer &&
           expr->integer <= largest_datum;
}

/* A constant that caps the side is enough, and keeps the reaches of a tile's loops short. */
static const Expr *extremum_reach(Headroom *room, int function, const Expr *left, const Expr *right,
                                  Extreme side) {
    left = reach(room, left, side);
    right = reach(room, right, side);
    if ((function == FUNCTION_MIN) == (side == EXTREME_MAX) && is_modest(left) != is_modest(right))
        return is_modest(left) ? left : right;
    return left == right ? left : expr_extremum(room->kernel, function, left, right);
}

static const Expr *product_reach(Headroom *room, const Expr *product, Extreme side) {
    const Expr **factors = NEW_ARRAY(scratch(), const Expr *, product->count);
    int64_t constant;
    for (int arg = 0; arg < product->count; arg++)
        if (expr_evaluate(&constant, product->args[arg], NULL) && constant < 0)
            side = opposite(side);
    for (int arg = 0; arg < product->count; arg++)
        factors[arg] = reach(room, product->args[arg], side);
    return expr_node(room->kernel, EXPR_PRODUCT, 0, product->count, factors);
}

static const Expr *sum_reach(Headroom *room, const Expr *sum, Extreme side) {
    const Expr **terms = NEW_ARRAY(scratch(), const Expr *, sum->count);
    for (int arg = 0; arg < sum->count; arg++)
        terms[arg] = reach(room, sum->args[arg], side);
    return index_simplify(room->kernel, expr_node(room->kernel, EXPR_SUM, 0, sum->count, terms));
}

static const Expr *reach(Headroom *room, const Expr *expr, Extreme side) {
    Kernel *kernel = room->kernel;
    int64_t constant;
    if (!expr->holds && expr->kind != EXPR_MINUS && expr_evaluate(&constant, expr, NULL))
        return expr_int(kernel, constant);
    switch ((ExprKind)expr->kind) {
    case EXPR_NAME:
        return name_reach(room, expr, side);
    case EXPR_SUM:
        return sum_reach(room, expr, side);
    case EXPR_PRODUCT:
        return product_reach(room, expr, side);
    case EXPR_MINUS:
    case EXPR_NEGATE:
        return expr_unary(kernel, expr->kind, reach(room, expr->args[0], opposite(side)));
    case EXPR_FLOOR_DIVIDE:
        return expr_binary(kernel, EXPR_FLOOR_DIVIDE, reach(room, expr->args[0], side),
                           reach(room, expr->args[1], side));
    case EXPR_MODULO:
        return side == EXTREME_MAX ? reach(room, expr->args[1], side) : expr_int(kernel, 0);
    case EXPR_SELECT:
        return extremum_reach(room, side == EXTREME_MAX ? FUNCTION_MAX : FUNCTION_MIN,
                              expr->args[1], expr->args[2], side);
    default:
        if (expr->integer != FUNCTION_ABS)
            return extremum_reach(room, (int)expr->integer, expr->args[0], expr->args[1], side);
        return side == EXTREME_MIN
                   ? expr_int(kernel, 0)
                   : extremum_reach(room, FUNCTION_MAX, expr->args[0],
                                    expr_unary(kernel, EXPR_NEGATE, expr->args[0]), side);
    }
}

/* ---- The checks ---- */

/* The value must fit, with `above` added to it and with `below` taken off. */
static void require_room(Headroom *room, const Expr *value, int64_t below, int64_t above) {
    const bool is_computed =
        value->kind == EXPR_SUM || value->kind == EXPR_PRODUCT || value->kind == EXPR_NEGATE;
    if (!(is_computed || below || above) ||
        magnitude(room, value) + (double)above < safe_magnitude || !expr_is_affine(value))
        return;
    Kernel *kernel = room->kernel;
    if (is_computed || below)
        require_within(room, reach(room, value, EXTREME_MIN), EXTREME_MIN,
                       expr_int(kernel, INT64_MIN + below));
    if (is_computed || above)
        require_within(room, reach(room, value, EXTREME_MAX), EXTREME_MAX,
                       expr_int(kernel, INT64_MAX - above));
}

static bool decides_by_operands(const Expr *expr) {
    return expr_is_comparison(expr) || expr->kind == EXPR_FLOOR_DIVIDE ||
           expr->kind == EXPR_MODULO || (expr->kind == EXPR_CALL && expr->integer <= FUNCTION_ABS);
}

/* Outside a bound, what a remainder is taken of may wrap, as a hash does. */
static void check_operands(Headroom *room, const Expr *expr) {
    if (!expr->count || (expr->kind == EXPR_MODULO && !room->loop))
        return;
    const bool is_absolute = expr->kind == EXPR_CALL && expr->integer == FUNCTION_ABS;
    const bool is_exact = decides_by_operands(expr) &&
                          (expr_is_condition(expr) ? condition_is_affine : expr_is_affine)(expr);
    for (int arg = 0; arg < expr->count; arg++) {
        check_operands(room, expr->args[arg]);
        if (is_exact)
            require_room(room, expr->args[arg], is_absolute, 0);
    }
}

/* A value wraps as NumPy's would, except where it decides which element is reached. */
static void check_accesses(Headroom *room, const Expr *value) {
    if (!(value->holds & HAS_INDEX))
        return;
    const int deciding = value->kind == EXPR_SELECT                          ? 1
                         : value->kind == EXPR_AND || value->kind == EXPR_OR ? value->count - 1
                         : value->kind == EXPR_INDEX                         ? value->count
                                                                             : 0;
    for (int arg = 0; arg < value->count; arg++)
        (arg < deciding ? check_operands : check_accesses)(room, value->args[arg]);
}

static void check_loop(Headroom *room, const Node *loop) {
    const Tag tag = loop->iname->iname->tag;
    const int64_t slack = tag == TAG_NONE || loop->is_unrolled ? 0 : PARALLEL_SLACK;
    room->loop = loop;
    check_operands(room, loop->lower);
    check_operands(room, loop->upper);
    require_room(room, loop->lower, slack, slack);
    require_room(room, loop->upper, slack, loop->is_unrolled ? 0 : loop->step + slack);
    Counter *counter = NEW(scratch(), Counter);
    *counter =
        (Counter){.loop = loop,
                  .magnitude = fmax(magnitude(room, loop->lower), magnitude(room, loop->upper))};
    if (slack && 2 * counter->magnitude >= safe_magnitude)
        require_room(room, expr_subtract(room->kernel, loop->upper, loop->lower), slack, slack);
    table_set(&room->inames, loop->iname, counter);
    room->loop = NULL;
}

static void check_nodes(Headroom *room, NodeList nodes) {
    FOR_EACH (node, nodes) {
        if (node->kind == NODE_LOOP) {
            check_loop(room, node);
        } else if (node->kind == NODE_IF) {
            check_operands(room, node->condition);
        } else if (node->kind == NODE_ASSIGN && !node->fences && room->has_unbounded_size) {
            check_accesses(room, node->target);
            check_accesses(room, node->value);
        }
        check_nodes(room, node->body);
        check_nodes(room, node->otherwise);
    }
}

static void note_extents(Headroom *room, const Variable *array) {
    for (int axis = 0; axis < array->rank; axis++) {
        if (!array->shape[axis])
            continue;
        Affine form;
        affine_read(&form, array->shape[axis]);
        const Expr *size = form.overflowed || form.count != 1 ? NULL : form.terms[0].atom;
        if (size && size->kind == EXPR_NAME && fabs((double)form.constant) <= (double)LIMIT_EXTENT)
            table_set(&room->extents, size->symbol, size);
    }
}

void require_headroom(Kernel *kernel, NodeList nodes) {
    Headroom room = {.kernel = kernel};
    FOR_EACH (argument, kernel->arguments)
        note_extents(&room, argument->variable);
    FOR_EACH (argument, kernel->arguments)
        room.has_unbounded_size |= symbol_is_value_argument(argument) &&
                                   symbol_is_integer(argument) &&
                                   argument_magnitude(&room, argument) >= safe_magnitude;
    check_nodes(&room, nodes);
}
