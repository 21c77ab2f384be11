/* Polyloom: describe a loop kernel, transform it, and get checked, compiled code.
 *
 * Conventions that hold for every function:
 *  - A result goes to the first parameter, only on PLM_OK. Otherwise plm_error_message() says why.
 *  - Nothing exits, aborts or prints, but GMP and isl can end the process if memory runs out.
 *  - Arguments are borrowed, never consumed. A result is the caller's to release with the
 *    matching _release or _free function, unless it is a const pointer, which lives as long as
 *    the object that it came from. Releasing NULL does nothing.
 *  - Text is UTF-8 and ends with NUL. A list of names is one string with commas: "i,j".
 *  - Kernels, code and programs are immutable, and any thread may use or release them.
 *    A builder or a call belongs to one thread at a time.
 *  - Enumerators keep their values; new ones are appended.
 */
#ifndef POLYLOOM_H
#define POLYLOOM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define PLM_API __attribute__((visibility("default")))
#else
#define PLM_API
#endif

/* ---- Statuses and types ---------------------------------------------------------------- */

typedef enum plm_status {
    PLM_OK = 0,
    PLM_ERROR_MEMORY = 1,     /* an allocation failed */
    PLM_ERROR_USAGE = 2,      /* a function was given NULL or a value outside its range */
    PLM_ERROR_SYNTAX = 3,     /* text could not be read */
    PLM_ERROR_NAME = 4,       /* a name is unknown, taken, or of the wrong kind */
    PLM_ERROR_TYPE = 5,       /* a type is missing or does not fit */
    PLM_ERROR_SHAPE = 6,      /* a rank or extent is missing or does not fit */
    PLM_ERROR_BOUNDS = 7,     /* an access leaves its array, or a loop has no end */
    PLM_ERROR_DEPENDENCE = 8, /* no order exists, or the one asked for changes the answer */
    PLM_ERROR_TRANSFORM = 9,  /* a transformation does not apply */
    PLM_ERROR_LIMIT = 10,     /* the input passes a stated limit */
    PLM_ERROR_COMPILER = 11,  /* the C compiler or the loader is missing or failed */
    PLM_ERROR_ARGUMENT = 12,  /* a call's arguments do not fit the kernel */
    PLM_ERROR_FORMAT = 13,    /* serialised bytes are damaged or from a newer release */
    PLM_ERROR_CANCELLED = 14, /* the progress callback asked to stop */
    PLM_ERROR_INTERNAL = 15,  /* a fault in Polyloom itself */
    PLM_ERROR_CACHE = 16,     /* the cache's folder cannot be used */
    PLM_ERROR_DEVICE = 17     /* a device or its driver is missing or failed */
} plm_status;

typedef enum plm_dtype {
    PLM_DTYPE_AUTO = 0, /* not known yet */
    PLM_BOOL = 1,
    PLM_INT8 = 2,
    PLM_INT16 = 3,
    PLM_INT32 = 4,
    PLM_INT64 = 5,
    PLM_UINT8 = 6,
    PLM_UINT16 = 7,
    PLM_UINT32 = 8,
    PLM_UINT64 = 9,
    PLM_FLOAT32 = 10,
    PLM_FLOAT64 = 11,
    PLM_COMPLEX64 = 12,
    PLM_COMPLEX128 = 13
} plm_dtype;

enum { PLM_MAX_RANK = 32 };

/* The library's version, such as "0.1.0". */
PLM_API const char *plm_version(void);
/* Why this thread's last failing call failed. Valid until its next failing call. */
PLM_API const char *plm_error_message(void);
/* Frees text or bytes that the library returned through a pointer that is not const. */
PLM_API void plm_free(void *memory);

/* NumPy's name for the type, or NULL if there is no such type. */
PLM_API const char *plm_dtype_name(plm_dtype dtype);
/* Bytes in one element, or 0 if there is no such type. */
PLM_API size_t plm_dtype_size(plm_dtype dtype);

/* Told the current phase of long work, often, on the thread that does the work.
 * A result other than 0 cancels the work. */
typedef int (*plm_progress)(void *user, const char *phase);
/* Sets the calling thread's callback. NULL removes it. */
PLM_API void plm_set_progress(plm_progress callback, void *user);

/* ---- Building a kernel ------------------------------------------------------------------
 *
 * A builder takes text, expressions, or any mix of the two. Its first failure sticks: every
 * later call fails in the same way, so it is enough to check plm_builder_finish. That is why
 * the expression constructors can return their result directly, and NULL on failure. */

typedef struct plm_builder plm_builder;
typedef struct plm_expr plm_expr; /* owned by the builder that made it */
typedef struct plm_kernel plm_kernel;

typedef enum plm_role { PLM_ARRAY = 0, PLM_VALUE = 1, PLM_TEMPORARY = 2 } plm_role;

typedef enum plm_address_space {
    PLM_SPACE_AUTO = 0,
    PLM_SPACE_PRIVATE = 1,
    PLM_SPACE_LOCAL = 2,
    PLM_SPACE_GLOBAL = 3
} plm_address_space;

typedef enum plm_variable_flag {
    PLM_FORTRAN_ORDER = 1, /* the first axis is contiguous, not the last */
    PLM_ANY_STRIDES = 2,   /* strides are the added arguments NAME_stride0, NAME_stride1, ... */
    PLM_ANY_OFFSET = 4,    /* the offset is the added argument NAME_offset */
    PLM_READ_ONLY = 8,     /* no statement may write it */
    PLM_INPUT = 16,        /* a call must pass it, even if the kernel writes it */
    PLM_OUTPUT = 32,       /* a call returns it, even if the kernel does not write it */
    PLM_ANY_EXTENT = 64,   /* the slowest axis, unless given, has whatever extent a call passes */
    PLM_ONE_BASED = 128,   /* an array argument's subscripts start at 1, as in Julia and Fortran */
    PLM_IN_BOUNDS = 256    /* the host vouches for its subscripts, and nothing checks them */
} plm_variable_flag;

