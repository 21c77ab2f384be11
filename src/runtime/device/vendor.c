#include "runtime/device/vendor.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

static atomic_bool has_started, is_lost;

void drivers_note_start(void) {
    has_started = true;
}

bool drivers_are_lost(void) {
    return is_lost;
}

static void lose_drivers(void) {
    is_lost = has_started;
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, lose_drivers);
}

static void load_and_start(void *data) {
    const Vendor *vendor = data;
    const char *const *file = vendor->files;
    void *library = NULL;
    while (*file && !(library = dlopen(*file, RTLD_NOW | RTLD_LOCAL)))
        file++;
    if (!library)
        fail(PLM_ERROR_DEVICE, "%s (%s)", vendor->missing, dlerror());
    for (int index = 0; index < vendor->symbol_count; index++) {
        VendorSymbol symbol = vendor->symbols[index];
        void *address = dlsym(library, symbol.name);
        if (!address)
            fail(PLM_ERROR_DEVICE, "%s is too old: it has no %s", *file, symbol.name);
        memcpy(symbol.pointer, (const void *)&address, sizeof address);
    }
    if (vendor->start)
        vendor->start();
}

void vendor_require(Vendor *vendor) {
    pthread_mutex_lock(&vendor->mutex);
    plm_status status = vendor->is_ready ? PLM_OK : job_attempt(load_and_start, vendor);
    vendor->is_ready = status == PLM_OK;
    pthread_mutex_unlock(&vendor->mutex);
    if (status != PLM_OK)
        fail_verbatim(status, job_message());
}
