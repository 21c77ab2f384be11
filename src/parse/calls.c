/* Sub-arrays, call statements, verbatim C and `extern` lines. */
#include "parse/calls.h"

#include "base/hash.h"
#include "base/text.h"
#include "ir/callee.h"
#include "ir/print.h"
#include "ir/region.h"

/* ---- The draft ---- */

const Expr *draft_region(Kernel *kernel, const Expr *expr, int mode) {
    if (expr->kind == EXPR_REGION)
        return expr_node(kernel, EXPR_REGION, mode, expr->count, expr->args);
    return expr_is_access(expr) ? region_new(kernel, mode, expr, (SymbolList){0}) : expr;
}

const Expr *draft_subarray(Kernel *kernel, SymbolList swept, const Expr *access) {
    if (!expr_is_access(access) || (swept.count && !access->count))
        fail(PLM_ERROR_SYNTAX, "a sub-array needs an array with subscripts, not '%s'",
             expr_string(access));
    FOR_EACH (iname, swept)
        if (symbols_find(swept, iname) != iname_index)
            fail(PLM_ERROR_NAME, "a sub-array sweeps '%s' twice", iname->name);
    if (swept.count > PLM_MAX_RANK)
        fail(PLM_ERROR_LIMIT, "a sub-array passes the limit of rank %d", PLM_MAX_RANK);
    return region_new(kernel, REGION_READ, access, swept);
}

const Expr *draft_call(Kernel *kernel, Symbol *callee, ExprList assignees, ExprList arguments) {
    ExprList operands = {0};
    FOR_EACH (assignee, assignees) {
        if (assignee->kind != EXPR_REGION && !expr_is_access(assignee))
            fail(PLM_ERROR_USAGE, "an assignee must be a name, an element or a sub-array");
        PUSH(scratch(), &operands, draft_region(kernel, assignee, REGION_WRITE | REGION_ASSIGNEE));
    }
    FOR_EACH (argument, arguments)
        PUSH(scratch(), &operands, argument);
    return expr_named(kernel, EXPR_INVOKE, callee, operands.count, operands.items);
}

static void add_formals(Callee *callee, ExprList *kept, ExprList names, Text *identity) {
    FOR_EACH (name, names) {
        if (name->kind != EXPR_NAME)
            fail(PLM_ERROR_SYNTAX, "verbatim C reads and writes whole variables, not '%s'",
                 expr_string(name));
        bool is_new = true;
        FOR_EACH (formal, callee->formals)
            is_new &= formal.name != name->symbol->name;
        if (!is_new)
            continue;
        PUSH(scratch(), &callee->formals, (Formal){.name = name->symbol->name});
        PUSH(scratch(), kept, name);
        text_printf(identity, " %s", name->symbol->name);
    }
}

/* The callee is named after its content, so that kernels which are put together never clash. */
const Expr *draft_verbatim(Kernel *kernel, const char *code, ExprList writes, ExprList reads,
                           bool is_pure) {
    Callee callee = {.kind = CALLEE_VERBATIM, .has_effects = !is_pure, .code = code};
    Text *identity = text_new();
    text_printf(identity, "%d%s\n", is_pure, code);
    ExprList assignees = {0}, arguments = {0};
    add_formals(&callee, &assignees, writes, identity);
    add_formals(&callee, &arguments, reads, identity);
    unsigned long long hash = hash_bytes(identity->bytes, identity->length);
    Symbol *symbol = symbol_named(kernel, format_string("verbatim_%016llx", hash));
    callee_declare(kernel, symbol, callee);
    return draft_call(kernel, symbol, assignees, arguments);
}

/* ---- Text ---- */

const Expr *parser_read_subarray(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Token opener = lexer->token;
    SymbolList swept = {0};
    lexer_advance(lexer);
    while (!token_is_mark(&lexer->token, ']')) {
        PUSH(scratch(), &swept, parser_read_name(parser, "an iname"));
        if (!lexer_accept(lexer, ','))
            break;
    }
    lexer_close(lexer, &opener);
    lexer_expect(lexer, ':');
    Symbol *array = parser_read_name(parser, "the name of an array");
    return draft_subarray(parser->kernel, swept, parser_read_access(parser, array));
}