typedef enum plm_op {
    PLM_OP_ADD = 0, /* ADD to OR take two or more operands, grouped from the left */
    PLM_OP_SUBTRACT = 1,
    PLM_OP_MULTIPLY = 2,
    PLM_OP_AND = 3,
    PLM_OP_OR = 4,
    PLM_OP_DIVIDE = 5, /* DIVIDE to SHIFT_RIGHT take two */
    PLM_OP_FLOOR_DIVIDE = 6,
    PLM_OP_MODULO = 7,
    PLM_OP_POWER = 8,
    PLM_OP_EQUAL = 9,
    PLM_OP_NOT_EQUAL = 10,
    PLM_OP_LESS = 11,
    PLM_OP_LESS_EQUAL = 12,
    PLM_OP_GREATER = 13,
    PLM_OP_GREATER_EQUAL = 14,
    PLM_OP_BIT_AND = 15,
    PLM_OP_BIT_OR = 16,
    PLM_OP_BIT_XOR = 17,
    PLM_OP_SHIFT_LEFT = 18,
    PLM_OP_SHIFT_RIGHT = 19,
    PLM_OP_NEGATE = 20, /* NEGATE to BIT_NOT take one */
    PLM_OP_NOT = 21,
    PLM_OP_BIT_NOT = 22,
    PLM_OP_SELECT = 23 /* the condition, the value if it holds, the value otherwise */
} plm_op;

typedef enum plm_reduction {
    PLM_REDUCE_SUM = 0,
    PLM_REDUCE_PRODUCT = 1,
    PLM_REDUCE_MIN = 2,
    PLM_REDUCE_MAX = 3
} plm_reduction;

/* `name` may be NULL for "loopy_kernel". */
PLM_API plm_status plm_builder_new(plm_builder **out, const char *name);
PLM_API void plm_builder_free(plm_builder *builder);
/* The builder's first failure, which also becomes plm_error_message() again. */
PLM_API plm_status plm_builder_status(const plm_builder *builder);
/* Infers what was left out and gives the kernel. The builder can then only be freed. */
PLM_API plm_status plm_builder_finish(plm_kernel **out, plm_builder *builder);

/* Literals are weak: they take the type of what they meet. Cast one to fix its type. */
PLM_API const plm_expr *plm_expr_int(plm_builder *builder, int64_t value);
PLM_API const plm_expr *plm_expr_real(plm_builder *builder, double value);
PLM_API const plm_expr *plm_expr_complex(plm_builder *builder, double real, double imaginary);
PLM_API const plm_expr *plm_expr_bool(plm_builder *builder, int value);
PLM_API const plm_expr *plm_expr_name(plm_builder *builder, const char *name);
PLM_API const plm_expr *plm_expr_index(plm_builder *builder, const char *array, int rank,
                                       const plm_expr *const *indices);
PLM_API const plm_expr *plm_expr_apply(plm_builder *builder, plm_op op, int count,
                                       const plm_expr *const *operands);
/* Calls a substitution rule or a math function. */
PLM_API const plm_expr *plm_expr_call(plm_builder *builder, const char *callee, int count,
                                      const plm_expr *const *arguments);
PLM_API const plm_expr *plm_expr_cast(plm_builder *builder, plm_dtype dtype, const plm_expr *value);
PLM_API const plm_expr *plm_expr_reduce(plm_builder *builder, plm_reduction reduction,
                                        const char *inames, const plm_expr *body);
PLM_API const plm_expr *plm_expr_parse(plm_builder *builder, const char *text);

/* Adds one or more domains in isl's syntax, such as "{ [i] : 0 <= i < n }". */
PLM_API plm_status plm_builder_add_domain(plm_builder *builder, const char *text);
/* Adds the domain start <= iname < stop. */
PLM_API plm_status plm_builder_add_range(plm_builder *builder, const char *iname,
                                         const plm_expr *start, const plm_expr *stop);
/* Adds a condition on the scalar arguments in isl's syntax, such as "n mod 4 = 0". */
PLM_API plm_status plm_builder_assume(plm_builder *builder, const char *text);
/* Nests the listed loops outermost first, where `for` blocks leave their order open. */
PLM_API plm_status plm_builder_add_loop_priority(plm_builder *builder, const char *inames);
/* If `enabled`, each statement waits for the one written before it. */
PLM_API plm_status plm_builder_set_seq_dependencies(plm_builder *builder, int enabled);
/* If `enabled`, all `for` blocks over one iname are one loop, as in loopy. */
PLM_API plm_status plm_builder_set_join_blocks(plm_builder *builder, int enabled);

/* Declares a variable. Arguments keep the order of their declarations.
 * `flags` is a sum of plm_variable_flag. */
PLM_API plm_status plm_builder_declare(plm_builder *builder, const char *name, plm_role role,
                                       plm_dtype dtype, unsigned flags);
/* Undeclared names become arguments, sorted by name, at this point of the argument list.
 * Without this call they are errors, except for the parameters of domains and shapes. */
PLM_API plm_status plm_builder_infer_arguments(plm_builder *builder);
/* Puts one argument at this point of the list. Its uses decide whether it is an array. */
PLM_API plm_status plm_builder_infer_argument(plm_builder *builder, const char *name);
/* Gives each inferred array a sum of PLM_FORTRAN_ORDER, PLM_ANY_STRIDES, PLM_ANY_OFFSET and
 * PLM_ONE_BASED. */
PLM_API plm_status plm_builder_set_inferred_flags(plm_builder *builder, unsigned flags);
/* Without this call the shape is inferred, and so is each extent that is NULL. */
PLM_API plm_status plm_builder_set_shape(plm_builder *builder, const char *name, int rank,
                                         const plm_expr *const *extents);
/* As plm_builder_set_shape, from text such as "n, m + 1". */
PLM_API plm_status plm_builder_parse_shape(plm_builder *builder, const char *name,
                                           const char *text);
/* Strides and the offset count elements. */
PLM_API plm_status plm_builder_set_strides(plm_builder *builder, const char *name, int rank,
                                           const plm_expr *const *strides);
PLM_API plm_status plm_builder_parse_strides(plm_builder *builder, const char *name,
                                             const char *text);
PLM_API plm_status plm_builder_set_offset(plm_builder *builder, const char *name,
                                          const plm_expr *offset);
/* The lowest index on each axis of a temporary. */
PLM_API plm_status plm_builder_set_base(plm_builder *builder, const char *name, int rank,
                                        const plm_expr *const *base);
PLM_API plm_status plm_builder_set_address_space(plm_builder *builder, const char *name,
                                                 plm_address_space space);
/* Copies a temporary's first values, which are in C order. If no statement writes it, it is a
 * constant table. The type and shape must agree with those declared, if any. */
PLM_API plm_status plm_builder_set_initializer(plm_builder *builder, const char *name,
                                               plm_dtype dtype, int rank, const int64_t *shape,
                                               const void *values);

