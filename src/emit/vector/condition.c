/* Conditions and conditionals as vectors. A lane evaluates what it would have skipped only where
 * that can do no harm. */
#include "emit/vector/print.h"

#include "check/types.h"
#include "emit/vector/plan.h"

/* Whether any active lane may evaluate the expression. Arithmetic never traps. */
static bool is_harmless(const Lanes *lanes, const Expr *expr) {
    if (expr->holds & HAS_EXTERNAL)
        return false;
    if (expr->kind == EXPR_INDEX) {
        FOR_EACH (access, lanes->safe)
            if (access == expr)
                return true;
        return expr->count == 1 && is_whole_vector(expr, lanes->lane);
    }
    for (int arg = 0; (expr->holds & HAS_INDEX) && arg < expr->count; arg++)
        if (!is_harmless(lanes, expr->args[arg]))
            return false;
    return true;
}

/* Whether it has a function such as exp, which may well take one call for each lane. */
static bool is_costly(const Expr *expr) {
    if (expr->kind == EXPR_POWER
            ? !expr_is_int(expr->args[1], 2)
            : expr->kind == EXPR_CALL && glibc_has_vector_form((int)expr->integer))
        return true;
    for (int arg = 0; expr->kind != EXPR_INDEX && arg < expr->count; arg++)
        if (is_costly(expr->args[arg]))
            return true;
    return false;
}

/* ---- Comparisons ---- */

/* Compares the lane's number with a scalar, so that narrow lanes will do for 64-bit indices. */
static bool print_index_comparison(const Lanes *lanes, const Expr *comparison, int size) {
    Printer *printer = lanes->printer;
    Kernel *kernel = printer->kernel;
    const plm_dtype element = truth_element(size);
    int64_t slopes[2];
    for (int side = 0; side < 2; side++)
        if (!index_lane_stride(&slopes[side], kernel, comparison->args[side], lanes->lane) ||
            !dtype_holds(PLM_INT32, slopes[side]))
            return false;
    const int64_t slope = slopes[0] - slopes[1];
    const int64_t reach = (slope < 0 ? -slope : slope) * (lanes->count - 1) + 1;
    if (!dtype_holds(element, reach))
        return false;
    text_printf(printer->text, "(%s)(", lanes_type(lanes, element));
    open_helper(lanes, VECTOR_IOTA, element);
    text_printf(printer->text, ") * %lld %s ", (long long)slope,
                expr_kinds[comparison->kind].spelling);
    open_helper(lanes, VECTOR_SPLAT, element);
    text_add(printer->text, "plm_gap(");
    for (int side = 1; side >= 0; side--) {
        print_index(printer, in_first_lane(kernel, comparison->args[side], lanes->lane), 0,
                    LEVEL_ANY);
        text_add(printer->text, ", ");
    }
    text_printf(printer->text, "%lld)))", (long long)reach);
    return true;
}

/* The type in which both sides are compared, or PLM_DTYPE_AUTO if no vector can do that. */
static plm_dtype compared_in(const Lanes *lanes, const Expr *comparison) {
    Type types[2];
    bool is_whole = true;
    for (int side = 0; side < 2; side++) {
        types[side] = expr_type(lanes->printer->kernel, comparison->args[side]);
        is_whole &= dtypes[types[side].dtype].kind < KIND_REAL;
    }
    for (int side = 0; side < 2 && is_whole; side++)
        types[side].is_weak &= comparison->args[side]->kind == EXPR_INT;
    const plm_dtype common = type_join(types[0], types[1]).dtype;
    bool fits = is_whole ? dtype_is_integer(common) : dtypes[common].kind == KIND_REAL;
    for (int side = 0; side < 2 && is_whole; side++)
        fits &= !types[side].is_weak || dtype_holds(common, comparison->args[side]->integer);
    return fits ? common : PLM_DTYPE_AUTO;
}

static void print_compared(const Lanes *lanes, ExprKind kind, const Expr *left, const Expr *right,
                           plm_dtype common, int size) {
    Text *text = lanes->printer->text;
    const bool is_resized = dtypes[common].size != size;
    lanes->printer->prelude->minds_non_finite |= left == right && !dtype_is_integer(common);
    text_printf(text, "%s(%s)(", is_resized ? "__builtin_convertvector(" : "",
                lanes_type(lanes, truth_element(dtypes[common].size)));
    print_vector(lanes, left, common, LEVEL_SUM);
    text_printf(text, " %s ", expr_kinds[kind].spelling);
    print_vector(lanes, right, common, LEVEL_SUM);
    text_char(text, ')');
    if (is_resized)
        text_printf(text, ", %s)", lanes_type(lanes, truth_element(size)));
}

static bool print_comparison(const Lanes *lanes, const Expr *comparison, int size) {
    if (comparison_widens(lanes->printer->kernel, comparison))
        return print_index_comparison(lanes, comparison, size);
    const plm_dtype common = compared_in(lanes, comparison);
    if (common)
        print_compared(lanes, (ExprKind)comparison->kind, comparison->args[0], comparison->args[1],
                       common, size);
    return common;
}

/* ---- Truths ---- */

static bool print_logic(const Lanes *lanes, const Expr *expr, const char *spelling, int size) {
    for (int arg = 1; arg < expr->count; arg++)
        if (!is_harmless(lanes, expr->args[arg]))
            return false;
    for (int arg = 0; arg < expr->count; arg++) {
        text_add(lanes->printer->text, arg ? spelling : "(");
        print_truth(lanes, expr->args[arg], size);
    }
    text_char(lanes->printer->text, ')');
    return true;
}

