#include "program.h"

#include "arguments.h"
#include "errors.h"
#include "results.h"
#include "work.h"

/* What one running call needs for itself. */
typedef struct Frame {
    plm_call *call;
    PyObject *values[]; /* borrowed from the caller, by parameter; NULL where none was passed */
} Frame;

typedef struct Program {
    Handle handle;
    vectorcallfunc vectorcall;
    int parameter_count;
    Parameter *parameters;
    PyObject *indices; /* of the parameters, by name */
    Frame *spare;      /* the last call's, unless a running call has taken it; under the GIL */
} Program;

static const char *kernel_name(const Program *program) {
    return plm_kernel_name(plm_program_signature(program->handle.pointer));
}

static void frame_free(Frame *frame) {
    if (frame)
        plm_call_free(frame->call);
    PyMem_Free(frame);
}

static Frame *frame_new(const Program *program) {
    Frame *frame = PyMem_Calloc(1, sizeof *frame + program->parameter_count * sizeof(PyObject *));
    if (!frame) {
        raise_error(PLM_ERROR_MEMORY, "out of memory");
    } else if (!succeeded(plm_call_new(&frame->call, program->handle.pointer))) {
        frame_free(frame);
        return NULL;
    }
    return frame;
}

static Frame *frame_acquire(Program *program) {
    Frame *frame = program->spare;
    if (!frame)
        return frame_new(program);
    program->spare = NULL;
    plm_call_clear(frame->call);
    memset(frame->values, 0, program->parameter_count * sizeof(PyObject *));
    return frame;
}

static void frame_return(Program *program, Frame *frame) {
    if (program->spare)
        frame_free(frame);
    else
        program->spare = frame;
}

static bool place_keyword(const Program *program, Frame *frame, PyObject *name, PyObject *value) {
    PyObject *index = PyDict_GetItemWithError(program->indices, name);
    if (!index)
        return REFUSE(PLM_ERROR_ARGUMENT, "kernel '%s': there is no argument %R",
                      kernel_name(program), name);
    PyObject **slot = &frame->values[PyLong_AsSsize_t(index)];
    if (*slot)
        return REFUSE(PLM_ERROR_ARGUMENT, "kernel '%s': argument %R is passed twice",
                      kernel_name(program), name);
    *slot = value;
    return true;
}

static bool place_values(const Program *program, Frame *frame, PyObject *const *values,
                         Py_ssize_t positional_count, PyObject *keywords) {
    if (positional_count > program->parameter_count)
        return REFUSE(PLM_ERROR_ARGUMENT, "kernel '%s': it has %d arguments, but %zd were passed",
                      kernel_name(program), program->parameter_count, positional_count);
    for (Py_ssize_t i = 0; i < positional_count; i++)
        frame->values[i] = values[i];
    Py_ssize_t keyword_count = keywords ? PyTuple_GET_SIZE(keywords) : 0;
    for (Py_ssize_t i = 0; i < keyword_count; i++)
        if (!place_keyword(program, frame, PyTuple_GET_ITEM(keywords, i),
                           values[positional_count + i]))
            return false;
    return true;
}

static bool was_passed(const PyObject *value) {
    return value && value != Py_None;
}

/* Outputs are allocated last, because their shapes follow from the other arguments. */
static bool bind_values(const Program *program, const Frame *frame, Binding *binding) {
    const Parameter *parameters = program->parameters;
    for (int i = 0; i < program->parameter_count; i++)
        if (was_passed(frame->values[i]) && !bind_value(binding, &parameters[i], frame->values[i]))
            return false;
    for (int i = 0; i < program->parameter_count; i++)
        if (!was_passed(frame->values[i]) && parameters[i].may_allocate &&
            !bind_new_output(binding, &parameters[i]))
            return false;
    return true;
}

/* What to do with a call once its arguments are bound, and how to bind them. */
typedef struct Errand {
    PyObject *(*finish)(const Binding *binding, unsigned flags);
    unsigned flags;
    plm_device *device; /* or NULL */
    PyObject *allocate; /* or NULL */
} Errand;

static PyObject *run(const Binding *binding, unsigned Py_UNUSED(flags)) {
    PyThreadState *thread = PyEval_SaveThread();
    plm_status status = plm_call_run(binding->call);
    PyEval_RestoreThread(thread);
    return succeeded(status) ? Py_NewRef(binding->outputs) : NULL;
}

static PyObject *tune(const Binding *binding, unsigned flags) {
    plm_kernel *kernel = NULL;
    char *steps = NULL;
    Work work;
    work_begin(&work, LONG);
    const bool is_done = work_end(&work, plm_autotune(&kernel, &steps, binding->call, flags));
    return is_done ? give_schedule(kernel, steps) : NULL;
}

