#include "perf/core/listing.h"

#include "base/job.h"

#include <stdlib.h>

static const char blanks[] = " \t\r\f\v";

typedef struct Reader {
    Listing listing;
    int line, source_line;
    int swallowed; /* the line ends in comments within the current statement */
    const char *label;
    Table places;       /* by label: an instruction's index, plus one */
    Table counts;       /* by number: how often that local label has been defined */
    StringList targets; /* for each instruction */
    int region_start;   /* or -1 */
    bool is_apple_arm;  /* where a semicolon starts a comment */
} Reader;

static char lower_case(char character) {
    return (unsigned)(character - 'A') < 26 ? (char)(character | ' ') : character;
}

static bool is_letter(char character) {
    return (unsigned)(lower_case(character) - 'a') < 26;
}

static char *trimmed(const char *start, const char *end) {
    while (start < end && strchr(blanks, *start))
        start++;
    while (end > start && strchr(blanks, end[-1]))
        end--;
    return arena_string(scratch(), start, (size_t)(end - start));
}

static char *lowered(char *text) {
    for (char *next = text; *next; next++)
        *next = lower_case(*next);
    return text;
}

size_t byte_order_mark_length(const char *text) {
    return starts_with(text, "\xEF\xBB\xBF") ? 3 : 0;
}

static size_t label_length(const char *text) {
    size_t length = 0;
    while (is_name_character(text[length]) || (unsigned char)text[length] >= 0x80 ||
           (text[length] && strchr(".$@", text[length])))
        length++;
    return text[length] == ':' ? length : 0;
}

/* A register such as x0, d31 or v2.4s. */
static bool names_arm_register(const char *text) {
    const size_t digits =
        strchr("xwvqdshz", lower_case(*text)) ? strspn(text + 1, "0123456789") : 0;
    return digits && strchr(",.", text[1 + digits]) && text[1 + digits];
}

const Architecture *architecture_of(const char *text) {
    for (const char *line = text + byte_order_mark_length(text); *line;
         line += strspn(line, "\r\n")) {
        const char *start = line + strspn(line, " \t");
        line += strcspn(line, "\r\n");
        if (label_length(start))
            start += label_length(start) + 1;
        start += strspn(start, " \t");
        const char *end = is_letter(*start) ? start + strcspn(start, "#/\r\n") : start;
        for (const char *next = start + 1; next < end; next++) {
            if (*next == '%' && is_letter(next[1]))
                return &x86_64;
            if (strchr(" \t{", next[-1]) && names_arm_register(next))
                return &aarch64;
        }
    }
    return NULL;
}

/* ---- Instructions ---- */

static StringList split_operands(const char *text, int line) {
    StringList operands = {0};
    const char *start = text + strspn(text, blanks);
    int depth = 0;
    for (const char *next = start; *start; next++) {
        depth += (*next == '(' || *next == '[' || *next == '{') -
                 (*next == ')' || *next == ']' || *next == '}');
        if (depth < 0 || (!*next && depth))
            fail(PLM_ERROR_SYNTAX, "line %d: the brackets do not match", line);
        if (*next && (*next != ',' || depth))
            continue;
        if (operands.count == MOST_OPERANDS)
            fail(PLM_ERROR_SYNTAX, "line %d: no instruction has more than %d operands", line,
                 MOST_OPERANDS);
        PUSH(scratch(), &operands, trimmed(start, next));
        start = next + (*next == ',');
    }
    return operands;
}

static const char *take_word(const char **text) {
    const char *start = *text + strspn(*text, blanks);
    const char *end = start + (*start == '{' ? strcspn(start, blanks) : 0);
    while (is_name_character(*end) || *end == '.')
        end++;
    *text = end;
    return lowered(trimmed(start, end));
}

static Instruction split_instruction(const char *text, const Architecture *architecture, int line) {
    if (strlen(text) > LIMIT_ASSEMBLY_LINE)
        fail(PLM_ERROR_LIMIT, "line %d: an instruction passes the limit of %d bytes", line,
             LIMIT_ASSEMBLY_LINE);
    Instruction instruction = {.text = text, .prefix = "", .line = line, .target = -1};
    const char *rest = text;
    instruction.mnemonic = take_word(&rest);
    if (*rest &&
        mnemonic_matches(instruction.mnemonic, "lock rep repe repz repne repnz notrack {*")) {
        instruction.prefix = format_string("%s ", instruction.mnemonic);
        instruction.mnemonic = take_word(&rest);
    }
    if (!is_letter(*instruction.mnemonic))
        fail(PLM_ERROR_SYNTAX, "line %d: '%.60s' is not an instruction, a label or a directive",
             line, text);
    instruction.operands = split_operands(rest, line);
    if (architecture != &aarch64 && strchr(rest, '['))
        fail(PLM_ERROR_SYNTAX, "line %d: '%.60s' is in Intel syntax; only AT&T syntax is read",
             line, text);
    instruction.flow = architecture->flow(instruction.mnemonic);
    return instruction;
}

