/* The environment, and the host's overrides of it. */
#ifndef PLM_RUNTIME_SETTINGS_H
#define PLM_RUNTIME_SETTINGS_H

#include "base/job.h"

/* A snapshot, so that one compilation sees one state, on whichever thread it runs. */
typedef struct Settings {
    StringList variables; /* NAME=value; the first of a name counts */
} Settings;

/* Fails unless the name is one of Polyloom's settings. A NULL value removes the override. */
void settings_override(const char *name, const char *value);
/* In scratch memory. */
Settings settings_now(void);
Settings settings_copy(Arena *arena, Settings settings);

/* NULL if the variable is unset or empty. */
const char *setting_text(Settings settings, const char *name);
/* On unless it is unset, empty, "0", "false", "no" or "off". */
bool setting_is_on(Settings settings, const char *name);
/* Split at blanks, except within quotes or after a backslash. Nothing is expanded. */
StringList setting_words(Settings settings, const char *name);
/* A count of bytes, perhaps with K, M or G after it, or `otherwise` if the variable is unset. */
int64_t setting_bytes(Settings settings, const char *name, int64_t otherwise);

#endif
