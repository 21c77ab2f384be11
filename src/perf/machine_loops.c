#include "perf/machine_loops.h"

#include "emit/vector/vector.h"
#include "ir/domain.h"
#include "lower/lower.h"
#include "perf/count/counts.h"
#include "runtime/compiler.h"
#include "runtime/cpu.h"
#include "runtime/fallback.h"

/* ---- Compiling ---- */

typedef struct Translation {
    Compiler compiler;
    Settings settings;
    Build build;
    unsigned flags;
    StringList listings;
} Translation;

static void translate(void *data) {
    Translation *order = data;
    job_phase("compiling C");
    order->listings =
        compiler_assembly(&order->compiler, order->settings, order->build, order->flags);
}

static bool translate_for(Translation *order, const char *cpu, const Architecture *architecture) {
    Translation aimed = *order;
    aimed.compiler.user_flags = LIST_COPY(scratch(), aimed.compiler.user_flags);
    PUSH(scratch(), &aimed.compiler.user_flags,
         format_string(architecture == &x86_64 ? "-march=%s" : "-mcpu=%s", cpu));
    if (!succeeds(translate, &aimed))
        return false;
    order->listings = aimed.listings;
    return true;
}

/* A long body is cut into functions, which the loop around it runs through. */
static Listing whole_listing(StringList texts, const Architecture *architecture) {
    ListingList listings = {0};
    FOR_EACH (text, texts) {
        const Listing listing = listing_read(text, architecture);
        PUSH(scratch(), &listings, arena_copy(scratch(), &listing, 1, sizeof listing));
    }
    return listings_join(listings, BUILD_PARTS);
}

/* ---- From instructions to the tree ---- */

static const Node *node_of(const Instruction *instruction, NodeList marks) {
    const int index = (instruction->source_line - FIRST_MARKED_LINE) / LINES_PER_MARK;
    return instruction->source_line >= FIRST_MARKED_LINE && index < marks.count ? marks.items[index]
                                                                                : NULL;
}

/* The iname whose `for` the last instructions stem from, since they count and test. */
static Symbol *counted_iname(Body body, NodeList marks, const Statement *statement) {
    for (int index = body.instructions.count - 1; index >= 0; index--) {
        const Node *node = node_of(&body.instructions.items[index], marks);
        if (node && node->kind == NODE_LOOP && statement_loop_depth(statement, node->iname) >= 0)
            return node->iname;
    }
    for (int depth = statement->loops.count - 1; depth >= 0; depth--) {
        Symbol *iname = statement->loops.items[depth].iname;
        if (iname->iname->tag != TAG_UNROLL && iname->iname->tag != TAG_ILP)
            return iname;
    }
    return NULL;
}

static MachineLoop tie(Body body, NodeList marks) {
    MachineLoop loop = {.body = body,
                        .owners = NEW_ARRAY(scratch(), const Statement *, body.instructions.count)};
    const Statement *deepest = NULL;
    for (int index = 0; index < body.instructions.count; index++) {
        const Node *node = node_of(&body.instructions.items[index], marks);
        const Statement *owner = node && node->kind == NODE_ASSIGN ? node->statement : NULL;
        loop.owners[index] = owner;
        if (owner && (!deepest || owner->loops.count > deepest->loops.count))
            deepest = owner;
        if (owner && strings_find(loop.statements, owner->id) < 0)
            PUSH(scratch(), &loop.statements, owner->id);
    }
    const Symbol *iname = deepest ? counted_iname(body, marks, deepest) : NULL;
    for (int depth = 0; iname && depth <= statement_loop_depth(deepest, iname); depth++)
        PUSH(scratch(), &loop.inames, deepest->loops.items[depth].iname);
    return loop;
}

static MachineLoop with_facts(MachineLoop loop, const Timeline *timeline, Counter *counter) {
    const Space space = space_of(counter->kernel, loop.inames);
    loop.points = formula_string(polynomial_expr(
        counter->kernel, count_points(counter, space.condition, space.inames, space.hidden)));
    if (loop.inames.count)
        loop.carried =
            carried_by(timeline, loop.inames.items[loop.inames.count - 1], loop.statements);
    return loop;
}