/* Register names may be written in capitals. Labels have been resolved by now. */
static void decode(Instruction *instruction, const Architecture *architecture, Table *memo) {
    FOR_EACH (operand, instruction->operands)
        lowered((char *)operand);
    architecture->decode(instruction, memo);
}

Instruction instruction_read(const char *text, const Architecture *architecture, int line) {
    Instruction instruction = split_instruction(text, architecture, line);
    decode(&instruction, architecture, &(Table){0});
    return instruction;
}

void body_decode(Body *body, const Architecture *architecture, Table *memo) {
    if (body->instructions.count > LIMIT_LOOP_INSTRUCTIONS)
        fail(PLM_ERROR_LIMIT, "line %d: the loop passes the limit of %d instructions",
             body->instructions.items[0].line, LIMIT_LOOP_INSTRUCTIONS);
    for (int index = 0; index < body->instructions.count; index++)
        decode(&body->instructions.items[index], architecture, memo);
}

/* ---- Labels and markers ---- */

static uintptr_t number_at(const Table *table, const char *name) {
    return (uintptr_t)table_get_number(table, string_key(name));
}

static void set_number_at(Table *table, const char *name, uintptr_t number) {
    table_set_number(table, string_key(name), (void *)number); // NOLINT(*-int-to-ptr)
}

static void define_label(Reader *reader, const char *label) {
    reader->label = label;
    if (!label[strspn(label, "0123456789")]) {
        const uintptr_t count = number_at(&reader->counts, label) + 1;
        set_number_at(&reader->counts, label, count);
        label = format_string("%s:%zu", label, (size_t)count);
    }
    set_number_at(&reader->places, label, (uintptr_t)reader->listing.instructions.count + 1);
}

/* 1b is the last label 1 so far, and 1f the next. */
static const char *target_name(const Reader *reader, const char *operand) {
    const size_t digits = strspn(operand, "0123456789");
    if (!digits || (strcmp(operand + digits, "b") != 0 && strcmp(operand + digits, "f") != 0))
        return operand;
    const char *label = trimmed(operand, operand + digits);
    return format_string("%s:%zu", label,
                         (size_t)number_at(&reader->counts, label) + (operand[digits] == 'f'));
}

static void mark(Reader *reader, bool begins) {
    const int here = reader->listing.instructions.count;
    if (!begins && reader->region_start >= 0 && here > reader->region_start)
        PUSH(scratch(), &reader->listing.marked, {reader->region_start, here});
    reader->region_start = begins ? here : -1;
}

/* The byte markers are a move of 111 or 222 to a certain register, and then a .byte. */
static void read_byte_marker(Reader *reader) {
    InstructionList *instructions = &reader->listing.instructions;
    const Instruction *last =
        instructions->count ? &instructions->items[instructions->count - 1] : NULL;
    if (!last || !starts_with(last->mnemonic, "mov") || last->operands.count != 2)
        return;
    const int position = reader->listing.architecture == &aarch64 ? 0 : 1;
    const char *number = last->operands.items[!position];
    const uint64_t value = constant_value(number, strlen(number));
    enum { BEGIN = 111, END = 222 };
    if (strcmp(last->operands.items[position], reader->listing.architecture->marker) != 0 ||
        (value != BEGIN && value != END))
        return;
    instructions->count--;
    reader->listing.labels.count--;
    reader->targets.count--;
    mark(reader, value == BEGIN);
}

static void end_routine(Reader *reader, const char *operands) {
    const char *name = trimmed(operands, operands + strcspn(operands, ","));
    const Routine routine = {name, (int)number_at(&reader->places, name) - 1,
                             reader->listing.instructions.count};
    if (0 <= routine.first && routine.first < routine.end)
        PUSH(scratch(), &reader->listing.routines, routine);
}

static void read_directive(Reader *reader, const char *text) {
    const char *name = take_word(&text);
    if (strcmp(name, ".byte") == 0) {
        read_byte_marker(reader);
    } else if (strcmp(name, ".size") == 0) {
        end_routine(reader, text);
    } else if (strcmp(name, ".loc") == 0) {
        take_word(&text);
        const char *line = take_word(&text);
        reader->source_line = small_number(line, strlen(line), INT32_MAX / 16);
    } else if (strcmp(name, ".intel_syntax") == 0) {
        fail(PLM_ERROR_SYNTAX, "line %d: only AT&T syntax is read", reader->line);
    }
}

