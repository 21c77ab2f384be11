#include "parse/lexer.h"

#include "base/text.h"

enum { QUOTE_REACH = 60, LONGEST_QUOTED_TOKEN = 40 };

static const char byte_order_mark[] = "\xEF\xBB\xBF";
static const char no_break_space[] = "\xC2\xA0";

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static bool is_continuation_byte(char character) {
    return (character & 0xC0) == 0x80;
}

static size_t line_end_length(const char *text) {
    if (*text == '\r')
        return text[1] == '\n' ? 2 : 1;
    return *text == '\n';
}

static const char *start_line(Lexer *lexer, const char *line_end) {
    lexer->line++;
    lexer->line_start = line_end + line_end_length(line_end);
    return lexer->line_start;
}

static const char *skip_blanks(Lexer *lexer, const char *cursor) {
    for (;;) {
        if (*cursor == ' ' || *cursor == '\t' || *cursor == '\f') {
            cursor++;
        } else if (*cursor == no_break_space[0] && cursor[1] == no_break_space[1]) {
            cursor += strlen(no_break_space);
        } else if (*cursor == '#') {
            cursor += strcspn(cursor, "\r\n");
        } else if (*cursor == '\\') {
            const char *after = cursor + 1 + strspn(cursor + 1, " \t");
            if (!line_end_length(after))
                return cursor;
            cursor = start_line(lexer, after);
        } else if (line_end_length(cursor) &&
                   (lexer->open_brackets > 0 || lexer->dialect != DIALECT_STATEMENTS)) {
            cursor = start_line(lexer, cursor);
        } else {
            return cursor;
        }
    }
}

/* Takes in trailing letters and points, so that the parser sees all of a malformed number. */
static const char *skip_number(const char *start, Dialect dialect) {
    const char *cursor = start;
    if (dialect == DIALECT_ISL)
        return start + strspn(start, "0123456789");
    bool is_hexadecimal = start[0] == '0' && (start[1] | ' ') == 'x';
    while (is_name_character(*cursor) || *cursor == '.' ||
           ((*cursor == '+' || *cursor == '-') && (cursor[-1] | ' ') == 'e' && !is_hexadecimal))
        cursor++;
    return cursor;
}

static void set_token(Token *token, TokenKind kind, ExprKind operation, size_t length) {
    token->kind = kind;
    token->operation = operation;
    token->length = length;
}

static void scan_name(Token *token) {
    const char *cursor = token->start;
    while (is_name_character(*cursor))
        cursor++;
    set_token(token, TOKEN_NAME, EXPR_NAME, (size_t)(cursor - token->start));
    if (token_is_word(token, "and"))
        set_token(token, TOKEN_OPERATOR, EXPR_AND, token->length);
    else if (token_is_word(token, "or"))
        set_token(token, TOKEN_OPERATOR, EXPR_OR, token->length);
}

/* What a character means alone, doubled, and before '='. EXPR_INT stands for nothing. */
static const struct {
    uint8_t alone, doubled, before_equals;
    bool updates;
} operators[128] = {
    ['+'] = {EXPR_SUM, EXPR_INT, EXPR_INT, true},
    ['-'] = {EXPR_MINUS, EXPR_INT, EXPR_INT, true},
    ['*'] = {EXPR_PRODUCT, EXPR_POWER, EXPR_INT, true},
    ['/'] = {EXPR_DIVIDE, EXPR_FLOOR_DIVIDE, EXPR_INT, true},
    ['%'] = {EXPR_MODULO, EXPR_INT, EXPR_INT, false},
    ['&'] = {EXPR_BIT_AND, EXPR_INT, EXPR_INT, false},
    ['|'] = {EXPR_BIT_OR, EXPR_INT, EXPR_INT, false},
    ['^'] = {EXPR_BIT_XOR, EXPR_INT, EXPR_INT, false},
    ['<'] = {EXPR_LESS, EXPR_SHIFT_LEFT, EXPR_LESS_EQUAL, false},
    ['>'] = {EXPR_GREATER, EXPR_SHIFT_RIGHT, EXPR_GREATER_EQUAL, false},
    ['='] = {EXPR_INT, EXPR_EQUAL, EXPR_INT, false},
    ['!'] = {EXPR_INT, EXPR_INT, EXPR_NOT_EQUAL, false},
};

static void scan_punctuation(Token *token) {
    const char *text = token->start;
    unsigned char first = (unsigned char)text[0];
    set_token(token, TOKEN_MARK, EXPR_INT, 1);
    if (first >= COUNT_OF(operators)) {
        while (is_continuation_byte(text[token->length]))
            token->length++;
    } else if (first == '-' && text[1] == '>') {
        set_token(token, TOKEN_ARROW, EXPR_INT, 2);
    } else if (first == ':' && text[1] == '=') {
        set_token(token, TOKEN_DEFINE, EXPR_INT, 2);
    } else if (first == '.' && text[1] == '.' && text[2] == '.') {
        set_token(token, TOKEN_ELLIPSIS, EXPR_INT, 3);
    } else if (text[1] == text[0] && operators[first].doubled) {
        set_token(token, TOKEN_OPERATOR, operators[first].doubled, 2);
    } else if (text[1] == '=' && operators[first].before_equals) {
        set_token(token, TOKEN_OPERATOR, operators[first].before_equals, 2);
    } else if (text[1] == '=' && operators[first].updates) {
        set_token(token, TOKEN_UPDATE, operators[first].alone, 2);
    } else if (operators[first].alone) {
        set_token(token, TOKEN_OPERATOR, operators[first].alone, 1);
    }
}

