#include "runtime/device/run.h"

#include "ir/print.h"
#include "ir/rewrite.h"
#include "runtime/cache.h"
#include "runtime/device/code.h"
#include "runtime/device/transfer.h"

#include <inttypes.h>

/* A long host loop waits this often, which bounds the queue and lets it be cancelled. */
enum { LAUNCHES_AHEAD = 1024 };

typedef struct Run {
    Call *call;
    const Device *device;
    const DeviceCode *code;
    int64_t *integers; /* these two are by the id of a symbol of the plan */
    Operand *operands;
    Dispatch dispatch;
    int64_t launch_count;
} Run;

static const char *name_of(const Call *call, int index) {
    return call->interface->kernel->arguments.items[index]->name;
}

/* A call in another context than the program's gets code of its own, through the cache. */
static const DeviceCode *code_for(Call *call, Device *device) {
    const Program *program = call->program;
    if (devices_share_context(program->device, device))
        return program->first->on_device;
    if (!call->foreign || !devices_share_context(call->foreign->on_device->device, device)) {
        Recipe recipe = recipe_on(program->kernel, program->flags, settings_now(), device);
        Module *module = module_retain(cache_obtain(&recipe));
        module_release(call->foreign);
        call->foreign = module;
    }
    return call->foreign->on_device;
}

/* ---- Operands ---- */

