#include "emit/helpers.h"

#include "base/job.h"
#include "emit/device/dialect.h"
#include "emit/gcc/guards.h"
#include "ir/function.h"

#include <math.h>

static const char *const c_types[DTYPE_COUNT] = {
    [PLM_BOOL] = "_Bool",
    [PLM_INT8] = "int8_t",
    [PLM_INT16] = "int16_t",
    [PLM_INT32] = "int32_t",
    [PLM_INT64] = "int64_t",
    [PLM_UINT8] = "uint8_t",
    [PLM_UINT16] = "uint16_t",
    [PLM_UINT32] = "uint32_t",
    [PLM_UINT64] = "uint64_t",
    [PLM_FLOAT32] = "float",
    [PLM_FLOAT64] = "double",
    [PLM_COMPLEX64] = "float _Complex",
    [PLM_COMPLEX128] = "double _Complex",
};

/* In these texts $T is the type, $P the type of its parts, $B its bits, $I infinity, $L bool, and
 * @name libm's function for the type. */
typedef struct HelperInfo {
    const char *name, *result, *parameters;
    const char *body;
    const char *unsigned_body, *floating_body; /* where they differ */
} HelperInfo;

static const HelperInfo helpers[HELPER_COUNT] = {
    [HELPER_FLOOR_DIVIDE] =
        {"floor_divide", "$T", "$T a, $T b",
         "  if (b == 0 || b == -1)\n"
         "    return b ? ($T)(0 - (uint64_t)a) : 0;\n"
         "  return a / b - (a % b != 0 && (a < 0) != (b < 0));\n",
         "  return b ? a / b : 0;\n",
         "  if (b == 0)\n"
         "    return a / b;\n"
         "  $T rest = @fmod(a, b);\n"
         "  $T quotient = (a - rest) / b - (rest != 0 && (rest < 0) != (b < 0));\n"
         "  return quotient == 0 ? @copysign(0, a / b) : @rint(quotient);\n"},
    [HELPER_MODULO] = {"modulo", "$T", "$T a, $T b",
                       "  $T rest = b == 0 || b == -1 ? 0 : a % b;\n"
                       "  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;\n",
                       "  return b ? a % b : 0;\n",
                       "  $T rest = @fmod(a, b);\n"
                       "  if (rest == 0)\n"
                       "    return @copysign(0, b);\n"
                       "  return (rest < 0) != (b < 0) ? rest + b : rest;\n"},
    [HELPER_POWER] = {"power", "$T", "$T a, uint64_t b",
                      "  uint64_t result = 1, factor = (uint64_t)a;\n"
                      "  if ((int64_t)b < 0 && a != 1 && a != -1)\n"
                      "    return 0;\n"
                      "  for (; b; b >>= 1, factor *= factor)\n"
                      "    result *= b & 1 ? factor : 1;\n"
                      "  return ($T)result;\n",
                      "  uint64_t result = 1, factor = a;\n"
                      "  for (; b; b >>= 1, factor *= factor)\n"
                      "    result *= b & 1 ? factor : 1;\n"
                      "  return ($T)result;\n",
                      "  $T result = b & 1 ? a : 1;\n"
                      "  while (b >>= 1) {\n"
                      "    a *= a;\n"
                      "    if (b & 1)\n"
                      "      result *= a;\n"
                      "  }\n"
                      "  return result;\n"},
    [HELPER_SQUARE] = {"square", "$T", "$T a", "  return ($T)((uint64_t)a * (uint64_t)a);\n", NULL,
                       "  return a * a;\n"},
    [HELPER_MIN] = {"min", "$T", "$T a, $T b", "  return a < b ? a : b;\n", NULL,
                    "  return a < b || a != a ? a : b;\n"},
    [HELPER_MAX] = {"max", "$T", "$T a, $T b", "  return a > b ? a : b;\n", NULL,
                    "  return a > b || a != a ? a : b;\n"},
    [HELPER_ABS] = {"abs", "$T", "$T a", "  return a < 0 ? ($T)(0 - (uint64_t)a) : a;\n", NULL,
                    NULL},
    [HELPER_SHIFT_LEFT] = {"shift_left", "$T", "$T a, $T b",
                           "  return (uint64_t)b < $B ? ($T)((uint64_t)a << b) : 0;\n", NULL, NULL},
    [HELPER_SHIFT_RIGHT] = {"shift_right", "$T", "$T a, $T b",
                            "  return a >> ((uint64_t)b < $B ? b : $B - 1);\n",
                            "  return b < $B ? a >> b : 0;\n", NULL},
    [HELPER_COMPARE] = {"compare", "int", "int64_t a, uint64_t b",
                        "  return a < 0 || (uint64_t)a < b ? -1 : (uint64_t)a > b;\n", NULL, NULL},
    [HELPER_ISNAN] = {"isnan", "$L", "$T a", "  return a != a;\n", NULL, NULL},
    [HELPER_ISINF] = {"isinf", "$L", "$T a", "  return @fabs(a) == $I;\n", NULL, NULL},
    [HELPER_ISFINITE] = {"isfinite", "$L", "$T a", "  return @fabs(a) < $I;\n", NULL, NULL},
    [HELPER_SIGNBIT] = {"signbit", "$L", "$T a", "  return @copysign(1, a) < 0;\n", NULL, NULL},
    [HELPER_MAKE] = {"make", "$T", "$P a, $P b",
                     "  union { $P parts[2]; $T value; } both = {{a, b}};\n"
                     "  return both.value;\n",
                     NULL, NULL},
    [HELPER_SOLVE] = {"solve", "void",
                      "$T *x, const $T *a, const $T *b, $T *restrict lu, int64_t n, int64_t m",
                      "  for (int64_t at = 0; at < n * n; ++at)\n"
                      "    lu[at] = a[at];\n"
                      "  for (int64_t at = 0; at < n * m; ++at)\n"
                      "    x[at] = b ? b[at] : at / m == at % m;\n"
                      "  for (int64_t k = 0; k < n; ++k) {\n"
                      "    int64_t pivot = k;\n"
                      "    for (int64_t i = k + 1; i < n; ++i)\n"
                      "      if (@abs(lu[i * n + k]) > @abs(lu[pivot * n + k]))\n"
                      "        pivot = i;\n"
                      "    for (int64_t j = k; j < n + m; ++j) {\n"
                      "      $T *top = j < n ? &lu[k * n + j] : &x[k * m + j - n];\n"
                      "      $T *other = top + (pivot - k) * (j < n ? n : m), kept = *top;\n"
                      "      *top = *other;\n"
                      "      *other = kept;\n"
                      "    }\n"
                      "    for (int64_t i = k + 1; i < n; ++i) {\n"
                      "      $T factor = lu[i * n + k] / lu[k * n + k];\n"
                      "      for (int64_t j = k + 1; j < n; ++j)\n"
                      "        lu[i * n + j] -= factor * lu[k * n + j];\n"
                      "      for (int64_t j = 0; j < m; ++j)\n"
                      "        x[i * m + j] -= factor * x[k * m + j];\n"
                      "    }\n"
                      "  }\n"
                      "  for (int64_t i = n - 1; i >= 0; --i) {\n"
                      "    for (int64_t k = i + 1; k < n; ++k)\n"
                      "      for (int64_t j = 0; j < m; ++j)\n"
                      "        x[i * m + j] -= lu[i * n + k] * x[k * m + j];\n"
                      "    for (int64_t j = 0; j < m; ++j)\n"
                      "      x[i * m + j] /= lu[i * n + i];\n"
                      "  }\n",
                      NULL, NULL},
    [HELPER_FENCE] = {"fence", "int64_t", "void",
                      "#if defined(__GNUC__) && defined(__AVX__)\n"
                      "  __builtin_ia32_sfence();\n"
                      "#endif\n"
                      "  return 0;\n",
                      NULL, NULL},
    [HELPER_PREFETCH] = {"prefetch", "$T", "const $T *at",
                         "#ifdef __GNUC__\n"
                         "  __builtin_prefetch(at, 0, 2);\n"
                         "#endif\n"
                         "  return 0;\n",
                         NULL, NULL},
    [HELPER_TIMES] = {"times", "int64_t", "int64_t bytes, int64_t extent",
                      "  if (extent <= 0)\n"
                      "    return 0;\n"
                      "  return bytes < 0 || bytes > PTRDIFF_MAX / extent ? -1 : bytes * extent;\n",
                      NULL, NULL},
    [HELPER_ALLOCATE] =
        {"allocate", "void *", "int64_t bytes",
         "  return bytes < 0 ? 0 : aligned_alloc(64, ((uint64_t)bytes | 63) + 1);\n", NULL, NULL},
    [HELPER_ITERATIONS] = {"iterations", "int64_t", "int64_t first, int64_t last, int64_t step",
                           "  return last < first ? 0 : (last - first) / step + 1;\n", NULL, NULL},
    [HELPER_SHARE_START] =
        {"share_start", "int64_t", "int64_t count, int64_t shares, int64_t share",
         "  return count / shares * share + (share < count % shares ? share : count % shares);\n",
         NULL, NULL},
    [HELPER_ATOMIC_SUM] = {"atomic_sum", "void", "$T *a, $T b",
                           "  PLM_OMP(omp atomic)\n  *a += b;\n", NULL, NULL},
    [HELPER_ATOMIC_PRODUCT] = {"atomic_product", "void", "$T *a, $T b",
                               "  PLM_OMP(omp atomic)\n  *a *= b;\n", NULL, NULL},
    [HELPER_ATOMIC_MIN] = {"atomic_min", "void", "$T *a, $T b",
                           "  $T seen = *(volatile $T *)a;\n"
                           "  while (b < seen && !PLM_SWAP(a, seen, b)) {}\n",
                           NULL,
                           "  $T seen = *(volatile $T *)a;\n"
                           "  while ((b < seen || b != b) && !PLM_SWAP(a, seen, b)) {}\n"},
    [HELPER_ATOMIC_MAX] = {"atomic_max", "void", "$T *a, $T b",
                           "  $T seen = *(volatile $T *)a;\n"
                           "  while (b > seen && !PLM_SWAP(a, seen, b)) {}\n",
                           NULL,
                           "  $T seen = *(volatile $T *)a;\n"
                           "  while ((b > seen || b != b) && !PLM_SWAP(a, seen, b)) {}\n"},
    [HELPER_ATOMIC_COMPLEX_SUM] = {"atomic_sum", "void", "$T *a, $T b",
                                   "  union { $T value; $P parts[2]; } term = {b};\n"
                                   "  for (int part = 0; part < 2; ++part) {\n"
                                   "    PLM_OMP(omp atomic)\n"
                                   "    (($P *)a)[part] += term.parts[part];\n"
                                   "  }\n",
                                   NULL, NULL},
    [HELPER_ATOMIC_COMPLEX_PRODUCT] = {"atomic_product", "void", "$T *a, $T b",
                                       "  PLM_OMP(omp critical)\n  *a *= b;\n", NULL, NULL},
};

