#include "parse/match.h"

#include "base/limits.h"
#include "base/stack.h"
#include "base/text.h"
#include "ir/callee.h"
#include "ir/rewrite.h"
#include "ir/rules.h"
#include "parse/lexer.h"

#include <fnmatch.h>

typedef enum MatchKind {
    MATCH_ID,
    MATCH_TAG,
    MATCH_WRITES,
    MATCH_READS,
    MATCH_INAME,
    MATCH_KERNEL,
    MATCH_NOT,
    MATCH_ALL,
    MATCH_ANY
} MatchKind;

static const char *const field_names[] = {"id", "tag", "writes", "reads", "iname", "in_kernel"};
static const char pattern_stops[] = "()<>$#";

typedef struct Match {
    MatchKind kind;
    const char *pattern;
    LIST(struct Match *) operands;
} Match;

/* "..." stands for any number of levels, and has no match. */
struct StackMatch {
    LIST(Match *) levels;
    bool is_innermost_first;
    bool must_reach_end;
};

static Match *read_junction(Lexer *lexer, MatchKind kind, int depth);

static Match *match_new(MatchKind kind, const char *pattern) {
    Match *match = NEW(scratch(), Match);
    match->kind = kind;
    match->pattern = pattern;
    return match;
}

static const char *read_pattern(Lexer *lexer) {
    const char *pattern = lexer_take_word(lexer, pattern_stops);
    if (!*pattern)
        lexer_fail_expected(lexer, "a name, which may hold * and ?");
    return pattern;
}

static Match *read_field(Lexer *lexer) {
    for (int kind = 0; kind < COUNT_OF(field_names); kind++) {
        if (lexer_accept_word(lexer, field_names[kind])) {
            lexer_expect(lexer, ':');
            return match_new((MatchKind)kind, read_pattern(lexer));
        }
    }
    lexer_fail_expected(lexer, "id:, tag:, writes:, reads:, iname: or in_kernel:");
}

static Match *read_operand(Lexer *lexer, int depth) {
    Token opener = lexer->token;
    if (depth > LIMIT_EXPR_DEPTH)
        lexer_fail(lexer, opener.start, PLM_ERROR_LIMIT,
                   format_string("the match passes the limit of %d levels", LIMIT_EXPR_DEPTH));
    stack_require(depth);
    if (lexer_accept_word(lexer, "not")) {
        Match *match = match_new(MATCH_NOT, NULL);
        PUSH(scratch(), &match->operands, read_operand(lexer, depth + 1));
        return match;
    }
    if (!lexer_accept(lexer, '('))
        return read_field(lexer);
    Match *match = read_junction(lexer, MATCH_ANY, depth + 1);
    lexer_close(lexer, &opener);
    return match;
}

static Match *read_junction(Lexer *lexer, MatchKind kind, int depth) {
    Match *match = match_new(kind, NULL);
    do
        PUSH(scratch(), &match->operands,
             kind == MATCH_ANY ? read_junction(lexer, MATCH_ALL, depth)
                               : read_operand(lexer, depth));
    while (lexer_accept_operator(lexer, kind == MATCH_ANY ? EXPR_OR : EXPR_AND));
    return match;
}

static bool fits(const Match *match, const char *name) {
    return fnmatch(match->pattern, name, 0) == 0;
}

static bool writes_match(const Match *match, const Statement *statement) {
    ExprList writes = statement_writes(statement);
    FOR_EACH (write, writes)
        if (!symbol_is_effects(write->symbol) && fits(match, write->symbol->name))
            return true;
    return false;
}

static bool reads_match(const Match *match, Kernel *kernel, Statement *statement) {
    const Statement *expanded = statement_expanded(kernel, statement);
    SymbolList symbols = {0};
    for (int axis = 0; axis < expanded->target->count; axis++)
        expr_add_symbols(&symbols, expanded->target->args[axis]);
    expr_add_symbols(&symbols, expanded->value);
    if (expanded->guard)
        expr_add_symbols(&symbols, expanded->guard);
    FOR_EACH (symbol, symbols)
        if (symbol->kind == SYMBOL_VARIABLE && fits(match, symbol->name))
            return true;
    return false;
}

/* A level is a statement, or with `rule` an invocation, of which only the name is known. */
typedef struct Subject {
    Kernel *kernel;
    Statement *statement;
    const Symbol *rule;
} Subject;