static void read_comment(Reader *reader, const char *start, const char *end) {
    while (start < end && strchr("#/; \t", *start))
        start++;
    if (starts_with(start, "OSACA-BEGIN") || starts_with(start, "LLVM-MCA-BEGIN"))
        mark(reader, true);
    else if (starts_with(start, "OSACA-END") || starts_with(start, "LLVM-MCA-END"))
        mark(reader, false);
}

/* ---- Lines ---- */

static void add_instruction(Reader *reader, char *text) {
    Listing *listing = &reader->listing;
    if (listing->instructions.count == LIMIT_LISTING_INSTRUCTIONS)
        fail(PLM_ERROR_LIMIT, "the assembly passes the limit of %d instructions",
             LIMIT_LISTING_INSTRUCTIONS);
    for (char *tab = strchr(text, '\t'); tab; tab = strchr(tab, '\t'))
        *tab = ' ';
    Instruction instruction = split_instruction(text, listing->architecture, reader->line);
    instruction.source_line = reader->source_line;
    const StringList operands = instruction.operands;
    const bool jumps = instruction.flow == FLOW_BRANCH || instruction.flow == FLOW_JUMP;
    PUSH(scratch(), &reader->targets,
         jumps && operands.count ? target_name(reader, operands.items[operands.count - 1]) : NULL);
    PUSH(scratch(), &listing->instructions, instruction);
    PUSH(scratch(), &listing->labels, reader->label);
    reader->label = NULL;
}

static void read_statement(Reader *reader, Text *statement) {
    const char *text = text_string(statement);
    const char *end = text + statement->length;
    statement->length = 0;
    text += strspn(text, blanks);
    for (size_t length; (length = label_length(text)); text += strspn(text, blanks)) {
        define_label(reader, trimmed(text, text + length));
        text += length + 1;
    }
    if (*text == '.')
        read_directive(reader, text);
    else if (*text && !strchr(text, '='))
        add_instruction(reader, trimmed(text, end));
    reader->line += reader->swallowed;
    reader->swallowed = 0;
}

static const char *skip_string(const char *next) {
    for (next++; *next && *next != '"' && *next != '\n'; next++)
        next += *next == '\\' && next[1] && next[1] != '\n';
    return next + (*next == '"');
}

static const char *skip_block_comment(Reader *reader, const Text *statement, const char *next) {
    const char *end = strstr(next + 2, "*/");
    if (!end)
        fail(PLM_ERROR_SYNTAX, "line %d: the comment is not closed", reader->line);
    for (; next < end; next++)
        *(statement->length ? &reader->swallowed : &reader->line) += *next == '\n';
    return end + 2;
}

/* On AArch64, # starts a number, unless it starts the statement or a blank follows it. */
static bool starts_comment(const Reader *reader, const Text *statement, const char *next) {
    if (*next != '#')
        return starts_with(next, "//") || (*next == ';' && reader->is_apple_arm);
    return reader->listing.architecture != &aarch64 || strchr(" \t\r\n", next[1]) ||
           !statement->length;
}

/* Reads up to and past the next character that means something. */
static const char *advance(Reader *reader, Text *statement, const char *next) {
    next += statement->length ? 0 : strspn(next, " \t");
    const size_t plain = strcspn(next, "\r\n;#/\"");
    text_append(statement, next, plain);
    next += plain;
    if (*next == '"')
        return skip_string(next);
    if (starts_with(next, "/*"))
        return skip_block_comment(reader, statement, next);
    if (starts_comment(reader, statement, next)) {
        const char *end = next + strcspn(next, "\r\n");
        read_statement(reader, statement);
        read_comment(reader, next, end);
        return end;
    }
    if (*next == '#' || *next == '/')
        text_char(statement, *next);
    else
        read_statement(reader, statement);
    reader->line += *next == '\n' || (*next == '\r' && next[1] != '\n');
    return next + (*next != '\0');
}

Listing listing_read(const char *text, const Architecture *architecture) {
    Reader reader = {.listing.architecture = architecture, .line = 1, .region_start = -1};
    reader.is_apple_arm = architecture == &aarch64 &&
                          (strstr(text, "__TEXT") || strstr(text, "\tLBB") || strstr(text, " LBB"));
    Text *statement = text_new();
    for (const char *next = text + byte_order_mark_length(text); *next;)
        next = advance(&reader, statement, next);
    read_statement(&reader, statement);
    mark(&reader, false);
    FOR_EACH (name, reader.targets) {
        const int target = name ? (int)number_at(&reader.places, name) - 1 : -1;
        if (target < reader.targets.count)
            reader.listing.instructions.items[name_index].target = target;
    }
    return reader.listing;
}
