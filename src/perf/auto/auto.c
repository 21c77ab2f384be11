#include "perf/auto/auto.h"

#include "base/text.h"
#include "runtime/cpu.h"
#include "runtime/device/device.h"

#include <unistd.h>

static int64_t cache_bytes(int name, int64_t usual) {
    const long bytes = sysconf(name);
    return bytes > 0 ? bytes : usual;
}

Choices usual_choices(unsigned flags) {
    if (flags & ~(unsigned)PLM_KEEP_ROUNDING)
        fail(PLM_ERROR_USAGE, "an automatic schedule takes only PLM_KEEP_ROUNDING");
    const int registers = cpu_vector_registers();
    return (Choices){.keeps_rounding = flags & PLM_KEEP_ROUNDING,
                     .uses_threads = true,
                     .uses_fusion = true,
                     .uses_tiles = true,
                     .vector_bytes = vector_bytes_for(settings_now()),
                     .registers = registers,
                     .tile_vectors = registers >= 32 ? 3 : 2,
                     .inner_bytes = cache_bytes(_SC_LEVEL1_DCACHE_SIZE, 32 << 10) / 2,
                     .outer_bytes = cache_bytes(_SC_LEVEL2_CACHE_SIZE, 512 << 10) / 2};
}

Steps auto_schedule(const Kernel *kernel, const char *target, unsigned flags) {
    job_name_kernel(kernel->name);
    const Driver *driver = driver_find(target);
    const Choices choices = usual_choices(flags);
    return driver ? schedule_for_device(kernel, &choices, driver->language)
                  : schedule_for_cpu(kernel, &choices);
}