/* Below the least work, in operands, starting threads would cost more than they save. */
static const char thread_macros[] =
    "#ifndef PLM_LEAST_WORK\n"
    "#define PLM_LEAST_WORK 250000\n"
    "#endif\n"
    "#ifdef _OPENMP\n"
    "int omp_get_max_threads(void);\n"
    "#define PLM_THREADS omp_get_max_threads()\n"
    "#define PLM_OMP(directive) _Pragma(#directive)\n"
    "#define PLM_SWAP(at, seen, value) \\\n"
    "  __atomic_compare_exchange(at, &seen, &value, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED)\n"
    "#else\n"
    "#define PLM_THREADS 1\n"
    "#define PLM_OMP(directive)\n"
    "#define PLM_SWAP(at, seen, value) (*at = value, 1)\n"
    "#endif\n\n";

/* glibc has vector forms of these functions, which are a little less exact. */
static const char vector_functions[] =
    " sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2"
    " log10 log1p pow cbrt hypot erf erfc ";
static const char vector_math_macro[] =
    "#if " GLIBC_VECTOR_CONDITION " && __GNUC__ >= 6\n"
    "#define PLM_VECTOR __attribute__((simd(\"notinbranch\")))\n"
    "#else\n"
    "#define PLM_VECTOR\n"
    "#endif\n\n";