/* Gives the array's view an address that the checks for overlap can compare. */
static void locate_argument(const Run *run, int index) {
    Argument *argument = &run->call->arguments[index];
    View *view = &argument->view;
    if (!argument->is_on_device || view->first == view->end)
        return;
    const char *name = name_of(run->call, index);
    Extent extent = device_require_range(run->device, argument->address, view->first, view->end,
                                         "argument", name);
    uintptr_t address = extent.start + (uintptr_t)argument->address.offset;
    if (address % (uintptr_t)view->item_size)
        fail(PLM_ERROR_ARGUMENT, "argument '%s' must be aligned to %d bytes on the device", name,
             view->item_size);
    argument->root = extent.root;
    view->data = (char *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static int64_t integer_of(Value value, plm_dtype dtype) {
    bool is_signed = dtypes[dtype].kind == KIND_SIGNED;
    switch (dtypes[dtype].size) {
    case sizeof value.bits8:
        return is_signed ? (int64_t)(int8_t)value.bits8 : (int64_t)value.bits8;
    case sizeof value.bits16:
        return is_signed ? (int64_t)(int16_t)value.bits16 : (int64_t)value.bits16;
    case sizeof value.bits32:
        return is_signed ? (int64_t)(int32_t)value.bits32 : (int64_t)value.bits32;
    default:
        return (int64_t)value.bits64;
    }
}

static void bind_argument(Run *run, int index) {
    const Parameter *parameter = &run->call->interface->parameters.items[index];
    const Argument *argument = &run->call->arguments[index];
    int id = run->code->plan.kernel->arguments.items[index]->id;
    Operand *operand = &run->operands[id];
    *operand = (Operand){.size = dtypes[parameter->dtype].size, .has_offset = true};
    if (!parameter->is_array) {
        operand->value = &argument->value;
        run->integers[id] = integer_of(argument->value, parameter->dtype);
    } else if (argument->view.first != argument->view.end) {
        operand->address =
            argument->is_on_device ? argument->address : view_upload(run->device, &argument->view);
        operand->address.offset -= argument->offset_bytes;
    }
}

static void return_argument(const Run *run, int index) {
    const Argument *argument = &run->call->arguments[index];
    if (argument->is_on_device || argument->view.first == argument->view.end)
        return;
    Address copy = run->operands[run->code->plan.kernel->arguments.items[index]->id].address;
    copy.offset += argument->offset_bytes;
    view_download(run->device, &argument->view, copy);
}

static int64_t evaluate(const Run *run, const Expr *expr) {
    int64_t value;
    if (!expr_evaluate(&value, expr, run->integers))
        fail(PLM_ERROR_ARGUMENT, "%s overflows or divides by 0", expr_string(expr));
    return value;
}

static void bind_temporary(Run *run, GlobalTemporary temporary) {
    const Variable *variable = temporary.symbol->variable;
    int size = dtypes[variable->dtype].size;
    int64_t elements = evaluate(run, temporary.elements);
    int64_t bytes;
    if (__builtin_mul_overflow(elements > 0 ? elements : 0, size, &bytes))
        fail(PLM_ERROR_MEMORY, "'%s' would be larger than any memory", temporary.symbol->name);
    Address address = {device_allocate_for_job(run->device, bytes), 0};
    if (variable->initializer_bytes)
        run->device->driver->write(run->device, address, variable->initializer,
                                   (int64_t)variable->initializer_bytes);
    run->operands[temporary.symbol->id] = (Operand){.size = size, .address = address};
}

/* ---- Steps ---- */

/* False if there is no group. */
static bool size_grid(Run *run, const Launch *launch) {
    int64_t *groups = run->dispatch.groups;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        groups[axis] = evaluate(run, launch->groups[axis]);
        if (groups[axis] < 1)
            return false;
    }
    /* Drivers count groups in 32 bits. */
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (groups[axis] > INT32_MAX)
            fail(PLM_ERROR_LIMIT,
                 "the call needs %" PRId64 " groups along g.%d, but a device allows %d; give each "
                 "group more work",
                 groups[axis], axis, INT32_MAX);
    return true;
}

static void run_launch(Run *run, int index) {
    const Launch *launch = run->code->plan.launches.items[index];
    if (!size_grid(run, launch))
        return;
    Dispatch *dispatch = &run->dispatch;
    dispatch->function = run->code->functions.items[index];
    dispatch->items = launch->items;
    dispatch->operand_count = launch->parameters.count;
    FOR_EACH (parameter, launch->parameters)
        dispatch->operands[parameter_index] = run->operands[parameter->id];
    run->device->driver->launch(run->device, dispatch);
    if (++run->launch_count % LAUNCHES_AHEAD == 0) {
        run->device->driver->synchronize(run->device);
        job_poll();
    }
}

static void run_fetch(Run *run, const Symbol *symbol) {
    Operand operand = run->operands[symbol->id];
    Value value = {0};
    run->device->driver->read(run->device, &value, operand.address, operand.size);
    run->integers[symbol->id] = integer_of(value, symbol->variable->dtype);
}

static void run_steps(Run *run, StepList steps);

static void run_loop(Run *run, const Step *step) {
    int64_t *iname = &run->integers[step->symbol->id];
    run->operands[step->symbol->id] = (Operand){.value = iname, .size = sizeof *iname};
    int64_t upper = evaluate(run, step->upper);
    for (*iname = evaluate(run, step->lower); *iname <= upper;) {
        run_steps(run, step->body);
        if (__builtin_add_overflow(*iname, step->stride, iname))
            break;
    }
}

static void run_steps(Run *run, StepList steps) {
    FOR_EACH (step, steps) {
        if (step->kind == STEP_LAUNCH)
            run_launch(run, step->launch);
        else if (step->kind == STEP_FETCH)
            run_fetch(run, step->symbol);
        else if (step->kind == STEP_LOOP)
            run_loop(run, step);
        else if (evaluate(run, step->condition))
            run_steps(run, step->body);
    }
}

/* ---- The whole call ---- */

static Run run_begin(Call *call) {
    Device *device = call->device ? call->device : call->program->device;
    job_name_kernel(call->interface->kernel->name);
    device_enter(device);
    const DeviceCode *code = code_for(call, device);
    uint32_t count = code->plan.kernel->symbols.count;
    return (Run){.call = call,
                 .device = device,
                 .code = code,
                 .integers = NEW_ARRAY(scratch(), int64_t, count),
                 .operands = NEW_ARRAY(scratch(), Operand, count),
                 .dispatch = {.operands = NEW_ARRAY(scratch(), Operand, count),
                              .room = NEW_ARRAY(scratch(), void *, count + AXIS_COUNT)}};
}

plm_status device_run(Call *call) {
    JOB_BEGIN();
    const Interface *interface = call->interface;
    Run run = run_begin(call);
    FOR_EACH (index, interface->arrays)
        locate_argument(&run, index);
    plm_status status = call_check_addresses(call);
    if (status != PLM_OK)
        fail_verbatim(status, job_message());
    for (int index = 0; index < interface->parameters.count; index++)
        bind_argument(&run, index);
    FOR_EACH (temporary, run.code->plan.temporaries)
        bind_temporary(&run, temporary);
    run_steps(&run, run.code->plan.steps);
    device_flush(run.device);
    for (int position = 0; position < interface->written_count; position++)
        return_argument(&run, interface->arrays.items[position]);
    JOB_END();
}
