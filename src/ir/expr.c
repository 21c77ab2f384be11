#include "ir/expr.h"

#include "ir/function.h"
#include "ir/intern.h"
#include "ir/rewrite.h"

#include <limits.h>
#include <string.h>

/* A longer chain stays one operand, so that growing a chain term by term takes linear time. */
enum { LONGEST_MERGED_CHAIN = 32 };

const KindInfo expr_kinds[EXPR_KIND_COUNT] = {
    [EXPR_INT] = {"int", PRECEDENCE_ATOM, 0, 0},
    [EXPR_REAL] = {"real", PRECEDENCE_ATOM, 0, 0},
    [EXPR_IMAGINARY] = {"imaginary", PRECEDENCE_ATOM, 0, 0},
    [EXPR_BOOL] = {"bool", PRECEDENCE_ATOM, 0, 0},
    [EXPR_NAME] = {"name", PRECEDENCE_ATOM, 0, 0},
    [EXPR_PARAMETER] = {"parameter", PRECEDENCE_ATOM, 0, 0},
    [EXPR_INDEX] = {"index", PRECEDENCE_ATOM, 0, PLM_MAX_RANK},
    [EXPR_INVOKE] = {"invoke", PRECEDENCE_ATOM, 0, INT_MAX},
    [EXPR_CALL] = {"call", PRECEDENCE_ATOM, 1, 3},
    [EXPR_CAST] = {"cast", PRECEDENCE_ATOM, 1, 2},
    [EXPR_REDUCE] = {"reduce", PRECEDENCE_ATOM, 1, INT_MAX},
    [EXPR_STAGED] = {"staged", PRECEDENCE_ATOM, 2, INT_MAX},
    [EXPR_EXTERNAL] = {"external", PRECEDENCE_ATOM, 0, INT_MAX},
    [EXPR_REGION] = {"region", PRECEDENCE_ATOM, 1, PLM_MAX_RANK + 1},
    [EXPR_WHOLE_AXIS] = {":", PRECEDENCE_ATOM, 0, 0},
    [EXPR_SELECT] = {"if", PRECEDENCE_SELECT, 3, 3},
    [EXPR_SUM] = {"+", PRECEDENCE_SUM, 2, INT_MAX},
    [EXPR_PRODUCT] = {"*", PRECEDENCE_PRODUCT, 2, INT_MAX},
    [EXPR_AND] = {"and", PRECEDENCE_AND, 2, INT_MAX},
    [EXPR_OR] = {"or", PRECEDENCE_OR, 2, INT_MAX},
    [EXPR_MINUS] = {"-", PRECEDENCE_SUM, 1, 1},
    [EXPR_NEGATE] = {"-", PRECEDENCE_UNARY, 1, 1},
    [EXPR_NOT] = {"not", PRECEDENCE_NOT, 1, 1},
    [EXPR_BIT_NOT] = {"~", PRECEDENCE_UNARY, 1, 1},
    [EXPR_DIVIDE] = {"/", PRECEDENCE_PRODUCT, 2, 2},
    [EXPR_FLOOR_DIVIDE] = {"//", PRECEDENCE_PRODUCT, 2, 2},
    [EXPR_MODULO] = {"%", PRECEDENCE_PRODUCT, 2, 2},
    [EXPR_POWER] = {"**", PRECEDENCE_POWER, 2, 2},
    [EXPR_EQUAL] = {"==", PRECEDENCE_COMPARE, 2, 2},
    [EXPR_NOT_EQUAL] = {"!=", PRECEDENCE_COMPARE, 2, 2},
    [EXPR_LESS] = {"<", PRECEDENCE_COMPARE, 2, 2},
    [EXPR_LESS_EQUAL] = {"<=", PRECEDENCE_COMPARE, 2, 2},
    [EXPR_GREATER] = {">", PRECEDENCE_COMPARE, 2, 2},
    [EXPR_GREATER_EQUAL] = {">=", PRECEDENCE_COMPARE, 2, 2},
    [EXPR_BIT_AND] = {"&", PRECEDENCE_BIT_AND, 2, 2},
    [EXPR_BIT_OR] = {"|", PRECEDENCE_BIT_OR, 2, 2},
    [EXPR_BIT_XOR] = {"^", PRECEDENCE_BIT_XOR, 2, 2},
    [EXPR_SHIFT_LEFT] = {"<<", PRECEDENCE_SHIFT, 2, 2},
    [EXPR_SHIFT_RIGHT] = {">>", PRECEDENCE_SHIFT, 2, 2},
};

const char *const reduction_names[PLM_REDUCE_MAX + 1] = {"sum", "product", "min", "max"};