/* Adds statements, blocks and rules in the kernel language. */
PLM_API plm_status plm_builder_add_text(plm_builder *builder, const char *text);
PLM_API plm_status plm_builder_add_rule(plm_builder *builder, const char *name,
                                        const char *parameters, const plm_expr *body);
/* `options` is NULL or what the language allows between braces, such as "id=a, dep=b". */
PLM_API plm_status plm_builder_assign(plm_builder *builder, const plm_expr *target,
                                      const plm_expr *value, const char *options);
/* Each begin opens a block that plm_builder_end closes. */
PLM_API plm_status plm_builder_begin_for(plm_builder *builder, const char *inames);
PLM_API plm_status plm_builder_begin_if(plm_builder *builder, const plm_expr *condition);
PLM_API plm_status plm_builder_elif(plm_builder *builder, const plm_expr *condition);
PLM_API plm_status plm_builder_else(plm_builder *builder);
PLM_API plm_status plm_builder_end(plm_builder *builder);

/* ---- Kernels --------------------------------------------------------------------------- */

/* A kernel from text alone, with every argument inferred. `name` may be NULL. */
PLM_API plm_status plm_make_kernel(plm_kernel **out, const char *name, const char *domains,
                                   const char *instructions);
PLM_API plm_kernel *plm_kernel_retain(plm_kernel *kernel);
PLM_API void plm_kernel_release(plm_kernel *kernel);
PLM_API const char *plm_kernel_name(const plm_kernel *kernel);
/* The kernel as readable text. Free it with plm_free. */
PLM_API plm_status plm_kernel_print(char **out, const plm_kernel *kernel);
/* Equal kernels hash alike, in every process. */
PLM_API plm_status plm_kernel_hash(uint64_t *out, const plm_kernel *kernel);
PLM_API plm_status plm_kernel_equal(int *out, const plm_kernel *left, const plm_kernel *right);

typedef struct plm_variable plm_variable; /* owned by its kernel */

/* In these lists, an index out of range gives NULL. */
PLM_API int plm_kernel_argument_count(const plm_kernel *kernel);
PLM_API const plm_variable *plm_kernel_argument(const plm_kernel *kernel, int index);
PLM_API int plm_kernel_temporary_count(const plm_kernel *kernel);
PLM_API const plm_variable *plm_kernel_temporary(const plm_kernel *kernel, int index);
/* The names of all loops, as a list. Free it with plm_free. */
PLM_API plm_status plm_kernel_inames(char **out, const plm_kernel *kernel);

PLM_API const char *plm_variable_name(const plm_variable *variable);
PLM_API plm_role plm_variable_role(const plm_variable *variable);
PLM_API plm_dtype plm_variable_dtype(const plm_variable *variable);
PLM_API int plm_variable_rank(const plm_variable *variable);
/* A sum of plm_variable_flag. PLM_OUTPUT is set for every argument that the kernel writes. */
PLM_API unsigned plm_variable_flags(const plm_variable *variable);
/* An extent as text, such as "n + 2", or "auto" if it is not fixed. Free it with plm_free. */
PLM_API plm_status plm_variable_extent(char **out, const plm_variable *variable, int axis);

/* ---- Transformations --------------------------------------------------------------------
 *
 * Each gives a new kernel. A text parameter that is marked optional may be NULL. `within`
 * selects statements with a match expression such as "id:a or writes:b", or all with NULL. */

/* Each of `names` may itself be a list. */
PLM_API plm_status plm_add_dtypes(plm_kernel **out, const plm_kernel *kernel, int count,
                                  const char *const *names, const plm_dtype *dtypes);
PLM_API plm_status plm_add_and_infer_dtypes(plm_kernel **out, const plm_kernel *kernel, int count,
                                            const char *const *names, const plm_dtype *dtypes);
/* Replaces scalar arguments by constants, given as text: "16", "0.5". */
PLM_API plm_status plm_fix_parameters(plm_kernel **out, const plm_kernel *kernel, int count,
                                      const char *const *names, const char *const *values);
PLM_API plm_status plm_assume(plm_kernel **out, const plm_kernel *kernel, const char *text);
/* Sets iname = length * outer + inner. The new names and their tags are optional. The slabs
 * are how many first and last iterations of the outer loop get code of their own. */
PLM_API plm_status plm_split_iname(plm_kernel **out, const plm_kernel *kernel, const char *iname,
                                   int64_t length, const char *outer_iname, const char *inner_iname,
                                   const char *outer_tag, const char *inner_tag, int first_slab,
                                   int last_slab, const char *within);
/* `tags` is a list such as "i:unr, j:g.0". A name may hold the wildcards * and ?. */
PLM_API plm_status plm_tag_inames(plm_kernel **out, const plm_kernel *kernel, const char *tags);
/* As plm_split_iname, but it is the outer loop that has `count` iterations. */
PLM_API plm_status plm_chunk_iname(plm_kernel **out, const plm_kernel *kernel, const char *iname,
                                   int64_t count, const char *outer_iname, const char *inner_iname,
                                   const char *outer_tag, const char *inner_tag, int first_slab,
                                   int last_slab, const char *within);
/* Nests the listed loops outermost first. A name that was split stands for its parts. */
PLM_API plm_status plm_prioritize_loops(plm_kernel **out, const plm_kernel *kernel,
                                        const char *inames);
/* Makes one loop of several, the last varying fastest. `new_iname` and `tag` are optional. */
PLM_API plm_status plm_join_inames(plm_kernel **out, const plm_kernel *kernel, const char *inames,
                                   const char *new_iname, const char *tag, const char *within);
/* With `existing_ok`, the new name may be an iname of the same range, and the loops are fused. */
PLM_API plm_status plm_rename_iname(plm_kernel **out, const plm_kernel *kernel,
                                    const char *old_iname, const char *new_iname, int existing_ok,
                                    int preserve_tags, const char *within);
/* Gives the selected statements loops of their own. The last three parameters are optional, and
 * `tags` is as for plm_tag_inames. */
PLM_API plm_status plm_duplicate_inames(plm_kernel **out, const plm_kernel *kernel,
                                        const char *inames, const char *within,
                                        const char *new_inames, const char *suffix,
                                        const char *tags);
/* Replaces inames through a one-to-one map such as "{ [t, x] -> [s, y] : s = t and y = x + t }". */
PLM_API plm_status plm_map_domain(plm_kernel **out, const plm_kernel *kernel, const char *map);
/* Both move these inames of a reduction to a reduction of their own, inside or outside the rest. */
PLM_API plm_status plm_split_reduction_inward(plm_kernel **out, const plm_kernel *kernel,
                                              const char *inames, const char *within);
