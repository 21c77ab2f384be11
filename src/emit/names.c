#include "emit/names.h"

#include "base/text.h"
#include "emit/device/dialect.h"
#include "ir/function.h"

/* Each list is words with a space on both sides. */
static const char keywords[] =
    " alignas alignof asm auto bool break case char const constexpr continue default do double"
    " else enum extern false float for goto if inline int long nullptr register restrict return"
    " short signed sizeof static static_assert struct switch thread_local true typedef typeof"
    " typeof_unqual union unsigned void volatile while"
    /* Macros of compilers, and of the headers that hosts tend to include first. */
    " linux unix i386 sparc sun mips I complex NULL NAN INFINITY errno"
    " M_E M_PI M_PI_2 M_PI_4 M_SQRT2 M_LN2 M_LN10"
    /* What the function calls by name. */
    " free omp_get_max_threads ";

static const char cxx_keywords[] =
    " and and_eq bitand bitor catch char8_t char16_t char32_t class co_await co_return co_yield"
    " compl concept const_cast consteval constinit decltype delete dynamic_cast explicit export"
    " friend mutable namespace new noexcept not not_eq operator or or_eq private protected public"
    " reinterpret_cast requires static_cast template this throw try typeid typename using virtual"
    " wchar_t xor xor_eq ";

/* What compilers and linkers use without being asked. */
static const char implicit_symbols[] =
    " main malloc aligned_alloc calloc memset memcpy memmove memcmp bzero strlen alloca defined ";

static const char implicit_math[] = " sincos exp10 lrint lround llrint llround ";

static const char other_builtins[] =
    " abort bcmp bcopy drem exit ffs finite fork fprintf frexp gamma index isalpha isdigit jn labs"
    " modf nan printf putchar puts realloc rindex scalb scanf significand snprintf sprintf strcat"
    " strchr strcmp strcpy tolower toupper yn ";

bool word_is_listed(const char *list, const char *word) {
    return strstr(list, format_string(" %s ", word)) != NULL;
}

static bool starts_with(const char *name, const char *prefix) {
    return name[0] == prefix[0] && strncmp(name, prefix, strlen(prefix)) == 0;
}

static bool ends_with(const char *name, const char *suffix) {
    size_t length = strlen(name);
    return length >= strlen(suffix) && strcmp(name + length - strlen(suffix), suffix) == 0;
}

static bool has_reserved_prefix(const char *name) {
    if (name[0] == '_')
        return name[1] == '_' || (name[1] >= 'A' && name[1] <= 'Z');
    return starts_with(name, "plm_") || starts_with(name, "PLM_");
}

static bool is_from_stdint(const char *name) {
    if (starts_with(name, "int") || starts_with(name, "uint"))
        return ends_with(name, "_t");
    if (name[0] < 'A' || name[0] > 'Z')
        return false;
    static const char *const families[] = {"INT",    "UINT",  "SIZE_",      "PTRDIFF_",
                                           "WCHAR_", "WINT_", "SIG_ATOMIC_"};
    for (int family = 0; family < COUNT_OF(families); family++)
        if (starts_with(name, families[family]))
            return ends_with(name, "_MAX") || ends_with(name, "_MIN") || ends_with(name, "_C") ||
                   ends_with(name, "_WIDTH");
    return false;
}

static void take(Names *names, const char *word) {
    const Symbol *symbol = symbol_find(names->kernel, word);
    if (symbol)
        table_set(&names->taken, symbol, symbol);
}

static void take_keywords(Names *names) {
    char *word = arena_string(scratch(), keywords, sizeof keywords - 1) + 1;
    for (char *end; (end = strchr(word, ' ')); word = end + 1) {
        *end = '\0';
        take(names, word);
    }
}

static void take_math_function(Names *names, const char *name) {
    const char *longest = format_string("c%sf", name);
    const char *in_double = arena_string(scratch(), longest, strlen(longest) - 1);
    take(names, longest);
    take(names, longest + 1);
    take(names, in_double);
    take(names, in_double + 1);
}

static void take_called_functions(Names *names) {
    const Kernel *kernel = names->kernel;
    bool *is_called = NEW_ARRAY(scratch(), bool, function_count);
    for (uint32_t id = 0; kernel_may_have(kernel, EXPR_CALL) && id < kernel->exprs.count; id++) {
        const Expr *expr = kernel->exprs.items[id];
        if (expr->kind == EXPR_CALL)
            is_called[expr->integer] = true;
    }
    is_called[function_find("pow")] |= kernel_may_have(kernel, EXPR_POWER);
    /* The helpers for real operands call fmod, floor and copysign. */
    names->calls_math |=
        kernel_may_have(kernel, EXPR_FLOOR_DIVIDE) || kernel_may_have(kernel, EXPR_MODULO);
    is_called[function_find("fabs")] |= is_called[FUNCTION_ABS];
    for (int function = FUNCTION_ABS; function < function_count; function++)
        if (is_called[function]) {
            take_math_function(names, functions[function].name);
            names->calls_math = true;
        }
}

Names names_new(Kernel *kernel) {
    Names names = {.kernel = kernel};
    take_keywords(&names);
    take_called_functions(&names);
    return names;
}

/* OpenCL has no nearbyint, and calls rint for it. */
void names_avoid_device_words(Names *names) {
    names->is_for_device = true;
    take(names, "rint");
}

const char *names_fresh(Names *names, const char *stem) {
    const char *name = has_reserved_prefix(stem) ? format_string("v%s", stem) : stem;
    while (symbol_find(names->kernel, name))
        name = format_string("%s_", name);
    return symbol_named(names->kernel, name)->name;
}

static const char *renamed(Names *names, const char *name) {
    return names_fresh(names, format_string("%s_", name));
}

const char *names_identifier(Names *names, const Symbol *symbol) {
    const char *name = symbol->name;
    bool is_taken = has_reserved_prefix(name) || is_from_stdint(name) ||
                    table_get(&names->taken, symbol) ||
                    (names->is_for_device && is_device_word(name));
    return is_taken ? renamed(names, name) : name;
}

static bool is_math_stem(const char *name) {
    return function_find(name) >= FUNCTION_ABS || word_is_listed(implicit_math, name);
}

/* Also the complex forms, which start with c, and the float and long double forms. */
static bool is_math_function(const char *name) {
    for (int skip = 0; skip <= (name[0] == 'c'); skip++) {
        const char *stem = name + skip;
        bool has_suffix = ends_with(stem, "f") || ends_with(stem, "l");
        if (is_math_stem(stem) ||
            (has_suffix && is_math_stem(arena_string(scratch(), stem, strlen(stem) - 1))))
            return true;
    }
    return false;
}

/* A compiler may replace one math function by another, so a kernel that calls any avoids all. */
const char *names_function(Names *names) {
    const char *name = names->kernel->name;
    const Symbol *namesake = symbol_find(names->kernel, name);
    bool is_taken = (namesake && namesake->kind == SYMBOL_CALLEE) || has_reserved_prefix(name) ||
                    is_from_stdint(name) || word_is_listed(keywords, name) ||
                    word_is_listed(implicit_symbols, name) ||
                    word_is_listed(" _init _fini ", name) || name_is_cxx_keyword(name) ||
                    (names->calls_math && is_math_function(name)) ||
                    (names->is_for_device && is_device_function(name));
    return is_taken ? renamed(names, name) : name;
}

bool name_is_builtin(const char *name) {
    return is_math_function(name) || word_is_listed(other_builtins, name);
}

bool name_is_cxx_keyword(const char *name) {
    return word_is_listed(cxx_keywords, name);
}