static void scan(Lexer *lexer) {
    Token *token = &lexer->token;
    const char *start = skip_blanks(lexer, lexer->next);
    token->start = start;
    token->place = (Place){lexer->line, (int)(start - lexer->line_start) + 1};
    if (is_digit(*start) || (*start == '.' && is_digit(start[1]) && lexer->dialect != DIALECT_ISL))
        set_token(token, TOKEN_NUMBER, EXPR_INT,
                  (size_t)(skip_number(start, lexer->dialect) - start));
    else if (is_name_character(*start))
        scan_name(token);
    else if (!*start)
        set_token(token, TOKEN_END, EXPR_INT, 0);
    else if (line_end_length(start))
        set_token(token, TOKEN_NEWLINE, EXPR_INT, (size_t)(start_line(lexer, start) - start));
    else
        scan_punctuation(token);
    lexer->next = start + token->length;
}

Lexer lexer_new(const char *text, Dialect dialect) {
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    Lexer lexer = {.text = text, .next = text, .line_start = text, .line = 1, .dialect = dialect};
    scan(&lexer);
    return lexer;
}

void lexer_advance(Lexer *lexer) {
    if (lexer->token.kind == TOKEN_MARK) {
        char mark = *lexer->token.start;
        lexer->open_brackets += mark == '(' || mark == '[' || mark == '{';
        lexer->open_brackets -= mark == ')' || mark == ']' || mark == '}';
    }
    scan(lexer);
}

Token lexer_peek(const Lexer *lexer) {
    Lexer ahead = *lexer;
    lexer_advance(&ahead);
    return ahead.token;
}

const char *lexer_take_word(Lexer *lexer, const char *stops) {
    const char *start = lexer->token.start;
    size_t length = 0;
    while ((unsigned char)start[length] > ' ' && !strchr(stops, start[length]))
        length++;
    if (length) {
        lexer->next = start + length;
        scan(lexer);
    }
    return arena_string(scratch(), start, length);
}

static bool advance_if(Lexer *lexer, bool matches) {
    if (matches)
        lexer_advance(lexer);
    return matches;
}

bool lexer_accept(Lexer *lexer, char mark) {
    return advance_if(lexer, token_is_mark(&lexer->token, mark));
}

bool lexer_accept_operator(Lexer *lexer, ExprKind operation) {
    return advance_if(lexer, token_is_operator(&lexer->token, operation));
}

bool lexer_accept_word(Lexer *lexer, const char *word) {
    return advance_if(lexer, token_is_word(&lexer->token, word));
}

void lexer_expect(Lexer *lexer, char mark) {
    if (!lexer_accept(lexer, mark))
        lexer_fail_expected(lexer, format_string("'%c'", mark));
}

void lexer_close(Lexer *lexer, const Token *opener) {
    char open = *opener->start;
    const char *close = open == '(' ? ")" : open == '[' ? "]" : "}";
    if (lexer_accept(lexer, *close))
        return;
    if (lexer->token.kind == TOKEN_END || lexer->token.place.line != opener->place.line)
        lexer_fail(lexer, opener->start, PLM_ERROR_SYNTAX,
                   format_string("this '%c' is not closed by a '%s'", open, close));
    lexer_fail_expected(lexer, format_string("'%s'", close));
}

void lexer_expect_end(const Lexer *lexer) {
    if (lexer->token.kind != TOKEN_END)
        lexer_fail_expected(lexer, "the end of the text");
}

static int count_characters(const char *start, const char *end) {
    int count = 0;
    for (; start < end; start++)
        count += !is_continuation_byte(*start);
    return count;
}

/* The part of the line around `position`, and a caret under it. */
static const char *quote_line(const char *line, const char *position) {
    const char *first = position - line > QUOTE_REACH ? position - QUOTE_REACH : line;
    while (first > line && is_continuation_byte(*first))
        first--;
    const char *line_end = position + strcspn(position, "\r\n");
    const char *last = line_end - position > QUOTE_REACH ? position + QUOTE_REACH : line_end;
    while (is_continuation_byte(*last))
        last++;
    Text *quote = text_new();
    text_add(quote, first > line ? "\n    ..." : "\n    ");
    int indent = (int)quote->length - 1 + count_characters(first, position);
    for (const char *cursor = first; cursor < last; cursor++)
        text_append(quote, (unsigned char)*cursor < ' ' ? " " : cursor, 1);
    text_printf(quote, "%s\n%*s^", last < line_end ? "..." : "", indent, "");
    return text_string(quote);
}

void lexer_fail(const Lexer *lexer, const char *position, plm_status status, const char *message) {
    Lexer counter = {.line = 1, .line_start = lexer->text};
    for (const char *cursor = lexer->text; cursor < position;)
        cursor = line_end_length(cursor) ? start_line(&counter, cursor) : cursor + 1;
    if (position < counter.line_start)
        position = counter.line_start;
    job_focus(NULL, NULL);
    fail(status, "line %d, column %d: %s%s", counter.line,
         count_characters(counter.line_start, position) + 1, message,
         quote_line(counter.line_start, position));
}

static const char *describe_token(const Token *token) {
    unsigned char first = (unsigned char)*token->start;
    if (token_ends_line(token))
        return token->kind == TOKEN_END ? "the end of the text" : "the end of the line";
    if (first < ' ')
        return format_string("the control character 0x%02X", first);
    int length = token->length < LONGEST_QUOTED_TOKEN ? (int)token->length : LONGEST_QUOTED_TOKEN;
    return format_string("'%.*s'%s", length, token->start,
                         first > '~' ? "; only comments may go beyond ASCII" : "");
}

void lexer_fail_expected(const Lexer *lexer, const char *expected) {
    lexer_fail(lexer, lexer->token.start, PLM_ERROR_SYNTAX,
               format_string("expected %s, but found %s", expected, describe_token(&lexer->token)));
}
