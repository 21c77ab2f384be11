/* The builder's expressions. */
#include "builder.h"

#include "base/text.h"
#include "parse/calls.h"
#include "parse/parse.h"

#include <math.h>

/* The body of a function that returns an expression, or NULL on failure. */
#define BUILD_EXPR(...)                                                                            \
    BUILDER_JOB((builder_leave(builder), NULL));                                                   \
    const Expr *result = (__VA_ARGS__);                                                            \
    builder_leave(builder);                                                                        \
    return result

const plm_expr *plm_expr_int(plm_builder *builder, int64_t value) {
    BUILD_EXPR(expr_int(builder->draft.kernel, value));
}

const plm_expr *plm_expr_real(plm_builder *builder, double value) {
    BUILD_EXPR(expr_real(builder->draft.kernel, value));
}

static const Expr *complex_literal(Kernel *kernel, double real, double imaginary) {
    const Expr *part = expr_imaginary(kernel, imaginary);
    return real == 0 && !signbit(real)
               ? part
               : expr_binary(kernel, EXPR_SUM, expr_real(kernel, real), part);
}

const plm_expr *plm_expr_complex(plm_builder *builder, double real, double imaginary) {
    BUILD_EXPR(complex_literal(builder->draft.kernel, real, imaginary));
}

const plm_expr *plm_expr_bool(plm_builder *builder, int value) {
    BUILD_EXPR(expr_bool(builder->draft.kernel, value != 0));
}

const plm_expr *plm_expr_name(plm_builder *builder, const char *name) {
    BUILD_EXPR(builder_name(builder, name)->expr);
}

static const Expr *named_node(plm_builder *builder, ExprKind kind, const char *name, int count,
                              const Expr *const *args) {
    builder_check_exprs(builder, count, args);
    return expr_named(builder->draft.kernel, kind, builder_name(builder, name), count, args);
}

const plm_expr *plm_expr_index(plm_builder *builder, const char *array, int rank,
                               const plm_expr *const *indices) {
    BUILD_EXPR(require_in_range("the rank", rank, 0, PLM_MAX_RANK),
               named_node(builder, rank ? EXPR_INDEX : EXPR_NAME, array, rank, indices));
}

const plm_expr *plm_expr_call(plm_builder *builder, const char *callee, int count,
                              const plm_expr *const *arguments) {
    BUILD_EXPR(named_node(builder, EXPR_INVOKE, callee, count, arguments));
}

static const ExprKind kinds_of_operators[] = {
    [PLM_OP_ADD] = EXPR_SUM,
    [PLM_OP_SUBTRACT] = EXPR_SUM,
    [PLM_OP_MULTIPLY] = EXPR_PRODUCT,
    [PLM_OP_AND] = EXPR_AND,
    [PLM_OP_OR] = EXPR_OR,
    [PLM_OP_DIVIDE] = EXPR_DIVIDE,
    [PLM_OP_FLOOR_DIVIDE] = EXPR_FLOOR_DIVIDE,
    [PLM_OP_MODULO] = EXPR_MODULO,
    [PLM_OP_POWER] = EXPR_POWER,
    [PLM_OP_EQUAL] = EXPR_EQUAL,
    [PLM_OP_NOT_EQUAL] = EXPR_NOT_EQUAL,
    [PLM_OP_LESS] = EXPR_LESS,
    [PLM_OP_LESS_EQUAL] = EXPR_LESS_EQUAL,
    [PLM_OP_GREATER] = EXPR_GREATER,
    [PLM_OP_GREATER_EQUAL] = EXPR_GREATER_EQUAL,
    [PLM_OP_BIT_AND] = EXPR_BIT_AND,
    [PLM_OP_BIT_OR] = EXPR_BIT_OR,
    [PLM_OP_BIT_XOR] = EXPR_BIT_XOR,
    [PLM_OP_SHIFT_LEFT] = EXPR_SHIFT_LEFT,
    [PLM_OP_SHIFT_RIGHT] = EXPR_SHIFT_RIGHT,
    [PLM_OP_NEGATE] = EXPR_NEGATE,
    [PLM_OP_NOT] = EXPR_NOT,
    [PLM_OP_BIT_NOT] = EXPR_BIT_NOT,
    [PLM_OP_SELECT] = EXPR_SELECT,
};

static const Expr *apply(plm_builder *builder, plm_op op, int count, const Expr *const *operands) {
    Kernel *kernel = builder->draft.kernel;
    require_in_range("the operator", (int)op, 0, COUNT_OF(kinds_of_operators) - 1);
    ExprKind kind = kinds_of_operators[op];
    require_in_range("the number of operands", count, expr_kinds[kind].least_args,
                     expr_kinds[kind].most_args);
    builder_check_exprs(builder, count, operands);
    if (op != PLM_OP_SUBTRACT)
        return expr_node(kernel, kind, 0, count, operands);
    const Expr **terms = NEW_ARRAY(scratch(), const Expr *, count);
    for (int index = 0; index < count; index++)
        terms[index] = index ? expr_unary(kernel, EXPR_MINUS, operands[index]) : operands[index];
    return expr_node(kernel, kind, 0, count, terms);
}

const plm_expr *plm_expr_apply(plm_builder *builder, plm_op op, int count,
                               const plm_expr *const *operands) {
    BUILD_EXPR(apply(builder, op, count, operands));
}

const plm_expr *plm_expr_cast(plm_builder *builder, plm_dtype dtype, const plm_expr *value) {
    BUILD_EXPR(require_in_range("the type", (int)dtype, PLM_BOOL, DTYPE_COUNT - 1),
               expr_cast(builder->draft.kernel, dtype, builder_expr(builder, value)));
}

static const Expr *reduce(plm_builder *builder, plm_reduction reduction, const char *inames,
                          const Expr *body) {
    require_in_range("the reduction", (int)reduction, 0, PLM_REDUCE_MAX);
    SymbolList symbols = builder_names(builder, inames);
    if (!symbols.count)
        fail(PLM_ERROR_USAGE, "a reduction needs an iname");
    ExprList args = {0};
    PUSH(scratch(), &args, builder_expr(builder, body));
    FOR_EACH (iname, symbols)
        PUSH(scratch(), &args, iname->expr);
    return expr_node(builder->draft.kernel, EXPR_REDUCE, reduction, args.count, args.items);
}

const plm_expr *plm_expr_reduce(plm_builder *builder, plm_reduction reduction, const char *inames,
                                const plm_expr *body) {
    BUILD_EXPR(reduce(builder, reduction, inames, body));
}

const plm_expr *plm_expr_subarray(plm_builder *builder, const char *inames,
                                  const plm_expr *access) {
    BUILD_EXPR(draft_subarray(builder->draft.kernel, builder_names(builder, inames),
                              builder_expr(builder, access)));
}

const plm_expr *plm_expr_parse(plm_builder *builder, const char *text) {
    BUILD_EXPR(REQUIRE(text), parse_expression(builder->draft.kernel, text));
}
