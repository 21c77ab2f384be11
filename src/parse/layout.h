/* The parts of a declaration. They may come in any order, and must agree with each other. */
#ifndef PLM_PARSE_LAYOUT_H
#define PLM_PARSE_LAYOUT_H

#include "ir/kernel.h"

void layout_declare(Kernel *kernel, const char *name, plm_role role, plm_dtype dtype,
                    unsigned flags);
/* A NULL extent is left to be inferred. */
void layout_set_shape(Kernel *kernel, Variable *variable, ExprList extents);
/* From text such as "n, auto". */
void layout_parse_shape(Kernel *kernel, Variable *variable, const char *text);
void layout_set_strides(Kernel *kernel, Variable *variable, ExprList strides);
void layout_set_offset(Variable *variable, const Expr *offset);
void layout_set_base(Kernel *kernel, Variable *variable, ExprList base);
/* Copies the values, which are in C order. */
void layout_set_initializer(Kernel *kernel, Variable *variable, plm_dtype dtype, int rank,
                            const int64_t *shape, const void *values);
/* Makes a scalar argument an opaque pointer. */
void layout_set_c_type(Kernel *kernel, Variable *variable, const char *c_type);

#endif
