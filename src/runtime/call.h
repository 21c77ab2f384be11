/* A checked call. Checking sizes is the costly part, so it is skipped while the shapes, strides
 * and sizes stay as they were. The functions that return a status open a job only when they must.
 */
#ifndef PLM_RUNTIME_CALL_H
#define PLM_RUNTIME_CALL_H

#include "runtime/device/device.h"
#include "runtime/overlap.h"
#include "runtime/program.h"

/* An argument as the C function takes it. */
typedef union Value {
    uintptr_t address;
    uint8_t bits8;
    uint16_t bits16;
    uint32_t bits32;
    uint64_t bits64;
    float floats[2];
    double doubles[2];
} Value;

typedef struct Argument {
    Value value;
    bool is_set;
    bool was_set;    /* when the sizes were last checked */
    int64_t integer; /* of a size, given or deduced: the same as `value` */
    View view;
    int64_t offset_bytes;
    bool is_on_device;
    Address address;  /* of an array on a device */
    const void *root; /* of its Extent; NULL on the host */
} Argument;

/* Where a size's value came from, if not from the parameter with that index. */
enum { SOURCE_NONE = -1, SOURCE_CALLER = -2 };

typedef struct plm_call {
    Program *program;
    const Interface *interface;
    Arena arena;
    Argument *arguments;
    void **values; /* for libffi */
    bool sizes_are_checked;
    int64_t *sizes; /* by symbol id; these two mean something only while a check runs */
    int *sources;
    Device *device;  /* NULL for the program's */
    Module *foreign; /* the code for the last context that was not the program's, or NULL */
} Call;

/* A scalar from the host. */
typedef struct Scalar {
    DtypeKind kind;
    int64_t integer; /* the bits of an unsigned one */
    double real, imaginary;
} Scalar;

Call *call_new(Program *program);
void call_free(Call *call);
void call_clear(Call *call);
int call_find(const Call *call, const char *name);
plm_status call_set_array(Call *call, int index, plm_dtype dtype, void *data, int rank,
                          const int64_t *shape, const int64_t *strides, bool is_writable);
plm_status call_set_scalar(Call *call, int index, Scalar scalar);
/* The checks of call_run, which leave the function's arguments in `values`. */
plm_status call_check(Call *call);
/* Moves the array that was just set to a device's memory. */
plm_status call_place_array(Call *call, int index, Address address);
plm_status call_set_device(Call *call, Device *device);
/* What depends on where the arrays are, and so is checked every time. */
plm_status call_check_addresses(Call *call);
plm_status call_run(Call *call);

void value_set_integer(Value *value, plm_dtype dtype, int64_t integer);

#endif
