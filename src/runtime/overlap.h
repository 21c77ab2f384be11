/* Whether strided arrays share memory. */
#ifndef PLM_RUNTIME_OVERLAP_H
#define PLM_RUNTIME_OVERLAP_H

#include <stdbool.h>
#include <stdint.h>

typedef struct View {
    char *data; /* the element with the lowest indices */
    int rank, item_size;
    int64_t *shape, *strides; /* strides in bytes */
    int64_t first, end;       /* the bytes that it spans, from `data`; equal if it is empty */
} View;

/* Sets `first` and `end`. False if the span is larger than any memory. */
bool view_measure(View *view);

static inline bool spans_meet(const View *left, const View *right) {
    return (uintptr_t)left->data + (uintptr_t)left->first <
               (uintptr_t)right->data + (uintptr_t)right->end &&
           (uintptr_t)right->data + (uintptr_t)right->first <
               (uintptr_t)left->data + (uintptr_t)left->end;
}

/* Both take measured views. They are exact, except that they give up and say yes where the search
 * gets long, which takes many large strides that have nothing to do with each other. */
bool views_overlap(const View *left, const View *right);
bool view_overlaps_itself(const View *view);

#endif