PLM_API plm_status plm_split_reduction_outward(plm_kernel **out, const plm_kernel *kernel,
                                               const char *inames, const char *within);
/* Turns x = x + e, in these loops, into x = x + sum(inames, e). Also for *, min and max. */
PLM_API plm_status plm_accumulation_to_reduction(plm_kernel **out, const plm_kernel *kernel,
                                                 const char *inames, const char *within);
/* Lets the reductions inside loops run on to whole tiles. `multiples` is such as "i:8, j:24". */
PLM_API plm_status plm_pad_inames(plm_kernel **out, const plm_kernel *kernel,
                                  const char *multiples);
/* Makes a rule of `pattern`, and invokes it wherever that matches. `parameters` is optional. */
PLM_API plm_status plm_extract_subst(plm_kernel **out, const plm_kernel *kernel, const char *name,
                                     const char *pattern, const char *parameters,
                                     const char *within);
/* Recomputes a variable where it is read, by the rule NAME_subst. `extra_arguments` is optional.
 * An argument that is no longer read is removed, unless `retain_argument` is set. */
PLM_API plm_status plm_assignment_to_subst(plm_kernel **out, const plm_kernel *kernel,
                                           const char *name, const char *extra_arguments,
                                           const char *within, int retain_argument);
/* Inlines rules. Here `within` may also name rules, as in "inner < outer < id:a". */
PLM_API plm_status plm_expand_subst(plm_kernel **out, const plm_kernel *kernel, const char *within);
/* Works on a copy of the part of `array` that `inames` sweep. The buffer starts as `init` and
 * `store` is written back; with "0" and "base + buffer" it gathers a sum. `tag` is for the loops
 * that copy. All text but `array` is optional. */
PLM_API plm_status plm_buffer_array(plm_kernel **out, const plm_kernel *kernel, const char *array,
                                    const char *inames, const char *init, const char *store,
                                    const char *within, const char *tag, plm_address_space space);
/* Gives temporaries an axis for each of these loops. `temporaries` is optional. */
PLM_API plm_status plm_privatize_temporaries_with_inames(plm_kernel **out, const plm_kernel *kernel,
                                                         const char *inames,
                                                         const char *temporaries);
PLM_API plm_status plm_set_temporary_address_space(plm_kernel **out, const plm_kernel *kernel,
                                                   const char *temporaries,
                                                   plm_address_space space);
/* Sets the layout with a tag for each axis: "c,c", "f,f", "N0,N2,N1" or "stride:n,stride:auto". */
PLM_API plm_status plm_tag_array_axes(plm_kernel **out, const plm_kernel *kernel,
                                      const char *arrays, const char *tags);
/* Turns an axis into one over groups and one of `length` within them, in this order unless
 * `inner_first` is set. */
PLM_API plm_status plm_split_array_axis(plm_kernel **out, const plm_kernel *kernel,
                                        const char *arrays, int axis, int64_t length,
                                        int inner_first);
/* With `existing_ok`, two arguments that are declared alike and only read become one. */
PLM_API plm_status plm_rename_argument(plm_kernel **out, const plm_kernel *kernel,
                                       const char *old_name, const char *new_name, int existing_ok);
/* Vouches that different iterations never reach one element of these arrays through subscripts
 * that are read from data. Nothing checks this. It does not extend to the batches of a later
 * plm_to_batched. */
PLM_API plm_status plm_assume_collision_free(plm_kernel **out, const plm_kernel *kernel,
                                             const char *arrays);
/* Lets parallel iterations collide in the selected updates, such as x[k[i]] = x[k[i]] + e, as the
 * statement option "atomic" does. Other selected statements stay as they are. */
PLM_API plm_status plm_make_atomic(plm_kernel **out, const plm_kernel *kernel, const char *within);
/* Adds these labels to the selected statements, as the option "tags=" does. */
PLM_API plm_status plm_tag_instructions(plm_kernel **out, const plm_kernel *kernel,
                                        const char *tags, const char *within);
/* Removes the selected statements; `within` is required. Variables stay declared. */
PLM_API plm_status plm_remove_instructions(plm_kernel **out, const plm_kernel *kernel,
                                           const char *within);
/* Puts a barrier before the first statement of `after` that follows all those of `before`, as
 * "... gbarrier" or "... lbarrier" does. Both are matches, as `within` is. */
PLM_API plm_status plm_add_barrier(plm_kernel **out, const plm_kernel *kernel, const char *before,
                                   const char *after, int is_global);
/* Puts the listed arguments first, in this order. */
PLM_API plm_status plm_set_argument_order(plm_kernel **out, const plm_kernel *kernel,
                                          const char *arguments);
/* Removes the arguments that nothing mentions. */
PLM_API plm_status plm_remove_unused_arguments(plm_kernel **out, const plm_kernel *kernel);
/* Runs the kernel `count` times, which is a number or the name of a size. The `varying` arguments
 * get a first axis over the batches, or a last one if they are PLM_ONE_BASED. `varying` and `iname`
 * are optional. If the name `iname` is taken, the loop's has a number added. */
PLM_API plm_status plm_to_batched(plm_kernel **out, const plm_kernel *kernel, const char *count,
                                  const char *varying, const char *iname);
/* Runs the kernels one after the other, with loops of the same name and range fused.
 * `suffixes` is NULL, or holds one for each kernel's temporaries. */
PLM_API plm_status plm_fuse_kernels(plm_kernel **out, int count, const plm_kernel *const *kernels,
                                    const char *const *suffixes);

/* Stores the values of a rule in a buffer. `map` relates the rule's arguments to the storage
 * indices and to loops. All that follows `map` is optional. */
PLM_API plm_status plm_compute(plm_kernel **out, const plm_kernel *kernel, const char *rule,
                               const char *map, const char *storage_indices,
                               const char *placement_inames, const char *inames_to_advance,
                               const char *temporary_name, plm_address_space space, plm_dtype dtype,
                               const char *statement_id, const char *within);
/* As plm_compute, for all the values that the sweep inames need. `use` is a rule, or an invocation
 * such as "f(i, j)" that gives the footprint. All that follows it is optional. */
PLM_API plm_status plm_precompute(plm_kernel **out, const plm_kernel *kernel, const char *use,
                                  const char *sweep_inames, const char *outer_inames,
                                  const char *storage_axes, const char *new_inames,
                                  const char *default_tag, const char *temporary_name,
                                  plm_address_space space, plm_dtype dtype,
                                  const char *statement_id, const char *within);