enum { FLOATING_TYPES = PLM_COMPLEX128 - PLM_FLOAT32 + 1 };

Prelude *prelude_new(unsigned flags) {
    Prelude *prelude = NEW(scratch(), Prelude);
    prelude->is_fast_math = flags & PLM_FAST_MATH;
    prelude->prototypes = text_new();
    prelude->definitions = text_new();
    prelude->library = NEW_ARRAY(scratch(), const char *, (function_count * FLOATING_TYPES));
    return prelude;
}

void prelude_print(Text *text, Prelude *prelude) {
    text_add(text, "#include <stdint.h>\n\n");
    if (prelude->has_infinity)
        text_add(text, "#ifdef __GNUC__\n"
                       "#define PLM_INFINITY __builtin_inf()\n"
                       "#define PLM_MINUS_INFINITY (-__builtin_inf())\n"
                       "#define PLM_NAN __builtin_nan(\"\")\n"
                       "#else\n"
                       "#define PLM_INFINITY (1.0 / 0.0)\n"
                       "#define PLM_MINUS_INFINITY (-1.0 / 0.0)\n"
                       "#define PLM_NAN (0.0 / 0.0)\n"
                       "#endif\n\n");
    if (prelude->has_vector_math)
        text_add(text, vector_math_macro);
    if (prelude->has_threads)
        text_add(text, thread_macros);
    print_guard_macros(text, prelude->guards);
    text_add(text, text_string(prelude->prototypes));
    if (prelude->prototypes->length)
        text_char(text, '\n');
    text_add(text, text_string(prelude->definitions));
}

