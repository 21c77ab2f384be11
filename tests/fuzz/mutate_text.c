/* Changes whole words, numbers, operators and lines of kernel text, which mostly keeps it readable.
 * Changes of single bytes alone would seldom get past the parser. */
#include "base/arena.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

static const char *const numbers[] = {"0",
                                      "1",
                                      "2",
                                      "3",
                                      "7",
                                      "33",
                                      "(-1)",
                                      "n",
                                      "m",
                                      "65536",
                                      "2147483648",
                                      "4611686018427387904",
                                      "9223372036854775807",
                                      "(-9223372036854775807 - 1)",
                                      "0.5",
                                      "1e308",
                                      "2j"};
static const char *const operators[] = {"+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "^"};
static const char *const tags[] = {"vec", "unr", "ilp", "g.0", "g.1", "l.0", "l.1", "l.auto"};
static const char *const wrappers[] = {"(@ + #)",
                                       "(# * @)",
                                       "(@ // #)",
                                       "(@ % #)",
                                       "(# - @)",
                                       "(@ ** #)",
                                       "(@ << #)",
                                       "min(@, #)",
                                       "max(#, @)",
                                       "abs(@)",
                                       "(@ if i < # else #)",
                                       "(@ < #)",
                                       "k[@]",
                                       "int8(@)",
                                       "uint64(@)",
                                       "float32(@)",
                                       "sqrt(@)",
                                       "sum(j, @)",
                                       "(not @)"};

typedef struct Editor {
    char *text;
    size_t size, capacity;
    unsigned seed;
} Editor;

typedef struct Span {
    size_t start, end;
} Span;

#define PICK(editor, array) (array)[rand_r(&(editor)->seed) % COUNT_OF(array)]

static int is_in_word(int character) {
    return isalnum(character) || character == '_' || character == '.';
}

static int is_operator(int character) {
    return character && strchr("+-*/%&^|", character);
}

static int is_in_line(int character) {
    return character != '\n' && character != '`';
}

/* A run of such characters, from a random place on. It is empty if there is none. */
static Span pick_run(Editor *editor, int (*belongs)(int)) {
    const uint8_t *text = (const uint8_t *)editor->text;
    size_t start = 1 + (size_t)rand_r(&editor->seed) % (editor->size - 1);
    while (start < editor->size && !belongs(text[start]))
        start++;
    size_t end = start;
    while (end < editor->size && belongs(text[end]))
        end++;
    while (start > 1 && start < end && belongs(text[start - 1]))
        start--;
    return (Span){start, end};
}

static void replace(Editor *editor, Span span, const char *text) {
    const size_t length = strlen(text);
    const size_t size = editor->size - (span.end - span.start) + length;
    if (size > editor->capacity)
        return;
    memmove(editor->text + span.start + length, editor->text + span.end, editor->size - span.end);
    memmove(editor->text + span.start, text, length);
    editor->size = size;
}

static const char *spelling(const Editor *editor, Span span, const char *suffix) {
    static char copy[256];
    snprintf(copy, sizeof copy, "%.*s%s", (int)(span.end - span.start), editor->text + span.start,
             suffix);
    return copy;
}

static void wrap(Editor *editor, Span word) {
    const char *inner = spelling(editor, word, "");
    const Span after = {word.start, word.start};
    replace(editor, word, "");
    const char *wrapper = PICK(editor, wrappers);
    for (size_t index = strlen(wrapper); index-- > 0;) {
        const char letter[] = {wrapper[index], '\0'};
        replace(editor, after,
                *letter == '@'   ? inner
                : *letter == '#' ? PICK(editor, numbers)
                                 : letter);
    }
}

static void change_word(Editor *editor) {
    const Span word = pick_run(editor, is_in_word);
    if (word.start == word.end)
        return;
    if (editor->text[word.start - 1] == ':')
        replace(editor, word, PICK(editor, tags));
    else if (rand_r(&editor->seed) % 2)
        wrap(editor, word);
    else if (isdigit((uint8_t)editor->text[word.start]))
        replace(editor, word, PICK(editor, numbers));
    else
        replace(editor, word, spelling(editor, pick_run(editor, is_in_word), ""));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    Editor editor = {(char *)data, size, capacity, seed};
    const int choice = rand_r(&editor.seed) % 12;
    if (size < 2 || choice < 2)
        return LLVMFuzzerMutate(data, size, capacity);
    const size_t line = pick_run(&editor, is_in_line).start;
    if (choice == 2)
        data[0] ^= 1U << rand_r(&editor.seed) % 6;
    else if (choice == 3)
        replace(&editor, (Span){line, line},
                spelling(&editor, pick_run(&editor, is_in_line), "\n"));
    else if (choice == 4)
        replace(&editor, pick_run(&editor, is_operator), PICK(&editor, operators));
    else
        change_word(&editor);
    return editor.size;
}
