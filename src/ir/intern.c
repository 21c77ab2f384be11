#include "ir/intern.h"

#include "base/block.h"
#include "base/hash.h"
#include "base/limits.h"
#include "base/stack.h"

#include <string.h>

enum { FIRST_CAPACITY = 256 };

static void grow_slots(InternSet *set, uint32_t hashed) {
    uint32_t capacity = set->capacity ? 2 * set->capacity : FIRST_CAPACITY;
    while (hashed >= capacity / 2)
        capacity *= 2;
    const size_t bytes = capacity * sizeof(InternSlot);
    InternSlot *slots = memset(block_new(bytes), 0, bytes);
    for (uint32_t old = 0; old < set->capacity; old++) {
        if (!set->slots[old].number)
            continue;
        uint32_t position = set->slots[old].hash;
        while (slots[position & (capacity - 1)].number)
            position++;
        slots[position & (capacity - 1)] = set->slots[old];
    }
    block_free(set->slots, set->capacity * sizeof *slots);
    set->slots = slots;
    set->capacity = capacity;
}

void intern_grow(InternSet *set, uint32_t items, uint32_t hashed) {
    if (items > UINT32_MAX / 8)
        fail_memory();
    if (hashed >= set->capacity / 2)
        grow_slots(set, hashed);
    if (items <= set->room)
        return;
    uint32_t room = set->room ? set->room : FIRST_CAPACITY;
    while (room < items)
        room *= 2;
    set->items =
        (void **)block_grow((void *)set->items, set->room * sizeof(void *), room * sizeof(void *));
    set->room = room;
}

void intern_free(InternSet *set) {
    block_free((void *)set->items, set->room * sizeof(void *));
    block_free(set->slots, set->capacity * sizeof(InternSlot));
}

_Static_assert(EXPR_KIND_COUNT <= 64, "Kernel.kinds has a bit for each");

static const uint8_t own_flags[EXPR_KIND_COUNT] = {
    [EXPR_NAME] = HAS_NAME,           [EXPR_PARAMETER] = HAS_PARAMETER,
    [EXPR_INDEX] = HAS_INDEX,         [EXPR_INVOKE] = HAS_INVOKE,
    [EXPR_REDUCE] = HAS_REDUCE,       [EXPR_STAGED] = HAS_STAGED,
    [EXPR_EXTERNAL] = HAS_EXTERNAL,   [EXPR_REGION] = HAS_EXTERNAL,
    [EXPR_WHOLE_AXIS] = HAS_EXTERNAL,
};

static Expr *new_node(Kernel *kernel, ExprKind kind, int64_t payload, int count,
                      const Expr *const *args) {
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
    stack_require(depth);
    if (depth > kernel->deepest_operand)
        kernel->deepest_operand = depth;
    kernel->kinds |= UINT64_C(1) << kind;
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
    expr->integer = payload;
    expr->id = kernel->exprs.count++;
    kernel->exprs.items[expr->id] = expr;
    return expr;
}

static bool has_content(const Expr *expr, ExprKind kind, int64_t payload, int count,
                        const Expr *const *args) {
    bool is_same = expr->kind == kind && expr->integer == payload && expr->count == count;
    for (int arg = 0; is_same && arg < count; arg++)
        is_same = expr->args[arg] == args[arg];
    return is_same;
}

const Expr *expr_intern_name(Kernel *kernel, Symbol *symbol) {
    intern_reserve(&kernel->exprs, kernel->exprs.count + 1, 0);
    Expr *name = new_node(kernel, EXPR_NAME, 0, 0, NULL);
    name->symbol = symbol;
    return name;
}

/* A constant counts as old, since it is likely to have many parents. */
static uint64_t novelty_of(const Expr *expr) {
    return (uint64_t)(expr->holds != 0) << 32 | expr->id;
}

static Expr *newest_of(int count, const Expr *const *args) {
    const Expr *newest = args[0];
    for (int arg = 1; arg < count; arg++)
        newest = novelty_of(args[arg]) > novelty_of(newest) ? args[arg] : newest;
    return (Expr *)newest;
}

/* Most nodes are the first parent of their newest operand, and are found through that. The slots,
 * which miss the cache in a large kernel, hold only the rest. */
const Expr *expr_intern(Kernel *kernel, ExprKind kind, int64_t payload, int count,
                        const Expr *const *args) {
    InternSet *set = &kernel->exprs;
    if (kind == EXPR_NAME)
        return (&(const Expr){.integer = payload})->symbol->expr;
    intern_reserve(set, set->count + 1, set->hashed + 1);
    Expr *operand = count ? newest_of(count, args) : NULL;
    if (operand && !operand->first_parent) {
        const Expr *parent = new_node(kernel, kind, payload, count, args);
        operand->first_parent = parent->id;
        return parent;
    }
    if (operand && has_content(set->items[operand->first_parent], kind, payload, count, args))
        return set->items[operand->first_parent];

    uint64_t operands = count ? hash_bytes(args, (size_t)count * sizeof(Expr *)) : 0;
    const uint64_t key[2] = {(uint64_t)payload, operands + kind};
    uint32_t hash = (uint32_t)hash_bytes(key, sizeof key);
    InternSlot *slot;
    for (uint32_t position = hash; (slot = intern_probe(set, hash, &position))->number;)
        if (has_content(set->items[slot->number - 1], kind, payload, count, args))
            return set->items[slot->number - 1];
    const Expr *expr = new_node(kernel, kind, payload, count, args);
    *slot = (InternSlot){hash, expr->id + 1};
    set->hashed++;
    return expr;
}

void kernel_require_stack(const Kernel *kernel) {
    stack_require(kernel->deepest_operand);
}

bool kernel_owns_expr(const Kernel *kernel, const Expr *expr) {
    return expr->id < kernel->exprs.count && kernel->exprs.items[expr->id] == expr;
}
