#include "emit/vector/library.h"

#include "base/job.h"
#include "ir/function.h"

/* No header of intrinsics is included, because reading one takes longer than most kernels do. */
static const char common_definitions[] =
    "#ifndef PLM_INLINE\n"
    "#pragma GCC diagnostic ignored \"-Wpsabi\"\n"
    "#define PLM_INLINE static inline __attribute__((always_inline, unused))\n"
    "#define PLM_SELDOM static __attribute__((noinline, cold, unused))\n"
    "#if defined(__AVX512VL__) && defined(__AVX512BW__) && defined(__AVX512DQ__)\n"
    "#define PLM_AVX512\n"
    "#endif\n"
    "#ifdef __clang__\n"
    "#define PLM_SHUFFLE(indices, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)\n"
    "#else\n"
    "#define PLM_SHUFFLE(indices, a, b, ...) __builtin_shuffle(a, b, (indices){__VA_ARGS__})\n"
    "#endif\n"
    "/* An inactive lane repeats the work of an active one. */\n"
    "#define PLM_LANE_VALUE(k, lane, mask, ...) __extension__({ \\\n"
    "  const int64_t lane = (int64_t)(mask) >> k & 1 ? k : __builtin_ctzll(mask); __VA_ARGS__; "
    "}),\n"
    "#define PLM_LANE_DO(k, lane, mask, ...) \\\n"
    "  if ((int64_t)(mask) >> k & 1) { const int64_t lane = k; __VA_ARGS__; }\n"
    "/* a - b, or the nearer of -most and most. */\n"
    "PLM_INLINE int64_t plm_gap(int64_t a, int64_t b, int64_t most)\n"
    "{\n"
    "  uint64_t gap = a < b ? (uint64_t)b - (uint64_t)a : (uint64_t)a - (uint64_t)b;\n"
    "  most = gap < (uint64_t)most ? (int64_t)gap : most;\n"
    "  return a < b ? -most : most;\n"
    "}\n"
    "#endif\n\n";

/* In these texts $V is the vector type, $T its element, $M its truth, $E the truth's element, $N
 * the number of lanes, $B the bytes, and @name another helper for the same type. $I lists the
 * lanes, $R lists them backwards, and $P lists their bits. */
typedef struct HelperInfo {
    const char *name, *result, *parameters;
    const char *body, *real_body;
} HelperInfo;

#define INWARD "$T *restrict lanes, const $T *restrict cells, int64_t size, int64_t mask"
#define OUTWARD "$T *restrict cells, const $T *restrict lanes, int64_t size, int64_t mask"

