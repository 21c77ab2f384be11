#include "parse/layout.h"

#include "ir/print.h"
#include "parse/parse.h"

void layout_declare(Kernel *kernel, const char *name, plm_role role, plm_dtype dtype,
                    unsigned flags) {
    if (role != PLM_ARRAY &&
        (flags & (PLM_ANY_STRIDES | PLM_ANY_OFFSET | PLM_ANY_EXTENT | PLM_ONE_BASED | PLM_OUTPUT)))
        fail(PLM_ERROR_USAGE,
             "'%s' is not an array argument, so it cannot be an output or take any layout", name);
    variable_declare(kernel, symbol_claim(kernel, name), role, dtype)->flags = flags;
}

static void require_rank(Kernel *kernel, Variable *variable, int rank, const char *part) {
    if (variable->rank < 0)
        variable_set_rank(kernel, variable, rank);
    if (variable->rank != rank)
        fail(PLM_ERROR_SHAPE, "'%s' has rank %d, but its %s has rank %d", variable->symbol->name,
             variable->rank, part, rank);
}

static void require_temporary(const Variable *variable, const char *part) {
    if (variable->role != PLM_TEMPORARY)
        fail(PLM_ERROR_USAGE, "'%s' is not a temporary, so it cannot have %s",
             variable->symbol->name, part);
}

static void set_extent(Variable *variable, int axis, const Expr *extent) {
    const char *name = variable->symbol->name;
    if (extent->kind == EXPR_INT && extent->integer < 0)
        fail(PLM_ERROR_SHAPE, "axis %d of '%s' has the negative extent %s", axis, name,
             expr_string(extent));
    if (variable->shape[axis] && variable->shape[axis] != extent)
        fail(PLM_ERROR_SHAPE, "axis %d of '%s' is given both the extents %s and %s", axis, name,
             expr_string(variable->shape[axis]), expr_string(extent));
    variable->shape[axis] = extent;
}

void layout_set_shape(Kernel *kernel, Variable *variable, ExprList extents) {
    require_rank(kernel, variable, extents.count, "shape");
    FOR_EACH (extent, extents)
        if (extent)
            set_extent(variable, extent_index, extent);
}

void layout_parse_shape(Kernel *kernel, Variable *variable, const char *text) {
    ExprList extents = parse_expression_list(kernel, text);
    FOR_EACH (extent, extents)
        if (extent->kind == EXPR_NAME && (strcmp(extent->symbol->name, "auto") == 0 ||
                                          strcmp(extent->symbol->name, "None") == 0))
            extents.items[extent_index] = NULL;
    layout_set_shape(kernel, variable, extents);
}

void layout_set_strides(Kernel *kernel, Variable *variable, ExprList strides) {
    if (variable->flags & PLM_ANY_STRIDES)
        fail(PLM_ERROR_USAGE, "'%s' already takes any strides", variable->symbol->name);
    require_rank(kernel, variable, strides.count, "list of strides");
    variable->strides = LIST_COPY(&kernel->arena, strides).items;
}

void layout_set_offset(Variable *variable, const Expr *offset) {
    if (variable->role != PLM_ARRAY || (variable->flags & PLM_ANY_OFFSET))
        fail(PLM_ERROR_USAGE, "'%s' is not an array argument, or already takes any offset",
             variable->symbol->name);
    variable->offset = expr_is_int(offset, 0) ? NULL : offset;
}

void layout_set_base(Kernel *kernel, Variable *variable, ExprList base) {
    require_temporary(variable, "a base");
    require_rank(kernel, variable, base.count, "base");
    variable->base = LIST_COPY(&kernel->arena, base).items;
}

void layout_set_initializer(Kernel *kernel, Variable *variable, plm_dtype dtype, int rank,
                            const int64_t *shape, const void *values) {
    const char *name = variable->symbol->name;
    require_temporary(variable, "an initializer");
    require_rank(kernel, variable, rank, "initializer");
    if (variable->dtype != PLM_DTYPE_AUTO && variable->dtype != dtype)
        fail(PLM_ERROR_TYPE, "'%s' has the type %s, but its initializer has %s", name,
             dtypes[variable->dtype].name, dtypes[dtype].name);
    size_t bytes = (size_t)dtypes[dtype].size;
    for (int axis = 0; axis < rank; axis++) {
        set_extent(variable, axis, expr_int(kernel, shape[axis]));
        if (__builtin_mul_overflow(bytes, shape[axis], &bytes))
            fail(PLM_ERROR_LIMIT, "the initializer of '%s' is larger than memory", name);
    }
    if (bytes && !values)
        fail(PLM_ERROR_USAGE, "the initializer of '%s' is NULL", name);
    variable->dtype = dtype;
    variable->initializer = arena_copy(&kernel->arena, values, bytes, 1);
    variable->initializer_bytes = bytes;
}

void layout_set_c_type(Kernel *kernel, Variable *variable, const char *c_type) {
    const char *name = variable->symbol->name;
    if (variable->role != PLM_VALUE || (variable->dtype && variable->dtype != PLM_UINT64))
        fail(PLM_ERROR_USAGE,
             "'%s' must be a scalar argument without a type to be an opaque pointer", name);
    const char *end = c_type;
    while (is_name_character(*end) || *end == ' ' || *end == '*')
        end++;
    if (*end || *c_type <= '9')
        fail(PLM_ERROR_TYPE, "the C type of '%s' must be a name such as Mat or void *, not '%s'",
             name, c_type);
    variable->dtype = PLM_UINT64;
    variable->c_type = kernel_string(kernel, c_type);
}
