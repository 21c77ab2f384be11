#include "handle.h"

#include "errors.h"
#include "program.h"

#include <string.h>

#define KIND_NAME(kind, release) [HANDLE_##kind] = #kind,
static const char *const kind_names[HANDLE_KIND_COUNT] = {[HANDLE_expr] = "expr",
                                                          [HANDLE_variable] = "variable",
                                                          [HANDLE_fact] = "fact",
                                                          OWNED_HANDLES(KIND_NAME)};

static PyTypeObject *classes[HANDLE_KIND_COUNT];

static PyTypeObject *base_class(HandleKind kind) {
    return kind == HANDLE_program ? &program_type : &handle_type;
}

static PyTypeObject *class_of(HandleKind kind) {
    return classes[kind] ? classes[kind] : base_class(kind);
}

static void release_pointer(HandleKind kind, void *pointer) {
#define RELEASE_CASE(name, release)                                                                \
    case HANDLE_##name:                                                                            \
        release(pointer);                                                                          \
        break;
    switch (kind) {
        OWNED_HANDLES(RELEASE_CASE)
    default:
        break;
    }
}

PyObject *handle_new(HandleKind kind, void *pointer, PyObject *owner) {
    PyTypeObject *type = class_of(kind);
    Handle *handle = (Handle *)type->tp_alloc(type, 0);
    if (!handle) {
        if (!owner)
            release_pointer(kind, pointer);
        return NULL;
    }
    handle->kind = kind;
    handle->pointer = pointer;
    handle->owner = Py_XNewRef(owner);
    if (kind == HANDLE_program && !program_prepare(handle))
        Py_CLEAR(handle);
    return (PyObject *)handle;
}

Handle *handle_cast(PyObject *object, HandleKind kind) {
    bool fits = PyObject_TypeCheck(object, class_of(kind)) && ((Handle *)object)->kind == kind;
    return fits ? (Handle *)object : NULL;
}

const char *handle_class_name(HandleKind kind) {
    return class_of(kind)->tp_name;
}

PyObject *handle_register(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *name = NULL;
    PyTypeObject *type = NULL;
    if (!PyArg_ParseTuple(arguments, "sO!", &name, &PyType_Type, &type))
        return NULL;
    for (HandleKind kind = 0; kind < HANDLE_KIND_COUNT; kind++) {
        if (strcmp(name, kind_names[kind]) != 0 || !PyType_IsSubtype(type, base_class(kind)))
            continue;
        /* Before Python 3.12, a class statement does not pass this flag on. */
        type->tp_flags |= base_class(kind)->tp_flags & Py_TPFLAGS_HAVE_VECTORCALL;
        Py_XSETREF(classes[kind], (PyTypeObject *)Py_NewRef(type));
        Py_RETURN_NONE;
    }
    raise_error(PLM_ERROR_USAGE, "%R cannot hold a handle of kind '%s'", type, name);
    return NULL;
}

static void handle_dealloc(PyObject *object) {
    Handle *handle = (Handle *)object;
    if (handle->owner)
        Py_DECREF(handle->owner);
    else
        release_pointer(handle->kind, handle->pointer);
    Py_TYPE(object)->tp_free(object);
}

static PyObject *handle_owner(PyObject *object, void *Py_UNUSED(closure)) {
    PyObject *owner = ((Handle *)object)->owner;
    return Py_NewRef(owner ? owner : Py_None);
}

static PyGetSetDef handle_attributes[] = {{.name = "_owner", .get = handle_owner}, {0}};

PyTypeObject handle_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "polyloom._core.Handle",
    .tp_doc = "An object of the C library.",
    .tp_basicsize = sizeof(Handle),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .tp_dealloc = handle_dealloc,
    .tp_getset = handle_attributes,
};