/* As plm_precompute, for the reads of an array: "A", or a footprint such as "A[:, l]". */
PLM_API plm_status plm_add_prefetch(plm_kernel **out, const plm_kernel *kernel,
                                    const char *footprint, const char *sweep_inames,
                                    const char *outer_inames, const char *rule_name,
                                    const char *axis_inames, const char *default_tag,
                                    const char *temporary_name, plm_address_space space,
                                    const char *statement_id, const char *within);

/* ---- Fusing stencils --------------------------------------------------------------------
 *
 * docs/fusion.md gives the meaning. */

/* Runs the kernels one after the other, each in loops of its own. */
PLM_API plm_status plm_chain_kernels(plm_kernel **out, int count, const plm_kernel *const *kernels);
/* Runs the kernel `count` times, which is a number or the name of a size, in the new loop `iname`.
 * `swaps` is a list such as "a:b" of the arrays that trade places after each step. The `varying`
 * arguments get an axis over the steps, as in plm_to_batched, and the scalar argument `counter`
 * becomes the number of the step. The last four are optional. */
PLM_API plm_status plm_repeat_kernel(plm_kernel **out, const plm_kernel *kernel, const char *count,
                                     const char *swaps, const char *varying, const char *counter,
                                     const char *iname);
/* Runs consecutive loop nests as one sweep, which takes `steps` iterations of the loop
 * `time_iname`. The scratch arrays stop being arguments, and shrink to rings. `tiles` are lengths
 * on the nests' axes, outermost first, with 0 for none. The tags are "g.0" for threads and "vec"
 * for vectors. All text is optional, and a `steps` or a `tile_count` of 0 leaves that choice to the
 * library. */
PLM_API plm_status plm_fuse_stencils(plm_kernel **out, const plm_kernel *kernel,
                                     const char *scratch_arrays, const char *time_iname, int steps,
                                     int tile_count, const int64_t *tiles, const char *tile_tag,
                                     const char *row_tag, const char *within);

/* ---- Calls to kernels and to C ----------------------------------------------------------
 *
 * docs/calls.md gives the meaning. C functions are declared by `extern` lines of
 * plm_builder_add_text, and pure ones are called within expressions by plm_expr_call. */

/* The elements of `access` that the inames sweep, as an assignee or an argument of a call. */
PLM_API const plm_expr *plm_expr_subarray(plm_builder *builder, const char *inames,
                                          const plm_expr *access);
/* A statement that calls a kernel, a C function, "inverse" or "solve". A bare name stands for a
 * whole array. `options` is as for plm_builder_assign. */
PLM_API plm_status plm_builder_add_call(plm_builder *builder, const char *callee,
                                        int assignee_count, const plm_expr *const *assignees,
                                        int argument_count, const plm_expr *const *arguments,
                                        const char *options);
/* A statement in C that sees the listed names. Unless `is_pure`, it has hidden effects. */
PLM_API plm_status plm_builder_add_verbatim(plm_builder *builder, const char *code,
                                            const char *reads, const char *writes, int is_pure,
                                            const char *options);
/* Makes a scalar argument an opaque pointer. A call takes its address by plm_call_set_uint. */
PLM_API plm_status plm_builder_set_c_type(plm_builder *builder, const char *name,
                                          const char *c_type);

/* The one kernel that none of the others calls, with their statements in place of its calls. */
PLM_API plm_status plm_merge(plm_kernel **out, int count, const plm_kernel *const *kernels);
/* Checks that plm_merge has been given this callee, and so has inlined it. */
PLM_API plm_status plm_inline_callable_kernel(plm_kernel **out, const plm_kernel *kernel,
                                              const char *name);
/* Puts C before the kernel's function, unless the same text is already there. */
PLM_API plm_status plm_add_preamble(plm_kernel **out, const plm_kernel *kernel, const char *text);
/* Both add words to the C compiler's command line. Paths in them must be absolute. */
PLM_API plm_status plm_add_compile_flags(plm_kernel **out, const plm_kernel *kernel, int count,
                                         const char *const *words);
PLM_API plm_status plm_add_link_flags(plm_kernel **out, const plm_kernel *kernel, int count,
                                      const char *const *words);

/* ---- Sets and maps ----------------------------------------------------------------------
 *
 * A relation is a set or a map of integer points; a set has only outputs. Relations and facts are
 * immutable, and any thread may use or free them. Dimensions are matched by name, and a result
 * lists them as its first operand does. Where an input and an output have the same name, a
 * parameter of a function says "i" for the input and "i'" for the output. */

typedef struct plm_relation plm_relation;

typedef enum plm_name_kind {
    PLM_NAMES_PARAMETERS = 0,
    PLM_NAMES_INPUTS = 1,
    PLM_NAMES_OUTPUTS = 2
} plm_name_kind;

/* Reads isl's syntax. Each dimension needs a name; parameters need no declaration. */
PLM_API plm_status plm_relation_parse(plm_relation **out, const char *text);
PLM_API void plm_relation_free(plm_relation *relation);
/* In isl's syntax, so every function that takes a domain, an assumption or a map takes it. */
PLM_API const char *plm_relation_text(const plm_relation *relation);
PLM_API int plm_relation_is_map(const plm_relation *relation);
/* As a list. Free it with plm_free. */
PLM_API plm_status plm_relation_names(char **out, const plm_relation *relation, plm_name_kind kind);

/* In both, the operands are two sets or two maps with the same dimensions. */
PLM_API plm_status plm_relation_union(plm_relation **out, const plm_relation *first,
                                      const plm_relation *second);
PLM_API plm_status plm_relation_subtract(plm_relation **out, const plm_relation *first,
                                         const plm_relation *second);
/* The result has the dimensions of both. An operand allows any value of one that it lacks. */
PLM_API plm_status plm_relation_intersect(plm_relation **out, const plm_relation *first,
                                          const plm_relation *second);
/* Applies the map `second` to the outputs of `first`, which must be its inputs. If `first` is a
 * set, the result is its image. */
PLM_API plm_status plm_relation_compose(plm_relation **out, const plm_relation *first,
                                        const plm_relation *second);
/* In both, the set has some or all of the dimensions on that side of the map. */
PLM_API plm_status plm_relation_intersect_domain(plm_relation **out, const plm_relation *map,
                                                 const plm_relation *set);
PLM_API plm_status plm_relation_intersect_range(plm_relation **out, const plm_relation *map,
                                                const plm_relation *set);
