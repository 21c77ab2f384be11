/* Complex numbers as pairs. */
#include "emit/device/dialect.h"

#include "check/types.h"
#include "ir/function.h"

/* In these texts $T is the type, $P the type of its parts, @name a real function of that type, and
 * #name another of these. */
typedef struct Operation {
    const char *name, *result, *parameters, *body;
} Operation;

#define UNARY(name, body)                                                                          \
    { name, "$T", "$T a", body }
#define BINARY(name, body)                                                                         \
    { name, "$T", "$T a, $T b", body }

static const Operation operations[] = {
    {"make", "$T", "$P a, $P b", "  $T both = {a, b};\n  return both;\n"},
    {"equal", "int", "$T a, $T b", "  return a.re == b.re && a.im == b.im;\n"},
    {"real", "$P", "$T a", "  return a.re;\n"},
    {"imag", "$P", "$T a", "  return a.im;\n"},
    {"abs", "$P", "$T a", "  return @hypot(a.re, a.im);\n"},
    {"convert", "$T", "$O a", "  return #make(($P)a.re, ($P)a.im);\n"},
    UNARY("conj", "  return #make(a.re, -a.im);\n"),
    UNARY("negate", "  return #make(-a.re, -a.im);\n"),
    UNARY("times_i", "  return #make(-a.im, a.re);\n"),
    UNARY("over_i", "  return #make(a.im, -a.re);\n"),
    BINARY("add", "  return #make(a.re + b.re, a.im + b.im);\n"),
    BINARY("subtract", "  return #make(a.re - b.re, a.im - b.im);\n"),
    BINARY("multiply", "  return #make(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);\n"),
    /* Smith's method, which overflows only where the result does. */
    BINARY("divide",
           "  if (@fabs(b.re) < @fabs(b.im)) {\n"
           "    a = #over_i(a);\n"
           "    b = #over_i(b);\n"
           "  }\n"
           "  if (b.re == 0)\n"
           "    return #make(a.re / @fabs(b.re), a.im / @fabs(b.re));\n"
           "  $P ratio = b.im / b.re, scale = b.re + b.im * ratio;\n"
           "  return #make((a.re + a.im * ratio) / scale, (a.im - a.re * ratio) / scale);\n"),
    UNARY("square", "  return #multiply(a, a);\n"),
    {"power", "$T", "$T a, uint64_t b",
     "  $T result = b & 1 ? a : #make(1, 0);\n"
     "  while (b >>= 1) {\n"
     "    a = #square(a);\n"
     "    if (b & 1)\n"
     "      result = #multiply(result, a);\n"
     "  }\n"
     "  return result;\n"},
    UNARY("sqrt",
          "  $P large = @sqrt(@fabs(a.re) / 2 + #abs(a) / 2);\n"
          "  $P small = large == 0 ? 0 : @fabs(a.im) / (2 * large);\n"
          "  return #make(a.re < 0 ? small : large, @copysign(a.re < 0 ? large : small, a.im));\n"),
    UNARY("exp", "  $P size = @exp(a.re);\n"
                 "  return #make(size * @cos(a.im), a.im == 0 ? a.im : size * @sin(a.im));\n"),
    UNARY("log", "  $P size = #abs(a), large = @fmax(@fabs(a.re), @fabs(a.im));\n"
                 "  $P small = @fmin(@fabs(a.re), @fabs(a.im));\n"
                 "  return #make(size > 0.75f && size < 1.5f\n"
                 "      ? @log1p((large - 1) * (large + 1) + small * small) / 2 : @log(size),\n"
                 "    @atan2(a.im, a.re));\n"),
    BINARY("pow", "  if (b.re == 0 && b.im == 0)\n"
                  "    return #make(1, 0);\n"
                  "  if (a.re == 0 && a.im == 0 && b.re > 0)\n"
                  "    return #make(0, 0);\n"
                  "  return #exp(#multiply(b, #log(a)));\n"),
    UNARY("sinh", "  return #make(@sinh(a.re) * @cos(a.im), @cosh(a.re) * @sin(a.im));\n"),
    UNARY("cosh", "  return #make(@cosh(a.re) * @cos(a.im), @sinh(a.re) * @sin(a.im));\n"),
    UNARY("tanh",
          "  $P slope = @tan(a.im), height = @tanh(a.re), width = @cosh(a.re);\n"
          "  $P scale = 1 + slope * height * slope * height;\n"
          "  return #make(height * (1 + slope * slope) / scale, slope / width / width / scale);\n"),
    UNARY("sin", "  return #over_i(#sinh(#times_i(a)));\n"),
    UNARY("cos", "  return #cosh(#times_i(a));\n"),
    UNARY("tan", "  return #over_i(#tanh(#times_i(a)));\n"),
    /* These three follow Kahan, and so keep the side of a branch cut. */
    UNARY("asin",
          "  $T less = #sqrt(#make(1 - a.re, -a.im)), more = #sqrt(#make(1 + a.re, a.im));\n"
          "  return #make(@atan2(a.re, less.re * more.re - less.im * more.im),\n"
          "    @asinh(less.re * more.im - less.im * more.re));\n"),
    UNARY("acos",
          "  $T less = #sqrt(#make(1 - a.re, -a.im)), more = #sqrt(#make(1 + a.re, a.im));\n"
          "  return #make(2 * @atan2(less.re, more.re),\n"
          "    @asinh(more.re * less.im - more.im * less.re));\n"),
    UNARY("acosh",
          "  $T less = #sqrt(#make(a.re - 1, a.im)), more = #sqrt(#make(a.re + 1, a.im));\n"
          "  return #make(@asinh(less.re * more.re + less.im * more.im),\n"
          "    2 * @atan2(less.im, more.re));\n"),
    UNARY("asinh", "  return #over_i(#asin(#times_i(a)));\n"),
    UNARY("atanh",
          "  $P x = @fabs(a.re), square = a.im * a.im;\n"
          "  return #make(@copysign(@log1p(4 * x / ((1 - x) * (1 - x) + square)) / 4, a.re),\n"
          "    @atan2(2 * a.im, (1 - x) * (1 + x) - square) / 2);\n"),
    UNARY("atan", "  return #over_i(#atanh(#times_i(a)));\n"),
};