static bool statement_field_matches(const Match *match, const Subject *subject) {
    Statement *statement = subject->statement;
    switch (match->kind) {
    case MATCH_ID:
        return fits(match, statement->id);
    case MATCH_WRITES:
        return writes_match(match, statement);
    case MATCH_READS:
        return reads_match(match, subject->kernel, statement);
    case MATCH_TAG:
        FOR_EACH (tag, statement->tags)
            if (fits(match, tag))
                return true;
        return false;
    default:
        FOR_EACH (loop, statement->loops)
            if (fits(match, loop.iname->name))
                return true;
        return false;
    }
}

static bool matches(const Match *match, const Subject *subject) {
    switch (match->kind) {
    case MATCH_NOT:
        return !matches(match->operands.items[0], subject);
    case MATCH_ALL:
    case MATCH_ANY:
        FOR_EACH (operand, match->operands)
            if (matches(operand, subject) == (match->kind == MATCH_ANY))
                return match->kind == MATCH_ANY;
        return match->kind == MATCH_ALL;
    case MATCH_KERNEL:
        return fits(match, subject->kernel->name);
    default:
        return subject->rule ? match->kind == MATCH_ID && fits(match, subject->rule->name)
                             : statement_field_matches(match, subject);
    }
}

StatementList match_statements(Kernel *kernel, const char *text) {
    Lexer lexer = lexer_new(text ? text : "", DIALECT_EXPRESSION);
    if (lexer.token.kind == TOKEN_END)
        return LIST_COPY(scratch(), kernel->statements);
    const Match *match = read_junction(&lexer, MATCH_ANY, 0);
    lexer_expect_end(&lexer);
    StatementList found = {0};
    FOR_EACH (statement, kernel->statements)
        if (matches(match, &(Subject){kernel, statement, NULL}))
            PUSH(scratch(), &found, statement);
    if (!found.count)
        fail(PLM_ERROR_NAME, "no statement matches '%s'", text);
    return found;
}

static Match *read_level(Lexer *lexer) {
    if (lexer->token.kind == TOKEN_ELLIPSIS) {
        lexer_advance(lexer);
        return NULL;
    }
    Token next = lexer_peek(lexer);
    if (token_is_mark(&next, ':') || token_is_mark(&lexer->token, '(') ||
        token_is_word(&lexer->token, "not"))
        return read_junction(lexer, MATCH_ANY, 0);
    return match_new(MATCH_ID, read_pattern(lexer));
}

StackMatch *parse_stack_match(const char *text) {
    StackMatch *stack = NEW(scratch(), StackMatch);
    Lexer lexer = lexer_new(text ? text : "", DIALECT_EXPRESSION);
    if (lexer.token.kind == TOKEN_END)
        return stack;
    PUSH(scratch(), &stack->levels, read_level(&lexer));
    stack->is_innermost_first = token_is_operator(&lexer.token, EXPR_LESS);
    while (lexer_accept_operator(&lexer, stack->is_innermost_first ? EXPR_LESS : EXPR_GREATER))
        PUSH(scratch(), &stack->levels, read_level(&lexer));
    stack->must_reach_end = lexer_accept(&lexer, '$');
    lexer_expect_end(&lexer);
    return stack;
}

bool stack_matches(const StackMatch *match, Kernel *kernel, Statement *statement,
                   SymbolList rules) {
    int frames = rules.count + 1;
    bool *reached = NEW_ARRAY(scratch(), bool, frames + 1); /* by the count of frames used up */
    reached[0] = true;
    for (int step = 0; step < match->levels.count; step++) {
        int level = match->is_innermost_first ? match->levels.count - 1 - step : step;
        const Match *wanted = match->levels.items[level];
        for (int used = 1; !wanted && used <= frames; used++)
            reached[used] |= reached[used - 1];
        for (int used = frames; wanted && used >= 0; used--) {
            Subject subject = {kernel, statement, used > 1 ? rules.items[used - 2] : NULL};
            reached[used] = used > 0 && reached[used - 1] && matches(wanted, &subject);
        }
    }
    for (int used = match->must_reach_end ? frames : 0; used <= frames; used++)
        if (reached[used])
            return true;
    return false;
}
