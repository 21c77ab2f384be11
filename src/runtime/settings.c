#include "runtime/settings.h"

#include "base/text.h"
#include "runtime/lock.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

static const char *const setting_names[] = {
    "POLYLOOM_CC",           "POLYLOOM_CFLAGS",  "POLYLOOM_CACHE_DIR",     "POLYLOOM_CACHE_SIZE",
    "POLYLOOM_NO_CACHE",     "POLYLOOM_STRICT",  "POLYLOOM_OPENCL_DEVICE", "POLYLOOM_CUDA_DEVICE",
    "POLYLOOM_VECTOR_BYTES", "POLYLOOM_LLVM_MCA"};
static char *overrides[COUNT_OF(setting_names)]; /* NAME=value */

static int setting_index(const char *name) {
    for (int index = 0; index < COUNT_OF(setting_names); index++)
        if (strcmp(setting_names[index], name) == 0)
            return index;
    Text *known = text_new();
    for (int index = 0; index < COUNT_OF(setting_names); index++)
        text_printf(known, "%s%s", index ? ", " : "", setting_names[index]);
    fail(PLM_ERROR_NAME, "there is no setting '%s'; the settings are %s", name, text_string(known));
}

void settings_override(const char *name, const char *value) {
    int index = setting_index(name);
    char *variable = NULL;
    if (value) {
        Text *text = text_new();
        text_printf(text, "%s=%s", name, value);
        variable = text_take(text);
    }
    runtime_lock();
    free(overrides[index]);
    overrides[index] = variable;
    runtime_unlock();
}

static void add_variable(Arena *arena, Settings *settings, const char *variable) {
    PUSH(arena, &settings->variables, arena_string(arena, variable, strlen(variable)));
}

static void add_overrides(void *settings) {
    for (int index = 0; index < COUNT_OF(overrides); index++)
        if (overrides[index])
            add_variable(scratch(), settings, overrides[index]);
}

Settings settings_now(void) {
    Settings settings = {0};
    runtime_lock();
    plm_status status = job_attempt(add_overrides, &settings);
    runtime_unlock();
    if (status != PLM_OK)
        fail_memory();
    for (char **variable = environ; variable && *variable; variable++)
        add_variable(scratch(), &settings, *variable);
    return settings;
}

Settings settings_copy(Arena *arena, Settings settings) {
    Settings copy = {0};
    FOR_EACH (variable, settings.variables)
        add_variable(arena, &copy, variable);
    return copy;
}

const char *setting_text(Settings settings, const char *name) {
    size_t length = strlen(name);
    FOR_EACH (variable, settings.variables)
        if (strncmp(variable, name, length) == 0 && variable[length] == '=')
            return variable[length + 1] ? variable + length + 1 : NULL;
    return NULL;
}

bool setting_is_on(Settings settings, const char *name) {
    static const char *const denials[] = {"0", "false", "no", "off"};
    const char *text = setting_text(settings, name);
    for (int index = 0; text && index < COUNT_OF(denials); index++)
        if (strcasecmp(text, denials[index]) == 0)
            return false;
    return text != NULL;
}

int64_t setting_bytes(Settings settings, const char *name, int64_t otherwise) {
    static const char units[] = "KMG";
    const char *text = setting_text(settings, name);
    if (!text)
        return otherwise;
    char *end;
    int64_t bytes = strtoll(text, &end, 10);
    const char *unit = *end && !end[1] ? strchr(units, toupper((unsigned char)*end)) : NULL;
    int64_t scale = unit ? (int64_t)1 << 10 * (unit - units + 1) : 1;
    if (end == text || (*end && !unit) || bytes < 0 || __builtin_mul_overflow(bytes, scale, &bytes))
        fail(PLM_ERROR_USAGE, "%s must be a size such as 5000000, 500M or 2G, but is '%s'", name,
             text);
    return bytes;
}

static const char blanks[] = " \t\r\n";

/* Returns where the word ends, or NULL if a quote stays open. */
static const char *read_word(Text *word, const char *next) {
    char quote = '\0';
    for (; *next && (quote || !strchr(blanks, *next)); next++) {
        if (*next == quote)
            quote = '\0';
        else if (!quote && (*next == '"' || *next == '\''))
            quote = *next;
        else if (*next == '\\' && quote != '\'' && next[1])
            text_char(word, *++next);
        else
            text_char(word, *next);
    }
    return quote ? NULL : next;
}

StringList setting_words(Settings settings, const char *name) {
    StringList words = {0};
    const char *text = setting_text(settings, name);
    for (const char *next = text; next && *(next += strspn(next, blanks));) {
        Text *word = text_new();
        next = read_word(word, next);
        if (!next)
            fail(PLM_ERROR_USAGE, "%s has a quote that is not closed: %s", name, text);
        PUSH(scratch(), &words, text_string(word));
    }
    return words;
}
