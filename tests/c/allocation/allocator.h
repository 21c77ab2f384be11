/* An allocator that fails on demand, for the thread that asks. */
#ifndef PLM_TESTS_ALLOCATOR_H
#define PLM_TESTS_ALLOCATOR_H

#include <stdbool.h>
#include <stdint.h>

/* Who asks for memory. The heap is the library's own calls of malloc and its kin. */
typedef enum Source { FROM_HEAP, FROM_ARENA, FROM_ISL, FROM_LIBC, SOURCE_COUNT } Source;

typedef struct Failure {
    Source source;
    long victim;     /* which of that source's allocations, from 1; 0 for none */
    bool is_lasting; /* whether all later ones fail too, whoever asks */
    /* If set, it gets a hash of the calls that led to each of that source's allocations. */
    void (*on_allocation)(long number, uint64_t site);
} Failure;

typedef struct Tally {
    long count;       /* of the source's allocations */
    long isl_objects; /* made and not freed */
    bool has_isl_crashed;
} Tally;

void allocator_arm(Failure failure);
Tally allocator_disarm(void);

#endif
