/* Two depth-first numberings settle most questions at once: an item is numbered after all that it
 * waits for, and just after those that its own search found. A search settles the others. */
#include "check/define/waiting.h"

enum { NUMBERINGS = 2 };

typedef struct Span {
    int first, own; /* the numbers from first to own belong to the item and what it found */
} Span;

struct Waiting {
    Span *spans[NUMBERINGS]; /* by item index */
    int *visited;            /* the last search that came to each item */
    int search;
    ItemList stack;
};

typedef struct Frame {
    const Item *item;
    int next;
} Frame;

static Span *number_items(ItemList items, bool starts_last) {
    Span *spans = NEW_ARRAY(scratch(), Span, items.count);
    Frame *path = NEW_ARRAY(scratch(), Frame, items.count);
    int number = 1;
    for (int step = 0; step < items.count; step++) {
        const Item *found = items.items[starts_last ? items.count - 1 - step : step];
        int depth = 0;
        do {
            if (found && !spans[found->index].first) {
                spans[found->index].first = number;
                path[depth++] = (Frame){found, 0};
            }
            if (!depth)
                break;
            Frame *top = &path[depth - 1];
            const ItemList *awaited = &top->item->waits_for;
            found = top->next < awaited->count ? awaited->items[top->next++] : NULL;
            if (!found)
                spans[path[--depth].item->index].own = number++;
        } while (depth);
    }
    return spans;
}

Waiting *waiting_new(ItemList items) {
    Waiting *waiting = NEW(scratch(), Waiting);
    for (int numbering = 0; numbering < NUMBERINGS; numbering++)
        waiting->spans[numbering] = number_items(items, numbering > 0);
    waiting->visited = NEW_ARRAY(scratch(), int, items.count);
    return waiting;
}

typedef enum Answer { ANSWER_NO, ANSWER_YES, ANSWER_OPEN } Answer;

static Answer ask_numberings(const Waiting *waiting, const Item *later, const Item *earlier) {
    for (int numbering = 0; numbering < NUMBERINGS; numbering++) {
        Span span = waiting->spans[numbering][later->index];
        int sought = waiting->spans[numbering][earlier->index].own;
        if (sought > span.own)
            return ANSWER_NO;
        if (sought >= span.first)
            return ANSWER_YES;
    }
    return ANSWER_OPEN;
}

bool waiting_links(Waiting *waiting, Item *later, const Item *earlier) {
    waiting->search++;
    waiting->stack.count = 0;
    PUSH(scratch(), &waiting->stack, later);
    while (waiting->stack.count) {
        const Item *item = waiting->stack.items[--waiting->stack.count];
        Answer answer = ask_numberings(waiting, item, earlier);
        if (answer == ANSWER_YES)
            return true;
        if (answer == ANSWER_NO)
            continue;
        FOR_EACH (awaited, item->waits_for) {
            if (waiting->visited[awaited->index] != waiting->search)
                PUSH(scratch(), &waiting->stack, awaited);
            waiting->visited[awaited->index] = waiting->search;
        }
    }
    return false;
}
