#include "dlpack.h"

#include "errors.h"
#include "placement.h"

static const char capsule_name[] = "dltensor";

/* DLManagedTensor, with its DLTensor written out. */
typedef struct Tensor {
    void *data;
    int32_t device_type, device_index;
    int32_t rank;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape, *strides;
    uint64_t byte_offset;
    void *manager;
    void (*deleter)(struct Tensor *);
} Tensor;

typedef struct Export {
    Tensor tensor;
    int64_t shape[PLM_MAX_RANK], strides[PLM_MAX_RANK];
} Export;

PyObject *dlpack_read(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const Tensor *tensor = PyCapsule_GetPointer(capsule, capsule_name);
    if (!tensor)
        return NULL;
    return Py_BuildValue(
        "NK(iii)NN", PyLong_FromVoidPtr(tensor->data), (unsigned long long)tensor->byte_offset,
        tensor->code, tensor->bits, tensor->lanes, integers_to_tuple(tensor->shape, tensor->rank),
        tensor->strides ? integers_to_tuple(tensor->strides, tensor->rank) : Py_NewRef(Py_None));
}

/* A consumer may call this on any thread, and after the interpreter has ended. */
static void delete_tensor(Tensor *tensor) {
    if (Py_IsInitialized()) {
        PyGILState_STATE state = PyGILState_Ensure();
        Py_DECREF((PyObject *)tensor->manager);
        PyGILState_Release(state);
    }
    PyMem_RawFree(tensor);
}

/* A consumer renames the capsule, and then owns the tensor. */
static void destroy_capsule(PyObject *capsule) {
    if (PyCapsule_IsValid(capsule, capsule_name))
        delete_tensor(PyCapsule_GetPointer(capsule, capsule_name));
}

PyObject *dlpack_write(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *described = NULL;
    Placement placement;
    Tensor tensor = {.lanes = 1, .deleter = delete_tensor};
    if (!PyArg_ParseTuple(arguments, "O!iib", &PyTuple_Type, &described, &tensor.device_type,
                          &tensor.device_index, &tensor.code) ||
        !placement_read(&placement, described))
        return NULL;
    Export *export = PyMem_RawMalloc(sizeof *export);
    if (!export)
        return PyErr_NoMemory();
    int64_t size = (int64_t)plm_dtype_size(placement.dtype);
    for (int axis = 0; axis < placement.rank; axis++) {
        export->shape[axis] = placement.shape[axis];
        export->strides[axis] = placement.byte_strides[axis] / size;
    }
    tensor.data = placement.memory;
    tensor.rank = placement.rank;
    tensor.bits = (uint8_t)(CHAR_BIT * size);
    tensor.shape = export->shape;
    tensor.strides = export->strides;
    tensor.byte_offset = (uint64_t)placement.offset;
    tensor.manager = Py_NewRef(placement.array);
    export->tensor = tensor;
    PyObject *capsule = PyCapsule_New(export, capsule_name, destroy_capsule);
    if (!capsule)
        delete_tensor(&export->tensor);
    return capsule;
}
