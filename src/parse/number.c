/* Numeric literals: Python's, and loopy's suffixes f and d. */
#include "base/text.h"
#include "parse/parser.h"

enum { NO_DIGIT = 16 };

static unsigned digit_value(char character) {
    unsigned letter = (unsigned)((character | ' ') - 'a');
    if (character >= '0' && character <= '9')
        return (unsigned)(character - '0');
    return letter < 6 ? 10 + letter : NO_DIGIT;
}

static bool all_digits(const char *text, size_t length, unsigned base) {
    for (size_t index = 0; index < length; index++)
        if (digit_value(text[index]) >= base)
            return false;
    return length > 0;
}

bool digits_value(uint64_t *out, const char *digits, size_t length, unsigned base) {
    *out = 0;
    for (size_t index = 0; index < length; index++)
        if (digit_value(digits[index]) >= base || __builtin_mul_overflow(*out, base, out) ||
            __builtin_add_overflow(*out, digit_value(digits[index]), out))
            return false;
    return length > 0;
}

static unsigned prefix_base(const Token *token) {
    if (token->length < 2 || token->start[0] != '0')
        return 10;
    int prefix = token->start[1] | ' ';
    return prefix == 'x' ? 16 : prefix == 'o' ? 8 : prefix == 'b' ? 2 : 10;
}

static _Noreturn void fail_malformed(const Parser *parser, const Token *token) {
    lexer_fail(&parser->lexer, token->start, PLM_ERROR_SYNTAX, "this is not a valid number");
}

static const Expr *read_floating(const Parser *parser, const Token *token, bool is_negated) {
    static const struct {
        const char *suffix;
        bool is_imaginary;
        plm_dtype dtype;
    } suffixes[] = {{"", false, PLM_DTYPE_AUTO}, {"j", true, PLM_DTYPE_AUTO},
                    {"J", true, PLM_DTYPE_AUTO}, {"f", false, PLM_FLOAT32},
                    {"d", false, PLM_FLOAT64},   {"jf", true, PLM_COMPLEX64},
                    {"fj", true, PLM_COMPLEX64}};
    Token suffix = {0};
    double magnitude = read_real(token->start, &suffix.start);
    double value = is_negated ? -magnitude : magnitude;
    suffix.length = token->length - (size_t)(suffix.start - token->start);
    for (int index = 0; index < COUNT_OF(suffixes); index++) {
        if (!token_is_word(&suffix, suffixes[index].suffix))
            continue;
        const Expr *literal = suffixes[index].is_imaginary ? expr_imaginary(parser->kernel, value)
                                                           : expr_real(parser->kernel, value);
        plm_dtype dtype = suffixes[index].dtype;
        return dtype ? expr_cast(parser->kernel, dtype, literal) : literal;
    }
    fail_malformed(parser, token);
}

const Expr *parser_number(const Parser *parser, const Token *token, bool is_negated) {
    unsigned base = prefix_base(token);
    size_t prefix = base == 10 ? 0 : 2;
    if (!all_digits(token->start + prefix, token->length - prefix, base)) {
        if (prefix)
            fail_malformed(parser, token);
        return read_floating(parser, token, is_negated);
    }
    uint64_t value;
    if (!digits_value(&value, token->start + prefix, token->length - prefix, base) ||
        (is_negated && value > (uint64_t)INT64_MAX + 1))
        lexer_fail(&parser->lexer, token->start, PLM_ERROR_SYNTAX,
                   "this integer does not fit in 64 bits");
    const Expr *literal = expr_int(parser->kernel, (int64_t)(is_negated ? -value : value));
    return !is_negated && value > INT64_MAX ? expr_cast(parser->kernel, PLM_UINT64, literal)
                                            : literal;
}
