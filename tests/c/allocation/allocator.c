/* malloc and its kin are replaced for the whole process, and their caller's address says who asks.
 * The linker sends the calls of the arenas' functions here. */
#include "allocator.h"

#include "base/hash.h"
#include "base/job.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <isl/ctx.h>
#include <link.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* The sanitizers allocate before they are ready to check anything. */
#define UNCHECKED __attribute__((no_sanitize("address", "thread", "undefined")))

enum { MOST_FRAMES = 64 };

static _Thread_local struct {
    bool is_armed, has_failed;
    Failure failure;
    Tally tally;
} state;

/* ---- Who asks ---- */

typedef struct Code {
    const char *file;
    Source source;
    uintptr_t start, size;
} Code;

/* GMP and the loader are not here, since they end the process when an allocation fails. */
static Code codes[] = {{.file = NULL, .source = FROM_HEAP},
                       {.file = "/libisl.", .source = FROM_ISL},
                       {.file = "/libc.", .source = FROM_LIBC}};

static int locate_code(struct dl_phdr_info *object, size_t size, void *data) {
    (void)size;
    Code *code = data;
    if (code->file && !strstr(object->dlpi_name, code->file))
        return false;
    const ElfW(Phdr) *segment = object->dlpi_phdr;
    while (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
        segment++;
    code->start = object->dlpi_addr + segment->p_vaddr;
    code->size = segment->p_memsz;
    return true;
}

__attribute__((constructor)) static void locate_codes(void) {
    for (int index = 0; index < COUNT_OF(codes); index++)
        dl_iterate_phdr(locate_code, &codes[index]);
}

/* SOURCE_COUNT for anyone else. */
static Source source_at(const void *address) {
    for (int index = 0; index < COUNT_OF(codes); index++)
        if ((uintptr_t)address - codes[index].start < codes[index].size)
            return codes[index].source;
    return SOURCE_COUNT;
}

/* The innermost calls in other libraries, and the innermost ones in this program. */
__attribute__((noinline)) static uint64_t current_site(void) {
    enum { FOREIGN_FRAMES = 3, OWN_FRAMES = 7 };
    void *frames[MOST_FRAMES];
    const int depth = backtrace(frames, MOST_FRAMES);
    size_t kept = 0;
    for (int index = 0, own = 0, foreign = 0; index < depth && own < OWN_FRAMES; index++)
        if (source_at(frames[index]) == FROM_HEAP ? ++own : ++foreign <= FOREIGN_FRAMES)
            frames[kept++] = frames[index];
    return hash_bytes((void *)frames, kept * sizeof *frames);
}

static bool must_fail(Source source) {
    if (!state.is_armed || source == SOURCE_COUNT)
        return false;
    if (state.has_failed && state.failure.is_lasting)
        return true;
    if (source != state.failure.source)
        return false;
    const long number = ++state.tally.count;
    if (state.failure.on_allocation) {
        state.is_armed = false;
        state.failure.on_allocation(number, current_site());
        state.is_armed = true;
    }
    state.has_failed |= number == state.failure.victim;
    return number == state.failure.victim;
}

/* ---- The heap ---- */

/* LeakSanitizer knows the loader's blocks by malloc's caller, which is now this file. */
const char *suppressed_leaks(void) __asm__("__lsan_default_suppressions");
PLM_API const char *suppressed_leaks(void) {
    return "leak:ld-linux\n";
}

void ignore_leak(const void *block) __asm__("__lsan_ignore_object") __attribute__((weak));

/* On some of its paths out of a failure, isl loses memory of its own. An object that the library
 * lost would show in the count of references to the context. */
static void *excused(void *block, Source source) {
    const bool can_isl_fail = state.failure.source == FROM_ISL || state.failure.is_lasting;
    if (ignore_leak && block && can_isl_fail && (source == FROM_ISL || source == SOURCE_COUNT))
        ignore_leak(block);
    return block;
}

#define REPLACE(name, parameters, arguments)                                                       \
    void *sanitized_##name parameters __asm__("__interceptor_" #name) __attribute__((weak));       \
    void *plain_##name parameters __asm__("__libc_" #name);                                        \
    UNCHECKED static void *real_##name parameters {                                                \
        return sanitized_##name ? sanitized_##name arguments : plain_##name arguments;             \
    }                                                                                              \
    UNCHECKED PLM_API void *name parameters {                                                      \
        if (!state.is_armed)                                                                       \
            return real_##name arguments;                                                          \
        const Source source = source_at(__builtin_return_address(0));                              \
        if (!must_fail(source))                                                                    \
            return excused(real_##name arguments, source);                                         \
        errno = ENOMEM;                                                                            \
        return NULL;                                                                               \
    }

REPLACE(malloc, (size_t size), (size))
REPLACE(calloc, (size_t nmemb, size_t size), (nmemb, size))
REPLACE(realloc, (void *ptr, size_t size), (ptr, size))

/* AddressSanitizer's would not call malloc. */
UNCHECKED PLM_API char *strdup(const char *s) {
    const Source source = state.is_armed ? source_at(__builtin_return_address(0)) : SOURCE_COUNT;
    if (must_fail(source)) {
        errno = ENOMEM;
        return NULL;
    }
    const size_t size = strlen(s) + 1;
    char *copy = excused(real_malloc(size), source);
    return copy ? memcpy(copy, s, size) : NULL;
}

/* ---- Arenas ---- */

#define WRAP(name, parameters, arguments)                                                          \
    void *real_##name parameters __asm__("__real_" #name);                                         \
    void *wrapped_##name parameters __asm__("__wrap_" #name);                                      \
    void *wrapped_##name parameters {                                                              \
        if (must_fail(FROM_ARENA))                                                                 \
            fail_memory();                                                                         \
        return real_##name arguments;                                                              \
    }