static PyObject *bind_for(Errand errand, Program *program, PyObject *const *values,
                          Py_ssize_t count, PyObject *keywords) {
    Frame *frame = frame_acquire(program);
    if (!frame)
        return NULL;
    Binding binding = {.call = frame->call, .outputs = PyDict_New(), .allocate = errand.allocate};
    bool is_bound =
        binding.outputs &&
        (!errand.device || succeeded(plm_call_set_device(frame->call, errand.device))) &&
        place_values(program, frame, values, count, keywords) &&
        bind_values(program, frame, &binding);
    PyObject *result = is_bound ? errand.finish(&binding, errand.flags) : NULL;
    frame_return(program, frame);
    Py_XDECREF(binding.views);
    Py_XDECREF(binding.outputs);
    return result;
}

static PyObject *program_call(PyObject *self, PyObject *const *values, size_t flagged_count,
                              PyObject *keywords) {
    return bind_for((Errand){.finish = run}, (Program *)self, values,
                    PyVectorcall_NARGS(flagged_count), keywords);
}

/* _tune(flags, **named_values) */
static PyObject *program_tune(PyObject *self, PyObject *const *values, Py_ssize_t count,
                              PyObject *keywords) {
    const long flags = PyLong_AsLong(count == 1 ? values[0] : Py_None);
    if (flags == -1 && PyErr_Occurred())
        return NULL;
    return bind_for((Errand){tune, .flags = (unsigned)flags}, (Program *)self, values + 1, 0,
                    keywords);
}

/* The package knows the protocols of device arrays. It comes back through program_run. */
static PyObject *program_call_on_device(PyObject *self, PyObject *const *values,
                                        size_t flagged_count, PyObject *keywords) {
    PyObject *method = PyObject_GetAttrString(self, "_call_on_device");
    PyObject *outputs =
        method ? PyObject_Vectorcall(method, values, flagged_count, keywords) : NULL;
    Py_XDECREF(method);
    return outputs;
}

/* _run(device, allocate, *values, **named_values) */
static PyObject *program_run(PyObject *self, PyObject *const *values, Py_ssize_t count,
                             PyObject *keywords) {
    const Handle *device = count >= 2 ? handle_cast(values[0], HANDLE_device) : NULL;
    if (!device) {
        raise_error(PLM_ERROR_USAGE, "_run needs a device, and what allocates outputs");
        return NULL;
    }
    return bind_for((Errand){run, 0, device->pointer, values[1] == Py_None ? NULL : values[1]},
                    (Program *)self, values + 2, count - 2, keywords);
}

static PyMethodDef program_methods[] = {
    {"_run", (PyCFunction)(void (*)(void))program_run, METH_FASTCALL | METH_KEYWORDS, NULL},
    {"_tune", (PyCFunction)(void (*)(void))program_tune, METH_FASTCALL | METH_KEYWORDS, NULL},
    {0},
};

static bool add_parameter(Program *program, const plm_kernel *signature) {
    int index = program->parameter_count;
    Parameter *parameter = &program->parameters[index];
    if (!parameter_describe(parameter, signature, index))
        return false;
    program->parameter_count++;
    PyObject *number = PyLong_FromLong(index);
    bool added = number && PyDict_SetItem(program->indices, parameter->name, number) == 0;
    Py_XDECREF(number);
    return added;
}

bool program_prepare(Handle *handle) {
    Program *program = (Program *)handle;
    const plm_kernel *signature = plm_program_signature(handle->pointer);
    int count = plm_kernel_argument_count(signature);
    plm_device *device = plm_program_device(handle->pointer);
    program->vectorcall = device ? program_call_on_device : program_call;
    plm_device_release(device);
    program->parameters = PyMem_Calloc(count, sizeof(Parameter));
    program->indices = PyDict_New();
    if (!program->parameters || !program->indices)
        return REFUSE(PLM_ERROR_MEMORY, "out of memory");
    while (program->parameter_count < count)
        if (!add_parameter(program, signature))
            return false;
    return true;
}

static void program_dealloc(PyObject *self) {
    Program *program = (Program *)self;
    frame_free(program->spare);
    for (int i = 0; i < program->parameter_count; i++)
        Py_DECREF(program->parameters[i].name);
    PyMem_Free(program->parameters);
    Py_XDECREF(program->indices);
    handle_type.tp_dealloc(self);
}

PyTypeObject program_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "polyloom._core.CallableHandle",
    .tp_doc = "A compiled kernel of the C library.",
    .tp_base = &handle_type,
    .tp_basicsize = sizeof(Program),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION |
                Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_vectorcall_offset = offsetof(Program, vectorcall),
    .tp_call = PyVectorcall_Call,
    .tp_methods = program_methods,
    .tp_dealloc = program_dealloc,
};
