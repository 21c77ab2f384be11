/* Local memory is dealt out to banks word by word, and neighbouring work items that ask one bank
 * for different words take turns. They all do where they go down a column, unless the rows are
 * padded. */
#include "base/integers.h"
#include "ir/affine.h"
#include "lower/device/passes.h"

enum { NEIGHBOURS = 32, BYTES_OF_ALL_BANKS = 128, WORD_BYTES = 4, WIDEST_LOAD_BYTES = 16 };
enum { TOLERATED_TURNS = 2 };

typedef struct Use {
    const Launch *launch;
    const Expr *access;
} Use;

typedef struct Buffer {
    Variable *variable;
    LIST(Use) uses;
    bool is_passed; /* to a call, which knows its layout */
} Buffer;

typedef struct Padder {
    Kernel *kernel;
    LIST(Buffer *) buffers;
    Table known; /* symbols to their buffers */
    int64_t *values;
} Padder;

static void note_use(Padder *padder, Use use, bool is_passed) {
    Buffer *buffer = table_get(&padder->known, use.access->symbol);
    if (!buffer) {
        buffer = NEW(scratch(), Buffer);
        buffer->variable = use.access->symbol->variable;
        table_set(&padder->known, use.access->symbol, buffer);
        PUSH(scratch(), &padder->buffers, buffer);
    }
    buffer->is_passed |= is_passed;
    PUSH(scratch(), &buffer->uses, use);
}

static void note_accesses(Padder *padder, const Launch *launch, const Expr *expr, bool is_passed) {
    if (!expr || !(expr->holds & (HAS_INDEX | HAS_EXTERNAL)))
        return;
    for (int arg = 0; arg < expr->count; arg++)
        note_accesses(padder, launch, expr->args[arg], is_passed);
    if (expr->kind == EXPR_INDEX && access_is_in(expr, PLM_SPACE_LOCAL))
        note_use(padder, (Use){launch, expr}, is_passed);
}

static void find_uses(Padder *padder, const Launch *launch, NodeList nodes) {
    FOR_EACH (node, nodes) {
        const Expr *exprs[] = {node->target, node->value, node->condition};
        for (int index = 0; index < COUNT_OF(exprs); index++)
            note_accesses(padder, launch, exprs[index],
                          exprs[index] && exprs[index]->holds & HAS_EXTERNAL);
        find_uses(padder, launch, node->body);
        find_uses(padder, launch, node->otherwise);
    }
}

/* The element that a work item takes while all else is 0. False if data decide that. */
static bool element_at(uint64_t *out, const Padder *padder, Use use, int item) {
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const Symbol *id = use.launch->ids[AXIS_COUNT + axis];
        if (id)
            padder->values[id->id] = item % use.launch->items[axis];
        item /= use.launch->items[axis];
    }
    const Variable *variable = use.access->symbol->variable;
    *out = 0;
    for (int position = 0; position < variable->rank; position++) {
        const int axis = variable_axis_at(variable, position);
        int64_t index;
        if (!expr_evaluate(&index, use.access->args[axis], padder->values))
            return false;
        *out = *out * (uint64_t)variable->shape[axis]->integer + (uint64_t)index;
    }
    return true;
}

static int turns_of(const Padder *padder, Use use) {
    const int size = dtypes[use.access->symbol->variable->dtype].size;
    const int word = size > WORD_BYTES ? size : WORD_BYTES, banks = BYTES_OF_ALL_BANKS / word;
    uint64_t words[NEIGHBOURS];
    int asked[NEIGHBOURS] = {0}, most = 1;
    /* Wider elements are served to fewer work items at a time. */
    for (int item = 0; item < banks; item++) {
        if (!element_at(&words[item], padder, use, item))
            return 1;
        words[item] /= (uint64_t)(word / size);
        int first = 0;
        while (words[first] != words[item])
            first++;
        int *count = &asked[words[item] % (uint64_t)banks];
        *count += first == item;
        most = *count > most ? *count : most;
    }
    return most;
}

static int most_turns(const Padder *padder, const Buffer *buffer) {
    int most = 1;
    FOR_EACH (use, buffer->uses)
        most = (int)integer_max(most, turns_of(padder, use));
    return most;
}

static bool has_constant_shape(const Variable *variable) {
    for (int axis = 0; axis < variable->rank; axis++)
        if (variable->shape[axis]->kind != EXPR_INT)
            return false;
    return true;
}

/* As declared, with its alignment. */
static double bytes_of(const Variable *variable) {
    double bytes = dtypes[variable->dtype].size;
    for (int axis = 0; axis < variable->rank; axis++)
        bytes *= (double)variable->shape[axis]->integer;
    return bytes + WIDEST_LOAD_BYTES;
}

/* Wide pads are tried first, since they keep the rows aligned for loads of vectors. */
static void pad_rows(const Padder *padder, const Buffer *buffer, double *room) {
    Variable *variable = buffer->variable;
    /* The copies that find_owners makes of a temporary start out sharing its shape. */
    variable->shape = arena_copy(&padder->kernel->arena, variable->shape, (size_t)variable->rank,
                                 sizeof *variable->shape);
    const Expr **row = &variable->shape[variable_axis_at(variable, variable->rank - 1)];
    /* A vector may be copied across rows of one element. */
    if (expr_is_int(*row, 1))
        return;
    const Expr *const plain = *row, *best = plain;
    const int size = dtypes[variable->dtype].size;
    int turns = most_turns(padder, buffer);
    *room += bytes_of(variable);
    for (int pad = WIDEST_LOAD_BYTES; pad >= size && pad >= WORD_BYTES && turns > TOLERATED_TURNS;
         pad /= 2) {
        *row = index_offset(padder->kernel, plain, pad / size);
        const int padded_turns = most_turns(padder, buffer);
        if (padded_turns < turns && bytes_of(variable) <= *room) {
            turns = padded_turns;
            best = *row;
        }
    }
    *row = best;
    *room -= bytes_of(variable);
}

void pad_local_rows(DevicePlan *plan) {
    /* What every device has. Larger buffers are left alone, so padding causes no refusal. */
    enum { SURE_BYTES = 32 << 10 };
    Kernel *kernel = plan->kernel;
    Padder padder = {kernel, .values = NEW_ARRAY(scratch(), int64_t, kernel->symbols.count)};
    FOR_EACH (launch, plan->launches)
        find_uses(&padder, launch, launch->body);
    double used = 0;
    FOR_EACH (symbol, kernel->temporaries) {
        const Variable *variable = symbol->variable;
        if (variable->space != PLM_SPACE_LOCAL ||
            (variable->rank && !table_get(&padder.known, symbol)))
            continue;
        if (variable->strides || !has_constant_shape(variable))
            return;
        used += bytes_of(variable);
    }
    double room = SURE_BYTES - used;
    FOR_EACH (buffer, padder.buffers)
        if (buffer->variable->rank > 1 && !buffer->is_passed && !buffer->variable->initializer)
            pad_rows(&padder, buffer, &room);
}
