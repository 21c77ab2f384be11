/* A work item has no vector unit, but it moves a vector to or from memory at once. So a short vec
 * loop is unrolled, and what it touches side by side goes through registers. */
#include "base/text.h"
#include "ir/affine.h"
#include "lower/device/passes.h"
#include "lower/passes.h"
#include "poly/formula.h"

enum { MOST_LANES = 16 };

/* An access that the loop makes in every iteration. */
typedef struct Stream {
    const Expr *access;
    bool is_read, is_written;
} Stream;

typedef struct Vectorizer {
    Rewriter rewriter;
    Device *device;
    const Node *loop;
    int width;
    LIST(Stream) streams;
    AccessList accesses;
    Table registers; /* from an access to what replaces it */
} Vectorizer;

static bool is_straight(NodeList nodes) {
    FOR_EACH (node, nodes)
        if (node->kind != NODE_ASSIGN || node->is_atomic || node->fences ||
            node->value->holds & HAS_EXTERNAL)
            return false;
    return true;
}

static bool is_written(const Vectorizer *vectorizer, const Symbol *symbol) {
    FOR_EACH (node, vectorizer->loop->body)
        if (node->target->symbol == symbol)
            return true;
    return false;
}

static bool lies_side_by_side(const Vectorizer *vectorizer, const Expr *access) {
    Kernel *kernel = vectorizer->device->kernel;
    const Symbol *iname = vectorizer->loop->iname;
    const Variable *array = access->symbol->variable;
    const DtypeKind kind = dtypes[array->dtype].kind;
    if (access_is_in(access, PLM_SPACE_PRIVATE) || kind == KIND_COMPLEX)
        return false;
    SymbolList names = {0};
    int moving = 0;
    for (int axis = 0; axis < access->count; axis++) {
        const Expr *index = access->args[axis];
        expr_add_symbols(&names, index);
        if (!expr_mentions(index, iname))
            continue;
        if (!expr_is_affine(index) || !expr_is_int(variable_stride(kernel, array, axis), 1) ||
            expr_mentions(index_add(kernel, index, -1, iname->expr), iname))
            return false;
        moving++;
    }
    FOR_EACH (name, names)
        if (is_written(vectorizer, name))
            return false;
    return moving == 1;
}

static void note_access(Vectorizer *vectorizer, Access access) {
    if (access.context || !lies_side_by_side(vectorizer, access.expr))
        return;
    FOR_EACH (other, vectorizer->accesses)
        if (other.expr->symbol == access.expr->symbol && other.expr != access.expr &&
            is_written(vectorizer, other.expr->symbol))
            return;
    FOR_EACH (known, vectorizer->streams)
        if (known.access == access.expr)
            return;
    Stream stream = {access.expr, .is_written = is_written(vectorizer, access.expr->symbol)};
    FOR_EACH (other, vectorizer->accesses)
        stream.is_read |= other.expr == access.expr && !other.is_write;
    PUSH(scratch(), &vectorizer->streams, stream);
}

static const Expr *use_registers(Rewriter *rewriter, const Expr *expr) {
    const Expr *replacement = table_get(&((Vectorizer *)rewriter)->registers, expr);
    return replacement ? replacement : rewrite_args(rewriter, expr);
}

static Node *copy_node(const Vectorizer *vectorizer, const Expr *target, const Expr *source) {
    Kernel *kernel = vectorizer->device->kernel;
    const Node *loop = vectorizer->loop;
    Node *copy = assignment_node(expr_substitute(kernel, target, loop->iname, loop->lower),
                                 expr_substitute(kernel, source, loop->iname, loop->lower));
    copy->copied = vectorizer->width;
    return copy;
}

static NodeList whole_vectors(Vectorizer *vectorizer) {
    Kernel *kernel = vectorizer->device->kernel;
    const Node *loop = vectorizer->loop;
    const Expr *width = expr_int(kernel, vectorizer->width);
    const Expr *lane = index_add(kernel, loop->iname->expr, -1, loop->lower);
    NodeList nodes = {0};
    NodeList stores = {0};
    FOR_EACH (stream, vectorizer->streams) {
        const Symbol *array = stream.access->symbol;
        Symbol *lanes = add_temporary(vectorizer->device, format_string("%s_lanes", array->name),
                                      array->variable->dtype, 1, &width);
        const Expr *element = expr_named(kernel, EXPR_INDEX, lanes, 1, &lane);
        table_set(&vectorizer->registers, stream.access, element);
        if (stream.is_read)
            PUSH(scratch(), &nodes, copy_node(vectorizer, element, stream.access));
        if (stream.is_written)
            PUSH(scratch(), &stores, copy_node(vectorizer, stream.access, element));
    }
    Node *unrolled = arena_copy(scratch(), loop, 1, sizeof *loop);
    unrolled->upper = index_offset(kernel, loop->lower, vectorizer->width - 1);
    unrolled->is_unrolled = true;
    unrolled->body = nodes_copy(loop->body);
    rewrite_nodes(unrolled->body, &vectorizer->rewriter);
    PUSH(scratch(), &nodes, unrolled);
    FOR_EACH (store, stores)
        PUSH(scratch(), &nodes, store);
    return nodes;
}

static bool try_vectors(NodeList *out, Device *device, Node *loop) {
    Kernel *kernel = device->kernel;
    if (loop->kind != NODE_LOOP || loop->iname->iname->tag != TAG_VECTOR || loop->step != 1 ||
        loop->lower->kind != EXPR_INT || !is_straight(loop->body))
        return false;
    const Expr *last = greatest_constant(loop->upper);
    int64_t distance;
    if (!last || !index_difference(&distance, last, loop->lower) || distance < 1 ||
        distance >= MOST_LANES)
        return false;
    const int width = (int)distance + 1;
    Vectorizer vectorizer = {{kernel, use_registers, HAS_INDEX, {0}}, device, loop, .width = width};
    FOR_EACH (node, loop->body)
        statement_add_accesses(&vectorizer.accesses,
                               statement_new(kernel, NULL, node->target, node->value),
                               VIEW_BUFFERS);
    const bool has_vector_type = !(width & (width - 1));
    for (int index = 0; has_vector_type && index < vectorizer.accesses.count; index++)
        note_access(&vectorizer, vectorizer.accesses.items[index]);
    NodeList partial = {0};
    PUSH(scratch(), &partial, loop);
    add_guarded(out, kernel,
                formula_project(kernel, expr_binary(kernel, EXPR_GREATER_EQUAL, loop->upper, last),
                                (SymbolList){0}, NULL),
                whole_vectors(&vectorizer), partial);
    return true;
}

NodeList move_vectors(Device *device, NodeList nodes) {
    NodeList result = {0};
    FOR_EACH (node, nodes) {
        if (try_vectors(&result, device, node))
            continue;
        node->body = move_vectors(device, node->body);
        node->otherwise = move_vectors(device, node->otherwise);
        PUSH(scratch(), &result, node);
    }
    return result;
}
