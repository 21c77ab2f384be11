/* What the functions of the builder share. Each call is a job, and the first failure sticks. */
#ifndef PLM_CAPI_BUILDER_H
#define PLM_CAPI_BUILDER_H

#include "boundary.h"
#include "parse/draft.h"

enum { BUILDER_MESSAGE_SIZE = 4096 };

struct plm_builder {
    Draft draft;
    bool is_finished;
    plm_status status;
    char message[BUILDER_MESSAGE_SIZE];
};

/* Fails unless the builder can take another call. */
void builder_enter(plm_builder *builder);
/* Ends the job, and keeps its failure. */
plm_status builder_leave(plm_builder *builder);

/* Opens the body of a function with the parameter `builder`. `failure` leaves the job. */
#define BUILDER_JOB(failure)                                                                       \
    Job job;                                                                                       \
    jmp_buf job_escape;                                                                            \
    job_begin(&job, &job_escape);                                                                  \
    if (setjmp(job_escape))                                                                        \
        return failure;                                                                            \
    REQUIRE(builder);                                                                              \
    builder_enter(builder)

/* The body of a function that returns a status. */
#define BUILD(...)                                                                                 \
    BUILDER_JOB(builder_leave(builder));                                                           \
    __VA_ARGS__;                                                                                   \
    return builder_leave(builder)

/* These fail unless the host gave what they are named for. Lists are in scratch memory. */
const Expr *builder_expr(const plm_builder *builder, const Expr *expr);
void builder_check_exprs(const plm_builder *builder, int count, const Expr *const *exprs);
Symbol *builder_name(plm_builder *builder, const char *name);
SymbolList builder_names(plm_builder *builder, const char *list);
void require_in_range(const char *what, int value, int lowest, int highest);

#endif
