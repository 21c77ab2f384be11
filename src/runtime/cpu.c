#include "runtime/cpu.h"

#include "base/job.h"

#include <pthread.h>
#include <sched.h>
#include <sys/utsname.h>

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>

enum { EAX, EBX, ECX, EDX };

/* The masks drop what no compiler uses and like machines differ in: power management,
 * virtualisation, and controls of speculation. */
static const struct {
    unsigned leaf, subleaf, reg, mask;
} feature_words[] = {
    {0x1, 0, ECX, 0x7ed83203},        {0x1, 0, EDX, 0x07808101}, {0x7, 0, EBX, 0xfdaf0b39},
    {0x7, 0, ECX, 0x3ac05f63},        {0x7, 0, EDX, 0x03c1412c}, {0x7, 1, EAX, 0xffffffff},
    {0x7, 1, EDX, 0xffffffff},        {0xd, 1, EAX, 0x0000000f}, {0x80000001, 0, ECX, 0x20218961},
    {0x80000001, 0, EDX, 0xe0400000},
};
_Static_assert(COUNT_OF(feature_words) < CPU_FEATURE_WORDS, "the last word is for XCR0");

static void read_features(uint64_t *features) {
    for (int word = 0; word < COUNT_OF(feature_words); word++) {
        unsigned registers[4] = {0};
        __get_cpuid_count(feature_words[word].leaf, feature_words[word].subleaf, &registers[EAX],
                          &registers[EBX], &registers[ECX], &registers[EDX]);
        features[word] = registers[feature_words[word].reg] & feature_words[word].mask;
    }
    /* Wide registers are of use only if the system saves them. */
    if (features[0] & bit_OSXSAVE) {
        unsigned saved;
        __asm__("xgetbv" : "=a"(saved) : "c"(0) : "edx");
        features[CPU_FEATURE_WORDS - 1] = saved;
    }
}

int cpu_vector_bytes(void) {
    return __builtin_cpu_supports("avx512vl") ? 64 : __builtin_cpu_supports("avx") ? 32 : 16;
}

int cpu_vector_registers(void) {
    return sizeof(void *) == 4 ? 8 : cpu_vector_bytes() == 64 ? 32 : 16;
}
#else
#include <sys/auxv.h>

int cpu_vector_bytes(void) {
    return 16;
}

int cpu_vector_registers(void) {
    return 32;
}

static void read_features(uint64_t *features) {
    features[0] = getauxval(AT_HWCAP);
    features[1] = getauxval(AT_HWCAP2);
}
#endif

int vector_bytes_for(Settings settings) {
    const int64_t bytes = setting_bytes(settings, "POLYLOOM_VECTOR_BYTES", cpu_vector_bytes());
    if (bytes != 0 && bytes != 16 && bytes != 32 && bytes != 64)
        fail(PLM_ERROR_USAGE, "POLYLOOM_VECTOR_BYTES must be 0, 16, 32 or 64, not '%s'",
             setting_text(settings, "POLYLOOM_VECTOR_BYTES"));
    return (int)bytes;
}

int cpu_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

static Cpu here;

static void examine(void) {
    static struct utsname system;
    uname(&system);
    here.architecture = system.machine;
    read_features(here.features);
}

const Cpu *cpu_here(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, examine);
    return &here;
}

bool cpu_covers(const Cpu *other) {
    const Cpu *cpu = cpu_here();
    for (int word = 0; word < CPU_FEATURE_WORDS; word++)
        if (other->features[word] & ~cpu->features[word])
            return false;
    return strcmp(other->architecture, cpu->architecture) == 0;
}

void cpu_put(Text *text, const Cpu *cpu) {
    put_string(text, cpu->architecture);
    for (int word = 0; word < CPU_FEATURE_WORDS; word++)
        put_number(text, cpu->features[word]);
}

Cpu cpu_take(Cursor *cursor) {
    Cpu cpu = {.architecture = take_string(cursor, scratch())};
    for (int word = 0; word < CPU_FEATURE_WORDS; word++)
        cpu.features[word] = take_number(cursor);
    return cpu;
}
