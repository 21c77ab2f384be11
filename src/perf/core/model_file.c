/* A model file has lines of two kinds, and comments from a # that starts a word on:
 *
 *     width = 4
 *     vaddpd %ymm0, %ymm1, %ymm2 ; latency=4 uops=1 P0/P1=1
 */
#include "perf/core/model.h"
#include "runtime/files.h"

#include <fcntl.h>
#include <stddef.h>
#include <stdio.h>

enum { LIMIT_MODEL_BYTES = 16 << 20, LARGEST_FIGURE = 1000000 };

static const char blanks[] = " \t";

static const struct {
    const char *name;
    size_t offset;
} settings[] = {
#define TRAIT(name)                                                                                \
    { #name, offsetof(Traits, name) }
    TRAIT(width),        TRAIT(window),           TRAIT(forwarding),
    TRAIT(accumulation), TRAIT(fuses_branches),   TRAIT(integer_forwarding),
    TRAIT(fuses_memory), TRAIT(eliminates_moves), TRAIT(failed_forwarding),
    TRAIT(splits_zmm),   TRAIT(pipelines_fma)};

/* An instruction may hold # too, but never with a blank after it or at its start. */
static char *without_comment(char *line) {
    line += strspn(line, blanks);
    const char *figures = strpbrk(line, ";=");
    for (char *sign = strchr(line, '#'); sign; sign = strchr(sign + 1, '#'))
        if (sign == line || strchr(blanks, sign[1]) || (figures && sign > figures)) {
            *sign = '\0';
            break;
        }
    return line;
}

ModelFile model_file_read(const char *path) {
    Bytes bytes;
    if (!file_read(&bytes, AT_FDCWD, path))
        fail(status_of_errno(PLM_ERROR_USAGE), "cannot read the model file '%s': %m", path);
    if (bytes.length > LIMIT_MODEL_BYTES)
        fail(PLM_ERROR_LIMIT, "'%s' passes the limit of %d bytes", path, LIMIT_MODEL_BYTES);
    char *rest = arena_string(scratch(), bytes.start, bytes.length);
    if (strlen(rest) != bytes.length)
        fail(PLM_ERROR_SYNTAX, "'%s' is not text in UTF-8", path);
    ModelFile file = {.path = path};
    for (rest += byte_order_mark_length(rest); rest;) {
        const bool has_pair = strncmp(rest + strcspn(rest, "\r\n"), "\r\n", 2) == 0;
        PUSH(scratch(), &file.lines, without_comment(strsep(&rest, "\r\n")));
        rest = has_pair ? rest + 1 : rest;
    }
    return file;
}

static StringList words_of(const char *text, const char *separators) {
    StringList words = {0};
    while (*(text += strspn(text, separators))) {
        const size_t length = strcspn(text, separators);
        PUSH(scratch(), &words, arena_string(scratch(), text, length));
        text += length;
    }
    return words;
}

static StringList words_of_setting(const char *text) {
    return words_of(text, " \t=,");
}

static bool turns_llvm_off(const char *line) {
    return starts_with(line, "llvm") &&
           strcmp(join_list(words_of_setting(line), "="), "llvm=off") == 0;
}

bool model_file_uses_llvm(ModelFile file) {
    FOR_EACH (line, file.lines)
        if (turns_llvm_off(line))
            return false;
    return true;
}

typedef struct Line {
    Model *model;
    const char *text;
    int number;
} Line;

static _Noreturn void refuse(const Line *line, const char *problem) {
    fail(PLM_ERROR_SYNTAX, "line %d: %s", line->number, problem);
}

static double read_figure(const Line *line, const char *word) {
    const char *end;
    const double figure = read_real(word, &end);
    if (*end || end == word || !(figure >= 0 && figure <= LARGEST_FIGURE))
        refuse(line, format_string("'%.40s' is not a number from 0 to %d", word, LARGEST_FIGURE));
    return figure;
}

static void add_ports(const Line *line, StringList words) {
    StringList *ports = &line->model->ports;
    for (int word = 1; word < words.count; word++) {
        if (strings_find(*ports, words.items[word]) >= 0)
            continue;
        if (ports->count == LIMIT_PORTS)
            fail(PLM_ERROR_LIMIT, "line %d passes the limit of %d ports", line->number,
                 LIMIT_PORTS);
        PUSH(scratch(), ports, words.items[word]);
    }
}

static void read_setting(const Line *line) {
    const StringList words = words_of_setting(line->text);
    if (words.count && strcmp(words.items[0], "ports") == 0) {
        add_ports(line, words);
        return;
    }
    StringList names = {0};
    for (int index = 0; index < COUNT_OF(settings); index++)
        PUSH(scratch(), &names, settings[index].name);
    const int index = words.count == 2 ? strings_find(names, words.items[0]) : -1;
    if (index < 0)
        refuse(line,
               format_string("expected 'INSTRUCTION ; FIGURES', 'llvm = off', 'ports = NAMES' "
                             "or 'SETTING = NUMBER', where the settings are %s",
                             join_list(names, ", ")));
    const double figure = read_figure(line, words.items[1]);
    memcpy((char *)&line->model->traits + settings[index].offset, &figure, sizeof figure);
}

static uint64_t read_group(const Line *line, const char *text) {
    const StringList names = words_of(text, "/");
    uint64_t ports = 0;
    FOR_EACH (name, names) {
        const int port = strings_find(line->model->ports, name);
        if (port < 0)
            refuse(line, format_string("'%.40s' is not latency, uops or one of the ports (%s)",
                                       name, join_list(line->model->ports, " ")));
        ports |= (uint64_t)1 << port;
    }
    if (!ports)
        refuse(line, "a group of ports is empty");
    return ports;
}

static void read_cost(const Line *line, const char *separator) {
    enum { MOST_WORDS = 2 * LIMIT_PORTS };
    const StringList words = words_of_setting(separator + 1);
    if (words.count % 2 || !words.count || words.count > MOST_WORDS)
        refuse(line, "expected figures such as 'latency=4 uops=1 P0/P1=1' after the ';'");
    Cost *cost = NEW(scratch(), Cost);
    cost->latency = cost->uops = -1;
    for (int word = 0; word < words.count; word += 2) {
        const char *name = words.items[word];
        const double figure = read_figure(line, words.items[word + 1]);
        if (strcmp(name, "latency") == 0)
            cost->latency = figure;
        else if (strcmp(name, "uops") == 0)
            cost->uops = figure;
        else
            port_uses_add(&cost->uses, (PortUse){read_group(line, name), figure});
    }
    if (!cost->uses.count)
        cost->uses.count = -1;
    const Instruction example =
        instruction_read(arena_string(scratch(), line->text, (size_t)(separator - line->text)),
                         line->model->architecture, line->number);
    table_set_number(&line->model->overrides, string_key(example.form.key), cost);
}

static void describe_file(char *out, size_t size, const void *path) {
    snprintf(out, size, "model file '%s'", (const char *)path);
}

void model_file_apply(Model *model, ModelFile file) {
    job_focus(describe_file, file.path);
    FOR_EACH (text, file.lines) {
        const Line line = {model, text, text_index + 1};
        const char *separator = strchr(text, ';');
        if (separator)
            read_cost(&line, separator);
        else if (*text && !turns_llvm_off(text))
            read_setting(&line);
    }
    job_focus(NULL, NULL);
}
