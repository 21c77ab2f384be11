/* The hash tables behind a kernel's unique symbols and expressions. Private to ir/. */
#ifndef PLM_IR_INTERN_H
#define PLM_IR_INTERN_H

#include "ir/kernel.h"

/* Makes room for `count` entries in all. `hash_offset` locates an entry's uint32_t hash. */
void intern_reserve(InternSet *set, uint32_t count, size_t hash_offset);
/* The one node with this content, without any folding. `payload` holds the union's bits. */
const Expr *expr_intern(Kernel *kernel, ExprKind kind, int64_t payload, int count,
                        const Expr *const *args);

#endif
