#include "dtypes.h"

static const int numpy_numbers[] = {
    [PLM_BOOL] = NPY_BOOL,
    [PLM_INT8] = NPY_INT8,
    [PLM_INT16] = NPY_INT16,
    [PLM_INT32] = NPY_INT32,
    [PLM_INT64] = NPY_INT64,
    [PLM_UINT8] = NPY_UINT8,
    [PLM_UINT16] = NPY_UINT16,
    [PLM_UINT32] = NPY_UINT32,
    [PLM_UINT64] = NPY_UINT64,
    [PLM_FLOAT32] = NPY_FLOAT32,
    [PLM_FLOAT64] = NPY_FLOAT64,
    [PLM_COMPLEX64] = NPY_COMPLEX64,
    [PLM_COMPLEX128] = NPY_COMPLEX128,
};

/* NumPy numbers its types after C's, so two numbers can mean the same width. */
static const plm_dtype dtypes_by_number[] = {
    [NPY_BOOL] = PLM_BOOL,
    [NPY_BYTE] = PLM_INT8,
    [NPY_SHORT] = PLM_INT16,
    [NPY_INT] = PLM_INT32,
    [NPY_LONG] = NPY_SIZEOF_LONG == 8 ? PLM_INT64 : PLM_INT32,
    [NPY_LONGLONG] = PLM_INT64,
    [NPY_UBYTE] = PLM_UINT8,
    [NPY_USHORT] = PLM_UINT16,
    [NPY_UINT] = PLM_UINT32,
    [NPY_ULONG] = NPY_SIZEOF_LONG == 8 ? PLM_UINT64 : PLM_UINT32,
    [NPY_ULONGLONG] = PLM_UINT64,
    [NPY_FLOAT] = PLM_FLOAT32,
    [NPY_DOUBLE] = PLM_FLOAT64,
    [NPY_CFLOAT] = PLM_COMPLEX64,
    [NPY_CDOUBLE] = PLM_COMPLEX128,
};

plm_dtype dtype_from_numpy(const PyArray_Descr *descriptor) {
    size_t number = (size_t)descriptor->type_num;
    bool known = number < sizeof dtypes_by_number / sizeof *dtypes_by_number;
    return known && PyArray_ISNBO(descriptor->byteorder) ? dtypes_by_number[number]
                                                         : PLM_DTYPE_AUTO;
}

PyArray_Descr *dtype_to_numpy(plm_dtype dtype) {
    return PyArray_DescrFromType(numpy_numbers[dtype]);
}