PLM_API plm_status plm_relation_reverse(plm_relation **out, const plm_relation *map);
PLM_API plm_status plm_relation_domain(plm_relation **out, const plm_relation *map);
PLM_API plm_status plm_relation_range(plm_relation **out, const plm_relation *map);
/* Removes dimensions or parameters, and keeps the points for which they had some value. */
PLM_API plm_status plm_relation_project_out(plm_relation **out, const plm_relation *relation,
                                            const char *names);
/* Renames dimensions or parameters, all at once. */
PLM_API plm_status plm_relation_rename(plm_relation **out, const plm_relation *relation,
                                       const char *old_names, const char *new_names);

/* Each of these four asks whether it is so for all values of the parameters. */
PLM_API plm_status plm_relation_is_empty(int *out, const plm_relation *relation);
PLM_API plm_status plm_relation_is_injective(int *out, const plm_relation *map);
/* The operands must have the same dimensions. */
PLM_API plm_status plm_relation_is_subset(int *out, const plm_relation *first,
                                          const plm_relation *second);
/* Operands with different dimensions are unequal. */
PLM_API plm_status plm_relation_is_equal(int *out, const plm_relation *first,
                                         const plm_relation *second);

/* A dimension's least value, or its greatest if `upper`, as an expression of the parameters in the
 * kernel language. It holds where the relation has points, and is NULL if there is no bound. Free
 * it with plm_free. A relation that is always empty is refused. */
PLM_API plm_status plm_relation_bound(char **out, const plm_relation *relation, const char *name,
                                      int upper);
/* The same over all values of the parameters. INT64_MIN or INT64_MAX if there is no bound. */
PLM_API plm_status plm_relation_constant_bound(int64_t *out, const plm_relation *relation,
                                               const char *name, int upper);

/* A fact is a relation that describes a kernel, with what it is about. */
typedef struct plm_facts plm_facts;
typedef struct plm_fact plm_fact; /* owned by its list */

typedef enum plm_fact_kind {
    PLM_FACT_DOMAIN = 0,
    PLM_FACT_READ = 1, /* READ and WRITE map a statement's inames to axis0, axis1, ... */
    PLM_FACT_WRITE = 2,
    PLM_FACT_FLOW = 3,  /* from the inames of a write to those of each later read of the element */
    PLM_FACT_ANTI = 4,  /* from a read to each later write */
    PLM_FACT_OUTPUT = 5 /* from a write to each later write */
} plm_fact_kind;

/* The set of values that the listed inames take together. */
PLM_API plm_status plm_kernel_domain(plm_relation **out, const plm_kernel *kernel,
                                     const char *inames);
/* A set for each group of inames that constraints tie together. Other inames are parameters. */
PLM_API plm_status plm_kernel_domains(plm_facts **out, const plm_kernel *kernel);
/* The reads and the write of each statement, by variable. `variable` may be NULL for all. */
PLM_API plm_status plm_kernel_accesses(plm_facts **out, const plm_kernel *kernel,
                                       const char *variable);
/* The dependences that are not empty, by variable, pair of statements and kind, in the kernel's
 * original order and under its assumptions. `variable` may be NULL for all. */
PLM_API plm_status plm_kernel_dependences(plm_facts **out, const plm_kernel *kernel,
                                          const char *variable);
PLM_API void plm_facts_free(plm_facts *facts);
PLM_API int plm_facts_count(const plm_facts *facts);
/* NULL if the index is out of range. */
PLM_API const plm_fact *plm_facts_at(const plm_facts *facts, int index);

PLM_API plm_fact_kind plm_fact_kind_of(const plm_fact *fact);
PLM_API const plm_relation *plm_fact_relation(const plm_fact *fact);
/* These three are NULL where they do not apply. A dependence leads from the statement to the sink.
 */
PLM_API const char *plm_fact_variable(const plm_fact *fact);
PLM_API const char *plm_fact_statement(const plm_fact *fact);
PLM_API const char *plm_fact_sink(const plm_fact *fact);
/* 0 if data, or something that is not affine, decides; the relation may then hold more points. */
PLM_API int plm_fact_is_exact(const plm_fact *fact);

/* ---- Generated code -------------------------------------------------------------------- */

typedef struct plm_code plm_code;

typedef enum plm_code_flag {
    PLM_FAST_MATH = 1, /* floating-point values may be regrouped, and taken to be finite */
    PLM_SHAPED = 2,    /* source that a C compiler gets through quickly, in one file */
    PLM_TIERED = 4     /* for plm_compile: a quick build first, the optimised one later */
} plm_code_flag;

/* `target` is "opencl", "cuda", or "c" or NULL for C. `flags` is a sum of plm_code_flag. For a
 * device, the header is a comment that lists the launches, and the function is the first one's. */
PLM_API plm_status plm_generate_code(plm_code **out, const plm_kernel *kernel, const char *target,
                                     unsigned flags);
PLM_API void plm_code_free(plm_code *code);
PLM_API const char *plm_code_source(const plm_code *code);
PLM_API size_t plm_code_source_length(const plm_code *code);
PLM_API const char *plm_code_header(const plm_code *code);
/* The function's name: the kernel's, unless C reserves that. */
PLM_API const char *plm_code_function(const plm_code *code);

/* ---- Compiling and calling ------------------------------------------------------------- */

typedef struct plm_program plm_program;
typedef struct plm_call plm_call;
typedef void (*plm_function)(void);

/* Overrides an environment variable such as "POLYLOOM_CC" for this process.
 * A NULL value goes back to the environment. */
PLM_API plm_status plm_set_setting(const char *name, const char *value);
/* Whether a switch such as "POLYLOOM_STRICT" is on, by an override or in the environment. */
PLM_API plm_status plm_setting_is_on(int *out, const char *name);

/* `target` is "c", "opencl" or "cuda"; NULL is "c". */
PLM_API plm_status plm_compile(plm_program **out, const plm_kernel *kernel, const char *target,
                               unsigned flags);
PLM_API plm_program *plm_program_retain(plm_program *program);
PLM_API void plm_program_release(plm_program *program);
/* Waits until a tiered program runs its optimised code. If that build failed, this fails as it
 * did, and the quick code stays in use. Releasing a program stops its build. */
PLM_API plm_status plm_program_wait(plm_program *program);
/* 0 while a tiered program still runs its quick code. */
PLM_API int plm_program_is_optimized(const plm_program *program);
/* The plain C function, which checks nothing. Valid as long as the program. A tiered program
 * gives the best that it has so far, and earlier results stay valid. */
