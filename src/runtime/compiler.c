#include "runtime/compiler.h"

#include "runtime/cpu.h"
#include "runtime/files.h"
#include "runtime/process.h"
#include "runtime/stack_note.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

/* ---- Finding the compiler ---- */

static Family family_named_in(const char *text) {
    if (strstr(text, "clang"))
        return FAMILY_CLANG;
    if (strstr(text, "gcc"))
        return FAMILY_GCC;
    return strcmp(text, "tcc") == 0 || strstr(text, "tcc version") ? FAMILY_TCC : FAMILY_UNKNOWN;
}

static void identify_program(Compiler *compiler, Text *identity, const char *path) {
    char resolved[PATH_MAX];
    struct stat status;
    if (!realpath(path, resolved) || stat(resolved, &status) != 0)
        return;
    text_printf(identity, "%s %lld %lld.%ld\n", resolved, (long long)status.st_size,
                (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    Family family = family_named_in(strrchr(resolved, '/') + 1);
    if (family != FAMILY_UNKNOWN)
        compiler->family = family;
}

/* Any word may be the real compiler, as in "ccache gcc". */
static Compiler describe(Settings settings, StringList words, StringList user_flags) {
    Compiler compiler = {.words = words, .user_flags = user_flags};
    Text *identity = text_new();
    FOR_EACH (word, words) {
        text_printf(identity, "%s\n", word);
        const char *path = word[0] == '-' ? NULL : program_find(settings, word);
        if (path)
            identify_program(&compiler, identity, path);
    }
    FOR_EACH (flag, user_flags)
        text_printf(identity, "flag %s\n", flag);
    compiler.identity = text_string(identity);
    return compiler;
}

static StringList one_word(const char *word) {
    StringList words = {0};
    PUSH(scratch(), &words, word);
    return words;
}

static StringList default_command(Settings settings) {
    static const char *const names[] = {"cc", "gcc", "clang"};
    for (int index = 0; index < COUNT_OF(names); index++) {
        const char *path = program_find(settings, names[index]);
        if (path)
            return one_word(path);
    }
    fail(PLM_ERROR_COMPILER,
         "there is no C compiler (cc, gcc or clang) on the PATH; install one or set POLYLOOM_CC");
}

static StringList chosen_command(Settings settings) {
    /* A path with blanks in it needs no quotes if it stands alone. */
    const char *text = setting_text(settings, "POLYLOOM_CC");
    const char *path = text ? program_find(settings, text) : NULL;
    if (path)
        return one_word(path);
    StringList words = setting_words(settings, "POLYLOOM_CC");
    if (!words.count)
        return default_command(settings);
    path = program_find(settings, words.items[0]);
    if (!path)
        fail(PLM_ERROR_COMPILER,
             "the C compiler '%s', which POLYLOOM_CC names, is missing or not executable",
             words.items[0]);
    words.items[0] = path;
    return words;
}

Compiler compiler_find(Settings settings) {
    return describe(settings, chosen_command(settings), setting_words(settings, "POLYLOOM_CFLAGS"));
}

bool compiler_find_tcc(Compiler *out, Settings settings) {
    const char *path = program_find(settings, "tcc");
    if (!path)
        return false;
    *out = describe(settings, one_word(path), (StringList){0});
    out->family = FAMILY_TCC;
    return true;
}

static void add_words(StringList *words, StringList more) {
    FOR_EACH (word, more)
        PUSH(scratch(), words, word);
}

Family compiler_family(const Compiler *compiler, Settings settings) {
    if (compiler->family != FAMILY_UNKNOWN)
        return compiler->family;
    Command command = {0};
    add_words(&command.words, compiler->words);
    PUSH(scratch(), &command.words, "--version");
    commands_run(&command, 1, 1, settings, workspace_new(settings));
    Family family = family_named_in(command.output);
    return family == FAMILY_UNKNOWN ? FAMILY_GCC : family;
}

/* ---- Building ---- */

static const char common_options[] =
    "-std=gnu11, -w, -pipe, -fPIC, -fwrapv, -fno-asynchronous-unwind-tables, -fno-unwind-tables,"
    "-fno-stack-protector, -fno-math-errno," CPU_NATIVE_OPTION;
static const char exact_options[] = "-ffp-contract=off";
/* Reductions by min and max start from an infinity. A unit that meets none says so itself. */
static const char fast_options[] = "-ffast-math, -fno-finite-math-only, -ffp-contract=fast";
/* Among the start files is crtfastmath.o, which would make the whole host flush denormals. */
static const char link_options[] = "-shared, -nostartfiles, -Xlinker, -Bsymbolic";

typedef struct Workshop {
    const Compiler *compiler;
    Settings settings;
    const char *folder;
    BuildKind kind;
    unsigned flags;
    StringList kernel_flags;
    bool uses_openmp;
} Workshop;

static const char *write_unit(const Workshop *shop, Unit unit, int index) {
    const char *path = format_string("%s/unit%d.c", shop->folder, index);
    if (!file_create(AT_FDCWD, path, text_bytes(unit.code)))
        fail(status_of_errno(PLM_ERROR_COMPILER), "cannot write '%s': %m", path);
    return path;
}

/* `unit` is NULL for a command that only links. */
static Command command_for(const Workshop *shop, const Unit *unit, const char *product) {
    Command command = {.product = product};
    StringList *words = &command.words;
    add_words(words, shop->compiler->words);
    if (unit && shop->compiler->family != FAMILY_TCC) {
        add_words(words, split_list(common_options));
        add_words(words, split_list(shop->flags & PLM_FAST_MATH ? fast_options : exact_options));
        add_words(words, unit->options);
    }
    if (shop->uses_openmp && shop->compiler->family != FAMILY_TCC)
        PUSH(scratch(), words, "-fopenmp");
    add_words(words, shop->kernel_flags);
    add_words(words, shop->compiler->user_flags);
    if (shop->kind == BUILD_QUICK)
        PUSH(scratch(), words, "-O0");
    PUSH(scratch(), words, "-o");
    PUSH(scratch(), words, product);
    return command;
}

static int compare_costs(const void *left, const void *right) {
    double difference = ((const Unit *)right)->cost - ((const Unit *)left)->cost;
    return (difference > 0) - (difference < 0);
}

/* `options` stop the compiler at files with this suffix. */
static StringList compile_units(const Workshop *shop, Build build, const char *options,
                                char suffix) {
    StringList objects = {0};
    Command *commands = NEW_ARRAY(scratch(), Command, build.units.count);
    qsort(build.units.items, (size_t)build.units.count, sizeof(Unit), compare_costs);
    FOR_EACH (unit, build.units) {
        const char *object = format_string("%s/unit%d.%c", shop->folder, unit_index, suffix);
        commands[unit_index] = command_for(shop, &unit, object);
        add_words(&commands[unit_index].words, split_list(options));
        PUSH(scratch(), &commands[unit_index].words, write_unit(shop, unit, unit_index));
        PUSH(scratch(), &objects, object);
    }
    commands_run(commands, build.units.count, cpu_count(), shop->settings, shop->folder);
    return objects;
}

Bytes compiler_build(const Compiler *compiler, Settings settings, Build build, BuildKind kind,
                     unsigned flags) {
    const Workshop shop = {
        compiler,         settings, workspace_new(settings), kind, flags, build.compile_flags,
        build.uses_openmp};
    if (kind == BUILD_OPTIMISED)
        workspaces_sweep(settings);
    const char *library = format_string("%s/kernel.so", shop.folder);
    const Unit *only = build.units.count == 1 ? build.units.items : NULL;
    Command link = command_for(&shop, only, library);
    add_words(&link.words, only ? one_word(write_unit(&shop, *only, 0))
                                : compile_units(&shop, build, "-c", 'o'));
    add_words(&link.words, split_list(compiler->family == FAMILY_TCC ? "-shared" : link_options));
    add_words(&link.words, build.link_flags);
    PUSH(scratch(), &link.words, "-lm");
    commands_run(&link, 1, 1, settings, shop.folder);
    Bytes image;
    if (!file_read(&image, AT_FDCWD, library))
        fail(status_of_errno(PLM_ERROR_COMPILER), "cannot read '%s': %m", library);
    return with_stack_note(image);
}

StringList compiler_assembly(const Compiler *compiler, Settings settings, Build build,
                             unsigned flags) {
    if (compiler->family == FAMILY_TCC)
        fail(PLM_ERROR_COMPILER, "tcc writes no assembly; set POLYLOOM_CC to gcc or clang");
    const Workshop shop = {compiler,         settings, workspace_new(settings),
                           BUILD_OPTIMISED,  flags,    build.compile_flags,
                           build.uses_openmp};
    StringList files = compile_units(&shop, build, "-S, -g1", 's');
    FOR_EACH (path, files) {
        Bytes text;
        if (!file_read(&text, AT_FDCWD, path))
            fail(status_of_errno(PLM_ERROR_COMPILER), "cannot read '%s': %m", path);
        files.items[path_index] = arena_string(scratch(), text.start, text.length);
    }
    return files;
}
