#include "ir/print.h"

#include "ir/callee.h"
#include "ir/function.h"

#include <math.h>

enum { LONGEST_IN_MESSAGE = 200 };

typedef struct Printer {
    Text *text;
    const Rule *rule;
    size_t stop; /* the length at which to give up */
    bool is_isl;
} Printer;

static void print_bare(const Printer *printer, const Expr *expr);

static Precedence precedence_of(const Expr *expr) {
    bool is_floating = expr->kind == EXPR_REAL || expr->kind == EXPR_IMAGINARY;
    if (is_floating ? signbit(expr->real) : expr->kind == EXPR_INT && expr->integer < 0)
        return PRECEDENCE_UNARY;
    return expr_kinds[expr->kind].precedence;
}

static void print_within(const Printer *printer, const Expr *expr, Precedence loosest) {
    if (printer->text->length > printer->stop)
        return;
    bool needs_parentheses = precedence_of(expr) < loosest;
    if (needs_parentheses)
        text_char(printer->text, '(');
    print_bare(printer, expr);
    if (needs_parentheses)
        text_char(printer->text, ')');
}

static void print_list(const Printer *printer, const char *brackets, int count,
                       const Expr *const *items) {
    text_char(printer->text, brackets[0]);
    for (int index = 0; index < count && printer->text->length <= printer->stop; index++) {
        text_add(printer->text, index ? ", " : "");
        print_within(printer, items[index], PRECEDENCE_SELECT);
    }
    text_char(printer->text, brackets[1]);
}

static void print_call(const Printer *printer, const char *callee, const Expr *expr) {
    text_add(printer->text, callee);
    print_list(printer, "()", expr->count, expr->args);
}

static void print_external(const Printer *printer, const Expr *call) {
    const Callee *callee = call->symbol->callee;
    const int assignees = call_assignee_count(call);
    for (int arg = 0; arg < assignees; arg++) {
        print_within(printer, call->args[arg], PRECEDENCE_ATOM);
        text_add(printer->text, arg + 1 < assignees ? ", " : " = ");
    }
    if (callee->kind == CALLEE_VERBATIM)
        text_printf(printer->text, "%s`%s`", callee->has_effects ? "" : "pure ", callee->code);
    else
        text_add(printer->text, call->symbol->name);
    if (callee->kind != CALLEE_CONSTANT)
        print_list(printer, "()", call->count - assignees, call->args + assignees);
}

/* The language has no names for infinity and NaN, but a literal may overflow. */
static void print_floating(Text *text, double value, const char *suffix) {
    if (isnan(value)) {
        text_printf(text, "(1e999%s - 1e999%s)", suffix, suffix);
        return;
    }
    if (isinf(value))
        text_add(text, value < 0 ? "-1e999" : "1e999");
    else
        text_real(text, value, false);
    text_add(text, suffix);
}

/* The brackets keep min and max from reading as functions. */
static void print_reduction(const Printer *printer, const Expr *expr) {
    text_printf(printer->text, "%s(", reduction_names[expr->integer]);
    if (expr->count == 2 && expr->integer < PLM_REDUCE_MIN)
        print_bare(printer, expr->args[1]);
    else
        print_list(printer, "[]", expr->count - 1, expr->args + 1);
    text_add(printer->text, ", ");
    print_within(printer, expr->args[0], PRECEDENCE_SELECT);
    text_char(printer->text, ')');
}

static void print_select(const Printer *printer, const Expr *expr) {
    print_within(printer, expr->args[printer->is_isl ? 0 : 1], PRECEDENCE_OR);
    text_add(printer->text, printer->is_isl ? " ? " : " if ");
    print_within(printer, expr->args[printer->is_isl ? 1 : 0], PRECEDENCE_OR);
    text_add(printer->text, printer->is_isl ? " : " : " else ");
    print_within(printer, expr->args[2], PRECEDENCE_SELECT);
}

static void print_unary(const Printer *printer, const Expr *expr) {
    text_add(printer->text, expr->kind == EXPR_NOT ? "not " : expr_kinds[expr->kind].spelling);
    print_within(printer, expr->args[0],
                 printer->is_isl          ? PRECEDENCE_ATOM
                 : expr->kind == EXPR_NOT ? PRECEDENCE_NOT
                                          : PRECEDENCE_UNARY);
}

