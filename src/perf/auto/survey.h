/* What an automatic schedule reads off a kernel: its nests, their lengths and their strides. */
#ifndef PLM_PERF_AUTO_SURVEY_H
#define PLM_PERF_AUTO_SURVEY_H

#include "ir/access.h"

/* The length of a loop that only a call can tell. It counts as long. */
enum { RUN_TIME_LENGTH = 1 << 20 };

/* Neighbouring statements of a survey, which share `depth` outer loops. */
typedef struct Nest {
    Kernel *kernel;
    StatementList statements;
    int depth;
} Nest;
typedef LIST(Nest) NestList;

typedef enum Stride { STRIDE_NONE, STRIDE_UNIT, STRIDE_WIDE } Stride;

/* All the statements of a copy of the kernel, with its rules expanded and its types inferred. */
Nest survey_kernel(const Kernel *kernel);
/* The loops and the single statements directly inside the nest. A loop's depth is one more. */
NestList nest_parts(Nest nest);
/* The nest's innermost shared loop. */
Symbol *nest_iname(Nest nest);
/* Selects its statements, as a transformation's `within`. */
const char *nest_match(Nest nest);
/* The loops from the innermost shared one inwards, if every statement has them and no others. */
bool nest_is_perfect(SymbolList *loops, Nest nest);
/* The inames of all reductions in the nest, outermost first. */
SymbolList nest_reduced_inames(Nest nest);
/* Its distinct accesses to arrays. */
AccessList nest_accesses(Nest nest);
/* How many statement instances one run of the nest has, counting the terms of reductions. */
double nest_work(Nest nest);
/* Whether the user has scheduled it: by a tag, a priority, a buffer or a fusion. */
bool nest_is_directed(Nest nest);
/* Whether the loop's iterations fold values into the same place. */
bool nest_folds_along(Nest nest, const Symbol *iname);

/* The most iterations that the loop has, or RUN_TIME_LENGTH. */
int64_t iname_length(Kernel *kernel, Symbol *iname);
Stride access_stride(const Expr *access, const Symbol *iname);
/* 0 if the iname is in no subscript; else 1 for the axis that is fastest in memory, and so on. */
int access_axis_rank(const Expr *access, const Symbol *iname);
StringList symbols_names(SymbolList symbols);

#endif
