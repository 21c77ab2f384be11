/* Types, constants and math functions. */
#include "emit/device/dialect.h"

#include "ir/function.h"

static const Spelling spellings[] = {
    [LANGUAGE_OPENCL] =
        {.name = "OpenCL",
         .types = "typedef char int8_t; typedef short int16_t; typedef int int32_t; "
                  "typedef long int64_t;\n"
                  "typedef uchar uint8_t; typedef ushort uint16_t; typedef uint uint32_t; "
                  "typedef ulong uint64_t;\n",
         /* NVIDIA's compiler does not take its own INFINITY in a constant table. */
         .infinity = "(1.0f / 0.0f)",
         .nan = "(0.0f / 0.0f)",
         .helper = "static inline",
         .table = "__constant",
         .local = "__local",
         .pointers = {"", "__local ", "__global "},
         .ids = {"get_group_id(0)", "get_group_id(1)", "get_group_id(2)", "get_local_id(0)",
                 "get_local_id(1)", "get_local_id(2)"}},
    [LANGUAGE_CUDA] = {.name = "CUDA",
                       .types = "#ifdef __CUDACC_RTC__\n"
                                "typedef signed char int8_t; typedef short int16_t; "
                                "typedef int int32_t;\n"
                                "typedef unsigned char uint8_t; typedef unsigned short uint16_t; "
                                "typedef unsigned uint32_t;\n"
                                "typedef long long int64_t; typedef unsigned long long uint64_t;\n"
                                "#else\n#include <stdint.h>\n#endif\n"
                                "#define restrict __restrict__\n",
                       .infinity = "(1.0 / 0.0)",
                       .nan = "(-(0.0 / 0.0))",
                       .helper = "static __device__ inline",
                       .table = "static const",
                       .local = "__shared__",
                       .pointers = {"", "", ""},
                       .ids = {"blockIdx.x", "blockIdx.y", "blockIdx.z", "threadIdx.x",
                               "threadIdx.y", "threadIdx.z"}},
};

static const char limits[] = "#ifndef INT64_MIN\n"
                             "#define INT32_MAX 2147483647\n"
                             "#define INT32_MIN (-INT32_MAX - 1)\n"
                             "#define INT64_MIN (-9223372036854775807 - 1)\n"
                             "#define UINT64_C(value) ((uint64_t)value##u)\n"
                             "#endif\n";

Dialect *dialect_new(DeviceLanguage language) {
    Dialect *dialect = NEW(scratch(), Dialect);
    dialect->language = language;
    dialect->spelling = &spellings[language];
    return dialect;
}

static void print_pragmas(Text *text, const Prelude *prelude) {
    const Dialect *dialect = prelude->dialect;
    if (dialect->language == LANGUAGE_CUDA) {
        text_add(text, prelude->is_fast_math ? "" : "/* Compile with --fmad=false. */\n");
        return;
    }
    if (dialect->has_type[PLM_FLOAT64])
        text_add(text, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    if (dialect->needs_long_atomics)
        text_add(text, "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n");
    if (!prelude->is_fast_math)
        text_add(text, "#pragma OPENCL FP_CONTRACT OFF\n");
}

void dialect_print_prelude(Text *text, Prelude *prelude) {
    const Spelling *spelling = prelude->dialect->spelling;
    print_pragmas(text, prelude);
    text_add(text, spelling->types);
    text_add(text, limits);
    if (prelude->has_infinity)
        text_printf(text,
                    "#define PLM_INFINITY %s\n#define PLM_MINUS_INFINITY (-PLM_INFINITY)\n"
                    "#define PLM_NAN %s\n",
                    spelling->infinity, spelling->nan);
    for (plm_dtype dtype = PLM_COMPLEX64; dtype <= PLM_COMPLEX128; dtype++)
        if (prelude->dialect->has_type[dtype])
            text_printf(text, "typedef struct { %s re, im; } %s;\n",
                        c_type(prelude, dtype_part(dtype)), c_type(prelude, dtype));
    text_char(text, '\n');
    text_add(text, text_string(prelude->prototypes));
    text_add(text, text_string(prelude->definitions));
}

const char *dialect_type(Prelude *prelude, plm_dtype dtype) {
    prelude->dialect->has_type[dtype] = prelude->dialect->has_type[dtype_part(dtype)] = true;
    return dtype == PLM_BOOL         ? "uint8_t"
           : dtype == PLM_COMPLEX64  ? "plm_complex64"
           : dtype == PLM_COMPLEX128 ? "plm_complex128"
                                     : NULL;
}

bool dialect_has_defined(const Prelude *prelude, const char *name) {
    return strings_find(prelude->dialect->defined, name) >= 0;
}

static const char *define_in(Text *text, Dialect *dialect, const char *result, const char *name,
                             const char *parameters, const char *body) {
    text_printf(text, "%s %s %s(%s)\n{\n%s}\n\n", dialect->spelling->helper, result, name,
                parameters, body);
    PUSH(scratch(), &dialect->defined, name);
    return name;
}

const char *dialect_define(Prelude *prelude, const char *result, const char *name,
                           const char *parameters, const char *body) {
    return define_in(prelude->definitions, prelude->dialect, result, name, parameters, body);
}

const char *pointer_qualifier(const Prelude *prelude, const Variable *variable) {
    const plm_address_space space =
        variable->role == PLM_TEMPORARY ? variable->space : PLM_SPACE_GLOBAL;
    return prelude->dialect->spelling->pointers[space - PLM_SPACE_PRIVATE];
}

static const char *builtin_name(const Dialect *dialect, const char *name, plm_dtype dtype) {
    if (dialect->language == LANGUAGE_CUDA)
        return format_string("%s%s", name, dtype == PLM_FLOAT32 ? "f" : "");
    if (word_is_listed(" j0 j1 y0 y1 ", name))
        fail(PLM_ERROR_NAME, "OpenCL has no function '%s'", name);
    return strcmp(name, "nearbyint") == 0 ? "rint" : strcmp(name, "scalbn") == 0 ? "ldexp" : name;
}

/* Both languages overload their functions, and find none for operands of unlike types. */
static const char *wrapper_name(Prelude *prelude, const FunctionInfo *info, plm_dtype dtype) {
    static const char *const operands[] = {"", "a", "a, b", "a, b, c"};
    const char *type = c_type(prelude, dtype);
    const char *parameters = format_string("%s a", type);
    for (int index = 1; index < info->arity; index++)
        parameters = format_string("%s, %s %c", parameters,
                                   info->category == CLASS_SCALING ? "int" : type, 'a' + index);
    return define_in(prelude->prototypes, prelude->dialect, type,
                     format_string("plm_%s_%s", info->name, dtypes[dtype].name), parameters,
                     format_string("  return %s(%s);\n",
                                   builtin_name(prelude->dialect, info->name, dtype),
                                   operands[info->arity]));
}

const char *dialect_library_name(Prelude *prelude, int function, plm_dtype dtype) {
    const FunctionInfo *info = &functions[function];
    dialect_type(prelude, dtype);
    if (dtypes[dtype].kind == KIND_COMPLEX)
        return complex_helper(prelude, info->name, dtype);
    return info->arity == 1 ? builtin_name(prelude->dialect, info->name, dtype)
                            : wrapper_name(prelude, info, dtype);
}