static const HelperInfo helpers[VECTOR_HELPER_COUNT] = {
    [VECTOR_SPLAT] = {"splat", "$V", "$T a", "  return a - ($V){0};\n", NULL},
    [VECTOR_IOTA] = {"iota", "$V", "void", "  return ($V){$I};\n", NULL},
    [VECTOR_REVERSE] = {"reverse", "$V", "$V a", "  return PLM_SHUFFLE($M, a, a, $R);\n", NULL},
    [VECTOR_BLEND] = {"blend", "$V", "$M truth, $V a, $V b",
                      "  return ($V)((truth & ($M)a) | (~truth & ($M)b));\n", NULL},
    [VECTOR_MIN] = {"min", "$V", "$V a, $V b", "  return @blend(($M)(a < b), a, b);\n",
                    "  return @blend(($M)(a != a), a, @blend(($M)(a < b), a, b));\n"},
    [VECTOR_MAX] = {"max", "$V", "$V a, $V b", "  return @blend(($M)(a > b), a, b);\n",
                    "  return @blend(($M)(a != a), a, @blend(($M)(a > b), a, b));\n"},
    [VECTOR_ABS] = {"abs", "$V", "$V a", "  return @blend(($M)(a < 0), -a, a);\n",
                    "  return ($V)(($M)a & ($E)(UINT64_MAX >> (65 - 8 * sizeof($T))));\n"},
    [VECTOR_SQUARE] = {"square", "$V", "$V a", "  return a * a;\n", NULL},
    [VECTOR_POWER] = {"power", "$V", "$V a, int b",
                      "  $V result = @splat(1);\n"
                      "  for (int left = b < 0 ? -b : b; left; left >>= 1, a *= a)\n"
                      "    result = left & 1 ? result * a : result;\n"
                      "  return b < 0 ? 1 / result : result;\n",
                      NULL},
    [VECTOR_SHIFT_LEFT] = {"shift_left", "$V", "$V a, $T b",
                           "  return (uint64_t)b < 8 * sizeof b ? a << b : ($V){0};\n", NULL},
    [VECTOR_SHIFT_RIGHT] =
        {"shift_right", "$V", "$V a, $T b",
         "  return (uint64_t)b < 8 * sizeof b ? a >> b : a >> ($T)(8 * sizeof b - 1) >> 1;\n",
         NULL},
    [VECTOR_FLOOR_DIVIDE] = {"floor_divide", "$V", "$V a, $T b",
                             "  $V sign = ($V)(a < 0);\n  return (a ^ sign) / b ^ sign;\n", NULL},
    [VECTOR_MODULO] = {"modulo", "$V", "$V a, $T b", "  return a - @floor_divide(a, b) * b;\n",
                       NULL},
    [VECTOR_TRUTH_OF] = {"truth_of", "$V", "int64_t mask",
                         "  $V truth = {0};\n"
                         "  if ($N <= 8 * sizeof($T))\n"
                         "    return ($V)((($V){$P} & ($T)mask) != 0);\n"
                         "  for (int lane = 0; lane < $N; ++lane)\n"
                         "    truth[lane] = -(mask >> lane & 1);\n"
                         "  return truth;\n",
                         NULL},
    [VECTOR_MASK_OF] = {"mask_of", "int64_t", "$V truth",
                        "  uint64_t mask = 0;\n"
                        "  for (int lane = 0; lane < $N; ++lane)\n"
                        "    mask |= (uint64_t)(truth[lane] & 1) << lane;\n"
                        "  return (int64_t)mask;\n",
                        NULL},
    [VECTOR_LOAD] = {"load", "$V", "const void *at, int64_t mask",
                     "  $V a = {0};\n"
                     "  for (int lane = 0; lane < $N; ++lane)\n"
                     "    if (mask >> lane & 1)\n"
                     "      a[lane] = ((const $T *)at)[lane];\n"
                     "  return a;\n",
                     NULL},
    [VECTOR_STORE] = {"store", "void", "void *at, int64_t mask, $V a",
                      "  for (int lane = 0; lane < $N; ++lane)\n"
                      "    if (mask >> lane & 1)\n"
                      "      (($T *)at)[lane] = a[lane];\n",
                      NULL},
    [VECTOR_STREAM] = {"stream", "void", "void *at, $V a",
                       "#if defined(__AVX512F__) || (defined(__AVX__) && $B <= 32)\n"
                       "  __asm__(\"vmovntps %1, %0\" : \"=m\"(*($V *)at) : \"v\"(a));\n"
                       "#else\n"
                       "  *($V *)at = a;\n"
                       "#endif\n",
                       NULL},
    [VECTOR_CELLS_IN] = {"cells_in", "void", INWARD, NULL, NULL},
    [VECTOR_CELLS_OUT] = {"cells_out", "void", OUTWARD, NULL, NULL},
    [VECTOR_FEW_IN] =
        {"few_in", "void", INWARD,
         "  for (int64_t at = 0; at < size; ++at)\n"
         "    for (int lane = 0; lane < $N; ++lane)\n"
         "      lanes[$N * at + lane] = cells[(mask >> lane & 1) * lane * size + at];\n",
         NULL},
    [VECTOR_FEW_OUT] = {"few_out", "void", OUTWARD,
                        "  for (int lane = 0; mask >> lane & 1; ++lane)\n"
                        "    for (int64_t at = 0; at < size; ++at)\n"
                        "      cells[lane * size + at] = lanes[$N * at + lane];\n",
                        NULL},
};

