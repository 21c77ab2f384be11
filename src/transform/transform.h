/* The transformations. Each changes a kernel in place, so it takes a clone.
 *
 * None of them checks dependences. One that changes the order records each statement's origin
 * first, and lowering holds the final order against that. One that changes what is stored where
 * either keeps the answer or fails.
 *
 * Lists of names are text with commas. `within` is a match expression, or NULL for everything.
 * docs/transform-loops.md and docs/transform-data.md say what each one does. */
#ifndef PLM_TRANSFORM_TRANSFORM_H
#define PLM_TRANSFORM_TRANSFORM_H

#include "ir/kernel.h"

/* ---- Types and parameters ---- */

void add_dtypes(Kernel *kernel, int count, const char *const *names, const plm_dtype *types);
void add_and_infer_dtypes(Kernel *kernel, int count, const char *const *names,
                          const plm_dtype *types);
void fix_parameters(Kernel *kernel, int count, const char *const *names, const char *const *values);
void assume(Kernel *kernel, const char *text);

/* ---- Loops ---- */

/* Only `iname` is required. */
typedef struct Split {
    const char *iname, *outer_iname, *inner_iname, *outer_tag, *inner_tag, *within;
    int slabs[2];
} Split;

void split_iname(Kernel *kernel, Split split, int64_t length);
void chunk_iname(Kernel *kernel, Split split, int64_t count);
void tag_inames(Kernel *kernel, const char *tags);
void prioritize_loops(Kernel *kernel, const char *inames);
/* `name` and `tag` are optional. */
void join_inames(Kernel *kernel, const char *inames, const char *name, const char *tag,
                 const char *within);
void rename_iname(Kernel *kernel, const char *old_name, const char *new_name, bool existing_ok,
                  bool preserve_tag, const char *within);
/* `names`, `suffix` and `tags` are optional. */
void duplicate_inames(Kernel *kernel, const char *inames, const char *within, const char *names,
                      const char *suffix, const char *tags);
void map_domain(Kernel *kernel, const char *text);
void split_reduction(Kernel *kernel, const char *inames, bool is_inward, const char *within);
void accumulation_to_reduction(Kernel *kernel, const char *inames, const char *within);
/* `multiples` is such as "i:8, j:24". */
void pad_inames(Kernel *kernel, const char *multiples);

/* ---- Rules ---- */

/* `parameters` is optional. */
void extract_subst(Kernel *kernel, const char *name, const char *template, const char *parameters,
                   const char *within);
/* Declares `rule` as array[...], with a parameter for each axis, and makes the statements invoke it
 * wherever they read the array, within rules too. Returns whether they read it at all. */
bool extract_reads(Kernel *kernel, Symbol *rule, Symbol *array, StatementList statements);
/* `extra_arguments` is optional. */
void assignment_to_subst(Kernel *kernel, const char *name, const char *extra_arguments,
                         const char *within, bool retain_argument);
void expand_subst(Kernel *kernel, const char *within);

/* ---- Buffers for the values of rules ---- */

/* Every member is optional. `within` may also name rules. */
typedef struct BufferOptions {
    const char *name, *statement_id, *within;
    plm_address_space space;
    plm_dtype dtype;
} BufferOptions;

/* Only `map` is required. */
typedef struct Computation {
    const char *map, *storage, *placement, *advancing;
} Computation;

/* Every member is optional. */
typedef struct Precomputation {
    const char *sweep, *outer_inames, *storage_axes, *inames, *default_tag;
    bool has_iname_per_input; /* `inames` also lists the axes that are not stored */
} Precomputation;

void compute(Kernel *kernel, const char *rule, Computation computation, BufferOptions buffer);
/* `use` is a rule's name, or an invocation that gives the footprint. */
void precompute(Kernel *kernel, const char *use, Precomputation request, BufferOptions buffer);
/* `footprint` is an array's name, or such as "A[:, l]". `rule_name` is optional. */
void add_prefetch(Kernel *kernel, const char *footprint, const char *rule_name,
                  Precomputation request, BufferOptions buffer);

/* ---- Storage ---- */

/* Only `array` is required. `init` and `store` are expressions in `base` and `buffer`. */
typedef struct Buffering {
    const char *array, *inames, *init, *store, *within, *tag;
    plm_address_space space;
} Buffering;

void buffer_array(Kernel *kernel, Buffering options);
/* `temporaries` is optional. */
void privatize_temporaries(Kernel *kernel, const char *inames, const char *temporaries);
void set_temporary_address_space(Kernel *kernel, const char *names, plm_address_space space);
void tag_array_axes(Kernel *kernel, const char *names, const char *text);
void split_array_axis(Kernel *kernel, const char *names, int axis, int64_t length,
                      bool is_inner_first);
void rename_argument(Kernel *kernel, const char *old_name, const char *new_name, bool existing_ok);
void assume_collision_free(Kernel *kernel, const char *names);
void make_atomic(Kernel *kernel, const char *within);

/* ---- Statements and arguments ---- */

void tag_instructions(Kernel *kernel, const char *tags, const char *within);
void remove_instructions(Kernel *kernel, const char *within);
/* `before` and `after` are matches. */
void add_barrier(Kernel *kernel, const char *before, const char *after, bool is_global);
void set_argument_order(Kernel *kernel, const char *names);
void remove_unused_arguments(Kernel *kernel);

/* ---- Whole kernels ---- */

/* The count is a number or a name. `varying`, and the `stem` of the loop's name, are optional. */
void to_batched(Kernel *kernel, const char *count_text, const char *varying, const char *stem);
/* A new kernel, which the current job releases. `suffixes` may be NULL. */
Kernel *fuse_kernels(int count, const Kernel *const *kernels, const char *const *suffixes);
/* Likewise: the one kernel that the others do not call, with their statements for its calls. */
Kernel *merge_kernels(int count, const Kernel *const *kernels);
/* Only checks the name, since merge_kernels has done the work. */
void inline_callable_kernel(Kernel *kernel, const char *name);
/* Follows every transformation. Fails if that has changed what a call takes by its address. */
void require_well_formed_calls(Kernel *kernel);

#endif
