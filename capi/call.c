#include "boundary.h"

#include "runtime/sizes.h"

/* For the functions that cannot afford a job unless they fail. */
#define REQUIRE_CHEAPLY(pointer)                                                                   \
    if (!(pointer))                                                                                \
    return refuse_null(__func__, #pointer)

__attribute__((cold, noinline)) static plm_status refuse_null(const char *function,
                                                              const char *name) {
    JOB_BEGIN();
    fail(PLM_ERROR_USAGE, "%s: '%s' is NULL", function, name);
}

plm_status plm_call_new(plm_call **out, plm_program *program) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(program);
    *out = call_new(program);
    JOB_END();
}

void plm_call_free(plm_call *call) {
    call_free(call);
}

void plm_call_clear(plm_call *call) {
    if (call)
        call_clear(call);
}

int plm_call_find(const plm_call *call, const char *name) {
    return call && name ? call_find(call, name) : -1;
}

plm_status plm_call_set_array(plm_call *call, int index, plm_dtype dtype, void *data, int rank,
                              const int64_t *shape, const int64_t *byte_strides, int writable) {
    REQUIRE_CHEAPLY(call);
    if (rank > 0)
        REQUIRE_CHEAPLY(shape);
    return call_set_array(call, index, dtype, data, rank, shape, byte_strides, writable);
}

plm_status plm_call_set_device_array(plm_call *call, int index, plm_dtype dtype, void *memory,
                                     int64_t offset, int rank, const int64_t *shape,
                                     const int64_t *byte_strides, int writable) {
    plm_status status =
        plm_call_set_array(call, index, dtype, NULL, rank, shape, byte_strides, writable);
    return status == PLM_OK ? call_place_array(call, index, (Address){memory, offset}) : status;
}

plm_status plm_call_set_device(plm_call *call, plm_device *device) {
    REQUIRE_CHEAPLY(call);
    return call_set_device(call, device);
}

plm_status plm_call_set_int(plm_call *call, int index, int64_t value) {
    REQUIRE_CHEAPLY(call);
    return call_set_scalar(call, index, (Scalar){KIND_SIGNED, .integer = value});
}

plm_status plm_call_set_uint(plm_call *call, int index, uint64_t value) {
    REQUIRE_CHEAPLY(call);
    return call_set_scalar(call, index, (Scalar){KIND_UNSIGNED, .integer = (int64_t)value});
}

plm_status plm_call_set_real(plm_call *call, int index, double value) {
    REQUIRE_CHEAPLY(call);
    return call_set_scalar(call, index, (Scalar){KIND_REAL, .real = value});
}

plm_status plm_call_set_complex(plm_call *call, int index, double real, double imaginary) {
    REQUIRE_CHEAPLY(call);
    return call_set_scalar(call, index,
                           (Scalar){KIND_COMPLEX, .real = real, .imaginary = imaginary});
}

plm_status plm_call_layout(int64_t *shape, int64_t *byte_strides, plm_call *call, int index) {
    JOB_BEGIN();
    REQUIRE(call);
    const Interface *interface = call->interface;
    if (index < 0 || index >= interface->parameters.count ||
        !interface->parameters.items[index].is_array)
        fail(PLM_ERROR_USAGE, "%s: argument %d is not an array", __func__, index);
    if (interface->parameters.items[index].rank > 0) {
        REQUIRE(shape);
        REQUIRE(byte_strides);
    }
    sizes_layout(shape, byte_strides, call, index);
    JOB_END();
}

plm_status plm_call_run(plm_call *call) {
    REQUIRE_CHEAPLY(call);
    return call_run(call);
}

plm_status plm_call_prepare(plm_function *function, void *const **values, int *returns_status,
                            plm_call *call) {
    REQUIRE_CHEAPLY(function);
    REQUIRE_CHEAPLY(values);
    REQUIRE_CHEAPLY(returns_status);
    REQUIRE_CHEAPLY(call);
    plm_status status = call_check(call);
    if (status != PLM_OK)
        return status;
    const Module *module = program_module(call->program);
    *function = call->program->device ? NULL : module->function;
    *values = call->values;
    *returns_status = module->binary.returns_status;
    return PLM_OK;
}