plm_dtype truth_element(int size) {
    return size == 1 ? PLM_INT8 : size == 2 ? PLM_INT16 : size == 4 ? PLM_INT32 : PLM_INT64;
}

static int element_size(VectorType type) {
    return dtypes[type.element].size;
}

static int vector_size(VectorType type) {
    return element_size(type) * type.count;
}

static VectorType truth_of(VectorType type) {
    return (VectorType){truth_element(element_size(type)), type.count};
}

static VectorType as_held(VectorType type) {
    return (VectorType){type.element == PLM_BOOL ? PLM_UINT8 : type.element, type.count};
}

/* ---- What is defined so far ---- */

enum { MOST_LANES = 64 };
enum { ENTRY_TYPE = VECTOR_HELPER_COUNT, ENTRY_MACRO, ENTRY_FIRST_FUNCTION };

static uint64_t key_of(int entry, VectorType type) {
    return ((uint64_t)entry * DTYPE_COUNT + type.element) * (MOST_LANES + 1) + (uint64_t)type.count;
}

static const char *known_name(const Prelude *prelude, int entry, VectorType type) {
    return table_get_number(&prelude->vector_names, key_of(entry, type));
}

static const char *typed_name(const char *stem, VectorType type) {
    return format_string("plm_%s%s%c%dx%d", stem, *stem ? "_" : "", dtypes[type.element].name[0],
                         8 * element_size(type), type.count);
}

/* The guard lets a host join the sources of several kernels. */
static const char *define(Prelude *prelude, int entry, VectorType type, const char *name,
                          const char *definition) {
    if (!prelude->vector_names.count)
        text_add(prelude->definitions, common_definitions);
    table_set_number(&prelude->vector_names, key_of(entry, type), name);
    text_printf(prelude->definitions, "#ifndef %s\n", name);
    if (entry != ENTRY_MACRO)
        text_printf(prelude->definitions, "#define %s %s\n", name, name);
    text_printf(prelude->definitions, "%s#endif\n\n", definition);
    return name;
}

const char *vector_type_name(Prelude *prelude, VectorType type) {
    type = as_held(type);
    const char *name = known_name(prelude, ENTRY_TYPE, type);
    if (name)
        return name;
    name = typed_name("", type);
    return define(prelude, ENTRY_TYPE, type, name,
                  format_string("typedef %s %s __attribute__((vector_size(%d), aligned(%d)));\n",
                                c_type(prelude, type.element), name, vector_size(type),
                                element_size(type)));
}

const char *lanes_macro_name(Prelude *prelude, int count) {
    const VectorType type = {.count = count};
    const char *name = known_name(prelude, ENTRY_MACRO, type);
    if (name)
        return name;
    name = format_string("PLM_LANES_%d", count);
    Text *text = text_new();
    text_printf(text, "#define %s(each, ...)", name);
    for (int lane = 0; lane < count; lane++)
        text_printf(text, "%s each(%d, __VA_ARGS__)", lane % 4 ? "" : " \\\n ", lane);
    text_char(text, '\n');
    return define(prelude, ENTRY_MACRO, type, name, text_string(text));
}

/* ---- Placeholders ---- */

static void add_lane_list(Text *text, char letter, VectorType type) {
    for (int lane = 0; lane < type.count; lane++) {
        text_add(text, lane ? ", " : "");
        if (letter == 'P')
            print_integer(text, (int64_t)(UINT64_C(1) << lane), type.element);
        else
            text_int(text, letter == 'I' ? lane : type.count - 1 - lane);
    }
}

static void add_placeholder(Text *text, Prelude *prelude, char letter, VectorType type) {
    if (letter == 'V' || letter == 'M')
        text_add(text, vector_type_name(prelude, letter == 'V' ? type : truth_of(type)));
    else if (letter == 'T' || letter == 'E')
        text_add(text, c_type(prelude, (letter == 'T' ? type : truth_of(type)).element));
    else if (letter == 'N' || letter == 'B')
        text_int(text, letter == 'N' ? type.count : vector_size(type));
    else
        add_lane_list(text, letter, type);
}