static void choose_main_loops(MachineLoopList loops) {
    Table best = {0};
    for (int index = 0; index < loops.count; index++) {
        MachineLoop *loop = &loops.items[index];
        const uint64_t key = string_key(
            format_string("%s;%s", symbols_string(loop->inames), join_list(loop->statements, ",")));
        MachineLoop *rival = table_get_number(&best, key);
        loop->is_main = !rival || body_outranks(loop->body, rival->body);
        if (loop->is_main && rival)
            rival->is_main = false;
        if (loop->is_main)
            table_set_number(&best, key, loop);
    }
}

MachineLoopList machine_loops_of(const Kernel *kernel, unsigned flags, const char *cpu,
                                 const Architecture *architecture) {
    Translation order = {.settings = settings_now(), .flags = flags};
    order.compiler = compiler_find(order.settings);
    order.compiler.family = compiler_family(&order.compiler, order.settings);
    Lowered lowered = lower_kernel(kernel);
    const Timeline timeline =
        timeline_of(lowered.kernel, lowered.kernel->statements, VIEW_BUFFERS, false);
    vectorize_loops(&lowered, vector_bytes_for(order.settings));
    order.build = emit_build(&lowered, BUILD_OPTIMISED, flags | EMIT_LINE_MARKS, cpu_count(),
                             order.compiler.family == FAMILY_CLANG);
    if (!cpu || !translate_for(&order, cpu, architecture))
        translate(&order);
    job_phase("analysing loops");
    Counter counter = counter_new(lowered.kernel);
    const Listing listing = whole_listing(order.listings, architecture);
    const BodyList bodies = listing_innermost_loops(&listing);
    MachineLoopList loops = {0};
    FOR_EACH (body, bodies) {
        MachineLoop loop = tie(body, order.build.marks);
        if (loop.statements.count)
            PUSH(scratch(), &loops, with_facts(loop, &timeline, &counter));
    }
    choose_main_loops(loops);
    return loops;
}

/* ---- Recurrences that two pointers into one array hide ---- */

static bool belongs_to(const MachineLoop *loop, int index, const char *id) {
    return loop->owners[index] && strcmp(loop->owners[index]->id, id) == 0;
}

/* Whether the statement's arithmetic is on a recurrence already, as when a register holds it. */
static bool recurs(const Prediction *prediction, const MachineLoop *loop, const char *id) {
    FOR_EACH (cycle, prediction->recurrences)
        FOR_EACH (arc, cycle.arcs)
            if (belongs_to(loop, arc.to / NODES_PER_INSTRUCTION, id) &&
                !loop->body.instructions.items[arc.to / NODES_PER_INSTRUCTION].is_linear)
                return true;
    return false;
}

/* Of the sink's loads that keep step with the source's store, the last has the shortest way on. */
static bool link_reload(Trace *traces, const MachineLoop *loop, Carried carried) {
    const InstructionList instructions = loop->body.instructions;
    int store = -1;
    int load = -1;
    for (int index = 0; index < instructions.count; index++)
        if (instructions.items[index].stores && belongs_to(loop, index, carried.source))
            store = index;
    for (int index = 0; store >= 0 && index < instructions.count; index++) {
        if (!instructions.items[index].loads || traces[index].step != traces[store].step)
            continue;
        if (addresses_are_near(traces[index].address, traces[store].address))
            return false;
        if (belongs_to(loop, index, carried.sink))
            load = index;
    }
    if (load < 0 || carried.distance > INT16_MAX)
        return false;
    const int lanes = instructions.items[store].access_bytes / dtypes[carried.variable->dtype].size;
    const int distance = lanes > 1 ? (int)carried.distance / lanes : (int)carried.distance;
    PUSH(scratch(), &traces[load].reloads, {store, distance > 1 ? distance : 1, false});
    return true;
}

Prediction machine_loop_predict(const Model *model, const MachineLoop *loop) {
    Trace *traces = trace_addresses(loop->body.instructions);
    const Prediction plain = predict(model, loop->body, traces);
    bool has_more = false;
    FOR_EACH (carried, loop->carried)
        if (carried.is_exact && carried.variable->rank > 0 && !recurs(&plain, loop, carried.source))
            has_more |= link_reload(traces, loop, carried);
    return has_more ? predict(model, loop->body, traces) : plain;
}