PLM_API plm_function plm_program_address(const plm_program *program);
/* A kernel without statements that lists the function's arguments, all types inferred. */
PLM_API const plm_kernel *plm_program_signature(const plm_program *program);

/* A call gathers arguments, by their index in the signature, checks them and runs the program.
 * It keeps the program alive, and can be run and changed any number of times. */
PLM_API plm_status plm_call_new(plm_call **out, plm_program *program);
PLM_API void plm_call_free(plm_call *call);
/* Forgets every argument. */
PLM_API void plm_call_clear(plm_call *call);
/* The index of the argument with this name, or -1. */
PLM_API int plm_call_find(const plm_call *call, const char *name);
/* `data` points at the element whose indices are all lowest, and must outlive the run.
 * `byte_strides` may be NULL for a contiguous array in the order that the kernel declares. */
PLM_API plm_status plm_call_set_array(plm_call *call, int index, plm_dtype dtype, void *data,
                                      int rank, const int64_t *shape, const int64_t *byte_strides,
                                      int writable);
/* A scalar is converted to its argument's type. It is refused if it is of a wider kind
 * (complex, then real, then integer) or outside an integer type's range. */
PLM_API plm_status plm_call_set_int(plm_call *call, int index, int64_t value);
PLM_API plm_status plm_call_set_uint(plm_call *call, int index, uint64_t value);
PLM_API plm_status plm_call_set_real(plm_call *call, int index, double value);
PLM_API plm_status plm_call_set_complex(plm_call *call, int index, double real, double imaginary);
/* The shape and byte strides that an output which is not set yet must have, given the other
 * arguments. Both have room for the argument's rank. */
PLM_API plm_status plm_call_layout(int64_t *shape, int64_t *byte_strides, plm_call *call,
                                   int index);
/* Deduces the sizes that were not set; checks types, shapes, strides, alignment, writability,
 * overlap, assumptions and bounds; then runs the kernel. */
PLM_API plm_status plm_call_run(plm_call *call);
/* The checks of plm_call_run alone, for a host that calls `function` itself, which is NULL unless
 * the target is "c". `values` points to each of its arguments until the call changes. If
 * `returns_status`, it returns an int that is not 0 when it had no memory for its temporaries. */
PLM_API plm_status plm_call_prepare(plm_function *function, void *const **values,
                                    int *returns_status, plm_call *call);

/* ---- Threads ----------------------------------------------------------------------------
 *
 * docs/threads.md gives the meaning of loops that are tagged g.N. */

/* How many threads run such a loop, in every program and on every thread of this process, also
 * through plm_program_address. 0 goes back to OpenMP's default. */
PLM_API plm_status plm_set_thread_count(int count);
/* The number in effect, which is at least 1. */
PLM_API int plm_thread_count(void);

/* ---- Devices ----------------------------------------------------------------------------
 *
 * A plm_device is an OpenCL or CUDA device with one stream: a cl_command_queue or a CUstream. Work
 * runs there in order. It is immutable, and any thread may use it. Its memory is a cl_mem or a CUDA
 * pointer, and offsets are in bytes. plm_compile uses the device that the settings
 * POLYLOOM_OPENCL_DEVICE and POLYLOOM_CUDA_DEVICE choose. docs/devices.md says more. */

typedef struct plm_device plm_device;

/* One line for each device of "opencl" or "cuda", by index. Free it with plm_free. */
PLM_API plm_status plm_device_names(char **out, const char *target);
/* `choice` is an index, part of a name, or NULL to follow the setting. For CUDA it may be an
 * architecture such as "sm_80", which needs no driver, compiles, and runs nothing. `stream` is
 * NULL for the default one. A queue decides the device and the context, and is retained; a
 * CUstream must outlive the result. */
PLM_API plm_status plm_device_open(plm_device **out, const char *target, const char *choice,
                                   void *stream);
/* The same device and context, with a stream of its own. */
PLM_API plm_status plm_device_with_new_stream(plm_device **out, const plm_device *device);
PLM_API plm_device *plm_device_retain(plm_device *device);
PLM_API void plm_device_release(plm_device *device);
PLM_API const char *plm_device_target(const plm_device *device);
PLM_API const char *plm_device_name(const plm_device *device);
/* -1 if it is not among plm_device_names. */
PLM_API int plm_device_index(const plm_device *device);
/* Valid as long as the device. CUDA's default stream is NULL. */
PLM_API void *plm_device_stream(const plm_device *device);
/* Waits for the work on its stream. */
PLM_API plm_status plm_device_synchronize(const plm_device *device);

/* Zeroed memory. It may be given to plm_device_free while work that uses it is still to run. */
PLM_API plm_status plm_device_allocate(void **out, const plm_device *device, size_t bytes);
PLM_API void plm_device_free(const plm_device *device, void *memory);
/* From the host, and to it. The offset is in the device's memory. Both wait until they are done. */
PLM_API plm_status plm_device_write(const plm_device *device, void *target, size_t offset,
                                    const void *source, size_t bytes);
PLM_API plm_status plm_device_read(const plm_device *device, void *target, const void *source,
                                   size_t offset, size_t bytes);
/* Within the device, between bytes that do not overlap. It does not wait. */
PLM_API plm_status plm_device_copy(const plm_device *device, void *target, size_t target_offset,
                                   const void *source, size_t source_offset, size_t bytes);

/* As plm_compile, for this device. Such a program has no address, and ignores PLM_TIERED. */
PLM_API plm_status plm_compile_on(plm_program **out, const plm_kernel *kernel, plm_device *device,
                                  unsigned flags);
/* NULL for the target "c". Release it with plm_device_release. */
PLM_API plm_device *plm_program_device(const plm_program *program);
/* Runs the call on another stream, context or device of the program's target, until NULL is set.
 * The code for another context comes from the cache, or is compiled by the next run. */
PLM_API plm_status plm_call_set_device(plm_call *call, plm_device *device);
/* As plm_call_set_array, for an array that is used in place. The element with the lowest indices
 * is at `offset` in `memory`. plm_call_run copies host arrays in and out; where it has none to copy
 * out, it may return before the work is done. */
PLM_API plm_status plm_call_set_device_array(plm_call *call, int index, plm_dtype dtype,
                                             void *memory, int64_t offset, int rank,
                                             const int64_t *shape, const int64_t *byte_strides,
                                             int writable);