static const char *helper_called(Prelude *prelude, const char *name, VectorType type) {
    VectorHelper helper = 0;
    while (strcmp(helpers[helper].name, name) != 0)
        helper++;
    return vector_helper_name(prelude, helper, helper == VECTOR_TRUTH_OF ? truth_of(type) : type);
}

static const char *expand(Prelude *prelude, const char *pattern, VectorType type) {
    Text *text = text_new();
    while (*pattern) {
        const char next = *pattern++;
        if (next == '$') {
            add_placeholder(text, prelude, *pattern++, type);
        } else if (next == '@') {
            const size_t length = strcspn(pattern, "(");
            text_add(text, helper_called(prelude, arena_string(scratch(), pattern, length), type));
            pattern += length;
        } else {
            text_char(text, next);
        }
    }
    return text_string(text);
}

/* ---- x86's instructions for masks ---- */

/* How the built-in functions spell an element of each size. */
static const struct {
    const char *moved, *move, *whole, *letter;
} spellings[] = {
    [1] = {"char", "dquqi", "char", "b"},
    [2] = {"short", "dquhi", "short", "w"},
    [4] = {"float", "ups", "int", "d"},
    [8] = {"double", "upd", "long long", "q"},
};

static const char *avx512_statement(VectorHelper helper, VectorType type) {
    const int size = element_size(type);
    const int bits = 8 * vector_size(type);
    if (helper == VECTOR_MASK_OF)
        return format_string("return (int64_t)__builtin_ia32_cvt%s2mask%d((whole)truth)",
                             spellings[size].letter, bits);
    if (helper == VECTOR_LOAD)
        return format_string("return ($V)__builtin_ia32_load%s%d_mask(at, (moved){0}, mask)",
                             spellings[size].move, bits);
    return format_string("__builtin_ia32_store%s%d_mask(at, (moved)a, mask)", spellings[size].move,
                         bits);
}

static const char *avx_statement(VectorHelper helper, VectorType type) {
    const char *suffix = format_string("p%c%s", element_size(type) == 8 ? 'd' : 's',
                                       vector_size(type) == 32 ? "256" : "");
    if (helper == VECTOR_MASK_OF)
        return format_string("return __builtin_ia32_movmsk%s((moved)truth)", suffix);
    if (helper == VECTOR_LOAD)
        return format_string("return ($V)__builtin_ia32_maskload%s(at, (whole)@truth_of(mask))",
                             suffix);
    return format_string("__builtin_ia32_maskstore%s(at, (whole)@truth_of(mask), (moved)a)",
                         suffix);
}

/* Up to Zen 3, a masked store is slower than a store for each lane. */
static const char *avx_condition(VectorHelper helper, int bytes) {
    if (helper == VECTOR_STORE)
        return "defined(__AVX__) && !defined(__znver1__) && !defined(__znver2__) && "
               "!defined(__znver3__)";
    return helper == VECTOR_MASK_OF && bytes == 16 ? "defined(__SSE2__)" : "defined(__AVX__)";
}

static const char *with_instructions(VectorHelper helper, VectorType type, const char *portable) {
    const int size = element_size(type);
    const int bytes = vector_size(type);
    if (bytes < 16 || bytes > 64)
        return portable;
    Text *text = text_new();
    text_printf(text,
                "  typedef %s moved __attribute__((vector_size($B), unused));\n"
                "  typedef %s whole __attribute__((vector_size($B), unused));\n"
                "#if defined(PLM_AVX512)\n  %s;\n",
                spellings[size].moved, spellings[size].whole, avx512_statement(helper, type));
    if (size >= 4 && bytes <= 32)
        text_printf(text, "#elif %s\n  %s;\n", avx_condition(helper, bytes),
                    avx_statement(helper, type));
    text_printf(text, "#else\n%s#endif\n", portable);
    return text_string(text);
}

/* ---- Helpers and math functions ---- */