plm_dtype dtype_part(plm_dtype dtype) {
    return dtype == PLM_COMPLEX64 ? PLM_FLOAT32 : dtype == PLM_COMPLEX128 ? PLM_FLOAT64 : dtype;
}

const char *c_type(Prelude *prelude, plm_dtype dtype) {
    ENSURE(dtype != PLM_DTYPE_AUTO);
    prelude->has_complex |= dtypes[dtype].kind == KIND_COMPLEX;
    const char *special = prelude->dialect ? dialect_type(prelude, dtype) : NULL;
    return special ? special : c_types[dtype];
}

bool glibc_has_vector_form(int function) {
    return strstr(vector_functions, format_string(" %s ", functions[function].name));
}

const char *library_name(Prelude *prelude, int function, plm_dtype dtype) {
    const char **name = &prelude->library[function * FLOATING_TYPES + (int)(dtype - PLM_FLOAT32)];
    if (*name)
        return *name;
    if (prelude->dialect)
        return *name = dialect_library_name(prelude, function, dtype);
    const FunctionInfo *info = &functions[function];
    bool has_prefix = dtypes[dtype].kind == KIND_COMPLEX && function != FUNCTION_CONJ;
    *name = format_string("%s%s%s", has_prefix ? "c" : "", info->name,
                          dtype_part(dtype) == PLM_FLOAT32 ? "f" : "");
    plm_dtype result = info->category == CLASS_PART ? dtype_part(dtype) : dtype;
    if (prelude->is_fast_math && dtypes[dtype].kind == KIND_REAL &&
        glibc_has_vector_form(function)) {
        prelude->has_vector_math = true;
        text_add(prelude->prototypes, "PLM_VECTOR ");
    }
    text_printf(prelude->prototypes, "%s %s(%s", c_types[result], *name, c_type(prelude, dtype));
    for (int index = 1; index < info->arity; index++)
        text_printf(prelude->prototypes, ", %s",
                    info->category == CLASS_SCALING ? "int" : c_types[dtype]);
    text_add(prelude->prototypes, ");\n");
    return *name;
}

static const char *placeholder_text(Prelude *prelude, char letter, plm_dtype dtype) {
    if (letter == 'B')
        return format_string("%d", 8 * dtypes[dtype].size);
    if (letter == 'L')
        return c_type(prelude, PLM_BOOL);
    if (letter != 'I')
        return c_type(prelude, letter == 'P' ? dtype_part(dtype) : dtype);
    prelude->minds_non_finite = prelude->has_infinity = true;
    return "PLM_INFINITY";
}