static const char *expand(Prelude *prelude, const char *pattern, plm_dtype dtype) {
    const plm_dtype other = dtype == PLM_COMPLEX64 ? PLM_COMPLEX128 : PLM_COMPLEX64;
    Text *text = text_new();
    for (;;) {
        size_t length = strcspn(pattern, "$@#");
        text_append(text, pattern, length);
        pattern += length;
        const char mark = *pattern++;
        if (!mark)
            return text_string(text);
        length = mark == '$' ? 1 : strcspn(pattern, "(");
        const char *word = arena_string(scratch(), pattern, length);
        pattern += length;
        if (mark == '$')
            text_add(text, c_type(prelude, *word == 'T'   ? dtype
                                           : *word == 'O' ? other
                                                          : dtype_part(dtype)));
        else if (mark == '@')
            text_add(text, library_name(prelude, function_find(word), dtype_part(dtype)));
        else
            text_add(text, complex_helper(prelude, word, dtype));
    }
}

const char *complex_helper(Prelude *prelude, const char *operation, plm_dtype dtype) {
    const char *name = format_string("plm_%s_%s", operation, dtypes[dtype].name);
    if (dialect_has_defined(prelude, name))
        return name;
    for (const Operation *known = operations; known < operations + COUNT_OF(operations); known++)
        if (strcmp(known->name, operation) == 0)
            return dialect_define(prelude, expand(prelude, known->result, dtype), name,
                                  expand(prelude, known->parameters, dtype),
                                  expand(prelude, known->body, dtype));
    fail(PLM_ERROR_TYPE, "'%s' is not available for complex numbers in %s", operation,
         prelude->dialect->spelling->name);
}

static void open_call(Printer *printer, const char *operation, plm_dtype dtype) {
    text_printf(printer->text, "%s(", complex_helper(printer->prelude, operation, dtype));
}