static const char *define_function(Prelude *prelude, int entry, VectorType type, HelperInfo info) {
    const char *name = typed_name(info.name, type);
    const bool is_seldom = entry == VECTOR_FEW_IN || entry == VECTOR_FEW_OUT;
    const char *pattern =
        format_string("%s %s %s(%s)\n{\n%s}\n", is_seldom ? "PLM_SELDOM" : "PLM_INLINE",
                      info.result, name, info.parameters, info.body);
    return define(prelude, entry, type, name, expand(prelude, pattern, type));
}

const char *vector_helper_name(Prelude *prelude, VectorHelper helper, VectorType type) {
    type = as_held(type);
    const char *name = known_name(prelude, (int)helper, type);
    if (name)
        return name;
    HelperInfo info = helpers[helper];
    if (info.real_body && dtypes[type.element].kind == KIND_REAL) {
        info.body = info.real_body;
        prelude->minds_non_finite |= helper != VECTOR_ABS;
    }
    if (helper == VECTOR_MASK_OF || helper == VECTOR_LOAD || helper == VECTOR_STORE)
        info.body = with_instructions(helper, type, info.body);
    else if (!info.body)
        info.body = transposition_body(helper, type.count);
    return define_function(prelude, (int)helper, type, info);
}

/* What must be defined for a vector of this size to be one register. */
static const char *register_macro(VectorType type) {
    return vector_size(type) == 64   ? "__AVX512F__"
           : vector_size(type) == 32 ? "__AVX2__"
                                     : "__SSE2__";
}

/* A faster body than the loop over lanes, after its condition; or NULL. */
static const char *special_body(Prelude *prelude, int function, VectorType type) {
    static const char *const lists[] = {NULL, "$V", "$V, $V"};
    const int bytes = vector_size(type);
    const int arity = functions[function].arity;
    if (bytes < 16 || bytes > 64)
        return NULL;
    if (function == function_find("sqrt"))
        return format_string("#if defined(__AVX__) && defined(%s)\n"
                             "  __asm__(\"vsqrtp%c %%1, %%0\" : \"=x\"(a) : \"x\"(a));\n"
                             "  return a;\n",
                             register_macro(type), element_size(type) == 8 ? 'd' : 's');
    if (!prelude->is_fast_math || !glibc_has_vector_form(function))
        return NULL;
    const char *name = format_string("_ZGV%cN%d%s_%s",
                                     bytes == 64   ? 'e'
                                     : bytes == 32 ? 'd'
                                                   : 'b',
                                     type.count, arity == 1 ? "v" : "vv",
                                     library_name(prelude, function, type.element));
    return format_string("#if " GLIBC_VECTOR_CONDITION " && defined(%s)\n"
                         "  extern $V %s(%s) __attribute__((const));\n"
                         "  return %s(%s);\n",
                         register_macro(type), name, lists[arity], name, arity == 1 ? "a" : "a, b");
}

const char *vector_function_name(Prelude *prelude, int function, VectorType type) {
    static const char *const parameters[] = {NULL, "$V a", "$V a, $V b", "$V a, $V b, $V c"};
    static const char *const operands[] = {NULL, "a[lane]", "a[lane], b[lane]",
                                           "a[lane], b[lane], c[lane]"};
    const char *name = known_name(prelude, ENTRY_FIRST_FUNCTION + function, type);
    if (name)
        return name;
    const int arity = functions[function].arity;
    const char *body =
        format_string("  for (int lane = 0; lane < $N; ++lane)\n"
                      "    %sa[lane] = %s(%s);\n"
                      "  return a;\n",
                      glibc_has_vector_form(function) ? "if (mask >> lane & 1)\n      " : "",
                      library_name(prelude, function, type.element), operands[arity]);
    const char *special = special_body(prelude, function, type);
    if (special)
        body = format_string("%s#else\n%s#endif\n", special, body);
    /* Sources with and without fast_math may be joined. */
    const char *stem =
        format_string("%s%s", prelude->is_fast_math ? "fast_" : "", functions[function].name);
    const char *list = format_string("int64_t mask __attribute__((unused)), %s", parameters[arity]);
    return define_function(prelude, ENTRY_FIRST_FUNCTION + function, type,
                           (HelperInfo){stem, "$V", list, body, NULL});
}
