/* A topological sort, level by level, in which the statements of one loop count as one. */
#include "ir/nest.h"

#include "base/table.h"
#include "base/text.h"
#include "ir/callee.h"

/* The statements that agree in the loop at the current level, or one that has no such loop. */
typedef struct Group {
    IntList members; /* in an order that every edge follows */
    int placed;      /* how many of the members */
    int waiting;     /* edges from unplaced statements of other groups */
    int key;         /* ties go to the lowest */
} Group;

typedef struct Vertex {
    Statement *statement;
    Group *group;
    int level_id; /* tells the statements being sorted from all others */
    int waiting;
    int first_edge;
    bool is_placed;
} Vertex;

typedef struct Sorter {
    Vertex *vertices; /* and one more, which ends the last one's edges */
    int *successors;
    int level_count;
    StatementList sorted;
} Sorter;

typedef struct Level {
    int id;
    LIST(Group *) ready; /* a binary heap */
    LIST(IntList) pieces;
} Level;

#define FOR_SUCCESSORS(next, sorter, member)                                                       \
    for (int edge_ = (sorter)->vertices[member].first_edge;                                        \
         edge_ < (sorter)->vertices[(member) + 1].first_edge &&                                    \
         ((next) = &(sorter)->vertices[(sorter)->successors[edge_]]);                              \
         edge_++)

