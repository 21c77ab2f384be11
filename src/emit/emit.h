/* From a loop tree to C. All results are in scratch memory. */
#ifndef PLM_EMIT_EMIT_H
#define PLM_EMIT_EMIT_H

#include "base/text.h"
#include "emit/shape.h"

/* The function takes the kernel's arguments in order: arrays as pointers, values as themselves.
 * It returns nothing, unless it allocates: then an int, which is 0 unless memory ran out. */
typedef struct Source {
    Text *code, *header;
    const char *function;
} Source;

/* One self-contained file. `flags` is a sum of plm_code_flag. */
Source emit_source(Lowered *lowered, unsigned flags);
/* As emit_source: shaped by these thresholds, or plain for NULL. */
Source emit_source_with(Lowered *lowered, unsigned flags, const Thresholds *thresholds);

/* A translation unit, with the optimisation options that suit it. */
typedef struct Unit {
    Text *code;
    StringList options;
    double cost; /* a guess at the compiler's seconds, to start the longest first */
} Unit;

/* Units that link into one shared library, which exports only BUILD_FUNCTION. */
typedef struct Build {
    LIST(Unit) units;
    bool returns_status;
    StringList compile_flags, link_flags; /* the kernel's own */
    bool needs_complex;                   /* which tcc lacks */
    NodeList marks;                       /* with EMIT_LINE_MARKS */
    bool uses_openmp;                     /* without which its parallel loops run on one thread */
} Build;

/* With this flag, #line gives the nth of a build's marks, a loop or an assignment, the lines from
 * FIRST_MARKED_LINE + n * LINES_PER_MARK on. Debugging data then lead back to the tree. */
enum { EMIT_LINE_MARKS = 1 << 20, FIRST_MARKED_LINE = 1 << 20, LINES_PER_MARK = 64 };

#define BUILD_FUNCTION "plm_entry"
/* The names of the functions that its parts become, with * for anything. */
#define BUILD_PARTS "plm_part_* plm_" BUILD_FUNCTION "_*"
/* With parallel loops, it also exports a pointer for the loader to set, to an int (void) that gives
 * the number of threads; and one more symbol if it was compiled without OpenMP. */
#define BUILD_THREAD_COUNTER "plm_thread_counter"
#define BUILD_LACKS_OPENMP "plm_lacks_openmp"

typedef enum BuildKind {
    BUILD_QUICK,    /* one unit, for tcc or -O0 */
    BUILD_OPTIMISED /* shaped, in as many units as pay on `processors` processors */
} BuildKind;

/* The runtime adds the options that do not depend on a unit's shape: position independence, the
 * CPU, wrapping integers, and strict or fast floating point. */
Build emit_build(Lowered *lowered, BuildKind kind, unsigned flags, int processors, bool for_clang);

#endif
