/* A group that fills local memory and then meets at a barrier has nothing to do while the values
 * come. So each work item asks for those of the next iteration early, and holds them in registers.
 *
 *     for k                          ahead = a[0]
 *         tile = a[k]                for k
 *         barrier             ->         tile = ahead
 *         use the tile                   barrier
 *                                        if k is not the last: ahead = a[k + 1]
 *                                        use the tile
 */
#include "base/text.h"
#include "ir/affine.h"
#include "lower/device/passes.h"
#include "lower/passes.h"
#include "poly/formula.h"

/* More would crowd out the registers that the arithmetic needs. */
enum { MOST_BYTES_AHEAD = 128 };

typedef struct Fetcher {
    Device *device;
    Table written; /* by symbol, in this launch */
} Fetcher;

static void note_writes(Fetcher *fetcher, NodeList nodes) {
    FOR_EACH (node, nodes) {
        note_writes(fetcher, node->body);
        note_writes(fetcher, node->otherwise);
        if (node->kind != NODE_ASSIGN)
            continue;
        SymbolList names =
            node->value->holds & HAS_EXTERNAL ? expr_symbols(node->value) : (SymbolList){0};
        PUSH(scratch(), &names, node->target->symbol);
        FOR_EACH (name, names)
            table_set(&fetcher->written, name, name);
    }
}

static bool is_fetch(const Fetcher *fetcher, const Node *node) {
    if (node->fences || node->is_atomic || !access_is_in(node->target, PLM_SPACE_LOCAL) ||
        (node->value->holds & (HAS_INDEX | HAS_EXTERNAL)) != HAS_INDEX)
        return false;
    const SymbolList names = expr_symbols(node->value);
    FOR_EACH (name, names)
        if (table_get(&fetcher->written, name))
            return false;
    return true;
}

/* What a node of nothing but fetches would hold ahead; more than MOST_BYTES_AHEAD for any other. */
static double bytes_ahead(const Fetcher *fetcher, const Node *node) {
    const double refused = MOST_BYTES_AHEAD + 1;
    if (node->kind == NODE_ASSIGN)
        return is_fetch(fetcher, node) ? dtypes[node->target->symbol->variable->dtype].size
                                       : refused;
    const int64_t copies = node->kind == NODE_LOOP ? unrolled_span(node) : 1;
    if (!copies || node->otherwise.count ||
        (node->kind == NODE_IF && !condition_is_steady(node->condition)))
        return refused;
    double bytes = 0;
    FOR_EACH (child, node->body)
        bytes += bytes_ahead(fetcher, child);
    return bytes * (double)copies;
}

/* An element of a new private array, with an axis for each of the loops. */
static const Expr *new_register(Device *device, const Symbol *buffer, NodeList loops) {
    Kernel *kernel = device->kernel;
    ExprList shape = {0}, indices = {0};
    FOR_EACH (loop, loops) {
        PUSH(scratch(), &shape, expr_int(kernel, unrolled_span(loop)));
        PUSH(scratch(), &indices, index_add(kernel, loop->iname->expr, -1, loop->lower));
    }
    Symbol *registers = add_temporary(device, format_string("%s_ahead", buffer->name),
                                      buffer->variable->dtype, shape.count, shape.items);
    return loops.count ? expr_named(kernel, EXPR_INDEX, registers, indices.count, indices.items)
                       : registers->expr;
}

/* Leaves the node to store from registers, and returns its twin, which loads them. */
static Node *split_fetch(Device *device, Node *node, NodeList loops) {
    Node *load = arena_copy(scratch(), node, 1, sizeof *node);
    if (node->kind == NODE_ASSIGN) {
        node->value = load->target = new_register(device, node->target->symbol, loops);
        return load;
    }
    loops = LIST_COPY(scratch(), loops);
    if (node->kind == NODE_LOOP)
        PUSH(scratch(), &loops, node);
    load->body = (NodeList){0};
    FOR_EACH (child, node->body)
        PUSH(scratch(), &load->body, split_fetch(device, child, loops));
    return load;
}

/* Appends the loads of the iteration `value`, if the loop has one. */
static void add_loads(NodeList *out, Kernel *kernel, const Node *loop, NodeList loads,
                      const Expr *value) {
    if (loads.count)
        add_guarded(out, kernel, expr_binary(kernel, EXPR_LESS_EQUAL, value, loop->upper),
                    nodes_at(kernel, loads, loop->iname, value), (NodeList){0});
}

static bool repeats(Kernel *kernel, const Node *loop) {
    const Expr *has_second = expr_binary(
        kernel, EXPR_LESS_EQUAL, index_offset(kernel, loop->lower, loop->step), loop->upper);
    return !condition_is_steady(has_second) || formula_is_satisfiable(kernel, has_second);
}

/* A loop that stores as it goes is bound by memory whenever it loads, and a CPU's driver pays for
 * each value that is held across a barrier. */
static bool stays_on_chip(NodeList nodes) {
    FOR_EACH (node, nodes) {
        const bool stores = node->kind == NODE_ASSIGN && !node->fences &&
                            !access_is_in(node->target, PLM_SPACE_PRIVATE) &&
                            !access_is_in(node->target, PLM_SPACE_LOCAL);
        if (stores || !stays_on_chip(node->body) || !stays_on_chip(node->otherwise))
            return false;
    }
    return true;
}

static void fetch_in_loop(NodeList *before, const Fetcher *fetcher, Node *loop) {
    Kernel *kernel = fetcher->device->kernel;
    int last_barrier = -1;
    FOR_EACH (node, loop->body)
        last_barrier = node->fences ? node_index : last_barrier;
    if (last_barrier < 0 || !stays_on_chip(loop->body) || !repeats(kernel, loop))
        return;
    NodeList body = {0}, waiting = {0};
    double held = 0;
    FOR_EACH (node, loop->body) {
        PUSH(scratch(), &body, node);
        if (node->fences) {
            add_loads(before, kernel, loop, waiting, loop->lower);
            add_loads(&body, kernel, loop, waiting,
                      index_offset(kernel, loop->iname->expr, loop->step));
            waiting = (NodeList){0};
        } else if (node_index < last_barrier) {
            const double bytes = bytes_ahead(fetcher, node);
            if (held + bytes > MOST_BYTES_AHEAD)
                continue;
            held += bytes;
            PUSH(scratch(), &waiting, split_fetch(fetcher->device, node, (NodeList){0}));
        }
    }
    loop->body = body;
}

static NodeList fetch_in(const Fetcher *fetcher, NodeList nodes) {
    NodeList result = {0};
    FOR_EACH (node, nodes) {
        node->body = fetch_in(fetcher, node->body);
        node->otherwise = fetch_in(fetcher, node->otherwise);
        if (node->kind == NODE_LOOP && !node->is_unrolled)
            fetch_in_loop(&result, fetcher, node);
        PUSH(scratch(), &result, node);
    }
    return result;
}

NodeList fetch_ahead(Device *device, NodeList nodes) {
    Fetcher fetcher = {device, {0}};
    note_writes(&fetcher, nodes);
    return fetch_in(&fetcher, nodes);
}
