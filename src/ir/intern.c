#include "ir/intern.h"

#include "base/hash.h"
#include "base/limits.h"

#include <stdlib.h>
#include <string.h>

void intern_reserve(InternSet *set, uint32_t count, size_t hash_offset) {
    if (count < set->capacity / 2)
        return;
    if (count > UINT32_MAX / 8)
        fail_memory();
    uint32_t capacity = set->capacity ? 4 * set->capacity : 256;
    while (count >= capacity / 2)
        capacity *= 2;
    const void **slots = calloc(capacity, sizeof *slots);
    if (!slots)
        fail_memory();
    for (uint32_t old = 0; old < set->capacity; old++) {
        if (!set->slots[old])
            continue;
        uint32_t slot;
        memcpy(&slot, (const char *)set->slots[old] + hash_offset, sizeof slot);
        while (slots[slot & (capacity - 1)])
            slot++;
        slots[slot & (capacity - 1)] = set->slots[old];
    }
    free((void *)set->slots);
    set->slots = slots;
    set->capacity = capacity;
}

static const uint8_t own_flags[EXPR_KIND_COUNT] = {
    [EXPR_NAME] = HAS_NAME,     [EXPR_PARAMETER] = HAS_PARAMETER, [EXPR_INDEX] = HAS_INDEX,
    [EXPR_INVOKE] = HAS_INVOKE, [EXPR_REDUCE] = HAS_REDUCE,       [EXPR_STAGED] = HAS_STAGED,
};

static Expr *new_node(Kernel *kernel, ExprKind kind, int count, const Expr *const *args) {
    uint64_t size = 1;
    int depth = 0;
    uint8_t holds = own_flags[kind];
    for (int arg = 0; arg < count; arg++) {
        size += args[arg]->size;
        holds |= args[arg]->holds;
        depth = args[arg]->depth > depth ? args[arg]->depth : depth;
    }
    if (depth >= LIMIT_EXPR_DEPTH)
        fail(PLM_ERROR_LIMIT, "an expression is nested deeper than the limit of %d",
             LIMIT_EXPR_DEPTH);
    if (size > LIMIT_EXPR_SIZE)
        fail(PLM_ERROR_LIMIT, "an expression passes the limit of %d nodes", LIMIT_EXPR_SIZE);
    Expr *expr = arena_alloc(&kernel->arena, 1, sizeof(Expr) + (size_t)count * sizeof(Expr *));
    expr->kind = (uint8_t)kind;
    expr->holds = holds;
    expr->depth = (uint16_t)(depth + 1);
    expr->size = (uint32_t)size;
    expr->count = count;
    for (int arg = 0; arg < count; arg++)
        expr->args[arg] = args[arg];
    return expr;
}

const Expr *expr_intern(Kernel *kernel, ExprKind kind, int64_t payload, int count,
                        const Expr *const *args) {
    InternSet *set = &kernel->exprs;
    intern_reserve(set, set->count + 1, offsetof(Expr, hash));
    size_t bytes = (size_t)count * sizeof(Expr *);
    const int64_t key[2] = {payload, kind + (count ? (int64_t)(hash_bytes(args, bytes) >> 2) : 0)};
    uint32_t hash = (uint32_t)hash_bytes(key, sizeof key);
    uint32_t slot = hash & (set->capacity - 1);
    for (const Expr *known; (known = set->slots[slot]); slot = (slot + 1) & (set->capacity - 1))
        if (known->hash == hash && known->kind == kind && known->integer == payload &&
            known->count == count && (!count || memcmp(known->args, args, bytes) == 0))
            return known;
    Expr *expr = new_node(kernel, kind, count, args);
    expr->integer = payload;
    expr->hash = hash;
    expr->id = set->count++;
    set->slots[slot] = expr;
    return expr;
}

bool kernel_owns_expr(const Kernel *kernel, const Expr *expr) {
    const InternSet *set = &kernel->exprs;
    uint32_t slot = expr->hash & (set->capacity - 1);
    while (set->slots[slot] && set->slots[slot] != expr)
        slot = (slot + 1) & (set->capacity - 1);
    return set->slots[slot] != NULL;
}
