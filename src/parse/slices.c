/* Subscripts with slices, such as a[e, :, 1:n:2]. They are short for a sub-array. */
#include "ir/affine.h"
#include "parse/calls.h"
#include "parse/draft.h"

static bool at_part_end(const Lexer *lexer) {
    return token_is_mark(&lexer->token, ':') || token_is_mark(&lexer->token, ',') ||
           token_is_mark(&lexer->token, ']');
}

static const Expr *read_part(Parser *parser) {
    return at_part_end(&parser->lexer) ? NULL : parser_read_expression(parser);
}

static int64_t read_step(Parser *parser) {
    const char *start = parser->lexer.token.start;
    const Expr *step = lexer_accept(&parser->lexer, ':') ? read_part(parser) : NULL;
    if (step && (step->kind != EXPR_INT || !step->integer || step->integer == INT64_MIN))
        lexer_fail(&parser->lexer, start, PLM_ERROR_SYNTAX,
                   "the step of a slice must be an integer other than 0");
    return step ? step->integer : 1;
}

/* One past the axis's highest index. */
static const Expr *axis_end(Kernel *kernel, const Symbol *array, int axis) {
    const Variable *variable = symbol_variable(array);
    if (!variable || axis >= variable->rank || !variable->shape[axis] || variable->base ||
        (variable->flags & PLM_ONE_BASED))
        fail(
            PLM_ERROR_SHAPE,
            "a slice of '%s' leaves out an end, so the array needs a declared shape and the base 0",
            array->name);
    return index_simplify(kernel, variable->shape[axis]);
}

/* What follows the first colon. Gives the subscript, in a new iname that it adds to `swept`. */
static const Expr *read_slice(Parser *parser, const Symbol *array, int axis, const Expr *start,
                              SymbolList *swept) {
    Kernel *kernel = parser->kernel;
    const Expr *stop = read_part(parser);
    const int64_t step = read_step(parser);
    if (!start)
        start = step > 0 ? expr_int(kernel, 0)
                         : index_offset(kernel, axis_end(kernel, array, axis), -1);
    if (!stop)
        stop = step > 0 ? axis_end(kernel, array, axis) : expr_int(kernel, -1);
    const int64_t stride = step > 0 ? step : -step;
    const Expr *span =
        step > 0 ? index_add(kernel, stop, -1, start) : index_add(kernel, start, -1, stop);
    const Expr *count =
        stride == 1 ? span
                    : expr_binary(kernel, EXPR_FLOOR_DIVIDE, index_offset(kernel, span, stride - 1),
                                  expr_int(kernel, stride));
    Symbol *iname = symbol_fresh(kernel, "_slice");
    const Expr *range =
        expr_and(kernel, expr_binary(kernel, EXPR_LESS_EQUAL, expr_int(kernel, 0), iname->expr),
                 expr_binary(kernel, EXPR_LESS, iname->expr, count));
    draft_add_domain(parser->draft, (SymbolList){&iname, 1, 0}, range);
    PUSH(scratch(), swept, iname);
    return index_add(kernel, start, step, iname->expr);
}

const Expr *parser_read_sliced(Parser *parser, Symbol *array, ExprList indices, const Expr *first) {
    Lexer *lexer = &parser->lexer;
    if (!parser->draft)
        lexer_fail(lexer, lexer->token.start, PLM_ERROR_SYNTAX,
                   "a slice can only stand in a statement that calls a kernel or C");
    SymbolList swept = {0};
    for (const Expr *index = first;; index = read_part(parser)) {
        if (lexer_accept(lexer, ':'))
            index = read_slice(parser, array, indices.count, index, &swept);
        else if (!index)
            lexer_fail_expected(lexer, "a subscript");
        if (indices.count == PLM_MAX_RANK)
            fail(PLM_ERROR_LIMIT, "the subscript passes the limit of rank %d", PLM_MAX_RANK);
        PUSH(scratch(), &indices, index);
        if (!lexer_accept(lexer, ',') || token_is_mark(&lexer->token, ']'))
            break;
    }
    return draft_subarray(
        parser->kernel, swept,
        expr_named(parser->kernel, EXPR_INDEX, array, indices.count, indices.items));
}