static void print_operator(const Printer *printer, const Expr *expr) {
    Precedence own = expr_kinds[expr->kind].precedence;
    bool is_power = expr->kind == EXPR_POWER;
    bool is_tight = is_power || expr->kind == EXPR_PRODUCT;
    print_within(printer, expr->args[0], is_power || own == PRECEDENCE_COMPARE ? own + 1 : own);
    for (int arg = 1; arg < expr->count && printer->text->length <= printer->stop; arg++) {
        const Expr *operand = expr->args[arg];
        const char *spelling = expr_kinds[expr->kind].spelling;
        if (operand->kind == EXPR_MINUS) {
            spelling = "-";
            operand = operand->args[0];
        }
        text_add(printer->text, is_tight ? "" : " ");
        text_add(printer->text, printer->is_isl && expr->kind == EXPR_EQUAL ? "=" : spelling);
        text_add(printer->text, is_tight ? "" : " ");
        print_within(printer, operand, is_power ? PRECEDENCE_UNARY : own + 1);
    }
}

/* The forms that isl writes differently. False for the others. */
static bool print_for_isl(const Printer *printer, const Expr *expr) {
    Text *text = printer->text;
    if (expr->kind == EXPR_BOOL) {
        text_add(text, expr->integer ? "true" : "false");
    } else if (expr->kind == EXPR_FLOOR_DIVIDE || expr->kind == EXPR_MODULO) {
        text_add(text, expr->kind == EXPR_MODULO ? "(" : "floor(");
        print_within(printer, expr->args[0], PRECEDENCE_ATOM);
        text_add(text, expr->kind == EXPR_MODULO ? " mod " : "/");
        print_within(printer, expr->args[1], PRECEDENCE_ATOM);
        text_char(text, ')');
    } else if (expr->kind == EXPR_CALL && expr->integer == FUNCTION_ABS) {
        text_add(text, "max(");
        print_bare(printer, expr->args[0]);
        text_add(text, ", -");
        print_within(printer, expr->args[0], PRECEDENCE_ATOM);
        text_char(text, ')');
    } else {
        return false;
    }
    return true;
}

static void print_bare(const Printer *printer, const Expr *expr) {
    Text *text = printer->text;
    if (printer->is_isl && print_for_isl(printer, expr))
        return;
    switch (expr->kind) {
    case EXPR_INT:
        text_int(text, expr->integer);
        break;
    case EXPR_REAL:
    case EXPR_IMAGINARY:
        print_floating(text, expr->real, expr->kind == EXPR_REAL ? "" : "j");
        break;
    case EXPR_BOOL:
        text_add(text, expr->integer ? "True" : "False");
        break;
    case EXPR_NAME:
        text_add(text, expr->symbol->name);
        break;
    case EXPR_PARAMETER:
        if (printer->rule && expr->integer < printer->rule->parameters.count)
            text_add(text, printer->rule->parameters.items[expr->integer]);
        else
            text_printf(text, "$%d", (int)expr->integer);
        break;
    case EXPR_INDEX:
        text_add(text, expr->symbol->name);
        print_list(printer, "[]", expr->count, expr->args);
        break;
    case EXPR_EXTERNAL:
        print_external(printer, expr);
        break;
    case EXPR_REGION:
        if (expr->count > 1) {
            print_list(printer, "[]", expr->count - 1, expr->args + 1);
            text_add(text, ": ");
        }
        print_within(printer, expr->args[0], PRECEDENCE_ATOM);
        break;
    case EXPR_WHOLE_AXIS:
        text_char(text, ':');
        break;
    case EXPR_INVOKE:
        print_call(printer, expr->symbol->name, expr);
        break;
    case EXPR_CALL:
        print_call(printer, functions[expr->integer].name, expr);
        break;
    case EXPR_CAST:
        if (expr->integer == PLM_UINT64 && expr->args[0]->kind == EXPR_INT &&
            expr->args[0]->integer < 0) {
            text_printf(text, "%llu", (unsigned long long)expr->args[0]->integer);
        } else {
            text_add(text, dtypes[expr->integer].name);
            print_list(printer, "()", 1, expr->args);
        }
        break;
    case EXPR_REDUCE:
        print_reduction(printer, expr);
        break;
    case EXPR_STAGED:
        print_within(printer, expr->args[0], PRECEDENCE_ATOM);
        break;
    case EXPR_SELECT:
        print_select(printer, expr);
        break;
    default:
        if (expr->count == 1)
            print_unary(printer, expr);
        else
            print_operator(printer, expr);
    }
}

void expr_print(Text *text, const Expr *expr, const Rule *rule) {
    print_bare(&(Printer){text, rule, SIZE_MAX, false}, expr);
}

void condition_print(Text *text, const Expr *condition) {
    print_bare(&(Printer){text, NULL, SIZE_MAX, true}, condition);
}

const char *expr_string(const Expr *expr) {
    Text *text = text_new();
    print_bare(&(Printer){text, NULL, LONGEST_IN_MESSAGE, false}, expr);
    if (text->length > LONGEST_IN_MESSAGE) {
        text->length = LONGEST_IN_MESSAGE;
        text_add(text, "...");
    }
    return text_string(text);
}