static void push_ready(Level *level, Group *group) {
    PUSH(scratch(), &level->ready, group);
    Group **heap = level->ready.items;
    int at = level->ready.count - 1;
    for (; at && heap[(at - 1) / 2]->key > group->key; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = group;
}

static Group *pop_ready(Level *level) {
    Group **heap = level->ready.items;
    Group *first = heap[0];
    int count = --level->ready.count;
    Group *last = heap[count];
    int at = 0;
    for (int child = 1; child < count; at = child, child = 2 * child + 1) {
        child += child + 1 < count && heap[child + 1]->key < heap[child]->key;
        if (heap[child]->key >= last->key)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

uint64_t loop_key(Loop loop) {
    return (uint64_t)(loop.iname->id + 1) << 32 | (uint32_t)loop.block;
}

static Group *group_for(Table *groups, const Statement *statement, int depth) {
    if (statement->loops.count <= depth)
        return NEW(scratch(), Group);
    const uint64_t key = loop_key(statement->loops.items[depth]);
    Group *group = table_get_number(groups, key);
    if (!group)
        table_set_number(groups, key, group = NEW(scratch(), Group));
    return group;
}

static void form_groups(Sorter *sorter, Level *level, IntList members, int depth) {
    Table groups = {0};
    FOR_EACH (member, members) {
        Vertex *vertex = &sorter->vertices[member];
        Group *group = vertex->group = group_for(&groups, vertex->statement, depth);
        vertex->level_id = level->id;
        vertex->waiting = 0;
        vertex->is_placed = false;
        if (!group->members.count || member < group->key)
            group->key = member;
        PUSH(scratch(), &group->members, member);
    }
    Vertex *next;
    FOR_EACH (member, members)
        FOR_SUCCESSORS (next, sorter, member)
            if (next->level_id == level->id && next->group != sorter->vertices[member].group) {
                next->waiting++;
                next->group->waiting++;
            }
    FOR_EACH (member, members) {
        Group *group = sorter->vertices[member].group;
        if (group->members.items[0] == member && !group->waiting)
            push_ready(level, group);
    }
}

/* Places the group's members up to the first that still waits. */
static void place_piece(Sorter *sorter, Level *level, Group *group) {
    IntList piece = {group->members.items + group->placed, 0, 0};
    for (; group->placed < group->members.count; group->placed++, piece.count++) {
        int member = group->members.items[group->placed];
        if (sorter->vertices[member].waiting)
            break;
        sorter->vertices[member].is_placed = true;
        Vertex *next;
        FOR_SUCCESSORS (next, sorter, member)
            if (next->level_id == level->id && next->group != group) {
                next->waiting--;
                if (!--next->group->waiting)
                    push_ready(level, next->group);
            }
    }
    PUSH(scratch(), &level->pieces, piece);
}

static void sort_level(Sorter *sorter, IntList members, int depth) {
    if (members.count == 1) {
        sorter->sorted.items[sorter->sorted.count++] = sorter->vertices[members.items[0]].statement;
        return;
    }
    Level level = {.id = ++sorter->level_count};
    form_groups(sorter, &level, members, depth);
    FOR_EACH (member, members) {
        while (level.ready.count)
            place_piece(sorter, &level, pop_ready(&level));
        /* Every loop waits for another, so the one with the earliest statement is cut. */
        if (!sorter->vertices[member].is_placed)
            place_piece(sorter, &level, sorter->vertices[member].group);
    }
    FOR_EACH (piece, level.pieces)
        sort_level(sorter, piece, depth + 1);
}

static _Noreturn void fail_cycle(const Sorter *sorter, EdgeList edges, int count) {
    enum { MOST_NAMED = 10 };
    int *awaited = NEW_ARRAY(scratch(), int, count);
    int start = 0;
    FOR_EACH (edge, edges)
        if (!sorter->vertices[edge.before].is_placed)
            awaited[start = edge.after] = edge.before;
    for (int step = 0; step < count; step++)
        start = awaited[start];
    Text *text = text_new();
    int at = start;
    for (int named = 0; named <= MOST_NAMED && (named == 0 || at != start); named++) {
        const Statement *statement = sorter->vertices[at].statement;
        if (named == MOST_NAMED) {
            text_add(text, "... waits for ");
            break;
        }
        text_printf(text, "'%s'", statement->id);
        if (statement->target && !statement_is_call(statement))
            text_printf(text, " (writes %s)", statement->target->symbol->name);
        text_add(text, " waits for ");
        at = awaited[at];
    }
    statement_focus(sorter->vertices[start].statement);
    fail(PLM_ERROR_DEPENDENCE, "the dependencies form a cycle: %s'%s'", text_string(text),
         sorter->vertices[start].statement->id);
}

static bool all_lead_forward(EdgeList edges) {
    FOR_EACH (edge, edges)
        if (edge.before >= edge.after)
            return false;
    return true;
}

/* The statements in an order that every edge follows, whatever their loops. */
static IntList sort_flat(Sorter *sorter, EdgeList edges, int count) {
    IntList all = {NEW_ARRAY(scratch(), int, count), count, count};
    for (int index = 0; index < count; index++)
        all.items[index] = index;
    if (all_lead_forward(edges))
        return all;
    Level level = {.id = ++sorter->level_count};
    form_groups(sorter, &level, all, INT32_MAX);
    while (level.ready.count)
        place_piece(sorter, &level, pop_ready(&level));
    if (level.pieces.count < count)
        fail_cycle(sorter, edges, count);
    FOR_EACH (piece, level.pieces)
        all.items[piece_index] = piece.items[0];
    return all;
}

/* Whether no loop is left and entered again. */
static bool are_loops_whole(StatementList statements) {
    Table entered = {0};
    FOR_EACH (statement, statements) {
        int depth = statements_shared_before(statements, statement_index);
        for (; depth < statement->loops.count; depth++) {
            const uint64_t key = loop_key(statement->loops.items[depth]);
            if (table_get_number(&entered, key))
                return false;
            table_set_number(&entered, key, statement);
        }
    }
    return true;
}

void nest_statements(StatementList statements, EdgeList edges) {
    const int count = statements.count;
    if (all_lead_forward(edges) && are_loops_whole(statements))
        return;
    Sorter sorter = {NEW_ARRAY(scratch(), Vertex, count + 1),
                     NEW_ARRAY(scratch(), int, edges.count), 0,
                     (StatementList){statements.items, 0, count}};
    FOR_EACH (statement, statements)
        sorter.vertices[statement_index].statement = statement;
    FOR_EACH (edge, edges)
        sorter.vertices[edge.before].first_edge++;
    for (int index = 1; index <= count; index++)
        sorter.vertices[index].first_edge += sorter.vertices[index - 1].first_edge;
    FOR_EACH (edge, edges)
        sorter.successors[--sorter.vertices[edge.before].first_edge] = edge.after;
    sort_level(&sorter, sort_flat(&sorter, edges, count), 0);
}