static void print_operands(Printer *printer, const char *operation, const Expr *expr,
                           plm_dtype dtype) {
    open_call(printer, operation, dtype);
    for (int index = 0; index < expr->count; index++) {
        text_add(printer->text, index ? ", " : "");
        print_as(printer, expr->args[index], dtype, LEVEL_ANY);
    }
    text_char(printer->text, ')');
}

static void print_complex_chain(Printer *printer, const Expr *chain, plm_dtype dtype) {
    plm_dtype before;
    const int start = find_last_run(printer, chain, chain->count, &before);
    for (int index = chain->count - 1; index >= start; index--)
        open_call(printer,
                  chain->kind == EXPR_PRODUCT              ? "multiply"
                  : chain->args[index]->kind == EXPR_MINUS ? "subtract"
                                                           : "add",
                  dtype);
    print_as(printer,
             start > 1 ? expr_node(printer->kernel, chain->kind, 0, start, chain->args)
                       : chain->args[0],
             dtype, LEVEL_ANY);
    for (int index = start; index < chain->count; index++) {
        const Expr *operand = chain->args[index];
        text_add(printer->text, ", ");
        print_as(printer, operand->kind == EXPR_MINUS ? operand->args[0] : operand, dtype,
                 LEVEL_ANY);
        text_char(printer->text, ')');
    }
}

static void print_from_complex(Printer *printer, const Expr *expr, plm_dtype own, plm_dtype dtype,
                               Level level) {
    const bool is_open = dtype == PLM_BOOL && open_group(printer, LEVEL_COMPARE, level);
    if (dtype == PLM_BOOL) {
        open_call(printer, "abs", own);
    } else if (dtypes[dtype].kind == KIND_COMPLEX) {
        open_call(printer, "convert", dtype);
    } else {
        print_cast(printer, dtype);
        open_call(printer, "real", own);
    }
    print_as(printer, expr, own, LEVEL_ANY);
    text_add(printer->text, dtype == PLM_BOOL ? ") != 0" : ")");
    close_group(printer, is_open);
}

/* Such as 1 - 2j, which is as exact in either precision, and so needs no double. */
static bool is_constant_pair(const Expr *expr) {
    if (expr->kind == EXPR_NEGATE || expr->kind == EXPR_MINUS)
        return is_constant_pair(expr->args[0]);
    return expr->kind == EXPR_IMAGINARY ||
           (expr->kind == EXPR_SUM && expr->count == 2 && expr->args[0]->kind <= EXPR_REAL &&
            is_constant_pair(expr->args[1]));
}

void print_complex(Printer *printer, const Expr *expr, plm_dtype dtype, Level level) {
    const bool takes_type = dtypes[dtype].kind == KIND_COMPLEX && is_constant_pair(expr);
    const plm_dtype own = takes_type ? dtype : computed_type(printer, expr);
    if (dtypes[own].kind != KIND_COMPLEX) {
        open_call(printer, "make", dtype);
        print_as(printer, expr, dtype_part(dtype), LEVEL_ANY);
        text_add(printer->text, ", 0)");
    } else if (own != dtype) {
        print_from_complex(printer, expr, own, dtype, level);
    } else if (expr->kind == EXPR_IMAGINARY) {
        open_call(printer, "make", dtype);
        text_add(printer->text, "0, ");
        print_real(printer->text, printer->prelude, expr->real, dtype_part(dtype), false);
        text_char(printer->text, ')');
    } else if (expr->kind == EXPR_SUM || expr->kind == EXPR_PRODUCT) {
        print_complex_chain(printer, expr, dtype);
    } else if (expr->kind == EXPR_NEGATE || expr->kind == EXPR_DIVIDE) {
        print_operands(printer, expr->kind == EXPR_NEGATE ? "negate" : "divide", expr, dtype);
    } else {
        print_in_own_type(printer, expr, dtype, level);
    }
}

void print_complex_equality(Printer *printer, const Expr *comparison, plm_dtype dtype,
                            Level level) {
    const bool is_open = open_group(printer, LEVEL_COMPARE, level);
    text_add(printer->text, comparison->kind == EXPR_EQUAL ? "" : "!");
    print_operands(printer, "equal", comparison, dtype);
    close_group(printer, is_open);
}