/* ---- Automatic schedules ----------------------------------------------------------------
 *
 * `steps` may be NULL. Otherwise it gets the transformations that lead to the result, one to a
 * line, as Python and Julia spell them. Free it with plm_free. */

typedef enum plm_schedule_flag {
    PLM_KEEP_ROUNDING = 256 /* no accumulation is reordered, so results keep their bits */
} plm_schedule_flag;

/* Chooses the order of the loops, tiles, buffers, vectors and threads. Nests that have a tag, a
 * priority or a buffer stay as they are, as does a kernel with nothing to gain. */
PLM_API plm_status plm_auto_schedule(plm_kernel **out, char **steps, const plm_kernel *kernel,
                                     const char *target, unsigned flags);
/* Times several schedules of the call's kernel, on copies of the call's written arrays, and gives
 * the fastest. The cache keeps the choice for these sizes. The target must be "c". */
PLM_API plm_status plm_autotune(plm_kernel **out, char **steps, plm_call *call, unsigned flags);

/* ---- Analysis ---------------------------------------------------------------------------
 *
 * An analysis gives a report: a record whose fields are numbers, text, lists and further records.
 * The manual's page on analysis lists the fields; later releases add more. A report is immutable,
 * and owns its items. The functions that read one take NULL, and give 0 or NULL for it and for an
 * item of another kind. */

typedef struct plm_report plm_report;

typedef enum plm_report_kind {
    PLM_REPORT_NONE = 0, /* a value that is not known */
    PLM_REPORT_FLAG = 1,
    PLM_REPORT_INTEGER = 2,
    PLM_REPORT_REAL = 3,
    PLM_REPORT_TEXT = 4,
    PLM_REPORT_LIST = 5,
    PLM_REPORT_RECORD = 6
} plm_report_kind;

PLM_API void plm_report_free(plm_report *report);
PLM_API plm_report_kind plm_report_kind_of(const plm_report *report);
/* The items of a list, or the fields of a record. */
PLM_API int plm_report_length(const plm_report *report);
PLM_API const plm_report *plm_report_item(const plm_report *report, int index);
PLM_API const plm_report *plm_report_field(const plm_report *record, const char *key);
/* The name that a field has in its record. */
PLM_API const char *plm_report_key(const plm_report *field);
/* Of an integer or a flag. */
PLM_API int64_t plm_report_integer(const plm_report *report);
PLM_API double plm_report_real(const plm_report *report);
PLM_API const char *plm_report_text(const plm_report *report);

/* In these three, each count is a formula in the kernel's parameters, as text. `within` is a match
 * expression, or NULL for all statements. The kernel's types must be known or inferable. */
PLM_API plm_status plm_count_operations(plm_report **out, const plm_kernel *kernel,
                                        const char *within);
PLM_API plm_status plm_count_accesses(plm_report **out, const plm_kernel *kernel,
                                      const char *within);
PLM_API plm_status plm_count_footprints(plm_report **out, const plm_kernel *kernel,
                                        const char *within);
/* The exact value of such a formula. Names that it does not use are ignored. */
PLM_API plm_status plm_count_evaluate(int64_t *out, const char *formula, int count,
                                      const char *const *names, const int64_t *values);

/* The kernel's "variables", "inames", "rules" and "assumptions", and the "statements" that the
 * optional `within` selects, with the "calls" that those make. Expressions are text. */
PLM_API plm_status plm_kernel_describe(plm_report **out, const plm_kernel *kernel,
                                       const char *within);

/* The cycles of one iteration of a loop in x86-64 (AT&T) or AArch64 assembly, and what bounds them.
 * `cpu` is LLVM's name, or NULL for this machine's. `model` is the path of a model file, or NULL.
 * `loop` is one of the report's "loops", or NULL for the widest and then longest of them. */
PLM_API plm_status plm_analyze_assembly(plm_report **out, const char *text, const char *cpu,
                                        const char *model, const char *loop);
/* Counts, the roofline, and the same analysis of each innermost loop that the C compiler makes of
 * the kernel. `flags` is 0 or PLM_FAST_MATH. A parameter without a value is taken to be large. */
PLM_API plm_status plm_analyze(plm_report **out, const plm_kernel *kernel, const char *cpu,
                               const char *model, unsigned flags, int count,
                               const char *const *names, const int64_t *values);
/* This machine's peak arithmetic rate and bandwidths. They are measured once and kept in the
 * cache, unless `again` is not 0. */
PLM_API plm_status plm_measure_machine(plm_report **out, int again);

/* ---- The cache --------------------------------------------------------------------------
 *
 * plm_compile uses it by itself. The settings POLYLOOM_CACHE_DIR, POLYLOOM_CACHE_SIZE and
 * POLYLOOM_NO_CACHE choose its folder, limit that folder's size, and turn it off. */

typedef enum plm_cache_figure {
    PLM_CACHE_DISK_ENTRIES = 0,
    PLM_CACHE_DISK_BYTES = 1,
    PLM_CACHE_DISK_LIMIT = 2, /* in bytes */
    PLM_CACHE_MEMORY_ENTRIES = 3,
    PLM_CACHE_MEMORY_HITS = 4, /* this and the rest count what this process has done */
    PLM_CACHE_DISK_HITS = 5,
    PLM_CACHE_BUILDS = 6, /* a tiered program takes two */
    PLM_CACHE_DAMAGED = 7 /* entries that could not be loaded, and were built again */
} plm_cache_figure;

/* The folder's path, which is empty if the settings give none. Free it with plm_free. */
PLM_API plm_status plm_cache_folder(char **out);
PLM_API plm_status plm_cache_statistic(int64_t *out, plm_cache_figure figure);
/* Empties the cache in memory and on disk. Programs that exist keep working. */
PLM_API plm_status plm_cache_clear(void);

/* ---- Serialisation ----------------------------------------------------------------------
 *
 * Later releases read what earlier ones wrote. Free the bytes with plm_free. */

PLM_API plm_status plm_kernel_serialize(void **out, size_t *size, const plm_kernel *kernel);
PLM_API plm_status plm_kernel_deserialize(plm_kernel **out, const void *bytes, size_t size);
/* The kernel with its machine code. Waits for a tiered program's optimised code. */
PLM_API plm_status plm_program_serialize(void **out, size_t *size, plm_program *program);
/* Needs no C compiler, unless the code is for a CPU with other features or from another build of
 * Polyloom: then it is compiled again. The bytes hold code that will run, so trust their source. */
PLM_API plm_status plm_program_deserialize(plm_program **out, const void *bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif
