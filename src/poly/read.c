#include "poly/read.h"

#include "base/limits.h"
#include "base/stack.h"
#include "base/text.h"
#include "poly/formula.h"

#include <errno.h>
#include <isl/stream.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static const char *const keywords[] = {
    "exists", "and",  "or",    "implies", "not",    "infty", "infinity", "min",
    "max",    "true", "false", "ceild",   "floord", "mod",   "ceil",     "floor",
};

static const char blanks[] = " \t\r\n";
static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
static const char name_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789'";

typedef struct Scan {
    StringList parameters, bound;
    bool is_map;
} Scan;

static bool is_keyword(const char *word) {
    for (int index = 0; index < COUNT_OF(keywords); index++)
        if (strcasecmp(keywords[index], word) == 0)
            return true;
    return false;
}

bool solver_reserves(const char *word) {
    /* The scan takes these two for parameters, which makes isl refuse rational sets and NaN. */
    return is_keyword(word) || strcasecmp(word, "rat") == 0 || strcasecmp(word, "nan") == 0;
}

static void note_name(Scan *scan, const char *name, bool introduces) {
    if (strings_find(scan->parameters, name) >= 0 || strings_find(scan->bound, name) >= 0)
        return;
    if (scan->parameters.count + scan->bound.count >= LIMIT_SOLVER_NAMES)
        fail(PLM_ERROR_LIMIT, "a set passes the limit of %d names", LIMIT_SOLVER_NAMES);
    StringList *list = introduces ? &scan->bound : &scan->parameters;
    PUSH(scratch(), list, name);
}

/* isl's reader recurses for each open bracket, and at far less cost for each `not` or `?`. */
static void check_nesting(const char *text) {
    enum { PREFIXES_PER_LEVEL = 8 };
    int brackets = 0;
    int prefixes = 0;
    for (const char *at = text; *at; at++) {
        brackets += (*at == '(' || *at == '[') - (brackets && (*at == ')' || *at == ']'));
        prefixes += *at == '?' || strncasecmp(at, "not", 3) == 0 ||
                    strncasecmp(at, "implies", 7) == 0 || strncasecmp(at, "exists", 6) == 0;
        if (brackets > LIMIT_BLOCK_DEPTH)
            fail(PLM_ERROR_LIMIT, "the brackets pass the limit of %d levels", LIMIT_BLOCK_DEPTH);
        stack_require(brackets + prefixes / PREFIXES_PER_LEVEL);
    }
}

/* isl would work out a power of any size. */
static void check_powers(const char *text) {
    enum { EXPONENT_END = 64 };
    for (const char *at = strchr(text, '^'); at; at = strchr(at, '^')) {
        at += strcspn(at, "0123456789");
        if (strtoul(at, NULL, 10) >= EXPONENT_END)
            fail(PLM_ERROR_LIMIT, "a power in a set does not fit 64 bits");
    }
}

static bool is_word(const char *start, size_t length, const char *word) {
    return length == strlen(word) && strncasecmp(start, word, length) == 0;
}

/* isl would hand such a division to GMP, which aborts. NULL if there is none. The nesting must
 * have been checked. */
static const char *find_zero_divisor(const char *text) {
    /* Whether each open bracket is floord's or ceild's. */
    bool divides[LIMIT_BLOCK_DEPTH + 1] = {false};
    int brackets = 0;
    bool is_divisor = false;
    bool follows_division = false;
    for (const char *at = text; *(at += strspn(at, " \t\r\n\v\f\\-"));) {
        const size_t digits = strspn(at, "0123456789");
        const size_t length = digits                 ? digits
                              : strchr(letters, *at) ? strspn(at, name_characters)
                                                     : 1;
        if (is_divisor && digits && strspn(at, "0") == digits)
            return at;
        if (*at == '(' || *at == '[')
            divides[++brackets] = follows_division;
        brackets -= brackets && (*at == ')' || *at == ']');
        is_divisor = *at == '/' || *at == '%' || is_word(at, length, "mod") ||
                     (*at == ',' && divides[brackets]);
        follows_division = is_word(at, length, "floord") || is_word(at, length, "ceild");
        at += length;
    }
    return NULL;
}

/* A name is a parameter unless it first stands alone in a tuple or after `exists`. */
static void scan_names(Scan *scan, const char *at) {
    int brackets = 0;
    bool after_exists = false;
    char previous = '{';
    for (; *(at += strspn(at, blanks)); previous = at[-1]) {
        if (!strchr(letters, *at)) {
            brackets += (*at == '[') - (*at == ']');
            after_exists &= *at != ':';
            scan->is_map |= at[0] == '-' && at[1] == '>' && !brackets;
            at++;
            continue;
        }
        const char *word = arena_string(scratch(), at, strspn(at, name_characters));
        at += strlen(word);
        char next = at[strspn(at, blanks)];
        if (is_keyword(word))
            after_exists |= strcasecmp(word, "exists") == 0;
        else if (next != '[')
            note_name(scan, word,
                      next && (after_exists
                                   ? strchr(",:=", next) != NULL
                                   : brackets && strchr("[,", previous) && strchr(",]=", next)));
    }
}

