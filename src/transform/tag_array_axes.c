#include "transform/transform.h"

#include "base/text.h"
#include "ir/rewrite.h"
#include "parse/parse.h"
#include "transform/layout.h"
#include "transform/names.h"
#include "transform/separate_axes.h"
#include "transform/variables.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <strings.h>

static const char stride_prefix[] = "stride:";

static bool is_stride(const char *tag) {
    return strncmp(tag, stride_prefix, strlen(stride_prefix)) == 0;
}

/* The axis's place in memory order, slowest first. N0 is the fastest. */
static int read_position(const Variable *array, const char *tag, int axis) {
    if (strcasecmp(tag, "c") == 0)
        return axis;
    if (strcasecmp(tag, "f") == 0)
        return array->rank - 1 - axis;
    char *end = NULL;
    long level = tag[0] == 'N' ? strtol(tag + 1, &end, 10) : -1;
    if (level < 0 || level >= array->rank || end == tag + 1 || *end)
        fail(PLM_ERROR_SYNTAX,
             "'%s' is no tag for an axis of '%s'; use sep, c, f or N0 to N%d, or stride: on all "
             "axes",
             tag, array->symbol->name, array->rank - 1);
    return array->rank - 1 - (int)level;
}

static void set_order(Kernel *kernel, Variable *array, StringList tags) {
    int nesting[PLM_MAX_RANK];
    bool is_taken[PLM_MAX_RANK] = {0};
    for (int axis = 0; axis < array->rank; axis++) {
        int position = read_position(array, tags.items[tags.count == 1 ? 0 : axis], axis);
        if (is_taken[position])
            fail(PLM_ERROR_SHAPE, "axes %d and %d of '%s' have the same place in memory",
                 nesting[position], axis, array->symbol->name);
        is_taken[position] = true;
        nesting[position] = axis;
    }
    variable_set_nesting(kernel, array, nesting);
}

static bool is_integer_arithmetic(const Expr *expr) {
    for (int arg = 0; arg < expr->count; arg++)
        if (!is_integer_arithmetic(expr->args[arg]))
            return false;
    return expr->kind == EXPR_INT || expr->kind == EXPR_NAME || expr->kind == EXPR_SUM ||
           expr->kind == EXPR_MINUS || expr->kind == EXPR_NEGATE || expr->kind == EXPR_PRODUCT ||
           expr->kind == EXPR_FLOOR_DIVIDE || expr->kind == EXPR_MODULO;
}

static const char *stride_name(const Variable *array, int axis) {
    return format_string("%s_stride%d", array->symbol->name, axis);
}

static const Expr *read_stride(Kernel *kernel, const Variable *array, const char *tag, int axis) {
    const char *text = tag + strlen(stride_prefix);
    text += strspn(text, " ");
    const Expr *stride =
        parse_expression(kernel, strcmp(text, "auto") == 0 ? stride_name(array, axis) : text);
    if (!is_integer_arithmetic(stride))
        fail(PLM_ERROR_SHAPE, "the stride '%s' of '%s' must be integer arithmetic on sizes", text,
             array->symbol->name);
    SymbolList sizes = expr_symbols(stride);
    FOR_EACH (size, sizes)
        declare_size(kernel, size->name);
    return stride;
}

static void set_strides(Kernel *kernel, Variable *array, StringList tags) {
    if (array->role == PLM_TEMPORARY)
        fail(PLM_ERROR_TRANSFORM, "'%s' is a temporary, so its axes take c, f or N tags only",
             array->symbol->name);
    const Expr **strides = NEW_ARRAY(&kernel->arena, const Expr *, array->rank);
    for (int axis = 0; axis < array->rank; axis++)
        strides[axis] = read_stride(kernel, array, tags.items[axis], axis);
    array->flags &= ~(unsigned)(PLM_FORTRAN_ORDER | PLM_ANY_STRIDES);
    array->nesting = NULL;
    array->strides = strides;
}

/* The arguments that were added to pass the array's strides, whichever axes those have now and
 * whatever it was called then. */
static SymbolList added_strides(const Variable *array) {
    SymbolList added = {0};
    for (int axis = 0; array->strides && axis < array->rank; axis++) {
        SymbolList sizes = expr_symbols(array->strides[axis]);
        FOR_EACH (size, sizes)
            if (fnmatch("*_stride[0-9]*", size->name, 0) == 0 ||
                strstr(size->name, "_batch_stride"))
                symbols_add(&added, size);
    }
    return added;
}

static int count_strides(StringList tags) {
    int strides = 0;
    FOR_EACH (tag, tags)
        strides += is_stride(tag);
    return strides;
}

/* Each part of a separate axis is named `stem` and its subscript, and takes the other tags. */
static void tag_axes(Kernel *kernel, Symbol *array, StringList tags, const char *stem) {
    int axis = 0;
    while (axis < tags.count && strcmp(tags.items[axis], "sep") != 0)
        axis++;
    if (axis == tags.count) {
        if (tags.count)
            (count_strides(tags) == tags.count ? set_strides : set_order)(kernel, array->variable,
                                                                          tags);
        return;
    }
    StringList others = {0};
    FOR_EACH (tag, tags)
        if (tag_index != axis)
            PUSH(scratch(), &others, tag);
    const SymbolList parts = separate_axis(kernel, array, axis, stem);
    FOR_EACH (part, parts)
        tag_axes(kernel, part, others, format_string("%s_", part->name));
}

void tag_array_axes(Kernel *kernel, const char *names, const char *text) {
    SymbolList arrays = require_symbols(kernel, names, SYMBOL_VARIABLE);
    StringList tags = split_list(text);
    const bool serves_all = tags.count == 1 && !count_strides(tags) && !strstr(text, "sep");
    FOR_EACH (array, arrays) {
        const int rank = array->variable->rank;
        if (!rank || (tags.count != rank && !serves_all))
            fail(PLM_ERROR_SHAPE, "'%s' has %d axes, but there are %d tags", array->name, rank,
                 tags.count);
        const SymbolList added = added_strides(array->variable);
        tag_axes(kernel, array, tags, format_string("%s_s", array->name));
        remove_unmentioned(kernel, added);
    }
    expose_needed_sizes(kernel);
}
