/* A guess at how long a loop runs, which generated code evaluates before it starts any thread. */
#ifndef PLM_EMIT_WORK_H
#define PLM_EMIT_WORK_H

#include "emit/printer.h"
#include "ir/independence.h"

/* A constant, plus the work of each inner loop times its iterations. The unit is one operand. */
typedef struct Work {
    double constant;
    LIST(struct Repeated) loops;
    bool is_uneven; /* of the whole: some iterations may take much longer than others */
} Work;

typedef struct Repeated {
    const Expr *iterations; /* in terms of what is known before the parallel loop */
    Work each;
} Repeated;

/* Of an average iteration of a parallel loop. */
Work iteration_work(Kernel *kernel, const Node *loop);
/* Whether the whole loop has so little to do that the answer is known without any argument. */
bool work_is_trivial(const Work *work, const Node *loop);
/* As a factor of type double. */
void print_work(Printer *printer, const Work *work);

#endif
