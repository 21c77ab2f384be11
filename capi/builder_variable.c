/* The builder's declarations. */
#include "builder.h"

#include "parse/layout.h"
#include "parse/parse.h"

enum { ALL_FLAGS = 2 * PLM_IN_BOUNDS - 1 };

static Variable *declared(plm_builder *builder, const char *name) {
    REQUIRE(name);
    return symbol_require(builder->draft.kernel, name, SYMBOL_VARIABLE)->variable;
}

static ExprList checked_list(const plm_builder *builder, int rank, const Expr *const *exprs,
                             bool allows_null) {
    require_in_range("the rank", rank, 0, PLM_MAX_RANK);
    if (!allows_null)
        builder_check_exprs(builder, rank, exprs);
    ExprList list = {0};
    for (int axis = 0; axis < rank; axis++)
        PUSH(scratch(), &list, exprs && exprs[axis] ? builder_expr(builder, exprs[axis]) : NULL);
    return list;
}

plm_status plm_builder_declare(plm_builder *builder, const char *name, plm_role role,
                               plm_dtype dtype, unsigned flags) {
    BUILD({
        REQUIRE(name);
        require_in_range("the role", (int)role, 0, PLM_TEMPORARY);
        require_in_range("the type", (int)dtype, 0, DTYPE_COUNT - 1);
        require_in_range("the sum of flags", (int)flags, 0, ALL_FLAGS);
        layout_declare(builder->draft.kernel, name, role, dtype, flags);
    });
}

plm_status plm_builder_set_shape(plm_builder *builder, const char *name, int rank,
                                 const plm_expr *const *extents) {
    BUILD(layout_set_shape(builder->draft.kernel, declared(builder, name),
                           checked_list(builder, rank, extents, true)));
}

plm_status plm_builder_parse_shape(plm_builder *builder, const char *name, const char *text) {
    BUILD(REQUIRE(text), layout_parse_shape(builder->draft.kernel, declared(builder, name), text));
}

plm_status plm_builder_set_strides(plm_builder *builder, const char *name, int rank,
                                   const plm_expr *const *strides) {
    BUILD(layout_set_strides(builder->draft.kernel, declared(builder, name),
                             checked_list(builder, rank, strides, false)));
}

plm_status plm_builder_parse_strides(plm_builder *builder, const char *name, const char *text) {
    BUILD(REQUIRE(text), layout_set_strides(builder->draft.kernel, declared(builder, name),
                                            parse_expression_list(builder->draft.kernel, text)));
}

plm_status plm_builder_set_offset(plm_builder *builder, const char *name, const plm_expr *offset) {
    BUILD(layout_set_offset(declared(builder, name), builder_expr(builder, offset)));
}

plm_status plm_builder_set_base(plm_builder *builder, const char *name, int rank,
                                const plm_expr *const *base) {
    BUILD(layout_set_base(builder->draft.kernel, declared(builder, name),
                          checked_list(builder, rank, base, false)));
}

plm_status plm_builder_set_address_space(plm_builder *builder, const char *name,
                                         plm_address_space space) {
    BUILD({
        require_in_range("the address space", (int)space, 0, PLM_SPACE_GLOBAL);
        declared(builder, name)->space = space;
    });
}

plm_status plm_builder_set_initializer(plm_builder *builder, const char *name, plm_dtype dtype,
                                       int rank, const int64_t *shape, const void *values) {
    BUILD({
        require_in_range("the type", (int)dtype, PLM_BOOL, DTYPE_COUNT - 1);
        require_in_range("the rank", rank, 0, PLM_MAX_RANK);
        if (rank)
            REQUIRE(shape);
        layout_set_initializer(builder->draft.kernel, declared(builder, name), dtype, rank, shape,
                               values);
    });
}
