#include "ir/dtype.h"

#include <string.h>

const DtypeInfo dtypes[DTYPE_COUNT] = {
    [PLM_DTYPE_AUTO] = {"auto", KIND_UNKNOWN, 0},
    [PLM_BOOL] = {"bool", KIND_BOOL, 1},
    [PLM_INT8] = {"int8", KIND_SIGNED, 1},
    [PLM_INT16] = {"int16", KIND_SIGNED, 2},
    [PLM_INT32] = {"int32", KIND_SIGNED, 4},
    [PLM_INT64] = {"int64", KIND_SIGNED, 8},
    [PLM_UINT8] = {"uint8", KIND_UNSIGNED, 1},
    [PLM_UINT16] = {"uint16", KIND_UNSIGNED, 2},
    [PLM_UINT32] = {"uint32", KIND_UNSIGNED, 4},
    [PLM_UINT64] = {"uint64", KIND_UNSIGNED, 8},
    [PLM_FLOAT32] = {"float32", KIND_REAL, 4},
    [PLM_FLOAT64] = {"float64", KIND_REAL, 8},
    [PLM_COMPLEX64] = {"complex64", KIND_COMPLEX, 8},
    [PLM_COMPLEX128] = {"complex128", KIND_COMPLEX, 16},
};

plm_dtype dtype_find(const char *name) {
    for (int dtype = PLM_BOOL; dtype < DTYPE_COUNT; dtype++)
        if (strcmp(dtypes[dtype].name, name) == 0)
            return (plm_dtype)dtype;
    return PLM_DTYPE_AUTO;
}

bool dtype_is_integer(plm_dtype dtype) {
    return dtypes[dtype].kind == KIND_SIGNED || dtypes[dtype].kind == KIND_UNSIGNED;
}

bool dtype_is_complex(plm_dtype dtype) {
    return dtypes[dtype].kind == KIND_COMPLEX;
}

bool dtype_holds(plm_dtype dtype, int64_t value) {
    int bits = dtype == PLM_BOOL ? 1 : 8 * dtypes[dtype].size;
    if (dtypes[dtype].kind == KIND_SIGNED)
        return bits == 64 || value >> (bits - 1) == 0 || value >> (bits - 1) == -1;
    return value >= 0 && (bits >= 64 || value >> bits == 0);
}

static bool needs_double(plm_dtype dtype) {
    return dtype == PLM_FLOAT64 || dtype == PLM_COMPLEX128 ||
           (dtype_is_integer(dtype) && dtypes[dtype].size > 2);
}

plm_dtype dtype_promote(plm_dtype left, plm_dtype right) {
    plm_dtype low = left < right ? left : right;
    plm_dtype high = left < right ? right : left;
    if (low <= PLM_BOOL || dtypes[low].kind == dtypes[high].kind)
        return high;
    if (dtypes[high].kind == KIND_COMPLEX)
        return needs_double(low) ? PLM_COMPLEX128 : high;
    if (dtypes[high].kind == KIND_REAL)
        return needs_double(low) ? PLM_FLOAT64 : high;
    if (dtypes[low].size > dtypes[high].size)
        return low;
    return high == PLM_UINT64 ? PLM_FLOAT64 : (plm_dtype)(PLM_INT16 + (high - PLM_UINT8));
}