bool lexer_at_verbatim(const Lexer *lexer) {
    if (!token_is_word(&lexer->token, "pure"))
        return token_is_mark(&lexer->token, '`');
    Token next = lexer_peek(lexer);
    return token_is_mark(&next, '`');
}

static const char *read_code(Lexer *lexer) {
    const char *start = lexer->token.start + 1;
    const char *end = strchr(start, '`');
    if (!end)
        lexer_fail(lexer, lexer->token.start, PLM_ERROR_SYNTAX, "this backquote is never closed");
    for (const char *at = start; at < end; at++)
        if (*at == '\n') {
            lexer->line++;
            lexer->line_start = at + 1;
        }
    lexer->next = end + 1;
    lexer_advance(lexer);
    return arena_string(scratch(), start, (size_t)(end - start));
}

static ExprList read_arguments(Parser *parser) {
    if (!token_is_mark(&parser->lexer.token, '('))
        lexer_fail_expected(&parser->lexer, "the '(' of a call");
    ExprList arguments = parser_read_bracketed(parser);
    return LIST_COPY(scratch(), arguments);
}

static const Expr *read_assignee(Parser *parser) {
    if (lexer_accept_operator(&parser->lexer, EXPR_LESS))
        return parser_read_access(parser, parser_read_declaration(parser));
    return token_is_mark(&parser->lexer.token, '[')
               ? parser_read_subarray(parser)
               : parser_read_access(parser, parser_read_name(parser, "an assignee"));
}

const Expr *parser_read_call(Parser *parser, ExprList assignees) {
    Lexer *lexer = &parser->lexer;
    if (!lexer_at_verbatim(lexer)) {
        Symbol *callee = parser_read_name(parser, "the name of a kernel or a function");
        return draft_call(parser->kernel, callee, assignees, read_arguments(parser));
    }
    bool is_pure = lexer_accept_word(lexer, "pure");
    const char *code = read_code(lexer);
    return draft_verbatim(parser->kernel, code, assignees, read_arguments(parser), is_pure);
}

ExprList parser_read_assignees(Parser *parser, const Expr *first) {
    Lexer *lexer = &parser->lexer;
    ExprList assignees = {0};
    PUSH(scratch(), &assignees, first ? first : read_assignee(parser));
    while (lexer_accept(lexer, ',') && !token_is_mark(&lexer->token, '='))
        PUSH(scratch(), &assignees, read_assignee(parser));
    lexer_expect(lexer, '=');
    return assignees;
}

static Formal read_formal(Lexer *lexer) {
    if (lexer_accept_word(lexer, "pointer"))
        return (Formal){.name = ""};
    int access = lexer_accept_word(lexer, "in")      ? REGION_READ
                 : lexer_accept_word(lexer, "out")   ? REGION_WRITE
                 : lexer_accept_word(lexer, "inout") ? REGION_READ | REGION_WRITE
                                                     : 0;
    Formal formal = {"", lexer_read_dtype(lexer), access};
    const char *star = lexer->token.start;
    if (lexer_accept_operator(lexer, EXPR_PRODUCT) != (access != 0))
        lexer_fail(lexer, star, PLM_ERROR_SYNTAX,
                   "a pointer is written as in float64*, out float64* or inout float64*");
    return formal;
}

void parser_read_extern(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Callee callee = {.kind = CALLEE_FUNCTION, .has_effects = !lexer_accept_word(lexer, "pure")};
    if (!lexer_accept_word(lexer, "void"))
        callee.result = lexer_read_dtype(lexer);
    Symbol *symbol = parser_read_name(parser, "the name of a function");
    Token opener = lexer->token;
    if (lexer_accept(lexer, '(')) {
        while (!token_is_mark(&lexer->token, ')')) {
            PUSH(scratch(), &callee.formals, read_formal(lexer));
            if (!lexer_accept(lexer, ','))
                break;
        }
        lexer_close(lexer, &opener);
    } else if (callee.result == PLM_DTYPE_AUTO) {
        lexer_fail_expected(lexer, "'('");
    } else {
        callee = (Callee){.kind = CALLEE_CONSTANT, .result = callee.result};
    }
    callee_declare(parser->kernel, symbol, callee);
}