const Expr *expr_int(Kernel *kernel, int64_t value) {
    return expr_intern(kernel, EXPR_INT, value, 0, NULL);
}

const Expr *expr_real(Kernel *kernel, double value) {
    const Expr bits = {.real = value};
    return expr_intern(kernel, EXPR_REAL, bits.integer, 0, NULL);
}

const Expr *expr_imaginary(Kernel *kernel, double value) {
    const Expr bits = {.real = value};
    return expr_intern(kernel, EXPR_IMAGINARY, bits.integer, 0, NULL);
}

const Expr *expr_bool(Kernel *kernel, bool value) {
    return expr_intern(kernel, EXPR_BOOL, value, 0, NULL);
}

const Expr *expr_named(Kernel *kernel, ExprKind kind, Symbol *symbol, int count,
                       const Expr *const *args) {
    Expr bits = {.integer = 0};
    bits.symbol = symbol;
    return expr_intern(kernel, kind, bits.integer, count, args);
}

static bool is_integer_literal(const Expr *expr) {
    return expr->kind == EXPR_INT || (expr->kind == EXPR_MINUS && expr->args[0]->kind == EXPR_INT);
}

static const Expr *fold_integers(Kernel *kernel, const Expr *expr) {
    if (expr->kind == EXPR_POWER && expr->args[1]->integer < 0)
        return expr_binary(kernel, EXPR_POWER, expr_real(kernel, (double)expr->args[0]->integer),
                           expr->args[1]);
    if ((expr->kind == EXPR_FLOOR_DIVIDE || expr->kind == EXPR_MODULO) && !expr->args[1]->integer)
        return expr_int(kernel, 0);
    int64_t value;
    if (!expr_evaluate(&value, expr, NULL))
        fail(PLM_ERROR_TYPE, "the constant result of '%s' does not fit a 64-bit integer",
             expr_kinds[expr->kind].spelling);
    return expr_is_condition(expr) ? expr_bool(kernel, value) : expr_int(kernel, value);
}

static bool folds_on_integers(ExprKind kind, int64_t integer) {
    if (kind == EXPR_CALL)
        return integer == FUNCTION_MIN || integer == FUNCTION_MAX || integer == FUNCTION_ABS;
    return kind >= EXPR_SUM && kind != EXPR_MINUS && kind != EXPR_DIVIDE;
}

/* `head` followed by `tail`, as one chain. */
static const Expr *join_chain(Kernel *kernel, ExprKind kind, int head_count,
                              const Expr *const *head, int tail_count, const Expr *const *tail) {
    const Expr *few[2 * LONGEST_MERGED_CHAIN];
    int count = head_count + tail_count;
    const Expr **all = count <= COUNT_OF(few) ? few : NEW_ARRAY(scratch(), const Expr *, count);
    for (int arg = 0; arg < count; arg++)
        all[arg] = arg < head_count ? head[arg] : tail[arg - head_count];
    return expr_intern(kernel, kind, 0, count, all);
}

/* NULL if no operand of the `and` or `or` is a constant. */
static const Expr *fold_logic(Kernel *kernel, ExprKind kind, int count, const Expr *const *args) {
    bool decisive = kind == EXPR_OR;
    int constants = 0;
    for (int arg = 0; arg < count; arg++) {
        if (expr_is_bool(args[arg], decisive))
            return args[arg];
        constants += args[arg]->kind == EXPR_BOOL;
    }
    if (!constants)
        return NULL;
    ExprList open = {0};
    for (int arg = 0; arg < count; arg++)
        if (args[arg]->kind != EXPR_BOOL)
            PUSH(scratch(), &open, args[arg]);
    if (open.count == 0)
        return expr_bool(kernel, !decisive);
    if (open.count == 1)
        return expr_is_condition(open.items[0]) ? open.items[0]
                                                : expr_cast(kernel, PLM_BOOL, open.items[0]);
    return expr_node(kernel, kind, 0, open.count, open.items);
}

static const Expr *chain_node(Kernel *kernel, ExprKind kind, int count, const Expr *const *args) {
    const Expr *folded = kind >= EXPR_AND ? fold_logic(kernel, kind, count, args) : NULL;
    if (folded)
        return folded;
    int literals = 0;
    while (literals < count && is_integer_literal(args[literals]))
        literals++;
    if (literals > 1) {
        folded = fold_integers(kernel, expr_intern(kernel, kind, 0, literals, args));
        return literals == count
                   ? folded
                   : join_chain(kernel, kind, 1, &folded, count - literals, args + literals);
    }
    if (args[0]->kind == kind && args[0]->count < LONGEST_MERGED_CHAIN)
        return join_chain(kernel, kind, args[0]->count, args[0]->args, count - 1, args + 1);
    return expr_intern(kernel, kind, 0, count, args);
}

