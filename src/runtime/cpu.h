/* The processor that the library runs on. */
#ifndef PLM_RUNTIME_CPU_H
#define PLM_RUNTIME_CPU_H

#include "base/bytes.h"
#include "runtime/settings.h"

/* What tells gcc and clang to use every instruction that it has. */
#if defined(__x86_64__) || defined(__i386__)
#define CPU_NATIVE_OPTION "-march=native"
#elif defined(__aarch64__) || defined(__powerpc64__)
#define CPU_NATIVE_OPTION "-mcpu=native"
#else
#define CPU_NATIVE_OPTION ""
#endif

enum { CPU_FEATURE_WORDS = 12 };

typedef struct Cpu {
    const char *architecture;
    uint64_t features[CPU_FEATURE_WORDS]; /* a bit for each extension of the instruction set */
} Cpu;

/* How many processors this thread may run on. */
int cpu_count(void);
const Cpu *cpu_here(void);
/* The width and the number of its vector registers. */
int cpu_vector_bytes(void);
int cpu_vector_registers(void);
/* The width of `vec` loops: the CPU's, unless POLYLOOM_VECTOR_BYTES gives another. With 0 they are
 * plain loops. */
int vector_bytes_for(Settings settings);
/* Whether this machine runs every instruction that `other` does. */
bool cpu_covers(const Cpu *other);

void cpu_put(Text *text, const Cpu *cpu);
Cpu cpu_take(Cursor *cursor);

#endif