/* Returns where the braces open, after any "[n, m] ->". */
static const char *scan_declared(Scan *scan, const char *text) {
    text += strspn(text, blanks);
    const char *close = strchr(text, ']');
    if (*text != '[' || !close)
        return text;
    const char *arrow = close + 1 + strspn(close + 1, blanks);
    if (strncmp(arrow, "->", 2) != 0)
        return text;
    StringList declared = split_list(arena_string(scratch(), text + 1, (size_t)(close - text - 1)));
    FOR_EACH (name, declared)
        note_name(scan, name, false);
    return arrow + 2;
}

/* A copy with blanks in place of a byte order mark and comments, so that offsets stay. */
static const char *without_comments(const char *text, size_t length) {
    static const char mark[] = "\xEF\xBB\xBF";
    char *copy = arena_string(scratch(), text, length);
    if (strncmp(copy, mark, sizeof mark - 1) == 0)
        memset(copy, ' ', sizeof mark - 1);
    for (char *at = strchr(copy, '#'); at; at = strchr(at, '#'))
        memset(at, ' ', strcspn(at, "\r\n"));
    return copy;
}

static void release_file(void *file) {
    (void)fclose(file);
}

static isl_map *read_stream(isl_stream *stream, bool is_map) {
    if (is_map)
        return isl_stream_read_map(stream);
    isl_set *set = isl_stream_read_set(stream);
    if (isl_set_is_params(set) == isl_bool_true)
        set = isl_set_from_params(set);
    return isl_map_from_range(set);
}

/* After an error isl may hold several tokens, of which freeing the stream frees only one. */
static isl_map *read_file(isl_ctx *ctx, FILE *file, bool is_map) {
    isl_stream *stream = isl_stream_new_file(ctx, file);
    if (!stream)
        return NULL;
    isl_map *map = read_stream(stream, is_map);
    isl_stream_flush_tokens(stream);
    isl_stream_free(stream);
    return map;
}

isl_map *solver_read(bool *is_map, size_t *error_offset, const char *text, size_t length) {
    if (length > LIMIT_SOLVER_TEXT_BYTES)
        fail(PLM_ERROR_LIMIT, "the text of a set passes the limit of %d bytes",
             LIMIT_SOLVER_TEXT_BYTES);
    text = without_comments(text, length);
    check_nesting(text);
    check_powers(text);
    const char *zero = find_zero_divisor(text);
    if (zero) {
        *error_offset = (size_t)(zero - text);
        return NULL;
    }
    Scan scan = {0};
    const char *body = scan_declared(&scan, text);
    body += strspn(body, blanks);
    const char *close = strchr(body, '}');
    const char *after = close ? close + 1 + strspn(close + 1, blanks) : "";
    if (*body != '{' || *after) {
        *error_offset = (size_t)((*body != '{' ? body : after) - text);
        return NULL;
    }
    scan_names(&scan, body);
    *is_map = scan.is_map;

    Text *whole = text_new();
    FOR_EACH (name, scan.parameters)
        text_printf(whole, "%s%s", name_index ? ", " : "[", name);
    text_add(whole, scan.parameters.count ? "] -> " : "");
    size_t preface = whole->length;
    text_add(whole, body);

    /* isl's errors have no position, but a stream shows how far it has read. */
    FILE *file = solver_hold(fmemopen(whole->bytes, whole->length, "r"), release_file);
    isl_map *map = read_file(solver_get()->ctx, file, scan.is_map);
    if (map || solver_has_run_out() || errno == ENOMEM)
        return hold_map(isl_map_flatten(map));
    size_t consumed = (size_t)ftell(file);
    *error_offset = (size_t)(body - text) + (consumed > preface ? consumed - preface - 1 : 0);
    return NULL;
}

static void add_unknowns(SymbolList *unknowns, StringList *names, Kernel *kernel, isl_map *map,
                         enum isl_dim_type type) {
    for (int position = 0; position < solver_size(isl_map_dim(map, type)); position++) {
        const char *name = isl_map_get_dim_name(map, type, (unsigned)position);
        PUSH(scratch(), unknowns, symbol_unknown(kernel));
        PUSH(scratch(), names, name ? arena_string(scratch(), name, strlen(name)) : NULL);
    }
}

static Reading read_formula(Kernel *kernel, const char *text, size_t length) {
    Reading reading = {0};
    isl_map *map = solver_read(&reading.is_map, &reading.error_offset, text, length);
    if (!map)
        return reading;
    add_unknowns(&reading.inputs, &reading.input_names, kernel, map, isl_dim_in);
    add_unknowns(&reading.outputs, &reading.output_names, kernel, map, isl_dim_out);
    SymbolList names = {0};
    int parameters = solver_size(isl_map_dim(map, isl_dim_param));
    for (int position = 0; position < parameters; position++)
        PUSH(scratch(), &names,
             symbol_named(kernel, isl_map_get_dim_name(map, isl_dim_param, (unsigned)position)));
    FOR_EACH (input, reading.inputs)
        PUSH(scratch(), &names, input);
    FOR_EACH (output, reading.outputs)
        PUSH(scratch(), &names, output);
    isl_set *flat = isl_set_move_dims(isl_set_flatten(isl_map_wrap(isl_map_copy(map))), isl_dim_set,
                                      0, isl_dim_param, 0, (unsigned)parameters);
    reading.condition = condition_from_set(kernel, names, hold_set(coalesce_set(flat)));
    return reading;
}

Reading formula_read(Kernel *kernel, const char *text, size_t length) {
    Reading reading = {0};
    for (int round = 0; solver_round(round); round++)
        reading = read_formula(kernel, text, length);
    return reading;
}
