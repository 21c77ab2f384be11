#include "runtime/call.h"

#include "runtime/device/run.h"
#include "runtime/sizes.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void allocate_arguments(void *data) {
    Call *call = data;
    const Interface *interface = call->interface;
    Arena *arena = &call->arena;
    call->arguments = NEW_ARRAY(arena, Argument, interface->parameters.count);
    call->values = NEW_ARRAY(arena, void *, interface->parameters.count);
    call->sizes = NEW_ARRAY(arena, int64_t, interface->kernel->symbols.count);
    call->sources = NEW_ARRAY(arena, int, interface->kernel->symbols.count);
    FOR_EACH (parameter, interface->parameters) {
        Argument *argument = &call->arguments[parameter_index];
        argument->view = (View){.rank = parameter.rank,
                                .item_size = dtypes[parameter.dtype].size,
                                .shape = NEW_ARRAY(arena, int64_t, parameter.rank),
                                .strides = NEW_ARRAY(arena, int64_t, parameter.rank)};
        call->values[parameter_index] = &argument->value;
    }
}

Call *call_new(Program *program) {
    Call *call = calloc(1, sizeof *call);
    if (!call)
        fail_memory();
    call->program = program_retain(program);
    call->interface = &program->first->interface;
    if (job_attempt(allocate_arguments, call) != PLM_OK) {
        call_free(call);
        fail_memory();
    }
    return call;
}

void call_free(Call *call) {
    if (!call)
        return;
    module_release(call->foreign);
    device_release(call->device);
    program_release(call->program);
    arena_free(&call->arena);
    free(call);
}

void call_clear(Call *call) {
    for (int index = 0; index < call->interface->parameters.count; index++)
        call->arguments[index].is_set = false;
}

int call_find(const Call *call, const char *name) {
    const Kernel *signature = call->interface->kernel;
    return symbols_find(signature->arguments, symbol_find(signature, name));
}

static const char *name_of(const Call *call, int index) {
    return call->interface->kernel->arguments.items[index]->name;
}