const Expr *expr_node(Kernel *kernel, ExprKind kind, int64_t integer, int count,
                      const Expr *const *args) {
    if (kind >= EXPR_SUM && kind <= EXPR_OR)
        return count == 1 ? args[0] : chain_node(kernel, kind, count, args);
    if (kind == EXPR_NOT && args[0]->kind == EXPR_BOOL)
        return expr_bool(kernel, !args[0]->integer);
    /* A conditional's type depends on both sides, so it folds only if they agree. */
    if (kind == EXPR_SELECT && args[0]->kind == EXPR_BOOL && args[1]->kind == EXPR_INT &&
        args[2]->kind == EXPR_INT)
        return args[args[0]->integer ? 1 : 2];
    const Expr *expr = expr_intern(kernel, kind, integer, count, args);
    bool is_constant = folds_on_integers(kind, integer);
    for (int arg = 0; is_constant && arg < count; arg++)
        is_constant = args[arg]->kind == EXPR_INT;
    return is_constant ? fold_integers(kernel, expr) : expr;
}

const Expr *expr_unary(Kernel *kernel, ExprKind kind, const Expr *operand) {
    return expr_node(kernel, kind, 0, 1, &operand);
}

const Expr *expr_binary(Kernel *kernel, ExprKind kind, const Expr *left, const Expr *right) {
    return expr_node(kernel, kind, 0, 2, (const Expr *[]){left, right});
}

const Expr *expr_subtract(Kernel *kernel, const Expr *left, const Expr *right) {
    return expr_binary(kernel, EXPR_SUM, left, expr_unary(kernel, EXPR_MINUS, right));
}

const Expr *expr_select(Kernel *kernel, const Expr *condition, const Expr *then,
                        const Expr *otherwise) {
    return expr_node(kernel, EXPR_SELECT, 0, 3, (const Expr *[]){condition, then, otherwise});
}

const Expr *expr_cast(Kernel *kernel, plm_dtype dtype, const Expr *value) {
    return expr_node(kernel, EXPR_CAST, dtype, 1, &value);
}

const Expr *expr_extremum(Kernel *kernel, int function, const Expr *left, const Expr *right) {
    return expr_node(kernel, EXPR_CALL, function, 2, (const Expr *[]){left, right});
}

const Expr *expr_with_args(Kernel *kernel, const Expr *like, const Expr *const *args) {
    return expr_node(kernel, (ExprKind)like->kind, like->integer, like->count, args);
}

const Expr *expr_and(Kernel *kernel, const Expr *left, const Expr *right) {
    if (!left || expr_is_bool(left, true))
        return right ? right : expr_bool(kernel, true);
    if (!right || expr_is_bool(right, true) || left == right)
        return left;
    return expr_binary(kernel, EXPR_AND, left, right);
}

const Expr *expr_or(Kernel *kernel, const Expr *left, const Expr *right) {
    if (!left || !right)
        return expr_bool(kernel, true);
    if (expr_is_bool(left, false))
        return right;
    if (expr_is_bool(right, false) || left == right)
        return left;
    return expr_binary(kernel, EXPR_OR, left, right);
}

const Expr *expr_not(Kernel *kernel, const Expr *condition) {
    if (!condition)
        return expr_bool(kernel, false);
    if (condition->kind == EXPR_NOT)
        return condition->args[0];
    return expr_unary(kernel, EXPR_NOT, condition);
}

const Expr *expr_all(Kernel *kernel, ExprList conditions) {
    if (!conditions.count)
        return expr_bool(kernel, true);
    return expr_node(kernel, EXPR_AND, 0, conditions.count, conditions.items);
}

void expr_add_conjuncts(ExprList *conjuncts, const Expr *condition) {
    if (condition->kind == EXPR_AND)
        for (int arg = 0; arg < condition->count; arg++)
            expr_add_conjuncts(conjuncts, condition->args[arg]);
    else if (!expr_is_bool(condition, true))
        PUSH(scratch(), conjuncts, condition);
}

ExprList expr_conjuncts(const Expr *condition) {
    ExprList conjuncts = {0};
    if (condition)
        expr_add_conjuncts(&conjuncts, condition);
    return conjuncts;
}

int exprs_find(ExprList list, const Expr *expr) {
    FOR_EACH (item, list)
        if (item == expr)
            return item_index;
    return -1;
}
