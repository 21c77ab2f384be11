/* A Python object that holds one of the ABI's pointers. The package derives a class from Handle
 * for each kind and registers it, so the extension takes and returns the public classes. */
#ifndef PLM_PYTHON_HANDLE_H
#define PLM_PYTHON_HANDLE_H

#include "extension.h"

/* The ABI's types without their prefix, and how each is released. */
#define OWNED_HANDLES(X)                                                                           \
    X(builder, plm_builder_free)                                                                   \
    X(kernel, plm_kernel_release)                                                                  \
    X(relation, plm_relation_free)                                                                 \
    X(facts, plm_facts_free)                                                                       \
    X(device, plm_device_release)                                                                  \
    X(code, plm_code_free)                                                                         \
    X(program, plm_program_release)

#define HANDLE_ENUMERATOR(kind, release) HANDLE_##kind,
typedef enum HandleKind {
    HANDLE_expr,     /* lives as long as its builder */
    HANDLE_variable, /* lives as long as its kernel */
    HANDLE_fact,     /* lives as long as its list */
    OWNED_HANDLES(HANDLE_ENUMERATOR) HANDLE_KIND_COUNT
} HandleKind;

typedef struct Handle {
    PyObject base;
    void *pointer;
    PyObject *owner; /* the handle that keeps a borrowed pointer alive, or NULL */
    HandleKind kind;
    bool busy; /* a builder that some thread is using */
} Handle;

extern PyTypeObject handle_type;

/* Takes the pointer over, even on failure, unless it is borrowed from `owner`. */
PyObject *handle_new(HandleKind kind, void *pointer, PyObject *owner);
/* NULL, with nothing raised, if `object` is not a handle of this kind. */
Handle *handle_cast(PyObject *object, HandleKind kind);
/* The name of the class that is registered for this kind. */
const char *handle_class_name(HandleKind kind);
/* register(kind: str, cls: type) */
PyObject *handle_register(PyObject *module, PyObject *arguments);

#endif