WRAP(arena_alloc, (Arena * arena, size_t count, size_t size), (arena, count, size))
WRAP(arena_copy, (Arena * arena, const void *items, size_t count, size_t size),
     (arena, items, count, size))
WRAP(arena_string, (Arena * arena, const char *text, size_t length), (arena, text, length))
WRAP(list_grow, (Arena * arena, void *items, int count, int *capacity, size_t size),
     (arena, items, count, capacity, size))

/* ---- isl's objects and crashes ---- */

#define COUNT_OBJECTS(name, change)                                                                \
    PLM_API void name(isl_ctx *ctx) {                                                              \
        static __typeof__(name) *real;                                                             \
        if (!real)                                                                                 \
            real = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);                                    \
        state.tally.isl_objects += (change);                                                       \
        real(ctx);                                                                                 \
    }

COUNT_OBJECTS(isl_ctx_ref, 1)
COUNT_OBJECTS(isl_ctx_deref, -1)

static struct sigaction earlier_action;

/* isl 0.25 follows a null pointer after some failures in these. */
static bool is_in_fragile_function(void) {
    static const char *const fragile[] = {"isl_basic_map_gist", "isl_ctx_alloc_with_options",
                                          "isl_stream_read_set", "isl_stream_read_map"};
    void *frames[MOST_FRAMES];
    for (int depth = backtrace(frames, MOST_FRAMES); depth--;) {
        Dl_info place;
        if (!dladdr(frames[depth], &place) || !place.dli_sname)
            continue;
        for (int index = 0; index < COUNT_OF(fragile); index++)
            if (strcmp(place.dli_sname, fragile[index]) == 0)
                return true;
    }
    return false;
}

/* A known crash ends the job, so that the trials go on. Any other happens again on return. */
static void on_crash(int signal, siginfo_t *info, void *context) {
    (void)context;
    enum { NULL_PAGE_BYTES = 4096 };
    state.is_armed = false;
    if (state.has_failed && (uintptr_t)info->si_addr < NULL_PAGE_BYTES &&
        is_in_fragile_function()) {
        state.tally.has_isl_crashed = true;
        fail_memory();
    }
    sigaction(signal, &earlier_action, NULL);
}

void allocator_arm(Failure failure) {
    const struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_NODEFER};
    sigaction(SIGSEGV, &action, &earlier_action);
    state.failure = failure;
    state.tally = (Tally){0};
    state.has_failed = false;
    state.is_armed = true;
}

Tally allocator_disarm(void) {
    state.is_armed = false;
    state.failure = (Failure){0};
    sigaction(SIGSEGV, &earlier_action, NULL);
    return state.tally;
}
