/* Changing the axes of arrays. */
#ifndef PLM_TRANSFORM_LAYOUT_H
#define PLM_TRANSFORM_LAYOUT_H

#include "base/table.h"
#include "ir/kernel.h"

typedef struct Axis {
    const Expr *extent; /* from 0; or NULL to have its range inferred */
    const Expr *stride; /* if the variable has strides */
    int position;       /* in memory order, slowest first, if it is contiguous */
} Axis;

/* Makes `axis` the variable's axis number `number`. Accesses are left alone. */
void variable_insert_axis(Kernel *kernel, Variable *variable, int number, Axis axis);
/* The other axes keep their order in memory, or their strides. Accesses are left alone. */
void variable_remove_axis(Kernel *kernel, Variable *variable, int number);
/* Makes the variable contiguous, with these axes from the slowest to the fastest. */
void variable_set_nesting(Kernel *kernel, Variable *variable, const int *nesting);
/* Turns the hidden sizes that strides now depend on into arguments. */
void expose_needed_sizes(Kernel *kernel);

/* Changes the subscripts, in place or by pushing, in every access to the variables. */
typedef void (*Reindex)(Kernel *kernel, ExprList *indices, const void *data);
void reindex_accesses(Kernel *kernel, SymbolList variables, Reindex reindex, const void *data);
/* The same, with a table from each variable to its own data. */
void reindex_each(Kernel *kernel, Table data_of, Reindex reindex);
/* In scratch memory. */
void indices_insert(ExprList *indices, int position, const Expr *index);
void indices_remove(ExprList *indices, int position);

/* Makes an axis of a PLM_ONE_BASED argument start at `base`, and moves its subscripts along. */
void rebase_axis(Kernel *kernel, Symbol *argument, int axis, int64_t base);

#endif