__attribute__((cold, noinline, format(printf, 3, 4))) static plm_status
refuse(const Call *call, plm_status status, const char *format, ...) {
    enum { MESSAGE_SIZE = 1024 };
    char message[MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(message, sizeof message, format, values);
    va_end(values);
    JOB_BEGIN();
    job_name_kernel(call->interface->kernel->name);
    fail(status, "%s", message);
}

/* A refused value must not leave the one before it in force. */
#define REFUSE_ARGUMENT(format, ...)                                                               \
    (call->arguments[index].is_set = false,                                                        \
     refuse(call, PLM_ERROR_ARGUMENT, "argument '%s' " format, name_of(call, index), __VA_ARGS__))

static bool has_index(const Call *call, int index) {
    return index >= 0 && index < call->interface->parameters.count;
}

static plm_status refuse_index(const Call *call, int index) {
    return refuse(call, PLM_ERROR_USAGE, "there is no argument %d among its %d", index,
                  call->interface->parameters.count);
}

/* ---- Arrays ---- */

static void update(Call *call, int64_t *known, int64_t value) {
    if (*known != value) {
        *known = value;
        call->sizes_are_checked = false;
    }
}

static void update_contiguous_strides(Call *call, View *view, const Variable *variable) {
    uint64_t stride = (uint64_t)view->item_size;
    for (int position = view->rank - 1; position >= 0; position--) {
        int axis = variable_axis_at(variable, position);
        update(call, &view->strides[axis], (int64_t)stride);
        stride *= (uint64_t)view->shape[axis];
    }
}

plm_status call_set_array(Call *call, int index, plm_dtype dtype, void *data, int rank,
                          const int64_t *shape, const int64_t *strides, bool is_writable) {
    if (!has_index(call, index))
        return refuse_index(call, index);
    const Parameter *parameter = &call->interface->parameters.items[index];
    if (!parameter->is_array)
        return REFUSE_ARGUMENT("must be a scalar of type %s, but is an array",
                               dtypes[parameter->dtype].name);
    if (dtype != parameter->dtype)
        return REFUSE_ARGUMENT("must have dtype %s, but has %s", dtypes[parameter->dtype].name,
                               dtype > 0 && (int)dtype < DTYPE_COUNT ? dtypes[dtype].name
                                                                     : "an unsupported one");
    if (rank != parameter->rank)
        return REFUSE_ARGUMENT("must have rank %d, but has rank %d", parameter->rank, rank);
    if (parameter->is_written && !is_writable)
        return REFUSE_ARGUMENT("%s", "must be writable, but is read-only");
    Argument *argument = &call->arguments[index];
    View *view = &argument->view;
    view->data = data;
    argument->is_on_device = false;
    argument->root = NULL;
    for (int axis = 0; axis < rank; axis++) {
        update(call, &view->shape[axis], shape[axis]);
        if (strides)
            update(call, &view->strides[axis], strides[axis]);
    }
    if (!strides)
        update_contiguous_strides(call, view, parameter->variable);
    argument->is_set = true;
    return PLM_OK;
}

/* ---- Devices ---- */

plm_status call_place_array(Call *call, int index, Address address) {
    if (!call->program->device)
        return REFUSE_ARGUMENT("%s", "is on a device, but the target is 'c'");
    call->arguments[index].is_on_device = true;
    call->arguments[index].address = address;
    return PLM_OK;
}

plm_status call_set_device(Call *call, Device *device) {
    const Device *own = call->program->device;
    if (device && (!own || own->driver != device->driver))
        return refuse(call, PLM_ERROR_USAGE, "its target is '%s', but the device's is '%s'",
                      own ? own->driver->target : "c", device->driver->target);
    Device *earlier = call->device;
    call->device = device ? device_retain(device) : NULL;
    device_release(earlier);
    return PLM_OK;
}

/* ---- Scalars ---- */

void value_set_integer(Value *value, plm_dtype dtype, int64_t integer) {
    switch (dtypes[dtype].size) {
    case sizeof value->bits8:
        value->bits8 = (uint8_t)integer;
        break;
    case sizeof value->bits16:
        value->bits16 = (uint16_t)integer;
        break;
    case sizeof value->bits32:
        value->bits32 = (uint32_t)integer;
        break;
    default:
        value->bits64 = (uint64_t)integer;
    }
}

static plm_status set_integer(Call *call, int index, Scalar scalar) {
    const Parameter *parameter = &call->interface->parameters.items[index];
    const char *type = dtypes[parameter->dtype].name;
    /* Sizes are computed in int64, whatever their type. */
    bool is_size = parameter->is_size || parameter->variable->is_size;
    if (scalar.kind == KIND_UNSIGNED && scalar.integer < 0) {
        if (parameter->dtype != PLM_UINT64 || is_size)
            return REFUSE_ARGUMENT("must fit %s, but is %" PRIu64,
                                   parameter->dtype == PLM_UINT64 ? "int64, as a size" : type,
                                   (uint64_t)scalar.integer);
    } else if (!dtype_holds(parameter->dtype, scalar.integer)) {
        return REFUSE_ARGUMENT("must fit %s, but is %" PRId64, type, scalar.integer);
    }
    Argument *argument = &call->arguments[index];
    if (parameter->is_size)
        update(call, &argument->integer, scalar.integer);
    value_set_integer(&argument->value, parameter->dtype, scalar.integer);
    argument->is_set = true;
    return PLM_OK;
}

/* An integer goes straight to its type, since going through double would round twice. */
#define REAL_PART(Type, scalar)                                                                    \
    ((scalar).kind == KIND_SIGNED     ? (Type)(scalar).integer                                     \
     : (scalar).kind == KIND_UNSIGNED ? (Type)(uint64_t)(scalar).integer                           \
                                      : (Type)(scalar).real)

plm_status call_set_scalar(Call *call, int index, Scalar scalar) {
    if (!has_index(call, index))
        return refuse_index(call, index);
    const Parameter *parameter = &call->interface->parameters.items[index];
    DtypeInfo type = dtypes[parameter->dtype];
    if (parameter->is_array)
        return REFUSE_ARGUMENT("must be an array of dtype %s and rank %d, but is a scalar",
                               type.name, parameter->rank);
    if (scalar.kind >= KIND_REAL && scalar.kind > type.kind)
        return REFUSE_ARGUMENT("must be of type %s, but is a %s number", type.name,
                               scalar.kind == KIND_REAL ? "real" : "complex");
    if (type.kind < KIND_REAL)
        return set_integer(call, index, scalar);
    Argument *argument = &call->arguments[index];
    if (parameter->dtype == PLM_FLOAT32 || parameter->dtype == PLM_COMPLEX64)
        argument->value = (Value){.floats = {REAL_PART(float, scalar), (float)scalar.imaginary}};
    else
        argument->value = (Value){.doubles = {REAL_PART(double, scalar), scalar.imaginary}};
    argument->is_set = true;
    return PLM_OK;
}

/* ---- Running ---- */

static bool sizes_are_checked(const Call *call) {
    bool same = call->sizes_are_checked;
    for (int index = 0; index < call->interface->parameters.count; index++)
        same &= call->arguments[index].is_set == call->arguments[index].was_set;
    return same;
}

__attribute__((noinline)) static plm_status check_sizes(Call *call) {
    JOB_BEGIN();
    call->sizes_are_checked = false;
    sizes_check(call);
    for (int index = 0; index < call->interface->parameters.count; index++)
        call->arguments[index].was_set = call->arguments[index].is_set;
    call->sizes_are_checked = true;
    JOB_END();
}

plm_status call_check_addresses(Call *call) {
    const Interface *interface = call->interface;
    for (int position = 0; position < interface->arrays.count; position++) {
        int index = interface->arrays.items[position];
        Argument *argument = &call->arguments[index];
        const View *view = &argument->view;
        uintptr_t address = (uintptr_t)view->data;
        uintptr_t mask = interface->parameters.items[index].alignment_mask;
        argument->value.address = address - (uintptr_t)argument->offset_bytes;
        if (view->first == view->end)
            continue;
        if (!address || address & mask)
            return refuse(
                call, PLM_ERROR_ARGUMENT,
                "argument '%s' must be in memory aligned to %d bytes, but is at %#" PRIxPTR,
                name_of(call, index), (int)mask + 1, address);
        for (int earlier = 0; earlier < position && earlier < interface->written_count; earlier++) {
            int written = interface->arrays.items[earlier];
            const View *other = &call->arguments[written].view;
            if (spans_meet(other, view) && call->arguments[written].root == argument->root &&
                views_overlap(other, view))
                return refuse(call, PLM_ERROR_ARGUMENT,
                              "argument '%s' is written, so it must not overlap '%s', but it does",
                              name_of(call, written), name_of(call, index));
        }
    }
    return PLM_OK;
}

plm_status call_check(Call *call) {
    plm_status status = sizes_are_checked(call) ? PLM_OK : check_sizes(call);
    return status == PLM_OK && !call->program->device ? call_check_addresses(call) : status;
}

plm_status call_run(Call *call) {
    plm_status status = call_check(call);
    if (status != PLM_OK)
        return status;
    if (call->program->device)
        return device_run(call);
    Module *module = program_module(call->program);
    ffi_sarg result = 0;
    ffi_call(&module->convention, module->function, &result, call->values);
    if (module->binary.returns_status && result != 0)
        return refuse(call, PLM_ERROR_MEMORY, "out of memory for its temporaries");
    return PLM_OK;
}
