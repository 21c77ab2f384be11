/* The hash tables behind a kernel's unique symbols and expressions. Private to ir/. */
#ifndef PLM_IR_INTERN_H
#define PLM_IR_INTERN_H

#include "ir/kernel.h"

/* Holding the hash spares a probe the cache miss of looking at the item. */
typedef struct InternSlot {
    uint32_t hash;
    uint32_t number; /* the item's id plus one; 0 in a free slot */
} InternSlot;

void intern_grow(InternSet *set, uint32_t items, uint32_t hashed);

/* Makes room for this many items, and for this many of them in the slots. */
static inline void intern_reserve(InternSet *set, uint32_t items, uint32_t hashed) {
    if (items > set->room || hashed >= set->capacity / 2)
        intern_grow(set, items, hashed);
}

/* The first slot from `*position` on that is free or has this hash. Moves `*position` past it. */
static inline InternSlot *intern_probe(const InternSet *set, uint32_t hash, uint32_t *position) {
    for (;;) {
        InternSlot *slot = &set->slots[(*position)++ & (set->capacity - 1)];
        if (!slot->number || slot->hash == hash)
            return slot;
    }
}

void intern_free(InternSet *set);

/* The EXPR_NAME of a new symbol. */
const Expr *expr_intern_name(Kernel *kernel, Symbol *symbol);
/* The one node with this content, without any folding. `payload` holds the union's bits. */
const Expr *expr_intern(Kernel *kernel, ExprKind kind, int64_t payload, int count,
                        const Expr *const *args);
/* For a kernel from another job, which may have had a larger stack. */
void kernel_require_stack(const Kernel *kernel);

#endif
