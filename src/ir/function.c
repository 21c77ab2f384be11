#include "ir/function.h"

#include "base/arena.h"

#include <string.h>

const FunctionInfo functions[] = {
    {"min", 2, CLASS_SAME},
    {"max", 2, CLASS_SAME},
    {"abs", 1, CLASS_PART},
    {"conj", 1, CLASS_SAME},
    {"real", 1, CLASS_PART},
    {"imag", 1, CLASS_PART},
    {"sqrt", 1, CLASS_ANALYTIC},
    {"exp", 1, CLASS_ANALYTIC},
    {"log", 1, CLASS_ANALYTIC},
    {"sin", 1, CLASS_ANALYTIC},
    {"cos", 1, CLASS_ANALYTIC},
    {"tan", 1, CLASS_ANALYTIC},
    {"asin", 1, CLASS_ANALYTIC},
    {"acos", 1, CLASS_ANALYTIC},
    {"atan", 1, CLASS_ANALYTIC},
    {"sinh", 1, CLASS_ANALYTIC},
    {"cosh", 1, CLASS_ANALYTIC},
    {"tanh", 1, CLASS_ANALYTIC},
    {"asinh", 1, CLASS_ANALYTIC},
    {"acosh", 1, CLASS_ANALYTIC},
    {"atanh", 1, CLASS_ANALYTIC},
    {"pow", 2, CLASS_ANALYTIC},
    {"fabs", 1, CLASS_REAL},
    {"cbrt", 1, CLASS_REAL},
    {"exp2", 1, CLASS_REAL},
    {"expm1", 1, CLASS_REAL},
    {"log2", 1, CLASS_REAL},
    {"log10", 1, CLASS_REAL},
    {"log1p", 1, CLASS_REAL},
    {"logb", 1, CLASS_REAL},
    {"erf", 1, CLASS_REAL},
    {"erfc", 1, CLASS_REAL},
    {"tgamma", 1, CLASS_REAL},
    {"lgamma", 1, CLASS_REAL},
    {"floor", 1, CLASS_REAL},
    {"ceil", 1, CLASS_REAL},
    {"trunc", 1, CLASS_REAL},
    {"round", 1, CLASS_REAL},
    {"rint", 1, CLASS_REAL},
    {"nearbyint", 1, CLASS_REAL},
    {"j0", 1, CLASS_REAL},
    {"j1", 1, CLASS_REAL},
    {"y0", 1, CLASS_REAL},
    {"y1", 1, CLASS_REAL},
    {"atan2", 2, CLASS_REAL},
    {"hypot", 2, CLASS_REAL},
    {"fmin", 2, CLASS_REAL},
    {"fmax", 2, CLASS_REAL},
    {"fmod", 2, CLASS_REAL},
    {"fdim", 2, CLASS_REAL},
    {"remainder", 2, CLASS_REAL},
    {"copysign", 2, CLASS_REAL},
    {"nextafter", 2, CLASS_REAL},
    {"fma", 3, CLASS_REAL},
    {"ldexp", 2, CLASS_SCALING},
    {"scalbn", 2, CLASS_SCALING},
    {"isnan", 1, CLASS_PREDICATE},
    {"isinf", 1, CLASS_PREDICATE},
    {"isfinite", 1, CLASS_PREDICATE},
    {"signbit", 1, CLASS_PREDICATE},
};

const int function_count = COUNT_OF(functions);

int function_find(const char *name) {
    for (int index = 0; index < function_count; index++)
        if (strcmp(functions[index].name, name) == 0)
            return index;
    return -1;
}
