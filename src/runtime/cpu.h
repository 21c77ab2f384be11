/* The processor that the library runs on. */
#ifndef PLM_RUNTIME_CPU_H
#define PLM_RUNTIME_CPU_H

/* What tells gcc and clang to use every instruction that it has. */
#if defined(__x86_64__) || defined(__i386__)
#define CPU_NATIVE_OPTION "-march=native"
#elif defined(__aarch64__) || defined(__powerpc64__)
#define CPU_NATIVE_OPTION "-mcpu=native"
#else
#define CPU_NATIVE_OPTION ""
#endif

/* How many processors this thread may run on. */
int cpu_count(void);

#endif