static void define(Prelude *prelude, const char *pattern, plm_dtype dtype) {
    Text *text = prelude->definitions;
    while (*pattern) {
        size_t length = strcspn(pattern, "$@");
        text_append(text, pattern, length);
        pattern += length;
        if (*pattern == '$') {
            text_add(text, placeholder_text(prelude, pattern[1], dtype));
            pattern += 2;
        } else if (*pattern == '@') {
            length = strcspn(++pattern, "(");
            int function = function_find(arena_string(scratch(), pattern, length));
            if (function == FUNCTION_ABS && dtypes[dtype].kind == KIND_REAL)
                function = function_find("fabs");
            text_add(text, library_name(prelude, function, dtype));
            pattern += length;
        }
    }
}

/* The guard lets a host join the sources of several kernels. */
const char *helper_name(Prelude *prelude, Helper helper, plm_dtype dtype) {
    const char **name = &prelude->helpers[helper][dtype];
    if (*name)
        return *name;
    const HelperInfo *info = &helpers[helper];
    if (prelude->dialect && dtypes[dtype].kind == KIND_COMPLEX)
        return *name = complex_helper(prelude, info->name, dtype);
    const char *special = dtypes[dtype].kind == KIND_UNSIGNED ? info->unsigned_body
                          : dtypes[dtype].kind >= KIND_REAL   ? info->floating_body
                                                              : NULL;
    *name = dtype ? format_string("plm_%s_%s", info->name, dtypes[dtype].name)
                  : format_string("plm_%s", info->name);
    if (helper == HELPER_ISNAN || helper == HELPER_MIN || helper == HELPER_MAX ||
        helper == HELPER_ATOMIC_MIN || helper == HELPER_ATOMIC_MAX)
        prelude->minds_non_finite |= dtypes[dtype].kind == KIND_REAL;
    if (helper == HELPER_ALLOCATE)
        text_add(prelude->prototypes,
                 "void *aligned_alloc(__SIZE_TYPE__, __SIZE_TYPE__);\nvoid free(void *);\n");
    define(prelude,
           format_string("#ifndef %s\n#define %s %s\n%s %s %s(%s)\n{\n%s}\n#endif\n\n", *name,
                         *name, *name,
                         prelude->dialect ? prelude->dialect->spelling->helper : "static inline",
                         info->result, *name, info->parameters, special ? special : info->body),
           dtype);
    return *name;
}

void print_real(Text *text, Prelude *prelude, double value, plm_dtype dtype, bool in_hexadecimal) {
    bool is_single = dtype == PLM_FLOAT32;
    if (is_single)
        value = (float)value;
    if (!isfinite(value)) {
        prelude->minds_non_finite = prelude->has_infinity = true;
        text_add(text, is_single ? "(float)" : "");
        text_add(text, isnan(value) ? "PLM_NAN"
                       : value < 0  ? "PLM_MINUS_INFINITY"
                                    : "PLM_INFINITY");
        return;
    }
    if (value == 0)
        text_add(text, signbit(value) ? "-0.0" : "0.0");
    else if (in_hexadecimal)
        text_hex_real(text, value);
    else
        text_real(text, value, is_single);
    if (is_single)
        text_char(text, 'f');
}

void print_integer(Text *text, int64_t value, plm_dtype dtype) {
    const int unused_bits = 64 - 8 * dtypes[dtype].size;
    const uint64_t shifted = (uint64_t)value << unused_bits;
    if (dtype == PLM_BOOL)
        value = value != 0;
    else if (dtypes[dtype].kind == KIND_SIGNED)
        value = (int64_t)shifted >> unused_bits;
    else
        value = (int64_t)(shifted >> unused_bits);

    if (dtype == PLM_UINT64)
        text_printf(text, "UINT64_C(%llu)", (unsigned long long)value);
    else if (value == INT64_MIN || (value == INT32_MIN && dtype == PLM_INT32))
        text_add(text, value == INT64_MIN ? "INT64_MIN" : "INT32_MIN");
    else
        text_int(text, value);
    if (dtype == PLM_UINT32)
        text_char(text, 'u');
}