/* False, with nothing printed, if the truth has no vector form. */
static bool print_varying_truth(const Lanes *lanes, const Expr *expr, int size) {
    Printer *printer = lanes->printer;
    const plm_dtype own =
        expr->kind == EXPR_INDEX ? expr->symbol->variable->dtype : computed_type(printer, expr);
    if (own != PLM_BOOL || expr->kind == EXPR_INDEX) {
        if (dtypes[own].kind == KIND_COMPLEX)
            return false;
        print_compared(lanes, EXPR_NOT_EQUAL, expr, expr_int(printer->kernel, 0), own, size);
        return true;
    }
    switch ((ExprKind)expr->kind) {
    case EXPR_NOT:
    case EXPR_BIT_NOT:
    case EXPR_CAST:
        text_add(printer->text, expr->kind == EXPR_CAST ? "" : "~");
        print_truth(lanes, expr->args[0], size);
        return true;
    case EXPR_AND:
    case EXPR_BIT_AND:
        return print_logic(lanes, expr, " & ", size);
    case EXPR_OR:
    case EXPR_BIT_OR:
        return print_logic(lanes, expr, " | ", size);
    default:
        return expr_is_comparison(expr) && print_comparison(lanes, expr, size);
    }
}

void print_truth(const Lanes *lanes, const Expr *expr, int size) {
    Text *text = lanes->printer->text;
    const bool is_uniform = !varies(lanes, expr);
    if (!is_uniform && print_varying_truth(lanes, expr, size))
        return;
    text_add(text, "(-");
    if (is_uniform) {
        open_helper(lanes, VECTOR_SPLAT, truth_element(size));
        print_as(lanes->printer, expr, PLM_BOOL, LEVEL_ANY);
        text_char(text, ')');
    } else {
        print_each_lane(lanes, expr, PLM_BOOL, truth_element(size));
    }
    text_char(text, ')');
}

/* The size of lane in which the condition needs no conversion, if it is a simple one. */
static int natural_size(const Lanes *lanes, const Expr *expr) {
    while (expr->kind == EXPR_NOT || expr->kind == EXPR_AND || expr->kind == EXPR_OR)
        expr = expr->args[0];
    plm_dtype dtype = computed_type(lanes->printer, expr);
    if (expr_is_comparison(expr))
        dtype = comparison_widens(lanes->printer->kernel, expr) ? PLM_DTYPE_AUTO
                                                                : compared_in(lanes, expr);
    if (dtype && dtypes[dtype].kind != KIND_COMPLEX)
        return dtypes[dtype].size;
    return lanes->count <= 2 ? 8 : lanes->count <= 16 ? 4 : 1;
}

void print_true_lanes(const Lanes *lanes, const Expr *expr) {
    const int size = natural_size(lanes, expr);
    if (lanes->mask)
        text_printf(lanes->printer->text, "%s & ", lanes->mask);
    open_helper(lanes, VECTOR_MASK_OF, truth_element(size));
    print_truth(lanes, expr, size);
    text_char(lanes->printer->text, ')');
}

/* ---- Conditionals ---- */

/* `truth` names a variable that is true in the lanes which choose this side. */
static void print_side(const Lanes *lanes, const Expr *side, plm_dtype dtype, const char *truth) {
    Text *text = lanes->printer->text;
    Lanes chosen = *lanes;
    chosen.depth++;
    if (is_harmless(lanes, side) && !is_costly(side)) {
        print_vector(&chosen, side, dtype, LEVEL_ANY);
        return;
    }
    chosen.mask = format_string("plm_mask%d", lanes->depth);
    text_printf(text, "__extension__({ int64_t %s = %s & ", chosen.mask,
                lanes->mask ? lanes->mask : "-1");
    open_helper(lanes, VECTOR_MASK_OF, truth_element(dtypes[dtype].size));
    text_printf(text, "%s); %s ? ", truth, chosen.mask);
    print_vector(&chosen, side, dtype, LEVEL_LOGIC);
    text_printf(text, " : (%s){0}; })", lanes_type(lanes, dtype));
}

static void print_uniform_select(const Lanes *lanes, const Expr *select, plm_dtype dtype) {
    Text *text = lanes->printer->text;
    text_char(text, '(');
    print_as(lanes->printer, select->args[0], PLM_BOOL, LEVEL_LOGIC);
    for (int side = 1; side <= 2; side++) {
        text_add(text, side == 1 ? " ? " : " : ");
        print_vector(lanes, select->args[side], dtype, LEVEL_LOGIC);
    }
    text_char(text, ')');
}

void print_vector_select(const Lanes *lanes, const Expr *select, plm_dtype dtype) {
    if (!varies(lanes, select->args[0])) {
        print_uniform_select(lanes, select, dtype);
        return;
    }
    Text *text = lanes->printer->text;
    const int size = dtypes[dtype].size;
    const char *truth = format_string("plm_truth%d", lanes->depth);
    Lanes inner = *lanes;
    inner.depth++;
    text_printf(text, "__extension__({ %s %s = ", lanes_type(lanes, truth_element(size)), truth);
    print_truth(&inner, select->args[0], size);
    text_add(text, "; ");
    open_helper(lanes, VECTOR_BLEND, dtype);
    text_printf(text, "%s, ", truth);
    print_side(lanes, select->args[1], dtype, truth);
    text_add(text, ", ");
    print_side(lanes, select->args[2], dtype, format_string("~%s", truth));
    text_add(text, "); })");
}
