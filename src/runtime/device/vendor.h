/* A vendor's shared library, loaded on first use so that Polyloom builds and runs without it. */
#ifndef PLM_RUNTIME_DEVICE_VENDOR_H
#define PLM_RUNTIME_DEVICE_VENDOR_H

#include "base/job.h"

#include <pthread.h>

typedef struct VendorSymbol {
    const char *name;
    void *pointer; /* to the function pointer that gets its address */
} VendorSymbol;

typedef struct Vendor {
    const char *const *files; /* the first that exists is taken; ends with NULL */
    const VendorSymbol *symbols;
    int symbol_count;
    const char *missing; /* the message if there is none */
    void (*start)(void); /* runs once it is loaded, and may fail; may be NULL */
    pthread_mutex_t mutex;
    bool is_ready;
} Vendor;

/* Fails unless the library is loaded and started. After a failure, the next call tries again. */
void vendor_require(Vendor *vendor);

/* Drivers have threads and kernel state that a fork does not inherit, so calling one in the child
 * would hang or crash. Call the first before a driver starts. */
void drivers_note_start(void);
bool drivers_are_lost(void);

#endif
